//! MLIR's types, strings and lists.

use std::fmt::{self, Display, Formatter, Write, from_fn};

use plimsoll_tensor::{DYNAMIC, TensorType};

/// Displays as `tensor<2x?xf32>`.
#[derive(Clone, Copy)]
pub(super) struct Type<'a>(pub(super) &'a TensorType);

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("tensor<")?;
        for &size in self.0.shape() {
            if size == DYNAMIC { f.write_str("?x")? } else { write!(f, "{size}x")? }
        }
        write!(f, "{}>", self.0.dtype().spellings().mlir)
    }
}

/// Displays as a string literal.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

/// Displays as `@name`, quoted if it has to be.
pub(super) struct Symbol<'a>(pub(super) &'a str);

impl Display for Symbol<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_bare = self.0.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && self.0.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.'));
        if is_bare { write!(f, "@{}", self.0) } else { write!(f, "@{}", Quoted(self.0)) }
    }
}

/// `a, b, c`.
pub(super) fn commas(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { "" } else { ", " }))
    })
}

/// `[a, b, c]`.
pub(super) fn list(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    from_fn(move |f| write!(f, "[{}]", commas(items.clone())))
}

/// `array<i64: a, b, c>`.
pub(super) fn array(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    from_fn(move |f| match items.clone().into_iter().next() {
        None => f.write_str("array<i64>"),
        Some(_) => write!(f, "array<i64: {}>", commas(items.clone())),
    })
}

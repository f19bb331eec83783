//! Messages that show where in the text an error is:
//!
//! ```text
//! program:2:8: stablehlo.not: it is not defined on f32
//!  2 | %y = stablehlo.not %x : tensor<2xf32> loc(#loc2)
//!    |      ^
//!    = from model.py:12:8
//! ```
//!
//! Bytecode has no lines, so there the place is an op's number: `program: op 7: …`.

use std::fmt::Write;

use plimsoll_tensor::Error;

/// The most of a line that a message shows.
pub(crate) const EXCERPT_BYTES: usize = 120;
/// The most of a message that is kept, since it may quote the text.
const MESSAGE_CHARS: usize = 600;

/// A point in the text and a copy of what surrounds it, which outlives the scanner's window.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// The line, or in bytecode the op's number.
    pub(crate) line: u32,
    is_text: bool,
    column: usize,
    caret: usize,
    text: [u8; EXCERPT_BYTES],
}

impl Excerpt {
    /// The point `caret` bytes into `text`.
    pub(crate) fn new(line: u32, column: usize, caret: usize, text: &[u8]) -> Self {
        let (mut excerpt, len) = ([b'\n'; EXCERPT_BYTES], text.len().min(EXCERPT_BYTES));
        excerpt[..len].copy_from_slice(&text[..len]);
        Self { line, is_text: true, column, caret, text: excerpt }
    }

    /// An op of bytecode, by its place in the file.
    pub(crate) fn of_op(number: u32) -> Self {
        Self { is_text: false, ..Self::new(number, 0, 0, &[]) }
    }

    /// Puts this place on `error`. `origin` is the line of Python.
    #[cold]
    pub(crate) fn annotate(&self, file: &str, error: &Error, origin: Option<&str>) -> Error {
        let Self { line, is_text, column, caret, text: excerpt } = self;
        if !is_text {
            let origin = origin.map(|origin| format!("\n = from {}", printable(origin)));
            let (cause, origin) = (printable(&error.to_string()), origin.unwrap_or_default());
            return error.reworded(format_args!("{file}: op {line}: {cause}{origin}"));
        }
        let (before, after) = excerpt.split_at(*caret);
        let end = after.iter().position(|byte| b"\r\n".contains(byte));
        let opening = if caret < column { "…" } else { "" };
        let before = opening.to_owned() + printable(&String::from_utf8_lossy(before)).trim_start();
        let after = printable(&String::from_utf8_lossy(&after[..end.unwrap_or(after.len())]));
        let closing = if end.is_none() { "…" } else { "" };
        let (margin, indent) = (line.to_string().len(), before.chars().count());

        let mut text = format!("{file}:{line}:{}: {}", column + 1, printable(&error.to_string()));
        let _ = write!(text, "\n {line} | {before}{after}{closing}");
        let _ = write!(text, "\n {:margin$} | {:indent$}^", "", "");
        if let Some(origin) = origin {
            let _ = write!(text, "\n {:margin$} = from {}", "", printable(origin));
        }
        error.reworded(text)
    }
}

/// Shortens `text` and replaces its control characters, so that a file cannot act on a terminal.
pub(crate) fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().take(MESSAGE_CHARS).map(visible).collect()
}

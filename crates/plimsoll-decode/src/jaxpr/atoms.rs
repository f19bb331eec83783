//! Variables and literals, and telling where a list of them ends.
//!
//! JAX names variables `a`, `b`, … `zz`, `baa`, so a long program has some called `in`, `let`,
//! `inf` and `nan`.

use plimsoll_tensor::{Error, Result};
use smol_str::SmolStr;

use super::reader::Reader;
use super::syntax::{Atom, Binder, Scalar};
use crate::format::with_remedy;
use crate::number::Number;
use crate::scanner::Position;

/// An equation with no results starts with its primitive, which could be taken for one more operand
/// of the equation before. Length tells them apart: six letters name 300 million variables, and
/// each such primitive either has a longer name or is followed by `[`.
const VARIABLE_BYTES: usize = 7;
/// What stands for the gradient of an integer, which has no data.
const FLOAT0: &str = "(b'',)";

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Scalar {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text {
            "True" | "np.True_" => Some(Self::Bool(true)),
            "False" | "np.False_" => Some(Self::Bool(false)),
            "inf" | "nan" => text.parse().ok().map(|value| Self::Real(Number::Float(value))),
            "infj" | "nanj" => Self::parse_complex(text),
            _ if text.starts_with(|c: char| c.is_ascii_alphabetic()) => None,
            _ => Number::parse(text).map(Self::Real).or_else(|| Self::parse_complex(text)),
        }
    }

    /// `2j` or `1-2e-05j`.
    fn parse_complex(text: &str) -> Option<Self> {
        let parts = text.strip_suffix('j')?;
        let is_sign = |&(at, c): &(usize, char)| {
            matches!(c, '+' | '-') && at > 0 && !parts[..at].ends_with('e')
        };
        let (real, imaginary) = match parts.char_indices().find(is_sign) {
            Some((at, _)) => parts.split_at(at),
            None => ("0", parts),
        };
        Some(Self::Complex(real.parse().ok()?, imaginary.parse().ok()?))
    }
}

impl Reader<'_, '_> {
    /// `name:type`, any number of times, and then `close`.
    pub(super) fn binders(&mut self, close: &str) -> Result<Box<[Binder]>> {
        let mut binders = Vec::new();
        while !self.scanner.eat(close) {
            if !self.sees_binder() {
                return Err(self.scanner.expected(format_args!("`name:type` or `{close}`")));
            }
            let name = self.scanner.copy_while(is_name)?;
            self.scanner.advance(1);
            let (ty, key) = self.ty()?;
            self.charge(size_of::<Binder>() + size_of_val(ty.shape()))?;
            binders.push(Binder { name, ty, key });
        }
        Ok(binders.into())
    }

    pub(super) fn sees_binder(&mut self) -> bool {
        let (name, after) = self.next_name();
        after == b':' && name.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
    }

    /// Whether `in (` comes next, and not a variable `in` before a complex literal.
    pub(super) fn sees_outputs(&mut self) -> bool {
        self.scanner.peek();
        let start = self.scanner.position();
        let is_next =
            self.scanner.eat("in") && self.scanner.sees("(") && self.bracketed_scalar().is_none();
        self.scanner.seek(start);
        is_next
    }

    /// Whether the equation that began at `start` goes on.
    pub(super) fn sees_operand(&mut self, start: Position) -> bool {
        let (name, after) = self.next_name();
        let here = self.scanner.position();
        match name.as_bytes() {
            [] => matches!(after, b'-' | b'(' | b'['),
            [b'0'..=b'9' | b'A'..=b'Z', ..] | b"infj" | b"nanj" => true,
            // Only the layout tells a typed literal from the next equation's binder.
            b"inf" | b"nan" if after == b':' => {
                here.line == start.line || here.column() > start.column()
            }
            _ => {
                !matches!(after, b':' | b'[') && name.len() < VARIABLE_BYTES && !self.sees_outputs()
            }
        }
    }

    /// The start of the name that comes next, which may be empty, and the byte after it.
    fn next_name(&mut self) -> (SmolStr, u8) {
        self.scanner.peek();
        let start = self.scanner.position();
        let name = self.scanner.take_while(is_name);
        // Callers look only at its start, and at whether it is long.
        let name = SmolStr::new(&name[..name.len().min(2 * VARIABLE_BYTES)]);
        let after = self.scanner.peek_raw();
        self.scanner.seek(start);
        (name, after)
    }

    pub(super) fn atom(&mut self) -> Result<Atom> {
        self.charge(size_of::<Atom>())?;
        if self.scanner.sees("[...]") {
            let cause = "the data of this literal was left out when the jaxpr was printed";
            let error = Error::invalid(with_remedy(cause));
            return Err(self.scanner.locate(error));
        }
        let start = self.scanner.position();
        let scalar = match self.bracketed_scalar() {
            Some(scalar) => scalar,
            None => {
                let token = self.scanner.copy_while(|b| is_name(b) || b".+-".contains(&b))?;
                let is_typed = self.scanner.peek_raw() == b':';
                let is_variable = token.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
                match Scalar::parse(&token) {
                    Some(scalar) if is_typed || !is_variable => scalar,
                    _ if is_variable => return Ok(Atom::Variable(token)),
                    _ => {
                        self.scanner.seek(start);
                        return Err(self.scanner.expected("a variable or a literal"));
                    }
                }
            }
        };
        if self.scanner.peek_raw() != b':' {
            self.clues.may_be_old = true;
            return Ok(Atom::Literal(scalar, None));
        }
        self.clues.is_new = true;
        self.scanner.advance(1);
        Ok(Atom::Literal(scalar, Some(self.ty()?.0)))
    }

    /// Passes a complex number such as `(1+2j)`, or a `float0`, if one comes next.
    pub(super) fn bracketed_scalar(&mut self) -> Option<Scalar> {
        if self.scanner.eat(FLOAT0) {
            return Some(Scalar::Bool(false));
        }
        let start = self.scanner.position();
        let number = self.scanner.eat("(").then(|| Scalar::parse_complex(self.scanner.numeral()));
        let number = number.flatten().filter(|_| self.scanner.eat(")"));
        if number.is_none() {
            self.scanner.seek(start);
        }
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exponent_does_not_split_a_complex_number() {
        assert_eq!(Scalar::parse("-1e-05-2e+20j"), Some(Scalar::Complex(-1e-5, -2e20)));
        assert_eq!(Scalar::parse("-2e-05j"), Some(Scalar::Complex(0.0, -2e-5)));
    }

    #[test]
    fn variables_are_not_numbers() {
        assert!(["j", "e", "true", "infinity"].iter().all(|name| Scalar::parse(name).is_none()));
    }
}

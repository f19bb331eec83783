//! An equation's parameters, which are whatever Python's `str` made of them.
//!
//! Numbers, names, tuples, named tuples and jaxprs are understood. Anything else is passed over as
//! far as its brackets balance, and becomes opaque.

use plimsoll_tensor::Result;
use smol_str::SmolStr;

use super::reader::{NAME_BYTES, Reader};
use super::roles::holds_jaxprs;
use super::syntax::Scalar;
use crate::number::Number;
use crate::scanner::is_word;
use crate::{Parameter, Parameters};

/// One value with its key. A list or a record is charged for one more than it has, since a vector
/// starts with room for four.
const FIELD_BYTES: usize = size_of::<(SmolStr, Parameter)>();

/// What a value is part of, which decides what ends it.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Parameters,
    Sequence,
}

impl From<Scalar> for Parameter {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool(value) => Self::Bool(value),
            Scalar::Real(Number::Integer(value)) => Self::Integer(value),
            Scalar::Real(Number::Bits(value)) => Self::Integer(value.into()),
            Scalar::Real(Number::Float(value)) => Self::Float(value),
            Scalar::Complex(real, imaginary) => {
                Self::List(vec![Self::Float(real), Self::Float(imaginary)])
            }
        }
    }
}

impl Reader<'_, '_> {
    /// `[key=value key=value]`.
    pub(super) fn parameters(&mut self) -> Result<Parameters> {
        self.scanner.expect("[")?;
        let mut parameters = Parameters::default();
        self.charge(FIELD_BYTES)?;
        while !self.scanner.eat("]") {
            let key = self.key().ok_or_else(|| self.scanner.expected("`name=value` or `]`"))?;
            self.charge(key.len())?;
            let value = match &*key {
                // A format string is printed bare, so its brackets need not balance.
                "fmt" => {
                    self.charge(FIELD_BYTES)?;
                    while self.scanner.skip_line() && !self.sees_key() {}
                    Parameter::Opaque
                }
                "name" | "target_name" => self.name()?,
                _ if holds_jaxprs(&key) && !self.sees_nested() => self.name()?,
                _ => self.value(Within::Parameters)?,
            };
            parameters.push(key, value);
        }
        Ok(parameters)
    }

    /// Passes `key=`, if it comes next.
    fn key(&mut self) -> Option<SmolStr> {
        self.scanner.peek();
        let start = self.scanner.position();
        let key = self.scanner.take_while(is_word);
        let key = SmolStr::new(&key[..key.len().min(NAME_BYTES)]);
        if !key.is_empty() && self.scanner.peek_raw() == b'=' {
            self.scanner.advance(1);
            return Some(key);
        }
        self.scanner.seek(start);
        None
    }

    fn sees_key(&mut self) -> bool {
        self.scanner.peek();
        let start = self.scanner.position();
        let is_next = self.key().is_some();
        self.scanner.seek(start);
        is_next
    }

    /// Whether jaxprs or their absence come next, rather than the name of one. `transpose` is a jaxpr
    /// for one primitive, and a flag for another.
    fn sees_nested(&mut self) -> bool {
        self.sees_program() || ["(", "None", "True", "False"].iter().any(|it| self.scanner.sees(it))
    }

    /// A name that the user chose, which may be `unnamed function` or `σ[int]`.
    fn name(&mut self) -> Result<Parameter> {
        self.charge(FIELD_BYTES)?;
        let start = self.scanner.position();
        let len = self.pass_rest(Within::Parameters)? - start.offset;
        self.charge(2 * len.min(NAME_BYTES))?;
        let name = &self.scanner.since(start)[..len.min(NAME_BYTES)];
        Ok(Parameter::text(String::from_utf8_lossy(name)))
    }

    fn value(&mut self, within: Within) -> Result<Parameter> {
        self.charge(FIELD_BYTES)?;
        match self.structure()?.filter(|_| self.sees_end(within)) {
            Some(value) => Ok(value),
            None => self.pass_rest(within).map(|_| Parameter::Opaque),
        }
    }

    fn sees_end(&mut self, within: Within) -> bool {
        let is_spaced = self.scanner.peek_raw().is_ascii_whitespace();
        match (within, self.scanner.peek()) {
            (_, b']') | (Within::Sequence, b',' | b')') => true,
            (Within::Parameters, _) => is_spaced && self.sees_key(),
            // No comma comes between the branches of a `cond`.
            (Within::Sequence, next) => is_spaced && (is_word(next) || next == b'{'),
        }
    }

    /// Returns the offset at which the value ends, before any space or comment.
    fn pass_rest(&mut self, within: Within) -> Result<usize> {
        let mut depth = 0_usize;
        loop {
            let end = self.scanner.position().offset;
            if depth == 0 && self.scanner.peek_raw().is_ascii_whitespace() {
                self.scanner.peek();
                if within == Within::Parameters && self.sees_key() {
                    return Ok(end);
                }
            }
            match self.scanner.peek_raw() {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth == 0 => return Ok(end),
                b')' | b']' | b'}' => depth -= 1,
                b',' if depth == 0 && within == Within::Sequence => return Ok(end),
                _ => {}
            }
            if self.scanner.bump().is_none() {
                return Err(self.scanner.expected("the end of the equation's parameters"));
            }
        }
    }

    /// Reads as much as is understood.
    fn structure(&mut self) -> Result<Option<Parameter>> {
        if self.scanner.peek_raw().is_ascii_whitespace() {
            return Ok(None);
        }
        if self.sees_program() {
            return self.program().map(|region| Some(Parameter::Region(region)));
        }
        if let Some(scalar) = self.bracketed_scalar() {
            return Ok(Some(scalar.into()));
        }
        Ok(match self.scanner.peek_raw() {
            b'(' => Some(self.sequence(")")?),
            b'[' => Some(self.sequence("]")?),
            b'0'..=b'9' | b'-' => Scalar::parse(self.scanner.numeral()).map(Parameter::from),
            quote @ (b'\'' | b'"') => {
                self.scanner.advance(1);
                let text = Parameter::text(
                    self.scanner.copy_while(|byte| byte != quote && byte != b'\n')?,
                );
                (self.scanner.bump() == Some(quote)).then_some(text)
            }
            byte if is_word(byte) => Some(self.named()?),
            _ => None,
        })
    }

    /// A name, a named tuple, or a NumPy scalar such as `np.int64(1)`.
    fn named(&mut self) -> Result<Parameter> {
        let name = self.scanner.copy_while(is_word)?;
        if self.scanner.peek_raw() != b'(' {
            return Ok(match Scalar::parse(&name) {
                Some(scalar) => scalar.into(),
                None if name == "None" => Parameter::None,
                None => Parameter::text(name),
            });
        }
        let is_wrapper = name.starts_with("np.")
            || name.starts_with("Typed")
            || name.eq_ignore_ascii_case("array");
        Ok(match self.sequence(")")? {
            Parameter::List(items) if is_wrapper => {
                items.into_iter().next().unwrap_or(Parameter::Opaque)
            }
            record @ Parameter::Record(_) => record,
            _ => Parameter::Opaque,
        })
    }

    /// A list of the items without a key or, if all have one, a record.
    fn sequence(&mut self, close: &str) -> Result<Parameter> {
        self.scanner.advance(1);
        let (mut items, mut fields) = (Vec::new(), Parameters::default());
        self.charge(FIELD_BYTES)?;
        while !self.scanner.eat(close) {
            let start = self.scanner.position().offset;
            let key = self.key();
            let value = self.nested(|reader| reader.value(Within::Sequence))?;
            match key {
                Some(key) => self.charge(key.len()).map(|()| fields.push(key, value))?,
                None => items.push(value),
            }
            if !self.scanner.eat(",") && self.scanner.position().offset == start {
                return Err(self.scanner.expected(format_args!("`{close}`")));
            }
        }
        let is_record = items.is_empty() && fields.iter().len() > 0;
        Ok(if is_record { Parameter::Record(fields) } else { Parameter::List(items) })
    }
}

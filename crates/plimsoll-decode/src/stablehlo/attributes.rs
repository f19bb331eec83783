//! Attributes, strings and symbols.

use plimsoll_tensor::{DType, Error, Kind, Result};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{PART_BYTES, Parser};
use crate::format::PLATFORM_INDEX;
use crate::number::{Number, float_value};
use crate::scanner::{STRING_COPIES, is_word};
use crate::{Parameter, Parameters};

/// A string is counted after each piece of this many bytes, which the scanner's working room covers.
const STRING_PIECE: usize = 256;

impl Parser<'_, '_> {
    /// An attribute in full, with the type that may follow a number.
    pub(super) fn attribute(&mut self) -> Result<Parameter> {
        if self.scanner.sees("dense") || self.scanner.sees("dense_resource") {
            return self.dense_attribute();
        }
        let value = self.bare_attribute()?;
        let is_number = matches!(value, Parameter::Integer(_) | Parameter::Float(_));
        if is_number && self.scanner.eat(":") {
            self.scanner.word("a type")?;
        }
        Ok(value)
    }

    /// An attribute as a pretty form gives it, where a colon starts the op's signature.
    pub(super) fn bare_attribute(&mut self) -> Result<Parameter> {
        self.scanner.hold(PART_BYTES)?;
        match self.scanner.peek() {
            b'"' => self.string().map(Parameter::text),
            b'@' => self.symbol().map(Parameter::text),
            b'0'..=b'9' | b'-' => self.number(),
            b'[' if self.scanner.eat("[") => {
                self.nested(|parser| parser.list("]", Self::attribute)).map(Parameter::List)
            }
            b'{' => {
                let mut fields = Parameters::default();
                self.dictionary(&mut fields)?;
                Ok(Parameter::Record(fields))
            }
            b'#' if self.scanner.eat("#") => self.nested(Self::dialect_attribute),
            b'<' => self.skip_angle_brackets().map(|()| Parameter::Opaque),
            b'(' => self.signature().map(|_| Parameter::Opaque),
            b'!' => self.ty().map(|_| Parameter::Opaque),
            _ if self.scanner.sees("loc") => self.trailing_location().map(|_| Parameter::Opaque),
            _ if self.scanner.eat("array<") => {
                self.scanner.word("an element type")?;
                self.scanner.eat(":");
                self.nested(|parser| parser.list(">", Self::bare_attribute)).map(Parameter::List)
            }
            _ => Ok(match self.scanner.word("an attribute")? {
                word if word == "true" || word == "unit" => Parameter::Bool(true),
                word if word == "false" => Parameter::Bool(false),
                _ if self.scanner.peek_raw() == b'<' => {
                    self.skip_angle_brackets().map(|()| Parameter::Opaque)?
                }
                word => Parameter::text(word),
            }),
        }
    }

    fn number(&mut self) -> Result<Parameter> {
        match Number::parse(self.scanner.numeral()) {
            Some(Number::Integer(value)) => Ok(Parameter::Integer(value)),
            Some(Number::Bits(value)) => Ok(Parameter::Integer(value.into())),
            Some(Number::Float(value)) => Ok(Parameter::Float(value)),
            None => Err(self.scanner.invalid("what ends here is not a number")),
        }
    }

    /// What follows a `#`: an alias, an enum's case, or a structure.
    fn dialect_attribute(&mut self) -> Result<Parameter> {
        let name = self.scanner.word("an attribute")?;
        if self.scanner.peek_raw() != b'<' {
            return self.aliased_attribute(&name);
        }
        let value = match ["stablehlo", "mhlo", "chlo"].iter().find_map(|x| name.strip_prefix(x)) {
            // Such as `#stablehlo<comparison_direction LT>`.
            Some("") => {
                self.scanner.expect("<")?;
                self.scanner.word("an enum")?;
                Parameter::text(self.scanner.word("an enum's case")?)
            }
            Some(".conv") => {
                self.scanner.expect("<")?;
                self.convolution_dimensions()?
            }
            Some(".gather" | ".scatter" | ".dot") => {
                let mut fields = Parameters::default();
                self.scanner.expect("<")?;
                self.separated(">", |parser| parser.entry(&mut fields))?;
                return Ok(Parameter::Record(fields));
            }
            _ => return self.skip_angle_brackets().map(|()| Parameter::Opaque),
        };
        self.scanner.expect(">")?;
        Ok(value)
    }

    fn aliased_attribute(&mut self, name: &str) -> Result<Parameter> {
        let Some(value) = self.attribute_aliases.get(name) else {
            // Locations may be defined later, and as attributes they mean nothing.
            if name.starts_with("loc") {
                return Ok(Parameter::Opaque);
            }
            return Err(self.scanner.invalid(format_args!("the alias #{name} is not defined")));
        };
        let (parts, depth) = measure(value);
        if depth > self.context.limits.nesting {
            return Err(self.scanner.locate(Error::over_limit("aliases nest too deeply")));
        }
        self.count_copies(parts).map(|()| self.attribute_aliases[name].clone())
    }

    /// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, as the fields of the raw form.
    pub(super) fn convolution_dimensions(&mut self) -> Result<Parameter> {
        let mut fields = Parameters::default();
        if self.scanner.eat("raw") {
            while !self.scanner.sees(">") {
                self.scanner.hold(PART_BYTES)?;
                self.entry(&mut fields)?;
                self.scanner.eat(",");
            }
            return Ok(Parameter::Record(fields));
        }
        let operands = [
            ("[", "input", [("b", "batch"), ("f", "feature")]),
            ("x", "kernel", [("o", "output_feature"), ("i", "input_feature")]),
            ("->", "output", [("b", "batch"), ("f", "feature")]),
        ];
        for (opening, operand, roles) in operands {
            self.scanner.expect(opening)?;
            self.scanner.eat("[");
            let labels = self.list("]", |parser| parser.scanner.word("an axis's label"))?;
            let mut axis = |label: &str| {
                // No tensor has so many axes. Without a bound, a long list would take quadratic
                // time.
                let axis = labels.iter().take(1024).position(|other| other == label);
                axis.map(|axis| Parameter::Integer(axis as i128)).ok_or_else(|| {
                    self.scanner.invalid(format_args!("the {operand} has no axis `{label}`"))
                })
            };
            for (label, role) in roles {
                fields.push(format!("{operand}_{role}_dimension"), axis(label)?);
            }
            let spatial = (0..labels.len() - 2).map(|i| axis(&i.to_string()));
            let spatial = Parameter::List(spatial.collect::<Result<_>>()?);
            fields.push(format!("{operand}_spatial_dimensions"), spatial);
        }
        Ok(Parameter::Record(fields))
    }

    /// Adds the entries of `{name = value, …}` to `fields`.
    pub(super) fn dictionary(&mut self, fields: &mut Parameters) -> Result<()> {
        self.scanner.expect("{")?;
        self.nested(|parser| parser.separated("}", |parser| parser.entry(fields)))
    }

    pub(super) fn optional_dictionary(&mut self, fields: &mut Parameters) -> Result<()> {
        if self.scanner.sees("{") { self.dictionary(fields) } else { Ok(()) }
    }

    /// The optional `<{…}>` of the generic form.
    pub(super) fn properties(&mut self, fields: &mut Parameters) -> Result<()> {
        if self.scanner.eat("<") {
            self.dictionary(fields)?;
            self.scanner.expect(">")?;
        }
        Ok(())
    }

    fn entry(&mut self, fields: &mut Parameters) -> Result<()> {
        let name = self.word_or_string("an attribute's name")?;
        let value = if !self.scanner.eat("=") {
            Parameter::Bool(true)
        } else if name.ends_with("backend_config") {
            // A user's custom call is handed its configuration as text, so that is kept too.
            self.scanner.peek();
            let start = self.scanner.pin();
            let value = self.attribute();
            self.scanner.hold(STRING_COPIES * self.scanner.since(start).len())?;
            let text = String::from_utf8_lossy(self.scanner.unpin(start).trim_ascii_end());
            if text != "\"\"" {
                fields.push("backend_config_text", Parameter::text(text));
            }
            value?
        } else if name == "value" && self.scanner.sees("dense") {
            self.dense()?
        } else if name == "value" || name == "epsilon" {
            self.scalar_attribute()?
        } else {
            self.attribute()?
        };
        if name == "jax.global_constant" && value == Parameter::text(PLATFORM_INDEX) {
            self.problems.note_platforms();
        }
        fields.push(name, value);
        Ok(())
    }

    /// An attribute that an op takes as a number. MLIR writes a float that has no short decimal
    /// text, such as infinity, as its bits in hex. Only the type after it tells it from an integer.
    fn scalar_attribute(&mut self) -> Result<Parameter> {
        if self.scanner.eat("#complex.number<:") {
            let dtype = self.element_type()?;
            let parts = self.list(">", Self::number)?;
            if self.scanner.eat(":") {
                self.element_type()?;
            }
            return Ok(Parameter::List(parts.into_iter().map(|x| typed(x, dtype)).collect()));
        }
        if self.scanner.peek() != b'0' || !self.scanner.ahead(2).starts_with(b"0x") {
            return self.attribute();
        }
        let bits = self.number()?;
        if self.scanner.eat(":") { Ok(typed(bits, self.element_type()?)) } else { Ok(bits) }
    }

    pub(super) fn symbol(&mut self) -> Result<SmolStr> {
        self.scanner.expect("@")?;
        self.word_or_string("a symbol")
    }

    pub(super) fn word_or_string(&mut self, what: &str) -> Result<SmolStr> {
        match self.scanner.peek() {
            b'"' => self.string(),
            byte if is_word(byte) => self.scanner.copy_while(|b| is_word(b) || b == b'-'),
            _ => Err(self.scanner.expected(what)),
        }
    }

    pub(super) fn string(&mut self) -> Result<SmolStr> {
        self.scanner.expect("\"")?;
        let mut text = SmallVec::<[u8; 128]>::new();
        loop {
            let ahead = self.scanner.ahead(3);
            let ahead = &ahead[..ahead.len().min(STRING_PIECE)];
            let plain = memchr::memchr3(b'"', b'\\', b'\n', ahead).unwrap_or(ahead.len());
            let mut escaped = [0];
            let (bytes, len): (&[u8], _) = match ahead {
                _ if plain > 0 => (&ahead[..plain], plain),
                [b'"', ..] => break,
                [b'\\', b'n', ..] => (b"\n", 2),
                [b'\\', b't', ..] => (b"\t", 2),
                [b'\\', b'"' | b'\\', ..] => (&ahead[1..2], 2),
                [b'\\', high, low, ..]
                    if const_hex::decode_to_slice([*high, *low], &mut escaped).is_ok() =>
                {
                    (&escaped, 3)
                }
                [b'\\', ..] => return Err(self.scanner.expected("an escape such as \\22")),
                _ => return Err(self.scanner.expected("the string's closing `\"`")),
            };
            text.extend_from_slice(bytes);
            self.scanner.advance(len);
            self.scanner.hold(STRING_COPIES * len)?;
        }
        self.scanner.advance(1);
        if str::from_utf8(&text).is_err() {
            // Each wrong byte becomes a replacement character, which has three.
            self.scanner.hold(2 * STRING_COPIES * text.len())?;
        }
        Ok(String::from_utf8_lossy(&text).into())
    }

    /// Passes `<…>`, whatever it holds, if it comes next.
    pub(super) fn skip_angle_brackets(&mut self) -> Result<()> {
        let mut depth = usize::from(self.scanner.eat("<"));
        while depth > 0 {
            match self.scanner.peek() {
                b'"' => drop(self.string()?),
                b'-' if self.scanner.eat("->") => {}
                _ => match self.scanner.bump() {
                    Some(b'<') => depth += 1,
                    Some(b'>') => depth -= 1,
                    Some(_) => {}
                    None => return Err(self.scanner.expected("`>`")),
                },
            }
        }
        Ok(())
    }
}

/// MLIR writes every float with a point, so an integer that has a float's type is its bits.
fn typed(number: Parameter, dtype: DType) -> Parameter {
    match (number, dtype.kind()) {
        (Parameter::Integer(bits), Kind::Float(format)) => {
            Parameter::Float(float_value(format, bits as u64))
        }
        (number, _) => number,
    }
}

/// How many parts `value` has, and how deeply they nest.
fn measure(value: &Parameter) -> (usize, usize) {
    let add =
        |(parts, depth), (more, below): (usize, usize)| (parts + more, (below + 1).max(depth));
    match value {
        Parameter::List(items) => items.iter().map(measure).fold((1, 1), add),
        Parameter::Record(fields) => fields.iter().map(|(_, v)| measure(v)).fold((1, 1), add),
        _ => (1, 0),
    }
}

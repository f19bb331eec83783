//! Attributes, strings and symbols.

use plimsoll_tensor::{Error, Result};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Parser;
use crate::number::Number;
use crate::source::is_word;
use crate::{Parameter, Parameters};

impl Parser<'_, '_> {
    /// An attribute in full, with the type that may follow a number.
    pub(super) fn attribute(&mut self) -> Result<Parameter> {
        if self.source.sees("dense") || self.source.sees("dense_resource") {
            return self.dense_attribute();
        }
        let value = self.bare_attribute()?;
        let is_number = matches!(value, Parameter::Integer(_) | Parameter::Float(_));
        if is_number && self.source.eat(":") {
            self.source.word("a type")?;
        }
        Ok(value)
    }

    /// An attribute as a pretty form gives it, where a colon starts the op's signature.
    pub(super) fn bare_attribute(&mut self) -> Result<Parameter> {
        match self.source.peek() {
            b'"' => self.string().map(Parameter::text),
            b'@' => self.symbol().map(Parameter::text),
            b'0'..=b'9' | b'-' => self.number(),
            b'[' if self.source.eat("[") => {
                self.nested(|parser| parser.list("]", Self::attribute)).map(Parameter::List)
            }
            b'{' => {
                let mut fields = Parameters::default();
                self.dictionary(&mut fields)?;
                Ok(Parameter::Record(fields))
            }
            b'#' if self.source.eat("#") => self.nested(Self::dialect_attribute),
            b'<' => self.skip_angle_brackets().map(|()| Parameter::Opaque),
            b'(' => self.signature().map(|_| Parameter::Opaque),
            b'!' => self.ty().map(|_| Parameter::Opaque),
            _ if self.source.sees("loc") => self.trailing_location().map(|_| Parameter::Opaque),
            _ if self.source.eat("array<") => {
                self.source.word("an element type")?;
                self.source.eat(":");
                self.nested(|parser| parser.list(">", Self::bare_attribute)).map(Parameter::List)
            }
            _ => Ok(match self.source.word("an attribute")? {
                word if word == "true" || word == "unit" => Parameter::Bool(true),
                word if word == "false" => Parameter::Bool(false),
                _ if self.source.peek_raw() == b'<' => {
                    self.skip_angle_brackets().map(|()| Parameter::Opaque)?
                }
                word => Parameter::text(word),
            }),
        }
    }

    fn number(&mut self) -> Result<Parameter> {
        match Number::parse(self.source.numeral()) {
            Some(Number::Integer(value)) => Ok(Parameter::Integer(value)),
            Some(Number::Bits(value)) => Ok(Parameter::Integer(value.into())),
            Some(Number::Float(value)) => Ok(Parameter::Float(value)),
            None => Err(self.source.invalid("what ends here is not a number")),
        }
    }

    /// What follows a `#`: an alias, an enum's case, or a structure.
    fn dialect_attribute(&mut self) -> Result<Parameter> {
        let name = self.source.word("an attribute")?;
        if self.source.peek_raw() != b'<' {
            return self.aliased_attribute(&name);
        }
        let value = match name.strip_prefix("stablehlo").or(name.strip_prefix("mhlo")) {
            Some("") => {
                self.source.expect("<")?;
                self.source.word("an enum")?;
                Parameter::text(self.source.word("an enum's case")?)
            }
            Some(".conv") => {
                self.source.expect("<")?;
                self.convolution_dimensions()?
            }
            Some(".gather" | ".scatter" | ".dot") => {
                let mut fields = Parameters::default();
                self.source.expect("<")?;
                self.separated(">", |parser| parser.entry(&mut fields))?;
                return Ok(Parameter::Record(fields));
            }
            _ => return self.skip_angle_brackets().map(|()| Parameter::Opaque),
        };
        self.source.expect(">")?;
        Ok(value)
    }

    fn aliased_attribute(&mut self, name: &str) -> Result<Parameter> {
        let Some(value) = self.attribute_aliases.get(name) else {
            // Locations may be defined later, and as attributes they mean nothing.
            if name.starts_with("loc") {
                return Ok(Parameter::Opaque);
            }
            return Err(self.source.invalid(format_args!("the alias #{name} is not defined")));
        };
        let (value, (parts, depth)) = (value.clone(), measure(value));
        if depth > self.decoder.limits.nesting {
            return Err(self.source.locate(Error::over_limit("aliases nest too deeply")));
        }
        self.count_copies(parts).map(|()| value)
    }

    /// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, as the fields of the raw form.
    pub(super) fn convolution_dimensions(&mut self) -> Result<Parameter> {
        let mut fields = Parameters::default();
        if self.source.eat("raw") {
            while !self.source.sees(">") {
                self.entry(&mut fields)?;
                self.source.eat(",");
            }
            return Ok(Parameter::Record(fields));
        }
        let operands = [
            ("[", "input", [("b", "batch"), ("f", "feature")]),
            ("x", "kernel", [("o", "output_feature"), ("i", "input_feature")]),
            ("->", "output", [("b", "batch"), ("f", "feature")]),
        ];
        for (opening, operand, roles) in operands {
            self.source.expect(opening)?;
            self.source.eat("[");
            let labels = self.list("]", |parser| parser.source.word("an axis's label"))?;
            let mut axis = |label: &str| {
                let axis = labels.iter().take(1024).position(|other| other == label);
                axis.map(|axis| Parameter::Integer(axis as i128)).ok_or_else(|| {
                    self.source.invalid(format_args!("the {operand} has no axis `{label}`"))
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
        self.source.expect("{")?;
        self.nested(|parser| parser.separated("}", |parser| parser.entry(fields)))
    }

    pub(super) fn optional_dictionary(&mut self, fields: &mut Parameters) -> Result<()> {
        if self.source.sees("{") { self.dictionary(fields) } else { Ok(()) }
    }

    /// The optional `<{…}>` of the generic form.
    pub(super) fn properties(&mut self, fields: &mut Parameters) -> Result<()> {
        if self.source.eat("<") {
            self.dictionary(fields)?;
            self.source.expect(">")?;
        }
        Ok(())
    }

    fn entry(&mut self, fields: &mut Parameters) -> Result<()> {
        let name = self.word_or_string("an attribute's name")?;
        let value = if !self.source.eat("=") {
            Parameter::Bool(true)
        } else if name.ends_with("backend_config") {
            self.source.peek();
            let start = self.source.pin();
            let value = self.attribute();
            let text = String::from_utf8_lossy(self.source.unpin(start).trim_ascii_end());
            if text != "\"\"" {
                fields.push("backend_config_text", Parameter::text(text));
            }
            value?
        } else if name == "value" && self.source.sees("dense") {
            self.dense()?
        } else {
            self.attribute()?
        };
        fields.push(name, value);
        Ok(())
    }

    pub(super) fn symbol(&mut self) -> Result<SmolStr> {
        self.source.expect("@")?;
        self.word_or_string("a symbol")
    }

    pub(super) fn word_or_string(&mut self, what: &str) -> Result<SmolStr> {
        match self.source.peek() {
            b'"' => self.string(),
            byte if is_word(byte) => Ok(self.source.take_while(|b| is_word(b) || b == b'-').into()),
            _ => Err(self.source.expected(what)),
        }
    }

    pub(super) fn string(&mut self) -> Result<SmolStr> {
        self.source.expect("\"")?;
        let mut text = SmallVec::<[u8; 128]>::new();
        loop {
            let ahead = self.source.ahead(3);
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
                [b'\\', ..] => return Err(self.source.expected("an escape such as \\22")),
                _ => return Err(self.source.expected("the string's closing `\"`")),
            };
            text.extend_from_slice(bytes);
            self.source.advance(len);
        }
        self.source.advance(1);
        Ok(String::from_utf8_lossy(&text).into())
    }

    /// Passes `<…>`, whatever it holds, if it comes next.
    pub(super) fn skip_angle_brackets(&mut self) -> Result<()> {
        let mut depth = usize::from(self.source.eat("<"));
        while depth > 0 {
            match self.source.peek() {
                b'"' => drop(self.string()?),
                b'-' if self.source.eat("->") => {}
                _ => match self.source.bump() {
                    Some(b'<') => depth += 1,
                    Some(b'>') => depth -= 1,
                    Some(_) => {}
                    None => return Err(self.source.expected("`>`")),
                },
            }
        }
        Ok(())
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

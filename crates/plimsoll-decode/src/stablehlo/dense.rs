//! Constants: `dense` literals in decimal or hex, and `dense_resource` blobs.
//!
//! The type comes after the data. Hex is decoded as it streams past, straight into the blob that
//! keeps it. Decimal means nothing without the type, so its text is kept and read a second time.

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{BlobWriter, Buffer, DType, Error, Owner, Result, TensorType};

use super::{PART_BYTES, Parser};
use crate::format::with_remedy;
use crate::mlir::{abbreviated_literal, short_list};
use crate::number::{Number, encode_complex};
use crate::{Parameter, Text, require};

impl Parser<'_, '_> {
    /// A constant's value, with its type.
    pub(super) fn dense(&mut self) -> Result<Parameter> {
        self.scanner.hold(PART_BYTES)?;
        if self.scanner.eat("dense_resource<") {
            return self.resource_reference();
        }
        self.scanner.expect("dense<")?;
        let literal =
            if self.scanner.sees("\"") { self.hex_literal() } else { self.decimal_literal() };
        literal.map(|literal| Parameter::Constant(Box::new(literal)))
    }

    /// A tensor as an attribute. Short lists of integers, such as a padding, become lists.
    pub(super) fn dense_attribute(&mut self) -> Result<Parameter> {
        let value = self.dense()?;
        let Parameter::Constant(literal) = &value else { return Ok(value) };
        let hold = |items| self.scanner.hold(items * PART_BYTES / 2);
        Ok(short_list(literal, self.context.limits, hold)?.unwrap_or(value))
    }

    fn resource_reference(&mut self) -> Result<Parameter> {
        let excerpt = self.scanner.excerpt();
        let name = self.word_or_string("a resource's name")?;
        if name == "__elided__" {
            let cause = "the data of this constant was elided when the module was printed";
            let error = Error::invalid(with_remedy(cause));
            return Err(excerpt.annotate(self.scanner.name(), &error, None));
        }
        Ok(Parameter::Resource(Text(name), Box::new(self.literal_type()?)))
    }

    fn literal_type(&mut self) -> Result<TensorType> {
        self.scanner.expect(">")?;
        self.scanner.expect(":")?;
        let ty = self.tensor_type()?;
        if !ty.is_static() {
            return Err(self.scanner.invalid(format_args!("a constant cannot have the type {ty}")));
        }
        Ok(ty)
    }

    fn hex_literal(&mut self) -> Result<Literal> {
        let excerpt = self.scanner.excerpt();
        self.open_hex()?;
        let data = self.hex_digits()?;
        let ty = self.literal_type()?;
        let literal = self.literal_of(ty, data);
        literal.map_err(|error| excerpt.annotate(self.scanner.name(), &error, None))
    }

    fn literal_of(&self, ty: TensorType, data: BlobWriter) -> Result<Literal> {
        if !self.problems.is_empty() {
            // The type may be a stand-in, and the data will never be used.
            return Number::Integer(0).splat(ty);
        }
        match abbreviated_literal(&ty, data.bytes(), self.context)? {
            Some(literal) => Ok(literal),
            None => Literal::dense(ty, self.context.store.intern_written(data)?),
        }
    }

    fn open_hex(&mut self) -> Result<()> {
        if !self.scanner.sees("\"") || !self.scanner.ahead(3).starts_with(b"\"0x") {
            return Err(self.scanner.expected("a string that starts with 0x"));
        }
        self.scanner.advance(3);
        Ok(())
    }

    /// Decodes pairs of digits up to and including the closing quote.
    fn hex_digits(&mut self) -> Result<BlobWriter> {
        let mut data = BlobWriter::new(self.context.store.ledger())?;
        loop {
            let ahead = self.scanner.ahead(2);
            let len = memchr::memchr(b'"', ahead).unwrap_or(ahead.len()) & !1;
            let digits = &ahead[..len];
            let decoded = data.grow(len / 2).map(|bytes| {
                // `const_hex` would skip these as a prefix, though here they are in mid-string.
                let is_prefixed = digits.starts_with(b"0x") || digits.starts_with(b"0X");
                !is_prefixed && const_hex::decode_to_slice(digits, bytes).is_ok()
            });
            match decoded {
                Ok(true) if len > 0 => self.scanner.advance(len),
                Ok(true) if self.scanner.eat("\"") => return Ok(data),
                Ok(_) => {
                    self.scanner.take_while(|byte| byte.is_ascii_hexdigit());
                    return Err(self.scanner.expected("pairs of hex digits and a closing `\"`"));
                }
                Err(error) => return Err(self.scanner.locate(error)),
            }
        }
    }

    fn decimal_literal(&mut self) -> Result<Literal> {
        let start = self.scanner.pin();
        while !matches!(self.scanner.peek(), b'>' | b'%' | 0) {
            self.scanner.advance(1);
        }
        let text_bytes = self.scanner.position().offset - start.offset;
        let ty = self.literal_type()?;
        let end = self.scanner.position();
        self.scanner.seek(start);
        let literal = match self.problems.is_empty() {
            true => self.elements(ty, text_bytes),
            false => Number::Integer(0).splat(ty),
        };
        self.scanner.seek(end);
        self.scanner.unpin(start);
        literal
    }

    fn elements(&mut self, ty: TensorType, text_bytes: usize) -> Result<Literal> {
        let (dtype, store) = (ty.dtype(), &self.context.store);
        if ty.elements() == 0 && (self.scanner.sees(">") || self.scanner.sees("[")) {
            return Number::Integer(0).splat(ty);
        }
        if !self.scanner.sees("[") {
            let element = self.element(dtype)?.to_le_bytes();
            self.scanner.expect(">")?;
            return Literal::splat(ty, &element[..dtype.width()]);
        }
        // Each element takes a byte of text, so a short text cannot have a huge buffer allocated.
        if ty.elements() > text_bytes {
            return Err(self.scanner.invalid(format_args!("these are too few elements for {ty}")));
        }
        let buffer = Buffer::zeroed(ty.bytes(), store.ledger(), Owner::Constants);
        let mut buffer = buffer.map_err(|error| self.scanner.locate(error))?;
        self.rows(&ty, 0, &mut buffer)?;
        self.scanner.expect(">")?;
        let literal = store.intern(buffer).and_then(|blob| Literal::dense(ty, blob));
        literal.map_err(|error| self.scanner.locate(error))
    }

    /// Fills `bytes` from the nested lists along `axis` and those after it.
    fn rows(&mut self, ty: &TensorType, axis: usize, bytes: &mut [u8]) -> Result<()> {
        let Some(&size) = ty.shape().get(axis) else {
            self.scanner.poll()?;
            bytes.copy_from_slice(&self.element(ty.dtype())?.to_le_bytes()[..bytes.len()]);
            return Ok(());
        };
        let mismatch = |parser: &mut Self| {
            parser.scanner.expected(format_args!("a list of {size} items, for axis {axis} of {ty}"))
        };
        for (index, row) in bytes.chunks_mut(bytes.len() / size).enumerate() {
            if !self.scanner.eat(if index == 0 { "[" } else { "," }) {
                return Err(mismatch(self));
            }
            self.rows(ty, axis + 1, row)?;
        }
        if self.scanner.eat("]") { Ok(()) } else { Err(mismatch(self)) }
    }

    fn element(&mut self, dtype: DType) -> Result<u128> {
        let number = |parser: &mut Self| {
            Number::parse(parser.scanner.numeral())
                .ok_or_else(|| parser.scanner.expected("a number"))
        };
        let encoded = if self.scanner.eat("(") {
            let real = number(self)?;
            self.scanner.expect(",")?;
            let imaginary = number(self)?;
            self.scanner.expect(")")?;
            encode_complex(real, imaginary, dtype)
        } else {
            number(self)?.encode(dtype)
        };
        encoded.map_err(|error| self.scanner.locate(error))
    }

    /// What follows `{-#`: sections of groups of named blobs.
    pub(super) fn resources(&mut self) -> Result<()> {
        self.separated("#-}", |parser| {
            let section = parser.resource_key()?;
            parser.scanner.expect("{")?;
            parser.separated("}", |parser| {
                let group = parser.resource_key()?;
                parser.scanner.expect("{")?;
                parser.separated("}", |parser| match (&*section, &*group) {
                    ("dialect_resources", "builtin") => parser.releasing(Self::resource),
                    _ => parser.releasing(|parser| {
                        parser.resource_key().and_then(|_| parser.bare_attribute()).map(drop)
                    }),
                })
            })
        })
    }

    fn resource_key(&mut self) -> Result<smol_str::SmolStr> {
        let key = self.word_or_string("a name")?;
        self.scanner.expect(":").map(|()| key)
    }

    fn resource(&mut self) -> Result<()> {
        let excerpt = self.scanner.excerpt();
        let name = self.resource_key()?;
        self.open_hex()?;
        let mut alignment = [0; 4];
        let digits = self.scanner.ahead(8).get(..8).unwrap_or_default();
        if const_hex::decode_to_slice(digits, &mut alignment).is_err() {
            return Err(self.scanner.expected("the blob's alignment, as 8 hex digits"));
        }
        self.scanner.advance(8);
        let data = self.hex_digits()?;
        let deliver = || {
            let alignment = u32::from_le_bytes(alignment);
            let is_valid =
                alignment.is_power_of_two() || (alignment == 0 && data.bytes().is_empty());
            require!(is_valid, "the alignment {alignment} is not a power of two");
            self.visitor.resource(&name, &self.context.store.intern_written(data)?)
        };
        deliver().or_else(|error| self.problems.note(error.at(&name), &excerpt, None))
    }
}

//! Types and signatures.

use plimsoll_tensor::{DType, DYNAMIC, Dims, Error, Result, TensorType};
use smallvec::SmallVec;

use super::{PART_BYTES, Parser};
use crate::mlir::{Type, element_type_named};
use crate::scanner::is_word;

pub(super) type Types = SmallVec<[Type; 2]>;

impl Parser<'_, '_> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        self.scanner.hold(PART_BYTES)?;
        if self.scanner.sees("tensor") {
            return self.tensor_type().map(Type::Tensor);
        }
        if self.scanner.eat("tuple<") {
            return self.nested(|parser| parser.list(">", Self::ty)).map(Type::Tuple);
        }
        if self.scanner.eat("!stablehlo.token") || self.scanner.eat("!mhlo.token") {
            return Ok(Type::Tuple(Vec::new()));
        }
        let excerpt = self.scanner.excerpt();
        let is_named = self.scanner.eat("!");
        let name = self.scanner.word("a type")?;
        match self.type_aliases.get(&name).filter(|_| is_named) {
            Some(ty @ Type::Tensor(_)) => return Ok(ty.clone()),
            Some(Type::Tuple(items)) if items.is_empty() => return Ok(Type::Tuple(Vec::new())),
            _ => self.skip_angle_brackets()?,
        }
        let error = Error::unsupported(format!("the type {name} is not supported"));
        self.problems.note(error, &excerpt, None)?;
        Ok(Type::Tensor(TensorType::scalar(DType::I64)))
    }

    pub(super) fn tensor_type(&mut self) -> Result<TensorType> {
        self.scanner.expect("tensor<")?;
        let mut shape = Dims::new();
        loop {
            self.scanner.hold(4 * size_of::<usize>())?;
            match self.scanner.peek() {
                b'0'..=b'9' => shape.push(self.scanner.count()?),
                b'?' if self.scanner.eat("?") => shape.push(DYNAMIC),
                b'*' => {
                    let error = Error::unsupported("tensors of unknown rank are not supported");
                    return Err(self.scanner.locate(error));
                }
                _ => break,
            }
            if self.scanner.peek() != b'x' {
                return Err(self.scanner.expected("`x` and an element type"));
            }
            self.scanner.advance(1);
        }
        let ty = TensorType::new(self.element_type()?, shape);
        ty.check(self.context.limits).map_err(|error| self.scanner.locate(error))?;
        // An encoding, such as the bounds of a symbolic dimension, does not change the values.
        if self.scanner.eat(",") {
            self.nested(Self::attribute)?;
        }
        self.scanner.expect(">")?;
        Ok(ty)
    }

    pub(super) fn element_type(&mut self) -> Result<DType> {
        if self.scanner.eat("complex<") {
            let part = self.nested(Self::element_type)?;
            self.scanner.expect(">")?;
            return part.complex().ok_or_else(|| {
                self.scanner.locate(Error::unsupported(format!("complex<{part}> is not supported")))
            });
        }
        let start = self.scanner.pin();
        let known = element_type_named(self.scanner.take_while(is_word));
        self.scanner.unpin(start);
        if let Some(dtype) = known {
            return Ok(dtype);
        }
        self.scanner.seek(start);
        self.unsupported_element_type()
    }

    /// Notes the type, and returns a stand-in so that the rest of the program can be listed too.
    fn unsupported_element_type(&mut self) -> Result<DType> {
        let excerpt = self.scanner.excerpt();
        let is_named = self.scanner.eat("!");
        let name = self.scanner.word("an element type")?;
        self.skip_angle_brackets()?;
        let is_sized = |prefix| {
            name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric))
        };
        let stand_in = match () {
            () if is_named || is_sized("f") || is_sized("tf") => DType::F32,
            () if is_sized("i") || is_sized("ui") || is_sized("si") => DType::I32,
            () => {
                let error = Error::invalid(format!("{name} is not an element type"));
                return Err(excerpt.annotate(self.scanner.name(), &error, None));
            }
        };
        let kind = if name.starts_with("quant.") { "quantised type" } else { "element type" };
        let error = Error::unsupported(format!("the {kind} {name} is not supported"));
        self.problems.note(error, &excerpt, None)?;
        Ok(stand_in)
    }

    /// `(operands) -> results`, `operands -> results` or only a list of types, whose meaning
    /// depends on the op.
    pub(super) fn signature(&mut self) -> Result<(Types, Option<Types>)> {
        let first = self.types()?;
        if !self.scanner.eat("->") {
            return Ok((first, None));
        }
        let results = match self.scanner.peek() {
            b'(' => self.types()?,
            _ => [self.ty()?].into_iter().collect(),
        };
        Ok((first, Some(results)))
    }

    /// Types between parentheses, or at least one without.
    pub(super) fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        if self.scanner.eat("(") {
            self.separated(")", |parser| parser.ty().map(|ty| types.push(ty)))?;
            return Ok(types);
        }
        loop {
            types.push(self.ty()?);
            if !self.scanner.eat(",") {
                return Ok(types);
            }
        }
    }
}

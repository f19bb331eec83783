//! Types, of VHLO and of MLIR's own dialect, which the ops of Shardy use.

use plimsoll_tensor::{DType, DYNAMIC, Dims, Error, Result, TensorType};
use smol_str::{SmolStr, format_smolstr};

use super::Parser;
use super::artifact::{Artifact, Dialect};
use super::cursor::{Cursor, damaged};
use super::values::Typed;
use crate::mlir::{Type, element_type_named};

/// One level of a type. Those inside it are indices.
enum Form<'a> {
    Tensor {
        sizes: Cursor<'a>,
        element: usize,
    },
    /// A token is a tuple of nothing.
    Tuple(Cursor<'a>),
    Function {
        results: Cursor<'a>,
    },
    Complex(usize),
    Unranked,
    /// Any other, by the name that it has in MLIR's text.
    Named(SmolStr),
}

/// The most of a type's text that is taken for its name.
const NAME_BYTES: usize = 20;

impl Artifact {
    fn form(&self, index: usize) -> Result<Form<'_>> {
        use Dialect::{Builtin, Vhlo};
        let entry = self.type_entry(index)?;
        let mut bytes = entry.bytes;
        if !entry.is_encoded {
            let name = bytes.rest().iter().take_while(|&&byte| byte != b'<' && byte != 0);
            return Ok(Form::Named(name.take(NAME_BYTES).copied().map(char::from).collect()));
        }
        Ok(match (entry.dialect, bytes.varint()?) {
            (Vhlo, 20) | (Builtin, 13) => {
                Form::Tensor { sizes: bytes.list(1)?, element: bytes.count()? }
            }
            // An encoding, such as the bounds of a symbolic dimension, does not change the values.
            (Vhlo, 21) | (Builtin, 14) => {
                bytes.count()?;
                Form::Tensor { sizes: bytes.list(1)?, element: bytes.count()? }
            }
            (Vhlo, 22) => Form::Tuple(Cursor::default()),
            (Vhlo, 23) | (Builtin, 15) => Form::Tuple(bytes.list(1)?),
            (Vhlo, 8) | (Builtin, 2) => {
                bytes.list(1)?;
                Form::Function { results: bytes.list(1)? }
            }
            (Vhlo, 1) | (Builtin, 9) => Form::Complex(bytes.count()?),
            (Vhlo, 25) | (Builtin, 18) => Form::Unranked,
            (Builtin, 0) => {
                // The two lowest bits say whether it is signless, signed or unsigned.
                let both = bytes.varint()?;
                let prefix = if both & 3 == 2 { "ui" } else { "i" };
                Form::Named(format_smolstr!("{prefix}{}", both >> 2))
            }
            (dialect, code) => Form::Named(match plain_type_name(dialect, code) {
                Some(name) => SmolStr::new_static(name),
                None => format_smolstr!("number {code}"),
            }),
        })
    }

    /// What MLIR's text calls the type of a tensor's elements, or of a number.
    pub(super) fn element_name(&self, index: usize) -> Result<SmolStr> {
        let named = |form| match form {
            Form::Named(name) => Ok(name),
            _ => Err(damaged(format_args!("type {index} is not an element type"))),
        };
        match self.form(index)? {
            Form::Complex(part) => Ok(format_smolstr!("complex<{}>", named(self.form(part)?)?)),
            form => named(form),
        }
    }

    /// The types of a function's results.
    pub(super) fn result_types(&self, index: usize) -> Result<Cursor<'_>> {
        match self.form(index)? {
            Form::Function { results } => Ok(results),
            _ => Err(damaged(format_args!("type {index} is not a function's"))),
        }
    }
}

/// The types that are a code and nothing more, and those of which only the name matters here.
fn plain_type_name(dialect: Dialect, code: u64) -> Option<&'static str> {
    use Dialect::{Builtin, Vhlo};
    Some(match (dialect, code) {
        (Vhlo, 0) => "i1",
        (Vhlo, 2) | (Builtin, 3) => "bf16",
        (Vhlo, 3) | (Builtin, 4) => "f16",
        (Vhlo, 4) | (Builtin, 5) => "f32",
        (Vhlo, 5) | (Builtin, 6) => "f64",
        (Vhlo, 6) => "f8E4M3FN",
        (Vhlo, 7) => "f8E5M2",
        (Vhlo, 9) | (Builtin, 1) => "index",
        (Vhlo, 10) => "i4",
        (Vhlo, 11) => "i8",
        (Vhlo, 12) => "i16",
        (Vhlo, 13) => "i32",
        (Vhlo, 14) => "i64",
        (Vhlo, 15) => "ui4",
        (Vhlo, 16) => "ui8",
        (Vhlo, 17) => "ui16",
        (Vhlo, 18) => "ui32",
        (Vhlo, 19) => "ui64",
        (Vhlo, 24 | 30) => "quant.uniform",
        (Vhlo, 26) => "shape.witness",
        (Vhlo, 27) => "f8E4M3FNUZ",
        (Vhlo, 28) => "f8E5M2FNUZ",
        (Vhlo, 29) => "f8E4M3B11FNUZ",
        (Vhlo, 31) => "i2",
        (Vhlo, 32) => "ui2",
        (Vhlo, 33) | (Builtin, 12) => "none",
        (Vhlo, 34) => "tf32",
        (Vhlo, 35) => "f8E4M3",
        (Vhlo, 36) => "f8E3M4",
        (Vhlo, 37) => "f4E2M1FN",
        (Vhlo, 38) => "f6E2M3FN",
        (Vhlo, 39) => "f6E3M2FN",
        (Vhlo, 40) => "f8E8M0FNU",
        (Vhlo, 41) => "memref",
        (Vhlo, 42) => "stablehlo.future",
        _ => return None,
    })
}

impl Parser<'_> {
    /// The type of a value. For one that is not supported it notes that, and returns a stand-in so
    /// that the rest of the program can be listed too.
    pub(super) fn ty(&mut self, index: usize) -> Result<Type> {
        self.hold_parts(1)?;
        let cause = match self.artifact.form(index)? {
            Form::Tensor { sizes, element } => {
                return self.tensor_type(sizes, element).map(Type::Tensor);
            }
            Form::Tuple(items) => {
                let items = self.nested(|parser| items.counts().map(|x| parser.ty(x?)).collect());
                return items.map(Type::Tuple);
            }
            Form::Named(name) if name == "!stablehlo.token" => return Ok(Type::Tuple(Vec::new())),
            Form::Named(name) => format!("the type {name} is not supported"),
            Form::Unranked => "tensors of unknown rank are not supported".into(),
            Form::Function { .. } | Form::Complex(_) => {
                return Err(damaged(format_args!("type {index} is not a value's")));
            }
        };
        self.note(Error::unsupported(cause))?;
        Ok(Type::Tensor(TensorType::scalar(DType::I64)))
    }

    pub(super) fn types(&mut self, indices: Cursor<'_>) -> Result<Vec<Typed>> {
        indices.counts().map(|index| index.and_then(|index| Ok((index, self.ty(index)?)))).collect()
    }

    fn tensor_type(&mut self, mut sizes: Cursor<'_>, element: usize) -> Result<TensorType> {
        let mut shape = Dims::new();
        while !sizes.is_empty() {
            self.hold(4 * size_of::<usize>())?;
            shape.push(match sizes.signed()? {
                i64::MIN => DYNAMIC,
                size => size.try_into().map_err(|_| damaged("a dimension is negative"))?,
            });
        }
        let ty = TensorType::new(self.element_type(element)?, shape);
        ty.check(self.context.limits).map(|()| ty)
    }

    fn element_type(&mut self, index: usize) -> Result<DType> {
        let name = self.artifact.element_name(index)?;
        if let Some(dtype) = element_type_named(&name) {
            return Ok(dtype);
        }
        let kind = if name.contains("quant.") { "quantised type" } else { "element type" };
        self.note(Error::unsupported(format!("the {kind} {name} is not supported")))?;
        Ok(if name.starts_with(['i', 'u']) { DType::I32 } else { DType::F32 })
    }
}

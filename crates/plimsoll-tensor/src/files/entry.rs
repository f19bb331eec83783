//! What a header says about one tensor.

use get_size2::GetSize;

use crate::{DType, DYNAMIC, Error, Limits, Result, TensorType};

/// A tensor to save: its key, its type and its row-major bytes.
pub type Named<'a> = (&'a str, &'a TensorType, &'a [u8]);

/// One tensor of a [`TensorFile`](super::TensorFile), without its data.
#[derive(Debug)]
pub struct Entry {
    pub(super) key: Box<str>,
    /// A tensor that cannot be read is an error only for whoever asks for it.
    pub(super) stored: Result<Stored>,
}

/// Where and how a tensor's elements lie in the file.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub(super) ty: TensorType,
    /// Where its bytes, or its archive member, start in the file.
    pub(super) start: u64,
    /// The bytes of npy header between `start` and the elements.
    pub(super) header: u64,
    pub(super) big_endian: bool,
    pub(super) column_major: bool,
    /// Whether several elements share a byte.
    pub(super) is_packed: bool,
    /// Whether the file says only that an element is one byte. `ty` then has `u8`.
    pub(super) is_opaque: bool,
    pub(super) member: Option<Member>,
}

/// How a zip archive keeps a tensor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) checksum: u32,
    pub(super) deflated_len: Option<u64>,
}

impl Entry {
    /// The tensor's name in the file.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The tensor's type, or why it cannot be read, as for a pickled array.
    pub fn ty(&self) -> Result<&TensorType> {
        Ok(&self.stored()?.ty)
    }

    /// Whether its elements may be of type `dtype` as they are. NumPy saves all of JAX's types of 8
    /// bits or fewer as opaque bytes: those are listed as `u8`, and can be read as any of them.
    pub fn holds(&self, dtype: DType) -> bool {
        self.stored.as_ref().is_ok_and(|stored| stored.holds(dtype))
    }

    /// Whether [`read_range`](super::TensorFile::read_range) works on it: it is not compressed,
    /// packed or in Fortran order.
    #[doc(hidden)]
    pub fn has_ranges(&self) -> bool {
        self.stored.as_ref().is_ok_and(|stored| {
            !stored.column_major
                && !stored.is_packed
                && stored.member.is_none_or(|member| member.deflated_len.is_none())
        })
    }

    pub(super) fn stored(&self) -> Result<&Stored> {
        self.stored.as_ref().map_err(Error::clone)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.key.len()
            + match &self.stored {
                Ok(stored) => stored.ty.get_heap_size(),
                Err(error) => error.to_string().len(),
            }
    }
}

impl Stored {
    pub(super) fn holds(&self, dtype: DType) -> bool {
        self.ty.dtype() == dtype || (self.is_opaque && dtype.is_storage_only())
    }

    /// Plain little-endian, row-major elements, of a shape that a header claims.
    pub(super) fn new(dtype: DType, shape: &[usize], limits: &Limits) -> Result<Self> {
        if shape.contains(&DYNAMIC) {
            return Err(Error::over_limit(format!("a dimension of {DYNAMIC} is too large")));
        }
        let ty = TensorType::new(dtype, shape);
        ty.check(limits)?;
        Ok(Self {
            ty,
            start: 0,
            header: 0,
            big_endian: false,
            column_major: false,
            is_packed: false,
            is_opaque: false,
            member: None,
        })
    }
}

/// The error for a file that is longer than its header says.
pub(super) fn surplus(bytes: u64) -> Error {
    Error::invalid(format!(
        "damaged: it has {bytes} more bytes than its header accounts for, as after a copy that \
         converted line ends"
    ))
}

pub(super) fn pickled() -> Error {
    Error::unsupported(
        "this is a pickle, which is never loaded; save the arrays as safetensors or npz",
    )
}

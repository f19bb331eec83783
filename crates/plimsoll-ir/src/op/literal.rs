//! Constant tensors.

use std::hash::{Hash, Hasher};

use get_size2::{GetSize, GetSizeTracker};
use plimsoll_tensor::{
    Blob, BlobStore, Buffer, DType, Dims, Element, Error, Kind, Owner, Result, TensorType, regroup,
};

use super::{Op, SliceAxis};

/// A smaller constant is not packed, since compaction would fold its unpacking.
const PACK_ABOVE_ELEMENTS: usize = 4 << 10;

/// Each byte at its own index, so that an element of a packed literal can be lent.
static BYTES: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A constant tensor, cheap to clone. Two are equal if they repeat the same bits or share a blob.
#[derive(Clone, Debug)]
pub struct Literal {
    ty: TensorType,
    data: Data,
}

#[derive(Clone, Debug)]
enum Data {
    /// One element that fills the whole tensor (MLIR calls this a splat), padded with zeros.
    Splat([u8; 16]),
    Dense(Blob),
    /// Elements of under 8 bits, with no gaps. A module never holds one: see [`Literal::unpacking`].
    Packed(Blob),
}

impl Literal {
    /// A copy, in `store`, of `elements` in row-major order. A single element fills the shape.
    ///
    /// # Errors
    /// If the elements do not fit the shape, or the store's ledger has no room for them.
    pub fn from_slice<T: Element>(
        shape: impl AsRef<[usize]>,
        elements: &[T],
        store: &BlobStore,
    ) -> Result<Self> {
        let (ty, bytes) = (TensorType::new(T::DTYPE, shape), bytemuck::cast_slice(elements));
        if elements.len() == 1 {
            return Self::splat(ty, bytes);
        }
        Self::dense(ty, store.intern(Buffer::copy_of(bytes, store.ledger(), Owner::Constants)?)?)
    }

    /// A tensor whose elements all have the bytes of `element`. Every scalar is one of these.
    #[doc(hidden)]
    pub fn splat(ty: TensorType, element: &[u8]) -> Result<Self> {
        Self::check(&ty, element.len(), ty.dtype().width())?;
        let mut bytes = [0; 16];
        bytes[..element.len()].copy_from_slice(element);
        Ok(Self { ty, data: Data::Splat(bytes) })
    }

    /// A tensor with the bytes of `blob`, in row-major order.
    #[doc(hidden)]
    pub fn dense(ty: TensorType, blob: Blob) -> Result<Self> {
        Self::check(&ty, blob.len(), ty.bytes())?;
        match ty.elements() {
            0 => Self::splat(ty.clone(), &[0; 16][..ty.dtype().width()]),
            1 => Self::splat(ty, &blob),
            _ => Ok(Self { ty, data: Data::Dense(blob) }),
        }
    }

    /// A tensor with these row-major `bytes`, several elements to a byte, if that is worth doing.
    #[doc(hidden)]
    pub fn packed(ty: &TensorType, bytes: &[u8], store: &BlobStore) -> Result<Option<Self>> {
        if !ty.dtype().is_sub_byte() || bytes.len() <= PACK_ABOVE_ELEMENTS {
            return Ok(None);
        }
        Self::check(ty, bytes.len(), ty.bytes())?;
        let len = bytes.len().div_ceil(per_byte(ty));
        let mut buffer = Buffer::zeroed(len, store.ledger(), Owner::Constants)?;
        regroup(ty.dtype().bits(), bytes, 8, &mut buffer);
        Ok(Some(Self { ty: ty.clone(), data: Data::Packed(store.intern(buffer)?) }))
    }

    /// Whether its blob has several elements to a byte.
    #[doc(hidden)]
    pub fn is_packed(&self) -> bool {
        matches!(self.data, Data::Packed(_))
    }

    /// How a program gets this value: a constant, and the ops to apply to it in turn. Those of a
    /// packed literal start from its bytes, so no pass or kernel needs a second kind of constant.
    #[doc(hidden)]
    pub fn unpacking(self) -> (Self, Vec<Op>) {
        let Data::Packed(blob) = &self.data else { return (self, Vec::new()) };
        let (shape, per_byte) = (Dims::from_slice(self.ty.shape()), per_byte(&self.ty));
        let mut ops = vec![Op::Bitcast(self.ty.dtype())];
        let mut byte_shape = shape.clone();
        match byte_shape.last_mut() {
            // Rows that fill whole bytes stay rows, so that one can be unpacked without the rest.
            Some(last) if last.is_multiple_of(per_byte) => *last /= per_byte,
            _ => {
                byte_shape = Dims::from_elem(blob.len(), 1);
                let elements = SliceAxis { start: 0, limit: self.ty.elements(), stride: 1 };
                ops.push(Op::Reshape(Dims::from_elem(blob.len() * per_byte, 1)));
                ops.push(Op::Slice([elements].into()));
            }
        }
        ops.push(Op::Reshape(shape));
        (Self { ty: TensorType::new(DType::U8, byte_shape), data: Data::Dense(blob.clone()) }, ops)
    }

    /// The constant's type.
    pub fn ty(&self) -> &TensorType {
        &self.ty
    }

    /// The blob, unless this is a splat.
    #[doc(hidden)]
    pub fn blob(&self) -> Option<&Blob> {
        match &self.data {
            Data::Splat(_) => None,
            Data::Dense(blob) | Data::Packed(blob) => Some(blob),
        }
    }

    /// The one element's bytes, if this is a splat.
    #[doc(hidden)]
    pub fn splat_element(&self) -> Option<&[u8]> {
        self.blob().is_none().then(|| self.element(0))
    }

    /// The one element's bits, if this is a splat of a type that is not complex.
    #[doc(hidden)]
    pub fn splat_bits(&self) -> Option<u64> {
        self.splat_element().filter(|_| !self.ty.dtype().is_complex()).map(bits_of)
    }

    /// The bytes of the element at a row-major `index`.
    ///
    /// # Panics
    /// It may if `index` is out of range.
    pub fn element(&self, index: usize) -> &[u8] {
        let width = self.ty.dtype().width();
        match &self.data {
            Data::Splat(bytes) => &bytes[..width],
            Data::Dense(blob) => &blob[index * width..][..width],
            Data::Packed(blob) => {
                let (bits, per_byte) = (self.ty.dtype().bits() as usize, per_byte(&self.ty));
                let code = usize::from(blob[index / per_byte]) >> (index % per_byte * bits);
                &BYTES[code % (1 << bits)..][..1]
            }
        }
    }

    /// The element at `index`, if the type is an integer or `bool`.
    #[doc(hidden)]
    pub fn integer(&self, index: usize) -> Option<i128> {
        let (dtype, element) = (self.ty.dtype(), self.element(index));
        match dtype.kind() {
            Kind::Bool | Kind::Signed | Kind::Unsigned => Some(dtype.read_integer(element)),
            Kind::StorageOnly(_) if dtype.is_integer() => Some(dtype.read_integer(element)),
            Kind::Float(_) | Kind::Complex(_) | Kind::StorageOnly(_) => None,
        }
    }

    fn check(ty: &TensorType, given: usize, needed: usize) -> Result<()> {
        if !ty.is_static() {
            return Err(Error::invalid(format!("a constant cannot have the symbolic type {ty}")));
        }
        if given != needed {
            return Err(Error::invalid(format!("{ty} needs {needed} bytes of data, not {given}")));
        }
        Ok(())
    }

    fn identity(&self) -> impl Eq + Hash {
        (&self.ty, self.splat_element(), self.blob().map(Blob::id))
    }
}

fn per_byte(ty: &TensorType) -> usize {
    (u8::BITS / ty.dtype().bits()) as usize
}

/// The bits of a little-endian element of at most eight bytes.
pub(crate) fn bits_of(element: &[u8]) -> u64 {
    element.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

// The blob has its own reservation, so it adds nothing to the size of what holds it.
#[doc(hidden)]
impl GetSize for Literal {
    fn get_heap_size_with_tracker<T: GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        self.ty.get_heap_size_with_tracker(tracker)
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

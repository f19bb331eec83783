//! Tensors as lists of bits, and the numbers that those bits stand for.

use plimsoll_tensor::{Complex64, DType, Encoding, Kind, TensorType};

/// One element's little-endian bytes, zero-extended.
pub type Bits = u128;

/// A number of any element type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// An integer, or a boolean as 0 or 1.
    Integer(i128),
    /// A real float.
    Real(f64),
    /// A complex number.
    Complex(Complex64),
}

impl Value {
    /// The number that `bits` stand for in `dtype`.
    pub fn of(dtype: DType, bits: Bits) -> Self {
        let bytes = &bits.to_le_bytes()[..dtype.width()];
        match dtype.kind() {
            Kind::Bool => Self::Integer((bits != 0).into()),
            Kind::Signed | Kind::Unsigned => Self::Integer(dtype.read_integer(bytes)),
            Kind::StorageOnly(_) if dtype.is_integer() => Self::Integer(dtype.read_integer(bytes)),
            Kind::Float(_) | Kind::StorageOnly(_) => Self::Real(dtype.read_float(bytes)),
            Kind::Complex(_) => {
                let (part, (re, im)) = (dtype.real_part(), bytes.split_at(bytes.len() / 2));
                Self::Complex(Complex64::new(part.read_float(re), part.read_float(im)))
            }
        }
    }

    /// The bits of this number once converted to `dtype`. Integers wrap, and floats saturate.
    pub fn to_bits(self, dtype: DType) -> Bits {
        let all = Bits::MAX >> (128 - dtype.bits());
        match (dtype.kind(), self) {
            (Kind::Bool, _) => (self.complex().re != 0.0).into(),
            (Kind::StorageOnly(Encoding::Float(_)), _) => {
                dtype.float_bits(self.complex().re).into()
            }
            (Kind::Signed | Kind::Unsigned | Kind::StorageOnly(_), Self::Integer(x)) => {
                x as Bits & all
            }
            (Kind::Unsigned | Kind::StorageOnly(Encoding::Unsigned(_)), _) => {
                (self.complex().re as Bits).min(all)
            }
            (Kind::Signed | Kind::StorageOnly(Encoding::Signed(_)), _) => {
                let most = (all / 2) as i128;
                (self.complex().re as i128).clamp(-most - 1, most) as Bits & all
            }
            (Kind::Float(format), Self::Integer(x)) => {
                dtype.float_bits(rounded(x, format.mantissa_bits + 1)).into()
            }
            (Kind::Float(_), _) => dtype.float_bits(self.complex().re).into(),
            (Kind::Complex(_), _) => {
                let part = dtype.real_part();
                self.to_bits(part) | Self::Real(self.complex().im).to_bits(part) << part.bits()
            }
        }
    }

    /// It, as a complex number.
    pub fn complex(self) -> Complex64 {
        match self {
            Self::Integer(x) => (x as f64).into(),
            Self::Real(x) => x.into(),
            Self::Complex(z) => z,
        }
    }

    pub(super) fn integer(self) -> i128 {
        let Self::Integer(x) = self else { panic!("{self:?} is not an integer") };
        x
    }
}

/// `x` to `digits` binary digits, ties going to even. Going through `f64` first would round twice.
fn rounded(x: i128, digits: u32) -> f64 {
    let size = x.unsigned_abs();
    let unit = 1 << (128 - size.leading_zeros()).saturating_sub(digits);
    let (units, rest) = (size / unit, size % unit);
    let goes_up = 2 * rest > unit || (2 * rest == unit && units % 2 == 1);
    (((units + u128::from(goes_up)) * unit) as f64).copysign(x as f64)
}

/// A dense tensor.
#[derive(Clone, Debug)]
pub struct Array {
    /// Its type.
    pub ty: TensorType,
    /// In row-major order.
    pub elements: Vec<Bits>,
}

impl Array {
    /// From the bytes of the element at each row-major position.
    pub fn from_bytes<'a>(ty: &TensorType, bytes: impl Fn(usize) -> &'a [u8]) -> Self {
        let bits = |at| bytes(at).iter().rev().fold(0, |bits, &byte| bits << 8 | Bits::from(byte));
        Self { ty: ty.clone(), elements: (0..ty.elements()).map(bits).collect() }
    }

    /// From the number at each index.
    pub fn from_values(ty: &TensorType, mut value: impl FnMut(&[usize]) -> Value) -> Self {
        Self::from_fn(ty, |index| value(index).to_bits(ty.dtype()))
    }

    pub(super) fn from_fn(ty: &TensorType, mut bits: impl FnMut(&[usize]) -> Bits) -> Self {
        Self { ty: ty.clone(), elements: indices(ty.shape()).map(|index| bits(&index)).collect() }
    }

    /// All its bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let width = self.ty.dtype().width();
        self.elements.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(width)).collect()
    }

    pub(super) fn shape(&self) -> &[usize] {
        self.ty.shape()
    }

    pub(super) fn get(&self, index: &[usize]) -> Bits {
        self.elements[position(self.shape(), index)]
    }

    pub(super) fn set(&mut self, index: &[usize], bits: Bits) {
        self.elements[position(self.ty.shape(), index)] = bits;
    }

    pub(super) fn value(&self, index: &[usize]) -> Value {
        Value::of(self.ty.dtype(), self.get(index))
    }
}

/// The row-major position of `index`.
pub(super) fn position(shape: &[usize], index: &[usize]) -> usize {
    assert_eq!(shape.len(), index.len());
    shape.iter().zip(index).fold(0, |position, (&size, &i)| {
        assert!(i < size, "{index:?} is outside {shape:?}");
        position * size + i
    })
}

/// Every index into `shape`, in row-major order.
pub(super) fn indices(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let shape = shape.to_vec();
    (0..shape.iter().product()).map(move |mut position: usize| {
        let mut index = vec![0; shape.len()];
        for axis in (0..shape.len()).rev() {
            (index[axis], position) = (position % shape[axis], position / shape[axis]);
        }
        index
    })
}

/// The entries of `all` at `axes`.
pub(super) fn pick(all: &[usize], axes: &[usize]) -> Vec<usize> {
    axes.iter().map(|&axis| all[axis]).collect()
}

/// An index made of parts, each a list of axes with their entries. Any other entry is zero.
pub(super) fn assemble(rank: usize, parts: &[(&[usize], &[usize])]) -> Vec<usize> {
    let mut index = vec![0; rank];
    for (axes, entries) in parts {
        axes.iter().zip(*entries).for_each(|(&axis, &entry)| index[axis] = entry);
    }
    index
}

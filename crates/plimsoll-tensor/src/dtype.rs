//! Element types, and the one table of what is known about each.
//!
//! To add a type, add a row to the table and follow the compiler's errors. Users see [`DType`],
//! which is `#[non_exhaustive]`, so a `match` on it in another crate needs a wildcard arm, and
//! that arm would take a new type for an old one. Our own crates therefore match on one of two
//! exhaustive views: [`Kind`], for code that holds for any integer or any float, and [`Tag`], for
//! code that needs a Rust type or an instruction for each.

use std::fmt;

use get_size2::GetSize;

use crate::encoding::Specials;
use crate::{Encoding, FloatFormat, Minifloat};

/// What sort of number an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// True or false.
    Bool,
    /// A two's complement integer.
    Signed,
    /// An integer from zero up.
    Unsigned,
    /// A real floating-point number.
    Float(FloatFormat),
    /// Two floating-point numbers of this format.
    Complex(FloatFormat),
    /// A number of at most 8 bits that is only moved and converted.
    StorageOnly(Encoding),
}

const fn minifloat(exponent_bits: u32, mantissa_bits: u32, bias: i32, specials: Specials) -> Kind {
    Kind::StorageOnly(Encoding::Float(Minifloat::new(exponent_bits, mantissa_bits, bias, specials)))
}

/// What other formats call an element type.
#[derive(Clone, Copy, Debug)]
pub struct Spellings {
    /// In StableHLO text, such as `ui8`.
    pub mlir: &'static str,
    /// In NumPy and JAX, such as `uint8`.
    pub numpy: &'static str,
    /// In a `.npy` header, without the byte order, if the format can hold the type.
    pub npy: Option<&'static str>,
    /// In a safetensors header, if the format can hold the type.
    pub safetensors: Option<&'static str>,
}

/// The Rust type or the instruction that an element needs, in an enum that other crates can match
/// with no wildcard. Each but the last stands for the [`DType`] of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tag {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    BF16,
    F32,
    F64,
    C64,
    C128,
    /// Any type of [`Kind::StorageOnly`].
    Code,
}

macro_rules! element_types {
    ($(
        $(#[$doc:meta])*
        $variant:ident as $tag:ident: $kind:expr, $bits:literal, $compute:ident,
            $name:literal, $mlir:literal, $numpy:literal, $npy:expr, $safetensors:expr;
    )*) => {
        /// The type of a tensor's elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum DType {
            $($(#[$doc])* $variant,)*
        }

        impl DType {
            /// Every element type.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The short name that a jaxpr prints, such as `f32`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// This type, to match exhaustively.
            #[doc(hidden)]
            #[inline]
            pub const fn tag(self) -> Tag {
                match self { $(Self::$variant => Tag::$tag,)* }
            }

            /// What sort of number it is.
            #[doc(hidden)]
            #[inline]
            pub const fn kind(self) -> Kind {
                match self { $(Self::$variant => $kind,)* }
            }

            /// The bits that hold the value. A boolean has one, though it is stored in a byte.
            #[doc(hidden)]
            #[inline]
            pub const fn bits(self) -> u32 {
                match self { $(Self::$variant => $bits,)* }
            }

            /// The type that arithmetic is done in, before the result is rounded to this one.
            #[doc(hidden)]
            #[inline]
            pub const fn compute_type(self) -> Self {
                match self { $(Self::$variant => Self::$compute,)* }
            }

            /// What other formats call it.
            #[doc(hidden)]
            pub const fn spellings(self) -> Spellings {
                match self {
                    $(Self::$variant => Spellings {
                        mlir: $mlir,
                        numpy: $numpy,
                        npy: $npy,
                        safetensors: $safetensors,
                    },)*
                }
            }
        }
    };
}

/// What NumPy calls a type of one byte that it does not know. It does not record which one it was.
pub(crate) const OPAQUE_BYTE: &str = "V1";

// The columns: tag, kind, bits, compute type; then the name in a jaxpr, MLIR, NumPy, npy, safetensors.
element_types! {
    /// One byte, 0 or 1.
    Bool as Bool: Kind::Bool, 1, Bool, "bool", "i1", "bool", Some("b1"), Some("BOOL");
    /// Signed, 8 bits.
    I8 as I8: Kind::Signed, 8, I8, "i8", "i8", "int8", Some("i1"), Some("I8");
    /// Signed, 16 bits.
    I16 as I16: Kind::Signed, 16, I16, "i16", "i16", "int16", Some("i2"), Some("I16");
    /// Signed, 32 bits.
    I32 as I32: Kind::Signed, 32, I32, "i32", "i32", "int32", Some("i4"), Some("I32");
    /// Signed, 64 bits.
    I64 as I64: Kind::Signed, 64, I64, "i64", "i64", "int64", Some("i8"), Some("I64");
    /// Unsigned, 8 bits.
    U8 as U8: Kind::Unsigned, 8, U8, "u8", "ui8", "uint8", Some("u1"), Some("U8");
    /// Unsigned, 16 bits.
    U16 as U16: Kind::Unsigned, 16, U16, "u16", "ui16", "uint16", Some("u2"), Some("U16");
    /// Unsigned, 32 bits.
    U32 as U32: Kind::Unsigned, 32, U32, "u32", "ui32", "uint32", Some("u4"), Some("U32");
    /// Unsigned, 64 bits.
    U64 as U64: Kind::Unsigned, 64, U64, "u64", "ui64", "uint64", Some("u8"), Some("U64");
    /// IEEE half precision.
    F16 as F16: Kind::Float(FloatFormat::new(5, 10)), 16, F32,
        "f16", "f16", "float16", Some("f2"), Some("F16");
    /// The upper half of an `f32`.
    BF16 as BF16: Kind::Float(FloatFormat::new(8, 7)), 16, F32,
        "bf16", "bf16", "bfloat16", None, Some("BF16");
    /// IEEE single precision.
    F32 as F32: Kind::Float(FloatFormat::SINGLE), 32, F32,
        "f32", "f32", "float32", Some("f4"), Some("F32");
    /// IEEE double precision.
    F64 as F64: Kind::Float(FloatFormat::DOUBLE), 64, F64,
        "f64", "f64", "float64", Some("f8"), Some("F64");
    /// A pair of `f32`.
    C64 as C64: Kind::Complex(FloatFormat::SINGLE), 64, C64,
        "c64", "complex<f32>", "complex64", Some("c8"), Some("C64");
    /// A pair of `f64`.
    C128 as C128: Kind::Complex(FloatFormat::DOUBLE), 128, C128,
        "c128", "complex<f64>", "complex128", Some("c16"), None;
    /// Signed, 2 bits, in the low bits of a byte.
    I2 as Code: Kind::StorageOnly(Encoding::Signed(2)), 2, I8,
        "i2", "i2", "int2", Some(OPAQUE_BYTE), None;
    /// Signed, 4 bits, in the low bits of a byte.
    I4 as Code: Kind::StorageOnly(Encoding::Signed(4)), 4, I8,
        "i4", "i4", "int4", Some(OPAQUE_BYTE), None;
    /// Unsigned, 2 bits, in the low bits of a byte.
    U2 as Code: Kind::StorageOnly(Encoding::Unsigned(2)), 2, U8,
        "u2", "ui2", "uint2", Some(OPAQUE_BYTE), None;
    /// Unsigned, 4 bits, in the low bits of a byte.
    U4 as Code: Kind::StorageOnly(Encoding::Unsigned(4)), 4, U8,
        "u4", "ui4", "uint4", Some(OPAQUE_BYTE), None;
    /// JAX's `float4_e2m1fn`, in the low bits of a byte.
    F4E2M1FN as Code: minifloat(2, 1, 1, Specials::None), 4, F32,
        "f4_e2m1fn", "f4E2M1FN", "float4_e2m1fn", Some(OPAQUE_BYTE), Some("F4");
    /// JAX's `float8_e3m4`.
    F8E3M4 as Code: minifloat(3, 4, 3, Specials::Ieee), 8, F32,
        "f8_e3m4", "f8E3M4", "float8_e3m4", Some(OPAQUE_BYTE), None;
    /// JAX's `float8_e4m3`.
    F8E4M3 as Code: minifloat(4, 3, 7, Specials::Ieee), 8, F32,
        "f8_e4m3", "f8E4M3", "float8_e4m3", Some(OPAQUE_BYTE), None;
    /// JAX's `float8_e4m3fn`.
    F8E4M3FN as Code: minifloat(4, 3, 7, Specials::Nan), 8, F32,
        "f8_e4m3fn", "f8E4M3FN", "float8_e4m3fn", Some(OPAQUE_BYTE), Some("F8_E4M3");
    /// JAX's `float8_e4m3fnuz`.
    F8E4M3FNUZ as Code: minifloat(4, 3, 8, Specials::NanForNegativeZero), 8, F32,
        "f8_e4m3fnuz", "f8E4M3FNUZ", "float8_e4m3fnuz", Some(OPAQUE_BYTE), Some("F8_E4M3FNUZ");
    /// JAX's `float8_e4m3b11fnuz`.
    F8E4M3B11FNUZ as Code: minifloat(4, 3, 11, Specials::NanForNegativeZero), 8, F32,
        "f8_e4m3b11fnuz", "f8E4M3B11FNUZ", "float8_e4m3b11fnuz", Some(OPAQUE_BYTE), None;
    /// JAX's `float8_e5m2`.
    F8E5M2 as Code: minifloat(5, 2, 15, Specials::Ieee), 8, F32,
        "f8_e5m2", "f8E5M2", "float8_e5m2", Some(OPAQUE_BYTE), Some("F8_E5M2");
    /// JAX's `float8_e5m2fnuz`.
    F8E5M2FNUZ as Code: minifloat(5, 2, 16, Specials::NanForNegativeZero), 8, F32,
        "f8_e5m2fnuz", "f8E5M2FNUZ", "float8_e5m2fnuz", Some(OPAQUE_BYTE), Some("F8_E5M2FNUZ");
    /// JAX's `float8_e8m0fnu`.
    F8E8M0FNU as Code: minifloat(8, 0, 127, Specials::Scale), 8, F32,
        "f8_e8m0fnu", "f8E8M0FNU", "float8_e8m0fnu", Some(OPAQUE_BYTE), Some("F8_E8M0");
}

impl DType {
    /// The bytes of one element.
    #[inline]
    pub const fn width(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::StorageOnly(Encoding::Signed(_)))
    }

    /// Whether this is an unsigned integer.
    pub const fn is_unsigned(self) -> bool {
        matches!(self.kind(), Kind::Unsigned | Kind::StorageOnly(Encoding::Unsigned(_)))
    }

    /// Whether this is a signed or unsigned integer.
    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// Whether this is a real floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Float(_) | Kind::StorageOnly(Encoding::Float(_)))
    }

    /// Whether this is a complex type.
    pub const fn is_complex(self) -> bool {
        matches!(self.kind(), Kind::Complex(_))
    }

    /// Whether elements of this type can only be moved and converted.
    #[doc(hidden)]
    #[inline]
    pub const fn is_storage_only(self) -> bool {
        matches!(self.tag(), Tag::Code)
    }

    /// Whether several elements of this type fit in a byte. Booleans are never packed.
    #[doc(hidden)]
    pub const fn is_sub_byte(self) -> bool {
        self.is_storage_only() && self.bits() < 8
    }

    /// Whether this is a float that kernels widen for its arithmetic. A storage-only one has none.
    #[doc(hidden)]
    pub const fn is_narrow_float(self) -> bool {
        self.is_float() && !self.is_storage_only() && self.bits() < self.compute_type().bits()
    }

    /// What the address of an element must be a multiple of.
    #[doc(hidden)]
    pub const fn alignment(self) -> usize {
        if self.is_complex() { self.width() / 2 } else { self.width() }
    }

    /// The type of a complex number's parts; any other type is its own.
    #[doc(hidden)]
    pub fn real_part(self) -> Self {
        let Kind::Complex(format) = self.kind() else { return self };
        Self::of_kind(Kind::Float(format)).expect("the table has the parts of each complex type")
    }

    /// The complex type with parts of this type, if there is one.
    #[doc(hidden)]
    pub fn complex(self) -> Option<Self> {
        let Kind::Float(format) = self.kind() else { return None };
        Self::of_kind(Kind::Complex(format))
    }

    fn of_kind(kind: Kind) -> Option<Self> {
        Self::ALL.iter().copied().find(|dtype| dtype.kind() == kind)
    }
}

#[doc(hidden)]
impl GetSize for DType {}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

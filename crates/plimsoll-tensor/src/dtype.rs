//! Element types, and the one table of what is known about each.
//!
//! To add a type, add a row to the table and follow the compiler's errors. Users see [`DType`],
//! which is `#[non_exhaustive]`, so a `match` on it in another crate needs a wildcard arm, and
//! that arm would take a new type for an old one. Our own crates therefore match on one of two
//! exhaustive views: [`Kind`], for code that holds for any integer or any float, and [`Tag`], for
//! code that needs a Rust type or an instruction for each.

use std::fmt;

use get_size2::GetSize;

use crate::FloatFormat;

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

macro_rules! element_types {
    ($(
        $(#[$doc:meta])*
        $variant:ident: $kind:expr, $bits:literal, $compute:ident,
            $name:literal, $mlir:literal, $numpy:literal, $npy:expr, $safetensors:expr;
    )*) => {
        /// The type of a tensor's elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum DType {
            $($(#[$doc])* $variant,)*
        }

        /// The variants of [`DType`], in an enum that other crates can match with no wildcard.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tag {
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
                match self { $(Self::$variant => Tag::$variant,)* }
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

// The columns: kind, bits, compute type; then the name in a jaxpr, MLIR, NumPy, npy, safetensors.
element_types! {
    /// One byte, 0 or 1.
    Bool: Kind::Bool, 1, Bool, "bool", "i1", "bool", Some("b1"), Some("BOOL");
    /// Signed, 8 bits.
    I8: Kind::Signed, 8, I8, "i8", "i8", "int8", Some("i1"), Some("I8");
    /// Signed, 16 bits.
    I16: Kind::Signed, 16, I16, "i16", "i16", "int16", Some("i2"), Some("I16");
    /// Signed, 32 bits.
    I32: Kind::Signed, 32, I32, "i32", "i32", "int32", Some("i4"), Some("I32");
    /// Signed, 64 bits.
    I64: Kind::Signed, 64, I64, "i64", "i64", "int64", Some("i8"), Some("I64");
    /// Unsigned, 8 bits.
    U8: Kind::Unsigned, 8, U8, "u8", "ui8", "uint8", Some("u1"), Some("U8");
    /// Unsigned, 16 bits.
    U16: Kind::Unsigned, 16, U16, "u16", "ui16", "uint16", Some("u2"), Some("U16");
    /// Unsigned, 32 bits.
    U32: Kind::Unsigned, 32, U32, "u32", "ui32", "uint32", Some("u4"), Some("U32");
    /// Unsigned, 64 bits.
    U64: Kind::Unsigned, 64, U64, "u64", "ui64", "uint64", Some("u8"), Some("U64");
    /// IEEE half precision.
    F16: Kind::Float(FloatFormat::new(5, 10)), 16, F32,
        "f16", "f16", "float16", Some("f2"), Some("F16");
    /// The upper half of an `f32`.
    BF16: Kind::Float(FloatFormat::new(8, 7)), 16, F32,
        "bf16", "bf16", "bfloat16", None, Some("BF16");
    /// IEEE single precision.
    F32: Kind::Float(FloatFormat::SINGLE), 32, F32,
        "f32", "f32", "float32", Some("f4"), Some("F32");
    /// IEEE double precision.
    F64: Kind::Float(FloatFormat::DOUBLE), 64, F64,
        "f64", "f64", "float64", Some("f8"), Some("F64");
    /// A pair of `f32`.
    C64: Kind::Complex(FloatFormat::SINGLE), 64, C64,
        "c64", "complex<f32>", "complex64", Some("c8"), Some("C64");
    /// A pair of `f64`.
    C128: Kind::Complex(FloatFormat::DOUBLE), 128, C128,
        "c128", "complex<f64>", "complex128", Some("c16"), None;
}

impl DType {
    /// The bytes of one element.
    #[inline]
    pub const fn width(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self.kind(), Kind::Signed)
    }

    /// Whether this is an unsigned integer.
    pub const fn is_unsigned(self) -> bool {
        matches!(self.kind(), Kind::Unsigned)
    }

    /// Whether this is a signed or unsigned integer.
    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// Whether this is a real floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Float(_))
    }

    /// Whether this is a complex type.
    pub const fn is_complex(self) -> bool {
        matches!(self.kind(), Kind::Complex(_))
    }

    /// Whether this is a float that is only stored, and is widened for arithmetic.
    #[doc(hidden)]
    pub const fn is_narrow_float(self) -> bool {
        self.is_float() && self.bits() < self.compute_type().bits()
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

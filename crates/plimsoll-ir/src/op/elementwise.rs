//! Ops that compute each element from the same element of their operands.

use get_size2::GetSize;
use plimsoll_tensor::{DType, Error, Kind, Result};

/// An op on operands of one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
pub enum Elementwise {
    /// `(x)`.
    Unary(UnaryOp),
    /// `(lhs, rhs)`.
    Binary(BinaryOp),
    /// `(lhs, rhs)`.
    Compare(Comparison),
    /// `(predicate, on_true, on_false)`. The predicate may be a scalar.
    Select,
    /// `(low, x, high)`. Either bound may be a scalar.
    Clamp,
    /// `(x)`, with the type to convert to. Float to integer saturates, and NaN gives 0.
    Convert(DType),
    /// `(x)`: rounds as if to a narrower float.
    ReducePrecision {
        /// The narrower float's exponent bits.
        exponent_bits: u32,
        /// Its mantissa bits.
        mantissa_bits: u32,
    },
}

/// How [`Elementwise::Compare`] compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct Comparison {
    /// The relation that gives true.
    pub direction: Direction,
    /// For floats only: IEEE's total order, in which NaNs and zeros are ordered by sign.
    pub total_order: bool,
}

/// A relation between two elements. Complex numbers are ordered lexicographically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
#[allow(missing_docs)]
pub enum Direction {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// The element types that an op accepts.
#[derive(Clone, Copy)]
enum Domain {
    Any,
    Number,
    Real,
    Bits,
    Integer,
    Float,
    Inexact,
    ComplexPart,
}

/// The element type of an op's result, given that of its operands.
#[derive(Clone, Copy)]
enum Yields {
    Same,
    RealPart,
    Complex,
    Bool,
}

impl Yields {
    fn given(self, dtype: DType) -> Option<DType> {
        match self {
            Self::Same => Some(dtype),
            Self::RealPart => Some(dtype.real_part()),
            Self::Complex => dtype.complex(),
            Self::Bool => Some(DType::Bool),
        }
    }
}

impl Domain {
    fn contains(self, dtype: DType) -> bool {
        use Domain::{Any, Bits, ComplexPart, Float, Inexact, Integer, Number, Real};
        match dtype.kind() {
            Kind::Bool => matches!(self, Any | Bits),
            Kind::Signed | Kind::Unsigned => matches!(self, Any | Number | Real | Bits | Integer),
            Kind::Float(_) if matches!(self, ComplexPart) => dtype.complex().is_some(),
            Kind::Float(_) => matches!(self, Any | Number | Real | Float | Inexact),
            Kind::Complex(_) => matches!(self, Any | Number | Inexact),
            Kind::StorageOnly(_) => false,
        }
    }
}

/// Defines an enum of elementwise ops from rows of the form
/// `Variant = "dialect" "name" on Domain -> Yields`.
macro_rules! op_table {
    ($(#[$doc:meta])* $table:ident { $($op:ident = $dialect:literal $name:literal on $domain:ident -> $yields:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
        pub enum $table {
            $(#[doc = concat!("`", $dialect, ".", $name, "`.")] $op,)*
        }

        impl $table {
            /// Every op of this arity.
            pub const ALL: &[Self] = &[$(Self::$op),*];

            /// The op's name, without the dialect.
            pub fn name(self) -> &'static str {
                match self { $(Self::$op => $name,)* }
            }

            /// `stablehlo` or `chlo`.
            pub fn dialect(self) -> &'static str {
                match self { $(Self::$op => $dialect,)* }
            }

            /// Whether the op is defined on `dtype`.
            pub fn accepts(self, dtype: DType) -> bool {
                let domain = match self { $(Self::$op => Domain::$domain,)* };
                domain.contains(dtype)
            }

            /// The element type of the result, if the op is defined on `dtype`.
            fn result_dtype(self, dtype: DType) -> Option<DType> {
                let yields = match self { $(Self::$op => Yields::$yields,)* };
                yields.given(dtype).filter(|_| self.accepts(dtype))
            }
        }
    };
}

op_table! {
    /// A function of one element.
    UnaryOp {
        Abs = "stablehlo" "abs" on Number -> RealPart,
        Negate = "stablehlo" "negate" on Number -> Same,
        Sign = "stablehlo" "sign" on Number -> Same,
        Not = "stablehlo" "not" on Bits -> Same,
        Popcount = "stablehlo" "popcnt" on Integer -> Same,
        CountLeadingZeros = "stablehlo" "count_leading_zeros" on Integer -> Same,
        Ceil = "stablehlo" "ceil" on Float -> Same,
        Floor = "stablehlo" "floor" on Float -> Same,
        RoundHalfAway = "stablehlo" "round_nearest_afz" on Float -> Same,
        RoundHalfEven = "stablehlo" "round_nearest_even" on Float -> Same,
        IsFinite = "stablehlo" "is_finite" on Float -> Bool,
        Real = "stablehlo" "real" on Inexact -> RealPart,
        Imag = "stablehlo" "imag" on Inexact -> RealPart,
        Sqrt = "stablehlo" "sqrt" on Inexact -> Same,
        Rsqrt = "stablehlo" "rsqrt" on Inexact -> Same,
        Cbrt = "stablehlo" "cbrt" on Inexact -> Same,
        Exp = "stablehlo" "exponential" on Inexact -> Same,
        Expm1 = "stablehlo" "exponential_minus_one" on Inexact -> Same,
        Log = "stablehlo" "log" on Inexact -> Same,
        Log1p = "stablehlo" "log_plus_one" on Inexact -> Same,
        Logistic = "stablehlo" "logistic" on Inexact -> Same,
        Sin = "stablehlo" "sine" on Inexact -> Same,
        Cos = "stablehlo" "cosine" on Inexact -> Same,
        Tan = "stablehlo" "tan" on Inexact -> Same,
        Tanh = "stablehlo" "tanh" on Inexact -> Same,
        Asin = "chlo" "asin" on Inexact -> Same,
        Acos = "chlo" "acos" on Inexact -> Same,
        Atan = "chlo" "atan" on Inexact -> Same,
        Sinh = "chlo" "sinh" on Inexact -> Same,
        Cosh = "chlo" "cosh" on Inexact -> Same,
        Asinh = "chlo" "asinh" on Inexact -> Same,
        Acosh = "chlo" "acosh" on Inexact -> Same,
        Atanh = "chlo" "atanh" on Inexact -> Same,
        Erf = "chlo" "erf" on Float -> Same,
        Erfc = "chlo" "erfc" on Float -> Same,
        ErfInv = "chlo" "erf_inv" on Float -> Same,
        Lgamma = "chlo" "lgamma" on Float -> Same,
        Digamma = "chlo" "digamma" on Float -> Same,
        BesselI1e = "chlo" "bessel_i1e" on Float -> Same,
    }
}

op_table! {
    /// A function of two elements of one type.
    BinaryOp {
        Add = "stablehlo" "add" on Any -> Same,
        Subtract = "stablehlo" "subtract" on Number -> Same,
        Multiply = "stablehlo" "multiply" on Any -> Same,
        Divide = "stablehlo" "divide" on Number -> Same,
        Remainder = "stablehlo" "remainder" on Real -> Same,
        Power = "stablehlo" "power" on Number -> Same,
        Maximum = "stablehlo" "maximum" on Any -> Same,
        Minimum = "stablehlo" "minimum" on Any -> Same,
        And = "stablehlo" "and" on Bits -> Same,
        Or = "stablehlo" "or" on Bits -> Same,
        Xor = "stablehlo" "xor" on Bits -> Same,
        ShiftLeft = "stablehlo" "shift_left" on Integer -> Same,
        ShiftRightArithmetic = "stablehlo" "shift_right_arithmetic" on Integer -> Same,
        ShiftRightLogical = "stablehlo" "shift_right_logical" on Integer -> Same,
        Atan2 = "stablehlo" "atan2" on Inexact -> Same,
        Complex = "stablehlo" "complex" on ComplexPart -> Complex,
        NextAfter = "chlo" "next_after" on Float -> Same,
        Zeta = "chlo" "zeta" on Float -> Same,
        Polygamma = "chlo" "polygamma" on Float -> Same,
    }
}

impl Elementwise {
    /// The op's name, without the dialect.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unary(op) => op.name(),
            Self::Binary(op) => op.name(),
            Self::Compare(_) => "compare",
            Self::Select => "select",
            Self::Clamp => "clamp",
            Self::Convert(_) => "convert",
            Self::ReducePrecision { .. } => "reduce_precision",
        }
    }

    /// The number of operands.
    pub fn arity(self) -> usize {
        match self {
            Self::Unary(_) | Self::Convert(_) | Self::ReducePrecision { .. } => 1,
            Self::Binary(_) | Self::Compare(_) => 2,
            Self::Select | Self::Clamp => 3,
        }
    }

    /// The result's element type, given that of the operands (a select's predicate aside).
    pub fn result_dtype(self, dtype: DType) -> Result<DType> {
        let result = match self {
            Self::Unary(op) => op.result_dtype(dtype),
            Self::Binary(op) => op.result_dtype(dtype),
            Self::Compare(_) | Self::Clamp | Self::ReducePrecision { .. }
                if dtype.is_storage_only() =>
            {
                None
            }
            Self::Compare(comparison) if comparison.total_order && !dtype.is_float() => None,
            Self::ReducePrecision { exponent_bits: 0, .. } => {
                return Err(Error::invalid("there must be at least one exponent bit"));
            }
            Self::ReducePrecision { .. } => dtype.is_float().then_some(dtype),
            Self::Compare(_) => Some(DType::Bool),
            Self::Convert(to) => Some(to),
            Self::Select | Self::Clamp => Some(dtype),
        };
        result.ok_or_else(|| Error::invalid(format!("it is not defined on {dtype}")))
    }
}

impl From<UnaryOp> for Elementwise {
    fn from(op: UnaryOp) -> Self {
        Self::Unary(op)
    }
}

impl From<BinaryOp> for Elementwise {
    fn from(op: BinaryOp) -> Self {
        Self::Binary(op)
    }
}

impl From<Direction> for Elementwise {
    fn from(direction: Direction) -> Self {
        Self::Compare(Comparison { direction, total_order: false })
    }
}

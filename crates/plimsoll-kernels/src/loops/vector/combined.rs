//! Instructions that do several cheap ops in one pass. They round as often as the separate ops would.

use std::hint::select_unpredictable as select;

use plimsoll_ir::op::{BinaryOp, Direction};
use plimsoll_tensor::DType;

use super::VectorOp;
use crate::isa::Isa;
use crate::number::Number;

/// `second(first(a, b), c)`, or `second(c, first(a, b))` if `swapped`.
pub(in crate::loops) fn pair(
    isa: Isa,
    [first, second]: [BinaryOp; 2],
    dtype: DType,
    swapped: bool,
) -> Option<VectorOp> {
    macro_rules! then {
        ($compile:ident, $first:tt, $ty:ty) => {
            match second {
                Add => lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty| (a $first b) + c),
                Subtract if swapped => {
                    lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty| c - (a $first b))
                }
                Subtract => lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty| (a $first b) - c),
                Multiply => lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty| (a $first b) * c),
                _ => return None,
            }
        };
    }
    use BinaryOp::{Add, Maximum, Multiply, Subtract};
    Some(match (first, dtype) {
        (Add, DType::F32) if second == Maximum => {
            lanewise!(isa.compile_vector, 3, S, flush; |a: f32, b: f32, c: f32| {
                (a + b).larger(c).flushed(flush)
            })
        }
        (Multiply, DType::I32 | DType::U32) => match (second, swapped) {
            (Add, _) => lanewise!(isa.compile_256, |a: u32, b: u32, c: u32| {
                c.wrapping_add(a.wrapping_mul(b))
            }),
            (Subtract, true) => lanewise!(isa.compile_256, |a: u32, b: u32, c: u32| {
                c.wrapping_sub(a.wrapping_mul(b))
            }),
            _ => return None,
        },
        (Add, DType::F32) => then!(compile_vector, +, f32),
        (Subtract, DType::F32) => then!(compile_vector, -, f32),
        (Multiply, DType::F32) => then!(compile_vector, *, f32),
        (Add, DType::F64) => then!(compile_256, +, f64),
        (Subtract, DType::F64) => then!(compile_256, -, f64),
        (Multiply, DType::F64) => then!(compile_256, *, f64),
        _ => return None,
    })
}

/// `op(a · b, c · d)`.
pub(in crate::loops) fn products(isa: Isa, op: BinaryOp, dtype: DType) -> Option<VectorOp> {
    macro_rules! joined {
        ($compile:ident, $sign:tt, $ty:ty) => {
            lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty, d: $ty| a * b $sign c * d)
        };
    }
    Some(match (op, dtype) {
        (BinaryOp::Add, DType::F32) => joined!(compile_vector, +, f32),
        (BinaryOp::Subtract, DType::F32) => joined!(compile_vector, -, f32),
        (BinaryOp::Add, DType::F64) => joined!(compile_256, +, f64),
        (BinaryOp::Subtract, DType::F64) => joined!(compile_256, -, f64),
        _ => return None,
    })
}

/// Two steps of Horner's rule.
pub(in crate::loops) fn horner(isa: Isa, dtype: DType) -> Option<VectorOp> {
    macro_rules! steps {
        ($compile:ident, $ty:ty) => {
            lanewise!(isa.$compile, |a: $ty, x: $ty, b: $ty, c: $ty| (a * x + b) * x + c)
        };
    }
    Some(match dtype {
        DType::F32 => steps!(compile_vector, f32),
        DType::F64 => steps!(compile_256, f64),
        _ => return None,
    })
}

/// `(a - b)² + c`: a term of a squared distance.
pub(in crate::loops) fn distance(isa: Isa, dtype: DType) -> Option<VectorOp> {
    let term = lanewise!(isa.compile_vector, |a: f32, b: f32, c: f32| (a - b) * (a - b) + c);
    (dtype == DType::F32).then_some(term)
}

/// `(x << left | x >> right) ^ other`.
pub(in crate::loops) fn rotation(isa: Isa) -> Option<VectorOp> {
    Some(lanewise!(isa.compile_vector, |x: u32, left: u32, right: u32, other: u32| {
        (x.unbounded_shl(left) | x.unbounded_shr(right)) ^ other
    }))
}

/// `select(compare(a, b), c, d)`, where `a` and `b` are of `dtype`, and `c` and `d` as wide.
pub(in crate::loops) fn choice(isa: Isa, direction: Direction, dtype: DType) -> Option<VectorOp> {
    macro_rules! choose {
        ($compile:ident, $ty:ty) => {
            match direction {
                Direction::Eq => choose!($compile, $ty, ==),
                Direction::Ne => choose!($compile, $ty, !=),
                Direction::Lt => choose!($compile, $ty, <),
                Direction::Le => choose!($compile, $ty, <=),
                Direction::Gt | Direction::Ge => return None,
            }
        };
        ($compile:ident, $ty:ty, $relation:tt) => {
            lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty, d: $ty| select(a $relation b, c, d))
        };
    }
    Some(match dtype {
        DType::F32 => choose!(compile_vector, f32),
        DType::F64 => choose!(compile_256, f64),
        DType::I32 => choose!(compile_256, i32),
        DType::I64 => choose!(compile_256, i64),
        _ => return None,
    })
}

/// `select(a == b | a != a, c, d)`, which is how `argmax` finds its extreme `b` again. `c` and `d`
/// are as wide as `a`.
pub(in crate::loops) fn finding(isa: Isa, dtype: DType) -> Option<VectorOp> {
    macro_rules! find {
        ($compile:ident, $ty:ty) => {
            lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty, d: $ty| {
                select((a == b) | a.is_nan(), c, d)
            })
        };
    }
    Some(match dtype {
        DType::F32 => find!(compile_vector, f32),
        DType::F64 => find!(compile_256, f64),
        _ => return None,
    })
}

//! Instructions on complex numbers. Division and the functions are in double precision only, as
//! those of the general kernels are, and `legalise` widens to it.

use plimsoll_ir::op::BinaryOp::{Add, Divide, Multiply, Subtract};
use plimsoll_ir::op::Elementwise::{self, Binary, Unary};
use plimsoll_ir::op::UnaryOp::{Abs, Exp, Imag, Log, Negate, Real, Sqrt};
use plimsoll_tensor::DType;

use super::VectorOp;
use crate::isa::Isa;
use crate::math::complex::{self, Parts};
use crate::math::hypot;

macro_rules! arithmetic {
    ($isa:ident, $op:expr, $ty:ty) => {{
        type C = [$ty; 2];
        match $op {
            Binary(Add) => lanewise!($isa.compile_256, 6, S; |a: C, b: C| [a[0] + b[0], a[1] + b[1]]),
            Binary(Subtract) => {
                lanewise!($isa.compile_256, 6, S; |a: C, b: C| [a[0] - b[0], a[1] - b[1]])
            }
            Binary(Multiply) => lanewise!($isa.compile_256, 10, S; |a: C, b: C| {
                [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
            }),
            Unary(Negate) => lanewise!($isa.compile_256, |a: C| [-a[0], -a[1]]),
            Unary(Real) => lanewise!($isa.compile_256, |a: C| a[0]),
            Unary(Imag) => lanewise!($isa.compile_256, |a: C| a[1]),
            _ => return None,
        }
    }};
}

pub(super) fn single(isa: Isa, op: Elementwise, dtype: DType) -> Option<VectorOp> {
    if dtype == DType::C64 {
        return Some(match op {
            Unary(Abs) => lanewise!(isa.compile_256, 40, S; |z: [f32; 2]| hypot(z[0], z[1])),
            _ => arithmetic!(isa, op, f32),
        });
    }
    Some(match op {
        Binary(Divide) => {
            partial!(isa.compile_256, 80, S; |a: Parts, b: Parts| complex::divide(a, b))
        }
        Unary(Abs) => partial!(isa.compile_256, 40, S; |z: Parts| complex::abs::<S>(z)),
        Unary(Sqrt) => partial!(isa.compile_256, 100, S; |z: Parts| complex::sqrt::<S>(z)),
        Unary(Exp) => partial!(isa.compile_256, 160, S; |z: Parts| complex::exp::<S>(z)),
        Unary(Log) => partial!(isa.compile_256, 220, S; |z: Parts| complex::log::<S>(z)),
        _ => arithmetic!(isa, op, f64),
    })
}

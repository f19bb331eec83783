//! Instructions on integers and booleans.
//!
//! No vector instruction divides integers. But a quotient `a / b` that is not whole is at least
//! `1 / b` from the nearest that is, and a division in `f64` errs by less while `a` is below 2⁵¹.

use std::hint::select_unpredictable as select;

use plimsoll_ir::op::BinaryOp::{self, *};
use plimsoll_ir::op::Direction;
use plimsoll_ir::op::Elementwise::{self, Binary, Compare, Unary};
use plimsoll_ir::op::UnaryOp::{Abs, Negate, Not, Popcount, Sign};
use plimsoll_tensor::{DType, Kind};

use super::{VectorArgs, VectorOp};
use crate::isa::Isa;
use crate::math::double::ROUNDER;

/// The ops of one width. `$compile` is for those that hashes and random bits are made of, and
/// `$lane` is the narrowest type that a vector can shift by a different count in each lane.
macro_rules! width {
    ($isa:ident.$compile:ident, $op:expr, $is_signed:expr, $i:ty, $u:ty, $lane:ty) => {{
        const BITS: $u = <$u>::BITS as $u;
        match $op {
            Binary(Add) => lanewise!($isa.$compile, |a: $u, b: $u| a.wrapping_add(b)),
            Binary(Subtract) => lanewise!($isa.$compile, |a: $u, b: $u| a.wrapping_sub(b)),
            Binary(Multiply) => lanewise!($isa.$compile, |a: $u, b: $u| a.wrapping_mul(b)),
            Binary(And) => lanewise!($isa.$compile, |a: $u, b: $u| a & b),
            Binary(Or) => lanewise!($isa.$compile, |a: $u, b: $u| a | b),
            Binary(Xor) => lanewise!($isa.$compile, |a: $u, b: $u| a ^ b),
            Binary(ShiftLeft) => lanewise!($isa.$compile, |a: $u, b: $u| {
                select(b < BITS, (a as $lane).wrapping_shl(b as u32), 0) as $u
            }),
            Binary(ShiftRightLogical) => lanewise!($isa.$compile, |a: $u, b: $u| {
                select(b < BITS, (a as $lane).wrapping_shr(b as u32), 0) as $u
            }),
            Binary(ShiftRightArithmetic) => lanewise!($isa.compile_256, |a: $i, b: $u| {
                ((a as $lane).cast_signed() >> b.min(BITS - 1)) as $i
            }),
            Binary(Maximum) if $is_signed => lanewise!($isa.compile_256, |a: $i, b: $i| a.max(b)),
            Binary(Minimum) if $is_signed => lanewise!($isa.compile_256, |a: $i, b: $i| a.min(b)),
            Binary(Maximum) => lanewise!($isa.compile_256, |a: $u, b: $u| a.max(b)),
            Binary(Minimum) => lanewise!($isa.compile_256, |a: $u, b: $u| a.min(b)),
            Unary(Not) => lanewise!($isa.compile_256, |a: $u| !a),
            Unary(Negate) => lanewise!($isa.compile_256, |a: $u| a.wrapping_neg()),
            Unary(Abs) if $is_signed => lanewise!($isa.compile_256, |a: $i| a.wrapping_abs()),
            Unary(Sign) if $is_signed => lanewise!($isa.compile_256, |a: $i| a.clamp(-1, 1)),
            Unary(Popcount) => lanewise!($isa.compile_256, 6, S; |a: $u| a.count_ones() as $u),
            Compare(how) => match how.direction {
                Direction::Lt if $is_signed => lanewise!($isa.compile_256, |a: $i, b: $i| a < b),
                Direction::Le if $is_signed => lanewise!($isa.compile_256, |a: $i, b: $i| a <= b),
                direction => comparisons!($isa.compile_256, direction, $u),
            },
            _ => return None,
        }
    }};
}

pub(super) fn single(isa: Isa, op: Elementwise, dtype: DType) -> Option<VectorOp> {
    let is_signed = dtype.kind() == Kind::Signed;
    Some(match (op, dtype) {
        (Binary(Divide), DType::I32) => lanewise!(isa.compile_256, 24, S; |a: i32, b: i32| {
            select(b == 0, !0, low_bits(f64::from(a) / f64::from(b)))
        }),
        (Binary(Divide), DType::U32) => lanewise!(isa.compile_256, 30, S; |a: u32, b: u32| {
            select(b == 0, !0, low_bits(f64::from(a) / f64::from(b)))
        }),
        (Binary(Divide), DType::I64) => partial!(isa.compile_256, 30, S; |a: i64, b: i64| {
            let rounder = ROUNDER.to_bits().cast_signed();
            let real = |x: i64| f64::from_bits(x.wrapping_add(rounder).cast_unsigned()) - ROUNDER;
            let whole = ((real(a) / real(b)).trunc() + ROUNDER).to_bits().cast_signed();
            let fits = (a.wrapping_add(1 << 50) | b.wrapping_add(1 << 50)).cast_unsigned() >> 51;
            select((fits == 0) & (b != 0), whole.wrapping_sub(rounder), i64::MIN)
        }),
        _ => match dtype.width() {
            1 => width!(isa.compile_256, op, is_signed, i8, u8, u32),
            2 => width!(isa.compile_256, op, is_signed, i16, u16, u32),
            4 => width!(isa.compile_vector, op, is_signed, i32, u32, u32),
            _ => width!(isa.compile_256, op, is_signed, i64, u64, u64),
        },
    })
}

/// The low 32 bits of the whole part.
#[inline(always)]
fn low_bits(x: f64) -> u32 {
    (x.trunc() + ROUNDER).to_bits() as u32
}

/// Division by one number for the whole tile, as a product and a shift.
pub(in crate::loops) fn uniform_division(isa: Isa, dtype: DType) -> Option<VectorOp> {
    Some(match dtype {
        DType::I32 => lanewise!(
            isa.compile_256, 8, S, args => let by = Divisor::new(second::<i32>(args).unsigned_abs());
            |a: i32, b: i32| {
                let (size, sign) = (by.divide(a.unsigned_abs()).cast_signed(), (a ^ b) >> 31);
                (size ^ sign).wrapping_sub(sign).cast_unsigned() | by.if_zero
            }
        ),
        DType::U32 => lanewise!(
            isa.compile_256, 6, S, args => let by = Divisor::new(second(args));
            |a: u32| by.divide(a) | by.if_zero
        ),
        _ => return None,
    })
}

/// A shift of narrow integers by one count for the whole tile, which needs no widening.
pub(in crate::loops) fn uniform_shift(isa: Isa, op: BinaryOp, dtype: DType) -> Option<VectorOp> {
    macro_rules! shift {
        ($i:ty, $u:ty) => {
            match op {
                ShiftLeft => lanewise!(
                    isa.compile_256, 2, S, args => let by = second::<$u>(args).into();
                    |a: $u| a.wrapping_shl(by) & <$u>::MAX.unbounded_shl(by)
                ),
                ShiftRightLogical => lanewise!(
                    isa.compile_256, 2, S, args => let by = second::<$u>(args).into();
                    |a: $u| a.wrapping_shr(by) & <$u>::MAX.unbounded_shr(by)
                ),
                _ => lanewise!(
                    isa.compile_256, 3, S, args => let by = u32::from(second::<$u>(args));
                    |a: $i| a >> by.min(<$i>::BITS - 1)
                ),
            }
        };
    }
    Some(match dtype {
        DType::I8 | DType::U8 => shift!(i8, u8),
        DType::I16 | DType::U16 => shift!(i16, u16),
        _ => return None,
    })
}

/// The first element of the second operand.
///
/// # Safety
/// `args` is good for an instruction with two operands of type `T`.
#[inline(always)]
unsafe fn second<T>(args: &VectorArgs) -> T {
    (*args.views).inputs[1].start(args.bases).cast::<T>().read_unaligned()
}

/// Granlund and Montgomery's "Division by invariant integers using multiplication", figure 4.1.
#[derive(Clone, Copy)]
struct Divisor {
    multiplier: u32,
    shifts: [u32; 2],
    /// All ones, which is the quotient, if the divisor is zero.
    if_zero: u32,
}

impl Divisor {
    #[inline(always)]
    fn new(divisor: u32) -> Self {
        let (if_zero, divisor) = (if divisor == 0 { !0 } else { 0 }, u64::from(divisor.max(1)));
        let bits = u64::BITS - (divisor - 1).leading_zeros();
        let multiplier = (((1 << bits) - divisor) << 32) / divisor + 1;
        Self {
            multiplier: multiplier as u32,
            shifts: [bits.min(1), bits.saturating_sub(1)],
            if_zero,
        }
    }

    #[inline(always)]
    fn divide(self, a: u32) -> u32 {
        let high = ((u64::from(a) * u64::from(self.multiplier)) >> 32) as u32;
        (high + ((a - high) >> self.shifts[0])) >> self.shifts[1]
    }
}

/// A boolean may be any byte, and comes out as 0 or 1.
pub(super) fn logic(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    Some(match op {
        Binary(And | Multiply | Minimum) => {
            lanewise!(isa.compile_256, |a: u8, b: u8| a.min(b).min(1))
        }
        Binary(Or | Add | Maximum) => lanewise!(isa.compile_256, |a: u8, b: u8| (a | b).min(1)),
        Compare(how) if how.direction == Direction::Ne => return logic(isa, Binary(Xor)),
        Binary(Xor) => lanewise!(isa.compile_256, |a: u8, b: u8| a.min(1) ^ b.min(1)),
        Unary(Not) => lanewise!(isa.compile_256, |a: u8| a == 0),
        _ => return None,
    })
}

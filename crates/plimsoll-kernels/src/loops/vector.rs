//! The vector instructions of fused loops.
//!
//! Each reads a whole chunk of lanes before it writes one, so its result may replace an operand. An
//! op that is not here is run by a general kernel instead, with the same result if the op is exact.

use std::hint::select_unpredictable as select;

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_sync::simd::Entry;
use plimsoll_tensor::DType;

use super::LANES;
use super::compile::Register;
use crate::flush::Flush;
use crate::isa::{Compiled, Isa, SimdFunction, Target, keep_as_written};
use crate::math::{self, double};
use crate::number::Number;

/// Where a register's tile is, as rows of chunks: in the register's own scratch, or in a buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileView {
    pub(super) start: *mut u8,
    /// The bytes from one row to the next.
    pub(super) row: isize,
    /// The bytes from one chunk to the next, or 0 if a row repeats one chunk.
    pub(super) step: usize,
}

/// One instruction's work on one tile.
#[derive(Debug)]
pub(super) struct VectorArgs {
    /// Every register's view.
    pub(super) views: *const TileView,
    pub(super) inputs: [Register; 4],
    pub(super) output: *mut u8,
    /// The bytes from one row of the output to the next.
    pub(super) output_row: isize,
    pub(super) rows: usize,
    pub(super) chunks: usize,
}

/// An instruction, and about how many cycles it takes for a chunk.
pub(super) type VectorOp = (Compiled<VectorArgs>, usize);

/// An instruction from a function of chunks, if `$isa` has a copy of it.
///
/// `$compile` is the method of [`plimsoll_sync::simd`] that says which instruction sets do. AVX-512
/// has its own for the types that networks compute in. The portable set has only the commonest
/// functions, since for arithmetic the loops of the general kernels are as good.
macro_rules! chunkwise {
    (
        $isa:ident.$compile:ident, $cycles:expr, $S:ident $(, $flush:ident)?;
        |$($x:ident: $ty:ty),*| $body:expr
    ) => {{
        struct Instruction;
        impl SimdFunction for Instruction {
            type Input = VectorArgs;

            #[inline(always)]
            unsafe fn run<$S: Target>(args: &VectorArgs) {
                let VectorArgs { views, mut output, output_row, mut rows, chunks, .. } = *args;
                let [$($x,)* ..] = args.inputs;
                $(let mut $x = *views.add($x as usize);)*
                $(let $flush = Flush::new();)?
                while rows > 0 {
                    let mut chunk = 0;
                    while chunk < chunks {
                        $(let $x = (*$x.start.add(chunk * $x.step).cast::<Unaligned<$ty>>()).0;)*
                        *output.cast::<Unaligned<_>>().add(chunk) = Unaligned($body);
                        chunk += 1;
                        keep_as_written();
                    }
                    $($x.start = $x.start.wrapping_offset($x.row);)*
                    (output, rows) = (output.wrapping_offset(output_row), rows - 1);
                }
            }
        }
        let entry: Option<Entry<Instruction>> = $isa.0.$compile::<Instruction>().into();
        (Compiled(entry?), $cycles)
    }};
}

/// A chunk at any address.
#[repr(C, packed)]
struct Unaligned<T>([T; LANES]);

/// A chunk from a function of its lanes.
macro_rules! lanes {
    (|$($x:ident),*| $body:expr) => {{
        let mut result = [Default::default(); LANES];
        for lane in 0..LANES {
            $(let $x = $x[lane];)*
            result[lane] = $body;
        }
        result
    }};
}

/// An instruction from a function of elements. Most take about 3 cycles a chunk, for their loads
/// and their store.
macro_rules! lanewise {
    ($isa:ident.$compile:ident, |$($x:ident: $ty:ty),*| $body:expr) => {
        lanewise!($isa.$compile, 3, S; |$($x: $ty),*| $body)
    };
    (
        $isa:ident.$compile:ident, $cycles:expr, $S:ident $(, $flush:ident)?;
        |$($x:ident: $ty:ty),*| $body:expr
    ) => {
        chunkwise!($isa.$compile, $cycles, $S $(, $flush)?; |$($x: $ty),*| lanes!(|$($x),*| $body))
    };
}

/// Instruction selection turns `>` and `>=` round, so they need no code of their own.
macro_rules! comparisons {
    ($isa:ident.$compile:ident, $direction:expr, $ty:ty) => {
        match $direction {
            Direction::Eq => lanewise!($isa.$compile, |a: $ty, b: $ty| a == b),
            Direction::Ne => lanewise!($isa.$compile, |a: $ty, b: $ty| a != b),
            Direction::Lt => lanewise!($isa.$compile, |a: $ty, b: $ty| a < b),
            Direction::Le => lanewise!($isa.$compile, |a: $ty, b: $ty| a <= b),
            Direction::Gt | Direction::Ge => return None,
        }
    };
}

macro_rules! arithmetic {
    ($isa:ident.$compile:ident, $op:expr, $ty:ty) => {{
        use {BinaryOp::*, Elementwise::*, UnaryOp::*};
        Some(match $op {
            Binary(Add) => lanewise!($isa.$compile, |a: $ty, b: $ty| a + b),
            Binary(Subtract) => lanewise!($isa.$compile, |a: $ty, b: $ty| a - b),
            Binary(Multiply) => lanewise!($isa.$compile, |a: $ty, b: $ty| a * b),
            Binary(Divide) => lanewise!($isa.$compile, 8, S; |a: $ty, b: $ty| a / b),
            Binary(Maximum) => {
                lanewise!($isa.$compile, 3, S, flush; |a: $ty, b: $ty| a.larger(b).flushed(flush))
            }
            Binary(Minimum) => {
                lanewise!($isa.$compile, 3, S, flush; |a: $ty, b: $ty| a.smaller(b).flushed(flush))
            }
            Unary(Negate) => lanewise!($isa.$compile, |a: $ty| -a),
            Unary(Abs) => lanewise!($isa.$compile, |a: $ty| a.abs()),
            Unary(IsFinite) => lanewise!($isa.compile_256, |a: $ty| a.abs() < <$ty>::INFINITY),
            Unary(Floor) => lanewise!($isa.compile_256, |a: $ty| a.floor()),
            Unary(RoundHalfEven) => lanewise!($isa.compile_256, |a: $ty| a.round_ties_even()),
            Unary(Sqrt) => lanewise!($isa.$compile, 12, S; |a: $ty| a.sqrt()),
            Unary(Rsqrt) => lanewise!($isa.$compile, 20, S; |a: $ty| 1.0 / a.sqrt()),
            Compare(Comparison { direction, total_order: false }) => {
                comparisons!($isa.$compile, direction, $ty)
            }
            _ => return None,
        })
    }};
}

/// Whether `op` on halves is the same op on `f32`, rounded.
pub(super) fn widens(op: Elementwise) -> bool {
    match op {
        Elementwise::Unary(op) => op != UnaryOp::IsFinite,
        Elementwise::Binary(op) => op != BinaryOp::NextAfter,
        Elementwise::Compare(comparison) => !comparison.total_order,
        Elementwise::Select
        | Elementwise::Clamp
        | Elementwise::Convert(_)
        | Elementwise::ReducePrecision { .. } => false,
    }
}

/// The instruction for `op` on `dtype`, if it has one.
pub(super) fn single(isa: Isa, op: Elementwise, dtype: DType) -> Option<VectorOp> {
    match (op, dtype) {
        (Elementwise::Select, _) => selection(isa, dtype.width()),
        (Elementwise::Convert(to), from) => conversion(isa, from, to),
        (_, DType::F32) => function(isa, op).or_else(|| arithmetic!(isa.compile_vector, op, f32)),
        (_, DType::F64) => {
            double_function(isa, op).or_else(|| arithmetic!(isa.compile_256, op, f64))
        }
        (Elementwise::Binary(BinaryOp::ShiftRightLogical), DType::U64) => Some(lanewise!(
            isa.compile_vector,
            |a: u64, b: u64| select(b < 64, a.wrapping_shr(b as u32), 0)
        )),
        (_, DType::I32 | DType::U32) => integer(isa, op, dtype == DType::I32),
        (_, DType::U8) => byte(isa, op),
        (_, DType::Bool) => logic(isa, op),
        (_, DType::C64) => complex(isa, op),
        _ => None,
    }
}

fn function(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    let Elementwise::Unary(op) = op else { return None };
    Some(match op {
        UnaryOp::Exp => lanewise!(isa.compile, 20, S; |x: f32| math::exp::<S>(x)),
        UnaryOp::Expm1 => {
            lanewise!(isa.compile_vector, 20, S, flush; |x: f32| math::expm1::<S>(x).flushed(flush))
        }
        UnaryOp::Tanh => lanewise!(isa.compile, 24, S; |x: f32| math::tanh::<S>(x)),
        UnaryOp::Logistic => lanewise!(isa.compile, 26, S; |x: f32| math::logistic::<S>(x)),
        UnaryOp::Log => lanewise!(isa.compile, 28, S; |x: f32| math::log::<S>(x)),
        UnaryOp::Log1p => {
            lanewise!(isa.compile_vector, 36, S, flush; |x: f32| math::log1p::<S>(x).flushed(flush))
        }
        UnaryOp::Erf => lanewise!(isa.compile_vector, 36, S; |x: f32| math::erf::<S>(x)),
        UnaryOp::Erfc => lanewise!(isa.compile_256, 70, S; |x: f32| math::erfc::<S>(x)),
        UnaryOp::Sin => chunkwise!(isa.compile_256, 40, S; |x: f32| sine::<S>(x, 0, f32::sin)),
        UnaryOp::Cos => chunkwise!(isa.compile_256, 40, S; |x: f32| sine::<S>(x, 1, f32::cos)),
        _ => return None,
    })
}

fn double_function(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    let Elementwise::Unary(op) = op else { return None };
    Some(match op {
        UnaryOp::Exp => lanewise!(isa.compile_256, 60, S; |x: f64| double::exp::<S>(x)),
        UnaryOp::Tanh => lanewise!(isa.compile_256, 70, S; |x: f64| double::tanh::<S>(x)),
        UnaryOp::Log => lanewise!(isa.compile_256, 80, S; |x: f64| double::log::<S>(x)),
        _ => return None,
    })
}

/// The vector sine, but for the rare lanes beyond its range, which are left to `exact`.
#[inline(always)]
fn sine<S: Target>(x: [f32; LANES], quarter_turns: u32, exact: fn(f32) -> f32) -> [f32; LANES] {
    let near = lanes!(|x| math::sine::<S>(x, quarter_turns));
    if lanes!(|x| x.abs() > math::SINE_RANGE) == [false; LANES] {
        return near;
    }
    lanes!(|x, near| if x.abs() > math::SINE_RANGE { exact(x) } else { near })
}

fn integer(isa: Isa, op: Elementwise, is_signed: bool) -> Option<VectorOp> {
    use {BinaryOp::*, Elementwise::*};
    Some(match op {
        Binary(Add) => lanewise!(isa.compile_vector, |a: u32, b: u32| a.wrapping_add(b)),
        Binary(Subtract) => lanewise!(isa.compile_vector, |a: u32, b: u32| a.wrapping_sub(b)),
        Binary(Multiply) => lanewise!(isa.compile_vector, |a: u32, b: u32| a.wrapping_mul(b)),
        Binary(And) => lanewise!(isa.compile_vector, |a: u32, b: u32| a & b),
        Binary(Or) => lanewise!(isa.compile_vector, |a: u32, b: u32| a | b),
        Binary(Xor) => lanewise!(isa.compile_vector, |a: u32, b: u32| a ^ b),
        Binary(ShiftLeft) => lanewise!(isa.compile_vector, |a: u32, b: u32| a.unbounded_shl(b)),
        Binary(ShiftRightLogical) => {
            lanewise!(isa.compile_vector, |a: u32, b: u32| a.unbounded_shr(b))
        }
        Binary(Maximum) if is_signed => lanewise!(isa.compile_256, |a: i32, b: i32| a.max(b)),
        Binary(Minimum) if is_signed => lanewise!(isa.compile_256, |a: i32, b: i32| a.min(b)),
        Compare(comparison) if is_signed => {
            comparisons!(isa.compile_256, comparison.direction, i32)
        }
        Compare(comparison) => comparisons!(isa.compile_256, comparison.direction, u32),
        Binary(ShiftRightArithmetic) => lanewise!(isa.compile_256, |a: i32, b: u32| a >> b.min(31)),
        Binary(Divide) if is_signed => lanewise!(isa.compile_256, 40, S; |a: i32, b: i32| {
            select(b == 0, !0, quotient(a, b))
        }),
        Binary(Divide) => lanewise!(isa.compile_256, 50, S; |a: u32, b: u32| {
            select(b == 0, !0, quotient(a, b))
        }),
        // With a divisor of zero this leaves `a`, as it should.
        Binary(Remainder) if is_signed => lanewise!(isa.compile_256, 45, S; |a: i32, b: i32| {
            a.wrapping_sub(quotient(a, b).wrapping_mul(b as u32) as i32)
        }),
        Binary(Remainder) => lanewise!(isa.compile_256, 55, S; |a: u32, b: u32| {
            a.wrapping_sub(quotient(a, b).wrapping_mul(b))
        }),
        _ => return None,
    })
}

/// The low bits of `a / b`, rounded towards zero, or anything if `b` is zero.
///
/// No vector instruction divides integers. But a quotient of 32-bit integers that is not whole is at
/// least `1 / b` from the nearest that is, and a division in `f64` errs by far less.
#[inline(always)]
fn quotient<T: Into<f64>>(a: T, b: T) -> u32 {
    ((a.into() / b.into()).trunc() + double::ROUNDER).to_bits() as u32
}

/// `x` rounded towards zero and kept within `[least, most]`, or 0 for NaN. Rust's own cast means
/// the same, but is compiled one lane at a time.
#[inline(always)]
fn truncated(x: f32, least: f64, most: f64) -> u32 {
    let x = f64::from(select(x.is_nan(), 0.0, x)).trunc();
    (select(x < least, least, select(x > most, most, x)) + double::ROUNDER).to_bits() as u32
}

/// What unpacks 4-bit weights.
fn byte(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    use {BinaryOp::*, Elementwise::*};
    Some(match op {
        Binary(And) => lanewise!(isa.compile_256, |a: u8, b: u8| a & b),
        Binary(ShiftRightLogical) => {
            lanewise!(isa.compile_256, |a: u8, b: u8| u32::from(a).unbounded_shr(b.into()) as u8)
        }
        _ => return None,
    })
}

fn complex(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    use {BinaryOp::*, Elementwise::*, UnaryOp::*};
    type C = [f32; 2];
    Some(match op {
        Binary(Add) => lanewise!(isa.compile_256, |a: C, b: C| [a[0] + b[0], a[1] + b[1]]),
        Binary(Subtract) => lanewise!(isa.compile_256, |a: C, b: C| [a[0] - b[0], a[1] - b[1]]),
        Binary(Multiply) => {
            lanewise!(isa.compile_256, 10, S; |a: C, b: C| [
                a[0] * b[0] - a[1] * b[1],
                a[0] * b[1] + a[1] * b[0]
            ])
        }
        Unary(Abs) => lanewise!(isa.compile_256, 40, S; |a: C| math::hypot(a[0], a[1])),
        _ => return None,
    })
}

fn logic(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    Some(match op {
        Elementwise::Binary(BinaryOp::And) => {
            lanewise!(isa.compile_256, |a: u8, b: u8| a.min(b).min(1))
        }
        Elementwise::Binary(BinaryOp::Or) => {
            lanewise!(isa.compile_256, |a: u8, b: u8| (a | b).min(1))
        }
        Elementwise::Unary(UnaryOp::Not) => lanewise!(isa.compile_256, |a: u8| a == 0),
        _ => return None,
    })
}

fn selection(isa: Isa, width: usize) -> Option<VectorOp> {
    Some(match width {
        2 => lanewise!(isa.compile_256, |picks: u8, a: u16, b: u16| select(picks != 0, a, b)),
        4 => lanewise!(isa.compile_vector, |picks: u8, a: u32, b: u32| select(picks != 0, a, b)),
        8 => lanewise!(isa.compile_256, |picks: u8, a: u64, b: u64| select(picks != 0, a, b)),
        _ => return None,
    })
}

fn conversion(isa: Isa, from: DType, to: DType) -> Option<VectorOp> {
    use DType::{BF16, Bool, F16, F32, F64, I8, I32, I64, U8, U32, U64};
    Some(match (from, to) {
        (Bool, F32) => lanewise!(isa.compile_vector, |x: u8| f32::from(x.min(1))),
        (Bool, I32) => lanewise!(isa.compile_256, |x: u8| i32::from(x.min(1))),
        (U8, F32) => lanewise!(isa.compile_256, |x: u8| f32::from(x)),
        (I8, F32) => lanewise!(isa.compile_256, |x: i8| f32::from(x)),
        (I32, F32) => lanewise!(isa.compile_256, |x: i32| x as f32),
        (F32, I32) => lanewise!(isa.compile_256, 12, S; |x: f32| {
            truncated(x, i32::MIN.into(), i32::MAX.into())
        }),
        (F32, I8) => lanewise!(isa.compile_256, 12, S; |x: f32| truncated(x, -128.0, 127.0) as u8),
        (I64 | U64, I32 | U32) => lanewise!(isa.compile_vector, |x: u64| x as u32),
        (F32, F64) => lanewise!(isa.compile_256, |x: f32| f64::from(x)),
        (F64, F32) => lanewise!(isa.compile_256, |x: f64| x as f32),
        (BF16, F32) => lanewise!(isa.compile_vector, |x: u16| math::widen_bf16(x)),
        (F32, BF16) => lanewise!(isa.compile_vector, 6, S; |x: f32| math::round_to_bf16(x)),
        (F16, F32) => lanewise!(isa.compile_256, 8, S; |x: u16| math::widen_f16(x)),
        (F32, F16) => lanewise!(isa.compile_256, 12, S; |x: f32| math::round_to_f16(x)),
        _ => return None,
    })
}

/// `second(first(a, b), c)` on floats, or `second(c, first(a, b))` if `swapped`. Like the others
/// below, it rounds as often as the separate ops would.
pub(super) fn pair(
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
pub(super) fn products(isa: Isa, op: BinaryOp, dtype: DType) -> Option<VectorOp> {
    macro_rules! joined {
        ($compile:ident, $sign:tt, $ty:ty) => {
            lanewise!(isa.$compile, |a: $ty, b: $ty, c: $ty, d: $ty| a * b $sign c * d)
        };
    }
    Some(match (op, dtype) {
        (BinaryOp::Add, DType::F32) => joined!(compile_vector, +, f32),
        (BinaryOp::Subtract, DType::F32) => joined!(compile_vector, -, f32),
        (BinaryOp::Add, DType::F64) => joined!(compile_256, +, f64),
        _ => return None,
    })
}

/// Two steps of Horner's rule.
pub(super) fn horner(isa: Isa) -> Option<VectorOp> {
    Some(lanewise!(isa.compile_vector, |a: f32, x: f32, b: f32, c: f32| (a * x + b) * x + c))
}

/// `(x << left | x >> right) ^ other`.
pub(super) fn rotation(isa: Isa) -> Option<VectorOp> {
    Some(lanewise!(isa.compile_vector, |x: u32, left: u32, right: u32, other: u32| {
        (x.unbounded_shl(left) | x.unbounded_shr(right)) ^ other
    }))
}

/// `select(compare(a, b), c, d)` on `f32`.
pub(super) fn choice(isa: Isa, direction: Direction) -> Option<VectorOp> {
    macro_rules! choose {
        ($relation:tt) => {
            lanewise!(isa.compile_vector, |a: f32, b: f32, c: f32, d: f32| {
                select(a $relation b, c, d)
            })
        };
    }
    Some(match direction {
        Direction::Eq => choose!(==),
        Direction::Ne => choose!(!=),
        Direction::Lt => choose!(<),
        Direction::Le => choose!(<=),
        Direction::Gt | Direction::Ge => return None,
    })
}

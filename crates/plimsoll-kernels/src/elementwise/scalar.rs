//! Ops on single elements, as instructions that need no set-up.
//!
//! A loop of scalar ops spends its time on dispatch. So the common ops are arms of one `match`, and
//! only the rest go through an [`ElementKernel`].
#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "a function's Safety section covers its whole body")]

use bytemuck::{NoUninit, Pod};
use get_size2::GetSize;
use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_tensor::{DType, Result};

use super::{ElementKernel, special};
use crate::bytes::Scalar;
use crate::flush::Flush;
use crate::number::Number;
use crate::strided::Span;

/// One op on one element. Its spans are its operands and then its result, which may be one of them.
#[derive(Clone, Copy, Debug, GetSize)]
pub struct ScalarOp {
    code: Code,
    arity: u8,
    /// Absent for a load or a store.
    general: Option<ElementKernel>,
}

/// An op of one or two operands, as machine code calls it. Those and its result are the low bits of
/// integers, whose other bits are zeros.
pub type ScalarFunction = extern "C" fn(&ScalarOp, u64, u64) -> u64;

macro_rules! instructions {
    ($($code:ident: $pattern:pat => |$($operand:ident: $ty:ty),*| $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, GetSize)]
        enum Code {
            $($code,)*
            General,
            Load,
            Store,
        }

        impl Code {
            fn of(op: Elementwise, dtype: DType) -> Self {
                use {BinaryOp::*, DType::*, Direction::*, Elementwise::*, UnaryOp::*};
                match (op, dtype) {
                    $($pattern => Self::$code,)*
                    _ => Self::General,
                }
            }
        }

        impl ScalarOp {
            /// Runs `ops` in order, each taking its spans from the front of those that are left.
            ///
            /// # Safety
            /// There must be as many spans as the ops take in all. Each must be exactly one live
            /// element of its type, or a table of one or more, which no other thread touches. What
            /// is written must be writable.
            #[inline]
            pub unsafe fn run_all(ops: &[Self], spans: &[Span]) {
                let mut next = spans.as_ptr();
                for op in ops {
                    match op.code {
                        $(Code::$code => {
                            $(let $operand = take(&mut next).cast::<$ty>().read_unaligned();)*
                            put(take(&mut next), $body);
                        })*
                        Code::General => {
                            op.run_general(std::slice::from_raw_parts(next, op.spans()));
                            next = next.add(op.spans());
                        }
                        Code::Load | Code::Store => {
                            move_indexed(next.cast::<[Span; 3]>().read(), op.code);
                            next = next.add(3);
                        }
                    }
                }
            }

            /// The same op as a function, if it has at most two operands, of at most 64 bits.
            pub fn function(&self) -> ScalarFunction {
                match self.code {
                    $(Code::$code => {
                        extern "C" fn arm(_: &ScalarOp, a: u64, b: u64) -> u64 {
                            let mut operands = [a, b].into_iter();
                            $(let $operand: $ty = low_bits(operands.next().unwrap_or(0));)*
                            widened($body)
                        }
                        arm
                    })*
                    Code::General | Code::Load | Code::Store => {
                        extern "C" fn general(op: &ScalarOp, a: u64, b: u64) -> u64 {
                            op.evaluate([a, b, 0].map(Scalar::from)) as u64
                        }
                        general
                    }
                }
            }
        }
    };
}

macro_rules! relation {
    ($direction:pat) => {
        Elementwise::Compare(Comparison { direction: $direction, total_order: false })
    };
}

instructions! {
    AddF32: (Binary(Add), F32) => |a: f32, b: f32| a + b;
    SubtractF32: (Binary(Subtract), F32) => |a: f32, b: f32| a - b;
    MultiplyF32: (Binary(Multiply), F32) => |a: f32, b: f32| a * b;
    DivideF32: (Binary(Divide), F32) => |a: f32, b: f32| a / b;
    MaximumF32: (Binary(Maximum), F32) => |a: f32, b: f32| a.larger(b).flushed(Flush::new());
    MinimumF32: (Binary(Minimum), F32) => |a: f32, b: f32| a.smaller(b).flushed(Flush::new());
    NegateF32: (Unary(Negate), F32) => |a: f32| -a;
    AbsF32: (Unary(Abs), F32) => |a: f32| a.abs();
    SqrtF32: (Unary(Sqrt), F32) => |a: f32| a.sqrt();
    LessF32: (relation!(Lt), F32) => |a: f32, b: f32| a < b;
    AtMostF32: (relation!(Le), F32) => |a: f32, b: f32| a <= b;
    GreaterF32: (relation!(Gt), F32) => |a: f32, b: f32| a > b;
    AtLeastF32: (relation!(Ge), F32) => |a: f32, b: f32| a >= b;
    AddF64: (Binary(Add), F64) => |a: f64, b: f64| a + b;
    SubtractF64: (Binary(Subtract), F64) => |a: f64, b: f64| a - b;
    MultiplyF64: (Binary(Multiply), F64) => |a: f64, b: f64| a * b;
    DivideF64: (Binary(Divide), F64) => |a: f64, b: f64| a / b;
    NegateF64: (Unary(Negate), F64) => |a: f64| -a;
    AbsF64: (Unary(Abs), F64) => |a: f64| a.abs();
    SqrtF64: (Unary(Sqrt), F64) => |a: f64| a.sqrt();
    MaximumF64: (Binary(Maximum), F64) => |a: f64, b: f64| a.larger(b).flushed(Flush::new());
    MinimumF64: (Binary(Minimum), F64) => |a: f64, b: f64| a.smaller(b).flushed(Flush::new());
    EqualF32: (relation!(Eq), F32) => |a: f32, b: f32| a == b;
    UnequalF32: (relation!(Ne), F32) => |a: f32, b: f32| a != b;
    EqualF64: (relation!(Eq), F64) => |a: f64, b: f64| a == b;
    UnequalF64: (relation!(Ne), F64) => |a: f64, b: f64| a != b;
    AtMostF64: (relation!(Le), F64) => |a: f64, b: f64| a <= b;
    AtLeastF64: (relation!(Ge), F64) => |a: f64, b: f64| a >= b;
    LessF64: (relation!(Lt), F64) => |a: f64, b: f64| a < b;
    GreaterF64: (relation!(Gt), F64) => |a: f64, b: f64| a > b;
    Add32: (Binary(Add), I32 | U32) => |a: u32, b: u32| a.wrapping_add(b);
    Subtract32: (Binary(Subtract), I32 | U32) => |a: u32, b: u32| a.wrapping_sub(b);
    Multiply32: (Binary(Multiply), I32 | U32) => |a: u32, b: u32| a.wrapping_mul(b);
    And32: (Binary(And), I32 | U32) => |a: u32, b: u32| a & b;
    Or32: (Binary(Or), I32 | U32) => |a: u32, b: u32| a | b;
    Xor32: (Binary(Xor), I32 | U32) => |a: u32, b: u32| a ^ b;
    ShiftLeft32: (Binary(ShiftLeft), I32 | U32) => |a: u32, b: u32| a.unbounded_shl(b);
    ShiftRight32: (Binary(ShiftRightLogical), I32 | U32) => |a: u32, b: u32| a.unbounded_shr(b);
    Equal32: (relation!(Eq), I32 | U32) => |a: u32, b: u32| a == b;
    Unequal32: (relation!(Ne), I32 | U32) => |a: u32, b: u32| a != b;
    LessI32: (relation!(Lt), I32) => |a: i32, b: i32| a < b;
    AtMostI32: (relation!(Le), I32) => |a: i32, b: i32| a <= b;
    GreaterI32: (relation!(Gt), I32) => |a: i32, b: i32| a > b;
    AtLeastI32: (relation!(Ge), I32) => |a: i32, b: i32| a >= b;
    MaximumI32: (Binary(Maximum), I32) => |a: i32, b: i32| a.max(b);
    MinimumI32: (Binary(Minimum), I32) => |a: i32, b: i32| a.min(b);
    Add64: (Binary(Add), I64 | U64) => |a: u64, b: u64| a.wrapping_add(b);
    LessI64: (relation!(Lt), I64) => |a: i64, b: i64| a < b;
    Subtract64: (Binary(Subtract), I64 | U64) => |a: u64, b: u64| a.wrapping_sub(b);
    Multiply64: (Binary(Multiply), I64 | U64) => |a: u64, b: u64| a.wrapping_mul(b);
    And64: (Binary(And), I64 | U64) => |a: u64, b: u64| a & b;
    Equal64: (relation!(Eq), I64 | U64) => |a: u64, b: u64| a == b;
    Unequal64: (relation!(Ne), I64 | U64) => |a: u64, b: u64| a != b;
    MaximumI64: (Binary(Maximum), I64) => |a: i64, b: i64| a.max(b);
    MinimumI64: (Binary(Minimum), I64) => |a: i64, b: i64| a.min(b);
    Both: (Binary(And), Bool) => |a: u8, b: u8| (a != 0) & (b != 0);
    Either: (Binary(Or), Bool) => |a: u8, b: u8| a | b != 0;
    Opposite: (Unary(Not), Bool) => |a: u8| a == 0;
    SelectBool: (Select, Bool) => |picks: u8, a: u8, b: u8| if picks != 0 { a } else { b };
    Select32: (Select, F32 | I32 | U32) => |picks: u8, a: u32, b: u32| if picks != 0 { a } else { b };
    Select64: (Select, F64 | I64 | U64) => |picks: u8, a: u64, b: u64| if picks != 0 { a } else { b };
    I32ToF32: (Convert(F32), I32) => |a: i32| a as f32;
    BoolToI32: (Convert(I32), Bool) => |a: u8| i32::from(a != 0);
    BoolToF32: (Convert(F32), Bool) => |a: u8| f32::from(u8::from(a != 0));
    DivideI32: (Binary(Divide), I32) => |a: i32, b: i32| if b == 0 { -1 } else { a.wrapping_div(b) };
    RemainderI32: (Binary(Remainder), I32) => |a: i32, b: i32| if b == 0 { a } else { a.wrapping_rem(b) };
    RemainderU32: (Binary(Remainder), U32) => |a: u32, b: u32| if b == 0 { a } else { a % b };
    F32ToI32: (Convert(I32), F32) => |a: f32| a as i32;
    ToF64: (Convert(F64), F32) => |a: f32| f64::from(a);
    ToF32: (Convert(F32), F64) => |a: f64| a as f32;
    Narrow: (Convert(I32 | U32), I64 | U64) => |a: u64| a as u32;
    WidenI32: (Convert(I64 | U64), I32) => |a: i32| i64::from(a);
    Move8: (Convert(I8 | U8), I8 | U8) => |a: u8| a;
    MoveBool: (Convert(Bool), Bool) => |a: u8| a != 0;
    Move32: (Convert(I32 | U32), I32 | U32) | (Convert(F32), F32) => |a: u32| a;
    Move64: (Convert(I64 | U64), I64 | U64) | (Convert(F64), F64) => |a: u64| a;
    ExpF32: (Unary(Exp), F32) => |a: f32| library(a, f32::exp);
    LogF32: (Unary(Log), F32) => |a: f32| library(a, f32::ln);
    SinF32: (Unary(Sin), F32) => |a: f32| library(a, f32::sin);
    CosF32: (Unary(Cos), F32) => |a: f32| library(a, f32::cos);
    TanhF32: (Unary(Tanh), F32) => |a: f32| library(a, f64::tanh);
    Log1pF32: (Unary(Log1p), F32) => |a: f32| library(a, f64::ln_1p);
    LogisticF32: (Unary(Logistic), F32) => |a: f32| library(a, special::logistic);
    ExpF64: (Unary(Exp), F64) => |a: f64| library(a, f64::exp);
    LogF64: (Unary(Log), F64) => |a: f64| library(a, f64::ln);
    SinF64: (Unary(Sin), F64) => |a: f64| library(a, f64::sin);
    CosF64: (Unary(Cos), F64) => |a: f64| library(a, f64::cos);
    TanhF64: (Unary(Tanh), F64) => |a: f64| library(a, f64::tanh);
}

/// Calls a library function as the general kernel does, so that the two agree in every bit.
#[inline(always)]
fn library<T: Number, W: Number>(a: T, function: impl Fn(W) -> W) -> T {
    let flush = Flush::new();
    function(a.flushed(flush).to()).flushed(flush).to()
}

#[inline(always)]
fn low_bits<T: Pod>(bits: u64) -> T {
    bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<T>()])
}

#[inline(always)]
fn widened<T: NoUninit>(value: T) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    u64::from_le_bytes(bytes)
}

/// A load or a store. An index past the table's end means its last element, so that no index can
/// reach other memory.
///
/// # Safety
/// `index` is one `u32`, `table` is one or more elements as wide as `element`, and the one of those
/// two that is written is writable.
#[inline(always)]
unsafe fn move_indexed([table, index, element]: [Span; 3], code: Code) {
    let (index, width) = (index.start().cast::<u32>().read_unaligned() as usize, element.len());
    let entry = table.start().add(index.saturating_mul(width).min(table.len() - width));
    let (from, to) = match code {
        Code::Load => (entry, element.start()),
        _ => (element.start(), entry),
    };
    // The usual widths, without a call of `memmove`.
    match width {
        4 => std::ptr::copy(from, to, 4),
        8 => std::ptr::copy(from, to, 8),
        _ => std::ptr::copy(from, to, width),
    }
}

/// # Safety
/// `next` points at a span.
#[inline(always)]
unsafe fn take(next: &mut *const Span) -> *mut u8 {
    let span = next.read();
    *next = next.add(1);
    span.start()
}

/// # Safety
/// `place` has room for a `T`, and is writable.
#[inline(always)]
unsafe fn put<T>(place: *mut u8, value: T) {
    place.cast::<T>().write_unaligned(value);
}

impl ScalarOp {
    /// `element = table[index]`. Its spans are the table, the `u32` index and the element.
    pub const LOAD: Self = Self { code: Code::Load, arity: 2, general: None };
    /// `table[index] = element`, with the spans of a load.
    pub const STORE: Self = Self { code: Code::Store, arity: 2, general: None };

    /// `dtype` is that of the operands, a select's predicate aside.
    pub fn new(op: Elementwise, dtype: DType) -> Result<Self> {
        let general = Some(ElementKernel::new(op, dtype)?);
        Ok(Self { code: Code::of(op, dtype), arity: op.arity() as u8, general })
    }

    /// How many spans it takes.
    pub fn spans(&self) -> usize {
        usize::from(self.arity) + 1
    }

    /// The bits of the op's result, from those of its operands. A load or a store gives 0.
    pub fn evaluate(&self, operands: [Scalar; 3]) -> Scalar {
        let mut result: Scalar = 0;
        if let Some(kernel) = &self.general {
            let width = kernel.op.result_dtype(kernel.dtype).map_or(0, DType::width);
            // A kernel takes as many elements from each operand as its result has room for.
            let operands = operands.each_ref().map(bytemuck::bytes_of);
            let output = &mut bytemuck::bytes_of_mut(&mut result)[..width];
            kernel.run(&operands[..usize::from(self.arity)], output);
        }
        result
    }

    /// # Safety
    /// As for [`run_all`](Self::run_all), with the spans of this op alone.
    #[inline(never)]
    unsafe fn run_general(&self, spans: &[Span]) {
        let arity = usize::from(self.arity);
        let operands: [_; 3] = std::array::from_fn(|index| spans[index.min(arity - 1)].bytes());
        // The result may be an operand, so it is made aside.
        let mut element: Scalar = 0;
        let element = &mut bytemuck::bytes_of_mut(&mut element)[..spans[arity].bytes().len()];
        self.general.expect("it is an op").run(&operands[..arity], element);
        spans[arity].bytes_mut().copy_from_slice(element);
    }
}

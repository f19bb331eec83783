//! Ops on single elements, as instructions that need no set-up.
//!
//! A loop of scalar ops spends its time on dispatch. So the common ops are arms of one `match`, and
//! only the rest go through an [`ElementKernel`].
#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "a function's Safety section covers its whole body")]

use get_size2::GetSize;
use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_tensor::{DType, Result};

use super::ElementKernel;
use crate::flush::Flush;
use crate::number::Number;
use crate::strided::Span;

/// One op on one element. Its spans are its operands and then its result, which may be one of them.
#[derive(Clone, Copy, Debug, GetSize)]
pub struct ScalarOp {
    code: Code,
    arity: u8,
    general: ElementKernel,
}

macro_rules! instructions {
    ($($code:ident: $pattern:pat => |$($operand:ident: $ty:ty),*| $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, GetSize)]
        enum Code {
            $($code,)*
            General,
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
            /// element of its type, which no other thread touches, and each result must be
            /// writable.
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
    ExpF32: (Unary(Exp), F32) => |a: f32| a.exp();
    SinF32: (Unary(Sin), F32) => |a: f32| a.flushed(Flush::new()).sin();
    CosF32: (Unary(Cos), F32) => |a: f32| a.cos();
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
    Both: (Binary(And), Bool) => |a: u8, b: u8| (a != 0) & (b != 0);
    Either: (Binary(Or), Bool) => |a: u8, b: u8| a | b != 0;
    Opposite: (Unary(Not), Bool) => |a: u8| a == 0;
    SelectBool: (Select, Bool) => |picks: u8, a: u8, b: u8| if picks != 0 { a } else { b };
    Select32: (Select, F32 | I32 | U32) => |picks: u8, a: u32, b: u32| if picks != 0 { a } else { b };
    Select64: (Select, F64 | I64 | U64) => |picks: u8, a: u64, b: u64| if picks != 0 { a } else { b };
    I32ToF32: (Convert(F32), I32) => |a: i32| a as f32;
    BoolToI32: (Convert(I32), Bool) => |a: u8| i32::from(a != 0);
    BoolToF32: (Convert(F32), Bool) => |a: u8| f32::from(u8::from(a != 0));
    Move32: (Convert(U32), U32) => |a: u32| a;
    Move64: (Convert(U64), U64) => |a: u64| a;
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
    /// `dtype` is that of the operands, a select's predicate aside.
    pub fn new(op: Elementwise, dtype: DType) -> Result<Self> {
        let general = ElementKernel::new(op, dtype)?;
        Ok(Self { code: Code::of(op, dtype), arity: op.arity() as u8, general })
    }

    /// Whether it would have an arm of its own. Any other takes several times as long.
    pub fn is_quick(op: Elementwise, dtype: DType) -> bool {
        !matches!(Code::of(op, dtype), Code::General)
    }

    /// The instruction that copies `bytes`, if there is one.
    pub fn copy(bytes: usize) -> Option<Self> {
        let dtype = [DType::U32, DType::U64].into_iter().find(|dtype| dtype.width() == bytes)?;
        Self::new(Elementwise::Convert(dtype), dtype).ok()
    }

    /// How many spans it takes.
    pub fn spans(&self) -> usize {
        usize::from(self.arity) + 1
    }

    /// # Safety
    /// As for [`run_all`](Self::run_all), with the spans of this op alone.
    #[inline(never)]
    unsafe fn run_general(&self, spans: &[Span]) {
        let arity = usize::from(self.arity);
        let operands: [_; 3] = std::array::from_fn(|index| spans[index.min(arity - 1)].bytes());
        // The result may be an operand, so it is made aside.
        let mut element = 0_u128;
        let element = &mut bytemuck::bytes_of_mut(&mut element)[..spans[arity].bytes().len()];
        self.general.run(&operands[..arity], element);
        spans[arity].bytes_mut().copy_from_slice(element);
    }
}

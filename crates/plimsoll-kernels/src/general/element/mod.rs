//! Elementwise ops over contiguous runs.

mod complex;
mod complex_functions;
mod float;
mod integer;
mod map;
mod special;

use bytemuck::Pod;
pub(super) use complex_functions::divide;
use get_size2::GetSize;
pub(super) use map::Map;
use plimsoll_ir::op::{BinaryOp, Direction, Elementwise};
use plimsoll_tensor::{Bool, DType, Result};

use super::call::{by_width, view, view_mut};
use super::number::{Number, by_dtype};

/// One elementwise op on one element type, over runs of equal length.
#[derive(Clone, Copy, Debug, GetSize)]
pub(crate) struct ElementKernel {
    op: Elementwise,
    dtype: DType,
}

impl ElementKernel {
    /// `dtype` is that of the operands, a select's predicate aside.
    pub(crate) fn new(op: Elementwise, dtype: DType) -> Result<Self> {
        op.result_dtype(dtype).map_err(|error| error.at(op.name()))?;
        Ok(Self { op, dtype })
    }

    /// Fills `output` from as many elements of each input.
    pub(crate) fn run(&self, inputs: &[&[u8]], output: &mut [u8]) {
        use BinaryOp::{Add, Maximum, Minimum, Multiply};
        let Self { op, dtype } = *self;
        match op {
            Elementwise::Convert(to) => convert(dtype, inputs[0], to, output),
            Elementwise::Select => by_width!(dtype.width(), T => select::<T>(inputs, output)),
            _ if matches!(dtype, DType::F16 | DType::BF16) => {
                float::run_half(op, dtype, inputs, output);
            }
            Elementwise::Clamp | Elementwise::Binary(Add | Multiply | Maximum | Minimum) => {
                by_dtype!(dtype, [bool integer float complex], T => {
                    arithmetic::<T>(op, inputs, output);
                });
            }
            _ => by_dtype!(dtype, [bool integer float complex], T => T::run(op, inputs, output)),
        }
    }
}

/// The ops that differ between kinds of element.
trait Kind {
    fn run(op: Elementwise, inputs: &[&[u8]], output: &mut [u8]);
}

pub(super) fn convert(from: DType, input: &[u8], to: DType, output: &mut [u8]) {
    fn convert_from<A: Number>(input: &[u8], to: DType, output: &mut [u8]) {
        by_dtype!(to, [any], B => unary(&[input], output, A::to::<B>));
    }
    if from == to && from != DType::Bool {
        return output.copy_from_slice(&input[..output.len()]);
    }
    by_dtype!(from, [any], A => convert_from::<A>(input, to, output));
}

fn select<T: Pod>(inputs: &[&[u8]], output: &mut [u8]) {
    let choices = view::<T>(inputs[1]).iter().zip(view::<T>(inputs[2]));
    for ((out, &picks), (&a, &b)) in view_mut(output).iter_mut().zip(inputs[0]).zip(choices) {
        *out = std::hint::select_unpredictable(picks != 0, a, b);
    }
}

fn arithmetic<T: Number>(op: Elementwise, inputs: &[&[u8]], output: &mut [u8]) {
    match op {
        Elementwise::Binary(BinaryOp::Add) => binary(inputs, output, T::plus),
        Elementwise::Binary(BinaryOp::Multiply) => binary(inputs, output, T::times),
        Elementwise::Binary(BinaryOp::Maximum) => binary(inputs, output, T::larger),
        Elementwise::Binary(BinaryOp::Minimum) => binary(inputs, output, T::smaller),
        _ => {
            binary(inputs, output, T::larger);
            for (out, &high) in view_mut::<T>(output).iter_mut().zip(view(inputs[2])) {
                *out = out.smaller(high);
            }
        }
    }
}

#[inline]
fn unary<A: Pod, R: Pod>(inputs: &[&[u8]], output: &mut [u8], function: impl Fn(A) -> R) {
    for (out, &a) in view_mut(output).iter_mut().zip(view(inputs[0])) {
        *out = function(a);
    }
}

#[inline]
fn binary<A: Pod, R: Pod>(inputs: &[&[u8]], output: &mut [u8], function: impl Fn(A, A) -> R) {
    let pairs = view(inputs[0]).iter().zip(view(inputs[1]));
    for (out, (&a, &b)) in view_mut(output).iter_mut().zip(pairs) {
        *out = function(a, b);
    }
}

/// Compares elements by their keys.
fn compare<A: Pod, K: PartialOrd>(
    direction: Direction,
    inputs: &[&[u8]],
    output: &mut [u8],
    key: impl Fn(A) -> K,
) {
    let operands = match direction {
        Direction::Gt | Direction::Ge => [inputs[1], inputs[0]],
        _ => [inputs[0], inputs[1]],
    };
    match direction {
        Direction::Eq | Direction::Ne => {
            let wanted = direction == Direction::Eq;
            binary(&operands, output, |a, b| Bool::from((key(a) == key(b)) == wanted));
        }
        Direction::Lt | Direction::Gt => {
            binary(&operands, output, |a, b| Bool::from(key(a) < key(b)));
        }
        Direction::Le | Direction::Ge => {
            binary(&operands, output, |a, b| Bool::from(key(a) <= key(b)));
        }
    }
}

#[cold]
fn undefined(op: Elementwise) -> ! {
    unreachable!("{} was checked against its element type", op.name())
}

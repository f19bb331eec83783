//! Elementwise ops over contiguous runs.
//!
//! Each kind of element has a table from ops to loops. The tables name every op, with no wildcard,
//! so a new op does not compile until each of them gives it a loop or says that it has none.

mod complex;
mod complex_functions;
mod float;
mod float_bits;
mod integer;
mod map;
mod scalar;
mod special;

use bytemuck::Pod;
pub(crate) use complex_functions::divide;
use get_size2::GetSize;
pub(crate) use map::Map;
use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, UnaryOp};
use plimsoll_tensor::{Bool, DType, Error, Result, Tag};
pub use scalar::{ScalarFunction, ScalarOp};

use crate::bytes::{by_width, view, view_mut};
use crate::convert::convert;
use crate::flush::Flush;
use crate::number::Number;

/// One elementwise op on one element type, over runs of equal length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ElementKernel {
    op: Elementwise,
    dtype: DType,
    function: Function,
}

impl GetSize for ElementKernel {}

/// A loop from inputs to an output. It finds the op's attributes, if it has any, in the kernel.
type Function = fn(&ElementKernel, &[&[u8]], &mut [u8]);

/// The [`Function`] that applies an expression to each element, or to each pair.
macro_rules! each {
    (|$a:ident: $ty:ty| $body:expr) => {
        |_, inputs, output| $crate::elementwise::unary(inputs, output, |$a: $ty| $body)
    };
    (|$a:ident: $ty:ty, $b:ident| $body:expr) => {
        |_, inputs, output| $crate::elementwise::binary(inputs, output, |$a: $ty, $b: $ty| $body)
    };
}
use each;

impl ElementKernel {
    /// `dtype` is that of the operands, a select's predicate aside.
    pub(crate) fn new(op: Elementwise, dtype: DType) -> Result<Self> {
        op.result_dtype(dtype).map_err(|error| error.at(op.name()))?;
        Self::find(op, dtype)
            .ok_or_else(|| Error::unsupported(format!("{} has no kernel for {dtype}", op.name())))
    }

    fn find(op: Elementwise, dtype: DType) -> Option<Self> {
        let function: Function = match (op, dtype.tag()) {
            (Elementwise::Convert(_), _) => |kernel, inputs, output| {
                let Elementwise::Convert(to) = kernel.op else { unreachable!("it was matched") };
                convert(kernel.dtype, inputs[0], to, output);
            },
            (Elementwise::Select, _) => by_width!(dtype.width(), T => select::<T>),
            (Elementwise::Clamp, _) => clamp,
            (_, Tag::Bool) => integer::of_bool(op)?,
            (_, Tag::I8) => integer::of_i8(op)?,
            (_, Tag::I16) => integer::of_i16(op)?,
            (_, Tag::I32) => integer::of_i32(op)?,
            (_, Tag::I64) => integer::of_i64(op)?,
            (_, Tag::U8) => integer::of_u8(op)?,
            (_, Tag::U16) => integer::of_u16(op)?,
            (_, Tag::U32) => integer::of_u32(op)?,
            (_, Tag::U64) => integer::of_u64(op)?,
            (_, Tag::F16 | Tag::BF16) => float::of_half(op)?,
            (_, Tag::F32) => float::of_f32(op)?,
            (_, Tag::F64) => float::of_f64(op)?,
            (_, Tag::C64) => complex::of_c64(op)?,
            (_, Tag::C128) => complex::of_c128(op)?,
            (_, Tag::Code) => return None,
        };
        Some(Self { op, dtype, function })
    }

    /// Fills `output` from as many elements of each input.
    #[inline]
    pub(crate) fn run(&self, inputs: &[&[u8]], output: &mut [u8]) {
        (self.function)(self, inputs, output);
    }

    /// About how many simple operations an element takes, which says how often to poll.
    pub(crate) fn cost(&self) -> usize {
        use {BinaryOp::*, Elementwise::*, UnaryOp::*};
        match self.op {
            Compare(_) | Select | Clamp | Convert(_) => 2,
            Binary(Add | Subtract | Multiply | And | Or | Xor | Maximum | Minimum) => 2,
            // These sum a series of dozens of terms, or reduce an operand bit by bit.
            Unary(ErfInv | Digamma | BesselI1e) | Binary(Zeta | Polygamma | Remainder) => 512,
            // Anything else is taken for a few calls of the C library.
            _ if self.dtype.is_complex() => 256,
            _ => 32,
        }
    }
}

fn select<T: Pod>(_: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    let choices = view::<T>(inputs[1]).iter().zip(view::<T>(inputs[2]));
    for ((out, &picks), (&a, &b)) in view_mut(output).iter_mut().zip(inputs[0]).zip(choices) {
        *out = std::hint::select_unpredictable(picks != 0, a, b);
    }
}

/// `minimum(maximum(low, x), high)`, a tile at a time.
fn clamp(kernel: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    const TILE_BYTES: usize = 512;
    let find =
        |op: BinaryOp| ElementKernel::find(op.into(), kernel.dtype).expect("any type has it");
    let (maximum, minimum) = (find(BinaryOp::Maximum), find(BinaryOp::Minimum));
    let mut raised = [0_u64; TILE_BYTES / 8];
    for (tile, output) in output.chunks_mut(TILE_BYTES).enumerate() {
        let len = output.len();
        let input = |position: usize| &inputs[position][tile * TILE_BYTES..][..len];
        let raised = &mut bytemuck::bytes_of_mut(&mut raised)[..len];
        maximum.run(&[input(0), input(1)], raised);
        minimum.run(&[raised, input(2)], output);
    }
}

fn maximum<T: Number>(_: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    let flush = Flush::new();
    binary(inputs, output, |a: T, b| a.larger(b).flushed(flush));
}

fn minimum<T: Number>(_: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    let flush = Flush::new();
    binary(inputs, output, |a: T, b| a.smaller(b).flushed(flush));
}

#[inline]
fn unary<A: Pod, R: Pod>(inputs: &[&[u8]], output: &mut [u8], function: impl Fn(A) -> R) {
    let (output, input) = (view_mut::<R>(output), view::<A>(inputs[0]));
    let input = &input[..output.len()];
    let mut at = 0;
    while at < output.len() {
        output[at] = function(input[at]);
        at += 1;
    }
}

/// Like [`unary`], it counts by hand. There are some 300 copies of these loops, and iterator
/// adaptors would bring a dozen more functions for the compiler to inline into each.
#[inline]
fn binary<A: Pod, R: Pod>(inputs: &[&[u8]], output: &mut [u8], function: impl Fn(A, A) -> R) {
    let output = view_mut::<R>(output);
    let (a, b) = (&view::<A>(inputs[0])[..output.len()], &view::<A>(inputs[1])[..output.len()]);
    let mut at = 0;
    while at < output.len() {
        output[at] = function(a[at], b[at]);
        at += 1;
    }
}

/// Compares elements by their keys. Three loops serve the six directions.
fn compare<A: Pod, K: PartialOrd>(
    kernel: &ElementKernel,
    inputs: &[&[u8]],
    output: &mut [u8],
    key: impl Fn(A) -> K,
) {
    let Elementwise::Compare(how) = kernel.op else { unreachable!("it was matched") };
    let operands = match how.direction {
        Direction::Gt | Direction::Ge => [inputs[1], inputs[0]],
        Direction::Eq | Direction::Ne | Direction::Lt | Direction::Le => [inputs[0], inputs[1]],
    };
    match how.direction {
        Direction::Eq | Direction::Ne => {
            let wanted = how.direction == Direction::Eq;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_a_kernel_wherever_an_op_is_defined() {
        let unary = UnaryOp::ALL.iter().map(|&op| Elementwise::from(op));
        for op in unary.chain(BinaryOp::ALL.iter().map(|&op| op.into())) {
            for &dtype in DType::ALL.iter().filter(|&&dtype| op.result_dtype(dtype).is_ok()) {
                ElementKernel::new(op, dtype).unwrap();
            }
        }
    }
}

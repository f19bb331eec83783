//! The ops that are defined on a float's bits, for any format.

use plimsoll_ir::op::Elementwise;
use plimsoll_tensor::{DType, FloatFormat, Kind};

use super::ElementKernel;
use crate::bytes::{load, store};
use crate::flush::zero_below;

fn format_of(dtype: DType) -> FloatFormat {
    let Kind::Float(format) = dtype.kind() else { unreachable!("only floats have these ops") };
    format
}

/// Floats of one sign are ordered as their bits are, so a neighbour's bits differ by one.
pub(super) fn next_after(kernel: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    let (format, width) = (format_of(kernel.dtype), kernel.dtype.width());
    let (sign, infinity, zero_below) =
        (format.sign_bit(), format.infinity(), zero_below(kernel.dtype));
    for at in 0..output.len() / width {
        let (from, to) = (load(inputs[0], width, at) as u64, load(inputs[1], width, at) as u64);
        let (from_size, to_size) = (from & !sign, to & !sign);
        let next = match () {
            () if from_size.max(to_size) > infinity => infinity | 1 << (format.mantissa_bits - 1),
            () if from == to || from_size.max(to_size) < zero_below => to,
            () if from_size == 0 => to & sign | 1,
            () if (from ^ to) & sign != 0 || from_size > to_size => from - 1,
            () => from + 1,
        };
        store(output, width, at, next.into());
    }
}

pub(super) fn reduce_precision(kernel: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    let Elementwise::ReducePrecision { exponent_bits, mantissa_bits } = kernel.op else {
        unreachable!("it was matched")
    };
    let (format, width) = (format_of(kernel.dtype), kernel.dtype.width());
    let narrow = FloatFormat::new(exponent_bits, mantissa_bits);
    for at in 0..output.len() / width {
        let bits = load(inputs[0], width, at) as u64;
        store(output, width, at, narrowed(bits, format, narrow).into());
    }
}

/// Rounds to even, then overflows to infinity or flushes what would be subnormal to zero.
fn narrowed(bits: u64, format: FloatFormat, narrow: FloatFormat) -> u64 {
    let (sign, mut size) = (bits & format.sign_bit(), bits & !format.sign_bit());
    if size > format.infinity() {
        return bits;
    }
    if narrow.mantissa_bits < format.mantissa_bits {
        // Add just under a half, and one more if the last bit that stays is odd. A carry out of
        // the mantissa raises the exponent, as it should.
        let dropped = format.mantissa_bits - narrow.mantissa_bits;
        let nudge = (1 << (dropped - 1)) - 1 + (size >> dropped & 1);
        size = (size + nudge) >> dropped << dropped;
    }
    if narrow.exponent_bits < format.exponent_bits {
        let exponent = size >> format.mantissa_bits;
        if exponent > format.bias() + narrow.bias() {
            size = format.infinity();
        } else if exponent <= format.bias() - narrow.bias() {
            size = 0;
        }
    }
    sign | size
}

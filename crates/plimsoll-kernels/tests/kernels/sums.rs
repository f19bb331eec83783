//! The precision in which sums are kept.

use plimsoll_ir::op::{BinaryOp, WindowAxis};
use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::bf16;

use crate::{apply, tensor};

/// 256 and then ones, each of which is lost if the sum so far is rounded to `bf16`.
fn last_sum(op: Op, len: usize, shape: &[usize]) -> f32 {
    let mut terms = vec![bf16::ONE; len];
    terms[0] = bf16::from_f32(256.0);
    let operands = [&tensor(&[len], &terms), &tensor(&[], &[bf16::ZERO])];
    apply::<bf16>(op, Idiom::Binary(BinaryOp::Add), &operands, shape).pop().unwrap().into()
}

fn cumulative(len: usize) -> Op {
    Op::ReduceWindow(
        [WindowAxis { size: len, pad_low: len as i64 - 1, ..WindowAxis::default() }].into(),
    )
}

#[test]
fn halves_are_summed_in_single_precision() {
    assert_eq!(last_sum(Op::Reduce([0][..].into()), 9, &[]), 264.0);
    assert_eq!(last_sum(cumulative(17), 17, &[17]), 272.0);
}

#[test]
fn a_short_cumulative_sum_is_rounded_at_each_step() {
    assert_eq!(last_sum(cumulative(16), 16, &[16]), 256.0);
}

//! Threads cut a stack of independent problems into shorter stacks. Each problem must come out as it
//! does alone.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, WindowAxis};
use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::{DType, Tensor, TensorType};

use crate::{noise, run_on, tensor};

const HEIGHT: usize = 37;

/// The shapes leave out the stack's axis. An operand of no axes is an initial value.
#[track_caller]
fn check(op: &Op, idioms: &[Idiom], operands: &[&[usize]], results: &[(DType, &[usize])]) {
    let run = |threads, first: usize, height: usize| {
        let operand = |(seed, shape): (u32, &&[usize])| {
            let len: usize = shape.iter().product();
            let elements = noise(seed).skip(first * len).take(height * len).map(|x| x as f32);
            match shape.is_empty() {
                true => tensor(&[], &[0.0_f32]),
                false => tensor(&[&[height], *shape].concat(), &Vec::from_iter(elements)),
            }
        };
        let operands: Vec<Tensor> = (1..).zip(operands).map(operand).collect();
        let ty = |&(dtype, shape): &(DType, &[usize])| {
            TensorType::new(dtype, &[&[height], shape].concat()[..])
        };
        run_on(
            threads,
            op,
            idioms,
            &Vec::from_iter(&operands),
            &Vec::from_iter(results.iter().map(ty)),
        )
    };
    let stacks = run(3, 0, HEIGHT);
    for problem in 0..HEIGHT {
        for (alone, stack) in run(1, problem, 1).iter().zip(&stacks) {
            let len = alone.bytes().len();
            assert!(alone.bytes() == &stack.bytes()[problem * len..][..len], "problem {problem}");
        }
    }
}

#[test]
fn sorts() {
    let shape: &[usize] = &[30, 17];
    for axis in [1, 2] {
        check(&Op::Sort { axis }, &[Idiom::NanLast], &[shape; 2], &[(DType::F32, shape); 2]);
    }
    for k in [3, 40] {
        check(&Op::TopK { k }, &[], &[&[700]], &[(DType::F32, &[k]), (DType::I32, &[k])]);
    }
}

#[test]
fn cumulative_sums() {
    let shape: &[usize] = &[40, 30];
    for axis in [1, 2] {
        let (mut window, size) = ([WindowAxis::default(); 3], shape[axis - 1]);
        (window[axis].size, window[axis].pad_low) = (size, size as i64 - 1);
        let op = Op::ReduceWindow(window.into());
        check(&op, &[Idiom::Binary(BinaryOp::Add)], &[shape, &[]], &[(DType::F32, shape)]);
    }
}

#[test]
fn gradients_of_pooling() {
    let [whole, pooled] =
        [WindowAxis::default(), WindowAxis { size: 3, stride: 2, ..WindowAxis::default() }];
    let op = Op::SelectAndScatter([whole, pooled, pooled, whole].into());
    for direction in [Direction::Ge, Direction::Le] {
        let idioms = [
            Idiom::Compare(Comparison { direction, total_order: false }),
            Idiom::Binary(BinaryOp::Add),
        ];
        check(&op, &idioms, &[&[9, 7, 18], &[4, 3, 18], &[]], &[(DType::F32, &[9, 7, 18])]);
    }
}

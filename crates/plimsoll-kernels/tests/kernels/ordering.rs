//! Sorts, top-k and argmax on rows full of ties, zeros of both signs and NaN.

use std::cmp::Ordering;

use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::{DType, TensorType};
use proptest::prelude::*;

use crate::{run, tensor};

fn rows() -> impl Strategy<Value = Vec<f32>> {
    let special =
        proptest::sample::select(&[0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN][..]);
    let element = prop_oneof![60 => (-40..40_i8).prop_map(f32::from), 1 => special];
    proptest::collection::vec(element, 1..300)
}

fn positions(len: usize) -> Vec<i32> {
    (0..).take(len).collect()
}

/// The positions of `row`, stably sorted by their elements.
fn order(row: &[f32], compare: impl Fn(f32, f32) -> Ordering) -> Vec<i32> {
    let mut order = positions(row.len());
    order.sort_by(|&a, &b| compare(row[a as usize], row[b as usize]));
    order
}

fn nan_last(a: f32, b: f32) -> Ordering {
    a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

fn pair_of(shape: &[usize]) -> [TensorType; 2] {
    [DType::F32, DType::I32].map(|dtype| TensorType::new(dtype, shape))
}

proptest! {
    #[test]
    fn a_sort_is_stable_and_puts_nan_last(row in rows()) {
        let shape = [row.len()];
        let operands = [&tensor(&shape, &row), &tensor(&shape, &positions(row.len()))];
        let results = run(Op::Sort { axis: 0 }, Idiom::NanLast, &operands, &pair_of(&shape));
        prop_assert_eq!(results[1].as_slice::<i32>()?, order(&row, nan_last));
    }

    #[test]
    fn each_key_breaks_the_ties_of_those_before_it(row in rows()) {
        let (shape, mut expected) = ([row.len()], positions(row.len()));
        let first = Vec::from_iter(expected.iter().map(|i| (i * 7 % 3) as i8 - 1));
        let third = Vec::from_iter(expected.iter().map(|&i| i64::from(i % 2) << 40));
        let operands = [&tensor(&shape, &first), &tensor(&shape, &row), &tensor(&shape, &third), &tensor(&shape, &expected)];
        let types = operands.map(|operand| operand.ty().clone());
        let results = run(Op::Sort { axis: 0 }, Idiom::Lexicographic { keys: 3 }, &operands, &types);
        expected.sort_by(|&a, &b| {
            let (a, b) = (a as usize, b as usize);
            first[a].cmp(&first[b]).then(nan_last(row[a], row[b])).then(third[a].cmp(&third[b]))
        });
        prop_assert_eq!(results[3].as_slice::<i32>()?, expected);
    }

    #[test]
    fn top_k_gives_ties_to_the_earlier(row in rows(), k in 1..80_usize) {
        let k = k.min(row.len());
        let results = run(Op::TopK { k }, Idiom::Opaque, &[&tensor(&[row.len()], &row)], &pair_of(&[k]));
        prop_assert_eq!(results[1].as_slice::<i32>()?, &order(&row, |a, b| b.total_cmp(&a))[..k]);
    }

    #[test]
    fn argmax_finds_the_first_nan_or_the_first_largest(row in rows(), axis in 0..2_usize) {
        // The row twice over, along either axis.
        let (mut shape, len) = ([2; 2], row.len());
        shape[axis] = len;
        let at = Vec::from_iter((0..2 * len).map(|i| if axis == 0 { i / 2 } else { i % len }));
        let operands = [
            &tensor(&shape, &Vec::from_iter(at.iter().map(|&i| row[i]))),
            &tensor(&shape, &Vec::from_iter(at.iter().map(|&i| i as i32))),
            &tensor(&[], &[f32::NEG_INFINITY]),
            &tensor(&[], &[0]),
        ];
        let (op, idiom) = (Op::Reduce([axis][..].into()), Idiom::Extreme { largest: true });
        let results = run(op, idiom, &operands, &pair_of(&[2]));
        prop_assert_eq!(results[1].as_slice::<i32>()?, [order(&row, |a, b| nan_last(b, a))[0]; 2]);
    }
}

/// Long enough to be partitioned before the standard library's sort sees it.
#[test]
fn a_very_long_row_is_sorted_and_its_top_half_found() {
    let row =
        Vec::from_iter(crate::noise(1).take(300_000).map(|x| (1000.0 * x).round() as f32 + 0.5));
    let (shape, k) = ([row.len()], row.len() / 2 - 7);
    let operands = [&tensor(&shape, &row), &tensor(&shape, &positions(row.len()))];
    let sorted = run(Op::Sort { axis: 0 }, Idiom::NanLast, &operands, &pair_of(&shape));
    assert!(sorted[1].as_slice::<i32>().unwrap() == order(&row, nan_last));
    let top = run(Op::TopK { k }, Idiom::Opaque, &operands[..1], &pair_of(&[k]));
    assert!(top[1].as_slice::<i32>().unwrap() == &order(&row, |a, b| b.total_cmp(&a))[..k]);
}

/// These are JAX's orders: its sort compares with zero, and its `top_k` reads the bits.
#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn flushed_subnormals_tie_with_zero_in_a_sort_but_not_in_top_k() {
    use plimsoll_sync::Subnormals;
    let operands = [&tensor(&[4], &[3e-39_f32, -3e-39, 0.0, -1.0]), &tensor(&[4], &positions(4))];
    let places = |mode: Subnormals, op, idiom, operands: &[_]| {
        mode.during(|| run(op, idiom, operands, &pair_of(&[4])))[1]
            .as_slice::<i32>()
            .unwrap()
            .to_vec()
    };
    let sort = |mode| places(mode, Op::Sort { axis: 0 }, Idiom::NanLast, &operands);
    assert_eq!([sort(Subnormals::Flush), sort(Subnormals::Keep)], [[3, 0, 1, 2], [3, 1, 2, 0]]);
    assert_eq!(
        places(Subnormals::Flush, Op::TopK { k: 4 }, Idiom::Opaque, &operands[..1]),
        [0, 2, 1, 3]
    );
}

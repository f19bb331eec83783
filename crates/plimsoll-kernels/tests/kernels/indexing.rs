//! Gather, scatter and transposition, an element at a time.

use plimsoll_ir::op::{BinaryOp, Gather, IndexMap};
use plimsoll_ir::{Idiom, Op};
use proptest::prelude::*;

use crate::{apply, indices, noise, offset, tensor};

/// Windows of a matrix, at starts of which some are out of range.
#[derive(Debug)]
struct Windows {
    matrix: [usize; 2],
    window: [usize; 2],
    starts: Vec<[i32; 2]>,
    /// The axis of the dense tensor that counts the windows.
    batch_axis: usize,
}

impl Windows {
    fn map(&self) -> IndexMap {
        IndexMap {
            window_axes: (0..3).filter(|&axis| axis != self.batch_axis).collect(),
            indexed_axes: [0, 1][..].into(),
            index_vector_axis: 1,
            ..IndexMap::default()
        }
    }

    fn dense_shape(&self) -> Vec<usize> {
        let mut shape = self.window.to_vec();
        shape.insert(self.batch_axis, self.starts.len());
        shape
    }

    /// For an index of the dense tensor: its window, its offset in the matrix once the window is
    /// clamped, and whether the window was inside.
    fn place(&self, mut index: Vec<usize>) -> (usize, usize, bool) {
        let window = index.remove(self.batch_axis);
        let start = self.starts[window];
        let clamped = [0, 1].map(|i| start[i].clamp(0, (self.matrix[i] - self.window[i]) as i32));
        let at = [0, 1].map(|i| clamped[i] as usize + index[i]);
        (window, offset(&self.matrix, &at), clamped == start)
    }
}

fn windows() -> impl Strategy<Value = Windows> {
    let starts = proptest::collection::vec([-1..5, -1..3], 1..300);
    let sizes =
        [prop_oneof![Just(1), 1..4_usize].boxed(), prop_oneof![Just(1), 1..20_usize].boxed()];
    (sizes, [0..5_usize, 0..3], starts, 0..3_usize).prop_map(
        |(window, spare, starts, batch_axis)| Windows {
            matrix: [0, 1].map(|i| window[i] + spare[i]),
            window,
            starts,
            batch_axis,
        },
    )
}

/// Enough rows, and single elements, for threads to share. The sums show the order of their terms.
#[test]
fn many_rows_are_gathered_and_added_in_order() {
    for (rows, len, count) in
        [(50, 1, 30_000), (300_000, 1, 9000), (700, 3, 9000), (700, 40, 3000), (5, 1500, 40)]
    {
        let floats = |seed, count| Vec::from_iter(noise(seed).take(count * len).map(|x| x as f32));
        let (x, updates) = (floats(1, rows), floats(2, count));
        let at = Vec::from_iter(
            noise(3).take(count).map(|x| ((x + 0.9) * 0.6 * rows as f64).floor() as i32),
        );
        let map = IndexMap {
            window_axes: [1][..].into(),
            collapsed_axes: [0][..].into(),
            indexed_axes: [0][..].into(),
            index_vector_axis: 1,
            ..IndexMap::default()
        };
        let operands =
            [&tensor(&[rows, len], &x), &tensor(&[count], &at), &tensor(&[count, len], &updates)];

        let gather =
            Op::Gather(Box::new(Gather { map: map.clone(), slice_sizes: [1, len][..].into() }));
        let row = |&at: &i32| &x[at.clamp(0, rows as i32 - 1) as usize * len..][..len];
        let found = apply::<f32>(gather, Idiom::Opaque, &operands[..2], &[count, len]);
        assert!(found.iter().eq(at.iter().flat_map(row)));

        let mut sums = x.clone();
        for (&at, update) in
            at.iter().zip(updates.chunks(len)).filter(|(at, _)| (0..rows as i32).contains(at))
        {
            sums[at as usize * len..].iter_mut().zip(update).for_each(|(sum, term)| *sum += term);
        }
        let (scatter, add) = (Op::Scatter(Box::new(map)), Idiom::Binary(BinaryOp::Add));
        assert!(apply::<f32>(scatter, add, &operands, &[rows, len]) == sums);
    }
}

fn counting(shape: &[usize]) -> Vec<i32> {
    (1..).take(shape.iter().product()).collect()
}

proptest! {
    #[test]
    fn a_gather_clamps_each_window(windows in windows()) {
        let (x, shape) = (counting(&windows.matrix), windows.dense_shape());
        let starts = tensor(&[windows.starts.len(), 2], windows.starts.as_flattened());
        let op = Op::Gather(Box::new(Gather { map: windows.map(), slice_sizes: windows.window[..].into() }));
        let expected = Vec::from_iter(indices(&shape).into_iter().map(|index| x[windows.place(index).1]));
        let operands = [&tensor(&windows.matrix, &x), &starts];
        prop_assert_eq!(apply::<i32>(op, Idiom::Opaque, &operands, &shape), expected);
    }

    #[test]
    fn a_scatter_drops_each_window_that_sticks_out(windows in windows(), adds: bool) {
        let (x, shape) = (counting(&windows.matrix), windows.dense_shape());
        let places = indices(&shape).into_iter().map(|index| windows.place(index));
        let mut updates = Vec::from_iter(places.zip(counting(&shape)));
        updates.sort_unstable();
        let mut expected = x.clone();
        for ((_, at, _), update) in updates.into_iter().filter(|((.., is_inside), _)| *is_inside) {
            expected[at] = if adds { expected[at] + update } else { update };
        }
        let starts = Vec::from_iter(windows.starts.as_flattened().iter().map(|&start| i64::from(start)));
        let starts = tensor(&[windows.starts.len(), 2], &starts);
        let operands = [&tensor(&windows.matrix, &x), &starts, &tensor(&shape, &counting(&shape))];
        let idiom = if adds { Idiom::Binary(BinaryOp::Add) } else { Idiom::Second };
        let op = Op::Scatter(Box::new(windows.map()));
        prop_assert_eq!(apply::<i32>(op, idiom, &operands, &windows.matrix), expected);
    }

    #[test]
    fn a_transposition_moves_each_element(
        shape in Just(vec![0, 1, 2]).prop_shuffle(),
        order in Just(vec![0, 1, 2]).prop_shuffle(),
        sizes in [1..4_usize, 1..20, 1..140],
    ) {
        let shape = Vec::from_iter(shape.iter().map(|&which| sizes[which]));
        let permuted = |index: &[usize]| Vec::from_iter(order.iter().map(|&axis| index[axis]));
        let (x, result) = (counting(&shape), permuted(&shape));
        let op = Op::Transpose(order[..].into());
        let found = apply::<i32>(op, Idiom::Opaque, &[&tensor(&shape, &x)], &result);
        let back = indices(&shape).into_iter().map(|index| found[offset(&result, &permuted(&index))]);
        prop_assert!(back.eq(x));
    }
}

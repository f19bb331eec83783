//! Loops over many tiny matrices, whose axes are folded and whose loads are shuffled.
#![allow(unsafe_code)]

use plimsoll_ir::op::Elementwise;
use plimsoll_kernels::{Access, Expr, Fused, Isa, Layout, Loop, RunContext, Sink, Span};
use plimsoll_sync::Team;
use plimsoll_tensor::{Buffer, DType, Ledger, Owner};
use proptest::prelude::*;
use proptest::sample::select;

fn buffer(bytes: &[u8]) -> Buffer {
    Buffer::copy_of(bytes, &Ledger::unlimited(), Owner::Data).unwrap()
}

/// Each element's place, in row-major order.
fn places(shape: [usize; 3], layout: &Layout) -> Vec<usize> {
    shape.iter().zip(&layout.strides).fold(vec![layout.offset], |starts, (&size, &stride)| {
        let along =
            |start: usize| (0..size).map(move |at| start.wrapping_add_signed(at as isize * stride));
        starts.into_iter().flat_map(along).collect()
    })
}

proptest! {
    #[test]
    fn any_view_is_read_exactly(
        shape in (1..300_usize, 1..7_usize, 1..14_usize).prop_map(<[usize; 3]>::from),
        strides in (-60..60_isize, -14..14_isize, -3..7_isize).prop_map(<[isize; 3]>::from),
        gap in select(&[0, 0, 3][..]),
        dtype in select(&[DType::U8, DType::U16, DType::F32, DType::U64, DType::C128][..]),
        isa in select(Vec::from_iter(Isa::available())),
        is_only_moved: bool,
    ) {
        let backwards = shape.iter().zip(strides).map(|(size, stride)| (size - 1) * (-stride).max(0) as usize);
        let from = Layout { offset: backwards.sum(), strides: strides[..].into() };
        let mut to = Layout::dense(&shape);
        to.strides[0] += gap;
        let ([sources, targets], width) = ([&from, &to].map(|it| places(shape, it)), dtype.width());
        let [source_bytes, target_bytes] =
            [&sources, &targets].map(|places| (places.iter().max().unwrap() + 1) * width);

        let mut body = Loop { shape: shape[..].into(), ..Loop::default() };
        let mut value = body.push(Expr::Load(Access { buffer: 0, dtype, layout: from }));
        if !is_only_moved {
            // A select between equal operands takes the elements through a register.
            let any = Access { buffer: 0, dtype: DType::Bool, layout: Layout::uniform(0, 3) };
            let any = body.push(Expr::Load(any));
            value = body.apply(Elementwise::Select, dtype, &[any, value, value]);
        }
        body.sinks.push(Sink { value, to: Access { buffer: 1, dtype, layout: to }, reduction: None });
        let fused = Fused::new(&body, |buffer| [source_bytes, target_bytes][buffer], isa, 1).unwrap();

        let source = buffer(&Vec::from_iter((0..source_bytes).map(|at| (at % 251) as u8)));
        // What is between the rows, and past the last, must stay as it is.
        let mut expected = vec![0xFF; target_bytes + 64];
        let (mut target, mut scratch) = (buffer(&expected), buffer(&vec![0; fused.scratch_bytes()]));
        let mut spans = vec![Span::shared(&source); body.loads().count()];
        spans.extend([Span::exclusive(&mut target), Span::exclusive(&mut scratch)]);
        // SAFETY: the buffers are apart, aligned, and at least of the sizes given.
        unsafe { fused.run(&spans, RunContext { team: &Team::alone(), is_stopped: &|| false }) };
        for (from, to) in sources.into_iter().zip(targets) {
            expected[to * width..][..width].copy_from_slice(&source[from * width..][..width]);
        }
        prop_assert!(target[..] == expected[..]);
    }
}

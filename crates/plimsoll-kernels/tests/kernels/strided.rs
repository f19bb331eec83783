//! The kernels that take raw spans: what they refuse to prepare, and how often they poll.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};

use plimsoll_ir::op::{BinaryOp, Elementwise, UnaryOp};
use plimsoll_kernels::{
    Access, Axis, Contraction, Expr, Fused, Isa, Layout, Loop, Product, Reduction, RunContext,
    Sink, Span,
};
use plimsoll_sync::Team;
use plimsoll_tensor::{Buffer, DType, Ledger, Owner};

fn access(buffer: usize, strides: &[isize]) -> Access {
    Access { buffer, dtype: DType::F32, layout: Layout { offset: 0, strides: strides.into() } }
}

fn zeros(len: usize) -> Buffer {
    Buffer::copy_of(&vec![0; len], &Ledger::unlimited(), Owner::Data).unwrap()
}

/// `op` of a dense matrix, with each row's sum of the results.
fn rows_of(op: UnaryOp, [rows, columns]: [usize; 2]) -> Loop {
    let dense = [columns as isize, 1];
    let mut body = Loop { shape: [rows, columns][..].into(), ..Loop::default() };
    let x = body.push(Expr::Load(access(0, &dense)));
    let value = body.apply(op.into(), DType::F32, &[x]);
    let reduction = Reduction::new(BinaryOp::Add, DType::F32, &[0; 4]);
    body.sinks.push(Sink { value, to: access(1, &dense), reduction: None });
    body.sinks.push(Sink { value, to: access(2, &[1, 0]), reduction });
    body
}

#[test]
fn a_loop_that_is_ill_typed_or_overlaps_is_refused() {
    let prepare = |body: &Loop| Fused::new(body, |_| 4 * 24, Isa::detect().unwrap(), 2);
    assert!(prepare(&rows_of(UnaryOp::Negate, [4, 6])).is_ok());
    fn apply(op: Elementwise, dtype: DType, operands: &[usize]) -> Expr {
        Expr::Apply { op, dtype, operands: operands.into() }
    }
    type Spoil = fn(&mut Loop);
    let faults: [(&str, Spoil); 15] = [
        ("no sink", |body| body.sinks.clear()),
        ("does not fit", |body| body.shape[0] = 5),
        ("does not fit", |body| body.shape[0] = 0),
        ("wrong type", |body| body.exprs[1] = apply(UnaryOp::Negate.into(), DType::F64, &[0])),
        ("after its user", |body| body.exprs[1] = apply(UnaryOp::Negate.into(), DType::F32, &[1])),
        ("wrong type", |body| body.exprs[1] = apply(Elementwise::Select, DType::F32, &[0, 0, 0])),
        ("number of operands", |body| {
            body.exprs[1] = apply(BinaryOp::Add.into(), DType::F32, &[0]);
        }),
        ("sink has the wrong type", |body| body.sinks[0].to.dtype = DType::U8),
        ("sink has the wrong type", |body| body.sinks[0].value = 2),
        ("twice", |body| body.sinks[0].to = access(1, &[5, 1])),
        ("zero stride", |body| body.sinks[0].to = access(1, &[0, 1])),
        ("one buffer", |body| body.sinks[0].to.buffer = 2),
        ("yet to be read", |body| body.sinks[0].to = access(0, &[1, 4])),
        ("gaps", |body| body.sinks[1].to = access(2, &[2, 0])),
        ("reduction has the wrong type", |body| {
            body.sinks[1].reduction = Reduction::new(BinaryOp::Add, DType::F64, &[0; 8]);
        }),
    ];
    for (fault, spoil) in faults {
        let mut body = rows_of(UnaryOp::Negate, [4, 6]);
        spoil(&mut body);
        let message = prepare(&body).expect_err(fault).to_string();
        assert!(message.contains(fault), "{message}");
    }
    assert!(Reduction::new(BinaryOp::Add, DType::F32, &[0; 16]).is_none());
}

/// The conversion keeps every bit, so its instruction is gone, and the negation is the last to read.
#[test]
fn a_sink_overwrites_no_load_that_a_later_expression_names() {
    let at = |buffer, dtype| Access { dtype, ..access(buffer, &[1]) };
    let mut body = Loop { shape: [64][..].into(), ..Loop::default() };
    let x = body.push(Expr::Load(at(0, DType::I32)));
    let value = body.apply(UnaryOp::Negate.into(), DType::I32, &[x]);
    body.sinks.push(Sink { value, to: at(1, DType::I32), reduction: None });
    let may_overwrite = |body: &Loop| {
        Fused::new(body, |_| 4 * 64, Isa::detect().unwrap(), 1).unwrap().may_overwrite(0, 1)
    };
    assert!(may_overwrite(&body));
    let value = body.convert(x, DType::I32, DType::U32);
    body.sinks.push(Sink { value, to: at(2, DType::U32), reduction: None });
    assert!(!may_overwrite(&body));
}

/// A dense left operand, times a right one that has `right_strides` along its columns and depth.
fn product([rows, columns, depth]: [usize; 3], right_strides: [isize; 2]) -> Contraction {
    let axes = vec![
        Axis { size: rows, strides: [depth as isize, 0, columns as isize] },
        Axis { size: columns, strides: [0, right_strides[0], 1] },
        Axis { size: depth, strides: [1, right_strides[1], 0] },
    ];
    Contraction { axes, buffers: [0, 1, 2], dtypes: [DType::F32; 3], offsets: [0; 3] }
}

#[test]
fn so_is_such_a_contraction() {
    type Spoil = fn(&mut Contraction);
    let faults: [(&str, Spoil); 6] = [
        ("does not fit", |product| product.offsets[1] = 1000),
        ("not f32, f64 or i32", |product| product.dtypes = [DType::U8; 3]),
        ("wrong type", |product| product.dtypes[0] = DType::I16),
        ("wrong type", |product| product.dtypes = [DType::F16, DType::F64, DType::F64]),
        ("overwrites an operand", |product| product.buffers[2] = 0),
        ("twice", |product| product.axes[0].strides[2] = 3),
    ];
    product([4, 4, 4], [1, 4]).check(&|_| 128).unwrap();
    for (fault, spoil) in faults {
        let mut product = product([4, 4, 4], [1, 4]);
        spoil(&mut product);
        assert!(product.check(&|_| 128).expect_err(fault).to_string().contains(fault), "{fault}");
        let prepare =
            || Product::new(&product, &|_| 128, &|_| false, usize::MAX, Isa::detect().unwrap(), 1);
        assert!(std::panic::catch_unwind(prepare).is_err(), "{fault}");
    }
}

/// Each kernel below has work for more polls than this.
const POLLS: usize = 3;

/// Runs `work` on buffers of `sizes`, and tells it to stop at the last poll that is expected.
fn assert_polls(sizes: &[usize], work: impl Fn(&[Span], RunContext<'_>)) {
    let mut buffers = Vec::from_iter(sizes.iter().map(|&size| zeros(size.max(64))));
    let spans = Vec::from_iter(buffers.iter_mut().map(|buffer| Span::exclusive(buffer)));
    let polls = AtomicUsize::new(0);
    let is_stopped = || polls.fetch_add(1, Ordering::Relaxed) + 1 >= POLLS;
    work(&spans, RunContext { team: &Team::alone(), is_stopped: &is_stopped });
    assert_eq!(polls.into_inner(), POLLS, "on buffers of {sizes:?}");
}

#[test]
fn a_loop_polls_more_often_if_its_ops_are_slow() {
    for (op, len) in [(UnaryOp::Negate, 1 << 21), (UnaryOp::Digamma, 1 << 13)] {
        let fused =
            Fused::new(&rows_of(op, [1, len]), |_| 4 * len, Isa::detect().unwrap(), 1).unwrap();
        // SAFETY: the buffers are apart, aligned, and of the sizes given.
        assert_polls(
            &[4 * len, 4 * len, 4 * len, fused.scratch_bytes()],
            |spans, context| unsafe {
                fused.run(spans, context);
            },
        );
    }
}

#[test]
fn products_of_any_proportions_poll() {
    const BYTES: usize = 1 << 25;
    for contraction in [
        product([1, 1, 1 << 23], [0, 1]),
        product([1, 3000, 20_000], [1, 1]),
        product([8192, 1, 1024], [0, 1]),
        product([1, 2048, 4096], [1, 2048]),
        product([1024, 256, 512], [1, 256]),
    ] {
        let (product, _) = Product::new(
            &contraction,
            &|_| BYTES,
            &|_| false,
            usize::MAX,
            Isa::detect().unwrap(),
            1,
        );
        // SAFETY: the buffers are apart, aligned, and of the sizes given.
        assert_polls(&[BYTES, BYTES, BYTES, product.scratch_bytes()], |spans, context| unsafe {
            product.run(spans, context);
        });
    }
}

#[test]
fn packing_polls() {
    let (contraction, bytes) = (product([64, 2048, 1024], [1, 2048]), 4 * 2048 * 1024);
    let (_, packing) =
        Product::new(&contraction, &|_| bytes, &|_| true, usize::MAX, Isa::detect().unwrap(), 1);
    let packing = packing.expect("a frozen matrix is packed");
    assert_polls(&[], |_, context| {
        assert!(!packing.pack_until(
            &zeros(bytes),
            &mut zeros(packing.bytes()),
            context.is_stopped
        ));
    });
}

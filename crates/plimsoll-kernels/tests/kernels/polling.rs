//! Every kernel polls in proportion to its work, even when all of it is in one row.

use plimsoll_ir::op::{
    BinaryOp, DotGeneral, Elementwise, Fft, FftKind, Gather, IndexMap, PadAxis, RandomAlgorithm,
    Routine, SingularVectors, Transposition, TriangularSolve, UnaryOp, WindowAxis,
};
use plimsoll_ir::{Idiom, Op};
use plimsoll_kernels::{Host, Isa, Kernel, Scalar};
use plimsoll_tensor::{Buffer, DType, Dims, Error, Ledger, Owner, Result, TensorType};

/// Each op below has at least 4 million simple operations, which should take 8 polls.
const POLLS: usize = 6;
const N: usize = 1 << 22;

/// Says to stop at the last of the polls that it expects.
struct Counter(usize);

impl Host for Counter {
    fn call(&mut self, _: usize, _: &[Scalar], _: &mut [Scalar]) -> Result<()> {
        panic!("the idiom was not used")
    }

    fn poll(&mut self) -> Result<()> {
        self.0 += 1;
        if self.0 < POLLS { Ok(()) } else { Err(Error::invalid("stop")) }
    }
}

fn floats(shape: &[usize]) -> TensorType {
    TensorType::new(DType::F32, shape)
}

fn axes(axes: &[usize]) -> Dims {
    axes.into()
}

#[track_caller]
fn check(op: Op, idiom: Idiom, operands: &[TensorType], results: &[TensorType]) {
    let zeros = |len| Buffer::copy_of(&vec![0; len], &Ledger::unlimited(), Owner::Data).unwrap();
    let [operand_types, result_types] = [operands, results].map(Vec::from_iter);
    let isa = Isa::detect().unwrap();
    let kernel = Kernel::prepare(&op, &operand_types, &result_types, &[idiom], isa).unwrap();
    let inputs = Vec::from_iter(operands[kernel.updated()..].iter().map(|ty| zeros(ty.bytes())));
    let mut outputs = Vec::from_iter(results.iter().map(|ty| zeros(ty.bytes())));
    let mut counter = Counter(0);
    let outcome = kernel.run(
        &Vec::from_iter(inputs.iter().map(|input| &**input)),
        &mut Vec::from_iter(outputs.iter_mut().map(|output| &mut **output)),
        &mut zeros(kernel.scratch_bytes()),
        &mut counter,
    );
    assert_eq!((counter.0, outcome.is_err()), (POLLS, true), "{}", op.name());
}

#[test]
fn moving_data_polls() {
    let (row, scalar, index) = (floats(&[N]), floats(&[]), TensorType::scalar(DType::I32));
    let map = IndexMap { window_axes: axes(&[0]), indexed_axes: axes(&[0]), ..IndexMap::default() };
    let gather = Gather { map: map.clone(), slice_sizes: axes(&[N]) };
    let half = floats(&[N / 2]);
    for (op, operands) in [
        (Op::Reshape(axes(&[N])), vec![row.clone()]),
        (Op::Reverse(axes(&[0])), vec![row.clone()]),
        (Op::Broadcast { shape: [N].into(), axes: [].into() }, vec![scalar.clone()]),
        (
            Op::Pad([PadAxis { low: N as i64 - 1, high: 0, interior: 0 }].into()),
            vec![floats(&[1]), scalar],
        ),
        (Op::Concatenate { axis: 0 }, vec![half.clone(), half]),
        (Op::Iota { ty: Box::new(row.clone()), axis: 0 }, vec![]),
        (Op::DynamicSlice(axes(&[N])), vec![row.clone(), index.clone()]),
        (Op::DynamicUpdateSlice, vec![row.clone(), row.clone(), index.clone()]),
        (Op::Gather(Box::new(gather)), vec![row.clone(), index.clone()]),
        (Op::Scatter(Box::new(map)), vec![row.clone(), index, row.clone()]),
        (Elementwise::Convert(DType::F32).into(), vec![row.with_dtype(DType::U8)]),
    ] {
        check(op, Idiom::Second, &operands, std::slice::from_ref(&row));
    }
    check(
        Op::Transpose(axes(&[1, 0])),
        Idiom::Opaque,
        &[floats(&[N / 2, 2])],
        &[floats(&[2, N / 2])],
    );
}

#[test]
fn arithmetic_polls() {
    let (row, scalar, short) = (floats(&[N]), floats(&[]), floats(&[N / 256]));
    let sum = Idiom::Binary(BinaryOp::Add);
    check(
        UnaryOp::Digamma.into(),
        Idiom::Opaque,
        std::slice::from_ref(&short),
        std::slice::from_ref(&short),
    );
    let cumulative = WindowAxis { size: N, pad_low: N as i64 - 1, ..WindowAxis::default() };
    let dot = DotGeneral {
        batch: Default::default(),
        contracting: [axes(&[0]), axes(&[0])],
        dtype: DType::F32,
    };
    for (op, second, result) in [
        (Op::Reduce(axes(&[0])), &scalar, &scalar),
        (Op::ReduceWindow([cumulative].into()), &scalar, &row),
        (Op::DotGeneral(Box::new(dot)), &row, &scalar),
    ] {
        check(op, sum.clone(), &[row.clone(), second.clone()], std::slice::from_ref(result));
    }
    let (state, bits) = (TensorType::new(DType::U64, [2]), TensorType::new(DType::U32, [N / 8]));
    for algorithm in [RandomAlgorithm::ThreeFry, RandomAlgorithm::Philox] {
        let op = Op::RandomBits { algorithm, ty: Box::new(bits.clone()) };
        check(op, Idiom::Opaque, std::slice::from_ref(&state), &[state.clone(), bits.clone()]);
    }
}

#[test]
fn one_long_sort_transform_or_solve_polls() {
    let row = [floats(&[N / 8])];
    check(Op::Sort { axis: 0 }, Idiom::NanLast, &row, &row);
    let best = [floats(&[3]), TensorType::new(DType::I32, [3])];
    check(Op::TopK { k: 3 }, Idiom::Opaque, &[floats(&[N / 4])], &best);
    for len in [1 << 17, 65_537] {
        let signal = [TensorType::new(DType::C64, [len])];
        let fft = Fft { kind: FftKind::Forward, lengths: axes(&[len]) };
        check(Op::Fft(Box::new(fft)), Idiom::Opaque, &signal, &signal);
    }
    let wide = floats(&[2, N / 4]);
    let how = TriangularSolve {
        left_side: true,
        lower: true,
        unit_diagonal: false,
        transposition: Transposition::None,
    };
    check(Op::TriangularSolve(how), Idiom::Opaque, &[floats(&[2, 2]), wide.clone()], &[wide]);
    let (tall, pivots) = (floats(&[N / 16, 2]), TensorType::new(DType::I32, [2]));
    let results = [tall.clone(), pivots, TensorType::scalar(DType::I32)];
    check(Op::Lu, Idiom::Opaque, &[tall], &results);
}

#[test]
fn one_large_decomposition_polls() {
    let (n, status) = (1 << 10, TensorType::scalar(DType::I32));
    let (a, row, long) = (floats(&[n, n]), floats(&[n]), floats(&[N / 8]));
    let (side, starts) = (floats(&[N / 8, 1]), TensorType::new(DType::I32, [N / 4 + 1]));
    let routine = |routine, operands: &[&TensorType], results: &[&TensorType]| {
        let [operands, results] =
            [operands, results].map(|it| Vec::from_iter(it.iter().copied().cloned()));
        check(Op::Routine(routine), Idiom::Opaque, &operands, &results);
    };
    routine(Routine::Qr, &[&a], &[&a, &row]);
    routine(Routine::FormQ, &[&a, &row], &[&a]);
    routine(Routine::Svd(SingularVectors::Full), &[&a], &[&a, &row, &a, &a, &status]);
    routine(Routine::Eigh { lower: true, vectors: true }, &[&a], &[&a, &row, &status]);
    routine(Routine::Schur { vectors: true }, &[&a], &[&a, &a, &row, &row, &status, &status]);
    routine(Routine::PerturbedTridiagonalSolve, &[&long, &long, &long, &side], &[&side]);
    let columns = row.with_dtype(DType::I32);
    routine(Routine::CsrProduct, &[&row, &starts, &columns, &row], &[&floats(&[N / 4])]);
}

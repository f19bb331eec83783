//! Products and convolutions large enough for every blocking path, held to `plain` in every bit.

mod support;

use plimsoll_exec::{Backend, Isa};
use plimsoll_ir::op::{
    BinaryOp, ConvAxes, Convolution, DotGeneral, Elementwise, Literal, WindowAxis,
};
use plimsoll_ir::{Builder, Module, Op, ValueId};
use plimsoll_tensor::{Buffer, DType, Dims, Limits, Owner, Tensor, TensorType, bf16, f16};
use plimsoll_tests::assert_same_bits;
use proptest::prelude::*;
use proptest::sample::select;
use support::{options, run, store};

/// Small whole numbers, so that every sum is exact in any order. Bytes that are summed as integers
/// are as large as can be instead, so that a sum in floats would be rounded if it were too deep.
fn tensor(ty: &TensorType, salt: usize, is_summed_as_integers: bool) -> Tensor {
    let bytes = |index: usize| {
        let small = ((index + salt).wrapping_mul(2_654_435_761) >> 13) as u8 % 7;
        let number = f32::from(small) - 3.0;
        match ty.dtype().real_part() {
            DType::I8 if is_summed_as_integers => vec![128 + small / 4],
            DType::U8 if is_summed_as_integers => vec![255 - small / 4],
            DType::I8 => vec![small.wrapping_sub(3)],
            DType::U8 => vec![small],
            DType::F16 => f16::from_f32(number).to_le_bytes().to_vec(),
            DType::BF16 => bf16::from_f32(number).to_le_bytes().to_vec(),
            DType::F32 => number.to_le_bytes().to_vec(),
            _ => f64::from(number).to_le_bytes().to_vec(),
        }
    };
    let parts = ty.bytes() / ty.dtype().real_part().width();
    let bytes: Vec<_> = (0..parts).flat_map(bytes).collect();
    Tensor::new(ty.clone(), Buffer::copy_of(&bytes, store().ledger(), Owner::Data).unwrap())
        .unwrap()
}

fn freeze(builder: &mut Builder, tensor: &Tensor) -> ValueId {
    let bytes = Buffer::copy_of(tensor.bytes(), builder.store().ledger(), Owner::Data).unwrap();
    let blob = builder.store().intern(bytes).unwrap();
    builder.constant(Literal::dense(tensor.ty().clone(), blob).unwrap()).unwrap()
}

/// How a product is fed and run.
#[derive(Clone, Debug)]
struct Setting {
    dtype: DType,
    is_frozen: [bool; 2],
    /// Whether halves and bytes are converted to `f32` first.
    widens: bool,
    /// An operand that is then multiplied by frozen scales, and the axis that they vary along.
    scaled: Option<(usize, usize)>,
    isa: Isa,
    threads: usize,
}

fn settings() -> impl Strategy<Value = Setting> {
    use DType::{BF16, C64, C128, F16, F32, F64, I8, U8};
    (
        select(&[F32, F32, F32, F32, F64, BF16, F16, I8, I8, I8, U8, C64, C128][..]),
        any::<[bool; 2]>(),
        any::<bool>(),
        proptest::option::of((0..2_usize, 0..3_usize)),
        select(Isa::available().collect::<Vec<_>>()),
        1..4_usize,
    )
        .prop_map(|(dtype, is_frozen, widens, scaled, isa, threads)| Setting {
            dtype,
            is_frozen,
            widens,
            scaled: scaled.filter(|_| widens && dtype.width() == 1),
            isa,
            threads,
        })
}

impl Setting {
    fn result_dtype(&self) -> DType {
        match self.dtype {
            DType::I8 | DType::U8 if !self.widens => DType::I32,
            DType::I8 | DType::U8 | DType::F16 | DType::BF16 => DType::F32,
            dtype => dtype,
        }
    }

    fn module(&self, op: Op, inputs: &[Tensor; 2]) -> Module {
        let store = store();
        let mut builder = Builder::new(&store, &Limits::default()).unwrap();
        let parameters = builder.begin_region(inputs.iter().map(Tensor::ty)).unwrap();
        let operands = [0, 1].map(|side| {
            let constant = freeze(&mut builder, &inputs[side]);
            let operand = if self.is_frozen[side] { constant } else { parameters.at(side) };
            let dtype = if self.widens { self.result_dtype() } else { self.dtype };
            if dtype == self.dtype {
                return operand;
            }
            let wide = builder.apply(Elementwise::Convert(dtype), &[operand]).unwrap();
            let Some((_, axis)) = self.scaled.filter(|&(scaled, _)| scaled == side) else {
                return wide;
            };
            let shape = inputs[side].ty().shape();
            let scales = tensor(&TensorType::new(dtype, [shape[axis]]), 5, false);
            let spread = Op::Broadcast { shape: shape.into(), axes: [axis].into() };
            let scales = freeze(&mut builder, &scales);
            let scales = builder.apply(spread, &[scales]).unwrap();
            builder.apply(BinaryOp::Multiply, &[wide, scales]).unwrap()
        });
        let result = builder.apply(op, &operands).unwrap();
        let body = builder.end_region(&[result]).unwrap();
        builder.finish_main(body).unwrap()
    }

    fn check(&self, op: Op, shapes: [Dims; 2]) {
        let types = shapes.map(|shape| TensorType::new(self.dtype, shape));
        let inputs = [0, 1].map(|side| tensor(&types[side], side, !self.widens));
        let module = self.module(op, &inputs);
        let fused = run(&module, &inputs, &options(Backend::Fused, self.threads, Some(self.isa)));
        assert_same_bits(&fused, &run(&module, &inputs, &options(Backend::Plain, 1, None)));
    }
}

fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![
        1..4_usize,
        1..20_usize,
        1..150_usize,
        select(&[16, 64, 128, 333, 700, 1025, 1200][..])
    ]
}

fn orders(rank: usize) -> impl Strategy<Value = Vec<usize>> {
    Just((0..rank).collect::<Vec<_>>()).prop_shuffle()
}

/// The shape that has `sizes[role]` on axis `axes[role]`.
fn shape(axes: &[usize], sizes: &[usize]) -> Dims {
    (0..axes.len()).map(|axis| sizes[axes.iter().position(|&at| at == axis).unwrap()]).collect()
}

fn windows() -> impl Strategy<Value = (usize, WindowAxis)> {
    let steps = || select(&[1, 1, 1, 2, 3][..]);
    (4..15_usize, 1..4_usize, [steps(), steps(), steps()], [-1..3_i64, -1..3_i64], any::<bool>())
        .prop_map(
            |(
                input,
                size,
                [stride, base_dilation, window_dilation],
                [pad_low, pad_high],
                reversed,
            )| {
                (
                    input,
                    WindowAxis {
                        size,
                        stride,
                        pad_low,
                        pad_high,
                        base_dilation,
                        window_dilation,
                        reversed,
                    },
                )
            },
        )
}

proptest! {
    #[test]
    fn dots(setting in settings(), batch in select(&[1, 1, 1, 3, 9][..]), [m, n, k] in [sizes(), sizes(), sizes()], [left, right] in [orders(3), orders(3)]) {
        let k = k.min(4_000_000 / (batch * m * n)).max(1);
        let pair = |role: usize| [left[role], right[role]].map(|axis| Dims::from_slice(&[axis]));
        let dot = DotGeneral { batch: pair(0), contracting: pair(2), dtype: setting.result_dtype() };
        setting.check(Op::DotGeneral(Box::new(dot)), [shape(&left, &[batch, m, k]), shape(&right, &[batch, n, k])]);
    }

    #[test]
    fn convolutions(
        setting in settings(),
        [(height, down), (width, across)] in [windows(), windows()],
        [batch, inputs, outputs] in [1..4_usize, 1..24_usize, 1..40_usize],
        (feature_groups, batch_groups) in select(&[(1, 1), (1, 1), (1, 1), (2, 1), (16, 1), (1, 2)][..]),
        axes in [orders(4), orders(4), orders(4)],
    ) {
        let (inputs, outputs) = if feature_groups == 16 { (1, outputs % 2 + 1) } else { (inputs, outputs) };
        let [input, kernel, output] = axes.each_ref().map(|at| ConvAxes { batch: at[0], feature: at[1], spatial: at[2..].into() });
        let (window, dtype) = ([down, across].into(), setting.result_dtype());
        let shapes = [
            shape(&axes[0], &[batch * batch_groups, inputs * feature_groups, height, width]),
            shape(&axes[1], &[outputs * feature_groups * batch_groups, inputs, down.size, across.size]),
        ];
        let convolution = Convolution { input, kernel, output, window, feature_groups, batch_groups, dtype };
        setting.check(Op::Convolution(Box::new(convolution)), shapes);
    }
}

//! Products and convolutions large enough for every blocking path, held to `plain` in every bit.

mod support;

use plimsoll_exec::{Backend, Draft, Isa};
use plimsoll_ir::op::{
    BinaryOp, ConvAxes, Convolution, DotGeneral, Elementwise, Literal, WindowAxis,
};
use plimsoll_ir::{Builder, Module, Op, ValueId};
use plimsoll_tensor::{Buffer, DType, Dims, Limits, Owner, Tensor, TensorType, bf16, f16};
use plimsoll_tests::{Recipe, assert_same_bits};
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
            dtype @ (DType::I16 | DType::I32 | DType::U32) => {
                (index + salt).wrapping_mul(2_654_435_761).to_le_bytes()[..dtype.width()].to_vec()
            }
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
    use DType::{BF16, C64, C128, F16, F32, F64, I8, I16, I32, U8, U32};
    (
        select(&[F32, F32, F32, F32, F64, BF16, F16, I8, I8, I8, U8, I16, I32, U32, C64, C128][..]),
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

    fn inputs(&self, shapes: [Dims; 2]) -> [Tensor; 2] {
        let types = shapes.map(|shape| TensorType::new(self.dtype, shape));
        [0, 1].map(|side| tensor(&types[side], side, !self.widens))
    }

    fn check(&self, op: Op, shapes: [Dims; 2]) {
        self.check_on(op, &self.inputs(shapes));
    }

    fn check_on(&self, op: Op, inputs: &[Tensor; 2]) {
        let module = self.module(op, inputs);
        let fused = run(&module, inputs, &options(Backend::Fused, self.threads, Some(self.isa)));
        assert_same_bits(&fused, &run(&module, inputs, &options(Backend::Plain, 1, None)));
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

/// `tensor`, of `f32`, with one element replaced.
fn spoiled(tensor: &Tensor, index: usize, value: f32) -> Tensor {
    let mut elements: Vec<f32> =
        tensor.bytes().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
    elements[index % tensor.ty().elements()] = value;
    support::floats(tensor.ty().shape(), &elements)
}

/// Widened whole, any of these matrices would be over 1 MiB.
#[test]
fn quantised_weights_are_never_widened_whole() {
    let mut large = 0;
    for seed in 0..300 {
        let recipe = Recipe::new(&plimsoll_tests::noise(seed, 64)).max_elements(1 << 17);
        let module = recipe.cook_quantised(&store());
        let dot =
            module.nodes().find(|(_, node)| matches!(node.op(), Op::DotGeneral(_))).unwrap().1;
        let matrix = dot.operands().iter().map(|&factor| module.ty(factor).bytes()).max().unwrap();
        let rows = module.ty(dot.results().at(0)).shape().iter().copied().min().unwrap();
        if matrix > 1 << 20 && rows < 8 {
            let draft = Draft::new(&module, &options(Backend::Fused, 1, None)).unwrap();
            assert!(draft.summary().arena_bytes < 3 * matrix / 4, "{seed}: {:?}", draft.summary());
            large += 1;
        }
    }
    assert!(large >= 10, "only {large} were large");
}

/// Weights that are zero or tiny are lost in the rounding of Winograd's filters, yet they decide
/// whether an infinity stays one.
#[test]
fn an_infinite_pixel_meets_the_exact_sign_of_each_frozen_weight() {
    let weight = |index: usize| match index % 7 {
        0 => 0.0,
        1 => 1e-20,
        2 => -1e-20,
        _ => (index as f32).sin(),
    };
    let weights: Vec<_> = (0..9 * 32 * 32).map(weight).collect();
    let weights = support::floats(&[3, 3, 32, 32], &weights);
    let blank = support::floats(&[1, 8, 8, 32], &[0.0; 8 * 8 * 32]);
    let image = spoiled(&blank, (3 * 8 + 4) * 32 + 5, f32::INFINITY);
    let tensors = [image, weights];
    for isa in Isa::available() {
        let setting = Setting {
            dtype: DType::F32,
            is_frozen: [false, true],
            widens: false,
            scaled: None,
            isa,
            threads: 1,
        };
        setting.check_on(three_by_three(&[3, 2, 0, 1], false), &tensors);
    }
}

/// A padded convolution of images whose features are innermost.
fn three_by_three(weights: &[usize], reversed: bool) -> Op {
    let [input, kernel, output] = [&[0, 3, 1, 2], weights, &[0, 3, 1, 2]].map(|at| ConvAxes {
        batch: at[0],
        feature: at[1],
        spatial: at[2..].into(),
    });
    let axis = WindowAxis {
        size: 3,
        stride: 1,
        pad_low: 1,
        pad_high: 1,
        base_dilation: 1,
        window_dilation: 1,
        reversed,
    };
    let (window, dtype) = ([axis; 2].into(), DType::F32);
    Op::Convolution(Box::new(Convolution {
        input,
        kernel,
        output,
        window,
        feature_groups: 1,
        batch_groups: 1,
        dtype,
    }))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases / 8, ..ProptestConfig::default() })]

    /// These are large enough for Winograd's method, which must not turn an infinity into NaN.
    #[test]
    fn three_by_three_convolutions(
        setting in settings(),
        (batch, [height, width]) in prop_oneof![(Just(1), [8..14_usize, 8..14_usize]), (Just(3), [11..14_usize, 11..14_usize])],
        [inputs, outputs] in [select(&[32, 40][..]), select(&[32, 48, 64][..])],
        (weights, reversed) in (orders(4), any::<bool>()),
        spoil in proptest::option::of((0..2_usize, any::<usize>(), select(&[f32::INFINITY, f32::NAN][..]))),
    ) {
        let setting = Setting { dtype: DType::F32, scaled: None, ..setting };
        let mut tensors = setting.inputs([[batch, height, width, inputs][..].into(), shape(&weights, &[outputs, inputs, 3, 3])]);
        if let Some((side, index, value)) = spoil {
            tensors[side] = spoiled(&tensors[side], index, value);
        }
        setting.check_on(three_by_three(&weights, reversed), &tensors);
    }
}

proptest! {
    #[test]
    fn quantised_weights(bytes in any::<[u8; 32]>(), setting in settings(), size in select(&[2_000, 40_000][..])) {
        let module = Recipe::new(&bytes).order_free().max_elements(size).cook_quantised(&store());
        let fused = run(&module, &[], &options(Backend::Fused, setting.threads, Some(setting.isa)));
        assert_same_bits(&fused, &run(&module, &[], &options(Backend::Plain, 1, None)));
    }

    #[test]
    fn threads_change_no_bit_with_quantised_weights(bytes in any::<[u8; 32]>()) {
        let module = Recipe::new(&bytes).max_elements(60_000).cook_quantised(&store());
        let [alone, shared] = [1, 3].map(|threads| run(&module, &[], &options(Backend::Fused, threads, None)));
        assert_same_bits(&alone, &shared);
    }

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

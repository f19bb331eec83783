//! Ops with regions on scalars: both those that kernels recognise and those that they must run.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, WindowAxis};
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Dims, TensorType};

use super::writer::Writer;

const ORDERED: &[DType] = &[
    DType::F32,
    DType::F16,
    DType::BF16,
    DType::F64,
    DType::I8,
    DType::I32,
    DType::I64,
    DType::U16,
    DType::U32,
];

impl Writer<'_> {
    pub(super) fn reduction(&mut self) -> Vec<ValueId> {
        let x = self.any_array();
        let ty = self.ty(x);
        let axis = ty.rank() - 1 - self.choose.up_to(ty.rank() - 1);
        let op = match self.choose.up_to(9) {
            0 | 1 => Op::Reduce(Dims::from_elem(axis, 1)),
            2 | 3 => Op::Reduce(self.choose.subset(ty.rank())),
            4 => Op::ReduceWindow(ty.shape().iter().map(|&size| self.window(size, true)).collect()),
            5 => Op::ReduceWindow(self.cumulative_window(ty.shape(), axis)),
            kind => {
                let x = self.convert_among(x, ORDERED);
                return match kind {
                    6 => self.arg_extreme(x, axis),
                    7 => self.sort(x, axis),
                    8 => self.select_and_scatter(x),
                    _ => {
                        let (x, k) =
                            (self.without_nan(x), self.choose.up_to(ty.shape()[ty.rank() - 1]));
                        self.push(Op::TopK { k }, &[x], &[])
                    }
                };
            }
        };
        let x = self.summable(x);
        let (combiner, identity) = self.combiner(ty.dtype());
        let initial = self.splat(&ty.with_shape([]), identity);
        self.push(op, &[x, initial], &[combiner])
    }

    pub(super) fn scalar_region(
        &mut self,
        dtypes: &[DType],
        write: impl FnOnce(&mut Self, &[ValueId]) -> Vec<ValueId>,
    ) -> RegionId {
        self.region(&Vec::from_iter(dtypes.iter().copied().map(TensorType::scalar)), write)
    }

    /// A region that combines two elements, and a value to start from.
    pub(super) fn combiner(&mut self, dtype: DType) -> (RegionId, f64) {
        use BinaryOp::{Add, Maximum, Minimum, Multiply, Or, Xor};
        let (op, identity) = match self.choose.up_to(7) {
            _ if dtype.is_complex() => (Add, 0.0),
            3 | 4 if dtype.is_float() => (Maximum, f64::NEG_INFINITY),
            3 | 4 => (Maximum, 0.0),
            5 => (Minimum, f64::INFINITY),
            6 if !(dtype.is_float() && self.recipe.is_order_free) => (Multiply, 1.0),
            7 if !dtype.is_float() => (self.choose.pick(&[Or, Xor]), 0.0),
            _ => (Add, 0.0),
        };
        // A captured constant, and two ops more than any idiom has. They only make a zero positive,
        // so the region is still associative. A sum of halves that is run would round at every
        // step.
        let must_be_wide = self.recipe.is_order_free && op == Add && dtype.is_narrow_float();
        let is_opaque = self.choose.one_in(5) && !must_be_wide;
        let zero = is_opaque.then(|| self.splat(&TensorType::scalar(dtype), 0.0));
        let region = self.scalar_region(&[dtype; 2], |this, pair| {
            let combined = this.apply(op, pair);
            let Some(zero) = zero else { return vec![combined] };
            let is_zero = this.apply(Direction::Eq, &[combined, zero]);
            vec![this.apply(Elementwise::Select, &[is_zero, zero, combined])]
        });
        (region, identity)
    }

    pub(super) fn window(&mut self, size: usize, may_dilate: bool) -> WindowAxis {
        let mut window = WindowAxis::default();
        if self.choose.one_in(3) {
            return window;
        }
        window.size = self.choose.pick(&[3, 2, 1]).min(size.max(1));
        window.stride = self.choose.pick(&[1, 2, 1, 3]);
        let crop = -i64::from(size > 3);
        [window.pad_low, window.pad_high] = [(); 2].map(|()| self.choose.pick(&[0, 1, 1, 2, crop]));
        if may_dilate && self.choose.one_in(4) {
            window.base_dilation += self.choose.up_to(1);
            window.window_dilation += self.choose.up_to(1);
        }
        window
    }

    /// How JAX writes `cumsum`, forwards or backwards.
    fn cumulative_window(&mut self, shape: &[usize], axis: usize) -> Box<[WindowAxis]> {
        let mut window = vec![WindowAxis::default(); shape.len()];
        let WindowAxis { size, pad_low, pad_high, .. } = &mut window[axis];
        *size = shape[axis].max(1);
        *(if self.choose.one_in(3) { pad_high } else { pad_low }) = *size as i64 - 1;
        window.into()
    }

    /// How JAX writes `argmax` and `argmin`.
    fn arg_extreme(&mut self, x: ValueId, axis: usize) -> Vec<ValueId> {
        let ty = self.ty(x);
        let (direction, start) =
            self.choose.pick(&[(Direction::Gt, f64::NEG_INFINITY), (Direction::Lt, f64::INFINITY)]);
        let indices = self.apply(Op::Iota { ty: Box::new(ty.with_dtype(DType::I32)), axis }, &[]);
        let start = self.splat(&ty.with_shape([]), start);
        let zero = self.splat(&TensorType::scalar(DType::I32), 0.0);
        let dtypes = [ty.dtype(), DType::I32].repeat(2);
        let combiner = self.scalar_region(&dtypes, |this, parameters| {
            let [a, i, b, j] = [0, 1, 2, 3].map(|position| parameters[position]);
            let tests = [this.apply(direction, &[a, b]), this.apply(Direction::Ne, &[a, a])];
            let wins = this.apply(BinaryOp::Or, &tests);
            let tests = [this.apply(Direction::Eq, &[a, b]), this.apply(Direction::Lt, &[i, j])];
            let ties = this.apply(BinaryOp::And, &tests);
            let stays = this.apply(BinaryOp::Or, &[wins, ties]);
            [[wins, a, b], [stays, i, j]]
                .map(|choice| this.apply(Elementwise::Select, &choice))
                .into()
        });
        self.push(Op::Reduce(Dims::from_elem(axis, 1)), &[x, indices, start, zero], &[combiner])
    }

    fn sort(&mut self, keys: ValueId, axis: usize) -> Vec<ValueId> {
        let (ty, mut inputs) = (self.ty(keys), vec![self.without_nan(keys)]);
        for _ in 0..self.choose.up_to(2) {
            let dtype = self.choose.dtype();
            inputs.push(self.operand(&ty.with_dtype(dtype)));
        }
        let dtypes = Vec::from_iter(inputs.iter().flat_map(|&input| [self.ty(input).dtype(); 2]));
        let direction = self.choose.pick(&[Direction::Lt, Direction::Gt]);
        let total_order = ty.dtype().is_float() && self.choose.one_in(2);
        let less = self.scalar_region(&dtypes, |this, parameters| {
            let mut keys = [parameters[0], parameters[1]];
            if this.choose.one_in(4) {
                keys = keys.map(|key| this.apply(BinaryOp::Multiply, &[key, key]));
            }
            vec![this.apply(Elementwise::Compare(Comparison { direction, total_order }), &keys)]
        });
        self.push(Op::Sort { axis }, &inputs, &[less])
    }

    fn select_and_scatter(&mut self, x: ValueId) -> Vec<ValueId> {
        let ty = self.ty(x);
        let window: Box<_> = ty.shape().iter().map(|&size| self.window(size, false)).collect();
        let shape =
            window.iter().zip(ty.shape()).map(|(axis, &size)| axis.positions(size) as usize);
        let source = self.term(&ty.with_shape(Dims::from_iter(shape)));
        let zero = self.splat(&ty.with_shape([]), 0.0);
        let direction = self.choose.pick(&[Direction::Ge, Direction::Le, Direction::Gt]);
        let regions = [direction.into(), BinaryOp::Add.into()].map(|op: Elementwise| {
            self.scalar_region(&[ty.dtype(); 2], |this, pair| vec![this.apply(op, pair)])
        });
        self.push(Op::SelectAndScatter(window), &[x, source, zero], &regions)
    }
}

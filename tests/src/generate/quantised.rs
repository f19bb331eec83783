//! Products with weights that are packed into bit fields, and the many ways to unpack them.

use plimsoll_ir::op::{BinaryOp, Direction, DotGeneral, Elementwise};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, TensorType};

use super::data::Flavor;
use super::writer::Writer;

impl Writer<'_> {
    /// A few rows times a matrix that is unpacked, and then shifted and scaled by group.
    pub(super) fn quantised_dot(&mut self) -> ValueId {
        let (dtype, bits) = self.choose.pick(&[
            (DType::U8, 4),
            (DType::U8, 4),
            (DType::I8, 4),
            (DType::U8, 2),
            (DType::I8, 8),
            (DType::I32, 4),
            (DType::U32, 8),
        ]);
        let fields = 8 * dtype.width() / bits;
        let [groups, run] =
            [self.choose.pick(&[2, 1, 3, 10]), self.choose.pick(&[16, 16, 32, 48, 5])];
        let most = (4 * self.recipe.max_elements / (groups * run * fields)).max(1);
        let lines = self.choose.pick(&[16, 48, 37, 320, 1100]).min(most);
        // The words are [lines, groups, run], or else [groups, run, lines].
        let (shape, along) =
            self.choose.pick(&[([lines, groups, run], 2), ([groups, run, lines], 1)]);
        let words = self.dense(&TensorType::new(dtype, shape), Flavor::Indices(i32::MAX as usize));
        let codes = self.unpack(words, bits, along);
        let weights = self.dequantise(codes, along);

        let mut shape = [groups * run * fields; 2];
        shape[2 - along] = lines;
        let matrix = self.apply(Op::Reshape(shape[..].into()), &[weights]);
        let summed = self.choose.up_to(1);
        let rows = self.choose.pick(&[1, 1, 2, 3, 7, 50]);
        let mut factors = [self.term(&TensorType::new(DType::F32, [rows, shape[summed]])), matrix];
        let mut contracting = [1, summed].map(|axis| Dims::from_slice(&[axis]));
        if self.choose.one_in(3) {
            factors.reverse();
            contracting.reverse();
        }
        let dot = DotGeneral { batch: Default::default(), contracting, dtype: DType::F32 };
        self.product(Op::DotGeneral(Box::new(dot)), &factors)
    }

    /// The fields of `words`, interleaved or one after another `along` an axis.
    fn unpack(&mut self, words: ValueId, bits: usize, along: usize) -> ValueId {
        let ty = self.ty(words);
        let fields = 8 * ty.dtype().width() / bits;
        if fields == 1 {
            return words;
        }
        let (mut joined, mut apart) = (Dims::from_slice(ty.shape()), Dims::from_slice(ty.shape()));
        let axis = along + self.choose.up_to(1);
        joined[along] *= fields;
        apart.insert(axis, 1);
        let mask = (1 << bits) - 1;
        let codes = if self.choose.one_in(3) {
            apart[axis] = fields;
            let axes = (0..4).filter(|&at| at != axis).collect();
            let words = self.apply(Op::Broadcast { shape: apart[..].into(), axes }, &[words]);
            let one = ty.with_shape([1]);
            let shifts: Vec<_> =
                (0..fields).map(|at| self.splat(&one, (at * bits) as f64)).collect();
            let shifts = self.apply(Op::Concatenate { axis: 0 }, &shifts);
            let shifts = self
                .apply(Op::Broadcast { shape: apart[..].into(), axes: [axis].into() }, &[shifts]);
            let shifted = self.apply(BinaryOp::ShiftRightArithmetic, &[words, shifts]);
            self.with(shifted, BinaryOp::And, mask)
        } else {
            let (words, style) = (self.apply(Op::Reshape(apart), &[words]), self.choose.up_to(2));
            let mut field = |shift: usize| match style {
                1 if ty.dtype().is_unsigned() => {
                    let shifted = self.with(words, BinaryOp::Divide, 1 << shift);
                    self.with(shifted, BinaryOp::Remainder, 1 << bits)
                }
                2 if !ty.dtype().is_unsigned() => {
                    let spare = (fields - 1) * bits;
                    let topmost = self.with(words, BinaryOp::ShiftLeft, spare - shift);
                    self.with(topmost, BinaryOp::ShiftRightArithmetic, spare)
                }
                _ => {
                    let shifted = self.with(words, BinaryOp::ShiftRightLogical, shift);
                    self.with(shifted, BinaryOp::And, mask)
                }
            };
            let parts: Vec<_> = (0..fields).map(|at| field(at * bits)).collect();
            self.apply(Op::Concatenate { axis }, &parts)
        };
        let codes = self.apply(Op::Reshape(joined), &[codes]);
        if !self.choose.one_in(4) {
            return codes;
        }
        let codes = self.convert(codes, DType::I32);
        let largest = self.splat(&self.ty(codes), (mask / 2) as f64);
        let is_negative = self.apply(Direction::Gt, &[codes, largest]);
        let negative = self.with(codes, BinaryOp::Subtract, mask + 1);
        self.apply(Elementwise::Select, &[is_negative, negative, codes])
    }

    /// Weights, from codes in groups that run `along` an axis.
    fn dequantise(&mut self, mut codes: ValueId, along: usize) -> ValueId {
        if self.choose.one_in(4) {
            codes = self.convert(codes, DType::I32);
            codes = self.by_group(codes, BinaryOp::Subtract, along);
        }
        let mut weights = self.convert(codes, DType::F32);
        weights = match self.choose.up_to(3) {
            0 => self.with(weights, BinaryOp::Subtract, 8),
            1 => self.by_group(weights, BinaryOp::Subtract, along),
            _ => weights,
        };
        weights = self.by_group(weights, BinaryOp::Multiply, along);
        match self.choose.up_to(7) {
            6 => self.by_group(weights, BinaryOp::Add, along),
            7 => {
                let rounded = self.convert(weights, DType::BF16);
                self.convert(rounded, DType::F32)
            }
            _ => weights,
        }
    }

    fn with(&mut self, x: ValueId, op: BinaryOp, number: usize) -> ValueId {
        let number = self.splat(&self.ty(x), number as f64);
        self.apply(op, &[x, number])
    }

    fn by_group(&mut self, x: ValueId, op: BinaryOp, along: usize) -> ValueId {
        let ty = self.ty(x);
        let axes: Box<_> = (0..3).filter(|&axis| axis != along).collect();
        let shape: Dims = axes.iter().map(|&axis| ty.shape()[axis]).collect();
        let each = self.dense(&ty.with_shape(shape), Flavor::Whole);
        let each = self.apply(Op::Broadcast { shape: ty.shape().into(), axes }, &[each]);
        self.apply(op, &[x, each])
    }
}

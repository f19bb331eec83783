//! Products, convolutions, transforms, factorisations and random bits.

use plimsoll_ir::op::{
    BinaryOp, ConvAxes, Convolution, Direction, DotGeneral, Fft, FftKind, RandomAlgorithm,
    Transposition, TriangularSolve, WindowAxis,
};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, TensorType};

use super::writer::Writer;

pub(super) const INEXACT: &[DType] = &[DType::F32, DType::F64, DType::C64, DType::C128];

impl Writer<'_> {
    pub(super) fn linear(&mut self) -> Vec<ValueId> {
        match self.choose.up_to(13) {
            0..5 => vec![self.dot()],
            5 => vec![self.quantised_dot()],
            6..9 => vec![self.convolution()],
            9 if !self.recipe.is_order_free => vec![self.fft()],
            10 if !self.recipe.is_order_free => self.factorisation(),
            11 | 12 if !self.recipe.is_order_free => self.routine(),
            _ => self.random_bits(),
        }
    }

    /// The element type of a product's operands, and that of its result.
    fn product_dtypes(&mut self) -> (DType, DType) {
        match self.choose.dtype() {
            dtype @ (DType::F16 | DType::BF16) if self.choose.one_in(2) => (dtype, DType::F32),
            DType::I8 | DType::Bool => (DType::I8, DType::I32),
            dtype => (dtype, dtype),
        }
    }

    /// A factor whose axes of `sizes` lie at `positions`.
    fn factor(&mut self, dtype: DType, sizes: &[usize], positions: &[usize]) -> ValueId {
        let mut shape = Dims::from_slice(sizes);
        positions.iter().zip(sizes).for_each(|(&position, &size)| shape[position] = size);
        self.term(&TensorType::new(dtype, shape))
    }

    /// A zero sum has either sign, depending on whether it starts from zero or from its first term.
    pub(super) fn product(&mut self, op: Op, factors: &[ValueId]) -> ValueId {
        let product = self.apply(op, factors);
        if !self.recipe.is_order_free {
            return product;
        }
        let zero = self.splat(&self.ty(product), 0.0);
        self.apply(BinaryOp::Add, &[product, zero])
    }

    fn dot(&mut self) -> ValueId {
        let batched = self.choose.pick(&[0, 0, 1, 2]);
        let [summed, rows, columns] = [(); 3].map(|()| self.choose.pick(&[1, 1, 1, 2, 0]));
        let left = self.choose.shape(batched + summed + rows);
        let mut right = Dims::from_slice(&left[..batched + summed]);
        let others =
            [&left[..batched + summed], &[&left[..batched], &left[batched + summed..]].concat()];
        let others = others.map(|sizes| sizes.iter().map(|&size| size.max(1)).product::<usize>());
        let room = (4 * self.recipe.max_elements / others[0].max(others[1])).max(1);
        let mut free = self.choose.sizes(columns);
        while free.iter().product::<usize>() > room {
            free.iter_mut().for_each(|size| *size = size.div_ceil(2));
        }
        right.extend(free);

        let (dtype, result) = self.product_dtypes();
        let positions = [left.len(), right.len()].map(|rank| self.choose.permutation(rank));
        let factors =
            [self.factor(dtype, &left, &positions[0]), self.factor(dtype, &right, &positions[1])];
        let axes = |range: std::ops::Range<usize>| {
            positions.each_ref().map(|positions| Dims::from_slice(&positions[range.clone()]))
        };
        let dot = DotGeneral {
            batch: axes(0..batched),
            contracting: axes(batched..batched + summed),
            dtype: result,
        };
        self.product(Op::DotGeneral(Box::new(dot)), &factors)
    }

    fn convolution(&mut self) -> ValueId {
        let rank = 2 + self.choose.pick(&[2, 2, 1, 3, 0]);
        let mut input = self.choose.sizes(rank);
        let window =
            |&size| WindowAxis { reversed: self.choose.one_in(6), ..self.window(size, true) };
        let mut window: Box<_> = input[2..].iter().map(window).collect();
        let mut kernel = Dims::from_slice(&[self.choose.pick(&[2, 1, 3, 8, 17]), input[1]]);
        kernel.extend(window.iter_mut().map(|axis| std::mem::replace(&mut axis.size, 1)));
        let (feature_groups, batch_groups) =
            self.choose.pick(&[(1, 1), (1, 1), (1, 1), (3, 1), (1, 2)]);
        input[0] *= batch_groups;
        input[1] *= feature_groups;
        kernel[0] *= feature_groups * batch_groups;

        let (dtype, result) = self.product_dtypes();
        let positions: [Dims; 3] = match self.choose.up_to(2) {
            0 => {
                let image = Dims::from_iter([0, rank - 1].into_iter().chain(1..rank - 1));
                [
                    image.clone(),
                    [rank - 1, rank - 2].into_iter().chain(0..rank - 2).collect(),
                    image,
                ]
            }
            1 => [(); 3].map(|()| (0..rank).collect()),
            _ => [(); 3].map(|()| self.choose.permutation(rank)),
        };
        let factors =
            [self.factor(dtype, &input, &positions[0]), self.factor(dtype, &kernel, &positions[1])];
        let [input, kernel, output] = positions.map(|axes| ConvAxes {
            batch: axes[0],
            feature: axes[1],
            spatial: axes[2..].into(),
        });
        let convolution = Convolution {
            input,
            kernel,
            output,
            window,
            feature_groups,
            batch_groups,
            dtype: result,
        };
        self.product(Op::Convolution(Box::new(convolution)), &factors)
    }

    fn fft(&mut self) -> ValueId {
        use FftKind::{Forward, Inverse, RealForward, RealInverse};
        let rank = 1 + self.choose.up_to(2);
        let mut shape = self.choose.sizes(rank);
        let lengths = Dims::from_slice(&shape[self.choose.up_to(rank - 1)..]);
        let kind = self.choose.pick(&[Forward, Inverse, RealForward, RealInverse]);
        let mut dtype = self.choose.pick(&[DType::C64, DType::C128]);
        match kind {
            RealForward => dtype = dtype.real_part(),
            RealInverse => shape[rank - 1] = shape[rank - 1] / 2 + 1,
            Forward | Inverse => {}
        }
        let x = self.operand(&TensorType::new(dtype, shape));
        self.apply(Op::Fft(Box::new(Fft { kind, lengths })), &[x])
    }

    fn factorisation(&mut self) -> Vec<ValueId> {
        let [batch, size, other] = [2, 6, 4].map(|most| 1 + self.choose.up_to(most));
        let ty = TensorType::new(self.choose.pick(INEXACT), [batch, size, size]);
        // A heavy diagonal makes most of them positive definite.
        let iotas = [1, 2].map(|axis| Op::Iota { ty: Box::new(ty.with_dtype(DType::I32)), axis });
        let iotas = iotas.map(|iota| self.apply(iota, &[]));
        let diagonal = self.apply(Direction::Eq, &iotas);
        let factors = [self.convert(diagonal, ty.dtype()), self.splat(&ty, 30.0)];
        let terms = [self.apply(BinaryOp::Multiply, &factors), self.operand(&ty)];
        let a = self.apply(BinaryOp::Add, &terms);
        let [lower, left_side, unit_diagonal] = [(); 3].map(|()| self.choose.one_in(2));
        let b = ty.with_shape(if left_side { [batch, size, other] } else { [batch, other, size] });
        let b = self.operand(&b);
        match self.choose.up_to(2) {
            0 => self.push(Op::Cholesky { lower }, &[a], &[]),
            1 => self.push(Op::Lu, &[b], &[]),
            _ => {
                use Transposition::{Adjoint, None, Transpose};
                let transposition = self.choose.pick(&[None, Transpose, Adjoint]);
                let solve = TriangularSolve { left_side, lower, unit_diagonal, transposition };
                self.push(Op::TriangularSolve(solve), &[a, b], &[])
            }
        }
    }

    fn random_bits(&mut self) -> Vec<ValueId> {
        use RandomAlgorithm::{Default, Philox, ThreeFry};
        let (algorithm, words) = self.choose.pick(&[(ThreeFry, 2), (Philox, 3), (Default, 2)]);
        let state = self.operand(&TensorType::new(DType::U64, [words]));
        let dtype = self.choose.pick(&[DType::U32, DType::U8, DType::U16, DType::U64]);
        let ty = Box::new(self.choose.ty().with_dtype(dtype));
        self.push(Op::RandomBits { algorithm, ty }, &[state], &[])
    }
}

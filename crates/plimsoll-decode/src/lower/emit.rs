//! A small array language over the builder, in which ops without a kernel are written out.
//!
//! These helpers have hundreds of callers and do little beside calling the builder. Inlining them
//! would gain no speed and cost much compile time, so most forbid it.

use plimsoll_ir::op::{
    BinaryOp, Direction, DotGeneral, Dynamic, DynamicKind, Elementwise, SliceAxis, UnaryOp,
};
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{DType, DYNAMIC, Dims, Error, ErrorKind, Kind, Result, TensorType};

use super::{Ids, Lowering};
use crate::number::Number;

/// The second operand of a binary op: a value, or a number that takes the first one's type.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(ValueId),
    Number(Number),
}

impl From<ValueId> for Operand {
    fn from(value: ValueId) -> Self {
        Self::Value(value)
    }
}

impl<T: Into<Number>> From<T> for Operand {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

macro_rules! binary_ops {
    ($($name:ident = $op:expr,)*) => {$(
        pub(super) fn $name(&mut self, lhs: ValueId, rhs: impl Into<Operand>) -> Result<ValueId> {
            self.binary($op, lhs, rhs)
        }
    )*};
}

impl Lowering {
    binary_ops! {
        add = BinaryOp::Add,
        sub = BinaryOp::Subtract,
        mul = BinaryOp::Multiply,
        div = BinaryOp::Divide,
        eq = Direction::Eq,
        ne = Direction::Ne,
    }

    #[inline(never)]
    pub(super) fn ty(&self, value: ValueId) -> TensorType {
        self.builder.ty(value).clone()
    }

    #[inline(never)]
    pub(super) fn dtype(&self, value: ValueId) -> DType {
        self.builder.ty(value).dtype()
    }

    #[inline(never)]
    pub(super) fn shape(&self, value: ValueId) -> Dims {
        self.builder.ty(value).shape().into()
    }

    #[inline(never)]
    pub(super) fn rank(&self, value: ValueId) -> usize {
        self.builder.ty(value).rank()
    }

    /// The size of `axis`, which the text gave and so may be out of range.
    #[inline(never)]
    pub(super) fn size(&self, value: ValueId, axis: usize) -> Result<usize> {
        let ty = self.builder.ty(value);
        let missing = || Error::invalid(format!("{ty} has no axis {axis}"));
        ty.shape().get(axis).copied().ok_or_else(missing)
    }

    pub(super) fn apply(&mut self, op: impl Into<Op>, operands: &[ValueId]) -> Result<ValueId> {
        self.push_single(op.into(), operands)
    }

    #[inline(never)]
    fn push_single(&mut self, op: Op, operands: &[ValueId]) -> Result<ValueId> {
        if self.needs_widening(&op, operands) {
            return Ok(self.push_widened(op, operands, &[])?[0]);
        }
        let name = op.name();
        self.builder.apply(op, operands).map_err(|error| self.blame(name, error))
    }

    #[inline(never)]
    pub(super) fn push(
        &mut self,
        op: Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Result<Ids> {
        if self.needs_widening(&op, operands) {
            return self.push_widened(op, operands, regions);
        }
        let name = op.name();
        let results = self.builder.push(op, operands, regions);
        Ok(results.map_err(|error| self.blame(name, error))?.iter().collect())
    }

    /// Names the op of the IR that broke a type rule, unless the node itself has that name.
    #[cold]
    fn blame(&self, op: &str, error: Error) -> Error {
        let is_own = self.op.rsplit('.').next() == Some(op);
        if is_own || error.kind() != ErrorKind::Invalid { error } else { error.at(op) }
    }

    /// Builds a region. It is closed even if `body` fails, so that decoding can go on.
    pub(super) fn region(
        &mut self,
        parameters: &[TensorType],
        body: impl FnOnce(&mut Self, &[ValueId]) -> Result<Ids>,
    ) -> Result<RegionId> {
        let parameters = self.open_region(parameters)?;
        let results = body(self, &parameters);
        self.close_region(results)
    }

    #[inline(never)]
    fn open_region(&mut self, parameters: &[TensorType]) -> Result<Ids> {
        Ok(self.builder.begin_region(parameters)?.iter().collect())
    }

    #[inline(never)]
    fn close_region(&mut self, results: Result<Ids>) -> Result<RegionId> {
        let region = self.builder.end_region(results.as_deref().unwrap_or_default());
        results.and(region)
    }

    /// A region that applies `op` to two scalars.
    pub(super) fn combiner(&mut self, op: impl Into<Op>, dtype: DType) -> Result<RegionId> {
        let scalar = TensorType::scalar(dtype);
        self.region(&[scalar.clone(), scalar], |this, pair| this.push(op.into(), pair, &[]))
    }

    pub(super) fn scalar(&mut self, dtype: DType, number: impl Into<Number>) -> Result<ValueId> {
        self.scalar_of(dtype, number.into())
    }

    #[inline(never)]
    fn scalar_of(&mut self, dtype: DType, number: Number) -> Result<ValueId> {
        self.builder.constant(number.splat(TensorType::scalar(dtype))?)
    }

    /// A tensor of a static type, all of one number.
    pub(super) fn full(&mut self, ty: &TensorType, number: impl Into<Number>) -> Result<ValueId> {
        let scalar = self.scalar(ty.dtype(), number)?;
        self.broadcast(scalar, ty.shape(), &[])
    }

    #[inline(never)]
    pub(super) fn iota(&mut self, dtype: DType, shape: &[usize], axis: usize) -> Result<ValueId> {
        self.apply(Op::Iota { ty: Box::new(TensorType::new(dtype, shape)), axis }, &[])
    }

    #[inline(never)]
    pub(super) fn convert(&mut self, x: ValueId, dtype: DType) -> Result<ValueId> {
        if self.dtype(x) == dtype { Ok(x) } else { self.apply(Elementwise::Convert(dtype), &[x]) }
    }

    #[inline(never)]
    pub(super) fn reshape(&mut self, x: ValueId, shape: &[usize]) -> Result<ValueId> {
        if *self.shape(x) == *shape { Ok(x) } else { self.apply(Op::Reshape(shape.into()), &[x]) }
    }

    #[inline(never)]
    pub(super) fn transpose(&mut self, x: ValueId, permutation: &[usize]) -> Result<ValueId> {
        if permutation.iter().copied().eq(0..self.rank(x)) {
            return Ok(x);
        }
        self.apply(Op::Transpose(permutation.into()), &[x])
    }

    #[inline(never)]
    pub(super) fn broadcast(
        &mut self,
        x: ValueId,
        shape: &[usize],
        axes: &[usize],
    ) -> Result<ValueId> {
        if *self.shape(x) == *shape && axes.iter().copied().eq(0..shape.len()) {
            return Ok(x);
        }
        self.apply(Op::Broadcast { shape: shape.into(), axes: axes.into() }, &[x])
    }

    /// Broadcasts `x` to the shape of `like`, which may be symbolic.
    #[inline(never)]
    pub(super) fn broadcast_like(
        &mut self,
        x: ValueId,
        like: ValueId,
        axes: &[usize],
    ) -> Result<ValueId> {
        let ty = self.ty(like).with_dtype(self.dtype(x));
        if ty.is_static() {
            return self.broadcast(x, ty.shape(), axes);
        }
        let sizes = self.sizes(like)?;
        let shape = self.concatenate(&sizes, 0)?;
        let op =
            Dynamic { kind: DynamicKind::Broadcast { axes: axes.into() }, results: [ty].into() };
        self.apply(Op::Dynamic(Box::new(op)), &[x, shape])
    }

    /// The size of each axis, as an `i32[1]`.
    pub(super) fn sizes(&mut self, x: ValueId) -> Result<Ids> {
        let axes = 0..self.rank(x);
        let size = |axis| {
            let size = self.apply(Op::DimensionSize { axis }, &[x])?;
            self.reshape(size, &[1])
        };
        axes.map(size).collect()
    }

    #[inline(never)]
    pub(super) fn concatenate(&mut self, parts: &[ValueId], axis: usize) -> Result<ValueId> {
        self.apply(Op::Concatenate { axis }, parts)
    }

    /// `x[..., start:limit:stride, ...]` along `axis`.
    #[inline(never)]
    pub(super) fn slice_axis(
        &mut self,
        x: ValueId,
        axis: usize,
        range: SliceAxis,
    ) -> Result<ValueId> {
        self.size(x, axis)?;
        let whole = |&limit| SliceAxis { start: 0, limit, stride: 1 };
        let mut axes: Box<[_]> = self.shape(x).iter().map(whole).collect();
        if std::mem::replace(&mut axes[axis], range) == range {
            return Ok(x);
        }
        self.apply(Op::Slice(axes), &[x])
    }

    #[inline(never)]
    pub(super) fn narrow(
        &mut self,
        x: ValueId,
        axis: usize,
        start: usize,
        limit: usize,
    ) -> Result<ValueId> {
        self.slice_axis(x, axis, SliceAxis { start, limit, stride: 1 })
    }

    /// An elementwise op whose operands broadcast as NumPy's do.
    pub(super) fn elementwise(
        &mut self,
        op: impl Into<Elementwise>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        self.broadcasting(op.into(), operands)
    }

    #[inline(never)]
    fn broadcasting(&mut self, op: Elementwise, operands: &[ValueId]) -> Result<ValueId> {
        let mut operands = Ids::from_slice(operands);
        self.align(&mut operands)?;
        self.apply(op, &operands)
    }

    /// Broadcasts `operands` to one shape, as NumPy does: axes are matched from the last.
    #[inline(never)]
    pub(super) fn align(&mut self, operands: &mut [ValueId]) -> Result<()> {
        let rank = operands.iter().map(|&x| self.rank(x)).max().unwrap_or(0);
        let mut shape = Dims::from_elem(1, rank);
        for &x in &*operands {
            let sizes = self.builder.ty(x).shape().iter().rev();
            for (size, &given) in shape.iter_mut().rev().zip(sizes).filter(|(_, size)| **size != 1)
            {
                *size = given;
            }
        }
        let symbolic = operands.iter().copied().find(|&x| self.shape(x).contains(&DYNAMIC));
        for x in operands {
            let axes: Dims = (rank - self.rank(*x)..rank).collect();
            *x = match symbolic {
                None => self.broadcast(*x, &shape, &axes)?,
                Some(like) if axes.len() < rank => self.broadcast_like(*x, like, &axes)?,
                Some(_) => *x,
            };
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, x: ValueId) -> Result<ValueId> {
        self.apply(op, &[x])
    }

    pub(super) fn binary(
        &mut self,
        op: impl Into<Elementwise>,
        lhs: ValueId,
        rhs: impl Into<Operand>,
    ) -> Result<ValueId> {
        self.binary_of(op.into(), lhs, rhs.into())
    }

    #[inline(never)]
    fn binary_of(&mut self, op: Elementwise, lhs: ValueId, rhs: Operand) -> Result<ValueId> {
        let rhs = self.operand_like(rhs, lhs)?;
        self.elementwise(op, &[lhs, rhs])
    }

    pub(super) fn operand_like(
        &mut self,
        operand: impl Into<Operand>,
        like: ValueId,
    ) -> Result<ValueId> {
        match operand.into() {
            Operand::Value(value) => Ok(value),
            Operand::Number(number) => self.scalar(self.dtype(like), number),
        }
    }

    /// The complex conjugate. A real number is its own.
    #[inline(never)]
    pub(super) fn conjugate(&mut self, x: ValueId) -> Result<ValueId> {
        if !self.dtype(x).is_complex() {
            return Ok(x);
        }
        let (real, imaginary) = (self.unary(UnaryOp::Real, x)?, self.unary(UnaryOp::Imag, x)?);
        let imaginary = self.unary(UnaryOp::Negate, imaginary)?;
        self.apply(BinaryOp::Complex, &[real, imaginary])
    }

    /// Reduces `axes` with `op`, starting from its identity.
    #[inline(never)]
    pub(super) fn reduce(&mut self, op: BinaryOp, x: ValueId, axes: &[usize]) -> Result<ValueId> {
        let dtype = self.dtype(x);
        let (initial, combiner) =
            (self.scalar(dtype, identity(op, dtype))?, self.combiner(op, dtype)?);
        Ok(self.push(Op::Reduce(axes.into()), &[x, initial], &[combiner])?[0])
    }

    /// Converts the operands of a product to one type. For floats it holds both exactly, and
    /// otherwise it is the result's.
    pub(super) fn unify(&mut self, operands: [ValueId; 2], result: DType) -> Result<[ValueId; 2]> {
        let [lhs, rhs] = operands.map(|x| self.dtype(x));
        let common = match (lhs == rhs, lhs.is_float() && rhs.is_float() && result.is_float()) {
            (true, _) => lhs,
            (false, true) => {
                let wider = |a: DType, b: DType| if b.bits() > a.bits() { b } else { a };
                wider(wider(lhs.compute_type(), rhs.compute_type()), result.compute_type())
            }
            (false, false) => result,
        };
        Ok([self.convert(operands[0], common)?, self.convert(operands[1], common)?])
    }

    #[inline(never)]
    pub(super) fn dot(&mut self, dot: DotGeneral, operands: [ValueId; 2]) -> Result<ValueId> {
        let operands = self.unify(operands, dot.dtype)?;
        self.apply(Op::DotGeneral(Box::new(dot)), &operands)
    }

    /// Refuses symbolic dimensions, for an expansion that needs to know the sizes.
    pub(super) fn require_static(&self, operands: &[ValueId]) -> Result<()> {
        match operands.iter().all(|&x| self.builder.ty(x).is_static()) {
            true => Ok(()),
            false => Err(Error::unsupported("it is not supported with symbolic dimensions")),
        }
    }
}

/// The identity of `op`: 0 for a sum, 1 for a product, and so on.
pub(super) fn identity(op: BinaryOp, dtype: DType) -> Number {
    let bits = dtype.bits();
    let (lowest, highest) = match dtype.kind() {
        Kind::Bool | Kind::Unsigned => (Number::Integer(0), Number::Integer((1 << bits) - 1)),
        Kind::Signed => (Number::Integer(-1 << (bits - 1)), Number::Integer((1 << (bits - 1)) - 1)),
        Kind::Float(_) | Kind::Complex(_) => (f64::NEG_INFINITY.into(), f64::INFINITY.into()),
        Kind::StorageOnly(encoding) => encoding.range().map(Number::Float).into(),
    };
    match op {
        BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => Number::Integer(0),
        BinaryOp::Multiply => Number::Integer(1),
        // All ones, in two's complement.
        BinaryOp::And => Number::Integer(-1),
        BinaryOp::Maximum => lowest,
        BinaryOp::Minimum => highest,
        _ => unreachable!("no primitive reduces with {}", op.name()),
    }
}

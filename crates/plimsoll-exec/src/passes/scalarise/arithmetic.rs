//! Fused loops and products, written out for each index.

use plimsoll_ir::op::BinaryOp;
use plimsoll_kernels::{Access, Expr, Loop, Scalar};
use plimsoll_tensor::{Dims, Result};
use smallvec::SmallVec;

use super::stream::Stream;
use crate::graph::{BufferId, Dense, Id, ProductTask};

/// Every index of `shape`, in row-major order.
pub(super) fn indices(shape: &[usize]) -> impl Iterator<Item = Dims> {
    (0..shape.iter().product()).map(|mut rest: usize| {
        let mut index = Dims::from_slice(shape);
        for at in index.iter_mut().rev() {
            (rest, *at) = (rest / *at, rest % *at);
        }
        index
    })
}

pub(super) fn element(access: &Access, index: &[usize]) -> Dense {
    let steps = index.iter().zip(&access.layout.strides).map(|(&at, &stride)| at as isize * stride);
    let start = access.layout.offset.wrapping_add_signed(steps.sum());
    Dense { buffer: BufferId::new(access.buffer), dtype: access.dtype, start, len: 1 }
}

impl Stream<'_, '_> {
    pub(super) fn fused_loop(&mut self, body: &Loop) -> Result<()> {
        for index in indices(&body.shape) {
            let mut values = Vec::<Dense>::with_capacity(body.exprs.len());
            for expr in &body.exprs {
                values.push(match expr {
                    Expr::Load(load) => self.read(element(load, &index))?,
                    Expr::Apply { op, operands, .. } => {
                        let operands = operands.iter().map(|&operand| values[operand]);
                        self.apply(*op, &operands.collect::<SmallVec<[_; 3]>>())?
                    }
                });
            }
            for sink in &body.sinks {
                let value = values[sink.value];
                match sink.reduction {
                    Some(reduction) => {
                        let initial = u64::from_le_bytes(reduction.initial()).into();
                        self.reduce(reduction.op(), initial, value, &sink.to, &body.shape, &index)?;
                    }
                    None => self.write(element(&sink.to, &index), value)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn product(&mut self, product: &ProductTask) -> Result<()> {
        let ProductTask { factors, result, .. } = product;
        let (factors, to) = (factors.each_ref().map(|factor| factor.access()), result.access());
        for index in indices(result.shape()) {
            let mut pair = factors.each_ref().map(|factor| element(factor, &index));
            for factor in &mut pair {
                let stored = self.read(*factor)?;
                *factor = self.convert(stored, to.dtype)?;
            }
            let term = self.apply(BinaryOp::Multiply, &pair)?;
            self.reduce(BinaryOp::Add, 0, term, &to, result.shape(), &index)?;
        }
        Ok(())
    }

    /// Combines `term` into the element of `to` at `index`, which is stored after its last term.
    fn reduce(
        &mut self,
        op: BinaryOp,
        initial: Scalar,
        term: Dense,
        to: &Access,
        shape: &[usize],
        index: &[usize],
    ) -> Result<()> {
        let reduced = || (0..shape.len()).filter(|&axis| to.layout.strides[axis] == 0);
        let place = element(to, index);
        let so_far = match reduced().all(|axis| index[axis] == 0) {
            true => self.immediate(to.dtype, initial)?,
            false => self.read(place)?,
        };
        let combined = self.apply(op, &[so_far, term])?;
        match reduced().all(|axis| index[axis] + 1 == shape[axis]) {
            true => self.write(place, combined),
            false => self.hold(place, combined).map(drop),
        }
    }
}

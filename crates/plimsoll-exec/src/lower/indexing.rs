//! Indexing inside loops, so that an iteration costs what it touches.
//!
//! A general kernel takes dense operands. Copying a transposed input of a scan to make it dense, on
//! each iteration, would make the scan quadratic. Three things prevent that.
//!
//! - A `dynamic_slice` of a transpose or a broadcast is taken from the tensor beneath.
//! - Any other operand that does not change is made dense once, before the loop.
//! - The gradient of `a[i]` is a tensor of zeros with one element set, which JAX adds to an
//!   accumulator. Only that element is added.

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_ir::{Idiom, Node, Op, ValueId};
use plimsoll_tensor::{Dims, Result, TensorType};
use smallvec::SmallVec;

use super::Lowering;
use crate::graph::{Id, StorageClass, View};

/// The most updates that are looked for in the sum that makes an accumulator's next value.
const MOST_UPDATES: usize = 32;

/// Nodes that each write a few elements into a tensor of zeros.
type Updates<'a> = SmallVec<[&'a Node; 4]>;

impl<'a> Lowering<'a, '_> {
    /// As [`dense`](Self::dense), for an operand that is only read. The copy, if one is needed, is
    /// made outside every loop that leaves `view` as it is.
    pub(super) fn dense_operand(&mut self, view: &View) -> Result<View> {
        let class = &self.graph.buffers[view.buffer].class;
        let is_constant = matches!(class, StorageClass::Constant(_));
        // A repeated element costs no memory until it is stored, and so is stored as late as can be.
        let is_worth_moving = !view.is_dense() && view.distinct() > 1;
        let outermost =
            self.loops.iter().find(|open| is_constant || view.buffer.index() < open.first_buffer);
        let Some(before) = outermost.filter(|_| is_worth_moving).map(|open| open.outside) else {
            return self.dense(view);
        };
        let inside = std::mem::replace(&mut self.current, before);
        let dense = self.dense(view);
        self.current = inside;
        dense
    }

    /// `None` unless the operand is a dense tensor with its axes reordered or repeated.
    pub(super) fn dynamic_slice(
        &mut self,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<Option<View>> {
        let (x, starts) = (&operands[0], &operands[1..]);
        let mut stored = x.layout.order();
        stored.retain(|&mut axis| x.stride(axis) != 0);
        let beneath = x.transpose(&stored);
        if x.is_dense() || !beneath.is_dense() {
            return Ok(None);
        }
        // Along an axis that repeats, every start gives the same elements.
        if stored.is_empty() {
            return Ok(Some(x.resized(ty.shape())));
        }
        let sizes: Dims = stored.iter().map(|&axis| ty.shape()[axis]).collect();
        let starts = stored.iter().map(|&axis| starts[axis].clone());
        let operands: Vec<_> = [beneath].into_iter().chain(starts).collect();
        let window = ty.with_shape(&sizes);
        let window = self.general(&Op::DynamicSlice(sizes), &[], &operands, &[&window])?;
        Ok(Some(window[0].broadcast(ty.shape(), &stored)))
    }

    /// The next value of a loop's carry, by updates in place, if the carry starts as zeros and
    /// `next` only adds a few elements to it. The dense sum has been lowered already, and is pruned
    /// if nothing else reads it.
    ///
    /// Leaving out an addition of zero could keep a `-0` that should become `+0`. But a sum that
    /// starts from `+0` is never `-0`, unless it is flushed there from a negative subnormal number.
    pub(super) fn accumulate_in_place(
        &mut self,
        initial: &View,
        [carry, next]: [ValueId; 2],
    ) -> Result<Option<View>> {
        let (mut updates, mut carries) = (Updates::new(), 0);
        let is_sparse =
            self.is_zeros(initial) && self.find_updates(next, carry, &mut updates, &mut carries, 0);
        if !(self.is_fused() && is_sparse && carries == 1 && !updates.is_empty()) {
            return Ok(None);
        }
        let mut sum = self.view_of(carry);
        let ty = sum.ty.clone();
        for node in updates {
            let mut operands: Vec<_> =
                node.operands().iter().map(|&value| self.view_of(value)).collect();
            operands[0] = sum;
            if let Op::DynamicUpdateSlice = node.op() {
                let update = operands.remove(1);
                let slice = Op::DynamicSlice(update.shape().into());
                let old = self.general(&slice, &[], &operands, &[&update.ty])?.remove(0);
                operands.insert(1, self.add(&old, &update)?);
            }
            sum = self.general(node.op(), node.regions(), &operands, &[&ty])?.remove(0);
        }
        Ok(Some(sum))
    }

    /// Whether `value` is a sum of `carry` and of small updates of zeros. Both are noted.
    fn find_updates(
        &self,
        value: ValueId,
        carry: ValueId,
        updates: &mut Updates<'a>,
        carries: &mut usize,
        depth: usize,
    ) -> bool {
        if value == carry {
            *carries += 1;
            return *carries == 1;
        }
        let Some(node) = self.module.producer(value) else { return false };
        let update = match (node.op(), node.operands()) {
            _ if depth.max(updates.len()) == MOST_UPDATES => return false,
            (Op::Elementwise(Elementwise::Binary(BinaryOp::Add)), terms) => {
                return terms
                    .iter()
                    .all(|&term| self.find_updates(term, carry, updates, carries, depth + 1));
            }
            (Op::DynamicUpdateSlice, &[_, update, ..]) => update,
            (Op::Scatter(_), &[_, _, update])
                if self.module.idiom(node.regions()[0]) == Idiom::Binary(BinaryOp::Add) =>
            {
                update
            }
            _ => return false,
        };
        updates.push(node);
        // Three passes over a larger update would cost more than one over the whole.
        let is_small =
            (1..=self.module.ty(value).elements() / 4).contains(&self.module.ty(update).elements());
        is_small && self.is_zeros(&self.view_of(node.operands()[0]))
    }

    fn is_zeros(&self, view: &View) -> bool {
        !view.is_empty()
            && self.known_element(view).is_some_and(|bytes| bytes.iter().all(|&byte| byte == 0))
    }

    pub(super) fn view_of(&self, value: ValueId) -> View {
        self.values[value.index()].clone().unwrap_or_default()
    }
}

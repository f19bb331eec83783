//! Writes one stage of a chain as a `while` over its slices.
//!
//! The loop has a carry for each output. One that keeps the sliced axis gets each slice put in its
//! place. One that is reduced along it gets each slice's part added, or otherwise combined. If the
//! slices do not come out even, a second loop runs once, for the shorter one at the end.

use std::collections::HashMap;

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, Literal};
use plimsoll_ir::{Idiom, Node, NodeId, Op, ValueId};
use plimsoll_tensor::{Allowance, DType, Dims, Result, TensorType};

use super::Choice;
use super::chain::Chain;
use super::cuts::largest_shape;
use super::rewrite::{OPERAND_BYTES, Rewriter, resized};
use super::stages::Stage;

/// An entry of [`Slice::values`].
const SLICE_BYTES: usize = Allowance::hashed::<((ValueId, usize), ValueId)>();

/// A value that a stage makes whole.
struct Output {
    member: NodeId,
    value: ValueId,
    /// For a sum that its readers transpose. It is added up in their order, so that its carry can be
    /// the very buffer that they want.
    order: Option<Dims>,
}

/// The body of a loop, while it is being written.
struct Slice {
    /// The slice is `size` of the chain's `units`, from the unit that the `counter` has.
    counter: ValueId,
    size: usize,
    units: usize,
    zero: ValueId,
    /// The slices so far of old values, by the axis.
    values: HashMap<(ValueId, usize), ValueId>,
}

impl Slice {
    fn shape(&self, whole: &[usize], axis: usize) -> Dims {
        let mut shape = Dims::from_slice(whole);
        shape[axis] = whole[axis] / self.units * self.size;
        shape
    }
}

impl Rewriter<'_, '_> {
    pub(super) fn stage(
        &mut self,
        Choice { chain, offer, .. }: &Choice,
        stage: &Stage,
    ) -> Result<()> {
        let (flow, old) = (self.flow, self.flow.module);
        let before = self.budget.allowance.bytes();
        let (mut outputs, mut carries) = (Vec::new(), Vec::new());
        for &member in &stage.outputs {
            for value in old.node(member).results().iter().filter(|&value| flow.is_used(value)) {
                self.budget.charge(2 * OPERAND_BYTES)?;
                let is_sum = chain.members[&member].result.is_none();
                let is_product = super::chain::is_product(old.node(member));
                let order = flow.needed.order(value).filter(|_| is_sum && is_product).cloned();
                let output = Output { member, value, order };
                carries.push(self.start(chain, &output)?);
                outputs.push(output);
            }
        }
        let even = chain.units / offer.size * offer.size;
        for (first, end, size) in [(0, even, offer.size), (even, chain.units, chain.units - even)] {
            if first < end && !outputs.is_empty() {
                carries = self.slice_loop(chain, stage, &outputs, &carries, [first, end, size])?;
            }
        }
        for (Output { member, value, order }, mut carry) in outputs.into_iter().zip(carries) {
            self.locate(old.node(member))?;
            if let Some(order) = order {
                let mut back = order.clone();
                order.iter().enumerate().for_each(|(place, &axis)| back[axis] = place);
                carry = self.new.apply(Op::Transpose(back), &[carry])?;
            }
            let whole = self.convert(carry, old.ty(value).dtype())?;
            self.define([value].into_iter(), [whole]);
        }
        self.budget.allowance.set(before)?;
        Ok(())
    }

    /// The first value of an output's carry.
    fn start(&mut self, chain: &Chain, output: &Output) -> Result<ValueId> {
        let (node, ty) = (self.flow.module.node(output.member), self.flow.module.ty(output.value));
        self.locate(node)?;
        match (chain.members[&output.member].result, node.op()) {
            (Some(_), _) => self.zeros(ty.clone()),
            (None, Op::Scatter(_)) => self.whole(node.operands()[0]),
            (None, Op::Reduce(_)) if self.combiner(node) != BinaryOp::Add => {
                let initial = self.whole(node.operands()[1])?;
                self.new.apply(
                    Op::Broadcast { shape: ty.shape().into(), axes: Box::default() },
                    &[initial],
                )
            }
            (None, _) => {
                let order = output.order.clone().unwrap_or_else(|| (0..ty.rank()).collect());
                let shape: Dims = order.iter().map(|&axis| ty.shape()[axis]).collect();
                self.zeros(TensorType::new(sum_type(ty.dtype()), shape))
            }
        }
    }

    /// A loop over the units from `first` to `end`, `size` at a time. It returns the carries.
    fn slice_loop(
        &mut self,
        chain: &Chain,
        stage: &Stage,
        outputs: &[Output],
        starts: &[ValueId],
        [first, end, size]: [usize; 3],
    ) -> Result<Vec<ValueId>> {
        let old = self.flow.module;
        let starts = [&[self.integer(first)?], starts].concat();
        let types: Vec<_> = starts.iter().map(|&start| self.new.ty(start).clone()).collect();

        let counter = self.new.begin_region(&types)?.at(0);
        let limit = self.integer(end)?;
        let goes_on = self.new.apply(Direction::Lt, &[counter, limit])?;
        let condition = self.new.end_region(&[goes_on])?;

        let mut carries: Vec<_> = self.new.begin_region(&types)?.iter().collect();
        self.open += 1;
        let (zero, values) = (self.integer(0)?, HashMap::new());
        let mut slice = Slice { counter: carries[0], size, units: chain.units, zero, values };
        let mut outputs = outputs.iter().zip(&mut carries[1..]).peekable();
        for &id in &stage.body {
            self.budget.poll()?;
            let (node, cut) = (old.node(id), &chain.members[&id]);
            let mut operands = Vec::with_capacity(node.operands().len());
            for (position, &operand) in node.operands().iter().enumerate() {
                operands.push(match cut.operand(position) {
                    Some(axis) => self.slice_of(&mut slice, operand, axis)?,
                    None => self.whole(operand)?,
                });
            }
            if let Some(axis) = cut.result {
                self.keep_apart(&mut slice, node, &operands, axis)?;
            }
            while let Some((output, carry)) = outputs.next_if(|(output, _)| output.member == id) {
                *carry = match cut.result {
                    None => self.combine(node, &operands, output, *carry)?,
                    Some(axis) => {
                        let starts = self.starts(&slice, old.ty(output.value).shape(), axis)?;
                        let part = slice.values[&(output.value, axis)];
                        self.new.apply(
                            Op::DynamicUpdateSlice,
                            &[&[*carry, part], &starts[..]].concat(),
                        )?
                    }
                };
            }
        }
        let step = self.integer(size)?;
        carries[0] = self.new.apply(BinaryOp::Add, &[carries[0], step])?;
        self.open -= 1;
        let body = self.new.end_region(&carries)?;
        self.note_loop(body, (end - first) / size)?;
        Ok(self.new.push(Op::While, &starts, &[condition, body])?.iter().skip(1).collect())
    }

    /// Computes one slice of the results of `node`, along their `axis`.
    fn keep_apart(
        &mut self,
        slice: &mut Slice,
        node: &Node,
        operands: &[ValueId],
        axis: usize,
    ) -> Result<()> {
        let whole = largest_shape(self.flow.module, node);
        let shape = slice.shape(whole, axis);
        let op = resized(node.op(), &shape)?;
        self.reshaping = (op == Op::While).then(|| [whole.into(), shape]);
        let results = self.push_like(node, op, operands)?;
        self.reshaping = None;
        self.budget.charge(results.len() * SLICE_BYTES)?;
        slice.values.extend(node.results().iter().map(|old| (old, axis)).zip(results.iter()));
        Ok(())
    }

    /// `carry`, with one slice's part of the reduction, product or scatter that is `node`.
    fn combine(
        &mut self,
        node: &Node,
        operands: &[ValueId],
        output: &Output,
        carry: ValueId,
    ) -> Result<ValueId> {
        let dtype = self.new.ty(carry).dtype();
        let mut op = node.op().clone();
        match &mut op {
            Op::Scatter(_) => {
                return Ok(self.push_like(node, op, &[&[carry], &operands[1..]].concat())?.at(0));
            }
            Op::DotGeneral(dot) => dot.dtype = dtype,
            Op::Convolution(convolution) => convolution.dtype = dtype,
            _ => {}
        }
        let mut part =
            if dtype == self.flow.module.ty(output.value).dtype() || node.regions().is_empty() {
                self.push_like(node, op, operands)?.at(0)
            } else {
                self.locate(node)?;
                let scalar = TensorType::scalar(dtype);
                let terms = self.new.begin_region([&scalar, &scalar])?;
                let sum = self.new.apply(BinaryOp::Add, &[terms.at(0), terms.at(1)])?;
                let adds = self.new.end_region(&[sum])?;
                let wide = [self.convert(operands[0], dtype)?, self.zeros(scalar)?];
                self.new.push(op, &wide, &[adds])?.at(0)
            };
        if let Some(order) = &output.order {
            part = self.new.apply(Op::Transpose(order.clone()), &[part])?;
        }
        self.new.apply(self.combiner(node), &[carry, part])
    }

    /// The op that joins two parts of what `node` reduces.
    fn combiner(&self, node: &Node) -> BinaryOp {
        match node.regions().first().map(|&region| self.flow.module.idiom(region)) {
            Some(Idiom::Binary(op)) => op,
            _ => BinaryOp::Add,
        }
    }

    /// The slice of `value` along `axis`. A view of a slice costs less than a slice of a view, and
    /// a formula is made in the size that is wanted.
    fn slice_of(&mut self, slice: &mut Slice, value: ValueId, axis: usize) -> Result<ValueId> {
        if let Some(&known) = slice.values.get(&(value, axis)) {
            return Ok(known);
        }
        let (flow, ty) = (self.flow, self.flow.module.ty(value));
        let shape = slice.shape(ty.shape(), axis);
        let formula = flow.module.producer(value).filter(|_| flow.is_formula(value));
        let part = match (flow.view(value), flow.axis_beneath(value, axis), formula) {
            (Some((node, operand)), Some(beneath), _) => {
                let operand = match beneath {
                    Some(beneath) => self.slice_of(slice, operand, beneath)?,
                    None => self.whole(operand)?,
                };
                self.locate(node)?;
                match node.op() {
                    Op::Barrier => operand,
                    op => self.new.apply(resized(op, &shape)?, &[operand])?,
                }
            }
            // A slice of the indices along the axis itself is taken from one stored line of them.
            (.., Some(node)) if !matches!(node.op(), Op::Iota { axis: own, .. } if *own == axis) => {
                let mut operands = Vec::with_capacity(node.operands().len());
                for &operand in node.operands() {
                    operands.push(match flow.module.ty(operand).rank() {
                        0 => self.whole(operand)?,
                        _ => self.slice_of(slice, operand, axis)?,
                    });
                }
                self.new.apply(resized(node.op(), &shape)?, &operands)?
            }
            _ => {
                let operands =
                    [vec![self.whole(value)?], self.starts(slice, ty.shape(), axis)?].concat();
                self.new.apply(Op::DynamicSlice(shape), &operands)?
            }
        };
        self.budget.charge(SLICE_BYTES)?;
        slice.values.insert((value, axis), part);
        Ok(part)
    }

    /// Where the slice starts in a tensor of the shape `whole`.
    fn starts(&mut self, slice: &Slice, whole: &[usize], axis: usize) -> Result<Vec<ValueId>> {
        let mut starts = vec![slice.zero; whole.len()];
        starts[axis] = slice.counter;
        if whole[axis] != slice.units {
            let unit = self.integer(whole[axis] / slice.units)?;
            starts[axis] = self.new.apply(BinaryOp::Multiply, &[slice.counter, unit])?;
        }
        Ok(starts)
    }

    fn integer(&mut self, number: usize) -> Result<ValueId> {
        self.new.constant(Literal::splat(
            TensorType::scalar(DType::I32),
            &(number as i32).to_le_bytes(),
        )?)
    }

    fn convert(&mut self, value: ValueId, dtype: DType) -> Result<ValueId> {
        if self.new.ty(value).dtype() == dtype {
            Ok(value)
        } else {
            self.new.apply(Elementwise::Convert(dtype), &[value])
        }
    }
}

/// A narrow float is summed in a wide one and rounded once, in slices as it is when whole.
fn sum_type(dtype: DType) -> DType {
    if dtype.is_narrow_float() { dtype.compute_type() } else { dtype }
}

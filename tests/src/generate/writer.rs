//! The state of a program being written, and the ways in which an op finds its operands.

use std::collections::HashSet;
use std::mem;

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, Literal, PadAxis, SliceAxis};
use plimsoll_ir::{Builder, Location, Op, RegionId, ValueId};
use plimsoll_tensor::{BlobStore, Buffer, DType, Dims, Limits, Owner, Tensor, TensorType};

use super::choices::Choices;
use super::control::Callee;
use super::data::{self, Flavor, WHOLE_BOUND};
use super::{Recipe, Sample};

pub(super) const VALID: &str = "the generator writes only valid programs";
const MAX_STATEMENTS: usize = 120;

pub(super) struct Writer<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) choose: Choices<'a>,
    /// Takes turns with `choose`, so that dead material leaves the live choices alone.
    choose_dead: Choices<'a>,
    pub(super) builder: Builder,
    /// The values in scope, newest last.
    pub(super) visible: Vec<ValueId>,
    /// The values that hold only small whole numbers.
    whole: HashSet<ValueId>,
    pub(super) callees: Vec<Callee>,
    /// How many loops, branches and functions are open.
    pub(super) depth: usize,
    is_dead: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(recipe: &'a Recipe, store: &BlobStore) -> Self {
        Self {
            recipe,
            choose: Choices::new(&recipe.bytes, recipe.max_elements),
            choose_dead: Choices::new(&recipe.dead_material, recipe.max_elements),
            builder: Builder::new(store, &Limits::default()).expect(VALID),
            visible: Vec::new(),
            whole: HashSet::new(),
            callees: Vec::new(),
            depth: 0,
            is_dead: false,
        }
    }

    pub(super) fn program(mut self) -> Sample {
        for _ in 0..self.choose.pick(&[0, 0, 1, 2]) {
            self.function();
        }
        self.dead(Self::function);
        let types: Vec<_> = (0..=self.choose.up_to(3)).map(|_| self.choose.ty()).collect();
        let flavors: Vec<_> = types.iter().map(|_| self.flavor()).collect();
        let tensors = types.iter().zip(&flavors).map(|(ty, &flavor)| {
            Tensor::new(ty.clone(), self.buffer(ty, flavor, Owner::Data)).expect(VALID)
        });
        let inputs = tensors.collect();
        let (stride, first) = (2 + self.choose.up_to(4), self.choose.up_to(2));
        let body = self.region(&types, |this, arguments| {
            for (&argument, flavor) in arguments.iter().zip(flavors) {
                this.whole.extend((flavor == Flavor::Whole).then_some(argument));
            }
            for _ in 0..MAX_STATEMENTS {
                if !this.choose.is_spent() {
                    this.statements(1);
                }
            }
            let (&last, others) = this.visible.split_last().expect("there is an argument");
            others.iter().copied().skip(first).step_by(stride).chain([last]).collect()
        });
        let body = if self.recipe.is_in_a_loop { self.run_twice(body, &types) } else { body };
        Sample { module: self.builder.finish_main(body).expect(VALID), inputs }
    }

    pub(super) fn statements(&mut self, count: usize) {
        for _ in 0..count {
            let line = self.choose.byte();
            let file = if self.is_dead { "dead" } else { "model" };
            let origin = self.builder.origin(&format!("{file}.py:{line}:4")).expect(VALID);
            self.builder.set_location(Location { line: line.into(), origin: Some(origin) });
            let results = match line % 32 {
                0 if line % 64 == 32 => vec![self.through_storage_only()],
                0..11 => vec![self.elementwise()],
                11..18 => vec![self.layout()],
                18..21 => self.indexing(),
                21..25 => self.reduction(),
                25..28 => self.linear(),
                _ => self.control(),
            };
            let fits =
                |&value: &_| self.builder.ty(value).elements() <= 4 * self.recipe.max_elements;
            self.visible.extend(results.into_iter().filter(fits));
            self.dead(|this| this.statements(1));
            self.builder.set_location(Location { line: line.into(), origin: Some(origin) });
        }
    }

    /// Writes something that the live program will never see, if there is dead material left.
    fn dead(&mut self, write: impl FnOnce(&mut Self)) {
        if self.is_dead || self.choose_dead.is_spent() {
            return;
        }
        let (visible, callees) = (self.visible.len(), self.callees.len());
        mem::swap(&mut self.choose, &mut self.choose_dead);
        self.is_dead = true;
        write(self);
        self.is_dead = false;
        mem::swap(&mut self.choose, &mut self.choose_dead);
        self.visible.truncate(visible);
        self.callees.truncate(callees);
    }

    /// A region whose results `write` makes from its parameters.
    pub(super) fn region(
        &mut self,
        parameters: &[TensorType],
        write: impl FnOnce(&mut Self, &[ValueId]) -> Vec<ValueId>,
    ) -> RegionId {
        let outside = self.visible.len();
        let parameters = Vec::from_iter(self.builder.begin_region(parameters).expect(VALID).iter());
        self.visible.extend(&parameters);
        let results = write(self, &parameters);
        self.visible.truncate(outside);
        self.builder.end_region(&results).expect(VALID)
    }

    pub(super) fn ty(&self, value: ValueId) -> TensorType {
        self.builder.ty(value).clone()
    }

    pub(super) fn push(
        &mut self,
        op: Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Vec<ValueId> {
        self.builder.push(op, operands, regions).expect(VALID).iter().collect()
    }

    pub(super) fn apply(&mut self, op: impl Into<Op>, operands: &[ValueId]) -> ValueId {
        let op = op.into();
        let only_moves = matches!(
            op,
            Op::Broadcast { .. }
                | Op::Reshape(_)
                | Op::Transpose(_)
                | Op::Reverse(_)
                | Op::Slice(_)
        );
        let result = self.builder.apply(op, operands).expect(VALID);
        self.whole.extend((only_moves && self.whole.contains(&operands[0])).then_some(result));
        result
    }

    /// Any visible value, but most often a recent one.
    pub(super) fn any(&mut self) -> ValueId {
        let Some(newest) = self.visible.len().checked_sub(1) else {
            let ty = self.choose.ty();
            return self.constant(&ty);
        };
        let reach = if self.choose.one_in(3) { newest } else { newest.min(2) };
        self.visible[newest - self.choose.up_to(reach)]
    }

    /// Any visible value, with an axis added if it has none.
    pub(super) fn any_array(&mut self) -> ValueId {
        let x = self.any();
        if self.ty(x).rank() > 0 { x } else { self.apply(Op::Reshape(Dims::from_elem(1, 1)), &[x]) }
    }

    /// Some value of type `ty`.
    pub(super) fn operand(&mut self, ty: &TensorType) -> ValueId {
        let is_match = |&value: &ValueId| self.builder.ty(value) == ty;
        let matches: Vec<_> = self.visible.iter().rev().copied().filter(is_match).collect();
        match self.choose.up_to(7) {
            0..4 if !matches.is_empty() => self.choose.pick(&matches),
            0 | 4 => self.constant(ty),
            1 | 5 if ty.rank() > 0 => {
                let axes = self.choose.subset(ty.rank() - 1);
                let skip = self.choose.up_to(1);
                let axes: Box<_> = axes.iter().map(|axis| axis + skip).collect();
                let shape = Dims::from_iter(axes.iter().map(|&axis| ty.shape()[axis]));
                let x = self.operand(&ty.with_shape(shape));
                self.apply(Op::Broadcast { shape: ty.shape().into(), axes }, &[x])
            }
            _ => {
                let x = self.any();
                self.coerce(x, ty)
            }
        }
    }

    /// Some value of type `ty` that may be a term of a sum, or a factor of one.
    pub(super) fn term(&mut self, ty: &TensorType) -> ValueId {
        if self.recipe.is_order_free && self.choose.one_in(3) {
            let order = self.choose.permutation(ty.rank());
            let mut shape = Dims::from_slice(ty.shape());
            order.iter().zip(ty.shape()).for_each(|(&from, &size)| shape[from] = size);
            let weight = self.dense(&ty.with_shape(shape), Flavor::Whole);
            return if order.is_sorted() {
                weight
            } else {
                self.apply(Op::Transpose(order), &[weight])
            };
        }
        let x = self.operand(ty);
        self.summable(x)
    }

    /// `x`, cut down to small whole numbers if the order of a sum must not matter.
    pub(super) fn summable(&mut self, x: ValueId) -> ValueId {
        let ty = self.ty(x);
        if !self.recipe.is_order_free
            || self.whole.contains(&x)
            || !ty.dtype().real_part().is_float()
        {
            return x;
        }
        let small = self.convert(x, DType::I8);
        let bound = self.splat(&ty.with_dtype(DType::I8), (WHOLE_BOUND + 1).into());
        let small = self.apply(BinaryOp::Remainder, &[small, bound]);
        self.convert(small, ty.dtype())
    }

    /// `x` with its NaNs made zeros, for ops that would show their payloads.
    pub(super) fn without_nan(&mut self, x: ValueId) -> ValueId {
        let ty = self.ty(x);
        if !ty.dtype().real_part().is_float() {
            return x;
        }
        let (is_number, zero) = (self.apply(Direction::Eq, &[x, x]), self.splat(&ty, 0.0));
        self.apply(Elementwise::Select, &[is_number, x, zero])
    }

    pub(super) fn convert(&mut self, x: ValueId, dtype: DType) -> ValueId {
        if self.ty(x).dtype() == dtype { x } else { self.apply(Elementwise::Convert(dtype), &[x]) }
    }

    /// `x`, converted to one of `dtypes` unless it has one.
    pub(super) fn convert_among(&mut self, x: ValueId, dtypes: &[DType]) -> ValueId {
        if dtypes.contains(&self.ty(x).dtype()) {
            return x;
        }
        let dtype = self.choose.pick(dtypes);
        self.convert(x, dtype)
    }

    /// The elements of `x`, repeated or cut short to make a value of type `ty`.
    pub(super) fn coerce(&mut self, x: ValueId, ty: &TensorType) -> ValueId {
        let mut x = self.convert(x, ty.dtype());
        let (has, needs) = (self.ty(x).elements(), ty.elements());
        if has != needs {
            x = self.apply(Op::Reshape(Dims::from_elem(has, 1)), &[x]);
            if has == 0 {
                let one = self.splat(&ty.with_shape([]), 1.0);
                let padding = PadAxis { low: needs as i64, ..PadAxis::default() };
                x = self.apply(Op::Pad([padding].into()), &[x, one]);
            } else if has < needs {
                let copies = needs.div_ceil(has);
                x = self
                    .apply(Op::Broadcast { shape: [copies, has].into(), axes: [1].into() }, &[x]);
                x = self.apply(Op::Reshape(Dims::from_elem(copies * has, 1)), &[x]);
            }
            x = self
                .apply(Op::Slice([SliceAxis { start: 0, limit: needs, stride: 1 }].into()), &[x]);
        }
        if self.ty(x) == *ty { x } else { self.apply(Op::Reshape(ty.shape().into()), &[x]) }
    }

    pub(super) fn constant(&mut self, ty: &TensorType) -> ValueId {
        if self.choose.one_in(2) {
            let value = self.choose.pick(&[1.0, 0.0, -0.0, -1.0, 2.0, 0.3, f64::NEG_INFINITY]);
            return self.splat(ty, value);
        }
        let flavor = self.flavor();
        self.dense(ty, flavor)
    }

    pub(super) fn splat(&mut self, ty: &TensorType, value: f64) -> ValueId {
        let literal = Literal::splat(ty.clone(), &data::element(ty.dtype(), value));
        self.builder.constant(literal.expect(VALID)).expect(VALID)
    }

    pub(super) fn dense(&mut self, ty: &TensorType, flavor: Flavor) -> ValueId {
        let buffer = self.buffer(ty, flavor, Owner::Constants);
        let literal = Literal::dense(ty.clone(), self.builder.store().intern(buffer).expect(VALID));
        let constant = self.builder.constant(literal.expect(VALID)).expect(VALID);
        self.whole.extend((flavor == Flavor::Whole).then_some(constant));
        constant
    }

    fn flavor(&mut self) -> Flavor {
        self.choose.pick(&[Flavor::Ordinary, Flavor::Whole, Flavor::Ordinary, Flavor::Edges])
    }

    fn buffer(&mut self, ty: &TensorType, flavor: Flavor, owner: Owner) -> Buffer {
        let bytes = data::elements(ty, flavor, self.choose.byte());
        Buffer::copy_of(&bytes, self.builder.store().ledger(), owner).expect(VALID)
    }
}

//! Loops, branches, calls and barriers.

use plimsoll_ir::op::{BinaryOp, Direction};
use plimsoll_ir::{FunctionId, Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Dims, TensorType};

use super::writer::{VALID, Writer};

const MAX_DEPTH: usize = 3;

#[derive(Clone)]
pub(super) struct Callee {
    id: FunctionId,
    parameters: Vec<TensorType>,
    results: Box<[TensorType]>,
}

impl Writer<'_> {
    pub(super) fn control(&mut self) -> Vec<ValueId> {
        if self.choose.up_to(7) == 7 {
            let held = Vec::from_iter((0..=self.choose.up_to(2)).map(|_| self.any()));
            return self.push(Op::Barrier, &held, &[]);
        }
        if self.depth == MAX_DEPTH {
            return vec![self.elementwise()];
        }
        self.depth += 1;
        let results = match self.choose.up_to(5) {
            0 | 1 if !self.callees.is_empty() => self.call(),
            0 | 2 | 3 => self.while_loop(),
            _ => self.case(),
        };
        self.depth -= 1;
        results
    }

    /// Defines a function that those after it may call. No region may be open.
    pub(super) fn function(&mut self) {
        let name = format!("helper{}", self.builder.module().functions().len());
        let id = self.builder.declare_function(&name).expect(VALID);
        let parameters = Vec::from_iter((0..self.choose.up_to(2)).map(|_| self.choose.ty()));
        self.depth += 1;
        let body = self.region(&parameters, |this, _| {
            this.block();
            (0..=this.choose.up_to(1)).map(|_| this.any()).collect()
        });
        self.depth -= 1;
        self.builder.define_function(id, body).expect(VALID);
        let results = self.builder.module().region(body).results().iter().map(|&v| self.ty(v));
        self.callees.push(Callee { id, parameters, results: results.collect() });
    }

    /// A region with the parameters and results of `program`, which it calls in a loop.
    pub(super) fn run_twice(&mut self, program: RegionId, parameters: &[TensorType]) -> RegionId {
        let callee = self.builder.declare_function("program").expect(VALID);
        self.builder.define_function(callee, program).expect(VALID);
        let results = self.builder.module().region(program).results();
        let counter = TensorType::scalar(DType::I32);
        let mut types = Vec::from_iter(results.iter().map(|&result| self.ty(result)));
        let call = Op::Call { callee, results: types.clone().into() };
        types.insert(0, counter.clone());
        self.region(parameters, |this, arguments| {
            let starts = Vec::from_iter(types.iter().map(|ty| this.splat(ty, 0.0)));
            let [one, two] = [1.0, 2.0].map(|number| this.splat(&counter, number));
            let condition = this.region(&types, |this, carries| {
                vec![this.apply(Direction::Ne, &[carries[0], two])]
            });
            let body = this.region(&types, |this, carries| {
                let mut next = this.push(call, arguments, &[]);
                next.insert(0, this.apply(BinaryOp::Add, &[carries[0], one]));
                next
            });
            this.push(Op::While, &starts, &[condition, body]).split_off(1)
        })
    }

    fn block(&mut self) {
        let count = self.choose.up_to(4);
        self.statements(count);
    }

    fn call(&mut self) -> Vec<ValueId> {
        let Callee { id, parameters, results } = self.choose.pick(&self.callees);
        let operands = Vec::from_iter(parameters.iter().map(|ty| self.operand(ty)));
        self.push(Op::Call { callee: id, results }, &operands, &[])
    }

    fn case(&mut self) -> Vec<ValueId> {
        let index = self.operand(&TensorType::scalar(DType::I32));
        let models = Vec::from_iter((0..=self.choose.up_to(1)).map(|_| self.any()));
        let branches = Vec::from_iter((0..self.choose.pick(&[2, 2, 3, 1])).map(|_| {
            self.region(&[], |this, _| {
                this.block();
                models.iter().map(|&model| this.successor(model)).collect()
            })
        }));
        self.push(Op::Case, &[index], &branches)
    }

    /// A value of the type of `old`: itself, an update of it, or any other.
    fn successor(&mut self, old: ValueId) -> ValueId {
        let ty = self.ty(old);
        match self.choose.up_to(4) {
            0 | 1 => {
                let change = self.any();
                let change = self.coerce(change, &ty);
                self.apply(BinaryOp::Add, &[old, change])
            }
            2 => old,
            _ => self.operand(&ty),
        }
    }

    /// `sum` plus zeros that have a few elements set, as in the gradient of `a[index]`.
    fn accumulate(&mut self, sum: ValueId, index: ValueId) -> ValueId {
        let ty = self.ty(sum);
        (0..=self.choose.up_to(1)).fold(sum, |sum, _| {
            let window = Dims::from_iter(ty.shape().iter().map(|size| size.div_ceil(4)));
            let mut operands = vec![self.splat(&ty, 0.0), self.term(&ty.with_shape(window))];
            operands.extend(std::iter::repeat_n(index, ty.rank()));
            let sparse = self.apply(Op::DynamicUpdateSlice, &operands);
            self.apply(BinaryOp::Add, &[sum, sparse])
        })
    }

    /// `table` with one row set from a row of itself or of another value, as in a scan.
    fn scan_row(&mut self, table: ValueId, indices: [ValueId; 2]) -> ValueId {
        let ty = self.ty(table);
        let mut row = Dims::from_slice(ty.shape());
        row[0] = 1;
        let starts = |this: &mut Self| vec![this.choose.pick(&indices); ty.rank()];
        let operands = [vec![self.operand(&ty)], starts(self)].concat();
        let read = self.apply(Op::DynamicSlice(row), &operands);
        self.visible.push(read);
        let operands = [vec![table, self.successor(read)], starts(self)].concat();
        self.apply(Op::DynamicUpdateSlice, &operands)
    }

    fn while_loop(&mut self) -> Vec<ValueId> {
        let counter = TensorType::scalar(DType::I32);
        let mut starts = vec![self.splat(&counter, 0.0)];
        starts.extend((0..=self.choose.up_to(3)).map(|_| self.any()));
        let ordinary = starts.len();
        if self.choose.one_in(3) {
            let model = self.any_array();
            starts.push(self.splat(&self.ty(model), 0.0));
        }
        let types = Vec::from_iter(starts.iter().map(|&start| self.ty(start)));
        let trips = self.choose.pick(&[2.0, 3.0, 1.0, 0.0, 4.0]);
        let trips = self.splat(&counter, trips);
        let condition = self.region(&types, |this, carries| {
            let mut goes_on = this.apply(Direction::Lt, &[carries[0], trips]);
            // A loop that only counts may be unrolled, so every other one has a second condition.
            if this.choose.one_in(2) {
                let also = this.operand(&TensorType::scalar(DType::Bool));
                goes_on = this.apply(BinaryOp::And, &[goes_on, also]);
            }
            vec![goes_on]
        });
        let body = self.region(&types, |this, carries| {
            this.block();
            let one = this.splat(&counter, 1.0);
            let count = this.apply(BinaryOp::Add, &[carries[0], one]);
            let mut next = vec![count];
            next.extend(carries[1..ordinary].iter().map(|&old| {
                let has_rows = this.ty(old).rank() > 0 && this.ty(old).elements() > 0;
                match has_rows && this.choose.one_in(3) {
                    true => this.scan_row(old, [carries[0], count]),
                    false => this.successor(old),
                }
            }));
            next.extend(carries[ordinary..].iter().map(|&sum| this.accumulate(sum, carries[0])));
            next
        });
        self.push(Op::While, &starts, &[condition, body])
    }
}

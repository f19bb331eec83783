//! Calls, branches and loops. Each nested jaxpr is a function, which the op's regions call.

use plimsoll_ir::op::{CustomCall, Direction, Elementwise};
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result, TensorType};

use crate::lower::{Ids, Lowering, MESH, exactly, one, result_type, result_types};
use crate::{Node, Parameter, Parameters, RegionIndex, require};

impl Lowering {
    pub(super) fn call_primitive(
        &mut self,
        node: &Node<'_>,
        region: RegionIndex,
        operands: &[ValueId],
    ) -> Result<Ids> {
        if node.op == "shard_map" {
            let (parameters, results) = self.signature(region)?;
            let is_whole = parameters.iter().eq(node.operands.iter().map(|x| x.ty()))
                && results.iter().eq(node.results.iter().map(|x| x.ty()));
            if !is_whole {
                return Err(Error::unsupported(MESH));
            }
        }
        self.function_of(region, node.parameters.required("name").unwrap_or(node.op))?;
        if matches!(node.op, "remat2" | "checkpoint") {
            let operands = self.behind_barrier(node, operands)?;
            return self.call(region, &operands);
        }
        self.call(region, operands)
    }

    /// The operands of `jax.checkpoint`. In a gradient it repeats the forward pass, and a barrier
    /// keeps the two apart. `prevent_cse` says which operands go through it: all, none or some.
    fn behind_barrier(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let is_true = |flag: Option<&Parameter>| flag == Some(&Parameter::Bool(true));
        let is_held = |&at: &usize| match node.parameters.get("prevent_cse") {
            _ if !is_true(node.parameters.get("differentiated")) => false,
            Some(Parameter::List(flags)) => is_true(flags.get(at)),
            flag => is_true(flag),
        };
        let positions = || (0..operands.len()).filter(is_held);
        let held = self.barrier(&positions().map(|at| operands[at]).collect::<Ids>())?;
        let mut operands = Ids::from_slice(operands);
        positions().zip(held).for_each(|(at, value)| operands[at] = value);
        Ok(operands)
    }

    /// The types of a jaxpr's parameters, its captured constants aside, and of its results.
    fn signature(&mut self, region: RegionIndex) -> Result<(Vec<TensorType>, Vec<TensorType>)> {
        let lowered = self.lowered(region)?;
        let (id, constants) = (lowered.id, lowered.constants.len());
        let body = self.builder.module().region(id);
        let parameters = body.parameters().iter().take(body.parameters().len() - constants);
        let results = body.results().iter().map(|&value| self.ty(value));
        Ok((parameters.map(|value| self.ty(value)).collect(), results.collect()))
    }

    /// Calls a jaxpr with `arguments`, and hands on the constants that it captures.
    pub(super) fn call(&mut self, region: RegionIndex, arguments: &[ValueId]) -> Result<Ids> {
        let (parameters, results) = self.signature(region)?;
        let (needed, given) = (parameters.len(), arguments.len());
        require!(needed == given, "its jaxpr takes {needed} values, not {given}");
        for (needed, &argument) in parameters.iter().zip(arguments) {
            let given = self.builder.ty(argument);
            require!(needed == given, "its jaxpr takes {needed}, not {given}");
        }
        let mut operands = Ids::from_slice(arguments);
        for constant in self.lowered(region)?.constants.clone() {
            operands.push(self.lookup(constant)?);
        }
        let callee = self.function_of(region, "jaxpr")?;
        self.push(Op::Call { callee, results: results.into() }, &operands, &[])
    }

    /// A region that combines two elements of each of `inputs` by calling a jaxpr.
    pub(super) fn combiner_of(
        &mut self,
        jaxpr: RegionIndex,
        inputs: &[ValueId],
    ) -> Result<RegionId> {
        let scalars = inputs.iter().chain(inputs).map(|&x| TensorType::scalar(self.dtype(x)));
        self.region(&scalars.collect::<Vec<_>>(), |this, elements| this.call(jaxpr, elements))
    }

    pub(super) fn foreign_call(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        if !node.parameters.or_default::<&[Parameter]>("attributes")?.is_empty() {
            return Err(Error::unsupported("attributes need StableHLO, which gives their types"));
        }
        let call = CustomCall {
            target: node.parameters.required::<&str>("target_name")?.into(),
            config: Box::default(),
            results: result_types(node),
            has_side_effect: node.parameters.or_default("has_side_effect")?,
        };
        self.push(Op::CustomCall(Box::new(call)), operands, &[])
    }

    pub(super) fn cond(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let (index, arguments) = split(operands, 1)?;
        let branches: Vec<RegionIndex> = node.parameters.required("branches")?;
        // Under `grad` or `scan` the index of `lax.platform_dependent` may come from another jaxpr,
        // where lowering would not see that it is a constant.
        let index = match node.parameters.optional("branches_platforms")? {
            Some(platforms) => self.cpu_branch(platforms, false)?,
            None => self.convert(index[0], DType::I32)?,
        };
        let region = |branch| self.region(&[], |this, _| this.call(branch, arguments));
        let regions = branches.into_iter().map(region).collect::<Result<Vec<_>>>()?;
        self.push(Op::Case, &[index], &regions)
    }

    /// Which of the branches of `lax.platform_dependent` is the CPU's.
    pub(super) fn platform_index(&mut self, node: &Node<'_>) -> Result<ValueId> {
        let platforms: &[Parameter] = node.parameters.required("platforms")?;
        self.cpu_branch(platforms, node.parameters.or_default("has_default")?)
    }

    /// `platforms` has the names for each branch, or `None` for the default. Old releases leave the
    /// default out of the list, and say whether there is one.
    fn cpu_branch(&mut self, platforms: &[Parameter], has_default: bool) -> Result<ValueId> {
        let suits = |names: &Parameter| match names {
            Parameter::List(names) => names.contains(&Parameter::text("cpu")),
            other => *other == Parameter::None,
        };
        let default = has_default.then_some(platforms.len());
        let index = platforms.iter().position(suits).or(default);
        self.scalar(
            DType::I32,
            index.ok_or_else(|| Error::unsupported("it has no branch for the CPU"))?,
        )
    }

    pub(super) fn while_loop(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let given = node.parameters;
        let (test, body) = (given.required("cond_jaxpr")?, given.required("body_jaxpr")?);
        let (test_constants, rest) = split(operands, given.required("cond_nconsts")?)?;
        let (body_constants, carries) = split(rest, given.required("body_nconsts")?)?;
        let holds = |this: &mut Self, carries: &[ValueId]| {
            exactly(&this.call(test, &[test_constants, carries].concat())?)
        };
        // Under `vmap` each member of the batch has its own condition, and keeps its last state.
        let is_batched = self.signature(test)?.1.iter().any(|ty| ty.rank() > 0);
        let types: Vec<_> = carries.iter().map(|&x| self.ty(x)).collect();
        let condition = self.region(&types, |this, carries| {
            let holds = holds(this, carries)?;
            this.formula(holds, |[holds]| if is_batched { holds.any() } else { holds }).map(one)
        })?;
        let step = self.region(&types, |this, carries| {
            let mut next = this.call(body, &[body_constants, carries].concat())?;
            if is_batched {
                let [holds] = holds(this, carries)?;
                let axes: Dims = (0..this.rank(holds)).collect();
                for (next, &old) in next.iter_mut().zip(carries) {
                    let holds = this.broadcast_like(holds, old, &axes)?;
                    *next = this.apply(Elementwise::Select, &[holds, *next, old])?;
                }
            }
            Ok(next)
        })?;
        self.push(Op::While, carries, &[condition, step])
    }

    /// A loop with a counter, which reads a row of each sequence and writes a row of each stack:
    ///
    /// ```text
    /// operands   constants…  carries…  sequences…
    /// results                carries…  stacks…
    /// state      counter     carries…  stacks…
    /// ```
    ///
    /// Releases describe these groups in different ways, but the types tell them anyway: the body
    /// sees a constant or a carry whole, and only one row of the rest.
    pub(super) fn scan(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let given = node.parameters;
        let (body, length): (_, usize) = (given.required("jaxpr")?, given.required("length")?);
        let is_reversed: bool = given.or_default("reverse")?;
        let (parameters, results) = self.signature(body)?;
        let is_whole = |(outer, inner): &(&crate::Value, TensorType)| outer.ty() == inner;
        let carried = node.results.iter().zip(results).take_while(is_whole).count();
        let whole = node.operands.iter().zip(parameters).take_while(is_whole).count();
        require!(carried <= whole, "its results do not match its operands");
        let (constants, rest) = split(operands, whole - carried)?;
        let (carries, sequences) = split(rest, carried)?;

        let counter = if i32::try_from(length).is_ok() { DType::I32 } else { DType::I64 };
        let mut state = one(self.scalar(counter, 0)?);
        state.extend_from_slice(carries);
        for position in carried..node.results.len() {
            state.push(self.full(result_type(node, position)?, 0)?);
        }
        for &x in sequences.iter().chain(&state[1 + carried..]) {
            require!(self.size(x, 0)? == length, "{} does not have {length} rows", self.ty(x));
        }
        if length == 0 {
            return Ok(state[1..].into());
        }

        let types: Vec<_> = state.iter().map(|&x| self.ty(x)).collect();
        let condition = self
            .region(&types, |this, state| this.binary(Direction::Lt, state[0], length).map(one))?;
        let step = self.region(&types, |this, state| {
            let (count, (carries, stacks)) = (state[0], state[1..].split_at(carried));
            let row = match is_reversed {
                true => this.scalar(counter, length - 1).and_then(|last| this.sub(last, count))?,
                false => count,
            };
            let mut arguments = [constants, carries].concat();
            for &sequence in sequences {
                arguments.push(this.row(sequence, row)?);
            }
            let mut next = this.call(body, &arguments)?;
            require!(next.len() == state.len() - 1, "its results do not match its jaxpr's");
            for (value, &stack) in next[carried..].iter_mut().zip(stacks) {
                *value = this.with_row(stack, row, *value)?;
            }
            next.insert(0, this.add(count, 1)?);
            Ok(next)
        })?;
        Ok(self.push(Op::While, &state, &[condition, step])?[1..].into())
    }

    /// `x[index]`.
    pub(super) fn row(&mut self, x: ValueId, index: ValueId) -> Result<ValueId> {
        let mut sizes = self.shape(x);
        sizes[0] = 1;
        let operands = [&[x], &self.row_starts(x, index)?[..]].concat();
        let row = self.apply(Op::DynamicSlice(sizes.clone()), &operands)?;
        self.reshape(row, &sizes[1..])
    }

    /// `x.at[index].set(row)`.
    pub(super) fn with_row(&mut self, x: ValueId, index: ValueId, row: ValueId) -> Result<ValueId> {
        let (needed, given) = (self.shape(x), self.shape(row));
        require!(needed[1..] == *given, "{} is not a row of {}", self.ty(row), self.ty(x));
        let row = self.reshape(row, &[&[1], &given[..]].concat())?;
        let operands = [&[x, row], &self.row_starts(x, index)?[..]].concat();
        self.apply(Op::DynamicUpdateSlice, &operands)
    }

    fn row_starts(&mut self, x: ValueId, index: ValueId) -> Result<Ids> {
        let mut starts = Ids::from_elem(self.operand_like(0, index)?, self.rank(x));
        starts[0] = index;
        Ok(starts)
    }

    /// Of the four jaxprs only `solve` runs. The others serve derivatives.
    pub(super) fn linear_solve(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let lengths: &Parameters = node.parameters.required("const_lengths")?;
        let jaxprs: &Parameters = node.parameters.required("jaxprs")?;
        let (_, rest) = split(operands, lengths.required("matvec")?)?;
        let (_, rest) = split(rest, lengths.required("vecmat")?)?;
        let (constants, rest) = split(rest, lengths.required("solve")?)?;
        let (_, right_side) = split(rest, lengths.required("transpose_solve")?)?;
        self.call(jaxprs.required("solve")?, &[constants, right_side].concat())
    }

    /// The operands after those of the solver serve derivatives.
    pub(super) fn custom_root(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let solver = node.parameters.required("solve_jaxpr")?;
        let (arguments, _) = split(operands, self.signature(solver)?.0.len())?;
        self.call(solver, arguments)
    }
}

fn split(operands: &[ValueId], count: usize) -> Result<(&[ValueId], &[ValueId])> {
    operands.split_at_checked(count).ok_or_else(|| Error::invalid("it has too few operands"))
}

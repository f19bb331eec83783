//! The tensors that training changes and saves: the parameters and the state.

use get_size2::GetSize;
use plimsoll_optim::{Leaf, Leaves};
use plimsoll_tensor::files::Named;
use plimsoll_tensor::{Buffer, DType, Error, Ledger, Owner, Result, Tensor};

use super::masters;
use crate::executor::{Executor, view, view_mut};
use crate::matching::{Matched, Matcher, Role};

#[derive(Debug)]
pub(super) struct Variables {
    params: Vec<Variable>,
    state: Vec<Variable>,
    unused: Vec<Unused>,
    /// Room for the largest narrow gradient as `f32`, which is how the optimizer takes it.
    widened: Option<Tensor>,
}

/// A tensor that lives in the executor, with its gradient or its replacement.
#[derive(Debug)]
struct Variable {
    key: Box<str>,
    argument: usize,
    result: usize,
    /// For a narrow parameter, its [master copy](masters).
    master: Option<Tensor>,
}

/// A tensor that the program never reads, and that is saved with the rest.
#[derive(Debug)]
struct Unused {
    key: Box<str>,
    tensor: Tensor,
    replacement: Option<usize>,
}

impl Variables {
    /// Reads the parameters and the state. `paired` has the result of each of the matcher's tensors.
    pub(super) fn load(
        matcher: &mut Matcher,
        paired: &[Option<usize>],
        executor: &mut Executor<'_>,
        ledger: &Ledger,
    ) -> Result<Self> {
        let mut this =
            Self { params: Vec::new(), state: Vec::new(), unused: Vec::new(), widened: None };
        let all = matcher.tensors();
        // A checkpoint's checksum follows this order, so it may depend on nothing but the keys.
        let mut order: Vec<_> = (0..all.len()).filter(|&at| all[at].role != Role::Data).collect();
        order.sort_unstable_by_key(|&at| (all[at].argument, &all[at].key, at));
        for tensor in order {
            let (given, result) = (&matcher.tensors()[tensor], paired[tensor]);
            if let Some(result) = result {
                check_pair(given, executor, result)?;
            }
            let (key, role) = (given.key.clone(), given.role);
            if let Some((port, result)) = matcher.port_of(tensor).zip(result) {
                let argument = executor.arguments().index_of(port.name())?;
                matcher.read_into(tensor, executor.argument_bytes_mut(argument)?)?;
                let list = if role == Role::Param { &mut this.params } else { &mut this.state };
                let (ty, mut master) = (executor.arguments()[argument].ty(), None);
                if role == Role::Param && ty.dtype().is_narrow_float() {
                    let wide = master.insert(Tensor::zeroed(
                        masters::optimized_type(ty),
                        ledger,
                        Owner::Optimizer,
                    )?);
                    masters::widen(
                        ty.dtype(),
                        executor.inner.argument(argument),
                        wide.as_mut_slice()?,
                    );
                }
                list.push(Variable { key, argument, result, master });
            } else {
                this.unused.push(Unused {
                    key,
                    tensor: matcher.read(tensor)?,
                    replacement: result,
                });
            }
        }
        let largest = this.masters().map(|(_, master)| master.ty()).max_by_key(|ty| ty.elements());
        this.widened =
            largest.map(|ty| Tensor::zeroed(ty.clone(), ledger, Owner::Optimizer)).transpose()?;
        Ok(this)
    }

    /// The most that [`load`](Self::load) keeps for these tensors, beside the executor.
    pub(super) fn most_bytes(matcher: &Matcher) -> usize {
        let tensors = || matcher.tensors().iter().filter(|tensor| tensor.role != Role::Data);
        let narrow = tensors().filter(|it| {
            it.role == Role::Param && it.argument.is_some() && it.ty.dtype().is_narrow_float()
        });
        let masters = Vec::from_iter(
            narrow.map(|it| Buffer::footprint(masters::optimized_type(&it.ty).bytes())),
        );
        let each = tensors().map(|Matched { key, ty, argument, .. }| {
            let own = if argument.is_none() { Buffer::footprint(ty.bytes()) } else { 0 };
            // A list has room for at least four, and may be half empty.
            own + key.len() + 2 * ty.get_heap_size() + 4 * size_of::<Variable>()
        });
        each.chain(masters.iter().max().copied()).chain(masters.iter().copied()).sum()
    }

    /// The key and the master copy of each narrow parameter.
    pub(super) fn masters(&self) -> impl Iterator<Item = (&str, &Tensor)> {
        self.params.iter().filter_map(|param| Some((&*param.key, param.master.as_ref()?)))
    }

    pub(super) fn masters_mut(&mut self) -> impl Iterator<Item = (&str, &mut Tensor)> {
        self.params.iter_mut().filter_map(|param| Some((&*param.key, param.master.as_mut()?)))
    }

    /// Gives the program each narrow parameter's master copy, rounded.
    pub(super) fn round_masters(&mut self, executor: &mut Executor<'_>) -> Result<()> {
        for Variable { argument, master, .. } in &mut self.params {
            if let Some(master) = master {
                let dtype = executor.arguments()[*argument].ty().dtype();
                masters::round(
                    dtype,
                    master.as_mut_slice()?,
                    executor.argument_bytes_mut(*argument)?,
                );
            }
        }
        Ok(())
    }

    /// Every tensor, the parameters first.
    pub(super) fn named<'a>(
        &'a self,
        executor: &'a Executor<'_>,
    ) -> impl Iterator<Item = Named<'a>> {
        let variable =
            self.params.iter().chain(&self.state).map(|&Variable { ref key, argument, .. }| {
                (&**key, executor.arguments()[argument].ty(), executor.inner.argument(argument))
            });
        variable.chain(
            self.unused
                .iter()
                .map(|Unused { key, tensor, .. }| (&**key, tensor.ty(), tensor.bytes())),
        )
    }

    /// Has `fill` write each tensor, given its key.
    pub(super) fn fill(
        &mut self,
        executor: &mut Executor<'_>,
        fill: &mut dyn FnMut(&str, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        for Variable { key, argument, .. } in self.params.iter().chain(&self.state) {
            fill(key, executor.argument_bytes_mut(*argument)?)?;
        }
        self.unused.iter_mut().try_for_each(|unused| fill(&unused.key, unused.tensor.bytes_mut()))
    }

    /// The key of the first parameter whose gradient has a NaN or an infinity.
    pub(super) fn with_non_finite_gradient(&self, executor: &Executor<'_>) -> Option<&str> {
        let found = self.params.iter().find(|param| {
            let dtype = executor.results()[param.result].ty().dtype();
            let mut elements = executor.inner.result(param.result).chunks_exact(dtype.width());
            elements.any(|element| !dtype.read_float(element).is_finite())
        });
        found.map(|param| &*param.key)
    }

    pub(super) fn leaves<'a>(&'a mut self, executor: &'a mut Executor<'static>) -> impl Leaves {
        Gradients { params: &mut self.params, widened: &mut self.widened, executor }
    }

    /// Copies each tensor of state from its result. The executor could replace it in place, but
    /// then a step that is cancelled or not finite would have spoiled the last good state.
    pub(super) fn replace_state(&mut self, executor: &mut Executor<'_>) {
        for state in &self.state {
            let (old, new) = pair(executor, state);
            old.copy_from_slice(new);
        }
        for Unused { tensor, replacement, .. } in &mut self.unused {
            if let Some(result) = *replacement {
                tensor.bytes_mut().copy_from_slice(executor.inner.result(result));
            }
        }
    }

    /// The bytes of the tensors that are not in the executor.
    pub(super) fn own_bytes(&self) -> usize {
        self.own_tensors().map(|tensor| Buffer::footprint(tensor.bytes().len())).sum()
    }

    fn own_tensors(&self) -> impl Iterator<Item = &Tensor> {
        let unused = self.unused.iter().map(|unused| &unused.tensor);
        unused.chain(self.masters().map(|(_, master)| master)).chain(&self.widened)
    }

    pub(super) fn table_bytes(&self) -> usize {
        let variable = self.params.iter().chain(&self.state).map(|variable| variable.key.len());
        let unused = self.unused.iter().map(|unused| unused.key.len());
        let shapes = self.own_tensors().map(|tensor| tensor.ty().get_heap_size());
        (self.params.capacity() + self.state.capacity()) * size_of::<Variable>()
            + self.unused.capacity() * size_of::<Unused>()
            + variable.chain(unused).chain(shapes).sum::<usize>()
    }
}

fn check_pair(given: &Matched, executor: &Executor<'_>, result: usize) -> Result<()> {
    let (Matched { key, ty, role, .. }, port) = (given, &executor.results()[result]);
    if ty == port.ty() {
        return Ok(());
    }
    let what = if *role == Role::Param { "gradient" } else { "replacement" };
    Err(Error::invalid(format!(
        "`{key}` is {ty}, but its {what} `{}` is {}",
        port.name(),
        port.ty()
    )))
}

/// A variable's bytes, to change, and those of its result.
fn pair<'a>(executor: &'a mut Executor<'_>, variable: &Variable) -> (&'a mut [u8], &'a [u8]) {
    let pair = executor.inner.argument_and_result(variable.argument, variable.result);
    pair.expect("a trainer owns its arguments")
}

/// The parameters and their gradients, lent to the optimizer one pair at a time.
struct Gradients<'a> {
    params: &'a mut [Variable],
    widened: &'a mut Option<Tensor>,
    executor: &'a mut Executor<'static>,
}

impl Leaves for Gradients<'_> {
    fn count(&self) -> usize {
        self.params.len()
    }

    fn leaf(&mut self, index: usize) -> Result<Leaf<'_>> {
        let param = &mut self.params[index];
        let dtype = self.executor.results()[param.result].ty().dtype();
        let (params, gradients) = pair(self.executor, param);
        if let Some((master, widened)) = param.master.as_mut().zip(self.widened.as_mut()) {
            let widened = &mut widened.as_mut_slice()?[..master.ty().elements()];
            masters::widen(dtype, gradients, widened);
            return Ok(Leaf::new::<f32>(master.as_mut_slice()?, widened));
        }
        match dtype {
            DType::F32 => Ok(Leaf::new::<f32>(view_mut(params), view(gradients))),
            DType::F64 => Ok(Leaf::new::<f64>(view_mut(params), view(gradients))),
            other => Err(Error::unsupported(format!("{other} cannot be trained"))),
        }
    }
}

//! The tensors that training changes and saves: the parameters and the state.

use get_size2::GetSize;
use plimsoll_optim::{Leaf, Leaves};
use plimsoll_tensor::files::Named;
use plimsoll_tensor::{Buffer, DType, Error, Result, Tensor, TensorType};

use crate::executor::{Executor, view, view_mut};
use crate::matching::{Matched, Matcher, Role};

#[derive(Debug)]
pub(super) struct Variables {
    params: Vec<Variable>,
    state: Vec<Variable>,
    unused: Vec<Unused>,
}

/// A tensor that lives in the executor, with its gradient or its replacement.
#[derive(Debug)]
struct Variable {
    key: Box<str>,
    argument: usize,
    result: usize,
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
    ) -> Result<Self> {
        let mut this = Self { params: Vec::new(), state: Vec::new(), unused: Vec::new() };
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
                list.push(Variable { key, argument, result });
            } else {
                this.unused.push(Unused {
                    key,
                    tensor: matcher.read(tensor)?,
                    replacement: result,
                });
            }
        }
        Ok(this)
    }

    /// The key and the type of each parameter.
    pub(super) fn trained<'a>(
        &'a self,
        executor: &'a Executor<'_>,
    ) -> impl Iterator<Item = (&'a str, TensorType)> {
        self.named(executor).take(self.params.len()).map(|(key, ty, _)| (key, ty.clone()))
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

    pub(super) fn leaves<'a>(&'a self, executor: &'a mut Executor<'static>) -> impl Leaves {
        Gradients { params: &self.params, executor }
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

    pub(super) fn unused_bytes(&self) -> usize {
        self.unused.iter().map(|unused| Buffer::footprint(unused.tensor.bytes().len())).sum()
    }

    pub(super) fn table_bytes(&self) -> usize {
        let variable = self.params.iter().chain(&self.state).map(|variable| variable.key.len());
        let unused =
            self.unused.iter().map(|unused| unused.key.len() + unused.tensor.ty().get_heap_size());
        (self.params.capacity() + self.state.capacity()) * size_of::<Variable>()
            + self.unused.capacity() * size_of::<Unused>()
            + variable.chain(unused).sum::<usize>()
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
    params: &'a [Variable],
    executor: &'a mut Executor<'static>,
}

impl Leaves for Gradients<'_> {
    fn count(&self) -> usize {
        self.params.len()
    }

    fn leaf(&mut self, index: usize) -> Result<Leaf<'_>> {
        let param = &self.params[index];
        let dtype = self.executor.results()[param.result].ty().dtype();
        let (params, gradients) = pair(self.executor, param);
        match dtype {
            DType::F32 => Ok(Leaf::new::<f32>(view_mut(params), view(gradients))),
            DType::F64 => Ok(Leaf::new::<f64>(view_mut(params), view(gradients))),
            other => Err(Error::unsupported(format!("{other} cannot be trained"))),
        }
    }
}

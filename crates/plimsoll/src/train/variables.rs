//! The tensors that training changes and saves: the parameters and the state.

use get_size2::GetSize;
use plimsoll_optim::{Leaf, Leaves};
use plimsoll_tensor::files::Named;
use plimsoll_tensor::{Buffer, DType, Error, Owner, Result, Tensor, TensorType};

use super::supply::{Given, Role, Source, Supply};
use super::wiring::Wiring;
use crate::executor::{view, view_mut};
use crate::{Executor, Runtime};

#[derive(Debug)]
pub(super) struct Variables {
    params: Vec<Bound>,
    state: Vec<Bound>,
    unused: Vec<Unused>,
}

/// A tensor that lives in the executor, with its gradient or its replacement.
#[derive(Debug)]
struct Bound {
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
    /// Moves the parameters and the state out of `supply`.
    pub(super) fn load(
        runtime: &Runtime,
        supply: &mut Supply,
        wiring: &Wiring,
        executor: &mut Executor<'_>,
    ) -> Result<Self> {
        let mut this = Self { params: Vec::new(), state: Vec::new(), unused: Vec::new() };
        let mut all: Vec<_> =
            supply.given.extract_if(.., |given| given.role != Role::Data).collect();
        all.sort_by(|a, b| (a.argument, &a.key).cmp(&(b.argument, &b.key)));
        for given in all {
            let result = wiring.result_of(&given);
            if let Some(result) = result {
                check_pair(&given, executor, result)?;
            }
            let mut read = |bytes: &mut [u8]| match &given.source {
                &Source::File { file, entry } => {
                    supply.files[file].read_into(entry, given.ty.dtype(), bytes)
                }
                Source::Memory(tensor) => {
                    bytes.copy_from_slice(tensor.bytes());
                    Ok(())
                }
            };
            if let Some((index, result)) = given.argument.zip(result) {
                let argument = executor.arguments().index_of(supply.arguments[index].name())?;
                read(executor.argument_bytes_mut(argument)?)?;
                let list =
                    if given.role == Role::Params { &mut this.params } else { &mut this.state };
                list.push(Bound { key: given.key, argument, result });
            } else {
                let mut tensor = Tensor::zeroed(given.ty.clone(), runtime.ledger(), Owner::Data)?;
                read(tensor.bytes_mut())?;
                this.unused.push(Unused { key: given.key, tensor, replacement: result });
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
        let bound =
            self.params.iter().chain(&self.state).map(|&Bound { ref key, argument, .. }| {
                (&**key, executor.arguments()[argument].ty(), executor.inner.argument(argument))
            });
        bound.chain(
            self.unused
                .iter()
                .map(|Unused { key, tensor, .. }| (&**key, tensor.ty(), tensor.bytes())),
        )
    }

    /// Has `fill` write each tensor, given its key.
    pub(super) fn fill(
        &mut self,
        executor: &mut Executor<'_>,
        mut fill: impl FnMut(&str, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        for Bound { key, argument, .. } in self.params.iter().chain(&self.state) {
            fill(key, executor.argument_bytes_mut(*argument)?)?;
        }
        self.unused.iter_mut().try_for_each(|unused| fill(&unused.key, unused.tensor.bytes_mut()))
    }

    /// The key of the first parameter whose gradient has a NaN or an infinity.
    pub(super) fn with_non_finite_gradient(&self, executor: &Executor<'_>) -> Option<&str> {
        let found = self.params.iter().find(|param| {
            let bytes = executor.inner.result(param.result);
            match executor.results()[param.result].ty().dtype() {
                DType::F32 => view::<f32>(bytes).iter().any(|x| !x.is_finite()),
                _ => view::<f64>(bytes).iter().any(|x| !x.is_finite()),
            }
        });
        found.map(|param| &*param.key)
    }

    pub(super) fn leaves<'a>(&'a self, executor: &'a mut Executor<'static>) -> impl Leaves {
        Gradients { params: &self.params, executor }
    }

    /// A copy, and not the executor's own replacement, so that a bad step can be refused first.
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
        let bound = self.params.iter().chain(&self.state).map(|bound| bound.key.len());
        let unused =
            self.unused.iter().map(|unused| unused.key.len() + unused.tensor.ty().get_heap_size());
        (self.params.capacity() + self.state.capacity()) * size_of::<Bound>()
            + self.unused.capacity() * size_of::<Unused>()
            + bound.chain(unused).sum::<usize>()
    }
}

fn check_pair(given: &Given, executor: &Executor<'_>, result: usize) -> Result<()> {
    let (Given { key, ty, role, .. }, port) = (given, &executor.results()[result]);
    if ty == port.ty() {
        return Ok(());
    }
    let what = if *role == Role::Params { "gradient" } else { "replacement" };
    Err(Error::invalid(format!(
        "`{key}` is {ty}, but its {what} `{}` is {}",
        port.name(),
        port.ty()
    )))
}

/// A tensor, to change, and its result.
fn pair<'a>(executor: &'a mut Executor<'_>, bound: &Bound) -> (&'a mut [u8], &'a [u8]) {
    let pair = executor.inner.argument_and_result(bound.argument, bound.result);
    pair.expect("a trainer owns its arguments")
}

struct Gradients<'a> {
    params: &'a [Bound],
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
        Ok(match dtype {
            DType::F32 => Leaf::new::<f32>(view_mut(params), view(gradients)),
            _ => Leaf::new::<f64>(view_mut(params), view(gradients)),
        })
    }
}

//! Choosing an executor's weights, shapes, buffers and requests, by name.

use plimsoll_exec::{Backend, Bindings, Request, Storage};
use plimsoll_tensor::{DYNAMIC, Element, Error, Owner, Result, Tensor, TensorType};

use crate::planning::{Options, Planning};
use crate::{Executor, Inspection, Key, Program, Runtime, Weights, weights};

/// A program reads its symbolic dimensions as `i32`.
const MAX_SYMBOLIC: usize = i32::MAX as usize;

/// The settings of an [`Executor`], from [`Program::binder`].
///
/// Keys find the program's arguments and results as [`Signature`](crate::Signature) describes.
/// Whatever gets no buffer here is allocated. The first mistake is reported by
/// [`bind`](Self::bind).
///
/// ```
/// let text = r#"func.func @main(%count: tensor<i32> loc("count"), %by: tensor<i32> loc("by")) -> tensor<i32> {
///     %next = stablehlo.add %count, %by : tensor<i32>
///     return %next : tensor<i32>
/// }"#;
/// let program = plimsoll::Runtime::new()?.load_from("counter", text.as_bytes())?;
/// let mut counter = program.binder().borrow_argument("by", &[2]).replace("count", 0).bind()?;
/// counter.run()?;
/// counter.run()?;
/// assert_eq!(counter.argument::<i32>("count")?, [4]);
/// # Ok::<(), plimsoll::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Binder<'a> {
    program: Program,
    weights: Vec<Weights>,
    backend: Backend,
    arguments: Vec<Given<'a>>,
    results: Vec<Given<'a>>,
    /// `Replace` has an index into the program's arguments until the weights are known.
    requests: Vec<Request>,
    has_arena: bool,
    mistake: Option<Error>,
}

#[derive(Debug, Default)]
struct Given<'a> {
    ty: Option<TensorType>,
    storage: Option<Storage<'a>>,
}

/// Where an executor's arguments and results will live.
pub(crate) struct Placement<'a> {
    pub(crate) runtime: Runtime,
    pub(crate) bindings: Bindings<'a>,
    /// For each argument of the executor, whether the user has yet to give it a value.
    pub(crate) unset: Box<[bool]>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(program: Program) -> Self {
        Self {
            weights: Vec::new(),
            backend: Backend::default(),
            arguments: program.arguments().iter().map(|_| Given::default()).collect(),
            results: program.results().iter().map(|_| Given::default()).collect(),
            requests: vec![Request::Write; program.results().len()],
            has_arena: true,
            mistake: None,
            program,
        }
    }

    /// Freezes the arguments that these weights' keys find: they may be folded, packed or dropped,
    /// and the executor does not have them. A key that finds no argument is passed over.
    ///
    /// Pass `&weights` to bind them again later. Pass the last handle itself, and each tensor is
    /// freed as soon as it has been packed.
    pub fn weights(mut self, weights: impl Into<Weights>) -> Self {
        self.weights.push(weights.into());
        self
    }

    /// Chooses the backend. The default is [`Backend::Fused`].
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// Gives an argument its shape, which one with symbolic dimensions needs.
    pub fn shape(self, argument: impl Key, shape: impl AsRef<[usize]>) -> Self {
        self.attempt(|this| {
            let index = this.program.arguments().index_of(argument)?;
            this.set_type(index, this.program.arguments()[index].ty().with_shape(shape))
        })
    }

    /// Moves a tensor into the executor as an argument, with no copy.
    pub fn argument(self, argument: impl Key, tensor: Tensor) -> Self {
        self.attempt(|this| {
            let (ty, mut buffer) = (tensor.ty().clone(), tensor.into_buffer());
            this.program.runtime().check_owns("a tensor", buffer.reservation())?;
            buffer.reassign(Owner::Executors);
            let index = this.store_argument(argument, Storage::Owned(buffer))?;
            this.set_type(index, ty)
        })
    }

    /// Has the executor read an argument from the caller's slice, with no copy.
    pub fn borrow_argument<T: Element>(self, argument: impl Key, elements: &'a [T]) -> Self {
        let storage = Storage::Shared(bytemuck::cast_slice(elements));
        self.attempt(|this| this.lend_argument::<T>(argument, storage))
    }

    /// As [`borrow_argument`](Self::borrow_argument), for one that will be changed or replaced.
    pub fn borrow_argument_mut<T: Element>(
        self,
        argument: impl Key,
        elements: &'a mut [T],
    ) -> Self {
        let storage = Storage::Exclusive(bytemuck::cast_slice_mut(elements));
        self.attempt(|this| this.lend_argument::<T>(argument, storage))
    }

    /// Has the executor write a result into the caller's slice, with no copy.
    pub fn borrow_result<T: Element>(self, result: impl Key, elements: &'a mut [T]) -> Self {
        self.attempt(|this| {
            let index = this.program.results().index_of(result)?;
            let port = &this.program.results()[index];
            port.check_element::<T>()?;
            let storage = Storage::Exclusive(bytemuck::cast_slice_mut(elements));
            this.results[index].store(port.name(), storage)
        })
    }

    /// Adds a result to what its buffer holds on each run, as for accumulating gradients.
    pub fn accumulate(self, result: impl Key) -> Self {
        self.attempt(|this| this.request(result, Request::Accumulate))
    }

    /// Drops a result, and the work that only it needs.
    pub fn discard(self, result: impl Key) -> Self {
        self.attempt(|this| this.request(result, Request::Discard))
    }

    /// Has each run replace `argument` with `result`, in place, as for a KV cache. Unless it is
    /// given a value, it starts as zeros.
    pub fn replace(self, argument: impl Key, result: impl Key) -> Self {
        self.attempt(|this| {
            this.request(result, Request::Replace(this.program.arguments().index_of(argument)?))
        })
    }

    /// Allocates no arena: the executor will [run in](Executor::run_in) one that it shares.
    pub fn without_arena(mut self) -> Self {
        self.has_arena = false;
        self
    }

    /// Makes the executor, or says why it would not fit.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) for the first mistake in the settings or for shapes
    /// that the program refuses, and [`OverLimit`](crate::ErrorKind::OverLimit) if it would not fit.
    pub fn bind(self) -> Result<Executor<'a>> {
        let (planning, placement) = self.resolve()?;
        Executor::new(planning.prepare()?, placement)
    }

    /// Says what the executor would hold, without allocating it or packing any weight.
    pub fn inspect(self) -> Result<Inspection> {
        let (planning, placement) = self.resolve()?;
        Inspection::new(&placement.runtime, &planning.draft(&*planning.module()?)?)
    }

    /// The type of each result, as `jax.eval_shape` gives it. Nothing is planned.
    pub fn result_types(self) -> Result<Vec<TensorType>> {
        let module = self.resolve()?.0.module()?;
        Ok(module.results().map(|(_, ty)| ty.clone()).collect())
    }

    /// Checks the settings as a whole, and renumbers the arguments as the executor will have them.
    pub(crate) fn resolve(self) -> Result<(Planning, Placement<'a>)> {
        let Self { program, weights, backend, mut requests, .. } = self;
        self.mistake.map_or(Ok(()), Err)?;
        let frozen = weights::assign(&program, &weights)?;
        let (mut shapes, mut unset, mut bindings) = (Vec::new(), Vec::new(), Bindings::default());
        let mut renumbered = vec![None; frozen.len()];
        for (index, (given, port)) in
            self.arguments.into_iter().zip(program.arguments()).enumerate()
        {
            let (name, ty) = (port.name(), port.ty());
            if frozen[index].is_some() {
                if given.storage.is_some() {
                    return Err(Error::invalid(format!(
                        "`{name}` is given twice, once as a weight"
                    )));
                }
                continue;
            }
            if !ty.is_static() {
                let shapeless = || Error::invalid(format!("`{name}` is {ty}, and needs a shape"));
                shapes.push((index, given.ty.ok_or_else(shapeless)?));
            }
            renumbered[index] = Some(unset.len());
            unset.push(given.storage.is_none());
            if let Some(storage) = given.storage {
                bindings = bindings.argument(unset.len() - 1, storage);
            }
        }
        for request in &mut requests {
            if let Request::Replace(index) = request {
                let name = program.arguments()[*index].name();
                let frozen = || Error::invalid(format!("`{name}` is a weight, and cannot change"));
                *index = renumbered[*index].ok_or_else(frozen)?;
                unset[*index] = false;
            }
        }
        for (index, given) in self.results.into_iter().enumerate() {
            if let Some(storage) = given.storage {
                bindings = bindings.result(index, storage);
            }
        }
        if !self.has_arena {
            bindings = bindings.without_arena();
        }
        let placement =
            Placement { runtime: program.runtime().clone(), bindings, unset: unset.into() };
        Ok((
            Planning { program, weights, options: Options { shapes, backend, requests } },
            placement,
        ))
    }

    fn attempt(mut self, setting: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.mistake.is_none() {
            self.mistake = setting(&mut self).err();
        }
        self
    }

    fn set_type(&mut self, index: usize, ty: TensorType) -> Result<()> {
        let port = &self.program.arguments()[index];
        let name = port.name();
        port.check(&ty)?;
        ty.check(self.program.runtime().limits()).map_err(|error| error.at(format!("`{name}`")))?;
        let mut sizes = port.ty().shape().iter().zip(ty.shape());
        if let Some((_, size)) = sizes.find(|&(&own, &size)| own == DYNAMIC && size > MAX_SYMBOLIC)
        {
            let fault =
                format!("{size} is over the limit of {MAX_SYMBOLIC} for a symbolic dimension");
            return Err(Error::over_limit(format!("`{name}`: {fault}")));
        }
        match &self.arguments[index].ty {
            Some(other) if *other != ty => {
                Err(Error::invalid(format!("`{name}` is given twice, as {other} and as {ty}")))
            }
            _ => {
                self.arguments[index].ty = Some(ty);
                Ok(())
            }
        }
    }

    fn store_argument(&mut self, argument: impl Key, storage: Storage<'a>) -> Result<usize> {
        let index = self.program.arguments().index_of(argument)?;
        self.arguments[index].store(self.program.arguments()[index].name(), storage)?;
        Ok(index)
    }

    fn lend_argument<T: Element>(
        &mut self,
        argument: impl Key,
        storage: Storage<'a>,
    ) -> Result<()> {
        let index = self.store_argument(argument, storage)?;
        self.program.arguments()[index].check_element::<T>()
    }

    fn request(&mut self, result: impl Key, request: Request) -> Result<()> {
        let index = self.program.results().index_of(result)?;
        if ![Request::Write, request].contains(&self.requests[index]) {
            let name = self.program.results()[index].name();
            return Err(Error::invalid(format!("`{name}` is asked for in two ways")));
        }
        self.requests[index] = request;
        Ok(())
    }
}

impl<'a> Given<'a> {
    fn store(&mut self, name: &str, storage: Storage<'a>) -> Result<()> {
        match self.storage.replace(storage) {
            Some(_) => Err(Error::invalid(format!("`{name}` is given twice"))),
            None => Ok(()),
        }
    }
}

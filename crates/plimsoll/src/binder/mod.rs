//! Choosing an executor's weights, shapes, buffers and requests, by name.

mod budget;
mod resolve;

use plimsoll_exec::{Backend, Request, Storage};
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{
    Allowance, DYNAMIC, Demand, Element, Error, Owner, Result, Tensor, TensorType,
};

use self::resolve::Resolved;
use crate::deadline::Deadline;
use crate::executor::Executor;
use crate::inspection::Inspection;
use crate::matching::{Matcher, Role, port_tables};
use crate::program::Program;
use crate::room::Fitting;
use crate::signature::Key;
use crate::weights::Weights;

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
    inputs: Vec<TensorFile>,
    cast: bool,
    deadline: Option<Deadline>,
    backend: Backend,
    arguments: Vec<Setting<'a>>,
    results: Vec<Setting<'a>>,
    dimensions: Vec<(String, usize)>,
    /// `Replace` has an index into the program's arguments until the weights are known.
    requests: Vec<Request>,
    has_arena: bool,
    has_buffers: bool,
    has_state: bool,
    is_profiled: bool,
    pub(crate) fitting: Fitting,
    mistake: Option<Error>,
    /// What the files that the caller keeps open have asked of the ledger.
    open_files: Demand,
    /// The most that reading a tensor from one of them takes, beside the tensor.
    reading_bytes: usize,
    tables: Allowance,
}

/// What the user has said of one argument or result.
#[derive(Debug, Default)]
struct Setting<'a> {
    ty: Option<TensorType>,
    storage: Option<Storage<'a>>,
}

impl Program {
    /// Starts an executor.
    pub fn binder<'a>(&self) -> Binder<'a> {
        self.clone().into_binder()
    }

    /// Starts an executor with this handle. If it is the last, the program is freed before its
    /// constants are packed, so that they never exist twice.
    pub fn into_binder<'a>(self) -> Binder<'a> {
        Binder::new(self)
    }
}

impl<'a> Binder<'a> {
    fn new(program: Program) -> Self {
        // With no room for its tables it has none, and a mistake, so no setting looks for them.
        let (tables, mistake) = match port_tables(&program) {
            Ok(tables) => (tables, None),
            Err(error) => (Allowance::new(program.runtime().ledger(), Owner::Plans), Some(error)),
        };
        let [arguments, results] = [program.arguments(), program.results()]
            .map(|ports| if mistake.is_none() { ports.len() } else { 0 });
        Self {
            inputs: Vec::new(),
            cast: false,
            deadline: None,
            weights: Vec::new(),
            backend: Backend::default(),
            arguments: (0..arguments).map(|_| Setting::default()).collect(),
            results: (0..results).map(|_| Setting::default()).collect(),
            requests: vec![Request::Write; results],
            dimensions: Vec::new(),
            has_arena: true,
            has_buffers: true,
            has_state: true,
            is_profiled: false,
            fitting: Fitting::default(),
            mistake,
            open_files: Demand::default(),
            reading_bytes: 0,
            tables,
            program,
        }
    }

    /// Freezes the arguments that these weights' keys find: they may be folded, packed or dropped,
    /// and the executor does not have them. A key that finds no argument is
    /// [left over](Self::left_over). If every key is, while some argument has no value, these are
    /// taken for the wrong weights and [`bind`](Self::bind) fails.
    ///
    /// Pass `&weights` to bind them again later. Pass the last handle itself, and each tensor is
    /// freed as soon as it has been packed.
    pub fn weights(mut self, weights: impl Into<Weights>) -> Self {
        self.weights.push(weights.into());
        self
    }

    /// Gives the arguments that this file's keys find their shapes and first values. They are not
    /// frozen. Keys that find no argument are treated as those of [`weights`](Self::weights) are.
    pub fn inputs(mut self, file: TensorFile) -> Self {
        self.inputs.push(file);
        self
    }

    /// Whether one of the [`weights`](Self::weights) or the [`inputs`](Self::inputs) that has
    /// another element type is converted, and not refused. Weights are converted anew for each
    /// bind, unless [`Weights::cast_for`] has done it.
    pub fn cast(mut self, cast: bool) -> Self {
        self.cast = cast;
        self
    }

    /// The keys of the weights and of the inputs so far that find no argument.
    pub fn left_over(&self) -> Vec<&str> {
        self.left_over_by_source().into_iter().flat_map(|source| source.left_over).collect()
    }

    /// Has binding, or inspecting, give up at `deadline`.
    pub fn deadline(mut self, deadline: &Deadline) -> Self {
        self.deadline = Some(deadline.clone());
        self
    }

    /// Chooses the backend. The default is [`Backend::Fused`].
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// Gives a symbolic dimension its size, by the name that it had in `jax.export.symbolic_shape`.
    pub fn dimension(mut self, name: &str, size: usize) -> Self {
        self.dimensions.push((name.into(), size));
        self
    }

    /// Gives an argument its shape. Each symbolic dimension needs a size once: from any argument
    /// that has it, or [by its name](Self::dimension).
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

    /// Adds a result to what its buffer holds on each run, as for accumulating gradients. The key
    /// may be that of a whole subtree, such as `result[1]`.
    pub fn accumulate(self, result: impl Key) -> Self {
        self.attempt(|this| this.request_all(result, Request::Accumulate))
    }

    /// Drops a result, or a whole subtree of them, and the work that only it needs.
    pub fn discard(self, result: impl Key) -> Self {
        self.attempt(|this| this.request_all(result, Request::Discard))
    }

    /// Has each run replace `argument` with `result`, in place, as for a KV cache. Unless it is
    /// given a value, it starts as zeros.
    ///
    /// The keys may be those of whole subtrees. With `("cache", "result[1]")`, each argument such
    /// as `cache[0]['k']` is replaced by the result in the same place, `result[1][0]['k']`.
    pub fn replace(self, argument: impl Key, result: impl Key) -> Self {
        self.attempt(|this| {
            let pairs = this.program.replacements(argument, result)?;
            pairs
                .into_iter()
                .try_for_each(|(argument, result)| this.request(result, Request::Replace(argument)))
        })
    }

    /// Allocates no arena: the executor will [run in](Executor::run_in) one that it shares.
    pub fn without_arena(mut self) -> Self {
        self.has_arena = false;
        self
    }

    /// Allocates no buffer for the arguments that results replace: each run will
    /// [borrow a state](crate::Loan::state). One that is given a value here still has its own.
    pub fn without_state(mut self) -> Self {
        self.has_state = false;
        self
    }

    /// Allocates no buffer for any argument or result: each run will [borrow](Executor::lend)
    /// them. One that is given a value or a slice here still has that.
    pub fn without_buffers(mut self) -> Self {
        (self.has_buffers, self.has_state) = (false, false);
        self
    }

    /// Has the executor time each of its kernels, for [`Executor::profile`]. That adds about 50 ns
    /// to each call of a kernel, and their names to the bound.
    pub fn profile(mut self) -> Self {
        self.is_profiled = true;
        self
    }

    /// Makes the executor, or says why it would not fit.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) for the first mistake in the settings or for shapes
    /// that the program refuses, and [`OverLimit`](crate::ErrorKind::OverLimit) if it would not fit.
    pub fn bind(self) -> Result<Executor<'a>> {
        let (prepared, placement) = self.prepare()?;
        Executor::new(prepared, placement)
    }

    /// Says what the executor would hold, without allocating it or packing any weight.
    pub fn inspect(self) -> Result<Inspection> {
        let Resolved { planning, placement, inputs: _inputs, .. } = self.resolve()?;
        Inspection::new(planning, &placement)
    }

    /// The type of each result, as `jax.eval_shape` gives it. Nothing is planned.
    pub fn result_types(self) -> Result<Vec<TensorType>> {
        let resolved = self.resolve()?;
        let module = resolved.planning.module()?;
        Ok(module.results().map(|(_, ty)| ty.clone()).collect())
    }

    /// Leaves room for the buffers of the arguments that `executor` replaces. For each, it returns
    /// its index there and its name here.
    pub(crate) fn keeping_state_of(
        mut self,
        executor: &Executor<'_>,
    ) -> Result<(Self, Vec<(usize, String)>)> {
        executor.check_owner(self.program.runtime())?;
        self.mistake.take().map_or(Ok(()), Err)?;
        let mut kept = Vec::new();
        for old in executor.replaced() {
            let port = &executor.arguments()[old];
            let found = self.program.arguments().find_path(port.name());
            let Some(index) = found.filter(|&at| self.requests.contains(&Request::Replace(at)))
            else {
                let name = port.name();
                let message =
                    format!("`{name}` cannot be kept: the new binder does not replace it");
                return Err(Error::invalid(message));
            };
            self.set_type(index, port.ty().clone())?;
            self.store_argument(index, Storage::Absent)?;
            kept.push((old, self.program.arguments()[index].name().into()));
        }
        Ok((self, kept))
    }

    /// Applies a setting, unless an earlier one has failed.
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

    fn request_all(&mut self, results: impl Key, request: Request) -> Result<()> {
        let leaves = self.program.results().subtree(results)?;
        leaves.into_iter().try_for_each(|index| self.request(index, request))
    }

    fn request(&mut self, index: usize, request: Request) -> Result<()> {
        if ![Request::Write, request].contains(&self.requests[index]) {
            let name = self.program.results()[index].name();
            return Err(Error::invalid(format!("`{name}` is asked for in two ways")));
        }
        self.requests[index] = request;
        Ok(())
    }
}

impl<'a> Executor<'a> {
    /// Becomes the executor that `binder` describes: other shapes, weights, a backend or another
    /// program of the same runtime. After a failure it is as it was.
    ///
    /// Arguments must be given again, and **those that results replace start as zeros again**. To
    /// carry them over, use [`rebind_keeping_state`](Self::rebind_keeping_state) or a
    /// [`State`](crate::State).
    pub fn rebind(&mut self, binder: Binder<'a>) -> Result<()> {
        self.check_owner(binder.program.runtime())?;
        let (prepared, placement) = binder.prepare()?;
        self.replace(prepared, placement, &[])
    }
}

impl Matcher {
    /// Gives `binder` the shape of every tensor that found an argument, and tells it of the files,
    /// which stay open until their tensors have been read.
    #[doc(hidden)]
    pub fn give_shapes<'a>(&self, mut binder: Binder<'a>) -> Binder<'a> {
        (binder.open_files, binder.reading_bytes) = (self.opening(), self.reading_bytes());
        for (index, (_, tensor)) in self.arguments().enumerate() {
            // A batch of data is shorter than its file, and the trainer gives its shape.
            if let Some(tensor) = tensor.filter(|tensor| tensor.role != Role::Data) {
                binder = binder.shape(index, tensor.ty.shape());
            }
        }
        binder
    }

    /// Streams the tensors that were given as inputs into the executor's own buffers.
    #[doc(hidden)]
    pub fn read_inputs(&mut self, executor: &mut Executor<'_>) -> Result<()> {
        for (tensor, name) in self.names_with_role(Role::Input) {
            self.read_into(tensor, executor.argument_bytes_mut(&name)?)?;
        }
        Ok(())
    }
}

impl<'a> Setting<'a> {
    fn store(&mut self, name: &str, storage: Storage<'a>) -> Result<()> {
        match self.storage.replace(storage) {
            Some(_) => Err(Error::invalid(format!("`{name}` is given twice"))),
            None => Ok(()),
        }
    }
}

//! The runtime: one memory limit, one pool of threads and one pair of caches.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::thread;

use plimsoll_compact::Compactor;
use plimsoll_exec::{CustomCall, CustomCalls};
use plimsoll_ir::Module;
use plimsoll_sync::{Owner, Pool, Subnormals, Usage, Watch};
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{
    BlobStore, Element, Error, Ledger, Limits, Reservation, Result, Tensor, TensorType,
};

use crate::caches::{CacheUsage, Caches};

/// Room for thousands of plans of a small model, or some dozens of a large one.
const DEFAULT_CACHE_BUDGET: usize = 64 << 20;
/// The most heap that an idle runtime takes: its ledger, its empty caches and its pool.
const BASE_BYTES: usize = 12 << 10;
/// The heap that each thread of the pool takes.
const THREAD_BYTES: usize = 512;
/// The largest constant that is folded when a program is loaded or bound. Folding a larger one
/// would keep a weight twice.
pub(crate) const FOLD_LIMIT: usize = 64 << 10;

/// Loads programs and weights, and counts everything made from them against one limit.
///
/// Clones share one runtime. Its caches and threads end with their last user.
#[derive(Clone, Debug)]
pub struct Runtime(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) caches: Arc<Caches>,
    pub(crate) store: BlobStore,
    pub(crate) pool: Pool,
    pub(crate) limits: Limits,
    pub(crate) custom_calls: CustomCalls,
    pub(crate) skips_flow_check: bool,
    subnormals: Subnormals,
    reservation: Reservation,
}

/// Sets up a [`Runtime`].
#[derive(Debug)]
#[must_use]
pub struct RuntimeBuilder {
    limits: Limits,
    memory_limit: Option<usize>,
    cache_budget: usize,
    threads: Option<usize>,
    subnormals: Subnormals,
    custom_calls: CustomCalls,
    skips_flow_check: bool,
}

impl RuntimeBuilder {
    /// The most bytes that the runtime may hold. By default there is no limit.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// The most bytes that cached programs and plans may take: 64 MiB by default. They count
    /// against the memory limit too, and give way before anything is refused.
    pub fn cache_budget(mut self, bytes: usize) -> Self {
        self.cache_budget = bytes;
        self
    }

    /// How many threads work on a step, the caller's included: by default, one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// What runs, constant folding and a trainer's optimizer do with subnormal numbers. By default
    /// they are flushed to zero, as in JAX. The calling thread's own mode is never left changed.
    pub fn subnormals(mut self, subnormals: Subnormals) -> Self {
        self.subnormals = subnormals;
        self
    }

    /// Sets every limit. A [`memory_limit`](Self::memory_limit) overrides the one in `limits`.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Gives programs a function to call under the name `target`, as with `jax.ffi.ffi_call`.
    pub fn custom_call(mut self, target: &str, call: impl CustomCall + 'static) -> Self {
        self.custom_calls.register(target, call);
        self
    }

    /// Plans as a release build does, without the check that debug assertions add. No limit counts
    /// that check's tables, so a test of the limit has to leave it out.
    #[doc(hidden)]
    pub fn skip_flow_check(mut self) -> Self {
        self.skips_flow_check = true;
        self
    }

    /// Makes the runtime and starts its threads.
    ///
    /// # Errors
    /// If the number of threads is not from 1 to 1,024, if they cannot be started, or if even an
    /// idle runtime would pass the memory limit.
    pub fn build(self) -> Result<Runtime> {
        let Self { mut limits, custom_calls, subnormals, skips_flow_check, .. } = self;
        limits.memory_bytes = self.memory_limit.unwrap_or(limits.memory_bytes);
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.unwrap_or_else(|| cores().min(Pool::MAX_THREADS));
        if !(1..=Pool::MAX_THREADS).contains(&threads) {
            let message = format!("threads must be from 1 to {}, not {threads}", Pool::MAX_THREADS);
            return Err(Error::invalid(message));
        }
        let ledger = Ledger::new(limits.memory_bytes);
        let reservation = ledger.reserve(Owner::Caches, BASE_BYTES + threads * THREAD_BYTES)?;
        let pool = Pool::new(threads).map_err(|e| Error::from(e).at("cannot start a thread"))?;
        let caches = Caches::new(self.cache_budget, &ledger);
        let store = BlobStore::new(ledger);
        let shared = Shared {
            caches,
            store,
            pool,
            limits,
            custom_calls,
            skips_flow_check,
            subnormals,
            reservation,
        };
        Ok(Runtime(Arc::new(shared)))
    }
}

impl Runtime {
    /// A runtime with no memory limit and a thread for each core.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts from the defaults of [`new`](Self::new).
    pub fn builder() -> RuntimeBuilder {
        RuntimeBuilder {
            limits: Limits::default(),
            memory_limit: None,
            cache_budget: DEFAULT_CACHE_BUDGET,
            threads: None,
            subnormals: Subnormals::default(),
            custom_calls: CustomCalls::default(),
            skips_flow_check: false,
        }
    }

    /// Reads the headers of a safetensors, npz or npy file, whose tensors this runtime will count.
    pub fn open_tensors(&self, path: impl AsRef<Path>) -> Result<TensorFile> {
        TensorFile::open(path, self.ledger(), self.limits())
    }

    /// As [`open_tensors`](Self::open_tensors), for a file in memory, such as `include_bytes!`.
    pub fn open_tensors_from(
        &self,
        name: &str,
        bytes: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<TensorFile> {
        TensorFile::from_bytes(name, bytes, self.ledger(), self.limits())
    }

    /// A tensor with a copy of `elements`, in row-major order.
    ///
    /// # Errors
    /// If the elements do not fill the shape, or would pass the memory limit.
    pub fn tensor<T: Element>(&self, shape: impl AsRef<[usize]>, elements: &[T]) -> Result<Tensor> {
        Tensor::from_slice(shape, elements, self.ledger())
    }

    /// A tensor of zeros, of any element type.
    ///
    /// # Errors
    /// If the type has a symbolic dimension, or would pass a limit.
    pub fn zeros(&self, ty: TensorType) -> Result<Tensor> {
        if !ty.is_static() {
            return Err(Error::invalid(format!("{ty} has a symbolic dimension")));
        }
        ty.check(self.limits())?;
        Tensor::zeroed(ty, self.ledger(), Owner::Data)
    }

    /// The bytes that the runtime holds now, by owner.
    pub fn usage(&self) -> Usage {
        self.ledger().usage()
    }

    /// What the caches hold now, and how often they had the plan that was asked for.
    pub fn cache_usage(&self) -> CacheUsage {
        self.0.caches.usage()
    }

    /// The bytes that the runtime holds with nothing loaded. They are in no executor's bound.
    pub fn idle_bytes(&self) -> usize {
        self.0.reservation.bytes()
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// How many threads work on a step.
    pub fn threads(&self) -> usize {
        self.0.pool.threads()
    }

    /// What is done with subnormal numbers.
    pub fn subnormals(&self) -> Subnormals {
        self.0.subnormals
    }

    /// What counts all that it holds.
    #[doc(hidden)]
    pub fn ledger(&self) -> &Ledger {
        self.0.store.ledger()
    }

    /// Compacts `module`, with whatever `configure` adds to this runtime's settings. Constants are
    /// folded with the arithmetic of a run, so that folding changes no result.
    pub(crate) fn compact(
        &self,
        module: &Module,
        watch: &Watch,
        configure: &dyn Fn(Compactor<'_>) -> Compactor<'_>,
    ) -> Result<Module> {
        watch.check()?;
        let evaluate = |module: &Module, store: &BlobStore, limits: &Limits| {
            plimsoll_exec::evaluate_with(module, store, limits, self.subnormals(), watch)
        };
        configure(Compactor::new(&self.0.store, self.limits(), &evaluate).watch(watch))
            .compact(module)
    }

    /// Refuses what another runtime counts, which would escape this one's limit.
    pub(crate) fn check_owns(&self, what: &str, reservation: &Reservation) -> Result<()> {
        if reservation.ledger().is(self.ledger()) {
            return Ok(());
        }
        Err(Error::invalid(format!("{what} belongs to another runtime")))
    }
}

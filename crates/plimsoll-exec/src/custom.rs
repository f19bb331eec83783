//! Rust functions behind `custom_call` ops.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use get_size2::{GetSize, GetSizeTracker};
use plimsoll_ir::op;
use plimsoll_tensor::{Error, Result, TensorType, Watch};

/// A function that programs call by name. Implement [`run`](Self::run), or else
/// [`prepare`](Self::prepare).
pub trait CustomCall: Send + Sync {
    /// The scratch that [`run`](Self::run) needs here, which becomes part of the plan. This is
    /// also the place to refuse types that the function does not handle.
    fn scratch_bytes(&self, site: &CallSite) -> Result<usize> {
        let _ = site;
        Ok(0)
    }

    /// Does once, while a plan is made, the work that depends only on the site. If it returns a
    /// prepared call, runs use that in place of [`run`](Self::run), and it drops with the plan.
    ///
    /// Making one executor may draft several plans, and so call this several times.
    fn prepare(&self, site: &CallSite) -> Result<Option<Box<dyn PreparedCall>>> {
        let _ = site;
        Ok(None)
    }

    /// Fills `results` from `arguments`, each row-major and aligned to its element type.
    ///
    /// `scratch` is aligned to 64 bytes. It and the results arrive holding anything. An error ends
    /// the run, and a panic passes to its caller; either way the executor can run again. The
    /// thread's floating-point mode is the caller's own, even if the run flushes subnormals.
    fn run(
        &self,
        site: &CallSite,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        scratch: &mut [u8],
    ) -> Result<()> {
        let _ = (site, arguments, results, scratch);
        Err(Error::unsupported("its function implements neither `run` nor `prepare`"))
    }
}

/// A [`CustomCall`] that has been [prepared](CustomCall::prepare) for one site. All executors of a
/// plan share it, so what a run changes belongs in the scratch.
pub trait PreparedCall: Send + Sync {
    /// The heap that it owns. That counts as a part of the plan: in the bound, against the memory
    /// limit and against the cache's budget.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// As [`CustomCall::run`]. Long work should [check](CallContext::check) `context` now and then.
    fn run(
        &self,
        context: &CallContext<'_>,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        scratch: &mut [u8],
    ) -> Result<()>;
}

/// What a [`PreparedCall`] can see of the run that calls it.
#[derive(Debug)]
pub struct CallContext<'a> {
    site: &'a CallSite,
    watch: &'a Watch,
}

impl CallContext<'_> {
    /// The op that is being run.
    pub fn site(&self) -> &CallSite {
        self.site
    }

    /// Fails if the run has been cancelled or has passed its timeout. Return that error.
    pub fn check(&self) -> Result<()> {
        Ok(self.watch.check()?)
    }
}

/// One `custom_call` op of a program.
#[derive(Debug)]
pub struct CallSite {
    target: Box<str>,
    config: Box<str>,
    arguments: Box<[TensorType]>,
    results: Box<[TensorType]>,
}

impl CallSite {
    /// The name that was called.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The op's configuration, as the MLIR attribute that the program has, or empty.
    pub fn config(&self) -> &str {
        &self.config
    }

    /// The arguments' types.
    pub fn arguments(&self) -> &[TensorType] {
        &self.arguments
    }

    /// The results' types.
    pub fn results(&self) -> &[TensorType] {
        &self.results
    }

    fn heap_bytes(&self) -> usize {
        let Self { target, config, arguments, results } = self;
        target.len() + config.len() + arguments.get_heap_size() + results.get_heap_size()
    }
}

/// Custom calls by name.
#[derive(Clone, Debug, Default)]
pub struct CustomCalls(BTreeMap<Arc<str>, Registered>);

/// A function that belongs to its user, and so counts for no plan.
#[derive(Clone)]
struct Registered(Arc<dyn CustomCall>);

impl CustomCalls {
    /// Has `call` stand for `target`, in place of any function that did. A callback into Python
    /// looks for its own name, such as `callback0`, and then for `xla_ffi_python_cpu_callback`.
    pub fn register(&mut self, target: &str, call: impl CustomCall + 'static) {
        self.0.insert(target.into(), Registered(Arc::new(call)));
    }

    fn find(&self, op: &op::CustomCall) -> Option<&Registered> {
        let by_number = op.callback_name().and_then(|name| self.0.get(name.as_str()));
        by_number.or_else(|| self.0.get(&*op.target))
    }

    /// Whether `op` is a print that nobody has asked to see.
    pub(crate) fn skips(&self, op: &op::CustomCall) -> bool {
        op.only_prints() && self.find(op).is_none()
    }

    /// Finds the function that `op` names, and asks it how much scratch it needs there.
    pub(crate) fn resolve(
        &self,
        op: &op::CustomCall,
        arguments: &[&TensorType],
    ) -> Result<BoundCall> {
        let (target, function) = (&op.target, self.find(op).cloned());
        // A callback is often on a library's error branch, so it is missed only if it is reached.
        let callback = op.callback_name();
        if function.is_none() && callback.is_none() {
            let message = format!("no function is registered for the custom call `{target}`");
            return Err(Error::unsupported(message));
        }
        let site = CallSite {
            target: target.clone(),
            config: op.config.clone(),
            arguments: arguments.iter().copied().cloned().collect(),
            results: op.results.clone(),
        };
        let scratch_bytes = function.as_ref().map_or(Ok(0), |it| it.0.scratch_bytes(&site))?;
        let prepared = function.as_ref().map_or(Ok(None), |it| it.0.prepare(&site))?.map(Prepared);
        Ok(BoundCall {
            scratch_bytes,
            function,
            prepared,
            site,
            callback: callback.map(Into::into),
        })
    }
}

/// A function, and one op that calls it.
#[derive(Debug, GetSize)]
pub(crate) struct BoundCall {
    /// Only a callback may have none.
    function: Option<Registered>,
    prepared: Option<Prepared>,
    /// What a message calls it, if it is a callback.
    callback: Option<Box<str>>,
    #[get_size(size_fn = CallSite::heap_bytes)]
    site: CallSite,
    pub(crate) scratch_bytes: usize,
}

impl BoundCall {
    /// A callback has no name that its author would know, so its messages say where it is.
    pub(crate) fn locate(&mut self, place: impl FnOnce() -> String) {
        if let Some(name) = &mut self.callback {
            *name = format!("{}: the Python callback `{name}`", place()).into();
        }
    }

    pub(crate) fn run(
        &self,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        scratch: &mut [u8],
        watch: &Watch,
    ) -> Result<()> {
        let site = &self.site;
        let outcome = match (&self.prepared, &self.function) {
            (Some(call), _) => {
                call.0.run(&CallContext { site, watch }, arguments, results, scratch)
            }
            (None, Some(function)) => function.0.run(site, arguments, results, scratch),
            (None, None) => Err(Error::unsupported(
                "the run reached it, and no Rust function is registered in its place; libraries \
                 such as Equinox call one to report that a check or a solve has failed",
            )),
        };
        outcome.map_err(|error| match &self.callback {
            Some(name) => error.at(name),
            None => error.at(format_args!("the custom call `{}`", self.site.target)),
        })
    }
}

impl GetSize for Registered {}

impl fmt::Debug for Registered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomCall")
    }
}

/// What a function has prepared for one op. Unlike the function, it belongs to the plan.
struct Prepared(Box<dyn PreparedCall>);

impl GetSize for Prepared {
    fn get_heap_size_with_tracker<T: GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        (size_of_val(&*self.0) + self.0.heap_bytes(), tracker)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PreparedCall")
    }
}

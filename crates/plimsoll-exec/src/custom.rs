//! Rust functions behind `custom_call` ops.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_ir::op;
use plimsoll_tensor::{Error, Result, TensorType};

/// A function that programs call by name.
pub trait CustomCall: Send + Sync {
    /// The scratch that [`run`](Self::run) needs here, which becomes part of the plan. This is
    /// also the place to refuse types that the function does not handle.
    fn scratch_bytes(&self, site: &CallSite) -> Result<usize> {
        let _ = site;
        Ok(0)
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
    ) -> Result<()>;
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
    /// Has `call` stand for `target`, in place of any function that did.
    pub fn register(&mut self, target: &str, call: impl CustomCall + 'static) {
        self.0.insert(target.into(), Registered(Arc::new(call)));
    }

    /// Finds the function that `op` names, and asks it how much scratch it needs there.
    pub(crate) fn resolve(
        &self,
        op: &op::CustomCall,
        arguments: &[&TensorType],
    ) -> Result<BoundCall> {
        let target = &op.target;
        let function = self.0.get(&**target).cloned().ok_or_else(|| {
            Error::unsupported(format!("no function is registered for the custom call `{target}`"))
        })?;
        let site = CallSite {
            target: target.clone(),
            config: op.config.clone(),
            arguments: arguments.iter().copied().cloned().collect(),
            results: op.results.clone(),
        };
        Ok(BoundCall { scratch_bytes: function.0.scratch_bytes(&site)?, function, site })
    }
}

/// A function, and one op that calls it.
#[derive(Debug, GetSize)]
pub(crate) struct BoundCall {
    function: Registered,
    #[get_size(size_fn = CallSite::heap_bytes)]
    site: CallSite,
    pub(crate) scratch_bytes: usize,
}

impl BoundCall {
    pub(crate) fn run(
        &self,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        scratch: &mut [u8],
    ) -> Result<()> {
        let outcome = self.function.0.run(&self.site, arguments, results, scratch);
        outcome.map_err(|error| error.at(format_args!("the custom call `{}`", self.site.target)))
    }
}

impl GetSize for Registered {}

impl fmt::Debug for Registered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomCall")
    }
}

//! Rust functions behind `custom_call` ops.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use get_size2::GetSize;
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
    /// the run, and a panic passes to its caller; either way the executor can run again.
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
    pub(crate) target: Box<str>,
    pub(crate) config: Box<str>,
    pub(crate) arguments: Box<[TensorType]>,
    pub(crate) results: Box<[TensorType]>,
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

    pub(crate) fn heap_bytes(&self) -> usize {
        let Self { target, config, arguments, results } = self;
        target.len() + config.len() + arguments.get_heap_size() + results.get_heap_size()
    }
}

/// Custom calls by name.
#[derive(Clone, Debug, Default)]
pub struct CustomCalls(BTreeMap<Arc<str>, Registered>);

/// A function that belongs to its user, and so counts for no plan.
#[derive(Clone)]
pub(crate) struct Registered(pub(crate) Arc<dyn CustomCall>);

impl CustomCalls {
    /// Has `call` stand for `target`, in place of any function that did.
    pub fn register(&mut self, target: &str, call: impl CustomCall + 'static) {
        self.0.insert(target.into(), Registered(Arc::new(call)));
    }

    pub(crate) fn find(&self, target: &str) -> Result<Registered> {
        self.0.get(target).cloned().ok_or_else(|| {
            Error::unsupported(format!("no function is registered for the custom call `{target}`"))
        })
    }
}

impl GetSize for Registered {}

impl fmt::Debug for Registered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomCall")
    }
}

//! What a plan takes, gives and holds.

use get_size2::GetSize;
use plimsoll_ir::{Module, Port};
use plimsoll_tensor::TensorType;

use crate::Request;

/// A plan's signature, and the bytes that an executor of it holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    pub(crate) arguments: Box<[(Port, TensorType)]>,
    pub(crate) results: Box<[(Port, TensorType)]>,
    pub(crate) requests: Box<[Request]>,
    /// The plan itself: its steps and their kernels.
    pub plan_bytes: usize,
    /// Its constants, each layout of each counted once.
    pub constant_bytes: usize,
    /// The arguments, whether the executor owns or borrows them.
    pub argument_bytes: usize,
    /// The results that have buffers of their own, likewise.
    pub result_bytes: usize,
    /// The arena: intermediate values and scratch.
    pub arena_bytes: usize,
    /// The most scratch that one kernel has in the arena, for all its threads.
    pub scratch_bytes: usize,
    /// The most bytes of the arena that are alive at once, which is the least that it could be.
    pub peak_live_bytes: usize,
    /// An executor's own tables.
    pub executor_bytes: usize,
}

impl Summary {
    /// The arguments, in order.
    pub fn arguments(&self) -> &[(Port, TensorType)] {
        &self.arguments
    }

    /// The results, in order.
    pub fn results(&self) -> &[(Port, TensorType)] {
        &self.results
    }

    /// What a run does with each result.
    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    /// The most bytes that one executor holds, with its plan and constants.
    pub fn bound_bytes(&self) -> usize {
        let shared = [self.plan_bytes, self.constant_bytes];
        let own = [self.argument_bytes, self.result_bytes, self.arena_bytes, self.executor_bytes];
        shared.into_iter().chain(own).fold(0, usize::saturating_add)
    }

    /// The most heap that one for `module` takes, with the lists that check its requests.
    pub(crate) fn most_bytes(module: &Module) -> usize {
        let fixed = size_of::<(Port, TensorType)>() + 2 * size_of::<Request>() + 1;
        let ports = module.arguments().chain(module.results());
        ports.map(|(port, ty)| fixed + port.name.len() + 2 * ty.get_heap_size()).sum()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let ports = self.arguments.iter().chain(&self.results);
        let each = ports.map(|pair| size_of_val(pair) + pair.0.name.len() + pair.1.get_heap_size());
        each.sum::<usize>() + size_of_val(&*self.requests)
    }

    /// The bytes of each result's own buffer.
    pub(crate) fn result_lens(&self) -> impl Iterator<Item = usize> + Clone {
        let has_buffer =
            |request: &Request| matches!(request, Request::Write | Request::Accumulate);
        let results = self.results.iter().zip(&self.requests);
        results.map(move |((_, ty), request)| if has_buffer(request) { ty.bytes() } else { 0 })
    }
}

//! A finished plan with its names, and the key under which it is cached.

use get_size2::GetSize;
use plimsoll_exec::{Backend, Plan, Request, Summary};
use plimsoll_tensor::{Ledger, Owner, Reservation, Result, TensorType};

use crate::room::Room;
use crate::signature::{Side, Signature};

/// The type of each symbolic argument that is not frozen, by its index in the program.
pub(crate) type Shapes = Vec<(usize, TensorType)>;

/// All that a plan depends on, beyond its program, its weights and its runtime.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlanKey {
    pub(crate) shapes: Shapes,
    pub(crate) backend: Backend,
    pub(crate) requests: Vec<Request>,
    pub(crate) is_profiled: bool,
}

impl GetSize for PlanKey {
    fn get_heap_size_with_tracker<T: get_size2::GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        (self.shapes.get_heap_size() + size_of_val(&*self.requests), tracker)
    }
}

/// What the cache keeps, and executors of the same shapes share.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub(crate) plan: Plan,
    pub(crate) signatures: Signatures,
    /// What it holds, with the handles that were kept when it was made.
    pub(crate) held_bytes: usize,
    /// What the bind that made it needed of the limit.
    pub(crate) needed_bytes: usize,
}

/// A plan's key in the cache. One that was fitted is also known by the room that it was fitted to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FittedKey(pub(crate) PlanKey, pub(crate) Option<Room>);

impl GetSize for FittedKey {
    fn get_heap_size_with_tracker<T: get_size2::GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        self.0.get_heap_size_with_tracker(tracker)
    }
}

/// The arguments and results of a plan, which has no frozen argument and no symbolic dimension.
#[derive(Debug)]
pub(crate) struct Signatures {
    pub(crate) arguments: Signature,
    pub(crate) results: Signature,
    reservation: Reservation,
}

impl Signatures {
    pub(crate) fn new(ledger: &Ledger, summary: &Summary) -> Result<Self> {
        // They also pay for the `Arc` that holds them, with its two counts.
        let shared = size_of::<Prepared>() + 2 * size_of::<usize>();
        let ports = summary.arguments().iter().chain(summary.results());
        let most: usize = ports.map(|(port, ty)| Signature::most_bytes(&port.name, ty)).sum();
        let mut reservation = ledger.reserve(Owner::Plans, shared + most)?;

        let mut arguments = summary.arguments().iter().map(|(port, ty)| (port, ty));
        let arguments = Signature::new(Side::Arguments, &mut arguments);
        let mut results = summary.results().iter().map(|(port, ty)| (port, ty));
        let results = Signature::new(Side::Results, &mut results);
        reservation.resize(shared + arguments.heap_bytes() + results.heap_bytes())?;
        Ok(Self { arguments, results, reservation })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.reservation.bytes()
    }

    /// What they add to an executor, which also keeps a flag for each argument.
    pub(crate) fn executor_bytes(&self) -> usize {
        self.bytes() + self.arguments.len()
    }

    pub(crate) fn bound_bytes(&self, summary: &Summary) -> usize {
        summary.bound_bytes().saturating_add(self.executor_bytes())
    }
}

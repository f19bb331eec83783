//! A bound program: its buffers by name, and its steps.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use plimsoll_exec::{Bindings, KernelTime, Request, Summary};
use plimsoll_sync::Canceller;
use plimsoll_tensor::{Allowance, Element, Error, Owner, Reservation, Result, files};

use crate::prepared::Prepared;
use crate::runtime::Runtime;
use crate::signature::{Key, Port, Signature};

/// A program with all the memory that it needs to run, from [`Binder::bind`](crate::Binder::bind).
///
/// `'a` is the life of the slices that it borrows, and is `'static` if there are none. Unless it
/// fails, no method allocates but those that rebind, [`new_state`](Self::new_state) and
/// [`save_results`](Self::save_results).
///
/// A method that takes a [`Key`] fails if it finds nothing, if `T` is not the element type, or if
/// the executor was bound [without](crate::Binder::without_buffers) that buffer.
#[derive(Debug)]
pub struct Executor<'a> {
    pub(crate) inner: plimsoll_exec::Executor<'a>,
    pub(crate) prepared: Arc<Prepared>,
    /// Which arguments have had no value yet.
    pub(crate) unset: Box<[bool]>,
    /// Whether none is left, so that a run need not look.
    is_ready: bool,
    pub(crate) reservation: Reservation,
}

/// Where an executor's arguments and results will live.
pub(crate) struct Placement<'a> {
    pub(crate) runtime: Runtime,
    pub(crate) bindings: Bindings<'a>,
    /// For each argument of the executor, whether the user has yet to give it a value.
    pub(crate) unset: Box<[bool]>,
    /// The most that reading an input from its file takes, beside the input.
    pub(crate) reading_bytes: usize,
    /// Counts the binder's tables, until the executor is made.
    pub(crate) tables: Allowance,
}

impl Placement<'_> {
    /// The most that making an executor of this plan, and filling its arguments, will reserve.
    pub(crate) fn bytes_needed(&self, summary: &Summary) -> Result<usize> {
        Ok(self
            .bindings
            .bytes_needed(summary)?
            .saturating_add(self.unset.len() + self.reading_bytes))
    }
}

impl<'a> Executor<'a> {
    pub(crate) fn new(prepared: Arc<Prepared>, placement: Placement<'a>) -> Result<Self> {
        let Placement { runtime, bindings, unset, .. } = placement;
        let (plan, pool, ledger) = (prepared.plan.clone(), &runtime.0.pool, runtime.ledger());
        let reservation = ledger.reserve(Owner::Executors, unset.len())?;
        let inner = plimsoll_exec::Executor::bind(plan, bindings, pool, ledger)?;
        Ok(Self { inner, prepared, unset, is_ready: false, reservation })
    }

    pub(crate) fn check_owner(&self, runtime: &Runtime) -> Result<()> {
        runtime.check_owns("the executor", &self.reservation)
    }

    /// Takes another plan and its buffers, or fails and stays as it was. Each `(old, new)` in
    /// `kept` is an argument whose buffer stays.
    pub(crate) fn replace(
        &mut self,
        prepared: Arc<Prepared>,
        placement: Placement<'a>,
        kept: &[(usize, usize)],
    ) -> Result<()> {
        let Placement { runtime, bindings, unset, .. } = placement;
        let reservation = runtime.ledger().reserve(Owner::Executors, unset.len())?;
        self.inner.rebind_keeping(prepared.plan.clone(), bindings, kept)?;
        (self.prepared, self.unset, self.is_ready) = (prepared, unset, false);
        self.reservation = reservation;
        Ok(())
    }

    /// The arguments that were not frozen, in order.
    pub fn arguments(&self) -> &Signature {
        &self.prepared.signatures.arguments
    }

    /// The results, in order.
    pub fn results(&self) -> &Signature {
        &self.prepared.signatures.results
    }

    /// The most bytes that it holds: its plan, constants, arguments, results, arena and scratch.
    pub fn bound_bytes(&self) -> usize {
        self.prepared.signatures.bound_bytes(self.prepared.plan.summary())
    }

    /// An argument's elements, in row-major order.
    pub fn argument<T: Element>(&self, argument: impl Key) -> Result<&[T]> {
        self.argument_bytes(typed::<T>(self.arguments(), argument)?).map(view)
    }

    /// As [`argument`](Self::argument), as bytes of any element type.
    pub fn argument_bytes(&self, argument: impl Key) -> Result<&[u8]> {
        let index = self.arguments().index_of(argument)?;
        let bytes = self.inner.argument(index);
        check_own(&self.arguments()[index], bytes).map(|()| bytes)
    }

    /// An argument's elements, to fill. They stay as they are from one run to the next, unless a
    /// result [replaces](crate::Binder::replace) them.
    ///
    /// # Errors
    /// Also if the argument is [borrowed](crate::Binder::borrow_argument) only to be read.
    pub fn argument_mut<T: Element>(&mut self, argument: impl Key) -> Result<&mut [T]> {
        let index = typed::<T>(self.arguments(), argument)?;
        self.argument_bytes_mut(index).map(view_mut)
    }

    /// As [`argument_mut`](Self::argument_mut), as bytes of any element type.
    pub fn argument_bytes_mut(&mut self, argument: impl Key) -> Result<&mut [u8]> {
        let index = self.arguments().index_of(argument)?;
        self.argument_bytes(index)?;
        self.unset[index] = false;
        self.inner.argument_mut(index)
    }

    /// A result's elements, in row-major order, as the last run left them. A
    /// [discarded](crate::Binder::discard) result has none.
    pub fn result<T: Element>(&self, result: impl Key) -> Result<&[T]> {
        self.result_bytes(typed::<T>(self.results(), result)?).map(view)
    }

    /// A result's elements, to change, as for clearing one that [accumulates](crate::Binder::accumulate).
    pub fn result_mut<T: Element>(&mut self, result: impl Key) -> Result<&mut [T]> {
        let index = typed::<T>(self.results(), result)?;
        self.result_bytes(index)?;
        self.inner.result_mut(index).map(view_mut)
    }

    /// As [`result`](Self::result), as bytes of any element type.
    pub fn result_bytes(&self, result: impl Key) -> Result<&[u8]> {
        let index = self.results().index_of(result)?;
        let bytes = self.inner.result(index);
        if self.prepared.plan.summary().requests()[index] != Request::Discard {
            check_own(&self.results()[index], bytes)?;
        }
        Ok(bytes)
    }

    /// Writes the results that were not discarded to a safetensors, npz or npy file, under their
    /// names. The file appears whole or not at all.
    pub fn save_results(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_results_to(path.as_ref())
    }

    fn save_results_to(&self, path: &Path) -> Result<()> {
        (0..self.results().len()).try_for_each(|index| self.result_bytes(index).map(drop))?;
        let results = self.results().iter().enumerate();
        let results =
            results.map(|(index, port)| (port.name(), port.ty(), self.inner.result(index)));
        let kept: Vec<_> = results.filter(|(_, ty, bytes)| ty.bytes() == bytes.len()).collect();
        files::save(path, &kept, &[])
    }

    /// Runs the program once. Every argument must have been given a value, so that a weight that
    /// is missing from a file cannot pass for zeros.
    ///
    /// # Errors
    /// If an argument has had no value, the run is cancelled or passes the limit on loop
    /// iterations, or a custom call fails. The results, and the arguments that they replace, are
    /// then unspecified, and the executor can run again.
    pub fn run(&mut self) -> Result<()> {
        self.check_ready()?;
        self.inner.run()
    }

    /// Stops any later run that takes longer than this, with a
    /// [`Cancelled`](crate::ErrorKind::Cancelled) error that [is a timeout](Error::is_timeout).
    pub fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.inner.set_timeout(timeout);
    }

    /// A handle with which another thread can stop a run.
    pub fn canceller(&self) -> Canceller {
        self.inner.canceller()
    }

    /// The time of each kernel, over all runs since binding or [`reset_profile`](Self::reset_profile).
    /// There are none unless it was bound with [`Binder::profile`](crate::Binder::profile).
    pub fn profile(&self) -> impl ExactSizeIterator<Item = KernelTime<'_>> {
        self.inner.profile()
    }

    /// Sets each kernel's time and calls back to zero, as after a first run that warms the caches.
    pub fn reset_profile(&mut self) {
        self.inner.reset_profile();
    }

    /// Another executor of the same plan, with no buffer and no arena of its own, for another thread.
    #[doc(hidden)]
    pub fn fork(&self) -> Result<Executor<'static>> {
        let reservation = self.reservation.ledger().reserve(Owner::Executors, self.unset.len())?;
        let (inner, unset) = (self.inner.fork()?, vec![false; self.unset.len()].into());
        Ok(Executor { inner, prepared: self.prepared.clone(), unset, is_ready: true, reservation })
    }

    /// What its plan takes, gives and holds.
    #[doc(hidden)]
    pub fn summary(&self) -> &Summary {
        self.prepared.plan.summary()
    }

    pub(crate) fn check_ready(&mut self) -> Result<()> {
        if !self.is_ready
            && let Some(index) = self.unset.iter().position(|&unset| unset)
        {
            let name = self.arguments()[index].name();
            return Err(Error::invalid(format!("the argument `{name}` was never given a value")));
        }
        self.is_ready = true;
        Ok(())
    }
}

/// Refuses `bytes` unless they are the executor's own buffer for `port`.
fn check_own(port: &Port, bytes: &[u8]) -> Result<()> {
    if bytes.len() == port.ty().bytes() {
        return Ok(());
    }
    Err(Error::invalid(format!("`{}` has no buffer of its own: each run borrows one", port.name())))
}

pub(crate) fn typed<T: Element>(signature: &Signature, key: impl Key) -> Result<usize> {
    let index = signature.index_of(key)?;
    signature[index].check_element::<T>().map(|()| index)
}

// An empty slice of bytes need not be aligned.
pub(crate) fn view<T: Element>(bytes: &[u8]) -> &[T] {
    if bytes.is_empty() { &[] } else { bytemuck::cast_slice(bytes) }
}

pub(crate) fn view_mut<T: Element>(bytes: &mut [u8]) -> &mut [T] {
    if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) }
}

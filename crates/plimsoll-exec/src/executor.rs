//! A plan with its buffers.

use std::mem;
use std::time::Duration;

use plimsoll_ir::Port;
use plimsoll_kernels::Span;
use plimsoll_sync::{Canceller, Pool, Watch};
use plimsoll_tensor::{Buffer, Error, Ledger, Owner, Reservation, Result};

use crate::code::{Code, Memory};
use crate::lent::{Lent, Slot};
use crate::loan;
use crate::profile::{KernelTime, Timing};
use crate::storage::BoundStorage;
use crate::{Arena, Bindings, Loan, Plan, Request, Storage, Summary};

/// A plan bound to arguments, results and an arena. A successful run allocates nothing.
///
/// `'a` is the life of the bytes that it borrows.
#[derive(Debug)]
pub struct Executor<'a> {
    bound: Bound<'a>,
    pool: Pool,
    canceller: Canceller,
    timeout: Option<Duration>,
}

/// All that a rebind replaces.
#[derive(Debug)]
struct Bound<'a> {
    plan: Plan,
    /// The arguments, then the results.
    storage: Box<[BoundStorage<'a>]>,
    /// One for each of those.
    slots: Box<[Slot]>,
    arena: Buffer,
    /// Room for a run to note the address of each operand.
    addresses: Box<[Span]>,
    /// One for each kernel, if the plan is profiled.
    timings: Box<[Timing]>,
    reservation: Reservation,
}

impl<'a> Executor<'a> {
    /// Checks `bindings`, reserves all that is left to allocate at once, and then allocates it.
    ///
    /// `plan` uses `pool` if it was made for at least as many threads, and otherwise runs alone.
    ///
    /// # Errors
    /// If a binding does not fit its argument or result, or `ledger` has no room.
    pub fn bind(plan: Plan, bindings: Bindings<'a>, pool: &Pool, ledger: &Ledger) -> Result<Self> {
        let bound = Bound::new(plan, bindings, ledger)?;
        Ok(Self { bound, pool: pool.clone(), canceller: Canceller::default(), timeout: None })
    }

    /// Becomes an executor of `plan`, with the same pool, canceller and timeout. The old buffers go
    /// once the new ones exist, so after a failure it is as it was.
    pub fn rebind(&mut self, plan: Plan, bindings: Bindings<'a>) -> Result<()> {
        self.bound = Bound::new(plan, bindings, self.bound.reservation.ledger())?;
        Ok(())
    }

    /// As [`rebind`](Self::rebind), but for each `(old, new)` in `kept`, the storage of the argument
    /// `old` becomes that of the new plan's argument `new`, in place of any in `bindings`.
    ///
    /// # Panics
    /// If an `old` is out of range.
    #[doc(hidden)]
    pub fn rebind_keeping(
        &mut self,
        plan: Plan,
        mut bindings: Bindings<'a>,
        kept: &[(usize, usize)],
    ) -> Result<()> {
        bindings.arguments.extend(kept.iter().map(|&(_, new)| (new, Storage::Absent)));
        let mut bound = Bound::new(plan, bindings, self.bound.reservation.ledger())?;
        for &(old, new) in kept {
            let (port, ty) = &bound.plan.summary().arguments[new];
            let checked =
                BoundStorage::check(Some(&self.bound.storage[old].0), ty, ty.bytes(), true);
            checked.map_err(|error| error.at(format_args!("`{}`", port.name)))?;
        }
        // Nothing can fail from here on.
        for &(old, new) in kept {
            mem::swap(&mut self.bound.storage[old], &mut bound.storage[new]);
        }
        self.bound = bound;
        Ok(())
    }

    /// Another executor of its plan, whose runs borrow every buffer and the arena.
    #[doc(hidden)]
    pub fn fork(&self) -> Result<Executor<'static>> {
        let (summary, ledger) = (self.plan().summary(), self.bound.reservation.ledger());
        let absent = |count: usize| (0..count).map(|index| (index, Storage::Absent)).collect();
        let (arguments, results) = (absent(summary.arguments.len()), absent(summary.results.len()));
        let bindings = Bindings { arguments, results, shares_arena: true };
        Executor::bind(self.plan().clone(), bindings, &self.pool, ledger)
    }

    /// The plan that it runs.
    pub fn plan(&self) -> &Plan {
        &self.bound.plan
    }

    /// An argument's bytes, or none if they are [absent](Storage::Absent).
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn argument(&self, index: usize) -> &[u8] {
        self.bound.storage[..self.argument_count()][index].bytes()
    }

    /// An argument's bytes, to change, unless they are a shared borrow.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn argument_mut(&mut self, index: usize) -> Result<&mut [u8]> {
        let Bound { plan, storage, .. } = &mut self.bound;
        let (port, _) = &plan.summary().arguments[index];
        storage[index].bytes_mut().ok_or_else(|| read_only(port))
    }

    /// A result's bytes: those of the argument that it replaces, or none if it was not requested.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn result(&self, index: usize) -> &[u8] {
        self.bound.storage[self.storage_of_result(index)].bytes()
    }

    /// A result's bytes, to change.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn result_mut(&mut self, index: usize) -> Result<&mut [u8]> {
        Ok(self.bound.storage[self.storage_of_result(index)].bytes_mut().unwrap_or_default())
    }

    /// An argument, to change, and a result at once, as an optimizer needs them. A result that
    /// replaces an argument is empty here.
    ///
    /// It lends bytes, and never their storage. A caller who could swap the storage of two arguments
    /// could have a run write through a shared borrow:
    ///
    /// ```compile_fail,E0599
    /// fn swap(executor: &mut plimsoll_exec::Executor<'_>) {
    ///     executor.split().0.swap(0, 1);
    /// }
    /// ```
    ///
    /// # Panics
    /// If an index is out of range.
    #[doc(hidden)]
    pub fn argument_and_result(
        &mut self,
        argument: usize,
        result: usize,
    ) -> Result<(&mut [u8], &[u8])> {
        let Bound { plan, storage, .. } = &mut self.bound;
        let ports = &plan.summary().arguments;
        let (arguments, results) = storage.split_at_mut(ports.len());
        let bytes = arguments[argument].bytes_mut().ok_or_else(|| read_only(&ports[argument].0))?;
        Ok((bytes, results[result].bytes()))
    }

    /// Runs the plan once. After a failure the results, and the arguments that they replace, are
    /// unspecified, and the executor can run again.
    pub fn run(&mut self) -> Result<()> {
        self.lend().run()
    }

    /// As [`run`](Self::run), in an arena that has been [fitted](Arena::fit) to its plan.
    pub fn run_in(&mut self, arena: &mut Arena) -> Result<()> {
        let mut loan = self.lend();
        loan.arena(arena);
        loan.run()
    }

    /// Starts a run that borrows some of its buffers. The timeout counts from here.
    pub fn lend(&mut self) -> Loan<'_, 'a> {
        let watch = Watch::start(Some(&self.canceller), self.timeout);
        let (plan, memory) = self.bound.memory();
        Loan { plan, pool: &self.pool, memory, watch }
    }

    /// Grows its arena, if it must, so that `plan` too can run there.
    #[doc(hidden)]
    pub fn make_room_for(&mut self, plan: &Plan) -> Result<()> {
        let (needed, ledger) = (plan.summary().arena_bytes, self.bound.reservation.ledger());
        if self.bound.arena.len() < needed {
            self.bound.arena = Buffer::zeroed(needed, ledger, Owner::Executors)?;
        }
        Ok(())
    }

    /// Runs in the start of each buffer of `host`, an executor of the same program for larger
    /// shapes, and in its arena.
    #[doc(hidden)]
    pub fn run_within(&mut self, host: &mut Executor<'_>) -> Result<()> {
        let Bound { storage, arena, .. } = &mut host.bound;
        let mut loan = self.lend();
        let summary = loan.plan.summary();
        loan.memory.arena = arena;
        let lens = summary.arguments.iter().map(|(_, ty)| ty.bytes()).chain(summary.result_lens());
        for (slot, (len, storage)) in lens.zip(storage).enumerate() {
            // One that is too short is refused by the loan.
            let bytes = storage.bytes_mut().unwrap_or_default();
            let len = len.min(bytes.len());
            match slot.checked_sub(summary.arguments.len()) {
                None => loan.argument_mut(slot, &mut bytes[..len])?,
                Some(result) => loan.result(result, &mut bytes[..len])?,
            }
        }
        loan.run()
    }

    /// Stops any later run that takes longer than this.
    pub fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.timeout = timeout;
    }

    /// A handle with which another thread can stop a run.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Has `canceller` stop its runs, in place of its own, so that one handle serves several executors.
    #[doc(hidden)]
    pub fn set_canceller(&mut self, canceller: Canceller) {
        self.canceller = canceller;
    }

    /// The time of each kernel, over all runs since binding or [`reset_profile`](Self::reset_profile).
    /// There are none unless the plan [is profiled](crate::PlanOptions::is_profiled).
    pub fn profile(&self) -> impl ExactSizeIterator<Item = KernelTime<'_>> {
        let labels = self.bound.plan.0.code.labels().iter();
        labels.zip(&self.bound.timings).map(|(label, &timing)| label.with(timing))
    }

    /// Sets each kernel's time and calls back to zero.
    pub fn reset_profile(&mut self) {
        self.bound.timings.fill(Timing::default());
    }

    /// The heap of an executor's own tables, and of its canceller.
    pub(crate) fn bytes(summary: &Summary, code: &Code) -> usize {
        let ports = summary.arguments.len() + summary.results.len();
        let canceller = 3 * size_of::<usize>();
        ports * (size_of::<BoundStorage<'_>>() + size_of::<Slot>())
            + code.addresses() * size_of::<Span>()
            + code.labels().len() * size_of::<Timing>()
            + canceller
    }

    pub(crate) fn into_storage(self) -> Box<[BoundStorage<'a>]> {
        self.bound.storage
    }

    fn argument_count(&self) -> usize {
        self.plan().summary().arguments.len()
    }

    fn storage_of_result(&self, index: usize) -> usize {
        match self.plan().summary().requests[index] {
            Request::Replace(argument) => argument,
            _ => self.argument_count() + index,
        }
    }

    pub(crate) fn run_with(&mut self, arena: Option<&mut [u8]>, watch: &Watch) -> Result<()> {
        let (plan, mut memory) = self.bound.memory();
        if let Some(arena) = arena {
            memory.arena = arena;
        }
        loan::run(plan, &self.pool, memory, watch)
    }
}

impl<'a> Bound<'a> {
    fn memory(&mut self) -> (&Plan, Memory<'_, 'a>) {
        let Self { plan, storage, slots, arena, addresses, timings, .. } = self;
        let (lent, constants) = (Lent::new(slots), &plan.0.constants);
        (plan, Memory { arena, storage, lent, constants, addresses, timings })
    }

    fn new(plan: Plan, mut bindings: Bindings<'a>, ledger: &Ledger) -> Result<Self> {
        let summary = plan.summary();
        let arena_bytes = if bindings.shares_arena { 0 } else { summary.arena_bytes };
        let mut reservation = ledger.reserve(Owner::Executors, bindings.bytes_needed(summary)?)?;

        let mut storage = Vec::with_capacity(summary.arguments.len() + summary.results.len());
        for (index, (_, ty)) in summary.arguments.iter().enumerate() {
            storage.push(BoundStorage::new(
                bindings.arguments.remove(&index),
                ty.bytes(),
                &mut reservation,
            )?);
        }
        for (index, len) in summary.result_lens().enumerate() {
            storage.push(BoundStorage::new(
                bindings.results.remove(&index),
                len,
                &mut reservation,
            )?);
        }
        let arena =
            Buffer::zeroed_in(arena_bytes, reservation.split(Owner::Executors, arena_bytes))?;
        let addresses = vec![Span::EMPTY; plan.0.code.addresses()].into();
        let timings = vec![Timing::default(); plan.0.code.labels().len()].into();
        let is_replaced = Request::replaced_arguments(&summary.requests, summary.arguments.len());
        let is_written = is_replaced.into_iter().chain(summary.results.iter().map(|_| true));
        let slots = is_written.map(Slot::new).collect();
        Ok(Self { plan, storage: storage.into(), slots, arena, addresses, timings, reservation })
    }
}

impl Bindings<'_> {
    /// Checks them against a plan's summary, and returns the bytes that binding will reserve.
    #[doc(hidden)]
    pub fn bytes_needed(&self, summary: &Summary) -> Result<usize> {
        let arena_bytes = if self.shares_arena { 0 } else { summary.arena_bytes };
        Ok(check(summary, self)?.saturating_add(arena_bytes).saturating_add(summary.executor_bytes))
    }

    /// Whether the arena is the caller's, and so is not among the bytes that binding needs.
    #[doc(hidden)]
    pub fn shares_arena(&self) -> bool {
        self.shares_arena
    }

    /// What the ledger holds for the buffers that they own.
    #[doc(hidden)]
    pub fn owned_bytes(&self) -> usize {
        let owned = |storage: &Storage<'_>| match storage {
            Storage::Owned(buffer) => buffer.reservation().bytes(),
            Storage::Allocate | Storage::Absent | Storage::Shared(_) | Storage::Exclusive(_) => 0,
        };
        self.arguments.values().chain(self.results.values()).map(owned).sum()
    }
}

fn read_only(argument: &Port) -> Error {
    Error::invalid(format!("`{}` is borrowed only to be read", argument.name))
}

/// Checks what `bindings` gives, and returns the bytes of what it does not.
fn check(summary: &Summary, bindings: &Bindings<'_>) -> Result<usize> {
    let sides = [
        ("argument", &bindings.arguments, summary.arguments.len()),
        ("result", &bindings.results, summary.results.len()),
    ];
    for (side, given, count) in sides {
        if let Some((index, _)) = given.range(count..).next() {
            return Err(Error::invalid(format!(
                "there is no {side} {index}: the plan has {count}"
            )));
        }
    }
    let is_replaced = Request::replaced_arguments(&summary.requests, summary.arguments.len());
    let named = |port: &Port, checked: Result<usize>| {
        checked.map_err(|error| error.at(format_args!("`{}`", port.name)))
    };
    let arguments = summary.arguments.iter().enumerate().map(|(index, (port, ty))| {
        named(
            port,
            BoundStorage::check(bindings.arguments.get(&index), ty, ty.bytes(), is_replaced[index]),
        )
    });
    let results = summary.results.iter().zip(summary.result_lens()).enumerate().map(
        |(index, ((port, ty), len))| {
            named(port, BoundStorage::check(bindings.results.get(&index), ty, len, true))
        },
    );
    arguments.chain(results).try_fold(0_usize, |total, bytes| Ok(total.saturating_add(bytes?)))
}

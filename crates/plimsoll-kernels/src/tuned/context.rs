//! What a tuned kernel runs with: its buffers and its threads.

use std::{fmt, ptr, slice};

use get_size2::GetSize;
use plimsoll_sync::Team;

/// A buffer's bytes, with no claim about who else may touch them.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Span(*mut [u8]);

// SAFETY: a span is only an address. Whoever reads or writes through it answers for races.
unsafe impl Send for Span {}
// SAFETY: as above.
unsafe impl Sync for Span {}

impl GetSize for Span {}

impl Span {
    /// No bytes, aligned for anything.
    pub const EMPTY: Self = Self(ptr::slice_from_raw_parts_mut(ptr::without_provenance_mut(64), 0));

    /// Bytes that must only be read.
    pub fn shared(bytes: &[u8]) -> Self {
        Self(ptr::from_ref(bytes).cast_mut())
    }

    /// Bytes that may be written.
    pub fn exclusive(bytes: &mut [u8]) -> Self {
        Self(bytes)
    }

    /// `len` of the bytes, from `offset`. Panics if they are not all there.
    #[inline]
    pub fn part(self, offset: usize, len: usize) -> Self {
        assert!(offset <= self.0.len() && len <= self.0.len() - offset, "a span is out of range");
        Self(ptr::slice_from_raw_parts_mut(self.start().wrapping_add(offset), len))
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.len()
    }

    /// The first byte's address.
    #[inline]
    pub fn start(self) -> *mut u8 {
        self.0.cast()
    }

    /// # Safety
    /// The bytes must be alive, and not written, for `'a`.
    #[inline]
    pub unsafe fn bytes<'a>(self) -> &'a [u8] {
        slice::from_raw_parts(self.start(), self.0.len())
    }

    /// # Safety
    /// The span must be [exclusive](Self::exclusive), and nothing else may touch it for `'a`.
    #[inline]
    pub unsafe fn bytes_mut<'a>(self) -> &'a mut [u8] {
        slice::from_raw_parts_mut(self.start(), self.0.len())
    }
}

/// The threads of one run.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    /// Must have no more workers than the kernel was prepared for.
    pub team: &'a Team<'a>,
    /// Whether to give up. Long kernels ask now and then, and leave their results unspecified.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl RunContext<'_> {
    /// Calls `work(worker, units)` on `tasks` ranges that together cover `0..units`.
    pub(super) fn share(
        &self,
        units: usize,
        tasks: usize,
        work: impl Fn(usize, std::ops::Range<usize>) + Sync,
    ) {
        if tasks == 1 {
            return work(0, 0..units);
        }
        let start = |task: usize| task * (units / tasks) + task.min(units % tasks);
        self.team.run(tasks, &|worker, task| work(worker, start(task)..start(task + 1)));
    }
}

impl fmt::Debug for RunContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunContext").field("team", self.team).finish_non_exhaustive()
    }
}

/// Less work than this is done sooner by one thread than it is handed to another.
pub(super) const CYCLES_WORTH_SHARING: usize = 16_000;

/// Into how many tasks to cut `units` that cost `cycles` in all.
pub(super) fn task_count(cycles: usize, units: usize, threads: usize) -> usize {
    if threads == 1 || cycles < CYCLES_WORTH_SHARING {
        return 1;
    }
    // Several tasks a thread even out one that starts late.
    let rounds = (cycles / (CYCLES_WORTH_SHARING * threads)).clamp(1, 8);
    (rounds * threads).min(cycles / (CYCLES_WORTH_SHARING / 2)).min(units)
}

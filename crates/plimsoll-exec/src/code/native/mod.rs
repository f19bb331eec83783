//! Compiles streams of scalar instructions to x86-64 machine code.
//!
//! The plan is the same with this and without it. Only who runs the instructions differs, and each
//! gives the same bits here as in the interpreter. The planner has already folded constants, shared
//! subexpressions and given every value an address, so one pass is enough:
//!
//! | Module | What it does |
//! |---|---|
//! | [`partition`] | picks the runs of tasks that become functions |
//! | [`routine`] | writes a function's loops and branches |
//! | [`segment`] | finds when each value between those is next read |
//! | [`cache`] | allocates registers by that |
//! | [`ops`] | selects the instructions for an op |
//! | [`x64`] | encodes them |
//!
//! A function has no kernel in it. A loop that has one is left to the machine, which calls a
//! function for each stretch in between. So no panic can unwind through machine code.
//!
//! All of a plan's functions are in one mapping, which the plan's size counts and which goes with
//! it. The mapping is written, and then made executable and read-only. If the system refuses that,
//! there is no machine code. `docs/performance.md` says why this is not left to Cranelift.
#![allow(unsafe_code)]

mod cache;
mod ops;
mod partition;
mod routine;
mod segment;
mod x64;

use std::{fmt, mem};

use get_size2::{GetSize, GetSizeTracker};
use memmap2::{Mmap, MmapMut};
use plimsoll_gauge::Mapping;
use plimsoll_kernels::{ScalarOp, Span};
use plimsoll_tensor::{Allowance, Result};

use self::routine::{Compiler};
use super::meter::Meter;
use super::{Routine, Routines};
use crate::budget::Budget;
use crate::graph::Graph;

/// Takes the spans of the arena and of the routine's external buffers. It returns early if the
/// meter says to stop.
type Function = unsafe extern "C" fn(*const Span, &mut Meter<'_>);

/// A plan's machine code.
pub(super) struct Native {
    code: Mmap,
    /// The allocator does not see a mapping, so the gauge has to be told.
    _counted: Mapping,
    /// The code has their addresses.
    helpers: Box<[Box<ScalarOp>]>,
}

impl Native {
    /// `graph` must have been verified. `None` if nothing in it is worth compiling, or if this
    /// system cannot run what would be made.
    pub(super) fn compile(graph: &Graph, budget: &mut Budget<'_>) -> Result<Option<(Self, Routines)>> {
        let runs = partition::runs(graph, budget)?;
        if runs.is_empty() || !(is_x86_feature_detected!("avx") && is_x86_feature_detected!("bmi2")) {
            return Ok(None);
        }
        budget.charge((runs.len() + 1) * Allowance::hashed::<(usize, usize, Routine)>())?;
        let (mut compiler, mut routines) = (Compiler::new(graph, budget)?, Routines::new());
        for run in runs {
            let (entry, externals) = compiler.routine(&graph.blocks[run.block].tasks[run.start..][..run.len])?;
            let routine = Routine { tasks: run.len, work: run.weight, entry, externals };
            routines.insert((run.block, run.start), routine);
        }
        let (bytes, helpers) = compiler.finish();

        let len = bytes.len().next_multiple_of(page_size::get());
        budget.charge(len)?;
        let native = executable(&bytes, len).map(|code| Self { code, _counted: Mapping::new(len), helpers });
        Ok(native.map(|native| (native, routines)))
    }

    /// Runs a routine.
    ///
    /// # Safety
    /// `entry` must be that of one of this code's routines, and `spans` the whole of the arena and
    /// of each of that routine's external buffers. Nothing else may touch what its tasks use.
    #[inline]
    pub(super) unsafe fn call(&self, entry: usize, spans: &[Span], meter: &mut Meter<'_>) {
        // SAFETY: a function of this type starts there. It touches only what its tasks use, which
        // the verifier has passed, and it clamps each index into its table.
        unsafe {
            let function = mem::transmute::<*const u8, Function>(self.code.as_ptr().add(entry));
            function(spans.as_ptr(), meter);
        }
    }
}

/// A mapping of `len` bytes that starts with `code`, if the system allows one.
fn executable(code: &[u8], len: usize) -> Option<Mmap> {
    let mut pages = MmapMut::map_anon(len).ok()?;
    pages[..code.len()].copy_from_slice(code);
    pages.make_exec().ok()
}

impl GetSize for Native {
    fn get_heap_size_with_tracker<T: GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        (self.code.len() + self.helpers.get_heap_size(), tracker)
    }
}

impl fmt::Debug for Native {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes of machine code", self.code.len())
    }
}

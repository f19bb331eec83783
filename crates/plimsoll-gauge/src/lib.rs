//! Find out whether code that runs over and over keeps its heap bounded.
//!
//! Give a [`Gauge`] a set-up and a cycle. It repeats the cycle, reads the live heap bytes after
//! each one, and gives a [`Verdict`]: flat, a plateau, or growing by so many bytes a cycle. It
//! also checks that dropping the state returns every byte.
//!
//! ```standalone_crate
//! use plimsoll_gauge::{Counting, Gauge, Verdict};
//!
//! #[global_allocator]
//! static HEAP: Counting = Counting;
//!
//! let reused = Gauge::new("reused buffer").quiet().run(Vec::new, |buffer, cycle| {
//!     buffer.clear();
//!     buffer.push(cycle);
//! });
//! reused.assert_bounded();
//!
//! let log = Gauge::new("endless log").run(Vec::new, |log, cycle| log.push(cycle));
//! assert!(matches!(log.verdict(), Verdict::Growing { .. }));
//! ```
//!
//! [`measure`], [`assert_quiet`] and [`assert_returned`] judge one section of code. All counts
//! cover every thread of the process, so nothing else may run meanwhile: the standard test
//! harness allocates on its own threads. Memory that bypasses the allocator is counted through a
//! [`Mapping`].
//!
//! # Heap tests
//!
//! Without features the crate has no dependencies, and [`Counting`] is light enough for fuzz
//! targets and shipped binaries. The `profile` feature adds `heap_tests!`, a harness for a test
//! target with `harness = false`. Under it dhat does the measuring: a failure names the source
//! lines that grew and leaves a file for dhat's viewer. `review!` keeps the report as an insta
//! snapshot.
//!
//! ```text
//! plimsoll_gauge::heap_tests![the_history_is_bounded];
//!
//! fn the_history_is_bounded() {
//!     let gauge = Gauge::new("history").plateau_under(64 << 10);
//!     let report = gauge.run(History::new, |history, cycle| history.record(cycle));
//!     plimsoll_gauge::review!(report.assert_bounded());
//! }
//! ```

// How it works
//
// - `counting` is the allocator. It keeps three counters, which `section` reads around a closure.
// - `gauge` repeats a cycle and reads the live bytes after each one.
// - `verdict` decides from those samples whether they grow.
// - `report` compares the verdict with the run's `promises`, and puts the outcome in words.
// - `coverage` tells a coverage build which cycles are warm.
// - `profile` is the optional part: dhat, the source lines to blame, and the test harness.

mod counting;
mod coverage;
mod gauge;
#[cfg(feature = "profile")]
mod profile;
mod promises;
mod report;
mod section;
mod verdict;

pub use counting::{Counting, Mapping, allocations, live_bytes, peak_bytes, reset_peak};
pub use gauge::Gauge;
#[cfg(feature = "profile")]
pub use profile::Profiled;
pub use report::Report;
pub use section::{Usage, assert_quiet, assert_returned, measure};
pub use verdict::Verdict;

/// What the macros expand to. Not part of the API.
#[cfg(feature = "profile")]
#[doc(hidden)]
pub mod __private {
    pub use insta;

    pub use crate::profile::harness::run_tests;
}

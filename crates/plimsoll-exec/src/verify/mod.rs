//! Checks a planned graph, from the graph alone. It shares no code with the passes that made it.
//!
//! | Part | What it proves | When it runs |
//! |---|---|---|
//! | [`types`] | each task's operands have the types and lengths that its unsafe code assumes | always |
//! | [`addresses`] | they are in range, aligned and writable, and overlap only where that is safe | always |
//! | [`flow`] | every read finds the bytes that were written for it | with debug assertions |
//!
//! The first two are what the unsafe code in [`code`](crate::code) and in the kernels rests on, so
//! no code is assembled without them. They take one pass. With them alone, a wrong plan can give
//! wrong numbers, but cannot touch memory that is not its own. The third is the test of the memory
//! planner. It is slower than linear, and so is left out of a release build.
//!
//! A call's kernel is safe code over slices, and checks its own indices. So its operands are checked
//! only to be proper slices, and not against its op.

mod addresses;
mod contents;
mod flow;
mod types;

use plimsoll_tensor::{Error, Result, Watch};

use crate::graph::{Graph, Point};

/// How every message of the verifier starts.
pub(crate) const WRONG_PLAN: &str = "plimsoll made a wrong plan, and will not run it";

/// What is wrong at one point, as the end of a sentence whose subject is that point.
type Verdict<T = ()> = std::result::Result<T, String>;

/// Returns a fault unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($fault:tt)*) => {
        if !$condition {
            return Err(format!($($fault)*));
        }
    };
}
use ensure;

pub(crate) use addresses::{check_addresses, extent};
pub(crate) use flow::check_flow;
pub(crate) use types::check_types;

fn wrong_plan(graph: &Graph, point: Point<'_>, fault: &str) -> Error {
    Error::invalid(format!("{} {fault}", graph.describe(point))).at(WRONG_PLAN)
}

fn check_each_point<'g>(
    graph: &'g Graph,
    watch: &Watch,
    check: &mut dyn FnMut(Point<'g>) -> Verdict,
) -> Result<()> {
    for point in graph.points() {
        watch.check()?;
        check(point).map_err(|fault| wrong_plan(graph, point, &fault))?;
    }
    Ok(())
}

//! The report of `run --profile`.

use std::cmp::Reverse;
use std::time::Duration;

use plimsoll::{Executor, KernelTime};
use serde_json::json;

use crate::report::Report;

/// How many kernels the table shows. The JSON has them all.
const SHOWN_KERNELS: usize = 20;
/// How many of a kernel's ops the table shows. A stream of scalar ops may have thousands.
const SHOWN_OPS: usize = 6;

/// Adds each kernel's mean time over `runs`, the slowest first.
pub(crate) fn describe_profile(executor: &Executor<'_>, runs: u64, report: &mut Report) {
    let mut kernels: Vec<_> = executor.profile().collect();
    kernels.sort_by_key(|kernel| Reverse(kernel.time));
    let total: Duration = kernels.iter().map(|kernel| kernel.time).sum();
    let ms = |time: Duration| time.as_secs_f64() * 1e3 / runs as f64;

    report.table("Profile").row(&[&"ms", &"share", &"calls", &"kernel", &"ops"]);
    for &KernelTime { kernel, ops, place, calls, time, .. } in kernels.iter().take(SHOWN_KERNELS) {
        let share =
            format!("{:.1}%", 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1))));
        // The place starts with the name of the last op.
        let earlier = &ops[..ops.len() - 1];
        let shown: String = earlier.iter().take(SHOWN_OPS).map(|op| format!("{op}, ")).collect();
        let ops = format!("{shown}{}{place}", if earlier.len() > SHOWN_OPS { "…, " } else { "" });
        report.row(&[&format!("{:.3}", ms(time)), &share, &(calls / runs), &kernel, &ops]);
    }
    let listed = kernels.iter().map(|&KernelTime { kernel, ops, place, calls, time, .. }| {
        json!({ "kernel": kernel, "ops": ops, "place": place, "ms": ms(time), "calls": calls / runs })
    });
    report.field("profile", listed.collect::<Vec<_>>());
}

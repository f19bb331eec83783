//! The time that each kernel of a plan takes.

use std::time::Duration;

use get_size2::GetSize;

/// What one kernel of a profiled executor has taken so far.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KernelTime<'a> {
    /// The kind of kernel, such as `loop` or `product`. The kinds may change between releases.
    pub kernel: &'static str,
    /// The names of the ops that it runs, in order.
    pub ops: &'a [&'static str],
    /// Where the last of them came from, such as `add at line 7 (model.py:12:8)`.
    pub place: &'a str,
    /// How often it has run.
    pub calls: u64,
    /// The time of all those calls together.
    pub time: Duration,
}

/// What a plan keeps, to say which kernel a time is for.
#[derive(Debug, Default, GetSize)]
pub(crate) struct Label {
    #[get_size(ignore)]
    pub(crate) kernel: &'static str,
    #[get_size(size_fn = list_bytes)]
    pub(crate) ops: Box<[&'static str]>,
    pub(crate) place: Box<str>,
}

fn list_bytes(ops: &[&str]) -> usize {
    size_of_val(ops)
}

/// What an executor keeps for each label.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    pub(crate) calls: u64,
    pub(crate) time: Duration,
}

impl Label {
    pub(crate) fn with(&self, Timing { calls, time }: Timing) -> KernelTime<'_> {
        KernelTime { kernel: self.kernel, ops: &self.ops, place: &self.place, calls, time }
    }
}

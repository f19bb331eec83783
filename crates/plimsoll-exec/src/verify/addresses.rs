//! Checks where each task's operands are: in range, aligned, writable, and apart.
//!
//! [`types`](super::types) has shown that each use stays inside its buffer. So it is enough to
//! compare whole buffers here, which is also stricter than comparing the bytes that are used.

use std::ops::Range;

use plimsoll_kernels::{Expr, Loop};
use plimsoll_tensor::{Buffer, Result, Watch};
use smallvec::SmallVec;

use super::{Verdict, check_each_point, ensure};
use crate::graph::{Address, BufferId, Graph, Id, Point, StorageClass, Task, Use, Work};

pub(crate) fn check_addresses(graph: &Graph, watch: &Watch) -> Result<()> {
    // A kernel that runs regions holds Rust references to all its operands meanwhile. These are
    // the kernels that are doing so at this point.
    let mut running = Vec::<Footprint>::new();
    check_each_point(graph, watch, &mut |point| {
        let uses = graph.uses_at(point);
        uses.iter().try_for_each(|used| check_use(graph, used))?;
        let own = Footprint::new(graph, &uses);
        own.check_apart(&uses, &|read, written| match point {
            Point::Start(task) => is_safe_in_place(task, &uses, read, written),
            _ => false,
        })?;
        running.iter().try_for_each(|kernel| kernel.check_untouched_by(&own))?;
        match point {
            Point::Start(task @ Task { work: Work::Call(_), .. }) if !task.blocks().is_empty() => {
                running.push(own.into_searchable());
            }
            Point::Finish(Task { work: Work::Call(_), .. }) => drop(running.pop()),
            _ => {}
        }
        Ok(())
    })
}

fn check_use(graph: &Graph, used: &Use<'_>) -> Verdict {
    let (id, buffer, bytes) = (used.buffer, &graph.buffers[used.buffer], graph.bytes(used.buffer));
    let is_scratch = matches!(buffer.class, StorageClass::Scratch);
    let alignment = if is_scratch { Buffer::ALIGNMENT } else { used.dtype.alignment() };
    let is_aligned =
        match buffer.address.ok_or_else(|| format!("uses {id}, which has no address"))? {
            Address::Arena(offset) => {
                ensure!(
                    !buffer.class.is_external(),
                    "uses {id} in the arena, though it is the caller's"
                );
                let fits = offset.checked_add(bytes).is_some_and(|end| end <= graph.arena_bytes);
                ensure!(fits, "uses {id}, which ends outside the arena");
                offset.is_multiple_of(alignment)
            }
            Address::External(host_id) => {
                let host = &graph.buffers[host_id];
                let is_allowed =
                    host.class.is_external() && (host_id == id || !buffer.class.is_external());
                ensure!(
                    is_allowed && bytes <= host.ty.bytes(),
                    "uses {id} in {host_id}, which cannot hold it"
                );
                ensure!(
                    host.class.is_writable() || !used.writes(),
                    "writes {id} in {host_id}, which is only to be read"
                );
                let promised = match host.class {
                    // This is all that binding asks of a slice that the caller lends.
                    StorageClass::Argument { .. } | StorageClass::Result { .. } => {
                        host.ty.dtype().alignment()
                    }
                    StorageClass::Immediates => align_of::<u128>(),
                    _ => Buffer::ALIGNMENT,
                };
                promised.is_multiple_of(alignment)
            }
        };
    ensure!(is_aligned, "uses {id}, which is not aligned to {alignment} bytes");
    Ok(())
}

/// A place in the arena or in an external buffer. Two spaces never overlap, except that the caller
/// may lend one slice as several arguments that are only read.
pub(crate) type Position = (Option<BufferId>, usize);

/// All the bytes of a buffer that has an address.
pub(crate) fn extent(graph: &Graph, buffer: BufferId) -> Range<Position> {
    let (space, start) = match graph.buffers[buffer].address.expect("`check_use` saw an address") {
        Address::Arena(offset) => (None, offset),
        Address::External(host) => (Some(host), 0),
    };
    (space, start)..(space, start + graph.bytes(buffer))
}

/// The buffers that one point touches. A concatenation may have tens of thousands, so they are
/// sorted and searched, not compared in pairs.
struct Footprint {
    reads: SmallVec<[Touched; 4]>,
    /// By address. An update counts as a write.
    writes: SmallVec<[Touched; 4]>,
}

struct Touched {
    extent: Range<Position>,
    buffer: BufferId,
    /// Its place among the point's uses.
    use_index: usize,
}

impl Footprint {
    fn new(graph: &Graph, uses: &[Use<'_>]) -> Self {
        let mut footprint = Self { reads: SmallVec::new(), writes: SmallVec::new() };
        for (use_index, used) in uses.iter().enumerate() {
            let list = if used.writes() { &mut footprint.writes } else { &mut footprint.reads };
            list.push(Touched {
                extent: extent(graph, used.buffer),
                buffer: used.buffer,
                use_index,
            });
        }
        footprint.writes.sort_unstable_by_key(|written| written.extent.start);
        footprint
    }

    /// Sorts the reads too, and drops each that lies inside another, which says nothing more.
    fn into_searchable(mut self) -> Self {
        self.reads.sort_unstable_by_key(|read| read.extent.start);
        self.reads.dedup_by(|later, kept| later.extent.end <= kept.extent.end);
        self
    }

    fn check_apart(
        &self,
        uses: &[Use<'_>],
        is_safe_in_place: &dyn Fn(usize, usize) -> bool,
    ) -> Verdict {
        for [lower, upper] in self.writes.array_windows() {
            ensure!(
                lower.extent.end <= upper.extent.start,
                "writes {} over {}",
                upper.buffer,
                lower.buffer
            );
        }
        for read in &self.reads {
            for written in overlapping(&self.writes, read) {
                let is_in_place = read.extent.start == written.extent.start
                    && are_same_elements(&uses[read.use_index], &uses[written.use_index])
                    && is_safe_in_place(read.use_index, written.use_index);
                ensure!(is_in_place, "writes {} over its operand {}", written.buffer, read.buffer);
            }
        }
        Ok(())
    }

    /// Checks that a task in one of this kernel's regions leaves the kernel's references valid.
    fn check_untouched_by(&self, inner: &Self) -> Verdict {
        for touched in inner.reads.iter().chain(&inner.writes) {
            if let Some(held) = overlapping(&self.writes, touched).next() {
                return Err(format!(
                    "uses {} while the kernel that runs it writes {}",
                    touched.buffer, held.buffer
                ));
            }
        }
        for written in &inner.writes {
            if let Some(held) = overlapping(&self.reads, written).next() {
                return Err(format!(
                    "writes {} while the kernel that runs it reads {}",
                    written.buffer, held.buffer
                ));
            }
        }
        Ok(())
    }
}

/// Those of `sorted`, whose starts and ends both rise, that overlap `other`.
fn overlapping<'a>(sorted: &'a [Touched], other: &Touched) -> impl Iterator<Item = &'a Touched> {
    let Range { start, end } = other.extent;
    let first = sorted.partition_point(|touched| touched.extent.end <= start);
    sorted[first..].iter().take_while(move |touched| touched.extent.start < end)
}

/// Whether two uses at one address have the same bytes at every index. Then each element is read
/// and written by one thread, at one moment, and by no other index.
fn are_same_elements(read: &Use<'_>, written: &Use<'_>) -> bool {
    let axes = read.shape.iter().zip(read.strides).zip(written.strides);
    (read.offset, read.dtype.width(), read.shape)
        == (written.offset, written.dtype.width(), written.shape)
        && axes.into_iter().all(|((&size, one), other)| size == 1 || one == other)
}

/// Whether `task` has finished with an element of one use before it writes that of another.
///
/// The planner asks the prepared kernel, which knows its own instructions. This is a second
/// opinion from the task's description, so that one mistake cannot pass both.
fn is_safe_in_place(task: &Task, uses: &[Use<'_>], read: usize, written: usize) -> bool {
    let is_scratch = task.scratch.is_some_and(|scratch| scratch.buffer == uses[written].buffer);
    match &task.work {
        _ if is_scratch => false,
        Work::Copy { .. } | Work::Scalar(_) => true,
        Work::Loop(body) => is_read_before_stored(body, read, uses[written].buffer),
        Work::Product(_) | Work::Indexed(_) | Work::Call(_) => false,
        Work::Assert { .. } | Work::While { .. } | Work::Case { .. } => false,
    }
}

/// A loop computes its values in order, and stores each as soon as it has it. So no value after the
/// one that goes to `target` may be the load, or be computed from it directly.
fn is_read_before_stored(body: &Loop, load: usize, target: BufferId) -> bool {
    let mut loads = (0..body.exprs.len()).filter(|&at| matches!(body.exprs[at], Expr::Load(_)));
    let sink = body.sinks.iter().find(|sink| sink.to.buffer == target.index());
    let (Some(loaded), Some(sink)) = (loads.nth(load), sink) else { return false };
    let later = &body.exprs[sink.value + 1..];
    sink.reduction.is_none()
        && loaded <= sink.value
        && later.iter().all(|expr| !expr.operands().contains(&loaded))
}

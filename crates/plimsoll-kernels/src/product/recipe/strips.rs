//! Any recipe, a strip at a time: fused loops write a few columns of the operand to scratch, where
//! they stay cached, and an ordinary product reads them.

use get_size2::GetSize;
use plimsoll_tensor::{Dims, Result};

use super::{FIRST_LOAD, Recipe};
use crate::isa::{CACHE_LINE, Isa};
use crate::loops::{Expr, Fused, Loop, Sink};
use crate::product::axes::RESULT;
use crate::product::{Contraction, Product};
use crate::strided::threads::task_count;
use crate::strided::{Access, Layout, RunContext, Span};
use plimsoll_sync::Team;

/// A strip of this many `f32` takes a quarter of a small second cache.
const STRIP_ELEMENTS: usize = 32 << 10;
/// The fewest columns of a strip, which fill a micro-kernel's tile. From [`MANY_ROWS`] on there are
/// twice as many, since each strip reads all of the other operand.
const FEWEST_COLUMNS: usize = 16;
const MANY_ROWS: usize = 48;

#[derive(Debug, GetSize)]
pub(in crate::product) struct Strips {
    /// The kernels for a whole strip, and for a narrower last one if there is one.
    kinds: Vec<Strip>,
    whole_strips: usize,
    /// For each span, the bytes from one strip's place in it to the next one's.
    steps: Vec<usize>,
    operand: usize,
    strip_bytes: usize,
    /// If it is 1, the threads share the work on each strip instead.
    tasks: usize,
    workers: usize,
}

#[derive(Debug, GetSize)]
struct Strip {
    /// Each part's loop, and how many loads it has.
    parts: Vec<(Fused, usize)>,
    product: Product,
}

impl Strips {
    pub(in crate::product) fn new(
        source: &Contraction,
        recipe: &Recipe,
        bytes_of: &dyn Fn(usize) -> usize,
        isa: Isa,
        threads: usize,
    ) -> Result<Self> {
        let (shape, operand) = (recipe.part_shape(source), recipe.operand);
        let tensors = [0, 1, RESULT].map(|tensor| source.access(tensor));
        let accesses = || tensors.iter().chain(recipe.loads());
        // A strip has all of the depth, so that no sum depends on how the strips are cut.
        let may_cut = |&at: &usize| {
            source.axes[at].strides[RESULT] != 0
                && shape[at] > 1
                && accesses().all(|access| access.layout.strides[at] >= 0)
        };
        let axis = (0..shape.len()).filter(may_cut).max_by_key(|&at| shape[at]);
        let size = axis.map_or(1, |axis| shape[axis]);
        let elements = tensors[operand].layout.distinct(&source.shape());
        let work = source.axes.iter().fold(1, |work: usize, axis| work.saturating_mul(axis.size));
        let results = tensors[RESULT].layout.distinct(&source.shape());
        let rows = work / elements;
        let fewest = if rows >= MANY_ROWS { 2 * FEWEST_COLUMNS } else { FEWEST_COLUMNS };
        let fewest = fewest.div_ceil((results / rows / size).max(1));
        let width = (STRIP_ELEMENTS / (elements / size) / fewest).max(1) * fewest;
        let width = width.min(size);

        let count = size.div_ceil(width);
        // An element takes about half a cycle to make, and a sixteenth for each row.
        let cycles = elements / 2 + work / 16;
        let tasks = if count < 2 * threads { 1 } else { task_count(cycles, count, threads) };
        let step = |access: &Access| {
            axis.map_or(0, |axis| access.layout.strides[axis] as usize)
                * access.dtype.width()
                * width
        };
        let mut steps: Vec<_> = accesses().map(step).collect();
        steps[operand] = 0;
        steps.insert(FIRST_LOAD - 1, 0);
        steps.shrink_to_fit();

        let mut kinds = Vec::with_capacity(count - size / width + 1);
        for (columns, last) in [(width, size / width - 1), (size % width, size / width)] {
            if columns > 0 {
                let mut part = source.clone();
                axis.into_iter().for_each(|axis| part.axes[axis].size = columns);
                // Kernels that fit what is left of each buffer at their last strip fit at any.
                let room = |span: usize, buffer| bytes_of(buffer) - last * steps[span];
                let threads = if tasks == 1 { threads } else { 1 };
                kinds.push(Strip::new(part, recipe, &room, isa, threads)?);
            }
        }
        let strip_bytes = elements / size * width * source.dtypes[operand].width();
        Ok(Self {
            kinds,
            whole_strips: size / width,
            steps,
            operand,
            strip_bytes: strip_bytes.next_multiple_of(CACHE_LINE),
            tasks,
            workers: if tasks == 1 { 1 } else { threads },
        })
    }

    pub(in crate::product) fn scratch_bytes(&self) -> usize {
        self.workers * self.worker_bytes()
    }

    /// A strip, and then room for any of the kernels.
    fn worker_bytes(&self) -> usize {
        let of_loops = self.kinds.iter().flat_map(|kind| &kind.parts);
        let of_loops = of_loops.map(|(fused, _)| fused.scratch_bytes());
        let most = of_loops.chain(self.kinds.iter().map(|kind| kind.product.scratch_bytes())).max();
        self.strip_bytes + most.unwrap_or(0).next_multiple_of(CACHE_LINE)
    }

    /// # Safety
    /// As for [`Product::run`].
    pub(in crate::product) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let (count, bytes) = (self.whole_strips + self.kinds.len() - 1, self.worker_bytes());
        if self.tasks == 1 {
            return self.run_some(0..count, spans, spans[3].part(0, bytes), context);
        }
        let is_stopped = context.is_stopped;
        context.share(count, self.tasks, &|worker, strips| {
            let alone = RunContext { team: &Team::alone(), is_stopped };
            self.run_some(strips, spans, spans[3].part(worker * bytes, bytes), alone);
        });
    }

    /// # Safety
    /// As for [`run`](Self::run), and no other thread has these strips or this scratch.
    unsafe fn run_some(
        &self,
        strips: std::ops::Range<usize>,
        spans: &[Span],
        scratch: Span,
        context: RunContext<'_>,
    ) {
        let strip = scratch.part(0, self.strip_bytes);
        let scratch = scratch.part(self.strip_bytes, scratch.len() - self.strip_bytes);
        for index in strips {
            let moved = |at: usize| {
                let skipped = index * self.steps[at];
                spans[at].part(skipped, spans[at].len() - skipped)
            };
            let kind = &self.kinds[usize::from(index == self.whole_strips)];
            let mut first = FIRST_LOAD;
            for &(ref fused, loads) in &kind.parts {
                let mut own = [scratch; Recipe::MOST_LOADS + 2];
                (0..loads).for_each(|load| own[load] = moved(first + load));
                own[loads] = strip;
                fused.run(&own[..loads + 2], context);
                first += loads;
            }
            let mut own = [moved(0), moved(1), moved(RESULT), scratch];
            own[self.operand] = strip;
            kind.product.run(&own, context);
            // Each kernel may have been too short to ask.
            if (context.is_stopped)() {
                return;
            }
        }
    }
}

impl Strip {
    /// `source` is as wide as the strip. `room(span, buffer)` is the bytes that a span will have.
    fn new(
        mut source: Contraction,
        recipe: &Recipe,
        room: &dyn Fn(usize, usize) -> usize,
        isa: Isa,
        threads: usize,
    ) -> Result<Self> {
        // The strip is laid out as the whole operand would have been, without the gaps.
        let (operand, whole) = (recipe.operand, source.access(recipe.operand));
        let size = |at: usize| if whole.layout.strides[at] == 0 { 1 } else { source.axes[at].size };
        let shape: Dims = (0..source.axes.len()).map(size).collect();
        let layout = Layout::ordered(&shape, &whole.layout.order());
        let strip_bytes = layout.distinct(&shape) * whole.dtype.width();

        let (mut parts, mut span) = (Vec::with_capacity(recipe.parts.len()), FIRST_LOAD);
        for (index, part) in recipe.parts.iter().enumerate() {
            let mut body = Loop { shape: recipe.part_shape(&source), ..part.clone() };
            let mut sizes = Dims::new();
            for expr in &mut body.exprs {
                if let Expr::Load(load) = expr {
                    sizes.push(room(span, load.buffer));
                    (load.buffer, span) = (sizes.len() - 1, span + 1);
                    clear_idle_strides(&mut load.layout, &body.shape);
                }
            }
            let mut to = Access { buffer: sizes.len(), dtype: whole.dtype, layout: layout.clone() };
            to.layout.offset = recipe.part_offset(&source, index, |at| layout.strides[at]) as usize;
            clear_idle_strides(&mut to.layout, &body.shape);
            body.sinks = vec![Sink { value: body.exprs.len() - 1, to, reduction: None }];
            let bytes_of = |buffer: usize| sizes.get(buffer).copied().unwrap_or(strip_bytes);
            parts.push((Fused::new(&body, bytes_of, isa, threads)?, sizes.len()));
        }

        let mut sizes = [0, 1, RESULT].map(|tensor| room(tensor, source.buffers[tensor]));
        (sizes[operand], source.offsets[operand]) = (strip_bytes, 0);
        source.buffers = [0, 1, RESULT];
        for (axis, &stride) in source.axes.iter_mut().zip(&layout.strides) {
            axis.strides[operand] = stride;
        }
        let (product, _) = Product::new(&source, &|at| sizes[at], &|_| false, 0, isa, threads);
        Ok(Self { parts, product })
    }
}

/// Loops expect an axis of size 1 to have no stride.
fn clear_idle_strides(layout: &mut Layout, shape: &[usize]) {
    for (stride, _) in layout.strides.iter_mut().zip(shape).filter(|(_, size)| **size == 1) {
        *stride = 0;
    }
}

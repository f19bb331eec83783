//! Has a product compute a large factor as it goes, if loops make that factor from narrow weights.
//!
//! ```text
//! loop { codes[n, g, 0..16]  = bytes[n, g, :] & 15 }
//! loop { codes[n, g, 16..32] = bytes[n, g, :] >> 4 }       product { y[n] += x[g, p, i] * recipe }
//! loop { w = (f32(codes) - 8) * scales[n, g] }       ──▶     p = 0: (f32(bytes[n, g, i] & 15) - 8) * scales[n, g]
//! product { y[n] += x[k] * w[n, k] }                         p = 1: (f32(bytes[n, g, i] >> 4) - 8) * scales[n, g]
//! ```
//!
//! It follows each load back to the loop that wrote the elements, and substitutes that loop's
//! expression. An axis of the product that runs across several axes of a loop, as `k` does, is split
//! to match. One that runs from one loop's elements into another's, as `p` does, chooses among the
//! *parts* of the [`Recipe`]. After either change the search starts again.
//!
//! The loops stay, until [`prune`](super::prune) finds that nothing reads them.

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Access, Axis, Expr, Layout, Loop, Recipe};
use plimsoll_tensor::{DType, Dims, Result};

use crate::budget::Budget;
use crate::graph::{
    BlockId, BufferId, Graph, Id, ProductTask, StorageClass, Table, Task, View, Work,
};

/// A smaller factor is stored whole, unless it is of integer codes and meets only [`FEW_ROWS`]. It
/// stays cached, and is no larger than two strips.
const LARGE_FACTOR: usize = 64 << 10;
const FEW_ROWS: usize = 3;
/// Any smaller factor is made sooner than a recipe's kernel is set up.
const SMALLEST_FACTOR: usize = 1024;
/// A value whose elements are each used this many times is computed once, and stored, as scales are.
const REPEATS_WORTH_STORING: usize = 8;
/// Bounds the work on one part, and so the size of its loop and the depth of the recursion.
const MOST_VISITS: usize = 96;
/// Bounds how often the search starts again.
const MOST_CHANGES: usize = 8;
/// For the parts of one recipe while it is being found, and for the tables that recognise it.
const WORKING_BYTES: usize = Recipe::MOST_PARTS * 2 * MOST_VISITS * size_of::<Expr>();

pub(crate) fn find_recipes(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    let has_candidate = |task: &Task| match &task.work {
        Work::Product(product) => candidate(graph, product).is_some(),
        _ => false,
    };
    if !graph.blocks.iter().any(|(_, block)| block.tasks.iter().any(has_candidate)) {
        return Ok(());
    }
    let census = budget.begin(graph)?;
    budget.charge(census.buffers * size_of::<Writers>() + WORKING_BYTES)?;
    let writers = writers(graph, budget)?;
    for block in graph.blocks.ids() {
        for index in 0..graph.blocks[block].tasks.len() {
            let task = &graph.blocks[block].tasks[index];
            let Work::Product(product) = &task.work else { continue };
            budget.poll()?;
            if let Some(better) = with_recipe(graph, &writers, product) {
                let replaced_bytes = task.heap_bytes();
                let task = &mut graph.blocks[block].tasks[index];
                task.work = Work::Product(Box::new(better));
                budget.add_task(task, replaced_bytes)?;
            }
        }
    }
    Ok(())
}

/// The tasks that write a buffer.
#[derive(Clone)]
enum Writers {
    None,
    /// A few loops in a row that only store, with the number of elements that they do.
    Loops(BlockId, std::ops::Range<usize>, usize),
    Other,
}

fn writers(graph: &Graph, budget: &Budget<'_>) -> Result<Table<BufferId, Writers>> {
    let mut writers = graph.buffers.map(|_, _| Writers::None);
    for (id, block) in graph.blocks.iter() {
        for (index, task) in block.tasks.iter().enumerate() {
            budget.poll()?;
            let stored = match &task.work {
                Work::Loop(body) if body.sinks.len() == 1 && body.sinks[0].reduction.is_none() => {
                    Some(body.elements())
                }
                _ => None,
            };
            for used in task.uses().iter().filter(|used| used.writes()) {
                writers[used.buffer] = match (&writers[used.buffer], stored) {
                    (Writers::None, Some(stored)) => Writers::Loops(id, index..index + 1, stored),
                    (Writers::Loops(block, range, before), Some(stored))
                        if (*block, range.end) == (id, index)
                            && range.len() < Recipe::MOST_PARTS =>
                    {
                        Writers::Loops(id, range.start..index + 1, before.saturating_add(stored))
                    }
                    _ => Writers::Other,
                };
            }
        }
    }
    Ok(writers)
}

/// The factor that may be worth a recipe: a temporary that is most of what the product reads, and
/// of which no element comes twice, as it would in a sliding window.
fn candidate(graph: &Graph, product: &ProductTask) -> Option<usize> {
    (0..2).find(|&side| {
        let (factor, other) = (&product.factors[side], &product.factors[1 - side]);
        let buffer = &graph.buffers[factor.buffer];
        matches!(buffer.class, StorageClass::Temporary)
            && (SMALLEST_FACTOR..=buffer.ty.elements()).contains(&factor.distinct())
            && (factor.distinct() > other.distinct() || factor.distinct() >= 4 * LARGE_FACTOR)
    })
}

fn with_recipe(
    graph: &Graph,
    writers: &Table<BufferId, Writers>,
    product: &ProductTask,
) -> Option<ProductTask> {
    let operand = candidate(graph, product)?;
    let mut source = product.contraction();
    let mut recipe = Recipe { operand, part_axes: Dims::new(), parts: Vec::new() };
    let elements = product.factors[operand].distinct();
    let is_large = elements >= LARGE_FACTOR;
    if !is_large && product.result.ty.elements() > FEW_ROWS * elements {
        return None;
    }
    let mut changes = 0..MOST_CHANGES;
    while recipe.parts.len() < recipe.part_axes.iter().map(|&at| source.axes[at].size).product() {
        let shape = recipe.part_shape(&source);
        let mut load = source.access(operand);
        let skipped = recipe.part_offset(&source, recipe.parts.len(), |at| load.layout.strides[at]);
        load.layout.offset = load.layout.offset.wrapping_add_signed(skipped);
        (0..shape.len()).filter(|&at| shape[at] == 1).for_each(|at| load.layout.strides[at] = 0);
        let part = Loop { shape, ..Loop::default() };
        let mut search = Search { graph, writers, part, is_large, visits: 0, reads_weights: false };
        let obstacle = match search.load(load) {
            Ok(value) => {
                recipe.parts.push(search.finish(value)?);
                continue;
            }
            Err(obstacle) => obstacle,
        };
        changes.next()?;
        recipe.parts.clear();
        match obstacle {
            Obstacle::Split { axis, inner } => {
                let Axis { size, strides } = source.axes[axis];
                let outer = strides.map(|stride| stride * inner as isize);
                source.axes[axis].size = inner;
                source.axes.insert(axis, Axis { size: size / inner, strides: outer });
                recipe.part_axes.iter_mut().filter(|at| **at > axis).for_each(|at| *at += 1);
            }
            Obstacle::Choose { axis } => {
                recipe.part_axes.insert(recipe.part_axes.partition_point(|&at| at < axis), axis);
                let count: usize =
                    recipe.part_axes.iter().map(|&at| source.axes[at].size).product();
                (count <= Recipe::MOST_PARTS).then_some(())?;
            }
            Obstacle::Unsuitable => return None,
        }
    }

    let view = |view: &View, tensor: usize| {
        view.with_axes(source.axes.iter().map(|axis| (axis.size, axis.strides[tensor])))
    };
    let mut factors = [0, 1].map(|side| view(&product.factors[side], side));
    let mut recipe = Some(recipe);
    // The ordinary kernels can do a widening alone.
    if let Some(Recipe { parts, .. }) = &recipe
        && let [Loop { exprs, .. }] = &parts[..]
        && let [Expr::Load(load), Expr::Apply { op: Elementwise::Convert(DType::F32), .. }] =
            &exprs[..]
        && matches!(load.dtype, DType::F16 | DType::BF16 | DType::I8 | DType::U8)
        && load.layout.distinct(&source.shape()) == elements
    {
        let ty = factors[operand].ty.with_dtype(load.dtype);
        factors[operand] =
            View { buffer: BufferId::new(load.buffer), layout: load.layout.clone(), ty };
        recipe = None;
    }
    Some(ProductTask {
        recipe: recipe.map(Box::new),
        ..ProductTask::new(factors, view(&product.result, 2))
    })
}

/// Why a part could not be written down.
enum Obstacle {
    /// The axis must become two, of which the inner has this size.
    Split { axis: usize, inner: usize },
    /// The axis must choose among parts.
    Choose { axis: usize },
    /// No recipe would gain anything.
    Unsuitable,
}

/// The search for one part.
struct Search<'a> {
    graph: &'a Graph,
    writers: &'a Table<BufferId, Writers>,
    part: Loop,
    is_large: bool,
    visits: usize,
    /// Whether it has found a load that is not much repeated.
    reads_weights: bool,
}

impl Search<'_> {
    fn finish(mut self, value: usize) -> Option<Loop> {
        self.part.shrink_to_fit();
        // A part that only copies would gain nothing.
        let is_good = self.reads_weights
            && value + 1 == self.part.exprs.len()
            && !self.part.exprs[value].operands().is_empty()
            && self.part.loads().count() <= Recipe::MOST_LOADS;
        is_good.then_some(self.part)
    }

    /// Adds the expression for the elements of `load`.
    fn load(&mut self, load: Access) -> Result<usize, Obstacle> {
        let buffer = &self.graph.buffers[BufferId::new(load.buffer)];
        if load.layout.distinct(&self.part.shape) <= self.part.elements() / REPEATS_WORTH_STORING {
            return Ok(self.part.push(Expr::Load(load)));
        }
        // Loops that store as many elements as the buffer has do not overlap.
        if let Writers::Loops(block, range, stored) = &self.writers[BufferId::new(load.buffer)]
            && *stored == buffer.ty.elements()
        {
            for task in &self.graph.blocks[*block].tasks[range.clone()] {
                let Work::Loop(writer) = &task.work else { continue };
                let Some(start) = index_of(writer, &load) else { continue };
                let moves = self.moves(writer, &load.layout, &start)?;
                let value =
                    self.expression(&Substitution { writer, start, moves }, writer.sinks[0].value)?;
                return self.reinterpreted(value, writer.sinks[0].to.dtype, load.dtype);
            }
        }
        let is_frozen = matches!(buffer.class, StorageClass::Constant(_));
        let is_code =
            load.dtype.is_integer() && (load.dtype.width() == 1 || buffer.class.is_external());
        if !(is_code || (self.is_large && (is_frozen || load.dtype.width() < 4))) {
            return Err(Obstacle::Unsuitable);
        }
        self.reads_weights = true;
        Ok(self.part.push(Expr::Load(load)))
    }

    /// A bitcast is only a view in another type. Between integers, a conversion does the same.
    fn reinterpreted(&mut self, value: usize, from: DType, to: DType) -> Result<usize, Obstacle> {
        match from == to || (from.is_integer() && to.is_integer() && from.bits() == to.bits()) {
            true => Ok(self.part.convert(value, from, to)),
            false => Err(Obstacle::Unsuitable),
        }
    }

    fn expression(&mut self, from: &Substitution<'_>, value: usize) -> Result<usize, Obstacle> {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            return Err(Obstacle::Unsuitable);
        }
        let (op, dtype, operands) = match &from.writer.exprs[value] {
            Expr::Load(load) => return self.load(from.access(load)),
            Expr::Apply { op, dtype, operands } => (*op, *dtype, operands),
        };
        let operands = operands.iter().map(|&operand| self.expression(from, operand));
        let operands: smallvec::SmallVec<[_; 3]> = operands.collect::<Result<_, _>>()?;
        // In `words[..., None] >> [0, 4]`, each distance is a part, where it is then a known number.
        if let Elementwise::Binary(
            BinaryOp::ShiftRightLogical | BinaryOp::ShiftRightArithmetic | BinaryOp::ShiftLeft,
        ) = op
            && let Expr::Load(distances) = &self.part.exprs[operands[1]]
            && distances.layout.distinct(&self.part.shape) <= Recipe::MOST_PARTS
            && let Some(axis) = distances.layout.strides.iter().position(|&stride| stride != 0)
        {
            return Err(Obstacle::Choose { axis });
        }
        Ok(self.part.push(Expr::Apply { op, dtype, operands }))
    }

    /// For each axis of the part that moves in `layout`: the writer's axis that it moves along, and
    /// by how much. They must stay within the writer's shape, from `start`.
    fn moves(&self, writer: &Loop, layout: &Layout, start: &[usize]) -> Result<Moves, Obstacle> {
        let written = &writer.sinks[0].to.layout.strides;
        let (mut moves, mut reached) =
            (Moves::from_elem(None, layout.strides.len()), Dims::from_slice(start));
        for axis in layout.order().into_iter().rev().filter(|&axis| layout.strides[axis] != 0) {
            let (size, stride) = (self.part.shape[axis], layout.strides[axis]);
            let split = |inner: usize| match inner {
                0 | 1 => Obstacle::Choose { axis },
                _ if size.is_multiple_of(inner) => Obstacle::Split { axis, inner },
                _ => Obstacle::Unsuitable,
            };
            let moving = || (0..written.len()).filter(|&at| written[at] != 0);
            if stride < 0 {
                return Err(Obstacle::Unsuitable);
            }
            // It may run on into the next axis of the buffer,
            if let Some(next) = moving().map(|at| written[at]).filter(|&next| next > stride).min()
                && (2..size).contains(&((next / stride) as usize))
            {
                return Err(split((next / stride) as usize));
            }
            // or past the end of what this loop writes.
            let along = moving().filter(|&at| written[at] <= stride).max_by_key(|&at| written[at]);
            let along = along.filter(|&at| stride % written[at] == 0).ok_or(split(1))?;
            let step = (stride / written[along]) as usize;
            let room = (writer.shape[along] - reached[along]).div_ceil(step);
            if room < size {
                return Err(split(room));
            }
            reached[along] += (size - 1) * step;
            moves[axis] = Some((along, step));
        }
        Ok(moves)
    }
}

type Moves = smallvec::SmallVec<[Option<(usize, usize)>; 6]>;

/// The index at which `writer` stores the first element of `load`, if it does.
fn index_of(writer: &Loop, load: &Access) -> Option<Dims> {
    let to = &writer.sinks[0].to;
    (to.dtype.width() == load.dtype.width()).then_some(())?;
    let mut rest = load.layout.offset.checked_sub(to.layout.offset)?;
    let mut index = Dims::from_elem(0, writer.shape.len());
    for axis in to.layout.order().into_iter().filter(|&axis| to.layout.strides[axis] != 0) {
        let stride = usize::try_from(to.layout.strides[axis]).ok()?;
        (index[axis], rest) = (rest / stride, rest % stride);
    }
    (rest == 0 && index.iter().zip(&writer.shape).all(|(at, size)| at < size)).then_some(index)
}

/// A loop's index in terms of a part's.
struct Substitution<'a> {
    writer: &'a Loop,
    start: Dims,
    moves: Moves,
}

impl Substitution<'_> {
    fn access(&self, load: &Access) -> Access {
        let mut layout = load.layout.clone();
        self.start.iter().enumerate().for_each(|(axis, &steps)| layout.advance(axis, steps));
        let stride = |&(along, step): &(usize, usize)| load.layout.strides[along] * step as isize;
        layout.strides = self.moves.iter().map(|it| it.as_ref().map_or(0, stride)).collect();
        Access { layout, ..*load }
    }
}

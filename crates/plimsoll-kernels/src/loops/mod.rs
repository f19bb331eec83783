//! Fused loops: elementwise ops, strided moves and reductions in one pass over memory.
//!
//! A [`Loop`] says what to compute. [`check`] refuses one that is ill formed, [`plane`] and
//! [`tiling`] cut its index space into tiles that fit the first cache, [`legalise`], [`select`] and [`compile`] turn
//! its expressions into bytecode over whole tiles, [`link`] gives that its addresses, and [`run`]
//! interprets it. A *register* holds a tile of one value, and each instruction is a vector loop
//! over the tile's *chunks* of 16 elements. So dispatch is paid once for about a thousand elements,
//! and no value between two ops reaches memory.
//!
//! The middle of a softmax, `e = exp(x - max)` with `sum(e)`, becomes this for each tile:
//!
//! ```text
//! r0 = load x             in place: r0 only points into x
//! r1 = load max           one chunk for each row, since a row repeats one element
//! r2 = subtract r0, r1
//! r2 = exp r2             written straight to e, where r2 then points
//! store r2 to e           nothing is left to do
//! reduce r2 into sum
//! ```
#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "a function's Safety section covers its whole body")]

mod check;
mod compile;
mod legalise;
mod link;
mod plane;
mod reduce;
mod run;
mod select;
mod tiling;
mod vector;

use get_size2::GetSize;
use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_tensor::{DType, Dims, Result};
use smallvec::SmallVec;

use self::compile::{AccessTime, Bytecode};
use self::link::Linked;
use self::tiling::Tiling;
use crate::isa::{Compiled, Isa};
use crate::strided::Access;
use crate::strided::threads::task_count;

/// The elements that an instruction handles at a time, whatever their type: one AVX-512
/// register of `f32`, or two of AVX2.
const LANES: usize = 16;

/// Expressions evaluated at every index of a shape.
#[derive(Clone, Debug, Default, GetSize)]
pub struct Loop {
    /// Not empty.
    pub shape: Dims,
    /// Each comes after its operands.
    pub exprs: Vec<Expr>,
    /// What is written. Every sink with a reduction reduces the same axes.
    pub sinks: Vec<Sink>,
}

/// One element at each index.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
pub enum Expr {
    /// An element of a buffer.
    Load(Access),
    /// An op on earlier expressions.
    Apply {
        /// The op.
        op: Elementwise,
        /// The operands' type, a select's predicate aside.
        dtype: DType,
        /// Indices into [`Loop::exprs`].
        operands: SmallVec<[usize; 3]>,
    },
}

/// Where an expression's elements go.
#[derive(Clone, Debug, GetSize)]
pub struct Sink {
    /// An index into [`Loop::exprs`].
    pub value: usize,
    /// Has a zero stride on the axes that this sink reduces, and on no other that is longer than 1.
    pub to: Access,
    /// How elements that go to one place are combined. Such a sink fills its whole buffer.
    pub reduction: Option<Reduction>,
}

/// A commutative and associative op, and where it starts.
#[derive(Clone, Copy, Debug, GetSize)]
pub struct Reduction {
    op: BinaryOp,
    dtype: DType,
    initial: u64,
}

impl Reduction {
    /// The reduction of `dtype` by `op` from the element `initial`, if fused loops have it.
    pub fn new(op: BinaryOp, dtype: DType, initial: &[u8]) -> Option<Self> {
        reduce::tile_reducer(Isa::available().next()?, op, dtype)?;
        let mut bytes = [0; 8];
        bytes
            .get_mut(..initial.len())
            .filter(|_| initial.len() == dtype.width())?
            .copy_from_slice(initial);
        Some(Self { op, dtype, initial: u64::from_le_bytes(bytes) })
    }

    /// The bytes of the element that it starts from, padded with zeros.
    pub fn initial(&self) -> [u8; 8] {
        self.initial.to_le_bytes()
    }

    /// The op that combines two elements.
    pub fn op(&self) -> BinaryOp {
        self.op
    }

    /// Whether the order of its terms changes their rounding, so that a long one needs subtotals.
    fn is_inexact(&self) -> bool {
        self.op == BinaryOp::Add && self.dtype.real_part().is_float()
    }

    fn function(&self, isa: Isa) -> Compiled<reduce::ReduceArgs> {
        reduce::tile_reducer(isa, self.op, self.dtype).expect("`new` checked")
    }
}

impl Loop {
    /// Adds `expr` unless it is there, and returns its index.
    pub fn push(&mut self, expr: Expr) -> usize {
        self.exprs.iter().position(|known| *known == expr).unwrap_or_else(|| {
            self.exprs.push(expr);
            self.exprs.len() - 1
        })
    }

    /// Adds `op` in terms of the ops that have vector instructions, where that changes no bit.
    pub fn apply(&mut self, op: Elementwise, dtype: DType, operands: &[usize]) -> usize {
        if let (Elementwise::Clamp, &[low, x, high]) = (op, operands) {
            let raised = self.apply(BinaryOp::Maximum.into(), dtype, &[low, x]);
            return self.apply(BinaryOp::Minimum.into(), dtype, &[raised, high]);
        }
        if !dtype.is_narrow_float() || !vector::widens(op) {
            return self.push(Expr::Apply { op, dtype, operands: operands.into() });
        }
        let compute_type = dtype.compute_type();
        let widen = |&operand| self.convert(operand, dtype, compute_type);
        let operands = operands.iter().map(widen).collect();
        let wide = self.push(Expr::Apply { op, dtype: compute_type, operands });
        if matches!(op, Elementwise::Compare(_)) {
            wide
        } else {
            self.convert(wide, compute_type, dtype)
        }
    }

    /// `value` as another type.
    pub fn convert(&mut self, value: usize, from: DType, to: DType) -> usize {
        if from == to { value } else { self.apply(Elementwise::Convert(to), from, &[value]) }
    }

    /// Frees the spare room of its lists. A planner holds a loop for every op of a program.
    pub fn shrink_to_fit(&mut self) {
        self.exprs.shrink_to_fit();
        self.sinks.shrink_to_fit();
    }

    /// What it reads, in order.
    pub fn loads(&self) -> impl Iterator<Item = &Access> {
        self.exprs.iter().filter_map(|expr| match expr {
            Expr::Load(access) => Some(access),
            Expr::Apply { .. } => None,
        })
    }

    /// The loads, then the sinks.
    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.loads().chain(self.sinks.iter().map(|sink| &sink.to))
    }

    /// For each access, the last expression that needs it.
    fn last_expressions(&self) -> Box<[usize]> {
        let mut last_users = Vec::from_iter(0..self.exprs.len());
        for (user, expr) in self.exprs.iter().enumerate() {
            expr.operands().iter().for_each(|&operand| last_users[operand] = user);
        }
        let users = self.exprs.iter().zip(last_users);
        let loads = users.filter_map(|(expr, last)| matches!(expr, Expr::Load(_)).then_some(last));
        loads.chain(self.sinks.iter().map(|sink| sink.value)).collect()
    }

    /// Whether each axis is reduced, if any sink reduces.
    pub fn reduced_axes(&self) -> Option<SmallVec<[bool; 8]>> {
        let sink = self.sinks.iter().find(|sink| sink.reduction.is_some())?;
        let axes = self.shape.iter().zip(&sink.to.layout.strides);
        Some(axes.map(|(&size, &stride)| size > 1 && stride == 0).collect())
    }

    /// The best axis to vectorise along, if the loads that are movable are laid out to suit it.
    pub fn vector_axis(&self, is_movable: impl Fn(&Access) -> bool) -> Option<usize> {
        plane::vector_axis(self, is_movable)
    }

    /// The number of indices.
    pub fn elements(&self) -> usize {
        self.shape.iter().fold(1, |count, &size| count.saturating_mul(size))
    }
}

impl Expr {
    /// The expressions that it is computed from.
    pub fn operands(&self) -> &[usize] {
        match self {
            Self::Load(_) => &[],
            Self::Apply { operands, .. } => operands,
        }
    }
}

/// A [`Loop`], ready to run. Its spans are the whole buffers of [`Loop::accesses`], then scratch.
#[derive(Debug, GetSize)]
pub struct Fused {
    tiling: Tiling,
    code: Linked,
    /// One for each access.
    times: Box<[AccessTime]>,
    /// Likewise by the loop as it was written: a load's last user, or a sink's value.
    expressions: Box<[usize]>,
    /// What a tile of the slowest data takes, by which the loop is polled.
    tile_cycles: usize,
    threads: usize,
    tasks: usize,
}

impl Fused {
    /// Prepares `source` for buffers whose sizes are `bytes_of(buffer)`.
    ///
    /// # Errors
    /// If it is ill typed, an access leaves its buffer, or a sink could write an element that is
    /// written twice or is yet to be read.
    pub fn new(
        source: &Loop,
        bytes_of: impl Fn(usize) -> usize,
        isa: Isa,
        threads: usize,
    ) -> Result<Self> {
        Self::prepare(source, &bytes_of, isa, threads)
    }

    fn prepare(
        source: &Loop,
        bytes_of: &dyn Fn(usize) -> usize,
        isa: Isa,
        threads: usize,
    ) -> Result<Self> {
        check::check(source, bytes_of)?;
        let mut tiling = Tiling::new(source);
        let bytecode = Bytecode::new(source, &tiling, isa)?;
        let cycles = (source.elements() / LANES).saturating_mul(bytecode.cycles_per_chunk);
        tiling.cut(bytecode.tile_capacity(), bytecode.body.len(), cycles);
        let (tasks, [rows, columns]) =
            (task_count(cycles, tiling.jobs(), threads), tiling.tile_shape());
        let fused = Self {
            code: Linked::new(&bytecode, &tiling, isa),
            tiling,
            // Even a tile of one element pays for dispatch, as if it had a few more chunks.
            tile_cycles: (rows * columns / LANES + 4) * bytecode.most_cycles_per_chunk,
            times: bytecode.times.into(),
            expressions: source.last_expressions(),
            threads: if tasks == 1 { 1 } else { threads },
            tasks,
        };
        for (sink, written) in source.sinks.iter().zip(source.loads().count()..) {
            for (read, load) in source.loads().enumerate() {
                let is_safe = load.buffer != sink.to.buffer || fused.may_overwrite(read, written);
                check::require(is_safe, "a sink overwrites what is yet to be read")?;
            }
        }
        Ok(fused)
    }

    /// The size of the last span.
    pub fn scratch_bytes(&self) -> usize {
        self.threads * self.code.worker_bytes + self.code.partial_bytes
    }

    /// Whether the sink at span `written` may have the address of the load at span `read`.
    pub fn may_overwrite(&self, read: usize, written: usize) -> bool {
        // Each tile of the one must be finished with before any of that tile of the other is stored.
        // The instructions may do so where the expressions do not, since equal ones are merged. But
        // a verifier sees only the expressions, so both must.
        match (self.times.get(read), self.times.get(written)) {
            (Some(AccessTime::LastRead(at)), Some(AccessTime::FirstWrite(then))) => {
                at <= then
                    && self.expressions[read] <= self.expressions[written]
                    && self.tiling.walk_together(read, written)
            }
            _ => false,
        }
    }
}

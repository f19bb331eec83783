//! Fused loops: elementwise ops, strided moves and reductions in one pass over memory.
//!
//! A [`Loop`] says what to compute. [`tiling`] cuts its index space into tiles that fit the first
//! cache, [`compile`] turns its expressions into instructions over whole tiles, and [`run`]
//! interprets those. Dispatch is paid once a tile, and each instruction is a vector loop.

mod compile;
mod fold;
mod lanewise;
mod run;
mod select;
mod tiling;

use get_size2::GetSize;
use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_tensor::{DType, Dims, Result};
use smallvec::SmallVec;

use self::compile::Program;
use self::tiling::Tiling;
use super::{Access, Isa};

/// The elements that an instruction handles at a time, whatever their type.
const LANES: usize = 16;

/// Expressions evaluated at every index of a shape.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// Not empty.
    pub shape: Dims,
    /// Each comes after its operands.
    pub exprs: Vec<Expr>,
    /// What is written. Those that fold all reduce the same axes.
    pub sinks: Vec<Sink>,
}

/// One element at each index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Debug)]
pub struct Sink {
    /// An index into [`Loop::exprs`].
    pub value: usize,
    /// Has a zero stride on the reduced axes, and on no other that is longer than 1.
    pub to: Access,
    /// How elements that go to one place are combined. Such a sink fills its whole buffer.
    pub reduction: Option<Reduction>,
}

/// A commutative and associative op, and where it starts.
#[derive(Clone, Copy, Debug, GetSize)]
pub struct Reduction {
    op: BinaryOp,
    initial: u64,
}

impl Reduction {
    /// The fold of `op` from the element `initial`, if there is a tuned one.
    pub fn new(op: BinaryOp, dtype: DType, initial: &[u8]) -> Option<Self> {
        fold::folder(Isa::available().next()?, op, dtype)?;
        let mut bytes = [0; 8];
        bytes[..initial.len()].copy_from_slice(initial);
        Some(Self { op, initial: u64::from_le_bytes(bytes) })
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
        if !matches!(dtype, DType::F16 | DType::BF16) || !lanewise::widens(op) {
            return self.push(Expr::Apply { op, dtype, operands: operands.into() });
        }
        let widen = |&operand| self.convert(operand, dtype, DType::F32);
        let operands = operands.iter().map(widen).collect();
        let wide = self.push(Expr::Apply { op, dtype: DType::F32, operands });
        if matches!(op, Elementwise::Compare(_)) {
            wide
        } else {
            self.convert(wide, DType::F32, dtype)
        }
    }

    /// `value` as another type.
    pub fn convert(&mut self, value: usize, from: DType, to: DType) -> usize {
        if from == to { value } else { self.apply(Elementwise::Convert(to), from, &[value]) }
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

    /// Whether each axis is reduced, if any sink folds.
    pub fn reduced_axes(&self) -> Option<SmallVec<[bool; 8]>> {
        let sink = self.sinks.iter().find(|sink| sink.reduction.is_some())?;
        let axes = self.shape.iter().zip(&sink.to.layout.strides);
        Some(axes.map(|(&size, &stride)| size > 1 && stride == 0).collect())
    }

    /// The best axis to vectorise along, if the loads that are movable are laid out to suit it.
    pub fn vector_axis(&self, is_movable: impl Fn(&Access) -> bool) -> Option<usize> {
        tiling::vector_axis(self, is_movable)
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
    program: Program,
    threads: usize,
    tasks: usize,
}

impl Fused {
    /// Panics if an access leaves its buffer, whose size is `bytes_of(buffer)`.
    pub fn new(
        source: &Loop,
        bytes_of: impl Fn(usize) -> usize,
        isa: Isa,
        threads: usize,
    ) -> Result<Self> {
        for access in source.accesses() {
            access.assert_within(&source.shape, bytes_of(access.buffer));
        }
        let mut tiling = Tiling::new(source);
        let program = Program::new(source, &tiling, isa)?;
        let cycles = (source.elements() / LANES).saturating_mul(program.cycles_per_chunk);
        tiling.cut(program.tile_capacity(), cycles);
        let tasks = super::context::task_count(cycles, tiling.jobs(), threads);
        Ok(Self { tiling, program, threads: if tasks == 1 { 1 } else { threads }, tasks })
    }

    /// The size of the last span.
    pub fn scratch_bytes(&self) -> usize {
        self.threads * self.worker_bytes() + self.partial_bytes()
    }

    /// Whether the sink at span `written` may have the address of the load at span `read`.
    pub fn may_overwrite(&self, read: usize, written: usize) -> bool {
        self.program.may_overwrite(read, written) && self.tiling.walk_together(read, written)
    }
}

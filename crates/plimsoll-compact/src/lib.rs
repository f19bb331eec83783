//! Makes a module smaller, so that its dead weights are really freed.
//!
//! A [`Compactor`] never edits a module. It copies what lives into a fresh one, in rounds, until a
//! round changes nothing. On the way it inlines calls, specialises symbolic shapes, folds
//! constants, eliminates common subexpressions and dead code, simplifies, resolves constant
//! branches and hoists loop invariants. Constants are shared with the old module and never copied,
//! so dropping that module frees exactly what died.
//!
//! No rewrite changes a bit of a result, NaN payloads aside. One exception is XLA's too: where
//! subnormal numbers are flushed, removing `x * 1` or its like lets a subnormal `x` through.
//!
//! This crate knows no kernel: folding is handed an [`Evaluator`].
#![forbid(unsafe_code)]

// One round, for `y = exp(x) * 1; z = exp(x); w = sin(x); return y + z`:
//
//   liveness   marks all but `w`, so `round` never copies it
//   round      hands the other ops in order to `emit`, with their operands in the new module
//   emit       adds `exp(x)`; asks `rules`, which turn `* 1` into its operand; asks `cse`, which
//              finds the first `exp(x)` for the second; and adds the sum
//
// The constant 1 was copied before the rule made it dead, so the next round drops it.
mod compactor;
mod cse;
mod emit;
mod fold;
mod inlined_size;
mod liveness;
mod region_key;
mod round;
mod rules;
mod specialize;

pub use compactor::Compactor;
pub use fold::Evaluator;

/// A node's operands or results.
type Ids = smallvec::SmallVec<[plimsoll_ir::ValueId; 4]>;

/// Values of a module that are to be replaced by constants.
type Known = hashbrown::HashMap<plimsoll_ir::ValueId, plimsoll_ir::op::Literal>;

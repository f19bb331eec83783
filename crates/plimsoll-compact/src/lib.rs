//! Makes a module smaller, so that its dead weights are really freed.
//!
//! A [`Compactor`] never edits a module. It copies what lives into a fresh one, in rounds, until a
//! round changes nothing. On the way it inlines calls, specialises symbolic shapes, folds constants,
//! merges equal ops, simplifies, resolves constant branches and hoists loop invariants. Constants
//! are shared with the old module and never copied, so dropping that module frees exactly what died.
//!
//! No rewrite changes a bit of a result, NaN payloads aside.
//!
//! This crate knows no kernel: folding is handed an [`Evaluator`].
#![forbid(unsafe_code)]

mod compactor;
mod emit;
mod fold;
mod liveness;
mod merge;
mod outline;
mod round;
mod rules;
mod specialize;
mod survey;

pub use compactor::Compactor;
pub use fold::Evaluator;

/// A node's operands or results.
type Ids = smallvec::SmallVec<[plimsoll_ir::ValueId; 4]>;

/// Values of a module that are to be replaced by constants.
type Known = hashbrown::HashMap<plimsoll_ir::ValueId, plimsoll_ir::op::Literal>;

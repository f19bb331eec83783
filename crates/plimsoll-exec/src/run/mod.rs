//! Binds a plan to buffers, and runs it.

mod arena;
mod evaluate;
mod executor;
mod machine;
mod storage;

pub use arena::Arena;
pub use evaluate::{evaluate, evaluate_with};
pub use executor::Executor;
use storage::Slot;
pub use storage::{Bindings, Storage};

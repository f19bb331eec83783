//! Drops evicted entries without deep recursion.
//!
//! A value may own the weak key of another entry, whose value owns a third key, and so on. Dropping
//! the first then drops them all, each from inside the one before, and a long chain would overflow
//! the stack. So only the first [`MAX_DEPTH`] levels recurse. A deeper one puts its entries in a
//! thread-local queue, which the outermost call empties before it returns (a trampoline).

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use crate::sync::per_thread;

/// Deep enough that ordinary nesting is freed at once, and shallow enough for a small stack.
const MAX_DEPTH: usize = 16;

type Queue = RefCell<Vec<Box<dyn Any>>>;

per_thread!(DEPTH: Cell<usize> = Cell::new(0));
// The queue is empty between calls. Having no destructor, it still works while a thread's other
// thread-locals, which may hold keys, are being dropped.
per_thread!(DEFERRED: ManuallyDrop<Queue> = ManuallyDrop::new(RefCell::new(Vec::new())));

/// Drops `entries`. This runs the user's code, so no lock may be held.
pub(crate) fn release<T: 'static>(entries: Vec<T>) {
    if entries.is_empty() {
        return;
    }
    let depth = DEPTH.with(Cell::get);
    if depth == MAX_DEPTH {
        DEFERRED.with(|queue| queue.borrow_mut().push(Box::new(entries)));
        return;
    }
    DEPTH.with(|current| current.set(depth + 1));
    let _level = Level { outer: depth };
    drop(entries);
}

/// A guard that leaves one level of recursion, even if a value's drop panics. The outermost one
/// also empties the queue.
struct Level {
    /// The depth to go back to.
    outer: usize,
}

impl Drop for Level {
    fn drop(&mut self) {
        while self.outer == 0
            && let Some(next) = DEFERRED.with(|queue| Some(queue.take()).filter(|q| !q.is_empty()))
        {
            // If this drop panics, unwinding drops `unfinished`, which empties the rest.
            let unfinished = Level { outer: 0 };
            drop(next);
            std::mem::forget(unfinished);
        }
        DEPTH.with(|current| current.set(self.outer));
    }
}

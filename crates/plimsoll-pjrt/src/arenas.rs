//! The arena that a client's executables take turns in.
//!
//! JAX keeps thousands of executables alive, so none has an arena of its own. A run takes the idle
//! arena, or makes another if some other thread has it. One is kept between runs, and only while a
//! live executable needs all of it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use plimsoll::Arena;
use plimsoll_tensor::Buffer;

use crate::lock;

/// Clones share one idle arena.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arenas(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    idle: Option<Arena>,
    /// For each size of arena, how many live executables need it.
    needs: BTreeMap<usize, usize>,
}

/// An executable's claim on an arena of some size, until this drops.
#[derive(Debug)]
pub(crate) struct Need {
    arenas: Arenas,
    bytes: usize,
}

impl Arenas {
    pub(crate) fn need(&self, bytes: usize) -> Need {
        let bytes = Buffer::footprint(bytes);
        *lock(&self.0).needs.entry(bytes).or_default() += 1;
        Need { arenas: self.clone(), bytes }
    }

    pub(crate) fn take(&self) -> Option<Arena> {
        lock(&self.0).idle.take()
    }

    pub(crate) fn give_back(&self, arena: Arena) {
        let mut state = lock(&self.0);
        if state.idle.as_ref().is_none_or(|idle| idle.bytes() < arena.bytes()) {
            state.idle = Some(arena);
            state.free_if_too_large();
        }
    }
}

impl State {
    fn free_if_too_large(&mut self) {
        let largest = self.needs.last_key_value().map_or(0, |(&bytes, _)| bytes);
        self.idle.take_if(|idle| idle.bytes() > largest);
    }
}

impl Drop for Need {
    fn drop(&mut self) {
        let mut state = lock(&self.arenas.0);
        match state.needs.get_mut(&self.bytes) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(state.needs.remove(&self.bytes)),
        }
        state.free_if_too_large();
    }
}

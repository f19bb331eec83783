//! The calls back into Python that a program has.

use std::collections::BTreeMap;

use plimsoll_ir::Op;

use crate::program::Program;

/// A place where a program calls Python: a print, a `pure_callback` or an `io_callback`.
///
/// A run that reaches it calls the function that is [registered](crate::RuntimeBuilder::custom_call)
/// under its name. With none, it is skipped if it only prints, and otherwise the run fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Callback {
    /// `callback0`, `callback1` and so on, as JAX numbered them.
    pub name: String,
    /// Its line in the program and, if that was recorded, its line of Python.
    pub place: String,
    /// Whether it returns nothing, as `jax.debug.print` and `jax.debug.callback` do.
    pub only_prints: bool,
}

impl Program {
    /// Its callbacks into Python, by number. One that nothing depends on was dropped when loading.
    pub fn callbacks(&self) -> Vec<Callback> {
        // Inlining repeats a callback for each call of the function that it is in.
        let mut found = BTreeMap::new();
        for (_, node) in self.module().nodes() {
            if let Op::CustomCall(call) = node.op()
                && let Some(name) = call.callback_name()
            {
                found.entry((name.len(), name.clone())).or_insert_with(|| Callback {
                    name,
                    place: self.module().describe(node),
                    only_prints: call.only_prints(),
                });
            }
        }
        found.into_values().collect()
    }
}

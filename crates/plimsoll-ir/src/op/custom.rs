//! Calls out of the program.

use get_size2::GetSize;
use plimsoll_tensor::TensorType;

/// The target of JAX's calls back into Python. They differ only in their configuration.
const CALLBACK_TARGET: &str = "xla_ffi_python_cpu_callback";

/// A call out of the program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct CustomCall {
    /// The name under which the function is registered.
    pub target: Box<str>,
    /// The call's configuration as an MLIR attribute, verbatim, or empty.
    pub config: Box<str>,
    /// The results' types.
    pub results: Box<[TensorType]>,
    /// Whether the export marked the call as having a side effect.
    pub has_side_effect: bool,
}

#[doc(hidden)]
impl CustomCall {
    /// A call of the program's Python callback with this number, as JAX writes one.
    pub fn callback(number: usize, results: Box<[TensorType]>, has_side_effect: bool) -> Self {
        let config = format!("{{index = {number} : ui64}}").into();
        Self { target: CALLBACK_TARGET.into(), config, results, has_side_effect }
    }

    /// If it is a callback, the name that a function for it is registered under: `callback0`.
    pub fn callback_name(&self) -> Option<String> {
        let number = self.config.strip_prefix("{index = ")?.strip_suffix(" : ui64}")?;
        (&*self.target == CALLBACK_TARGET).then(|| format!("callback{number}"))
    }

    /// Whether it is a callback that returns nothing, so that no result can depend on it. A
    /// program does not say what its callbacks do, and this is how a print is told.
    pub fn only_prints(&self) -> bool {
        &*self.target == CALLBACK_TARGET && self.results.is_empty()
    }
}

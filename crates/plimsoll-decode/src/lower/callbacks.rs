//! Calls back into Python: prints, `pure_callback` and `io_callback`.
//!
//! Each becomes a custom call with a number, which a user may register a Rust function for. JAX
//! orders callbacks by threading tokens through them. Here every op with a side effect keeps its
//! place among the others, which is at least that order, so the tokens need no values.

use plimsoll_ir::op::CustomCall;
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{Error, Result};

use super::{Ids, Lowering, result_types};
use crate::{Node, Parameters};

impl Lowering {
    /// A custom call whose target is one of JAX's for Python.
    pub(super) fn python_call(
        &mut self,
        target: &str,
        node: &Node<'_>,
        config: &Parameters,
        operands: &[ValueId],
    ) -> Result<Ids> {
        if !target.ends_with("cpu_callback") {
            return Err(Error::unsupported("it is for another device: export for the CPU"));
        }
        // Before the FFI, the first operand was the address of the Python function.
        let addresses = usize::from(!target.starts_with("xla_ffi_")).min(operands.len());
        let has_side_effect = node.parameters.or_default("has_side_effect")?;
        self.callback(node, config.optional("index")?, has_side_effect, &operands[addresses..])
    }

    /// A callback that the text gives no `number` gets its place in the text.
    pub(super) fn callback(
        &mut self,
        node: &Node<'_>,
        number: Option<usize>,
        has_side_effect: bool,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let number = number.unwrap_or(self.callbacks);
        self.callbacks += 1;
        let call = CustomCall::callback(number, result_types(node), has_side_effect);
        self.push(Op::CustomCall(Box::new(call)), operands, &[])
    }
}

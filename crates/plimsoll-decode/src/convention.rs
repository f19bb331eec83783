//! What a caller of the entry function must know beside its tensors: its tokens and its donations.

use crate::Parameters;

/// How JAX calls a program through PJRT.
///
/// The IR has no tokens, but that caller passes a buffer for each and expects one back. A *slot*
/// here is a position among the arguments, or among the results, with the tokens counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Convention {
    /// The slots of the arguments that are tokens, in order.
    pub argument_tokens: Vec<usize>,
    /// The slots of the results that are tokens, in order.
    pub result_tokens: Vec<usize>,
    /// The slot of each donated argument, in order, with that of the result which JAX has chosen
    /// to take its buffer, if it has chosen one.
    pub donations: Vec<(usize, Option<usize>)>,
    argument_slots: usize,
    result_slots: usize,
}

impl Convention {
    /// The most heap that one argument or result adds: an item in a list that has just begun, in
    /// the parser's own copy and in a visitor's.
    const ITEM_BYTES: usize = 5 * size_of::<(usize, Option<usize>)>();

    /// An argument has no `tensors` if it is a token, and several if it is a tuple.
    pub(crate) fn add_argument(&mut self, tensors: usize, attributes: &Parameters) {
        let slot = self.argument_slots;
        let result = attributes.required("tf.aliasing_output").ok();
        match tensors {
            0 => self.argument_tokens.push(slot),
            1 if result.is_some() || attributes.required("jax.buffer_donor") == Ok(true) => {
                self.donations.push((slot, result));
            }
            _ => {}
        }
        self.argument_slots += tensors.max(1);
    }

    pub(crate) fn add_result(&mut self, tensors: usize) {
        if tensors == 0 {
            self.result_tokens.push(self.result_slots);
        }
        self.result_slots += tensors.max(1);
    }

    /// The most heap that it and one copy of it take.
    pub(crate) fn most_bytes(&self) -> usize {
        let items = self.argument_tokens.len() + self.result_tokens.len() + self.donations.len();
        items * Self::ITEM_BYTES
    }
}

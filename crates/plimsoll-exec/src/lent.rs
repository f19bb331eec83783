//! The addresses of what is lent to one run.

use std::marker::PhantomData;

use plimsoll_kernels::Span;

/// An executor's room to note what is lent for one argument or result.
///
/// A list of borrows would have to be allocated for each run, since its type has their lifetime.
/// So the executor keeps a list of plain addresses, and [`Lent`] puts the lifetime back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    span: Option<Span>,
    /// If so, only an exclusive borrow is put here.
    is_written: bool,
}

impl Slot {
    pub(crate) fn new(is_written: bool) -> Self {
        Self { span: None, is_written }
    }
}

/// Slots whose spans are all borrowed for `'r`. The machine's safety rests on that: a new one is
/// empty, and only borrows of that life can be put in it.
#[derive(Debug)]
pub(crate) struct Lent<'r> {
    slots: &'r mut [Slot],
    borrows: PhantomData<&'r mut [u8]>,
}

impl<'r> Lent<'r> {
    /// Forgets whatever an earlier run was lent.
    pub(crate) fn new(slots: &'r mut [Slot]) -> Self {
        slots.iter_mut().for_each(|slot| slot.span = None);
        Self { slots, borrows: PhantomData }
    }

    /// Panics if a run writes the slot.
    pub(crate) fn put_shared(&mut self, slot: usize, bytes: &'r [u8]) {
        assert!(!self.is_exclusive(slot), "a run would write through a shared borrow");
        self.slots[slot].span = Some(Span::shared(bytes));
    }

    pub(crate) fn put_exclusive(&mut self, slot: usize, bytes: &'r mut [u8]) {
        self.slots[slot].span = Some(Span::exclusive(bytes));
    }

    pub(crate) fn span(&self, slot: usize) -> Option<Span> {
        self.slots.get(slot)?.span
    }

    pub(crate) fn is_exclusive(&self, slot: usize) -> bool {
        self.slots[slot].is_written
    }
}

//! What stands in for machine code in a build without it, so that the interpreter runs everything.

use get_size2::GetSize;
use plimsoll_kernels::Span;
use plimsoll_tensor::Result;

use super::Routines;
use super::meter::Meter;
use crate::budget::Budget;
use crate::graph::Graph;

/// There is no value of this type.
#[derive(Debug)]
pub(super) enum Native {}

impl GetSize for Native {}

impl Native {
    pub(super) fn compile(_: &Graph, _: &mut Budget<'_>) -> Result<Option<(Self, Routines)>> {
        Ok(None)
    }

    /// # Safety
    /// It cannot be called.
    #[allow(unsafe_code)]
    pub(super) unsafe fn call(&self, _: usize, _: &[Span], _: &mut Meter<'_>) {
        match *self {}
    }
}

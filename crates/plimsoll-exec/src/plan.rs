//! A finished plan: code, and the constants that it reads.

use std::sync::Arc;

use plimsoll_tensor::{Blob, Reservation};

use crate::Summary;
use crate::code::{Code, Settings};

/// All that a run needs but its buffers. Clones share one plan.
#[derive(Clone, Debug)]
pub struct Plan(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) code: Code,
    pub(crate) constants: Box<[Blob]>,
    pub(crate) summary: Summary,
    pub(crate) settings: Settings,
    pub(crate) _reservation: Reservation,
}

impl Plan {
    /// What it takes, gives and holds.
    pub fn summary(&self) -> &Summary {
        &self.0.summary
    }

    /// The heap of a plan whose code and summary take `contents`.
    pub(crate) fn bytes(contents: usize, constants: usize) -> usize {
        let reference_counts = 2 * size_of::<usize>();
        reference_counts + size_of::<Shared>() + contents + constants * size_of::<Blob>()
    }
}

//! What a run promises, and the ways in which it can fail to keep that.

/// The promises that a gauge adds to the default ones, flat and returned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Promises {
    /// Live bytes need not be flat, but must level off at or below this.
    pub(crate) bound: Option<usize>,
    /// A warm cycle allocates nothing.
    pub(crate) quiet: bool,
}

/// A promise that a run broke.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Growing {
        bytes_per_cycle: f64,
    },
    OverBound {
        bound: usize,
    },
    /// Live bytes levelled off, but moved, and no bound was given to allow that.
    NotFlat,
    NotReturned,
    NotQuiet,
}

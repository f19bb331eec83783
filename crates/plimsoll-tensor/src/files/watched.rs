//! A reader that stops when a [`Watch`] says so.

use std::io::{self, Read};

use crate::Watch;

/// The most bytes between two polls: 10 ms of a slow disk, and enough to make a poll cost nothing.
const BYTES_PER_POLL: usize = 1 << 20;

/// Its error says nothing. The watch, which goes on saying stop, has the reason.
pub(super) struct Watched<'a>(pub(super) &'a mut dyn Read, pub(super) &'a Watch);

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(|_| io::ErrorKind::Other)?;
        let len = buffer.len().min(BYTES_PER_POLL);
        self.0.read(&mut buffer[..len])
    }
}

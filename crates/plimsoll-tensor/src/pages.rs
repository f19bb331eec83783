//! Memory that comes straight from the system, and goes straight back.
//!
//! An allocator keeps what is freed, in case it is wanted again. glibc does so with blocks of up to
//! 32 MiB, in each thread's arena, so a process that binds many shapes would stay resident for far
//! more than it holds. A mapping of its own is gone the moment that it is dropped.

use std::io;

use memmap2::MmapMut;
use plimsoll_gauge::Mapping;

/// An anonymous mapping of zeros, every page of which is resident.
pub(crate) struct Pages {
    pub(crate) bytes: MmapMut,
    /// The allocator does not see these bytes, so the gauge has to be told.
    _counted: Mapping,
}

impl Pages {
    /// `len` is a whole number of pages.
    pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
        let mut bytes = MmapMut::map_anon(len)?;
        // Huge pages take fewer faults now, and fewer misses of the TLB on every step. It is only a
        // hint, and a system without them refuses it.
        #[cfg(target_os = "linux")]
        let _ = bytes.advise(memmap2::Advice::HugePage);
        // The system provides a page when it is first written. Doing that now keeps the faults out
        // of the first step.
        for page in bytes.chunks_mut(page_size::get()) {
            page[0] = 0;
        }
        Ok(Self { bytes, _counted: Mapping::new(len) })
    }
}

//! What a process holds outside its heap.

use std::fs;

/// This process's resources at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// The bytes of memory in use, as the system counts them.
    pub resident_bytes: usize,
    /// The most of them since the process began, or since [`reset_peak`](Self::reset_peak).
    pub peak_resident_bytes: usize,
    /// Threads, the main one included.
    pub threads: usize,
    /// Mappings of memory: stacks, code pages and large allocations.
    pub mappings: usize,
    /// Open file descriptors.
    pub descriptors: usize,
}

impl Resources {
    /// Lowers the peak of resident memory to what is resident now.
    pub fn reset_peak() -> std::io::Result<()> {
        fs::write("/proc/self/clear_refs", "5")
    }

    /// Reads them from `/proc`, on a system that has it.
    pub fn now() -> Option<Self> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let field = |name| {
            let value = status.lines().find_map(|line| line.strip_prefix(name))?;
            value.trim_end_matches("kB").trim().parse::<usize>().ok()
        };
        Some(Self {
            resident_bytes: field("VmRSS:")? * 1024,
            peak_resident_bytes: field("VmHWM:")? * 1024,
            threads: field("Threads:")?,
            mappings: fs::read_to_string("/proc/self/maps").ok()?.lines().count(),
            descriptors: fs::read_dir("/proc/self/fd").ok()?.count(),
        })
    }
}

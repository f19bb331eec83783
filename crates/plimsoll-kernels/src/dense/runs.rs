//! Copies many short runs of one length, as a gather or a scatter does.

use super::call::PIECE;

/// How many runs are placed before any is read or written. With the addresses known ahead, the CPU
/// can wait for many cache misses at once.
pub(crate) const BATCH: usize = 256;
/// The longest run that is moved a whole batch at a time, with no poll in between.
pub(crate) const LONGEST_BATCHED: usize = 16 * PIECE / BATCH;

/// Copies `len` elements of `width` bytes for each pair of a start in `to` and a start in `from`.
///
/// A call of `memcpy` costs more than a short run does. So a run of between `N` and `2N` bytes is
/// two moves of `N` bytes, one from each end, which may overlap.
pub(crate) fn copy_runs(
    tensors: (&mut [u8], &[u8]),
    starts: impl Iterator<Item = [usize; 2]>,
    width: usize,
    len: usize,
) {
    let bytes = len * width;
    let starts = starts.map(|[to, from]| [to * width, from * width]);
    match bytes {
        1 => copy_ends::<1, false>(tensors, starts, 1),
        2 => copy_ends::<2, false>(tensors, starts, 2),
        4 => copy_ends::<4, false>(tensors, starts, 4),
        8 => copy_ends::<8, false>(tensors, starts, 8),
        9..=16 => copy_ends::<8, true>(tensors, starts, bytes),
        17..=32 => copy_ends::<16, true>(tensors, starts, bytes),
        33..=64 => copy_ends::<32, true>(tensors, starts, bytes),
        _ => starts.for_each(|[to, from]| {
            tensors.0[to..to + bytes].copy_from_slice(&tensors.1[from..from + bytes]);
        }),
    }
}

#[inline(always)]
fn copy_ends<const N: usize, const IS_LONGER: bool>(
    (to, from): (&mut [u8], &[u8]),
    starts: impl Iterator<Item = [usize; 2]>,
    bytes: usize,
) {
    for [target, source] in starts {
        let (to, from) = (&mut to[target..target + bytes], &from[source..source + bytes]);
        to[..N].copy_from_slice(&from[..N]);
        if IS_LONGER {
            to[bytes - N..].copy_from_slice(&from[bytes - N..]);
        }
    }
}

//! Quicksort and quickselect that can be stopped.
//!
//! The standard library's sort is faster, but cannot poll. So a long row is partitioned here, a
//! piece at a time, until its parts are short enough to hand over.

use plimsoll_tensor::Result;

use super::keys::Entry;
use crate::dense::call::{Meter, pieces};

/// The standard library sorts this many entries in about two milliseconds.
const LONGEST_UNPOLLED: usize = 1 << 17;
/// Fair pivots halve a row, so they never nest this deep. Past it the input must have been made to
/// defeat them, and the standard library's sort, which has a worst case of n log n, takes over.
const DEEPEST: usize = 96;

pub(super) fn sort_entries<E: Entry>(entries: &mut [E], meter: &mut Meter<'_>) -> Result<()> {
    sort_within(entries, DEEPEST, meter)
}

fn sort_within<E: Entry>(entries: &mut [E], depth: usize, meter: &mut Meter<'_>) -> Result<()> {
    if entries.len() <= LONGEST_UNPOLLED || depth == 0 {
        entries.sort_unstable();
        return meter.spend(16 * entries.len());
    }
    let middle = partition(entries, meter)?;
    sort_within(&mut entries[..middle], depth - 1, meter)?;
    sort_within(&mut entries[middle + 1..], depth - 1, meter)
}

/// Puts the entry that belongs at `nth` there, with the lesser ones before it, and returns it.
pub(super) fn select_nth<E: Entry>(
    entries: &mut [E],
    nth: usize,
    meter: &mut Meter<'_>,
) -> Result<E> {
    let (mut start, mut end) = (0, entries.len());
    for _ in 0..DEEPEST {
        if end - start <= LONGEST_UNPOLLED {
            break;
        }
        match start + partition(&mut entries[start..end], meter)? {
            middle if middle < nth => start = middle + 1,
            middle => end = middle + 1,
        }
    }
    meter.spend(4 * (end - start))?;
    Ok(*entries[start..end].select_nth_unstable(nth - start).1)
}

/// Moves a pivot to its place, with the lesser entries before it, and returns that place.
fn partition<E: Entry>(entries: &mut [E], meter: &mut Meter<'_>) -> Result<usize> {
    // The pivot is the median of a sample. Its places follow the golden ratio, so that they do not
    // fall into step with a period in the data.
    let (len, mut sample) = (entries.len(), [E::zeroed(); 63]);
    for (number, entry) in (1_u64..).zip(&mut sample) {
        let fraction = number.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        *entry = entries[((u128::from(fraction) * len as u128) >> 64) as usize];
    }
    sample.sort_unstable();
    let pivot = sample[sample.len() / 2];

    // Lomuto's scheme with no branch: every entry is swapped to the boundary, which then moves past
    // it only if it is lesser. The pivot is lifted to the end when it is met.
    let (mut boundary, last) = (0, len - 1);
    for piece in pieces(last) {
        meter.spend(2 * piece.len())?;
        for at in piece {
            if entries[at] == pivot {
                entries.swap(at, last);
            }
            let is_lesser = entries[at] < pivot;
            entries.swap(at, boundary);
            boundary += usize::from(is_lesser);
        }
    }
    entries.swap(boundary, last);
    Ok(boundary)
}

//! Packs allocations into the arena: each in turn at the lowest offset that is free for all its
//! live ranges. The best packing is NP-hard to find, but this one, first fit by decreasing size, is
//! nearly always at or near the most bytes that are live at once, which no packing can beat.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use plimsoll_tensor::{Buffer, Result};
use smallvec::SmallVec;

use super::Allocation;
use super::occupancy::Occupancy;
use crate::budget::Budget;

/// With more allocations than this only the first order is tried, to keep start-up short.
const MOST_FOR_EVERY_ORDER: usize = 4096;

/// The orders that are tried, as a priority from an allocation's bytes and how long it lives.
/// Largest first is usually tight. Where it is not, one of the others tends to be.
const ORDERS: [fn(u128, u128) -> u128; 3] = [
    |bytes, duration| bytes << 64 | duration,
    |bytes, duration| bytes * duration,
    |bytes, duration| duration << 64 | bytes,
];

type Spans = SmallVec<[RangeInclusive<usize>; 1]>;

/// Sets each offset, and returns the arena's size.
pub(super) fn place(allocations: &mut [Allocation], budget: &mut Budget<'_>) -> Result<usize> {
    // An allocation is in an order, which sorting copies, and in two lists of offsets. Each range
    // after its first may add a span, and each has a start.
    let ranges: usize = allocations.iter().map(|allocation| allocation.ranges.len()).sum();
    let by_allocation = size_of::<Spans>() + 4 * size_of::<usize>();
    let later_spans = 4 * (ranges - allocations.len()) * size_of::<RangeInclusive<usize>>();
    budget.charge(
        allocations.len() * by_allocation + later_spans + 2 * ranges * size_of::<usize>(),
    )?;
    let (spans, times) = compress_time(allocations);
    let most_spans = spans.iter().map(Spans::len).max().unwrap_or(0);
    budget.charge(Occupancy::bytes(times) + most_spans * Occupancy::search_bytes(times))?;
    let while_empty = budget.allowance.bytes();
    let orders = if allocations.len() > MOST_FOR_EVERY_ORDER { &ORDERS[..1] } else { &ORDERS };
    let mut best: Option<(usize, Vec<usize>)> = None;
    for priority in orders {
        let mut order: Vec<_> = (0..allocations.len()).collect();
        order.sort_by_key(|&index| {
            let Allocation { bytes, ranges, .. } = &allocations[index];
            let duration = ranges[ranges.len() - 1].last - ranges[0].first + 1;
            Reverse(priority(*bytes as u128, duration as u128))
        });

        let (mut occupancy, mut offsets, mut size) =
            (Occupancy::new(times), vec![0; order.len()], 0);
        for index in order {
            budget.poll()?;
            let bytes = allocations[index].bytes;
            // A whole cache line for anything as large, so that vectors do not straddle two.
            let alignment = bytes.min(Buffer::ALIGNMENT).next_power_of_two();
            let offset = occupancy.first_fit(&spans[index], bytes, alignment);
            // The padding is taken too, or neighbours would leave a gap and be separate intervals.
            let taken = offset..offset.saturating_add(bytes.next_multiple_of(alignment));
            for span in &spans[index] {
                occupancy.take(span, &taken, &mut budget.allowance)?;
            }
            (offsets[index], size) = (offset, size.max(offset.saturating_add(bytes)));
        }
        drop(occupancy);
        budget.allowance.set(while_empty)?;
        if best.as_ref().is_none_or(|(least, _)| size < *least) {
            best = Some((size, offsets));
        }
    }
    let (size, offsets) = best.expect("an order was tried");
    allocations.iter_mut().zip(offsets).for_each(|(allocation, offset)| allocation.offset = offset);
    Ok(size)
}

/// Each allocation's ranges on a shorter clock, and how many ticks that clock has. If two ranges
/// overlap they do so where the later one starts, so only the starts need to be told apart.
fn compress_time(allocations: &[Allocation]) -> (Vec<Spans>, usize) {
    let ranges = allocations.iter().flat_map(|allocation| &allocation.ranges);
    let mut starts: Vec<_> = ranges.map(|range| range.first).collect();
    starts.sort_unstable();
    starts.dedup();
    let tick = |point: usize| starts.partition_point(|&start| start <= point) - 1;
    let spans_of = |allocation: &Allocation| {
        let mut spans = Spans::new();
        for range in &allocation.ranges {
            // Ranges that follow each other with no tick between them are one span.
            let (first, last) = (tick(range.first), tick(range.last));
            match spans.last_mut().filter(|before| before.end() + 1 >= first) {
                Some(before) => *before = *before.start()..=last.max(*before.end()),
                None => spans.push(first..=last),
            }
        }
        spans
    };
    (allocations.iter().map(spans_of).collect(), starts.len())
}

#[cfg(test)]
mod tests {
    use plimsoll_tensor::{Ledger, Watch};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::graph::BufferId;
    use crate::memory::{LiveRange, Timeline};

    const LINE: usize = Buffer::ALIGNMENT;

    fn unlimited() -> Budget<'static> {
        Budget::new(&Ledger::unlimited(), Watch::never()).unwrap()
    }

    fn allocation(bytes: usize, spans: &[[usize; 2]]) -> Allocation {
        let range =
            |&[first, last]: &[usize; 2]| LiveRange { first, last, buffer: BufferId::IMMEDIATES };
        Allocation { bytes, offset: 0, ranges: spans.iter().map(range).collect() }
    }

    fn meet(one: &Allocation, other: &Allocation) -> bool {
        one.ranges
            .iter()
            .any(|a| other.ranges.iter().any(|b| a.first <= b.last && b.first <= a.last))
    }

    /// Places the allocations, and checks that those that meet in time are apart.
    fn arena_for(allocations: &mut [Allocation]) -> usize {
        let arena = place(allocations, &mut unlimited()).unwrap();
        allocations.sort_by_key(|allocation| allocation.offset);
        for (index, lower) in allocations.iter().enumerate() {
            assert_eq!(lower.offset % lower.bytes.next_power_of_two().min(LINE), 0);
            let end = lower.offset + lower.bytes;
            for upper in allocations[index + 1..].iter().take_while(|upper| upper.offset < end) {
                assert!(!meet(lower, upper), "{lower:?} meets {upper:?}");
            }
        }
        assert_eq!(allocations.iter().map(|it| it.offset + it.bytes).max(), Some(arena));
        arena
    }

    proptest! {
        #[test]
        fn allocations_that_meet_in_time_are_apart(
            all in vec([1..300_usize, 0..200, 0..60, 0..40, 0..20], 1..40)
        ) {
            let with_a_hole = |&[bytes, start, first, hole, second]: &[usize; 5]| {
                let again = start + first + hole;
                allocation(bytes, &[[start, start + first], [again, again + second]])
            };
            arena_for(&mut Vec::from_iter(all.iter().map(with_a_hole)));
        }
    }

    /// Of the three orders, only the one named packs each of these with no gap.
    #[test]
    fn the_tightest_order_is_kept() {
        let by_size = [[3, 4, 6], [2, 3, 5], [4, 3, 3], [5, 1, 4]];
        let by_area = [[6, 4, 6], [2, 3, 6], [6, 2, 2], [4, 2, 3]];
        let by_duration = [[5, 4, 4], [3, 1, 4], [6, 1, 3], [3, 4, 4]];
        let lines = [by_size, by_area, by_duration].map(|all| {
            arena_for(
                &mut all.map(|[lines, first, last]| allocation(lines * LINE, &[[first, last]])),
            )
        });
        assert_eq!(lines, [11 * LINE, 10 * LINE, 11 * LINE]);
    }

    #[test]
    fn a_hole_is_used() {
        let mut both = [allocation(LINE, &[[0, 1], [4, 5]]), allocation(LINE, &[[2, 3]])];
        assert_eq!(arena_for(&mut both), LINE);
    }

    #[test]
    fn a_long_chain_takes_turns_in_two_places() {
        let mut chain =
            Vec::from_iter((0..5000).map(|point| allocation(LINE, &[[point, point + 1]])));
        assert_eq!(arena_for(&mut chain), 2 * LINE);
    }

    /// The shape of an unrolled gradient: each step keeps a residual until its turn in the
    /// backward pass, and both passes have short-lived values of other sizes.
    #[test]
    fn a_huge_program_still_reuses_its_memory() {
        let steps = 10_000;
        let mut allocations = Vec::new();
        for step in 0..steps {
            let (forward, backward) = (2 * step, 4 * steps - 2 * step);
            allocations.push(allocation(LINE * (1 + step % 3), &[[forward, backward]]));
            for point in [forward, forward + 1, backward - 1, backward] {
                allocations
                    .push(allocation(LINE * (1 + (step + point) % 5), &[[point, point + 1]]));
            }
        }
        let arena = place(&mut allocations, &mut unlimited()).unwrap();
        let floor =
            Timeline { allocations, points: 4 * steps + 2 }.live_bytes().into_iter().max().unwrap();
        assert!((floor..floor + floor / 20).contains(&arena), "{arena} bytes for {floor}");
    }

    #[test]
    fn a_search_through_too_many_small_gaps_ends_on_top() {
        let mut occupancy = Occupancy::new(1);
        let allowance = &mut unlimited().allowance;
        for at in 0..2000 {
            occupancy.take(&(0..=0), &(at * 2 * LINE..(at * 2 + 1) * LINE), allowance).unwrap();
        }
        assert_eq!(occupancy.first_fit(&[0..=0], LINE, LINE), LINE);
        assert_eq!(occupancy.first_fit(&[0..=0], 2 * LINE, LINE), 3999 * LINE);
    }
}

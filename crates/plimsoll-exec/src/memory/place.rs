//! Packs tenants into the arena: each in turn at the lowest offset that is free for all its lives.

use std::cmp::Reverse;

use super::Tenant;

const LINE: usize = plimsoll_tensor::Buffer::ALIGNMENT;
/// The timeline is indexed in at most this many stretches.
const STRETCHES: usize = 1024;
/// Comparisons after which the tenants that are left go on top of their stretches, untried.
const EFFORT: usize = 20_000_000;

/// Sets each offset, and returns the arena's size.
pub(super) fn place(tenants: &mut [Tenant], tasks: usize) -> usize {
    let span =
        |tenant: &Tenant| tenant.lives[tenant.lives.len() - 1].last - tenant.lives[0].first + 1;
    // Largest first is nearly always tight. Where it is not, one of the others tends to be.
    let orders: [fn(&Tenant, usize) -> u128; 3] = [
        |tenant, span| (tenant.bytes as u128) << 64 | span as u128,
        |tenant, span| tenant.bytes as u128 * span as u128,
        |tenant, span| (span as u128) << 64 | tenant.bytes as u128,
    ];
    let attempts =
        orders.into_iter().take(if tenants.len() > 4096 { 1 } else { 3 }).map(|priority| {
            let mut order: Vec<_> = (0..tenants.len()).collect();
            order.sort_by_cached_key(|&index| {
                Reverse(priority(&tenants[index], span(&tenants[index])))
            });
            first_fit(tenants, &order, tasks)
        });
    let (bytes, offsets) = attempts.min_by_key(|(bytes, _)| *bytes).expect("there was an attempt");
    tenants.iter_mut().zip(offsets).for_each(|(tenant, offset)| tenant.offset = offset);
    bytes
}

#[derive(Clone, Copy)]
struct Taken {
    bytes: (usize, usize),
    first: usize,
    last: usize,
}

#[derive(Clone, Default)]
struct Stretch {
    taken: Vec<Taken>,
    top: usize,
}

fn first_fit(tenants: &[Tenant], order: &[usize], tasks: usize) -> (usize, Vec<usize>) {
    let length = tasks.div_ceil(STRETCHES).max(32);
    let mut stretches = vec![Stretch::default(); tasks.div_ceil(length)];
    let (mut offsets, mut size, mut effort) = (vec![0; tenants.len()], 0, 0);
    let mut neighbours = Vec::new();
    for &index in order {
        let Tenant { bytes, lives, .. } = &tenants[index];
        neighbours.clear();
        for life in lives {
            for stretch in &stretches[life.first / length..=life.last / length] {
                if effort > EFFORT {
                    neighbours.push((0, stretch.top));
                    continue;
                }
                effort += stretch.taken.len();
                let meets = |taken: &&Taken| taken.first <= life.last && life.first <= taken.last;
                neighbours.extend(stretch.taken.iter().filter(meets).map(|taken| taken.bytes));
            }
        }
        neighbours.sort_unstable();
        let alignment = (*bytes).min(LINE).next_power_of_two();
        let mut offset = 0_usize;
        for &(start, end) in &neighbours {
            if offset.saturating_add(*bytes) <= start {
                break;
            }
            offset = offset.max(end.checked_next_multiple_of(alignment).unwrap_or(usize::MAX));
        }
        let end = offset.saturating_add(*bytes);
        for life in lives {
            for stretch in &mut stretches[life.first / length..=life.last / length] {
                let taken = Taken { bytes: (offset, end), first: life.first, last: life.last };
                stretch.taken.extend((effort <= EFFORT).then_some(taken));
                stretch.top = stretch.top.max(end);
            }
        }
        (offsets[index], size) = (offset, size.max(end));
    }
    (size, offsets)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::memory::Life;

    fn tenant(bytes: usize, first: usize, last: usize) -> Tenant {
        Tenant { bytes, offset: 0, lives: vec![Life { first, last, buffer: 0 }] }
    }

    /// Places the tenants, and checks that those that meet in time are apart.
    fn arena_for(tenants: &mut [Tenant]) -> usize {
        let tasks = tenants.iter().map(|tenant| tenant.lives[0].last + 1).max().unwrap();
        let arena = place(tenants, tasks);
        tenants.sort_by_key(|tenant| tenant.offset);
        for (index, lower) in tenants.iter().enumerate() {
            assert_eq!(lower.offset % lower.bytes.next_power_of_two().min(LINE), 0);
            let end = lower.offset + lower.bytes;
            for upper in tenants[index + 1..].iter().take_while(|upper| upper.offset < end) {
                let (a, b) = (lower.lives[0], upper.lives[0]);
                assert!(a.last < b.first || b.last < a.first, "{lower:?} meets {upper:?}");
            }
        }
        assert_eq!(tenants.iter().map(|tenant| tenant.offset + tenant.bytes).max(), Some(arena));
        arena
    }

    proptest! {
        #[test]
        fn tenants_that_meet_in_time_are_apart(lives in vec([1..300_usize, 0..200, 0..60], 1..40)) {
            let tenants = lives.iter().map(|&[bytes, at, more]| tenant(bytes, at, at + more));
            arena_for(&mut Vec::from_iter(tenants));
        }
    }

    /// Of the three orders, only the one named packs each of these with no gap.
    #[test]
    fn the_tightest_order_is_kept() {
        let by_size = [[3, 4, 6], [2, 3, 5], [4, 3, 3], [5, 1, 4]];
        let by_area = [[6, 4, 6], [2, 3, 6], [6, 2, 2], [4, 2, 3]];
        let by_span = [[5, 4, 4], [3, 1, 4], [6, 1, 3], [3, 4, 4]];
        let lines = [by_size, by_area, by_span].map(|lives| {
            arena_for(&mut lives.map(|[lines, first, last]| tenant(lines * LINE, first, last)))
                / LINE
        });
        assert_eq!(lines, [11, 10, 11]);
    }

    #[test]
    fn a_long_chain_takes_turns_in_two_places() {
        let mut chain = Vec::from_iter((0..5000).map(|task| tenant(64, task, task + 1)));
        assert_eq!(arena_for(&mut chain), 128);
    }

    #[test]
    fn a_crowd_too_large_to_search_is_stacked() {
        let count = 4100;
        let mut crowd = Vec::from_iter((0..count).map(|_| tenant(64, 0, 127)));
        assert_eq!(arena_for(&mut crowd), 64 * count);
    }
}

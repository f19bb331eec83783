//! The ledger against a list of its reservations.
#![cfg(not(plimsoll_loom))]

use std::sync::{Arc, Mutex};

use plimsoll_sync::{Ledger, Owner, Reclaim, Reservation};
use proptest::prelude::*;

const LIMIT: usize = 1000;
const OWNERS: [Owner; 3] = [Owner::Constants, Owner::Executors, Owner::Data];

fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![8 => 0..400_usize, 1 => Just(LIMIT), 1 => Just(usize::MAX)]
}

proptest! {
    #[test]
    fn exactly_what_fits_is_granted_and_counted(
        actions in prop::collection::vec((0..4_u8, 0..30_usize, sizes()), 0..60),
    ) {
        let ledger = Ledger::new(LIMIT);
        let (mut held, mut peak) = (Vec::<(Owner, usize, Reservation)>::new(), 0);
        for (action, pick, bytes) in actions {
            let free = LIMIT - held.iter().map(|(_, bytes, _)| bytes).sum::<usize>();
            let (owner, index) = (OWNERS[pick % OWNERS.len()], pick % held.len().max(1));
            match (action, held.get_mut(index)) {
                (0, _) | (_, None) => {
                    let granted = ledger.reserve(owner, bytes).ok();
                    prop_assert_eq!(granted.is_some(), bytes <= free);
                    held.extend(granted.map(|reservation| (owner, bytes, reservation)));
                }
                (1, Some((_, expected, reservation))) => {
                    let fits = bytes <= free + *expected;
                    prop_assert_eq!(reservation.resize(bytes).is_ok(), fits);
                    *expected = if fits { bytes } else { *expected };
                }
                (2, Some((_, expected, reservation))) => {
                    let (moved, part) = (bytes.min(*expected), reservation.split(owner, bytes));
                    *expected -= moved;
                    held.push((owner, moved, part));
                }
                _ => drop(held.swap_remove(index)),
            }
            let usage = ledger.usage();
            for (owner, counted) in usage.by_owner() {
                let own = held.iter().filter(|(other, ..)| *other == owner);
                let expected = own.map(|(_, bytes, _)| bytes).sum::<usize>();
                prop_assert_eq!((counted, usage.of(owner)), (expected, expected));
            }
            prop_assert!(held.iter().all(|(_, bytes, reservation)| *bytes == reservation.bytes()));
            peak = usage.total().max(peak);
            prop_assert_eq!(usage.peak(), peak);
        }
        drop(held);
        prop_assert_eq!(ledger.usage().total(), 0);
    }
}

#[test]
fn a_refusal_says_what_was_needed_what_was_free_and_what_is_largest() {
    let ledger = Ledger::new(LIMIT);
    let _held = [(Owner::Plans, 100), (Owner::Constants, 700)]
        .map(|(owner, bytes)| ledger.reserve(owner, bytes).unwrap());
    assert_eq!(
        ledger.reserve(Owner::Executors, 201).unwrap_err().to_string(),
        "201 bytes are needed for executors, but 200 of the memory limit of 1000 are free; \
         the largest share is 700 bytes of constants"
    );
}

#[test]
fn an_empty_ledger_blames_nobody() {
    let ledger = Ledger::new(LIMIT);
    assert_eq!(
        ledger.reserve(Owner::Data, ledger.limit() + 1).unwrap_err().to_string(),
        "1001 bytes are needed for data, but 1000 of the memory limit of 1000 are free"
    );
}

#[test]
fn what_is_absorbed_changes_owner_and_is_returned_once() {
    let ledger = Ledger::new(LIMIT);
    let mut plan = ledger.reserve(Owner::Plans, 100).unwrap();
    plan.absorb(ledger.clone().reserve(Owner::Data, 30).unwrap());
    let usage = ledger.usage();
    assert_eq!((plan.bytes(), usage.of(Owner::Plans), usage.total()), (130, 130, 130));
    drop(plan);
    assert_eq!(ledger.usage().total(), 0);
}

#[test]
#[should_panic(expected = "two ledgers")]
fn nothing_is_absorbed_from_another_ledger() {
    let reserve = || Ledger::new(LIMIT).reserve(Owner::Data, 1).unwrap();
    reserve().absorb(reserve());
}

/// Gives up one reservation at a time, as a cache does.
struct Spares(Mutex<Vec<Reservation>>);

impl Reclaim for Spares {
    fn reclaim(&self) -> bool {
        self.0.lock().unwrap().pop().is_some()
    }
}

#[test]
fn only_as_much_is_reclaimed_as_makes_room() {
    let outcome = |pinned: usize, wanted: usize| {
        let ledger = Ledger::new(LIMIT);
        let _pinned = ledger.reserve(Owner::Constants, pinned).unwrap();
        let spares = (0..4).map(|_| ledger.reserve(Owner::Plans, 200).unwrap());
        let spares = Arc::new(Spares(Mutex::new(spares.collect())));
        ledger.set_reclaimer(Arc::<Spares>::downgrade(&spares));
        let is_granted = ledger.reserve(Owner::Executors, wanted).is_ok();
        (is_granted, ledger.usage().of(Owner::Plans))
    };
    assert_eq!(outcome(0, 200), (true, 800));
    assert_eq!(outcome(0, 500), (true, 400));
    assert_eq!(outcome(0, LIMIT), (true, 0));
    assert_eq!(outcome(1, LIMIT), (false, 0));
    // What could never fit costs nobody their place.
    assert_eq!(outcome(0, LIMIT + 1), (false, 800));
}

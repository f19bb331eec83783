//! Edits, folds and compacts one generated module again and again, held to the real heap.
#![no_main]

#[path = "../../crates/plimsoll-compact/tests/common/mod.rs"]
mod common;

use common::{compact_edit, edit, run_with};
use plimsoll_gauge::{Counting, assert_returned, live_bytes};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{BlobStore, Ledger};
use plimsoll_tests::{Recipe, Sample, assert_same_bits};

#[global_allocator]
static HEAP: Counting = Counting;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let recipe = Recipe::new(input).max_elements(128);
    assert_returned(|| {
        let store = BlobStore::new(Ledger::unlimited());
        let Sample { mut module, inputs } = recipe.cook(&store);
        let expected = run_with(&module, &inputs, Subnormals::Keep);
        module = edit(&module, &store, 0).unwrap();
        let held = [1, 2, 3].map(|revision| {
            module = edit(&module, &store, revision).unwrap();
            module = compact_edit(&module, &store).unwrap();
            live_bytes()
        });
        assert_eq!(held[2], held[1], "live bytes after another edit and compaction");

        let mut results = run_with(&module, &inputs, Subnormals::Keep);
        results.pop();
        assert_same_bits(&results, &expected);
    });
});

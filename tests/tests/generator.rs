//! The generator is worth only as much as it covers.

use std::collections::BTreeSet;

use plimsoll_tensor::{BlobStore, DType, Ledger};
use plimsoll_tests::{Recipe, recipes};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

proptest! {
    #[test]
    fn every_variant_is_valid(recipe in recipes(), dead: Vec<u8>) {
        let variants: [Recipe; 3] = [
            recipe.clone().with_dead_material(&dead),
            recipe.clone().order_free().max_elements(5000),
            recipe.max_elements(1),
        ];
        for sample in variants.map(|recipe| recipe.cook(&store())) {
            sample.module.verify().unwrap();
            let types = sample.module.arguments().map(|(_, ty)| ty);
            prop_assert!(types.eq(sample.inputs.iter().map(|input| input.ty())));
        }
    }
}

#[test]
fn every_kind_of_op_and_every_element_type_appears() {
    let (mut ops, mut dtypes) = (BTreeSet::new(), BTreeSet::new());
    let mut runner = TestRunner::deterministic();
    for _ in 0..256 {
        let module = recipes().new_tree(&mut runner).unwrap().current().cook(&store()).module;
        ops.extend(module.nodes().map(|(_, node)| node.op().name()));
        let values = module.nodes().flat_map(|(_, node)| node.results().iter());
        dtypes.extend(values.map(|value| module.ty(value).dtype()));
    }
    let kinds = "constant iota add exponential compare select clamp convert reduce_precision \
        bitcast_convert broadcast_in_dim reshape transpose reverse slice pad concatenate \
        dynamic_slice dynamic_update_slice gather scatter reduce reduce_window select_and_scatter \
        sort top_k dot_general convolution fft cholesky triangular_solve lu rng_bit_generator \
        while case call optimization_barrier";
    let missing = Vec::from_iter(kinds.split(' ').filter(|kind| !ops.contains(kind)));
    assert_eq!(missing, [""; 0]);
    assert_eq!(dtypes.len(), DType::ALL.len());
}

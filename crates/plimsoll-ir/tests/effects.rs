//! Which nodes have an effect.
#![cfg(not(plimsoll_loom))]

use plimsoll_decode::Decoder;
use plimsoll_tensor::{BlobStore, Ledger, Limits};

#[test]
fn an_effect_spreads_to_all_that_runs_it_and_no_further() {
    let text = r#"func.func @main(%i: tensor<i32>) {
        call @quiet() : () -> ()
        call @recursive(%i) : (tensor<i32>) -> ()
        return
    }
    func.func private @quiet() {
        stablehlo.custom_call @pure() : () -> ()
        return
    }
    func.func private @recursive(%i: tensor<i32>) {
        "stablehlo.case"(%i) ({
            func.call @quiet() : () -> ()
            func.call @recursive(%i) : (tensor<i32>) -> ()
            stablehlo.custom_call @log() {has_side_effect = true} : () -> ()
            stablehlo.return
        }) : (tensor<i32>) -> ()
        return
    }"#;
    let decoder = Decoder::new(&BlobStore::new(Ledger::unlimited()), &Limits::default());
    let module = decoder.decode("program", text.as_bytes()).unwrap();
    let effects = module.effects();
    let found = module.nodes().filter(|&(id, _)| effects.contains(id));
    assert_eq!(Vec::from_iter(found.map(|(_, node)| node.location().line)), [3, 13, 14, 11]);
}

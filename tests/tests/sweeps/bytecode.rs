//! Serialized programs, whole and damaged. The conformance cases have more of the whole ones.

use plimsoll_decode::Decoder;
use plimsoll_tensor::Limits;
use plimsoll_tests::{bytecode, mutate_bytes, noise};

use super::{path, store, sweep};

pub(crate) fn whole_and_damaged() {
    let read = |name| {
        std::fs::read(path(&format!("crates/plimsoll-decode/tests/serialized/{name}.exported")))
    };
    let files = ["model", "symbolic", "sharded", "refused"].map(|name| (name, read(name).unwrap()));
    for (name, file) in files.into_iter().chain([("constants", bytecode::constants(2, 100))]) {
        let decoder = || Decoder::new(&store(), &Limits::default());
        sweep(&format!("serialized {name}"), decoder, |decoder| {
            let is_accepted =
                |mut file: &[u8]| decoder.decode_with_fingerprint("case", &mut file).is_ok();
            assert_eq!(is_accepted(&file), name != "refused");
            assert!(!is_accepted(&file[..file.len() / 2]));
            let mutants = (0..150).map(|seed| mutate_bytes(&file, noise(seed, 10).as_chunks().0));
            assert!(mutants.filter(|mutant| !is_accepted(mutant)).count() > 0);
        });
    }
}

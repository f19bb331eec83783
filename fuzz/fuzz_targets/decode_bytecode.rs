//! Raw bytes, from seeds of StableHLO's bytecode and of a serialized `Exported`.
#![no_main]

mod decode;

libfuzzer_sys::fuzz_target!(|input: &[u8]| decode::check(input));

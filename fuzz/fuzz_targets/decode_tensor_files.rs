//! Raw bytes as safetensors, npy, npz and msgpack files, from seeds of each.
#![no_main]

use plimsoll_gauge::{Counting, assert_returned, live_bytes, measure};
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{DType, Ledger, Limits, Watch};

#[global_allocator]
static HEAP: Counting = Counting;

/// Buffers, and the state of a decompressor.
const FIXED_BYTES: usize = 512 << 10;
/// Deflate can expand a byte 1,032 times, and a conversion widens it up to 8 times more.
const RATIO: usize = 2 * 8 * 1032;

fn read_all(input: &[u8], ledger: &Ledger) {
    let opened = TensorFile::from_bytes("file", input.to_vec(), ledger, &Limits::default());
    let Ok(mut file) = opened else { return };
    for index in 0..file.entries().len() {
        let (whole, mut first) = (file.read(index), [0; 16]);
        let _ = file.read_as(index, DType::F64);
        let Ok(whole) = whole else { continue };
        file.verify(index, Watch::never()).expect("a tensor that was read is intact");
        assert_eq!(file.find(file.entries()[index].key()), Some(index));
        assert_eq!(Ok(whole.ty()), file.entries()[index].ty());
        let (dtype, first) = (whole.ty().dtype(), &mut first[..whole.ty().dtype().width()]);
        if file.read_range(index, 0, dtype, first).is_ok() {
            assert_eq!(first, &whole.bytes()[..first.len()], "a range differs from the whole");
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    assert_returned(|| {
        let ledger = Ledger::unlimited();
        read_all(input, &ledger);
        let start = live_bytes();
        let (len, peak) = (input.len(), measure(|| read_all(input, &ledger)).1.peak_bytes);
        assert!(peak <= FIXED_BYTES + RATIO * len, "a file of {len} bytes took {peak} of heap");
        assert_eq!(live_bytes(), start, "live bytes after a file was read and dropped");
        assert_eq!(ledger.usage().total(), 0, "bytes that the ledger still counts");
    });
});

//! What the decoder's targets check of any text.

#[path = "../../../crates/plimsoll-decode/tests/support/mod.rs"]
pub(crate) mod support;

use plimsoll_exec::Backend;
use plimsoll_gauge::{Counting, assert_returned, measure};
use plimsoll_tests::attempt;
use support::{Ignore, checked, decoder};

#[global_allocator]
static HEAP: Counting = Counting;

/// The window on the text, and a message.
const FIXED_BYTES: usize = 256 << 10;
/// The most heap for each byte of text, while it is visited.
const VISIT_RATIO: usize = 256;
/// The same for bytecode, in which one byte can refer to a whole type or attribute.
const BINARY_VISIT_RATIO: usize = 2 << 10;
/// Likewise while it is built. One `random_gamma` stands for thousands of ops.
const BUILD_RATIO: usize = 16 << 10;

/// No panic, heap in proportion to the text, nothing kept by the decoder, and all returned. A text
/// that is accepted is also planned and run, as it is and compacted.
pub(crate) fn check(text: &[u8]) {
    let assert_within = |ratio: usize, peak: usize| {
        let len = text.len();
        assert!(peak <= FIXED_BYTES + ratio * len, "{len} bytes of text took {peak} of heap");
    };
    let is_binary = text.starts_with(b"ML\xEFR") || matches!(text, [_, 0, 0, 0, ..]);
    let backend = if text.len().is_multiple_of(4) { Backend::Plain } else { Backend::Fused };
    assert_returned(|| {
        let (decoder, ledger) = decoder();
        assert_returned(|| {
            let ((), visit) = measure(|| drop(decoder.visit("program", text, &mut Ignore)));
            assert_within(
                if is_binary { BINARY_VISIT_RATIO } else { VISIT_RATIO },
                visit.peak_bytes,
            );
            let (outcome, build) =
                measure(|| decoder.decode_with_fingerprint("program", &mut &*text));
            assert_within(BUILD_RATIO, build.peak_bytes);
            if let Some(module) = checked(&decoder, outcome.map(|(module, _)| module)) {
                attempt(&module, backend);
            }
        });
        assert_eq!(ledger.usage().total(), 0, "bytes that the ledger still counts");
    });
}

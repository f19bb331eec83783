//! Generated programs, fused and on two threads, against the reference ops.
//!
//! They give the unsafe code ever new shapes and strides. The arena is poisoned, so a kernel that strays
//! inside it panics or gives wrong bits. A run allocates nothing, and the end returns every byte.
#![no_main]

use plimsoll_exec::{Backend, Isa, Method, Squeeze};
use plimsoll_gauge::{Counting, assert_quiet, assert_returned};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{BlobStore, Ledger};
use plimsoll_tests::{Recipe, Sample, assert_same_bits, bind, interpret, options, result};

#[global_allocator]
static HEAP: Counting = Counting;

/// The most elements in a tensor, and the most bytes of recipe. The reference is slow, so only short
/// programs get tensors that are large enough for a second thread.
const SIZES: [(usize, usize); 4] = [(8, 400), (40, 200), (300, 80), (12_000, 32)];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [size, target, recipe @ ..] = input else { return };
    let (max_elements, max_len) = SIZES[usize::from(*size) % SIZES.len()];
    let recipe = Recipe::new(&recipe[..recipe.len().min(max_len)]);
    let recipe = recipe.order_free().max_elements(max_elements);
    let recipe = if size & 4 == 0 { recipe } else { recipe.in_a_loop() };
    let isa = Isa::available().nth(usize::from(target >> 1) % Isa::available().count());
    let mut options = options(Backend::Fused, 2, isa);
    options.subnormals = if target & 1 == 0 { Subnormals::Flush } else { Subnormals::Keep };
    options.interprets = size & 24 == 24;
    options.is_profiled = *size >= 192;
    let method = Method::ALL[usize::from(target >> 4) % Method::ALL.len()];
    options.squeeze = (*target >= 128).then_some(Squeeze { bytes: 4 * max_elements, method });

    assert_returned(|| {
        let Sample { module, inputs } = recipe.cook(&BlobStore::new(Ledger::unlimited()));
        let mut executor = bind(&module, &inputs, &options).unwrap();
        assert_quiet(|| executor.run().unwrap());
        let results = (0..module.results().len()).map(|index| result(&executor, index).unwrap());
        let expected = interpret(&module, &inputs, options.subnormals);
        assert_same_bits(&Vec::from_iter(results), &expected);
    });
});

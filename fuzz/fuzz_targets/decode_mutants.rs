//! Valid programs of both formats, with a few words changed. They are short, so that an input is
//! quick: one equation of a conformance case, or a few generated ops.
#![no_main]

mod decode;

use std::sync::LazyLock;

use decode::support::{JAXPRS, stablehlo};
use plimsoll_tests::{Recipe, equations, mutate};

const MAX_RECIPE_BYTES: usize = 60;

static EQUATIONS: LazyLock<Vec<String>> =
    LazyLock::new(|| JAXPRS.iter().flat_map(|jaxpr| equations(jaxpr)).collect());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [form, count, rest @ ..] = input else { return };
    let (edits, rest) = rest.split_at(rest.len().min(5 * usize::from(count % 4 + 1)));
    let text = if form % 2 == 0 {
        let number = rest.iter().take(2).fold(0, |number, &byte| number << 8 | usize::from(byte));
        EQUATIONS[number % EQUATIONS.len()].clone()
    } else {
        stablehlo(&Recipe::new(&rest[..rest.len().min(MAX_RECIPE_BYTES)]).max_elements(24))
    };
    decode::check(mutate(&text, edits.as_chunks().0).as_bytes());
});

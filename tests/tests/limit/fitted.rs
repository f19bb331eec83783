//! Under any limit a program is refused or right, stays within it, and steps without allocating.

use plimsoll::{Binder, ErrorKind, Executor, Result, Runtime, Tensor};
use plimsoll_gauge::{allocations, assert_returned};
use plimsoll_tensor::{BlobStore, Ledger};
use plimsoll_tests::{Recipe, Sample, noise};

use crate::audit::audit;
use crate::models::{all_pairs, gradient};

fn binder(runtime: &Runtime, text: &str) -> Result<Binder<'static>> {
    Ok(runtime.load_from("program", text.as_bytes())?.into_binder())
}

fn run(mut executor: Executor<'static>, inputs: &[Tensor]) -> Executor<'static> {
    for (index, input) in inputs.iter().enumerate() {
        executor.argument_bytes_mut(index).unwrap().copy_from_slice(input.bytes());
    }
    let before = allocations();
    executor.run().unwrap();
    assert_eq!(allocations(), before, "a step allocates");
    executor
}

/// Whether the results have the same bits, but for those of a NaN. It allocates nothing.
fn agree(found: &Executor<'_>, expected: &Executor<'_>) -> bool {
    expected.results().iter().enumerate().all(|(index, port)| {
        let dtype = port.ty().dtype().real_part();
        let is_nan = |bytes| dtype.is_float() && dtype.read_float(bytes).is_nan();
        let [found, expected] =
            [found, expected].map(|it| it.result_bytes(index).unwrap().chunks(dtype.width()));
        found.zip(expected).all(|(a, b)| a == b || (is_nan(a) && is_nan(b)))
    })
}

/// `PROPTEST_CASES` says how many programs.
pub(crate) fn any_limit_is_refused_or_kept() {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    let (mut refused, mut fitted) = (0, 0);
    for seed in 0..cases {
        let recipe = Recipe::new(&noise(seed, 100 + seed as usize % 5 * 60)).order_free();
        let Sample { module, inputs } =
            recipe.max_elements(200_000).cook(&BlobStore::new(Ledger::unlimited()));
        let (text, roomy) =
            (module.to_string(), Runtime::builder().threads(2).skip_flow_check().build().unwrap());
        let free = binder(&roomy, &text).unwrap().inspect().unwrap();
        let expected = run(binder(&roomy, &text).unwrap().bind().unwrap(), &inputs);

        // Limits matter from a little under the least to what the fastest plan needs.
        let (least, parts) = (free.least_bytes, noise(!seed, 3));
        let part_of = |bytes: usize, at: usize| bytes * usize::from(parts[at]) / 256;
        let between = [0, 1].map(|at| least + part_of(free.load_bytes - least, at));
        for limit in between.into_iter().chain([least, least - part_of(least / 8, 2)]) {
            let peaks =
                audit(limit, |runtime| match binder(runtime, &text).and_then(Binder::bind) {
                    Ok(executor) => {
                        fitted += usize::from(executor.bound_bytes() < free.bound_bytes);
                        assert!(
                            agree(&run(executor, &inputs), &expected),
                            "seed {seed} under {limit}"
                        );
                    }
                    Err(error) => {
                        refused += 1;
                        assert!(
                            error.kind() == ErrorKind::OverLimit && limit < free.least_bytes,
                            "seed {seed} under {limit}: {error}"
                        );
                    }
                });
            let heap =
                peaks.unwrap_or_else(|finding| panic!("seed {seed} under {limit}: {finding}")).heap;
            assert!(heap <= limit, "seed {seed}: {heap} bytes of heap under a limit of {limit}");
        }
    }
    println!("{refused} refused and {fitted} fitted");
    assert!(
        refused >= cases / 8 && fitted >= cases as usize / 4,
        "{refused} refused and {fitted} fitted"
    );
}

/// Inspecting drafts every rung of the ladder, and so makes every table that fitting has. All of
/// them are counted, and are gone afterwards.
pub(crate) fn the_tables_of_fitting_are_counted() {
    for text in [gradient(60, 4096, false), gradient(60, 4096, true), all_pairs(3001)] {
        let work = |runtime: &Runtime| {
            let program = runtime.load_from("program", text.as_bytes()).unwrap();
            let rows = program.binder().inspect().unwrap().tradeoffs;
            let (count, least) = (rows.len(), rows[rows.len() - 1].bound_bytes);
            drop(rows);
            assert!(count > 2);
            drop(program.binder().memory_budget(least).bind().unwrap());
        };
        assert_returned(|| {
            audit(usize::MAX, work).unwrap_or_else(|finding| panic!("{finding}"));
        });
    }
}

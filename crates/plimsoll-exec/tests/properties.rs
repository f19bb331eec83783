//! Properties of plans and runs, on generated programs. The checker judges every plan.

mod support;

use plimsoll_exec::{Backend, Draft, Isa, Request};
use plimsoll_tests::{Sample, assert_same_bits, recipes};
use proptest::prelude::*;
use proptest::sample::select;
use support::{bind, options, result, run, store};

fn isas() -> impl Strategy<Value = Isa> {
    select(Isa::available().collect::<Vec<_>>())
}

proptest! {
    #[test]
    fn fused_gives_the_bits_of_plain(recipe in recipes(), isa in isas(), size in select(&[64, 512, 6000][..])) {
        let Sample { module, inputs } = recipe.order_free().max_elements(size).cook(&store());
        let fused = run(&module, &inputs, &options(Backend::Fused, 1, Some(isa)));
        assert_same_bits(&fused, &run(&module, &inputs, &options(Backend::Plain, 1, None)));
    }

    #[test]
    fn a_request_changes_only_its_own_result(recipe in recipes(), picks in any::<[u8; 32]>()) {
        let Sample { module, inputs } = recipe.order_free().cook(&store());
        let mut options = options(Backend::Fused, 1, None);
        let written = run(&module, &inputs, &options);

        let mut free: Vec<_> = inputs.iter().map(|input| Some(input.ty())).collect();
        for ((_, ty), pick) in module.results().zip(picks.iter().cycle()) {
            let request = match free.iter().position(|&other| other == Some(ty)) {
                _ if pick % 3 == 0 => Request::Discard,
                Some(argument) => {
                    free[argument] = None;
                    Request::Replace(argument)
                }
                None => Request::Write,
            };
            options.requests.push(request);
        }
        let mut executor = bind(&module, &inputs, &options);
        executor.run().unwrap();
        for (index, request) in options.requests.iter().enumerate() {
            match request {
                Request::Discard => prop_assert!(executor.result(index).is_empty()),
                _ => assert_same_bits(&[result(&executor, index)], &written[index..=index]),
            }
        }
        for (index, input) in inputs.iter().enumerate().filter(|(index, _)| free[*index].is_some()) {
            prop_assert_eq!(executor.argument(index), input.bytes());
        }
    }

    #[test]
    fn the_arena_holds_what_is_alive(recipe in recipes(), backend in select(&[Backend::Fused, Backend::Plain][..])) {
        let draft = Draft::new(&recipe.cook(&store()).module, &options(backend, 2, None)).unwrap();
        let (summary, report) = (draft.summary().clone(), draft.into_report(usize::MAX).unwrap());
        prop_assert!(summary.peak_live_bytes <= summary.arena_bytes);
        // A value is alive at some point, so the floor is at least the largest one and at most all.
        let sizes = || report.values.iter().map(|value| value.ty.bytes());
        prop_assert!((sizes().max().unwrap_or(0)..=sizes().sum()).contains(&summary.peak_live_bytes));
        prop_assert!(report.values.iter().all(|value| value.offset + value.ty.bytes() <= summary.arena_bytes));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases / 4, ..ProptestConfig::default() })]

    #[test]
    fn threads_change_no_bit(recipe in recipes(), isa in isas()) {
        let Sample { module, inputs } = recipe.max_elements(60_000).cook(&store());
        let alone = run(&module, &inputs, &options(Backend::Fused, 1, Some(isa)));
        for threads in [2, 5] {
            assert_same_bits(&run(&module, &inputs, &options(Backend::Fused, threads, Some(isa))), &alone);
        }
    }
}

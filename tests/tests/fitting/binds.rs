//! Which plan a limit or a budget gets, through the library.

use std::sync::{Arc, Mutex};

use plimsoll::{Binder, CallSite, CustomCall, ErrorKind, Executor, Limits, MIB, Result, Runtime};

use crate::models::{all_pairs, gradient};

fn runtime(limit: usize) -> Runtime {
    Runtime::builder().threads(2).memory_limit(limit).build().unwrap()
}

fn binder(runtime: &Runtime, text: &str) -> Binder<'static> {
    runtime.load_from("model", text.as_bytes()).unwrap().into_binder()
}

/// The first result, from arguments whose sums depend on their order.
fn answer(executor: &mut Executor<'_>) -> Vec<f32> {
    for argument in 0..executor.arguments().len() {
        let elements = executor.argument_mut::<f32>(argument).unwrap().iter_mut();
        elements
            .enumerate()
            .for_each(|(at, x)| *x = 0.3 * ((at * at % 1009 + argument) as f32).sin());
    }
    executor.run().unwrap();
    executor.result(0).unwrap().to_vec()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    let largest = expected.iter().fold(0.0, |most, x| x.abs().max(most));
    let worst = found.iter().zip(expected).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
    assert!(largest > 0.0 && worst <= 1e-4 * largest, "off by {worst} in {largest}");
}

#[test]
fn every_row_of_the_trade_is_a_limit_that_works() {
    for text in [gradient(12, 2048, false), gradient(12, 2048, true), all_pairs(701)] {
        let roomy = runtime(usize::MAX);
        let inspection = binder(&roomy, &text).inspect().unwrap();
        let expected = answer(&mut binder(&roomy, &text).bind().unwrap());
        assert!(
            inspection.least_bytes < inspection.load_bytes * 2 / 3,
            "{:#?}",
            inspection.tradeoffs
        );
        for row in &inspection.tradeoffs {
            let mut executor = binder(&runtime(row.load_bytes), &text).bind().unwrap();
            assert_near(&answer(&mut executor), &expected);
            let executor = binder(&roomy, &text).memory_budget(row.bound_bytes).bind().unwrap();
            assert!(executor.bound_bytes() <= row.bound_bytes);
        }
        let least = inspection.least_bytes;
        let under = binder(&runtime(least - least / 20), &text).bind().map(drop);
        assert_eq!(under.unwrap_err().kind(), ErrorKind::OverLimit);
    }
}

#[test]
fn a_refusal_gives_the_least_limit_or_budget() {
    let (text, roomy) = (gradient(4, 8192, false), runtime(usize::MAX));
    let inspection = binder(&roomy, &text).inspect().unwrap();
    let error = binder(&runtime(MIB), &text).bind().unwrap_err();
    assert!(error.refusal().is_some());
    assert!(
        error.to_string().contains(&format!("a limit of {} bytes", inspection.least_bytes)),
        "{error}"
    );

    let error = binder(&roomy, &text).memory_budget(MIB).bind().unwrap_err().to_string();
    let least = error.split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert!(binder(&roomy, &text).memory_budget(least).bind().is_ok(), "{error}");
    assert!(binder(&roomy, &text).memory_budget(least - 1).bind().is_err(), "{error}");
}

#[test]
fn a_program_that_fits_keeps_its_plan_and_fitting_can_be_turned_off() {
    let text = gradient(12, 2048, false);
    let free = binder(&runtime(usize::MAX), &text).inspect().unwrap();
    let bound = |limit, fit| Ok(binder(&runtime(limit), &text).fit(fit).bind()?.bound_bytes());
    let bounds: [Result<usize>; 3] = [
        bound(free.load_bytes, true),
        bound(free.load_bytes / 2, true),
        bound(free.load_bytes / 2, false),
    ];
    let [same, smaller, refused] = bounds;
    assert_eq!(same, Ok(free.bound_bytes));
    assert!(smaller.unwrap() < free.bound_bytes / 2);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn what_else_the_runtime_holds_changes_no_plan() {
    let text = gradient(12, 4096, false);
    let outcome = |limit, budget, other_bytes: usize| {
        let runtime = runtime(limit);
        let _other = runtime.tensor([other_bytes], &vec![0_u8; other_bytes]).unwrap();
        let mut executor = binder(&runtime, &text).memory_budget(budget).bind()?;
        Ok((executor.bound_bytes(), answer(&mut executor)))
    };
    let alone: Result<_> = outcome(4 * MIB, usize::MAX, 0);
    let free = 4 * MIB - alone.as_ref().unwrap().0;
    assert_eq!(outcome(4 * MIB, usize::MAX, free / 4), alone);
    assert_eq!(outcome(4 * MIB, usize::MAX, free + 1).unwrap_err().kind(), ErrorKind::OverLimit);
    assert_eq!(
        outcome(8 * MIB, 2 * MIB, 5 * MIB).unwrap(),
        outcome(usize::MAX, 2 * MIB, 0).unwrap()
    );
}

#[test]
fn each_budget_has_its_own_plan_in_the_cache() {
    let runtime = runtime(usize::MAX);
    let program = runtime.load_from("model", gradient(12, 2048, false).as_bytes()).unwrap();
    let bound = |budget| program.binder().memory_budget(budget).bind().unwrap().bound_bytes();
    let budgets = [2 * MIB, usize::MAX, MIB, 64 * MIB];
    let first = budgets.map(bound);
    assert!(first[2] < first[0] && first[0] < first[1] && first[1] == first[3], "{first:?}");
    let before = runtime.cache_usage();
    assert_eq!(budgets.map(bound), first);
    let after = runtime.cache_usage();
    assert_eq!((before.plans, after.hits - before.hits, after.misses), (3, 4, before.misses));
}

#[test]
fn rows_that_depend_on_each_other_are_recomputed_to_the_same_bits() {
    let (text, runtime) = (gradient(64, 1024, true), runtime(usize::MAX));
    let mut free = binder(&runtime, &text).bind().unwrap();
    let budget = free.bound_bytes() * 2 / 5;
    let inspection = binder(&runtime, &text).memory_budget(budget).inspect().unwrap();
    assert!(inspection.fits && inspection.extra_work < 0.5, "{:#?}", inspection.tradeoffs);
    let mut fitted = binder(&runtime, &text).memory_budget(budget).bind().unwrap();
    assert_eq!(answer(&mut fitted), answer(&mut free));
}

#[test]
fn with_no_limit_large_values_are_sliced_to_stay_in_the_cache() {
    let inspection = binder(&runtime(usize::MAX), &all_pairs(4096)).fit(false).inspect().unwrap();
    assert!(inspection.arena_bytes < 3 * MIB, "{} bytes", inspection.arena_bytes);
}

#[test]
fn loops_over_slices_do_not_count_against_the_limit_on_iterations() {
    let mut limits = Limits::default();
    limits.loop_iterations = 1;
    let runtime = Runtime::builder().limits(limits).build().unwrap();
    answer(&mut binder(&runtime, &all_pairs(512)).memory_budget(MIB / 4).bind().unwrap());
}

/// Records the first element of its argument.
struct Note(Arc<Mutex<Vec<f32>>>);

impl CustomCall for Note {
    fn run(
        &self,
        _: &CallSite,
        arguments: &[&[u8]],
        _: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        self.0.lock().unwrap().push(f32::from_le_bytes(arguments[0][..4].try_into().unwrap()));
        Ok(())
    }
}

#[test]
fn effects_run_once_and_in_order() {
    let note = |value: &str| {
        format!(
            "stablehlo.custom_call @note({value}) {{has_side_effect = true}} : (tensor<2048x32xf32>) -> ()\n"
        )
    };
    let text = [("%h3 =", "%x3"), ("%h9 =", "%x9"), ("%q2 =", "%d3")]
        .iter()
        .fold(gradient(12, 2048, false), |text, (line, value)| {
            text.replace(line, &(note(value) + line))
        });
    let seen_under = |budget| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let builder = Runtime::builder().custom_call("note", Note(seen.clone()));
        answer(&mut binder(&builder.build().unwrap(), &text).memory_budget(budget).bind().unwrap());
        seen.lock().unwrap().clone()
    };
    let (free, fitted) = (seen_under(usize::MAX), seen_under(2 * MIB));
    assert_eq!((free.len(), fitted.len()), (3, 3));
    assert_near(&fitted, &free);
}

#[test]
fn work_behind_a_barrier_is_not_merged() {
    let stablehlo = "func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
        %a = stablehlo.sine %x : tensor<8xf32>
        %y = stablehlo.optimization_barrier %x : tensor<8xf32>
        %b = stablehlo.sine %y : tensor<8xf32>
        %c = stablehlo.add %a, %b : tensor<8xf32>
        return %c : tensor<8xf32>
    }";
    let jaxpr = |differentiated| {
        format!(
        "{{ lambda ; a:f32[8]. let
            b:f32[8] = sin a
            c:f32[8] = remat2[differentiated={differentiated} jaxpr={{ lambda ; d:f32[8]. let e:f32[8] = sin d in (e,) }} policy=None prevent_cse=True] a
            f:f32[8] = add b c
          in (f,) }}"
    )
    };
    let printed = |text: &str| {
        let mut printed = Vec::new();
        let program = runtime(usize::MAX).load_from("model", text.as_bytes()).unwrap();
        program.write(&mut printed, plimsoll::Constants::Inline).unwrap();
        String::from_utf8(printed).unwrap()
    };
    let sines = |text: &str| printed(&printed(text)).matches("stablehlo.sine").count();
    assert_eq!([stablehlo, &jaxpr("True"), &jaxpr("False")].map(sines), [2, 2, 1]);
}

//! Binding, requests, rebinding, shared arenas, stopping, and custom calls.

mod support;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};
use plimsoll_exec::{
    Arena, Backend, Bindings, CallSite, CustomCall, Draft, Executor, Plan, PlanOptions, Request,
    Storage,
};
use plimsoll_sync::Pool;
use plimsoll_tensor::{Error, ErrorKind, Ledger, Result};
use support::{LAYER, bind, decode, floats, options, store};

const SUM_AND_PRODUCT: &str = "
func.func @main(%a: tensor<3xf32>, %b: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %0 = stablehlo.add %a, %b : tensor<3xf32>
  %1 = stablehlo.multiply %a, %b : tensor<3xf32>
  return %0, %1 : tensor<3xf32>, tensor<3xf32>
}";

const WHILE_NONZERO: &str = "
func.func @main(%goes_on: tensor<i1>) -> tensor<i1> {
  %0 = stablehlo.while(%flag = %goes_on) : tensor<i1>
   cond { stablehlo.return %flag : tensor<i1> } do { stablehlo.return %flag : tensor<i1> }
  return %0 : tensor<i1>
}";

fn plan(text: &str, options: &PlanOptions) -> Plan {
    Draft::new(&decode(text), options).unwrap().finish(&store()).unwrap()
}

fn bind_to<'a>(plan: Plan, bindings: Bindings<'a>, ledger: &Ledger) -> Result<Executor<'a>> {
    Executor::bind(plan, bindings, &Pool::new(1).unwrap(), ledger)
}

fn sum_and_product(backend: Backend, requests: [Request; 2]) -> Executor<'static> {
    let mut options = options(backend, 1, None);
    options.requests = requests.into();
    let inputs = [floats(&[3], &[1.0, 2.0, 3.0]), floats(&[3], &[2.0; 3])];
    bind(&decode(SUM_AND_PRODUCT), &inputs, &options)
}

#[test]
fn borrowed_buffers_are_used_where_they_are() {
    let (a, mut sum) = ([1.0_f32, 2.0, 3.0], [0.0_f32; 3]);
    let bindings = (Bindings::default().argument(0, Storage::Shared(cast_slice(&a))))
        .argument(1, Storage::Shared(cast_slice(&a)))
        .result(0, Storage::Exclusive(cast_slice_mut(&mut sum)));
    let plan = plan(SUM_AND_PRODUCT, &PlanOptions::default());
    let mut executor = bind_to(plan, bindings, &Ledger::unlimited()).unwrap();
    executor.run().unwrap();
    assert_eq!(executor.argument(0).as_ptr(), a.as_ptr().cast());
    assert_eq!(
        executor.argument_mut(0).unwrap_err().to_string(),
        "`arg0` is borrowed only to be read"
    );
    // Nor can the way in that an optimizer takes write through the borrow.
    assert_eq!(
        executor.argument_and_result(1, 0).unwrap_err().to_string(),
        "`arg1` is borrowed only to be read"
    );
    drop(executor);
    assert_eq!(sum, [2.0, 4.0, 6.0]);
}

#[test]
fn unfit_buffers_are_refused_by_name() {
    let words = [0_u32; 4];
    let bytes: &[u8] = cast_slice(&words);
    let refusal = |bindings| {
        let plan = plan(SUM_AND_PRODUCT, &PlanOptions::default());
        bind_to(plan, bindings, &Ledger::unlimited()).unwrap_err().to_string()
    };
    let argument =
        |index, bytes| refusal(Bindings::default().argument(index, Storage::Shared(bytes)));
    assert_eq!(argument(1, bytes), "`arg1`: f32[3] has 12 bytes, but its buffer has 16");
    assert_eq!(argument(1, &bytes[1..13]), "`arg1`: its buffer is not aligned to 4 bytes");
    assert_eq!(argument(2, bytes), "there is no argument 2: the plan has 2");
    assert_eq!(
        refusal(Bindings::default().result(0, Storage::Shared(&bytes[..12]))),
        "`result0`: a run writes it, so it cannot be a shared borrow"
    );
}

#[test]
fn results_are_added_dropped_or_written_over_arguments() {
    for backend in [Backend::Fused, Backend::Plain] {
        let mut executor = sum_and_product(backend, [Request::Accumulate, Request::Discard]);
        (0..3).for_each(|_| executor.run().unwrap());
        assert_eq!(cast_slice::<_, f32>(executor.result(0)), [9.0, 12.0, 15.0]);
        assert!(executor.result(1).is_empty());

        // Each result needs both arguments as they were.
        let mut executor = sum_and_product(backend, [Request::Replace(0), Request::Replace(1)]);
        (0..2).for_each(|_| executor.run().unwrap());
        assert_eq!(cast_slice::<_, f32>(executor.argument(0)), [5.0, 8.0, 11.0]);
        assert_eq!(cast_slice::<_, f32>(executor.result(1)), [6.0, 16.0, 30.0]);
    }
}

#[test]
fn unfit_requests_and_backends_are_refused() {
    let refusal = |requests: &[Request]| {
        let mut options = PlanOptions::default();
        options.requests = requests.into();
        Draft::new(&decode(LAYER), &options).unwrap_err().to_string()
    };
    assert_eq!(refusal(&[Request::Write]), "1 requests for 2 results");
    assert_eq!(
        refusal(&[Request::Replace(1), Request::Write]),
        "`result0`: it is f32[96,64], and cannot replace `arg1`, which is f32[64,64]"
    );
    let unknown = "MKLDNN".parse::<Backend>().unwrap_err();
    assert_eq!(unknown.to_string(), "there is no backend `MKLDNN`; the backends are fused, plain");
}

#[test]
fn a_failed_rebind_leaves_the_old_executor() {
    let ledger = Ledger::new(10_000);
    let small = plan(SUM_AND_PRODUCT, &PlanOptions::default());
    let mut executor = bind_to(small, Bindings::default(), &ledger).unwrap();
    executor.argument_mut(0).unwrap().copy_from_slice(cast_slice(&[4.0_f32; 3]));
    let before = ledger.usage();
    let refused = executor.rebind(plan(LAYER, &PlanOptions::default()), Bindings::default());
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::OverLimit);
    assert_eq!(ledger.usage(), before);
    executor.run().unwrap();
    assert_eq!(cast_slice::<_, f32>(executor.result(0)), [4.0; 3]);
}

#[test]
fn a_shared_arena_follows_the_largest_plan_and_shrinks() {
    let plans =
        [Backend::Fused, Backend::Plain].map(|backend| plan(LAYER, &options(backend, 1, None)));
    let largest = plans.iter().map(|plan| plan.summary().arena_bytes).max().unwrap();
    let ledger = Ledger::new(largest);
    let mut arena = Arena::new(&ledger);
    for plan in plans.iter().chain(&plans) {
        let bindings = Bindings::default().without_arena();
        let mut executor = bind_to(plan.clone(), bindings, &Ledger::unlimited()).unwrap();
        assert!(executor.run().unwrap_err().to_string().contains("needs an arena"));
        arena.fit(plan).unwrap();
        executor.run_in(&mut arena).unwrap();
    }
    assert_eq!((arena.bytes(), ledger.usage().total()), (largest, largest));
    arena.shrink_to(100).unwrap();
    assert_eq!((arena.bytes(), ledger.usage().total()), (64, 64));
}

#[test]
fn an_endless_loop_is_stopped_in_three_ways_and_the_executor_goes_on() {
    let endless = |options: &PlanOptions| {
        let mut executor = bind(&decode(WHILE_NONZERO), &[], options);
        executor.argument_mut(0).unwrap()[0] = 1;
        executor
    };
    let mut executor = endless(&PlanOptions::default());
    let canceller = executor.canceller();
    let cancelled = thread::scope(|scope| {
        scope.spawn(|| canceller.cancel());
        executor.run().unwrap_err()
    });
    assert_eq!(cancelled, Error::new(ErrorKind::Cancelled, "the run was cancelled"));
    executor.set_timeout(Some(Duration::from_millis(5)));
    assert_eq!(executor.run().unwrap_err().to_string(), "the run passed its timeout of 5ms");
    executor.set_timeout(None);
    executor.argument_mut(0).unwrap()[0] = 0;
    executor.run().unwrap();

    let mut options = PlanOptions::default();
    options.limits.loop_iterations = 1000;
    assert_eq!(endless(&options).run().unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn a_timeout_reaches_inside_one_long_kernel() {
    let text = "
    func.func @main(%x: tensor<1000000xf32>) -> tensor<f32> {
      %zero = stablehlo.constant dense<0.0> : tensor<f32>
      %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<1000000xf32>) -> tensor<1000000x1000000xf32>
      %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [0, 1]
        : (tensor<1000000x1000000xf32>, tensor<f32>) -> tensor<f32>
      return %1 : tensor<f32>
    }";
    let mut executor = bind(&decode(text), &[], &options(Backend::Fused, 2, None));
    executor.set_timeout(Some(Duration::from_millis(20)));
    assert_eq!(executor.run().unwrap_err().kind(), ErrorKind::Cancelled);
}

/// Reverses its argument through its scratch. A first element of 1 fails, and of 2 panics.
struct Reverse;

impl CustomCall for Reverse {
    fn scratch_bytes(&self, site: &CallSite) -> Result<usize> {
        Ok(site.arguments()[0].bytes())
    }

    fn run(
        &self,
        _: &CallSite,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        scratch: &mut [u8],
    ) -> Result<()> {
        assert_ne!(arguments[0][0], 2, "asked to panic");
        if arguments[0][0] == 1 {
            return Err(Error::invalid("asked to fail"));
        }
        scratch.copy_from_slice(arguments[0]);
        scratch.reverse();
        std::mem::take(&mut results[0]).copy_from_slice(scratch);
        Ok(())
    }
}

#[test]
fn a_custom_call_may_fail_or_panic() {
    let module = decode(
        "func.func @main(%x: tensor<3xui8>) -> tensor<3xui8> {
           %0 = stablehlo.custom_call @reverse(%x) : (tensor<3xui8>) -> tensor<3xui8>
           return %0 : tensor<3xui8>
         }",
    );
    let mut options = options(Backend::Fused, 2, None);
    assert_eq!(Draft::new(&module, &options).unwrap_err().kind(), ErrorKind::Unsupported);
    options.custom_calls.register("reverse", Reverse);
    let mut executor = bind(&module, &[], &options);
    assert_eq!(executor.plan().summary().scratch_bytes, 64);
    let mut run = |bytes: [u8; 3]| {
        executor.argument_mut(0).unwrap().copy_from_slice(&bytes);
        executor.run().map(|()| executor.result(0).to_vec())
    };
    assert_eq!(run([1, 0, 0]).unwrap_err().to_string(), "the custom call `reverse`: asked to fail");
    assert!(catch_unwind(AssertUnwindSafe(|| run([2, 0, 0]))).is_err());
    assert_eq!(run([3, 4, 5]).unwrap(), [5, 4, 3]);
}

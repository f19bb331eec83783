//! Serving with state: lending, states, subtrees, named dimensions, casting and prepared calls.

mod common;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use common::{MODELS, affine, load, runtime, tensor_file};
use plimsoll::{
    Backend, Binder, CallContext, CallSite, CustomCall, DType, DYNAMIC, ErrorKind, Executor, MIB,
    Owner, PreparedCall, Program, Result, Runtime, TensorType,
};

#[track_caller]
fn refuses<T: std::fmt::Debug>(outcome: Result<T>, part: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(part), "no `{part}` in: {message}");
}

fn pendulums(runtime: &Runtime) -> Program {
    runtime.load(format!("{MODELS}/pendulums.mlir")).unwrap()
}

fn swinging(program: &Program, count: usize) -> Binder<'static> {
    let binder = program.binder().dimension("count", count).replace("state", "state");
    binder.borrow_argument("dt", &[0.01_f32])
}

fn language_model(runtime: &Runtime, length: usize) -> Binder<'static> {
    let file = |extension| format!("{MODELS}/../chat/tiny/model.{extension}");
    let binder = runtime.load(file("exported")).unwrap().into_binder();
    let binder = binder.weights(runtime.load_weights(file("safetensors")).unwrap());
    binder.dimension("context", 16).shape("tokens", [length]).replace("state", "state")
}

#[test]
fn a_loan_stands_in_for_the_executors_own_buffers_for_one_run() {
    let (program, weights) = affine(&runtime());
    for backend in [Backend::Fused, Backend::Plain] {
        let binder = program.binder().weights(&weights).shape("x", [1, 3]).backend(backend);
        let (mut executor, mut y) = (binder.bind().unwrap(), [0_f32; 2]);
        executor.lend().argument("x", &[1_f32; 3]).result("y", &mut y).run().unwrap();
        assert_eq!(y, [19., 32.]);
        assert_eq!(executor.result::<f32>("y").unwrap(), [0., 0.]);
        assert_eq!(executor.result::<f32>("sum").unwrap(), [51.]);

        // Nothing of a loan is left, even of one that never ran.
        refuses(executor.run(), "`x` was never given a value");
        drop(executor.lend().argument("x", &[5_f32; 3]).result("y", &mut y));
        refuses(executor.lend().run(), "`x` was never given a value");
        executor.argument_mut::<f32>("x").unwrap().fill(0.);
        executor.run().unwrap();
        assert_eq!((executor.result::<f32>("y").unwrap(), y), (&[10., 20.][..], [19., 32.]));
        assert_eq!(executor.argument_bytes("x").unwrap(), [0; 12]);
    }
}

#[test]
fn an_executor_without_buffers_holds_none_and_updates_a_loan_in_place() {
    const COUNT: usize = 1 << 16;
    let runtime = runtime();
    let binder = swinging(&pendulums(&runtime), COUNT).without_buffers().without_arena();
    let (executor, mut arena) = (binder.bind().unwrap(), runtime.arena());
    assert!(runtime.usage().of(Owner::Executors) < 4096);
    arena.fit(&executor).unwrap();
    refuses(executor.argument::<f32>("angle"), "has no buffer of its own");
    refuses(executor.result::<f32>("energy"), "has no buffer of its own");
    refuses(executor.save_results("never.npz"), "has no buffer of its own");

    for mut executor in [executor.fork().unwrap(), executor] {
        let [mut angle, mut speed, mut energy] = [0_f32, 2., 0.].map(|x| vec![x; COUNT]);
        for _ in 0..2 {
            let loan = executor.lend().arena(&mut arena).argument("dt", &[0_f32]);
            let loan = loan.argument_mut("angle", &mut angle).argument_mut("speed", &mut speed);
            loan.result("energy", &mut energy).run().unwrap();
        }
        assert_eq!((speed[COUNT - 1], energy[COUNT - 1]), (2., 1.));
        let loan = executor.lend().arena(&mut arena).argument("dt", &[0.5_f32]);
        let loan = loan.argument_mut("angle", &mut angle).argument_mut("speed", &mut speed);
        loan.result("energy", &mut energy).run().unwrap();
        assert!(angle.iter().all(|&angle| angle == 1.));
    }
}

#[test]
fn each_mistake_in_a_loan_names_its_place() {
    let mut executor = swinging(&pendulums(&runtime()), 2).without_buffers().bind().unwrap();
    let (mut state, mut two) = (executor.new_state().unwrap(), [0_f32; 2]);
    let words = [0_u32; 2];
    let bytes: &[u8] = bytemuck::cast_slice(&words);
    refuses(executor.run(), "`state['angle']` has no buffer of its own, and none was lent");
    refuses(executor.lend().state(&mut state).run(), "`result['energy']` has no buffer");
    refuses(
        executor.lend().argument("dt", &two).run(),
        "`dt`: f32[] has 4 bytes, but its buffer has 8",
    );
    refuses(executor.lend().argument("dt", &[0_i32]).run(), "`dt` is f32[], not i32");
    refuses(executor.lend().argument_bytes("dt", &bytes[1..5]).run(), "not aligned");
    refuses(executor.lend().argument("angle", &two).run(), "cannot be a shared borrow");
    refuses(executor.lend().result("state.angle", &mut two).run(), "leaves it no buffer");
    refuses(executor.lend().argument("nothing", &two).run(), "there is no argument `nothing`");
    refuses(executor.lend().state(&mut state).argument_mut("angle", &mut two).run(), "lent twice");
    executor.lend().state(&mut state).result("energy", &mut two).run().unwrap();
    assert_eq!(two, [-1., -1.]);

    // The wrong weights are found out when binding, although no argument has a buffer to fill.
    let runtime = runtime();
    let binder =
        pendulums(&runtime).into_binder().dimension("count", 2).weights(affine(&runtime).1);
    refuses(binder.without_buffers().bind(), "no key of the weights finds an argument");
}

#[test]
fn executors_of_two_shapes_take_turns_with_two_states() {
    let runtime = runtime();
    let [mut prefill, mut decode] =
        [3, 1].map(|length| language_model(&runtime, length).without_state().bind().unwrap());
    let read = |executor: &mut Executor<'_>, state: &mut _, tokens: &[i32]| {
        let count = [tokens.len() as i32];
        let loan = executor.lend().state(state).argument("tokens", tokens);
        loan.argument("count", &count).run().unwrap();
        executor.result::<f32>("logits").unwrap().to_vec()
    };
    let (mut ours, mut theirs) = (prefill.new_state().unwrap(), decode.new_state().unwrap());
    assert_eq!(ours.tensors().len(), 5);
    read(&mut prefill, &mut ours, &[5, 6, 7]);
    read(&mut prefill, &mut theirs, &[9, 9, 9]);
    let (logits, others) =
        (read(&mut decode, &mut ours, &[8]), read(&mut decode, &mut theirs, &[8]));
    assert_eq!(ours.get::<i32>("position").unwrap(), [4]);

    // The same four tokens, one at a time.
    theirs.clear();
    let [.., again] = [5, 6, 7, 8].map(|token| read(&mut decode, &mut theirs, &[token]));
    let is_close = |a: &[f32]| a.iter().zip(&logits).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_close(&again) && !is_close(&others));

    drop((prefill, decode, theirs));
    assert_eq!(runtime.usage().total(), runtime.idle_bytes() + ours.bytes());
}

#[test]
fn a_state_is_lent_whole_or_refused() {
    let runtime = Runtime::builder().memory_limit(MIB).build().unwrap();
    let program = pendulums(&runtime);
    let mut executor = swinging(&program, 2).bind().unwrap();
    let mut longer = swinging(&program, 3).bind().unwrap().new_state().unwrap();
    refuses(executor.lend().state(&mut longer).run(), "is f32[2], but the state has it as f32[3]");
    let binder = || program.binder().dimension("count", 2);
    let half = binder().replace("angle", "state.angle").bind().unwrap();
    refuses(executor.lend().state(&mut half.new_state().unwrap()).run(), "which the state lacks");
    refuses(binder().bind().unwrap().new_state(), "has no state");
    let mut counter = load(&runtime, "count").binder().bind().unwrap();
    refuses(counter.lend().state(&mut longer).run(), "no tensor of the state");

    let large =
        swinging(&program, MIB).without_buffers().without_arena().fit(false).bind().unwrap();
    assert_eq!(large.new_state().unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn a_program_that_does_not_take_a_state_can_start_it() {
    const START: &str = r#"func.func @main(%x: tensor<2xf32> loc("x")) -> (tensor<2xf32> {jax.result_info = "result['state']['speed']"}) {
        return %x : tensor<2xf32>
    }"#;
    let runtime = runtime();
    let mut state = swinging(&pendulums(&runtime), 2).bind().unwrap().new_state().unwrap();
    let mut start = runtime.load_from("start", START.as_bytes()).unwrap().binder().bind().unwrap();
    start.lend().argument("x", &[1_f32, 2.]).state(&mut state).run().unwrap();
    assert_eq!(state.get::<f32>("speed").unwrap(), [1., 2.]);
}

#[test]
fn a_rebind_zeroes_state_unless_it_is_kept() {
    let runtime = runtime();
    let program = pendulums(&runtime);
    let mut executor = swinging(&program, 2).bind().unwrap();
    executor.argument_mut::<f32>("angle").unwrap().fill(1.);
    let address = executor.argument_bytes("angle").unwrap().as_ptr();

    let mistakes = [
        (swinging(&program, 3), "its axis 0 is `count`, which is 3"),
        (program.binder().dimension("count", 2), "`state['angle']` cannot be kept"),
        (
            swinging(&program, 2).argument("angle", runtime.tensor([2], &[0_f32; 2]).unwrap()),
            "twice",
        ),
        (swinging(&pendulums(&self::runtime()), 2), "belongs to another runtime"),
    ];
    for (binder, message) in mistakes {
        refuses(executor.rebind_keeping_state(binder), message);
    }
    // The state gives the dimension its size.
    let plain = program.binder().replace("state", "state").backend(Backend::Plain);
    executor.rebind_keeping_state(plain.borrow_argument("dt", &[0_f32])).unwrap();
    executor.run().unwrap();
    assert_eq!(executor.argument::<f32>("angle").unwrap(), [1., 1.]);
    assert_eq!(executor.argument_bytes("angle").unwrap().as_ptr(), address);

    executor.rebind(swinging(&program, 2)).unwrap();
    assert_eq!(executor.argument::<f32>("angle").unwrap(), [0., 0.]);
}

#[test]
fn requests_take_subtrees() {
    let runtime = runtime();
    let program = pendulums(&runtime);
    let binder = || {
        let start = runtime.open_tensors(format!("{MODELS}/pendulums.safetensors")).unwrap();
        program.binder().inputs(start)
    };
    let mut executor = binder().replace("state", "result['state']").bind().unwrap();
    (0..1000).for_each(|_| executor.run().unwrap());
    let mut file = runtime.open_tensors(format!("{MODELS}/expected.safetensors")).unwrap();
    let expected = file.read(file.find("pendulums").unwrap()).unwrap();
    let pairs =
        executor.argument::<f32>("angle").unwrap().iter().zip(expected.as_slice::<f32>().unwrap());
    assert!(pairs.into_iter().all(|(ours, jax)| (ours - jax).abs() < 1e-3));

    let lens =
        |executor: Executor<'_>| [0, 1, 2].map(|at| executor.result_bytes(at).unwrap().len());
    assert_eq!(lens(binder().discard("state").bind().unwrap()), [12, 0, 0]);
    let [mut once, mut twice] =
        [binder(), binder().accumulate("result")].map(|it| it.bind().unwrap());
    once.run().and_then(|()| twice.run()).and_then(|()| twice.run()).unwrap();
    for at in 0..3 {
        assert_eq!(2. * once.result::<f32>(at).unwrap()[0], twice.result::<f32>(at).unwrap()[0]);
    }
    refuses(
        binder().replace("state", "result").bind(),
        "no result has the place of `state['angle']`",
    );
    refuses(binder().replace("state", "energy").bind(), "no result has the place");
    refuses(binder().discard("stat").bind(), "there is no result `stat`");
    refuses(binder().discard("").bind(), "there is no result ``");
    refuses(language_model(&runtime, 1).replace("cach", "state").bind(), "are `state['cache'][0]");
}

#[test]
fn a_dimension_is_given_once() {
    let runtime = runtime();
    let program = load(&runtime, "windows");
    let shapes = |binder: Binder<'_>| {
        let types = binder.result_types()?;
        Ok(types.iter().map(|ty| ty.shape().to_vec()).collect::<Vec<_>>())
    };
    let binder = || program.binder();
    let signal =
        runtime.weights([("signal", runtime.tensor([13], &[0_f32; 13]).unwrap())]).unwrap();
    for binder in [
        binder().dimension("n", 6).dimension("m", 2),
        binder().shape("signal", [13]).dimension("m", 2),
        binder().weights(signal).dimension("m", 2),
        binder().shape("frames", [8, 2, 3]).dimension("m", 2),
    ] {
        assert_eq!(shapes(binder), Ok(vec![vec![13], vec![8, 2, 3]]));
    }
    let mistakes = [
        (
            binder().dimension("n", 6),
            "`frames` is f32[?,2,?], and needs a shape, or the size of `n + m`",
        ),
        (binder().dimension("k", 6), "there is no dimension `k`; the program names `m`, `n`"),
        (binder().dimension("n", 6).dimension("n", 7), "given twice, as 6 and as 7"),
        (binder().dimension("n", 6).shape("signal", [9]), "axis 0 is `2*n + 1`, which is 13"),
        (binder().dimension("n", 0).dimension("m", 1), "n is under 1"),
        (binder().dimension("n", 1 << 40).dimension("m", 1), "over the limit"),
        (binder().dimension("n", usize::MAX).dimension("m", 1), "needs a shape"),
        (load(&runtime, "affine").binder().dimension("rows", 1), "the program names none"),
    ];
    for (binder, message) in mistakes {
        refuses(shapes(binder), message);
    }
    refuses(runtime.zeros(TensorType::new(DType::F32, [DYNAMIC])), "symbolic");
}

#[test]
fn a_binder_casts_weights() {
    let runtime = runtime();
    let program = load(&runtime, "affine");
    let w = runtime.tensor([3, 2], &[1_f64, 2., 3., 4., 5., 6.]).unwrap();
    let weights =
        runtime.weights([("w", w), ("b", runtime.tensor([2], &[10, 20]).unwrap())]).unwrap();
    let binder = |weights| program.binder().weights(weights).shape("x", [1, 3]);
    refuses(binder(&weights).bind(), "was given f64[3,2]; convert it with `Binder::cast`");
    let converted = weights.clone().cast_for(&program).unwrap();
    for binder in [binder(&weights).cast(true), binder(&converted), binder(&converted).cast(true)] {
        let mut executor = binder.borrow_argument("x", &[1_f32; 3]).bind().unwrap();
        executor.run().unwrap();
        assert_eq!(executor.result::<f32>("y").unwrap(), [19., 32.]);
    }
    assert_eq!(runtime.cache_usage().hits, 1);

    let half = runtime.weights([("until", runtime.tensor([], &[0.5_f32]).unwrap())]).unwrap();
    let counter = load(&runtime, "count").binder().weights(half).cast(true);
    refuses(counter.bind(), "`until`: cannot cast f32 to i64, which does not hold the value 0.5");
}

#[test]
fn unnamed_arrays_are_the_arguments_that_weights_leave() {
    let runtime = runtime();
    let ((program, weights), x) = (affine(&runtime), runtime.tensor([1, 3], &[1_f32; 3]).unwrap());
    let bind = |tensors: &[_]| {
        program.binder().weights(&weights).inputs(tensor_file(&runtime, tensors)).bind()
    };
    let mut executor = bind(&[("arr_0", &x)]).unwrap();
    executor.run().unwrap();
    assert_eq!(executor.result::<f32>("y").unwrap(), [19., 32.]);
    refuses(bind(&[("arr_0", &x), ("arr_1", &x)]), "The arguments left are `x`");
}

/// Looks each byte up in a table that it makes once. On a zero, it waits to be stopped.
struct Lookup(Arc<AtomicUsize>);

struct Table {
    values: Vec<u8>,
    alive: Arc<AtomicUsize>,
}

impl CustomCall for Lookup {
    fn prepare(&self, site: &CallSite) -> Result<Option<Box<dyn PreparedCall>>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        let values = (0..MIB).map(|at| (at * site.arguments()[0].elements()) as u8).collect();
        Ok(Some(Box::new(Table { values, alive: self.0.clone() })))
    }
}

impl PreparedCall for Table {
    fn heap_bytes(&self) -> usize {
        self.values.capacity()
    }

    fn run(
        &self,
        context: &CallContext<'_>,
        from: &[&[u8]],
        to: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        assert_eq!(context.site().target(), "lookup");
        if from[0][0] == 0 {
            loop {
                context.check()?;
            }
        }
        to[0].iter_mut().zip(from[0]).for_each(|(to, &from)| *to = self.values[usize::from(from)]);
        Ok(())
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.alive.fetch_sub(1, Ordering::Relaxed);
    }
}

#[test]
fn a_prepared_call_is_counted_sees_cancellation_and_drops_with_its_plan() {
    const LOOKUP: &str = "func.func @main(%x: tensor<2xui8>) -> tensor<2xui8> {
        %y = stablehlo.custom_call @lookup(%x) : (tensor<2xui8>) -> tensor<2xui8>
        return %y : tensor<2xui8>
    }";
    let alive = Arc::new(AtomicUsize::new(0));
    let bind = |limit| {
        let runtime =
            Runtime::builder().memory_limit(limit).custom_call("lookup", Lookup(alive.clone()));
        runtime.build()?.load_from("lookup", LOOKUP.as_bytes())?.into_binder().bind()
    };
    assert_eq!(bind(MIB / 2).unwrap_err().kind(), ErrorKind::OverLimit);
    let mut executor = bind(8 * MIB).unwrap();
    assert!(executor.bound_bytes() > MIB);

    executor.set_timeout(Some(Duration::from_millis(20)));
    assert!(executor.lend().argument(0, &[0_u8, 1]).run().unwrap_err().is_timeout());
    executor.set_timeout(None);
    executor.lend().argument(0, &[3_u8, 4]).run().unwrap();
    assert_eq!(executor.result::<u8>(0).unwrap(), [6, 8]);
    assert_eq!(alive.load(Ordering::Relaxed), 1);
    drop(executor);
    assert_eq!(alive.load(Ordering::Relaxed), 0);
}

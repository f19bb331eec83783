//! The optimizers' heap over repeated steps, beside the leak that they exist to rule out.

use plimsoll_gauge::{Gauge, Report, measure, review};
use plimsoll_optim::*;
use plimsoll_tensor::{Ledger, Owner};

plimsoll_gauge::heap_tests![
    radam_steps_allocate_nothing,
    the_twin_pins_a_moment_on_every_step,
    a_long_chain_on_threads_allocates_nothing,
    publishing_allocates_nothing,
    dropped_and_refused_optimizers_leave_nothing,
    every_recipe_leaves_nothing,
    stated_bytes_cover_the_real_heap,
];

const LEN: usize = 1024;

fn descend<O>(gauge: Gauge, new: fn() -> O, step: fn(&mut O, &mut [f32], &[f32])) -> Report {
    gauge.run(
        || (new(), [1.0; LEN]),
        |(optimizer, params), _| {
            let gradients = params.map(|p| 2.0 * p);
            step(optimizer, params, &gradients);
        },
    )
}

fn new_radam() -> Optimizer {
    Optimizer::new(radam(1e-3), &Layout::flat::<f32>(LEN)).unwrap()
}

fn radam_steps_allocate_nothing() {
    let report =
        descend(Gauge::new("RAdam steps").quiet(), new_radam, |optimizer, params, gradients| {
            optimizer.step(params, gradients).unwrap();
        });
    review!(report.assert_bounded());
}

/// optax 0.1.4: the unrectified branch is a new closure over the first moment on each step, and
/// `cond` keeps the last 4,096 branches that it has seen.
fn the_twin_pins_a_moment_on_every_step() {
    type Branch = Box<dyn Fn() -> Vec<u8>>;
    let new = || (new_radam(), Vec::<Branch>::new());
    let report =
        descend(Gauge::new("RAdam steps twin"), new, |(optimizer, branches), params, gradients| {
            optimizer.step(params, gradients).unwrap();
            let (_, mu) = optimizer.state().find(|(key, _)| key.contains("mu")).unwrap();
            let mu_hat = mu.bytes().to_vec();
            if branches.len() < 4096 {
                branches.push(Box::new(move || mu_hat.clone()));
            }
        });
    review!(report.assert_leaks());
}

fn long_chain() -> Chain {
    let rate = warmup_cosine_decay_schedule(0.0, 1e-3, 10, 100);
    (apply_if_finite(3).then(multi_steps(2)).then(scale_by_radam()).then(clip_by_global_norm(1.0)))
        .then(add_decayed_weights(0.1).mask(|_, ty| ty.rank() > 1))
        .then(scale_by_learning_rate(rate))
}

fn a_long_chain_on_threads_allocates_nothing() {
    let len = 70_000;
    let new = || Optimizer::new(long_chain(), &Layout::flat::<f64>(len))?.with_threads(2);
    let report = Gauge::new("a long chain on two threads").quiet().cycles(120).run(
        || (new().unwrap(), vec![1.0; len], vec![0.5; len]),
        |(optimizer, params, gradients), cycle| {
            gradients[len - 1] = if cycle % 5 == 0 { f64::NAN } else { 1.0 };
            optimizer.step(params, gradients).unwrap();
        },
    );
    review!(report.assert_bounded());
}

fn publishing_allocates_nothing() {
    let report = Gauge::new("publishing to a slow reader").quiet().run(
        || (Publisher::new(&Layout::flat::<f32>(LEN), 3).unwrap(), None),
        |(publisher, held), cycle| {
            assert!(publisher.publish(cycle as u64, |_, _| Ok(())).unwrap());
            if cycle % 7 == 0 {
                *held = publisher.subscriber().latest();
            }
        },
    );
    review!(report.assert_bounded());
}

fn dropped_and_refused_optimizers_leave_nothing() {
    let report = Gauge::new("dropped and refused optimizers").run(
        || Layout::flat::<f32>(LEN),
        |layout, _| {
            Optimizer::new(radam(1e-3).b2(1.0), layout).unwrap_err();
            Optimizer::new(long_chain(), layout).unwrap().step(&mut [0.0_f32], &[]).unwrap_err();
        },
    );
    review!(report.assert_bounded());
}

fn recipes() -> [Chain; 12] {
    [
        radam(linear_schedule(1e-3, 0.0, 9).transition_begin(1)).threshold(4.5).into(),
        adam(exponential_decay(1e-3, 2, 0.5).staircase(true)).nesterov(true).into(),
        adamw(cosine_decay_schedule(1e-3, 9)).mask(|name, _| name == "w").into(),
        sgd(1e-3).into(),
        sgd(1e-3).momentum(0.9).into(),
        rmsprop(1e-3).centered(true).bias_correction(true).into(),
        adagrad(1e-3).into(),
        lion(1e-3).into(),
        scale_by_adam().into(),
        clip(1.0)
            .then(scale_by_rms())
            .then(scale_by_rss())
            .then(trace(0.9, true))
            .then(scale(-0.1)),
        Chain::new().then(scale_by_lion()),
        long_chain(),
    ]
}

/// Makes, steps, copies and publishes each optimizer, on tensors of both types.
fn every_recipe_leaves_nothing() {
    let cycle = |(): &mut (), _| {
        let layout = Layout::new().with::<f32>("w", [40, 2]).with::<f64>("b", [3]);
        let (mut w, mut b) = ([1_f32; 80], [1_f64; 3]);
        for recipe in recipes() {
            recipe.check().unwrap();
            assert!(recipe.state_bytes(&Layout::flat::<f32>(0)) < recipe.state_bytes(&layout));
            let mut optimizer = Optimizer::new(recipe.clone(), &layout).unwrap();
            assert_eq!(optimizer.bytes(), recipe.state_bytes(&layout));
            for _ in 0..8 {
                let mut leaves = [Leaf::new(&mut w, &[0.5; 80]), Leaf::new(&mut b, &[0.5; 3])];
                optimizer.step_all(&mut leaves[..]).unwrap();
                optimizer.step_if_finite(&mut leaves).unwrap();
            }
            let mut copy = Optimizer::new(optimizer.chain().clone(), &layout).unwrap();
            for ((_, bytes), (_, saved)) in copy.state_mut().zip(optimizer.state()) {
                bytes.copy_from_slice(saved.bytes());
            }
            assert_eq!(copy.learning_rate(), optimizer.learning_rate());
        }

        let layout: Layout = layout.iter().map(|(name, ty)| (name, ty.clone())).collect();
        let mut publisher = Publisher::new(&layout, 2).unwrap();
        assert!(publisher.publish(7, |_, _| Ok(())).unwrap() && publisher.bytes() > 0);
        let snapshot = publisher.subscriber().latest().unwrap();
        assert_eq!((snapshot.step(), snapshot.get::<f64>("b").unwrap().len()), (7, 3));
        snapshot.get::<f32>("missing").unwrap_err();

        let tensors = || Vec::from_iter(snapshot.iter().map(|(_, tensor)| zeros_like(tensor)));
        let mut optimizer = Optimizer::new(sgd(0.1), &layout).unwrap().with_threads(2).unwrap();
        optimizer.step_all(&mut (&mut tensors()[..], &tensors()[..])).unwrap();
    };
    Gauge::new("every recipe").deterministic().run(|| (), cycle).assert_bounded();
}

fn zeros_like(tensor: &Tensor) -> Tensor {
    Tensor::zeroed(tensor.ty().clone(), &Ledger::unlimited(), Owner::Data).unwrap()
}

fn stated_bytes_cover_the_real_heap() {
    let shape = |n: usize| TensorType::new(DType::F32, vec![2; n % 9]);
    for tensors in [0, 1, 5, 300] {
        let layout: Layout = (0..tensors).map(|n| (format!("layer.{n}"), shape(n))).collect();
        let stated = long_chain().state_bytes(&layout);
        let (optimizer, usage) = measure(|| Optimizer::new(long_chain(), &layout).unwrap());
        let held = usage.retained_bytes.unsigned_abs();
        assert!(held <= stated && stated < held + held / 4 + 512, "{held} held, {stated} stated");
        assert_eq!(optimizer.bytes(), stated);

        let (publisher, usage) = measure(|| Publisher::new(&layout, 3).unwrap());
        assert!(usage.retained_bytes.unsigned_abs() <= publisher.bytes());
    }
}

//! What is refused, and the edges of what is not.

use plimsoll_optim::*;
use plimsoll_tensor::Ledger;

fn one(recipe: impl Into<Chain>) -> Result<Optimizer> {
    Optimizer::new(recipe, &Layout::flat::<f32>(1))
}

#[test]
fn bad_hyperparameters_are_refused_by_name() {
    let many = (0..5).fold(Chain::new(), |chain, _| chain.then(scale_by_adam()));
    let refusals: [(Chain, &str); _] = [
        (radam(0.1).b2(1.0).into(), "scale_by_radam: `b2` must be at least 0 and below 1, not 1"),
        (radam(0.1).threshold(3.0).into(), "`threshold` must be finite and at least 4, not 3"),
        (radam(0.1).eps(1e-50).into(), "`eps` of 1e-50 is too small for f32"),
        (adam(-0.1).into(), "`learning_rate`"),
        (adam(f64::INFINITY).into(), "`learning_rate`"),
        (adam(0.1).b1(f64::NAN).into(), "`b1`"),
        (adam(0.1).eps_root(-1.0).into(), "`eps_root`"),
        (adamw(0.1).weight_decay(-1.0).into(), "`weight_decay`"),
        (sgd(0.1).momentum(1.5).into(), "`momentum`"),
        (rmsprop(0.1).decay(1.0).into(), "`decay`"),
        (adagrad(0.1).initial_accumulator_value(-1.0).into(), "`initial_accumulator_value`"),
        (lion(0.1).weight_decay(f64::NAN).into(), "`weight_decay`"),
        (sgd(linear_schedule(1.0, 0.0, 0)).into(), "`transition_steps`"),
        (sgd(exponential_decay(1.0, 10, 0.0)).into(), "`decay_rate`"),
        (sgd(warmup_cosine_decay_schedule(0.0, 1.0, 10, 10)).into(), "must be above 10, not 10"),
        (clip(0.0), "`max_delta`"),
        (clip_by_global_norm(-1.0), "`max_norm`"),
        (multi_steps(0), "`every_k`"),
        (many, "this one needs 10"),
    ];
    for (chain, expected) in refusals {
        let message = one(chain).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn bad_layouts_are_refused() {
    let refusal = |layout: Layout| Optimizer::new(adam(0.1), &layout).unwrap_err().kind();
    let half = [("w", TensorType::new(DType::F16, [2]))].into_iter().collect();
    assert_eq!(refusal(half), ErrorKind::Unsupported);
    assert_eq!(refusal(Layout::flat::<f32>(1).with::<f64>("params", [1])), ErrorKind::Invalid);
    assert_eq!(refusal(Layout::flat::<f64>(usize::MAX / 2)), ErrorKind::OverLimit);
}

#[test]
fn a_step_on_other_tensors_changes_nothing() {
    let layout = Layout::new().with::<f32>("w", [1]).with::<f64>("b", [2]);
    let mut optimizer = Optimizer::new(sgd(linear_schedule(1.0, 0.0, 2)), &layout).unwrap();
    let (mut w, mut b) = ([1.0_f32], [1.0_f64; 2]);
    let short = optimizer.step_all(&mut [Leaf::new(&mut w, &[1.0]), Leaf::new(&mut b, &[1.0])]);
    let expected = "`b`: expected f64[2], but was given 2 parameters and 1 gradients of f64";
    assert_eq!(short.unwrap_err().to_string(), expected);
    assert!(optimizer.step(&mut w, &[1.0]).is_err());
    assert_eq!((w, b, optimizer.learning_rate()), ([1.0], [1.0; 2], Some(1.0)));
}

#[test]
fn named_tensors_of_both_types_step_together() {
    let ledger = Ledger::unlimited();
    let tensors = |x: f32| {
        let empty = Tensor::from_slice::<f32>([0, 2], &[], &ledger);
        [
            Tensor::from_slice([], &[x], &ledger),
            Tensor::from_slice([1], &[f64::from(x)], &ledger),
            empty,
        ]
        .map(Result::unwrap)
    };
    let (mut params, gradients) = (tensors(1.0), tensors(0.5));
    let layout = ["a", "b", "c"].into_iter().zip(params.iter().map(|p| p.ty().clone())).collect();
    let mut optimizer = Optimizer::new(sgd(0.5).momentum(0.5), &layout).unwrap();
    optimizer.step_all(&mut (&mut params[..], &gradients[..])).unwrap();
    assert_eq!(params[0].as_slice::<f32>().unwrap(), [0.75]);
    assert_eq!(params[1].as_slice::<f64>().unwrap(), [0.75]);
    let keys: Vec<_> = optimizer.state().map(|(key, _)| key).collect();
    assert_eq!(keys, ["counts", "0.trace.a", "0.trace.b", "0.trace.c"]);
}

#[test]
fn non_finite_gradients_are_skipped_until_patience_ends() {
    use Outcome::{Applied, Skipped};
    let (mut optimizer, mut p) = (one(apply_if_finite(2).then(sgd(1.0))).unwrap(), [0.0]);
    let gradients = [f32::NAN, f32::MAX, f32::INFINITY, f32::NAN, f32::NAN];
    let outcomes = gradients.map(|gradient| optimizer.step(&mut p, &[gradient]).unwrap());
    assert_eq!(outcomes, [Skipped, Applied, Skipped, Skipped, Applied]);
}

#[test]
fn a_step_that_would_leave_anything_not_finite_can_be_refused_whole() {
    let spoiling: [(Chain, f32); _] = [
        (sgd(1.0).into(), -f32::MAX),
        (adam(0.1).into(), 1e30),
        (adam(0.1).eps(0.0).b2(0.0).into(), 0.0),
        (lion(0.1).into(), f32::INFINITY),
        (multi_steps(3).then(sgd(1.0)), f32::NAN),
    ];
    for (chain, gradient) in spoiling {
        let (mut optimizer, mut p) = (one(chain).unwrap(), [1e38]);
        let mut step = |gradient: f32| {
            let outcome = optimizer.step_if_finite(&mut [Leaf::new(&mut p, &[gradient])]).unwrap();
            let state: Vec<_> =
                optimizer.state().map(|(_, tensor)| tensor.bytes().to_vec()).collect();
            (outcome == Outcome::Skipped, p, state)
        };
        let (was_skipped, p, state) = step(1.0);
        assert!(!was_skipped);
        assert_eq!(step(gradient), (true, p, state), "{gradient}");
    }
}

#[test]
fn the_count_saturates() {
    let (mut optimizer, mut p) = (one(radam(0.1).nesterov(true)).unwrap(), [0.0_f32]);
    let (_, counts) = optimizer.state_mut().next().unwrap();
    counts.copy_from_slice(bytemuck::cast_slice(&[i32::MAX - 1; 2]));
    (0..3).for_each(|_| _ = optimizer.step(&mut p, &[1.0]).unwrap());
    let (_, counts) = optimizer.state().next().unwrap();
    assert_eq!(counts.as_slice::<u32>().unwrap(), [i32::MAX as u32; 2]);
    assert!(p[0].is_finite() && p[0] < 0.0);
}

#[test]
fn a_dead_gradient_leaves_no_subnormal_moment() {
    let (mut optimizer, mut p) = (one(adam(0.1).b2(0.9)).unwrap(), [0.0_f32]);
    for step in 0..2000 {
        optimizer.step(&mut p, &[f32::from(step == 0)]).unwrap();
    }
    assert!(optimizer.state().skip(1).all(|(_, moment)| moment.bytes() == [0; 4]));
}

#[test]
fn a_steady_gradient_never_has_a_negative_variance() {
    let recipe = scale_by_rms().centered(true).bias_correction(true).eps(1e-20);
    for gradient in 1..100_u8 {
        let (mut optimizer, mut p) = (one(recipe.clone()).unwrap(), [0.0_f32]);
        (0..20).for_each(|_| _ = optimizer.step(&mut p, &[f32::from(gradient) / 7.0]).unwrap());
        assert!(p[0].is_finite(), "{gradient} sevenths");
    }
}

#[test]
fn lion_leaves_alone_what_has_no_gradient() {
    let mut p = [3.0_f32];
    one(scale_by_lion()).unwrap().step(&mut p, &[0.0]).unwrap();
    assert_eq!(p, [3.0]);
}

#[test]
fn publishing_gives_way_to_readers_that_hold_every_buffer() {
    let mut publisher = Publisher::new(&Layout::flat::<f32>(1), 2).unwrap();
    let subscriber = publisher.subscriber();
    let mut publish = |step| publisher.publish(step, |_, _| Ok(())).unwrap();
    assert!(subscriber.latest().is_none() && publish(1));
    let held = subscriber.latest().unwrap();
    assert_eq!([publish(2), publish(3)], [true, false]);
    assert_eq!([held.step(), subscriber.latest().unwrap().step()], [1, 2]);
    drop(held);
    assert!(publish(4));
}

//! Binding by name: buffers, requests, rebinding, and each mistake's message.

mod common;

use std::time::Duration;

use common::{MODELS, affine, heads, load, runtime, tensor_file};
use plimsoll::{Backend, Binder, Constants, ErrorKind, Executor};

fn sum_of_ones(executor: &mut Executor<'_>) -> f32 {
    executor.argument_mut::<f32>("x").unwrap().fill(1.0);
    executor.run().unwrap();
    executor.result::<f32>("sum").unwrap()[0]
}

#[test]
fn the_examples_models_agree_with_jax() {
    let runtime = runtime();
    let mut file = runtime.open_tensors(format!("{MODELS}/expected.safetensors")).unwrap();
    let mut expected = |key: &str| file.read(file.find(key).unwrap()).unwrap();
    let binder = |program: &str, weights: &str| {
        let weights = runtime.load_weights(format!("{MODELS}/{weights}.safetensors")).unwrap();
        runtime.load(format!("{MODELS}/{program}.mlir")).unwrap().into_binder().weights(weights)
    };
    for backend in [Backend::Fused, Backend::Plain] {
        for name in ["encoder", "encoder-retrained"] {
            let tokens = runtime.tensor([1, 4], &[3, 1, 4, 1]).unwrap();
            let mut encoder =
                binder("encoder", name).backend(backend).argument("tokens", tokens).bind().unwrap();
            encoder.run().unwrap();
            let (got, want) = (encoder.result::<f32>("embedding").unwrap(), expected(name));
            assert_eq!(got.len(), 16);
            assert!(
                got.iter().zip(want.as_slice::<f32>().unwrap()).all(|(a, b)| (a - b).abs() < 1e-5)
            );
        }
        let state = ["keys", "values", "token", "position"].iter();
        let binder = binder("decoder", "decoder").backend(backend);
        let mut decoder = state.fold(binder, |all, name| all.replace(name, name)).bind().unwrap();
        decoder.argument_mut::<i32>("token").unwrap()[0] = 7;
        for &token in expected("decoder").as_slice::<i32>().unwrap() {
            decoder.run().unwrap();
            assert_eq!(decoder.result::<i32>("token").unwrap(), [token]);
        }
    }
}

#[test]
fn the_callers_slices_are_read_and_written_in_place() {
    let (program, weights) = affine(&runtime());
    let (x, mut y, mut sum) = ([1_f32; 6], [0_f32; 4], [100_f32]);
    let binder = program.binder().weights(&weights).shape("x", [2, 3]).borrow_argument("x", &x);
    let binder = binder.borrow_result("y", &mut y).borrow_result("sum", &mut sum).accumulate("sum");
    let mut executor = binder.bind().unwrap();
    assert_eq!(executor.argument::<f32>("x").unwrap().as_ptr(), x.as_ptr());
    assert!(executor.argument_mut::<f32>("x").is_err());
    executor.run().unwrap();
    executor.run().unwrap();
    drop(executor);
    assert_eq!((y, sum), ([19., 32., 19., 32.], [304.]));
}

#[test]
fn a_discarded_result_takes_its_weight_along() {
    let (program, weights) = heads(&runtime());
    let both = program.binder().weights(&weights).bind().unwrap();
    let one = program.binder().weights(&weights).discard("right").bind().unwrap();
    assert!(one.bound_bytes() + common::HEAD_BYTES <= both.bound_bytes());
    assert!(one.result::<f32>("right").unwrap().is_empty());
}

#[test]
fn result_types_and_the_bound_are_known_before_binding() {
    let (program, weights) = affine(&runtime());
    let binder = || program.binder().weights(&weights).shape("x", [5, 3]);
    assert_eq!(binder().result_types().unwrap()[0].to_string(), "f32[5,2]");
    assert_eq!(binder().inspect().unwrap().bound_bytes, binder().bind().unwrap().bound_bytes());
}

#[test]
fn a_rebind_replaces_the_executor_or_leaves_it_as_it_was() {
    let runtime = plimsoll::Runtime::builder().memory_limit(plimsoll::MIB).build().unwrap();
    let (program, weights) = affine(&runtime);
    let binder = |rows: usize| program.binder().weights(&weights).shape("x", [rows, 3]);
    let mut executor = binder(1).bind().unwrap();
    executor.rebind(binder(3).backend(Backend::Plain)).unwrap();
    assert_eq!(sum_of_ones(&mut executor), 153.0);
    assert_eq!(executor.rebind(binder(1 << 20)).unwrap_err().kind(), ErrorKind::OverLimit);
    executor.run().unwrap();
    assert_eq!(executor.result::<f32>("y").unwrap(), [19., 32., 19., 32., 19., 32.]);
}

#[test]
fn executors_take_turns_in_one_arena() {
    let runtime = runtime();
    let (program, weights) = affine(&runtime);
    let binder = |rows: usize| {
        program.binder().weights(&weights).backend(Backend::Plain).shape("x", [rows, 3])
    };
    let mut arena = runtime.arena();
    let mut executors = [1000, 10].map(|rows| binder(rows).without_arena().bind().unwrap());
    for executor in &mut executors {
        executor.argument_mut::<f32>("x").unwrap().fill(1.0);
        assert!(executor.run().is_err());
        arena.fit(executor).unwrap();
        executor.run_in(&mut arena).unwrap();
    }
    assert_eq!(executors.each_ref().map(|one| one.result::<f32>("sum").unwrap()[0]), [51e3, 510.]);
    let largest = binder(1000).inspect().unwrap().arena_bytes;
    assert!(largest > 0 && arena.bytes().abs_diff(largest) < 64);
}

#[test]
fn a_stopped_run_leaves_the_executor_usable() {
    let mut executor = load(&runtime(), "count").binder().bind().unwrap();
    executor.argument_mut::<i64>("until").unwrap()[0] = -1;
    let canceller = executor.canceller();
    let other_thread = std::thread::spawn(move || canceller.cancel());
    assert_eq!(executor.run().unwrap_err().kind(), ErrorKind::Cancelled);
    other_thread.join().unwrap();
    executor.set_timeout(Some(Duration::from_millis(5)));
    assert_eq!(executor.run().unwrap_err().kind(), ErrorKind::Cancelled);
    executor.set_timeout(None);
    executor.argument_mut::<i64>("until").unwrap()[0] = 9;
    executor.run().unwrap();
    assert_eq!(executor.result::<i64>(0).unwrap(), [9]);
}

#[test]
fn each_mistake_is_named() {
    let runtime = runtime();
    let (program, weights) = affine(&runtime);
    let binder = || program.binder().weights(&weights);
    let shaped = || binder().shape("x", [1, 3]);
    let wide = runtime.weights([("b", runtime.tensor([2], &[0_f64; 2]).unwrap())]).unwrap();
    let (_, foreign) = affine(&common::runtime());
    let mistakes: [(Binder<'_>, &str); 11] = [
        (binder(), "`x` is f32[?,3], and needs a shape"),
        (binder().shape("z", [1]), "there is no argument `z`; the arguments are `params['w']`"),
        (binder().shape("x", [1, 4]), "`x` is f32[?,3], but was given f32[1,4]"),
        (binder().shape("x", [1 << 60, 3]), "over the limit"),
        (shaped().weights(&weights), "`params['w']` is given twice"),
        (shaped().borrow_argument("b", &[0_f32; 2]), "given twice, once as a weight"),
        (shaped().borrow_argument("x", &[0_i32; 3]), "`x` is f32[?,3], not i32"),
        (shaped().borrow_argument("x", &[0_f32; 4]), "`x`"),
        (shaped().replace("b", "sum"), "`params['b']` is a weight, and cannot change"),
        (program.binder().weights(wide), "`params['b']` is f32[2], but was given f64[2]"),
        (program.binder().weights(foreign), "belongs to another runtime"),
    ];
    for (binder, expected) in mistakes {
        let message = binder.bind().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let mut weightless = program.binder().shape("x", [1, 3]).bind().unwrap();
    let message = weightless.run().unwrap_err().to_string();
    assert_eq!(message, "the argument `params['w']` was never given a value");
}

#[test]
fn weights_of_which_no_key_fits_are_refused_if_a_run_could_lack_them() {
    let runtime = runtime();
    let (program, weights) = affine(&runtime);
    let wrong = runtime.load_weights(format!("{MODELS}/encoder.safetensors")).unwrap();
    let (first_key, _) = wrong.iter().next().unwrap();
    let binder = || program.binder().shape("x", [1, 3]).weights(&wrong);
    let message = binder().bind().unwrap_err().to_string();
    for part in ["encoder.safetensors", first_key, "the arguments are `params['w']`"] {
        assert!(message.contains(part), "no `{part}` in: {message}");
    }
    let mut executor = program.binder().shape("x", [1, 3]).weights(&weights).bind().unwrap();
    assert!(executor.rebind(binder()).is_err());

    let complete = binder().weights(&weights).borrow_argument("x", &[1_f32; 3]);
    assert!(complete.left_over().into_iter().eq(wrong.iter().map(|(key, _)| key)));
    complete.bind().unwrap().run().unwrap();
}

#[test]
fn a_file_of_inputs_gives_shapes_and_values() {
    let runtime = runtime();
    let (program, weights) = affine(&runtime);
    let (x, b) = (runtime.tensor([2, 3], &[1_f64; 6]).unwrap(), runtime.tensor([2], &[0_f32; 2]));
    let binder =
        |tensors: &[_]| program.binder().weights(&weights).inputs(tensor_file(&runtime, tensors));

    let casting = || binder(&[("x", &x), ("spare", &x)]).cast(true);
    assert_eq!(casting().left_over(), ["spare"]);
    let mut executor = casting().bind().unwrap();
    executor.run().unwrap();
    assert_eq!(executor.result::<f32>("y").unwrap(), [19., 32., 19., 32.]);
    assert_eq!(casting().inspect().unwrap().bound_bytes, executor.bound_bytes());

    let mistakes = [
        (binder(&[("x", &x)]), "`x` in file is f64[2,3]; cast it from float64 to float32"),
        (binder(&[("b", &b.unwrap())]), "given twice: by the weights and by `b` in file"),
        (binder(&[("z", &x)]), "no key of file finds an argument: its keys are `z`"),
        (casting().shape("x", [5, 3]), "`x` is given twice"),
        (casting().borrow_argument("x", &[0_f32; 6]), "`x` is given twice"),
    ];
    for (binder, expected) in mistakes {
        let message = binder.bind().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_broken_shape_constraint_gives_jaxs_own_message() {
    let program = runtime().load(format!("{MODELS}/encoder.mlir")).unwrap();
    let message = program.binder().shape("tokens", [0, 4]).bind().unwrap_err().to_string();
    assert!(message.contains("Expected value >= 1 for dimension variable 'batch'"), "{message}");
}

#[test]
fn saved_weights_read_back() {
    let runtime = runtime();
    let ((program, weights), folder) = (affine(&runtime), tempfile::tempdir().unwrap());
    weights.save(folder.path().join("affine.npz")).unwrap();
    let read = runtime.load_weights(folder.path().join("affine.npz")).unwrap();
    let mut executor = program.binder().weights(read).shape("x", [2, 3]).bind().unwrap();
    assert_eq!(sum_of_ones(&mut executor), 102.0);
}

#[test]
fn a_compacted_program_reads_back_with_its_names() {
    let runtime = runtime();
    let (program, weights) = affine(&runtime);
    let compacted = program.compaction().keep("sum").weights(weights).finish().unwrap();
    for constants in [Constants::Inline, Constants::Resources] {
        let mut text = Vec::new();
        compacted.program.write(&mut text, constants).unwrap();
        let program = runtime.load_from("frozen", &text[..]).unwrap();
        assert_eq!((program.arguments().len(), program.results().len()), (1, 1));
        assert_eq!(sum_of_ones(&mut program.binder().shape("x", [2, 3]).bind().unwrap()), 102.0);
    }
}

//! `plimsoll train` and `plimsoll demo`.

use std::fs;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use plimsoll::Runtime;
use serde_json::Value;

use crate::sandbox::{Sandbox, bytes, stderr};

const DIGITS: &str = "train loss.mlir --params params.safetensors --data train.safetensors";
const CONVNET: &str = "train convnet.mlir --params convnet-params.safetensors \
    --state convnet-state.safetensors --data convnet-data.safetensors --rng key --seed 3";

/// A sandbox with the demo's files and the convnet's.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["assets", "tests/convnet"] {
        for file in
            fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten()
        {
            fs::copy(file.path(), sandbox.path(file.file_name())).unwrap();
        }
    }
    sandbox
}

#[track_caller]
fn assert_flat_and_bounded(report: &Value) {
    assert_eq!(report["heap_growth_bytes"], 0, "{report}");
    assert!(bytes(report, "peak_heap_bytes") <= bytes(report, "bound_bytes"), "{report}");
}

fn checkpoint_step(sandbox: &Sandbox, name: &str) -> Option<u64> {
    let file = Runtime::builder().threads(1).build().unwrap().open_tensors(sandbox.path(name));
    file.ok()?.metadata("step")?.parse().ok()
}

/// Starts a run, and waits until its checkpoint is past `step`.
fn start_past(sandbox: &Sandbox, words: &str, step: u64) -> Child {
    let mut child =
        sandbox.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while checkpoint_step(sandbox, "run.ckpt").is_none_or(|saved| saved <= step) {
        assert!(
            child.try_wait().unwrap().is_none(),
            "{}",
            stderr(&child.wait_with_output().unwrap())
        );
        thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn the_demo_learns_digits_in_flat_memory_and_exports_what_train_needs() {
    let sandbox = Sandbox::new();
    let demo = sandbox.report("demo --export digits");
    assert!(demo["accuracy"].as_f64().unwrap() >= 0.95, "{demo}");
    assert_eq!(demo["allocations_per_step"], 0.0);
    assert_flat_and_bounded(&demo);

    let files =
        "digits/loss.mlir --params digits/params.safetensors --data digits/train.safetensors";
    let train =
        sandbox.report(&format!("train {files} -o out.npz --steps 5000 --learning-rate 0.01"));
    assert_eq!(train["last_loss"], demo["last_loss"]);

    sandbox.write("digits/make.py", "mine");
    sandbox.refuses("demo --export digits", "invalid", &["make.py exists, and is not the demo's"]);
}

#[test]
fn fifty_steps_follow_the_same_loop_in_jax() {
    let sandbox = sandbox();
    for (words, expected) in
        [(DIGITS, "demo-expected.safetensors"), (CONVNET, "convnet-expected.safetensors")]
    {
        for backend in ["fused", "plain"] {
            let flags = format!("--steps 50 --no-shuffle --learning-rate 0.01 --backend {backend}");
            assert_flat_and_bounded(
                &sandbox.report(&format!("{words} -o out.safetensors {flags}")),
            );
            let open = |name| Runtime::new().unwrap().open_tensors(sandbox.path(name)).unwrap();
            assert_eq!(open("out.safetensors").entries().len(), open(expected).entries().len());
            for key in open(expected).entries().iter().map(|entry| entry.key()) {
                let [got, wanted] =
                    ["out.safetensors", expected].map(|name| sandbox.read::<f32>(name, key));
                let largest = wanted.iter().fold(0_f32, |largest, x| largest.max(x.abs()));
                let is_close = |(got, wanted): (&f32, &f32)| (got - wanted).abs() <= 1e-4 * largest;
                assert!(
                    got.iter().zip(&wanted).all(is_close),
                    "{backend}, {key}: {got:?}\n{wanted:?}"
                );
            }
        }
    }
}

#[test]
fn evaluation_agrees_with_jax_and_reaches_the_log_the_plot_and_the_report() {
    let sandbox = sandbox();
    let words = format!("{CONVNET} --no-shuffle --learning-rate 0.01 --steps 50");
    let evaluation =
        "--eval convnet-data.safetensors --eval-program convnet-eval.mlir --eval-every 20";
    let report =
        sandbox.report(&format!("{words} -o out.npz {evaluation} --log log --plot loss.svg"));
    for (found, key) in
        [(&report["eval_loss"], "loss"), (&report["eval_metrics"]["accuracy"], "accuracy")]
    {
        let expected = sandbox.read::<f32>("convnet-evaluated.safetensors", key)[0];
        assert!(
            (found.as_f64().unwrap() - f64::from(expected)).abs() < 1e-4,
            "{found}, not {expected}"
        );
    }
    assert_eq!(report["allocations_per_step"], 0.0);
    assert_flat_and_bounded(&report);
    sandbox.report(&format!("{words} -o plain.npz"));
    assert!(
        fs::read(sandbox.path("out.npz")).unwrap() == fs::read(sandbox.path("plain.npz")).unwrap()
    );

    let lines = Vec::<Value>::from_iter(
        sandbox.text("log").lines().map(|line| serde_json::from_str(line).unwrap()),
    );
    let evaluated = lines.iter().filter(|line| line["eval_metrics"]["accuracy"].is_f64());
    assert_eq!(Vec::from_iter(evaluated.map(|line| line["step"].clone())), [20, 40, 50]);
    assert_eq!((lines.len(), &lines[49]["loss"]), (50, &report["last_loss"]));
    assert_eq!(sandbox.text("loss.svg").matches("<polyline").count(), 5);
}

#[test]
fn the_log_and_the_best_parameters_survive_resuming() {
    let sandbox = sandbox();
    let words = format!(
        "{DIGITS} -o out.npz --eval test.safetensors --eval-every 10 --keep-best best.npz --log log --optimizer sgd"
    );
    let resumable = format!("{words} --checkpoint run.ckpt --resume");
    let first = sandbox.report(&format!("{resumable} --steps 20 --lr 0.1"));
    let (best, log) = (fs::read(sandbox.path("best.npz")).unwrap(), sandbox.text("log"));
    assert!(best == fs::read(sandbox.path("out.npz")).unwrap());

    // A run that was killed has logged past its checkpoint. The new rate spoils the model.
    sandbox.write("log", format!("{log}{{\"step\":21,\"loss\":0}}\n{{\"step\":2"));
    let second = sandbox.report(&format!("{resumable} --steps 30 --lr 30"));
    assert_eq!(
        (&second["best_step"], &second["best_eval_loss"]),
        (&20.into(), &first["eval_loss"])
    );
    assert!(best == fs::read(sandbox.path("best.npz")).unwrap());
    assert!(sandbox.text("log").starts_with(&log) && sandbox.text("log").lines().count() == 30);
    assert_eq!(
        sandbox.report(&format!("{resumable} --steps 30"))["eval_loss"],
        second["eval_loss"]
    );
}

#[test]
fn every_optimizer_and_schedule_lowers_the_loss_within_the_bound() {
    let sandbox = sandbox();
    let recipes = [
        "radam --lr 0.02 --b2 0.99 --nesterov --clip-norm 1 --accumulate 2",
        "adam --lr 0.01 --schedule cosine --warmup-steps 10 --end-learning-rate 1e-4",
        "adamw --lr 0.01 --weight-decay 0.1 --no-decay .b --warmup-steps 5",
        "sgd --lr 0.1 --momentum 0.9 --weight-decay 1e-4 --clip 0.5 --schedule linear",
        "rmsprop --lr 0.01 --centered --schedule exponential --decay-rate 0.5",
        "adagrad --lr 0.3 --initial-accumulator-value 0.01",
        "lion --lr 0.005 --b1 0.8",
    ];
    for recipe in recipes {
        let files = "-o out.npz --checkpoint run.ckpt --checkpoint-every 50 --plot loss.svg";
        let report = sandbox.report(&format!("{DIGITS} {files} --steps 150 --optimizer {recipe}"));
        assert!(report["last_loss"].as_f64().unwrap() < 1.2, "{recipe}: {report}");
        assert_flat_and_bounded(&report);
    }
    assert_eq!(sandbox.text("loss.svg").matches("<polyline").count(), 3);
}

#[test]
fn data_larger_than_the_memory_limit_is_streamed() {
    let sandbox = sandbox();
    sandbox.save("images.npy", &[40_000, 64], &vec![1_u8; 40_000 * 64]);
    sandbox.save("labels.npy", &[40_000], &vec![7_i64; 40_000]);
    let words = "train loss.mlir --params params.safetensors --data images.npy --data labels.npy -o out.npz --steps 30";
    sandbox.refuses(words, "invalid", &["`labels` is i32[32]", "is i64[40000]; cast it"]);
    let streamed = sandbox.report(&format!("{words} --cast --memory-limit 1MiB"));
    assert_eq!(streamed["allocations_per_step"], 0.0);
    assert_flat_and_bounded(&streamed);
    assert_eq!(streamed["last_loss"], sandbox.report(&format!("{words} --cast"))["last_loss"]);
    sandbox.refuses(&format!("{words} --cast --memory-limit 100KB"), "over_limit", &[]);
}

#[test]
fn a_run_that_is_killed_and_resumed_ends_with_the_same_bytes() {
    let sandbox = sandbox();
    let words =
        format!("{CONVNET} -o out.safetensors --checkpoint run.ckpt --checkpoint-every 3 --resume");
    let mut step = 0;
    for _ in 0..5 {
        let mut child = start_past(&sandbox, &format!("{words} --steps 1000000000"), step);
        child.kill().unwrap();
        child.wait().unwrap();
        step = checkpoint_step(&sandbox, "run.ckpt").unwrap();
    }
    let finish = || {
        let report = sandbox.report(&format!("{words} --steps {}", step + 10));
        assert_flat_and_bounded(&report);
        let files =
            ["out.safetensors", "run.ckpt"].map(|name| fs::read(sandbox.path(name)).unwrap());
        (report["steps"].clone(), report["first_loss"].clone(), files)
    };
    let resumed = finish();
    fs::remove_file(sandbox.path("run.ckpt")).unwrap();
    assert!(resumed == finish());
    sandbox.refuses(&format!("{words} --steps 2"), "invalid", &["past the total of --steps 2"]);
    sandbox.refuses(
        &format!("{words} --steps 2 --optimizer sgd"),
        "invalid",
        &["another optimizer"],
    );
}

#[cfg(unix)]
#[test]
fn a_signal_stops_with_the_last_step_saved() {
    let sandbox = sandbox();
    let words = format!(
        "{DIGITS} -o out.npz --steps 1000000000 --checkpoint run.ckpt --checkpoint-every 100 --resume"
    );
    let mut step = 0;
    for (signal, number) in [("INT", libc::SIGINT), ("TERM", libc::SIGTERM)] {
        let child = start_past(&sandbox, &words, step);
        assert!(sandbox.shell(&format!("kill -{signal} {}", child.id())).status.success());
        let output = child.wait_with_output().unwrap();
        step = checkpoint_step(&sandbox, "run.ckpt").unwrap();
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&output.status), Some(number));
        assert!(
            stderr(&output).contains(&format!("after step {step}, is in run.ckpt")),
            "{}",
            stderr(&output)
        );
    }
    assert!(!sandbox.path("out.npz").exists());
}

#[test]
fn a_loss_that_is_not_finite_stops_with_the_step_before_it_saved() {
    let sandbox = sandbox();
    let mut images = sandbox.read::<f32>("convnet-data.safetensors", "images");
    images[2 * 8 * 64] = f32::NAN;
    sandbox.save("images.npy", &[44, 8, 8, 1], &images);
    sandbox.save("labels.npy", &[44], &sandbox.read::<i32>("convnet-data.safetensors", "labels"));
    let words =
        CONVNET.replace("convnet-data.safetensors", "images.npy --data labels.npy --no-shuffle");
    let parts = ["step 3: the", "not finite", "after step 2, is in stopped.npz"];
    sandbox.refuses(&format!("{words} -o stopped.npz --steps 9"), "invalid", &parts);
    sandbox.report(&format!("{words} -o two.npz --steps 2"));
    assert!(
        fs::read(sandbox.path("stopped.npz")).unwrap()
            == fs::read(sandbox.path("two.npz")).unwrap()
    );
    let skipping = sandbox.report(&format!("{words} -o out.npz --steps 9 --skip-non-finite 1"));
    assert_eq!(skipping["skipped_steps"], 2);
}

#[test]
fn mistakes_are_refused_before_the_first_step() {
    let sandbox = sandbox();
    let refuses = |flags: &str, kind, part| {
        sandbox.refuses(&format!("{DIGITS} --steps 1000000000 {flags}"), kind, &[part]);
    };
    refuses("-o out.npz --optimizer adamax", "usage", "adamax");
    refuses("-o out.npz --learning-rate -1", "usage", "`learning_rate` must be");
    refuses(
        "-o out.npz --momentum 0.9",
        "usage",
        "--momentum would have no effect with --optimizer radam",
    );
    refuses("-o out.npz --decay-steps 9", "usage", "--decay-steps would have no effect");
    refuses("-o out.npz --resume", "usage", "--checkpoint");
    refuses("-o out.npz --checkpoint ./out.npz", "usage", "needs a file of its own");
    refuses("-o out.npz --checkpoint train.safetensors", "usage", "needs a file of its own");
    refuses("-o out.npz --log loss.mlir", "usage", "needs a file of its own");
    refuses("-o out.npz --keep-best best.npz", "usage", "--eval");
    refuses("-o out.npy", "invalid", ".npy holds one tensor");
    refuses("-o nowhere/out.npz", "io", "cannot write nowhere/out.npz");
    refuses("-o out.npz --checkpoint nowhere/run", "io", "cannot write nowhere/run");
    refuses("-o out.npz --weights params.safetensors", "invalid", "is given twice");
}

//! Signals and `--timeout`.

use std::process::Stdio;

use plimsoll::Runtime;

use crate::sandbox::{Sandbox, assert_refusal};

/// With the files of [`sandbox`], its third step never ends.
const ENDLESS: &str = "train endless-step.mlir --params w.npy --state count.npy --data x.npy \
    --no-shuffle --steps 9 --optimizer sgd --learning-rate 1";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    ["w.npy", "count.npy"].into_iter().for_each(|name| sandbox.save(name, &[], &[0_f32]));
    sandbox.save("x.npy", &[3], &[1_f32, 2.0, -1.0]);
    sandbox
}

/// The state after two steps, and no trace of the third.
#[track_caller]
fn assert_has_two_steps(sandbox: &Sandbox, name: &str) {
    assert_eq!(["w", "count"].map(|key| sandbox.read::<f32>(name, key)[0]), [-3.0, 2.0]);
}

#[test]
fn a_timeout_stops_a_step_with_the_last_good_state_saved() {
    let sandbox = sandbox();
    let parts = ["timeout of 2s", "after step 2, is in out.npz"];
    sandbox.refuses(&format!("{ENDLESS} -o out.npz --timeout 2s"), "cancelled", &parts);
    assert_has_two_steps(&sandbox, "out.npz");
}

#[test]
fn a_timeout_covers_all_the_steps_together() {
    let sandbox = sandbox();
    sandbox.save("x.npy", &[1], &[0_f32]);
    let words = ENDLESS.replace("--steps 9", "--steps 1000000000000");
    sandbox.refuses(&format!("{words} -o out.npz --timeout 300ms"), "cancelled", &["300ms"]);
}

#[test]
fn a_timeout_covers_a_standard_input_that_stalls() {
    let sandbox = sandbox();
    let train = ENDLESS.replace("endless-step.mlir", "- -o out.npz");
    for words in ["run -", &train] {
        let (input, _never_written) = std::io::pipe().unwrap();
        let mut command = sandbox.command(&format!("{words} --timeout 50ms --json"));
        let output = command.stdin(Stdio::from(input)).output().unwrap();
        assert_refusal(&output, "cancelled", &["while loading", "timeout of 50ms"]);
    }
}

#[cfg(unix)]
mod signals {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command};
    use std::thread;
    use std::time::Duration;

    use libc::{SIGHUP, SIGINT, SIGTERM};

    use super::*;
    use crate::sandbox::{BINARY, stderr};

    const POLL: Duration = Duration::from_millis(5);

    fn send(sandbox: &Sandbox, child: &Child, signal: i32) {
        assert!(sandbox.shell(&format!("kill -{signal} {}", child.id())).status.success());
    }

    /// Starts training, under a shell's `traps`, and waits until its endless step is next.
    fn start(sandbox: &Sandbox, traps: &str) -> Child {
        let words = format!("{ENDLESS} -o out.npz --checkpoint run.ckpt --checkpoint-every 2");
        let mut command = Command::new("sh");
        command.current_dir(sandbox.path("")).stderr(Stdio::piped());
        let script = format!("{traps}\nexec \"$0\" {words}");
        let mut child = command.args(["-c", &script, BINARY]).spawn().unwrap();
        while std::fs::remove_file(sandbox.path("run.ckpt")).is_err() {
            assert!(child.try_wait().unwrap().is_none());
            thread::sleep(POLL);
        }
        child
    }

    #[test]
    fn a_signal_stops_a_step_saves_the_last_good_state_and_is_raised_again() {
        let sandbox = sandbox();
        // If these tests run under `nohup`, then so does the child.
        let hears_hang_up = !sandbox.shell("kill -HUP $$").status.success();
        for signal in [SIGINT, SIGTERM].into_iter().chain(hears_hang_up.then_some(SIGHUP)) {
            let child = start(&sandbox, "");
            send(&sandbox, &child, signal);
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(signal), "{}", stderr(&output));
            assert!(stderr(&output).contains("after step 2, is in run.ckpt"));
            assert_has_two_steps(&sandbox, "run.ckpt");
            let file = Runtime::new().unwrap().open_tensors(sandbox.path("run.ckpt")).unwrap();
            assert_eq!(file.metadata("step"), Some("2"));
            std::fs::remove_file(sandbox.path("run.ckpt")).unwrap();
        }
    }

    #[test]
    fn a_hang_up_that_was_ignored_stays_ignored() {
        let sandbox = sandbox();
        let child = start(&sandbox, "trap '' HUP");
        [SIGHUP, SIGTERM].into_iter().for_each(|signal| send(&sandbox, &child, signal));
        let output = child.wait_with_output().unwrap();
        assert!(stderr(&output).contains("stopped by SIGTERM"), "{}", stderr(&output));
    }

    #[test]
    fn a_second_signal_ends_a_save_that_is_stuck() {
        let sandbox = sandbox();
        assert!(sandbox.shell("mkfifo unread.npz").status.success());
        let mut command = sandbox.command(&format!("{ENDLESS} -o unread.npz"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        // The first line is printed once the signals are caught.
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        while child.try_wait().unwrap().is_none() {
            send(&sandbox, &child, SIGTERM);
            thread::sleep(10 * POLL);
        }
        assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
    }
}

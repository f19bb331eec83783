//! A child of `fork`, as Python's `multiprocessing` makes one, has the runtime but not its threads.
#![cfg(unix)]
#![allow(unsafe_code, reason = "the standard library has no `fork`")]

mod common;

use std::panic::{self, AssertUnwindSafe};

use common::{endless_step, heads};
use plimsoll::Runtime;

#[test]
fn a_runtime_an_executor_and_a_trainer_work_and_drop_on_both_sides_of_a_fork() {
    let runtime = Runtime::builder().threads(3).build().unwrap();
    let (program, weights) = heads(&runtime);
    let bind = move || {
        let mut executor = program.binder().weights(&weights).bind().unwrap();
        executor.argument_mut::<f32>("x").unwrap().fill(1.0);
        executor.run().unwrap();
        executor
    };
    let (mut executor, mut trainer) = (bind(), endless_step(&runtime).bind().unwrap());
    let expected = executor.result::<f32>("left").unwrap().to_vec();
    trainer.input_mut::<f32>("x").unwrap()[0] = 1.0;
    trainer.step().unwrap();
    let use_and_drop_everything = move || {
        executor.result_mut::<f32>("left").unwrap().fill(0.0);
        executor.run().unwrap();
        assert_eq!(executor.result::<f32>("left").unwrap(), expected);
        assert_eq!(bind().result::<f32>("left").unwrap(), expected);
        trainer.step().unwrap();
        assert_eq!(trainer.param::<f32>("count").unwrap(), [2.0]);
        drop((executor, trainer, bind));
        assert_eq!(runtime.usage().total(), runtime.idle_bytes());
    };

    // SAFETY: the only other threads are the pool's, whose absence is under test, and the test
    // harness's, which is waiting. The child never returns into the harness.
    let child = unsafe { libc::fork() };
    assert!(child >= 0, "cannot fork");
    if child == 0 {
        // SAFETY: it only sets a timer, which kills a child that hangs.
        unsafe { libc::alarm(300) };
        let has_failed = panic::catch_unwind(AssertUnwindSafe(use_and_drop_everything)).is_err();
        // SAFETY: it ends the process, and runs none of the parent's exit handlers.
        unsafe { libc::_exit(has_failed.into()) }
    }
    use_and_drop_everything();
    let mut status = -1;
    // SAFETY: `status` is valid to write.
    assert_eq!(unsafe { libc::waitpid(child, &raw mut status, 0) }, child);
    assert_eq!(status, 0, "the child failed");
}

//! Deadlines for loading, stopping a step, and what an error says of its cause.

mod common;

use std::error::Error as _;
use std::io::{self, Read};
use std::time::Duration;

use common::{MODELS, affine, endless_step, load, runtime};
use plimsoll::{Deadline, Error, ErrorKind, Owner, Result, Runtime};

const TEXT: &[u8] = include_bytes!("programs/affine.mlir");
const SOON: Duration = Duration::from_millis(20);

/// The outcome of each stage of loading, by itself, under one deadline.
fn stages(runtime: &Runtime, deadline: &Deadline) -> [Result<()>; 8] {
    let (program, weights) = affine(runtime);
    let binder = || program.binder().weights(&weights).shape("x", [2, 3]).deadline(deadline);
    [
        runtime.load_until(format!("{MODELS}/encoder.mlir"), deadline).map(drop),
        runtime.load_from_until("text", TEXT, deadline).map(drop),
        runtime.load_weights_until(format!("{MODELS}/encoder.safetensors"), deadline).map(drop),
        program.compaction().deadline(deadline).finish().map(drop),
        binder().inspect().map(drop),
        binder().bind().map(drop),
        load(runtime, "count").into_binder().deadline(deadline).bind().map(drop),
        endless_step(runtime).deadline(deadline).bind().map(drop),
    ]
}

#[test]
fn every_stage_of_loading_stops_at_its_deadline_and_keeps_nothing() {
    let (runtime, cancelled) = (runtime(), Deadline::after(Duration::MAX));
    stages(&runtime, &cancelled).into_iter().for_each(Result::unwrap);
    cancelled.clone().cancel();
    for (deadline, is_timeout) in [(Deadline::after(Duration::ZERO), true), (cancelled, false)] {
        for error in stages(&runtime, &deadline).map(Result::unwrap_err) {
            assert_eq!((error.kind(), error.is_timeout()), (ErrorKind::Cancelled, is_timeout));
        }
        assert_eq!(runtime.usage().total(), runtime.idle_bytes());
    }
}

#[test]
fn a_deadline_has_no_hold_on_what_was_made_in_time() {
    let (runtime, deadline) = (runtime(), Deadline::after(Duration::MAX));
    let (program, weights) = affine(&runtime);
    let binder = || program.binder().weights(&weights).shape("x", [1, 3]);
    let mut executor =
        binder().borrow_argument("x", &[1_f32; 3]).deadline(&deadline).bind().unwrap();
    deadline.cancel();
    executor.run().unwrap();
    binder().bind().unwrap();
    assert_eq!((runtime.cache_usage().misses, runtime.cache_usage().hits), (1, 1));
}

/// Has nothing yet, this many times, and then ends.
struct Stall(usize);

impl Read for Stall {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        let Some(left) = self.0.checked_sub(1) else { return Ok(0) };
        self.0 = left;
        Err(io::ErrorKind::WouldBlock.into())
    }
}

#[test]
fn a_reader_that_stalls_is_waited_for_until_the_deadline() {
    let load = |stalls, timeout| {
        let reader = TEXT[..500].chain(Stall(stalls)).chain(&TEXT[500..]);
        runtime().load_from_until("socket", reader, &Deadline::after(timeout))
    };
    load(3, Duration::MAX).unwrap();
    assert!(load(usize::MAX, SOON).unwrap_err().is_timeout());
}

/// Cancels a deadline as it ends, so that only what follows the reading can notice.
struct CancelAtEnd<'a>(&'a Deadline);

impl Read for CancelAtEnd<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.cancel();
        Ok(0)
    }
}

#[test]
fn a_deadline_still_holds_once_the_text_has_been_read() {
    let deadline = Deadline::after(Duration::MAX);
    let loaded = runtime().load_from_until("text", TEXT.chain(CancelAtEnd(&deadline)), &deadline);
    assert_eq!(loaded.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_waited_for_until_the_deadline() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let load = |timeout| runtime().load_until(&pipe, &Deadline::after(timeout));
    assert!(load(SOON).unwrap_err().is_timeout(), "with no writer");

    let mut stalled = std::fs::File::options().read(true).write(true).open(&pipe).unwrap();
    io::Write::write_all(&mut stalled, &TEXT[..500]).unwrap();
    assert!(load(SOON).unwrap_err().is_timeout(), "with a writer that has stalled");
    drop(stalled);

    std::thread::scope(|scope| {
        scope.spawn(|| std::fs::write(&pipe, TEXT).unwrap());
        assert_eq!(load(Duration::MAX).unwrap().arguments().len(), 3);
    });
}

#[test]
fn a_stopped_step_leaves_the_parameters_and_the_state_as_they_were() {
    let mut trainer = endless_step(&runtime()).bind().unwrap();
    let snapshot = |trainer: &plimsoll::Trainer| {
        let tensors: Vec<_> = trainer.tensors().map(|(_, _, bytes)| bytes.to_vec()).collect();
        (tensors, trainer.progress())
    };
    trainer.input_mut::<f32>("x").unwrap()[0] = 1.0;
    trainer.step().unwrap();
    let before = snapshot(&trainer);

    trainer.input_mut::<f32>("x").unwrap()[0] = -1.0;
    let canceller = trainer.canceller();
    let other_thread = std::thread::spawn(move || canceller.cancel());
    let error = trainer.step().unwrap_err();
    assert_eq!((error.kind(), error.is_timeout()), (ErrorKind::Cancelled, false));
    other_thread.join().unwrap();
    trainer.set_timeout(Some(SOON));
    assert!(trainer.step().unwrap_err().is_timeout());
    assert_eq!(snapshot(&trainer), before);

    trainer.set_timeout(None);
    trainer.input_mut::<f32>("x").unwrap()[0] = 1.0;
    trainer.step().unwrap();
    assert_eq!(trainer.param::<f32>("count").unwrap(), [2.0]);
}

#[test]
fn a_failure_to_read_or_write_keeps_the_systems_error() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let (runtime, folder) = (runtime(), tempfile::tempdir().unwrap());
    let absent = folder.path().join("absent/file.npz");
    let errors: [Error; 4] = [
        runtime.load(&absent).unwrap_err(),
        runtime.load_weights(&absent).unwrap_err(),
        affine(&runtime).1.save(&absent).unwrap_err(),
        endless_step(&runtime).bind().unwrap().save_checkpoint(&absent).unwrap_err(),
    ];
    for error in errors {
        assert_eq!((error.kind(), error.io_kind()), (ErrorKind::Io, Some(io::ErrorKind::NotFound)));
        assert!(error.source().unwrap().is::<io::Error>() && error.refusal().is_none());
    }
    let error = runtime.load_from("socket", TEXT[..500].chain(Broken)).unwrap_err();
    assert_eq!(error.io_kind(), Some(io::ErrorKind::ConnectionReset));
}

#[test]
fn a_refusal_keeps_its_numbers() {
    let runtime = Runtime::builder().threads(1).memory_limit(plimsoll::MIB).build().unwrap();
    let (program, weights) = affine(&runtime);
    let error = program.binder().weights(weights).shape("x", [1 << 20, 3]).bind().unwrap_err();
    let refusal: &plimsoll::Refusal = error.refusal().unwrap();
    assert_eq!((refusal.owner(), refusal.limit_bytes()), (Owner::Executors, plimsoll::MIB));
    assert!(refusal.needed_bytes() >= 12 << 20 && error.io_kind().is_none());
}

//! The loop that `train` and `demo` share.

mod history;
mod progress;
pub(crate) mod recipe;
mod signals;

use std::num::NonZeroU64;
use std::path::Path;
use std::time::{Duration, Instant};

use plimsoll::{Error, ErrorKind, Result, Runtime, Trainer};

use self::history::History;
use self::progress::Bar;
use self::signals::Listener;
use crate::meter::{HeapMeter, StepTimes};
use crate::options::Common;
use crate::report::Report;
use crate::{chart, console, units};

/// The most work that is lost when nobody has said how often to write a checkpoint.
const CHECKPOINT_PERIOD: Duration = Duration::from_secs(60);

/// How long to train, and what to write.
#[derive(Debug, Default)]
pub(crate) struct TrainingLoop<'a> {
    /// The total, those of a resumed checkpoint included.
    pub(crate) steps: u64,
    pub(crate) output: Option<&'a Path>,
    pub(crate) checkpoint: Option<&'a Path>,
    pub(crate) checkpoint_every: Option<NonZeroU64>,
    pub(crate) plot: Option<&'a Path>,
    /// When the command started, and how long it may take.
    pub(crate) timeout: Option<(Instant, Duration)>,
}

/// What is kept of the steps. All of it has a fixed size, and none is on the heap.
struct Records {
    heap: HeapMeter,
    times: StepTimes,
    history: History,
}

impl TrainingLoop<'_> {
    /// Trains to the end. A failed step, a signal or the timeout stops it with the last good state
    /// saved. After a signal it does not return.
    pub(crate) fn run(
        &self,
        trainer: &mut Trainer,
        runtime: &Runtime,
        heap: HeapMeter,
        common: &Common,
    ) -> Result<Report> {
        let done = trainer.progress().steps;
        if done > self.steps {
            let message = format!(
                "the checkpoint is at step {done}, past the total of --steps {}",
                self.steps
            );
            return Err(Error::invalid(message));
        }
        let signals = Listener::start(trainer.canceller())?;
        let bound = trainer.bound_bytes() + runtime.idle_bytes() + signals.bytes();
        if let Some(limit) = common.memory_limit.filter(|&limit| bound > limit) {
            let message = format!("training needs {bound} bytes, over the memory limit of {limit}");
            return Err(Error::over_limit(message));
        }
        let mut bar = Bar::start(done, self.steps, &units::size(bound));
        let mut records = Records { heap, times: StepTimes::new(), history: History::new(done) };

        records.heap.start();
        let stepped = self.take_steps(trainer, &signals, &mut bar, &mut records);
        let Records { heap, times, history } = records;
        let heap = heap.finish();
        bar.finish();

        let saved = match stepped {
            Ok(()) => self.save_all(trainer),
            Err(error) => Err(self.save_last_good(trainer, &error)),
        };
        let plotted = self.plot.map_or(Ok(()), |path| chart::save(path, &history.charts(bound)));
        let outcome = saved.and(plotted).map(|()| {
            let mut report = summary(trainer, times.median());
            heap.report(bound, &mut report);
            report
        });
        let Some(signal) = signals.finish() else { return outcome };
        console::finish(outcome.and_then(|report| report.print(common.json)), common.json);
        signal.raise()
    }

    fn take_steps(
        &self,
        trainer: &mut Trainer,
        signals: &Listener,
        bar: &mut Bar,
        records: &mut Records,
    ) -> Result<()> {
        let mut last_saved = Instant::now();
        for step in trainer.progress().steps + 1..=self.steps {
            let (start, learning_rate) = (Instant::now(), trainer.learning_rate());
            let loss = self.step(trainer, signals, start)?;
            let now = Instant::now();
            records.heap.step();
            records.times.record(now - start);
            records.history.record(loss, records.heap.held());
            bar.advance(step, loss, learning_rate, now);

            let is_due = match self.checkpoint_every {
                Some(every) => step % every == 0,
                None => now - last_saved >= CHECKPOINT_PERIOD,
            };
            if let Some(path) = self.checkpoint.filter(|_| is_due && step < self.steps) {
                trainer.save_checkpoint(path)?;
                last_saved = Instant::now();
            }
        }
        Ok(())
    }

    /// Takes one step, unless a signal or the timeout comes first.
    fn step(&self, trainer: &mut Trainer, signals: &Listener, now: Instant) -> Result<f64> {
        if let Some((started, timeout)) = self.timeout {
            // With no time left, the step fails at its first poll.
            trainer.set_timeout(Some(timeout.saturating_sub(now - started)));
        }
        trainer.step().map_err(|error| match (signals.received(), self.timeout) {
            _ if error.kind() != ErrorKind::Cancelled => error,
            (Some(signal), _) => error.reworded(format_args!("stopped by {signal}")),
            (_, Some((_, timeout))) => {
                error.reworded(format_args!("training passed its timeout of {timeout:?}"))
            }
            (None, None) => error,
        })
    }

    /// One file's failure does not keep the other from being written.
    fn save_all(&self, trainer: &Trainer) -> Result<()> {
        let checkpoint = self.checkpoint.map_or(Ok(()), |path| trainer.save_checkpoint(path));
        checkpoint.and(self.output.map_or(Ok(()), |path| trainer.save(path)))
    }

    /// Saves to the checkpoint or, failing that, to the output, and adds to `error` what came of it.
    fn save_last_good(&self, trainer: &Trainer, error: &Error) -> Error {
        let checkpoint = self.checkpoint.map(|path| trainer.save_checkpoint(path).map(|()| path));
        let saved = match (checkpoint, self.output) {
            (None | Some(Err(_)), Some(path)) => Some(trainer.save(path).map(|()| path)),
            (checkpoint, _) => checkpoint,
        };
        let steps = trainer.progress().steps;
        let outcome = match saved {
            Some(Ok(path)) => {
                format!("; the last good state, after step {steps}, is in {}", path.display())
            }
            Some(Err(failure)) => format!("; and the last good state is lost: {failure}"),
            None => String::new(),
        };
        error.reworded(format_args!("{error}{outcome}"))
    }
}

fn summary(trainer: &Trainer, step_time: Option<Duration>) -> Report {
    let (mut report, progress) = (Report::default(), trainer.progress());
    report
        .table("Training")
        .field("steps", progress.steps)
        .field("skipped_steps", progress.skipped)
        .field("first_loss", progress.first_loss)
        .field("last_loss", progress.last_loss)
        .field("step_ms", None::<f64>)
        .row(&[&"steps", &progress.steps]);
    if progress.skipped > 0 {
        report.row(&[&"skipped as not finite", &progress.skipped]);
    }
    if let Some((first, last)) = progress.first_loss.zip(progress.last_loss) {
        report.row(&[
            &"loss",
            &format!("{} at first, {} at last", units::Loss(first), units::Loss(last)),
        ]);
    }
    if let Some(time) = step_time {
        report.time("step_ms", "median step", time);
    }
    report
}

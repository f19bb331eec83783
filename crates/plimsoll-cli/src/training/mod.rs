//! The loop that `train` and `demo` share.

mod history;
mod log;
mod progress;
pub(crate) mod recipe;
mod signals;

use std::num::NonZeroU64;
use std::path::Path;
use std::time::{Duration, Instant};

use plimsoll::{Error, ErrorKind, Result, Runtime, Trainer};

use self::history::History;
use self::log::Log;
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
    pub(crate) log: Option<&'a Path>,
    /// Whether the trainer has held-out data. It is then evaluated at the end, at least.
    pub(crate) evaluates: bool,
    pub(crate) eval_every: Option<NonZeroU64>,
    pub(crate) keep_best: Option<&'a Path>,
    /// When the command started, and how long it may take.
    pub(crate) timeout: Option<(Instant, Duration)>,
}

/// What is kept of the steps. All of it has a fixed size.
struct Records {
    heap: HeapMeter,
    times: StepTimes,
    history: Option<History>,
    log: Option<Log>,
    bar: Bar,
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
        let history = self.plot.map(|_| History::new(trainer));
        let log = self.log.map(|path| Log::open(path, trainer)).transpose()?;
        let recording =
            history.as_ref().map_or(0, History::bytes) + log.as_ref().map_or(0, Log::bytes);
        let bound = trainer.bound_bytes() + runtime.idle_bytes() + signals.bytes() + recording;
        if let Some(limit) = common.memory_limit.filter(|&limit| bound > limit) {
            let message = format!("training needs {bound} bytes, over the memory limit of {limit}");
            return Err(Error::over_limit(message));
        }
        let bar = Bar::start(done, self.steps, &units::size(bound));
        let mut records = Records { heap, times: StepTimes::new(), history, log, bar };

        records.heap.start();
        let stepped = self.take_steps(trainer, &signals, &mut records);
        let Records { heap, times, history, mut log, bar } = records;
        let (heap, eval_loss) = (heap.finish(), bar.eval_loss);
        bar.finish(trainer);

        let logged = log.as_mut().map_or(Ok(()), Log::flush);
        let saved = match stepped {
            Ok(()) => self.save_all(trainer),
            Err(error) => Err(self.save_last_good(trainer, &error)),
        };
        let plot =
            |(path, history): (_, History)| chart::save(path, &history.charts(trainer, bound));
        let plotted = self.plot.zip(history).map_or(Ok(()), plot);
        let outcome = saved.and(logged).and(plotted).map(|()| {
            let mut report = summary(trainer, times.median());
            eval_loss.into_iter().for_each(|loss| add_evaluation(trainer, loss, &mut report));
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
        records: &mut Records,
    ) -> Result<()> {
        let Records { heap, times, history, log, bar } = records;
        let (first, mut last_saved) = (trainer.progress().steps + 1, Instant::now());
        // A run that was resumed at its end still reports on its parameters.
        if first > self.steps && self.evaluates {
            bar.eval_loss = Some(self.evaluate(trainer, signals)?);
        }
        for step in first..=self.steps {
            let (start, learning_rate) = (Instant::now(), trainer.learning_rate());
            let loss = self.unless_stopped(trainer, signals, start, Trainer::step)?;
            let now = Instant::now();
            times.record(now - start);
            bar.advance(step, loss, learning_rate);

            // The step is recorded even if its evaluation is stopped, since it will be saved.
            let is_due =
                step == self.steps || self.eval_every.is_some_and(|every| step % every == 0);
            let evaluated =
                (self.evaluates && is_due).then(|| self.evaluate(trainer, signals)).transpose();
            let eval_loss = evaluated.as_ref().ok().copied().flatten();
            bar.eval_loss = eval_loss.or(bar.eval_loss);
            bar.draw_if_due(trainer, now);
            heap.step();
            history
                .iter_mut()
                .for_each(|history| history.record(trainer, heap.held(), loss, eval_loss));
            log.iter_mut().try_for_each(|log| {
                log.record(trainer, [Some(loss), learning_rate, eval_loss], now)
            })?;
            evaluated?;

            let is_due = match self.checkpoint_every {
                Some(every) => step % every == 0,
                None => now - last_saved >= CHECKPOINT_PERIOD,
            };
            if let Some(path) = self.checkpoint.filter(|_| is_due && step < self.steps) {
                // The log goes first, so that it has no gap after resuming.
                log.iter_mut().try_for_each(Log::flush)?;
                trainer.save_checkpoint(path)?;
                last_saved = Instant::now();
            }
        }
        Ok(())
    }

    fn evaluate(&self, trainer: &mut Trainer, signals: &Listener) -> Result<f64> {
        let loss = self.unless_stopped(trainer, signals, Instant::now(), Trainer::evaluate)?;
        self.keep_best.map(|path| trainer.save_if_best(path)).transpose()?;
        Ok(loss)
    }

    /// Takes a step or evaluates, unless a signal or the timeout comes first.
    fn unless_stopped(
        &self,
        trainer: &mut Trainer,
        signals: &Listener,
        now: Instant,
        work: fn(&mut Trainer) -> Result<f64>,
    ) -> Result<f64> {
        if let Some((started, timeout)) = self.timeout {
            // With no time left, the work fails at its first poll.
            trainer.set_timeout(Some(timeout.saturating_sub(now - started)));
        }
        work(trainer).map_err(|error| match (signals.received(), self.timeout) {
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
    add_metrics("metrics", trainer.metrics(), &mut report);
    if let Some(time) = step_time {
        report.time("step_ms", "median step", time);
    }
    report
}

fn add_evaluation(trainer: &Trainer, loss: f64, report: &mut Report) {
    report.table("Evaluation").field("eval_loss", loss).row(&[&"loss", &units::Loss(loss)]);
    add_metrics("eval_metrics", trainer.eval_metrics(), report);
    if let Some((step, loss)) = trainer.progress().best_step.zip(trainer.progress().best_eval_loss)
    {
        report.field("best_step", step).field("best_eval_loss", loss);
        report.row(&[&"best loss", &format!("{} after step {step}", units::Loss(loss))]);
    }
}

fn add_metrics<'a>(key: &str, metrics: impl Iterator<Item = (&'a str, f64)>, report: &mut Report) {
    let mut object = serde_json::Map::new();
    for (name, value) in metrics {
        report.row(&[&name, &units::Loss(value)]);
        object.insert(name.into(), value.into());
    }
    report.field(key, object);
}

//! A progress bar that never touches the heap, so that it cannot disturb what is measured.

use std::io::{self, Cursor, IsTerminal, Write};
use std::time::{Duration, Instant};

use plimsoll::Trainer;

use crate::units::Loss;

/// The characters of the bar itself.
const CELLS: u64 = 16;
/// A terminal's line is redrawn in place, so it can be often. A log gets a new line each time.
const TERMINAL_PERIOD: Duration = Duration::from_millis(100);
const LOG_PERIOD: Duration = Duration::from_secs(10);
/// A longer line would wrap, and could not be redrawn.
const COLUMNS: usize = 79;
const METRICS_SHOWN: usize = 3;

#[derive(Debug)]
pub(super) struct Bar {
    is_terminal: bool,
    total: u64,
    step: u64,
    learning_rate: Option<f64>,
    /// The sum and the count of the finite losses since the last drawing.
    losses: (f64, u32),
    /// That of the last evaluation.
    pub(super) eval_loss: Option<f64>,
    /// The step and the time at which this run started, and at which the bar was last drawn.
    started: (u64, Instant),
    drawn: (u64, Instant),
}

impl Bar {
    pub(super) fn start(done: u64, total: u64, bound: &str) -> Self {
        let resumed = if done > 0 { format!(" from step {done}") } else { String::new() };
        // Training matters more than its progress, so no failure to write is reported.
        let _ = writeln!(io::stderr(), "Training{resumed} to step {total}, in at most {bound}.");
        let (is_terminal, now) = (io::stderr().is_terminal(), (done, Instant::now()));
        Self {
            is_terminal,
            total,
            step: done,
            learning_rate: None,
            losses: (0.0, 0),
            eval_loss: None,
            started: now,
            drawn: now,
        }
    }

    pub(super) fn advance(&mut self, step: u64, loss: f64, learning_rate: Option<f64>) {
        (self.step, self.learning_rate) = (step, learning_rate);
        if loss.is_finite() {
            self.losses = (self.losses.0 + loss, self.losses.1 + 1);
        }
    }

    pub(super) fn draw_if_due(&mut self, trainer: &Trainer, now: Instant) {
        if now - self.drawn.1 >= if self.is_terminal { TERMINAL_PERIOD } else { LOG_PERIOD } {
            self.draw(trainer, now);
        }
    }

    pub(super) fn finish(mut self, trainer: &Trainer) {
        if self.step > self.drawn.0 {
            self.draw(trainer, Instant::now());
        }
        if self.is_terminal && self.step > self.started.0 {
            let _ = writeln!(io::stderr());
        }
    }

    fn draw(&mut self, trainer: &Trainer, now: Instant) {
        let mut line = Cursor::new([b' '; 4 * COLUMNS]);
        let _ = self.describe(&mut line, &mut trainer.metrics(), &mut trainer.eval_metrics(), now);
        // A long line may have been cut inside a character.
        let text = line.get_ref().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let _ = match self.is_terminal {
            true => write!(io::stderr(), "\r{text:.COLUMNS$}"),
            false => writeln!(io::stderr(), "{}", text.trim_end()),
        };
        (self.drawn, self.losses) = ((self.step, now), (0.0, 0));
    }

    fn describe(
        &self,
        out: &mut impl Write,
        metrics: Metrics<'_, '_>,
        eval_metrics: Metrics<'_, '_>,
        now: Instant,
    ) -> io::Result<()> {
        let Self { step, total, .. } = *self;
        let full = (u128::from(step) * u128::from(CELLS) / u128::from(total)) as usize;
        let (empty, loss) = (CELLS as usize - full, self.losses.0 / f64::from(self.losses.1));
        write!(out, "[{:#<full$}{:-<empty$}] {step}/{total}  loss {}", "", "", Loss(loss))?;
        if let Some(loss) = self.eval_loss {
            write!(out, "  eval {}", Loss(loss))?;
            list(out, "eval ", eval_metrics)?;
        }
        list(out, "", metrics)?;
        if let Some(rate) = self.learning_rate {
            write!(out, "  lr {rate:.1e}")?;
        }
        let speed = (step - self.started.0) as f64 / (now - self.started.1).as_secs_f64();
        write!(out, "  {speed:.*}/s", if speed < 10.0 { 2 } else { 0 })?;
        match ((total - step) as f64 / speed).ceil() as u64 {
            0 => Ok(()),
            left @ ..120 => write!(out, "  {left} s left"),
            left @ ..7200 => write!(out, "  {} min left", left / 60),
            left => write!(out, "  {} h left", left / 3600),
        }
    }
}

type Metrics<'a, 'n> = &'a mut dyn Iterator<Item = (&'n str, f64)>;

/// The first few. A name is the program's, and must not be able to steer a terminal.
fn list(out: &mut impl Write, prefix: &str, metrics: Metrics<'_, '_>) -> io::Result<()> {
    metrics.take(METRICS_SHOWN).try_for_each(|(name, value)| {
        write!(out, "  {prefix}{} {}", name.escape_debug(), Loss(value))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_has_the_mean_loss_the_rates_and_the_time_left() {
        let mut bar = Bar::start(0, 1000, "1 MiB");
        let now = bar.started.1;
        [1.0, f64::NAN, 2.0].into_iter().for_each(|loss| bar.advance(250, loss, Some(0.003)));
        bar.eval_loss = Some(2.0);
        let mut line = Vec::new();
        bar.describe(
            &mut line,
            &mut [("hits", 0.5)].into_iter(),
            &mut [].into_iter(),
            now + Duration::from_secs(5),
        )
        .unwrap();
        let expected = "[####------------] 250/1000  loss 1.5000  eval 2.0000  hits 0.5000  lr 3.0e-3  50/s  15 s left";
        assert_eq!(String::from_utf8(line).unwrap(), expected);
    }
}

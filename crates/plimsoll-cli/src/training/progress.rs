//! A progress bar that never touches the heap, so that it cannot disturb what is measured.

use std::io::{self, Cursor, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::units::Loss;

/// The characters of the bar itself.
const CELLS: u64 = 16;
/// A terminal's line is redrawn in place, so it can be often. A log gets a new line each time.
const TERMINAL_PERIOD: Duration = Duration::from_millis(100);
const LOG_PERIOD: Duration = Duration::from_secs(10);
/// A longer line would wrap, and could not be redrawn.
const COLUMNS: usize = 79;

#[derive(Debug)]
pub(super) struct Bar {
    is_terminal: bool,
    total: u64,
    step: u64,
    learning_rate: Option<f64>,
    /// The sum and the count of the finite losses since the last drawing.
    losses: (f64, u32),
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
            started: now,
            drawn: now,
        }
    }

    pub(super) fn advance(
        &mut self,
        step: u64,
        loss: f64,
        learning_rate: Option<f64>,
        now: Instant,
    ) {
        (self.step, self.learning_rate) = (step, learning_rate);
        if loss.is_finite() {
            self.losses = (self.losses.0 + loss, self.losses.1 + 1);
        }
        if now - self.drawn.1 >= if self.is_terminal { TERMINAL_PERIOD } else { LOG_PERIOD } {
            self.draw(now);
        }
    }

    pub(super) fn finish(mut self) {
        if self.step > self.drawn.0 {
            self.draw(Instant::now());
        }
        if self.is_terminal && self.step > self.started.0 {
            let _ = writeln!(io::stderr());
        }
    }

    fn draw(&mut self, now: Instant) {
        let mut line = Cursor::new([b' '; 2 * COLUMNS]);
        let _ = self.describe(&mut line, now);
        let text = str::from_utf8(line.get_ref()).unwrap_or_default();
        let _ = match self.is_terminal {
            true => write!(io::stderr(), "\r{text:.COLUMNS$}"),
            false => writeln!(io::stderr(), "{}", text.trim_end()),
        };
        (self.drawn, self.losses) = ((self.step, now), (0.0, 0));
    }

    fn describe(&self, out: &mut impl Write, now: Instant) -> io::Result<()> {
        let Self { step, total, .. } = *self;
        let full = (u128::from(step) * u128::from(CELLS) / u128::from(total)) as usize;
        let (empty, loss) = (CELLS as usize - full, self.losses.0 / f64::from(self.losses.1));
        write!(out, "[{:#<full$}{:-<empty$}] {step}/{total}  loss {}", "", "", Loss(loss))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_has_the_mean_loss_the_rates_and_the_time_left() {
        let mut bar = Bar::start(0, 1000, "1 MiB");
        let now = bar.started.1;
        [1.0, f64::NAN, 2.0].into_iter().for_each(|loss| bar.advance(250, loss, Some(0.003), now));
        let mut line = Vec::new();
        bar.describe(&mut line, now + Duration::from_secs(5)).unwrap();
        let expected = "[####------------] 250/1000  loss 1.5000  lr 3.0e-3  50/s  15 s left";
        assert_eq!(String::from_utf8(line).unwrap(), expected);
    }
}

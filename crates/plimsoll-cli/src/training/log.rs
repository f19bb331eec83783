//! `--log`: a line of JSON for each step, written without touching the heap.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plimsoll::files::AtomicFile;
use plimsoll::{Error, Result, Trainer};

/// Lines wait at most this long, for whoever follows the file, or until there are this many bytes.
const FLUSH_PERIOD: Duration = Duration::from_secs(1);
const FLUSH_BYTES: usize = 8 << 10;
/// The most that a line has beside its metrics, and that a metric has beside its name.
const LINE_BYTES: usize = 256;
const METRIC_BYTES: usize = 32;
/// JSON may spell a byte as `\u001f`.
const ESCAPED_BYTES: usize = 6;
const START: &str = "{\"step\":";

#[derive(Debug)]
pub(super) struct Log {
    path: PathBuf,
    file: File,
    /// Whole lines, so that the file never ends in part of one.
    pending: Vec<u8>,
    flushed: Instant,
}

impl Log {
    /// Keeps the lines of the steps that `trainer` has taken. Those after its checkpoint will be
    /// written again.
    pub(super) fn open(path: &Path, trainer: &Trainer) -> Result<Self> {
        let names = trainer.metrics().chain(trainer.eval_metrics()).map(|(name, _)| name.len());
        let longest =
            names.map(|len| METRIC_BYTES + ESCAPED_BYTES * len).sum::<usize>() + LINE_BYTES;
        let open = || {
            let file = OpenOptions::new().append(true).create(true).open(path)?;
            // A stream of the process's own belongs to whoever redirected it.
            let is_stream = path.starts_with("/dev") || AtomicFile::is_standard_output(path);
            if file.metadata()?.is_file() && !is_stream {
                file.set_len(bytes_until(trainer.progress().steps, File::open(path)?, longest)?)?;
            }
            Ok(file)
        };
        let (file, pending) = (
            open().map_err(|error| cannot_write(error, path))?,
            Vec::with_capacity(FLUSH_BYTES + longest),
        );
        Ok(Self { path: path.into(), file, pending, flushed: Instant::now() })
    }

    pub(super) fn bytes(&self) -> usize {
        self.pending.capacity() + self.path.capacity()
    }

    /// Adds the line of the trainer's last step, and of the evaluation after it if there was one.
    pub(super) fn record(
        &mut self,
        trainer: &Trainer,
        [loss, rate, eval_loss]: [Option<f64>; 3],
        now: Instant,
    ) -> Result<()> {
        let out = &mut self.pending;
        let mut write = || -> io::Result<()> {
            write!(out, "{START}{}", trainer.progress().steps)?;
            for (key, value) in [("loss", loss), ("learning_rate", rate), ("eval_loss", eval_loss)]
            {
                if let Some(value) = value {
                    out.push(b',');
                    field(out, key, value)?;
                }
            }
            object(out, "metrics", trainer.metrics())?;
            object(out, "eval_metrics", trainer.eval_metrics().filter(|_| eval_loss.is_some()))?;
            out.write_all(b"}\n")
        };
        write().map_err(|error| cannot_write(error, &self.path))?;
        let is_due = self.pending.len() >= FLUSH_BYTES || now - self.flushed >= FLUSH_PERIOD;
        if is_due { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        let written = self.file.write_all(&self.pending);
        self.pending.clear();
        self.flushed = Instant::now();
        written.map_err(|error| cannot_write(error, &self.path))
    }
}

fn cannot_write(error: io::Error, path: &Path) -> Error {
    Error::from(error).at(format_args!("cannot write {}", path.display()))
}

/// A number that is not finite is `null`.
fn field(out: &mut Vec<u8>, key: &str, value: f64) -> io::Result<()> {
    serde_json::to_writer(&mut *out, key)?;
    out.push(b':');
    Ok(serde_json::to_writer(out, &value)?)
}

/// An object with no fields is left out.
fn object<'a>(
    out: &mut Vec<u8>,
    key: &str,
    fields: impl Iterator<Item = (&'a str, f64)>,
) -> io::Result<()> {
    let mut is_open = false;
    for (name, value) in fields {
        if std::mem::replace(&mut is_open, true) {
            write!(out, ",")
        } else {
            write!(out, ",\"{key}\":{{")
        }?;
        field(out, name, value)?;
    }
    if is_open { write!(out, "}}") } else { Ok(()) }
}

/// The length of the first whole lines of a log, up to that of step `last`.
fn bytes_until(last: u64, log: File, longest: usize) -> io::Result<u64> {
    let (mut log, mut line, mut kept) = (BufReader::new(log), Vec::new(), 0);
    loop {
        line.clear();
        log.by_ref().take(longest.max(FLUSH_BYTES) as u64).read_until(b'\n', &mut line)?;
        let step = || {
            str::from_utf8(&line).ok()?.strip_prefix(START)?.split_once(',')?.0.parse::<u64>().ok()
        };
        if !line.ends_with(b"\n") || step().is_none_or(|step| step > last) {
            return Ok(kept);
        }
        kept += line.len() as u64;
    }
}

//! A limit on the time that getting a program ready may take.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use plimsoll_sync::{Canceller, Watch};
use plimsoll_tensor::{Error, Result};

/// How long to sleep when a reader has nothing yet. A pipe holds 64 KiB, so a writer that keeps
/// us waiting every time still gets 60 MB a second through.
const RETRY_AFTER: Duration = Duration::from_millis(1);

/// The time by which loading and binding must be done.
///
/// One deadline can cover every stage: [`Runtime::load_until`](crate::Runtime::load_until),
/// [`load_weights_until`](crate::Runtime::load_weights_until), and the `deadline` of a
/// [`Binder`](crate::Binder::deadline), a [`Compaction`](crate::Compaction::deadline) or a
/// [`TrainerBuilder`](crate::TrainerBuilder::deadline). A stage that passes it frees what it had
/// made, and fails as [`Cancelled`](crate::ErrorKind::Cancelled). It has no hold on what was made
/// in time: runs have [a timeout of their own](crate::Executor::set_timeout).
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models"))?;
/// let runtime = plimsoll::Runtime::new()?;
/// let deadline = plimsoll::Deadline::after(std::time::Duration::from_secs(600));
/// let program = runtime.load_until("encoder.mlir", &deadline)?;
/// let weights = runtime.load_weights_until("encoder.safetensors", &deadline)?;
/// let binder = program.binder().weights(weights).shape("tokens", [1, 4]);
/// let executor = binder.deadline(&deadline).bind()?;
/// # Ok::<(), plimsoll::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Deadline(Arc<(Watch, Canceller)>);

impl Deadline {
    /// Starts the clock. Clones share it. With [`Duration::MAX`], only [`cancel`](Self::cancel)
    /// ends it.
    pub fn after(timeout: Duration) -> Self {
        let canceller = Canceller::default();
        Self(Arc::new((Watch::start(Some(&canceller), Some(timeout)), canceller)))
    }

    /// Ends it now, from any thread, and for good.
    pub fn cancel(&self) {
        self.0.1.cancel();
    }
}

/// What to poll for work that may have a deadline.
pub(crate) fn watch(deadline: Option<&Deadline>) -> &Watch {
    deadline.map_or(Watch::never(), |deadline| &deadline.0.0)
}

/// A reader that waits out `WouldBlock` and `TimedOut` until a deadline.
pub(crate) struct ReadUntil<'a> {
    reader: &'a mut dyn Read,
    watch: &'a Watch,
    /// A named pipe that does not block reads as ended until its writer opens it.
    awaits_writer: bool,
}

impl<'a> ReadUntil<'a> {
    pub(crate) fn new(reader: &'a mut dyn Read, deadline: &'a Deadline) -> Self {
        Self { reader, watch: watch(Some(deadline)), awaits_writer: false }
    }

    /// For the file that [`open_without_blocking`] gave for `path`.
    pub(crate) fn of_file(file: &'a mut File, path: &Path, deadline: &'a Deadline) -> Self {
        Self { awaits_writer: is_named_pipe(path), ..Self::new(file, deadline) }
    }

    /// Has `work` read from this. If it fails once the deadline has passed, that is the cause.
    pub(crate) fn lend<T>(
        mut self,
        name: &str,
        work: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        work(&mut self).map_err(|error| match self.watch.check() {
            Err(stopped) => Error::from(stopped).at(name),
            Ok(()) => error,
        })
    }
}

impl Read for ReadUntil<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{TimedOut, WouldBlock};
        while !self.watch.is_stopped() {
            let outcome = self.reader.read(buffer);
            self.awaits_writer &= matches!(outcome, Ok(0));
            match outcome {
                Ok(0) if self.awaits_writer => thread::sleep(RETRY_AFTER),
                Err(e) if matches!(e.kind(), WouldBlock | TimedOut) => thread::sleep(RETRY_AFTER),
                outcome => return outcome,
            }
        }
        Err(TimedOut.into())
    }
}

/// Opens a file so that, if it is a pipe, neither the opening nor a read waits for the writer.
pub(crate) fn open_without_blocking(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}

/// A shell's pipe, reached as `/dev/stdin`, has had its writer from the start, and no path.
#[cfg(unix)]
fn is_named_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let found = path.canonicalize().and_then(|path| path.metadata());
    found.is_ok_and(|found| found.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_named_pipe(_: &Path) -> bool {
    false
}

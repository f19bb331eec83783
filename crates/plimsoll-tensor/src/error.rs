//! The one error type: a stable kind, and a message that names the place and the cause.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{fmt, io};

use plimsoll_sync::{Refusal, Stopped};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The part of an [`Error`] that programs may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong.
    Invalid,
    /// The input is right, but needs something that plimsoll does not do.
    Unsupported,
    /// The memory limit or another of the [`Limits`](crate::Limits) would be passed.
    OverLimit,
    /// Reading or writing failed.
    Io,
    /// The run was cancelled, or its deadline passed.
    Cancelled,
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
            Self::OverLimit => "over_limit",
            Self::Io => "io",
            Self::Cancelled => "cancelled",
        })
    }
}

/// What went wrong, and where. Two errors are equal if their kinds and messages are.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
    cause: Option<Arc<Cause>>,
}

/// What an error was made from, kept for programs that act on more than its kind.
enum Cause {
    Io(io::Error),
    Refused(Refusal),
    Stopped(Stopped),
}

// An `io::Error` lacks these, since it may wrap any error. This one is never changed once it is made.
impl UnwindSafe for Cause {}
impl RefUnwindSafe for Cause {}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into(), cause: None }
    }

    fn caused_by(self, cause: Cause) -> Self {
        Self { cause: Some(Arc::new(cause)), ..self }
    }

    /// An [`Invalid`](ErrorKind::Invalid) error.
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// An [`Unsupported`](ErrorKind::Unsupported) error.
    pub fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// An [`OverLimit`](ErrorKind::OverLimit) error.
    pub fn over_limit(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::OverLimit, message)
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The system's reason, if reading or writing failed. The whole [`io::Error`] is the
    /// [`source`](std::error::Error::source).
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match self.cause.as_deref()? {
            Cause::Io(error) => Some(error.kind()),
            Cause::Refused(_) | Cause::Stopped(_) => None,
        }
    }

    /// The bytes that were needed and the bytes that were free, if the memory limit was the cause.
    pub fn refusal(&self) -> Option<&Refusal> {
        match self.cause.as_deref()? {
            Cause::Refused(refusal) => Some(refusal),
            Cause::Io(_) | Cause::Stopped(_) => None,
        }
    }

    /// Whether a timeout passed. Any other [`Cancelled`](ErrorKind::Cancelled) error was asked for.
    pub fn is_timeout(&self) -> bool {
        matches!(self.cause.as_deref(), Some(Cause::Stopped(Stopped::TimedOut(_))))
    }

    /// The same kind and cause in other words.
    #[doc(hidden)]
    #[must_use]
    pub fn reworded(&self, message: impl fmt::Display) -> Self {
        Self { cause: self.cause.clone(), ..Self::new(self.kind, message) }
    }

    /// Puts `place`, such as a file, an op or an argument, in front of the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        self.reworded(format_args!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// `unwrap` and `main` print this form, and a message may span lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.message) == (other.kind, &other.message)
    }
}

impl Eq for Error {}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self.cause.as_deref()? {
            Cause::Io(error) => Some(error),
            Cause::Refused(_) | Cause::Stopped(_) => None,
        }
    }
}

#[doc(hidden)]
impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        Self::new(ErrorKind::Cancelled, stopped).caused_by(Cause::Stopped(stopped))
    }
}

#[doc(hidden)]
impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::over_limit(refusal).caused_by(Cause::Refused(refusal))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, &error).caused_by(Cause::Io(error))
    }
}

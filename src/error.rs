//! The one error type of the library.

use std::fmt::{self, Display};
use std::io;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, board or parameter cannot be used.
    Input,
    /// A check failed: a swap is illegal, or two results that must agree do not.
    Check,
    /// A limit ended the work before it had an answer.
    Limit,
    /// Reading or writing failed.
    Io(io::ErrorKind),
}

/// A one-line message that names the cause, with its [`ErrorKind`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        // Messages quote users' text, which must not break the line or drive the terminal.
        let mut line = String::new();
        for character in message.to_string().chars() {
            if character.is_control() {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
        Self { kind, message: line.into() }
    }

    /// An error of kind [`ErrorKind::Input`].
    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error of kind [`ErrorKind::Check`].
    pub fn check(message: impl Display) -> Self {
        Self::new(ErrorKind::Check, message)
    }

    /// An error of kind [`ErrorKind::Limit`].
    pub fn limit(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts `place: ` before the message.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        match error.kind() {
            csv::ErrorKind::Io(cause) => Self::new(ErrorKind::Io(cause.kind()), cause),
            _ => Self::input(error),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new(error.io_error_kind().map_or(ErrorKind::Input, ErrorKind::Io), error)
    }
}

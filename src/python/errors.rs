//! The library's errors as exceptions.

use std::io;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

use crate::{Error, ErrorKind};

create_exception!(
    match3_lab,
    LimitError,
    PyRuntimeError,
    "A limit on time or memory ended the work before it had an answer."
);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = in_python_terms(&error);
        match error.kind() {
            ErrorKind::Input => PyValueError::new_err(message),
            ErrorKind::Check => PyRuntimeError::new_err(message),
            ErrorKind::Limit => LimitError::new_err(message),
            ErrorKind::Io(kind) => io::Error::new(kind, message).into(),
        }
    }
}

/// For the error of a move that the caller chose, where a failed check is a bad value.
pub(super) fn blame_caller(error: Error) -> Error {
    if error.kind() == ErrorKind::Check { Error::input(error) } else { error }
}

/// The message with each flag, such as `--min-swaps`, spelled as its keyword.
fn in_python_terms(error: &Error) -> String {
    let respell = |word: &str| match word.strip_prefix("--") {
        Some(flag) if flag.starts_with(|first: char| first.is_ascii_lowercase()) => {
            flag.replace('-', "_")
        }
        _ => word.into(),
    };
    error.to_string().split(' ').map(respell).collect::<Vec<_>>().join(" ")
}

//! The two ways in which a search ends early.

use crate::{Error, Limits, Stop};

/// Why a search cannot go on.
pub(super) enum Halt {
    Stopped(Stop),
    Failed(Error),
}

impl Halt {
    /// The limit that was reached, be it between moves or within one.
    pub(super) fn into_stop(self, limits: &Limits) -> Result<Stop, Error> {
        match self {
            Self::Stopped(stop) => Ok(stop),
            Self::Failed(error) => limits.cause_of(&error).ok_or(error),
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

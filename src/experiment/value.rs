//! One field of a row.

use std::time::Duration;

use crate::rules::{NetScore, Score};
use crate::truth;

/// One field of a row, spelt as pandas and R expect. `None` is a missing value, and a [`Duration`]
/// is in seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value(pub(super) String);

macro_rules! spelt_as_displayed {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}

spelt_as_displayed!(u8, u16, u32, u64, usize, i32, i64, Score, NetScore);

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self(truth::spell(value).into())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self(number.to_string()) } else { Self::default() }
    }
}

impl From<Duration> for Value {
    fn from(time: Duration) -> Self {
        Self(format!("{:.6}", time.as_secs_f64()))
    }
}

impl From<&str> for Value {
    /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
    fn from(text: &str) -> Self {
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
        Self(if is_formula { format!("'{text}") } else { text.into() })
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

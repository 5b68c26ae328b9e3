//! A variable or its negation.

use std::fmt::{self, Display};
use std::ops::Not;

use serde::Serialize;

use crate::{Error, Result};

pub(super) const MAX_VARIABLES: usize = 1 << 22;

/// A variable or its negation. As text and in JSON it is its DIMACS number: `3` or `-3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Literal(i32);

impl Literal {
    /// The literal with this DIMACS number. Fails for 0, and past
    /// [`Formula::MAX_VARIABLES`](super::Formula::MAX_VARIABLES).
    pub fn new(number: i32) -> Result<Self> {
        match number.unsigned_abs() as usize {
            0 => Err(Error::input("0 is not a literal")),
            1..=MAX_VARIABLES => Ok(Self(number)),
            variable => Err(Error::input(format!(
                "variable {variable} is past the limit of {MAX_VARIABLES}"
            ))),
        }
    }

    /// The literal that holds when `variable`, counted from 0, has `value`.
    pub(crate) fn of(variable: usize, value: bool) -> Self {
        debug_assert!(variable < MAX_VARIABLES);
        let number = variable as i32 + 1;
        Self(if value { number } else { -number })
    }

    /// The DIMACS number.
    pub const fn number(self) -> i32 {
        self.0
    }

    /// The variable, counted from 0: one less than its DIMACS number.
    pub const fn variable(self) -> usize {
        self.0.unsigned_abs() as usize - 1
    }

    /// The value of the variable that makes this literal hold.
    pub const fn value(self) -> bool {
        self.0 > 0
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Reads a literal, or the 0 that ends a list of them.
pub(super) fn parse_literal(word: &str) -> Result<Option<Literal>> {
    match word.parse() {
        Ok(0) if !word.starts_with('-') => Ok(None),
        Ok(number) if number != 0 => Literal::new(number).map(Some),
        _ => {
            let start: String = word.chars().take(24).collect();
            let limit = MAX_VARIABLES;
            Err(Error::input(format!(
                "{start:?} is not a literal: expected a whole number from -{limit} to {limit}"
            )))
        }
    }
}

//! One machine's part of a run.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Part `number` of `count`, counted from 1. Trials are dealt to the parts like cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Shard {
    pub(super) number: u32,
    pub(super) count: u32,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, count: 1 };

    /// The part, of `count`, that is dealt the trial at `index`.
    pub(super) fn holding(index: u64, count: u32) -> Self {
        Self { number: (index % u64::from(count)) as u32 + 1, count }
    }

    /// How many of `total` trials this part is dealt.
    pub(super) fn share_of(self, total: u64) -> u64 {
        total.saturating_sub(u64::from(self.number - 1)).div_ceil(self.count.into())
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match parsed {
            // Job arrays often count from 0. Either way of counting then covers every part once.
            Some((0, count @ 1..)) => Ok(Self { number: count, count }),
            Some((number @ 1.., count)) if number <= count => Ok(Self { number, count }),
            _ => Err(Error::input("expected I/N with I from 1 to N, such as 2/8")),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_count_the_trials_dealt() {
        for (total, count) in [(0, 1), (2, 5), (10, 3), (12, 4)] {
            for shard in (1..=count).map(|number| Shard { number, count }) {
                let dealt = (0..total).filter(|&index| Shard::holding(index, count) == shard);
                assert_eq!(shard.share_of(total), dealt.count() as u64);
            }
        }
    }

    #[test]
    fn parts_count_from_one_or_from_zero() {
        assert_eq!("2/3".parse(), Ok(Shard { number: 2, count: 3 }));
        assert_eq!("0/3".parse::<Shard>(), "3/3".parse());
        for text in ["4/3", "0/0", "1/0", "3", "-1/3", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}

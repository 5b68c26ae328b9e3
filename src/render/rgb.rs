//! A colour as three channels.

use std::array;
use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

/// A colour on a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const DARK: Self = Self::hex(0x14161d);
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// This colour laid over `under`, covering `share` of it.
    pub fn over(self, under: Self, share: f32) -> Self {
        let mix = |i: usize| f32::from(self.0[i]) * share + f32::from(under.0[i]) * (1.0 - share);
        Self(array::from_fn(|channel| mix(channel).round() as u8))
    }
}

impl Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Rgb {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

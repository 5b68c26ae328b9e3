//! The hue of each colour, which every kind of picture shares.

use std::fmt::{self, Display};

use crate::board::Colour;

/// A colour on a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rgb(pub [u8; 3]);

impl Rgb {
    const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }
}

impl Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours 5 and 6 are the green and yellow from which reduction boards are built.
const HUES: [u32; 11] = [
    0xf0524f, 0x4d9bff, 0xff9433, 0xb57bff, 0x35cf6b, 0xffe234, 0x3fdde0, 0xff8ccb, 0xb5835a,
    0xe6e9f0, 0x9aa832,
];

pub(super) fn hue(colour: Colour) -> Rgb {
    Rgb::hex(HUES[usize::from(colour.number() - 1) % HUES.len()])
}

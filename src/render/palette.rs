//! The hue of each colour, which every kind of picture shares.

use std::array;
use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use crate::board::{BoardFile, Colour, Tile};

/// A colour on a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const PAGE: Self = Self::hex(0x14161d);
    pub const BOARD: Self = Self::hex(0x20232e);
    pub const FAINT: Self = Self::hex(0x8a90a3);
    pub const ICING: Self = Self::hex(0xcfd8e8);
    pub const CHOCOLATE: Self = Self::hex(0x7a4a2b);
    pub const NUT: Self = Self::hex(0xe8c9a0);
    pub const JELLY: Self = Self::hex(0x5c3d63);
    pub const DEEP_JELLY: Self = Self::hex(0x96608f);
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// This colour laid over `under`, covering `share` of it.
    fn over(self, under: Self, share: f32) -> Self {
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

/// Each hue with its name. Colours 5 and 6 are the green and yellow of reduction boards.
const HUES: [(&str, Rgb); 11] = [
    ("red", Rgb::hex(0xf0524f)),
    ("blue", Rgb::hex(0x4d9bff)),
    ("orange", Rgb::hex(0xff9433)),
    ("purple", Rgb::hex(0xb57bff)),
    ("green", Rgb::hex(0x35cf6b)),
    ("yellow", Rgb::hex(0xffe234)),
    ("cyan", Rgb::hex(0x3fdde0)),
    ("magenta", Rgb::hex(0xff7ad0)),
    ("tan", Rgb::hex(0xb5835a)),
    ("white", Rgb::hex(0xe6e9f0)),
    ("lime", Rgb::hex(0xa5b832)),
];

/// The colours up to this one are the background of a reduction board.
pub(super) const LAST_BACKGROUND: u16 = 4;

/// The hues of colours 1, 2 and so on, which repeat when they run out.
#[derive(Clone)]
pub(super) struct Palette {
    hues: Vec<(&'static str, Rgb)>,
    is_dimmed: bool,
}

impl Palette {
    /// The usual hues, unless the file spells its colours by their initials: then R is red.
    pub fn of(file: &BoardFile) -> Self {
        let by_initial = |symbol: &String| {
            HUES.into_iter().find(|(name, _)| symbol.eq_ignore_ascii_case(&name[..1]))
        };
        let named: Option<Vec<_>> = file.alphabet().iter().map(by_initial).collect();
        let mut hues = named.unwrap_or_default();
        let unnamed: Vec<_> = HUES.into_iter().filter(|hue| !hues.contains(hue)).collect();
        hues.extend(unnamed);
        Self { hues, is_dimmed: false }
    }

    /// Fades the background of a reduction board, so that the circuit stands out, or does not.
    pub fn dimmed(&self, is_dimmed: bool) -> Self {
        Self { is_dimmed, ..self.clone() }
    }

    pub fn hue(&self, colour: Colour) -> Rgb {
        self.faded(colour, 0.2)
    }

    pub fn name(&self, colour: Colour) -> &'static str {
        self.named_hue(colour).0
    }

    pub fn is_background(&self, colour: Colour) -> bool {
        self.is_dimmed && colour.number() <= LAST_BACKGROUND
    }

    fn named_hue(&self, colour: Colour) -> (&'static str, Rgb) {
        self.hues[usize::from(colour.number() - 1) % self.hues.len()]
    }

    /// The hue of `colour`, or only `share` of it if it is dimmed.
    fn faded(&self, colour: Colour, share: f32) -> Rgb {
        let (_, hue) = self.named_hue(colour);
        if self.is_background(colour) { hue.over(Rgb::BOARD, share) } else { hue }
    }

    /// The one colour that stands for a tile too small to have a shape.
    pub fn flat(&self, tile: Tile) -> Rgb {
        match tile {
            Tile::Candy(colour) | Tile::Special(colour, _) | Tile::Locked(colour) => {
                self.faded(colour, 0.07)
            }
            Tile::Empty => Rgb::BOARD,
            Tile::ColourBomb => Rgb::WHITE,
            Tile::Blocker => Rgb::FAINT,
            Tile::Layered(_) => Rgb::ICING,
            Tile::Chocolate => Rgb::CHOCOLATE,
            Tile::Ingredient => Rgb::NUT,
            Tile::Hole => Rgb::PAGE,
        }
    }
}

//! The colours of a picture, on a screen or on paper.

use super::rgb::Rgb;

/// The colours in which an SVG or PNG is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Theme {
    /// Bright candies on a dark board, for a screen
    #[default]
    Dark,
    /// For print: on white, with the first six colours in six different greys
    Light,
}

/// Colours 5 and 6 are the green and yellow of reduction boards.
pub(super) const HUE_NAMES: [&str; 11] = [
    "red", "blue", "orange", "purple", "green", "yellow", "cyan", "magenta", "tan", "white", "lime",
];

pub(super) struct Inks {
    pub page: Rgb,
    pub board: Rgb,
    /// The floor of a cell that is not square.
    pub socket: Rgb,
    pub text: Rgb,
    pub faint: Rgb,
    pub icing: Rgb,
    pub chocolate: Rgb,
    pub nut: Rgb,
    pub marmalade: Rgb,
    pub wall: Rgb,
    /// The first layer, and the second.
    pub jelly: [Rgb; 2],
    /// In the order of [`HUE_NAMES`].
    pub hues: [u32; 11],
    /// Those of a reduction's lemon, variables, wires, clauses and taps.
    pub parts: [u32; 5],
}

const DARK: Inks = Inks {
    page: Rgb::DARK,
    board: Rgb::hex(0x20232e),
    socket: Rgb::hex(0x262a37),
    text: Rgb::WHITE,
    faint: Rgb::hex(0x8a90a3),
    icing: Rgb::hex(0xcfd8e8),
    chocolate: Rgb::hex(0x7a4a2b),
    nut: Rgb::hex(0xe8c9a0),
    marmalade: Rgb::hex(0xd9822b),
    wall: Rgb::hex(0xe6e9f0),
    jelly: [Rgb::hex(0x5c3d63), Rgb::hex(0x96608f)],
    hues: [
        0xf0524f, 0x4d9bff, 0xff9433, 0xb57bff, 0x35cf6b, 0xffe234, 0x3fdde0, 0xff7ad0, 0xb5835a,
        0xe6e9f0, 0xa5b832,
    ],
    parts: [0xffe234, 0x6cc8ff, 0x8de8ad, 0xff8ccb, 0xffa552],
};

const LIGHT: Inks = Inks {
    page: Rgb::WHITE,
    board: Rgb::hex(0xe9e9e9),
    socket: Rgb::hex(0xdedede),
    text: Rgb::hex(0x000000),
    faint: Rgb::hex(0x555a66),
    icing: Rgb::hex(0x8794ad),
    chocolate: Rgb::hex(0x5a341c),
    nut: Rgb::hex(0xc9a06a),
    marmalade: Rgb::hex(0xc06a10),
    wall: Rgb::hex(0x000000),
    jelly: [Rgb::hex(0xd8c0e0), Rgb::hex(0xc49ece)],
    hues: [
        0xdc3c34, 0x5ca4f8, 0xff9c40, 0x6a30b0, 0x05500f, 0xb08400, 0x0e8c94, 0xc83c9c, 0x96693c,
        0x9a9ea8, 0x7c9410,
    ],
    parts: [0x7a5c00, 0x0a4a8c, 0x0a5a28, 0x5c0a38, 0xc86400],
};

impl Theme {
    pub(super) fn inks(self) -> &'static Inks {
        match self {
            Self::Dark => &DARK,
            Self::Light => &LIGHT,
        }
    }
}

//! The hue of each colour, which every kind of picture shares.

use super::part_sprite;
use super::rgb::Rgb;
use super::theme::{HUE_NAMES, Inks, Theme};
use crate::board::{BoardFile, Colour, Tile};

/// The colours up to this one are the background of a reduction board.
pub(super) const LAST_BACKGROUND: u16 = 4;

/// How strongly a candy of a background colour is drawn on a reduction board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tone {
    /// It only fills space.
    Filler,
    /// It is part of a gadget.
    Written,
    Full,
}

#[derive(Clone)]
pub(super) struct Palette {
    /// For colours 1, 2 and so on, places among the theme's hues. They repeat when they run out.
    hues: Vec<usize>,
    pub inks: &'static Inks,
    /// Whether the background of a reduction board fades, so that the circuit stands out.
    pub is_dimmed: bool,
}

impl Palette {
    /// The usual hues, unless the file spells its colours by their initials: then R is red.
    pub fn of(file: &BoardFile) -> Self {
        let by_initial = |symbol: &String| {
            HUE_NAMES.iter().position(|name| symbol.eq_ignore_ascii_case(&name[..1]))
        };
        let named: Option<Vec<_>> = file.alphabet().iter().map(by_initial).collect();
        let mut hues = named.unwrap_or_default();
        let unnamed: Vec<_> = (0..HUE_NAMES.len()).filter(|hue| !hues.contains(hue)).collect();
        hues.extend(unnamed);
        Self { hues, inks: Theme::default().inks(), is_dimmed: false }
    }

    pub fn hue(&self, colour: Colour, tone: Tone) -> Rgb {
        self.faded(colour, [0.2, 0.62, 1.0][tone as usize])
    }

    pub fn name(&self, colour: Colour) -> &'static str {
        HUE_NAMES[self.place(colour)]
    }

    pub fn is_background(&self, colour: Colour) -> bool {
        self.is_dimmed && colour.number() <= LAST_BACKGROUND
    }

    fn place(&self, colour: Colour) -> usize {
        self.hues[usize::from(colour.number() - 1) % self.hues.len()]
    }

    /// The hue of `colour`, or only `share` of it if it is dimmed.
    fn faded(&self, colour: Colour, share: f32) -> Rgb {
        let hue = Rgb::hex(self.inks.hues[self.place(colour)]);
        if self.is_background(colour) { hue.over(self.inks.board, share) } else { hue }
    }

    /// The one colour that stands for a tile too small to have a shape.
    pub fn flat(&self, tile: Tile, tone: Tone) -> Rgb {
        match (tile.colour(), tile) {
            (Some(colour), _) => self.faded(colour, [0.07, 0.28, 1.0][tone as usize]),
            (_, Tile::Part { part, count, .. }) => part_sprite::ink(part, count, self),
            (_, Tile::ColourBomb) => self.inks.text,
            (_, Tile::Hole) => self.inks.page,
            _ => self.inks.board,
        }
    }
}

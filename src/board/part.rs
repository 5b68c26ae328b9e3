//! The parts of a level, each a row of properties.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use super::Candy;

/// A kind of tile other than a candy, such as a blocker, a lock or a time bomb. It is a row of
/// properties, which is all that engines, pictures and observations know of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    /// The [`Tile::code`](super::Tile::code) of one layer. No other part of a level has it.
    pub(crate) code: u8,
    pub(super) name: [u8; Self::LONGEST_NAME],
    /// Whether its name takes an s for several.
    pub(super) has_plural: bool,
    pub(super) symbol: u8,
    /// The most that a tile can have.
    pub(crate) layers: u8,
    /// Whether it falls, and can be swapped.
    pub(crate) falls: bool,
    /// Whether it has a colour. One that does not fall is a cover over a candy.
    pub(crate) matches: bool,
    /// Whether a run beside it takes a layer.
    pub(crate) is_hit_beside: bool,
    /// Whether a blast takes a layer. If it matches, so does a run through it.
    pub(crate) is_hit_by_blast: bool,
    pub(crate) stops_stripes: bool,
    /// Whether it leaves at an exit.
    pub(crate) leaves: bool,
    /// Whether its number is the swaps left until it loses the game.
    pub(crate) counts_down: bool,
    /// The code of the part that spreads from it.
    pub(crate) spreads: Option<u8>,
}

impl Part {
    pub(super) const LONGEST_NAME: usize = 16;
    pub(crate) const MOST_LAYERS: u8 = 5;
    pub(crate) const LONGEST_COUNTDOWN: u8 = 99;

    /// `!`: falls, and leaves at an exit.
    pub const INGREDIENT: Self = Self {
        falls: true,
        leaves: true,
        is_hit_beside: false,
        is_hit_by_blast: false,
        ..Self::row(7, "ingredient", b'!')
    };
    /// `3l`: holds its candy until that is marked.
    pub const LOCK: Self =
        Self { matches: true, is_hit_beside: false, ..Self::row(8, "lock", b'l') };
    /// `%`: a blocker that spreads.
    pub const CHOCOLATE: Self =
        Self { spreads: Some(9), has_plural: false, ..Self::row(9, "chocolate", b'%') };
    /// `@`: stays until runs beside it, or blasts, have taken its layers.
    pub const BLOCKER: Self = Self { layers: 5, ..Self::row(11, "blocker", b'@') };
    /// `~`: falls, and stops a stripe's blast.
    pub const SWIRL: Self =
        Self { falls: true, stops_stripes: true, ..Self::row(16, "swirl", b'~') };
    /// `=`: a blocker that falls.
    pub const WAFFLE: Self = Self { falls: true, layers: 5, ..Self::row(17, "waffle", b'=') };
    /// `3m`: a lock that a run beside it removes too.
    pub const MARMALADE: Self =
        Self { matches: true, has_plural: false, ..Self::row(22, "marmalade", b'm') };
    /// `3t9`: a candy that loses the game unless it is crushed in time.
    pub const TIME_BOMB: Self = Self {
        falls: true,
        matches: true,
        counts_down: true,
        is_hit_beside: false,
        ..Self::row(23, "time bomb", b't')
    };
    /// `&`: stays for ever, and chocolate spreads from it.
    pub const FOUNTAIN: Self = Self {
        spreads: Some(Self::CHOCOLATE.code),
        is_hit_beside: false,
        is_hit_by_blast: false,
        ..Self::row(24, "fountain", b'&')
    };

    /// The parts that every level knows, in the order of their codes.
    pub const BUILT_IN: [Self; 9] = [
        Self::INGREDIENT,
        Self::LOCK,
        Self::CHOCOLATE,
        Self::BLOCKER,
        Self::SWIRL,
        Self::WAFFLE,
        Self::MARMALADE,
        Self::TIME_BOMB,
        Self::FOUNTAIN,
    ];

    /// A part that is like a blocker of one layer.
    pub(super) const fn row(code: u8, name: &str, symbol: u8) -> Self {
        let mut padded = [0; Self::LONGEST_NAME];
        padded.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        Self {
            code,
            name: padded,
            has_plural: true,
            symbol,
            layers: 1,
            falls: false,
            matches: false,
            is_hit_beside: true,
            is_hit_by_blast: true,
            stops_stripes: false,
            leaves: false,
            counts_down: false,
            spreads: None,
        }
    }

    /// What goals and keys call it.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.name).expect("a name is ASCII").trim_end_matches('\0')
    }

    /// What spells it on a board: alone, or after its candy if it matches.
    pub fn symbol(&self) -> char {
        self.symbol.into()
    }

    /// Its name for several.
    pub(crate) fn plural(&self) -> String {
        format!("{self}{}", if self.has_plural { "s" } else { "" })
    }

    pub(crate) const fn is_cover(&self) -> bool {
        self.matches && !self.falls
    }

    /// Whether anything takes its layers.
    pub(crate) fn can_be_hit(&self) -> bool {
        self.is_hit_beside || self.is_hit_by_blast
    }

    /// Whether a tile of this part can have this count and this candy.
    pub(crate) fn admits(&self, count: u8, candy: Option<Candy>) -> bool {
        let holds = match candy {
            None => true,
            Some(Candy::Plain(_)) => self.matches,
            Some(_) => self.is_cover(),
        };
        holds && self.counts().contains(&count)
    }

    /// The layers or the countdowns that a tile can have.
    pub(super) fn counts(&self) -> RangeInclusive<u8> {
        if self.counts_down { 0..=Self::LONGEST_COUNTDOWN } else { 1..=self.layers }
    }

    /// Its code for each number of layers.
    pub(crate) const fn codes(&self) -> Range<u8> {
        self.code..self.code + self.layers
    }

    /// Whether `words` name it, for one or for several.
    pub(crate) fn is_called(&self, words: &str) -> bool {
        let [own, words] = [self.name(), words].map(|it| it.replace(['-', '_'], " "));
        let ending = words.strip_prefix(&own);
        ending.is_some_and(|ending| ["", "s", "es"].contains(&ending))
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

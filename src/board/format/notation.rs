//! How one tile is spelled: as a number, or in a file's own names for colours.

use std::collections::BTreeSet;

use unicode_segmentation::UnicodeSegmentation;

use super::text::quoted;
use crate::board::{Colour, Special, Tile};

/// What a mark after a colour makes of its candy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suffix {
    Special(Special),
    Lock,
}

const SUFFIXES: [(char, Suffix); 6] = [
    ('h', Suffix::Special(Special::StripedRow)),
    ('v', Suffix::Special(Special::StripedColumn)),
    ('b', Suffix::Special(Special::Bomb)),
    ('+', Suffix::Special(Special::StripedRising)),
    ('-', Suffix::Special(Special::StripedFalling)),
    ('l', Suffix::Lock),
];

/// A cell as a file spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A tile that means the same in every file.
    Tile(Tile),
    /// A candy whose colour is a letter, an emoji or a name in the alphabet.
    Symbol(&'a str, Option<Suffix>),
}

impl<'a> Token<'a> {
    /// Fails with the reason why `text` is no cell.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let tile = match text {
            "." | "-" => Tile::Empty,
            "*" => Tile::ColourBomb,
            "@" => Tile::Blocker,
            "_" => Tile::Hole,
            "%" => Tile::Chocolate,
            "!" => Tile::Ingredient,
            _ if text.starts_with('@') => (text[1..].parse().ok().and_then(Tile::blocker))
                .ok_or_else(|| {
                    format!("{} is not a blocker: expected @, or @2 to @5", quoted(text))
                })?,
            "" => return Err("the cell is blank: write 0 or . for an empty cell".into()),
            "..." => return Err("\"...\" hides cells: save the array with numpy.savetxt".into()),
            _ => match text.parse() {
                Ok(number) => Tile::from_number(number),
                Err(_) => return Self::parse_candy(text),
            },
        };
        Ok(Self::Tile(tile))
    }

    fn parse_candy(text: &'a str) -> Result<Self, String> {
        let (name, special) = split_suffix(text);
        if is_symbol(name) {
            return Ok(Self::Symbol(name, special));
        }
        let fault = match parse_number(name) {
            None if name.starts_with('#') => "is not a cell",
            None if name.contains(char::is_alphabetic) => {
                "is not a cell: expected a number, a letter, an emoji or a word that an \
                 `# alphabet:` line names"
            }
            None => "is not a cell: expected a number, a letter or an emoji",
            Some(number) if number < 0.0 => "is negative: colours run from 1 to 65535",
            Some(number) if number > 65535.0 => "is too large: colours run from 1 to 65535",
            Some(number) if number.fract() != 0.0 => "is not a whole number",
            Some(number) => match Colour::new(number as u16) {
                Some(colour) => return Ok(Self::Tile(candy(colour, special))),
                None if special.is_none() => return Ok(Self::Tile(Tile::Empty)),
                None => "is a special or locked candy with no colour",
            },
        };
        Err(format!("{} {fault}", quoted(text)))
    }
}

/// Splits `3h` into the name of a colour and its suffix.
pub(super) fn split_suffix(text: &str) -> (&str, Option<Suffix>) {
    SUFFIXES
        .iter()
        .find_map(|&(suffix, special)| Some((text.strip_suffix(suffix)?, Some(special))))
        .filter(|(name, _)| !name.is_empty())
        .unwrap_or((text, None))
}

pub(super) fn candy(colour: Colour, special: Option<Suffix>) -> Tile {
    match special {
        None => Tile::Candy(colour),
        Some(Suffix::Special(special)) => Tile::Special(colour, special),
        Some(Suffix::Lock) => Tile::Locked(colour),
    }
}

/// A number as programs and spreadsheets write them: `3`, `3.`, `3.0e+00` or `3,0`.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    // Rust would take "inf" and "NaN" too.
    if !text.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    match text.split_once(',') {
        // Three digits after a comma may be thousands, and other digits a list.
        Some((whole, "0" | "00")) => whole.parse().ok(),
        _ => text.parse().ok(),
    }
}

/// Whether `text` is one letter or emoji, which stays one whatever is written beside it.
pub(super) fn is_symbol(text: &str) -> bool {
    if text.is_ascii() {
        return matches!(text.as_bytes(), [byte] if byte.is_ascii_alphabetic());
    }
    let is_unprintable = |character: char| {
        character.is_control()
            || character.is_whitespace()
            || matches!(character, '\u{200b}' | '\u{200e}'..='\u{206f}' | '\u{feff}' | '\u{fffd}')
    };
    text.graphemes(true).nth(1).is_none()
        && !text.contains(is_unprintable)
        && format!(".{text}{text}.").graphemes(true).count() == 4
}

/// How a file spells its board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Notation {
    /// The names of colours 1, 2 and so on. With none, colours are numbers.
    pub alphabet: Vec<String>,
    /// Whether an empty cell is `.` rather than `0`.
    pub dots: bool,
    /// Whether cells stand one character each, with no separator.
    pub packed: bool,
}

impl Notation {
    /// This notation, with spare names for any colours up to `highest` that its alphabet lacks.
    /// If they run out, colours become numbers.
    pub fn covering(&self, highest: u16) -> Self {
        let mut alphabet = self.alphabet.clone();
        let lacking = usize::from(highest).saturating_sub(alphabet.len());
        if !alphabet.is_empty() && lacking > 0 {
            let names = || self.alphabet.iter().map(String::as_str);
            let taken: BTreeSet<&str> =
                names().flat_map(|name| [name, split_suffix(name).0]).collect();
            let is_spare = |name: &String| !taken.contains(name.as_str());
            if names().all(|name| parse_number(name).is_some()) {
                let numbers = (1..=u16::MAX).map(|number| number.to_string());
                alphabet.extend(numbers.filter(is_spare).take(lacking));
            } else {
                let letters = ('A'..='Z').chain('a'..='z').map(String::from);
                alphabet.extend(letters.filter(is_spare).take(lacking));
            }
        }
        if alphabet.len() < highest.into() {
            alphabet.clear();
        }
        Self { alphabet, ..*self }
    }

    /// Whether colours have names that format 1 would take for something else.
    pub fn needs_format_2(&self) -> bool {
        let names = || self.alphabet.iter();
        !names().all(|name| is_symbol(name))
            && !names().zip(1..).all(|(name, number): (_, u32)| *name == number.to_string())
    }

    pub fn spell(&self, tile: Tile) -> String {
        let name = |colour: Colour| {
            let symbol = self.alphabet.get(usize::from(colour.number()) - 1);
            symbol.cloned().unwrap_or_else(|| colour.to_string())
        };
        match tile {
            Tile::Empty => if self.dots { "." } else { "0" }.into(),
            Tile::Candy(colour) => name(colour),
            Tile::Special(colour, _) | Tile::Locked(colour) => {
                let suffix =
                    SUFFIXES.iter().filter(|(_, suffix)| candy(colour, Some(*suffix)) == tile);
                name(colour).chars().chain(suffix.map(|&(letter, _)| letter)).collect()
            }
            Tile::Layered(layers) => format!("@{}", layers as u8),
            Tile::Chocolate => "%".into(),
            Tile::Ingredient => "!".into(),
            Tile::ColourBomb => "*".into(),
            Tile::Blocker => "@".into(),
            Tile::Hole => "_".into(),
        }
    }
}

//! How one tile is spelled: as a number, or in a file's own names for colours.

use std::collections::BTreeSet;

use unicode_segmentation::UnicodeSegmentation;

use super::text::quoted;
use crate::board::{Candy, Colour, Part, PartTable, Special, Tile};

const SPECIALS: [(char, Special); 5] = [
    ('h', Special::StripedRow),
    ('v', Special::StripedColumn),
    ('b', Special::Bomb),
    ('+', Special::StripedRising),
    ('-', Special::StripedFalling),
];

/// What the marks after a colour make of its candy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Suffix<'a> {
    special: Option<Special>,
    /// A part that matches, and the digits after its symbol.
    part: Option<(Part, &'a str)>,
}

impl Suffix<'_> {
    /// The tile of `text`, in which this follows a colour, a `*`, or a `.` for no candy yet.
    pub fn on(self, text: &str, candy: Option<Candy>) -> Result<Tile, String> {
        let candy = match (candy, self.special) {
            (Some(Candy::Plain(colour)), Some(special)) => Some(Candy::Special(colour, special)),
            (_, Some(_)) => {
                return Err(format!("{} is a special candy with no colour", quoted(text)));
            }
            (candy, None) => candy,
        };
        let Some((part, digits)) = self.part else {
            return Ok(candy.map_or(Tile::Empty, Candy::tile));
        };
        let count = count_of(part, digits, text)?;
        if !part.admits(count, candy) {
            return Err(format!("{} is not a cell: a {part} cannot be special", quoted(text)));
        }
        Ok(Tile::Part { part, count, candy })
    }
}

/// The layers or the countdown that the `digits` of `text` give a part.
fn count_of(part: Part, digits: &str, text: &str) -> Result<u8, String> {
    let (symbol, longest) = (part.symbol(), Part::LONGEST_COUNTDOWN);
    let count = if digits.is_empty() && !part.counts_down { Ok(1) } else { digits.parse() };
    count.ok().filter(|count| part.counts().contains(count)).ok_or_else(|| {
        let expected = match part.layers {
            _ if part.counts_down => format!("{symbol}1 to {symbol}{longest}, for the swaps left"),
            1 => format!("{symbol}, with no number"),
            most => format!("{symbol}, or {symbol}2 to {symbol}{most}"),
        };
        format!("{} is not a {part}: expected {expected}", quoted(text))
    })
}

/// A cell as a file spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A tile whose colour, if it has one, is a number.
    Tile(Tile),
    /// A candy whose colour is a letter, an emoji or a name in the alphabet.
    Symbol(&'a str, Suffix<'a>),
}

impl<'a> Token<'a> {
    /// Fails with the reason why `text` is no cell.
    pub fn parse(text: &'a str, parts: &PartTable) -> Result<Self, String> {
        let tile = match text {
            "." | "-" => Tile::Empty,
            "*" => Tile::ColourBomb,
            "_" => Tile::Hole,
            ":" => Tile::Vacant,
            "" => return Err("the cell is blank: write 0 or . for an empty cell".into()),
            "..." => return Err("\"...\" hides cells: save the array with numpy.savetxt".into()),
            _ => match text.parse() {
                Ok(number) => Tile::from_number(number),
                Err(_) => return Self::parse_compound(text, parts),
            },
        };
        Ok(Self::Tile(tile))
    }

    fn parse_compound(text: &'a str, parts: &PartTable) -> Result<Self, String> {
        let (stem, digits) = split_digits(text);
        if let [symbol] = *stem.as_bytes()
            && let Some(&part) = parts.all().find(|part| !part.matches && part.symbol == symbol)
        {
            let count = count_of(part, digits, text)?;
            return Ok(Self::Tile(Tile::Part { part, count, candy: None }));
        }
        let mut last = (text, Suffix::default());
        for (name, suffix) in readings(text, parts) {
            if is_symbol(name) {
                return Ok(Self::Symbol(name, suffix));
            }
            last = (name, suffix);
        }
        let (name, suffix) = last;
        let on = |candy| suffix.on(text, candy).map(Self::Tile);
        let fault = match parse_number(name) {
            None if name == "." => return on(None),
            None if name == "*" => return on(Some(Candy::ColourBomb)),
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
                Some(colour) => return on(Some(Candy::Plain(colour))),
                None if suffix == Suffix::default() => return on(None),
                None => "is a special or locked candy with no colour",
            },
        };
        Err(format!("{} {fault}", quoted(text)))
    }
}

/// One tile whose colour, if it has one, is a number.
pub(crate) fn parse_tile(text: &str, parts: &PartTable) -> Result<Tile, String> {
    match Token::parse(text, parts)? {
        Token::Tile(tile) => Ok(tile),
        Token::Symbol(..) => Err(format!("{} is no part, and a colour is a number", quoted(text))),
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|mark: char| mark.is_ascii_digit()).len())
}

/// The ways to read `3hl` as the name of a colour and a suffix, from the longest name.
pub(super) fn readings<'a>(
    text: &'a str,
    parts: &PartTable,
) -> impl Iterator<Item = (&'a str, Suffix<'a>)> + use<'a> {
    let (stem, digits) = split_digits(text);
    let held = parts.all().filter(|part| part.matches).find_map(|&part| {
        let name = stem.strip_suffix(part.symbol())?;
        Some((name, Suffix { special: None, part: Some((part, digits)) }))
    });
    let (rest, suffix) = held.unwrap_or((text, Suffix::default()));
    let special = SPECIALS.iter().find_map(|&(mark, special)| {
        Some((rest.strip_suffix(mark)?, Suffix { special: Some(special), ..suffix }))
    });
    let shorter = [held, special].into_iter().flatten().filter(|(name, _)| !name.is_empty());
    [(text, Suffix::default())].into_iter().chain(shorter)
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
            let taken: BTreeSet<&str> = names()
                .flat_map(|name| readings(name, PartTable::BUILT_IN))
                .map(|it| it.0)
                .collect();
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
            Tile::Special(colour, special) => {
                let marks = SPECIALS.iter().filter(|&&(_, known)| known == special);
                name(colour).chars().chain(marks.map(|&(mark, _)| mark)).collect()
            }
            Tile::Part { part, count, candy } => {
                let undealt = if part.matches { "." } else { "" };
                let candy = candy.map_or(undealt.into(), |candy| self.spell(candy.tile()));
                let count = Some(count).filter(|&count| count > 1 || part.counts_down);
                let count = count.map(|count| count.to_string()).unwrap_or_default();
                format!("{candy}{}{count}", part.symbol())
            }
            Tile::ColourBomb => "*".into(),
            Tile::Hole => "_".into(),
            Tile::Vacant => ":".into(),
        }
    }
}

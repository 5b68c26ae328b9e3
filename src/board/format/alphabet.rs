//! The names that an `# alphabet:` line gives to colours: letters, emoji, numbers or words.

use std::collections::BTreeSet;

use unicode_segmentation::UnicodeSegmentation;

use super::notation::{Token, is_symbol, parse_number, readings};
use super::text::{Source, is_separator, quoted};
use crate::Result;
use crate::board::{Part, PartTable};

/// The names that a file's cells may use.
#[derive(Default)]
pub(super) struct Alphabet<'a> {
    pub parts: PartTable,
    /// Those of colours 1, 2 and so on. There are none if the file states none.
    pub names: Vec<&'a str>,
    /// The numbers and words, which are names only because they are listed.
    listed: BTreeSet<&'a str>,
    pub has_words: bool,
}

impl<'a> Alphabet<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<&str> = names.collect();
        let listed: BTreeSet<&str> =
            names.iter().copied().filter(|name| !is_symbol(name)).collect();
        let has_words = listed.iter().any(|name| !is_number(name));
        Self { parts: PartTable::default(), names, listed, has_words }
    }

    /// Reads the value of an `# alphabet:` line.
    pub fn parse(source: Source, value: &'a str) -> Result<Self> {
        let alphabet = Self::new(value.split(is_separator).filter(|name| !name.is_empty()));
        if let Some(name) = alphabet.names.iter().find(|name| !is_number(name) && !is_word(name)) {
            let message = format_args!(
                "{} cannot name a colour: list whole numbers, words or emoji, as in \
                 `# alphabet: 0 1 2` or `# alphabet: red blue`",
                quoted(name)
            );
            return Err(source.error(name, message));
        }
        let distinct: BTreeSet<&str> = alphabet.names.iter().copied().collect();
        if distinct.len() < alphabet.names.len() {
            return Err(source.error(value, "the alphabet repeats a symbol"));
        }
        // A name that ends like any other part is read whole.
        let is_special = |name: &&&str| {
            let stem = name.strip_suffix(['h', 'v', 'b', '+', '-', Part::LOCK.symbol()]);
            stem.is_some_and(|stem| distinct.contains(stem))
        };
        if let Some(name) = alphabet.names.iter().find(is_special) {
            let fault = "names a colour, but also spells a special or locked candy of another";
            return Err(source.error(name, format_args!("{} {fault}", quoted(name))));
        }
        Ok(alphabet)
    }

    /// Whether it holds only letters and emoji.
    pub fn is_symbols(&self) -> bool {
        self.listed.is_empty()
    }

    /// As [`Token::parse`], with this alphabet's numbers and words as symbols.
    pub fn token<'t>(&self, text: &'t str) -> Result<Token<'t>, String>
    where
        'a: 't,
    {
        self.candy(text).map_or_else(|| Token::parse(text, &self.parts), Ok)
    }

    /// Whether `text` can be a cell of a board whose colours are numbers, or are not.
    pub fn is_cell(&self, text: &str, is_numbered: bool) -> bool {
        self.token(text).is_ok_and(|token| matches!(token, Token::Tile(_)) || !is_numbered)
    }

    /// Whether `text` is a candy whose colour is one of the words.
    pub fn is_word(&self, text: &str) -> bool {
        self.has_words
            && matches!(self.candy(text), Some(Token::Symbol(name, _)) if !is_number(name))
    }

    fn candy<'t>(&self, text: &'t str) -> Option<Token<'t>>
    where
        'a: 't,
    {
        if self.is_symbols() {
            return None;
        }
        readings(text, &self.parts).find_map(|(name, suffix)| {
            // Adding zero turns -0 into 0.
            let as_number = || self.listed.get((parse_number(name)? + 0.0).to_string().as_str());
            Some(Token::Symbol(self.listed.get(name).or_else(as_number)?, suffix))
        })
    }
}

fn is_number(name: &str) -> bool {
    name.parse().is_ok_and(|number: u32| number.to_string() == name)
}

/// Whether `name` is a letter or an emoji, and then any more of them, digits, `-` or `_`.
fn is_word(name: &str) -> bool {
    let is_inner = |text: &str| text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'_'));
    let mut characters = name.graphemes(true);
    characters.next().is_some_and(is_symbol)
        && characters.all(|character| is_symbol(character) || is_inner(character))
}

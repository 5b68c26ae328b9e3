//! From the text of cells to tiles.

use std::collections::BTreeMap;

use super::alphabet::Alphabet;
use super::notation::{Notation, Token};
use super::row::Row;
use super::text::{Source, quoted};
use crate::Result;
use crate::board::{Board, Candy, Cell, Colour, Tile};

/// Turns cells into colour numbers, and notes how the file spells them.
pub(super) struct CellReader<'a> {
    source: Source<'a>,
    alphabet: &'a Alphabet<'a>,
    /// Each name of a colour, with a number that stands for it until all are known.
    symbols: BTreeMap<String, Colour>,
    first_symbol: Option<&'a str>,
    first_number: Option<&'a str>,
    dots: bool,
    dashes: bool,
    first_zero: Option<&'a str>,
    unusual: Vec<(Cell, Tile)>,
}

impl<'a> CellReader<'a> {
    pub fn new(source: Source<'a>, alphabet: &'a Alphabet<'a>) -> Self {
        Self {
            source,
            alphabet,
            symbols: BTreeMap::new(),
            first_symbol: None,
            first_number: None,
            dots: false,
            dashes: false,
            first_zero: None,
            unusual: Vec::new(),
        }
    }

    pub fn read_row(&mut self, row: Row<'a>, index: usize, numbers: &mut Vec<u16>) -> Result<()> {
        if self.first_number.is_some() && row.is_digits() {
            numbers.extend(row.text.bytes().map(|digit| u16::from(digit - b'0')));
            self.first_zero = self.first_zero.or_else(|| row.text.matches('0').next());
            return Ok(());
        }
        for (column, text) in row.cells().enumerate() {
            let tile = self.tile(text).map_err(|reason| self.source.error(text, reason))?;
            numbers.push(tile.colour().map_or(0, Colour::number));
            if !tile.is_plain() {
                self.unusual.push((Cell::new(index, column), tile));
            }
        }
        Ok(())
    }

    /// Whether colours are numbers, so that a letter is no cell.
    pub fn is_numbered(&self) -> bool {
        self.first_number.is_some()
    }

    fn tile(&mut self, text: &'a str) -> Result<Tile, String> {
        // Python's json module writes emoji as escapes.
        let unescaped: Option<String> = text
            .starts_with('\\')
            .then(|| serde_json::from_str(&format!("\"{text}\"")).ok())
            .flatten();
        let tile = match self.alphabet.token(unescaped.as_deref().unwrap_or(text))? {
            Token::Tile(tile) => {
                if tile.colour().is_some() {
                    if !self.alphabet.is_symbols() {
                        return Err(format!("`# alphabet:` lacks {}", quoted(text)));
                    }
                    self.first_number.get_or_insert(text);
                } else if tile == Tile::Empty {
                    match text {
                        "." => self.dots = true,
                        "-" => self.dashes = true,
                        zero => self.first_zero = self.first_zero.or(Some(zero)),
                    }
                }
                tile
            }
            Token::Symbol(symbol, suffix) => {
                self.first_symbol.get_or_insert(text);
                suffix.on(text, Some(Candy::Plain(self.stand_in(symbol)?)))?
            }
        };
        match (self.first_number, self.first_symbol) {
            (Some(number), Some(symbol)) => Err(format!(
                "the board mixes numbers ({}) with letters or emoji ({}): if both are colours, \
                 list them all in an `# alphabet:` line",
                quoted(number),
                quoted(symbol)
            )),
            _ => Ok(tile),
        }
    }

    fn stand_in(&mut self, symbol: &str) -> Result<Colour, String> {
        if let Some(&colour) = self.symbols.get(symbol) {
            return Ok(colour);
        }
        // Keyboards differ on whether they add the selector that asks for an emoji in colour.
        let bare = symbol.strip_suffix('\u{fe0f}');
        let variant = bare.map_or_else(|| format!("{symbol}\u{fe0f}"), String::from);
        if let Some(&colour) = self.symbols.get(&variant) {
            return Ok(colour);
        }
        let next = u16::try_from(self.symbols.len() + 1).ok().and_then(Colour::new);
        let colour = next.ok_or("the board is past the limit of 65535 colours")?;
        self.symbols.insert(symbol.into(), colour);
        Ok(colour)
    }

    /// Numbers the symbols, in the stated order or else sorted, and places the unusual tiles.
    pub fn finish(self, board: &mut Board) -> Result<Notation> {
        let stated = &self.alphabet.names;
        if let Some(zero) = self.first_zero.filter(|_| self.dashes && stated.is_empty()) {
            let message = "- is an empty cell, so 0 may be a colour: if it is, list the colours at \
                           the top, as in `# alphabet: 0 1 2`, and if not, write - for it";
            return Err(self.source.error(zero, message));
        }
        let has_names = !self.symbols.is_empty() || !self.alphabet.is_symbols();
        let own = self.alphabet.parts.own();
        let lettered = own.iter().find(|part| !part.matches && part.symbol().is_alphabetic());
        if let Some((part, place)) = lettered.zip(self.first_symbol) {
            let message = format_args!(
                "the letter {} spells the part {part}, so colours must be numbers",
                part.symbol()
            );
            return Err(self.source.error(place, message));
        }
        let dots = self.dots || self.dashes || (has_names && self.first_zero.is_none());
        let mut alphabet: Vec<String> = stated.iter().map(|&symbol| symbol.into()).collect();
        if self.first_number.is_some() || stated.is_empty() {
            alphabet = self.symbols.keys().cloned().collect();
        }
        if let Some(place) = self.first_symbol {
            let ranks: BTreeMap<&String, u16> = alphabet.iter().zip(1..=u16::MAX).collect();
            let mut renumbered = vec![0; self.symbols.len() + 1];
            for (symbol, stand_in) in &self.symbols {
                renumbered[usize::from(stand_in.number())] =
                    *ranks.get(symbol).ok_or_else(|| {
                        self.source
                            .error(place, format_args!("`# alphabet:` lacks {}", quoted(symbol)))
                    })?;
            }
            for number in board.numbers_mut() {
                *number = renumbered[usize::from(*number)];
            }
        }
        for (cell, tile) in self.unusual {
            board.set(cell, board.get(cell).colour().map_or(tile, |it| tile.with_colour(it)));
        }
        Ok(Notation { alphabet, dots, packed: false })
    }
}

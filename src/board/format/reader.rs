//! From the rows of a file to a board.

use std::collections::BTreeMap;

use super::alphabet::Alphabet;
use super::doubts::{Doubts, Likeness};
use super::notation::{Notation, Token, candy};
use super::row::{Row, Separator};
use super::text::{Source, lines, quoted};
use super::{array, table};
use crate::Result;
use crate::board::{Board, BoardSize, Cell, Colour, Lattice, Tile};

const COMMENT_HINT: &str = " (# starts a comment: write @ for a blocker or _ for a hole)";

/// How many rows to move at once between a file's order and a board's, which goes by columns.
/// One at a time would miss the cache at every cell.
pub(super) fn band_height(columns: usize) -> usize {
    ((1 << 22) / columns).clamp(1, 64)
}

/// Reads the board in `source`. `shape` and `alphabet` are what its metadata state, if anything.
pub(super) fn read_board<'a>(
    source: Source<'a>,
    shape: Option<BoardSize>,
    lattice: Lattice,
    alphabet: &Alphabet,
    doubts: &mut Doubts<'a>,
) -> Result<(Board, Notation)> {
    let is_staggered = lattice == Lattice::Staggered;
    let ((rows, header), unbracketed) = match array::rows(source)? {
        Some((rows, above)) => ((rows, None), above),
        None if is_staggered => ((table::unlabelled_rows(source, alphabet), None), source.0),
        None => (table::rows(source, shape, alphabet, doubts)?, source.0),
    };
    let found = measure(source, &rows, is_staggered, alphabet)?;
    if let Some(stated) = shape.filter(|&stated| stated != found) {
        let message = format_args!("the board is {found}, but `# shape:` says {stated}");
        return Err(source.error(rows[0].text, message));
    }
    let mut board = Board::empty(found.rows, found.columns)?;
    let mut cells = CellReader::new(source, alphabet);
    let mut band = Vec::new();
    let mut bottom = found.rows;
    for band_rows in rows.chunks(band_height(found.columns)) {
        band.clear();
        for (index, &row) in band_rows.iter().enumerate() {
            cells.read_row(row, found.rows - bottom + index, &mut band)?;
            band.resize((index + 1) * found.columns, 0);
        }
        bottom -= band_rows.len();
        for (column, numbers) in board.numbers_mut().chunks_mut(found.rows).enumerate() {
            let upward = band.chunks_exact(found.columns).rev();
            for (number, row) in numbers[bottom..].iter_mut().zip(upward) {
                *number = row[column];
            }
        }
    }
    let is_packed = rows[0].separator == Separator::None;
    if shape.is_none() && !is_staggered {
        let is_numbered = cells.first_number.is_some();
        let likeness = Likeness { alphabet, columns: found.columns, is_packed, is_numbered };
        likeness.find(unbracketed, rows[0], header, doubts);
    }
    let has_names = !cells.symbols.is_empty() || !alphabet.is_symbols();
    let dots = cells.dots || (has_names && !cells.zeros);
    let alphabet = cells.finish(&mut board)?;
    let board = if is_staggered { board.into_staggered() } else { board };
    Ok((board, Notation { alphabet, dots, packed: is_packed && found.columns > 1 }))
}

/// Checks the rows' lengths and the limits, before anything is allocated.
fn measure(
    source: Source,
    rows: &[Row],
    is_staggered: bool,
    alphabet: &Alphabet,
) -> Result<BoardSize> {
    let Some(&first) = rows.first() else {
        let cause = if source.0.contains('#') { COMMENT_HINT } else { "" };
        let message = format_args!("there is no board here: the file has no rows{cause}");
        return Err(source.error(source.0, message));
    };
    let columns = first.width();
    Board::check_size(rows.len(), columns).map_err(|error| source.error(first.text, error))?;
    let misfit = |is_staggered: bool| {
        let widths = [columns, columns - usize::from(is_staggered)].into_iter().cycle();
        rows.iter().zip(widths).find(|(row, width)| row.width() != *width)
    };
    let Some((&ragged, width)) = misfit(is_staggered) else {
        return Ok(BoardSize { rows: rows.len(), columns });
    };
    // A stray word or mark says more about what went wrong than a count does.
    for cell in first.cells().chain(ragged.cells()) {
        alphabet.token(cell).map_err(|reason| source.error(cell, reason))?;
    }
    let (place, game) =
        (ragged.cells().nth(width).unwrap_or(ragged.end()), Lattice::STAGGERED_GAME);
    if is_staggered {
        let (found, short) = (ragged.width(), columns - 1);
        let message = format_args!(
            "in {game} the rows have {columns} and {short} cells in turn, but this one has {found}"
        );
        return Err(source.error(place, message));
    }
    let mut message =
        format!("ragged rows: this one has {} cells, but the first has {columns}", ragged.width());
    if rows.len() > 2 && misfit(true).is_none() {
        message += &format!(" (only {game} has such rows: give --game {game})");
    } else if rows.iter().all(|row| row.is_digits() && row.text.parse::<u16>().is_ok()) {
        message += &format!(" (for one column, put `# shape: {}x1` at the top)", rows.len());
    }
    let is_cut = |row: &Row| {
        lines(source.onward_from(row.end())).next().is_some_and(|rest| rest.contains('#'))
    };
    if [first, ragged].iter().any(is_cut) {
        message += COMMENT_HINT;
    }
    Err(source.error(place, message))
}

/// Turns cells into colour numbers, and notes how the file spells them.
struct CellReader<'a> {
    source: Source<'a>,
    alphabet: &'a Alphabet<'a>,
    /// Each name of a colour, with a number that stands for it until all are known.
    symbols: BTreeMap<String, Colour>,
    first_symbol: Option<&'a str>,
    first_number: Option<&'a str>,
    dots: bool,
    zeros: bool,
    unusual: Vec<(Cell, Tile)>,
}

impl<'a> CellReader<'a> {
    fn new(source: Source<'a>, alphabet: &'a Alphabet<'a>) -> Self {
        Self {
            source,
            alphabet,
            symbols: BTreeMap::new(),
            first_symbol: None,
            first_number: None,
            dots: false,
            zeros: false,
            unusual: Vec::new(),
        }
    }

    fn read_row(&mut self, row: Row<'a>, index: usize, numbers: &mut Vec<u16>) -> Result<()> {
        if self.first_number.is_some() && row.is_digits() {
            numbers.extend(row.text.bytes().map(|digit| u16::from(digit - b'0')));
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
                    *if text == "." { &mut self.dots } else { &mut self.zeros } = true;
                }
                tile
            }
            Token::Symbol(symbol, special) => {
                self.first_symbol.get_or_insert(text);
                candy(self.stand_in(symbol)?, special)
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
    /// Returns the alphabet.
    fn finish(self, board: &mut Board) -> Result<Vec<String>> {
        let stated = &self.alphabet.names;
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
            let tile = match (tile, board.get(cell)) {
                (Tile::Special(_, special), Tile::Candy(colour)) => Tile::Special(colour, special),
                (Tile::Locked(_), Tile::Candy(colour)) => Tile::Locked(colour),
                _ => tile,
            };
            board.set(cell, tile);
        }
        Ok(alphabet)
    }
}

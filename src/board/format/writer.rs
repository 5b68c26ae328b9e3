//! From a board to text or JSON.

use std::fmt::{self, Display};
use std::io::Write;

use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::alphabet::Alphabet;
use super::metadata::{ONE_LINE_GAME, STAGGERED_GAME, Stated, values};
use super::notation::{Notation, is_symbol};
use super::reader::{band_height, read_board};
use super::text::Source;
use crate::Result;
use crate::board::{Board, Cell, Colour, PartTable, Tile};

/// Past this many cells a board is for programs, not eyes, and is packed if it can be.
const SMALL_CELLS: usize = 10_000;

/// Writes a board's rows in a notation that suits it.
pub(super) struct Writer<'a> {
    board: &'a Board,
    pub notation: Notation,
    /// The text of each colour number, from 0.
    names: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(board: &'a Board, preferred: &Notation) -> Self {
        let highest = board.numbers().iter().copied().max().unwrap_or(0);
        let mut notation = preferred.covering(highest);
        let is_short = |name: &String| name.len() == 1 || is_symbol(name);
        let can_pack = (highest < 10 || !notation.alphabet.is_empty())
            && notation.alphabet.iter().all(is_short)
            && longest_suffix(board) == 0;
        notation.packed = can_pack && (notation.packed || board.numbers().len() > SMALL_CELLS);
        let names = (0..=highest).map(|number| notation.spell(Tile::from_number(number))).collect();
        Self { board, notation, names }
    }

    /// Writes `comments` and the rows, with a `# shape:` line if they leave a doubt without one.
    pub fn write(&self, comments: &[String], out: &mut dyn Write) -> Result<()> {
        let is_digits = self.notation.packed && self.notation.alphabet.is_empty();
        let heading: String = comments.iter().map(|comment| format!("# {comment}\n")).collect();
        let is_clear = if self.board.numbers().len() > SMALL_CELLS {
            is_digits && !self.notation.dots && comments.iter().all(|comment| comment.contains(':'))
        } else {
            self.reads_back(comments, &heading)?
        };
        out.write_all(heading.as_bytes())?;
        if !is_clear {
            writeln!(out, "# shape: {}", self.board.size())?;
        }
        if is_digits && self.board.is_plain() {
            self.write_digits(out)
        } else {
            self.write_rows(out)
        }
    }

    /// Asking the reader keeps its rules in one place.
    fn reads_back(&self, comments: &[String], heading: &str) -> Result<bool> {
        let mut text = heading.as_bytes().to_vec();
        self.write_rows(&mut text)?;
        let mut alphabet = Alphabet::new(self.notation.alphabet.iter().map(String::as_str));
        alphabet.parts = PartTable::seen_on(self.board);
        let stated = Stated {
            alphabet,
            is_staggered: self.board.is_staggered(),
            is_one_line_game: values(comments, "game")
                .any(|it| it.eq_ignore_ascii_case(ONE_LINE_GAME)),
            ..Stated::default()
        };
        let read = read_board(Source(&String::from_utf8_lossy(&text)), &stated);
        Ok(read.is_ok_and(|(board, _)| board.size() == self.board.size()))
    }

    fn write_rows(&self, out: &mut dyn Write) -> Result<()> {
        let width = self.names.iter().map(|name| name.width()).max().unwrap_or(1);
        let width = width + longest_suffix(self.board);
        let mut line = String::new();
        for row in 0..self.board.rows() {
            line.clear();
            if self.board.width_of(row) < self.board.columns() && !self.notation.packed {
                line.extend(std::iter::repeat_n(' ', width.div_ceil(2)));
            }
            for column in 0..self.board.width_of(row) {
                let tile = self.board.get(Cell::new(row, column));
                let name = if tile.is_plain() {
                    &self.names[usize::from(tile.colour().map_or(0, Colour::number))]
                } else {
                    &self.notation.spell(tile)
                };
                if !self.notation.packed {
                    let gap = usize::from(column > 0) + width.saturating_sub(name.width());
                    line.extend(std::iter::repeat_n(' ', gap));
                }
                line.push_str(name);
            }
            writeln!(out, "{line}")?;
        }
        Ok(())
    }

    /// The quick way for the largest boards, which are plain and have one digit a cell.
    fn write_digits(&self, out: &mut dyn Write) -> Result<()> {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let digits: Vec<u8> = self.names.concat().into_bytes();
        let height = band_height(columns);
        let mut band = vec![b'\n'; height * (columns + 1)];
        for top in (1..=rows).rev().step_by(height) {
            let bottom = top.saturating_sub(height);
            for (column, numbers) in self.board.numbers().chunks(rows).enumerate() {
                let downward = numbers[bottom..top].iter().rev();
                for (line, &number) in band.chunks_exact_mut(columns + 1).zip(downward) {
                    line[column] = digits[usize::from(number)];
                }
            }
            out.write_all(&band[..(top - bottom) * (columns + 1)])?;
        }
        Ok(())
    }
}

/// The line without which a staggered board would read as a ragged one.
pub(super) fn staggered_comment() -> String {
    format!("game: {STAGGERED_GAME}")
}

/// The most marks that any cell has after its colour or its symbol.
fn longest_suffix(board: &Board) -> usize {
    let spell = |tile: Tile| Notation::default().spell(tile);
    let stem = |tile: Tile| tile.colour().map_or(1, |colour| spell(Tile::Candy(colour)).len());
    board.unusual_tiles().map(|tile| spell(tile).len() - stem(tile)).max().unwrap_or(0)
}

/// One row a line, each ending in a newline: the text that [`str::parse`] reads back.
impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        let comments = Vec::from_iter(self.is_staggered().then(staggered_comment));
        let writer = Writer::new(self, &Notation::default());
        writer.write(&comments, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

/// A list of rows of colour numbers. Any other tile is a string, such as `"3h"`.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Entry {
            Plain(u16),
            Unusual(String),
        }
        let entry = |cell| match self.get(cell) {
            Tile::Empty => Entry::Plain(0),
            Tile::Candy(colour) => Entry::Plain(colour.number()),
            unusual => Entry::Unusual(Notation::default().spell(unusual)),
        };
        serializer.collect_seq((0..self.rows()).map(|row| {
            (0..self.width_of(row)).map(|column| entry(Cell::new(row, column))).collect::<Vec<_>>()
        }))
    }
}

//! Lists of moves, as text or JSON.

use std::fmt::Display;
use std::io::{Read, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::played;
use super::text::{Source, content_lines, is_separator, quoted, read_bytes, read_text};
use crate::board::{Cell, Move, MoveForm, Shift, Swap};
use crate::{Error, Result, files};

/// Enough of a file to hold the names of its columns.
const HEADER_BYTES: u64 = 1 << 12;

/// Reads one `ROW,COLUMN ROW,COLUMN` a line, a JSON list of swaps, or a JSON object with such a
/// list under `moves`. The path `-` is standard input.
pub fn read_swaps(path: &Path) -> Result<Vec<Swap>> {
    read_text(path, moves_in)
}

/// As [`read_swaps`], from a file's contents.
pub fn parse_swaps(bytes: &[u8]) -> Result<Vec<Swap>> {
    files::with_text(bytes, moves_in)
}

/// Writes one `ROW,COLUMN ROW,COLUMN` a line.
pub fn write_swaps(out: &mut dyn Write, swaps: &[Swap]) -> Result<()> {
    write_moves(out, swaps)
}

/// As [`read_swaps`], for moves of any form. From the rows of many games it takes those of `game`.
pub(crate) fn read_moves(path: &Path, form: MoveForm, game: Option<u64>) -> Result<Vec<Move>> {
    fn listed<M: Listed + Into<Move>>(text: &str) -> Result<Vec<Move>> {
        Ok(moves_in::<M>(text)?.into_iter().map(Into::into).collect())
    }
    files::read(path, |input| {
        let mut start = Vec::new();
        input.take(HEADER_BYTES).read_to_end(&mut start)?;
        let is_table = files::with_text(&start, |text| Ok(played::is_table_of_games(text)))?;
        let whole = &mut start.chain(input);
        if is_table {
            let many = "these are the moves of many games: choose one with --game-number";
            return played::moves_of_game(whole, form, game.ok_or_else(|| Error::input(many))?);
        }
        let parse = match form {
            MoveForm::Cell => listed::<Cell>,
            MoveForm::Swap => listed::<Swap>,
            MoveForm::Shift => listed::<Shift>,
            MoveForm::Slide => listed::<Slide>,
            MoveForm::Path => listed::<Drag>,
        };
        files::with_text(&read_bytes(path, whole)?, parse)
    })
}

pub(crate) fn write_moves(out: &mut dyn Write, moves: &[impl Display]) -> Result<()> {
    Ok(moves.iter().try_for_each(|step| writeln!(out, "{step}"))?)
}

/// A move that a line of numbers can name.
trait Listed: DeserializeOwned {
    const FORM: MoveForm;
    /// A line is read no further than this many numbers.
    const MOST_NUMBERS: usize = 5;

    fn from_numbers(numbers: &[usize]) -> Option<Self>;
}

impl Listed for Cell {
    const FORM: MoveForm = MoveForm::Cell;

    fn from_numbers(numbers: &[usize]) -> Option<Self> {
        <[usize; 2]>::try_from(numbers).ok().map(Self::from)
    }
}

impl Listed for Swap {
    const FORM: MoveForm = MoveForm::Swap;

    fn from_numbers(numbers: &[usize]) -> Option<Self> {
        let (first, second) = numbers.split_at_checked(2)?;
        Some(Self::new(Cell::from_numbers(first)?, Cell::from_numbers(second)?))
    }
}

impl Listed for Shift {
    const FORM: MoveForm = MoveForm::Shift;

    fn from_numbers(numbers: &[usize]) -> Option<Self> {
        <[usize; 2]>::try_from(numbers).ok().map(|[row, by]| Self { row, by })
    }
}

/// Unlike a swap's, its cells have an order.
#[derive(Deserialize)]
struct Slide([Cell; 2]);

impl From<Slide> for Move {
    fn from(Slide(ends): Slide) -> Self {
        Self::through(ends)
    }
}

impl Listed for Slide {
    const FORM: MoveForm = MoveForm::Slide;

    fn from_numbers(numbers: &[usize]) -> Option<Self> {
        Drag::from_numbers(numbers)?.0.try_into().ok().map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Cell>")]
struct Drag(Vec<Cell>);

impl TryFrom<Vec<Cell>> for Drag {
    type Error = &'static str;

    fn try_from(cells: Vec<Cell>) -> Result<Self, Self::Error> {
        if cells.len() >= 2 { Ok(Self(cells)) } else { Err("a path has at least two cells") }
    }
}

impl From<Drag> for Move {
    fn from(Drag(cells): Drag) -> Self {
        Self::through(cells)
    }
}

impl Listed for Drag {
    const FORM: MoveForm = MoveForm::Path;
    const MOST_NUMBERS: usize = (1 << 12) + 1;

    fn from_numbers(numbers: &[usize]) -> Option<Self> {
        numbers.chunks(2).map(Cell::from_numbers).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

fn moves_in<M: Listed>(text: &str) -> Result<Vec<M>> {
    #[derive(Deserialize)]
    struct Report<M> {
        moves: Option<Vec<M>>,
    }
    let source = Source(text);
    let mut lines = content_lines(text).peekable();
    let Some(&first) = lines.peek() else { return Ok(Vec::new()) };
    if first.starts_with('{') {
        let moves = source.json::<Report<M>>(first)?.moves;
        return moves.ok_or_else(|| source.error(first, "the object has no list of \"moves\""));
    }
    if first.starts_with('[') {
        // Otherwise it may be Python's tuples, or one JSON move a line.
        let as_lines = || lines.clone().map(|line| parse_line(source, line)).collect::<Result<_>>();
        return source.json(first).or_else(|error| as_lines().map_err(|_| error));
    }
    let is_heading = |line: &&str| fields(line).all(|field| field.starts_with(char::is_alphabetic));
    if lines.clone().nth(1).is_some()
        && let Some(heading) = lines.next_if(is_heading)
    {
        check_heading::<M>(source, heading)?;
    }
    lines.map(|line| parse_line(source, line)).collect()
}

/// Refuses a heading that may be a move with its numbers missing, or that gives them another order.
fn check_heading<M: Listed>(source: Source, heading: &str) -> Result<()> {
    const AXES: [&[&str]; 2] = [&["row", "r", "y"], &["column", "col", "c", "x"]];
    let axis = |name: &str| {
        let name = name.to_ascii_lowercase();
        let mut words = name.split(|character: char| !character.is_alphabetic());
        words.find_map(|word| AXES.iter().position(|names| names.contains(&word)))
    };
    let names: Vec<&str> = fields(heading).take(5).collect();
    let axes: Option<Vec<usize>> = names.iter().map(|name| axis(name)).collect();
    let is_reordered =
        axes.is_some_and(|axes| axes.len() > 1 && axes.chunks(2).any(|two| two != [0, 1]));
    if is_reordered || matches!(names[..], [first, second, ..] if first == second) {
        let message =
            format_args!("expected {} or names in that order, found {}", M::FORM, quoted(heading));
        return Err(source.error(heading, message));
    }
    Ok(())
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|mark| is_separator(mark) || "()[]\"".contains(mark)).filter(|text| !text.is_empty())
}

fn parse_line<M: Listed>(source: Source, line: &str) -> Result<M> {
    let fault = |place: &str| {
        source.error(place, format_args!("expected {}, found {}", M::FORM, quoted(place)))
    };
    let numbers =
        fields(line).take(M::MOST_NUMBERS).map(|field| field.parse().map_err(|_| fault(field)));
    M::from_numbers(&numbers.collect::<Result<Vec<usize>>>()?).ok_or_else(|| fault(line))
}

//! Lists of moves, as text or JSON.

use std::fmt::Display;
use std::io::{Read, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::metadata::value_of;
use super::played;
use super::text::{
    Source, comment_of, content_lines, is_separator, lines, quoted, read_bytes, read_text,
};
use crate::board::{Cell, Move, MoveForm, Swap};
use crate::{Error, Result, Seed, files};

/// Enough of a file to hold the names of its columns.
const HEADER_BYTES: u64 = 1 << 12;
/// A move is read no further. The number is odd, so that a longer one is refused.
const MOST_NUMBERS: usize = (1 << 12) + 1;

/// Moves of any form, and the seed of their game if a line `# seed:` gives it.
pub(crate) struct MoveList {
    pub(crate) moves: Vec<Move>,
    pub(crate) seed: Option<Seed>,
}

impl MoveList {
    pub(crate) fn parse(bytes: &[u8], form: MoveForm) -> Result<Self> {
        files::with_text(bytes, |text| {
            Ok(Self { moves: moves_in(text, form)?, seed: seed_in(text)? })
        })
    }
}

/// Reads one `ROW,COLUMN ROW,COLUMN` a line, a JSON list of swaps, or a JSON object with such a
/// list under `moves`. The path `-` is standard input.
pub fn read_swaps(path: &Path) -> Result<Vec<Swap>> {
    read_text(path, swaps_in)
}

/// As [`read_swaps`], from a file's contents.
pub fn parse_swaps(bytes: &[u8]) -> Result<Vec<Swap>> {
    files::with_text(bytes, swaps_in)
}

/// Writes one `ROW,COLUMN ROW,COLUMN` a line.
pub fn write_swaps(out: &mut dyn Write, swaps: &[Swap]) -> Result<()> {
    write_moves(out, swaps)
}

/// As [`read_swaps`], for moves of any form. From the rows of many games it takes those of `game`.
pub(crate) fn read_moves(path: &Path, form: MoveForm, game: Option<u64>) -> Result<MoveList> {
    files::read(path, |input| {
        let mut start = Vec::new();
        input.take(HEADER_BYTES).read_to_end(&mut start)?;
        let whole = &mut start.chain(input);
        let Some(delimiter) = files::with_text(&start, |text| Ok(played::delimiter(text)))? else {
            return MoveList::parse(&read_bytes(path, whole)?, form);
        };
        let many = "these are the moves of many games: choose one with --game-number";
        let game = game.ok_or_else(|| Error::input(many))?;
        Ok(MoveList { moves: played::moves_of_game(whole, delimiter, form, game)?, seed: None })
    })
}

pub(crate) fn write_moves(out: &mut dyn Write, moves: &[impl Display]) -> Result<()> {
    Ok(moves.iter().try_for_each(|step| writeln!(out, "{step}"))?)
}

fn swaps_in(text: &str) -> Result<Vec<Swap>> {
    moves_in(text, MoveForm::Swap)?.iter().map(Swap::try_from).collect()
}

/// Any value that is no seed is a remark.
fn seed_in(text: &str) -> Result<Option<Seed>> {
    let mut seeds = lines(text).filter_map(comment_of).filter_map(|comment| {
        Some((comment, value_of(comment, "seed")?.trim_end_matches(is_separator).parse().ok()?))
    });
    let Some((_, seed)) = seeds.next() else { return Ok(None) };
    match seeds.find(|&(_, other)| other != seed) {
        Some((comment, _)) => Err(Source(text).error(comment, "two `# seed:` lines disagree")),
        None => Ok(Some(seed)),
    }
}

fn moves_in(text: &str, form: MoveForm) -> Result<Vec<Move>> {
    #[derive(Deserialize)]
    struct Report<'a> {
        #[serde(borrow)]
        moves: Option<Vec<&'a RawValue>>,
    }
    let source = Source(text);
    let parse = |line| parse_move(source, line, form);
    let parse_items = |items: Vec<_>| items.into_iter().map(RawValue::get).map(parse).collect();
    let mut lines = content_lines(text).peekable();
    let Some(&first) = lines.peek() else { return Ok(Vec::new()) };
    if first.starts_with('{') {
        let moves = source.json::<Report>(first)?.moves;
        return parse_items(
            moves.ok_or_else(|| source.error(first, "the object has no list of \"moves\""))?,
        );
    }
    if first.starts_with('[') {
        // Otherwise it may be Python's tuples, or one JSON move a line, which nests only twice.
        return source.json(first).and_then(parse_items).or_else(|error| {
            let is_nested = first.split_whitespace().flat_map(str::chars).take(3).eq(['['; 3]);
            lines.map(parse).collect::<Result<_>>().ok().filter(|_| !is_nested).ok_or(error)
        });
    }
    let is_heading = |line: &&str| fields(line).all(|field| field.starts_with(char::is_alphabetic));
    if lines.clone().nth(1).is_some()
        && let Some(heading) = lines.next_if(is_heading)
    {
        check_heading(source, heading, form)?;
    }
    lines.map(parse).collect()
}

/// Refuses a heading that may be a move with its numbers missing, or that gives them another order.
fn check_heading(source: Source, heading: &str, form: MoveForm) -> Result<()> {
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
            format_args!("expected {form} or names in that order, found {}", quoted(heading));
        return Err(source.error(heading, message));
    }
    Ok(())
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|mark| is_separator(mark) || "()[]\"".contains(mark)).filter(|text| !text.is_empty())
}

fn parse_move(source: Source, text: &str, form: MoveForm) -> Result<Move> {
    let fault =
        |place: &str| source.error(place, format_args!("expected {form}, found {}", quoted(place)));
    let numbers =
        fields(text).take(MOST_NUMBERS).map(|field| field.parse().map_err(|_| fault(field)));
    let numbers: Vec<usize> = numbers.collect::<Result<_>>()?;
    let (pairs, odd) = numbers.as_chunks();
    let cells: Vec<Cell> = pairs.iter().copied().map(Cell::from).collect();
    form.through(&cells).filter(|_| odd.is_empty()).ok_or_else(|| fault(text))
}

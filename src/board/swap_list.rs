//! Lists of swaps, as text or JSON.

use std::io::Write;
use std::path::Path;

use serde::Deserialize;

use super::text::{Source, content_lines, decode_text, is_separator, quoted, read_text};
use super::{Cell, Swap};
use crate::Result;

/// Reads one `ROW,COLUMN ROW,COLUMN` a line, a JSON list of swaps, or a JSON object with such a
/// list under `moves`. The path `-` is standard input.
pub fn read_swaps(path: &Path) -> Result<Vec<Swap>> {
    read_text(path, swaps_in)
}

/// As [`read_swaps`], from a file's contents.
pub fn parse_swaps(bytes: &[u8]) -> Result<Vec<Swap>> {
    swaps_in(&decode_text(bytes.to_vec())?)
}

/// Writes one `ROW,COLUMN ROW,COLUMN` a line.
pub fn write_swaps(out: &mut dyn Write, swaps: &[Swap]) -> Result<()> {
    Ok(swaps.iter().try_for_each(|swap| writeln!(out, "{swap}"))?)
}

fn swaps_in(text: &str) -> Result<Vec<Swap>> {
    #[derive(Deserialize)]
    struct Report {
        moves: Option<Vec<Swap>>,
    }
    let source = Source(text);
    let mut lines = content_lines(text).peekable();
    let Some(&first) = lines.peek() else { return Ok(Vec::new()) };
    if first.starts_with('{') {
        let moves = source.json::<Report>(first)?.moves;
        return moves.ok_or_else(|| source.error(first, "the object has no list of \"moves\""));
    }
    if first.starts_with('[') {
        // Otherwise it may be Python's tuples, or one JSON swap a line.
        let as_lines = || lines.clone().map(|line| parse_line(source, line)).collect::<Result<_>>();
        return source.json(first).or_else(|error| as_lines().map_err(|_| error));
    }
    let is_heading = |line: &&str| fields(line).all(|field| field.starts_with(char::is_alphabetic));
    if lines.clone().nth(1).is_some() {
        lines.next_if(is_heading);
    }
    lines.map(|line| parse_line(source, line)).collect()
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|mark| is_separator(mark) || "()[]\"".contains(mark)).filter(|text| !text.is_empty())
}

fn parse_line(source: Source, line: &str) -> Result<Swap> {
    let fault = |place: &str| {
        let found = quoted(place);
        source.error(place, format_args!("expected ROW,COLUMN ROW,COLUMN, found {found}"))
    };
    let numbers = fields(line).take(5).map(|field| field.parse().map_err(|_| fault(field)));
    match numbers.collect::<Result<Vec<usize>>>()?[..] {
        [a, b, c, d] => Ok(Swap::new(Cell::new(a, b), Cell::new(c, d))),
        _ => Err(fault(line)),
    }
}

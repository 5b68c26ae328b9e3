//! Telling a board from the titles, column names and row numbers around it.
//!
//! Taking a label for a cell, or a mistyped row for a title, would change a result in silence. So
//! a line is dropped only on good evidence, and refused if the evidence points both ways. What
//! is dropped short of proof gets a warning. A `# shape:` line settles any doubt.

use std::collections::BTreeSet;

use super::alphabet::Alphabet;
use super::notation::{Token, parse_number};
use super::row::{Row, Separator};
use super::text::{Source, is_separator};
use crate::board::BoardSize;
use crate::{Error, Result};

pub(super) const MAX_TITLE_LINES: usize = 16;

/// What spreadsheets and data frames call their column of row numbers.
const INDEX_NAMES: [&str; 7] = ["", "index", "idx", "id", "row", "y", "unnamed: 0"];

/// Drops the titles above rows of one character a cell.
pub(super) fn drop_packed_titles(
    source: Source,
    rows: &mut Vec<Row>,
    shape: Option<BoardSize>,
) -> Result<()> {
    let Some(&last) = rows.last() else { return Ok(()) };
    let (width, lettered) = (last.width(), last.text.contains(char::is_alphabetic));
    let is_capitalised = |row: Row| {
        let mut letters = row.text.chars();
        width > 2
            && letters.next().is_some_and(char::is_uppercase)
            && letters.all(char::is_lowercase)
    };
    drop_titles(rows, shape, |row| {
        if row.text.contains(char::is_whitespace) {
            is_prose(Row::separated(row.text))
        } else if lettered {
            is_capitalised(row) && row.width() != width
        } else {
            // Above numbers a word is a title, but above emoji or blanks it may be a row.
            let numbered = last.text.contains(|digit| ('1'..='9').contains(&digit));
            let letters = row.text.chars().filter(|character| character.is_alphabetic()).count();
            has_word(row.text) && 2 * letters > row.width() && (numbered || row.width() != width)
        }
    });
    let is_one_case = |row: &Row| {
        !(row.text.contains(char::is_uppercase) && row.text.contains(char::is_lowercase))
    };
    if rows.len() > 1 && is_capitalised(rows[0]) && rows[1..].iter().all(is_one_case) {
        let whole = BoardSize { rows: rows.len(), columns: width };
        let rest = BoardSize { rows: whole.rows - 1, ..whole };
        match shape {
            None => return Err(ambiguous(source, rows[0], "line may be a title", rest, whole)),
            Some(shape) if shape == rest => drop(rows.remove(0)),
            Some(_) => {}
        }
    }
    Ok(())
}

/// What [`drop_labels`] knows of the labels that it dropped.
#[derive(Default)]
pub(super) struct Dropped<'a> {
    /// A line of column names that could not be a row.
    pub certain_header: Option<&'a str>,
    /// The top of a column of row labels that could be cells.
    pub doubtful_index: Option<&'a str>,
}

/// Drops the titles, column names and row numbers around rows of separated cells.
pub(super) fn drop_labels<'a>(
    source: Source,
    rows: &mut Vec<Row<'a>>,
    shape: Option<BoardSize>,
    alphabet: &Alphabet,
) -> Result<Dropped<'a>> {
    let Some(width) = rows.last().map(|last| last.width()) else { return Ok(Dropped::default()) };
    let names_colour = |row: Row| {
        row.cells().any(|cell| alphabet.is_word(cell) || alphabet.is_word(&cell.to_lowercase()))
    };
    // A line as wide as the board may be a row with a typing error, or a header that names an index.
    let is_sentence = |row: Row| {
        let first = row.first_cell();
        is_name(first) && !is_index_name(first) && row.cells().skip(1).any(is_name)
    };
    // A printed data frame has no name over its index. R calls its columns V1, V2 and so on.
    let is_frame_header = |row: Row| {
        let is_numbered_name = |cell: &str| is_name(cell) && cell.ends_with(char::is_numeric);
        row.width() + 1 == width
            && (row.cells().all(is_numbered_name)
                || (source.is_indented(row.text) && is_header(row)))
    };
    drop_titles(rows, shape, |row| {
        is_prose(row)
            && !names_colour(row)
            && !is_frame_header(row)
            && (row.width() != width || is_sentence(row))
    });
    if let Some(shape) = shape {
        if rows.len() == shape.rows + 1 && is_header(rows[0]) && !names_colour(rows[0]) {
            rows.remove(0);
        }
        if width == shape.columns + 1 && is_index(rows) {
            drop_first_column(rows);
        }
        return Ok(Dropped::default());
    }
    let (mut corner, mut header) = (None, None);
    while let [top, _, ..] = rows[..]
        && !names_colour(top)
    {
        if is_frame_header(top) && is_index(&rows[1..]) {
            corner = Some("");
        } else if corner.is_none() && is_frame_header(top) && is_prose(top) {
            // With no index under it, it was a title after all.
            corner = Some(top.first_cell());
        } else if corner.is_none() && top.width() == width && names_columns(top, &rows[1..]) {
            corner = Some(top.first_cell());
        } else {
            break;
        }
        header = Some(rows.remove(0));
    }
    let whole = BoardSize { rows: rows.len(), columns: width };
    if corner.is_none() && whole.rows > 1 && rows[0].width() == width {
        let others = rows[1..].iter().flat_map(|row| row.cells());
        match judge(rows[0].cells(), others, rows[0]) {
            Verdict::Cells => {}
            Verdict::Labels => drop(rows.remove(0)),
            Verdict::Unsure => {
                let rest = BoardSize { rows: whole.rows - 1, ..whole };
                return Err(ambiguous(source, rows[0], "row may number the columns", rest, whole));
            }
        }
    }
    let (label, counts) = (rows[0].first_cell(), is_index(rows));
    let has_cells = first_cells(rows).any(|label| alphabet.token(label).is_ok());
    let has_index = drop_index(source, rows, width, corner)?;
    let is_frame = has_index && counts && header.is_some_and(heads_frame);
    Ok(Dropped {
        certain_header: header.filter(|_| is_frame).map(|header| header.text),
        doubtful_index: (has_index && has_cells && !is_frame).then_some(label),
    })
}

/// Whether `header`, over an index that counts, could not be a row that lacks its first cell.
fn heads_frame(header: Row) -> bool {
    let names = || header.cells().filter(|name| !name.is_empty());
    names().collect::<BTreeSet<_>>().len() == names().count()
        && Count::of(names()) != Some(Count::FromOne)
        && (header.separator == Separator::Space || is_index_name(header.first_cell()))
}

/// Whether `row` is such as `c0 c1 c2` or `V1 V2 V3`.
pub(super) fn is_numbered_header(row: Row) -> bool {
    let mut names = row.cells().skip_while(|name| name.is_empty()).peekable();
    let stem = names.peek().map_or("", |first| first.trim_end_matches(['0', '1']));
    let numbers = names.map(|name| name.strip_prefix(stem).unwrap_or(""));
    stem.starts_with(char::is_alphabetic) && Count::of(numbers).is_some()
}

/// Drops a first column of row labels, and says if there was one. `corner` is the name that a
/// header gave to that column.
fn drop_index(
    source: Source,
    rows: &mut [Row],
    width: usize,
    corner: Option<&str>,
) -> Result<bool> {
    let is_named_index =
        corner.is_some_and(|name| name.is_empty() || (is_index_name(name) && is_index(rows)));
    let others = rows.iter().flat_map(|row| row.cells().skip(1));
    let verdict = match width {
        0 | 1 => Verdict::Cells,
        _ if is_named_index => Verdict::Labels,
        _ => judge(first_cells(rows), others, rows[0]),
    };
    match verdict {
        Verdict::Cells => Ok(false),
        Verdict::Labels => {
            drop_first_column(rows);
            Ok(true)
        }
        Verdict::Unsure => {
            let whole = BoardSize { rows: rows.len(), columns: width };
            let rest = BoardSize { columns: width - 1, ..whole };
            Err(ambiguous(source, rows[0], "column may number the rows", rest, whole))
        }
    }
}

/// Drops leading lines while they are titles, but never the last line or a row that `shape` needs.
fn drop_titles(rows: &mut Vec<Row>, shape: Option<BoardSize>, is_title: impl Fn(Row) -> bool) {
    let spare = rows.len().saturating_sub(shape.map_or(1, |shape| shape.rows.max(1)));
    // "RG B" above rows of R, G and B is a row that lost a space.
    let is_mistyped = |index: usize| {
        let below = rows[index + 1..].iter().rev().take(MAX_TITLE_LINES);
        let width = rows[rows.len() - 1].width();
        let cells = below.filter(|row| row.width() == width).flat_map(|row| row.cells());
        let known: BTreeSet<&str> = cells.collect();
        let mut characters = Row::packed(rows[index].text).cells();
        characters.all(|character| known.contains(character) || character.starts_with(is_separator))
    };
    let candidates = 0..spare.min(MAX_TITLE_LINES);
    let titles = candidates.take_while(|&index| is_title(rows[index]) && !is_mistyped(index));
    rows.drain(..titles.count());
}

fn drop_first_column(rows: &mut [Row]) {
    for row in rows {
        *row = row.without_first_cell();
    }
}

fn first_cells<'a>(rows: &[Row<'a>]) -> impl Iterator<Item = &'a str> {
    rows.iter().map(|row| row.first_cell())
}

/// Whether the first column of `rows` counts.
fn is_index(rows: &[Row]) -> bool {
    Count::of(first_cells(rows)).is_some()
}

fn has_word(text: &str) -> bool {
    text.chars().zip(text.chars().skip(1)).any(|(a, b)| a.is_alphabetic() && b.is_alphabetic())
}

/// Whether `text` is no cell, and reads as a name rather than a bad number or a missing value.
fn is_name(text: &str) -> bool {
    let missing = ["nan", "na", "n/a", "null", "none", "inf", "#n/a"];
    text.contains(char::is_alphabetic)
        && Token::parse(text).is_err()
        && parse_number(text).is_none()
        && !missing.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn is_index_name(text: &str) -> bool {
    INDEX_NAMES.iter().any(|name| text.eq_ignore_ascii_case(name))
}

/// Whether at least half of what `row` holds is names.
fn is_prose(row: Row) -> bool {
    let filled = || row.cells().filter(|cell| !cell.is_empty());
    let names = filled().filter(|cell| is_name(cell)).count();
    names > 0 && 2 * names >= filled().count()
}

/// Whether `row` holds names, or counts, perhaps after the name of an index.
fn is_header(row: Row) -> bool {
    is_prose(row) || Count::of(row.cells().skip(is_index_name(row.first_cell()).into())).is_some()
}

/// Whether `top`, which is as wide as the rows `below`, cannot be a row of the same board.
fn names_columns(top: Row, below: &[Row]) -> bool {
    let corner = top.first_cell();
    let is_numeric = || {
        let is_colour = |cell| parse_number(cell).is_some_and(|number| number > 0.0);
        below.iter().any(|row| row.cells().any(is_colour))
    };
    if is_index_name(corner) && Token::parse(corner).is_err() {
        let after_corner = || top.cells().skip(1);
        return after_corner().all(is_name)
            || Count::of(after_corner())
                .is_some_and(|count| count != Count::FromOne || is_index(below));
    }
    top.cells().all(is_name) || (Count::of(top.cells()) == Some(Count::Letters) && is_numeric())
}

/// The ways in which labels count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Count {
    FromZero,
    FromOne,
    Letters,
}

impl Count {
    fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut cells = cells.peekable();
        let count = match *cells.peek()? {
            "0" => Self::FromZero,
            "1" => Self::FromOne,
            _ => Self::Letters,
        };
        cells.zip(0..).all(|(cell, index)| count.rank(cell) == Some(index)).then_some(count)
    }

    /// How far along this count `cell` is.
    fn rank(self, cell: &str) -> Option<usize> {
        let number = || parse_number(cell).map(|number| number as usize);
        match (self, cell.as_bytes()) {
            (Self::FromZero, _) => number(),
            (Self::FromOne, _) => number()?.checked_sub(1),
            (Self::Letters, [letter]) if letter.is_ascii_alphabetic() => {
                Some((letter.to_ascii_uppercase() - b'A').into())
            }
            (Self::Letters, _) => None,
        }
    }
}

enum Verdict {
    Cells,
    Labels,
    Unsure,
}

/// Judges an outer row or column whose every entry could be a cell, beside all `others`.
fn judge<'a>(
    edge: impl Iterator<Item = &'a str>,
    mut others: impl Iterator<Item = &'a str>,
    top: Row,
) -> Verdict {
    let mut length = 0;
    let Some(count) = Count::of(edge.inspect(|_| length += 1)) else { return Verdict::Cells };
    // Programs that add labels write commas, tabs or padding, while people who type `0 1 2` mean cells.
    let is_exported =
        top.separator != Separator::Space || top.text.contains('\t') || top.text.contains("  ");
    let mut outruns_colours = || others.all(|cell| count.rank(cell).unwrap_or(0) + 1 < length);
    match count {
        Count::FromZero if length >= 5 && outruns_colours() => Verdict::Labels,
        Count::FromZero if length >= 5 || (length >= 3 && is_exported) => Verdict::Unsure,
        Count::FromOne | Count::Letters if length >= 7 && outruns_colours() => Verdict::Unsure,
        _ => Verdict::Cells,
    }
}

fn ambiguous(source: Source, row: Row, doubt: &str, if_so: BoardSize, if_not: BoardSize) -> Error {
    source.error(
        row.text,
        format_args!(
            "ambiguous: the first {doubt} (a header or index) or hold cells: put \
             `# shape: {if_so}` at the top to drop it, or `# shape: {if_not}` to keep it"
        ),
    )
}

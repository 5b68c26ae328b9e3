//! Telling a board from the titles, column names and row numbers around it.
//!
//! A line is dropped only if it cannot be a row. A `# shape:` line settles any doubt.

use std::collections::BTreeSet;

use super::alphabet::Alphabet;
use super::notation::{Token, parse_number};
use super::row::{Row, Separator};
use super::text::{Source, is_separator, quoted};
use crate::board::{BoardSize, PartTable};
use crate::{Error, Result};

pub(super) const MAX_TITLE_LINES: usize = 16;
/// A longer line is no title.
const MAX_TITLE_BYTES: usize = 1 << 20;

/// The [`rank`] of the letter A.
const A: f64 = 1e6;

/// What spreadsheets and data frames call their column of row numbers.
const INDEX_NAMES: [&str; 7] = ["", "index", "idx", "id", "row", "y", "unnamed: 0"];

/// What the lowest rows of a board are like, where no title can stand.
pub(super) struct Body<'a> {
    alphabet: &'a Alphabet<'a>,
    width: usize,
    is_packed: bool,
    is_numbered: bool,
    /// Whether there are letters in upper case, and in any other.
    cases: [bool; 2],
}

impl<'a> Body<'a> {
    /// There must be a row.
    pub fn of(rows: &[Row], alphabet: &'a Alphabet<'a>) -> Self {
        let last = rows[rows.len() - 1];
        let sample = rows.iter().rev().take((rows.len() / 2).clamp(1, MAX_TITLE_LINES));
        let (mut is_numbered, mut cases) = (false, [false; 2]);
        for cell in sample.flat_map(|row| row.cells().take(1 << 8)) {
            match alphabet.token(cell) {
                Ok(Token::Tile(tile)) => is_numbered |= tile.colour().is_some(),
                Ok(Token::Symbol(name, _)) if name.starts_with(char::is_alphabetic) => {
                    cases[usize::from(!name.starts_with(char::is_uppercase))] = true;
                }
                _ => {}
            }
        }
        let is_packed = last.separator == Separator::None;
        Self { alphabet, width: last.width(), is_packed, is_numbered, cases }
    }

    /// Whether `line` is words, which cannot be a row with a few mistakes.
    pub fn is_title(&self, line: &str) -> bool {
        let fields = Row::separated(line);
        if !is_prose(fields) || fields.cells().any(|cell| self.names_colour(cell)) {
            return false;
        }
        let characters = || line.chars().filter(|&mark| !is_separator(mark) && mark != '`');
        let is_foreign =
            |mark: &char| mark.is_alphabetic() && !self.cases[usize::from(!mark.is_uppercase())];
        let (length, foreign) = (characters().count(), characters().filter(is_foreign).count());
        if self.is_packed && fields.width() == 1 {
            return match length == self.width {
                true => self.is_numbered && is_capitalised(line),
                false => 2 * foreign > length || (foreign > 0 && is_capitalised(line)),
            };
        }
        let is_near =
            |count: usize| count == self.width || (count > 2 && count.abs_diff(self.width) == 1);
        let has_cell = || fields.cells().any(|cell| self.alphabet.is_cell(cell, self.is_numbered));
        let may_be_row = is_near(fields.width()) && (has_cell() || repeats(fields));
        let may_lack_separators = is_near(length) && foreign == 0;
        // A header that is too wide names a column whose cells are blank.
        let is_too_wide = fields.is_delimited() && fields.width() > self.width;
        !may_be_row && !is_too_wide && !may_lack_separators
    }

    fn names_colour(&self, cell: &str) -> bool {
        self.alphabet.is_word(cell) || self.alphabet.is_word(&cell.to_lowercase())
    }

    /// Whether the column names in `header` leave the first column to an index, as a data frame's do.
    fn has_corner(&self, source: Source, header: Row) -> bool {
        let is_numbered_name = |name: &str| is_name(name) && name.ends_with(char::is_numeric);
        let names = if header.width() == self.width && is_index_name(header.first_cell()) {
            header.split_at(index_names(header)).1
        } else if header.width() + 1 == self.width
            && (source.is_indented(header.text) || header.cells().all(is_numbered_name))
        {
            header
        } else {
            return false;
        };
        !self.is_packed
            && (self.is_numbered || header.first_cell() != "y")
            && (counts(names.cells()) || (names.cells().all(is_name) && !repeats(names)))
    }

    /// Whether `line` is a few numbers, such as `3 4 2`, that give the size of so many `rows`.
    fn is_size(&self, line: &str, rows: usize) -> bool {
        let numbers = || Row::separated(line).cells().take(4).map(str::parse::<usize>);
        let is_row = if self.is_packed { line.len() } else { numbers().count() } == self.width;
        let has = |side| numbers().any(|number| number == Ok(side));
        (!is_row || (self.is_packed && numbers().count() > 1))
            && (self.width > 1 && numbers().count() < 4 && has(rows) && has(self.width))
    }
}

/// Drops the titles, column names and row numbers that `shape` leaves no room for.
pub(super) fn drop_to_shape(rows: &mut Vec<Row>, shape: BoardSize, body: &Body) {
    let is_label = |row: &&Row| {
        let fields = Row::separated(row.text);
        let is_packed_row = body.is_packed && fields.width() == 1 && !body.is_numbered;
        let is_count = counts(fields.cells().skip_while(|it| is_index_name(it)));
        body.is_title(row.text)
            || body.is_size(row.text, shape.rows)
            || (is_prose(fields) && (!is_packed_row || is_capitalised(row.text)))
            || (!body.is_packed && is_count)
            || row.is_rule()
    };
    // One line may hold the whole board.
    let needed = if body.width > shape.columns + 1 { 1 } else { shape.rows.max(1) };
    let spare = rows.len().saturating_sub(needed).min(MAX_TITLE_LINES + 1);
    let labels = rows[..spare].iter().take_while(is_label).count();
    rows.drain(..labels);
    let is_index = labels > 0 || counts(first_cells(rows));
    if !body.is_packed && body.width == shape.columns + 1 && rows.len() == shape.rows && is_index {
        drop_first_column(rows);
    }
}

/// Drops the titles, column names and row numbers that cannot be cells. Fails if others may be.
pub(super) fn drop_known(source: Source, rows: &mut Vec<Row>, body: &Body) -> Result<()> {
    let (mut labels, mut indexes) = (0, 0);
    while let [line, below @ ..] = &rows[labels..]
        && let Some(next) = below.first().filter(|_| labels <= MAX_TITLE_LINES)
    {
        let is_lettering = body.is_numbered && !body.is_packed && line.width() == body.width;
        let is_lettering = is_lettering && count_by(1.0, line.cells()) == Some(A);
        // pandas prints the name of an index on a line of its own.
        let below = &below[usize::from(below.len() > 1 && next.width() == 1)..];
        if indexes == 0 && body.has_corner(source, *line) {
            if !is_index(below) {
                break;
            }
            indexes = index_names(*line).max(1);
        } else if !is_lettering && !body.is_title(line.text) {
            break;
        }
        labels += 1;
    }
    let title = rows.drain(..labels).next_back();
    for _ in 0..indexes {
        if !is_index(rows) {
            return Err(source.error(
                rows[0].text,
                "the header names an index that does not count up: save the board without it",
            ));
        }
        drop_first_column(rows);
    }
    if indexes > 0 || rows.len() == 1 { Ok(()) } else { require_none(source, rows, body, title) }
}

/// Fails if the first of the `rows`, or their first column, may be labels.
fn require_none(source: Source, rows: &[Row], body: &Body, title: Option<Row>) -> Result<()> {
    let (top, mut whole) = (rows[0], BoardSize { rows: rows.len(), columns: body.width });
    let lower = BoardSize { rows: whole.rows - 1, ..whole };
    let narrower = |size| BoardSize { columns: body.width.saturating_sub(1), ..size };
    let fields = Row::separated(top.text);
    let is_one_word = body.is_packed && fields.width() == 1;
    let has_stray = || fields.cells().any(|cell| body.alphabet.token(cell).is_err());
    let below = rows[1..].iter().flat_map(|row| row.cells());
    let beside = rows.iter().flat_map(|row| row.cells().skip(1));
    let has_both_cases =
        |row: &Row| row.text.contains(char::is_uppercase) && row.text.contains(char::is_lowercase);
    // A header may give an index any name.
    let is_headed = title.is_some_and(|title| title.width() == body.width) && rows.len() > 2;
    let is_named_index =
        is_headed && [1.0, -1.0].iter().any(|&by| count_by(by, first_cells(rows)).is_some());
    let (doubt, if_labels) = if body.is_size(top.text, lower.rows) {
        let message = format_args!("this line looks like a size: write it as `# shape: {lower}`");
        return Err(source.error(top.text, message));
    } else if body.has_corner(source, top) && (is_prose(top) || body.width > 3) {
        whole = lower;
        ("column, under this header, may be an index", narrower(lower))
    } else if !is_one_word && is_prose(fields) && has_stray() {
        return Err(title_or_row(source, top.text, body, lower));
    } else if is_one_word && is_capitalised(top.text) && !rows[1..].iter().any(has_both_cases) {
        ("line may be a title", lower)
    } else if title.is_some() && top.is_rule() {
        ("row may underline the title", lower)
    } else if !body.is_packed && may_be_labels(top.cells(), below, top) {
        ("row may number the columns (a header)", lower)
    } else if !body.is_packed
        && body.width > 1
        && (is_named_index || may_be_labels(first_cells(rows), beside, top))
    {
        ("column may number the rows (an index)", narrower(whole))
    } else {
        return Ok(());
    };
    let message = format_args!(
        "ambiguous: the first {doubt} or hold cells: put `# shape: {if_labels}` at the top to drop \
         it, or `# shape: {whole}` to keep it"
    );
    Err(source.error(top.text, message))
}

/// The error for a `line` that is not known to be a title, above a board of this `size`.
pub(super) fn title_or_row(source: Source, line: &str, body: &Body, size: BoardSize) -> Error {
    let stray = Row::separated(line).cells().find(|cell| body.alphabet.token(cell).is_err());
    let message = format_args!(
        "{} may be a title or a row, but {} is not a cell: for a title, put `# shape: {size}` at \
         the top. For a row, write . for an empty cell and name any words in `# alphabet:`",
        quoted(line),
        quoted(stray.unwrap_or(line))
    );
    source.error(line, message)
}

/// Whether an outer row or column counts for too long to be taken for cells, beside all `others`.
fn may_be_labels<'a>(
    edge: impl Iterator<Item = &'a str>,
    others: impl Iterator<Item = &'a str>,
    top: Row,
) -> bool {
    let mut length = 0;
    let first = count_by(1.0, edge.inspect(|_| length += 1));
    // Programs that add labels write commas, tabs or padding, while people who type `0 1 2` mean cells.
    match first {
        Some(0.0) if top.is_delimited() || top.text.contains("  ") => length >= 3,
        Some(0.0) => length >= 5,
        Some(1.0 | A) if top.is_delimited() => length >= 5,
        Some(first @ (1.0 | A)) => {
            let last = first + f64::from(length - 1);
            length >= 7 && others.filter_map(rank).all(|other| other < last)
        }
        _ => false,
    }
}

fn drop_first_column(rows: &mut [Row]) {
    for row in rows {
        *row = row.without_first_cell();
    }
}

fn first_cells<'a>(rows: &[Row<'a>]) -> impl Iterator<Item = &'a str> {
    rows.iter().map(|row| row.first_cell())
}

/// Whether the first column holds names or counts on, as the index of a slice of a data frame does.
fn is_index(rows: &[Row]) -> bool {
    let is_slice = rows.len() > 1 && count_by(1.0, first_cells(rows)).is_some();
    is_slice || counts(first_cells(rows)) || first_cells(rows).all(is_name)
}

/// Whether `text` is no cell, and reads as a name rather than a bad number or a missing value.
fn is_name(text: &str) -> bool {
    let missing = ["nan", "na", "n/a", "null", "none", "inf", "#n/a"];
    text.contains(char::is_alphabetic)
        && Token::parse(text, PartTable::BUILT_IN).is_err()
        && parse_number(text).is_none()
        && !missing.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn is_index_name(text: &str) -> bool {
    INDEX_NAMES.iter().any(|name| text.eq_ignore_ascii_case(name))
}

/// How many columns `header` names as an index. A frame that is read and saved again has two.
fn index_names(header: Row) -> usize {
    header.cells().take_while(|name| is_index_name(name)).count()
}

fn is_capitalised(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.clone().nth(1).is_some()
        && letters.all(char::is_lowercase)
}

/// Whether at least half of what `row` holds is names.
pub(super) fn is_prose(row: Row) -> bool {
    let filled = || row.cells().filter(|cell| !cell.is_empty());
    let names = || filled().filter(|cell| is_name(cell)).count();
    row.text.len() <= MAX_TITLE_BYTES && 2 * names() >= filled().count().max(1)
}

fn repeats(row: Row) -> bool {
    let mut seen = BTreeSet::new();
    !row.cells().filter(|cell| !cell.is_empty()).all(|cell| seen.insert(cell))
}

/// Where a label stands in a count. Letters come after all numbers that are colours.
fn rank(label: &str) -> Option<f64> {
    match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(A + f64::from(letter.to_ascii_uppercase() - b'A'))
        }
        _ => parse_number(label),
    }
}

/// The rank of the first of the `labels`, if each of the others is `step` further on.
fn count_by<'a>(step: f64, mut labels: impl Iterator<Item = &'a str>) -> Option<f64> {
    let first = rank(labels.next()?)?;
    (1..)
        .zip(labels)
        .all(|(at, label)| rank(label) == Some(first + step * f64::from(at)))
        .then_some(first)
}

/// Whether the `labels` count up from 0, 1 or A.
fn counts<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    matches!(count_by(1.0, labels), Some(0.0 | 1.0 | A))
}

//! Boards written as nested lists: JSON, Python, LeetCode, and numpy's printed forms.

use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::gaps::APART;
use super::labels::MAX_TITLE_LINES;
use super::row::Row;
use super::text::{Source, content_lines, is_separator, quoted};
use crate::Result;
use crate::board::Board;

/// What is read of a JSON object, such as `match3` prints.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(super) struct Report<'a> {
    #[serde(borrow)]
    board: Option<&'a RawValue>,
    pub game: Value,
    pub crush: Value,
    pub parts: Value,
}

/// The rows of a list.
pub(super) struct List<'a> {
    pub rows: Vec<Row<'a>>,
    /// Whether one pair of brackets holds them all, which makes them one board.
    pub is_nested: bool,
    /// The text above the line on which it starts.
    pub above: &'a str,
}

/// The list in the file, if it holds one.
pub(super) fn list(source: Source<'_>) -> Result<Option<List<'_>>> {
    for line in content_lines(source.0).take(MAX_TITLE_LINES) {
        let above = source.before(line);
        if line.starts_with('{') {
            let objects = serde_json::Deserializer::from_str(source.onward_from(line));
            if objects.into_iter::<IgnoredAny>().take(2).flatten().count() == 2 {
                return Err(source.error(line, format_args!("there are several objects: {APART}")));
            }
            let board = source.json::<Report>(line)?.board.map(RawValue::get);
            let rest = board.filter(|board| board.starts_with('[')).ok_or_else(|| {
                source.error(line, "the object has no \"board\" field that is a list of rows")
            })?;
            let rows = Scanner { source, rest }.list_of_rows()?;
            return Ok(Some(List { rows, is_nested: true, above }));
        }
        let (lead, list) = line.split_at(line.find('[').unwrap_or(line.len()));
        let is_named = lead.contains(char::is_alphabetic);
        let opens = list.starts_with("[[") || lead.trim_end().ends_with(['=', '(']);
        if !list.is_empty() && (lead.is_empty() || (is_named && opens)) {
            return Scanner { source, rest: source.onward_from(list) }.whole_file(above).map(Some);
        }
        if !is_named {
            break;
        }
    }
    Ok(None)
}

struct Scanner<'a> {
    source: Source<'a>,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Reads a list of rows, or one list a line, and checks that no more cells follow.
    fn whole_file(mut self, above: &'a str) -> Result<List<'a>> {
        let mut inside = Self { rest: &self.rest[1..], ..self };
        let is_nested = match inside.next_item() {
            Some('[' | ']') => true,
            Some(quote @ ('"' | '\'')) => {
                let first = inside.enclosed(quote)?;
                inside.rest = inside.rest.split_once(']').map_or("", |(_, after)| after);
                Row::packed(first).width() > 1 && inside.next_item() != Some('[')
            }
            _ => false,
        };
        let rows = if is_nested { self.list_of_rows()? } else { self.run_of_rows()? };
        let is_numpy_ending = |line: &str| {
            let line = line.trim_start_matches(is_separator);
            let starts = [")", "dtype=", "shape="].iter().any(|start| line.starts_with(start));
            starts && !line.contains('[')
        };
        match content_lines(self.rest).find(|line| !is_numpy_ending(line)) {
            Some(extra) if is_nested && extra.contains('[') => {
                Err(self.source.error(extra, format_args!("a second board starts here: {APART}")))
            }
            Some(extra) => Err(self.unexpected(extra, "the end of the file")),
            None => Ok(List { rows, is_nested, above }),
        }
    }

    fn list_of_rows(&mut self) -> Result<Vec<Row<'a>>> {
        let start = self.rest;
        self.rest = &start[1..];
        let rows = self.run_of_rows()?;
        match self.next_item() {
            Some(']') => self.rest = &self.rest[1..],
            Some(_) => return Err(self.unexpected(self.rest, "a row in brackets")),
            None => return Err(self.source.error(start, "this [ is never closed")),
        }
        Ok(rows)
    }

    /// Reads rows, each a list or a string, for as long as they come.
    fn run_of_rows(&mut self) -> Result<Vec<Row<'a>>> {
        let mut rows = Vec::new();
        while rows.len() <= Board::MAX_SIDE {
            rows.push(match self.next_item() {
                Some('[') => Row::separated(self.enclosed(']')?),
                Some(quote @ ('"' | '\'')) => Row::either(self.enclosed(quote)?),
                _ => return Ok(rows),
            });
        }
        let message = format_args!("the board is past the limit of {} rows", Board::MAX_SIDE);
        Err(self.source.error(self.rest, message))
    }

    /// Takes the text between the opening mark that comes next and `close`.
    fn enclosed(&mut self, close: char) -> Result<&'a str> {
        let (open, inside) = self.rest.split_at(1);
        let Some(end) = inside.find([close, '[']) else {
            return Err(self.source.error(open, format_args!("this {open} is never closed")));
        };
        if inside[end..].starts_with('[') {
            let message = "the lists are nested too deeply: a board is a list of rows of cells";
            return Err(self.source.error(&inside[end..], message));
        }
        self.rest = &inside[end + 1..];
        Ok(&inside[..end])
    }

    /// Skips separators and comments, and peeks at what follows.
    fn next_item(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start_matches(is_separator);
            if !self.rest.starts_with('#') && !self.rest.starts_with("//") {
                return self.rest.chars().next();
            }
            self.rest = self.rest.trim_start_matches(|next| next != '\n' && next != '\r');
        }
    }

    fn unexpected(&self, found: &str, expected: &str) -> crate::Error {
        if found.starts_with("...") {
            return self
                .source
                .error(found, "\"...\" hides rows: save the array with numpy.savetxt");
        }
        self.source.error(found, format_args!("expected {expected}, found {}", quoted(found)))
    }
}

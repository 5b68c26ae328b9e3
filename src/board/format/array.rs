//! Boards written as nested lists: JSON, Python, LeetCode, and numpy's printed forms.

use serde::de::IgnoredAny;

use super::labels::MAX_TITLE_LINES;
use super::row::Row;
use super::text::{Source, content_lines, is_separator, quoted};
use crate::Result;
use crate::board::Board;

/// The rows of the board and the text above their list, or `None` if the file holds no list.
pub(super) fn rows(source: Source<'_>) -> Result<Option<(Vec<Row<'_>>, &str)>> {
    for line in content_lines(source.0).take(MAX_TITLE_LINES) {
        if line.starts_with('{') {
            source.json::<IgnoredAny>(line)?;
            let list = board_field(source.onward_from(line)).ok_or_else(|| {
                source.error(line, "the object has no \"board\" field that is a list of rows")
            })?;
            return Ok(Some((Scanner { source, rest: list }.list_of_rows()?, source.before(line))));
        }
        let (lead, list) = line.split_at(line.find('[').unwrap_or(line.len()));
        let is_named = lead.contains(char::is_alphabetic);
        let opens = list.starts_with("[[") || lead.trim_end().ends_with(['=', '(']);
        if !list.is_empty() && (lead.is_empty() || (is_named && opens)) {
            let rows = Scanner { source, rest: source.onward_from(list) }.whole_file()?;
            return Ok(Some((rows, source.before(line))));
        }
        if !is_named {
            break;
        }
    }
    Ok(None)
}

/// The text from the list under the key `board` onward, in a valid JSON object.
fn board_field(object: &str) -> Option<&str> {
    let (mut depth, mut rest) = (0, object);
    loop {
        rest = &rest[rest.find(['"', '{', '}'])?..];
        if !rest.starts_with('"') {
            depth += if rest.starts_with('{') { 1 } else { -1 };
            rest = &rest[1..];
            continue;
        }
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let string = strings.next()?.ok()?;
        rest = rest[strings.byte_offset()..].trim_start();
        if let Some(value) = rest.strip_prefix(':').filter(|_| depth == 1 && string == "board") {
            return Some(value.trim_start()).filter(|value| value.starts_with('['));
        }
    }
}

struct Scanner<'a> {
    source: Source<'a>,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Reads a list of rows, or one list a line, and checks that no more cells follow.
    fn whole_file(mut self) -> Result<Vec<Row<'a>>> {
        let start = self.rest;
        let mut inside = Self { rest: &start[1..], ..self };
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
        if !is_nested && rows.len() == 1 {
            return Err(self
                .source
                .error(start, "expected a list of rows, as in [[1, 2], [2, 1]]"));
        }
        let is_numpy_ending = |line: &str| {
            let line = line.trim_start_matches(is_separator);
            let starts = [")", "dtype=", "shape="].iter().any(|start| line.starts_with(start));
            starts && !line.contains('[')
        };
        match content_lines(self.rest).find(|line| !is_numpy_ending(line)) {
            Some(extra) => Err(self.unexpected(extra, "the end of the file")),
            None => Ok(rows),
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
                Some(quote @ ('"' | '\'')) => match self.enclosed(quote)? {
                    text if text.contains(is_separator) => Row::separated(text),
                    text => Row::packed(text),
                },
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
            if !self.rest.starts_with('#') {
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

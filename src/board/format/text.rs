//! A file's lines and comments, and the way from a piece of its text back to a line and column.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use crate::files::{self, find_byte};
use crate::{Error, Result};

/// Two bytes for each cell of the largest board.
const MAX_GIBIBYTES: u64 = 4;
/// Enough for the tallest board, with blank lines between its rows.
const MAX_LINES: usize = 1 << 26;

/// What may stand between cells, beside white space. In a row the first that is present does.
pub(super) const MARKS: [char; 3] = [';', ',', '|'];

/// Hands the file's text to `parse`, and puts the file's name on any error.
pub(super) fn read_text<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    files::read(path, |input| files::with_text(&read_bytes(path, input)?, parse))
}

/// All of `input`, which is the file at `path`.
pub(super) fn read_bytes(path: &Path, input: &mut dyn Read) -> Result<Vec<u8>> {
    files::read_within(path, input, MAX_GIBIBYTES, MAX_LINES, |start| {
        files::with_text(start, |_| Ok(()))
    })
}

/// The lines of `text`, whether they end in LF, CRLF or CR.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = find_byte(text, |byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    })
}

/// The lines that hold more than separators, a comment or a Markdown fence, without the comment.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text).filter_map(content)
}

pub(super) fn content(line: &str) -> Option<&str> {
    let content = split_comment(line).0.trim();
    let is_blank = content.chars().all(|character| is_separator(character) || character == '"');
    (!is_blank && !is_fence(content)).then_some(content)
}

/// Whether `line` is three backticks, perhaps with the name of a language.
fn is_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|rest| {
        let label = rest.trim_start_matches('`').trim_matches(is_separator);
        // Anything else may be a row.
        ["", "CSV", "JSON"].contains(&label)
            || (label.starts_with(|first: char| first.is_alphabetic() || first == '{')
                && label.contains(char::is_lowercase))
    })
}

/// What comes before a line's comment, and the comment with its `#` or `//`.
///
/// A spreadsheet's error value starts no comment, or a whole row could vanish unseen.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    const ERRORS: [&str; 8] =
        ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];
    let is_error = |rest: &str| {
        (rest.starts_with("##") && rest.trim_start_matches('#').starts_with([',', ';', '\t']))
            || ERRORS.iter().any(|error| rest.starts_with(error))
    };
    let end = line.find('#').filter(|&hash| !is_error(&line[hash..])).unwrap_or(line.len());
    // One byte is found far faster than two.
    let slashes =
        line[..end].find('/').and_then(|first| Some(first + line[first..end].find("//")?));
    line.split_at(slashes.unwrap_or(end))
}

/// A line's comment, without its mark.
pub(super) fn comment_of(line: &str) -> Option<&str> {
    let (before, marked) = split_comment(line);
    let comment = marked.trim_start_matches(marked.chars().next()?);
    // A spreadsheet quotes a comment that holds a comma.
    let quoted = comment.rsplit_once('"').filter(|_| before.ends_with('"'));
    Some(quoted.map_or(comment, |(inside, _)| inside).trim())
}

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || MARKS.contains(&character)
}

/// A user's text in quotes, cut short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(24) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The whole text of a file. Parsers pass slices of it around, and only an error pays for finding
/// a slice's line and column.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    fn offset(self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.0.as_ptr().addr()
    }

    /// The text from the start of `piece` to the end of the file.
    pub fn onward_from(self, piece: &str) -> &'a str {
        &self.0[self.offset(piece)..]
    }

    /// The text from the start of the file up to `piece`.
    pub fn before(self, piece: &str) -> &'a str {
        &self.0[..self.offset(piece)]
    }

    /// The whole lines that lie between two pieces.
    pub fn lines_between(
        self,
        above: &str,
        below: &str,
    ) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let between = &self.0[self.offset(above) + above.len()..self.offset(below)];
        lines(between.trim_end_matches(|last| last != '\n' && last != '\r')).skip(1)
    }

    /// Whether a space or a tab comes just before `piece`.
    pub fn is_indented(self, piece: &str) -> bool {
        self.before(piece).ends_with([' ', '\t'])
    }

    /// An input error at the start of `piece`, which is a slice of this text.
    pub fn error(self, piece: &str, message: impl Display) -> Error {
        files::error_after(self.before(piece), message)
    }

    /// Parses the JSON that runs from `piece` to the end of the file.
    pub fn json<T: serde::Deserialize<'a>>(self, piece: &str) -> Result<T> {
        let json = self.onward_from(piece);
        serde_json::from_str(json).map_err(|error| {
            let line = json.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(json);
            let place = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            self.error(place, &cause[..cause.floor_char_boundary(120)])
        })
    }
}

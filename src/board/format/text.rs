//! A file's lines and comments, and the way from a piece of its text back to a line and column.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use crate::files::{self, find_byte};
use crate::{Error, Result};

/// The largest file that is read: two bytes for each cell of the largest board.
const MAX_FILE_BYTES: u64 = 1 << 32;
/// Enough for the tallest board, with blank lines between its rows.
const MAX_LINES: usize = 1 << 26;
/// How much is read at a time. The first chunk must look like text.
const CHUNK_BYTES: u64 = 1 << 16;

/// What may stand between cells, beside white space. In a row the first that is present does.
pub(super) const MARKS: [char; 3] = [';', ',', '|'];

/// Hands the file's text to `parse`, and puts the file's name on any error.
pub(super) fn read_text<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let too_large = || Error::input("the file is past the limit of 4 GiB");
    files::read(path, |input| {
        if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        input.take(CHUNK_BYTES).read_to_end(&mut bytes)?;
        files::with_text(&bytes, |_| Ok(()))?;
        // A pipe has no size to check first, and may have no end.
        let mut line_ends = 0;
        while let added @ 1.. = input.take(CHUNK_BYTES).read_to_end(&mut bytes)? {
            line_ends += bytes[bytes.len() - added..].iter().filter(|&&byte| byte == b'\n').count();
            if line_ends > MAX_LINES {
                return Err(Error::input(format!(
                    "the file is past the limit of {MAX_LINES} lines"
                )));
            }
            if bytes.len() as u64 > MAX_FILE_BYTES {
                return Err(too_large());
            }
        }
        files::with_text(&bytes, parse)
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
    lines(text)
        .map(|line| without_comment(line).trim())
        .filter(|line| fence_label(line).is_none() && !is_blank(line))
}

/// The name of a language, or nothing, that follows the backticks of a Markdown fence.
pub(super) fn fence_label(line: &str) -> Option<&str> {
    let label = line.strip_prefix("```")?.trim_start_matches('`').trim_matches(is_separator);
    (label.is_empty()
        || label.starts_with(|first: char| first.is_ascii_alphabetic() || first == '{'))
    .then_some(label)
}

pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|character| is_separator(character) || character == '"')
}

/// A spreadsheet's error value starts no comment, or a whole row could vanish unseen.
pub(super) fn without_comment(line: &str) -> &str {
    const ERRORS: [&str; 8] =
        ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!", "SPILL!"];
    let is_overflow = |rest: &str| {
        rest.starts_with('#') && rest.trim_start_matches('#').starts_with([',', ';', '\t'])
    };
    match line.split_once('#') {
        Some((_, rest))
            if is_overflow(rest) || ERRORS.iter().any(|error| rest.starts_with(error)) =>
        {
            line
        }
        Some((content, _)) => content,
        None => line,
    }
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

    /// Whether a space or a tab comes just before `piece`.
    pub fn is_indented(self, piece: &str) -> bool {
        self.before(piece).ends_with([' ', '\t'])
    }

    /// An input error at the start of `piece`, which is a slice of this text.
    pub fn error(self, piece: &str, message: impl Display) -> Error {
        files::error_after(self.before(piece), message)
    }

    /// Parses the JSON that runs from `piece` to the end of the file.
    pub fn json<T: serde::de::DeserializeOwned>(self, piece: &str) -> Result<T> {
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

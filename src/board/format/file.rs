//! A board together with what its file says about it.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use super::notation::{Notation, is_symbol};
use super::reader::read_board;
use super::text::{Source, content_lines, decode_text, is_separator, lines, quoted, read_text};
use super::writer::Writer;
use crate::board::{Board, Tile};
use crate::{Error, Result, files};

/// The newest `# format:` that can be read.
const FORMAT_VERSION: u64 = 2;

/// The size of a board, as a `# shape:` line states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    fn parse(text: &str) -> Option<Self> {
        let (rows, columns) = text.split_once('x')?;
        let side = |text: &str| text.trim().parse::<u32>().ok().map(|side| side as usize);
        Some(Self { rows: side(rows)?, columns: side(columns)? })
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// A board, the comments above it, and the way in which its file spells colours.
///
/// A comment of the form `# key: value` is metadata. Letters and emoji are numbered from 1 in
/// sorted order, and are written back as they were read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    /// The board. Replace it to write another in the same notation.
    pub board: Board,
    comments: Vec<String>,
    notation: Notation,
}

impl BoardFile {
    /// A file that holds `board`, in numbers, and no metadata.
    pub fn new(board: Board) -> Self {
        Self { board, comments: Vec::new(), notation: Notation::default() }
    }

    /// Reads a board in any supported form. The path `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        read_text(path, Self::from_text)
    }

    /// As [`Self::read`], from a file's contents.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::from_text(&decode_text(bytes.to_vec())?)
    }

    fn from_text(text: &str) -> Result<Self> {
        let source = Source(text);
        let (mut comments, mut shape, mut alphabet) = (Vec::new(), None, Vec::new());
        for comment in leading_comments(text) {
            let (key, value) = split_metadata(comment).unwrap_or_default();
            let value = value.trim_end_matches(is_separator);
            let symbols = || value.split_whitespace();
            match key {
                "format" if value.parse().is_ok_and(|version: u64| version > FORMAT_VERSION) => {
                    let message = format_args!("format {value} needs a newer match3");
                    return Err(source.error(value, message));
                }
                "shape" if Shape::parse(value).is_some() => shape = Shape::parse(value),
                "alphabet" if symbols().all(is_symbol) => {
                    alphabet = symbols().collect();
                    if symbols().collect::<BTreeSet<_>>().len() < alphabet.len() {
                        return Err(source.error(value, "the alphabet repeats a symbol"));
                    }
                }
                _ => comments.push(comment.into()),
            }
        }
        let (board, notation) = read_board(source, shape, &alphabet)?;
        comments.extend(game_of_report(source).map(|game| format!("game: {game}")));
        Ok(Self { board, comments, notation })
    }

    /// The value of the line `# key: value`, if there is one. Fails if it is no `T`, or if two such
    /// lines disagree.
    pub fn metadata<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let mut values = self.comments.iter().filter_map(|comment| value_of(comment, key));
        let Some(value) = values.next() else { return Ok(None) };
        if values.any(|other| other != value) {
            return Err(Error::input(format_args!("two `# {key}:` lines disagree")));
        }
        // A spreadsheet pads a comment to the width of the board.
        let parsed = value.parse().or_else(|_| value.trim_end_matches(is_separator).parse());
        parsed.map(Some).map_err(|_| {
            Error::input(format_args!("the line `# {key}:` has a bad value, {}", quoted(value)))
        })
    }

    /// Sets the line `# key: value`. Line breaks and other control characters become spaces.
    pub fn set_metadata(&mut self, key: &str, value: impl Display) {
        self.remove_metadata(key);
        self.comments.push(format!("{key}: {value}").replace(char::is_control, " ").trim().into());
    }

    pub(crate) fn remove_metadata(&mut self, key: &str) {
        self.comments.retain(|comment| value_of(comment, key).is_none());
    }

    /// As [`Self::set_metadata`], for a line that a reader of format 1 must not pass over.
    pub(crate) fn set_vital_metadata(&mut self, key: &str, value: impl Display) {
        self.remove_metadata("format");
        self.comments.insert(0, format!("format: {FORMAT_VERSION}"));
        self.set_metadata(key, value);
    }

    /// The comments above the board, metadata included, without their `#`.
    pub(crate) fn comments(&self) -> &[String] {
        &self.comments
    }

    /// The letters or emoji of colours 1, 2 and so on. There are none if colours are numbers.
    pub(crate) fn alphabet(&self) -> &[String] {
        &self.notation.alphabet
    }

    /// Spells tiles as [`Self::write_to`] would.
    pub(crate) fn speller(&self) -> impl Fn(Tile) -> String + use<> {
        let notation = Writer::new(&self.board, &self.notation).notation;
        move |tile| notation.spell(tile)
    }

    /// Writes the comments and the board, as text that reads back the same.
    pub fn write_to(&self, out: &mut dyn Write) -> Result<()> {
        for comment in &self.comments {
            writeln!(out, "# {comment}")?;
        }
        let writer = Writer::new(&self.board, &self.notation);
        let alphabet = &writer.notation.alphabet;
        let is_implied = || alphabet.is_sorted() && self.board.colours().len() == alphabet.len();
        if !alphabet.is_empty() && !is_implied() {
            writeln!(out, "# alphabet: {}", alphabet.join(" "))?;
        }
        writer.write(out)
    }

    /// Writes the board alone.
    pub(crate) fn write_board(&self, out: &mut dyn Write) -> Result<()> {
        Writer::new(&self.board, &self.notation).write(out)
    }

    /// Writes a file, whole or not at all. The path `-` is standard output.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, |out| self.write_to(out))
    }
}

/// Reads any form that [`BoardFile`] does.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(BoardFile::parse(text.as_bytes())?.board)
    }
}

/// The `game` of a JSON object, which stands for a `# game:` line.
fn game_of_report(source: Source) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Report {
        game: String,
    }
    let object = content_lines(source.0).next().filter(|line| line.starts_with('{'))?;
    Some(source.json::<Report>(object).ok()?.game.replace(char::is_control, " "))
}

/// The comments before the first line that holds anything else.
fn leading_comments(text: &str) -> impl Iterator<Item = &str> {
    lines(text).take_while(|line| content_lines(line).next().is_none()).filter_map(|line| {
        let (before, comment) = line.split_once('#')?;
        // A spreadsheet quotes a comment that holds a comma.
        let quoted = comment.rsplit_once('"').filter(|_| before.ends_with('"'));
        Some(quoted.map_or(comment, |(inside, _)| inside).trim())
    })
}

fn split_metadata(comment: &str) -> Option<(&str, &str)> {
    comment.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
}

fn value_of<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    split_metadata(comment).filter(|(found, _)| *found == key).map(|(_, value)| value)
}

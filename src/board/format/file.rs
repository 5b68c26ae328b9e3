//! A board together with what its file says about it.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use super::metadata::{
    Dialect, FORMAT_VERSION, STAGGERED_GAME, Stated, parts_in, value_of, values,
};
use super::notation::{Notation, is_symbol};
use super::reader::read_board;
use super::text::{Source, is_separator, quoted, read_text};
use super::writer::{Writer, staggered_comment};
use crate::board::{Board, Part, PartTable, Special, Tile};
use crate::{Error, Result, files};

/// A board, the comments above it, and the way in which its file spells colours.
///
/// A comment of the form `# key: value` is metadata. Letters and emoji are numbered from 1 in
/// sorted order, unless `# alphabet:` lists the colours, which may then be words or start from 0.
/// They are written back as they were read.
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
        Self::read_for(path, &Dialect::default())
    }

    /// As [`Self::read`], for a level's game and parts.
    pub(crate) fn read_for(path: &Path, dialect: &Dialect) -> Result<Self> {
        read_text(path, |text| Self::from_text(text, dialect))
    }

    /// As [`Self::read`], from a file's contents.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_for(bytes, &Dialect::default())
    }

    /// As [`Self::parse`], for a level's game and parts.
    pub(crate) fn parse_for(bytes: &[u8], dialect: &Dialect) -> Result<Self> {
        files::with_text(bytes, |text| Self::from_text(text, dialect))
    }

    fn from_text(text: &str, dialect: &Dialect) -> Result<Self> {
        let stated = Stated::read(Source(text), dialect)?;
        let (board, notation) = read_board(Source(text), &stated)?;
        Ok(Self { board, comments: stated.comments, notation })
    }

    /// The value of the line `# key: value`, in which the key may have any letter case. Fails if it
    /// is no `T`, or if two such lines disagree.
    pub fn metadata<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        // A spreadsheet pads a comment to the width of the board.
        let parse =
            |value: &str| value.parse().or_else(|_| value.trim_end_matches(is_separator).parse());
        // Such as `# Target: beat my record`.
        let is_remark = |comment: &str, value: &str| {
            let is_prose = value.contains(' ') && !value.contains(char::is_numeric);
            is_prose && !comment.starts_with(key) && parse(value).is_err()
        };
        let mut stated = (self.comments.iter()).filter_map(|comment| {
            value_of(comment, key).filter(|value| !is_remark(comment, value))
        });
        let Some(value) = stated.next() else { return Ok(None) };
        if stated.any(|other| other != value) {
            return Err(Error::input(format_args!("two `# {key}:` lines disagree")));
        }
        parse(value).map(Some).map_err(|_| {
            Error::input(format_args!("the line `# {key}:` has a bad value, {}", quoted(value)))
        })
    }

    /// The text after `# key:` on each such line.
    pub(crate) fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        values(&self.comments, key)
    }

    /// The parts that the file defines.
    pub(crate) fn parts(&self) -> Result<Option<PartTable>> {
        parts_in(&self.comments).map_err(Error::input)
    }

    pub(crate) fn is_format_2(&self) -> bool {
        self.values("format").any(|value| value == "2")
    }

    /// Sets the line `# key: value`. Line breaks and other control characters become spaces.
    pub fn set_metadata(&mut self, key: &str, value: impl Display) {
        self.remove_metadata(key);
        self.add_metadata(key, value);
    }

    /// As [`Self::set_metadata`], beside any remark that has the same key.
    pub(crate) fn add_metadata(&mut self, key: &str, value: impl Display) {
        self.comments.push(format!("{key}: {value}").replace(char::is_control, " ").trim().into());
    }

    pub(crate) fn remove_metadata(&mut self, key: &str) {
        self.comments.retain(|comment| value_of(comment, key).is_none());
    }

    /// As [`Self::set_metadata`], for a line that a reader of format 1 must not pass over.
    pub(crate) fn set_vital_metadata(&mut self, key: &str, value: impl Display) {
        self.set_format_2();
        self.set_metadata(key, value);
    }

    pub(crate) fn set_format_2(&mut self) {
        self.remove_metadata("format");
        self.comments.insert(0, format!("format: {FORMAT_VERSION}"));
    }

    /// The comments above the board, metadata included, without their `#`.
    pub(crate) fn comments(&self) -> &[String] {
        &self.comments
    }

    /// The names of colours 1, 2 and so on. There are none if colours are plain numbers.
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
        let writer = Writer::new(&self.board, &self.notation);
        let has_new_names = writer.notation.needs_format_2();
        let is_new = |tile| match tile {
            Tile::Special(_, special) => {
                matches!(special, Special::StripedRising | Special::StripedFalling)
            }
            _ => ![Tile::ColourBomb, Tile::Hole, Part::BLOCKER.into()].contains(&tile),
        };
        let is_staggered = self.board.is_staggered();
        let needs_format_2 =
            has_new_names || is_staggered || self.board.unusual_tiles().any(is_new);
        let is_kept = |comment: &&String| !needs_format_2 || value_of(comment, "format").is_none();
        let mut comments: Vec<String> = self.comments.iter().filter(is_kept).cloned().collect();
        let alphabet = &writer.notation.alphabet;
        let is_implied = || alphabet.is_sorted() && self.board.colours().len() == alphabet.len();
        if needs_format_2 {
            comments.insert(0, format!("format: {FORMAT_VERSION}"));
        }
        if is_staggered
            && !self.values("game").any(|game| game.eq_ignore_ascii_case(STAGGERED_GAME))
        {
            comments.push(staggered_comment());
        }
        if has_new_names || (alphabet.first().is_some_and(|name| is_symbol(name)) && !is_implied())
        {
            comments.push(format!("alphabet: {}", alphabet.join(" ")));
        }
        writer.write(&comments, out)
    }

    /// Writes the board alone, but for an alphabet without which it would be misread.
    pub(crate) fn write_board(&self, out: &mut dyn Write) -> Result<()> {
        let writer = Writer::new(&self.board, &self.notation);
        let mut comments = Vec::new();
        if writer.notation.needs_format_2() {
            comments.push(format!("format: {FORMAT_VERSION}"));
            comments.push(format!("alphabet: {}", writer.notation.alphabet.join(" ")));
        }
        writer.write(&comments, out)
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
        BoardFile::parse(text.as_bytes()).map(|file| file.board)
    }
}

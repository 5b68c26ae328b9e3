//! A board together with what its file says about it.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use super::alphabet::Alphabet;
use super::doubts::{Doubts, Kind};
use super::notation::{Notation, is_symbol};
use super::reader::read_board;
use super::text::{Source, content_lines, is_separator, lines, quoted, read_text};
use super::writer::{Writer, staggered_comment};
use crate::board::{Board, BoardSize, Lattice, Special, Tile};
use crate::{Error, Result, files};

/// The newest `# format:` that can be read.
const FORMAT_VERSION: u64 = 2;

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
    warnings: Vec<String>,
}

impl BoardFile {
    /// A file that holds `board`, in numbers, and no metadata.
    pub fn new(board: Board) -> Self {
        Self { board, comments: Vec::new(), notation: Notation::default(), warnings: Vec::new() }
    }

    /// Reads a board in any supported form. The path `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_on(path, None)
    }

    /// As [`Self::read`], for a game on this lattice, whichever game the file names.
    pub(crate) fn read_on(path: &Path, lattice: Option<Lattice>) -> Result<Self> {
        read_text(path, |text| Self::from_text(text, lattice))
    }

    /// As [`Self::read`], from a file's contents.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_on(bytes, None)
    }

    /// As [`Self::parse`], for a game on this lattice.
    pub(crate) fn parse_on(bytes: &[u8], lattice: Option<Lattice>) -> Result<Self> {
        files::with_text(bytes, |text| Self::from_text(text, lattice))
    }

    /// What reading left out although it could be a row or a column, such as a title as wide as
    /// the board. Each is one line that names the place, and should be shown to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn from_text(text: &str, lattice: Option<Lattice>) -> Result<Self> {
        let (file, doubts) = Self::with_doubts(Source(text), lattice)?;
        Ok(Self { warnings: doubts.warnings(file.board.size()), ..file })
    }

    fn with_doubts(source: Source<'_>, lattice: Option<Lattice>) -> Result<(Self, Doubts<'_>)> {
        let (mut comments, mut shape, mut format) = (Vec::new(), None, 1);
        let mut listed = None;
        for comment in leading_comments(source.0) {
            let (key, value) = split_metadata(comment).unwrap_or_default();
            let value = value.trim_end_matches(is_separator);
            if key == "format" {
                format = value.parse().unwrap_or(format);
            }
            match key {
                "format" if format > FORMAT_VERSION => {
                    let message = format_args!("format {value} needs a newer match3");
                    return Err(source.error(value, message));
                }
                "shape" if parse_shape(value).is_some() => shape = parse_shape(value),
                "alphabet" => listed = Some(value),
                _ => comments.push(comment.into()),
            }
        }
        let (mut alphabet, mut doubts) = (Alphabet::default(), Doubts::new(source));
        if let Some(value) = listed {
            match Alphabet::parse(source, value, format > 1)? {
                Some(stated) => alphabet = stated,
                None => doubts.add(value, Kind::Alphabet),
            }
        }
        late_metadata(source).for_each(|line| doubts.add(line, Kind::LateMetadata));
        comments.extend(rules_of_report(source));
        let names_bubbles = |comment: &String| {
            let game = value_of(comment, "game").unwrap_or_default().trim_end_matches(is_separator);
            game.eq_ignore_ascii_case(Lattice::STAGGERED_GAME)
        };
        let own =
            if comments.iter().any(names_bubbles) { Lattice::Staggered } else { Lattice::Square };
        let (board, notation) =
            read_board(source, shape, lattice.unwrap_or(own), &alphabet, &mut doubts)?;
        Ok((Self { board, comments, notation, warnings: Vec::new() }, doubts))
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

    pub(crate) fn is_format_2(&self) -> bool {
        self.metadata("format") == Ok(Some(2))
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
        let is_new = |tile| {
            matches!(tile, Tile::Layered(_) | Tile::Chocolate | Tile::Ingredient | Tile::Locked(_))
                || matches!(
                    tile,
                    Tile::Special(_, Special::StripedRising | Special::StripedFalling)
                )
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
        if is_staggered && self.metadata::<String>("game") == Ok(None) {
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

/// Reads any form that [`BoardFile`] does, but refuses whatever would earn a
/// [warning](BoardFile::warnings).
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(text, None)
    }
}

impl Board {
    /// As [`str::parse`], for a game on this lattice.
    pub(crate) fn parse_on(text: &str, lattice: Option<Lattice>) -> Result<Self> {
        files::with_text(text.as_bytes(), |text| {
            let (file, doubts) = BoardFile::with_doubts(Source(text), lattice)?;
            doubts.refusal(file.board.size()).map_or(Ok(file.board), Err)
        })
    }
}

/// The `game` and `crush` of a JSON object, as the comments that they stand for.
fn rules_of_report(source: Source) -> Vec<String> {
    #[derive(Default, serde::Deserialize)]
    struct Report {
        game: Option<serde_json::Value>,
        crush: Option<serde_json::Value>,
    }
    let object = content_lines(source.0).next().filter(|line| line.starts_with('{'));
    let Report { game, crush } =
        object.and_then(|object| source.json(object).ok()).unwrap_or_default();
    let comment = |(key, value): (&str, Option<serde_json::Value>)| {
        Some(format!("{key}: {}", value?.as_str()?.replace(char::is_control, " ")))
    };
    [("game", game), ("crush", crush)].into_iter().filter_map(comment).collect()
}

/// The lines that would change how a board is read or played, were they not under a title or a row.
fn late_metadata(source: Source<'_>) -> impl Iterator<Item = &str> {
    let rest = content_lines(source.0).next().map_or("", |first| source.onward_from(first));
    let is_vital = |comment: &&str| {
        ["alphabet:", "game:", "crush:", "resume:"]
            .iter()
            .any(|key| comment.trim_start().starts_with(key))
    };
    rest.split('#').skip(1).filter(is_vital)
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

fn parse_shape(text: &str) -> Option<BoardSize> {
    let (rows, columns) = text.split_once('x')?;
    let side = |text: &str| text.trim().parse::<u32>().ok().map(|side| side as usize);
    Some(BoardSize { rows: side(rows)?, columns: side(columns)? })
}

fn split_metadata(comment: &str) -> Option<(&str, &str)> {
    comment.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
}

fn value_of<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    split_metadata(comment).filter(|(found, _)| *found == key).map(|(_, value)| value)
}

//! The comments of the form `# key: value`, and what they say about reading the rows.

use super::alphabet::Alphabet;
use super::array::Report;
use super::text::{Source, comment_of, content, is_separator, lines, quoted};
use crate::board::{BoardSize, PartTable};
use crate::{Error, Result};

/// The newest `# format:` that can be read.
pub(super) const FORMAT_VERSION: u64 = 2;
/// The game whose rows are staggered.
pub(super) const STAGGERED_GAME: &str = "bubble";
/// The game whose players write a whole board on one line.
pub(super) const ONE_LINE_GAME: &str = "drag";

/// The keys that decide how a board is read or played. They count wherever they stand.
const KEYS: [&str; 9] =
    ["alphabet", "game", "crush", "swaps", "target", "lemon", "resume", "shape", "format"];

/// What a reader is told from outside the file.
#[derive(Default)]
pub(crate) struct Dialect {
    /// This takes the place of any game that the file names.
    pub game: Option<&'static str>,
    /// These serve unless the file has a `# parts:` line.
    pub parts: PartTable,
}

/// What a file's comments state.
#[derive(Default)]
pub(super) struct Stated<'a> {
    /// Those that stand at the top or have one of the [`KEYS`], but for the shape and the alphabet.
    pub comments: Vec<String>,
    pub shape: Option<BoardSize>,
    pub alphabet: Alphabet<'a>,
    pub is_staggered: bool,
    pub is_one_line_game: bool,
}

impl<'a> Stated<'a> {
    pub fn read(source: Source<'a>, dialect: &Dialect) -> Result<Self> {
        let (mut stated, mut names, mut is_at_top) = (Self::default(), None, true);
        let is_newer = |format: &&str| format.parse().unwrap_or(0) > FORMAT_VERSION;
        for line in lines(source.0) {
            let content = content(line).unwrap_or_default();
            if content.starts_with('{') {
                let Report { game, crush, parts, .. } = source.json(content).unwrap_or_default();
                stated.comments.extend(parts.is_object().then(|| format!("parts: {parts}")));
                for (key, value) in [("game", game), ("crush", crush)] {
                    let value = value.as_str().map(|value| value.replace(char::is_control, " "));
                    stated.comments.extend(value.map(|value| format!("{key}: {value}")));
                }
                break;
            }
            // It would be dropped as a title.
            if has_key(content) && !content.contains(['[', '(']) {
                return Err(source.error(content, "this looks like metadata: put # before it"));
            }
            is_at_top &= content.is_empty();
            let Some(comment) = comment_of(line) else { continue };
            let value = |key| Some(value_of(comment, key)?.trim_end_matches(is_separator));
            let refuse = |fault: &str| Err(source.error(comment, fault));
            if let Some(newer) = value("format").filter(is_newer) {
                return Err(source.error(newer, format!("format {newer} needs a newer match3")));
            } else if let Some(text) = value("shape").filter(|it| is_size(it)) {
                let shape = parse_shape(source, text)?;
                if *stated.shape.get_or_insert(shape) != shape {
                    return refuse("two `# shape:` lines disagree");
                }
            } else if let Some(text) = value("alphabet") {
                if *names.get_or_insert(text) != text {
                    return refuse("two `# alphabet:` lines disagree");
                }
                stated.alphabet = Alphabet::parse(source, text)?;
            } else if is_at_top || has_key(comment) || value("parts").is_some_and(is_table) {
                stated.comments.push(comment.into());
            }
        }
        let is_game = |name: &str| match dialect.game {
            Some(game) => game == name,
            None => values(&stated.comments, "game").any(|own| own.eq_ignore_ascii_case(name)),
        };
        let (is_staggered, is_one_line_game) = (is_game(STAGGERED_GAME), is_game(ONE_LINE_GAME));
        let parts = parts_in(&stated.comments).map_err(Error::input)?;
        stated.alphabet.parts = parts.unwrap_or_else(|| dialect.parts.clone());
        Ok(Self { is_staggered, is_one_line_game, ..stated })
    }

    /// The cells of each row in turn, on a board of so many `columns`.
    pub fn widths(&self, columns: usize) -> impl Iterator<Item = usize> + use<> {
        [columns, columns.saturating_sub(self.is_staggered.into())].into_iter().cycle()
    }
}

/// Any other value of `# parts:` is a remark.
fn is_table(value: &str) -> bool {
    value.starts_with("{\"")
}

/// The table in the line `# parts:`.
pub(super) fn parts_in(comments: &[String]) -> Result<Option<PartTable>, String> {
    let mut tables = values(comments, "parts").filter(|value| is_table(value));
    let Some(table) = tables.next() else { return Ok(None) };
    if tables.any(|other| other != table) {
        return Err("two `# parts:` lines disagree".into());
    }
    PartTable::from_json(table).map(Some).map_err(|why| format!("the line `# parts:`: {why:.200}"))
}

/// The text after `key:` in each such comment. A spreadsheet pads it to the width of the board.
pub(super) fn values<'a>(comments: &'a [String], key: &'a str) -> impl Iterator<Item = &'a str> {
    let values = comments.iter().filter_map(move |comment| value_of(comment, key));
    values.map(|value| value.trim_end_matches(is_separator))
}

pub(super) fn value_of<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let (found, rest) = comment.split_at_checked(key.len())?;
    let value = rest.trim_start().strip_prefix([':', '='])?;
    found.eq_ignore_ascii_case(key).then(|| value.trim())
}

/// Whether `comment` has one of the [`KEYS`].
pub(super) fn has_key(comment: &str) -> bool {
    KEYS.iter().any(|key| value_of(comment, key).is_some())
}

/// Whether a board's `text` has a line `# key:`.
pub(crate) fn states(text: &str, key: &str) -> bool {
    lines(text).filter_map(comment_of).any(|comment| value_of(comment, key).is_some())
}

/// Any other value is a remark, as in `# shape: 2 hearts`.
fn is_size(value: &str) -> bool {
    let word = value.split(|mark: char| !mark.is_alphabetic()).find(|word| !word.is_empty());
    value.trim_start_matches('(').starts_with(|first: char| first.is_ascii_digit())
        && word.is_none_or(|word| word.len() < 3)
}

fn parse_shape(source: Source, text: &str) -> Result<BoardSize> {
    let side = |text: &str| text.split([' ', '(', ')']).find(|it| !it.is_empty())?.parse().ok();
    let sides = text.split_once(['x', 'X', '×', ',']);
    let shape = sides.and_then(|(rows, columns)| side(rows).zip(side(columns)));
    let size = |(rows, columns): (u32, u32)| BoardSize { rows: rows as _, columns: columns as _ };
    shape.map(size).ok_or_else(|| {
        let found = quoted(text);
        source.error(text, format_args!("expected `# shape: ROWSxCOLUMNS`, found {found}"))
    })
}

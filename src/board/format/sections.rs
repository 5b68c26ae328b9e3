//! Cutting a file of several boards into the text of each.

use super::BoardFile;
use super::metadata::{Dialect, ONE_LINE_GAME, has_key, states};
use super::reader::is_whole_board;
use super::row::Row;
use super::text::{Source, comment_of, content, lines};
use crate::{Error, Result};

/// The text of one board of several.
pub(crate) struct Section<'a> {
    /// The number of its first line, from 1.
    pub line: usize,
    /// The comments that are set apart above all the boards, and so hold for each.
    shared: &'a str,
    pub text: &'a str,
}

impl Section<'_> {
    /// The board. An error counts lines from the section's first.
    pub fn read(&self, dialect: &Dialect) -> Result<BoardFile> {
        let text = match self.text.starts_with('{') {
            true => [self.shared, self.text].concat(),
            false => [self.text, self.shared].join("\n"),
        };
        let file = BoardFile::parse_for(text.as_bytes(), dialect).map_err(|error| {
            let message = error.to_string();
            match message.split_once(", ").filter(|_| lines(self.text).nth(1).is_none()) {
                Some((_line, rest)) => Error::input(rest),
                None => Error::input(format_args!("its {message}")),
            }
        })?;
        let is_cut_off = lines(self.text).nth(1).is_some() && !states(&text, "shape");
        if file.board.rows() == 1 && is_cut_off {
            let shape = file.board.size();
            let remedy = format_args!("remove the blank line, or put `# shape: {shape}` above it");
            return Err(Error::input(format_args!(
                "this row may belong to the next board: {remedy}"
            )));
        }
        Ok(file)
    }
}

/// The boards of a text: one on each line if each can hold one, and otherwise between blank lines.
pub(crate) fn sections<'a>(text: &'a str, game: Option<&str>) -> Result<Vec<Section<'a>>> {
    let source = Source(text);
    // Joined files may each have brought a byte-order mark, or the Ctrl-Z that ends a file in DOS.
    let is_padding = |mark: char| mark.is_whitespace() || matches!(mark, '\u{feff}' | '\x1a');
    let numbered = || (1..).zip(lines(text).map(|line| line.trim_matches(is_padding)));
    let rows = || numbered().filter(|(_, line)| content(line).is_some());
    let is_blank = |line: &str| content(line).is_none() && comment_of(line).is_none();
    let Some((first_row, _)) = rows().next() else { return Ok(Vec::new()) };
    let is_json =
        |line: &str| line.starts_with('{') || (line.starts_with("[[") && line.ends_with("]]"));
    let is_each_line = rows().any(|(_, line)| is_json(line))
        || (game == Some(ONE_LINE_GAME)
            && rows().all(|(_, line)| is_whole_board(Row::either(line))));
    let above = numbered().take(first_row).filter(|&(_, line)| is_blank(line) || is_each_line);
    let (skipped, shared) = above.last().map_or((0, ""), |(at, line)| (at, source.before(line)));
    if is_each_line {
        return Ok(rows().map(|(line, text)| Section { line, shared, text }).collect());
    }

    let mut sections: Vec<Section> = Vec::new();
    // The first line after a blank one since the last row, with its number.
    let mut opening: Option<(usize, &str)> = None;
    let (mut follows_blank, mut last_row, mut has_adjacent_rows) = (true, 0, false);
    for (number, line) in numbered().skip(skipped) {
        if std::mem::replace(&mut follows_blank, is_blank(line)) && !is_blank(line) {
            opening.get_or_insert((number, line));
        }
        if content(line).is_none() {
            continue;
        }
        // Rows that all stand alone are one board, double-spaced.
        let opens = |&(at, _): &(usize, _)| sections.is_empty() || has_adjacent_rows || at < number;
        if let Some((line, first)) = opening.take().filter(opens) {
            if let Some(Section { text, .. }) = sections.last_mut() {
                *text = &text[..text.len() - source.onward_from(first).len()];
            }
            sections.push(Section { line, shared, text: source.onward_from(first) });
            has_adjacent_rows = false;
        } else {
            has_adjacent_rows |= last_row + 1 == number;
        }
        last_row = number;
    }
    require_own_metadata(source, &sections).map(|()| sections)
}

/// Fails if only the first of several boards has metadata, which may then be meant for all.
fn require_own_metadata(source: Source, sections: &[Section]) -> Result<()> {
    let metadata =
        |at: usize| lines(sections[at].text).filter_map(comment_of).find(|it| has_key(it));
    let is_alone = sections.len() > 1 && (1..sections.len()).all(|at| metadata(at).is_none());
    let Some(line) = is_alone.then(|| metadata(0)).flatten() else { return Ok(()) };
    let message = "this line may be meant for the first board or for all: put a blank line under it \
                   for all, or give the others metadata of their own, such as `# game: swap`";
    Err(source.error(line, message))
}

//! Refusing rows that may be those of several boards.

use super::row::Row;
use super::text::{MARKS, Source, comment_of, lines};
use crate::Result;
use crate::board::BoardSize;

/// The remedy for several boards in one file.
pub(super) const APART: &str =
    "give each board a file of its own, or part them by blank lines for `search --batch`";

/// Fails if the `rows` may be those of several boards.
pub(super) fn require_one_board(source: Source, rows: &[Row]) -> Result<()> {
    let gap_above = |row: usize| source.lines_between(rows[row - 1].text, rows[row].text);
    // Even spacing parts nothing, unless its one gap is a row of blank cells.
    let spacing = match rows.len() {
        2 if gap_above(1).any(|line| line.starts_with(MARKS)) => 0,
        _ => (1..rows.len()).map(|row| gap_above(row).count()).min().unwrap_or(0),
    };
    let starts: Vec<usize> =
        (1..rows.len()).filter(|&row| gap_above(row).count() > spacing).collect();
    let Some(&second) = starts.first() else { return Ok(()) };

    // With no blank line, a comment is a remark on a row unless it looks like a board's heading.
    let is_evenly_cut = (1..).zip(&starts).all(|(part, &start)| start == part * second)
        && rows.len() == (starts.len() + 1) * second;
    let first_word = |line| comment_of(line)?.split_whitespace().next();
    let heading = lines(source.before(rows[0].text)).filter_map(first_word).last();
    let parts_boards = |&start: &usize| {
        is_evenly_cut
            || gap_above(start).any(|line| {
                comment_of(line).is_none() || (heading.is_some() && first_word(line) == heading)
            })
    };
    let Some(start) = starts.iter().copied().find(parts_boards) else { return Ok(()) };
    let whole = BoardSize { rows: rows.len(), columns: rows[0].width() };
    let message = format_args!(
        "the gap above this row may part two boards, or be an empty row: {APART}. For one board, \
         write . for an empty cell, or put `# shape: {whole}` at the top"
    );
    Err(source.error(rows[start].text, message))
}

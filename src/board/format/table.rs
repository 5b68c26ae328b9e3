//! Boards written one row a line.

use super::alphabet::Alphabet;
use super::doubts::{Doubts, Kind};
use super::labels;
use super::notation::parse_number;
use super::row::{Row, Separator, unquote};
use super::text::{Source, content_lines, is_separator};
use crate::Result;
use crate::board::{Board, BoardSize};
use crate::files::find_byte;

/// The rows of the board, without titles, column names or row numbers, and the line of column
/// names if it is certainly that.
pub(super) fn rows<'a>(
    source: Source<'a>,
    shape: Option<BoardSize>,
    alphabet: &Alphabet,
    doubts: &mut Doubts<'a>,
) -> Result<(Vec<Row<'a>>, Option<&'a str>)> {
    let most = Board::MAX_SIDE + labels::MAX_TITLE_LINES + 1;
    let lines: Vec<&str> = content_lines(source.0).map(unquote).take(most + 1).collect();
    if let Some(line) = lines.get(most) {
        let message = format_args!("the board is past the limit of {} rows", Board::MAX_SIDE);
        return Err(source.error(line, message));
    }
    if !alphabet.has_words && is_packed(source, &lines, shape)? {
        let mut rows = lines.into_iter().map(Row::packed).collect();
        labels::drop_packed_titles(source, &mut rows, shape)?;
        return Ok((rows, None));
    }
    let mut rows: Vec<Row> = lines.into_iter().map(Row::separated).collect();
    let margin = drop_margin(&mut rows);
    let dropped = labels::drop_labels(source, &mut rows, shape, alphabet)?;
    if shape.is_none() {
        margin.into_iter().for_each(|place| doubts.add(place, Kind::BlankColumn));
        dropped.doubtful_index.into_iter().for_each(|label| doubts.add(label, Kind::Index));
        doubts.find_blanks(&rows);
    }
    Ok((rows, dropped.certain_header))
}

/// The rows of a board whose rows differ in length, so that labels could not be told from cells.
pub(super) fn unlabelled_rows<'a>(source: Source<'a>, alphabet: &Alphabet) -> Vec<Row<'a>> {
    let lines = || content_lines(source.0).map(unquote).take(Board::MAX_SIDE + 1);
    let is_separated = alphabet.has_words || lines().any(|line| line.contains(is_separator));
    lines().map(if is_separated { Row::separated } else { Row::packed }).collect()
}

/// Whether each character is a cell. The last line decides, as no title can stand there.
fn is_packed(source: Source, lines: &[&str], shape: Option<BoardSize>) -> Result<bool> {
    let Some(&last) = lines.last() else { return Ok(false) };
    let is_number = |line: &&str| parse_number(line).is_some();
    if last.contains(is_separator) || shape.is_some_and(|shape| shape.columns == 1) {
        return Ok(false);
    }
    // A short last line under separated ones is a ragged row, and should be reported as that.
    let mut above = lines.iter().rev().skip(1).take(1);
    if above.any(|line| {
        line.contains(is_separator)
            && line.split(is_separator).all(|cell| cell.is_empty() || is_number(&cell))
    }) {
        return Ok(false);
    }
    // One column, from numpy.savetxt or with a sign.
    if is_number(&last) && find_byte(last, |byte| byte == b'+' || byte == b'-').is_some() {
        return Ok(false);
    }
    let is_decimal = |line: &&str| {
        is_number(line) && line.contains(".0") && line.trim_end_matches('0').ends_with('.')
    };
    if shape.is_none() && lines.iter().all(is_decimal) {
        let (rows, columns) = (lines.len(), last.len());
        return Err(source.error(
            lines[0],
            format_args!(
                "this is either one column of decimals or one character a cell: \
                 put `# shape: {rows}x1` or `# shape: {rows}x{columns}` at the top"
            ),
        ));
    }
    Ok(true)
}

/// Drops the blank columns on the left of a board that did not start in a sheet's first column.
/// Returns the place of any.
fn drop_margin<'a>(rows: &mut [Row<'a>]) -> Option<&'a str> {
    let blanks = |row: &Row| match row.separator {
        Separator::Mark(_) => row.cells().take_while(|cell| cell.is_empty()).count(),
        _ => 0,
    };
    let margin = rows.iter().map(blanks).min().filter(|&margin| margin > 0)?;
    let place = rows[0].text;
    for row in rows {
        *row = (0..margin).fold(*row, |row, _| row.without_first_cell());
    }
    Some(place)
}

//! Boards written one row a line.

use super::labels::{self, Body};
use super::metadata::Stated;
use super::notation::parse_number;
use super::row::{Row, Separator, unquote};
use super::text::{Source, content_lines, is_separator};
use crate::Result;
use crate::board::{Board, BoardSize};

/// The rows of the board, without titles, column names or row numbers.
pub(super) fn rows<'a>(source: Source<'a>, stated: &Stated) -> Result<Vec<Row<'a>>> {
    let most = Board::MAX_SIDE + labels::MAX_TITLE_LINES + 1;
    let lines: Vec<&str> = content_lines(source.0).map(unquote).take(most + 1).collect();
    if let Some(line) = lines.get(most) {
        let message = format_args!("the board is past the limit of {} rows", Board::MAX_SIDE);
        return Err(source.error(line, message));
    }
    let is_packed = match stated.is_staggered {
        _ if stated.alphabet.has_words || stated.shape.is_some_and(|it| it.columns == 1) => false,
        // Its last row may have one cell.
        true => !lines.iter().rev().take(2).any(|line| line.contains(is_separator)),
        false => is_packed(source, &lines, stated.shape)?,
    };
    let mut rows: Vec<Row> =
        lines.into_iter().map(if is_packed { Row::packed } else { Row::separated }).collect();
    // Staggered rows differ in length and indentation, so no label can be told from them.
    if rows.is_empty() || stated.is_staggered {
        return Ok(rows);
    }
    drop_margin(&mut rows);
    let body = Body::of(&rows, &stated.alphabet);
    match stated.shape {
        Some(shape) => labels::drop_to_shape(&mut rows, shape, &body),
        None => {
            labels::drop_known(source, &mut rows, &body)?;
            require_plain_spacing(source, &rows)?;
        }
    }
    Ok(rows)
}

/// Whether each character is a cell. The last line decides, as no title can stand there.
fn is_packed(source: Source, lines: &[&str], shape: Option<BoardSize>) -> Result<bool> {
    let Some(&last) = lines.last() else { return Ok(false) };
    let is_number = |line: &&str| parse_number(line).is_some();
    if last.contains(is_separator) {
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
    // One column, from numpy.savetxt.
    if ["+", "e-", "E-"].iter().any(|sign| last.contains(sign)) && is_number(&last) {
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
fn drop_margin(rows: &mut [Row]) {
    let blanks = |row: &Row| match row.separator {
        Separator::Mark(_) => row.cells().take_while(|cell| cell.is_empty()).count(),
        _ => 0,
    };
    if rows.last().is_none_or(|last| blanks(last) == 0) {
        return;
    }
    // A title may start further left.
    let margin = rows.iter().filter(|&&row| !labels::is_prose(row)).map(blanks).min().unwrap_or(0);
    for row in rows {
        *row = row.split_at(margin.min(blanks(row))).1;
    }
}

/// Fails if tabs, dashes or ampersands may be either layout or cells.
fn require_plain_spacing(source: Source, rows: &[Row]) -> Result<()> {
    let indent =
        |row: &Row| source.before(row.text).bytes().rev().take_while(|&byte| byte == b'\t').count();
    let usual = indent(&rows[0]);
    let hides_blanks = |row: &&Row| {
        let is_tabbed = row.separator == Separator::Space && row.text.contains('\t');
        is_tabbed && (row.text.contains("\t\t") || indent(row) != usual)
    };
    let is_parted_by = |mark: &str| {
        let is_parted = |(at, cell): (usize, &str)| (cell == mark) == (at % 2 == 1);
        rows.iter().all(|row| row.cells().enumerate().all(is_parted) && row.width() > 2)
    };
    let divider =
        || rows.array_windows().find(|[above, row, _]| row.is_dashes() && !above.is_dashes());
    let (row, doubt) = if let Some(row) = rows.iter().find(hides_blanks) {
        (row, "the tabs in this row may be padding or blank cells")
    } else if is_parted_by("-") {
        (&rows[0], "the dashes may part the cells or be empty ones")
    } else if is_parted_by("&") {
        (&rows[0], "each & may part the cells or be a fountain")
    } else if let Some([_, row, _]) = divider() {
        (row, "these dashes may part two boards, underline a header or be an empty row")
    } else {
        return Ok(());
    };
    let size = BoardSize { rows: rows.len(), columns: row.width() };
    let remedy = "write only cells, with . for an empty one, or put";
    Err(source.error(row.text, format_args!("{doubt}: {remedy} `# shape: {size}` at the top")))
}

//! From the rows of a file to a board.

use super::array::{self, List};
use super::cells::CellReader;
use super::gaps::APART;
use super::labels::{self, Body};
use super::metadata::{STAGGERED_GAME, Stated, values};
use super::notation::Notation;
use super::row::{Row, Separator};
use super::text::{Source, content_lines};
use super::{comments, gaps, table};
use crate::Result;
use crate::board::{Board, BoardSize};

const COMMENT_HINT: &str = " (# starts a comment: write @ for a blocker or _ for a hole)";

/// How many rows to move at once between a file's order and a board's, which goes by columns.
/// One at a time would miss the cache at every cell.
pub(super) fn band_height(columns: usize) -> usize {
    ((1 << 22) / columns).clamp(1, 64)
}

pub(super) fn read_board<'a>(source: Source<'a>, stated: &'a Stated) -> Result<(Board, Notation)> {
    let list = array::list(source)?;
    let is_table = list.is_none();
    let List { rows, is_nested, above } = match list {
        Some(list) => list,
        None => List { rows: table::rows(source, stated)?, is_nested: false, above: "" },
    };
    let rows = match rows[..] {
        [] => {
            let cause = if source.0.contains('#') { COMMENT_HINT } else { "" };
            let message = format_args!("there is no board here: the file has no rows{cause}");
            return Err(source.error(source.0, message));
        }
        [line] if !is_nested => fold(source, line, is_table, stated)?,
        [top, ..] if stated.is_one_line_game && stated.shape.is_none() && is_whole_board(top) => {
            let message = format!("each line may be a whole board: {APART}, or add `# shape:`");
            return Err(source.error(top.text, message));
        }
        _ => rows,
    };
    if !is_nested && stated.shape.is_none_or(|shape| shape.rows < rows.len()) {
        gaps::require_one_board(source, &rows)?;
    }
    let found = measure(source, &rows, stated)?;
    if let Some(shape) = stated.shape.filter(|&shape| shape != found) {
        let message = format_args!("the board is {found}, but `# shape:` says {shape}");
        return Err(source.error(rows[0].text, message));
    }
    let mut board = Board::empty(found.rows, found.columns)?;
    let mut cells = CellReader::new(source, &stated.alphabet);
    let mut band = Vec::new();
    let mut bottom = found.rows;
    for band_rows in rows.chunks(band_height(found.columns)) {
        band.clear();
        for (index, &row) in band_rows.iter().enumerate() {
            cells.read_row(row, found.rows - bottom + index, &mut band)?;
            band.resize((index + 1) * found.columns, 0);
        }
        bottom -= band_rows.len();
        for (column, numbers) in board.numbers_mut().chunks_mut(found.rows).enumerate() {
            let upward = band.chunks_exact(found.columns).rev();
            for (number, row) in numbers[bottom..].iter_mut().zip(upward) {
                *number = row[column];
            }
        }
    }
    // Bubble has no walls.
    if stated.shape.is_none() && is_table && !stated.is_staggered {
        comments::require_no_cells(source, rows[0], found, &stated.alphabet, cells.is_numbered())?;
    } else if stated.shape.is_none() {
        let body = Body::of(&rows, &stated.alphabet);
        if let Some(line) = content_lines(above).find(|line| !body.is_title(line)) {
            return Err(labels::title_or_row(source, line, &body, found));
        }
    }
    let packed = rows[0].separator == Separator::None && found.columns > 1;
    let notation = Notation { packed, ..cells.finish(&mut board)? };
    Ok((if stated.is_staggered { board.into_staggered() } else { board }, notation))
}

/// The rows of a board that stands on one `line`.
fn fold<'a>(
    source: Source,
    line: Row<'a>,
    is_table: bool,
    stated: &Stated,
) -> Result<Vec<Row<'a>>> {
    let cells = line.width();
    // `match3` saves one row between spaces, and has not always stated its shape.
    let has = |key| values(&stated.comments, key).next().is_some();
    let may_be_whole = |usual: &BoardSize| match line.separator {
        Separator::Space if stated.is_one_line_game => !(has("format") && has("game")),
        Separator::Space => {
            usual.rows == usual.columns && usual.rows > 5 && !has("format") && !has("seed")
        }
        _ => true,
    };
    let shape = match (stated.shape, usual_shape(cells).filter(may_be_whole)) {
        (Some(shape), _) => shape,
        (None, Some(usual)) if stated.is_one_line_game && usual.columns == usual.rows + 1 => usual,
        (None, Some(usual)) => {
            let message = format_args!(
                "ambiguous: this line may be a whole board or one row: put `# shape: {usual}` or \
                 `# shape: 1x{cells}` at the top"
            );
            return Err(source.error(line.text, message));
        }
        (None, None) if is_table => return Ok(vec![line]),
        (None, None) => {
            let message = "expected a list of rows, as in [[1, 2], [2, 1]], or a `# shape:` line";
            let bracket = source.before(line.text).rmatches('[').next();
            return Err(source.error(bracket.unwrap_or(line.text), message));
        }
    };
    let widths = || stated.widths(shape.columns).take(shape.rows);
    if Board::check_size(shape.rows, shape.columns).is_err() || widths().sum::<usize>() != cells {
        return Ok(vec![line]);
    }
    let next_row = |rest: &mut Row<'a>, width| {
        let (row, later) = rest.split_at(width);
        *rest = later;
        Some(row)
    };
    Ok(widths().scan(line, next_row).collect())
}

/// Whether `row` is packed, and long enough to be a board.
pub(super) fn is_whole_board(row: Row) -> bool {
    row.separator == Separator::None && usual_shape(row.width()).is_some()
}

/// The squarest board of so many cells, if it is of a size that people play.
fn usual_shape(cells: usize) -> Option<BoardSize> {
    let rows = (4..=cells.isqrt()).rev().find(|&rows| cells.is_multiple_of(rows))?;
    let columns = cells / rows;
    ((20..=1024).contains(&cells) && columns <= 2 * rows).then_some(BoardSize { rows, columns })
}

/// Checks the rows' lengths and the limits, before anything is allocated.
fn measure(source: Source, rows: &[Row], stated: &Stated) -> Result<BoardSize> {
    let (first, Stated { alphabet, is_staggered, .. }) = (rows[0], stated);
    let columns = first.width();
    Board::check_size(rows.len(), columns).map_err(|error| source.error(first.text, error))?;
    let misfit = |stated: &Stated| {
        rows.iter().zip(stated.widths(columns)).find(|(row, width)| row.width() != *width)
    };
    let Some((&ragged, width)) = misfit(stated) else {
        return Ok(BoardSize { rows: rows.len(), columns });
    };
    // A stray word or mark says more about what went wrong than a count does.
    for cell in first.cells().chain(ragged.cells()) {
        alphabet.token(cell).map_err(|reason| source.error(cell, reason))?;
    }
    let (place, game) = (ragged.cells().nth(width).unwrap_or(ragged.end()), STAGGERED_GAME);
    if *is_staggered {
        let (found, short) = (ragged.width(), columns - 1);
        let message = format_args!(
            "in {game} the rows have {columns} and {short} cells in turn, but this one has {found}"
        );
        return Err(source.error(place, message));
    }
    let mut message =
        format!("ragged rows: this one has {} cells, but the first has {columns}", ragged.width());
    if rows.len() > 2 && misfit(&Stated { is_staggered: true, ..Stated::default() }).is_none() {
        message += &format!(" (only {game} has such rows: give --game {game})");
    } else if rows.iter().all(|row| row.is_digits() && row.text.parse::<u16>().is_ok()) {
        message += &format!(" (for one column, put `# shape: {}x1` at the top)", rows.len());
    }
    if source.onward_from(first.text).contains('#') {
        message += COMMENT_HINT;
    }
    Err(source.error(place, message))
}

//! Refusing a comment that may be cells, since other programs write a wall as `#`.

use super::alphabet::Alphabet;
use super::row::{Row, Separator, unquote};
use super::text::{MARKS, Source, content, lines, quoted, split_comment};
use crate::Result;
use crate::board::BoardSize;

/// `top` is the first row of a board of this `size`.
pub(super) fn require_no_cells(
    source: Source,
    top: Row,
    size: BoardSize,
    alphabet: &Alphabet,
    is_numbered: bool,
) -> Result<()> {
    let is_packed = top.separator == Separator::None;
    let is_cell =
        |text: &str| alphabet.is_cell(text, is_numbered) || text.trim_start_matches('#').is_empty();
    let split = |text| if is_packed { Row::packed(text) } else { Row::separated(text) };
    // The first cell may be a spreadsheet's error value, in any language, or head an index.
    let is_row = |line| {
        let row = split(unquote(line));
        let is_error_value = row.is_delimited() && !row.first_cell().contains([' ', ':']);
        row.width() == size.columns
            && (row.cells().skip(is_error_value.into()).all(is_cell)
                || (is_error_value && row.first_cell() == "#"))
    };
    let continues = |row: &str, comment| match is_packed {
        true if row.ends_with(char::is_whitespace) => false,
        false if row.ends_with(MARKS) && !str::starts_with(comment, "# ") => true,
        _ => split(comment).cells().all(is_cell),
    };
    let top_offset = source.before(top.text).len();
    for line in lines(source.0) {
        let (before, comment) = split_comment(line);
        let may_be_cells = comment.starts_with('#')
            && match content(line) {
                None => is_row(line.trim()),
                Some(_) => source.before(comment).len() > top_offset && continues(before, comment),
            };
        if may_be_cells {
            let message = format_args!(
                "{} may be a comment or cells: write @ for a blocker or _ for a hole, or put \
                 `# shape: {size}` at the top to go without it",
                quoted(comment)
            );
            return Err(source.error(comment, message));
        }
    }
    Ok(())
}

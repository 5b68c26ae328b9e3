//! What was left out of a board, though it could be a row or a column of it.
//!
//! Nothing here changes what is read. It looks at the lines around the rows once those are known.

use super::alphabet::Alphabet;
use super::labels::is_numbered_header;
use super::notation::Token;
use super::row::{Row, Separator, unquote};
use super::text::{
    MARKS, Source, fence_label, is_blank, is_separator, lines, quoted, without_comment,
};
use crate::Error;
use crate::board::BoardSize;

/// Finding a line's number takes a pass over the file, and a screen holds only so many.
const MAX_WARNINGS: usize = 20;

/// A piece of a file that is dropped without proof that it holds no cells.
#[derive(Clone, Copy)]
struct Doubt<'a> {
    piece: &'a str,
    kind: Kind,
}

/// What a doubtful piece is taken for.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Title,
    Comment,
    Index,
    BlankRow,
    BlankColumn,
    BlankCell,
    Alphabet,
    LateMetadata,
}

impl Doubt<'_> {
    /// Says what the piece may be, then `outcome`, then how to settle the doubt.
    fn explain(self, source: Source, outcome: &str, shape: BoardSize) -> Error {
        const FILL: &str = "write . for an empty cell";
        let piece = quoted(self.piece);
        let (doubt, if_cells) = match self.kind {
            Kind::Title => (
                format!("{piece} may be a title, column names or a row"),
                "for a row, write . for an empty cell and name any words in `# alphabet:`",
            ),
            Kind::Comment => (
                format!("{piece} may be a comment or cells"),
                "for cells, write @ for a blocker or _ for a hole",
            ),
            Kind::Index => (
                format!("the first column, from {piece} down, may be row labels or cells"),
                &*format!(
                    "put `# shape: {}x{}` at the top to keep it",
                    shape.rows,
                    shape.columns + 1
                ),
            ),
            Kind::BlankRow => (format!("{piece} may be padding or a row of blank cells"), FILL),
            Kind::BlankColumn => ("this blank column may be padding or cells".into(), FILL),
            Kind::BlankCell => ("the tabs in this row may be padding or blank cells".into(), FILL),
            Kind::LateMetadata => {
                let key = self.piece.split(':').next().unwrap_or_default().trim();
                let message =
                    format_args!("`# {key}:` comes too late{outcome}: move it to the top");
                return source.error(self.piece, message);
            }
            Kind::Alphabet => {
                let message = format_args!(
                    "`# alphabet:` is no list of this board's colours{outcome}: write it as in \
                     `# alphabet: 0 1 2` or `# alphabet: red blue`, or remove it"
                );
                return source.error(self.piece, message);
            }
        };
        let otherwise = format_args!("or put `# shape: {shape}` at the top to go without it");
        source.error(self.piece, format_args!("{doubt}{outcome}: {if_cells}, {otherwise}"))
    }
}

/// The doubts about one file.
pub(super) struct Doubts<'a> {
    source: Source<'a>,
    first: Vec<Doubt<'a>>,
    count: usize,
}

impl<'a> Doubts<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, first: Vec::new(), count: 0 }
    }

    pub fn add(&mut self, piece: &'a str, kind: Kind) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            self.first.push(Doubt { piece, kind });
        }
    }

    /// Adds a blank column that follows the `rows` of a table, or blank cells between their tabs.
    pub fn find_blanks(&mut self, rows: &[Row<'a>]) {
        let source = self.source;
        let is_padded = |row: &Row| {
            let after = source.onward_from(row.end()).trim_start_matches(' ');
            // A bar is a border, and a comma is the way to mark a board of one column.
            after.starts_with([',', ';']) && row.separator != Separator::Space
        };
        let indent = |row: &Row| {
            source.before(row.text).bytes().rev().take_while(|&byte| byte == b'\t').count()
        };
        let Some(first) = rows.first() else { return };
        if rows.iter().all(is_padded) {
            self.add(first.end(), Kind::BlankColumn);
        }
        let usual = indent(first);
        let mut tabbed =
            rows.iter().filter(|row| row.separator == Separator::Space && row.text.contains('\t'));
        if let Some(row) = tabbed.find(|row| row.text.contains("\t\t") || indent(row) != usual) {
            self.add(row.text, Kind::BlankCell);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// One line for each doubt about a board that was read as `shape`.
    pub fn warnings(&self, shape: BoardSize) -> Vec<String> {
        let explain = |doubt: &Doubt| doubt.explain(self.source, ", and is dropped", shape);
        let mut lines: Vec<String> =
            self.first.iter().map(|doubt| explain(doubt).to_string()).collect();
        if let more @ 1.. = self.count - self.first.len() {
            lines.push(format!("{more} more lines that may hold cells are dropped"));
        }
        lines
    }

    /// The first doubt as an error, for a caller who cannot be warned.
    pub fn refusal(&self, shape: BoardSize) -> Option<Error> {
        Some(self.first.first()?.explain(self.source, "", shape))
    }
}

/// What a line must be like to pass for a row of one board.
pub(super) struct Likeness<'a> {
    pub alphabet: &'a Alphabet<'a>,
    pub columns: usize,
    pub is_packed: bool,
    /// Whether colours are numbers, so that a letter is no cell.
    pub is_numbered: bool,
}

impl Likeness<'_> {
    /// Adds the titles, comments and blanks in `text` that may hold cells. `first` is the board's
    /// top row, and `header` a line that is known to hold none.
    pub fn find<'a>(
        &self,
        text: &'a str,
        first: Row,
        header: Option<&str>,
        doubts: &mut Doubts<'a>,
    ) {
        let source = doubts.source;
        let top = source.before(first.text).len();
        let has_tabs = first.separator == Separator::Space && first.text.contains('\t');
        for whole in lines(text) {
            let line = whole.trim();
            let content = without_comment(line);
            let is_above = source.before(whole).len() + whole.len() < top;
            if let Some(label) = fence_label(content) {
                if !label.bytes().all(|byte| byte.is_ascii_lowercase()) && self.fits_title(label) {
                    doubts.add(label, Kind::Title);
                }
            } else if !is_blank(content) {
                let is_header = header.is_some_and(|header| {
                    whole.as_bytes().as_ptr_range().contains(&header.as_ptr())
                });
                if is_above && !is_header && self.fits_title(unquote(content.trim_end())) {
                    doubts.add(line, Kind::Title);
                } else if !is_above && self.continues_row(content, &line[content.len()..]) {
                    doubts.add(&line[content.len()..], Kind::Comment);
                }
            } else if content.len() < line.len() {
                if self.fits_comment(line) {
                    doubts.add(line, Kind::Comment);
                }
            } else {
                let marks =
                    whole.matches(|mark| MARKS.contains(&mark) || (has_tabs && mark == '\t'));
                if marks.count() + 1 >= self.columns.max(2) {
                    doubts.add(whole, Kind::BlankRow);
                }
            }
        }
    }

    /// Whether the whole of a line that starts a comment is as wide as the board, and like cells.
    pub fn fits_comment(&self, line: &str) -> bool {
        let line = unquote(line);
        let (row, packed) = (Row::separated(line), Row::packed(line));
        let is_table = row.separator != Separator::Space || row.text.contains('\t');
        let is_separated_row = row.width() == self.columns
            && self.columns > 1
            && !row.first_cell().contains(|mark: char| mark.is_whitespace() || mark == ':')
            && (is_table || row.cells().skip(1).all(|cell| self.is_cell(cell)));
        is_separated_row
            || (packed.width() == self.columns && packed.cells().all(|cell| self.is_cell(cell)))
    }

    /// Whether the `comment` after a row's `content` reads as more cells.
    fn continues_row(&self, content: &str, comment: &str) -> bool {
        if comment.is_empty() {
            return false;
        }
        let row = if self.is_packed { Row::packed(comment) } else { Row::separated(comment) };
        let is_set_apart = self.is_packed && content.ends_with(char::is_whitespace);
        // A spreadsheet's error values start with # too.
        let is_field = content.ends_with(MARKS) && !comment.starts_with("# ");
        !is_set_apart && (is_field || row.cells().all(|cell| self.is_cell(cell)))
    }

    /// Whether `title` is as wide as the board, or could be a row with a cell too many or too few.
    fn fits_title(&self, title: &str) -> bool {
        let row = Row::separated(title);
        if is_numbered_header(row) {
            return false;
        }
        let characters =
            || Row::packed(title).cells().filter(|text| !text.starts_with(is_separator));
        let (entries, length) = (row.width(), characters().count());
        let is_near = |width: usize| width > 2 && width.abs_diff(self.columns) <= 1;
        entries == self.columns
            || (length == self.columns && self.is_packed && entries == 1)
            || (is_near(entries) && row.cells().any(|cell| self.is_cell(cell)))
            || ((length == self.columns || is_near(length))
                && characters().all(|cell| self.is_cell(cell)))
    }

    fn is_cell(&self, text: &str) -> bool {
        match self.alphabet.token(text) {
            Ok(Token::Tile(_)) => true,
            Ok(Token::Symbol(..)) => !self.is_numbered,
            Err(_) => !text.is_empty() && text.bytes().all(|byte| byte == b'#'),
        }
    }
}

//! One row of a file, and how it splits into cells.

use unicode_segmentation::UnicodeSegmentation;

use super::text::{MARKS, is_separator};
use crate::files::find_byte;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// Nothing: each character is a cell.
    None,
    /// Any amount of white space.
    Space,
    /// One comma, semicolon or bar.
    Mark(char),
}

/// A slice of a file that holds one row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row<'a> {
    pub text: &'a str,
    pub separator: Separator,
}

impl<'a> Row<'a> {
    /// A row whose cells are separated. A semicolon outranks a comma, which may then be decimal.
    pub fn separated(text: &'a str) -> Self {
        let text = text.trim();
        // Bars at both ends are a border.
        let text = text.strip_prefix('|').filter(|rest| rest.ends_with('|')).unwrap_or(text);
        let text = text.trim_start().trim_end_matches(is_separator);
        let mark = MARKS.into_iter().find(|&mark| text.contains(mark));
        Self { text, separator: mark.map_or(Separator::Space, Separator::Mark) }
    }

    /// A row that is separated if it has a separator.
    pub fn either(text: &'a str) -> Self {
        if text.contains(is_separator) { Self::separated(text) } else { Self::packed(text) }
    }

    /// A row of one character a cell.
    pub fn packed(text: &'a str) -> Self {
        Self { text: unquote(text.trim_end_matches(is_separator)), separator: Separator::None }
    }

    /// Whether this row is packed and all digits, as the rows of the largest boards are.
    pub fn is_digits(self) -> bool {
        self.separator == Separator::None
            && find_byte(self.text, |byte| !byte.is_ascii_digit()).is_none()
    }

    /// The cells, without quotes or padding.
    pub fn cells(self) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        match self.separator {
            Separator::None => Box::new(self.text.graphemes(true)),
            Separator::Space => Box::new(self.text.split_whitespace().map(unquote)),
            Separator::Mark(mark) => Box::new(self.text.split(mark).map(str::trim).map(unquote)),
        }
    }

    pub fn first_cell(self) -> &'a str {
        self.cells().next().unwrap_or(self.text)
    }

    pub fn width(self) -> usize {
        if self.separator == Separator::None && self.text.is_ascii() {
            self.text.len()
        } else {
            self.cells().count()
        }
    }

    /// The first `count` cells, and the rest.
    pub fn split_at(self, count: usize) -> (Self, Self) {
        let rest = (0..count).fold(self, |rest, _| rest.without_first_cell());
        let first = self.text[..self.text.len() - rest.text.len()].trim_end();
        let text = match self.separator {
            Separator::Mark(mark) => first.strip_suffix(mark).unwrap_or(first),
            _ => first,
        };
        (Self { text, ..self }, rest)
    }

    pub fn without_first_cell(self) -> Self {
        let split = match self.separator {
            Separator::None => self.text.split_at_checked(self.first_cell().len()),
            Separator::Space => self.text.split_once(char::is_whitespace),
            Separator::Mark(mark) => self.text.split_once(mark),
        };
        Self { text: split.map_or(self.end(), |(_, rest)| rest.trim_start()), ..self }
    }

    pub fn is_dashes(self) -> bool {
        self.cells().all(|cell| cell == "-")
    }

    /// Whether it may be a line under a title.
    pub fn is_rule(self) -> bool {
        ["-", "=", "~"].iter().any(|&mark| self.cells().all(|cell| cell == mark))
    }

    /// Whether marks or tabs part the cells, as programs write tables. This one writes spaces.
    pub fn is_delimited(self) -> bool {
        matches!(self.separator, Separator::Mark(_)) || self.text.contains('\t')
    }

    /// The empty slice just past the last cell.
    pub fn end(self) -> &'a str {
        &self.text[self.text.len()..]
    }
}

/// `text` without the one pair of quotes that encloses it, if there is one.
pub(super) fn unquote(text: &str) -> &str {
    let inside = |quote| {
        text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    };
    inside('"').or_else(|| inside('\'')).map_or(text, str::trim)
}

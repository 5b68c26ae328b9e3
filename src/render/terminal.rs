//! Boards on standard output.

use std::env;
use std::io::{self, IsTerminal, Write};

use unicode_width::UnicodeWidthStr;

use super::palette::{Palette, Tone};
use super::rgb::Rgb;
use crate::Result;
use crate::board::{BoardFile, Cell, Tile};

/// A board with more rows or columns than this is summarised.
const MAX_SHOWN: usize = 100;
/// The rows and columns of the part that a summary shows.
const EXCERPT: usize = 16;

/// Prints a board for a person if standard output is a terminal, and else as a board file.
pub(crate) fn print_board(
    out: &mut dyn Write,
    file: &BoardFile,
    highlighted: &[Cell],
) -> Result<()> {
    if !io::stdout().is_terminal() {
        return file.write_board(out);
    }
    let coloured = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb");
    draw(out, file, highlighted, coloured)
}

fn draw(out: &mut dyn Write, file: &BoardFile, highlighted: &[Cell], coloured: bool) -> Result<()> {
    let board = &file.board;
    let is_huge = board.rows().max(board.columns()) > MAX_SHOWN;
    let focus = highlighted.first().copied().unwrap_or(Cell::new(0, 0));
    let shown = |side: usize, focus: usize| {
        let length = if is_huge { side.min(EXCERPT) } else { side };
        let start = focus.saturating_sub(length / 2).min(side - length);
        start..start + length
    };
    let (rows, columns) = (shown(board.rows(), focus.row), shown(board.columns(), focus.column));
    if is_huge {
        writeln!(
            out,
            "{}x{} board in {} colours, shown in part: redirect the output for all of it, \
             or draw it with `match3 render`",
            board.rows(),
            board.columns(),
            board.colours().len()
        )?;
    }
    let (spell, palette) = (file.speller(), Palette::of(file));
    let name = |cell| match board.get(cell) {
        Tile::Empty => ".".into(),
        tile => spell(tile),
    };
    let cells = |row| columns.clone().map(move |column| Cell::new(row, column));
    let digits = |number: usize| number.to_string().len();
    let widest = rows.clone().flat_map(cells).map(|cell| name(cell).width()).max().unwrap_or(1);
    let (width, margin) = (widest.max(digits(columns.end - 1)), digits(rows.end - 1));
    let (faint, reset) = if coloured { ("\x1b[2m", "\x1b[0m") } else { ("", "") };

    let numbers: String = columns.clone().map(|column| format!(" {column:>width$} ")).collect();
    writeln!(out, "{faint}{:margin$} {}{reset}", "", numbers.trim_end())?;
    for row in rows {
        write!(out, "{faint}{row:>margin$}{reset} ")?;
        for cell in cells(row) {
            let (open, close) = if highlighted.contains(&cell) { ('[', ']') } else { (' ', ' ') };
            let colour = board.get(cell).colour().filter(|_| coloured);
            // Black on the hue, or the reverse if highlighted.
            let style = match colour.map(|colour| code(palette.hue(colour, Tone::Full))) {
                Some(hue) if open == '[' => format!("\x1b[1;48;5;16;38;5;{hue}m"),
                Some(hue) => format!("\x1b[38;5;16;48;5;{hue}m"),
                None => String::new(),
            };
            let name = name(cell);
            let padding = width - name.width();
            write!(out, "{style}{open}{:padding$}{name}{close}{reset}", "")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The nearest of the 6x6x6 cube of colours that nearly every terminal has.
fn code(Rgb(channels): Rgb) -> u8 {
    16 + channels.iter().fold(0, |code, channel| 6 * code + channel.saturating_sub(35) / 40)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    fn drawn(file: &BoardFile, highlighted: &[Cell], coloured: bool) -> String {
        let mut text = Vec::new();
        draw(&mut text, file, highlighted, coloured).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn rows_and_columns_are_numbered_and_highlights_need_no_colour() {
        let file = BoardFile::parse("🍎.\n🍋🍎".as_bytes()).unwrap();
        let expected = "    0   1\n0  🍎   . \n1 [🍋] 🍎 \n";
        assert_eq!(drawn(&file, &[Cell::new(1, 0)], false), expected);
        assert!(drawn(&file, &[], true).contains("\x1b[38;5;16;48;5;203m 🍋 \x1b[0m"));
    }

    #[test]
    fn a_huge_board_is_summarised_around_the_highlight() {
        let file = BoardFile::new(Board::empty(3000, 400).unwrap());
        let text = drawn(&file, &[Cell::new(2999, 200)], false);
        assert!(text.starts_with("3000x400 board"));
        assert_eq!(text.lines().count(), 2 + EXCERPT);
        assert!(
            text.lines().last().is_some_and(|row| row.starts_with("2999") && row.contains('['))
        );
    }
}

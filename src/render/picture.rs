//! A board, and the choices about how to draw it.

use std::io::Write;

use super::canvas::Canvas;
use super::palette::Palette;
use super::scene::Scene;
use super::{Recording, Window, page, svg};
use crate::board::{Board, BoardFile, Cell, Tile};
use crate::reduction::{Landmark, LandmarkKind, Reduction};
use crate::rules::Jelly;
use crate::{Error, Result};

/// The cells shown on each side of a landmark by [`Picture::around`].
const SURROUNDINGS: usize = 10;
/// A caption quotes this many of a file's comments, and this many bytes of each.
const CAPTION_LINES: usize = 8;
const CAPTION_BYTES: usize = 200;

/// A board to draw.
pub struct Picture {
    pub(super) file: BoardFile,
    jelly: Option<Jelly>,
    pub(super) title: String,
    pub(super) window: Window,
    pub(super) cell_size: Option<u16>,
    pub(super) palette: Palette,
    pub(super) is_reduction: bool,
    pub(super) landmarks: Vec<Landmark>,
}

impl Picture {
    /// A picture of the whole board.
    pub fn new(file: BoardFile) -> Self {
        Self {
            jelly: None,
            title: "Board".into(),
            window: Window::whole(&file.board),
            cell_size: None,
            palette: Palette::of(&file),
            is_reduction: false,
            landmarks: Vec::new(),
            file,
        }
    }

    /// Dims the background and labels the parts of the board that `reduction` made.
    #[must_use]
    pub fn labelled(self, reduction: &Reduction) -> Self {
        let palette = Palette::of(&self.file).with_dim_background();
        Self { palette, is_reduction: true, landmarks: reduction.landmarks(), ..self }
    }

    /// Sets the title of an SVG file or a page.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws each cell as a square of this many pixels a side, instead of a size that suits.
    #[must_use]
    pub fn cell_size(self, pixels: u16) -> Self {
        Self { cell_size: Some(pixels.max(1)), ..self }
    }

    /// Crops to the part of the board inside `window`. Fails if there is none.
    pub fn crop(self, window: Window) -> Result<Self> {
        let whole = Window::whole(self.board());
        let window = window.overlap(whole).ok_or_else(|| {
            let Window { rows, columns, .. } = whole;
            Error::input(format!("the window {window} holds no cell of the {rows}x{columns} board"))
        })?;
        Ok(Self { window, ..self })
    }

    /// Crops a reduction board to the part with this label, such as `x2` or `clause 3`.
    pub fn around(self, label: &str) -> Result<Self> {
        let Some(part) = self.landmarks.iter().find(|landmark| landmark.label == label) else {
            return Err(Error::input(match self.landmarks.first() {
                Some(first) => format!("no part is labelled {label:?}: try {:?}", first.label),
                None => "only a board made by `match3 reduce` has labelled parts".into(),
            }));
        };
        let moved = |cell: Cell, by: fn(usize, usize) -> usize| {
            Cell::new(by(cell.row, SURROUNDINGS), by(cell.column, SURROUNDINGS))
        };
        let top_left = moved(part.top_left, usize::saturating_sub);
        let bottom_right = moved(part.bottom_right, usize::saturating_add);
        self.crop(Window::spanning(top_left, bottom_right))
    }

    /// Draws jelly, of the board's size, behind the tiles.
    pub(crate) fn over(self, jelly: Option<Jelly>) -> Self {
        Self { jelly, ..self }
    }

    /// A cell's tile, and its layers of jelly.
    pub(super) fn contents(&self, cell: Cell) -> (Tile, u8) {
        (self.board().get(cell), self.jelly.as_ref().map_or(0, |jelly| jelly.at(cell)))
    }

    /// Drops the labels that no longer hold once swaps are played: all but the lemon square's.
    pub(crate) fn without_moving_parts(mut self) -> Self {
        self.landmarks.retain(|landmark| landmark.kind == LandmarkKind::LemonSquare);
        self
    }

    /// Writes an SVG file. Fails if the chosen cell size makes it too large.
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        svg::write(&Scene::of(self)?, out)
    }

    /// Writes a PNG file. Fails if the chosen cell size makes it too large.
    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        Canvas::of(&Scene::of(self)?).write_png(out)
    }

    /// Writes one self-contained HTML page that replays a game, with this picture's title, labels
    /// and colours. It opens on the picture's window.
    pub fn write_replay(&self, out: &mut dyn Write, recording: &Recording) -> Result<()> {
        page::write(self, recording, out)
    }

    pub(super) fn board(&self) -> &Board {
        &self.file.board
    }

    /// Whether the file spells colours as numbers.
    pub(super) fn is_numbered(&self) -> bool {
        self.file.alphabet().is_empty()
    }

    /// The start of the file's comments, one a line.
    pub(super) fn caption(&self) -> String {
        let shorten = |comment: &String| match comment.floor_char_boundary(CAPTION_BYTES) {
            end if end < comment.len() => format!("{}...", &comment[..end]),
            _ => comment.clone(),
        };
        self.file.comments().iter().take(CAPTION_LINES).map(shorten).collect::<Vec<_>>().join("\n")
    }
}

//! A board, and the choices about how to draw it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::palette::Palette;
use super::parts::Parts;
use super::skin::Skin;
use super::sprite::{Floor, INSET, Look, Polygon, shrunk};
use super::trail::{Trail, Waiting};
use super::{Theme, Window};
use crate::board::{Board, BoardFile, Cell, Tile};
use crate::reduction::Reduction;
use crate::rules::{Fixtures, Jelly, Variant};
use crate::{Error, Result};

/// The cells shown on each side of a landmark by [`Picture::around`].
const SURROUNDINGS: usize = 10;
/// A caption quotes this many of a file's comments, and this many bytes of each.
const CAPTION_LINES: usize = 8;
const CAPTION_BYTES: usize = 200;

/// A board to draw.
pub struct Picture {
    pub(super) file: BoardFile,
    pub(super) skin: Skin,
    pub(super) jelly: Option<Jelly>,
    /// In a heat map, the percentage in each cell.
    pub(super) heat: BTreeMap<Cell, u8>,
    pub(super) fixtures: Fixtures,
    pub(super) title: String,
    pub(super) window: Window,
    pub(super) cell_size: Option<u16>,
    pub(super) palette: Palette,
    pub(super) reduction: Option<Reduction>,
    pub(super) parts: Parts,
    /// The part that the window lies around, which a page keeps in view.
    pub(super) focus: Option<usize>,
    /// The step at which a page opens.
    pub(super) first_step: Option<usize>,
    /// The cells that the coming step moves or clears.
    pub(super) marked: BTreeSet<Cell>,
    pub(super) trail: Option<Trail>,
    pub(super) waiting: Vec<Waiting>,
    /// Lines of text under the board.
    pub(super) notes: Vec<String>,
    /// Whether rows and columns are numbered, parts are framed and named, and notes are shown.
    pub(super) has_labels: bool,
}

impl Picture {
    /// A picture of the whole board.
    pub fn new(file: BoardFile) -> Self {
        Self {
            skin: if file.board.is_staggered() { Skin::Bubbles } else { Skin::Candies },
            jelly: None,
            heat: BTreeMap::new(),
            fixtures: Fixtures::default(),
            title: "Board".into(),
            window: Window::whole(&file.board),
            cell_size: None,
            palette: Palette::of(&file),
            reduction: None,
            parts: Parts::default(),
            focus: None,
            first_step: None,
            marked: BTreeSet::new(),
            trail: None,
            waiting: Vec::new(),
            notes: Vec::new(),
            has_labels: true,
            file,
        }
    }

    /// Dims the background and labels the parts of the board that `reduction` made.
    #[must_use]
    pub fn labelled(self, reduction: &Reduction) -> Self {
        let parts = Parts::of(reduction, self.board());
        self.with_parts(reduction, parts)
    }

    pub(super) fn with_parts(mut self, reduction: &Reduction, parts: Parts) -> Self {
        self.palette.is_dimmed = true;
        Self { parts, reduction: Some(reduction.clone()), ..self }
    }

    /// Sets the colours of an SVG or PNG.
    #[must_use]
    pub fn theme(mut self, theme: Theme) -> Self {
        self.palette.inks = theme.inks();
        self
    }

    /// Leaves only the board in an SVG or PNG: no numbers of rows and columns, no frames or names
    /// of parts, and no notes.
    #[must_use]
    pub fn without_labels(self) -> Self {
        Self { has_labels: false, ..self }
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
        Ok(Self { window, focus: None, ..self })
    }

    /// Crops a reduction board to the part with this label, such as `x2` or `clause 3`.
    pub fn around(self, label: &str) -> Result<Self> {
        if self.parts.all.is_empty() {
            return Err(Error::input(match self.reduction {
                Some(_) => "the board was shuffled, so it has no parts left",
                None => "only a board made by `match3 reduce` has labelled parts",
            }));
        }
        let focus = self.parts.find(label)?;
        let part = self.parts.all[focus].window();
        let moved = |cell: Cell, by: fn(usize, usize) -> usize| {
            Cell::new(by(cell.row, SURROUNDINGS), by(cell.column, SURROUNDINGS))
        };
        let top_left = moved(part.top_left, usize::saturating_sub);
        let bottom_right = moved(part.bottom_right(), usize::saturating_add);
        Ok(Self { focus: Some(focus), ..self.crop(Window::spanning(top_left, bottom_right))? })
    }

    /// Draws jelly, of the board's size, behind the tiles, and its fixtures in front.
    pub(crate) fn between(self, jelly: Option<Jelly>, fixtures: &Fixtures) -> Self {
        Self { jelly, fixtures: fixtures.clone(), ..self }
    }

    /// Makes it a heat map, with a percentage in some cells.
    pub(crate) fn heated(self, heat: BTreeMap<Cell, u8>) -> Self {
        Self { heat, ..self }
    }

    /// Draws the cells and the tiles as that game has them.
    pub(crate) fn in_game(self, game: Variant) -> Self {
        Self { skin: Skin::of(game), ..self }
    }

    /// Makes a page open after so many steps.
    pub(crate) fn opening_at(self, first_step: Option<usize>) -> Self {
        Self { first_step, ..self }
    }

    /// How a cell is drawn: its tile, and what lies behind that.
    pub(super) fn look(&self, cell: Cell) -> (Look, Floor) {
        let floor = match self.heat.get(&cell) {
            Some(&percent) => Floor::Heat(percent),
            None => Floor::Jelly(self.jelly.as_ref().map_or(0, |jelly| jelly.at(cell))),
        };
        let (is_marked, tone) = (self.marked.contains(&cell), self.parts.tone(cell));
        (Look { is_marked, tone, ..self.skin.look_at(self.board(), cell) }, floor)
    }

    pub(super) fn sprite(&self, (look, floor): (Look, Floor)) -> Vec<Polygon> {
        let mut tile = look.sprite(&self.palette);
        if look.tile == Tile::Hole {
            return tile;
        } else if look.tile.is_fixed() && !floor.is_bare() {
            tile.iter_mut().for_each(|it| it.points = shrunk(mem::take(&mut it.points), INSET));
        }
        [floor.sprite(self.skin, &self.palette), tile].concat()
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

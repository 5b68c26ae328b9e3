//! Whether a level can be played.

use super::feasibility::check_goal;
use super::{
    Deal, FallGraph, GameState, Gravity, Invalid, Level, Spawner, Start, Variant, require,
};
use crate::board::{Candy, Cell, Lattice, Part, Special, Swap, Tile};
use crate::{Error, Result};

/// The longest side, and the highest colour, at which a level can have all that a level can.
const MOST_SIDE: usize = 16;
const MOST_COLOURS: u16 = 15;

impl Level {
    /// Fails, naming the setting, if the level cannot be played or its goal cannot be met.
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(self.check()?)
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let board = self.start.board();
        self.rules.check(board.columns())?;
        require(self.swaps != Some(0), "swaps", "must be at least 1")?;
        let is_laid_out = || {
            matches!(self.start, Start::Random(_))
                && board.cells().any(|cell| board.get(cell) != Tile::Empty)
        };
        self.rules.check_options(&[
            ("jelly", self.jelly.is_some()),
            ("layout", !self.rules.game.takes("layout") && is_laid_out()),
        ])?;
        self.check_tiles()?;
        self.check_parts()?;
        if !self.rules.fixtures.is_empty() {
            self.rules.fixtures.check(self)?;
        }
        self.check_layout()?;
        self.jelly.iter().chain(&self.resumed.jelly).try_for_each(|jelly| jelly.check(board))?;
        let can_enter = self.rules.spawner != Spawner::None && self.rules.game.profile().has_runs;
        require(
            self.ingredients == 0 || can_enter,
            "ingredients",
            "needs a refill, in a game with runs",
        )?;
        let GameState { needed, spawned, cannons, .. } = &self.resumed;
        let fits = |length, wanted| length == 0 || length == wanted;
        let is_whole = fits(needed.len(), self.goals().count())
            && fits(cannons.len(), self.rules.fixtures.cannons.len())
            && fits(spawned.len(), self.rules.feeds(board.columns()));
        require(is_whole, "resume", "the saved game does not fit the board")?;
        // Part of a saved game's goal is met already.
        if !needed.is_empty() {
            return Ok(());
        }
        self.goals().try_for_each(|goal| check_goal(self, goal))
    }

    /// The key of the first board.
    fn board_key(&self) -> &'static str {
        if matches!(self.start, Start::Random(_)) { "layout" } else { "board" }
    }

    /// The first thing in the level that only bit planes can play, with its key.
    pub(crate) fn needs_planes(&self) -> Option<(&'static str, String)> {
        let is_on_grid = |tile: &Tile| match *tile {
            Tile::Part { part: Part::LOCK, candy, .. } => matches!(candy, Some(Candy::Plain(_))),
            Tile::Part { part, .. } => {
                [Part::BLOCKER, Part::CHOCOLATE, Part::INGREDIENT].contains(&part)
            }
            tile => tile != Tile::Vacant,
        };
        let cell = self.start.board().unusual().find(|(_, tile)| !is_on_grid(tile));
        let tile = cell.map(|(cell, _)| (self.board_key(), format!("the tile at {cell} needs")));
        tile.or_else(|| Some((self.rules.fixtures.first_key()?, "they need".into())))
    }

    /// Fails if a tile is none of this level's, or the level is past the limits of bit planes.
    fn check_parts(&self) -> Result<(), Invalid> {
        let (board, key) = (self.start.board(), self.board_key());
        for (cell, tile) in board.unusual() {
            let fault = match tile {
                _ if key == "board" && (tile.is_undealt() || tile == Tile::Vacant) => {
                    "is for a `layout` alone"
                }
                Tile::Part { part, .. } if !self.rules.parts.has(part) => {
                    "is of a part that the level does not define"
                }
                Tile::Part { count: 0, .. } if key == "layout" => "has no swap left",
                Tile::Part { part, count, candy } if !part.admits(count, candy) => {
                    "has a count or a candy that its part cannot have"
                }
                _ => continue,
            };
            return Err(Invalid::new(key, format_args!("the tile at {cell} {fault}")));
        }
        let Some((key, subject)) = self.needs_planes() else { return Ok(()) };
        let lacks = if self.rules.game != Variant::Swap {
            format!("the game swap, not {}", self.rules.game)
        } else if board.rows().max(board.columns()) > MOST_SIDE {
            format!("a board of at most {MOST_SIDE}x{MOST_SIDE}, not {}", board.size())
        } else if self.highest_colour() > MOST_COLOURS {
            format!("colours of at most {MOST_COLOURS}, not {}", self.highest_colour())
        } else if !self.has_small_goals() {
            "goals below 2^62".into()
        } else {
            return Ok(());
        };
        Err(Invalid::new(key, format_args!("{subject} {lacks}")))
    }

    /// Fails if a tile would move on every board that is dealt, before the first move.
    fn check_layout(&self) -> Result<(), Invalid> {
        let Start::Random(Deal { layout, .. }) = &self.start else { return Ok(()) };
        let graph = FallGraph::of(self);
        for (cell, tile) in layout.unusual() {
            if let Some(part) = tile.part().filter(|part| part.leaves && graph.is_exit(cell)) {
                let remedy = "put it in a higher row";
                let reason = format_args!(
                    "the {part} at {cell} would leave before the first move: {remedy}"
                );
                return Err(Invalid::new("layout", reason));
            }
        }
        let vacant = layout.unusual().filter(|&(_, tile)| tile == Tile::Vacant);
        for (cell, _) in vacant {
            if let Some(source) = self.tile_that_would_enter(cell) {
                return Err(Invalid::new(
                    "layout",
                    format_args!(
                        "cell {cell} cannot start empty: the tile at {source} would fill it"
                    ),
                ));
            }
        }
        Ok(())
    }

    /// The cell of a dealt board whose tile would fall or slide into `vacant`.
    fn tile_that_would_enter(&self, vacant: Cell) -> Option<Cell> {
        let (layout, graph) = (self.start.board(), FallGraph::of(self));
        let is_fixed = |cell: &Cell| layout.get(*cell).is_fixed();
        let is_loose = |cell: &Cell| !is_fixed(cell) && layout.get(*cell) != Tile::Vacant;
        if self.rules.gravity == Gravity::Past {
            let above = (0..vacant.row).rev().map(|row| Cell::new(row, vacant.column));
            let is_open = |cell: &Cell| !self.rules.fixtures.walls.contains(&Swap::below(*cell));
            return above.take_while(is_open).find(is_loose);
        }
        let upstream = layout.cells().find(|&cell| graph.downstream(cell) == Some(vacant));
        let feeds = |entrance| {
            graph.chute(entrance).take_while(|cell| !is_fixed(cell)).any(|cell| cell == vacant)
        };
        let is_sheltered = !graph.entrances().into_iter().any(feeds);
        let slides = graph.slides().into_iter().filter(|slide| is_sheltered && slide.to == vacant);
        upstream.into_iter().chain(slides.map(|slide| slide.from)).find(is_loose)
    }

    /// Fails if the board is one of another game.
    fn check_tiles(&self) -> Result<(), Invalid> {
        let (board, game) = (self.start.board(), self.rules.game);
        let (lattice, is_dealt) = (game.profile().lattice, matches!(self.start, Start::Random(_)));
        let is_staggered = lattice == Lattice::Staggered;
        let shape = if is_staggered {
            "whose odd rows are one cell short"
        } else {
            "with rows of one length"
        };
        let fits = board.is_staggered() == is_staggered || (is_dealt && is_staggered);
        require(fits, "game", format_args!("{game} is played on a board {shape}"))?;
        let fault = |tile| match tile {
            Tile::Hole if is_staggered => None,
            _ if !game.profile().has_runs => Some("has only plain candies, but cell @ holds more"),
            Tile::Special(_, Special::StripedRow) if lattice == Lattice::Hexagonal => {
                Some("has no rows for the stripe at @ to fire along: write + or - in place of h")
            }
            Tile::Special(_, Special::StripedRising | Special::StripedFalling)
                if lattice == Lattice::Square =>
            {
                Some("has no slanting lines for the stripe at @ to fire along")
            }
            _ => None,
        };
        let fault = |tile: Tile| fault(tile).or_else(|| fault(tile.candy()?.tile()));
        let first = board
            .unusual()
            .find_map(|(cell, tile)| Some(fault(tile)?.replace('@', &cell.to_string())));
        if let Some(fault) = self.cannon_tiles().find_map(fault) {
            let fault = fault.replace("at @", "of a cannon").replace("cell @", "a cannon");
            return Err(Invalid::new("cannons", format_args!("{game} {fault}")));
        }
        first.map_or(Ok(()), |fault| Err(Invalid::new("game", format_args!("{game} {fault}"))))
    }
}

/// The error for a first board on which the `noun` at `cell` would move, as `fault` says.
/// `may_be_colour` is whether it moves only because some cell is empty.
pub(crate) fn not_at_rest(noun: &str, cell: Cell, fault: &str, may_be_colour: bool) -> Error {
    let zero = "if the board's 0 is a colour, list the colours at its top, as in \
                `# alphabet: 0 1 2`. Otherwise ";
    let zero = if may_be_colour { zero } else { "" };
    Error::input(format!(
        "the {noun} at {cell} {fault}, but play starts from a board at rest: {zero}settle it \
         before play, with --settle-first"
    ))
}

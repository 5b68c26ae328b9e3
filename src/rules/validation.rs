//! Whether a level can be played, and its goals met.

use super::{Deal, GameState, Goal, Invalid, Level, Spawner, Start, require};
use crate::board::{Board, Cell, Colour, Lattice, Special, Tile};
use crate::{Error, Result};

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
        self.check_layout()?;
        self.jelly.iter().chain(&self.resumed.jelly).try_for_each(|jelly| jelly.check(board))?;
        let can_enter = self.rules.spawner != Spawner::None && self.rules.game.profile().has_runs;
        require(
            self.ingredients == 0 || can_enter,
            "ingredients",
            "needs a refill, in a game with runs",
        )?;
        let GameState { needed, spawned, .. } = &self.resumed;
        let fits = |length, wanted| length == 0 || length == wanted;
        let is_whole = fits(needed.len(), self.goals().count())
            && fits(spawned.len(), self.rules.feeds(board.columns()));
        require(is_whole, "resume", "the saved game does not fit the board")?;
        // Part of a saved game's goal is met already.
        if !needed.is_empty() {
            return Ok(());
        }
        self.goals().try_for_each(|goal| check_goal(self, goal))
    }

    /// Fails if an ingredient would leave every board that is dealt, before the first move.
    fn check_layout(&self) -> Result<(), Invalid> {
        let Start::Random(Deal { layout, .. }) = &self.start else { return Ok(()) };
        let is_at_exit = |&(Cell { row, column }, tile): &(Cell, Tile)| {
            let is_hole = |row| layout.get(Cell::new(row, column)) == Tile::Hole;
            tile == Tile::Ingredient && (row + 1..layout.rows()).all(is_hole)
        };
        layout.unusual().find(is_at_exit).map_or(Ok(()), |(cell, _)| {
            let reason = format_args!(
                "the ingredient at {cell} would leave before the first move: put it in a higher row"
            );
            Err(Invalid::new("layout", reason))
        })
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
        let first = board
            .unusual()
            .find_map(|(cell, tile)| Some(fault(tile)?.replace('@', &cell.to_string())));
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

/// Fails if the level plainly cannot meet `goal`.
fn check_goal(level: &Level, goal: Goal) -> Result<(), Invalid> {
    let size = level.size_of(goal);
    match goal {
        Goal::Score(_) => require(size >= 1, "goal", "must be at least 1 point"),
        Goal::ClearBlockers => require(size >= 1, "goal", "there is no blocker"),
        Goal::ClearChocolate => require(size >= 1, "goal", "there is no chocolate"),
        Goal::ClearJelly => {
            require(size >= 1, "goal", "there is no jelly")?;
            let stuck = jelly_out_of_reach(level);
            let reason = stuck.map(|cell| {
                format!("no run can pass through cell {cell}, and no blast can be made")
            });
            reason.map_or(Ok(()), |reason| Err(Invalid::new("jelly", reason)))
        }
        Goal::Ingredients(_) => {
            require(size >= 1, "goal", "must be at least 1 ingredient")?;
            let most = count(level, |tile| tile == Tile::Ingredient) + u64::from(level.ingredients);
            require(size <= most, "goal", format_args!("at most {most} ingredients can appear"))
        }
        Goal::Collect { colour, .. } => {
            require(size >= 1, "goal", "must be at least 1 candy")?;
            let most = supply_of(level, colour);
            require(
                size <= most,
                "goal",
                format_args!("at most {most} candies of colour {colour} can appear"),
            )
        }
    }
}

fn count(level: &Level, is_wanted: impl Fn(Tile) -> bool) -> u64 {
    let board = level.start.board();
    board.cells().filter(|&cell| is_wanted(board.get(cell))).count() as u64
}

fn supply_of(level: &Level, colour: Colour) -> u64 {
    let dealt = match &level.start {
        Start::Random(deal) => Spawner::Uniform { colours: deal.colours },
        _ => Spawner::None,
    };
    let most = count(level, |tile| tile == Tile::Empty)
        .min(dealt.supply_of(colour))
        .saturating_add(count(level, |tile| tile.colour() == Some(colour)))
        .saturating_add(level.rules.spawner.supply_of(colour));
    if most > 0 && level.rules.draws_at_random() && level.rules.spawner == Spawner::None {
        // Shots come in the colours of the board.
        return u64::MAX;
    }
    // A special candy is one more of its colour, and takes at least four to make.
    most.saturating_add(if level.rules.specials { most / 3 } else { 0 })
}

/// A cell whose jelly only a blast could clear, in a level that has none.
fn jelly_out_of_reach(level: &Level) -> Option<Cell> {
    let (board, jelly) = (level.start.board(), level.jelly.as_ref()?);
    let has_blasts = level.rules.specials
        || count(level, |tile| matches!(tile, Tile::Special(..) | Tile::ColourBomb)) > 0;
    let profile = level.rules.game.profile();
    if has_blasts || !profile.has_runs || profile.lattice != Lattice::Square {
        return None;
    }
    // A run beside an obstacle takes one layer with it.
    let free = |cell| u8::from(board.get(cell).is_obstacle());
    board.cells().find(|&cell| jelly.at(cell) > free(cell) && !is_in_a_line_of_three(board, cell))
}

fn is_in_a_line_of_three(board: &Board, Cell { row, column }: Cell) -> bool {
    let is_open = |cell| board.contains(cell) && board.get(cell) != Tile::Hole;
    let lines = |middle: usize| (middle.saturating_sub(2)..=middle).map(|first| first..first + 3);
    lines(row).any(|mut rows| rows.all(|row| is_open(Cell::new(row, column))))
        || lines(column).any(|mut columns| columns.all(|column| is_open(Cell::new(row, column))))
}

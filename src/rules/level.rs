//! A board to start from, rules, a limit on swaps and a goal.

use std::path::Path;
use std::str::FromStr;

use super::{
    Crush, Deal, Goal, Invalid, Jelly, Rules, Settings, Spawner, Standing, Variant, feasibility,
    require,
};
use crate::board::{Board, Lattice, Special, Tile};
use crate::{Error, Result};

/// The board on which a game begins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// This board, which must have no run and no floating candy.
    Board(Board),
    /// What this board settles to under the game's rules. Settling scores nothing.
    Settled(Board),
    /// A random board with no run, which the game's seed decides.
    Random(Deal),
}

impl Start {
    /// The given board, or the layout of a random one.
    pub(crate) fn board(&self) -> &Board {
        match self {
            Self::Board(board) | Self::Settled(board) => board,
            Self::Random(deal) => &deal.layout,
        }
    }
}

impl From<Board> for Start {
    fn from(board: Board) -> Self {
        Self::Board(board)
    }
}

impl From<Deal> for Start {
    fn from(deal: Deal) -> Self {
        Self::Random(deal)
    }
}

/// Everything about a game but its seed and its player.
///
/// ```
/// use match3_lab::rules::{Level, Spawner};
///
/// let level: Level = "colours = 5\nrefill = 'uniform'\nswaps = 20".parse()?;
/// assert_eq!(level.rules.spawner, Spawner::Uniform { colours: 5 });
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The first board.
    pub start: Start,
    /// How the board behaves and scores.
    pub rules: Rules,
    /// The most swaps that a game may have.
    pub swaps: Option<u64>,
    /// What wins, and so ends, a game. If a level lists several goals, this is the first.
    pub goal: Option<Goal>,
    pub(crate) other_goals: Vec<Goal>,
    pub(crate) jelly: Option<Jelly>,
    /// The ingredients that are to come in with the refill.
    pub(crate) ingredients: u16,
    /// How the game stood when it was stopped on the first board.
    pub(crate) resumed: Standing,
}

impl Level {
    /// A level with no goal and no limit on swaps, which starts from a [`Board`] or a [`Deal`].
    pub fn new(start: impl Into<Start>, rules: Rules) -> Self {
        Self {
            start: start.into(),
            rules,
            swaps: None,
            goal: None,
            other_goals: Vec::new(),
            jelly: None,
            ingredients: 0,
            resumed: Standing::default(),
        }
    }

    /// Reads a TOML level file.
    pub fn read(path: &Path) -> Result<Self> {
        Settings::read(path)?.level()
    }

    /// The same level with a limit on swaps.
    #[must_use]
    pub fn with_swaps(self, swaps: u64) -> Self {
        Self { swaps: Some(swaps), ..self }
    }

    /// The same level with this as its one goal.
    #[must_use]
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), other_goals: Vec::new(), ..self }
    }

    /// Whether [`crate::sim`] can play this level: plain candies, the bare rule and no goal.
    pub fn is_bare(&self) -> bool {
        self.rules.is_bare() && self.is_plain()
    }

    /// As [`Self::is_bare`], whichever way it crushes.
    pub(crate) fn is_bare_but_for_crush(&self) -> bool {
        self.rules.clone().with_crush(Crush::Together).is_bare() && self.is_plain()
    }

    /// Whether there are only plain candies, with nothing under them and no goal.
    pub(crate) fn is_plain(&self) -> bool {
        self.goal.is_none()
            && self.jelly.is_none()
            && self.ingredients == 0
            && self.start.board().is_plain()
    }

    /// Whether what follows a move can depend on the seed.
    pub(crate) fn is_random(&self) -> bool {
        self.rules.is_random()
            || self.start.board().unusual_tiles().any(|tile| tile == Tile::Chocolate)
    }

    pub(crate) fn goals(&self) -> impl Iterator<Item = Goal> {
        self.goal
            .into_iter()
            .chain(self.other_goals.iter().copied().filter(|_| self.goal.is_some()))
    }

    /// The points, candies, layers or tiles that a goal asks of the first board.
    pub(crate) fn size_of(&self, goal: Goal) -> u64 {
        let tiles = self.start.board().unusual_tiles();
        match goal {
            Goal::Score(score) => score.0,
            Goal::Collect { candies: count, .. } | Goal::Ingredients(count) => count,
            Goal::ClearBlockers => tiles.map(|tile| u64::from(tile.blocker_layers())).sum(),
            Goal::ClearChocolate => tiles.filter(|&tile| tile == Tile::Chocolate).count() as u64,
            Goal::ClearJelly => self.jelly.as_ref().map_or(0, Jelly::layers),
        }
    }

    /// Whether progress alone is a poor guide: goals differ in scale, or a move can help unseen.
    pub(crate) fn is_steered(&self) -> bool {
        self.goals().count() > 1
            || matches!(self.goal, Some(Goal::ClearJelly | Goal::Ingredients(_)))
    }

    /// The jelly under the first board.
    pub(crate) fn first_jelly(&self) -> Option<&Jelly> {
        self.resumed.jelly.as_ref().or(self.jelly.as_ref())
    }

    /// The moves that the limit allows from the first board.
    pub(crate) fn moves_left(&self) -> Option<u64> {
        self.swaps.map(|swaps| swaps.saturating_sub(self.resumed.played))
    }

    /// Fails, naming the setting, if the level cannot be played or its goal cannot be met.
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(self.check()?)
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

    /// Whether a game can end in a win.
    pub(crate) fn can_be_won(&self) -> bool {
        self.goal.is_some() || self.rules.game == Variant::Bubble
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
        self.jelly.iter().chain(&self.resumed.jelly).try_for_each(|jelly| jelly.check(board))?;
        let can_enter = self.rules.spawner != Spawner::None && self.rules.game.profile().has_runs;
        require(
            self.ingredients == 0 || can_enter,
            "ingredients",
            "needs a refill, in a game with runs",
        )?;
        let Standing { needed, spawned, .. } = &self.resumed;
        let fits = |length, wanted| length == 0 || length == wanted;
        let is_whole = fits(needed.len(), self.goals().count())
            && fits(spawned.len(), self.rules.feeds(board.columns()));
        require(is_whole, "resume", "the saved game does not fit the board")?;
        // Part of a saved game's goal is met already.
        if !needed.is_empty() {
            return Ok(());
        }
        self.goals().try_for_each(|goal| feasibility::check(self, goal))
    }
}

impl FromStr for Level {
    type Err = Error;

    /// Parses the text of a TOML level file.
    fn from_str(text: &str) -> Result<Self> {
        Settings::parse(text)?.level()
    }
}

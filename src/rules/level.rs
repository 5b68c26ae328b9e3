//! A board to start from, rules, a limit on swaps and a goal.

use std::path::Path;
use std::str::FromStr;

use super::{Deal, Goal, Invalid, Rules, Settings, Spawner, Standing, require};
use crate::board::{Board, Tile};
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
    /// What wins, and so ends, a game.
    pub goal: Option<Goal>,
    /// How the game stood when it was stopped on the first board.
    pub(crate) resumed: Standing,
}

impl Level {
    /// A level with no goal and no limit on swaps, which starts from a [`Board`] or a [`Deal`].
    pub fn new(start: impl Into<Start>, rules: Rules) -> Self {
        Self { start: start.into(), rules, swaps: None, goal: None, resumed: Standing::default() }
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

    /// The same level with a goal.
    #[must_use]
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Whether [`crate::sim`] can play this level: plain candies, the bare rule and no goal.
    pub fn is_bare(&self) -> bool {
        self.rules.is_bare() && self.goal.is_none() && self.start.board().is_plain()
    }

    pub(crate) fn goals(&self) -> impl Iterator<Item = Goal> {
        self.goal.into_iter()
    }

    /// The moves that the limit allows from the first board.
    pub(crate) fn moves_left(&self) -> Option<u64> {
        self.swaps.map(|swaps| swaps.saturating_sub(self.resumed.played))
    }

    /// Fails, naming the setting, if the level cannot be played or its goal cannot be met.
    pub(crate) fn validate(&self) -> Result<()> {
        Ok(self.check()?)
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let board = self.start.board();
        self.rules.check(board.columns())?;
        require(self.swaps != Some(0), "swaps", "must be at least 1")?;
        if let (false, Some(cell)) = (self.rules.game.profile().has_runs, board.first_unusual()) {
            let game = self.rules.game;
            let reason = format!("{game} has only plain candies, but cell {cell} holds more");
            return Err(Invalid::new("game", reason));
        }
        let Standing { needed, spawned, .. } = &self.resumed;
        let fits = |length, wanted| length == 0 || length == wanted;
        let is_whole =
            fits(needed.len(), self.goals().count()) && fits(spawned.len(), board.columns());
        require(is_whole, "resume", "the saved game does not fit the board")?;
        // Part of a saved game's goal is met already.
        if !needed.is_empty() {
            return Ok(());
        }
        let count = |wanted: &dyn Fn(Tile) -> bool| {
            board.cells().filter(|&cell| wanted(board.get(cell))).count() as u64
        };
        match self.goal {
            None => Ok(()),
            Some(Goal::Score(score)) => require(score.0 >= 1, "goal", "must be at least 1 point"),
            Some(Goal::ClearBlockers) => {
                require(count(&|tile| tile == Tile::Blocker) > 0, "goal", "there is no blocker")
            }
            Some(Goal::Collect { colour, candies }) => {
                require(candies >= 1, "goal", "must be at least 1 candy")?;
                let dealt = match &self.start {
                    Start::Random(deal) => Spawner::Uniform { colours: deal.colours },
                    _ => Spawner::None,
                };
                let most = count(&|tile| tile == Tile::Empty)
                    .min(dealt.supply_of(colour))
                    .saturating_add(count(&|tile| tile.colour() == Some(colour)))
                    .saturating_add(self.rules.spawner.supply_of(colour));
                // A special candy is one more of its colour, and takes at least four to make.
                let most = most.saturating_add(if self.rules.specials { most / 3 } else { 0 });
                let reason = format_args!("at most {most} candies of colour {colour} can appear");
                require(candies <= most, "goal", reason)
            }
        }
    }
}

impl FromStr for Level {
    type Err = Error;

    /// Parses the text of a TOML level file.
    fn from_str(text: &str) -> Result<Self> {
        Settings::parse(text)?.level()
    }
}

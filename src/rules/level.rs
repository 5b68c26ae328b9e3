//! A board to start from, rules, a limit on swaps and a goal.

use super::{Crush, Deal, GameState, Goal, Jelly, Rules, Variant};
use crate::board::{Board, Tile};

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
    pub(crate) resumed: GameState,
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
            resumed: GameState::default(),
        }
    }

    /// The same level with a limit on swaps.
    #[must_use]
    pub fn with_swaps(self, swaps: u64) -> Self {
        Self { swaps: Some(swaps), ..self }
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
    pub(crate) fn needs_heuristic(&self) -> bool {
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

    /// Whether a game can end in a win.
    pub(crate) fn can_be_won(&self) -> bool {
        self.goal.is_some() || self.rules.game == Variant::Bubble
    }
}

impl GameState {
    /// Without the parts that make no difference in `level`.
    pub(crate) fn trimmed_for(self, level: &Level) -> Self {
        let entered = self.entered.filter(|_| level.ingredients > 0);
        Self { entered, random: self.random.filter(|_| level.is_random()), ..self }
    }
}

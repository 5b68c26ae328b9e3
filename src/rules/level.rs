//! A board to start from, rules, a limit on swaps and a goal.

use std::collections::BTreeSet;

use super::{Crush, Deal, GameState, Goal, Item, Jelly, Rules, Variant};
use crate::Seed;
use crate::board::{Board, Part, Tile};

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
    /// What its author calls it. This has no effect on play.
    pub name: Option<String>,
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
    /// Vectors compare counts as signed numbers, with room to spare.
    pub(crate) const LARGE_GOAL: u64 = 1 << 62;

    /// A level with no goal and no limit on swaps, which starts from a [`Board`] or a [`Deal`].
    pub fn new(start: impl Into<Start>, rules: Rules) -> Self {
        Self {
            name: None,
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
        let spreads = |tile: Tile| tile.part().is_some_and(|part| part.spreads.is_some());
        self.rules.is_random() || self.tiles_in_play().any(spreads)
    }

    /// Whether the seed can make any difference.
    pub(crate) fn is_seeded(&self) -> bool {
        self.is_random() || matches!(self.start, Start::Random(_))
    }

    /// Gives the seed to play by. A saved game's random numbers go on only under its `own`.
    pub(crate) fn reseed(&mut self, own: Seed, asked: Option<Seed>) -> Seed {
        let seed = asked.unwrap_or(own);
        self.resumed.random.take_if(|_| seed != own);
        seed
    }

    pub(crate) fn cannon_tiles(&self) -> impl Iterator<Item = Tile> {
        self.rules.fixtures.cannons.iter().map(|cannon| cannon.tile)
    }

    /// The tiles of the first board that are not plain, and those that cannons drop.
    pub(crate) fn tiles_in_play(&self) -> impl Iterator<Item = Tile> {
        self.start.board().unusual_tiles().chain(self.cannon_tiles())
    }

    /// The parts that can ever be on the board, in the order of their codes.
    pub(crate) fn parts_in_play(&self) -> BTreeSet<Part> {
        let mut waiting: BTreeSet<Part> = self.tiles_in_play().filter_map(Tile::part).collect();
        waiting.extend((self.ingredients > 0).then_some(Part::INGREDIENT));
        let mut parts = BTreeSet::new();
        while let Some(part) = waiting.pop_first() {
            if parts.insert(part) {
                waiting.extend(part.spreads.and_then(|code| self.rules.parts.with_code(code)));
            }
        }
        parts
    }

    /// Whether `part` can spread in this level.
    pub(crate) fn spreads(&self, part: Part) -> bool {
        self.parts_in_play().iter().any(|source| source.spreads == Some(part.code))
    }

    /// The highest [`Tile::code`] that the level can show, or that of a blocker if that is higher.
    pub(crate) fn highest_code(&self) -> u8 {
        let parts = self.parts_in_play().into_iter().chain([Part::BLOCKER]);
        parts.map(|part| part.codes().end - 1).max().unwrap_or(0)
    }

    /// The highest [`Tile::contents`] that the level can show.
    pub(crate) fn highest_contents(&self) -> u8 {
        self.tiles_in_play().map(Tile::contents).max().unwrap_or(0)
    }

    /// The highest colour that the level or its saved state names.
    pub(crate) fn highest_colour(&self) -> u16 {
        let dealt = if let Start::Random(deal) = &self.start { deal.colours } else { 0 };
        let dropped = self.cannon_tiles().filter_map(Tile::colour);
        let named = dropped.chain(self.goals().filter_map(Goal::colour)).map(|it| it.number());
        let spawned = self.resumed.spawned.iter().map(|history| history.last_colour);
        let given = self.start.board().numbers().iter().copied();
        given
            .chain(named)
            .chain(spawned)
            .fold(dealt.max(self.rules.spawner.highest_colour()), u16::max)
    }

    /// Whether every goal needs less than [`Self::LARGE_GOAL`].
    pub(crate) fn has_small_goals(&self) -> bool {
        let sizes = self.goals().map(|goal| self.size_of(goal));
        sizes.chain(self.resumed.needed.iter().copied()).all(|size| size < Self::LARGE_GOAL)
    }

    pub(crate) fn goals(&self) -> impl Iterator<Item = Goal> {
        self.goal
            .into_iter()
            .chain(self.other_goals.iter().copied().filter(|_| self.goal.is_some()))
    }

    /// The points, candies, layers or tiles that a goal asks of the first board.
    pub(crate) fn size_of(&self, goal: Goal) -> u64 {
        size_on(goal, self.start.board(), self.jelly.as_ref())
    }

    /// What each goal needs when play starts on `board`. Those that it shows are counted on it.
    pub(crate) fn needs_on(&self, board: &Board) -> Vec<u64> {
        let need = |(index, goal)| match (goal, self.resumed.needed.get(index)) {
            (Goal::Score(_) | Goal::Collect(..), Some(&saved)) => saved,
            _ => size_on(goal, board, self.first_jelly()),
        };
        self.goals().enumerate().map(need).collect()
    }

    /// Whether progress alone is a poor guide: goals differ in scale, or a move can help unseen.
    pub(crate) fn needs_heuristic(&self) -> bool {
        self.goals().count() > 1
            || self.goal.is_some_and(|goal| goal == Goal::ClearJelly || goal.counts_exits())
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

fn size_on(goal: Goal, board: &Board, jelly: Option<&Jelly>) -> u64 {
    match goal {
        Goal::Score(score) => score.0,
        Goal::Collect(_, count) => count,
        Goal::Clear(part) => {
            let tiles = board.unusual_tiles().filter(|&tile| Item::Part(part).includes(tile));
            tiles.map(|tile| u64::from(tile.layers())).sum()
        }
        Goal::ClearJelly => jelly.map_or(0, Jelly::layers),
    }
}

impl GameState {
    /// Without the parts that make no difference in `level`.
    pub(crate) fn trimmed_for(self, level: &Level) -> Self {
        let entered = self.entered.filter(|_| level.ingredients > 0);
        Self { entered, random: self.random.filter(|_| level.is_random()), ..self }
    }
}

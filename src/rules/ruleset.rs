//! The rules that can be switched on.

use super::{
    Crush, Dragging, Fixtures, Invalid, Remedy, Scoring, Spawner, Variant, Watchdog, require,
};
use crate::board::PartTable;

/// The library can play a move under no time limit, so a cascade's length is bounded.
const MOST_ROUNDS: u64 = 1_000_000;

/// What falling tiles do at holes, and at parts that do not fall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gravity {
    /// They fall past.
    #[default]
    Past,
    /// They stop, and the cells below are filled from diagonally above.
    Around,
}

/// How a board behaves and scores. The default is the bare rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// Which game is played.
    pub game: Variant,
    /// What a cascade is worth.
    pub scoring: Scoring,
    /// Where new candies come from.
    pub spawner: Spawner,
    /// How tiles fall.
    pub gravity: Gravity,
    /// Which runs a round removes.
    pub crush: Crush,
    /// Whether long and crossing runs make special candies. Those already on a board always work.
    pub specials: bool,
    /// The guard against boards with too few legal swaps.
    pub watchdog: Option<Watchdog>,
    /// Under a random spawner, a run that still stands after this many rounds ends the game.
    pub max_rounds: u64,
    pub(crate) parts: PartTable,
    pub(crate) fixtures: Fixtures,
    pub(crate) dragging: Dragging,
    /// In bubble, the shots after which the ceiling comes down.
    pub(crate) ceiling: Option<u32>,
}

impl Default for Rules {
    fn default() -> Self {
        Self::of(Variant::Swap)
    }
}

impl Rules {
    /// A game with its own scoring, and no option switched on.
    pub fn of(game: Variant) -> Self {
        Self {
            game,
            scoring: game.profile().scoring,
            spawner: Spawner::None,
            gravity: Gravity::default(),
            crush: Crush::default(),
            specials: false,
            watchdog: None,
            max_rounds: 10_000,
            parts: PartTable::default(),
            fixtures: Fixtures::default(),
            dragging: Dragging::USUAL,
            ceiling: None,
        }
    }

    /// The same rules with this scoring.
    #[must_use]
    pub fn with_scoring(self, scoring: Scoring) -> Self {
        Self { scoring, ..self }
    }

    /// The same rules with this spawner.
    #[must_use]
    pub fn with_spawner(self, spawner: Spawner) -> Self {
        Self { spawner, ..self }
    }

    /// The same rules with this way to crush.
    #[must_use]
    pub fn with_crush(self, crush: Crush) -> Self {
        Self { crush, ..self }
    }

    /// The same rules with or without the making of special candies.
    #[must_use]
    pub fn with_specials(self, specials: bool) -> Self {
        Self { specials, ..self }
    }

    /// The same rules with this watchdog, or with `None`.
    #[must_use]
    pub fn with_watchdog(self, watchdog: impl Into<Option<Watchdog>>) -> Self {
        Self { watchdog: watchdog.into(), ..self }
    }

    /// Whether boards behave as under the bare rule, however they are scored.
    pub fn is_bare(&self) -> bool {
        self.game == Variant::Swap
            && self.spawner == Spawner::None
            && self.gravity == Gravity::Past
            && self.crush == Crush::Together
            && !self.specials
            && self.watchdog.is_none()
            && self.fixtures.is_empty()
    }

    /// The watchdog as it acts. Belts move after the last refill, so with them it shuffles.
    pub(crate) fn acting_watchdog(&self) -> Option<Watchdog> {
        let has_belts = !self.fixtures.belts.is_empty();
        self.watchdog
            .map(|own| if has_belts { Watchdog { remedy: Remedy::Shuffle, ..own } } else { own })
    }

    /// Whether what follows a swap can depend on the seed.
    pub fn is_random(&self) -> bool {
        self.draws_at_random() || self.watchdog.is_some()
    }

    /// Whether new pieces come by chance. Bubble's shots do unless they are given.
    pub(crate) fn draws_at_random(&self) -> bool {
        self.spawner.is_random() || (self.game == Variant::Bubble && self.spawner == Spawner::None)
    }

    /// The places at which new pieces come into a board of so many columns.
    pub(crate) fn feeds(&self, columns: usize) -> usize {
        if matches!(self.game, Variant::Slide | Variant::Bubble) { 1 } else { columns }
    }

    /// Whether play can go round in a circle.
    pub(crate) fn can_repeat(&self) -> bool {
        match self.game {
            Variant::Slide => self.spawner == Spawner::None,
            Variant::Drag => self.dragging.clock.is_none(),
            _ => false,
        }
    }

    /// Fails if an option is in use that the game does not take.
    pub(super) fn check_options(&self, in_use: &[(&'static str, bool)]) -> Result<(), Invalid> {
        let stray = in_use.iter().find(|&&(key, is_used)| is_used && !self.game.takes(key));
        stray.map_or(Ok(()), |(key, _)| Err(Invalid::new(key, self.game.refusal(key))))
    }

    pub(super) fn check(&self, columns: usize) -> Result<(), Invalid> {
        let (game, usual) = (self.game, Self::of(self.game));
        let has_streams = matches!(self.spawner, Spawner::Streams(_));
        self.check_options(&[
            ("streams", has_streams),
            ("refill", self.spawner.is_random()),
            ("specials", self.specials),
            ("watchdog", self.watchdog.is_some()),
            ("gravity", self.gravity != usual.gravity),
            ("crush", self.crush != usual.crush),
            ("max-rounds", self.max_rounds != usual.max_rounds),
            ("steps", self.dragging != usual.dragging),
            ("ceiling", self.ceiling.is_some()),
        ])?;
        if let (Spawner::Streams(streams), Variant::Bubble) = (&self.spawner, game) {
            require(
                streams.len() == 1,
                "streams",
                "bubble takes one list, the colours of its shots",
            )?;
        }
        self.spawner.check(self.feeds(columns))?;
        let has_groups = usual.scoring.scores_the_end();
        let needs_groups = format_args!("samegame scores groups, and {game} has none");
        require(has_groups || !self.scoring.scores_the_end(), "scoring", needs_groups)?;
        require(self.scoring != Scoring::Combo { base: 0 }, "base", "must be at least 1")?;
        let reason = format_args!("must be from 1 to {MOST_ROUNDS}");
        require((1..=MOST_ROUNDS).contains(&self.max_rounds), "max-rounds", reason)?;
        let Some(watchdog) = self.watchdog else { return Ok(()) };
        require(watchdog.min_swaps >= 1, "min-swaps", "must be at least 1")?;
        require(
            watchdog.remedy != Remedy::Bias || self.spawner.is_random(),
            "watchdog",
            "bias needs a uniform, weighted or throttled refill",
        )
    }
}

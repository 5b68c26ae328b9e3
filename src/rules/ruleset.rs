//! The rules that can be switched on.

use super::{Crush, Invalid, Remedy, Scoring, Spawner, Variant, Watchdog, require};

/// The library can play a move under no time limit, so a cascade's length is bounded.
const MOST_ROUNDS: u64 = 1_000_000;

/// What falling tiles do at holes, blockers, chocolate and locks.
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
    }

    /// Whether what follows a swap can depend on the seed.
    pub fn is_random(&self) -> bool {
        self.spawner.is_random() || self.watchdog.is_some()
    }

    pub(super) fn check(&self, columns: usize) -> Result<(), Invalid> {
        self.spawner.check(columns)?;
        let (game, has_runs) = (self.game, self.game.profile().has_runs);
        let needs_runs = format_args!("needs a game with runs, and {game} has none");
        require(has_runs || !self.specials, "specials", needs_runs)?;
        require(has_runs || self.watchdog.is_none(), "watchdog", needs_runs)?;
        require(has_runs || self.gravity == Gravity::Past, "gravity", needs_runs)?;
        require(has_runs || self.crush == Crush::Together, "crush", needs_runs)?;
        let needs_groups = format_args!("samegame scores groups, and {game} has none");
        require(!has_runs || !self.scoring.scores_the_end(), "scoring", needs_groups)?;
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

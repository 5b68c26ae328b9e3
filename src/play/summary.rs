//! What many games add up to.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use serde::Serialize;

use super::interval::{student, wilson_interval};
use super::outcome::Outcome;
use crate::Error;
use crate::rules::{Ending, Level, NetScore};

/// Running totals. They are whole numbers, so the order of the games does not matter.
#[derive(Default)]
pub(super) struct Totals {
    pub(super) games: u64,
    swaps: u64,
    nodes: u64,
    /// Summed over the threads.
    pub(super) time: Duration,
    scores: BTreeMap<NetScore, u64>,
    endings: BTreeMap<Ending, u64>,
}

/// What some games add up to. It prints as `match3 play` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The player, with its settings.
    pub player: String,
    /// The player's [remark](super::Policy::remark).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The games that were finished.
    pub games: u64,
    /// The mean of their scores, less any penalties.
    pub mean_score: f64,
    /// Student's 95% interval for that mean, unless all scores are equal.
    pub mean_score_interval: Option<[f64; 2]>,
    /// The median of the scores.
    pub median_score: f64,
    /// The mean of their moves.
    pub mean_swaps: f64,
    /// The moves that the player tried for each one played.
    pub nodes_per_move: f64,
    /// The time that one thread took to choose and play a move. No other field depends on the
    /// machine.
    pub seconds_per_move: f64,
    /// The wins, in a level that can be won or where any game was.
    #[serde(flatten)]
    pub wins: Option<Wins>,
    /// How many games came to each ending.
    pub endings: BTreeMap<Ending, u64>,
    /// The engine that played them, or `custom` for a game of your own.
    pub engine: &'static str,
    /// The limit that ended the run before its last game, if one did.
    #[serde(skip)]
    pub stop: Option<Error>,
    #[serde(skip)]
    noun: &'static str,
}

/// How often a player won.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Wins {
    /// The games that were won.
    pub wins: u64,
    /// Their share of all.
    pub win_rate: f64,
    /// Wilson's 95% interval for the chance of a win.
    pub win_rate_interval: [f64; 2],
}

impl Totals {
    pub(super) fn add(&mut self, outcome: &Outcome) {
        self.games += 1;
        self.swaps += outcome.swaps;
        self.nodes += outcome.nodes;
        *self.scores.entry(outcome.net()).or_default() += 1;
        *self.endings.entry(outcome.ending).or_default() += 1;
    }

    /// The summary, if there was a game.
    pub(super) fn summary(
        self,
        (player, remark): (String, Option<&str>),
        level: Option<&Level>,
        engine: &'static str,
    ) -> Option<Summary> {
        let games = self.games;
        let middle = [games.checked_sub(1)? / 2, games / 2].map(|rank| self.score_at(rank));
        let points = |(score, &count): (&NetScore, &u64)| score.0 * i128::from(count);
        let wins = self.endings.get(&Ending::Won).copied().unwrap_or(0);
        let mean_score = self.scores.iter().map(points).sum::<i128>() as f64 / games as f64;
        let moves = self.swaps.max(1) as f64;
        Some(Summary {
            player,
            remark: remark.map(String::from),
            games,
            mean_score,
            mean_score_interval: self.interval_around(mean_score),
            nodes_per_move: self.nodes as f64 / moves,
            seconds_per_move: self.time.as_secs_f64() / moves,
            median_score: f64::midpoint(middle[0]?.0 as f64, middle[1]?.0 as f64),
            mean_swaps: self.swaps as f64 / games as f64,
            wins: (wins > 0 || level.is_some_and(Level::can_be_won)).then(|| Wins {
                wins,
                win_rate: wins as f64 / games as f64,
                win_rate_interval: wilson_interval(wins, games),
            }),
            endings: self.endings,
            engine,
            stop: None,
            noun: level.map_or("move", |level| level.rules.game.profile().noun),
        })
    }

    fn interval_around(&self, mean: f64) -> Option<[f64; 2]> {
        let square = |(score, &count): (&NetScore, &u64)| {
            (score.0 as f64 - mean) * (score.0 as f64 - mean) * count as f64
        };
        let (squares, games) = (self.scores.iter().map(square).sum::<f64>(), self.games as f64);
        (self.scores.len() > 1).then(|| {
            let reach = student(self.games - 1) * (squares / (games - 1.0) / games).sqrt();
            [mean - reach, mean + reach]
        })
    }

    /// The score that has `rank` games before it, in rising order.
    fn score_at(&self, rank: u64) -> Option<NetScore> {
        let mut seen = 0;
        self.scores.iter().find_map(|(&score, count)| {
            seen += count;
            (seen > rank).then_some(score)
        })
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = self.remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
        writeln!(f, "player: {}{remark}", self.player)?;
        writeln!(f, "games: {}", self.games)?;
        if let Some(Wins { win_rate, win_rate_interval: [low, high], .. }) = self.wins {
            let [rate, low, high] = [win_rate, low, high].map(|share| 100.0 * share);
            writeln!(f, "win rate: {rate:.1}% (95% interval {low:.1}% to {high:.1}%)")?;
        }
        writeln!(f, "score: mean {:.2}, median {}", self.mean_score, self.median_score)?;
        if let Some([low, high]) = self.mean_score_interval {
            writeln!(f, "95% interval for the mean: {low:.2} to {high:.2}")?;
        }
        writeln!(f, "{}s: mean {:.2}", self.noun, self.mean_swaps)?;
        let (nodes, time) = (self.nodes_per_move, Duration::from_secs_f64(self.seconds_per_move));
        writeln!(f, "cost of a {}: {nodes:.0} nodes, {time:.1?}", self.noun)?;
        for (ending, games) in &self.endings {
            writeln!(f, "in {games}, {}", ending.described(self.noun))?;
        }
        write!(f, "engine: {}", self.engine)
    }
}

//! How deep do cascades run, and what share of the combo score comes from the deep ones?
//!
//! A trial is a block of games of random swaps with uniform refill, and has a row for each depth.
//! The multiplier doubles each round, so one freak cascade can outweigh all other games together.
//! The share of the score is therefore taken within each game, and then averaged over the games that
//! scored. A move that clears nothing has depth 0.

use std::process::ExitCode;

use match3_lab::Result;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::game::Game;
use match3_lab::play::{self, Player};
use match3_lab::rules::{Deal, Level, Rules, Scoring, Spawner, Variant};

/// Rows are recorded for depths from 1 to this.
const DEPTHS: usize = 10;
const GAMES_AT_ONCE: usize = 1000;

fn main() -> ExitCode {
    let question = "How deep do cascades run, and how much of the combo score do deep ones give?";
    let by_depth = |title| Plot::new(title).x("depth", "Depth in rounds").panels("size");
    Experiment::new("cascade-depth", question)
        .any_game()
        .parameter(
            Parameter::whole("size", "Rows and columns", 3..=100)
                .default("6..12:2")
                .default_in(&[Variant::Drag], "6..10:2"),
        )
        .parameter(
            Parameter::whole("colours", "Colours", 2..=100)
                .default("4..8")
                .default_in(&[Variant::Slide], "2..4"),
        )
        .parameter(Parameter::whole("swaps", "Most swaps in a game", 1..=u32::MAX).default("30"))
        .parameter(
            Parameter::whole("block", "Games in a trial", 1..=u32::MAX).default("100").quick("3"),
        )
        .trials(100, 3)
        .key("depth")
        .columns(&["played", "at_least", "exactly", "exactly_combo", "combo_share", "deepest"])
        .statistic(Statistic::ratio("at_least_share", "at_least", "played").within("0..1"))
        .statistic(Statistic::mean("combo_share", "combo_share").within("0..1"))
        .statistic(Statistic::ratio("combo_per_cascade", "exactly_combo", "exactly"))
        .statistic(Statistic::maximum("deepest", "deepest"))
        .plot(by_depth("Cascades").y("at_least_share", "Share of swaps this deep or more").log_y())
        .plot(by_depth("Combo score").y("combo_share", "Share from this depth or more"))
        .run(play_block)
}

fn play_block(trial: &mut Trial) -> Result<()> {
    let (size, colours, games) = (trial.get("size")?, trial.get("colours")?, trial.get("block")?);
    let spawner =
        if trial.game().takes("refill") { Spawner::Uniform { colours } } else { Spawner::None };
    let rules = Rules::of(trial.game()).with_spawner(spawner);
    let level = Level::new(Deal::new(size, size, colours)?.with_min_swaps(1), rules);
    let game = Game::new(level.with_swaps(trial.get("swaps")?))?;

    // By depth less one. The last place holds all that are deeper than `DEPTHS`.
    let mut counts = [0_u64; DEPTHS + 1];
    let (mut combos, mut shares, mut deepest) = ([0.0; DEPTHS], [0.0; DEPTHS], 0);
    let (mut played, mut scoring_games) = (0, 0_u64);
    for first in (0..games).step_by(GAMES_AT_ONCE) {
        let seeds: Vec<_> =
            (first..games).take(GAMES_AT_ONCE).map(|index| trial.seed().child(index)).collect();
        let mut scores = vec![[0.0; DEPTHS + 1]; seeds.len()];
        let outcomes =
            play::watch_games(&game, Player::Random, &seeds, trial.limits(), |number, ply| {
                let Some(place) = (ply.effect.cascade.rounds as usize).checked_sub(1) else {
                    return;
                };
                let place = place.min(DEPTHS);
                counts[place] += 1;
                // A score too large to hold is all of its game's score, to any precision that matters.
                let score = Scoring::Combo { base: 1 }.score(&ply.effect.cascade);
                scores[number][place] += score.map_or(u64::MAX, |score| score.0) as f64;
            })?;
        deepest = outcomes.iter().map(|outcome| outcome.deepest).fold(deepest, u64::max);
        played += outcomes.iter().map(|outcome| outcome.swaps).sum::<u64>();
        for scores in scores.iter().filter(|scores| scores.iter().any(|&score| score > 0.0)) {
            scoring_games += 1;
            let from = |place: usize| scores[place..].iter().sum::<f64>();
            for place in 0..DEPTHS {
                combos[place] += scores[place];
                shares[place] += from(place) / from(0);
            }
        }
    }
    (0..DEPTHS).try_for_each(|place| {
        trial.record([
            ("depth", (place + 1).into()),
            ("played", played.into()),
            ("at_least", counts[place..].iter().sum::<u64>().into()),
            ("exactly", counts[place].into()),
            ("exactly_combo", combos[place].into()),
            ("combo_share", (shares[place] / scoring_games as f64).into()),
            ("deepest", deepest.into()),
        ])
    })
}

//! How does the chance of a cascade depend on the row of the swap?
//!
//! A trial is a block of games of random swaps with uniform refill, and is tallied by the row of each
//! swap's lower cell. A cascade is a swap that crushes in two rounds or more.

use std::process::ExitCode;

use match3_lab::Result;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::game::Game;
use match3_lab::play::{self, Player};
use match3_lab::rules::{Deal, Level, Rules, Spawner};

const GAMES_AT_ONCE: usize = 1000;

fn main() -> ExitCode {
    let question = "How does the chance of a cascade depend on the row of the swap?";
    let by_row = |title| Plot::new(title).x("row", "Row of the swap (0 is the top)").panels("size");
    Experiment::new("low-board", question)
        .parameter(Parameter::whole("size", "Rows and columns", 3..=100).default("8,12"))
        .parameter(Parameter::whole("colours", "Colours", 2..=100).default("5..8"))
        .parameter(Parameter::whole("swaps", "Most swaps in a game", 1..=u32::MAX).default("30"))
        .parameter(
            Parameter::whole("block", "Games in a trial", 1..=u32::MAX).default("200").quick("10"),
        )
        .trials(100, 3)
        .key("row")
        .columns(&["played", "cascades", "candies"])
        .statistic(Statistic::total("played", "played"))
        .statistic(Statistic::ratio("cascade_share", "cascades", "played").within("0..1"))
        .statistic(Statistic::ratio("candies_per_swap", "candies", "played").within("3.."))
        .plot(by_row("Cascades").y("cascade_share", "Share of swaps with a second round"))
        .plot(by_row("Candies").y("candies_per_swap", "Candies cleared by a swap"))
        .run(play_block)
}

#[derive(Clone, Default)]
struct Tally {
    played: u64,
    cascades: u64,
    candies: u64,
}

fn play_block(trial: &mut Trial) -> Result<()> {
    let (size, colours) = (trial.get("size")?, trial.get("colours")?);
    let rules = Rules::default().with_spawner(Spawner::Uniform { colours });
    let level = Level::new(Deal::new(size, size, colours)?, rules);
    let game = Game::new(level.with_swaps(trial.get("swaps")?))?;

    let mut tallies = vec![Tally::default(); size];
    let games = trial.get("block")?;
    for first in (0..games).step_by(GAMES_AT_ONCE) {
        let seeds: Vec<_> =
            (first..games).take(GAMES_AT_ONCE).map(|index| trial.seed().child(index)).collect();
        play::watch_games(&game, Player::Random, &seeds, trial.limits(), |_, ply| {
            let (lower, cascade) = (ply.step.cells()[1], ply.effect.cascade);
            let tally = &mut tallies[lower.row];
            tally.played += 1;
            tally.cascades += u64::from(cascade.rounds > 1);
            tally.candies += cascade.candies;
        })?;
    }
    tallies.into_iter().enumerate().try_for_each(|(row, tally)| {
        trial.record([
            ("row", row.into()),
            ("played", tally.played.into()),
            ("cascades", tally.cascades.into()),
            ("candies", tally.candies.into()),
        ])
    })
}

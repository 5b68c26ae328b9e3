//! How often and how soon does a board die under each spawner, with and without the watchdog?
//!
//! A trial is one game of random swaps. It dies if no swap is legal, or the watchdog gives up, before
//! its swaps are spent. The weighted spawner makes colour 1 twice as likely as each other colour.

use std::process::ExitCode;

use match3_lab::Result;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::game::{Ending, Game};
use match3_lab::play::{self, Player};
use match3_lab::rules::Settings;

fn main() -> ExitCode {
    let question = "How often and how soon does a board die, by spawner and watchdog?";
    let by_spawner = |title| Plot::new(title).x("spawner", "Spawner");
    let spawners = ["uniform", "throttled", "weighted"];
    Experiment::new("spawners", question)
        .parameter(Parameter::whole("size", "Rows and columns", 3..=100).default("8"))
        .parameter(Parameter::whole("colours", "Colours", 2..=100).default("5..8"))
        .parameter(
            Parameter::whole("swaps", "Most swaps in a game", 1..=u32::MAX)
                .default("500")
                .quick("100"),
        )
        .parameter(Parameter::choice("spawner", "Spawner", &spawners).paired())
        .parameter(Parameter::choice("watchdog", "Remedy", &["off", "bias", "shuffle"]).paired())
        .trials(400, 5)
        .columns(&["ending", "died", "died_after", "played", "rescues"])
        .columns(&["legal_swaps", "candies", "rounds"])
        .statistic(Statistic::share("died_share", "died"))
        .statistic(Statistic::median("median_died_after", "died_after"))
        .statistic(Statistic::ratio("deaths_per_swap", "died", "played"))
        .statistic(Statistic::ratio("rescues_per_swap", "rescues", "played"))
        .statistic(Statistic::ratio("legal_swaps_per_position", "legal_swaps", "played"))
        .statistic(Statistic::ratio("candies_per_swap", "candies", "played"))
        .statistic(Statistic::ratio("rounds_per_swap", "rounds", "played"))
        .plot(by_spawner("How often").y("died_share", "Share of games that die").panels("watchdog"))
        .plot(by_spawner("How soon").y("median_died_after", "Median swaps, if it dies").log_y())
        .run(play_game)
}

fn play_game(trial: &mut Trial) -> Result<()> {
    let (size, colours): (u32, usize) = (trial.get("size")?, trial.get("colours")?);
    let mut settings = Settings::default()
        .with("rows", size)?
        .with("columns", size)?
        .with("colours", colours)?
        .with("swaps", trial.text("swaps")?)?
        .with("refill", trial.text("spawner")?)?
        .with("watchdog", trial.text("watchdog")?.replace("off", "none"))?;
    if trial.text("spawner")? == "weighted" {
        settings = settings.with("weights", format!("2{}", ",1".repeat(colours - 1)))?;
    }
    let game = Game::new(settings.level()?)?;

    let mut legal_swaps = 0;
    let outcome =
        play::watch_games(&game, Player::Random, &[trial.seed()], trial.limits(), |_, ply| {
            legal_swaps += ply.choices;
        })?[0];
    let died = matches!(outcome.ending, Ending::NoLegalSwap | Ending::WatchdogFailed);
    trial.record([
        ("ending", outcome.ending.name().into()),
        ("died", died.into()),
        ("died_after", died.then_some(outcome.swaps).into()),
        ("played", outcome.swaps.into()),
        ("rescues", outcome.rescues.into()),
        ("legal_swaps", legal_swaps.into()),
        ("candies", outcome.candies.into()),
        ("rounds", outcome.rounds.into()),
    ])
}

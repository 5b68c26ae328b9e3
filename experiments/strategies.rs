//! How do the players compare on the same seeds, in score and in cost, with and without special
//! candies?
//!
//! A trial is one game with uniform refill, or in bubble with random shots. A player's cost is the swaps that it tries in its head,
//! which is the same on any machine, and its time, which is not.

use std::process::ExitCode;
use std::time::Instant;

use match3_lab::Result;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::game::Game;
use match3_lab::play::{self, Player};
use match3_lab::rules::{Settings, Variant};

fn main() -> ExitCode {
    let question = "How do the players compare on the same seeds, in score and in cost?";
    let by_player = |title| Plot::new(title).x("player", "Player");
    let players: Vec<_> = Player::ALL.iter().map(|player| player.name()).collect();
    let mut scorings = Settings::choices("scoring").to_vec();
    scorings
        .retain(|name| Settings::default().with("scoring", name).and_then(|it| it.level()).is_ok());
    let mut plain_games = Variant::ALL.to_vec();
    plain_games.retain(|game| !game.takes("specials"));
    Experiment::new("strategies", question)
        .any_game()
        .parameter(Parameter::whole("size", "Rows and columns", 3..=100).default("8"))
        .parameter(
            Parameter::whole("colours", "Colours", 2..=100)
                .default("6")
                .default_in(&[Variant::Slide], "4"),
        )
        .parameter(
            Parameter::whole("swaps", "Most swaps in a game", 1..=u32::MAX)
                .default("30")
                .quick("5"),
        )
        .parameter(Parameter::choice("scoring", "Scoring", &scorings).default("candies").paired())
        .parameter(
            Parameter::choice("specials", "Special candies", &["off", "on"])
                .default_in(&plain_games, "off")
                .paired(),
        )
        .parameter(Parameter::choice("player", "Player", &players).paired())
        .trials(200, 3)
        .columns(&["ending", "score", "played", "nodes", "game_seconds"])
        .statistic(Statistic::mean("mean_score", "score").within("0.."))
        .statistic(Statistic::median("median_score", "score"))
        .statistic(Statistic::mean("mean_played", "played").within("0..swaps"))
        .statistic(Statistic::ratio("nodes_per_swap", "nodes", "played"))
        .statistic(Statistic::ratio("swap_seconds", "game_seconds", "played"))
        .plot(by_player("Score").y("mean_score", "Mean score of a game"))
        .plot(by_player("Cost").y("nodes_per_swap", "Swaps tried for each one played").log_y())
        .run(play_game)
}

fn play_game(trial: &mut Trial) -> Result<()> {
    let refill = if trial.game().takes("refill") { "uniform" } else { "none" };
    let mut settings = Settings::default().with("game", trial.game())?.with("refill", refill)?;
    for key in ["colours", "swaps", "scoring", "specials"] {
        settings = settings.with(key, trial.text(key)?)?;
    }
    let size = trial.text("size")?;
    let game = Game::new(settings.with("rows", size)?.with("columns", size)?.level()?)?;

    let (player, started): (Player, _) = (trial.get("player")?, Instant::now());
    let outcome = play::watch_games(&game, player, &[trial.seed()], trial.limits(), |_, _| {})?[0];
    trial.record([
        ("game_seconds", started.elapsed().into()),
        ("ending", outcome.ending.name().into()),
        ("score", outcome.score.into()),
        ("played", outcome.swaps.into()),
        ("nodes", outcome.nodes.into()),
    ])
}

//! How do the players compare on the same seeds, in score and in cost?
//!
//! A trial is one game of a level that is named, or else one with uniform refill, or in bubble with
//! random shots. A player's cost is the swaps that it tries in its head, which is the same on any
//! machine, and its time, which is not.

use std::process::ExitCode;
use std::time::Instant;

use match3_lab::Result;
use match3_lab::engine::Playable;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::game::{Ending, Game};
use match3_lab::play;
use match3_lab::rules::{Level, Settings, Variant};

const NAME: &str = "strategies";
const QUESTION: &str = "How do the players compare on the same seeds, in score and in cost?";

fn main() -> ExitCode {
    let mut scorings = Settings::choices("scoring").to_vec();
    scorings
        .retain(|name| Settings::default().with("scoring", name).and_then(|it| it.level()).is_ok());
    let mut plain_games = Variant::ALL.to_vec();
    plain_games.retain(|game| !game.takes("specials"));
    // In a level, a penalty can take the score below 0.
    let mean_score = Statistic::mean("mean_score", "score");
    let levels = Experiment::new(NAME, QUESTION).files("level", &[".toml"], "", vet_level);
    let on_levels = compare(levels, "level", mean_score.clone(), "0..")
        .columns(&["won"])
        .statistic(Statistic::share("win_rate", "won"))
        .differences("player", &["score", "won"])
        .plot(by_cost("Wins", "level").y("win_rate", "Win rate"));
    let dealt = Experiment::new(NAME, QUESTION)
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
        );
    compare(dealt, "specials", mean_score.within("0.."), "0..swaps")
        .validate(vet_level)
        .differences("player", &["score"])
        .or_on_files(on_levels)
        .run(play_game)
}

fn compare(
    experiment: Experiment,
    panels: &str,
    mean_score: Statistic,
    played: &str,
) -> Experiment {
    experiment
        .parameter(Parameter::players())
        .trials(200, 3)
        .columns(&["ending", "score", "played", "nodes", "game_seconds"])
        .statistic(mean_score)
        .statistic(Statistic::median("median_score", "score"))
        .statistic(Statistic::mean("mean_played", "played").within(played))
        .statistic(Statistic::ratio("nodes_per_swap", "nodes", "played"))
        .statistic(Statistic::ratio("swap_seconds", "game_seconds", "played"))
        .plot(by_cost("Score", panels).y("mean_score", "Mean score of a game"))
}

fn by_cost(title: &str, panels: &str) -> Plot {
    Plot::new(title).x("nodes_per_swap", "Swaps tried for each one played").log_x().panels(panels)
}

fn vet_level(trial: &Trial) -> Result<()> {
    let game = Game::new(level_of(trial)?)?;
    trial.player()?.require_fit(&game, &game.start(trial.seed(), trial.limits())?)
}

fn level_of(trial: &Trial) -> Result<Level> {
    if let Ok(text) = trial.input() {
        return text.parse();
    }
    let refill = if trial.game().takes("refill") { "uniform" } else { "none" };
    let mut settings = Settings::default().with("game", trial.game())?.with("refill", refill)?;
    for key in ["colours", "swaps", "scoring", "specials"] {
        settings = settings.with(key, trial.text(key)?)?;
    }
    let size = trial.text("size")?;
    settings.with("rows", size)?.with("columns", size)?.level()
}

fn play_game(trial: &mut Trial) -> Result<()> {
    let (game, player, started) = (Game::new(level_of(trial)?)?, trial.player()?, Instant::now());
    let outcome = play::watch_games(&game, player, &[trial.seed()], trial.limits(), |_, _| {})?[0];
    trial.record([
        ("game_seconds", started.elapsed().into()),
        ("ending", outcome.ending.name().into()),
        ("score", outcome.net().into()),
        ("played", outcome.swaps.into()),
        ("nodes", outcome.nodes.into()),
        ("won", trial.input().is_ok().then_some(outcome.ending == Ending::Won).into()),
    ])
}

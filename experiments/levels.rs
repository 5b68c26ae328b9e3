//! How often does each player win a level at each limit on swaps, which limit comes nearest a
//! wanted win rate, and why are games lost?
//!
//! A trial is one seed of one level, with a row for each limit. Its game is the first of
//! `match3 play --seed SEED`.

use std::process::ExitCode;

use match3_lab::engine::Playable;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::game::{Ending, Game};
use match3_lab::play;
use match3_lab::rules::{Level, Variant};
use match3_lab::{Error, Result};

const MAX_SWAPS: u32 = 10_000;
const SAMPLE: &str = "rows = 6\ncolumns = 6\ncolours = 5\nrefill = 'uniform'\n\
                      swaps = 6\ngoal = '12 of colour 1'";

fn main() -> ExitCode {
    let question = "How often does each player win a level, at each limit on swaps?";
    let about_swaps = "Limits on swaps, by default from 1 to one and a half times the level's own";
    let wanted = Parameter::decimal("wanted", "Win rates to find the nearest limit for", 0.0..=1.0);
    let by_limit = Plot::new("Wins").x("swaps", "Limit on swaps").panels("level");
    Experiment::new("levels", question)
        .files("level", &[".toml"], SAMPLE, vet_level)
        .parameter(Parameter::players().default("random,greedy,beam"))
        .list(Parameter::whole("swaps", about_swaps, 1..=MAX_SWAPS).default(""))
        .trials(200, 5)
        .key("swaps")
        .columns(&["won", "played"])
        .statistic(Statistic::share("win_rate", "won"))
        .nearest("win_rate", "swaps", wanted.default("0.5"))
        .plot(by_limit.y("win_rate", "Win rate"))
        .playtest()
        .run(play_every_limit)
}

fn vet_level(trial: &Trial) -> Result<()> {
    let level = trial.level()?;
    if level.goal.is_none() && level.rules.game != Variant::Bubble {
        return Err(Error::input("the level has no goal, so no game of it can be won"));
    }
    swap_limits(trial, &level)?;
    // Some faults, such as a run on the given board, show only when a game starts.
    let game = Game::new(level)?;
    trial.player()?.require_fit(&game, &game.start(trial.seed().child(0), trial.limits())?)
}

fn play_every_limit(trial: &mut Trial) -> Result<()> {
    let (level, player) = (trial.level()?, trial.player()?);
    let limits = swap_limits(trial, &level)?;
    let (game, seed) = (Game::new(level.clone())?, trial.seed().child(0));
    let outcomes = play::at_each_limit(&game, player, seed, &limits, trial.limits())?;
    let own = level.swaps.unwrap_or(u64::MAX);
    let judged = limits.iter().copied().min_by_key(|swaps| swaps.abs_diff(own));
    for (swaps, outcome) in limits.into_iter().zip(outcomes) {
        trial.record([
            ("swaps", swaps.into()),
            ("won", (outcome.ending == Ending::Won).into()),
            ("played", outcome.swaps.into()),
        ])?;
        if Some(swaps) == judged {
            trial.playtest(&level.clone().with_swaps(swaps))?;
        }
    }
    Ok(())
}

/// In rising order. The default goes past the level's own limit, which may be too tight.
fn swap_limits(trial: &Trial, level: &Level) -> Result<Vec<u64>> {
    let given = trial.list("swaps")?;
    match level.swaps.map(|own| own.saturating_add(own.div_ceil(2))) {
        _ if !given.is_empty() => Ok(given),
        Some(highest) if highest <= MAX_SWAPS.into() => Ok((1..=highest).collect()),
        Some(_) => {
            Err(Error::input("the level has too many swaps to try each limit: pass --swaps"))
        }
        None => {
            Err(Error::input("the level has no limit on swaps: pass some, as in --swaps 1..30"))
        }
    }
}

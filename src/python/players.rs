//! The built-in players, and the training of the expert.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::evaluation::ValueFunction;
use super::game::{Cells, PyGame, Row, cells_of, row};
use super::level::PyLevel;
use super::work::Allowance;
use crate::engine::{Evaluated, Playable};
use crate::play::{self as games, Agent, Player};
use crate::{Error, Limits, Result, Seed, files, learn};

/// A built-in player's name, further settings as after their flags, and any value function.
#[derive(FromPyObject)]
pub(super) struct Named(String, Vec<(String, String)>, Option<ValueFunction>);

impl Named {
    fn parse(self) -> Result<(Agent, Option<ValueFunction>)> {
        let Self(name, settings, function) = self;
        let settings: Vec<_> =
            settings.iter().map(|(key, it)| (key.as_str(), Some(it.clone()))).collect();
        let agent = Agent::parse(&name, &settings)?;
        match agent.player() {
            _ if function.is_none() => Ok((agent, None)),
            _ if agent.values().is_some() => Err(Error::input("evaluation cannot go with values")),
            Player::Beam { .. } | Player::Tree { .. } | Player::Expert { .. } => {
                Ok((agent, function))
            }
            other => Err(Error::input(format!(
                "evaluation is not for {}, only for beam, tree, expert",
                other.name()
            ))),
        }
    }
}

/// The player's full name, and its rows.
#[pyfunction]
pub(super) fn play(
    py: Python,
    level: &PyLevel,
    player: Named,
    seed: u64,
    count: u64,
    allowance: Allowance,
) -> PyResult<(String, Vec<Row>)> {
    fn rows(game: &impl Playable, by: &Agent, seeds: &[Seed], limits: &Limits) -> Result<Vec<Row>> {
        let outcomes = games::many_games(game, by, seeds, limits)?;
        Ok(seeds.iter().zip(outcomes).map(|(&seed, outcome)| row(seed, &outcome)).collect())
    }
    let ((agent, function), game) = (player.parse()?, &level.game);
    let seeds: Vec<_> = (0..count).map(|number| Seed(seed).child(number)).collect();
    let rows = match function {
        None => allowance.spend(py, |limits| rows(game, &agent, &seeds, limits)),
        Some(function) => function.serve(py, level, allowance, |proxy, limits| {
            rows(&Evaluated::new(game.clone(), proxy), &agent, &seeds, limits)
        }),
    };
    Ok((agent.to_string(), rows?))
}

/// The player's move, unless the game is over.
#[pyfunction]
pub(super) fn choose(
    py: Python,
    game: &PyGame,
    player: Named,
    seed: Option<u64>,
    allowance: Allowance,
) -> PyResult<Option<Cells>> {
    let ((agent, function), mut session) = (player.parse()?, game.session().clone());
    let seed = seed.map_or_else(|| session.seed().for_player().child(game.played()), Seed);
    if session.moves_left().is_none() {
        session.set_moves_left(Some(game.observed_moves_left().max(1)));
    }
    let step = match function {
        None => allowance.spend(py, |limits| games::one_move(&session, &agent, seed, limits)),
        Some(function) => function.serve(py, game.level(), allowance, |proxy, limits| {
            games::one_move(&session.evaluated(proxy), &agent, seed, limits)
        }),
    };
    Ok(step?.as_ref().map(cells_of))
}

/// Writes the file of `match3 train`, and gives its learning curve as JSON.
#[pyfunction]
pub(super) fn train(
    py: Python,
    level: &PyLevel,
    path: PathBuf,
    moves: u64,
    seed: u64,
    allowance: Allowance,
) -> PyResult<String> {
    files::require_apart(&[Some(&path)], &[level.file.as_deref()])?;
    allowance.spend(py, |limits| {
        // The file is opened first, so that no training is lost to a path that cannot be written.
        let trained = files::write(&path, |out| {
            let trained = learn::train(&level.game, moves, Seed(seed), limits)?;
            trained.values.write_to(out).map(|()| trained)
        })?;
        trained.require_whole(moves)?;
        Ok(serde_json::to_string(trained.values.curve())?)
    })
}

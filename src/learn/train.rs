//! Temporal-difference learning from a game's own play.
//!
//! In each round a fixed number of actors play with the weights as they stand, in parallel, and
//! then one learner takes their samples in a seeded order. So the threads cannot affect the result.

use serde::{Deserialize, Serialize};

use super::actor::{Actor, Round, Sample, Tally};
use super::features::{Layout, Shape};
use super::learner::Learner;
use super::model::{Aim, Model};
use super::network::Network;
use super::values::Values;
use crate::board::Lattice;
use crate::engine::{Observation, Playable};
use crate::kernels::row::Row;
use crate::{Error, Limits, Result, Seed, Stop, parallel};

const ACTORS: usize = 32;
const MOVES_A_ROUND: u64 = 1024;
const CURVE_POINTS: u64 = 10;
/// Values for the score tell apart so many counts of the moves left.
const HORIZON: u64 = 32;

/// How the games went that ended in one stretch of training. They are played with no lookahead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The moves played by the end of the stretch.
    pub moves: u64,
    /// The games that ended in it.
    pub games: u64,
    /// Their mean score, if there were any.
    pub mean_score: Option<f64>,
    /// The share that were won within the limit on moves, if the game is played to be won.
    pub win_rate: Option<f64>,
}

/// What [`train`] learned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The values.
    pub values: Values,
    /// The limit that ended the training early, if one did.
    pub stop: Option<Stop>,
}

impl Trained {
    /// Fails if a limit ended the training short of these `moves`, once the values are saved.
    pub(crate) fn require_whole(&self, moves: u64) -> Result<()> {
        let saved = format!("saved after {} of {moves} moves", self.values.moves());
        self.stop.map_or(Ok(()), |stop| Err(Error::from(stop).at(saved)))
    }
}

/// Learns [`Values`] for a game of at most 4,096 cells, from so many `moves` of its own play.
///
/// One seed gives one result, on any number of threads and any instruction set. Its games are not
/// those that [`play`](crate::play) plays with that seed. A limit is an error only if nothing was
/// learned.
pub fn train<G: Playable>(game: &G, moves: u64, seed: Seed, limits: &Limits) -> Result<Trained> {
    let (work, quiet) = (seed.named("train"), &limits.silent());
    let mut model = untrained(game, work, quiet)?;
    let mut actors: Vec<_> = (0..ACTORS).map(|n| Actor::<G>::new(work.child(n as u64))).collect();
    let (mut learner, mut order) = (Learner::new(&model), work.named("order").rng());
    let (mut curve, mut done, mut stop) = (Vec::new(), 0, None);
    while done < moves {
        let (count, progress) = ((moves - done).min(MOVES_A_ROUND), done as f64 / moves as f64);
        let round = Round { game, model: &model, limits: quiet };
        let played = parallel::map(actors.iter_mut().enumerate(), |(index, actor)| {
            actor.play(&round, (count as usize + index) / ACTORS)
        });
        if let Err(error) = played.into_iter().collect::<Result<()>>() {
            stop = Some(limits.cause_of(&error).filter(|_| done > 0).ok_or(error)?);
            break;
        }
        let mut samples: Vec<_> = actors.iter().flat_map(|actor| &actor.samples).collect();
        if done == 0 {
            calibrate(&mut model, &samples)?;
        }
        samples.retain(|sample| sample.seen.ending.is_none());
        order.shuffle(&mut samples);
        // The steps grow over the first rounds, and then shrink steadily.
        let warmth = ((done + count) as f64 / (16 * MOVES_A_ROUND) as f64).min(1.0);
        learner.learn(&mut model, &samples, (warmth * (1.0 - 0.97 * progress)) as f32);
        done += count;
        limits.report("moves", done, Some(moves));
        if u128::from(done) * u128::from(CURVE_POINTS) / u128::from(moves) > curve.len() as u128 {
            curve.push(point(&mut actors, done, model.aim));
        }
    }
    if curve.last().is_none_or(|last| last.moves < done) {
        curve.push(point(&mut actors, done, model.aim));
    }
    learner.finish(&mut model);
    Ok(Trained { values: Values::new(game, model, seed, curve), stop })
}

fn untrained<G: Playable>(game: &G, seed: Seed, limits: &Limits) -> Result<Model> {
    let (start, mut seen) = (game.start(seed, limits)?, Observation::default());
    let board = game.board(&start);
    let (rows, columns) = (board.rows(), board.columns());
    if rows * columns > Shape::MOST_CELLS {
        return Err(Error::input(format!(
            "values can be learned for at most {} cells, and the board is {rows}x{columns}",
            Shape::MOST_CELLS
        )));
    }
    if game.max_moves() == Some(0) {
        return Err(Error::input("the limit on moves is 0, so there is nothing to learn"));
    }
    game.observe(&start, &mut seen);
    let lattice = game.built_in().map(|game| game.level().rules.game.profile().lattice);
    let staggered = [Lattice::Staggered, Lattice::Hexagonal].map(|kind| lattice == Some(kind));
    let further_parts = game.built_in().map_or(0, |game| Shape::further_parts_of(game.level()));
    let layout = Layout::of(Shape { rows, columns, staggered, goals: seen.needed, further_parts });
    // The weights, their gradient, and two copies on the way to a file.
    if 4 * layout.weights * size_of::<Row>() > limits.memory() {
        return Err(Stop::MemoryLimit.into());
    }
    let network = Network::random(layout, seed);
    let (aim, offsets, slope) = match (game.distance(&start), game.max_moves()) {
        // At first a win is taken to need the whole limit, half of it by the game's own distance.
        (Some(distance), limit) => {
            let half = limit.map_or(HORIZON, |limit| limit.min(100)) as f32 / 2.0;
            (Aim::Win { lost: 6.0 * half }, vec![-half], half / distance.max(1.0) as f32)
        }
        (None, Some(limit)) => {
            (Aim::Score { discount: 0.9 }, vec![0.0; limit.min(HORIZON) as usize], 0.0)
        }
        // With no limit, to survive is most of the score.
        (None, None) => (Aim::Score { discount: 0.99 }, vec![0.0], 0.0),
    };
    Ok(Model { network, aim, offsets, slope, unit: 1.0, deviation: 0.0 })
}

/// Scales a model for the score to what the first moves gained.
fn calibrate(model: &mut Model, samples: &[&Sample]) -> Result<()> {
    if samples.is_empty() {
        return Err(Error::input("no move is legal at the start, so there is nothing to learn"));
    }
    if let Aim::Score { discount } = model.aim {
        let sum: f64 = samples.iter().map(|sample| sample.reward.abs()).sum();
        let (mean, mut future) = ((sum / samples.len() as f64) as f32, 0.0);
        model.unit = mean.max(0.1);
        for offset in &mut model.offsets {
            *offset = future;
            future = discount * (mean + future);
        }
    }
    Ok(())
}

/// Takes the actors' tallies.
fn point<G: Playable>(actors: &mut [Actor<G>], moves: u64, aim: Aim) -> CurvePoint {
    let (mut games, mut wins, mut score) = (0, 0, 0.0);
    for Tally { games: more, wins: won, score: gained } in
        actors.iter_mut().map(|actor| std::mem::take(&mut actor.tally))
    {
        (games, wins, score) = (games + more, wins + won, score + gained);
    }
    let mean = |sum: f64| (games > 0).then(|| sum / games as f64);
    let win_rate = mean(wins as f64).filter(|_| matches!(aim, Aim::Win { .. }));
    CurvePoint { moves, games, mean_score: mean(score), win_rate }
}

//! A game, an evaluation and a player that the library does not have, and an experiment on them.
//!
//! `cargo run --release --example four -- --quick`

mod game;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use game::{Four, Position};
use match3_lab::Result;
use match3_lab::board::Move;
use match3_lab::engine::Playable;
use match3_lab::experiment::{Experiment, Parameter, Statistic, Trial};
use match3_lab::play::{self, Decision, Player, Policy};
use match3_lab::search::{Evaluated, Evaluation};

/// Counts each run of three, which one more candy would crush, as half a point.
struct Threes;

impl Evaluation<Four> for Threes {
    fn evaluate(&self, _: &Four, position: &Position) -> f64 {
        game::runs::<3>(&position.board).count() as f64 / 2.0
    }
}

/// Takes the move that scores most on average over some samples of the candies to come.
struct Sampler {
    samples: u64,
}

impl<G: Playable> Policy<G> for Sampler {
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move> {
        let (game, moves) = (decision.game(), decision.moves());
        let mut totals = vec![0; moves.len()];
        for _ in 0..self.samples {
            let sample = decision.sample();
            for (step, total) in moves.iter().zip(&mut totals) {
                *total += game.apply(&sample, step.clone())?.1.0;
            }
        }
        decision.count_nodes(self.samples * moves.len() as u64);
        let best = (0..moves.len()).max_by_key(|&index| totals[index]);
        Ok(moves[best.unwrap_or(0)].clone())
    }

    fn name(&self) -> &str {
        "sampler"
    }
}

fn experiment() -> Experiment {
    Experiment::new("four", "Who plays Four best?")
        .parameter(Parameter::choice("player", "Player", &["random", "beam", "sampler"]).paired())
        .trials(100, 2)
        .columns(&["score"])
        .statistic(Statistic::mean("mean_score", "score"))
}

fn play_one(trial: &mut Trial) -> Result<()> {
    let game = Evaluated::new(Four { size: 6, refills: true }, Threes);
    let player: &dyn Policy<_> = match trial.text("player")? {
        "sampler" => &Sampler { samples: 8 },
        name => &name.parse::<Player>()?,
    };
    let outcome = play::one_game(&game, player, trial.seed(), trial.limits(), |_| {})?;
    trial.record([("score", outcome.score.into())])
}

fn main() -> ExitCode {
    experiment().run(play_one)
}

//! The expert's next move for `match3 search`, with an estimate of what it leads to.

use super::expert;
use super::guide::Guide;
use super::lookahead::{Effort, Lookahead};
use crate::board::Move;
use crate::engine::{Gain, Playable};
use crate::learn::Values;
use crate::search::Recommendation;
use crate::{Limits, Result, Rng, Seed};

/// What the expert is asked.
pub(crate) struct Advice<'a> {
    pub(crate) values: Option<&'a Values>,
    /// What the estimate measures, over so many moves.
    pub(crate) gain: Gain,
    pub(crate) horizon: usize,
    /// Three quarters go to choosing the move, and the rest to playouts.
    pub(crate) nodes: u64,
    pub(crate) seed: Seed,
    /// Whether every legal move is to have an estimate.
    pub(crate) values_each: bool,
}

impl Advice<'_> {
    pub(crate) fn at<G: Playable>(
        &self,
        game: &G,
        position: &G::Position,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        let rng = &mut self.seed.rng();
        let (start, mut found) = (game.imagine(position, rng.seed()), Recommendation::default());
        let mut lookahead = Lookahead::new(Guide::new(game, self.values, &start), limits);
        if self.horizon > 0
            && let Err(error) = self.fill(&mut found, &mut lookahead, &start, rng)
        {
            found.stop = Some(limits.cause_of(&error).ok_or(error)?);
        }
        let chosen = found.candidates.iter().find(|(step, ..)| Some(step) == found.step.as_ref());
        let (value, playouts) = chosen.map_or((0.0, 0), |&(_, mean, playouts)| (mean, playouts));
        Ok(Recommendation { value, playouts, nodes: lookahead.nodes, ..found })
    }

    /// Improves `found` step by step, so that a limit leaves the best so far.
    fn fill<G: Playable>(
        &self,
        found: &mut Recommendation<Move>,
        lookahead: &mut Lookahead<G>,
        start: &G::Position,
        rng: &mut Rng,
    ) -> Result<()> {
        let (game, horizon) = (lookahead.guide.game, self.horizon as u64);
        let mut moves = Vec::new();
        // On a huge board, there may be no time to try every move.
        game.shortlist(start, 0, &mut moves, lookahead.limits)?;
        found.step = moves.drain(..).next_back();
        for nodes in [0, self.nodes / 4 * 3] {
            found.step = expert::search(lookahead, start, horizon, nodes, rng)?.into_iter().next();
        }
        if self.values_each {
            game.moves(start, &mut moves);
        } else {
            moves.extend(found.step.clone());
        }
        found.candidates = moves.into_iter().map(|step| (step, 0.0, 0)).collect();
        while !found.candidates.is_empty() {
            let sample = game.imagine(start, rng.seed());
            for (step, mean, playouts) in &mut found.candidates {
                let gained = self.play_out(lookahead, sample.clone(), step.clone(), rng)?;
                *playouts += 1;
                *mean += (gained - *mean) / *playouts as f64;
            }
            lookahead.limits.report("nodes", lookahead.nodes, Some(self.nodes));
            if lookahead.nodes >= self.nodes {
                break;
            }
        }
        Ok(())
    }

    /// What is gained by `step`, and then by the best moves with no lookahead.
    fn play_out<G: Playable>(
        &self,
        lookahead: &mut Lookahead<G>,
        mut position: G::Position,
        mut step: Move,
        rng: &mut Rng,
    ) -> Result<f64> {
        let (game, mut gained) = (lookahead.guide.game, 0.0);
        for moves_left in (0..self.horizon as u64).rev() {
            let before = game.distance(&position).unwrap_or(0.0);
            let effect = game.play(&mut position, &step, lookahead.limits)?;
            lookahead.nodes += 1;
            gained += match self.gain {
                Gain::Advance => (before - game.distance(&position).unwrap_or(0.0)).max(0.0),
                Gain::Score => effect.net().0 as f64,
                gain => gain.of(&effect).0 as f64,
            };
            if moves_left > 0 {
                let plans = lookahead.plans(&position, moves_left, Effort::LEAST, rng)?;
                let Some((mut line, _)) = plans.into_iter().next() else { break };
                step = line.swap_remove(0);
            }
        }
        Ok(gained)
    }
}

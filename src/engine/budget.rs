//! Searching for a given time. Only a search that was finished gives its line, so the same settings
//! repeat it on any machine.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::ladder::Ladder;
use super::{Gain, Session};
use crate::board::{Move, MoveForm};
use crate::rules::Variant;
use crate::search::{Algorithm, Answer, Query, Recommendation};
use crate::{Error, Limits, Result, Seed, Stop};

/// Left to choose, a search gives exact search this share of its time.
const PROOF_SHARE: f64 = 0.25;
/// In the games where playouts can beat a beam, each search by them gets this share of what is left.
const PLAYOUT_SHARE: f64 = 0.5;
/// Tree search is ahead there only at first, so it gets no more iterations than this.
const EARLY_ITERATIONS: u64 = 20_000;

impl Session {
    /// As [`Self::solve`], for about `budget` or until the question is settled. It also returns the
    /// algorithm that gives the same line, unless there was no time to finish any.
    ///
    /// A beam's width or the iterations of an `algorithm` are the most that are tried. With none,
    /// it chooses for the game. Running out of the budget is not a [`Stop`].
    pub fn solve_within(
        &self,
        gain: Gain,
        query: &Query,
        algorithm: Option<Algorithm>,
        budget: Duration,
    ) -> Result<(Answer<Move>, Option<Algorithm>)> {
        if query.needs_exact_search() {
            return Err(Error::input("a budget cannot count lines or find the fewest swaps"));
        }
        let (rules, seed) = (&self.level().rules, self.seed.for_player());
        algorithm.map_or(Ok(()), |algorithm| query.check(algorithm, rules.can_repeat()))?;
        let favours_playouts = algorithm.is_none()
            && query.max_moves.is_none()
            && !rules.can_repeat()
            && matches!(rules.game, Variant::Swap | Variant::Hex);
        let (prover, heuristic) = match algorithm {
            // In these a beam is far ahead, and proves whatever is small enough.
            None if matches!(rules.game, Variant::Collapse | Variant::Drag) => (None, None),
            None => (Some((Algorithm::Exact, PROOF_SHARE)), None),
            Some(prover) if prover.effort().is_none() => (Some((prover, 1.0)), None),
            heuristic => (None, heuristic),
        };
        let heuristic = heuristic.unwrap_or(Algorithm::Beam { width: usize::MAX });
        let (usual, most) = (Algorithm::DEFAULT_WIDTH as u64, heuristic.effort().unwrap_or(1));
        let ladder = Ladder::new(budget, usual, most);
        let mut spending =
            Spending { session: self, gain, query, ladder, best: None, is_over: false };

        // A line of a game that can go round in circles may end anywhere, but no playout would.
        if query.max_moves.is_some() || !rules.can_repeat() {
            spending.try_out(Algorithm::Mcts { iterations: 1, seed }, self.limits())?;
            if favours_playouts {
                spending.play_out(Algorithm::Mcts { iterations: EARLY_ITERATIONS, seed })?;
            }
            if prover.is_some() {
                spending.climb(heuristic, usual)?;
            }
        }
        if let Some((prover, share)) = prover.filter(|_| !spending.is_over) {
            let deadline = Instant::now() + spending.ladder.time_left().mul_f64(share);
            spending.try_out(prover, &self.limits().ending_by(deadline))?;
        }
        if favours_playouts {
            spending.play_out(Algorithm::Nrpa { iterations: u64::MAX, seed })?;
        }
        spending.climb(heuristic, most)?;
        let (answer, algorithm) = spending.best.unwrap_or((Answer::without_moves(), None));
        Ok((self.vouch(gain, answer)?, algorithm))
    }

    /// As [`Self::recommend`], with the most iterations that fit the `budget`, which it returns too.
    pub(crate) fn recommend_within(
        &self,
        gain: Gain,
        horizon: usize,
        (most, seed): (u64, Seed),
        budget: Duration,
    ) -> Result<(Recommendation<Move>, u64)> {
        let mut ladder = Ladder::new(budget, 1, most);
        let (mut best, mut nodes) = ((self.recommend(gain, horizon, 1, seed)?, 1), 0);
        while let Some(iterations) = ladder.next().filter(|&effort| effort > ladder.height()) {
            let (started, limits) = (Instant::now(), self.limits().ending_by(ladder.deadline()));
            let advice = self.recommend_under(gain, horizon, iterations, seed, &limits)?;
            nodes += advice.nodes;
            if advice.stop.is_some() {
                ladder.slip(iterations);
                best.0.stop = self.limits().check().err();
            } else if advice.step.is_some() {
                ladder.climb(iterations, started.elapsed());
                best = (advice, iterations);
            } else {
                break;
            }
        }
        best.0.nodes = nodes.max(best.0.nodes);
        Ok(best)
    }
}

struct Spending<'a> {
    session: &'a Session,
    gain: Gain,
    query: &'a Query,
    ladder: Ladder,
    /// The best line, with all that any search has proved, and the search that found it.
    best: Option<(Answer<Move>, Option<Algorithm>)>,
    is_over: bool,
}

impl Spending<'_> {
    /// Runs `heuristic` with one effort after another, until one of `height` is finished.
    fn climb(&mut self, heuristic: Algorithm, height: u64) -> Result<()> {
        let limits = self.session.limits().ending_by(self.ladder.deadline());
        let mut widest_nodes = None;
        while !self.is_over
            && self.ladder.height() < height
            && let Some(effort) = self.ladder.next()
        {
            let (started, is_widest) = (Instant::now(), effort > self.ladder.height());
            let Some(nodes) = self.try_out(heuristic.with_effort(effort), &limits)? else {
                self.ladder.slip(effort);
                continue;
            };
            // A beam that plays no more moves for being twice as wide has room for all.
            let is_beam = matches!(heuristic, Algorithm::Beam { .. });
            self.is_over |=
                is_beam && effort >= 2 * self.ladder.height() && widest_nodes == Some(nodes);
            widest_nodes = if is_widest { Some(nodes) } else { widest_nodes };
            self.ladder.climb(effort, started.elapsed());
        }
        Ok(())
    }

    /// Climbs to the iterations of `sampler` on a ladder of its own, in a share of the time.
    fn play_out(&mut self, sampler: Algorithm) -> Result<()> {
        let most = sampler.effort().unwrap_or(1);
        let own = Ladder::new(self.ladder.time_left().mul_f64(PLAYOUT_SHARE), 1, most);
        let beams = std::mem::replace(&mut self.ladder, own);
        self.climb(sampler, most)?;
        self.ladder = beams;
        Ok(())
    }

    /// Runs a search, and returns its nodes if it was finished.
    fn try_out(&mut self, algorithm: Algorithm, limits: &Limits) -> Result<Option<u64>> {
        let found = self.session.search(self.gain, self.query, algorithm, limits)?;
        let (nodes, stop) = (found.nodes, found.stop);
        let found = (found, Some(algorithm).filter(|_| stop.is_none()));
        let (mut best, other) = match self.best.take() {
            Some(known) if merit(&known) > merit(&found) => (known, Some(found.0)),
            known => (found, known.map(|(answer, _)| answer)),
        };
        if let Some(other) = other {
            best.0.nodes += other.nodes;
            best.0.upper_bound = best.0.upper_bound.into_iter().chain(other.upper_bound).min();
            best.0.reached = best.0.reached.or(other.reached.filter(|&reached| !reached));
        }
        self.session.conclude(self.gain, self.query, &mut best.0);
        let is_outer =
            |&stop: &Stop| stop == Stop::DiskFull || self.session.limits().check().is_err();
        best.0.stop = stop.filter(is_outer);
        // The most combos may still be made in fewer steps.
        let has_paths = self.session.level().rules.game.profile().form == MoveForm::Path;
        let is_unbeatable = best.0.optimal && (!has_paths || best.0.moves.is_empty());
        self.is_over = is_unbeatable || best.0.reached.is_some() || best.0.stop.is_some();
        self.is_over |= best.0.optimal && algorithm.effort().is_none();
        self.best = Some(best);
        Ok(stop.is_none().then_some(nodes))
    }
}

/// A line that can be repeated comes first, then the higher score, then the shorter paths.
fn merit((answer, algorithm): &(Answer<Move>, Option<Algorithm>)) -> impl Ord {
    let steps: usize = answer.moves.iter().map(|step| step.cells().len().saturating_sub(2)).sum();
    (algorithm.is_some(), answer.net(), Reverse(steps))
}

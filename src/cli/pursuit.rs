//! Running the search that a user asked for: within a budget, for each first move, and with a
//! beam to fall back on.

use std::time::{Duration, Instant};

use super::answer::{Effort, Finding, Recipe, Valued};
use super::inquiry::Searcher;
use crate::board::Move;
use crate::encode::Encoding;
use crate::engine::{Gain, Session};
use crate::rules::Score;
use crate::search::{Algorithm, Answer, Query};
use crate::{Error, ErrorKind, Limits, Result, Seed, encode};

/// The beams that follow a search that a limit has stopped, and the time that each may take. The
/// first shows whether there is any hope for the second.
const FALLBACKS: [(Algorithm, Duration); 2] = [
    (Algorithm::Beam { width: 4 }, Duration::from_millis(250)),
    (Algorithm::DEFAULT_BEAM, Duration::from_secs(5)),
];
/// On a board with more cells there is none.
const MOST_CELLS: usize = 1 << 14;

/// Sets up the position again under other limits, as an engine keeps those that it starts with.
pub(crate) type Reopen<'a> = &'a dyn Fn(&Limits) -> Result<Session>;

#[derive(Clone, Copy)]
pub(super) struct Pursuit<'a> {
    pub(super) session: &'a Session,
    pub(super) reopen: Reopen<'a>,
    pub(super) searcher: &'a Searcher,
    pub(super) gain: Gain,
    pub(super) budget: Option<Duration>,
}

impl Pursuit<'_> {
    /// The next move in a game of chance.
    pub(super) fn advice(&self, horizon: usize, iterations: u64, seed: Seed) -> Result<Finding> {
        let (started, Self { session, gain, .. }) = (Instant::now(), *self);
        let Some(budget) = self.budget else {
            let advice = session.recommend(gain, horizon, iterations, seed)?;
            return Ok(Finding::Advice(advice, Effort::default()));
        };
        let (advice, iterations) =
            session.recommend_within(gain, horizon, (iterations, seed), budget)?;
        let recipe = Some(Recipe::of(Algorithm::Mcts { iterations, seed }));
        Ok(Finding::Advice(advice, Effort { recipe, time: Some(started.elapsed()), lemmas: None }))
    }

    /// The best line, and with `all_moves` what each first move is worth.
    pub(super) fn line(&self, query: &Query, all_moves: bool) -> Result<Finding> {
        let started = Instant::now();
        let (mut answer, mut effort, values) = if all_moves {
            let (answer, values) = self.each_first_move(query)?;
            (answer, Effort::default(), Some(values))
        } else {
            self.search(query).map(|(answer, effort)| (answer, effort, None))?
        };
        // The other reports are the same on every run.
        let is_timed = self.budget.is_some() || self.searcher.is_timed();
        effort.time = is_timed.then(|| started.elapsed());
        if answer.stop.is_some()
            && answer.reached.is_none()
            && !answer.optimal
            && let Some(beam) = self.fall_back(query, &mut answer)?
        {
            effort.recipe = Some(Recipe::of(beam));
        }
        self.session.conclude(self.gain, query, &mut answer);
        Ok(Finding::Line(answer, effort, values))
    }

    fn search(&self, query: &Query) -> Result<(Answer<Move>, Effort)> {
        let (started, Self { session, gain, .. }) = (Instant::now(), *self);
        let within = |algorithm, budget| -> Result<_> {
            let (answer, algorithm) = session.solve_within(gain, query, algorithm, budget)?;
            Ok((answer, Effort { recipe: algorithm.map(Recipe::of), ..Effort::default() }))
        };
        let by_formula = |session: &Session, solver| -> Result<_> {
            let solved = encode::solve(session, query, solver)?;
            Ok((solved.answer, Effort { lemmas: Some(solved.lemmas), ..Effort::default() }))
        };
        match (self.searcher, self.budget) {
            (&Searcher::Tree(algorithm), None) => {
                Ok((session.solve(gain, query, algorithm)?, Effort::default()))
            }
            (&Searcher::Tree(algorithm), Some(budget)) => within(Some(algorithm), budget),
            (Searcher::Best, budget) => within(None, budget.unwrap_or_default()),
            (Searcher::Solver(solver), None) => by_formula(session, solver),
            (Searcher::Solver(solver), Some(budget)) => {
                Encoding::check_rules(session.level())?;
                let beam = within(Some(Algorithm::DEFAULT_BEAM), budget / 8)?;
                if beam.0.optimal || beam.0.reached.is_some() {
                    return Ok(beam);
                }
                let limits = session.limits().clone();
                let limits =
                    started.checked_add(budget).map_or(limits.clone(), |end| limits.ending_by(end));
                let (answer, effort) = match (self.reopen)(&limits) {
                    Err(error) if error.kind() == ErrorKind::Limit => return Ok(beam),
                    reopened => by_formula(&reopened?, solver)?,
                };
                let stop = session.limits().check().err();
                Ok(match answer.stop {
                    // A refutation comes with no line.
                    None if answer.reached == Some(false) => (
                        Answer { reached: answer.reached, stop: None, ..beam.0 },
                        Effort { lemmas: effort.lemmas, ..beam.1 },
                    ),
                    None => (answer, Effort { recipe: Some(Recipe::Sat), ..effort }),
                    Some(_) => (Answer { stop, ..beam.0 }, beam.1),
                })
            }
        }
    }

    /// Searches after each legal move. A budget is shared evenly among them.
    fn each_first_move(&self, query: &Query) -> Result<(Answer<Move>, Vec<Valued>)> {
        let (started, session) = (Instant::now(), self.session);
        let moves = if query.max_moves == Some(0) { Vec::new() } else { listed(session)? };
        if moves.is_empty() {
            return Ok((self.search(query)?.0, Vec::new()));
        }
        let rest = Query { max_moves: query.max_moves.map(|most| most - 1), ..*query };
        let (mut lines, mut values) = (Vec::new(), Vec::new());
        for (index, step) in moves.iter().enumerate() {
            let left = self.budget.map(|budget| budget.saturating_sub(started.elapsed()));
            let budget = left.map(|left| left / (moves.len() - index) as u32);
            let (line, effort) = match self.after(step, &rest, budget) {
                Err(error) => {
                    let stop = Some(session.limits().cause_of(&error).ok_or(error)?);
                    (Answer { stop, ..Answer::without_moves() }, Effort::default())
                }
                Ok(found) => found,
            };
            let score = (line.stop.is_none() || line.optimal).then(|| line.net());
            values.push(Valued {
                step: step.clone(),
                score,
                optimal: line.optimal,
                settings: effort.recipe,
            });
            lines.push(line);
        }
        let bounds: Option<Vec<_>> = lines.iter().map(|line| line.upper_bound).collect();
        let merit = |line: &&Answer<Move>| {
            (line.optimal || session.is_finished(self.gain, line), line.net())
        };
        let best = lines.iter().rev().max_by_key(merit);
        let answer = Answer {
            optimal: lines.iter().all(|line| line.optimal),
            upper_bound: bounds.and_then(|bounds| bounds.into_iter().max()),
            nodes: lines.iter().map(|line| line.nodes).sum(),
            stop: lines.iter().find_map(|line| line.stop),
            ..best.expect("there is a move").clone()
        };
        Ok((answer, values))
    }

    /// The best line that begins with `step`.
    fn after(
        &self,
        step: &Move,
        rest: &Query,
        budget: Option<Duration>,
    ) -> Result<(Answer<Move>, Effort)> {
        self.session.limits().check()?;
        let mut session = self.session.clone();
        let effect = session.play(step)?;
        let reopen = |limits: &Limits| {
            let mut session = (self.reopen)(limits)?;
            session.play(step).map(|_| session)
        };
        let (line, effort) = if rest.max_moves == Some(0) || session.ending().is_some() {
            let penalty = if self.gain == Gain::Score { effect.penalty } else { Score(0) };
            (Answer { optimal: true, penalty, ..Answer::without_moves() }, Effort::default())
        } else {
            Pursuit { session: &session, reopen: &reopen, budget, ..*self }.search(rest)?
        };
        Ok((self.session.preceded(self.gain, (step, &effect), line)?, effort))
    }

    /// Gives a search that was stopped the line of a beam, if that is as good, and says which.
    fn fall_back(&self, query: &Query, answer: &mut Answer<Move>) -> Result<Option<Algorithm>> {
        let board = self.session.level().start.board();
        if board.rows() * board.columns() > MOST_CELLS {
            return Ok(None);
        }
        let (query, mut taken) = (&Query { fewest: false, counting: false, ..*query }, None);
        for (beam, time) in FALLBACKS {
            let session = (self.reopen)(&self.session.limits().with_grace(time));
            let found = match session.and_then(|session| session.solve(self.gain, query, beam)) {
                Ok(found) if found.stop.is_none() => found,
                Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
                _ => break,
            };
            let is_unfinished = !self.session.may_end_after(self.gain, query, &answer.moves)?;
            if is_unfinished || found.net() >= answer.net() {
                (answer.score, answer.penalty) = (found.score, found.penalty);
                (answer.moves, taken) = (found.moves, Some(beam));
                answer.reached = found.reached.filter(|&reached| reached);
            }
        }
        Ok(taken)
    }
}

fn listed(session: &Session) -> Result<Vec<Move>> {
    let too_many = || Error::input("there are too many paths to value each: lower --steps");
    session.every_move().ok_or_else(too_many)
}

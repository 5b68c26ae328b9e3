//! A series of searches of one question, which has a verified line to give whenever it must end.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::question::{Question, Search};
use super::report::SearchSettings;
use crate::board::Move;
use crate::engine::{Playable, Session};
use crate::rules::NetScore;
use crate::search::{self, Algorithm, Answer, Query};
use crate::{Limits, Result, Stop, memory};

/// A search that took this long may have left memory that is worth giving back.
const LONG_SEARCH: Duration = Duration::from_millis(20);

/// A line, with the search that repeats it if that is to be told.
pub(super) struct Found {
    pub(super) answer: Answer<Move>,
    pub(super) settings: Option<SearchSettings>,
    pub(super) lemmas: Option<u64>,
    /// False if it was cut short in a game where play must go on.
    pub(super) may_end: bool,
}

impl Found {
    /// The line of a search that was finished.
    pub(super) fn whole(answer: Answer<Move>) -> Self {
        Self { answer, settings: None, lemmas: None, may_end: true }
    }
}

struct Incumbent {
    answer: Answer<Move>,
    settings: Option<SearchSettings>,
    may_end: bool,
    is_verified: bool,
}

pub(super) struct Anytime<'a, G: Playable> {
    pub(super) session: &'a Session<G>,
    pub(super) question: &'a Question,
    /// The caller's. To reach one of these is a [`Stop`], unlike running out of the budget.
    limits: &'a Limits,
    /// The same, ending with any budget.
    span: Limits,
    started: Instant,
    /// How long the last replay took, which is kept back for the next.
    replay_time: Duration,
    /// How long a step may take that cannot be stopped, which is kept back too.
    pub(super) step_time: Duration,
    best: Option<Incumbent>,
    upper_bound: Option<NetScore>,
    is_unreachable: bool,
    nodes: u64,
    lemmas: Option<u64>,
    pub(super) stop: Option<Stop>,
    /// Whether a beam has turned out to be a search in generations.
    pub(super) has_generations: bool,
}

impl<'a, G: Playable> Anytime<'a, G> {
    pub(super) fn new(session: &'a Session<G>, question: &'a Question, limits: &'a Limits) -> Self {
        let is_over = question.query.max_moves == Some(0) || session.ending().is_some();
        Self {
            session,
            question,
            limits,
            span: Budget::span(question.budget, limits),
            started: Instant::now(),
            replay_time: Duration::ZERO,
            step_time: Duration::ZERO,
            best: None,
            upper_bound: is_over.then_some(NetScore(0)),
            is_unreachable: false,
            nodes: 0,
            lemmas: None,
            stop: None,
            has_generations: false,
        }
    }

    /// The limits for the next search.
    pub(super) fn limits(&self) -> Limits {
        self.span.ending_sooner_by(self.reserve())
    }

    fn reserve(&self) -> Duration {
        self.replay_time + self.step_time
    }

    pub(super) fn spent(&self, budget: Budget) -> f64 {
        budget.spent(self.started, self.nodes + self.lemmas.unwrap_or(0))
    }

    /// Whether some settings repeat the best line.
    pub(super) fn is_repeatable(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.settings.is_some())
    }

    /// The best line so far.
    pub(super) fn best(&self) -> Option<&Answer<Move>> {
        self.best.as_ref().map(|best| &best.answer)
    }

    /// Whether the best line is proved optimal.
    pub(super) fn is_optimal(&self) -> bool {
        let meets_bound = |best: &Incumbent| Some(best.answer.net()) == self.upper_bound;
        self.best.as_ref().is_some_and(|best| best.may_end && meets_bound(best))
    }

    pub(super) fn has_decided_target(&self) -> bool {
        self.is_unreachable || self.best().is_some_and(|best| best.reached == Some(true))
    }

    /// Runs a search for any line to the question. Gives its nodes if it was finished.
    pub(super) fn attempt(&mut self, search: &Search, limits: &Limits) -> Result<Option<u64>> {
        let query = Query { fewest: false, counting: false, ..self.question.query };
        let found = self.run(search, &query, limits)?;
        let (nodes, stop) = (found.nodes, found.stop);
        // Other stops are of this attempt alone, and a smaller one may follow.
        let is_final = |stop: &Stop| {
            *stop == Stop::DiskFull
                || self.question.budget.is_some_and(|it| it.is_spoiled_by(*stop, self.limits))
                || self.limits.ending_sooner_by(self.reserve()).check() == Err(*stop)
        };
        self.stop = self.stop.or(stop.filter(is_final));
        let settings = match search {
            Search::Tree(algorithm) => {
                found.effort.map_or(*algorithm, |it| algorithm.with_effort(it)).into()
            }
            Search::Sat(_) => SearchSettings::Sat,
        };
        // A solver's refutation comes with no line.
        let has_line = settings != SearchSettings::Sat || found.reached != Some(false);
        let is_repeatable = (stop.is_none() && has_line) || found.effort.is_some();
        self.has_generations |= found.effort.is_some();
        self.offer(found, is_repeatable.then_some(settings))?;
        Ok(stop.is_none().then_some(nodes))
    }

    /// Takes in what an answer proves, and its line if that is the best so far.
    pub(super) fn offer(
        &mut self,
        answer: Answer<Move>,
        settings: Option<SearchSettings>,
    ) -> Result<()> {
        self.nodes += answer.nodes;
        self.upper_bound = self.upper_bound.into_iter().chain(answer.upper_bound).min();
        self.is_unreachable |= answer.reached == Some(false);
        let mut line =
            Incumbent { may_end: self.may_end(&answer)?, answer, settings, is_verified: false };
        // With no clock to beat, a line that may never be given need not be replayed yet.
        if self.is_better(&line) && self.span.time_left().is_some() {
            line = self.verify(line)?;
        }
        if self.is_better(&line) {
            self.best = Some(line);
        }
        Ok(())
    }

    /// Runs the search that was asked for. Earlier lines count only if it is stopped, so that a
    /// limit which is not reached changes nothing.
    pub(super) fn finish_with(mut self, search: &Search) -> Result<Found> {
        let found = self.run(search, &self.question.query, &self.limits())?;
        let (game, start) = (self.session.game(), self.session.position());
        let is_finished = found.stop.is_none();
        let found =
            if is_finished { game.verify(start, found, &self.span.overtime())? } else { found };
        if found.stop.is_none() {
            return Ok(Found { lemmas: self.lemmas, ..Found::whole(found) });
        }
        (self.nodes, self.stop) = (0, found.stop);
        self.offer(found, None)?;
        self.finish()
    }

    /// The best line, with all that any search has proved.
    pub(super) fn finish(mut self) -> Result<Found> {
        let (game, start) = (self.session.game(), self.session.position());
        let Incumbent { answer: line, settings, may_end, .. } = match self.best.take() {
            Some(best) if best.is_verified => best,
            Some(best) => self.verify(best)?,
            None => {
                let (answer, may_end) = (Answer::without_moves(), game.penalty(start).is_some());
                Incumbent { answer, settings: None, may_end, is_verified: true }
            }
        };
        let query = &self.question.query;
        let is_reached = may_end && query.is_met_by(line.net());
        let mut answer = Answer {
            reached: (is_reached || self.is_unreachable).then_some(is_reached),
            upper_bound: self.upper_bound,
            nodes: self.nodes,
            ..Answer::of(line.moves, line.score, line.penalty)
        };
        if may_end {
            search::conclude(game, start, query, &mut answer);
        }
        // The score of an unfinished line is no result, even under a budget.
        answer.stop = self.stop.or((!may_end).then_some(Stop::TimeLimit));
        Ok(Found { answer, settings, lemmas: self.lemmas, may_end })
    }

    fn run(&mut self, search: &Search, query: &Query, limits: &Limits) -> Result<Answer<Move>> {
        let (game, start, started) = (self.session.game(), self.session.position(), Instant::now());
        // On a huge board even the first step of a search takes long.
        if let Err(stop) = limits.check() {
            return Ok(Answer { stop: Some(stop), ..Answer::without_moves() });
        }
        let mut answer = match (search, game.built_in()) {
            (Search::Tree(algorithm), _) => {
                // The beams that go before an exact search have nothing worth saving.
                let saves = *algorithm == Algorithm::Exact || self.question.saves_beam;
                let limits = &if saves { limits.clone() } else { limits.without_scratch() };
                search::solve_unverified(game, start, query, *algorithm, limits)?
            }
            (Search::Sat(search), built_in) => {
                let level = built_in.expect("the rules were checked").level();
                let lemmas = self.lemmas.get_or_insert(0);
                search.run(&level.rules, &self.session.board(), query, lemmas, limits)?
            }
        };
        if matches!(search, Search::Sat(_)) {
            search::conclude(game, start, query, &mut answer);
        }
        if started.elapsed() > LONG_SEARCH {
            memory::release();
        }
        Ok(answer)
    }

    /// Replays a line on the reference. If time runs out, only a part of it is left.
    fn verify(&mut self, line: Incumbent) -> Result<Incumbent> {
        let (game, started, length) =
            (self.session.game(), Instant::now(), line.answer.moves.len());
        let limits = self.span.overtime();
        let answer = game.verify(self.session.position(), line.answer, &limits)?;
        self.replay_time = started.elapsed();
        if answer.moves.len() == length {
            return Ok(Incumbent { answer, is_verified: true, ..line });
        }
        self.stop = self.stop.or(self.limits.check().err());
        Ok(Incumbent { may_end: self.may_end(&answer)?, answer, settings: None, is_verified: true })
    }

    /// Whether a line's score stands, which it does not if it has yet to come to a last penalty.
    fn may_end(&self, answer: &Answer<Move>) -> Result<bool> {
        let (game, start) = (self.session.game(), self.session.position());
        let is_whole =
            answer.stop.is_none() || self.question.query.max_moves == Some(answer.moves.len());
        if is_whole || game.penalty(start).is_some() {
            return Ok(true);
        }
        let mut position = start.clone();
        for step in &answer.moves {
            game.play(&mut position, step, Limits::none())?;
        }
        Ok(game.penalty(&position).is_some())
    }

    fn is_better(&self, line: &Incumbent) -> bool {
        self.best.as_ref().is_none_or(|best| self.merit(line) > self.merit(best))
    }

    fn merit(&self, line: &Incumbent) -> impl Ord + use<G> {
        let (Incumbent { answer, settings, may_end, .. }, query) = (line, &self.question.query);
        // A budget promises a line that can be repeated.
        let is_repeatable = settings.is_some() && self.question.budget.is_some();
        let length = (query.fewest && answer.reached == Some(true)).then_some(answer.moves.len());
        let steps: usize =
            answer.moves.iter().map(|step| step.cells().len().saturating_sub(2)).sum();
        (is_repeatable, *may_end, length.map(Reverse), answer.net(), Reverse(steps), answer.optimal)
    }
}

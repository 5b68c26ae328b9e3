//! The searches of a session. Every line that they find is checked.

use super::audit::Audit;
use super::interface::Tree;
use super::{EngineKind, Explored, Gain, Session, Sight};
use crate::board::Move;
use crate::rules::{Effect, Goal, NetScore, Score, Spawner};
use crate::search::{Algorithm, Answer, Query, Recommendation, Total};
use crate::{Error, Limits, Result, Seed};

impl Session {
    /// Searches from here, knowing the candies to come. The line is replayed on the reference
    /// before it is returned, and if the two disagree, that is an error.
    pub fn solve(&self, gain: Gain, query: &Query, algorithm: Algorithm) -> Result<Answer<Move>> {
        self.vouch(gain, self.search(gain, query, algorithm, &self.limits)?)
    }

    /// As [`Self::solve`], with nothing checked.
    pub(super) fn search(
        &self,
        gain: Gain,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Answer<Move>> {
        if matches!(gain, Gain::Progress | Gain::Advance) && self.level.goal.is_none() {
            return Err(Error::input("the level has no goal to make progress towards"));
        }
        let (query, tree) = (&self.without_idle_limit(query), self.engine.tree(gain, Sight::Full));
        if algorithm == Algorithm::Exact && limits.scratch().is_some() && !tree.can_spill(query) {
            return Err(Error::input(
                "--scratch needs a given board of up to about 15x15 plain candies, under the bare \
                rule or in collapse, with no refill, and no --count or --fewest; it cannot hold combo \
                scores that may pass 2^48, or serve --deepest in collapse",
            ));
        }
        let mut found = tree.solve(query, algorithm, limits)?;
        self.conclude(gain, query, &mut found);
        Ok(found)
    }

    /// Adds what follows from the bounds that are known.
    pub(crate) fn conclude(&self, gain: Gain, query: &Query, answer: &mut Answer<Move>) {
        // No line makes more progress than one that meets the goal, unless chocolate spreads.
        let may_grow = self.level.goals().any(|goal| goal == Goal::ClearChocolate);
        answer.bound_by(self.needed().map(Score).filter(|_| gain == Gain::Progress && !may_grow));
        if answer.upper_bound == Some(answer.net()) && self.is_finished(gain, answer) {
            answer.optimal = true;
            answer.reached = query.target.map(|target| answer.net() >= target.less(Score(0)));
        }
    }

    /// Whether a line's score stands, which it may not if a stop came before the game's last penalty.
    pub(crate) fn is_finished(&self, gain: Gain, answer: &Answer<Move>) -> bool {
        answer.stop.is_none() || !self.must_go_on(gain)
    }

    fn must_go_on(&self, gain: Gain) -> bool {
        gain == Gain::Score && self.level.rules.scoring.scores_the_end()
    }

    /// Fails unless the reference agrees with the answer's line.
    pub(super) fn vouch(&self, gain: Gain, answer: Answer<Move>) -> Result<Answer<Move>> {
        self.audit(gain, Sight::Full)?.answer(answer)
    }

    /// The answer for lines that begin with a `first` move, given that for the `rest`.
    pub(crate) fn preceded(
        &self,
        gain: Gain,
        (first, effect): (&Move, &Effect),
        mut rest: Answer<Move>,
    ) -> Result<Answer<Move>> {
        let (total, gained) = (gain.total(), gain.of(effect));
        rest.moves.insert(0, first.clone());
        rest.score = total.after(gained, rest.score)?;
        rest.upper_bound = rest.upper_bound.map(|NetScore(bound)| {
            let gained = i128::from(gained.0);
            NetScore(if total == Total::Max { bound.max(gained) } else { bound + gained })
        });
        rest.bound_by(None);
        self.vouch(gain, rest)
    }

    /// Whether a legal line is one that a search may end with.
    pub(crate) fn may_end_after(&self, gain: Gain, query: &Query, line: &[Move]) -> Result<bool> {
        if !self.must_go_on(gain) || query.max_moves == Some(line.len()) {
            return Ok(true);
        }
        let mut end = self.clone();
        line.iter().try_for_each(|step| end.play(step).map(drop))?;
        Ok(end.ending().is_some())
    }

    /// As [`Self::solve`], as if nothing refilled.
    pub(crate) fn plan(
        &self,
        gain: Gain,
        query: &Query,
        algorithm: Algorithm,
    ) -> Result<Answer<Move>> {
        let sight = Sight::Board(Seed::default());
        let found = self.engine.tree(gain, sight).solve(query, algorithm, &self.limits)?;
        self.audit(gain, sight)?.answer(found)
    }

    /// The move with the best expected gain over the next `horizon` moves.
    pub(crate) fn recommend(
        &self,
        gain: Gain,
        horizon: usize,
        iterations: u64,
        seed: Seed,
    ) -> Result<Recommendation<Move>> {
        self.recommend_under(gain, horizon, iterations, seed, &self.limits)
    }

    pub(super) fn recommend_under(
        &self,
        gain: Gain,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        let tree = self.engine.tree(gain, Sight::Odds);
        let advice = tree.recommend(horizon, iterations, seed, limits)?;
        self.audit(gain, Sight::Board(seed))?.legality(advice.step.as_slice())?;
        Ok(advice)
    }

    /// Shows `report` the graph of the positions within `max_moves`.
    pub(crate) fn explore<T>(
        &self,
        max_moves: Option<usize>,
        report: impl FnOnce(Explored) -> Result<T>,
    ) -> Result<T> {
        let tree: Box<dyn Tree> = self.engine.tree(Gain::Score, Sight::Full);
        let explored = tree
            .explore(max_moves, &self.limits)
            .map_err(|error| error.at("the graph is incomplete"))?;
        self.audit(Gain::Score, Sight::Full)?.line(
            &explored.line,
            explored.score,
            explored.penalty,
        )?;
        report(explored)
    }

    /// Where each move takes candies that do not come back, a limit that cannot bind only stops
    /// positions merging.
    fn without_idle_limit(&self, query: &Query) -> Query {
        let (rules, is_general) =
            (&self.level.rules, matches!(self.kind, EngineKind::Grid | EngineKind::Planes));
        let fewest = rules.game.profile().fewest;
        let dwindles = !is_general && fewest > 0 && rules.spawner == Spawner::None;
        let Some(most) = query.max_moves.filter(|_| dwindles) else { return *query };
        let longest = self.engine.candies() / fewest;
        if (most as u64) < longest { *query } else { query.without_limit() }
    }

    fn audit(&self, gain: Gain, sight: Sight) -> Result<Audit<'_>> {
        let (twin, escort) = match sight {
            Sight::Board(_) => (self.twin()?.without_refill(), None),
            _ => (self.twin()?, self.level.rules.watchdog.map(|_| self.engine.fork())),
        };
        Ok(Audit { twin, escort, gain, limits: &self.limits })
    }
}

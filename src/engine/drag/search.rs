//! The searches of drag, which find steps and answer in paths.

use super::gather;
use super::stepping::{self, Moment, Stepping};
use crate::engine::compact::{CompactPosition, Referee};
use crate::engine::objective::Gain;
use crate::games::drag::{DragGame, Path, State};
use crate::games::rulebook::Rulebook;
use crate::rules::{Goal, Score, Scoring};
use crate::search::{self, Algorithm, Answer, Query, Recommendation, Total};
use crate::{Error, Result, Seed};

/// With no more paths than this, a player tries them all.
const FEW_PATHS: u64 = 1 << 12;
/// With more lines than this, exact search first asks beams of these widths.
const MANY_LINES: u64 = 1 << 24;
const SCOUT_WIDTHS: [usize; 2] = [4_000, 40_000];

/// What a beam takes a move that is left to be worth, where it brings no new candies.
const SPARE_MOVE: f64 = 1.0;

pub(super) struct PathSearch<'a> {
    pub(super) referee: Referee<'a, DragGame>,
    pub(super) root: &'a CompactPosition<State>,
    pub(super) gain: Gain,
}

impl PathSearch<'_> {
    /// Whether a player is planning, who knows nothing of the candies to come.
    fn is_blind(&self) -> bool {
        !self.referee.has_chance
    }

    /// The scoring that the gain follows.
    fn scoring(&self) -> Scoring {
        let level = self.referee.level;
        match (self.gain, level.goal) {
            (Gain::Score, _) | (Gain::Progress, Some(Goal::Score(_))) => level.rules.scoring,
            _ => Scoring::Chains,
        }
    }

    fn apply(
        &self,
        position: &CompactPosition<State>,
        path: Path,
    ) -> Result<(CompactPosition<State>, Score)> {
        let mut next = position.clone();
        self.referee.play(&mut next, path, None).map(|effect| (next, self.gain.of(&effect)))
    }

    fn has_few_paths(&self) -> bool {
        self.referee.rules.count_moves(&self.root.state) <= FEW_PATHS
    }

    /// The best next move that a beam of this width finds, if any gains, and the nodes that it took.
    fn best(&self, width: usize) -> Result<(Option<Path>, u64)> {
        let algorithm =
            if self.has_few_paths() { Algorithm::Exact } else { Algorithm::Beam { width } };
        let answer = self.steps(&Query::default().max_moves(1), algorithm)?;
        let found = (answer.moves.first().copied(), answer.nodes);
        answer.stop.map_or(Ok(found), |stop| Err(stop.into()))
    }

    /// Every path if they are few. Or else that of the widest beam that so many `nodes` pay for,
    /// and the nodes that it took. Against
    /// a clock, the shorter path of the narrowest may be better. If none gains, they are the paths
    /// of one step.
    pub(super) fn shortlist_within(&self, nodes: u64) -> Result<(Vec<Path>, u64)> {
        let (rules, state) = (self.referee.rules, &self.root.state);
        if self.has_few_paths() {
            let mut paths = Vec::new();
            rules.paths(state, self.steps_in_time(), &mut paths);
            return Ok((paths, 0));
        }
        let steps = rules.most_steps(state).min(self.steps_in_time()) as u64;
        let nodes_a_width = steps.max(1) * if rules.rules.diagonals { 12 } else { 6 };
        let widest = (nodes / nodes_a_width).max(1) as usize;
        let narrowest = (state.clock.is_some() && widest > 1).then_some(1);
        let (mut paths, mut spent) = (Vec::new(), 0);
        for width in narrowest.into_iter().chain([widest]) {
            let (path, more) = self.best(width)?;
            paths.extend(path.filter(|path| !paths.contains(path)));
            spent += more;
        }
        if paths.is_empty() {
            rules.paths(state, 1, &mut paths);
        }
        Ok((paths, spent))
    }

    /// A player against a clock takes no more steps than keep the multiplier.
    fn steps_in_time(&self) -> usize {
        let rules = &self.referee.rules.rules;
        let keeps_up = self.is_blind() && rules.clock.is_some() && rules.window > 1;
        if keeps_up { rules.window as usize - 1 } else { usize::MAX }
    }

    /// Whether the question is the most combos in one of many paths, on a board that suits that.
    fn is_gathering(&self, query: &Query) -> bool {
        let (rules, state) = (self.referee.rules, &self.root.state);
        let is_one_move = query.max_moves == Some(1) && query.target != Some(Score(0));
        let is_plain = self.root.halt.is_none() && state.clock.is_none() && !self.is_blind();
        is_one_move
            && is_plain
            && self.upper_bound().is_some()
            && gather::suits(rules)
            && !self.has_few_paths()
    }

    fn gather(&self, query: &Query, width: usize) -> Result<Answer<Path>> {
        let aim = query.target.into_iter().chain(self.upper_bound()).min().unwrap_or_default();
        let mut found =
            gather::search(self.referee.rules, &self.root.state, aim, width, self.referee.limits);
        if let Some(&path) = found.moves.first() {
            found.score = self.apply(self.root, path)?.1;
        }
        found.reached = query.target.filter(|&target| found.score >= target).map(|_| true);
        Ok(found)
    }

    /// Searches a step at a time.
    fn steps(&self, query: &Query, algorithm: Algorithm) -> Result<Answer<Path>> {
        if let Algorithm::Beam { width } = algorithm
            && self.is_gathering(query)
        {
            return self.gather(query, width);
        }
        let rules = &self.referee.rules.rules;
        let game = Stepping {
            referee: &self.referee,
            gain: self.gain,
            scoring: self.scoring(),
            most_steps: self.steps_in_time(),
            backtracks: query.counting,
            // Without a refill, all moves share the same candies.
            move_worth: if self.referee.refills() && rules.clock.is_none() {
                stepping::most_combos(&self.root.state.planes) as f64 - 1.0
            } else {
                0.0
            },
        };
        let game = Stepping { move_worth: game.move_worth.max(SPARE_MOVE), ..game };
        let root = Moment::at(self.root.clone(), query.max_moves);
        let mut of_steps = query.without_limit();
        of_steps.fewest = false;
        let answer = search::run(&game, &root, &of_steps, algorithm, self.referee.limits)?;
        Ok(Answer { fewest: false, ..answer.with_moves(stepping::paths(&answer.moves)) })
    }

    /// A gain that no line can pass, where the candies on the board set one.
    pub(super) fn upper_bound(&self) -> Option<Score> {
        let counts_combos = match self.gain {
            Gain::Chains => true,
            Gain::Score => self.scoring() == Scoring::Chains && self.root.state.clock.is_none(),
            _ => false,
        };
        let most = Score(stepping::most_combos(&self.root.state.planes));
        (counts_combos && !self.referee.refills()).then_some(most)
    }

    /// Exact search. Where it could not try every line, a beam may still settle the question.
    fn exact(&self, query: &Query) -> Result<Answer<Path>> {
        let paths = self.referee.rules.count_moves(&self.root.state);
        let moves = query.max_moves.map_or(u32::MAX, |moves| moves.try_into().unwrap_or(u32::MAX));
        if query.counting || paths.saturating_pow(moves) <= MANY_LINES {
            return self.steps(query, Algorithm::Exact);
        }
        let bound = self.upper_bound();
        let aim = query.target.into_iter().chain(bound).min();
        let (scouting, mut nodes) = (aim.map_or(*query, |aim| query.target(aim)), 0);
        let mut best: Option<Answer<Path>> = None;
        let beams = SCOUT_WIDTHS.map(|width| Algorithm::Beam { width });
        for algorithm in beams.into_iter().chain([Algorithm::Exact]) {
            let mut found = self.steps(&scouting, algorithm)?;
            nodes += found.nodes;
            let is_settled = found.optimal || found.reached == Some(true);
            if let Some(better) = best.filter(|best| !is_settled && best.score >= found.score) {
                found = Answer { stop: found.stop, ..better };
            }
            found.optimal |= Some(found.score) == bound;
            found.reached = query.target.and_then(|target| {
                let is_out_of_reach = found.optimal || bound.is_some_and(|bound| bound < target);
                (found.score >= target || is_out_of_reach).then_some(found.score >= target)
            });
            let is_last = is_settled || found.stop.is_some() || found.reached.is_some();
            best = Some(Answer { nodes, ..found });
            if is_last {
                break;
            }
        }
        Ok(best.expect("a search was made"))
    }

    /// Allows one move more at a time, until the target is reached.
    fn fewest(&self, query: &Query) -> Result<Answer<Path>> {
        let in_time = self.root.state.clock.map(|ticks| ticks as usize / 2);
        let most = query.max_moves.into_iter().chain(in_time).min().unwrap_or(usize::MAX);
        let is_hopeless = self.upper_bound().is_some_and(|bound| Some(bound) < query.target);
        let (mut moves, mut nodes) = (if is_hopeless { most } else { 0 }, 0);
        loop {
            let found = self.exact(&query.max_moves(moves))?;
            nodes += found.nodes;
            if found.reached != Some(false) || moves == most {
                return Ok(Answer { nodes, fewest: found.reached == Some(true), ..found });
            }
            moves += 1;
        }
    }

    pub(super) fn solve(&self, query: &Query, algorithm: Algorithm) -> Result<Answer<Path>> {
        // A player who shared the board among several moves would waste the refill.
        let query = &if self.is_blind() { query.max_moves(1) } else { *query };
        if query.max_moves.is_none() && self.referee.level.rules.can_repeat() {
            return Err(Error::input("with no clock, a search of drag needs a limit on moves"));
        }
        let is_spent =
            !self.referee.refills() && stepping::most_combos(&self.root.state.planes) == 0;
        match algorithm {
            _ if is_spent && !query.counting => self
                .steps(&query.max_moves(0), Algorithm::Exact)
                .map(|found| Answer { fewest: found.reached == Some(true), ..found }),
            Algorithm::Exact if query.fewest => self.fewest(query),
            Algorithm::Exact => self.exact(query),
            _ if self.is_blind() && self.has_few_paths() => self.exact(query),
            _ => self.steps(query, algorithm),
        }
    }

    /// Chooses among the paths that beams of several widths find.
    pub(super) fn recommend(
        &self,
        horizon: usize,
        iterations: u64,
        seed: Seed,
    ) -> Result<Recommendation<Path>> {
        let (referee, limits) =
            (Referee { has_chance: false, ..self.referee }, self.referee.limits);
        let planner = PathSearch { referee, ..*self };
        let widths = (0..7).map(|power| 1 << (2 * power));
        let mut paths = Vec::new();
        for width in widths.take_while(|&width| width == 1 || width as u64 <= iterations / 2) {
            match planner.best(width) {
                Ok((path, _)) => paths.extend(path.filter(|path| !paths.contains(path))),
                // The tree search will name the limit.
                Err(error) if limits.cause_of(&error).is_some() => break,
                Err(error) => return Err(error),
            }
        }
        if paths.is_empty() {
            self.referee.rules.paths(&self.root.state, 1, &mut paths);
        }
        let game = Shortlist { search: self, paths };
        let found =
            search::recommend_by_tree(&game, self.root, horizon, iterations, seed, None, limits)?;
        Ok(found.map(|index| game.paths[index]))
    }
}

/// The game in which every move is one of a few paths.
struct Shortlist<'a> {
    search: &'a PathSearch<'a>,
    paths: Vec<Path>,
}

impl search::Game for Shortlist<'_> {
    type Position = CompactPosition<State>;
    type Move = usize;

    fn moves(&self, position: &Self::Position, moves: &mut Vec<usize>) {
        let allows =
            |&index: &usize| self.search.referee.rules.allows(&position.state, &self.paths[index]);
        moves.extend((0..self.paths.len()).filter(|_| position.halt.is_none()).filter(allows));
    }

    fn apply(&self, position: &Self::Position, index: usize) -> Result<(Self::Position, Score)> {
        self.search.apply(position, self.paths[index])
    }

    fn total(&self) -> Total {
        self.search.gain.total()
    }

    fn imagine(&self, position: &Self::Position, seed: Seed) -> Self::Position {
        let mut sample = position.clone();
        sample.supply.determinize(&self.search.referee.level.rules.spawner, seed);
        sample
    }
}

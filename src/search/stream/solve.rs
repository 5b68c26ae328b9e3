//! From a small table to a sweep, and from the sweep's best score to its line.

use std::time::Duration;

use super::keys::Keys;
use super::openings::{Opening, Openings};
use super::record::Tags;
use super::scratch::Scratch;
use super::sweep::Sweep;
use crate::rules::{NetScore, Score};
use crate::search::value::LineValue;
use crate::search::{self, Algorithm, Answer, Game, Query, Total, layered};
use crate::{Error, Limits, Result, Stop, memory};

/// A search that fits a table of this size is over before streaming would pay.
const TABLE_BYTES: usize = 64 << 20;
/// The beams that find a line to beat, and that look for the best line once its score is known.
const SCOUT_WIDTH: usize = 5000;
const RECOVERY_WIDTH: usize = 20_000;
/// A sweep leaves this share of its nodes, and of its time up to the most, for recovering its best line.
const RECOVERY_SHARE: f64 = 0.05;
const MOST_RECOVERY: Duration = Duration::from_secs(5);

/// Whether exact search can stream this question.
pub(crate) fn suits<G: Game>(game: &G, start: &G::Position, query: &Query) -> bool {
    !query.needs_exact_search() && game.upper_bound(start).is_some_and(Tags::can_hold)
}

/// A game with the keys of its positions.
pub(crate) struct Streaming<'a, G: Game> {
    pub(crate) game: &'a G,
    pub(crate) keys: &'a dyn Keys<G::Position>,
}

impl<G: Game> Streaming<'_, G> {
    /// Runs an algorithm. An exact search that outgrows a small table streams.
    pub(crate) fn run(
        &self,
        start: &G::Position,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Answer<G::Move>> {
        let game = self.game;
        let is_to_a_depth = query.max_moves.is_some() && limits.scratch().is_none();
        // With a limit on moves a table is much the quicker, and never holds the last and widest layer.
        let table_bytes = if is_to_a_depth { limits.whole_memory() } else { TABLE_BYTES };
        // A job's share of the memory depends on the threads, so it must not decide the method.
        let has_room = limits.memory() >= table_bytes.min(limits.whole_memory());
        if algorithm != Algorithm::Exact || !has_room || !suits(game, start, query) {
            return search::run(game, start, query, algorithm, limits);
        }
        let tabled =
            search::run(game, start, query, algorithm, &limits.using_at_most(table_bytes))?;
        if tabled.stop != Some(Stop::MemoryLimit) || tabled.reached.is_some() {
            return Ok(tabled);
        }
        let mut answer = self.stream(start, query, limits)?;
        answer.nodes += tabled.nodes;
        let is_finished = game.penalty(start).is_some();
        if answer.stop.is_some() && is_finished && tabled.net() > answer.net() {
            (answer.score, answer.moves) = (tabled.score, tabled.moves);
        }
        Ok(answer)
    }

    fn stream(
        &self,
        start: &G::Position,
        query: &Query,
        limits: &Limits,
    ) -> Result<Answer<G::Move>> {
        let Self { game, keys } = *self;
        let scout = self.beam(start, query, SCOUT_WIDTH, limits)?;
        let is_late = scout.stop.is_some_and(|stop| stop != Stop::MemoryLimit);
        if scout.optimal || scout.reached.is_some() || is_late {
            return Ok(scout);
        }
        memory::release();
        let openings = Openings::of(game, start, query, scout.moves)?;
        let (mut value, mut line) = openings.best.clone();
        let tags = Tags::new(game.upper_bound(start).unwrap_or_default(), openings.all.len());
        let reserve = limits.time_left().unwrap_or_default().mul_f64(RECOVERY_SHARE);
        let sweep_limits = limits.ending_sooner_by(reserve.min(MOST_RECOVERY));
        let allowed = (limits.nodes_left() as f64 * (1.0 - RECOVERY_SHARE)) as u64;
        let sweep_limits = sweep_limits.with_nodes(allowed);
        let mut sweep = Sweep::new(keys, game.total(), query, tags, value, &sweep_limits);
        let open = |folder| Scratch::open(folder, openings.describe(keys, start, query));
        let mut scratch = limits.scratch().map(open).transpose()?;
        match scratch.as_ref().and_then(Scratch::progress) {
            Some(progress) => sweep.resume(progress),
            None => openings.plant(game, keys, &mut sweep),
        }
        let mut stop = sweep.run(scratch.as_mut())?;
        limits.spend(allowed - sweep_limits.nodes_left());
        let mut nodes = scout.nodes + openings.nodes + sweep.nodes();
        let (leader, upper_bound) = (sweep.leader(), sweep.upper_bound(scratch.as_ref()));
        let is_met = leader.is_some_and(|leader| leader.value().meets(query));
        if let Some(scratch) = &mut scratch
            && stop != Some(Stop::DiskFull)
            && !is_met
        {
            stop = sweep.save(scratch)?.or(stop);
        }
        drop(sweep);
        memory::release();

        let root = Opening { position: start.clone(), score: Score(0), line: Vec::new() };
        let best = match leader {
            Some(leader) => Some((&openings.all[leader.opening], leader.net())),
            // A resumed search may have been beating a line that this run's scout did not find.
            None => stop.is_none().then_some((&root, upper_bound)),
        };
        if let Some((opening, net)) = best.filter(|&(_, net)| (true, net) > value.rank()) {
            let rest = self.recover(opening, query, net, limits)?;
            let whole = [opening.line.as_slice(), &rest.moves].concat();
            let found = LineValue::of_line(game, start, query, &whole)?;
            nodes += rest.nodes;
            if found.rank() < (true, net) {
                let lost = || Error::check("exact search could not find its best line again");
                stop = stop.or(Some(rest.stop.ok_or_else(lost)?));
            }
            if found.rank() > value.rank() {
                (value, line) = (found, whole);
            }
        }
        let mut answer = Answer { nodes, stop, ..value.answer(query, line) };
        answer.upper_bound = Some(upper_bound);
        if stop.is_none() && answer.reached.is_none() {
            (answer.optimal, answer.reached) = (true, query.target.map(|_| false));
        }
        scratch.map_or(Ok(()), if stop.is_none() { Scratch::remove } else { Scratch::close })?;
        Ok(answer)
    }

    fn beam(
        &self,
        start: &G::Position,
        query: &Query,
        width: usize,
        limits: &Limits,
    ) -> Result<Answer<G::Move>> {
        let evaluate = |&position: &&G::Position| {
            let own = query.max_moves.is_none().then(|| self.keys.whole_game_evaluation(position));
            own.flatten().unwrap_or_else(|| self.game.promise(position))
        };
        let guide: layered::Guide<G> = &|positions, _, values| {
            values.extend(positions.iter().map(evaluate));
            Ok(())
        };
        layered::guided(self.game, start, query, (width, guide), limits)
    }

    /// The moves that follow an opening in a line that scores `net`.
    fn recover(
        &self,
        opening: &Opening<G>,
        query: &Query,
        net: NetScore,
        limits: &Limits,
    ) -> Result<Answer<G::Move>> {
        let banked = if self.game.total() == Total::Sum { opening.score } else { Score(0) };
        let rest = Query {
            max_moves: query.max_moves.map(|most| most - opening.line.len()),
            target: u64::try_from(net.0 - i128::from(banked.0)).ok().map(Score),
            ..Query::default()
        };
        let limits = &limits.silent();
        let beam = self.beam(&opening.position, &rest, RECOVERY_WIDTH, &limits.past_interrupt())?;
        if beam.reached == Some(true) || beam.optimal {
            return Ok(beam);
        }
        // The folder of the same question is this search's own.
        let limits =
            &if opening.line.is_empty() { limits.without_scratch() } else { limits.clone() };
        let exact = self.run(&opening.position, &rest, Algorithm::Exact, limits)?;
        let (nodes, stop) = (beam.nodes + exact.nodes, exact.stop);
        let is_beam_better = stop.is_some() && beam.stop.is_none() && beam.net() > exact.net();
        Ok(Answer { nodes, stop, ..if is_beam_better { beam } else { exact } })
    }
}

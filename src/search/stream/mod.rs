//! Exact search that streams, for a game whose positions can be written as short keys.
//!
//! A position is kept as a record of its key, its best score, and the opening that led to it. No
//! table holds a whole layer: records are appended to piles, and equal ones are merged later, in
//! runs that fit the cache. There is no trail. The best line is found again from its opening.

mod merge;
mod openings;
mod piles;
mod progress;
mod record;
mod scratch;
mod sweep;
mod worker;

use std::slice::ChunksExact;
use std::time::{Duration, Instant};

use openings::{Opening, Openings};
use record::Tags;
use scratch::Scratch;
use sweep::Sweep;
use worker::Leader;

use super::query::Worth;
use super::{Algorithm, Answer, Game, Query, Total, layered};
use crate::rules::Score;
use crate::{Error, Limits, Result, Stop};

/// A search that fits a table of this size is over before streaming would pay.
const TABLE_BYTES: usize = 64 << 20;
/// With a limit on moves a table goes further, as it never holds the last and widest layer.
const TABLE_BYTES_TO_A_DEPTH: usize = 512 << 20;
/// The beams that find a line to beat, and that look for the best line once its score is known.
const SCOUT_WIDTH: usize = 5000;
const SEEKER_WIDTH: usize = 20_000;
/// After a stop, the latter may take this share of the time that the search had, up to the most.
const GRACE_SHARE: f64 = 0.1;
const MOST_GRACE: Duration = Duration::from_secs(5);

/// The moves of a game, played on keys. Equal keys at one stage are equal positions.
pub(crate) trait Keyed: Sync {
    /// All that decides what a key means and what its moves gain.
    fn describe(&self) -> String;

    /// The length of a key, which no move makes longer.
    fn key_bits(&self, stage: u64) -> usize;

    /// Plays every move from each key. The bits past a key's length mean nothing.
    fn expand(&self, stage: u64, keys: ChunksExact<u64>, litter: &mut Litter) -> Result<()>;
}

/// A game that has a [`Game::ceiling`], and keys.
pub(crate) trait Streamed: Game + Keyed {
    /// A small number that every move lowers. Positions are expanded from the highest down.
    fn stage(&self, position: &Self::Position) -> u64;

    /// As [`Game::promise`], for a beam that plays to the end of the game.
    fn outlook(&self, position: &Self::Position) -> f64 {
        self.promise(position)
    }

    /// Fills `key` with a position's key, and zeros after it.
    fn write_key(&self, position: &Self::Position, key: &mut [u64]);
}

/// Where a move leads. The fields mean what they do in [`Game`], but the ceiling may be looser.
#[derive(Clone, Copy)]
pub(crate) struct Child {
    /// The index among the keys that were expanded.
    pub(crate) parent: usize,
    pub(crate) gain: Score,
    pub(crate) stage: u64,
    pub(crate) penalty: Option<Score>,
    pub(crate) ceiling: Score,
}

/// The children of some positions.
#[derive(Default)]
pub(crate) struct Litter {
    children: Vec<Child>,
    /// `key_words` for each child, and then any number that mean nothing.
    keys: Vec<u64>,
    key_words: usize,
}

impl Litter {
    /// Adds a child, and returns the space for its key, which must be filled to the end.
    #[inline(always)]
    pub(crate) fn add(&mut self, child: Child) -> &mut [u64] {
        let start = self.children.len() * self.key_words;
        if self.keys.len() < start + self.key_words {
            self.keys.resize(2 * (start + self.key_words), 0);
        }
        self.children.push(child);
        &mut self.keys[start..start + self.key_words]
    }

    fn reset(&mut self, key_words: usize) {
        self.children.clear();
        self.key_words = key_words;
    }
}

/// Whether exact search can stream this question.
pub(crate) fn suits<G: Streamed>(game: &G, start: &G::Position, query: &Query) -> bool {
    !query.needs_exact_search() && game.ceiling(start).is_some_and(Tags::can_hold)
}

/// As [`super::solve`], but an exact search that outgrows a small table streams.
pub(crate) fn solve<G: Streamed>(
    game: &G,
    start: &G::Position,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let is_to_a_depth = query.max_moves.is_some() && limits.scratch().is_none();
    let table_bytes = if is_to_a_depth { TABLE_BYTES_TO_A_DEPTH } else { TABLE_BYTES };
    // A job's share of the memory depends on the threads, so it must not decide the method.
    let has_room = limits.memory() >= table_bytes.min(limits.whole_memory());
    if algorithm != Algorithm::Exact || !has_room || !suits(game, start, query) {
        return super::solve(game, start, query, algorithm, limits);
    }
    let tabled = super::solve(game, start, query, algorithm, &limits.using_at_most(table_bytes))?;
    if tabled.stop != Some(Stop::MemoryLimit) || tabled.reached.is_some() {
        return Ok(tabled);
    }
    let mut answer = search(game, start, query, limits)?;
    answer.nodes += tabled.nodes;
    answer.bound_by(game.ceiling(start));
    if answer.stop.is_some() && game.penalty(start).is_some() && tabled.net() > answer.net() {
        (answer.score, answer.moves) = (tabled.score, tabled.moves);
    }
    Ok(answer)
}

fn search<G: Streamed>(
    game: &G,
    start: &G::Position,
    query: &Query,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let started = Instant::now();
    let scout = beam(game, start, query, SCOUT_WIDTH, limits)?;
    let is_late = scout.stop.is_some_and(|stop| stop != Stop::MemoryLimit);
    if scout.optimal || scout.reached.is_some() || is_late {
        return Ok(scout);
    }
    let openings = Openings::of(game, start, query, scout.moves)?;
    let (mut worth, mut line) = openings.best.clone();
    let tags = Tags::new(game.ceiling(start).unwrap_or_default(), openings.all.len());
    let mut sweep = Sweep::new(game, game.total(), query, tags, worth, limits);
    let mut scratch = match limits.scratch() {
        Some(folder) => Some(Scratch::open(folder, openings.describe(game, start, query))?),
        None => None,
    };
    match scratch.as_ref().and_then(Scratch::progress) {
        Some(progress) => sweep.resume(progress),
        None => openings.plant(game, &mut sweep),
    }
    let mut stop = sweep.run(scratch.as_mut())?;
    let mut nodes = scout.nodes + openings.nodes + sweep.nodes();
    let (leader, upper_bound) = (sweep.leader(), sweep.upper_bound(scratch.as_ref()));
    let is_met = leader.is_some_and(|leader| query.is_met_by(leader.worth()));
    if let Some(scratch) = &mut scratch
        && stop != Some(Stop::DiskFull)
        && !is_met
    {
        stop = sweep.save(scratch)?.or(stop);
    }
    drop(sweep);

    // A resumed search may have been beating a line that this run's scout did not find.
    if stop.is_none() && !is_met && leader.is_none() && worth.rank() < (true, upper_bound) {
        return Err(Error::input(
            "the saved search had more memory for its first line: raise --memory-limit",
        ));
    }
    if let Some(leader) = leader.filter(|leader| leader.worth().rank() > worth.rank()) {
        let opening = &openings.all[leader.opening];
        let grace = started.elapsed().mul_f64(GRACE_SHARE).min(MOST_GRACE);
        let rest = seek(game, opening, query, leader, grace, limits)?;
        let whole = [opening.line.as_slice(), &rest.moves].concat();
        let found = Worth::of_line(game, start, query, &whole)?;
        nodes += rest.nodes;
        if found.rank() < leader.worth().rank() {
            let lost = || Error::check("exact search could not find its best line again");
            stop = stop.or(Some(rest.stop.ok_or_else(lost)?));
        }
        if found.rank() > worth.rank() {
            (worth, line) = (found, whole);
        }
    }
    let mut answer = Answer { nodes, stop, ..Answer::unproved(query, worth, line) };
    answer.upper_bound = Some(upper_bound);
    if stop.is_none() && answer.reached.is_none() {
        (answer.optimal, answer.reached) = (true, query.target.map(|_| false));
    }
    scratch.map_or(Ok(()), if stop.is_none() { Scratch::remove } else { Scratch::close })?;
    Ok(answer)
}

fn beam<G: Streamed>(
    game: &G,
    start: &G::Position,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let guess = if query.max_moves.is_none() { G::outlook } else { G::promise };
    layered::guided(game, start, query, (width, &|position| guess(game, position)), limits)
}

/// The moves that follow an opening in a line as good as the `leader`.
fn seek<G: Streamed>(
    game: &G,
    opening: &Opening<G>,
    query: &Query,
    leader: Leader,
    grace: Duration,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let banked = if game.total() == Total::Sum { opening.score } else { Score(0) };
    let wanted = leader.net().0 - i128::from(banked.0);
    let rest = Query {
        max_moves: query.max_moves.map(|most| most - opening.line.len()),
        target: u64::try_from(wanted).ok().map(Score),
        ..Query::default()
    };
    let limits = &limits.silent();
    let lenient = if limits.check().is_ok() { limits } else { &limits.with_grace(grace) };
    let beam = beam(game, &opening.position, &rest, SEEKER_WIDTH, lenient)?;
    if beam.reached == Some(true) || beam.optimal {
        return Ok(beam);
    }
    let exact = solve(game, &opening.position, &rest, Algorithm::Exact, limits)?;
    let (nodes, stop) = (beam.nodes + exact.nodes, exact.stop);
    let is_beam_better = stop.is_some() && beam.stop.is_none() && beam.net() > exact.net();
    Ok(Answer { nodes, stop, ..if is_beam_better { beam } else { exact } })
}

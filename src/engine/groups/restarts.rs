//! The search for a whole game of SameGame: generations of ever wider beams, most of which restart from
//! a point on a good line.
//!
//! The generations depend on nothing but the board, so a longer search goes on from where a shorter one
//! ends, and can be saved between two of them.

use serde::{Deserialize, Serialize};

use super::beam::{Beam, EVALUATION};
use super::tapping::Tapping;
use crate::board::Cell;
use crate::kernels::packed::{Bitboard, TabuColour};
use crate::rules::{NetScore, Score};
use crate::search::checkpoint::Folder;
use crate::search::stream::Keyed;
use crate::search::{Answer, Query};
use crate::{Error, Limits, Result, Rng, Seed, Stop, parallel};

/// The commonest colours are each tried as the tabu colour, by a scan from either side.
const TABU_COLOURS: usize = 3;
/// The widths of the first generations, which have a beam for each of those strategies.
const OPENING_WIDTHS: [u64; 3] = [1, 8, 48];
/// Each later generation has this many beams, and is wider by one part in so many.
const BEAMS_A_GENERATION: usize = 4;
const GROWTH: u64 = 7;
/// A width is for a board of this many candies. With fewer, a beam is wider for the same work.
const FULL_BOARD: u64 = 225;
/// Wider beams would make a generation, which is what a stop loses, too long.
const WIDEST: u64 = 20_000;
/// A first guess at the taps that a beam tries in a position.
const BRANCHING: u64 = 7;
/// The widths of all beams add up to this many times the width that was asked for.
const WORK_A_WIDTH: u64 = 6;
/// A restart keeps up to this share of a line.
const MOST_KEPT: f64 = 0.7;
/// A strategy is chosen by its best score, this share of its colour's points, and up to so much luck.
const PROSPECT_SHARE: f64 = 0.3;
const MOST_LUCK: f64 = 1300.0;

/// Runs generations until they are worth `width`. With a scratch folder it saves each, and goes on from
/// what is there. A generation that is stopped counts for nothing.
pub(super) fn search(
    rules: &Tapping,
    start: &Bitboard,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Result<Answer<Cell>> {
    let colours = rules.commonest_colours(start).into_iter().take(TABU_COLOURS).map(TabuColour);
    let strategies =
        colours.flat_map(|tabu| [false, true].map(|leftward| Strategy { tabu, leftward }));
    let search = Search { rules, start, query, limits, strategies: strategies.collect() };
    let folder =
        limits.scratch().map(|parent| Folder::open(parent, search.describe())).transpose()?;
    let mut progress = search.resume(folder.as_ref())?;

    let (mut answer, mut nodes) = (search.best_of(&progress.lines), 0);
    while progress.effort() < width as u64 && !is_settled(&answer) && answer.stop.is_none() {
        let (width, runs) = search.plan(&progress);
        let work = width * runs.len() as u64;
        if let Err(stop) = limits.afford(work * progress.nodes_a_width) {
            answer.stop = Some(stop);
            break;
        }
        let found = search.run(&runs);
        let spent: u64 = found.iter().map(|found| found.nodes).sum();
        nodes += spent;
        limits.spend(spent);
        limits.report("nodes", nodes, None);
        let widest = runs.iter().map(|run| run.width).max().unwrap_or(1);
        match found.iter().find_map(|found| found.stop) {
            // A share of the memory depends on the threads, so it must not shape the search.
            Some(Stop::MemoryLimit) if widest > 1 && !limits.is_shared() => {
                progress.widest = widest / 2
            }
            Some(stop) => answer.stop = Some(stop),
            None => {
                (progress.generations, progress.work) =
                    (progress.generations + 1, progress.work + work);
                progress.nodes_a_width = spent.div_ceil(work);
                answer = search.take_in(&runs, found, &mut progress.lines);
                if let Some(Err(error)) = folder.as_ref().map(|folder| folder.save(&progress)) {
                    answer.stop = Some(Folder::as_stop(error)?);
                }
            }
        }
    }
    folder.filter(|_| is_settled(&answer)).map_or(Ok(()), Folder::remove)?;
    answer.moves = rules.named(start, &answer.moves);
    (answer.nodes, answer.effort) = (nodes, Some(progress.effort()).filter(|&effort| effort > 0));
    answer.bound_by(rules.upper_bound(start));
    Ok(answer)
}

fn is_settled(answer: &Answer<Cell>) -> bool {
    answer.optimal || answer.reached.is_some()
}

/// All that a later search needs to go on.
#[derive(Serialize, Deserialize)]
struct Progress {
    generations: u64,
    /// The sum of the beams' widths.
    work: u64,
    /// The last generation's nodes, over its work.
    nodes_a_width: u64,
    /// It is halved whenever a beam outgrows its part of the memory.
    widest: u64,
    memory_limit: usize,
    /// The best line of each strategy.
    lines: Vec<Vec<Cell>>,
}

impl Progress {
    /// The width that asks for just these generations.
    fn effort(&self) -> u64 {
        self.work / WORK_A_WIDTH
    }
}

#[derive(Clone, Copy)]
struct Strategy {
    tabu: TabuColour,
    leftward: bool,
}

/// One beam of a generation.
struct Run {
    strategy: usize,
    /// The taps after which it starts.
    kept: Vec<Cell>,
    width: u64,
    leftward: bool,
    seed: Seed,
}

struct Search<'a> {
    rules: &'a Tapping,
    start: &'a Bitboard,
    query: &'a Query,
    limits: &'a Limits,
    strategies: Vec<Strategy>,
}

impl Search<'_> {
    fn describe(&self) -> String {
        let (board, target) =
            (self.start.board(&self.rules.layout), self.query.target.map(|it| it.0));
        let rules = self.rules.describe();
        format!("beam; {rules}; from {:?}; target {target:?}", board.numbers())
    }

    fn resume(&self, folder: Option<&Folder>) -> Result<Progress> {
        let (lines, memory_limit) =
            (vec![Vec::new(); self.strategies.len()], self.limits.memory_limit());
        let saved = folder.map(Folder::load::<Progress>).transpose()?.flatten();
        let (Some(folder), Some(saved)) = (folder, saved) else {
            let (nodes_a_width, widest) = (BRANCHING * FULL_BOARD, WIDEST);
            return Ok(Progress {
                generations: 0,
                work: 0,
                nodes_a_width,
                widest,
                memory_limit,
                lines,
            });
        };
        let is_whole = |line: &Vec<Cell>| {
            self.rules
                .after(self.start, line)
                .is_ok_and(|(end, _)| self.rules.last_penalty(&end).is_some())
        };
        if saved.lines.len() != lines.len() || !saved.lines.iter().all(is_whole) {
            return Err(folder.damaged_manifest());
        }
        // Or else the settings of the last run would not repeat the line.
        if saved.memory_limit != memory_limit {
            let refusal = format!(
                "it was begun with --memory-limit {}: give that, or remove this folder",
                saved.memory_limit
            );
            return Err(Error::input(refusal).in_file(folder.path()));
        }
        Ok(saved)
    }

    /// The width and the beams of the next generation.
    fn plan(&self, progress: &Progress) -> (u64, Vec<Run>) {
        let ([.., last], opening) =
            (OPENING_WIDTHS, OPENING_WIDTHS.get(progress.generations as usize));
        let grown = (OPENING_WIDTHS.len() as u64..progress.generations)
            .try_fold(last, |width, _| {
                Some(width + width / GROWTH).filter(|&wider| wider < WIDEST)
            });
        let width = opening.copied().or(grown).unwrap_or(WIDEST);
        // A generation must count for something, however narrow the memory makes it.
        let width = width.min(progress.widest.max(WORK_A_WIDTH));
        let rng = &mut Seed(progress.generations).rng();
        let run = |strategy: usize, kept: &[Cell], leftward: bool, rng: &mut Rng| {
            let candies = self.rules.after(self.start, kept).expect("legal taps").0.candies();
            let width = (width * FULL_BOARD / candies).clamp(1, progress.widest);
            Run { strategy, kept: kept.to_vec(), width, leftward, seed: rng.seed() }
        };
        let fresh = |strategy: usize, rng: &mut Rng| {
            run(strategy, &[], self.strategies[strategy].leftward, rng)
        };
        if opening.is_some() {
            let runs = (0..2 * TABU_COLOURS).map(|index| fresh(index % self.strategies.len(), rng));
            return (width, runs.collect());
        }
        let counts: Vec<_> = self.start.colour_counts(&self.rules.layout).collect();
        let prospects: Vec<_> = (self.strategies.iter().zip(&progress.lines))
            .map(|(Strategy { tabu, .. }, line)| {
                let candies = counts[usize::from(tabu.0) - 1] as f64;
                self.net(line).0 as f64 + PROSPECT_SHARE * candies * candies
            })
            .collect();
        let runs = (0..BEAMS_A_GENERATION).map(|index| {
            let luck = |draw: f64| MOST_LUCK * draw * draw * draw;
            let drawn =
                prospects.iter().map(|prospect| prospect + luck(rng.fraction())).enumerate();
            let strategy = drawn.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
            // Only a beam from the start can leave a bad opening, or prove anything.
            if index == 0 && progress.generations % 2 == 1 {
                return fresh(strategy, rng);
            }
            let line = &progress.lines[strategy];
            let kept = &line[..(rng.fraction() * MOST_KEPT * line.len() as f64) as usize];
            run(strategy, kept, rng.below(2) == 0, rng)
        });
        (width, runs.collect())
    }

    /// The whole line that each beam finds.
    fn run(&self, runs: &[Run]) -> Vec<Answer<Cell>> {
        let (&Self { rules, query, .. }, layout) = (self, &self.rules.layout);
        let limits = self.limits.using_at_most(self.limits.memory() / runs.len());
        let limits = &limits.silent().without_nodes();
        parallel::map(runs, |&Run { strategy, ref kept, width, leftward, seed }| {
            let (board, banked) = rules.after(self.start, kept).expect("legal taps");
            let tabu = self.strategies[strategy].tabu;
            let beam = Beam { rules, evaluation: &EVALUATION, tabu, width: width as usize, seed };
            let scanned = if leftward { board.mirrored(layout) } else { board };
            let mut found = beam.search(scanned, banked, query, limits);
            if leftward {
                found.moves = rules.mirrored(&scanned, &found.moves);
            }
            found.moves.splice(..0, kept.iter().copied());
            found
        })
    }

    /// Keeps the better `lines` that a generation has found, and gives the best so far.
    fn take_in(
        &self,
        runs: &[Run],
        found: Vec<Answer<Cell>>,
        lines: &mut [Vec<Cell>],
    ) -> Answer<Cell> {
        let mut proof = None;
        for (run, found) in runs.iter().zip(found) {
            let line = &mut lines[run.strategy];
            if line.is_empty() || found.net() >= self.net(line) {
                line.clone_from(&found.moves);
            }
            // What holds for all lines with one opening proves nothing of the game.
            proof = proof.or((run.kept.is_empty() && found.optimal).then_some(found));
        }
        proof.unwrap_or_else(|| self.best_of(lines))
    }

    fn net(&self, line: &[Cell]) -> NetScore {
        self.answer(line).net()
    }

    /// What a whole line shows by itself.
    fn answer(&self, line: &[Cell]) -> Answer<Cell> {
        let (end, score) = self.rules.after(self.start, line).expect("legal taps");
        let mut answer =
            Answer::of(line.to_vec(), score, self.rules.last_penalty(&end).unwrap_or_default());
        let bound = self.rules.upper_bound(self.start).map(|bound| bound.less(Score(0)));
        answer.optimal = bound == Some(answer.net());
        let is_reached = self.query.is_met_by(answer.net());
        answer.reached =
            self.query.target.filter(|_| is_reached || answer.optimal).map(|_| is_reached);
        answer
    }

    fn best_of(&self, lines: &[Vec<Cell>]) -> Answer<Cell> {
        let answers = lines.iter().filter(|line| !line.is_empty()).map(|line| self.answer(line));
        answers.max_by_key(Answer::net).unwrap_or_else(Answer::without_moves)
    }
}

//! Comparing a solver's verdict on a formula with what happens on the formula's board.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::play::{Disagreement, Halt, Play};
use super::sample::sample;
use super::{Goal, LEMON, Reduction, padding};
use crate::board::{Board, Swap};
use crate::encode::heading;
use crate::engine::Session;
use crate::reference::Reference;
use crate::rules::{Crush, Level, Rules, Score};
use crate::sat::{Literal, ProofFolder, Solution, Solver};
use crate::search::{self, Algorithm, Query};
use crate::{Error, ErrorKind, Limits, Result, Seed, parallel};

/// By default a board is searched if it takes at most this many swaps...
const MAX_SEARCHED_SWAPS: usize = 6;
/// ...and its positions hold at most this many cells together.
const MAX_SEARCHED_CELLS: u64 = 1 << 30;
/// Past this gap a model's board is not searched, since every win plays the gap in full.
const MAX_SEARCHED_GAP: Score = Score(10_000);
/// By default a model is replayed on the reference if its chains times the board's rows are at most
/// this, which takes a few seconds.
const MAX_REPLAYED_WORK: u64 = 1 << 33;

/// What a [`Verification`] that found no disagreement established.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The general search tried every legal swap, which settles both directions for this board.
    Exhaustive,
    /// The solver's model was played on the board and reached the target, or under MAX-SAT the
    /// score of its cost.
    Witness,
    /// A proof of unsatisfiability was checked, and sampled assignments fell short of the target
    /// with no stray legal swap on the way. That no play reaches it rests on the construction.
    Refutation,
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How [`verify`] goes about its work. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The solver. If another says "unsatisfiable", varisat is asked for the proof.
    pub solver: Solver,
    /// Whether to search the board. `None` searches a small board of up to six variables.
    pub exhaustive: Option<bool>,
    /// Whether to replay a model on the reference too. `None` does unless the board is very large.
    pub replay: Option<bool>,
    /// How many assignments to play if the formula is unsatisfiable: at least 1, by default 4.
    pub samples: u16,
    /// The seed of those assignments and of the order in which they are played.
    pub seed: Seed,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self {
            solver: Solver::Varisat,
            exhaustive: None,
            replay: None,
            samples: 4,
            seed: Seed::default(),
        }
    }
}

/// What [`verify`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The solver's answer, with its time and effort.
    pub solution: Solution,
    /// Under MAX-SAT, the least cost of any assignment, unless the hard clauses cannot all hold.
    pub cost: Option<u64>,
    /// The kind of check that was made.
    pub method: Method,
    /// Whether the target can be reached, if the board itself showed that: a refutation does not.
    /// Under MAX-SAT it is whether a play scores enough to keep every hard clause.
    pub reachable: Option<bool>,
    /// The best score of any play that was tried. For an exhaustive check it is the optimum.
    pub score: Score,
    /// The swaps that play the solver's model, if there is one.
    pub moves: Option<Vec<Swap>>,
    /// Whether the reference, which shares no code with the simulator, played them to the same score.
    pub replayed: bool,
    /// The nodes that the exhaustive search visited, if it ran.
    pub nodes: Option<u64>,
    /// The first thing that was found wrong.
    pub disagreement: Option<Disagreement>,
}

impl Verification {
    /// The solver's verdict, which under MAX-SAT is on the hard clauses.
    pub fn satisfiable(&self) -> bool {
        self.solution.model.is_some()
    }

    /// Whether the board itself bore the solver out. `None` if no check failed, but the board was
    /// only sampled, or under MAX-SAT was not searched for a play that costs less.
    pub fn agree(&self) -> Option<bool> {
        let is_unbeaten =
            self.method == Method::Exhaustive || self.cost.is_none_or(|cost| cost == 0);
        match self.disagreement {
            Some(_) => Some(false),
            None => (self.reachable.is_some() && is_unbeaten).then_some(true),
        }
    }

    /// Saves what the solver refuted, under comments that say what that means for the board.
    pub(crate) fn save_proof(&self, reduction: &Reduction, folder: &ProofFolder) -> Result<()> {
        let Some(refutation) = &self.solution.refutation else { return Ok(()) };
        let (meaning, target) = match (reduction.goal(), self.cost) {
            (Goal::Satisfy, _) => ("every clause can hold".into(), reduction.target()),
            (Goal::MaxSat, None) => ("the hard clauses can hold".into(), reduction.passing_score()),
            (Goal::MaxSat, Some(cost)) => {
                (format!("the cost can be below {cost}"), reduction.score_at_cost(cost - 1))
            }
        };
        let (size, crush) = (reduction.size(), reduction.crush());
        let flags = match reduction.goal() {
            Goal::Satisfy => format!("--unweighted --crush {crush} --gap {}", reduction.gap()),
            Goal::MaxSat => "--max-sat".into(),
        };
        let meaning = format!("{meaning}, and so if the board can reach the target");
        let heading = heading(&meaning, crush, Some(reduction.swaps()), target);
        let source = format!("by `match3 reduce {flags}` from the formula that was given");
        folder.save(refutation, &format_args!("{heading}{size}, {source}\n"))
    }

    /// What the solver's model must score.
    fn expected(&self, reduction: &Reduction) -> Score {
        self.cost.map_or(reduction.target(), |cost| reduction.score_at_cost(cost))
    }
}

/// Solves the formula, builds its board, and compares the two.
///
/// A disagreement between them is a result, not an error. It fails if a limit is reached, or if the
/// solver does not run or gives a model or proof that is wrong.
pub fn verify(
    reduction: &Reduction,
    options: &VerifyOptions,
    limits: &Limits,
) -> Result<Verification> {
    verify_board(reduction, || reduction.board_within(limits), search_exactly, options, limits)
}

/// As [`verify`], on the board that `build` makes once the formula is solved, and with any
/// `search`.
pub(super) fn verify_board(
    reduction: &Reduction,
    build: impl FnOnce() -> Result<Board>,
    search: Search,
    options: &VerifyOptions,
    limits: &Limits,
) -> Result<Verification> {
    if options.samples == 0 {
        return Err(Error::input("a refutation needs at least one sample"));
    }
    let mut verification = solve(reduction, options, limits)?;
    match check_board(reduction, build()?, search, options, limits, &mut verification) {
        Ok(()) => {}
        Err(Halt::Found(disagreement)) => verification.disagreement = Some(disagreement),
        Err(Halt::Failed(error)) => return Err(error),
    }
    Ok(verification)
}

/// Finds the best play on a board that stands for the reduction's.
type Search = fn(&Board, &Reduction, &Limits) -> Result<Optimum>;

/// A play that no other beats.
pub(super) struct Optimum {
    pub(super) score: Score,
    pub(super) moves: Vec<Swap>,
    pub(super) nodes: u64,
}

/// The solver's half of a verification.
fn solve(reduction: &Reduction, options: &VerifyOptions, limits: &Limits) -> Result<Verification> {
    let problem = (reduction.goal() == Goal::MaxSat).then(|| reduction.problem());
    let mut solution = match &problem {
        Some(problem) => problem.minimise(&options.solver, limits)?,
        None => options.solver.solve(reduction.formula(), limits)?,
    };
    // No cost passes the number of clauses on the board.
    let cost =
        problem.as_ref().and_then(|problem| Some(problem.cost(solution.model.as_ref()?)? as u64));
    let mut disagreement = None;
    if problem.is_none() && solution.model.is_none() && options.solver != Solver::Varisat {
        let second = Solver::Varisat.solve(reduction.formula(), limits)?;
        if let Some(model) = &second.model {
            let cause = "the solver says unsatisfiable, but varisat found a model".into();
            disagreement = Some(Disagreement { cause, moves: reduction.encode(model)? });
            solution = second;
        } else {
            solution.refutation = second.refutation;
        }
    }
    let moves = solution.model.as_ref().map(|model| reduction.encode(model)).transpose()?;
    let is_small = reduction.swaps() <= MAX_SEARCHED_SWAPS
        && (moves.is_none() || reduction.gap() <= MAX_SEARCHED_GAP)
        && most_positions(reduction) * reduction.size().cells() <= MAX_SEARCHED_CELLS;
    let method = match (options.exhaustive.unwrap_or(is_small), &moves) {
        (true, _) => Method::Exhaustive,
        (false, Some(_)) => Method::Witness,
        (false, None) => Method::Refutation,
    };
    let score = Score(0);
    Ok(Verification {
        solution,
        cost,
        method,
        reachable: None,
        score,
        moves,
        replayed: false,
        nodes: None,
        disagreement,
    })
}

/// One for each partial assignment, or under lowest-first for each order of playing it.
fn most_positions(reduction: &Reduction) -> u64 {
    let swaps = reduction.swaps() as u64;
    match reduction.crush() {
        Crush::Together => 3u64.pow(swaps as u32),
        Crush::LowestFirst => (1..=swaps).fold(1, |later, unset| 1 + 2 * unset * later),
    }
}

fn check_board(
    reduction: &Reduction,
    board: Board,
    search: Search,
    options: &VerifyOptions,
    limits: &Limits,
    verification: &mut Verification,
) -> Result<(), Halt> {
    let start = Play::start(reduction, &board)?;
    if verification.method == Method::Exhaustive {
        let optimum = search(&board, reduction, limits)?;
        judge_optimum(reduction, optimum, verification)?;
    }
    let is_quick = reduction.target().0 * board.rows() as u64 <= MAX_REPLAYED_WORK;
    // The simulator is a fifth of the board's size, so the board is kept only if it is needed.
    let to_replay = verification.moves.clone().filter(|_| options.replay.unwrap_or(is_quick));
    let to_replay = to_replay.zip(Some(board));
    let plays = if verification.satisfiable() { 1 } else { options.samples };
    let player = AssignmentPlayer {
        // A play that reaches the target shows that it can be reached, whatever else is legal.
        looks_for_strays: verification.method != Method::Witness,
        swaps_played: AtomicU64::new(0),
        swaps_in_all: u64::from(plays) * reduction.swaps() as u64,
        limits,
    };
    if let Some(model) = &verification.solution.model {
        let model = padding::extend(&reduction.padded, reduction.formula().variables(), model);
        let score = player.play(start, model.literals())?;
        verification.score = verification.score.max(score);
        verification.reachable = Some(score >= reduction.passing_score());
    } else {
        let play_sample = |index| {
            let literals = sample(&reduction.padded, options.seed, index);
            player.play(start.clone(), literals.into_iter())
        };
        for score in parallel::map(0..plays, play_sample) {
            verification.score = verification.score.max(score?);
        }
    }
    if let Some((moves, board)) = to_replay {
        replay(reduction, board, moves, verification.expected(reduction), limits)?;
        verification.replayed = true;
    }
    Ok(())
}

/// Plays a model's swaps on the reference, where they must score as `expected` and land any lemon
/// drop.
pub(super) fn replay(
    reduction: &Reduction,
    board: Board,
    moves: Vec<Swap>,
    expected: Score,
    limits: &Limits,
) -> Result<(), Halt> {
    let (mut reference, mut score) = (Reference::new(board)?, Score(0));
    for (number, &swap) in (0..).zip(&moves) {
        limits.report("swaps on the reference", number, Some(moves.len() as u64));
        match reference.play_locally(swap, reduction.crush(), &mut || Ok(limits.check()?)) {
            Ok(cascade) => score.0 += cascade.chains,
            Err(error) if error.kind() == ErrorKind::Limit => return Err(Halt::Failed(error)),
            Err(error) => {
                return Err(
                    Disagreement { cause: format!("on the reference, {error}"), moves }.into()
                );
            }
        }
    }
    let is_yellow = |cell| reference.board().get(cell).colour() == LEMON;
    let cause = if score != expected {
        format!("on the reference a model scores {score}, not {expected}")
    } else if !reduction.lemon_square().is_none_or(is_yellow) {
        "on the reference the lemon square is not yellow".into()
    } else {
        return Ok(());
    };
    Err(Disagreement { cause, moves }.into())
}

/// Finds the best score with the general search, which knows nothing of formulas.
fn search_exactly(board: &Board, reduction: &Reduction, limits: &Limits) -> Result<Optimum> {
    // Given the target, the search could stop before it has tried every swap.
    let query = Query::default().max_moves(reduction.swaps());
    let level = Level::new(board.clone(), Rules::default().with_crush(reduction.crush()));
    let session = Session::start(level, Seed::default(), limits)?;
    let answer =
        search::solve(session.game(), session.position(), &query, Algorithm::Exact, limits)?;
    if !answer.optimal {
        let unfinished = || Error::limit("the search did not finish");
        return Err(answer.stop.map_or_else(unfinished, Error::from));
    }
    let moves = answer.moves.iter().map(Swap::try_from).collect::<Result<_>>()?;
    Ok(Optimum { score: answer.score, moves, nodes: answer.nodes })
}

/// Records a board's best score, which must be what the solver's model scores, or with no model
/// too little.
fn judge_optimum(
    reduction: &Reduction,
    optimum: Optimum,
    verification: &mut Verification,
) -> Result<(), Disagreement> {
    let (best, passing) = (optimum.score, reduction.passing_score());
    let target =
        if verification.satisfiable() { verification.expected(reduction) } else { passing };
    verification.score = best;
    verification.reachable = Some(best >= passing);
    verification.nodes = Some(optimum.nodes);
    let (verdict, moves) = match &verification.moves {
        Some(witness) if best < target => ("satisfiable", witness.clone()),
        Some(_) if best > target => ("satisfiable", optimum.moves),
        None if best >= target || reduction.is_in_gap(best) => ("unsatisfiable", optimum.moves),
        _ => return Ok(()),
    };
    let cause = format!("the formula is {verdict}, but the best score is {best} against {target}");
    Err(Disagreement { cause, moves })
}

/// Plays whole assignments, and reports their progress.
struct AssignmentPlayer<'a> {
    looks_for_strays: bool,
    swaps_played: AtomicU64,
    swaps_in_all: u64,
    limits: &'a Limits,
}

impl AssignmentPlayer<'_> {
    fn play(
        &self,
        mut play: Play<'_>,
        mut literals: impl Iterator<Item = Literal>,
    ) -> Result<Score, Halt> {
        loop {
            if self.looks_for_strays {
                play.check_legal_swaps()?;
            }
            let Some(literal) = literals.next() else { return Ok(play.score) };
            self.limits.check().map_err(|stop| Halt::Failed(stop.into()))?;
            play.set_within(literal, self.limits)?;
            let played = self.swaps_played.fetch_add(1, Ordering::Relaxed) + 1;
            self.limits.report("swaps", played, Some(self.swaps_in_all));
        }
    }
}

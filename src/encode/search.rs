//! Search by a SAT solver.

use super::Encoding;
use crate::board::Move;
use crate::engine::Session;
use crate::rules::Score;
use crate::sat::Solver;
use crate::search::{Answer, Query};
use crate::{Error, Result, Stop};

/// What a solver found out about a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solved {
    /// The line and what is proved. It counts no nodes, and has no line if the target is unreachable.
    pub answer: Answer<Move>,
    /// The clauses that varisat added to its proofs, which is about one a conflict.
    pub lemmas: u64,
}

/// Searches from the session's position by solving its [`Encoding`]. With no target, it asks for one
/// chain more than the best line so far until that is refuted.
///
/// Every line is replayed on the reference. "Unreachable" and "optimal" rest on a proof that was
/// checked: another solver gives none, so what it refutes varisat must refute too. A limit is not an
/// error, as in [`search::solve`](crate::search::solve).
pub fn solve(session: &Session, query: &Query, solver: &Solver) -> Result<Solved> {
    if query.needs_exact_search() {
        return Err(Error::input(Query::ONLY_EXACT));
    }
    let mut solved = Solved { answer: Answer::without_moves(), lemmas: 0 };
    while solved.answer.reached.is_none() && !solved.answer.optimal {
        let target = query.target.unwrap_or(Score(solved.answer.score.0 + 1));
        match reach(session, query.max_moves, target, solver, &mut solved.lemmas) {
            Ok(Some((moves, score))) => {
                let reached = query.target.map(|_| true);
                solved.answer = Answer { moves, score, reached, ..solved.answer };
            }
            Ok(None) if query.target.is_some() => solved.answer.reached = Some(false),
            Ok(None) => solved.answer.optimal = true,
            Err(error) => {
                let is_full = (error == Stop::MemoryLimit.into()).then_some(Stop::MemoryLimit);
                solved.answer.stop =
                    Some(session.limits().cause_of(&error).or(is_full).ok_or(error)?);
                break;
            }
        }
    }
    Ok(solved)
}

/// A line that reaches `target`, with its score, or `None` if it is proved that there is none.
fn reach(
    session: &Session,
    max_swaps: Option<usize>,
    target: Score,
    solver: &Solver,
    lemmas: &mut u64,
) -> Result<Option<(Vec<Move>, Score)>> {
    let (encoding, limits) = (Encoding::new(session, max_swaps, target)?, session.limits());
    let mut solution = solver.solve(encoding.formula(), limits)?;
    if solution.model.is_none() && *solver != Solver::Varisat {
        solution = Solver::Varisat.solve(encoding.formula(), limits)?;
        if solution.model.is_some() {
            return Err(Error::check("the solver says unsatisfiable, but varisat found a model"));
        }
    }
    *lemmas += solution.lemmas.unwrap_or(0);
    let Some(model) = solution.model else { return Ok(None) };
    let moves: Vec<_> = encoding.swaps(&model).into_iter().map(Move::from).collect();
    let (mut twin, mut score) = (session.twin()?, Score(0));
    for step in &moves {
        // The formula's limit keeps the board small, so this is quick.
        let played = twin.play(step, &mut || Ok(()));
        let effect = played.map_err(|error| error.at("the reference refuses the solver's line"))?;
        score = score.plus(effect.score)?;
    }
    if score < target || max_swaps.is_some_and(|most| moves.len() > most) {
        return Err(Error::check(format!(
            "the solver's line should reach {target}, but its {} swaps score {score} on the reference",
            moves.len()
        )));
    }
    Ok(Some((moves, score)))
}

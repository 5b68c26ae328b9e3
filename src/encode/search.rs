//! Search by a SAT solver.

use super::Encoding;
use crate::board::{Board, Move, Swap};
use crate::reference::Reference;
use crate::rules::{Rules, Score};
use crate::sat::Solver;
use crate::search::{Answer, Query};
use crate::{Error, Limits, Result, Stop};

/// Searches a board by solving its [`Encoding`], and adds varisat's `lemmas`. With no target, it
/// asks for one chain more than the best line so far until that is refuted.
///
/// The answer counts no nodes, and has no line if the target is unreachable. "Unreachable" and
/// "optimal" rest on a proof that was checked: another solver gives none, so what it refutes varisat
/// must refute too.
pub(crate) fn solve(
    rules: &Rules,
    board: &Board,
    query: &Query,
    solver: &Solver,
    lemmas: &mut u64,
    limits: &Limits,
) -> Result<Answer<Move>> {
    let mut answer = Answer::without_moves();
    while answer.reached.is_none() && !answer.optimal {
        let target = query.target.unwrap_or(Score(answer.score.0 + 1));
        let found = Encoding::of_board(board, rules.crush, query.max_moves, target, limits)
            .and_then(|encoding| swaps_of_model(&encoding, solver, lemmas, limits));
        match found {
            Ok(Some(swaps)) => {
                answer.score = chains_of(&swaps, rules, board)?;
                if answer.score < target || query.max_moves.is_some_and(|most| swaps.len() > most) {
                    return Err(Error::check(format!(
                        "the solver's line should reach {target}, but its {} swaps score {} on the reference",
                        swaps.len(),
                        answer.score
                    )));
                }
                answer.moves = swaps.into_iter().map(Move::from).collect();
                answer.reached = query.target.map(|_| true);
            }
            Ok(None) if query.target.is_some() => answer.reached = Some(false),
            Ok(None) => answer.optimal = true,
            Err(error) => {
                let is_full = (error == Stop::MemoryLimit.into()).then_some(Stop::MemoryLimit);
                answer.stop = Some(limits.cause_of(&error).or(is_full).ok_or(error)?);
                break;
            }
        }
    }
    Ok(answer)
}

/// The swaps of a model, or `None` if it is proved that there is none.
fn swaps_of_model(
    encoding: &Encoding,
    solver: &Solver,
    lemmas: &mut u64,
    limits: &Limits,
) -> Result<Option<Vec<Swap>>> {
    let solution = solver.solve_with_proof(encoding.formula(), limits)?;
    *lemmas += solution.lemmas.unwrap_or(0);
    Ok(solution.model.map(|model| encoding.swaps(&model)))
}

/// The formula's limit keeps the board small, so this is quick.
fn chains_of(swaps: &[Swap], rules: &Rules, board: &Board) -> Result<Score> {
    let (mut reference, mut chains) = (Reference::new(board.clone())?, 0);
    for &swap in swaps {
        let played = reference.play_locally(swap, rules.crush, &mut || Ok(()));
        chains +=
            played.map_err(|error| error.at("the reference refuses the solver's line"))?.chains;
    }
    Ok(Score(chains))
}

//! Search by a SAT solver.

use std::path::PathBuf;

use super::{Encoding, Problem};
use crate::board::{Board, Move, Swap};
use crate::reference::Reference;
use crate::rules::{Rules, Score};
use crate::sat::{ProofFolder, Solver};
use crate::search::{Answer, Query};
use crate::{Error, Limits, Result, Stop};

#[derive(Clone)]
pub(crate) struct SolverSearch {
    pub(crate) solver: Solver,
    /// The folder for a refutation.
    pub(crate) proof: Option<PathBuf>,
}

impl SolverSearch {
    /// Searches a board by solving its [`Encoding`], and adds varisat's `lemmas`. With no target, it
    /// asks for one chain more than the best line so far until that is refuted.
    ///
    /// The answer counts no nodes, and has no line if the target is unreachable. "Unreachable" and
    /// "optimal" rest on a proof that was checked: another solver gives none, so what it refutes
    /// varisat must refute too.
    pub(crate) fn run(
        &self,
        rules: &Rules,
        board: &Board,
        query: &Query,
        lemmas: &mut u64,
        limits: &Limits,
    ) -> Result<Answer<Move>> {
        let mut answer = Answer::without_moves();
        while answer.reached.is_none() {
            let target = query.target.unwrap_or(Score(answer.score.0 + 1));
            let problem = Problem { board, crush: rules.crush, max_swaps: query.max_moves, target };
            let solved = Encoding::of(&problem, limits).and_then(|encoding| {
                Ok((self.solver.solve_with_proof(encoding.formula(), limits)?, encoding))
            });
            let (solution, encoding) = match solved {
                Ok(solved) => solved,
                Err(error) => {
                    let is_full = (error == Stop::MemoryLimit.into()).then_some(Stop::MemoryLimit);
                    answer.stop = Some(limits.cause_of(&error).or(is_full).ok_or(error)?);
                    break;
                }
            };
            *lemmas += solution.lemmas.unwrap_or(0);
            let Some(model) = solution.model else {
                if let Some((folder, refutation)) = self.proof.as_ref().zip(solution.refutation) {
                    ProofFolder::at(folder)
                        .save(&refutation, &format_args!("{problem}{}", encoding.legend()))?;
                }
                let reached = query.target.map(|_| false);
                return Ok(Answer { reached, optimal: reached.is_none(), ..answer });
            };
            let swaps = encoding.swaps(&model);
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
        Ok(answer)
    }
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

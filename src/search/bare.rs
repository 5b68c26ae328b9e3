//! The bare rule as a [`Game`], and the search of a board on whichever engine suits it.

use super::{Algorithm, Answer, Game, Objective, Query, Total, solve};
use crate::board::{Board, Swap};
use crate::rules::Score;
use crate::sim::packed::{Layout, Packed, PackedSwap, with_packing};
use crate::sim::{Reference, Simulator};
use crate::{Error, Limits, Result};

/// Match-3 with no refill and no special candies, on a board of any size.
///
/// [`solve_board`] is quicker on small boards. This is for building on: to give a search your own
/// evaluation, or to explore a [`PositionGraph`](super::PositionGraph).
#[derive(Clone, Copy, Debug, Default)]
pub struct BareRule(pub Objective);

impl Game for BareRule {
    type Position = Simulator;
    type Move = Swap;

    fn moves(&self, position: &Simulator, moves: &mut Vec<Swap>) {
        moves.extend(position.legal_swaps());
    }

    fn apply(&self, position: &Simulator, swap: Swap) -> Result<(Simulator, Score)> {
        let mut after = position.clone();
        let gain = self.0.gain(&after.play(swap)?)?;
        Ok((after, gain))
    }

    fn total(&self) -> Total {
        self.0.total()
    }

    fn promise(&self, position: &Simulator) -> f64 {
        self.0.promise(position.legal_swaps().len())
    }

    fn remaining(&self, position: &Simulator) -> Option<u64> {
        Some(position.candies())
    }

    fn heap_bytes(&self, position: &Simulator) -> usize {
        position.heap_bytes()
    }
}

/// The bare rule on a board of a few words.
struct PackedRule<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    objective: Objective,
}

impl<const W: usize, const P: usize> Game for PackedRule<'_, W, P> {
    type Position = Packed<W, P>;
    type Move = PackedSwap;

    fn moves(&self, position: &Packed<W, P>, moves: &mut Vec<PackedSwap>) {
        position.legal_swaps(self.layout).append_to(moves);
    }

    fn apply(&self, position: &Packed<W, P>, swap: PackedSwap) -> Result<(Packed<W, P>, Score)> {
        let mut after = *position;
        let gain = self.objective.gain(&after.play(self.layout, swap))?;
        Ok((after, gain))
    }

    fn apply_all(
        &self,
        plays: &[(&Packed<W, P>, PackedSwap)],
        results: &mut Vec<(Packed<W, P>, Score)>,
    ) -> Result<()> {
        let mut boards: Vec<_> =
            plays.iter().map(|&(board, swap)| board.exchanged(self.layout, swap)).collect();
        let cascades = Packed::settle_all(self.layout, &mut boards, None);
        for (board, cascade) in boards.into_iter().zip(&cascades) {
            results.push((board, self.objective.gain(cascade)?));
        }
        Ok(())
    }

    fn total(&self) -> Total {
        self.objective.total()
    }

    fn promise(&self, position: &Packed<W, P>) -> f64 {
        self.objective.promise(position.legal_swaps(self.layout).count() as usize)
    }

    fn remaining(&self, position: &Packed<W, P>) -> Option<u64> {
        Some(position.candies())
    }
}

/// Searches a board at rest under the bare rule.
///
/// Before it is returned, the line is replayed on the [`Reference`] simulator, which shares no code
/// with the engine that found it. If the two disagree, that is an error.
pub fn solve_board(
    board: &Board,
    objective: Objective,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<Swap>> {
    let start = Simulator::new(board)?;
    // A swap takes three candies or more. A limit that cannot bind only stops positions merging.
    let max_moves = query.max_moves.filter(|&most| (most as u64) < start.candies() / 3);
    let query = &Query { max_moves, ..*query };
    let answer = match &Layout::for_board(board) {
        Some(layout) => with_packing!(layout, |W, P| {
            let game = PackedRule::<W, P> { layout, objective };
            let answer = solve(&game, &Packed::new(layout, board), query, algorithm, limits)?;
            answer.map(|swap| layout.swap(swap))
        }),
        None => solve(&BareRule(objective), &start, query, algorithm, limits)?,
    };
    check_line(board, objective, &answer.moves, answer.score)?;
    Ok(answer)
}

/// Fails unless `swaps` score `claimed` on the reference simulator.
pub(crate) fn check_line(
    board: &Board,
    objective: Objective,
    swaps: &[Swap],
    claimed: Score,
) -> Result<()> {
    let mut reference = Reference::new(board.clone())?;
    let mut score = Score(0);
    for &swap in swaps {
        score = objective.total().after(score, objective.gain(&reference.play_locally(swap)?)?)?;
    }
    if score != claimed {
        return Err(Error::check(format!(
            "the search scored its line {claimed}, but the reference simulator scores it {score}"
        )));
    }
    Ok(())
}

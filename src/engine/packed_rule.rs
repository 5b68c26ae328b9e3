//! The bare rule on a packed board, as the searches see it.

use std::slice::ChunksExact;

use super::objective::Objective;
use crate::board::{Board, Move};
use crate::kernels::packed::{Layout, Packed, PackedSwap, Parents, Wanted};
use crate::rules::{Score, Scoring, most_runs};
use crate::search::stream::{Child, Keyed, Keys, Streaming, Successors};
use crate::search::{Algorithm, Answer, Game, Query, Total};
use crate::{Limits, Result};

/// More than the candies of any packed board.
const SLAB: u64 = 257;

/// Searches a board that can be packed.
pub(super) fn search(
    board: &Board,
    objective: Objective,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<Move>> {
    let layout = Layout::for_board(board).expect("a board that was chosen to fit");
    // The searches are compiled once for each size of position, so some packings share a size.
    let search = match layout.packing() {
        (1, 3) => PackedRule::<1, 3, 3>::search,
        (1, 4) => PackedRule::<1, 4, 6>::search,
        (2, 3) => PackedRule::<2, 3, 6>::search,
        (2, 4) => PackedRule::<2, 4, 16>::search,
        (4, 3) => PackedRule::<4, 3, 16>::search,
        _ => PackedRule::<4, 4, 16>::search,
    };
    let answer = search(layout, objective, board, query, algorithm, limits)?;
    Ok(answer.map(|&swap| layout.swap(swap).into()))
}

/// The rule for boards of `P` planes of `W` words, each of which is held in `N` words.
struct PackedRule<const W: usize, const P: usize, const N: usize> {
    layout: Layout,
    objective: Objective,
}

/// The methods of [`Game`] that depend on the packing.
trait Packing<const N: usize>: Sync {
    fn moves(&self, position: &[u64; N], moves: &mut Vec<PackedSwap>);
    fn apply(&self, position: &[u64; N], swap: PackedSwap) -> Result<([u64; N], Score)>;
    fn apply_all(
        &self,
        plays: &[(&[u64; N], PackedSwap)],
        results: &mut Vec<([u64; N], Score)>,
    ) -> Result<()>;
    fn best_gains(&self, positions: &[&[u64; N]], moves: usize, gains: &mut [Score])
    -> Result<u64>;
    fn promise(&self, position: &[u64; N]) -> f64;
    fn upper_bound(&self, position: &[u64; N]) -> Option<Score>;
    fn remaining(&self, position: &[u64; N]) -> Option<u64>;
}

/// A [`PackedRule`] whose packing is known only as it runs.
struct AnyPacking<'a, const N: usize> {
    rule: &'a dyn Packing<N>,
    total: Total,
}

impl<const W: usize, const P: usize, const N: usize> PackedRule<W, P, N> {
    fn search(
        layout: Layout,
        objective: Objective,
        board: &Board,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Answer<PackedSwap>> {
        let rule = Self { layout, objective };
        let game = AnyPacking { rule: &rule, total: objective.parts().1.total() };
        let start = Packed::<W, P>::new(&layout, board).to_words();
        let mut answer =
            Streaming { game: &game, keys: &rule }.run(&start, query, algorithm, limits)?;
        answer.bound_by(rule.upper_bound(&start));
        Ok(answer)
    }

    /// As [`Game::best_gains`], where the gains start at 0.
    fn best_gains_of(&self, parents: Parents, moves: usize, gains: &mut [Score]) -> Result<u64> {
        let (objective, mut swaps, mut played) = (self.objective, 0, Ok(()));
        let wanted = if moves > 1 { Wanted::Words } else { Wanted::Nothing };
        let expected = if moves > 1 { 16 * gains.len() } else { 0 };
        let (mut children, mut firsts) =
            (Vec::with_capacity(expected), Vec::with_capacity(expected));
        Packed::<W, P>::play_every_swap(&self.layout, parents, wanted, &mut |boards| {
            swaps += boards.len as u64;
            for index in 0..boards.len {
                let (parent, cascade) = boards.swap(index);
                match objective.gain(&cascade) {
                    Err(error) => played = Err(error),
                    Ok(gain) if moves == 1 => gains[parent] = gains[parent].max(gain),
                    Ok(gain) => {
                        firsts.push((parent, gain));
                        boards.write(index, children.push_mut([0; N]));
                    }
                }
            }
        });
        if !children.is_empty() {
            let (mut later, total) = (vec![Score(0); children.len()], objective.parts().1.total());
            swaps += self.best_gains_of(
                Parents::Words(children.as_flattened().chunks_exact(N)),
                moves - 1,
                &mut later,
            )?;
            for ((parent, first), later) in firsts.into_iter().zip(later) {
                gains[parent] = gains[parent].max(total.after(first, later)?);
            }
        }
        played.map(|()| swaps)
    }

    #[inline(always)]
    fn board(words: &[u64; N]) -> Packed<W, P> {
        Packed::from_words(words)
    }
}

impl<const W: usize, const P: usize, const N: usize> Packing<N> for PackedRule<W, P, N> {
    fn moves(&self, position: &[u64; N], moves: &mut Vec<PackedSwap>) {
        Self::board(position).legal_swaps(&self.layout).append_to(moves);
    }

    fn apply(&self, position: &[u64; N], swap: PackedSwap) -> Result<([u64; N], Score)> {
        let mut after = Self::board(position);
        let gain = self.objective.gain(&after.play(&self.layout, swap))?;
        Ok((after.to_words(), gain))
    }

    fn apply_all(
        &self,
        plays: &[(&[u64; N], PackedSwap)],
        results: &mut Vec<([u64; N], Score)>,
    ) -> Result<()> {
        let exchanged = |&(words, swap)| Self::board(words).exchanged(&self.layout, swap);
        let mut boards: Vec<_> = plays.iter().map(exchanged).collect();
        let cascades = Packed::settle_all(&self.layout, &mut boards);
        for (board, cascade) in boards.into_iter().zip(&cascades) {
            results.push((board.to_words(), self.objective.gain(cascade)?));
        }
        Ok(())
    }

    fn best_gains(
        &self,
        positions: &[&[u64; N]],
        moves: usize,
        gains: &mut [Score],
    ) -> Result<u64> {
        let words: Vec<_> = positions.iter().map(|&&position| position).collect();
        self.best_gains_of(Parents::Words(words.as_flattened().chunks_exact(N)), moves, gains)
    }

    fn promise(&self, position: &[u64; N]) -> f64 {
        let legal = Self::board(position).legal_swaps(&self.layout).count();
        self.objective.parts().0.mobility(legal as usize)
    }

    fn upper_bound(&self, position: &[u64; N]) -> Option<Score> {
        match self.objective {
            Objective::Score(Scoring::Chains) => {
                Some(Score(Self::board(position).colour_counts(&self.layout).map(most_runs).sum()))
            }
            objective => objective.upper_bound(Self::board(position).candies()),
        }
    }

    fn remaining(&self, position: &[u64; N]) -> Option<u64> {
        Some(Self::board(position).candies())
    }
}

impl<const N: usize> Game for AnyPacking<'_, N> {
    type Position = [u64; N];
    type Move = PackedSwap;

    fn moves(&self, position: &[u64; N], moves: &mut Vec<PackedSwap>) {
        self.rule.moves(position, moves);
    }

    fn apply(&self, position: &[u64; N], swap: PackedSwap) -> Result<([u64; N], Score)> {
        self.rule.apply(position, swap)
    }

    fn apply_all(
        &self,
        plays: &[(&[u64; N], PackedSwap)],
        results: &mut Vec<([u64; N], Score)>,
        _: &Limits,
    ) -> Result<()> {
        self.rule.apply_all(plays, results)
    }

    fn best_gains(
        &self,
        positions: &[&[u64; N]],
        moves: usize,
        gains: &mut [Score],
    ) -> Option<Result<u64>> {
        Some(self.rule.best_gains(positions, moves, gains))
    }

    fn total(&self) -> Total {
        self.total
    }

    fn promise(&self, position: &[u64; N]) -> f64 {
        self.rule.promise(position)
    }

    fn upper_bound(&self, position: &[u64; N]) -> Option<Score> {
        self.rule.upper_bound(position)
    }

    fn remaining(&self, position: &[u64; N]) -> Option<u64> {
        self.rule.remaining(position)
    }
}

impl<const W: usize, const P: usize, const N: usize> Keyed for PackedRule<W, P, N> {
    fn describe(&self) -> String {
        format!("swap; {}; {:?}", self.layout.describe(), self.objective)
    }

    fn key_bits(&self, stage: u64) -> usize {
        self.layout.key_bits(stage % SLAB)
    }

    fn expand(
        &self,
        stage: u64,
        keys: ChunksExact<u64>,
        successors: &mut Successors,
    ) -> Result<()> {
        let (objective, mut played, parents) =
            (self.objective, Ok(()), Parents::Keys(stage % SLAB, keys));
        Packed::<W, P>::play_every_swap(&self.layout, parents, Wanted::Keys, &mut |boards| {
            for index in 0..boards.len {
                let ((parent, cascade), candies) = (boards.swap(index), boards.candies[index]);
                match objective.gain(&cascade) {
                    Err(error) => played = Err(error),
                    Ok(gain) => {
                        let stage = stage_of(candies, boards.of_first_colour[index]);
                        // Counting every colour would cost more than the little that it prunes.
                        let upper_bound = objective.upper_bound(candies).expect("the root has one");
                        let child =
                            Child { parent, gain, stage, penalty: Some(Score(0)), upper_bound };
                        boards.write(index, successors.add(child));
                    }
                }
            }
        });
        played
    }

    fn best_gains(
        &self,
        stage: u64,
        keys: ChunksExact<u64>,
        moves: usize,
        gains: &mut [Score],
    ) -> Option<Result<u64>> {
        Some(self.best_gains_of(Parents::Keys(stage % SLAB, keys), moves, gains))
    }
}

impl<const W: usize, const P: usize, const N: usize> Keys<[u64; N]> for PackedRule<W, P, N> {
    fn stage(&self, position: &[u64; N]) -> u64 {
        let board = Self::board(position);
        stage_of(board.candies(), board.colour_counts(&self.layout).next().unwrap_or(0))
    }

    /// A long game runs out of candies, so those that are left count, and so do their whole threes.
    fn whole_game_evaluation(&self, position: &[u64; N]) -> Option<f64> {
        (self.objective == Objective::Score(Scoring::Chains)).then(|| {
            let board = Self::board(position);
            let threes: u64 = board.colour_counts(&self.layout).map(|candies| candies / 3).sum();
            (self.promise(position) + threes as f64 + board.candies() as f64 / 3.0) / 2.0
        })
    }

    fn write_key(&self, position: &[u64; N], key: &mut [u64]) {
        Self::board(position).write_key(&self.layout, key);
    }
}

/// Stages go in slabs, by the threes left of the first colour, and within a slab by the candies.
/// Most swaps leave that colour alone, so most children are expanded before they need be spilled.
#[inline(always)]
fn stage_of(candies: u64, of_first_colour: u64) -> u64 {
    of_first_colour / 3 * SLAB + candies
}

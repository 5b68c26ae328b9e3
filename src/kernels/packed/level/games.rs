//! Whole games, one in each lane. A lane whose game ends takes the next.

use super::compiled::Compiled;
use super::deal::Dealer;
use super::game_vector::GameVector;
use super::request::{Games, GamesRequest, Totals};
use super::state::{Scalar, State};
use crate::Result;
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::limits::Pacer;

/// Each step waits on the one before. Taking a few vectors through it in turn hides that wait.
const VECTORS: usize = 6;

impl<'a, const W: usize, const P: usize> Games<'a, W, P> {
    pub(super) fn play(
        level: &'a Compiled<W, P>,
        dealer: Option<&'a Dealer<W, P>>,
        request: GamesRequest<'a>,
    ) -> Result<Vec<Option<Totals>>> {
        request.limits.check()?;
        let games = Self { level, dealer, totals: vec![None; request.seeds.len()], request };
        if games.totals.len() == 1 { apart!(u64, games.run::<u64>()) } else { dispatch(games) }
    }

    /// The first position of a game, unless that has already ended.
    #[inline(never)]
    fn start(&self, game: usize) -> Result<Option<Scalar<W, P>>> {
        let GamesRequest { seeds, start, limits, .. } = &self.request;
        if let Some(dealer) = self.dealer
            && let Some(dealt) = dealer.deal(self.level, seeds[game], limits)?
        {
            return Ok(Some(dealt));
        }
        limits.check()?;
        start(game).map(|packed| packed.halt.is_none().then(|| Scalar::of(self.level, &packed)))
    }
}

impl<const W: usize, const P: usize> Kernel for Games<'_, W, P> {
    type Output = Result<Vec<Option<Totals>>>;

    #[inline(always)]
    fn run<V: Lanes>(mut self) -> Self::Output {
        let (level, mut waiting) = (self.level, 0..self.totals.len());
        let mut vectors = vec![
            GameVector::<V, W, P>::empty(level);
            VECTORS.min(waiting.len().div_ceil(V::COUNT))
        ];
        // Clearing a new one for each choice would slow a greedy player by a tenth.
        let mut spare = State::empty(level);
        let mut pacer = Pacer::new(self.request.limits);
        // In each step a lane makes a swap and plays its first round, or plays the next round.
        while !vectors.is_empty() {
            pacer.spend(vectors.len() * level.order.cells.len())?;
            for vector in &mut vectors {
                for (lane, game) in vector.free_lanes().zip(&mut waiting) {
                    if let Some(first) = self.start(game)? {
                        vector.start_game(level, lane, game, &first, self.request.seeds[game]);
                    }
                }
                vector.choose(&mut self, &mut spare)?;
            }
            for &half in &level.order.row_halves {
                for vector in &mut vectors {
                    vector.choice.narrow_rows(half);
                }
            }
            for &half in &level.order.column_halves {
                for vector in &mut vectors {
                    vector.choice.narrow_columns(half);
                }
            }
            for vector in &mut vectors {
                vector.round(&self);
            }
            for vector in &mut vectors {
                vector.refill(level);
            }
            if waiting.is_empty() {
                for index in (0..vectors.len()).rev() {
                    if vectors[index].free_lanes().count() == V::COUNT {
                        vectors.swap_remove(index);
                    }
                }
            }
        }
        Ok(self.totals)
    }
}

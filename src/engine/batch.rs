//! Many boards played in step, for rollouts with your own choice of swaps.

use super::Engine;
use super::grid::GridEngine;
use super::random_play::{Shared, pack_at_rest};
use crate::board::{Board, Swap};
use crate::games::swap;
use crate::kernels::packed::{Layout, Packed, Refill, with_packing};
use crate::rules::Cascade;
use crate::{Error, Result, Seed};

/// Boards of one size that each play a swap at a time.
///
/// Up to 16x16 and 15 colours they are played a vector at a time. Larger ones give the same results
/// one at a time, on the grid engine.
///
/// ```
/// use match3_lab::board::Board;
/// use match3_lab::sim::Batch;
///
/// let boards = [Board::from_rows(&[[1, 2, 1, 1]])?, Board::from_rows(&[[1, 2, 3, 4]])?];
/// let mut batch = Batch::new(&boards)?;
/// let first_swaps: Vec<_> = batch.legal_swaps().iter().map(|swaps| swaps.first().copied()).collect();
/// let cascades = batch.play(&first_swaps)?;
/// assert_eq!((cascades[0].chains, cascades[1].chains), (1, 0));
/// assert_eq!(batch.board(0), Board::from_rows(&[[2, 0, 0, 0]])?);
/// # Ok::<(), match3_lab::Error>(())
/// ```
pub struct Batch {
    engine: Box<dyn Boards>,
    legal: Vec<Vec<Swap>>,
}

impl Batch {
    /// With no refill. The boards must be at rest.
    pub fn new(boards: &[Board]) -> Result<Self> {
        Self::start(boards, &vec![Seed::default(); boards.len()], Shared::of(boards, None)?, None)
    }

    /// With uniform refill in the colours from 1 to `colours`. Each board draws from the seed beside
    /// it. One that still has a run `max_rounds` rounds after a swap has no more legal swaps.
    pub fn with_refill(
        boards: &[Board],
        seeds: &[Seed],
        colours: u16,
        max_rounds: u64,
    ) -> Result<Self> {
        let shared = Shared::of(boards, Some((seeds, colours, max_rounds)))?;
        let streams = seeds.iter().map(|seed| seed.for_candies().rng()).collect();
        Self::start(boards, seeds, shared, Some(Refill { colours, max_rounds, streams }))
    }

    fn start(
        boards: &[Board],
        seeds: &[Seed],
        shared: Option<Shared>,
        refill: Option<Refill>,
    ) -> Result<Self> {
        let mut engine: Box<dyn Boards> = match shared {
            Some(Shared { layout: Some(layout), .. }) => with_packing!(layout, |W, P| {
                Box::new(Vectors { boards: pack_at_rest::<W, P>(&layout, boards)?, layout, refill })
            }),
            Some(shared) => {
                let games =
                    boards.iter().zip(seeds).map(|(board, &seed)| shared.on_grid(board, seed));
                Box::new(OneByOne(games.collect::<Result<_>>()?))
            }
            None => Box::new(OneByOne(Vec::new())),
        };
        let mut legal = vec![Vec::new(); boards.len()];
        engine.list(&mut legal);
        Ok(Self { engine, legal })
    }

    /// Each board's legal swaps, in order.
    pub fn legal_swaps(&self) -> &[Vec<Swap>] {
        &self.legal
    }

    /// Plays a swap on each board that is given one. If any is not legal, nothing is played.
    pub fn play(&mut self, swaps: &[Option<Swap>]) -> Result<Vec<Cascade>> {
        if swaps.len() != self.legal.len() {
            let boards = self.legal.len();
            return Err(Error::input(format!("{boards} boards were given {} swaps", swaps.len())));
        }
        for (index, (swap, legal)) in swaps.iter().zip(&self.legal).enumerate() {
            if let Some(swap) = swap.filter(|swap| !legal.contains(swap)) {
                return Err(Error::check(format!("board {index}: {swap} is not a legal swap")));
            }
        }
        let cascades = self.engine.play(swaps);
        self.engine.list(&mut self.legal);
        Ok(cascades)
    }

    /// A board as it stands.
    ///
    /// # Panics
    /// If there is no board `index`.
    pub fn board(&self, index: usize) -> Board {
        self.engine.board(index)
    }
}

trait Boards: Send + Sync {
    fn list(&mut self, legal: &mut [Vec<Swap>]);
    fn play(&mut self, swaps: &[Option<Swap>]) -> Vec<Cascade>;
    fn board(&self, index: usize) -> Board;
}

struct Vectors<const W: usize, const P: usize> {
    layout: Layout,
    boards: Vec<Packed<W, P>>,
    refill: Option<Refill>,
}

impl<const W: usize, const P: usize> Boards for Vectors<W, P> {
    fn list(&mut self, legal: &mut [Vec<Swap>]) {
        let mut packed = Vec::new();
        for (board, swaps) in self.boards.iter().zip(legal) {
            if board.is_at_rest(&self.layout) {
                board.legal_swaps(&self.layout).append_to(&mut packed);
            }
            swaps.clear();
            swaps.extend(packed.drain(..).map(|swap| self.layout.swap(swap)));
            swaps.sort_unstable();
        }
    }

    fn play(&mut self, swaps: &[Option<Swap>]) -> Vec<Cascade> {
        // A board that sits out is replaced by an empty one, in case its cascade was cut short.
        let begin = |(board, swap): (&Packed<W, P>, &Option<Swap>)| match *swap {
            Some(swap) => board.exchanged(&self.layout, self.layout.pack_swap(swap)),
            None => Packed::empty(),
        };
        let mut played: Vec<_> = self.boards.iter().zip(swaps).map(begin).collect();
        let cascades = Packed::settle_all(&self.layout, &mut played, self.refill.as_mut());
        for ((board, played), swap) in self.boards.iter_mut().zip(played).zip(swaps) {
            if swap.is_some() {
                *board = played;
            }
        }
        cascades
    }

    fn board(&self, index: usize) -> Board {
        self.boards[index].board(&self.layout)
    }
}

struct OneByOne(Vec<GridEngine<swap::Game>>);

impl Boards for OneByOne {
    fn list(&mut self, legal: &mut [Vec<Swap>]) {
        for (game, swaps) in self.0.iter().zip(legal) {
            *swaps = game.position.legal_swaps();
        }
    }

    fn play(&mut self, swaps: &[Option<Swap>]) -> Vec<Cascade> {
        let play = |(game, swap): (&mut GridEngine<_>, &Option<Swap>)| {
            let played =
                swap.map(|swap| game.play(&swap.into(), None).expect("a listed swap is legal"));
            played.unwrap_or_default().cascade
        };
        self.0.iter_mut().zip(swaps).map(play).collect()
    }

    fn board(&self, index: usize) -> Board {
        self.0[index].board()
    }
}

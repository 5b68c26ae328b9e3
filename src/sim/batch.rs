//! Many boards played in step, for rollouts with your own choice of swaps.

use super::packed::{Layout, Packed, Refill, with_packing};
use super::random_play::{draw, pack_at_rest, refill_layout, shared_layout};
use super::{Reference, Simulator, has_run};
use crate::board::{Board, Swap};
use crate::rules::Cascade;
use crate::{Error, Result, Rng, Seed};

/// Boards of one size that each play a swap at a time.
///
/// Up to 16x16 and 15 colours they are played a vector at a time. Larger ones give the same results
/// at the speed of the [`Reference`] simulator.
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
    engine: Box<dyn Engine>,
    legal: Vec<Vec<Swap>>,
}

impl Batch {
    /// With no refill. The boards must be at rest.
    pub fn new(boards: &[Board]) -> Result<Self> {
        Self::start(boards, shared_layout(boards, 0)?, None)
    }

    /// With uniform refill in the colours from 1 to `colours`. Each board draws from the seed beside
    /// it. One that still has a run `max_rounds` rounds after a swap has no more legal swaps.
    pub fn with_refill(
        boards: &[Board],
        seeds: &[Seed],
        colours: u16,
        max_rounds: u64,
    ) -> Result<Self> {
        let layout = refill_layout(boards, seeds, colours, max_rounds)?;
        let streams = seeds.iter().map(|seed| seed.for_candies().rng()).collect();
        Self::start(boards, layout, Some(Refill { colours, max_rounds, streams }))
    }

    fn start(boards: &[Board], layout: Option<Layout>, refill: Option<Refill>) -> Result<Self> {
        let mut engine: Box<dyn Engine> = match layout {
            Some(layout) => with_packing!(layout, |W, P| {
                Box::new(Vectors { boards: pack_at_rest::<W, P>(&layout, boards)?, layout, refill })
            }),
            None => {
                let start = |board: &Board| {
                    Simulator::new(board).and_then(|_| Reference::new(board.clone()))
                };
                Box::new(OneByOne {
                    boards: boards.iter().map(start).collect::<Result<_>>()?,
                    refill,
                })
            }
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

trait Engine: Send + Sync {
    fn list(&mut self, legal: &mut [Vec<Swap>]);
    fn play(&mut self, swaps: &[Option<Swap>]) -> Vec<Cascade>;
    fn board(&self, index: usize) -> Board;
}

struct Vectors<const W: usize, const P: usize> {
    layout: Layout,
    boards: Vec<Packed<W, P>>,
    refill: Option<Refill>,
}

impl<const W: usize, const P: usize> Engine for Vectors<W, P> {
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

struct OneByOne {
    boards: Vec<Reference>,
    refill: Option<Refill>,
}

impl Engine for OneByOne {
    fn list(&mut self, legal: &mut [Vec<Swap>]) {
        for (board, swaps) in self.boards.iter_mut().zip(legal) {
            board.legal_swaps(swaps);
            if has_run(board.board()) {
                swaps.clear();
            }
        }
    }

    fn play(&mut self, swaps: &[Option<Swap>]) -> Vec<Cascade> {
        let play = |(index, (board, swap)): (usize, (&mut Reference, &Option<Swap>))| {
            let played = match (*swap, &mut self.refill) {
                (None, _) => Ok(Cascade::default()),
                (Some(swap), None) => board.play(swap),
                (Some(swap), Some(Refill { colours, max_rounds, streams })) => {
                    let stream: &mut Rng = &mut streams[index];
                    board.play_with_refill(swap, *max_rounds, |_| draw(stream, *colours))
                }
            };
            played.expect("a listed swap is legal")
        };
        self.boards.iter_mut().zip(swaps).enumerate().map(play).collect()
    }

    fn board(&self, index: usize) -> Board {
        self.boards[index].board().clone()
    }
}

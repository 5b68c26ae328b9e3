//! Many games of random swaps with uniform refill.

use super::packed::{Layout, Packed, with_packing};
use super::{Reference, Simulator, has_run};
use crate::board::{Board, Colour};
use crate::{Error, Result, Rng, Seed};

/// The rules of a random game: any legal swap with equal chance, and uniform refill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomPlay {
    /// New candies have the colours from 1 to this.
    pub colours: u16,
    /// A game ends after this many swaps.
    pub max_swaps: u64,
    /// A game ends if a run still stands this many rounds after a swap.
    pub max_rounds: u64,
}

/// Why a random game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It reached [`RandomPlay::max_swaps`].
    #[default]
    SwapLimit,
    /// The board had no legal swap before that.
    NoLegalSwap,
    /// A cascade passed [`RandomPlay::max_rounds`].
    EndlessCascade,
}

/// The totals of one random game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playout {
    /// The swaps played.
    pub swaps: u64,
    /// The chains crushed.
    pub chains: u64,
    /// The candies crushed.
    pub candies: u64,
    /// The sum over chains of their length minus 2.
    pub triples: u64,
    /// The rounds that crushed something.
    pub rounds: u64,
    /// The most rounds that followed one swap.
    pub deepest: u64,
    /// Why the game ended.
    pub ending: Ending,
}

/// Plays a game from each board with the seed beside it, on the calling thread.
///
/// The boards must be at rest and of one size. Up to 16x16 and 15 colours they are played a vector
/// at a time. Each result depends only on its own board and seed, and equals
/// [`RandomPlay::on_reference`].
pub fn random_games(boards: &[Board], seeds: &[Seed], rules: RandomPlay) -> Result<Vec<Playout>> {
    let Some(layout) = refill_layout(boards, seeds, rules.colours, rules.max_rounds)? else {
        return boards
            .iter()
            .zip(seeds)
            .map(|(board, &seed)| rules.on_reference(board, seed))
            .collect();
    };
    with_packing!(layout, |W, P| {
        let packed = pack_at_rest::<W, P>(&layout, boards)?;
        Ok(Packed::play_games(&layout, &packed, seeds, rules))
    })
}

impl RandomPlay {
    /// Plays one game on the [`Reference`] simulator.
    pub fn on_reference(self, board: &Board, seed: Seed) -> Result<Playout> {
        check_refill(self.colours, self.max_rounds)?;
        Simulator::new(board)?;
        let mut reference = Reference::new(board.clone())?;
        let (mut candies, mut player) = (seed.for_candies().rng(), seed.for_player().rng());
        let (mut playout, mut legal) = (Playout::default(), Vec::new());
        while playout.swaps < self.max_swaps {
            reference.legal_swaps(&mut legal);
            let Some(&swap) = legal.get(player.below(legal.len())) else {
                return Ok(Playout { ending: Ending::NoLegalSwap, ..playout });
            };
            let spawn = |_| draw(&mut candies, self.colours);
            let cascade = reference.play_with_refill(swap, self.max_rounds, spawn)?;
            playout.swaps += 1;
            playout.chains += cascade.chains;
            playout.candies += cascade.candies;
            playout.triples += cascade.triples;
            playout.rounds += cascade.rounds;
            playout.deepest = playout.deepest.max(cascade.rounds);
            if cascade.rounds == self.max_rounds && has_run(reference.board()) {
                return Ok(Playout { ending: Ending::EndlessCascade, ..playout });
            }
        }
        Ok(playout)
    }
}

pub(super) fn draw(rng: &mut Rng, colours: u16) -> Option<Colour> {
    Colour::new(1 + rng.below(colours.into()) as u16)
}

fn check_refill(colours: u16, max_rounds: u64) -> Result<()> {
    if colours == 0 || max_rounds == 0 {
        return Err(Error::input(
            "refill needs at least one colour, and at least one round a swap",
        ));
    }
    Ok(())
}

/// Checks the terms of refill, and returns the layout that holds the boards and the new colours.
pub(super) fn refill_layout(
    boards: &[Board],
    seeds: &[Seed],
    colours: u16,
    max_rounds: u64,
) -> Result<Option<Layout>> {
    check_refill(colours, max_rounds)?;
    if boards.len() != seeds.len() {
        return Err(Error::input(format!("{} boards have {} seeds", boards.len(), seeds.len())));
    }
    shared_layout(boards, colours)
}

/// Checks that the boards are plain and of one size. Returns the layout that holds them and the
/// colours up to `colours`, if there is one.
pub(super) fn shared_layout(boards: &[Board], colours: u16) -> Result<Option<Layout>> {
    let Some(first) = boards.first() else { return Ok(None) };
    let mut highest = colours;
    for (index, board) in boards.iter().enumerate() {
        board.require_plain().map_err(|error| error.at(format_args!("board {index}")))?;
        if (board.rows(), board.columns()) != (first.rows(), first.columns()) {
            return Err(Error::input(format!("board {index} differs in size from board 0")));
        }
        highest = board.numbers().iter().copied().fold(highest, u16::max);
    }
    Ok(Layout::new(first.rows(), first.columns(), highest))
}

pub(super) fn pack_at_rest<const W: usize, const P: usize>(
    layout: &Layout,
    boards: &[Board],
) -> Result<Vec<Packed<W, P>>> {
    let pack = |(index, board): (usize, &Board)| {
        let packed = Packed::new(layout, board);
        if !packed.is_at_rest(layout) {
            // The simulator's refusal names the cell.
            Simulator::new(board).map_err(|error| error.at(format_args!("board {index}")))?;
        }
        Ok(packed)
    };
    boards.iter().enumerate().map(pack).collect()
}

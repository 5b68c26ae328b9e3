//! Many games of random swaps with uniform refill.

use std::sync::Arc;

use super::grid::GridEngine;
use super::{Engine, EngineKind, Task, choose};
use crate::board::Board;
use crate::games::swap;
use crate::kernels::Simulator;
use crate::kernels::packed::{self, Layout, Match, Packed, Policy, Totals};
use crate::rules::{Cascade, Deal, Ending, Level, Rules, Spawner, Standing};
use crate::{Error, Limits, Result, Seed, reference};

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
pub enum PlayoutEnding {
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
    pub ending: PlayoutEnding,
}

/// Plays a game from each board with the seed beside it, on the calling thread.
///
/// The boards must be at rest and of one size. Up to 16x16 and 15 colours they are played a vector
/// at a time. Each result depends only on its own board and seed, and equals
/// [`RandomPlay::on_reference`].
pub fn random_games(boards: &[Board], seeds: &[Seed], rules: RandomPlay) -> Result<Vec<Playout>> {
    let Some(shared) = Shared::of(boards, Some((seeds, rules.colours, rules.max_rounds)))? else {
        return Ok(Vec::new());
    };
    if shared.layout.is_none() {
        let play = |(board, &seed)| rules.on_engine(shared.on_grid(board, seed)?, seed);
        return boards.iter().zip(seeds).map(play).collect();
    }
    let book = packed::rulebook(&shared.level, false);
    let start = |index: usize| {
        let random = Some(seeds[index].for_candies().rng().state());
        let record = book.pack(&boards[index], &Standing { random, ..Standing::default() });
        if !book.is_at_rest(&record) {
            Simulator::new(&boards[index])
                .map_err(|error| error.at(format_args!("board {index}")))?;
        }
        Ok(record)
    };
    let (max_swaps, limits) = (rules.max_swaps, Limits::none());
    let terms = Match { seeds, policy: Policy::Any, max_swaps, start: &start, watch: None, limits };
    let playout = |totals: Option<Totals>| {
        let Totals { ending, swaps, crushed, deepest, .. } =
            totals.expect("only a watchdog or a combo is declined");
        let Cascade { chains, candies, triples, rounds, .. } = crushed;
        Playout { swaps, chains, candies, triples, rounds, deepest, ..Playout::default() }
            .ended(ending)
    };
    Ok(book.games(terms)?.into_iter().map(playout).collect())
}

impl RandomPlay {
    /// Plays one game on the [`Reference`](crate::sim::Reference) simulator.
    pub fn on_reference(self, board: &Board, seed: Seed) -> Result<Playout> {
        check_refill(self.colours, self.max_rounds)?;
        Simulator::new(board)?;
        let (mut playout, most) = (Playout::default(), [self.max_swaps, self.max_rounds]);
        let ending =
            reference::random_game(board, seed, self.colours, most, |swap| playout.add(swap))?;
        Ok(playout.ended(ending))
    }

    fn on_engine(self, mut engine: impl Engine, seed: Seed) -> Result<Playout> {
        let (mut playout, mut player, mut legal) =
            (Playout::default(), seed.for_player().rng(), Vec::new());
        loop {
            legal.clear();
            engine.moves(&mut legal);
            if legal.is_empty() || playout.swaps == self.max_swaps {
                return Ok(playout
                    .ended(Ending::of_game(engine.ending(), playout.swaps == self.max_swaps)));
            }
            playout.add(engine.play(&legal[player.below(legal.len())], None)?.cascade);
        }
    }
}

impl Playout {
    fn add(&mut self, cascade: Cascade) {
        self.swaps += 1;
        self.chains += cascade.chains;
        self.candies += cascade.candies;
        self.triples += cascade.triples;
        self.rounds += cascade.rounds;
        self.deepest = self.deepest.max(cascade.rounds);
    }

    fn ended(self, ending: Ending) -> Self {
        let ending = match ending {
            Ending::NoLegalSwap => PlayoutEnding::NoLegalSwap,
            Ending::EndlessCascade => PlayoutEnding::EndlessCascade,
            _ => PlayoutEnding::SwapLimit,
        };
        Self { ending, ..self }
    }
}

fn check_refill(colours: u16, max_rounds: u64) -> Result<()> {
    if colours == 0 || max_rounds == 0 {
        return Err(Error::input(
            "refill needs at least one colour, and at least one round a swap",
        ));
    }
    Ok(())
}

/// What some plain boards of one size are played by.
pub(super) struct Shared {
    level: Arc<Level>,
    /// Holds the boards and the colours to come, if they are to be packed.
    pub(super) layout: Option<Layout>,
}

impl Shared {
    /// Checks the boards, and any refill's seeds, colours and rounds. `None` if there is no board.
    pub(super) fn of(
        boards: &[Board],
        refill: Option<(&[Seed], u16, u64)>,
    ) -> Result<Option<Self>> {
        let (mut rules, mut task, mut highest) = (Rules::default(), Task::Count, 0);
        if let Some((seeds, colours, max_rounds)) = refill {
            check_refill(colours, max_rounds)?;
            if boards.len() != seeds.len() {
                return Err(Error::input(format!(
                    "{} boards have {} seeds",
                    boards.len(),
                    seeds.len()
                )));
            }
            rules = Rules { spawner: Spawner::Uniform { colours }, max_rounds, ..rules };
            (task, highest) = (Task::Play, colours);
        }
        let Some(first) = boards.first() else { return Ok(None) };
        let (rows, columns) = (first.rows(), first.columns());
        for (index, board) in boards.iter().enumerate() {
            board.require_plain().map_err(|error| error.at(format_args!("board {index}")))?;
            if (board.rows(), board.columns()) != (rows, columns) {
                return Err(Error::input(format!("board {index} differs in size from board 0")));
            }
            highest = board.numbers().iter().copied().fold(highest, u16::max);
        }
        // Between them, the boards are like random ones of that many colours.
        let deal = Deal { layout: Board::empty(rows, columns)?, colours: highest, min_swaps: 0 };
        let level = Arc::new(Level::new(deal, rules));
        let is_packed = matches!(choose(&level, task), EngineKind::Packed | EngineKind::Planes);
        Ok(Some(Self { level, layout: Layout::new(rows, columns, highest).filter(|_| is_packed) }))
    }

    pub(super) fn on_grid(&self, board: &Board, seed: Seed) -> Result<GridEngine<swap::Game>> {
        // The simulator's refusal names the cell.
        Simulator::new(board).map(|_| GridEngine::on(&self.level, board, seed))
    }
}

pub(super) fn pack_at_rest<const W: usize, const P: usize>(
    layout: &Layout,
    boards: &[Board],
) -> Result<Vec<Packed<W, P>>> {
    let pack = |(index, board): (usize, &Board)| {
        let packed = Packed::new(layout, board);
        if !packed.is_at_rest(layout) {
            Simulator::new(board).map_err(|error| error.at(format_args!("board {index}")))?;
        }
        Ok(packed)
    };
    boards.iter().enumerate().map(pack).collect()
}

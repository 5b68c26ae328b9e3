//! Whole games, one in each lane. A lane whose game ends takes the next.

use super::Record;
use super::book::Book;
use super::policy::Policy;
use super::state::One;
use super::table::Table;
use crate::board::Swap;
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::limits::Pacer;
use crate::rules::{Cascade, Effect, Ending, Score};
use crate::{Limits, Result, Seed};

/// Each step waits on the one before. Taking a few tables through it in turn hides that wait.
const TABLES: usize = 6;

type Watcher<'a> = &'a mut dyn FnMut(&Played) -> Result<()>;

/// Games to be played.
pub(crate) struct Match<'a> {
    pub(crate) seeds: &'a [Seed],
    pub(crate) policy: Policy,
    pub(crate) max_swaps: u64,
    /// The first position of a game, by its number, where the kernel cannot deal it.
    pub(crate) start: &'a dyn Fn(usize) -> Result<Record>,
    /// Sees each game's swaps in order, but the games in any.
    pub(crate) watch: Option<Watcher<'a>>,
    pub(crate) limits: &'a Limits,
}

/// One swap of a game.
pub(crate) struct Played {
    pub(crate) game: usize,
    /// How many swaps came before it.
    pub(crate) index: u64,
    pub(crate) choices: usize,
    pub(crate) swap: Swap,
    pub(crate) effect: Effect,
}

/// How a game went.
#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub(crate) ending: Ending,
    pub(crate) swaps: u64,
    pub(crate) score: Score,
    /// All cascades added up, from which no combo score can be made.
    pub(crate) crushed: Cascade,
    pub(crate) deepest: u64,
    pub(crate) progress: u64,
    pub(crate) rescues: u64,
    /// The legal swaps that there were before each that was played.
    pub(crate) choices: u64,
}

pub(super) struct Games<'a, const W: usize, const P: usize> {
    pub(super) book: &'a Book<W, P>,
    pub(super) terms: Match<'a>,
    /// A game that is declined has none.
    pub(super) totals: Vec<Option<Totals>>,
}

impl<'a, const W: usize, const P: usize> Games<'a, W, P> {
    pub(super) fn play(book: &'a Book<W, P>, terms: Match<'a>) -> Result<Vec<Option<Totals>>> {
        terms.limits.check()?;
        let games = Self { book, totals: vec![None; terms.seeds.len()], terms };
        if games.totals.len() == 1 { apart!(u64, games.run::<u64>()) } else { dispatch(games) }
    }

    /// The first position of a game, unless that has already ended.
    #[inline(never)]
    fn start(&self, game: usize) -> Result<Option<One<W, P>>> {
        let Match { seeds, start, limits, .. } = &self.terms;
        if let Some(dealt) = self.book.deal(seeds[game], limits)? {
            return Ok(Some(dealt));
        }
        limits.check()?;
        start(game).map(|record| record.halt.is_none().then(|| One::of(self.book, &record)))
    }
}

impl<const W: usize, const P: usize> Kernel for Games<'_, W, P> {
    type Output = Result<Vec<Option<Totals>>>;

    #[inline(always)]
    fn run<V: Lanes>(mut self) -> Self::Output {
        let (book, mut waiting) = (self.book, 0..self.totals.len());
        let mut tables =
            vec![Table::<V, W, P>::vacant(); TABLES.min(waiting.len().div_ceil(V::COUNT))];
        let mut pacer = Pacer::new(self.terms.limits);
        // In each step a lane makes a swap and plays its first round, or plays the next round.
        while !tables.is_empty() {
            pacer.spend(tables.len() * book.order.cells.len())?;
            for table in &mut tables {
                for (lane, game) in table.vacancies().zip(&mut waiting) {
                    if let Some(first) = self.start(game)? {
                        table.seat(book, lane, game, &first, self.terms.seeds[game]);
                    }
                }
                table.look(&mut self)?;
            }
            for &half in &book.order.row_halves {
                for table in &mut tables {
                    table.choice.narrow_rows(half);
                }
            }
            for &half in &book.order.column_halves {
                for table in &mut tables {
                    table.choice.narrow_columns(half);
                }
            }
            for table in &mut tables {
                table.round(&self);
            }
            for table in &mut tables {
                table.refill(book);
            }
            if waiting.is_empty() {
                for index in (0..tables.len()).rev() {
                    if tables[index].vacancies().count() == V::COUNT {
                        tables.swap_remove(index);
                    }
                }
            }
        }
        Ok(self.totals)
    }
}

//! The game of swaps under a level's rules.
//!
//! Each step of play is written once, for a game in each lane of a vector, and a single game is a
//! vector of one lane. A rare event (a special candy, a rescue) is handed to code for one lane. The
//! rarest, in which a watchdog has to try hard, is not played here: the caller is told that it was
//! *declined*.

mod book;
mod choice;
mod convert;
mod deal;
mod fall;
mod games;
#[cfg(feature = "python")]
mod in_step;
mod policy;
mod refill;
mod rescue;
mod round;
mod specials;
mod state;
mod table;
mod turn;

use smallvec::SmallVec;

use book::Book;
pub(crate) use book::suits;
pub(crate) use games::{Match, Played, Totals};
#[cfg(feature = "python")]
pub(crate) use in_step::{Glance, Turn};
pub(crate) use policy::Policy;

use crate::board::{Board, Swap};
use crate::rules::{Effect, Ending, Level, Standing};
use crate::{Limits, Result, Rng, Seed};

/// A position, as those words of its planes and counts that its level uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Record {
    /// The random numbers' state, what each goal needs, and then the planes.
    words: SmallVec<[u64; 11]>,
    goals: u8,
    entered: u16,
    pub(crate) halt: Option<Ending>,
}

impl Record {
    pub(crate) fn needed(&self) -> &[u64] {
        &self.words[1..][..self.goals.into()]
    }

    pub(crate) fn draw_from(&mut self, rng: &Rng) {
        self.words[0] = rng.state();
    }
}

/// A level, ready to be played on planes of some size.
pub(crate) trait Rulebook: Send + Sync {
    /// `standing` must be whole: no part of it is made up.
    fn pack(&self, board: &Board, standing: &Standing) -> Record;

    fn unpack(&self, record: &Record) -> (Board, Standing);

    /// The first position of a seed's game, if it can be dealt here.
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Option<Record>>;

    /// Appends the legal swaps in reading order, whether or not the game has halted.
    fn swaps(&self, record: &Record, swaps: &mut Vec<Swap>);

    /// Whether a position with no fixed cell has no run and no floating candy.
    fn is_at_rest(&self, record: &Record) -> bool;

    fn count_swaps(&self, record: &Record) -> usize;

    /// Plays a legal swap, unless it is declined. In a `preview`, nothing is left to chance.
    fn play(
        &self,
        record: &Record,
        swap: Swap,
        is_preview: bool,
        limits: &Limits,
    ) -> Result<Option<(Record, Effect)>>;

    /// Plays the swap that is due in each position, a vector at a time. One that is declined stays
    /// due.
    #[cfg(feature = "python")]
    fn play_each(&self, records: &mut [Record], turns: &mut [Turn], limits: &Limits) -> Result<()>;

    /// Shows a position without building its board, and says whether a swap is legal.
    #[cfg(feature = "python")]
    fn glance(&self, record: &Record, glance: Glance) -> bool;

    /// Plays each seed's game to its end, or until it is declined.
    fn games(&self, terms: Match) -> Result<Vec<Option<Totals>>>;

    /// The loose candies, and twice the locked ones.
    fn candies_left(&self, record: &Record) -> u64;

    /// The hits that it takes to lay all jelly bare.
    fn jelly_cover(&self, record: &Record) -> u64;

    /// For each ingredient, one more than the cells under it. A cell counts once for each hit that
    /// it takes.
    fn ingredient_heights(&self, record: &Record) -> Vec<u64>;
}

/// The rulebook of a level that [`suits`] the kernel. `deals` says that its first board is drawn
/// blindly until it has no run.
pub(crate) fn rulebook(level: &Level, deals: bool) -> Box<dyn Rulebook> {
    let layout = book::layout(level).expect("the level suits the kernel");
    // Each packing costs time to compile, so the less common share the widest.
    match layout.packing() {
        (1, 3) => Box::new(Book::<1, 3>::new(level, layout, deals)),
        (1, 4) => Box::new(Book::<1, 4>::new(level, layout, deals)),
        (2, 3) => Box::new(Book::<2, 3>::new(level, layout, deals)),
        _ => Box::new(Book::<4, 4>::new(level, layout.widest(), deals)),
    }
}

//! Swaps and their cascades, under any rules.

use super::grid::{Grid, Kind};
use super::round::Crush;
use super::supply::Supply;
use super::{Ending, Position, generate, watchdog};
use crate::board::{Cell, Fault, IllegalSwap, Swap};
use crate::rules::{Cascade, Goal, Level, Remedy, Round, Score, Start, Watchdog};
use crate::{Error, Result, Seed};

/// The most refills in one cascade that the watchdog may draw again.
const MOST_BIASED_REFILLS: u64 = 64;

type Watcher<'a> = &'a mut dyn FnMut(&Position, Round, &[Cell]);

/// What one swap did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The swap.
    pub swap: Swap,
    /// What it crushed. Candies that a blast cleared count as candies, but not as chains.
    pub cascade: Cascade,
    /// What it scored.
    pub score: Score,
    /// By how much it lowered [`Position::needed`].
    pub progress: u64,
    /// Whether the watchdog stepped in.
    pub rescued: bool,
}

/// What a cascade did, before it is scored.
#[derive(Default)]
struct Tally {
    cascade: Cascade,
    of_wanted_colour: u64,
    blockers: u64,
    biased_refills: u64,
}

/// A level that has been checked, and can be played.
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) level: Level,
}

impl Game {
    /// Fails, naming the setting, if the level cannot be played or its goal cannot be met.
    pub fn new(level: Level) -> Result<Self> {
        level.validate()?;
        Ok(Self { level })
    }

    /// The level.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The first position of the game with this seed. A watchdog of either kind shuffles a first
    /// board that has too few legal swaps.
    ///
    /// Fails if a given board has a run or a floating candy, or no random one is found.
    pub fn start(&self, seed: Seed) -> Result<Position> {
        let grid = match &self.level.start {
            Start::Random(deal) => generate::random_grid(deal, Self::board_seed(seed))?.0,
            start => Grid::new(start.board())?,
        };
        let supply = Supply::new(&self.level.rules.spawner, grid.columns, seed);
        let mut position = Position { grid, supply, needed: None, halt: None };
        if matches!(self.level.start, Start::Settled(_)) {
            self.settle(&mut position);
        } else {
            position.grid.require_rest()?;
        }
        position.needed = self.level.goal.map(|goal| match goal {
            Goal::Score(score) => score.0,
            Goal::Collect { candies, .. } => candies,
            Goal::ClearBlockers => {
                position.grid.places_where(|piece| piece.kind == Kind::Blocker).len() as u64
            }
        });
        self.conclude(&mut position, true);
        Ok(position)
    }

    /// The seed of the random board on which the game with this seed starts.
    pub(crate) fn board_seed(seed: Seed) -> Seed {
        seed.child(2)
    }

    /// Plays a swap and all that follows it.
    ///
    /// Fails with [`ErrorKind::Check`](crate::ErrorKind::Check), changing nothing, if the swap is
    /// illegal or the game has ended. Also fails if the score is too large to hold.
    pub fn play(&self, position: &mut Position, swap: Swap) -> Result<Turn> {
        self.turn(position, swap, None)
    }

    /// As [`Self::play`], and calls `watch` after each round's fall and refill, with the cells that
    /// the round cleared.
    pub fn play_watched(
        &self,
        position: &mut Position,
        swap: Swap,
        mut watch: impl FnMut(&Position, Round, &[Cell]),
    ) -> Result<Turn> {
        self.turn(position, swap, Some(&mut watch))
    }

    /// The candies that a legal swap crushes in its first round.
    pub(crate) fn first_crush(position: &Position, swap: Swap) -> Result<u64> {
        let mut grid = position.grid.clone();
        let swapped = Some(exchange(&mut grid, swap)?);
        let crush = Crush { swapped, makes_specials: false, wanted_colour: 0, cells: None };
        Ok(crush.apply(&mut grid).round.candies)
    }

    fn turn(&self, position: &mut Position, swap: Swap, watch: Option<Watcher>) -> Result<Turn> {
        if let Some(ending) = position.halt {
            return Err(Error::check(format!("{swap} comes after the game's end: {ending}")));
        }
        let swapped = exchange(&mut position.grid, swap)?;
        let tally = self.cascade(position, Some(swapped), watch);
        let score = self.level.rules.scoring.score(&tally.cascade)?;
        let progress = position.needed.unwrap_or(0).min(match self.level.goal {
            None => 0,
            Some(Goal::Score(_)) => score.0,
            Some(Goal::Collect { .. }) => tally.of_wanted_colour,
            Some(Goal::ClearBlockers) => tally.blockers,
        });
        position.needed = position.needed.map(|needed| needed - progress);
        let rescued = self.conclude(position, false) || tally.biased_refills > 0;
        Ok(Turn { swap, cascade: tally.cascade, score, progress, rescued })
    }

    /// Plays rounds until one crushes nothing.
    fn cascade(
        &self,
        position: &mut Position,
        mut swapped: Option<[usize; 2]>,
        mut watch: Option<Watcher>,
    ) -> Tally {
        let rules = &self.level.rules;
        let wanted_colour = match self.level.goal {
            Some(Goal::Collect { colour, .. }) => colour.number(),
            _ => 0,
        };
        let (mut tally, mut cells) = (Tally::default(), Vec::new());
        while swapped.is_some() || position.grid.first_run().is_some() {
            if tally.cascade.rounds == rules.max_rounds && rules.spawner.is_random() {
                position.halt = Some(Ending::EndlessCascade);
                break;
            }
            let crush = Crush {
                swapped: swapped.take(),
                makes_specials: rules.specials,
                wanted_colour,
                cells: watch.is_some().then_some(&mut cells),
            };
            let removed = crush.apply(&mut position.grid);
            tally.cascade.add(removed.round);
            tally.of_wanted_colour += removed.of_wanted_colour;
            tally.blockers += removed.blockers;
            position.grid.fall();
            self.refill(position, &mut tally);
            if let Some(watch) = &mut watch {
                watch(position, removed.round, &cells);
                cells.clear();
            }
        }
        tally
    }

    fn refill(&self, Position { grid, supply, .. }: &mut Position, tally: &mut Tally) {
        let spawner = &self.level.rules.spawner;
        match self.level.rules.watchdog {
            Some(Watchdog { remedy: Remedy::Bias, min_swaps })
                if tally.biased_refills < MOST_BIASED_REFILLS =>
            {
                let biased = watchdog::refill_with_bias(grid, supply, spawner, min_swaps);
                tally.biased_refills += u64::from(biased);
            }
            _ => supply.refill(spawner, grid),
        }
    }

    /// Brings a board to rest. One with no run has no round to make it fall, so it falls first.
    fn settle(&self, position: &mut Position) {
        if position.grid.first_run().is_none() {
            position.grid.fall();
            self.refill(position, &mut Tally::default());
        }
        self.cascade(position, None, None);
    }

    /// Ends the game if it is won or the watchdog cannot save it. Says whether it was shuffled.
    fn conclude(&self, position: &mut Position, is_start: bool) -> bool {
        if position.needed == Some(0) {
            position.halt = Some(Ending::Won);
        }
        let Some(Watchdog { remedy, min_swaps }) = self.level.rules.watchdog else { return false };
        if position.halt.is_some() || position.grid.has_swaps(min_swaps) {
            return false;
        }
        let shuffled = (is_start || remedy == Remedy::Shuffle)
            && watchdog::shuffle(&mut position.grid, min_swaps, &mut position.supply.rng);
        if !shuffled {
            position.halt = Some(Ending::WatchdogFailed);
        }
        shuffled
    }
}

/// Makes a legal swap, and gives its places.
fn exchange(grid: &mut Grid, swap: Swap) -> Result<[usize; 2], IllegalSwap> {
    swap.check_shape(grid.rows, grid.columns)?;
    let [first, second] = swap.cells().map(|cell| grid.place(cell));
    if !grid.pieces[first].is_candy() || !grid.pieces[second].is_candy() {
        return Err(swap.illegal(Fault::NoCandy));
    }
    if !grid.is_legal(first, second - first) {
        return Err(swap.illegal(Fault::NoRun));
    }
    grid.pieces.swap(first, second);
    Ok([first, second])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figure by which docs/play.md compares its scores with published ones.
    #[test]
    fn a_blind_board_of_seven_colours_scores_2_6_as_it_settles() {
        let game = Game::new("colours = 7\nrefill = 'uniform'".parse().unwrap()).unwrap();
        let Start::Random(deal) = &game.level.start else { panic!("a random start") };
        let mut position = game.start(Seed(0)).unwrap();
        let mut triples = 0;
        for seed in (0..20_000).map(Seed) {
            position.grid = Grid::new(&generate::random_board_with_runs(deal, seed)).unwrap();
            triples += game.cascade(&mut position, None, None).cascade.triples;
        }
        assert!((2.55..2.67).contains(&(triples as f64 / 20_000.0)), "{triples}");
    }
}

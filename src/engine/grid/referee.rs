//! Moves and their cascades, in any game and under any rules.

use std::marker::PhantomData;

use super::supply::Supply;
use super::watchdog::{self, Effort};
use super::{Position, deal};
use crate::board::{Cell, Move};
use crate::games::Mechanics;
use crate::games::grid::{CRUSHED, Grid, Kind, Piece};
use crate::limits::Pacer;
use crate::rules::{
    Cascade, Deal, Effect, Ending, Goal, Level, Remedy, Round, Score, Spawner, Start, Watchdog,
};
use crate::{Error, Limits, Result, Seed};

/// The most refills in one cascade that the watchdog may draw again.
const MOST_BIASED_REFILLS: u64 = 64;

/// Sees the position after each round's fall and refill, with the cells that the round cleared.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(&Position, Round, &[Cell]) -> Result<()>;

/// What a referee lets happen besides the moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chance {
    Real,
    /// As in a playout, in which a watchdog that fails does not try harder.
    Sampled,
    /// No refill and no watchdog, so that nothing hidden plays a part.
    None,
}

/// What a cascade did, before it is scored.
#[derive(Default)]
struct Tally {
    cascade: Cascade,
    of_wanted_colour: u64,
    blockers: u64,
    biased_refills: u64,
}

/// Plays a level of the game `G` on positions that it is given.
pub(crate) struct Referee<'a, G> {
    pub(super) level: &'a Level,
    chance: Chance,
    limits: &'a Limits,
    game: PhantomData<G>,
}

impl<'a, G: Mechanics> Referee<'a, G> {
    pub(crate) fn new(level: &'a Level, chance: Chance, limits: &'a Limits) -> Self {
        Self { level, chance, limits, game: PhantomData }
    }

    pub(super) fn spawner(&self) -> &'a Spawner {
        if self.chance == Chance::None {
            const { &Spawner::None }
        } else {
            &self.level.rules.spawner
        }
    }

    fn watchdog(&self) -> Option<Watchdog> {
        self.level.rules.watchdog.filter(|_| self.chance != Chance::None)
    }

    /// The first position of the game with this seed.
    pub(crate) fn start(&self, seed: Seed) -> Result<Position> {
        let mut position = self.lay_out(seed)?;
        if position.halt.is_none() {
            if matches!(self.level.start, Start::Settled(_)) {
                self.bring_to_rest(&mut position)?;
            } else {
                require_rest::<G>(&position.grid)?;
            }
        }
        let afresh = |goal| match goal {
            Goal::Score(score) => score.0,
            Goal::Collect { candies, .. } => candies,
            Goal::ClearBlockers => {
                position.grid.places_where(|piece| piece.kind == Kind::Blocker).len() as u64
            }
        };
        position.needed =
            self.level.resumed.needed.first().copied().or(self.level.goal.map(afresh));
        self.conclude(&mut position, true)?;
        Ok(position)
    }

    /// The first board, dealt if it is random, before anything has moved.
    pub(super) fn lay_out(&self, seed: Seed) -> Result<Position> {
        let grid = match &self.level.start {
            Start::Random(deal) => {
                deal::random_grid::<G>(self.level.rules.game, deal, seed.for_board(), self.limits)?
                    .0
            }
            Start::Board(board) | Start::Settled(board) => {
                Deal::check_size(board.rows(), board.columns())?;
                Grid::new(board)
            }
        };
        let supply = Supply::new(self.spawner(), grid.columns, seed).resuming(&self.level.resumed);
        Ok(Position { grid, supply, needed: None, halt: self.level.resumed.halt })
    }

    /// Plays rounds until one finds no run. In a game that has no runs, things only fall.
    pub(super) fn settle(&self, position: &mut Position) -> Result<Cascade> {
        if self.level.rules.game.profile().has_runs
            && !matches!(self.level.start, Start::Settled(_))
        {
            Ok(self.cascade(position, None, Some(Effort::Quick), None)?.cascade)
        } else {
            self.bring_to_rest(position).map(|()| Cascade::default())
        }
    }

    /// A board with no run has no round to make it fall, so it falls first.
    fn bring_to_rest(&self, position: &mut Position) -> Result<()> {
        if G::first_run(&position.grid).is_none() {
            self.fall(position, Some(Effort::Quick), &mut Tally::default())?;
        }
        self.cascade(position, None, Some(Effort::Quick), None).map(drop)
    }

    /// Plays a move and all that follows it. An illegal one changes nothing.
    pub(crate) fn play(
        &self,
        position: &mut Position,
        step: G::Move,
        watch: Option<Watcher>,
    ) -> Result<Effect> {
        if let Some(ending) = position.halt {
            let step: Move = step.into();
            return Err(Error::check(format!("{step} comes after the game's end: {ending}")));
        }
        let may_retry = self.chance == Chance::Real
            && self.watchdog().is_some_and(|watchdog| watchdog.remedy == Remedy::Bias);
        if !may_retry {
            return self.turn(position, step, Some(Effort::Quick), watch);
        }
        for effort in [Effort::Quick, Effort::Thorough] {
            let mut tried = position.clone();
            let effect = self.turn(&mut tried, step, Some(effort), None)?;
            if tried.halt == Some(Ending::WatchdogFailed) {
                continue;
            } else if watch.is_some() {
                return self.turn(position, step, Some(effort), watch);
            }
            *position = tried;
            return Ok(effect);
        }
        // A watchdog that fails leaves no trace of its tries, least of all points.
        self.turn(position, step, None, watch)
    }

    fn turn(
        &self,
        position: &mut Position,
        step: G::Move,
        bias: Option<Effort>,
        watch: Option<Watcher>,
    ) -> Result<Effect> {
        G::begin(&mut position.grid, step)?;
        let tally = self.cascade(position, Some(step), bias, watch)?;
        let scoring = self.level.rules.scoring;
        let (mut score, mut penalty) = (scoring.score(&tally.cascade)?, Score(0));
        if scoring.scores_the_end() && !G::has_moves(&position.grid, 1) {
            let census = position.grid.census();
            score = score.plus(scoring.bonus(census.is_empty()))?;
            penalty = scoring.penalty(census.into_values());
        }
        let progress = position.needed.unwrap_or(0).min(match self.level.goal {
            None => 0,
            Some(Goal::Score(_)) => score.0.saturating_sub(penalty.0),
            Some(Goal::Collect { .. }) => tally.of_wanted_colour,
            Some(Goal::ClearBlockers) => tally.blockers,
        });
        position.needed = position.needed.map(|needed| needed - progress);
        let rescued = self.conclude(position, false)? || tally.biased_refills > 0;
        Ok(Effect { cascade: tally.cascade, score, penalty, progress, rescued })
    }

    /// Plays rounds until one would crush nothing.
    fn cascade(
        &self,
        position: &mut Position,
        mut opening: Option<G::Move>,
        bias: Option<Effort>,
        mut watch: Option<Watcher>,
    ) -> Result<Tally> {
        let rules = &self.level.rules;
        let (mut tally, mut cleared, mut pacer) =
            (Tally::default(), Vec::new(), Pacer::new(self.limits));
        while opening.is_some() || G::first_run(&position.grid).is_some() {
            if tally.cascade.rounds == rules.max_rounds && self.spawner().is_random() {
                position.halt = Some(Ending::EndlessCascade);
                break;
            }
            pacer.spend(position.grid.pieces.len())?;
            let listed = watch.is_some().then_some(&mut cleared);
            let round = self.crush(&mut position.grid, opening.take(), &mut tally, listed);
            self.fall(position, bias, &mut tally)?;
            if let Some(watch) = &mut watch {
                watch(position, round, &cleared)?;
                cleared.clear();
            }
        }
        Ok(tally)
    }

    /// Removes all that the round marks at once. Nothing falls yet.
    fn crush(
        &self,
        grid: &mut Grid,
        opening: Option<G::Move>,
        tally: &mut Tally,
        mut cleared: Option<&mut Vec<Cell>>,
    ) -> Round {
        let wanted_colour = match self.level.goal {
            Some(Goal::Collect { colour, .. }) => Some(colour.number()),
            _ => None,
        };
        let marked = G::mark(grid, opening, &self.level.rules);
        let mut round = Round { chains: marked.chains, triples: marked.triples, candies: 0 };
        for place in grid.places() {
            let piece = grid.pieces[place];
            if !piece.has(CRUSHED) {
                continue;
            }
            round.candies += u64::from(piece.is_candy());
            tally.blockers += u64::from(piece.kind == Kind::Blocker);
            tally.of_wanted_colour += u64::from(Some(piece.colour) == wanted_colour);
            grid.pieces[place] = Piece::EMPTY;
            if let Some(cleared) = &mut cleared {
                cleared.push(grid.cell(place));
            }
        }
        for (place, special) in marked.made {
            grid.pieces[place] = special;
        }
        tally.cascade.add(round);
        round
    }

    fn fall(&self, position: &mut Position, bias: Option<Effort>, tally: &mut Tally) -> Result<()> {
        let (Position { grid, supply, .. }, spawner) = (position, self.spawner());
        grid.fall();
        match (self.watchdog(), bias) {
            (Some(Watchdog { remedy: Remedy::Bias, min_swaps }), Some(effort))
                if tally.biased_refills < MOST_BIASED_REFILLS =>
            {
                let bias =
                    watchdog::Bias { spawner, wanted: min_swaps, effort, limits: self.limits };
                tally.biased_refills += u64::from(bias.refill::<G>(grid, supply)?);
            }
            _ => supply.refill(spawner, grid),
        }
        G::close_up(grid);
        Ok(())
    }

    /// Ends the game if it is won or the watchdog cannot save it. Says whether it was shuffled.
    fn conclude(&self, position: &mut Position, is_start: bool) -> Result<bool> {
        if position.needed == Some(0) {
            position.halt = Some(Ending::Won);
        }
        let Some(Watchdog { remedy, min_swaps }) = self.watchdog() else { return Ok(false) };
        if position.halt.is_some() || G::has_moves(&position.grid, min_swaps) {
            return Ok(false);
        }
        let Position { grid, supply, .. } = position;
        let shuffled = (is_start || remedy == Remedy::Shuffle)
            && watchdog::shuffle::<G>(grid, min_swaps, &mut supply.rng, self.limits)?;
        if !shuffled {
            position.halt = Some(Ending::WatchdogFailed);
        }
        Ok(shuffled)
    }
}

/// Fails, naming the cell, if something would move before the first move.
fn require_rest<G: Mechanics>(grid: &Grid) -> Result<()> {
    let fault = (G::first_run(grid).map(|place| (place, "is part of a run")))
        .or_else(|| Some((grid.floating()?, "floats above an empty cell")))
        .or_else(|| G::misplaced(grid));
    let Some((place, fault)) = fault else { return Ok(()) };
    Err(Error::input(format!(
        "the candy at {} {fault}: settle the board before play, with --settle-first",
        grid.cell(place)
    )))
}

//! Moves and their cascades, in any game and under any rules.

use std::marker::PhantomData;

use super::deal;
use super::goals::{self, Tally};
use super::gravity::{Fall, Traffic};
use super::position::GridPosition;
use super::watchdog;
use crate::board::{Cell, Move, Part, PartTable};
use crate::engine::objective::Chance;
use crate::games::Mechanics;
use crate::games::bias::{Bias, Draw, Effort, Verdict};
use crate::games::grid::Grid;
use crate::games::supply::Supply;
use crate::games::watcher::{Cause, Change, Watcher};
use crate::limits::Pacer;
use crate::rules::{
    Cascade, Deal, Effect, Ending, GameState, Goal, Gravity, Level, Remedy, Score, Spawner, Start,
    Watchdog, not_at_rest,
};
use crate::{Limits, Result, Seed, Stop};

/// Plays a level of the game `G` on positions that it is given.
pub(super) struct Referee<'a, G> {
    level: &'a Level,
    chance: Chance,
    limits: &'a Limits,
    game: PhantomData<G>,
}

impl<'a, G: Mechanics> Referee<'a, G> {
    pub(super) fn new(level: &'a Level, chance: Chance, limits: &'a Limits) -> Self {
        Self { level, chance, limits, game: PhantomData }
    }

    fn spawner(&self) -> &'a Spawner {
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
    pub(super) fn start(&self, seed: Seed) -> Result<GridPosition> {
        let mut position = self.lay_out(seed)?;
        if position.halt.is_none() {
            if matches!(self.level.start, Start::Settled(_)) {
                self.bring_to_rest(&mut position)?;
            } else {
                self.require_rest(&position.grid)?;
            }
        }
        // Settling clears no jelly, as it scores no points.
        if let Some(jelly) = self.level.first_jelly() {
            position.lay(jelly);
        }
        if self.level.goal.is_some() {
            position.needed = self.level.needs_on(&position.board()).into();
        }
        position.note_win();
        self.conclude(&mut position, true)?;
        Ok(position)
    }

    /// The first board, dealt if it is random, before anything has moved.
    pub(super) fn lay_out(&self, seed: Seed) -> Result<GridPosition> {
        let grid = match &self.level.start {
            Start::Random(deal) => {
                deal::random_grid::<G>(&self.level.rules, deal, seed.for_board(), self.limits)?.0
            }
            Start::Board(board) | Start::Settled(board) => {
                Deal::check_size(board.rows(), board.columns())?;
                Grid::new(board)
            }
        };
        let supply = Supply::new(self.spawner(), grid.columns, seed).resuming(&self.level.resumed);
        let GameState { halt, entered, .. } = self.level.resumed;
        Ok(GridPosition { halt, entered: entered.unwrap_or(0), ..GridPosition::new(grid, supply) })
    }

    /// Plays rounds until one finds no run. In a game that has no runs, things only fall.
    pub(super) fn settle(&self, position: &mut GridPosition) -> Result<Cascade> {
        if self.level.rules.game.profile().has_runs
            && !matches!(self.level.start, Start::Settled(_))
        {
            Ok(self.cascade(position, None, Some(Effort::Quick), None)?.cascade)
        } else {
            self.bring_to_rest(position).map(|()| Cascade::default())
        }
    }

    /// A board with no run has no round to make it fall, so it falls first.
    fn bring_to_rest(&self, position: &mut GridPosition) -> Result<()> {
        if G::first_run(&position.grid).is_none() {
            self.fall(position, Some(Effort::Quick), &mut Tally::default())?;
        }
        self.cascade(position, None, Some(Effort::Quick), None).map(drop)
    }

    /// Plays a move and all that follows it. An illegal one changes nothing.
    pub(super) fn play(
        &self,
        position: &mut GridPosition,
        step: G::Move,
        watch: Option<Watcher>,
    ) -> Result<Effect> {
        if let Some(ending) = position.halt {
            return Err(ending.before(Into::<Move>::into(step)));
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
        position: &mut GridPosition,
        step: G::Move,
        bias: Option<Effort>,
        watch: Option<Watcher>,
    ) -> Result<Effect> {
        G::begin(&mut position.grid, step)?;
        let tally = self.cascade(position, Some(step), bias, watch)?;
        let scoring = self.level.rules.scoring;
        let (mut score, mut penalty) = (scoring.score(&tally.cascade)?, Score(0));
        if scoring.scores_the_end() && !G::has_moves(&position.grid, 1) {
            let colour_counts = position.grid.colour_counts();
            score = score.plus(scoring.bonus(colour_counts.is_empty()))?;
            penalty = scoring.penalty(colour_counts.into_values());
        }
        let progress =
            tally.credit(self.level, &mut position.needed, score.0.saturating_sub(penalty.0));
        position.note_win();
        let has_spread = self.spread(position, &tally);
        let rescued = self.conclude(position, has_spread)? || tally.biased_refills > 0;
        Ok(Effect { cascade: tally.cascade, score, penalty, progress, rescued })
    }

    /// Plays rounds until one would crush nothing.
    fn cascade(
        &self,
        position: &mut GridPosition,
        mut opening: Option<G::Move>,
        bias: Option<Effort>,
        mut watch: Option<Watcher>,
    ) -> Result<Tally> {
        let rules = &self.level.rules;
        let (mut tally, mut cleared, mut pacer) =
            (Tally::new(self.level), Vec::new(), Pacer::new(self.limits));
        while opening.is_some() || G::first_run(&position.grid).is_some() {
            if tally.cascade.rounds == rules.max_rounds && self.spawner().is_random() {
                position.halt = Some(Ending::EndlessCascade);
                break;
            }
            pacer.spend(position.grid.pieces.len())?;
            let marked = G::mark(&mut position.grid, opening.take(), rules);
            let made = marked.made.iter().map(|&(place, _)| position.grid.cell(place));
            let made: Vec<Cell> = made.filter(|_| watch.is_some()).collect();
            let round = tally.crush(position, marked, watch.is_some().then_some(&mut cleared));
            self.fall(position, bias, &mut tally)?;
            if let Some(watch) = &mut watch {
                let mut needed = position.needed.clone();
                tally.credit(self.level, &mut needed, 0);
                watch(&Change {
                    cause: Cause::Round(round),
                    cleared: &cleared,
                    made: &made,
                    needed: &needed,
                    snapshot: &|board| *board = position.board(),
                })?;
                cleared.clear();
            }
        }
        Ok(tally)
    }

    fn fall(
        &self,
        position: &mut GridPosition,
        bias: Option<Effort>,
        tally: &mut Tally,
    ) -> Result<()> {
        let (GridPosition { grid, supply, entered, .. }, spawner) = (position, self.spawner());
        let fall = Fall {
            refills: !matches!(spawner, Spawner::None),
            has_ingredient: *entered < self.level.ingredients,
            ..self.bare_fall()
        };
        fall.drop(grid);
        let (traffic, is_biased) = match (self.watchdog(), bias) {
            (Some(Watchdog { remedy: Remedy::Bias, min_swaps }), Some(effort))
                if tally.biased_refills < Watchdog::MOST_BIASED_REFILLS =>
            {
                let bias = Bias { spawner, effort, cells: grid.pieces.len(), limits: self.limits };
                let ((filled, traffic), is_biased) =
                    bias.refill(supply, |draw| Self::try_refill(grid, fall, draw, min_swaps))?;
                *grid = filled;
                (traffic, is_biased)
            }
            _ => (fall.fill(grid, |column| supply.draw(spawner, column))?, false),
        };
        G::close_up(grid);
        *entered += u16::from(traffic.has_entered);
        tally.left += traffic.left;
        tally.biased_refills += u64::from(is_biased);
        Ok(())
    }

    /// A copy of `unfilled`, refilled, and whether that leaves the `wanted` moves.
    fn try_refill(
        unfilled: &Grid,
        fall: Fall,
        draw: Draw,
        wanted: usize,
    ) -> Result<((Grid, Traffic), Verdict), Stop> {
        let mut grid = unfilled.clone();
        let traffic = fall.fill(&mut grid, draw)?;
        let is_old =
            |&place: &usize| unfilled.pieces[place].colour != 0 && G::is_in_run(&grid, place);
        let verdict = match G::first_run(&grid) {
            Some(_) => Verdict::Runs(grid.places().filter(is_old).count()),
            None if G::has_moves(&grid, wanted) => Verdict::EnoughMoves,
            None => Verdict::TooFewMoves,
        };
        Ok(((grid, traffic), verdict))
    }

    /// How tiles fall where nothing comes in.
    fn bare_fall(&self) -> Fall<'a> {
        let (gravity, lattice) =
            (self.level.rules.gravity, self.level.rules.game.profile().lattice);
        Fall { gravity, lattice, refills: false, has_ingredient: false, limits: self.limits }
    }

    /// Lets each part that spreads from itself do so, unless it lost a layer. Says whether any did.
    fn spread(&self, position: &mut GridPosition, tally: &Tally) -> bool {
        let GridPosition { grid, supply, needed, halt, .. } = position;
        let may_spread =
            halt.is_none() && self.chance != Chance::None && !self.level.start.board().is_plain();
        let is_due = |part: &Part| part.spreads == Some(part.code) && !tally.has_worn(part);
        let mut has_spread = false;
        for part in Part::BUILT_IN.into_iter().filter(|part| may_spread && is_due(part)) {
            if goals::spread::<G>(grid, part, &mut supply.rng) {
                has_spread = true;
                for (goal, needed) in self.level.goals().zip(&mut *needed) {
                    *needed += u64::from(goal == Goal::Clear(part));
                }
            }
        }
        has_spread
    }

    /// Ends the game if the watchdog cannot save it, and says whether it was shuffled. Where it is
    /// too late to choose a refill, a watchdog of either kind shuffles.
    fn conclude(&self, position: &mut GridPosition, is_past_refills: bool) -> Result<bool> {
        let Some(Watchdog { remedy, min_swaps }) = self.watchdog() else { return Ok(false) };
        if position.halt.is_some() || G::has_moves(&position.grid, min_swaps) {
            return Ok(false);
        }
        let GridPosition { grid, supply, .. } = position;
        // A shuffle that fails draws nothing, however long it tried.
        let mut rng = supply.rng.clone();
        let shuffled = (is_past_refills || remedy == Remedy::Shuffle)
            && watchdog::shuffle::<G>(grid, min_swaps, &mut rng, self.limits)?;
        if shuffled {
            supply.rng = rng;
        } else {
            position.halt = Some(Ending::WatchdogFailed);
        }
        Ok(shuffled)
    }

    /// Fails, naming the cell, if something would move before the first move.
    fn require_rest(&self, grid: &Grid) -> Result<()> {
        let gravity = self.level.rules.gravity;
        let mut fault = (G::first_run(grid).map(|place| (place, "is part of a run")))
            .or_else(|| {
                Some((
                    grid.floating().filter(|_| gravity == Gravity::Past)?,
                    "floats above an empty cell",
                ))
            })
            .or_else(|| G::misplaced(grid));
        if !self.level.start.board().is_plain() || gravity != Gravity::Past {
            let (fall, mut moved) = (self.bare_fall(), grid.clone());
            fall.drop(&mut moved);
            fall.fill(&mut moved, |_| None)?;
            let has_moved = |&place: &usize| {
                grid.pieces[place].is_loose() && grid.pieces[place] != moved.pieces[place]
            };
            fault = fault.or(grid
                .places()
                .rev()
                .find(has_moved)
                .map(|place| (place, "would fall, slide or leave")));
        }
        let Some((place, fault)) = fault else { return Ok(()) };
        let tile = grid.pieces[place].tile(PartTable::BUILT_IN);
        let may_be_colour = tile.candy().is_some() && G::first_run(grid).is_none();
        Err(not_at_rest(&tile.noun(), grid.cell(place), fault, may_be_colour))
    }
}

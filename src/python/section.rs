//! Some of a vector environment's games, which one thread steps at a time.

use std::sync::Arc;

use pyo3::prelude::*;

use super::arrays::{Frames, Results};
use super::shape::{most_moves, saturated};
use super::teams::{Acted, Levels, Team};
use crate::engine::Reward;
use crate::rules::Ending;
use crate::{Result, Seed};

/// Which games an environment is to play, and the one that it is in. This is all that a pickle
/// needs, and Python's single environment has the same fields.
#[derive(Clone, Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Record {
    /// The seed of the run, and how many of its games have begun.
    pub(super) run: u64,
    pub(super) begun: u64,
    /// The level of the games to come, unless each is to draw one.
    pub(super) chosen: Option<usize>,
    pub(super) seed: u64,
    pub(super) level: usize,
    /// Illegal ones too.
    pub(super) actions: Vec<u32>,
}

/// The seed of a run's game, and the level that it draws.
#[pyfunction]
pub(super) fn episode(run: u64, number: u64, levels: usize) -> (u64, usize) {
    let seed = Seed(run).child(number);
    (seed.0, if levels > 1 { seed.named("level").rng().below(levels) } else { 0 })
}

#[derive(Clone, Default)]
pub(super) struct Seat {
    pub(super) record: Record,
    moves_left: u64,
    /// These are as of the last showing.
    needed: u64,
    pub(super) is_over: bool,
}

/// What an environment is to do.
pub(super) enum Order {
    Wait,
    Reset,
    Act(u32),
}

pub(super) struct Section {
    levels: Arc<Levels>,
    max_steps: usize,
    team: Box<dyn Team>,
    pub(super) seats: Vec<Seat>,
    actions: Vec<Option<u32>>,
    acted: Vec<Acted>,
    endings: Vec<Option<Ending>>,
}

impl Section {
    /// Its games have yet to begin.
    pub(super) fn new(levels: &Arc<Levels>, games: usize, max_steps: usize) -> Self {
        Self {
            levels: levels.clone(),
            max_steps,
            team: levels.team(),
            seats: vec![Seat::default(); games],
            actions: vec![None; games],
            acted: vec![Acted::NoMove; games],
            endings: vec![None; games],
        }
    }

    /// Carries out each game's order, and shows them all.
    pub(super) fn step(
        &mut self,
        order: impl Fn(usize, &Seat) -> Order,
        frames: &mut Frames,
        results: &mut Results,
    ) -> Result<()> {
        for game in 0..self.seats.len() {
            let seat = &mut self.seats[game];
            self.actions[game] = None;
            match order(game, seat) {
                Order::Wait => {}
                Order::Reset => {
                    let record = &mut seat.record;
                    let (seed, drawn) = episode(record.run, record.begun, self.levels.tasks.len());
                    (record.seed, record.level) = (seed, record.chosen.unwrap_or(drawn));
                    record.begun += 1;
                    record.actions.clear();
                    self.start(game)?;
                }
                Order::Act(action) => {
                    seat.record.actions.push(action);
                    self.actions[game] = Some(action);
                }
            }
        }
        self.team.act(&self.actions, &mut self.acted)?;
        frames.clear();
        results.clear();
        self.team.show(frames, &mut results.mask, &mut self.endings);
        self.report(frames, results);
        Ok(())
    }

    /// Plays each game from its start to where its record stands.
    pub(super) fn replay(&mut self) -> Result<()> {
        (0..self.seats.len()).try_for_each(|game| self.start(game))?;
        for step in 0..self.seats.iter().map(|seat| seat.record.actions.len()).max().unwrap_or(0) {
            for (action, seat) in self.actions.iter_mut().zip(&self.seats) {
                *action = seat.record.actions.get(step).copied();
            }
            self.team.act(&self.actions, &mut self.acted)?;
            self.seats.iter_mut().zip(&self.acted).for_each(|(seat, acted)| seat.count(acted));
        }
        Ok(())
    }

    fn start(&mut self, game: usize) -> Result<()> {
        let Seat { record, moves_left, .. } = &mut self.seats[game];
        *moves_left = most_moves(self.levels.tasks[record.level].game.level());
        self.team.start(game, record.level, Seed(record.seed))
    }

    fn report(&mut self, frames: &mut Frames, results: &mut Results) {
        let games = self.seats.len();
        let (acted, endings, tasks) =
            (&self.acted[..games], &self.endings[..games], &self.levels.tasks[..]);
        let (rewards, illegal) =
            (&mut results.rewards.values[..games], &mut results.illegal.values[..games]);
        let (moves_left, levels) =
            (&mut frames.moves_left.values[..games], &mut results.levels.values[..games]);
        for (game, seat) in self.seats.iter_mut().enumerate() {
            let (acted, own) = (&acted[game], endings[game]);
            let (task, steps) = (&tasks[seat.record.level], seat.record.actions.len());
            let before = seat.needed;
            if task.reward == Reward::Progress {
                let needs = frames.needed.of(game).iter().map(|&need| need as u64);
                seat.needed = needs.fold(0, u64::saturating_add);
            }
            if let &Acted::Moved(score) = acted {
                rewards[game] =
                    task.reward.of(score, [before, seat.needed], own == Some(Ending::Won));
            }
            seat.count(acted);
            (moves_left[game], levels[game]) =
                (saturated(seat.moves_left), seat.record.level as i64);
            (illegal[game], seat.is_over) = (matches!(acted, Acted::Illegal), false);
            let (is_at_limit, is_cut) = (seat.moves_left == 0, steps >= self.max_steps);
            // A game that is dealt with no legal move ends in the step after, as no reset can end one.
            if steps == 0 || !(own.is_some() || is_at_limit || is_cut) {
                continue;
            }
            let is_out = is_at_limit && task.game.level().swaps.is_some();
            let terminated = own.is_some() || is_out;
            seat.is_over = true;
            results.terminated.values[game] = terminated;
            results.truncated.values[game] = is_cut || !terminated;
            if own.is_some() || is_at_limit {
                results.endings.values[game] = 1 + Ending::of_game(own, is_out) as u8;
            }
            if terminated {
                results.mask.of(game).fill(0);
            }
        }
    }
}

impl Seat {
    fn count(&mut self, acted: &Acted) {
        self.moves_left = self.moves_left.saturating_sub((!matches!(acted, Acted::NoMove)).into());
    }
}

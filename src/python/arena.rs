//! The games of a vector environment.

use std::sync::Arc;

use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::{Observations, StepResults};
use super::crew::Crew;
use super::level::PyLevel;
use super::section::{Order, Record, Seat, Section};
use super::shape::Shape;
use super::task::Task;
use super::teams::Levels;
use crate::{Error, Result};

/// This keeps an arena's positions and observations within a few gigabytes.
const MOST_ACTIONS: usize = 1 << 26;
const MOST_GAMES: usize = 1 << 20;
/// What a section of so many games shows fits a core's cache.
const LONGEST_SECTION: usize = 1024;
/// With so many sections for each thread, one that wakes late holds up little.
const SECTIONS_A_THREAD: usize = 4;

/// The observations, and all else that a step tells.
type Shown<'py> = (Bound<'py, PyDict>, Bound<'py, PyDict>);

#[pyclass(module = "match3_lab._native")]
pub(super) struct Arena {
    shape: Shape,
    levels: usize,
    crew: Crew,
    sections: Vec<Section>,
    /// Not before the first reset, or after an error.
    #[pyo3(get)]
    is_ready: bool,
}

#[pymethods]
impl Arena {
    /// The `levels` share one shape, and each has its reward.
    #[new]
    fn new(
        levels: Vec<(PyRef<PyLevel>, String)>,
        games: usize,
        threads: usize,
        max_steps: Option<usize>,
    ) -> Result<Self> {
        let tasks: Result<Vec<_>> =
            levels.iter().map(|(level, reward)| Task::new(level, reward)).collect();
        let levels = Arc::new(Levels::new(tasks?));
        let shape = levels.tasks[0].observer.shape.clone();
        let most = (MOST_ACTIONS / shape.actions).min(MOST_GAMES);
        if !(1..=most).contains(&games) {
            return Err(Error::input(format!("num_envs must be from 1 to {most}, not {games}")));
        }
        let shares = if threads == 1 { 1 } else { threads * SECTIONS_A_THREAD };
        let length = games.div_ceil(shares).next_multiple_of(8).min(LONGEST_SECTION);
        let section = |first| {
            Section::new(&levels, length.min(games - first), max_steps.unwrap_or(usize::MAX))
        };
        let sections: Vec<_> = (0..games).step_by(length).map(section).collect();
        let crew = Crew::new(threads.min(sections.len()));
        Ok(Self { shape, levels: levels.tasks.len(), crew, sections, is_ready: false })
    }

    /// Begins the next game in each environment of the `mask`, or the first of its new run. The two
    /// lists may be empty. A level that is `chosen` holds until another, or a new run.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        mask: PyReadonlyArray1<bool>,
        runs: Vec<Option<u64>>,
        chosen: Vec<Option<usize>>,
    ) -> PyResult<Shown<'py>> {
        let mask = mask.as_array().to_vec();
        for (game, Seat { record, .. }) in self.seats_mut().enumerate().filter(|it| mask[it.0]) {
            if let Some(&Some(run)) = runs.get(game) {
                (record.run, record.begun, record.chosen) = (run, 0, None);
            }
            record.chosen = chosen.get(game).copied().unwrap_or(record.chosen);
        }
        self.advance(py, |game, _| if mask[game] { Order::Reset } else { Order::Wait })
    }

    /// A game that is over ignores its action, and is reset.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<Shown<'py>> {
        // The copy is safe from other Python threads.
        let (actions, count) = (actions.to_vec()?, self.shape.actions as i64);
        let is_out = |action: &i64| !(0..count).contains(action);
        if actions.iter().fold(false, |any, action| any | is_out(action)) {
            let mut asked = self.seats_mut().zip(&actions).enumerate();
            if let Some((game, (_, action))) = asked.find(|(_, it)| !it.0.is_over && is_out(it.1)) {
                let last = count - 1;
                Err(Error::input(format!(
                    "actions[{game}] must be from 0 to {last}, not {action}"
                )))?;
            }
        }
        self.advance(
            py,
            |game, seat| {
                if seat.is_over { Order::Reset } else { Order::Act(actions[game] as u32) }
            },
        )
    }

    fn records(&mut self) -> Vec<Record> {
        self.seats_mut().map(|seat| seat.record.clone()).collect()
    }

    /// Puts the games where their `records` stand, and shows them.
    fn restore<'py>(&mut self, py: Python<'py>, records: Vec<Record>) -> PyResult<Shown<'py>> {
        let is_sound = |record: &Record| {
            record.level.max(record.chosen.unwrap_or(0)) < self.levels
                && record.actions.iter().all(|&action| (action as usize) < self.shape.actions)
        };
        if !records.iter().all(is_sound) {
            return Err(
                Error::input("a saved environment has a level or action out of range").into()
            );
        }
        self.seats_mut().zip(records).for_each(|(seat, record)| seat.record = record);
        let Self { crew, sections, is_ready, .. } = self;
        *is_ready = false;
        py.detach(|| crew.share(sections.iter_mut().collect(), Section::replay))?;
        self.advance(py, |_, _| Order::Wait)
    }
}

impl Arena {
    fn seats_mut(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.sections.iter_mut().flat_map(|section| &mut section.seats)
    }

    fn advance<'py>(
        &mut self,
        py: Python<'py>,
        order: impl Fn(usize, &Seat) -> Order + Sync,
    ) -> PyResult<Shown<'py>> {
        let Self { shape, crew, sections, is_ready, .. } = self;
        let games = Some(sections.iter().map(|section| section.seats.len()).sum());
        let mut seen = Observations::new(py, shape, games)?;
        let mut told = StepResults::new(py, shape, games)?;
        let (mut frames, mut results, mut next) = (seen.rows(), told.rows(), 0);
        let jobs = sections.iter_mut().map(|section| {
            let (first, length) = (next, section.seats.len());
            next += length;
            (section, first, frames.take(length), results.take(length))
        });
        let jobs = jobs.collect();
        let done = py.detach(|| {
            crew.share(jobs, |(section, first, mut frames, mut results)| {
                section.step(|game, seat| order(first + game, seat), &mut frames, &mut results)
            })
        });
        *is_ready = done.is_ok();
        Ok(done.map(|()| (seen.dict, told.dict))?)
    }
}

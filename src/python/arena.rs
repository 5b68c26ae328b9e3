//! The games of a vector environment. One that has ended begins anew in the next step.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::ThreadPool;

use super::frames::{Frames, Shape};
use super::level::PyLevel;
use super::teams::{Acted, Team, team_for};
use super::work;
use crate::engine::Game;
use crate::rules::Ending;
use crate::{Error, Result, Seed, parallel};

/// This keeps an arena's positions and observations within a few gigabytes.
const MOST_ACTIONS: usize = 1 << 26;
const MOST_GAMES: usize = 1 << 20;

#[pyclass(module = "match3_lab._native")]
pub(super) struct Arena {
    game: Game,
    shape: Shape,
    games: usize,
    pool: Option<ThreadPool>,
    /// One for each thread. There are none before the first reset, or after an error.
    sections: Vec<Section>,
}

/// The games of one thread.
struct Section {
    team: Box<dyn Team>,
    seats: Vec<Seat>,
}

/// Where the games of one run are played, one after another.
struct Seat {
    run: Seed,
    begun: u64,
    moves_left: i64,
    is_over: bool,
}

/// All that a step tells of some games.
struct Report {
    frames: Frames,
    moves_left: Vec<i64>,
    rewards: Vec<f64>,
    illegal: Vec<bool>,
    /// Places in [`Ending::ALL`], counted from 1. A game that goes on has 0.
    endings: Vec<u8>,
}

#[pymethods]
impl Arena {
    #[new]
    fn new(level: &PyLevel, games: usize, threads: usize) -> Result<Self> {
        let shape = Shape::of(level.game.level())?;
        let most = (MOST_ACTIONS / shape.actions).min(MOST_GAMES);
        if !(1..=most).contains(&games) {
            return Err(Error::input(format!("num_envs must be from 1 to {most}, not {games}")));
        }
        let pool = (threads > 1).then(|| work::pool(threads.min(games))).transpose()?;
        Ok(Self { game: level.game.clone(), shape, games, pool, sections: Vec::new() })
    }

    /// Begins a game in every seat: the first of the run with its seed, or else the next of its own.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        runs: Vec<Option<u64>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        if self.sections.is_empty() {
            let threads = self.pool.as_ref().map_or(1, ThreadPool::current_num_threads);
            let section = |runs: &[_]| Section {
                team: team_for(&self.game),
                seats: runs.iter().map(|_| Seat::of(Seed::default())).collect(),
            };
            self.sections = runs.chunks(self.games.div_ceil(threads)).map(section).collect();
        }
        for (seat, run) in self.sections.iter_mut().flat_map(|it| &mut it.seats).zip(runs) {
            match run {
                Some(run) => *seat = Seat::of(Seed(run)),
                None => seat.is_over = true,
            }
        }
        self.advance(py, &vec![0; self.games])
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        // The copy is safe from other Python threads.
        let (actions, count) = (actions.as_array().to_vec(), self.shape.actions as i64);
        if let Some(game) = actions.iter().position(|action| !(0..count).contains(action)) {
            let (last, action) = (count - 1, actions[game]);
            Err(Error::input(format!("actions[{game}] must be from 0 to {last}, not {action}")))?;
        }
        self.advance(py, &actions)
    }

    #[getter]
    fn is_ready(&self) -> bool {
        !self.sections.is_empty()
    }
}

impl Arena {
    fn advance<'py>(&mut self, py: Python<'py>, actions: &[i64]) -> PyResult<Bound<'py, PyDict>> {
        let Self { shape, pool, sections, games, .. } = self;
        let Some(first) = sections.first().filter(|_| actions.len() == *games) else {
            return Err(Error::check("the games must be reset, and each be given an action").into());
        };
        let share = first.seats.len();
        let jobs = sections.iter_mut().zip(actions.chunks(share));
        let step = |(section, actions): (&mut Section, _)| section.step(shape, actions);
        let report = py.detach(|| -> Result<_> {
            let reports = match pool {
                Some(pool) => pool.install(|| parallel::map(jobs, step)),
                None => jobs.map(step).collect(),
            };
            reports.into_iter().reduce(|all, more| Ok(all?.followed_by(more?))).transpose()
        });
        let report = report.inspect_err(|_| sections.clear())?.expect("there is a section");
        let arrays = report.frames.into_dict(py)?;
        arrays.set_item("moves_left", report.moves_left.into_pyarray(py))?;
        arrays.set_item("rewards", report.rewards.into_pyarray(py))?;
        arrays.set_item("illegal", report.illegal.into_pyarray(py))?;
        arrays.set_item("endings", report.endings.into_pyarray(py))?;
        Ok(arrays)
    }
}

impl Seat {
    fn of(run: Seed) -> Self {
        Self { run, begun: 0, moves_left: 0, is_over: true }
    }
}

impl Section {
    fn step(&mut self, shape: &Shape, actions: &[i64]) -> Result<Report> {
        let (Self { team, seats }, games) = (self, actions.len());
        let mut report = Report {
            frames: Frames::blank(shape, games),
            moves_left: vec![0; games],
            rewards: vec![0.0; games],
            illegal: vec![false; games],
            endings: vec![0; games],
        };
        if seats.iter().any(|seat| !seat.is_over) {
            let wanted =
                |(seat, &action): (&Seat, &i64)| (!seat.is_over).then_some(action as usize);
            let actions: Vec<_> = seats.iter().zip(actions).map(wanted).collect();
            team.act(&actions, &mut |game, acted| {
                match acted {
                    Acted::NoMove => return,
                    Acted::Illegal => report.illegal[game] = true,
                    Acted::Moved(effect) => {
                        report.rewards[game] = effect.score.0 as f64 - effect.penalty.0 as f64
                    }
                }
                seats[game].moves_left -= 1;
            })?;
        }
        for (game, seat) in seats.iter_mut().enumerate() {
            if seat.is_over {
                team.start(game, seat.run.child(seat.begun))?;
                (seat.begun, seat.moves_left) = (seat.begun + 1, shape.moves);
            }
            let mut frame = report.frames.of_game(shape, game);
            let (halt, is_at_limit) = (team.show(game, &mut frame), seat.moves_left == 0);
            // A game that is dealt with no legal move ends in the step after, as no reset can end one.
            seat.is_over = !seat.is_over && (halt.is_some() || is_at_limit);
            if seat.is_over {
                report.endings[game] = 1 + Ending::of_game(halt, is_at_limit) as u8;
                frame.mask.fill(false);
            }
            report.moves_left[game] = seat.moves_left;
        }
        Ok(report)
    }
}

impl Report {
    fn followed_by(mut self, later: Self) -> Self {
        self.frames.append(later.frames);
        self.moves_left.extend(later.moves_left);
        self.rewards.extend(later.rewards);
        self.illegal.extend(later.illegal);
        self.endings.extend(later.endings);
        self
    }
}

//! One game in progress.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::Observations;
use super::errors::blame_caller;
use super::evaluation::ValueFunction;
use super::level::{PyLevel, colours_of};
use super::picture::PyPicture;
use super::request::for_evaluation;
use super::shape::{most_moves, saturated};
use super::task::{Afterstates, Task};
use super::teams::Acted;
use super::work::Allowance;
use crate::board::{BoardFile, Cell, Move};
use crate::engine::{Controller, Playable, Session};
use crate::play::Outcome;
use crate::render::Picture;
use crate::rules::{Effect, Ending};
use crate::search::Request;
use crate::{Error, Limits, Result, Seed};

pub(super) type Cells = Vec<(usize, usize)>;
/// A move's score, chains, candies, rounds, progress, and whether the watchdog stepped in.
type Did = (i128, u64, u64, u64, u64, bool);
/// A game's seed, ending, score and moves, and the other counts that `play` writes for it.
pub(super) type Row = (u64, &'static str, i128, u64, [u64; 7]);

#[pyclass(name = "Game", module = "match3_lab._native")]
pub(super) struct PyGame {
    level: Py<PyLevel>,
    controller: Controller,
    history: Vec<Move>,
    outcome: Outcome,
    /// The moves that an environment has taken for illegal actions.
    #[pyo3(get)]
    wasted: u64,
}

#[pymethods]
impl PyGame {
    #[new]
    fn new(py: Python, level: Py<PyLevel>, seed: u64, number: Option<u64>) -> Result<Self> {
        let seed = number.map_or(Seed(seed), |number| Seed(seed).child(number));
        let rules = level.get().game.clone();
        let session = py.detach(|| Session::new(rules, seed, Limits::none()))?;
        let controller = Controller::padded(session, level.get().size());
        Ok(Self { level, controller, history: Vec::new(), outcome: Outcome::UNPLAYED, wasted: 0 })
    }

    fn copy(&self, py: Python) -> Self {
        let (controller, history) = (self.controller.clone(), self.history.clone());
        Self { level: self.level.clone_ref(py), controller, history, ..*self }
    }

    fn determinize(&mut self, seed: u64) {
        self.controller.session_mut().determinize(Seed(seed).named("determinize"));
    }

    fn waste(&mut self, moves: u64) {
        let session = self.controller.session_mut();
        session.set_moves_left(session.moves_left().map(|left| left.saturating_sub(moves)));
        self.wasted += moves;
    }

    fn moves_left(&self) -> Option<u64> {
        self.session().moves_left()
    }

    /// With no limit, these count down from one that stands in for it.
    pub(super) fn observed_moves_left(&self) -> u64 {
        most_moves(self.session().level()).saturating_sub(self.played() + self.wasted)
    }

    pub(super) fn played(&self) -> u64 {
        self.outcome.swaps
    }

    fn needed(&self) -> u64 {
        self.session().needed().unwrap_or(0)
    }

    fn colours<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u16>> {
        colours_of(py, &self.controller.board())
    }

    fn tiles<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u8>> {
        let board = self.controller.board();
        let code_at = |(row, column)| board.get(Cell::new(row, column)).code();
        Array2::from_shape_fn((board.rows(), board.columns()), code_at).into_pyarray(py)
    }

    fn text(&self) -> String {
        self.controller.board().to_string()
    }

    /// All but the board, as JSON.
    fn state(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.session().state())?)
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let observer = self.level().observer()?;
        let mut arrays = Observations::new(py, &observer.shape, None)?;
        let mut frames = arrays.rows();
        frames.clear();
        observer.show_game(&mut frames, 0, &self.controller);
        frames.moves_left.values.fill(saturated(self.observed_moves_left()));
        Ok(arrays.dict)
    }

    fn afterstates<'py>(&self, py: Python<'py>, reward: &str) -> PyResult<Afterstates<'py>> {
        Task::new(self.level(), reward)?.afterstates(
            py,
            &self.controller,
            &self.every_move()?,
            self.observed_moves_left(),
        )
    }

    fn ending(&self) -> Option<&'static str> {
        self.session().ending().map(Ending::name)
    }

    /// The ending is that of a game which stops here.
    fn row(&self) -> Row {
        row(
            self.session().seed(),
            &Outcome {
                ending: self.session().ending().unwrap_or(Ending::OutOfSwaps),
                ..self.outcome
            },
        )
    }

    fn history(&self) -> Vec<Cells> {
        self.history.iter().map(cells_of).collect()
    }

    fn path(&self) -> Cells {
        self.controller.path().iter().map(|cell| (cell.row, cell.column)).collect()
    }

    fn moves(&self) -> Result<Vec<Cells>> {
        Ok(self.every_move()?.iter().map(cells_of).collect())
    }

    fn actions(&self) -> usize {
        self.controller.actions()
    }

    fn legal_actions(&self) -> Vec<usize> {
        self.controller.legal()
    }

    fn play(&mut self, py: Python, cells: Cells) -> Result<Did> {
        let step = move_of(cells)?;
        py.detach(|| self.make(step)).map(did).map_err(blame_caller)
    }

    /// Says whether the action was legal, and what its move did if that is now whole.
    fn act(&mut self, py: Python, action: usize) -> Result<(bool, Option<Did>)> {
        let act = || match self.controller.choose(action)? {
            Some(step) => self.make(step).map(Some),
            None => Ok(None),
        };
        Ok(match Acted::of(py.detach(act))? {
            Acted::Illegal => (false, None),
            Acted::NoMove => (true, None),
            Acted::Moved(effect) => (true, Some(did(effect))),
        })
    }

    fn preview(&self, cells: Cells) -> Result<Did> {
        self.session()
            .preview(&move_of(cells)?, None, Limits::none())
            .map(did)
            .map_err(blame_caller)
    }

    /// The report of `match3 search --json`.
    fn search(
        &self,
        py: Python,
        mut request: Request,
        function: Option<ValueFunction>,
        allowance: Allowance,
    ) -> PyResult<String> {
        fn report(
            session: &Session<impl Playable>,
            of: &Request,
            limits: &Limits,
        ) -> Result<String> {
            Ok(session.search(of, limits)?.to_json().to_string())
        }
        let session = self.session();
        // What a board file asks is asked of its first position.
        if self.history.is_empty() {
            request = request.with_defaults(&self.level().header, session)?;
        }
        let Some(function) = function else {
            return allowance.spend(py, |limits| report(session, &request, limits));
        };
        let request = for_evaluation(request, session.game().has_chance())?;
        function.serve(py, self.level(), allowance, |proxy, limits| {
            report(&session.clone().evaluated(proxy), &request, limits)
        })
    }

    fn picture(&self) -> PyPicture {
        let session = self.session();
        let picture = Picture::new(BoardFile::new(self.controller.board()));
        PyPicture(picture.of_position(&session.level().rules, session.state()))
    }
}

impl PyGame {
    pub(super) fn session(&self) -> &Session {
        self.controller.session()
    }

    pub(super) fn level(&self) -> &PyLevel {
        self.level.get()
    }

    fn every_move(&self) -> Result<Vec<Move>> {
        let too_many =
            || Error::input("there are too many paths to list: lower steps, or use act()");
        self.session().every_move().ok_or_else(too_many)
    }

    fn make(&mut self, step: Move) -> Result<Effect> {
        let effect = self.controller.play(&step)?;
        self.history.push(step);
        self.outcome.add(&effect).map(|()| effect)
    }
}

pub(super) fn row(seed: Seed, outcome: &Outcome) -> Row {
    (seed.0, outcome.ending.name(), outcome.net().0, outcome.swaps, outcome.counts())
}

pub(super) fn cells_of(step: &Move) -> Cells {
    step.cells().iter().map(|cell| (cell.row, cell.column)).collect()
}

fn move_of(cells: Cells) -> Result<Move> {
    if cells.is_empty() {
        return Err(Error::input("a move needs at least one cell"));
    }
    Ok(Move::through(cells.into_iter().map(|(row, column)| Cell::new(row, column))))
}

fn did(effect: Effect) -> Did {
    let Effect { cascade, progress, rescued, .. } = effect;
    (effect.net().0, cascade.chains, cascade.candies, cascade.rounds, progress, rescued)
}

//! One game in progress.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::errors::blame_caller;
use super::frames::{Frames, Shape};
use super::level::{PyLevel, Row, colours_of, row};
use super::picture::PyPicture;
use super::teams::Acted;
use super::work::Allowance;
use crate::board::{BoardFile, Cell, Move};
use crate::engine::{Controller, Session};
use crate::play::Outcome;
use crate::render::Picture;
use crate::rules::{Effect, Ending};
use crate::search::Request;
use crate::{Error, Limits, Result, Seed};

type Cells = Vec<(usize, usize)>;
/// A move's score, chains, candies, rounds, progress, and whether the watchdog stepped in.
type Did = (i128, u64, u64, u64, u64, bool);
#[pyclass(name = "Game", module = "match3_lab._native")]
pub(super) struct PyGame {
    level: Py<PyLevel>,
    controller: Controller,
    history: Vec<Move>,
    outcome: Outcome,
}

#[pymethods]
impl PyGame {
    #[new]
    fn new(py: Python, level: Py<PyLevel>, seed: u64, number: Option<u64>) -> Result<Self> {
        let seed = number.map_or(Seed(seed), |number| Seed(seed).child(number));
        let rules = level.get().game.clone();
        let session = py.detach(|| Session::new(rules, seed, Limits::none()))?;
        let controller = Controller::new(session);
        Ok(Self { level, controller, history: Vec::new(), outcome: Outcome::UNPLAYED })
    }

    fn copy(&self, py: Python) -> Self {
        let (controller, history) = (self.controller.clone(), self.history.clone());
        Self { level: self.level.clone_ref(py), controller, history, ..*self }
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
        let shape = Shape::of(self.session().level())?;
        let mut frames = Frames::blank(&shape, 1);
        frames.of_game(&shape, 0).show(&self.controller);
        frames.into_dict(py)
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
        let too_many =
            || Error::input("there are too many paths to list: lower steps, or use act()");
        Ok(self.session().every_move().ok_or_else(too_many)?.iter().map(cells_of).collect())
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
    fn search(&self, py: Python, mut request: Request, allowance: Allowance) -> PyResult<String> {
        // What a board file asks is asked of its first position.
        if self.history.is_empty() {
            request = request.with_defaults(&self.level.get().header, self.session())?;
        }
        allowance
            .spend(py, |limits| Ok(self.session().search(&request, limits)?.to_json().to_string()))
    }

    fn picture(&self) -> PyPicture {
        let session = self.session();
        let picture = Picture::new(BoardFile::new(self.controller.board()));
        PyPicture(picture.of_position(&session.level().rules, session.state()))
    }
}

impl PyGame {
    fn session(&self) -> &Session {
        self.controller.session()
    }

    fn make(&mut self, step: Move) -> Result<Effect> {
        let effect = self.controller.play(&step)?;
        self.history.push(step);
        self.outcome.add(&effect).map(|()| effect)
    }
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

//! One game in progress.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::errors::blame_caller;
use super::frames::{Frames, Shape, code};
use super::level::{PyLevel, colours_of};
use super::picture::PyPicture;
use super::teams::Acted;
use super::work::Allowance;
use crate::board::{BoardFile, Cell, Move};
use crate::cli::inquiry::{Inquiry, Method};
use crate::engine::{Controller, Session, Task};
use crate::play::Outcome;
use crate::render::Picture;
use crate::rules::{Effect, Ending, Score};
use crate::{Error, Limits, Result, Seed};

type Cells = Vec<(usize, usize)>;
/// A move's score, chains, candies, rounds, progress, and whether the watchdog stepped in.
type Did = (i128, u64, u64, u64, u64, bool);
/// A game's seed, its ending, its score, and the counts that `play` writes for it.
pub(super) type Row = (u64, &'static str, i128, [u64; 8]);

pub(super) fn row(seed: Seed, outcome: &Outcome) -> Row {
    let Outcome { swaps, chains, candies, rounds, deepest, progress, rescues, nodes, .. } =
        *outcome;
    let counts = [swaps, chains, candies, rounds, deepest, progress, rescues, nodes];
    (seed.0, outcome.ending.name(), outcome.score.less(outcome.penalty).0, counts)
}

#[pyclass(name = "Game", module = "match3_lab._native")]
pub(super) struct PyGame {
    level: Py<PyLevel>,
    seed: Seed,
    controller: Controller,
    history: Vec<Move>,
    outcome: Outcome,
}

/// The keywords of a search.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    swaps: Option<usize>,
    target: Option<u64>,
    maximise: bool,
    fewest: bool,
    count: bool,
    deepest: bool,
    algorithm: Option<String>,
    width: Option<usize>,
    iterations: Option<u64>,
    solver: Option<PathBuf>,
    all_moves: bool,
    budget: Option<f64>,
    scratch: Option<PathBuf>,
}

#[pymethods]
impl PyGame {
    #[new]
    fn new(py: Python, level: Py<PyLevel>, seed: u64, number: Option<u64>) -> Result<Self> {
        let seed = number.map_or(Seed(seed), |number| Seed(seed).child(number));
        let rules = level.get().level.clone();
        let session = py.detach(|| Session::for_task(rules, Task::Search, seed, Limits::none()))?;
        let controller = Controller::new(session);
        Ok(Self { level, seed, controller, history: Vec::new(), outcome: Outcome::UNPLAYED })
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
        let code_at = |(row, column)| code(board.get(Cell::new(row, column)));
        Array2::from_shape_fn((board.rows(), board.columns()), code_at).into_pyarray(py)
    }

    fn text(&self) -> String {
        self.controller.board().to_string()
    }

    /// All but the board, as JSON.
    fn standing(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.session().standing())?)
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let shape = Shape::of(self.session().level())?;
        let mut frames = Frames::blank(&shape, 1);
        frames.of_game(&shape, 0).show(&self.controller);
        frames.into_dict(py)
    }

    fn ending(&self) -> Option<&'static str> {
        self.end().map(Ending::name)
    }

    /// The ending is that of a game which stops here.
    fn row(&self) -> Row {
        row(
            self.seed,
            &Outcome { ending: self.end().unwrap_or(Ending::OutOfSwaps), ..self.outcome },
        )
    }

    fn history(&self) -> Vec<Cells> {
        self.history.iter().map(cells_of).collect()
    }

    fn path(&self) -> Cells {
        self.controller.path().iter().map(|cell| (cell.row, cell.column)).collect()
    }

    fn moves(&self) -> Result<Vec<Cells>> {
        if self.is_at_limit() {
            return Ok(Vec::new());
        }
        let too_many =
            || Error::input("there are too many paths to list: lower steps, or use act()");
        Ok(self.session().every_move().ok_or_else(too_many)?.iter().map(cells_of).collect())
    }

    fn actions(&self) -> usize {
        self.controller.actions()
    }

    fn legal_actions(&self) -> Vec<usize> {
        if self.is_at_limit() { Vec::new() } else { self.controller.legal() }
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
        self.session().preview(&move_of(cells)?, None).map(did).map_err(blame_caller)
    }

    /// The report of `match3 search --json`.
    fn search(&self, py: Python, keywords: Keywords, allowance: Allowance) -> PyResult<String> {
        let Keywords { maximise, fewest, count, deepest, width, iterations, solver, .. } = keywords;
        let (level, header) = (self.session().level(), &self.level.get().header);
        // What a board file asks is asked of its first position.
        let blank = BoardFile::new(header.board.clone());
        let header = if self.history.is_empty() { header } else { &blank };
        let left = level.swaps.map(|most| (most - self.outcome.swaps) as usize);
        let inquiry = Inquiry {
            swaps: keywords.swaps.into_iter().chain(left).min(),
            target: keywords.target.map(Score),
            algorithm: keywords.algorithm.as_deref().map(method_named).transpose()?,
            maximise,
            fewest,
            count,
            deepest,
            width,
            iterations,
            solver,
            all_moves: keywords.all_moves,
            budget: keywords
                .budget
                .map(|time| Duration::try_from_secs_f64(time).unwrap_or(Duration::MAX)),
            scratch: keywords.scratch,
        };
        let searcher = inquiry.searcher(level, self.seed)?;
        let mut question = inquiry.question(level, header)?;
        allowance.spend(py, |limits| {
            // An engine takes its limits when it starts.
            let open = |limits: &Limits| {
                let level = self.level.get().level.clone();
                let mut session = Session::for_task(level, Task::Search, self.seed, limits)?;
                self.history.iter().try_for_each(|step| session.play(step).map(drop))?;
                Ok(session)
            };
            let session = open(&inquiry.limits(limits.clone()))?;
            let finding = inquiry.pursue(&session, &open, &searcher, &mut question)?;
            Ok(finding.report(&question).to_string())
        })
    }

    fn picture(&self) -> PyPicture {
        let session = self.session();
        let picture = Picture::new(BoardFile::new(self.controller.board()));
        PyPicture(picture.of_position(&session.level().rules, session.standing()))
    }
}

impl PyGame {
    fn session(&self) -> &Session {
        self.controller.session()
    }

    fn is_at_limit(&self) -> bool {
        self.session().level().swaps == Some(self.outcome.swaps)
    }

    fn end(&self) -> Option<Ending> {
        let (halt, is_at_limit) = (self.session().ending(), self.is_at_limit());
        (halt.is_some() || is_at_limit).then(|| Ending::of_game(halt, is_at_limit))
    }

    fn make(&mut self, step: Move) -> Result<Effect> {
        if self.is_at_limit() {
            return Err(Ending::OutOfSwaps.before(step));
        }
        let effect = self.controller.play(&step)?;
        self.history.push(step);
        self.outcome.add(&effect).map(|()| effect)
    }
}

fn method_named(name: &str) -> Result<Method> {
    Method::from_str(name, true).map_err(|_| {
        let values = Method::value_variants().iter().filter_map(Method::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        Error::input(format!("algorithm must be one of {}, not {name:.40?}", names.join(", ")))
    })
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

//! A level, from a file's bytes and keywords.

use std::path::PathBuf;

use numpy::ndarray::{Array2, ArrayView2};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use super::frames::Shape;
use super::work::Allowance;
use crate::board::{Board, BoardFile, Cell, Colour, Lattice, Tile};
use crate::engine::Game;
use crate::play::{self, Agent, Outcome};
use crate::rules::{Resume, Settings, Variant};
use crate::{Error, Result, Seed};

/// A game's seed, ending, score and moves, and the other counts that `play` writes for it.
pub(super) type Row = (u64, &'static str, i128, u64, [u64; 7]);

/// The actions; the highest colour, tile and contents; the most moves; the gauges; and the most that
/// each goal needs.
type Bounds = (usize, (u8, u8, u8), i64, usize, Vec<i64>);

pub(super) fn row(seed: Seed, outcome: &Outcome) -> Row {
    (seed.0, outcome.ending.name(), outcome.net().0, outcome.swaps, outcome.counts())
}

#[pyclass(name = "Level", module = "match3_lab._native", frozen)]
pub(super) struct PyLevel {
    pub(super) game: Game,
    /// The comments of a board that came as text, which hold a search's defaults.
    pub(super) header: BoardFile,
}

#[derive(FromPyObject)]
enum GivenBoard<'py> {
    Text(String),
    Colours(PyReadonlyArray2<'py, u16>),
}

#[pymethods]
impl PyLevel {
    /// Each option's value is spelled as after its flag.
    #[new]
    fn new(
        file: Option<(PathBuf, Vec<u8>)>,
        options: Vec<(String, String)>,
        board: Option<GivenBoard>,
    ) -> Result<Self> {
        let mut settings = match &file {
            Some((path, bytes)) => Settings::of_file(bytes, path)?,
            None => Settings::default(),
        };
        for (key, value) in options {
            settings = settings.with(&key, value)?;
        }
        let lattice = settings.parsed::<Variant>("game")?.map(|game| game.profile().lattice);
        let mut header = BoardFile::new(Board::empty(1, 1)?);
        let board = match board {
            Some(GivenBoard::Text(text)) => {
                header = read_board(&text, &settings).map_err(|error| error.at("board"))?;
                settings = settings.following(&header)?;
                Some(std::mem::replace(&mut header.board, Board::empty(1, 1)?))
            }
            Some(GivenBoard::Colours(colours)) => Some(board_of(colours.as_array(), lattice)?),
            None => None,
        };
        let level = settings.checked(settings.unchecked_level(board)?)?;
        Ok(Self { game: Game::of_valid(level)?, header })
    }

    #[staticmethod]
    fn read_file(path: PathBuf) -> Result<Vec<u8>> {
        Settings::bytes_of(&path)
    }

    #[getter]
    fn game(&self) -> String {
        self.game.level().rules.game.to_string()
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.game.level().start.board().rows(), self.game.level().start.board().columns())
    }

    #[getter]
    fn swaps(&self) -> Option<u64> {
        self.game.level().swaps
    }

    #[getter]
    fn goals(&self) -> Vec<String> {
        self.game.level().goals().map(|goal| goal.to_string()).collect()
    }

    #[getter]
    fn name(&self) -> Option<String> {
        self.game.level().name.clone()
    }

    /// Each part's name, and its code for each number of layers.
    #[getter]
    fn parts(&self) -> Vec<(String, Vec<u32>)> {
        let parts = self.game.level().rules.parts.all();
        parts.map(|part| (part.to_string(), part.codes().map(u32::from).collect())).collect()
    }

    fn bounds(&self) -> Result<Bounds> {
        let shape = Shape::of(self.game.level())?;
        Ok((
            shape.actions,
            (shape.colours, shape.tiles, shape.contents),
            shape.moves,
            shape.gauges,
            shape.needs,
        ))
    }

    fn require_room(&self) -> Result<()> {
        play::require_room(self.game.level())
    }

    /// The full name and the rows of a built-in player. Its settings are spelled as after their flags.
    fn play(
        &self,
        py: Python,
        player: &str,
        settings: Vec<(String, String)>,
        seed: u64,
        games: u64,
        allowance: Allowance,
    ) -> PyResult<(String, Vec<Row>)> {
        let settings: Vec<_> =
            settings.iter().map(|(key, it)| (key.as_str(), Some(it.clone()))).collect();
        let player = Agent::parse(player, &settings)?;
        let rows = allowance.spend(py, |limits| {
            let seeds: Vec<_> = (0..games).map(|number| Seed(seed).child(number)).collect();
            let outcomes = play::many_games(&self.game, &player, &seeds, limits)?;
            Ok(seeds.into_iter().zip(outcomes).map(|(seed, outcome)| row(seed, &outcome)).collect())
        })?;
        Ok((player.to_string(), rows))
    }
}

fn read_board(text: &str, settings: &Settings) -> Result<BoardFile> {
    let file = settings.read_board(|dialect| BoardFile::parse_for(text.as_bytes(), dialect))?;
    Resume::require_none(&file).map(|()| file)
}

fn board_of(colours: ArrayView2<u16>, lattice: Option<Lattice>) -> Result<Board> {
    let blank = if lattice == Some(Lattice::Staggered) { Board::staggered } else { Board::empty };
    let mut board = blank(colours.nrows(), colours.ncols()).map_err(|error| error.at("board"))?;
    for ((row, column), &colour) in colours.indexed_iter().filter(|&(_, &colour)| colour != 0) {
        if column >= board.width_of(row) {
            let reason = format!("row {row} is one cell short, so its last number must be 0");
            return Err(Error::input(reason).at("board"));
        }
        board.set(Cell::new(row, column), Tile::from_number(colour));
    }
    Ok(board)
}

pub(super) fn colours_of<'py>(py: Python<'py>, board: &Board) -> Bound<'py, PyArray2<u16>> {
    let colour =
        |(row, column)| board.get(Cell::new(row, column)).colour().map_or(0, Colour::number);
    Array2::from_shape_fn((board.rows(), board.columns()), colour).into_pyarray(py)
}

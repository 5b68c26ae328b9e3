//! A level, from a file's bytes and keywords.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use numpy::ndarray::{Array2, ArrayView2};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use super::observer::Observer;
use super::shape::Shape;
use crate::board::{Board, BoardFile, BoardSize, Cell, Colour, Lattice, Tile};
use crate::engine::{Game, Reward};
use crate::rules::{Resume, Settings, Variant};
use crate::{Error, Result, files, play};

#[pyclass(name = "Level", module = "match3_lab._native", frozen)]
pub(super) struct PyLevel {
    pub(super) game: Game,
    pub(super) file: Option<PathBuf>,
    /// The comments of a board that came as text, which hold a search's defaults.
    pub(super) header: BoardFile,
    /// Unless the level is padded, this waits until it is needed, since not every level can have one.
    observer: OnceLock<Result<Arc<Observer>>>,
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
        let (game, file) = (Game::of_valid(level)?, file.map(|(path, _)| path));
        Ok(Self { game, file, header, observer: OnceLock::new() })
    }

    /// The shape that these levels can share, as JSON.
    #[staticmethod]
    fn shared_shape(levels: Vec<PyRef<Self>>) -> Result<String> {
        let levels: Vec<_> = levels.iter().map(|level| level.game.level()).collect();
        Ok(serde_json::to_string(&Shape::of(&levels)?)?)
    }

    /// The same level, observed in a shared `shape`.
    fn padded(&self, shape: &str) -> Result<Self> {
        let observer = Observer::new(self.game.level(), serde_json::from_str(shape)?);
        let (game, file, header) = (self.game.clone(), self.file.clone(), self.header.clone());
        Ok(Self { game, file, header, observer: Ok(observer.into()).into() })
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

    /// The reward of this name, or else the usual one. Fails if the level cannot pay it.
    fn reward(&self, name: Option<&str>) -> Result<String> {
        let level = self.game.level();
        let usual = if level.goal.is_some() { Reward::Progress } else { Reward::Score };
        let reward = name.map_or(Ok(usual), str::parse)?;
        let can_pay = match reward {
            Reward::Score => true,
            Reward::Progress => level.goal.is_some(),
            Reward::Win => level.can_be_won(),
        };
        let refusal = || Error::input(format!("the reward {reward} needs a level with a goal"));
        can_pay.then(|| reward.to_string()).ok_or_else(refusal)
    }

    /// The shape of its observations, as JSON.
    fn bounds(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.observer()?.shape)?)
    }

    fn require_room(&self) -> Result<()> {
        play::require_room(self.game.level())
    }

    fn to_toml(&self) -> Result<String> {
        self.game.level().to_toml()
    }

    fn write(&self, path: PathBuf) -> Result<()> {
        let text = self.to_toml()?;
        files::write(&path, |out| Ok(out.write_all(text.as_bytes())?))
    }
}

impl PyLevel {
    pub(super) fn observer(&self) -> Result<Arc<Observer>> {
        let level = self.game.level();
        self.observer.get_or_init(|| Ok(Observer::new(level, Shape::of(&[level])?).into())).clone()
    }

    /// The board's, with any padding.
    pub(super) fn size(&self) -> BoardSize {
        match self.observer.get() {
            Some(Ok(observer)) => observer.shape.size(),
            _ => self.game.level().start.board().size(),
        }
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

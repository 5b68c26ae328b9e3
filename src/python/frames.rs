//! What an agent sees of its games, as flat arrays with one game after another.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::engine::Controller;
use crate::play::DEFAULT_SWAPS;
use crate::rules::{Ending, Goal, Level, Variant};
use crate::{Error, Result};

/// The sizes and bounds of a level's observations.
#[derive(Clone)]
pub(super) struct Shape {
    pub(super) cells: usize,
    pub(super) actions: usize,
    /// The highest of each.
    pub(super) colours: u8,
    pub(super) tiles: u8,
    pub(super) contents: u8,
    pub(super) moves: i64,
    pub(super) gauges: usize,
    /// The most that each goal can need. With no goal there is one that needs nothing.
    pub(super) needs: Vec<i64>,
}

impl Shape {
    pub(super) fn of(level: &Level) -> Result<Self> {
        let (board, highest) = (level.start.board(), level.highest_colour());
        let cells = board.rows() * board.columns();
        let colours = highest.try_into().map_err(|_| {
            Error::input(format!("an observation holds colours up to 255, not {highest}"))
        })?;
        let most = |goal| match goal {
            Goal::Clear(part) if level.spreads(part) => cells as i64 * i64::from(part.layers),
            goal => saturated(level.size_of(goal)),
        };
        let mut needs: Vec<_> = level.goals().map(most).collect();
        needs.resize(needs.len().max(1), 0);
        Ok(Self {
            cells,
            actions: Controller::actions_of(level),
            colours,
            tiles: level.highest_code(),
            contents: level.highest_contents(),
            moves: saturated(level.swaps.unwrap_or(DEFAULT_SWAPS)),
            gauges: match level.rules.game {
                Variant::Drag => 5,
                Variant::Bubble => 3,
                _ => 0,
            },
            needs,
        })
    }

    fn cells_with_contents(&self) -> usize {
        if self.contents > 0 { self.cells } else { 0 }
    }
}

pub(super) fn saturated(count: u64) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

/// The observations and masks of some games.
pub(super) struct Frames {
    colours: Vec<u8>,
    tiles: Vec<u8>,
    contents: Vec<u8>,
    jelly: Vec<u8>,
    needed: Vec<i64>,
    gauges: Vec<i64>,
    mask: Vec<bool>,
}

/// One game's part of [`Frames`], which begins as zeros.
pub(super) struct Frame<'a> {
    pub(super) colours: &'a mut [u8],
    pub(super) tiles: &'a mut [u8],
    /// It is empty in a level whose tiles have none.
    pub(super) contents: &'a mut [u8],
    pub(super) jelly: &'a mut [u8],
    pub(super) needed: &'a mut [i64],
    pub(super) gauges: &'a mut [i64],
    pub(super) mask: &'a mut [bool],
}

impl Frames {
    pub(super) fn blank(shape: &Shape, games: usize) -> Self {
        Self {
            colours: vec![0; games * shape.cells],
            tiles: vec![0; games * shape.cells],
            contents: vec![0; games * shape.cells_with_contents()],
            jelly: vec![0; games * shape.cells],
            needed: vec![0; games * shape.needs.len()],
            gauges: vec![0; games * shape.gauges],
            mask: vec![false; games * shape.actions],
        }
    }

    #[inline(always)]
    pub(super) fn of_game(&mut self, shape: &Shape, game: usize) -> Frame<'_> {
        let part = |length: usize| game * length..(game + 1) * length;
        Frame {
            colours: &mut self.colours[part(shape.cells)],
            tiles: &mut self.tiles[part(shape.cells)],
            contents: &mut self.contents[part(shape.cells_with_contents())],
            jelly: &mut self.jelly[part(shape.cells)],
            needed: &mut self.needed[part(shape.needs.len())],
            gauges: &mut self.gauges[part(shape.gauges)],
            mask: &mut self.mask[part(shape.actions)],
        }
    }

    pub(super) fn append(&mut self, later: Self) {
        self.colours.extend(later.colours);
        self.tiles.extend(later.tiles);
        self.contents.extend(later.contents);
        self.jelly.extend(later.jelly);
        self.needed.extend(later.needed);
        self.gauges.extend(later.gauges);
        self.mask.extend(later.mask);
    }

    pub(super) fn into_dict(self, py: Python) -> PyResult<Bound<PyDict>> {
        let arrays = PyDict::new(py);
        arrays.set_item("colours", self.colours.into_pyarray(py))?;
        arrays.set_item("tiles", self.tiles.into_pyarray(py))?;
        arrays.set_item("contents", self.contents.into_pyarray(py))?;
        arrays.set_item("jelly", self.jelly.into_pyarray(py))?;
        arrays.set_item("needed", self.needed.into_pyarray(py))?;
        arrays.set_item("gauges", self.gauges.into_pyarray(py))?;
        arrays.set_item("mask", self.mask.into_pyarray(py))?;
        Ok(arrays)
    }
}

impl Frame<'_> {
    /// Shows a game on any engine, and says why it cannot go on, if it cannot.
    pub(super) fn show(&mut self, game: &Controller) -> Option<Ending> {
        let (board, session) = (game.board(), game.session());
        let state = session.state();
        for (rank, cell) in board.cells().enumerate() {
            let tile = board.get(cell);
            self.colours[rank] = tile.colour().map_or(0, |colour| colour.number() as u8);
            self.tiles[rank] = tile.code();
            if let Some(contents) = self.contents.get_mut(rank) {
                *contents = tile.contents();
            }
            self.jelly[rank] = state.jelly.as_ref().map_or(0, |jelly| jelly.at(cell));
        }
        self.show_needs(&state.needed);
        let gauges = state.gauges;
        match self.gauges {
            [row, column, steps, clock, multiplier] => {
                let held = game.path().last();
                (*row, *column) = held.map_or((-1, -1), |at| (at.row as i64, at.column as i64));
                *steps = game.path().len().saturating_sub(1) as i64;
                *clock = gauges.clock.unwrap_or(0).into();
                *multiplier = gauges.multiplier.unwrap_or(1).into();
            }
            [shots @ .., fired] => {
                for (shown, colour) in shots.iter_mut().zip(gauges.shots.into_iter().flatten()) {
                    *shown = colour.number().into();
                }
                *fired = gauges.fired.unwrap_or(0).into();
            }
            [] => {}
        }
        let legal = game.legal();
        legal.iter().for_each(|&action| self.mask[action] = true);
        legal.is_empty().then(|| session.ending()).flatten()
    }

    #[inline]
    pub(super) fn show_needs(&mut self, needs: &[u64]) {
        self.needed.iter_mut().zip(needs).for_each(|(shown, &need)| *shown = saturated(need));
    }
}

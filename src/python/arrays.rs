//! NumPy arrays with a row for each game, to be filled without the GIL.

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::observer::Fixture;
use super::shape::Shape;

/// Some games' part of an array.
pub(super) struct Rows<'a, T> {
    pub(super) values: &'a mut [T],
    /// The length of a row.
    pub(super) each: usize,
}

impl<T> Rows<'_, T> {
    #[inline]
    pub(super) fn of(&mut self, game: usize) -> &mut [T] {
        &mut self.values[game * self.each..][..self.each]
    }

    fn take(&mut self, games: usize) -> Self {
        let values = self.values.split_off_mut(..games * self.each).expect("there are so many");
        Self { values, each: self.each }
    }
}

/// An array that has yet to be cleared. One whose rows would be empty is not made.
struct Array<'py, T: Element>(Option<PyReadwriteArrayDyn<'py, T>>, usize);

impl<'py, T: Element> Array<'py, T> {
    fn new(
        dict: &Bound<'py, PyDict>,
        key: &Bound<PyString>,
        games: &[usize],
        row: &[usize],
    ) -> PyResult<Self> {
        let each = row.iter().product();
        if each == 0 {
            return Ok(Self(None, 0));
        }
        // The thread that is to fill some rows clears them, which also brings them to its cache.
        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (py, dimensions) = (dict.py(), PyTuple::new(dict.py(), [games, row].concat())?);
        let array = EMPTY.import(py, "numpy", "empty")?.call1((dimensions, T::get_dtype(py)))?;
        dict.set_item(key, &array)?;
        Ok(Self(Some(array.cast_into::<PyArrayDyn<T>>()?.readwrite()), each))
    }

    fn rows(&mut self) -> Rows<'_, T> {
        let values = self.0.as_mut().map(|array| array.as_slice_mut().expect("it is contiguous"));
        Rows { values: values.unwrap_or_default(), each: self.1 }
    }
}

/// Declares some arrays, each with its type and the dimensions of a row, and a view of their rows.
macro_rules! arrays {
    ($(#[$doc:meta])* $owner:ident, $view:ident, |$shape:ident| {
        $($(#[$own:meta])* $key:ident: $type:ty = $row:expr,)*
    }) => {
        $(#[$doc])*
        pub(super) struct $owner<'py> {
            pub(super) dict: Bound<'py, PyDict>,
            $($key: Array<'py, $type>,)*
        }

        pub(super) struct $view<'a> {
            $($(#[$own])* pub(super) $key: Rows<'a, $type>,)*
        }

        impl<'py> $owner<'py> {
            /// `games` is the first dimension, if there is to be one.
            pub(super) fn new(py: Python<'py>, $shape: &Shape, games: Option<usize>) -> PyResult<Self> {
                let (dict, games) = (PyDict::new(py), games.as_slice());
                Ok(Self { $($key: Array::new(&dict, pyo3::intern!(py, stringify!($key)), games, &$row)?,)* dict })
            }

            pub(super) fn rows(&mut self) -> $view<'_> {
                $view { $($key: self.$key.rows(),)* }
            }
        }

        impl $view<'_> {
            /// This must come first.
            pub(super) fn clear(&mut self) {
                $(self.$key.values.fill(Default::default());)*
            }

            /// Splits off the first so many games.
            pub(super) fn take(&mut self, games: usize) -> Self {
                Self { $($key: self.$key.take(games),)* }
            }
        }
    };
}

arrays! {
    /// What an agent sees.
    Observations, Frames, |shape| {
        colours: u8 = [shape.rows, shape.columns],
        contents: u8 = [shape.rows * usize::from(shape.contents > 0), shape.columns],
        fixtures: u8 = [shape.rows * usize::from(shape.has_fixtures), shape.columns, Fixture::COUNT],
        gauges: i64 = [shape.gauges],
        goals: u8 = [shape.needs.len(), 2],
        jelly: u8 = [shape.rows, shape.columns],
        moves_left: i64 = [1],
        needed: i64 = [shape.needs.len().max(1)],
        tiles: u8 = [shape.rows, shape.columns],
    }
}

arrays! {
    /// All else that a step tells.
    StepResults, Results, |shape| {
        mask: u8 = [shape.actions],
        rewards: f64 = [],
        illegal: bool = [],
        terminated: bool = [],
        truncated: bool = [],
        /// Places in `Ending::ALL`, counted from 1. A game that goes on has 0.
        endings: u8 = [],
        levels: i64 = [],
    }
}

//! `match3_lab._native`, the compiled half of the Python package. The half in `python/` checks
//! types, holds the docstrings, and turns reports in JSON into classes.

mod arena;
mod arrays;
mod crew;
mod errors;
mod evaluation;
mod formula;
mod game;
mod level;
mod observer;
mod picture;
mod players;
mod request;
mod section;
mod shape;
mod task;
mod teams;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::rules::{Ending, OPTIONS};

/// Runs the `match3` command as the whole of this process, and gives its exit status.
#[pyfunction]
fn command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::main(words))
}

/// Fails if `MATCH3_SIMD` names no instruction set, and otherwise gives the one in use.
#[pyfunction]
fn instruction_set() -> crate::Result<String> {
    crate::sim::InstructionSet::allowed().map(|_| crate::sim::InstructionSet::current().to_string())
}

#[pymodule(name = "_native")]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("OPTIONS", Vec::from_iter(OPTIONS.iter().map(|option| option.key)))?;
    module.add("ALGORITHMS", request::method_names())?;
    module.add("ENDINGS", Ending::ALL.map(Ending::name))?;
    module.add("MOST_CELLS", crate::board::Board::MAX_CELLS)?;
    module.add("MOST_SIDE", crate::board::Board::MAX_SIDE)?;
    module.add("SEED_MARK", crate::Seed::MARK)?;
    module.add("LimitError", module.py().get_type::<errors::LimitError>())?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(instruction_set, module)?)?;
    module.add_function(wrap_pyfunction!(section::episode, module)?)?;
    module.add_function(wrap_pyfunction!(players::play, module)?)?;
    module.add_function(wrap_pyfunction!(players::choose, module)?)?;
    module.add_function(wrap_pyfunction!(players::train, module)?)?;
    module.add_class::<arena::Arena>()?;
    module.add_class::<formula::PyReduction>()?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<level::PyLevel>()?;
    module.add_class::<picture::PyPicture>()
}

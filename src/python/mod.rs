//! `match3_lab._native`, the compiled half of the Python package. The half in `python/` checks
//! types, holds the docstrings, and turns reports in JSON into classes.

mod arena;
mod errors;
mod formula;
mod frames;
mod game;
mod level;
mod picture;
mod request;
mod teams;
mod work;

use pyo3::prelude::*;

use crate::rules::{Ending, OPTIONS};

#[pymodule(name = "_native")]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    crate::sim::InstructionSet::allowed()?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("OPTIONS", Vec::from_iter(OPTIONS.iter().map(|option| option.key)))?;
    module.add("ALGORITHMS", request::method_names())?;
    module.add("ENDINGS", Ending::ALL.map(Ending::name))?;
    module.add("DEFAULT_SWAPS", crate::play::DEFAULT_SWAPS)?;
    module.add("MOST_CELLS", crate::board::Board::MAX_CELLS)?;
    module.add("MOST_SIDE", crate::board::Board::MAX_SIDE)?;
    module.add("SEED_MARK", crate::Seed::MARK)?;
    module.add("LimitError", module.py().get_type::<errors::LimitError>())?;
    module.add_class::<arena::Arena>()?;
    module.add_class::<formula::PyReduction>()?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<level::PyLevel>()?;
    module.add_class::<picture::PyPicture>()
}

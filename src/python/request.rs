//! A search's request, as Python makes one.

use clap::ValueEnum;
use pyo3::prelude::*;

use crate::rules::Score;
use crate::search::{Method, Request};
use crate::{Error, Result};

pub(super) fn method_names() -> Vec<String> {
    let values = Method::value_variants().iter().filter_map(Method::to_possible_value);
    values.map(|value| value.get_name().into()).collect()
}

/// Fails unless the search is one that an evaluation guides, which by default it is.
pub(super) fn for_evaluation(request: Request, has_chance: bool) -> Result<Request> {
    let method = request.algorithm.unwrap_or(match (has_chance, request.iterations) {
        (false, _) => Method::Beam,
        (true, None) => Method::Expert,
        (true, Some(_)) => Method::Mcts,
    });
    if !has_chance && method != Method::Beam {
        Err(Error::input("in a game with no chance, evaluation needs algorithm beam"))
    } else if request.values.is_some() || request.scratch.is_some() || request.deepest {
        Err(Error::input("evaluation cannot go with values, scratch or deepest"))
    } else {
        Ok(Request { algorithm: Some(method), ..request })
    }
}

impl FromPyObject<'_, '_> for Method {
    type Error = PyErr;

    fn extract(name: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self::from_str(&name.extract::<String>()?, true).map_err(Error::input)?)
    }
}

impl FromPyObject<'_, '_> for Score {
    type Error = PyErr;

    fn extract(points: Borrowed<PyAny>) -> PyResult<Self> {
        points.extract().map(Self)
    }
}

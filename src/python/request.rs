//! The fields of a search's request that Python spells in its own types.

use clap::ValueEnum;
use pyo3::prelude::*;

use crate::Error;
use crate::rules::Score;
use crate::search::Method;

pub(super) fn method_names() -> Vec<String> {
    let values = Method::value_variants().iter().filter_map(Method::to_possible_value);
    values.map(|value| value.get_name().into()).collect()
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

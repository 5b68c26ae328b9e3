//! A formula's board, and the check of it against a solver.

use std::path::PathBuf;

use numpy::PyArray2;
use pyo3::prelude::*;

use super::game::cells_of;
use super::level::colours_of;
use super::picture::PyPicture;
use super::work::Allowance;
use crate::reduction::{Goal, ReduceOptions, Reduction, Report, VerifyOptions, verify};
use crate::render::Picture;
use crate::rules::Score;
use crate::sat::{Formula, Solver};
use crate::{Error, Result, Seed};

#[pyclass(name = "Reduction", module = "match3_lab._native", frozen)]
pub(super) struct PyReduction {
    reduction: Reduction,
}

#[derive(FromPyObject)]
enum Source {
    File(PathBuf),
    Clauses(Vec<Vec<i32>>),
}

#[pymethods]
impl PyReduction {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the keywords of `reduce`")]
    fn new(
        py: Python,
        source: Source,
        max_sat: Option<bool>,
        crush: &str,
        gap: u64,
        relaxed: bool,
        format: Option<String>,
        max_cells: u64,
    ) -> Result<Self> {
        let goal = max_sat.map(|max_sat| if max_sat { Goal::MaxSat } else { Goal::Satisfy });
        let format = format.map(|name| {
            let refusal = format!("format must be cnf or wcnf, not {name:.40?}");
            clap::ValueEnum::from_str(&name, true).map_err(|_| Error::input(refusal))
        });
        let options = ReduceOptions {
            goal,
            crush: crush.parse()?,
            gap: Score(gap),
            relaxed,
            format: format.transpose()?,
            max_cells,
        };
        let reduction = py.detach(|| match source {
            Source::File(path) => options.read(&path),
            Source::Clauses(clauses) => {
                let variables =
                    clauses.iter().flatten().map(|literal| literal.unsigned_abs()).max();
                options.plan(&Formula::new(variables.unwrap_or(0) as usize, clauses)?.into())
            }
        })?;
        Ok(Self { reduction })
    }

    #[getter]
    fn swaps(&self) -> usize {
        self.reduction.swaps()
    }

    #[getter]
    fn target(&self) -> u64 {
        self.reduction.target().0
    }

    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u16>> {
        colours_of(py, &py.detach(|| self.reduction.board()))
    }

    fn moves(&self, literals: &str) -> Result<Vec<Vec<(usize, usize)>>> {
        let swaps = self.reduction.encode(&self.reduction.formula().parse_assignment(literals)?)?;
        Ok(swaps.into_iter().map(|swap| cells_of(&swap.into())).collect())
    }

    fn picture(&self) -> PyPicture {
        PyPicture(Picture::new(self.reduction.board_file()).labelled(&self.reduction))
    }

    /// The report of `match3 verify --json`.
    fn verify(
        &self,
        py: Python,
        solver: Option<PathBuf>,
        exhaustive: Option<bool>,
        samples: u16,
        seed: u64,
        allowance: Allowance,
    ) -> PyResult<String> {
        let solver = solver.map_or(Solver::Varisat, Solver::Program);
        let options = VerifyOptions { solver, exhaustive, replay: None, samples, seed: Seed(seed) };
        allowance.spend(py, |limits| {
            let found = verify(&self.reduction, &options, limits)?;
            Ok(serde_json::to_string(&Report::of(String::new(), &self.reduction, found))?)
        })
    }
}

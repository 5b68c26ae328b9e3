//! From a board to a formula that is satisfiable exactly if a target can be reached.
//!
//! ```
//! use match3_lab::encode::Encoding;
//! use match3_lab::engine::Session;
//! use match3_lab::rules::Score;
//! use match3_lab::sat::Solver;
//! use match3_lab::{Limits, Seed};
//!
//! let limits = Limits::default();
//! let session = Session::start("board = '1 2 1 1 3 4 3 3'".parse()?, Seed(0), &limits)?;
//! let encoding = Encoding::new(&session, Some(2), Score(2))?;
//! let model = Solver::Varisat.solve(encoding.formula(), &limits)?.model;
//! assert_eq!(encoding.swaps(&model.unwrap()).len(), 2);
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod encoding;
mod export;
mod gates;
mod position;
mod problem;
mod search;

pub use encoding::Encoding;
pub(crate) use export::FormulaSize;
pub(crate) use problem::{Problem, heading};
pub(crate) use search::SolverSearch;

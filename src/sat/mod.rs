//! Formulas in conjunctive normal form: reading, generating and solving them.
//!
//! ```
//! use match3_lab::Limits;
//! use match3_lab::sat::{Formula, Solver};
//!
//! let formula = Formula::new(2, [[1, 2], [-1, -2]])?;
//! let solution = Solver::Varisat.solve(&formula, &Limits::default())?;
//! assert!(formula.is_satisfied_by(&solution.model.unwrap()));
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod answer;
mod assignment;
mod built_in;
mod compression;
mod dimacs;
mod external;
mod format;
mod formula;
mod generate;
mod literal;
mod max_sat;
mod process;
mod proof;
mod refutation;
mod solver;
mod weighted;

pub use answer::Solution;
pub use assignment::Assignment;
pub use format::FILE_ENDINGS;
pub(crate) use format::Format;
pub use formula::Formula;
pub use literal::Literal;
pub(crate) use refutation::{FIRST_COMMENT, ProofFolder, Refutation};
pub use solver::Solver;
pub use weighted::WeightedFormula;

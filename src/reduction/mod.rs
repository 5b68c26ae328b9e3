//! From a CNF formula to a board on which a target score can be reached exactly if the formula is
//! satisfiable.
//!
//! The problem and the scheme of variables, wires and clauses are Walsh's (arXiv 1403.1911). The
//! cell layouts are this project's own. There is one construction for each way to crush, and
//! `docs/reduction-proof.md` proves both.
//!
//! ```
//! use match3_lab::reduction::{Goal, Reduction};
//! use match3_lab::sat::Formula;
//! use match3_lab::sim::Simulator;
//!
//! let formula = Formula::new(2, [[1, 2], [-1, -2]])?;
//! let reduction = Reduction::new(&formula, Goal::Satisfy)?;
//! let mut simulator = Simulator::new(&reduction.board())?;
//! let mut chains = 0;
//! for swap in reduction.encode(&formula.parse_assignment("1 -2")?)? {
//!     chains += simulator.play(swap)?.chains;
//! }
//! assert_eq!(chains, reduction.target().0);
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod circuit;
mod explore;
mod family;
mod file;
mod gadgets;
mod instance;
mod landmark;
mod layout;
mod lowest_first;
mod padding;
mod paint;
mod play;
mod proof;
mod report;
mod sample;
mod source;
#[cfg(test)]
mod tests;
mod together;
mod verify;
mod window;
mod window_check;

pub use crate::board::BoardSize;
pub use circuit::Goal;
pub(crate) use family::{Family, FamilyCheck, FamilyReport};
pub(crate) use gadgets::LEMON;
pub use instance::Reduction;
pub use landmark::{Landmark, LandmarkKind};
pub use play::Disagreement;
pub(crate) use play::Halt;
pub(crate) use proof::{ProofReport, prove};
pub(crate) use report::Report;
pub(crate) use source::ReduceOptions;
pub use verify::{Method, Verification, VerifyOptions, verify};
pub(crate) use window_check::{WindowCheck, WindowReport};

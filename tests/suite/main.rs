//! The tests of the library and its commands, as one program so that they compile only once.

mod commands;
mod corpus_boards;
mod corpus_formulas;
mod experiments;
mod files;
mod formula_files;
mod formulas;
mod pictures;
mod play;
mod reduction;
mod rules;
#[cfg(unix)]
mod solvers;

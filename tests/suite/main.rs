//! The tests of the library and its commands, as one program so that they compile only once.

mod commands;
mod corpus_boards;
mod corpus_formulas;
mod experiments;
mod files;
mod formulas;
#[cfg(unix)]
mod outputs;
mod pictures;
mod play;
mod rules;

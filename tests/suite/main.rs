//! The tests of the library and its commands, as one program so that they compile only once.

mod boards;
mod budgets;
mod collapse;
mod commands;
mod conformance;
mod corpus_boards;
mod corpus_formulas;
mod crush;
mod defaults;
mod encode;
mod experiments;
mod file_properties;
mod files;
mod folder;
mod formula_files;
mod formulas;
mod gadgets;
mod game_pictures;
mod games;
mod kernels;
mod learn;
mod levels;
mod limits;
mod max_sat;
mod move_lists;
mod nodes;
#[cfg(unix)]
mod outputs;
mod page_rules;
mod parts;
mod pictures;
mod planes;
mod play;
mod players;
mod print;
mod proofs;
mod random_levels;
mod recordings;
mod reduction;
mod released;
mod resume;
mod rules;
mod samegame;
mod search;
mod serve;
mod sessions;
#[cfg(unix)]
mod solvers;
mod steps;
#[cfg(unix)]
mod streaming;

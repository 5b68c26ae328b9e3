//! Why a level is hard: the swaps that it needs, the worth of skill, and what losses leave.
//!
//! Each trial adds columns to one of its rows, so a playtest is sharded, resumed and merged as any
//! rows are.

mod game;
mod page;
mod results;
pub(super) mod sweep;
mod tables;

use std::io::Write;

use serde::{Deserialize, Serialize};

pub(super) use game::play;
pub(super) use results::Results;

use super::Parameter;
use super::design::{Design, Factor};
use super::input::Input;
use crate::{Error, Result};

pub(super) const SKILL: &str = "skill";
/// Each has a column.
const MOST_SKILLS: usize = 101;
/// The columns that come before those of the skills.
const COLUMNS: [&str; 4] = ["ending", "short", "uncleared", "swaps_needed"];

type Writer = fn(&Results, &mut dyn Write) -> Result<()>;

/// The ending of each file's name, and what writes it.
pub(super) const FILES: [(&str, Writer); 6] = [
    ("-playtest.csv", tables::overview),
    ("-needed.csv", tables::needed),
    ("-skill.csv", tables::skill),
    ("-losses.csv", tables::losses),
    ("-uncleared.csv", tables::uncleared),
    (".html", page::write),
];

/// What a manifest holds so that a merge can draw the levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Playtest {
    /// The text of each.
    levels: Vec<String>,
}

pub(super) fn skills() -> Parameter {
    let about = "Skills at which each player also plays the level's own limit";
    Parameter::decimal(SKILL, about, 0.0..=1.0).default("0..1:0.25")
}

impl Design {
    /// Makes it a playtest of the levels that are its first parameter.
    pub(super) fn add_playtest(&mut self, levels: &[Input], sweeps: Vec<Factor>) -> Result<()> {
        if self.skills().len() > MOST_SKILLS {
            return Err(Error::input(format!("--{SKILL}: more than {MOST_SKILLS} values")));
        } else if levels.is_empty() {
            return Err(Error::input("a playtest needs files of levels"));
        }
        self.playtest =
            Some(Playtest { levels: levels.iter().map(|it| it.text.clone()).collect() });
        self.parameters.splice(1..1, sweeps);
        self.columns.extend(self.playtest_columns());
        Ok(())
    }

    /// The design that can go on with rows that hold no playtest.
    pub(super) fn without_playtest(&self) -> Self {
        let mut design = Self { playtest: None, ..self.clone() };
        design.columns.truncate(self.columns.len() - self.playtest_columns().len());
        design.lists.retain(|list| self.playtest.is_none() || list.name != SKILL);
        design
    }

    /// The last of the columns, which are those of [`play`]'s values.
    pub(super) fn playtest_columns(&self) -> Vec<String> {
        if self.playtest.is_none() {
            return Vec::new();
        }
        let by_skill = self.skills().iter().map(|skill| format!("won_at_skill_{skill}"));
        COLUMNS.map(String::from).into_iter().chain(by_skill).collect()
    }

    fn skills(&self) -> &[String] {
        self.lists.iter().find(|list| list.name == SKILL).map_or(&[], |list| &list.values)
    }
}

//! One trial, as the experiment's code sees it.

use std::path::Path;
use std::str::FromStr;

use super::Value;
use super::design::{Design, PLAYER, TrialId};
use super::input::Inputs;
use super::playtest::{self, sweep};
use crate::play::Agent;
use crate::rules::{Level, Variant};
use crate::{Error, Limits, Result, Seed};

/// One trial: its parameters and seed, and the rows that it has recorded.
#[derive(Debug)]
pub struct Trial<'a> {
    design: &'a Design,
    id: TrialId,
    inputs: &'a Inputs,
    limits: &'a Limits,
    rows: Vec<Vec<String>>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        design: &'a Design,
        id: TrialId,
        inputs: &'a Inputs,
        limits: &'a Limits,
    ) -> Self {
        Self { design, id, inputs, limits, rows: Vec::new() }
    }

    /// The value of the parameter `name`, as a number, a `String` or any type that parses it.
    pub fn get<T: FromStr>(&self, name: &str) -> Result<T> {
        parse(name, self.text(name)?)
    }

    /// The game, in an experiment that takes [any](super::Experiment::any_game).
    pub fn game(&self) -> Variant {
        self.get("game").unwrap_or(Variant::Swap)
    }

    /// The player, in an experiment that has [those](super::Parameter::players).
    pub fn player(&self) -> Result<&'a Agent> {
        let name = self.text(PLAYER)?;
        let found = self.inputs.players.iter().find(|player| player.to_string() == name);
        found.ok_or_else(|| Error::input("the experiment has no parameter of players"))
    }

    /// The values of the [list](super::Experiment::list) `name`. Numbers are in rising order.
    pub fn list<T: FromStr>(&self, name: &str) -> Result<Vec<T>> {
        let found = self.design.lists.iter().find(|list| list.name == name);
        let missing = || Error::input(format!("the experiment has no list {name:?}"));
        found.ok_or_else(missing)?.values.iter().map(|text| parse(name, text)).collect()
    }

    /// The text of this trial's one of the [files](super::Experiment::files).
    pub fn input(&self) -> Result<&'a str> {
        let input = self.inputs.files.get(self.design.first_place(self.id.point));
        Ok(&input.ok_or_else(|| Error::input("the experiment takes no files"))?.text)
    }

    /// The level in this trial's [file](Self::input), with the keys that a
    /// [playtest](super::Experiment::playtest) sweeps.
    pub fn level(&self) -> Result<Level> {
        sweep::level(self.input()?, self.design, self.id)
    }

    /// Adds to the last row why the player wins or loses `level` within its limit on swaps. In a
    /// [playtest](super::Experiment::playtest), each trial does this for one row.
    pub fn playtest(&mut self, level: &Level) -> Result<()> {
        if self.design.playtest.is_none() {
            return Ok(());
        }
        let (seed, skills) = (self.seed().child(0), self.list(playtest::SKILL)?);
        let values = playtest::play(level, self.player()?, seed, &skills, self.limits)?;
        let row = self.rows.last_mut().ok_or_else(|| Error::input("no row was recorded"))?;
        row.truncate(row.len() - values.len());
        row.extend(values.into_iter().map(|value| value.0));
        Ok(())
    }

    /// The value of the parameter `name`, as it stands in the CSV.
    pub fn text(&self, name: &str) -> Result<&'a str> {
        let found = self.design.settings(self.id).find(|(factor, _)| factor.name == name);
        let missing = || Error::input(format!("the experiment has no parameter {name:?}"));
        found.map(|(_, value)| value).ok_or_else(missing)
    }

    /// The trial's seed, which comes from the run's seed, the parameters that are not
    /// [paired](super::Parameter::paired), and the trial's number.
    pub fn seed(&self) -> Seed {
        self.design.seed_of(self.id)
    }

    /// The file to read in place of parameters, if the run was given
    /// [a folder](super::Experiment::or_folder).
    pub fn file(&self) -> Option<&'a Path> {
        self.inputs.folder.get(self.id.point as usize).map(AsRef::as_ref)
    }

    /// Whether the run was given [this switch](super::Experiment::folder_switch).
    pub fn switch(&self, name: &str) -> bool {
        self.inputs.switches.contains(&name)
    }

    /// The run's limits, for long work to obey. A trial that the time limit or Ctrl-C cuts short is
    /// thrown away, and runs again under `--resume`.
    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    /// Records a row: a value for each of the experiment's columns, in any order. A trial records
    /// at least one row.
    pub fn record<'n>(&mut self, row: impl IntoIterator<Item = (&'n str, Value)>) -> Result<()> {
        self.record_row(row.into_iter().collect())
    }

    fn record_row(&mut self, mut row: Vec<(&str, Value)>) -> Result<()> {
        let mut fields = self.design.identity(self.id);
        let later = self.design.playtest_columns().len();
        for column in &self.design.columns[..self.design.columns.len() - later] {
            let place = row.iter().position(|(name, _)| name == column);
            let place = place.ok_or_else(|| Error::input(format!("no value for {column:?}")))?;
            fields.push(row.swap_remove(place).1.0);
        }
        fields.resize(fields.len() + later, String::new());
        // What a trial measures on a file may be a parameter when there is no folder.
        let stray =
            row.iter().find(|(name, value)| !value.0.is_empty() && self.text(name) != Ok(&value.0));
        if let Some((name, _)) = stray {
            return Err(Error::input(format!("the value for {name:?} has no column of its own")));
        }
        self.rows.push(fields);
        Ok(())
    }

    pub(super) fn into_rows(self) -> Result<Vec<Vec<String>>> {
        if self.rows.is_empty() { Err(Error::input("no row was recorded")) } else { Ok(self.rows) }
    }
}

fn parse<T: FromStr>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|_| Error::input(format!("{name} cannot be {text}")))
}

//! What an experiment's author states.

use super::design::{Differences, Nearest};
use super::input::InputKind;
use super::{Parameter, Plot, Statistic, Trial, playtest};
use crate::Result;
use crate::rules::Variant;

type NeedsColumn = fn(&Trial) -> bool;
pub(super) type Validate = fn(&Trial) -> Result<()>;

/// An experiment: a question, a grid of parameters, and what to make of its trials.
#[derive(Clone, Debug)]
#[must_use]
pub struct Experiment {
    pub(super) name: &'static str,
    pub(super) question: &'static str,
    pub(super) parameters: Vec<Parameter>,
    pub(super) lists: Vec<Parameter>,
    pub(super) inputs: Option<InputKind>,
    pub(super) validate: Option<Validate>,
    pub(super) is_playtest: bool,
    /// The experiment that runs instead if files are named.
    pub(super) on_files: Option<Box<Self>>,
    pub(super) file_endings: &'static [&'static str],
    pub(super) folder_switches: Vec<(&'static str, &'static str)>,
    pub(super) folder_columns: Vec<(&'static str, NeedsColumn)>,
    pub(super) trials: u64,
    pub(super) quick_trials: u64,
    pub(super) columns: Vec<String>,
    pub(super) keys: Vec<String>,
    pub(super) checks: Vec<String>,
    pub(super) statistics: Vec<Statistic>,
    /// With the flag that gives its wanted figures.
    pub(super) nearest: Option<(Nearest, Parameter)>,
    pub(super) differences: Option<Differences>,
    pub(super) plots: Vec<Plot>,
    pub(super) arguments: Option<Vec<String>>,
}

impl Experiment {
    /// Starts the experiment that the binary `match3-NAME` runs.
    pub fn new(name: &'static str, question: &'static str) -> Self {
        Self {
            name,
            question,
            parameters: Vec::new(),
            lists: Vec::new(),
            inputs: None,
            validate: None,
            is_playtest: false,
            on_files: None,
            file_endings: &[],
            folder_switches: Vec::new(),
            folder_columns: Vec::new(),
            trials: 1,
            quick_trials: 1,
            columns: Vec::new(),
            keys: Vec::new(),
            checks: Vec::new(),
            statistics: Vec::new(),
            nearest: None,
            differences: None,
            plots: Vec::new(),
            arguments: None,
        }
    }

    /// Adds a parameter. Trials run at every combination of the parameters' values.
    pub fn parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// Adds the first, [paired](Parameter::paired) parameter `game`, which a trial gets from
    /// [`Trial::game`]. A run that leaves it out plays `swap`, and has no such column.
    pub fn any_game(mut self) -> Self {
        let games = Parameter::choice("game", "Games, if not swap alone", Variant::NAMES);
        self.parameters.insert(0, games.default("").paired());
        self
    }

    /// Adds a parameter whose values every trial gets at once, from [`Trial::list`], so that it can
    /// share work between them. It changes no seed. With a default of `""`, it may have no values.
    pub fn list(mut self, parameter: Parameter) -> Self {
        self.lists.push(parameter);
        self
    }

    /// Adds a first, [paired](Parameter::paired) parameter whose values are text files, which a
    /// trial gets from [`Trial::input`]. The user names them alone or after `--NAMEs`, and a folder
    /// stands for its files with one of these `endings`. If none is named, `--quick` uses `sample`.
    ///
    /// An error of [`validate`](Self::validate) is laid on the trial's file.
    pub fn files(
        self,
        name: &'static str,
        endings: &'static [&'static str],
        sample: &'static str,
        validate: fn(&Trial) -> Result<()>,
    ) -> Self {
        Self { inputs: Some(InputKind { name, endings, sample }), ..self }.validate(validate)
    }

    /// Makes a playtest of an experiment whose [files](Self::files) are levels, and which has
    /// [players](Parameter::players) and a column `swaps`. It adds a flag that sweeps
    /// each key of a level, the columns of [`Trial::playtest`], and their tables and page.
    pub fn playtest(self) -> Self {
        Self { is_playtest: true, ..self }.list(playtest::skills())
    }

    /// Before any work, `validate` sees the first trial at each point of the grid, and may refuse it.
    pub fn validate(self, validate: fn(&Trial) -> Result<()>) -> Self {
        Self { validate: Some(validate), ..self }
    }

    /// Runs `other` instead if any of its [files](Self::files) are named. It may use this one's
    /// parameters, and the flags of those that it does not use are then refused.
    pub fn or_on_files(self, other: Self) -> Self {
        Self { on_files: Some(other.into()), ..self }
    }

    /// Adds the flag `--folder`, which replaces the grid by one trial for each file whose name has
    /// one of these `endings`. See [`Trial::file`].
    pub fn or_folder(self, endings: &'static [&'static str]) -> Self {
        Self { file_endings: endings, ..self }
    }

    /// Adds the flag `--NAME` beside `--folder`. See [`Trial::switch`]. Runs that differ in it can be
    /// resumed and merged, so it may change a row only if it also decides a
    /// [column](Self::folder_column).
    pub fn folder_switch(mut self, name: &'static str, help: &'static str) -> Self {
        self.folder_switches.push((name, help));
        self
    }

    /// Adds a last column to a run with `--folder`, if `is_needed` holds for some file's trial. In
    /// any other run, a trial may record `None` for it.
    pub fn folder_column(mut self, name: &'static str, is_needed: fn(&Trial) -> bool) -> Self {
        self.folder_columns.push((name, is_needed));
        self
    }

    /// Sets the trials at each point of the grid: by default, and under `--quick`.
    pub fn trials(self, usual: u64, quick: u64) -> Self {
        Self { trials: usual, quick_trials: quick, ..self }
    }

    /// Adds columns that each trial [records](Trial::record). A timing's name ends in `_seconds`.
    pub fn columns(mut self, names: &[&str]) -> Self {
        self.columns.extend(names.iter().map(ToString::to_string));
        self
    }

    /// Adds a recorded column that splits the summary as a parameter does, such as the depth in a
    /// trial that records a row for each depth.
    pub fn key(mut self, name: &str) -> Self {
        self.keys.push(name.into());
        self.columns(&[name])
    }

    /// Adds a recorded column that must never be `false`. If it is, the files are still written and
    /// the exit status is 1.
    pub fn check(mut self, name: &str) -> Self {
        self.checks.push(name.into());
        self.columns(&[name])
    }

    /// Adds a statistic to the summary.
    pub fn statistic(mut self, statistic: Statistic) -> Self {
        self.statistics.push(statistic);
        self
    }

    /// Reports the value of the parameter or key `along` at which `statistic`, which should rise
    /// with it, comes nearest each value of the flag `wanted`. The flag changes no row, so a
    /// finished run can be resumed with another.
    pub fn nearest(self, statistic: &str, along: &str, wanted: Parameter) -> Self {
        let sought =
            Nearest { statistic: statistic.into(), along: along.into(), wanted: Vec::new() };
        Self { nearest: Some((sought, wanted)), ..self }
    }

    /// Reports the mean difference in each of `columns`, with Student's interval, between each two
    /// values of the [paired](Parameter::paired) parameter `along`. A trial must record one row.
    pub fn differences(self, along: &str, columns: &[&str]) -> Self {
        let columns = columns.iter().map(ToString::to_string).collect();
        Self { differences: Some(Differences { along: along.into(), columns }), ..self }
    }

    /// Adds a plot to the SVG file.
    pub fn plot(mut self, plot: Plot) -> Self {
        self.plots.push(plot);
        self
    }

    /// Takes these flags in place of the process's, as a test of the experiment may want to.
    pub fn arguments(self, flags: &[&str]) -> Self {
        Self {
            arguments: Some([self.name].iter().chain(flags).map(|&flag| flag.into()).collect()),
            ..self
        }
    }
}

//! Everything that decides a run's results: its trials, their seeds, and how they are summed up.

use serde::{Deserialize, Serialize};

use super::playtest::Playtest;
use super::shard::Shard;
use super::{Plot, Statistic};
use crate::rules::Variant;
use crate::{Error, Result, Seed};

/// The name of [`Parameter::players`](super::Parameter::players).
pub(super) const PLAYER: &str = "player";
const MAX_POINTS: u64 = 100_000;
pub(super) const MAX_TRIALS: u64 = 1_000_000_000_000;
/// Seeds of 48 bits have at most 15 digits, which R and spreadsheets keep exactly.
const SEED_BITS: u32 = 48;

/// An experiment with its flags filled in. Runs of equal design give equal rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Design {
    pub(super) experiment: String,
    pub(super) question: String,
    /// That of the library. Runs of two versions can be joined, so each run records its own too.
    pub(super) version: String,
    /// The revision of the rules that the rows depend on. See [`Self::revision_for`].
    #[serde(default)]
    pub(super) revision: u32,
    pub(super) seed: Seed,
    /// Trials at each point of the grid.
    pub(super) trials: u64,
    pub(super) parameters: Vec<Factor>,
    /// The parameters whose values every trial gets at once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lists: Vec<Factor>,
    /// A checksum of the files that the trials read, if they read any.
    pub(super) input_checksum: Option<u32>,
    /// The columns that trials record.
    pub(super) columns: Vec<String>,
    /// The columns whose values name a row of the summary.
    pub(super) groups: Vec<String>,
    /// The columns that must never be false.
    pub(super) checks: Vec<String>,
    pub(super) statistics: Vec<Statistic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) nearest: Option<Nearest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) differences: Option<Differences>,
    pub(super) plots: Vec<Plot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) playtest: Option<Playtest>,
}

/// A parameter with its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Factor {
    pub(super) name: String,
    pub(super) values: Vec<String>,
    pub(super) paired: bool,
}

/// Which trial: a point of the grid, and a number from 0 among the trials there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TrialId {
    pub(super) point: u64,
    pub(super) number: u64,
}

/// What to look for. See [`Experiment::nearest`](super::Experiment::nearest).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Nearest {
    pub(super) statistic: String,
    pub(super) along: String,
    pub(super) wanted: Vec<f64>,
}

impl Nearest {
    /// The places of `along` among the design's groups, and of `statistic` among its statistics.
    pub(super) fn locate(&self, design: &Design) -> Result<(usize, usize)> {
        let Self { statistic, along, .. } = self;
        let group = design.groups.iter().position(|name| name == along);
        let place = design.statistics.iter().position(|it| it.name == *statistic);
        let lacks = || Error::input(format!("the summary has no {statistic:?} for each {along:?}"));
        group.zip(place).ok_or_else(lacks)
    }
}

/// What to compare. See [`Experiment::differences`](super::Experiment::differences).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Differences {
    pub(super) along: String,
    pub(super) columns: Vec<String>,
}

impl Differences {
    /// The place of `along` among the design's parameters.
    pub(super) fn locate(&self, design: &Design) -> Result<usize> {
        self.columns.iter().try_for_each(|name| design.column(name).map(drop))?;
        let place = design.parameters.iter().position(|it| it.name == self.along && it.paired);
        place.ok_or_else(|| Error::input(format!("{:?} is not a paired parameter", self.along)))
    }
}

impl Design {
    /// The revision of a run that reads these `texts`. It rises when a release corrects a rule or a
    /// player, for the runs that may use it, so that their older rows are not joined to newer ones.
    pub(super) fn revision_for<'a>(&'a self, texts: impl Iterator<Item = &'a str>) -> u32 {
        let values = self.parameters.iter().flat_map(|factor| &factor.values).map(String::as_str);
        let names_bubble = |text: &str| text.to_lowercase().contains(Variant::Bubble.name());
        let has_beam =
            |it: &Factor| it.name == PLAYER && it.values.iter().any(|it| it.starts_with("beam"));
        // The searches of these two games have changed.
        let is_searched = self.parameters.iter().any(|it| it.name == "algorithm")
            && values
                .clone()
                .any(|it| [Variant::Collapse.name(), Variant::Drag.name()].contains(&it));
        if is_searched || self.parameters.iter().any(has_beam) {
            2
        } else {
            values.chain(texts).any(names_bubble).into()
        }
    }

    /// Fails unless the grid is within the limits and every name refers to something.
    pub(super) fn validate(&self) -> Result<()> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_".contains(c);
        if self.experiment.is_empty() || !self.experiment.chars().all(is_plain) {
            return Err(Error::input(format!("{:?} cannot name an experiment", self.experiment)));
        }
        if !(1..=MAX_POINTS).contains(&self.points()) || !(1..=MAX_TRIALS).contains(&self.trials) {
            return Err(Error::input(format!(
                "a run takes 1 to {MAX_POINTS} combinations of parameters, \
                 and 1 to {MAX_TRIALS} trials of each"
            )));
        }
        let header = self.header();
        if let Some(at) = (0..header.len()).find(|&at| header[..at].contains(&header[at])) {
            return Err(Error::input(format!("two columns are called {}", header[at])));
        }
        let read = self.statistics.iter().flat_map(Statistic::columns);
        for name in self.groups.iter().chain(&self.checks).chain(read) {
            self.column(name)?;
        }
        let any_value = |name: &str| self.groups.iter().any(|it| it == name).then_some(0.0);
        self.statistics.iter().try_for_each(|it| it.bounds(&any_value).map(drop))?;
        self.nearest.iter().try_for_each(|nearest| nearest.locate(self).map(drop))?;
        self.differences.iter().try_for_each(|it| it.locate(self).map(drop))?;
        self.plots.iter().try_for_each(|plot| plot.locate(&self.groups, &self.statistics).map(drop))
    }

    pub(super) fn points(&self) -> u64 {
        let lengths = self.parameters.iter().map(|factor| factor.values.len() as u64);
        lengths.fold(1, u64::saturating_mul)
    }

    pub(super) fn total_trials(&self) -> u64 {
        self.points() * self.trials
    }

    /// The trials of `shard`, in the order of their rows. Passing over the whole grid again and
    /// again keeps the pace even, so the time left is honest and a stopped run is a fair sample.
    pub(super) fn trials_of(&self, shard: Shard) -> impl Iterator<Item = TrialId> + Send {
        let points = self.points();
        (0..self.total_trials())
            .map(move |index| TrialId { point: index % points, number: index / points })
            .filter(move |&id| self.shard_holding(id, shard.count) == shard)
    }

    /// Deals point by point, so that every shard gets its share of the costly points.
    pub(super) fn shard_holding(&self, id: TrialId, count: u32) -> Shard {
        Shard::holding(id.point * self.trials + id.number, count)
    }

    /// Each parameter with its value in trial `id`. The last parameter varies fastest.
    pub(super) fn settings(&self, id: TrialId) -> impl Iterator<Item = (&Factor, &str)> {
        let mut stride = self.points();
        self.parameters.iter().map(move |factor| {
            let length = factor.values.len() as u64;
            stride /= length;
            (factor, factor.values[(id.point / stride % length) as usize].as_str())
        })
    }

    /// Which value of the first parameter a point has. That one varies slowest.
    pub(super) fn first_place(&self, point: u64) -> usize {
        let values = self.parameters.first().map_or(0, |first| first.values.len());
        (point * values as u64 / self.points()) as usize
    }

    /// Built from values, not places in the grid, so a wider grid repeats a narrower one's rows.
    pub(super) fn seed_of(&self, id: TrialId) -> Seed {
        let seed = (self.settings(id).filter(|(factor, _)| !factor.paired))
            .fold(self.seed.named(&self.experiment), |seed, (factor, value)| {
                seed.named(&factor.name).named(value)
            });
        Seed(seed.child(id.number).0 >> (u64::BITS - SEED_BITS))
    }

    /// The fields that open every row of trial `id`.
    pub(super) fn identity(&self, id: TrialId) -> Vec<String> {
        let values = self.settings(id).map(|(_, value)| value.to_owned());
        values.chain([id.number.to_string(), self.seed_of(id).to_string()]).collect()
    }

    /// How messages name trial `id`.
    pub(super) fn describe(&self, id: TrialId) -> String {
        let settings: Vec<_> =
            self.settings(id).map(|(factor, value)| format!("{} {value}", factor.name)).collect();
        format!("trial {} ({})", id.number, settings.join(", "))
    }

    pub(super) fn header(&self) -> Vec<&str> {
        let parameters = self.parameters.iter().map(|factor| factor.name.as_str());
        parameters.chain(["trial", "seed"]).chain(self.columns.iter().map(String::as_str)).collect()
    }

    /// Where the column `name` is in a row.
    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let place = self.header().iter().position(|&known| known == name);
        place.ok_or_else(|| Error::input(format!("the experiment has no column {name:?}")))
    }

    /// Fails, naming the first difference, unless `other` gives the same rows. The two may sum
    /// them up differently.
    pub(super) fn require_same(&self, other: &Self) -> Result<()> {
        let facts = |design: &Self| {
            let fixed = [
                ("experiment", design.experiment.clone()),
                ("rules of revision", design.revision.to_string()),
                ("seed", design.seed.to_string()),
                ("trials", design.trials.to_string()),
            ];
            let lists = design.parameters.iter().chain(&design.lists).map(|it| {
                let values =
                    if it.values.is_empty() { "left out".into() } else { it.values.join(",") };
                (it.name.as_str(), values)
            });
            let facts = fixed.into_iter().chain(lists);
            facts.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>()
        };
        let is_alike = self.parameters == other.parameters
            && self.lists == other.lists
            && self.columns == other.columns;
        let difference = match facts(self).iter().zip(&facts(other)).find(|(a, b)| a != b) {
            Some((ours, theirs)) => format!("{ours}, not {theirs}"),
            None if self.input_checksum != other.input_checksum => "other input files".into(),
            None if !is_alike => "another definition of the experiment".into(),
            None => return Ok(()),
        };
        Err(Error::input(format!("made with {difference}")))
    }
}

//! The summary: each statistic, for each combination of parameters.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use csv::ByteRecord;

use super::design::Design;
use super::estimate::{Estimate, Tally, round_to_digits};
use super::rows::Rows;
use super::shard::Shard;
use super::{Statistic, Value};
use crate::truth::{FALSE, TRUE};
use crate::{Error, Result};

pub(super) struct Summary<'a> {
    pub(super) design: &'a Design,
    /// In the order in which the rows first mention them.
    pub(super) groups: Vec<Group>,
    /// How many checks were false, and where the first was.
    failures: Option<(u64, String)>,
}

/// The rows that share their values in the design's grouping columns.
pub(super) struct Group {
    pub(super) values: Vec<String>,
    rows: u64,
    tallies: Vec<Tally>,
}

impl<'a> Summary<'a> {
    /// Reads the rows at `path`, one at a time.
    pub(super) fn of(path: &Path, design: &'a Design, shard: Shard) -> Result<Self> {
        let grouping = places(design, &design.groups)?;
        let checks = places(design, &design.checks)?;
        let inputs = design.statistics.iter().map(|statistic| places(design, statistic.columns()));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;

        let mut summary = Self { design, groups: Vec::new(), failures: None };
        let mut known = HashMap::new();
        let mut rows = Rows::open(path, design)?;
        for id in design.trials_of(shard) {
            rows.take(id, &mut |row| {
                for (name, _) in
                    design.checks.iter().zip(&checks).filter(|c| &row[*c.1] == FALSE.as_bytes())
                {
                    let first = || (0, format!("{name} in {}", design.describe(id)));
                    summary.failures.get_or_insert_with(first).0 += 1;
                }
                let values = grouping.iter().map(|&at| String::from_utf8_lossy(&row[at]).into());
                let place = *known.entry(values.collect()).or_insert_with_key(|values: &Vec<_>| {
                    summary.groups.push(Group::new(values.clone(), &design.statistics));
                    summary.groups.len() - 1
                });
                summary.groups[place].add(row, &inputs).map_err(|e| e.at(design.describe(id)))
            })?;
        }
        Ok(summary)
    }

    pub(super) fn failed_check(&self) -> Option<Error> {
        let (count, first) = self.failures.as_ref()?;
        Some(Error::check(format!("{count} of the checks failed, first {first}")))
    }

    pub(super) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let Design { groups, statistics, .. } = self.design;
        let mut writer = csv::Writer::from_writer(out);
        let names = statistics.iter().flat_map(Statistic::header);
        writer.write_record(groups.iter().cloned().chain(["trials".into()]).chain(names))?;
        for group in &self.groups {
            let mut fields = group.values.clone();
            fields.push(group.rows.to_string());
            for (place, statistic) in statistics.iter().enumerate() {
                let estimate = group.estimate(place);
                fields.push(spell(estimate.map(|estimate| estimate.value)));
                if statistic.has_interval() {
                    let interval = estimate.and_then(|estimate| estimate.interval);
                    fields.extend([0, 1].map(|end| spell(interval.map(|ends| ends[end]))));
                }
            }
            writer.write_record(fields)?;
        }
        Ok(writer.flush()?)
    }
}

impl Group {
    fn new(values: Vec<String>, statistics: &[Statistic]) -> Self {
        let tallies = statistics.iter().map(|statistic| Tally::new(statistic.kind)).collect();
        Self { values, rows: 0, tallies }
    }

    /// `inputs` has the places in `row` of each statistic's one or two columns.
    fn add(&mut self, row: &ByteRecord, inputs: &[Vec<usize>]) -> Result<()> {
        self.rows += 1;
        for (tally, places) in self.tallies.iter_mut().zip(inputs) {
            let per = places.get(1).map_or(Ok(Some(1.0)), |&place| number(&row[place]))?;
            if let Some((amount, per)) = number(&row[places[0]])?.zip(per) {
                tally.add(amount, per);
            }
        }
        Ok(())
    }

    /// The estimate of the design's statistic at `place`.
    pub(super) fn estimate(&self, place: usize) -> Option<Estimate> {
        self.tallies[place].estimate()
    }
}

fn places<'a>(design: &Design, names: impl IntoIterator<Item = &'a String>) -> Result<Vec<usize>> {
    names.into_iter().map(|name| design.column(name)).collect()
}

fn number(field: &[u8]) -> Result<Option<f64>> {
    match &*String::from_utf8_lossy(field) {
        "" => Ok(None),
        TRUE => Ok(Some(1.0)),
        FALSE => Ok(Some(0.0)),
        text => match text.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(Error::input(format!("a statistic needs a number, not {text:?}"))),
        },
    }
}

/// Whole numbers in full, and others to six significant digits.
fn spell(number: Option<f64>) -> String {
    let shorten = |it: f64| if it.fract() == 0.0 { it } else { round_to_digits(it, 6) };
    Value::from(number.map(shorten)).0
}

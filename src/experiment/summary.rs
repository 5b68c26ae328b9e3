//! The summary: each statistic, for each combination of parameters.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Write;
use std::path::Path;

use csv::ByteRecord;

use super::design::Design;
use super::estimate::{Estimate, Tally, round_to_digits};
use super::rows::Rows;
use super::shard::Shard;
use super::statistic::Kind;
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
    pub(super) rows: u64,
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
                let place = match known.entry(values.collect::<Vec<String>>()) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        summary.groups.push(Group::new(entry.key().clone(), design)?);
                        *entry.insert(summary.groups.len() - 1)
                    }
                };
                let added = summary.groups[place].add(row, &design.statistics, &inputs);
                added.map_err(|error| error.at(design.describe(id)))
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
                let width = if statistic.has_interval() { 3 } else { 1 };
                fields.extend(spell(group.estimate(place)).into_iter().take(width));
            }
            writer.write_record(fields)?;
        }
        Ok(writer.flush()?)
    }
}

impl Group {
    fn new(values: Vec<String>, design: &Design) -> Result<Self> {
        let value_of =
            |name: &str| values[design.groups.iter().position(|it| it == name)?].parse().ok();
        let tally = |it: &Statistic| Ok(Tally::new(it.kind, it.bounds(&value_of)?));
        let tallies = design.statistics.iter().map(tally).collect::<Result<_>>()?;
        Ok(Self { values, rows: 0, tallies })
    }

    /// `inputs` has the places in `row` of each statistic's columns.
    fn add(
        &mut self,
        row: &ByteRecord,
        statistics: &[Statistic],
        inputs: &[Vec<usize>],
    ) -> Result<()> {
        self.rows += 1;
        for ((tally, statistic), places) in self.tallies.iter_mut().zip(statistics).zip(inputs) {
            let is_blank = |place: usize| row[place].is_empty();
            if statistic.given.is_some() && is_blank(places[places.len() - 1]) {
                continue;
            }
            let amount = match statistic.kind {
                Kind::Blanks => Some(is_blank(places[0]).into()),
                _ => number(&row[places[0]])?,
            };
            let per = if statistic.per.is_some() { number(&row[places[1]])? } else { Some(1.0) };
            if let Some((amount, per)) = amount.zip(per) {
                tally.add(amount, per).map_err(|error| error.at(&statistic.name))?;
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

pub(super) fn number(field: &[u8]) -> Result<Option<f64>> {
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

/// The value and its interval. Whole numbers are in full, and others have six significant digits
/// unless that would make the interval look exact.
pub(super) fn spell(estimate: Option<Estimate>) -> [String; 3] {
    let end = |at: usize| Some(estimate?.interval?[at]);
    let full = [estimate.map(|it| it.value), end(0), end(1)];
    let shorten = |it: f64| if it.fract() == 0.0 { it } else { round_to_digits(it, 6) };
    let short = full.map(|number| number.map(shorten));
    let looks_exact = short[1] == short[2] && full[1] != full[2];
    (if looks_exact { full } else { short }).map(|number| Value::from(number).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_closes_an_interval() {
        let spelt = |value, ends| spell(Some(Estimate { value, interval: Some(ends) }));
        assert_eq!(spelt(1.0, [0.123_456_78, 1.0]), ["1", "0.123457", "1"]);
        assert_eq!(spelt(1.0, [0.999_999_96, 1.0]), ["1", "0.99999996", "1"]);
    }
}

//! Paired differences between the values of one parameter.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use super::bounds::Bounds;
use super::design::{Design, Differences, TrialId};
use super::estimate::Tally;
use super::rows::Rows;
use super::shard::Shard;
use super::statistic::Kind;
use super::summary::{number, spell};
use super::{Statistic, Value};
use crate::{Error, Result};

impl Differences {
    /// Writes a row for each two values of the parameter, at each combination of the others.
    pub(super) fn write_csv(
        &self,
        rows: &Path,
        design: &Design,
        out: &mut dyn Write,
    ) -> Result<()> {
        let along = self.locate(design)?;
        let mut writer = csv::Writer::from_writer(out);
        let names = design.parameters.iter().map(|factor| factor.name.clone());
        let estimates = (self.columns.iter())
            .flat_map(|column| Statistic::mean(&format!("{column}_difference"), column).header());
        writer.write_record(names.chain(["minus".into(), "trials".into()]).chain(estimates))?;
        for ([point, other], tallies) in self.tally(rows, design, along)? {
            let values = |point| design.settings(TrialId { point, number: 0 }).map(|(_, it)| it);
            let names = values(point).chain(values(other).nth(along)).map(String::from);
            let estimates = tallies.iter().flat_map(|tally| spell(tally.estimate()));
            writer.write_record(names.chain([Value::from(design.trials).0]).chain(estimates))?;
        }
        Ok(writer.flush()?)
    }

    /// For each point and each earlier one that differs only `along`, each column's differences.
    fn tally(
        &self,
        rows: &Path,
        design: &Design,
        along: usize,
    ) -> Result<BTreeMap<[u64; 2], Vec<Tally>>> {
        let lengths = design.parameters[along..].iter().map(|factor| factor.values.len() as u64);
        let (stride, span): (u64, u64) = (lengths.clone().skip(1).product(), lengths.product());
        let columns = self.columns.iter().map(|name| design.column(name));
        let (columns, mut rows) = (columns.collect::<Result<Vec<_>>>()?, Rows::open(rows, design)?);
        let blank = vec![Tally::new(Kind::Difference, Bounds::NONE); columns.len()];
        // The rows pass over the whole grid once for each number of a trial, and so for each seed.
        let (mut pass, mut tallies) = (Vec::<Vec<Option<f64>>>::new(), BTreeMap::new());
        for id in design.trials_of(Shard::WHOLE) {
            pass.truncate(id.point as usize);
            rows.take(id, &mut |row| {
                pass.push(columns.iter().map(|&at| number(&row[at])).collect::<Result<_>>()?);
                Ok(())
            })?;
            if pass.len() as u64 != id.point + 1 {
                return Err(Error::input("paired differences need one row for each trial"));
            }
            for other in (1..=id.point % span / stride).map(|back| id.point - back * stride) {
                let pairs = pass[id.point as usize].iter().zip(&pass[other as usize]);
                let tallies = tallies.entry([id.point, other]).or_insert_with(|| blank.clone());
                for (tally, (own, other)) in tallies.iter_mut().zip(pairs) {
                    own.zip(*other).map_or(Ok(()), |(own, other)| tally.add(own - other, 1.0))?;
                }
            }
        }
        Ok(tallies)
    }
}

//! The value of a parameter or key at which a statistic comes nearest a wanted figure.

use std::collections::HashMap;
use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::Value;
use super::design::Nearest;
use super::estimate::Estimate;
use super::summary::{Group, Summary, spell};
use crate::Result;

/// What was found: a row for each wanted figure and each combination of the other parameters.
#[derive(Debug)]
pub(super) struct NearestTable {
    caption: String,
    /// The header comes first.
    rows: Vec<Vec<String>>,
}

/// The estimates that differ only in the value that is sought, in the order of the summary.
type Curve<'a> = Vec<(&'a Group, Estimate)>;

impl Nearest {
    pub(super) fn find(&self, summary: &Summary) -> Result<NearestTable> {
        let (along, place) = self.locate(summary.design)?;
        let statistic = summary.design.statistics[place].header();
        let width = statistic.len();
        let header = summary.design.groups.iter().cloned().chain(["trials".into()]);
        let last = ["wanted", "bracketed"].map(String::from);
        let mut rows = vec![header.chain(statistic).chain(last).collect()];
        for curve in curves(summary, along, place) {
            let values: Vec<_> = curve.iter().map(|(_, estimate)| estimate.value).collect();
            for &wanted in &self.wanted {
                let (group, estimate) = curve[nearest_place(&values, wanted)];
                let is_bracketed =
                    values.iter().any(|&it| it <= wanted) && values.iter().any(|&it| it >= wanted);
                let mut row = group.values.clone();
                row.push(group.rows.to_string());
                row.extend(spell(Some(estimate)).into_iter().take(width));
                row.extend([Value::from(wanted).0, Value::from(is_bracketed).0]);
                rows.push(row);
            }
        }
        let caption = format!(
            "The {} at which {} comes nearest. If not bracketed, all that were tried lie on one side.",
            self.along, self.statistic
        );
        Ok(NearestTable { caption, rows })
    }
}

fn curves<'a>(summary: &'a Summary, along: usize, statistic: usize) -> Vec<Curve<'a>> {
    let (mut curves, mut known) = (Vec::new(), HashMap::new());
    for group in &summary.groups {
        let Some(estimate) = group.estimate(statistic) else { continue };
        let others = (&group.values[..along], &group.values[along + 1..]);
        let place = *known.entry(others).or_insert_with(|| {
            curves.push(Curve::new());
            curves.len() - 1
        });
        curves[place].push((group, estimate));
    }
    curves
}

/// A tie goes to the first value that reaches `wanted`, or else to the last that falls short. On a
/// rising curve, those lie beside the crossing.
fn nearest_place(values: &[f64], wanted: f64) -> usize {
    // Rounded, since in binary 0.45 is nearer to 0.5 than 0.55 is.
    let distance = |place: usize| ((values[place] - wanted).abs() * 1e12).round();
    (1..values.len()).fold(0, |best, place| {
        let wins_tie = distance(place) == distance(best) && values[best] < wanted;
        if distance(place) < distance(best) || wins_tie { place } else { best }
    })
}

impl NearestTable {
    pub(super) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        Ok(writer.flush()?)
    }

    pub(super) fn print(&self, out: &mut dyn Write) -> Result<()> {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max();
        let widths: Vec<_> = (0..self.rows[0].len()).filter_map(widest).collect();
        writeln!(out, "\n{}", self.caption)?;
        for row in &self.rows {
            let pad = |(field, width): (&String, &usize)| {
                format!("  {field}{}", " ".repeat(width - field.width()))
            };
            writeln!(out, "{}", row.iter().zip(&widths).map(pad).collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

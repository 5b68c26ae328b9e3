//! A playtest as CSV. Each table's rows begin with the parameters and the limit on swaps.

use std::io::Write;

use super::game::ALLOWANCE;
use super::results::{Finding, PERCENTS, Percentile, Results, share};
use crate::Result;
use crate::experiment::Value;
use crate::experiment::estimate::Estimate;
use crate::experiment::summary::spell;

type Row = Vec<String>;

fn write(
    results: &Results,
    out: &mut dyn Write,
    header: &str,
    rows_of: impl Fn(&Finding) -> Vec<Row>,
) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let parameters = results.summary.design.parameters.iter().map(|it| it.name.as_str());
    writer.write_record(parameters.chain(["swaps"]).chain(header.split(',')))?;
    for finding in &results.findings {
        let swaps = finding.swaps.to_string();
        for row in rows_of(finding) {
            let own = [&swaps].into_iter().chain(&row).map(String::as_str);
            writer.write_record(finding.settings.iter().copied().chain(own))?;
        }
    }
    Ok(writer.flush()?)
}

fn row<const N: usize>(values: [Value; N], estimate: Option<Estimate>) -> Row {
    values.map(|value| value.0).into_iter().chain(spell(estimate)).collect()
}

pub(super) fn overview(results: &Results, out: &mut dyn Write) -> Result<()> {
    let needed = PERCENTS.map(|it| format!("needed_{it},needed_{it}_low,needed_{it}_high"));
    let header =
        format!("trials,win_rate,win_rate_low,win_rate_high,most_swaps,{}", needed.join(","));
    write(results, out, &header, |finding| {
        let mut row = row([finding.games.into()], finding.win_rate());
        row.push((ALLOWANCE * finding.swaps).to_string());
        for Percentile { value, interval: [low, high] } in PERCENTS.map(|it| finding.percentile(it))
        {
            row.extend([value, low, high].map(|swaps| Value::from(swaps).0));
        }
        vec![row]
    })
}

pub(super) fn needed(results: &Results, out: &mut dyn Write) -> Result<()> {
    write(results, out, "trials,swaps_needed,games,share,share_low,share_high", |finding| {
        let never_won = finding.games - finding.needed.values().sum::<u64>();
        let counts = finding.needed.iter().map(|(&swaps, &games)| (Some(swaps), games));
        let one = |(swaps, games): (Option<u64>, u64)| {
            row([finding.games.into(), swaps.into(), games.into()], share(games, finding.games))
        };
        counts.chain((never_won > 0).then_some((None, never_won))).map(one).collect()
    })
}

pub(super) fn skill(results: &Results, out: &mut dyn Write) -> Result<()> {
    write(results, out, "skill,trials,win_rate,win_rate_low,win_rate_high", |finding| {
        let skills = results.summary.design.skills().iter().zip(&finding.wins_at_skill);
        let one = |(skill, &wins): (&String, _)| {
            row([skill.as_str().into(), finding.games.into()], share(wins, finding.games))
        };
        skills.map(one).collect()
    })
}

pub(super) fn losses(results: &Results, out: &mut dyn Write) -> Result<()> {
    let header = "losses,kind,cause,games,share,share_low,share_high,alone,mean_short";
    write(results, out, header, |finding| {
        let losses = finding.losses();
        let one = |kind: &str, cause: &str, games: u64, alone: Option<u64>, mean| {
            let mut row =
                row([losses.into(), kind.into(), cause.into(), games.into()], share(games, losses));
            let [mean, ..] = spell(mean);
            row.extend([Value::from(alone).0, mean]);
            row
        };
        let goals = (finding.shortfalls.iter())
            .map(|it| one("goal", &it.goal.to_string(), it.games, Some(it.alone), it.mean()));
        let endings = finding
            .endings
            .iter()
            .map(|(ending, &games)| one("ending", ending.name(), games, None, None));
        goals.chain(endings).collect()
    })
}

pub(super) fn uncleared(results: &Results, out: &mut dyn Write) -> Result<()> {
    write(results, out, "losses,uncleared,row,column,games,share,share_low,share_high", |finding| {
        let (losses, mut rows) = (finding.losses(), Vec::new());
        for (what, cells) in &finding.uncleared {
            for (cell, &games) in cells {
                let values = [
                    losses.into(),
                    what.name().into(),
                    cell.row.into(),
                    cell.column.into(),
                    games.into(),
                ];
                rows.push(row(values, share(games, losses)));
            }
        }
        rows
    })
}

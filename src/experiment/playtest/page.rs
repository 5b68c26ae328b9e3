//! A playtest as one page, which has no script and needs no other file.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::game::{ALLOWANCE, Uncleared};
use super::results::{Finding, PERCENTS, Results, share};
use crate::board::{BoardFile, Cell};
use crate::engine::Session;
use crate::experiment::axis::Axis;
use crate::experiment::design::{Design, TrialId};
use crate::experiment::estimate::Estimate;
use crate::experiment::panel::{self, Line, MAX_LINES, MAX_PANELS, Panel};
use crate::experiment::{Plot, chart};
use crate::render::{Picture, escape};
use crate::rules::Start;
use crate::{Limits, Result};

const HEAD: &str = include_str!("head.html");
const CELL_PIXELS: u16 = 34;

pub(super) fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    let design = results.summary.design;
    let levels = results.findings.chunk_by(|a, b| a.settings[0] == b.settings[0]);
    let (levels, trials): (Vec<_>, _) = (levels.collect(), design.trials);
    writeln!(out, "{HEAD}<p>Each row is {trials} games, from seed {}. ", design.seed)?;
    writeln!(out, "Ranges are 95% intervals. The players are programs, and not models of people.")?;
    writeln!(
        out,
        "<p><b>Swaps needed</b> come from games that may run to {ALLOWANCE} times the limit."
    )?;
    writeln!(out, "The 5% point is the fewest swaps within which 5% of them were won.")?;
    if levels.len() > MAX_PANELS || levels[0].len() > MAX_LINES {
        writeln!(
            out,
            "<p>The first {MAX_PANELS} levels are shown, with {MAX_LINES} rows each at most."
        )?;
        writeln!(out, "The CSV files have all.")?;
    }
    let levels = levels.into_iter().take(MAX_PANELS).map(|it| &it[..it.len().min(MAX_LINES)]);
    let levels: Vec<&[Finding]> = levels.collect();
    overview(&levels, design, out)?;

    let by_limit = design.plots.first().map(|plot| panel::of_plot(plot, results.summary));
    let mut by_limit = by_limit.transpose()?.into_iter().flatten();
    for (number, findings) in levels.into_iter().enumerate() {
        writeln!(out, "<section id=level-{number}><h2>{}</h2>", escape(&title(&findings[0])))?;
        charts(by_limit.next(), findings, design, out)?;
        for finding in findings {
            losses(finding, design, out)?;
        }
        writeln!(out, "</section>")?;
    }
    Ok(())
}

fn title(finding: &Finding) -> String {
    let file = finding.settings[0];
    finding.level.name.as_ref().map_or(file.into(), |name| format!("{name} ({file})"))
}

/// What tells a finding from the others of its level.
fn label(finding: &Finding, design: &Design) -> String {
    let (player, keys) = finding.settings[1..].split_last().expect("a playtest has players");
    let keys = design.parameters[1..].iter().zip(keys);
    keys.map(|(key, value)| format!("{} {value}, ", key.name)).collect::<String>() + player
}

fn percent(estimate: Option<Estimate>) -> String {
    let Some(Estimate { value, interval: Some([low, high]) }) = estimate else {
        return String::new();
    };
    let [value, low, high] = [value, low, high].map(|share| 100.0 * share);
    format!(
        "<meter max=100 value={value:.1}></meter> {value:.1}% <small>{low:.1} to {high:.1}</small>"
    )
}

fn overview(levels: &[&[Finding]], design: &Design, out: &mut dyn Write) -> Result<()> {
    let points = PERCENTS.map(|it| format!("<th>Swaps needed, {it}% point")).concat();
    writeln!(
        out,
        "<div class=wide><table id=overview><tr><th>Level<th>Player<th>Limit<th>Win rate{points}"
    )?;
    writeln!(out, "<th>Goal most often short")?;
    for (number, findings) in levels.iter().enumerate() {
        let (rows, title) = (findings.len(), escape(&title(&findings[0])));
        writeln!(out, "<tbody><tr><th rowspan={rows}><a href=#level-{number}>{title}</a>")?;
        for (place, finding) in findings.iter().enumerate() {
            let (label, wins) = (escape(&label(finding, design)), percent(finding.win_rate()));
            write!(
                out,
                "{}<td>{label}<td>{}<td>{wins}",
                if place > 0 { "<tr>" } else { "" },
                finding.swaps
            )?;
            for point in PERCENTS.map(|it| finding.percentile(it)) {
                match (point.value, point.interval) {
                    (None, _) => write!(out, "<td>over {}", ALLOWANCE * finding.swaps),
                    (Some(swaps), [Some(low), Some(high)]) => {
                        write!(out, "<td>{swaps} <small>{low} to {high}</small>")
                    }
                    (Some(swaps), _) => write!(out, "<td>{swaps}"),
                }?;
            }
            let short = finding.shortfalls.iter().rev().filter(|it| it.games > 0);
            let goal = short.max_by_key(|it| it.games).map(|it| it.goal.to_string());
            writeln!(out, "<td>{}", escape(&goal.unwrap_or_default()))?;
        }
    }
    Ok(writeln!(out, "</table></div>")?)
}

fn charts(
    by_limit: Option<Panel>,
    findings: &[Finding],
    design: &Design,
    out: &mut dyn Write,
) -> Result<()> {
    let needed = Plot::new("Swaps needed").x("", "Swaps").y("", "Share of games won by then");
    let by_swaps = |finding: &Finding| {
        let point = |won: &mut u64, (&swaps, games): (&u64, &u64)| {
            *won += games;
            let value = *won as f64 / finding.games as f64;
            Some((swaps as f64, Estimate { value, interval: None }))
        };
        finding.needed.iter().scan(0, point).collect()
    };
    let skill = Plot::new("Wins by skill").x("", "Skill").y("", "Win rate");
    let by_skill = |finding: &Finding| {
        let point =
            |(skill, &wins): (&String, _)| skill.parse().ok().zip(share(wins, finding.games));
        design.skills().iter().zip(&finding.wins_at_skill).filter_map(point).collect()
    };
    let lines = |points: &dyn Fn(&Finding) -> Vec<(f64, Estimate)>| {
        findings.iter().map(|it| Line { label: label(it, design), points: points(it) }).collect()
    };
    let percentiles = PERCENTS.map(|percent| percent as f64 / 100.0);
    // The run's plot gives every level the same axes.
    let by_limit = by_limit.map(|it| Panel {
        title: "Wins by limit".into(),
        ..panel_of(it.plot, it.lines, it.wanted)
    });
    let others = [
        panel_of(&needed, lines(&by_swaps), &percentiles),
        panel_of(&skill, lines(&by_skill), &[]),
    ];
    writeln!(out, "<div class=charts>")?;
    for panel in by_limit.into_iter().chain(others) {
        let title = panel.title.clone();
        image(chart::svg_of("", &[panel])?.as_bytes(), &title, out)?;
    }
    Ok(writeln!(out, "</div>")?)
}

fn panel_of<'a>(plot: &'a Plot, lines: Vec<Line>, wanted: &'a [f64]) -> Panel<'a> {
    let xs: Vec<f64> = lines.iter().flat_map(|line| &line.points).map(|&(x, _)| x).collect();
    let axes = [Axis::covering(&xs, false), Axis::covering(&[0.0, 0.5, 1.0], false)];
    Panel { plot, title: plot.title.clone(), axes, lines, hidden_lines: 0, wanted, joined: true }
}

fn losses(finding: &Finding, design: &Design, out: &mut dyn Write) -> Result<()> {
    let (label, losses) = (escape(&label(finding, design)), finding.losses());
    let Finding { games, swaps, .. } = finding;
    writeln!(out, "<h3>{label}: {losses} of {games} games lost, at a limit of {swaps}</h3>")?;
    if losses == 0 {
        return Ok(());
    }
    writeln!(out, "<div class=losses><div class=wide><table>")?;
    writeln!(
        out,
        "<tr><th>Cause<th>Share of losses<th>The only goal short<th>Short by, on average"
    )?;
    for shortfall in &finding.shortfalls {
        let (goal, short) =
            (escape(&shortfall.goal.to_string()), percent(share(shortfall.games, losses)));
        let alone = 100.0 * shortfall.alone as f64 / losses as f64;
        let mean = shortfall.mean().map_or(String::new(), |mean| format!("{:.1}", mean.value));
        writeln!(out, "<tr><td>Goal not met: {goal}<td>{short}<td>{alone:.1}%<td>{mean}")?;
    }
    for (ending, &games) in &finding.endings {
        let words = ending.described(finding.level.rules.game.profile().noun);
        writeln!(out, "<tr><td>Ended as {words}<td>{}<td><td>", percent(share(games, losses)))?;
    }
    writeln!(out, "</table></div>")?;
    for (what, cells) in &finding.uncleared {
        let caption = match what {
            Uncleared::Jelly => "Jelly was left",
            Uncleared::Part => "A part was left",
            Uncleared::Candy => "A candy was left",
            Uncleared::Cell => "The cell was never cleared",
        };
        writeln!(out, "<figure>")?;
        image(&heat_map(finding, cells, design)?, caption, out)?;
        writeln!(out, "<figcaption>{caption}, in % of losses</figcaption></figure>")?;
    }
    Ok(writeln!(out, "</div>")?)
}

/// The first board of the first game, less the candies that its seed dealt.
fn heat_map(finding: &Finding, cells: &BTreeMap<Cell, u64>, design: &Design) -> Result<Vec<u8>> {
    let (level, seed) = (&finding.level, design.seed_of(TrialId { point: 0, number: 0 }).child(0));
    let mut board = Session::start(level.clone(), seed, Limits::none())?.board();
    for cell in board.cells().filter(|_| matches!(level.start, Start::Random(_))) {
        board.set(cell, level.start.board().get(cell));
    }
    let percent = |games: u64| (100.0 * games as f64 / finding.losses() as f64).round() as u8;
    let heat = cells.iter().map(|(&cell, &games)| (cell, percent(games)));
    let heat = heat.filter(|&(cell, percent)| percent > 0 && board.contains(cell)).collect();
    let picture = Picture::new(BoardFile::new(board)).in_game(level.rules.game).heated(heat);
    let mut svg = Vec::new();
    picture.between(None, &level.rules.fixtures).cell_size(CELL_PIXELS).write_svg(&mut svg)?;
    Ok(svg)
}

/// As an image, a picture keeps its ids to itself.
fn image(svg: &[u8], words: &str, out: &mut dyn Write) -> Result<()> {
    let data = BASE64_STANDARD.encode(svg);
    Ok(writeln!(out, r#"<img alt="{words}" src="data:image/svg+xml;base64,{data}">"#)?)
}

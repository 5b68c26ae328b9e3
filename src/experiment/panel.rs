//! Sorting a summary's estimates into a plot's panels and lines.

use std::collections::HashSet;

use super::Plot;
use super::axis::Axis;
use super::estimate::Estimate;
use super::plot::Along;
use super::summary::{Group, Summary};
use crate::Result;

/// More lines or panels than these cannot be read. The picture says how many it leaves out.
pub(super) const MAX_LINES: usize = 16;
pub(super) const MAX_PANELS: usize = 100;
/// The share of the room between two names over which their points stand side by side.
const SPREAD: f64 = 0.6;

pub(super) struct Panel<'a> {
    pub(super) plot: &'a Plot,
    pub(super) title: String,
    pub(super) axes: [Axis; 2],
    pub(super) lines: Vec<Line>,
    pub(super) hidden_lines: usize,
    /// The wanted figures of the statistic, each drawn as a level line.
    pub(super) wanted: &'a [f64],
    /// Whether to join the points, which means nothing between names.
    pub(super) joined: bool,
}

pub(super) struct Line {
    pub(super) label: String,
    pub(super) points: Vec<(f64, Estimate)>,
}

/// An estimate, with the labels of its panel and line.
struct Point {
    panel: String,
    line: String,
    x: f64,
    y: Estimate,
}

/// The panels of `plot`. They share their axes and their order of lines, to be compared by eye.
pub(super) fn of_plot<'a>(plot: &'a Plot, summary: &Summary<'a>) -> Result<Vec<Panel<'a>>> {
    let (places, groups) =
        (plot.locate(&summary.design.groups, &summary.design.statistics)?, &summary.groups);
    let label = |group: &Group, columns: &[usize]| {
        let name = |at: usize| summary.design.groups[at].replace('_', " ");
        let parts = columns.iter().map(|&at| format!("{} {}", name(at), group.values[at]));
        parts.collect::<Vec<_>>().join(", ")
    };
    let varying: Vec<_> = (0..summary.design.groups.len())
        .filter(|&at| Along::Group(at) != places.x && Some(at) != places.panels)
        .filter(|&at| groups.iter().any(|group| group.values[at] != groups[0].values[at]))
        .collect();
    let name_of = |group: &Group| match places.x {
        Along::Group(at) => Some(group.values[at].clone()),
        Along::Statistic(at) => Some(group.estimate(at)?.value.to_string()),
    };
    let names = distinct(groups.iter().filter_map(name_of));
    let joined = names.iter().all(|name| name.parse::<f64>().is_ok());
    let point = |group: &Group| {
        let name = &name_of(group)?;
        let x = if joined {
            name.parse().ok()?
        } else {
            names.iter().position(|it| it == name)? as f64
        };
        let y = group.estimate(places.y)?;
        let is_off_scale = (joined && plot.x.log && x <= 0.0) || (plot.y.log && y.value <= 0.0);
        let (panel, line) = (label(group, places.panels.as_slice()), label(group, &varying));
        (!is_off_scale).then_some(Point { panel, line, x, y })
    };
    let mut points: Vec<_> = groups.iter().filter_map(point).collect();

    let mut facets = distinct(groups.iter().map(|group| label(group, places.panels.as_slice())));
    let mut labels = distinct(points.iter().map(|point| point.line.clone()));
    let hidden_panels = facets.drain(facets.len().min(MAX_PANELS)..).count();
    let hidden_lines = labels.drain(labels.len().min(MAX_LINES)..).count();
    points.retain(|point| facets.contains(&point.panel) && labels.contains(&point.line));
    points.sort_by(|a, b| a.x.total_cmp(&b.x));

    let statistic = &summary.design.statistics[places.y].name;
    let nearest = summary.design.nearest.as_ref().filter(|it| it.statistic == *statistic);
    let wanted = nearest.map_or(&[][..], |it| &it.wanted);
    let xs: Vec<_> = points.iter().map(|point| point.x).collect();
    let ys = points.iter().flat_map(|it| it.y.interval.into_iter().flatten().chain([it.y.value]));
    let ys = ys.chain(wanted.iter().copied());
    let x = if joined { Axis::covering(&xs, plot.x.log) } else { Axis::of_names(names) };
    let axes = [x, Axis::covering(&ys.chain([0.0]).collect::<Vec<_>>(), plot.y.log)];

    let panel = |facet: &String| {
        let lines = labels.iter().zip(0..).map(|(label, place)| {
            let along = (f64::from(place) + 0.5) / labels.len() as f64;
            let offset = if joined { 0.0 } else { SPREAD * (along - 0.5) };
            let own = points.iter().filter(|point| point.panel == *facet && point.line == *label);
            Line { label: label.clone(), points: own.map(|it| (it.x + offset, it.y)).collect() }
        });
        let title = [plot.title.as_str(), facet].join(if facet.is_empty() { "" } else { ": " });
        let (axes, lines) = (axes.clone(), lines.collect());
        Panel { plot, title, axes, lines, hidden_lines, wanted, joined }
    };
    let mut panels: Vec<_> = facets.iter().map(panel).collect();
    if let Some(last) = panels.last_mut().filter(|_| hidden_panels > 0) {
        last.title += &format!(" ({hidden_panels} more not shown)");
    }
    Ok(panels)
}

/// Each of `names` once, in order.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

//! Drawing a summary's plots as one SVG picture.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Plot;
use super::axis::Axis;
use super::estimate::Estimate;
use super::summary::{Group, Summary};
use crate::{Error, Result};

const FONT: &str = "sans-serif";
const PANEL: (u32, u32) = (500, 380);
const HEADING_HEIGHT: u32 = 44;
const LEGEND_LINE_HEIGHT: i32 = 18;
/// More lines or panels than these cannot be read. The picture says how many it leaves out.
const MAX_LINES: usize = 16;
const MAX_PANELS: usize = 12;
/// Okabe and Ito's palette for colour-blind readers, with grey for its yellow.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

struct Panel<'a> {
    plot: &'a Plot,
    title: String,
    axes: [Axis; 2],
    lines: Vec<Line>,
    /// Whether to join the points, which means nothing between names.
    joined: bool,
}

struct Line {
    label: String,
    points: Vec<(f64, Estimate)>,
}

impl Line {
    fn is_listed(&self) -> bool {
        !self.label.is_empty() && !self.points.is_empty()
    }
}

pub(super) fn draw(summary: &Summary) -> Result<String> {
    let mut panels = Vec::new();
    for plot in &summary.design.plots {
        panels.extend(panels_of(plot, summary)?);
    }
    let mut svg = String::new();
    draw_panels(&mut svg, &summary.design.question, &panels).map_err(Error::input)?;
    Ok(svg)
}

/// Sorts `groups` into piles by `name`, keeping their order.
fn piles<'a>(
    groups: impl IntoIterator<Item = &'a Group>,
    name: impl Fn(&Group) -> String,
) -> Vec<(String, Vec<&'a Group>)> {
    let (mut piles, mut known) = (Vec::new(), std::collections::HashMap::new());
    for group in groups {
        let place = *known.entry(name(group)).or_insert_with_key(|name| {
            piles.push((name.clone(), Vec::new()));
            piles.len() - 1
        });
        piles[place].1.push(group);
    }
    piles
}

fn panels_of<'a>(plot: &'a Plot, summary: &Summary) -> Result<Vec<Panel<'a>>> {
    let (places, groups) = (plot.locate(summary.design)?, &summary.groups);
    let label = |group: &Group, columns: &[usize]| {
        let name = |at: usize| summary.design.groups[at].replace('_', " ");
        let parts = columns.iter().map(|&at| format!("{} {}", name(at), group.values[at]));
        parts.collect::<Vec<_>>().join(", ")
    };
    let varying: Vec<_> = (0..summary.design.groups.len())
        .filter(|&at| at != places.x && Some(at) != places.panels)
        .filter(|&at| groups.iter().any(|group| group.values[at] != groups[0].values[at]))
        .collect();
    let x_of = |group: &Group| group.values[places.x].clone();
    let names: Vec<_> = piles(groups, x_of).into_iter().map(|(name, _)| name).collect();
    let joined = names.iter().all(|name| name.parse::<f64>().is_ok());

    let line = |label, groups: Vec<&Group>, offset: f64| {
        let point = |group: &Group| {
            let named = || Some(names.iter().position(|it| *it == x_of(group))? as f64 + offset);
            let x = if joined { x_of(group).parse().ok()? } else { named()? };
            let y = group.estimate(places.y)?;
            let is_off_scale = (joined && plot.x.log && x <= 0.0) || (plot.y.log && y.value <= 0.0);
            (!is_off_scale).then_some((x, y))
        };
        let mut points: Vec<_> = groups.into_iter().filter_map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Line { label, points }
    };
    let facets = piles(groups, |group| label(group, places.panels.as_slice()));
    let hidden = facets.len().saturating_sub(MAX_PANELS);
    let mut panels = Vec::new();
    for (facet, groups) in facets.into_iter().take(MAX_PANELS) {
        let series = piles(groups, |group| label(group, &varying));
        // Between names, the lines' points stand side by side.
        let count = series.len().min(MAX_LINES) as f64;
        let offset = |place: usize| 0.6 * ((place as f64 + 0.5) / count - 0.5);
        let lines = series.into_iter().enumerate();
        let lines = lines.map(|(place, (label, groups))| line(label, groups, offset(place)));
        let title = [plot.title.as_str(), &facet].join(if facet.is_empty() { "" } else { ": " });
        panels.push((title, lines.collect::<Vec<_>>()));
    }
    if let Some((title, _)) = panels.last_mut().filter(|_| hidden > 0) {
        *title += &format!(" ({hidden} more not shown)");
    }

    // A plot's panels share their axes, so that they can be compared by eye.
    let shown = panels.iter().flat_map(|(_, lines)| lines.iter().take(MAX_LINES));
    let points = shown.flat_map(|line| &line.points);
    let xs: Vec<_> = points.clone().map(|&(x, _)| x).collect();
    let ys = points.flat_map(|(_, y)| y.interval.into_iter().flatten().chain([y.value]));
    let ys: Vec<_> = ys.chain([0.0]).collect();
    let x = if joined { Axis::covering(&xs, plot.x.log) } else { Axis::of_names(names.clone()) };
    let axes = [x, Axis::covering(&ys, plot.y.log)];
    let panel = |(title, lines)| Panel { plot, title, axes: axes.clone(), lines, joined };
    Ok(panels.into_iter().map(panel).collect())
}

fn draw_panels(svg: &mut String, heading: &str, panels: &[Panel]) -> Drawn {
    let labels = panels.iter().flat_map(|panel| panel.lines.iter().take(MAX_LINES));
    let longest = labels.map(|line| line.label.chars().count() as u32).max().unwrap_or(0);
    let legend_width = if longest == 0 { 0 } else { 36 + 7 * longest };
    let across = panels.len().clamp(1, 2);
    let down = panels.len().div_ceil(across).max(1);
    let width = (across as u32 * (PANEL.0 + legend_width)).max(9 * heading.len() as u32);
    let size = (width, HEADING_HEIGHT + down as u32 * PANEL.1);

    let picture = SVGBackend::with_string(svg, size).into_drawing_area();
    picture.fill(&WHITE)?;
    let centred = TextStyle::from((FONT, 20)).pos(Pos::new(HPos::Center, VPos::Center));
    picture.draw_text(heading, &centred, (width as i32 / 2, HEADING_HEIGHT as i32 / 2))?;
    let areas = picture.margin(HEADING_HEIGHT, 0, 0, 0).split_evenly((down, across));
    for (panel, area) in panels.iter().zip(areas) {
        let (chart, legend) = area.split_horizontally(area.dim_in_pixel().0 - legend_width);
        panel.draw_chart(&chart)?;
        panel.draw_legend(&legend)?;
    }
    picture.present()
}

/// The colour of line `place`, and the style of its points: hollow once the colours repeat.
fn styles(place: usize) -> (RGBColor, ShapeStyle) {
    let colour = COLOURS[place % COLOURS.len()];
    (colour, if place < COLOURS.len() { colour.filled() } else { colour.stroke_width(1) })
}

impl Panel<'_> {
    fn draw_chart(&self, area: &Area) -> Drawn {
        let [x, y] = self.axes.clone();
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 18))
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(68)
            .build_cartesian_2d(x, y)?;
        (chart.configure_mesh())
            .bold_line_style(RGBColor(228, 228, 228))
            .label_style((FONT, 15))
            .axis_desc_style((FONT, 16))
            .x_desc(&self.plot.x.label)
            .y_desc(&self.plot.y.label)
            .draw()?;
        for (place, Line { points, .. }) in self.lines.iter().take(MAX_LINES).enumerate() {
            let (colour, marker) = styles(place);
            let centres: Vec<_> = points.iter().map(|&(x, y)| (x, y.value)).collect();
            if self.joined {
                chart.draw_series([PathElement::new(centres.clone(), colour.stroke_width(2))])?;
            }
            let bars = points.iter().filter_map(|&(x, y)| Some(y.interval?.map(|end| (x, end))));
            chart.draw_series(bars.map(|ends| PathElement::new(ends, colour)))?;
            chart.draw_series(centres.into_iter().map(|centre| Circle::new(centre, 3, marker)))?;
        }
        Ok(())
    }

    fn draw_legend(&self, area: &Area) -> Drawn {
        let text = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Left, VPos::Center));
        let height = |place: usize| 48 + LEGEND_LINE_HEIGHT * place as i32;
        let shown = self.lines.iter().take(MAX_LINES).enumerate();
        for (row, (place, line)) in shown.filter(|(_, line)| line.is_listed()).enumerate() {
            area.draw(&Circle::new((6, height(row)), 4, styles(place).1))?;
            area.draw_text(&line.label, &text, (16, height(row)))?;
        }
        if self.lines.len() > MAX_LINES {
            let note = format!("{} not shown", self.lines.len() - MAX_LINES);
            area.draw_text(&note, &text, (2, height(MAX_LINES)))?;
        }
        Ok(())
    }
}

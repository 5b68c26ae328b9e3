//! Drawing a summary's plots as one SVG picture.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::panel::{self, Line, Panel};
use super::summary::Summary;
use crate::{Error, Result};

const FONT: &str = "sans-serif";
const PANEL: (u32, u32) = (500, 380);
const HEADING_HEIGHT: u32 = 44;
const LEGEND_LINE_HEIGHT: i32 = 18;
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

pub(super) fn draw(summary: &Summary) -> Result<String> {
    let mut panels = Vec::new();
    for plot in &summary.design.plots {
        panels.extend(panel::of_plot(plot, summary)?);
    }
    svg_of(&summary.design.question, &panels)
}

/// With an empty heading, there is no room for one.
pub(super) fn svg_of(heading: &str, panels: &[Panel]) -> Result<String> {
    let mut svg = String::new();
    draw_panels(&mut svg, heading, panels).map_err(Error::input)?;
    Ok(svg)
}

fn draw_panels(svg: &mut String, heading: &str, panels: &[Panel]) -> Drawn {
    let labels = panels.iter().flat_map(|panel| &panel.lines);
    let longest = labels.map(|line| line.label.chars().count() as u32).max().unwrap_or(0);
    let legend_width = if longest == 0 { 0 } else { 36 + 7 * longest };
    let across = panels.len().clamp(1, 2);
    let down = panels.len().div_ceil(across).max(1);
    let width = (across as u32 * (PANEL.0 + legend_width)).max(9 * heading.len() as u32);
    let top = if heading.is_empty() { 0 } else { HEADING_HEIGHT };
    let size = (width, top + down as u32 * PANEL.1);

    let picture = SVGBackend::with_string(svg, size).into_drawing_area();
    picture.fill(&WHITE)?;
    let centred = TextStyle::from((FONT, 20)).pos(Pos::new(HPos::Center, VPos::Center));
    picture.draw_text(heading, &centred, (width as i32 / 2, HEADING_HEIGHT as i32 / 2))?;
    let areas = picture.margin(top, 0, 0, 0).split_evenly((down, across));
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
        let across = chart.x_range();
        let level = |&y: &f64| PathElement::new([(across.start, y), (across.end, y)], BLACK);
        chart.draw_series(self.wanted.iter().map(level))?;
        for (place, Line { points, .. }) in self.lines.iter().enumerate() {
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
        let lines = self.lines.iter().enumerate();
        let listed = lines.filter(|(_, line)| !line.label.is_empty() && !line.points.is_empty());
        for (row, (place, line)) in listed.enumerate() {
            area.draw(&Circle::new((6, height(row)), 4, styles(place).1))?;
            area.draw_text(&line.label, &text, (16, height(row)))?;
        }
        if self.hidden_lines > 0 {
            let note = format!("{} not shown", self.hidden_lines);
            area.draw_text(&note, &text, (2, height(self.lines.len())))?;
        }
        Ok(())
    }
}

//! Scenes as SVG.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Picture;
use super::canvas::Canvas;
use super::markup::escape;
use super::rgb::Rgb;
use super::scene::{Area, Mark, Scene, Text};
use super::sprite::Polygon;
use crate::Result;

const NAMESPACES: &str =
    r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;

impl Picture {
    /// Writes an SVG file. Fails if the chosen cell size makes it too large.
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        write(&Scene::of(self)?, out)
    }
}

fn write(scene: &Scene, out: &mut dyn Write) -> Result<()> {
    let Area { x, y, width, height } = scene.bounds;
    let size = format!(r#"width="{width}" height="{height}" viewBox="{x} {y} {width} {height}""#);
    writeln!(out, r#"<svg {NAMESPACES} {size} font-family="monospace">"#)?;
    writeln!(out, "<title>{}</title>", escape(&scene.picture.title))?;
    writeln!(out, "<desc>{}</desc>", escape(&scene.picture.caption()))?;
    write_rectangle(out, scene.bounds, scene.picture.palette.inks.page)?;
    match scene.shape_size {
        Some(size) => write_shapes(out, scene, size)?,
        None => write_bitmap(out, scene)?,
    }
    for mark in &scene.marks {
        match *mark {
            Mark::Fill(area, hue) => write_rectangle(out, area, hue)?,
            Mark::Shapes(ref polygons) => write_polygons(out, "", polygons)?,
            Mark::Frame(area, thickness, hue) => {
                let ring = outline(area.grown(thickness)) + &outline(area);
                writeln!(out, r#"<path d="{ring}" fill-rule="evenodd" fill="{hue}"/>"#)?;
            }
            Mark::Text(Text { ref content, area, scale }, hue) => {
                // A monospaced letter is six tenths of the font's size wide, as the scene assumes.
                let (x, y, size) = (area.centre()[0], area.y + 8 * scale, 10 * scale);
                let style = format!(r#"font-size="{size}" text-anchor="middle" fill="{hue}""#);
                writeln!(out, r#"<text x="{x}" y="{y}" {style}>{}</text>"#, escape(content))?;
            }
        }
    }
    Ok(writeln!(out, "</svg>")?)
}

fn outline(Area { x, y, width, height }: Area) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

fn write_rectangle(out: &mut dyn Write, area: Area, hue: Rgb) -> Result<()> {
    Ok(writeln!(out, r#"<path d="{}" fill="{hue}"/>"#, outline(area))?)
}

/// Defines each kind of tile once, and places it in its cells.
fn write_shapes(out: &mut dyn Write, scene: &Scene, size: usize) -> Result<()> {
    let picture = scene.picture;
    let looks: BTreeSet<_> = picture.window.cells().map(|cell| picture.look(cell)).collect();
    let mut ids = BTreeMap::new();
    writeln!(out, "<defs>")?;
    for look in looks {
        let (sprite, id) = (picture.sprite(look), ids.len());
        if !sprite.is_empty() {
            ids.insert(look, id);
            write_polygons(out, &format!(r#" id="t{id}" transform="scale({size})""#), &sprite)?;
        }
    }
    writeln!(out, "</defs>")?;
    if let Some(floor) = scene.floor() {
        write_rectangle(out, floor, picture.palette.inks.board)?;
    }
    for cell in picture.window.cells() {
        let Some(id) = ids.get(&picture.look(cell)) else { continue };
        let Area { x, y, .. } = scene.tile_area(cell, size);
        writeln!(out, r##"<use xlink:href="#t{id}" x="{x}" y="{y}"/>"##)?;
    }
    Ok(())
}

fn write_polygons(out: &mut dyn Write, attributes: &str, polygons: &[Polygon]) -> Result<()> {
    write!(out, "<g{attributes}>")?;
    for Polygon { points, fill } in polygons {
        let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.3},{y:.3}")).collect();
        write!(out, r#"<polygon points="{}" fill="{fill}"/>"#, points.join(" "))?;
    }
    Ok(writeln!(out, "</g>")?)
}

/// Embeds the cells as one image, since a viewer cannot cope with a million elements.
fn write_bitmap(out: &mut dyn Write, scene: &Scene) -> Result<()> {
    let area = scene.area_of(scene.picture.window);
    let mut png = Vec::new();
    Canvas::of_board(scene, area).write_png(&mut png)?;
    let (Area { width, height, .. }, data) = (area, BASE64_STANDARD.encode(png));
    let style = format!(r#"width="{width}" height="{height}" style="image-rendering:pixelated""#);
    Ok(writeln!(out, r#"<image {style} xlink:href="data:image/png;base64,{data}"/>"#)?)
}

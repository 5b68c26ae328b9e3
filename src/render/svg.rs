//! Scenes as SVG.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Window;
use super::canvas::Canvas;
use super::markup::escape;
use super::palette::Rgb;
use super::scene::{Area, Mark, Scene, Text};
use super::sprite::{Look, Polygon};
use crate::Result;
use crate::board::Tile;

const NAMESPACES: &str =
    r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;

pub(super) fn write(scene: &Scene, out: &mut dyn Write) -> Result<()> {
    let Area { x, y, width, height } = scene.bounds;
    let size = format!(r#"width="{width}" height="{height}" viewBox="{x} {y} {width} {height}""#);
    writeln!(out, r#"<svg {NAMESPACES} {size} font-family="monospace">"#)?;
    writeln!(out, "<title>{}</title>", escape(&scene.picture.title))?;
    writeln!(out, "<desc>{}</desc>", escape(&scene.picture.caption()))?;
    write_rectangle(out, scene.bounds, Rgb::PAGE)?;
    match scene.shape_size {
        Some(size) => write_shapes(out, scene, size)?,
        None => write_bitmap(out, scene)?,
    }
    for mark in &scene.marks {
        match *mark {
            Mark::Fill(area, hue) => write_rectangle(out, area, hue)?,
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
    let filled = || {
        let tiles = picture.window.cells().map(|cell| (cell, picture.look(cell)));
        tiles.filter(|&(_, tile)| tile != Look::of(Tile::Empty))
    };
    let tiles: BTreeSet<_> = filled().map(|(_, tile)| tile).collect();
    let ids: BTreeMap<_, usize> = tiles.into_iter().zip(0..).collect();
    writeln!(out, "<defs>")?;
    for (&tile, id) in &ids {
        write!(out, r#"<g id="t{id}" transform="scale({size})">"#)?;
        for Polygon { points, fill } in tile.sprite(&picture.palette) {
            let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.3},{y:.3}")).collect();
            write!(out, r#"<polygon points="{}" fill="{fill}"/>"#, points.join(" "))?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</defs>")?;
    write_rectangle(out, scene.area_of(picture.window), Rgb::BOARD)?;
    for (cell, tile) in filled() {
        let Area { x, y, .. } = scene.area_of(Window::spanning(cell, cell));
        writeln!(out, r##"<use xlink:href="#t{}" x="{x}" y="{y}"/>"##, ids[&tile])?;
    }
    Ok(())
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

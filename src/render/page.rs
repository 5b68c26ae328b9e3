//! The replay page: a template, a script, and a deflated [`Recording`].

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use super::markup::escape;
use super::palette::LAST_BACKGROUND;
use super::sprite::{jelly, sprite};
use super::{Picture, Recording, Window, labels};
use crate::Result;
use crate::board::Tile;
use crate::reduction::{Landmark, LandmarkKind};

const TEMPLATE: &str = include_str!("page/page.html");
const SCRIPT: &str = concat!(
    include_str!("page/replay.js"),
    include_str!("page/view.js"),
    include_str!("page/controls.js")
);

pub(super) fn write(picture: &Picture, recording: &Recording, out: &mut dyn Write) -> Result<()> {
    let board = recording.board();
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::default());
    deflated.write_all(&recording.bytes)?;
    let spell = picture.file.speller();
    let look = |tile| {
        json!({
            "name": spell(tile),
            "sprite": sprite(tile, &picture.palette),
            "flat": picture.palette.flat(tile),
            "isFixed": matches!(tile, Tile::Hole | Tile::Locked(_)) || tile.is_obstacle(),
        })
    };
    let looks: BTreeMap<_, _> =
        recording.codes.iter().map(|(&tile, code)| (code, look(tile))).collect();
    let data = json!({
        "rows": board.rows(),
        "columns": board.columns(),
        "window": rectangle(picture.window),
        "looks": looks,
        "isReduction": picture.is_reduction,
        "lastBackground": LAST_BACKGROUND,
        "landmarks": picture.landmarks.iter().map(landmark).collect::<Vec<_>>(),
        "isBare": recording.is_bare,
        "jelly": recording.jelly,
        "jellySprites": [jelly(1), jelly(2)],
        "noun": recording.noun,
        "closing": recording.closing.to_string(),
        "record": BASE64_STANDARD.encode(deflated.finish()?),
    });
    // Each part is written once and never searched again, so no text can pose as a placeholder.
    for (index, part) in TEMPLATE.split("%%").enumerate() {
        let filled = match part {
            _ if index % 2 == 0 => part.into(),
            "title" => escape(&picture.title),
            "caption" => escape(&picture.caption()),
            "data" => data.to_string().replace('<', "\\u003c"),
            "script" => SCRIPT.into(),
            other => unreachable!("the template asks for {other}"),
        };
        out.write_all(filled.as_bytes())?;
    }
    Ok(())
}

fn rectangle(Window { top_left, rows, columns }: Window) -> serde_json::Value {
    json!({ "row": top_left.row, "column": top_left.column, "rows": rows, "columns": columns })
}

fn landmark(landmark: &Landmark) -> serde_json::Value {
    let kind = match landmark.kind {
        LandmarkKind::Variable => "variable",
        LandmarkKind::Wire => "wire",
        LandmarkKind::Tap => "tap",
        LandmarkKind::Clause => "clause",
        LandmarkKind::LemonSquare => "lemon",
    };
    let mut described = rectangle(labels::anchors(landmark)[0]);
    described["kind"] = json!(kind);
    described["label"] = json!(landmark.label);
    described["hue"] = json!(labels::hue(landmark.kind));
    described
}

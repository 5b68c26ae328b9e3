//! The replay page.
//!
//! The page holds the first board and, for each round, only the cells crushed: its script lets the
//! columns fall. That record is a deflated stream of LEB128 numbers:
//!
//! ```text
//! record = colour of each cell, by index; then steps to the end
//! step   = 0, index, index                              a swap
//!        | count, points, count gaps between indices    a round
//! ```
//!
//! An index counts cells column by column, each from the bottom up.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use super::markup::escape;
use super::palette::LAST_BACKGROUND;
use super::sprite::sprite;
use super::{Picture, Window, labels};
use crate::board::{Board, Colour, Swap, Tile};
use crate::reduction::{Landmark, LandmarkKind};
use crate::rules::{Cascade, Score, Scoring};
use crate::sim::Simulator;
use crate::{Error, Result};

/// The largest board that a page may hold. A browser needs about four bytes a cell.
const MAX_CELLS: usize = 1 << 26;

const TEMPLATE: &str = include_str!("page/page.html");
const SCRIPT: &str = concat!(
    include_str!("page/replay.js"),
    include_str!("page/view.js"),
    include_str!("page/controls.js")
);

pub(super) fn write(
    picture: &Picture,
    swaps: &[Swap],
    scoring: Scoring,
    out: &mut dyn Write,
) -> Result<()> {
    let board = picture.board();
    if board.numbers().len() > MAX_CELLS {
        return Err(Error::input(format!(
            "a {}x{} board is past a page's limit of {MAX_CELLS} cells: draw a PNG instead",
            board.rows(),
            board.columns()
        )));
    }
    let record = BASE64_STANDARD.encode(record(board, swaps, scoring)?);
    let look = |tile| json!({ "sprite": sprite(tile, &picture.palette), "flat": picture.palette.flat(tile) });
    let numbers = board.colours().into_iter().map(Colour::number).chain([0]);
    let looks: BTreeMap<_, _> =
        numbers.map(|number| (number, look(Tile::from_number(number)))).collect();
    let data = json!({
        "rows": board.rows(),
        "columns": board.columns(),
        "window": rectangle(picture.window),
        "looks": looks,
        "isReduction": picture.is_reduction,
        "lastBackground": LAST_BACKGROUND,
        "landmarks": picture.landmarks.iter().map(landmark).collect::<Vec<_>>(),
        "record": record,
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

fn record(board: &Board, swaps: &[Swap], scoring: Scoring) -> Result<Vec<u8>> {
    let mut simulator = Simulator::new(board)?;
    let mut bytes = Vec::new();
    board.numbers().iter().for_each(|&number| push(&mut bytes, number.into()));
    let mut total = Score(0);
    for (number, &swap) in (1..).zip(swaps) {
        let mut rounds = Vec::new();
        let played = simulator.play_watched(swap, |_, round, crushed| {
            rounds.push((round, crushed.iter().map(|&cell| board.index(cell)).collect::<Vec<_>>()));
        });
        played.map_err(|illegal| Error::from(illegal).at(format!("swap {number}")))?;
        push(&mut bytes, 0);
        swap.cells().into_iter().for_each(|cell| push(&mut bytes, board.index(cell) as u64));

        let (before, mut cascade) = (total, Cascade::default());
        for (round, mut crushed) in rounds {
            cascade.add(round);
            let after = before.plus(scoring.score(&cascade)?)?;
            push(&mut bytes, crushed.len() as u64);
            push(&mut bytes, after.0 - total.0);
            total = after;
            crushed.sort_unstable();
            for (index, previous) in crushed.iter().zip([&0].into_iter().chain(&crushed)) {
                push(&mut bytes, (index - previous) as u64);
            }
        }
    }
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::default());
    deflated.write_all(&bytes)?;
    Ok(deflated.finish()?)
}

/// Appends `number`, seven bits a byte from the lowest, with the top bit set if more follow.
fn push(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

//! What a page's script is told of a game.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use super::formula::formula;
use super::key::key;
use crate::Result;
use crate::board::{Move, Tile};
use crate::engine::Session;
use crate::render::fixtures::overlays;
use crate::render::key::{goal_words, tile_words};
use crate::render::palette::Tone;
use crate::render::recording::{Mode, Sideline};
use crate::render::sprite::{Floor, INSET, Look};
use crate::render::trail::Trail;
use crate::render::{Picture, Recording, Window};
use crate::rules::{Ending, Goal, Rules, Scoring};

impl Picture {
    /// All that a page shows of a recording. Numbers that can pass 2^53 are written as text.
    pub(crate) fn page_data(&self, recording: &Recording) -> Result<Value> {
        let Recording { board, rules, skin, .. } = recording;
        let (spell, palette) = (self.file.speller(), &self.palette);
        let look = |look: Look| {
            json!({
                "name": spell(look.tile),
                "words": tile_words(look, palette),
                "sprite": look.sprite(palette),
                "marked": Look { is_marked: true, ..look }.sprite(palette),
                "written": Look { tone: Tone::Written, ..look }.sprite(palette),
                "flat": palette.flat(look.tile, Tone::Filler),
                "flatWritten": palette.flat(look.tile, Tone::Written),
                "joins": look.joins,
                "isFixed": look.tile.is_fixed(),
                "isHole": look.tile == Tile::Hole,
            })
        };
        let looks: BTreeMap<_, _> =
            recording.codes.iter().map(|(&own, code)| (code, look(own))).collect();
        let sideline = |Sideline { gauges, waiting }: &Sideline| json!({ "gauges": gauges, "waiting": waiting });
        let goal = |&(goal, needed): &(Goal, u64)| {
            let words = goal_words(goal, *skin, palette);
            json!({ "words": words, "colour": goal.colour(), "needed": needed.to_string() })
        };
        let noun = rules.game.profile().noun;
        let ending =
            |ending: Ending| json!({ "name": ending.name(), "words": ending.described(noun) });
        let Window { top_left, rows, columns } = self.window;
        Ok(json!({
            "title": self.title,
            "caption": self.caption(),
            "rows": board.rows(),
            "columns": board.columns(),
            "tiling": { "skin": skin, "pitch": skin.pitch(), "stagger": skin.stagger() },
            "window": { "row": top_left.row, "column": top_left.column, "rows": rows, "columns": columns },
            "focus": self.focus,
            "firstStep": self.first_step,
            "looks": looks,
            "key": key(self, recording),
            "jelly": recording.jelly,
            "backdrops": ([0, 1, 2].map(|layers| Floor::Jelly(layers).sprite(*skin, palette))),
            "inset": INSET,
            "overlays": overlays(&rules.fixtures, palette),
            "isBare": recording.is_bare,
            "noun": noun,
            "goals": recording.goals.iter().map(goal).collect::<Vec<_>>(),
            "limit": recording.limit.map(|limit| limit.to_string()),
            "seed": recording.seed.map(|seed| seed.to_string()),
            "moves": recording.moves.iter().map(Move::to_string).collect::<Vec<_>>(),
            "sidelines": recording.sidelines.iter().map(sideline).collect::<Vec<_>>(),
            "trails": recording.trails,
            "ending": recording.ending.map(ending),
            "play": (recording.mode != Mode::Replay).then(|| play(rules, recording.mode)),
            "formula": self.reduction.as_ref().map(|made| formula(made, self, recording)).transpose()?,
            "record": deflated(&recording.bytes)?,
        }))
    }
}

/// A legal move, as a page points it out.
pub(crate) fn pointed_out(session: &Session, step: &Move) -> Value {
    let form = session.level().rules.game.profile().form;
    let (_, trail) = Trail::of(form, &session.motion(step), &session.board());
    json!({ "move": step.to_string(), "trail": trail })
}

pub(super) fn deflated(bytes: &[u8]) -> Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}

/// How a person makes a move, and any rules by which the script plays it.
fn play(rules: &Rules, mode: Mode) -> Value {
    let own_rules = || {
        let (scoring, base) = match rules.scoring {
            Scoring::Chains => ("chains", 1),
            Scoring::Candies => ("candies", 1),
            Scoring::RunLength => ("run-length", 1),
            Scoring::Combo { base } => ("combo", base),
            Scoring::SameGame { .. } => unreachable!("a game of swaps has no groups"),
        };
        json!({ "crush": rules.crush.to_string(), "scoring": scoring, "base": base.to_string() })
    };
    json!({
        "form": rules.game.profile().form,
        "mostSteps": rules.dragging.steps,
        "hasDiagonals": rules.dragging.diagonals,
        "rules": (mode == Mode::Alone).then(own_rules),
    })
}

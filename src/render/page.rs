//! The page: a template, a script, and a deflated [`Recording`]. `page/data.js` describes its data.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use super::fixtures::overlays;
use super::key::{goal_words, meaning, tile_words};
use super::markup::escape;
use super::palette::{LAST_BACKGROUND, Tone};
use super::parts::{Part, Role};
use super::recording::Tally;
use super::sprite::{Look, Polygon, backdrop};
use super::still::require_step;
use super::trail::arrows;
use super::{Picture, Recording, Window, labels};
use crate::Result;
use crate::board::Tile;
use crate::reduction::{self, LEMON, Reduction};
use crate::rules::{Ending, Goal, Scoring};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Each module comes after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("page/data.js"),
    include_str!("page/board.js"),
    include_str!("page/rules.js"),
    include_str!("page/circuit.js"),
    include_str!("page/timeline.js"),
    include_str!("page/camera.js"),
    include_str!("page/motion.js"),
    include_str!("page/tiles.js"),
    include_str!("page/overlay.js"),
    include_str!("page/report.js"),
    include_str!("page/gestures.js"),
    include_str!("page/screen.js"),
    include_str!("page/player.js"),
    include_str!("page/controls.js"),
];
/// A key names this many colours at most.
const KEY_COLOURS: usize = 24;

/// The modules as one, since a page that is one file can import nothing.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

impl Picture {
    /// Writes one self-contained HTML page that replays a game, with this picture's title, labels
    /// and colours. It opens on the picture's window.
    pub fn write_replay(&self, out: &mut dyn Write, recording: &Recording) -> Result<()> {
        require_step(self.first_step, recording.steps)?;
        let data = data(self, recording)?;
        // Each part is written once and never searched again, so no text can pose as a placeholder.
        for (index, part) in TEMPLATE.split("%%").enumerate() {
            let filled = match part {
                _ if index % 2 == 0 => part.into(),
                "title" => escape(&self.title),
                "caption" => escape(&self.caption()),
                "data" => data.to_string().replace('<', "\\u003c"),
                "style" => STYLE.into(),
                "script" => script(),
                other => unreachable!("the template asks for {other}"),
            };
            out.write_all(filled.as_bytes())?;
        }
        Ok(())
    }
}

fn data(picture: &Picture, recording: &Recording) -> Result<Value> {
    let Recording { board, rules, skin, .. } = recording;
    let (spell, palette) = (picture.file.speller(), &picture.palette);
    let look = |look: Look| {
        json!({
            "name": spell(look.tile),
            "words": tile_words(look, palette),
            "sprite": look.sprite(palette),
            "marked": Look { is_marked: true, ..look }.sprite(palette),
            "written": Look { tone: Tone::Written, ..look }.sprite(palette),
            "flat": palette.flat(look.tile, Tone::Filler),
            "flatWritten": palette.flat(look.tile, Tone::Written),
            "isFixed": look.tile.is_fixed(),
            "isHole": look.tile == Tile::Hole,
        })
    };
    let looks: BTreeMap<_, _> =
        recording.codes.iter().map(|(&own, code)| (code, look(own))).collect();
    // Scores can pass 2^53, so they are written as text.
    let tally = |Tally { score, needed, gauges, waiting }: &Tally| {
        let needed: Vec<_> = needed.iter().map(u64::to_string).collect();
        json!({ "score": score.to_string(), "needed": needed, "gauges": gauges, "waiting": waiting })
    };
    let goal = |&goal: &Goal| json!({ "words": goal_words(goal, *skin, palette), "colour": goal.colour() });
    let noun = rules.game.profile().noun;
    let ending = |ending: Ending| json!({ "name": ending.name(), "words": ending.described(noun) });
    let Window { top_left, rows, columns } = picture.window;
    Ok(json!({
        "rows": board.rows(),
        "columns": board.columns(),
        "tiling": { "skin": skin, "pitch": skin.pitch(), "stagger": skin.stagger() },
        "window": { "row": top_left.row, "column": top_left.column, "rows": rows, "columns": columns },
        "focus": picture.focus,
        "firstStep": picture.first_step,
        "looks": looks,
        "key": key(picture, recording),
        "jelly": recording.jelly,
        "backdrops": ([0, 1, 2].map(|layers| backdrop(*skin, layers, palette))),
        "overlays": overlays(&rules.fixtures, palette),
        "isBare": recording.is_bare,
        "noun": noun,
        "goals": recording.goals.iter().map(goal).collect::<Vec<_>>(),
        "limit": recording.limit.map(|limit| limit.to_string()),
        "tallies": recording.tallies.iter().map(tally).collect::<Vec<_>>(),
        "trails": recording.trails,
        "ending": recording.ending.map(ending),
        "play": recording.is_playable.then(|| play(recording)),
        "formula": picture.reduction.as_ref().map(|made| formula(made, picture, recording)).transpose()?,
        "record": deflated(&recording.bytes)?,
    }))
}

fn deflated(bytes: &[u8]) -> Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}

/// The rules by which the script plays.
fn play(Recording { rules, .. }: &Recording) -> Value {
    let (scoring, base) = match rules.scoring {
        Scoring::Chains => ("chains", 1),
        Scoring::Candies => ("candies", 1),
        Scoring::RunLength => ("run-length", 1),
        Scoring::Combo { base } => ("combo", base),
        Scoring::SameGame { .. } => unreachable!("a game of swaps has no groups"),
    };
    json!({ "crush": rules.crush.to_string(), "scoring": scoring, "base": base.to_string() })
}

/// Each colour that the game shows, one tile of each other kind, the fixtures, the jelly, and the marks.
fn key(picture: &Picture, recording: &Recording) -> Vec<Value> {
    let (spell, palette, skin) = (picture.file.speller(), &picture.palette, recording.skin);
    let entry = |sprite: Vec<Polygon>, words: &str| json!({ "sprite": sprite, "words": words });
    let looks = || recording.codes.keys().copied();
    let colours: BTreeSet<_> = looks().filter_map(|look| look.tile.colour()).collect();
    let mut key = Vec::new();
    for &colour in colours.iter().take(KEY_COLOURS) {
        let look = skin.look(Tile::Candy(colour));
        let note =
            if palette.is_background(colour) { ", background (brighter in a gadget)" } else { "" };
        let words = format!("{}: {}{note}", spell(look.tile), tile_words(look, palette));
        key.push(entry(look.sprite(palette), &words));
    }
    if colours.len() > KEY_COLOURS {
        let words = format!("{} more colours: point at a cell", colours.len() - KEY_COLOURS);
        key.push(entry(Vec::new(), &words));
    }
    let (rules, mut explained) = (&recording.rules, BTreeSet::new());
    for look in looks().chain(rules.fixtures.cannons.iter().map(|cannon| skin.look(cannon.tile))) {
        let words = meaning(look, &rules.parts).filter(|words| explained.insert(words.clone()));
        key.extend(words.map(|words| entry(look.sprite(palette), &words)));
    }
    for overlay in overlays(&rules.fixtures, palette) {
        let is_new = explained.insert(overlay.meaning.into());
        key.extend(is_new.then(|| entry(overlay.sprite, overlay.meaning)));
    }
    let deepest = recording.jelly.iter().flat_map(|jelly| jelly.0.concat()).max().unwrap_or(0);
    let jellies = ["Jelly: a match on it clears it", "Jelly of two layers"];
    for (layers, words) in (1..=deepest).zip(jellies) {
        key.push(entry(backdrop(skin, layers, palette), words));
    }
    let outline = Look { is_marked: true, ..skin.look(Tile::Empty) };
    key.push(entry(outline.sprite(palette), "Outline: the next step moves or clears it"));
    if let Some(trail) = recording.trails.first() {
        let arrow = arrows(&[[[0.1, 0.5], [1.0, 0.5]]], 1.0);
        key.push(entry(arrow, &format!("Arrow: {}", trail.words())));
    }
    if let Some(loaded) = recording.tallies[0].waiting.first() {
        let words = "Under the board: the shot that is loaded, and a smaller one for the next";
        key.push(entry(skin.look(Tile::Candy(loaded.colour)).sprite(palette), words));
    }
    key
}

fn formula(reduction: &Reduction, picture: &Picture, recording: &Recording) -> Result<Value> {
    let problem = reduction.problem();
    let weights = problem.weights_to_line();
    let clauses = problem.formula().clauses().zip(weights.split(' ')).map(|(literals, weight)| {
        let literals: Vec<_> = literals.iter().map(|literal| literal.number()).collect();
        json!({ "literals": literals, "weight": weight.parse::<u64>().ok() })
    });
    let parts = picture.parts.all.iter().filter(|_| !recording.is_rearranged);
    let counts_chains = recording.rules.scoring == Scoring::Chains;
    let cells = (0..recording.board.numbers().len()).map(|index| recording.board.cell_at(index));
    let is_written = |cell| !recording.is_rearranged && picture.parts.tone(cell) == Tone::Written;
    let written: Vec<u8> = cells.map(|cell| is_written(cell).into()).collect();
    Ok(json!({
        "parts": parts.map(|own| part(own, picture)).collect::<Vec<_>>(),
        "written": deflated(&written)?,
        "clauses": clauses.collect::<Vec<_>>(),
        "isMaxSat": reduction.goal() == reduction::Goal::MaxSat,
        "target": counts_chains.then(|| reduction.target()),
        "lastBackground": LAST_BACKGROUND,
        "lemon": LEMON,
    }))
}

fn part(part: &Part, picture: &Picture) -> Value {
    let (literal, clause) = match part.role {
        Role::Variable(variable) => (Some(variable as i32 + 1), None),
        Role::Wire(literal) => (Some(literal.number()), None),
        Role::Clause(clause) => (None, Some(clause)),
        Role::Tap(literal, clause) => (Some(literal.number()), Some(clause)),
        Role::LemonDrop | Role::LemonSquare | Role::Verdict => (None, None),
    };
    let spans = part.spans.iter().map(|span| [span.column, span.rows.start, span.rows.end]);
    json!({
        "kind": part.role.kind(),
        "name": part.name(),
        "label": part.label(),
        "hue": labels::hue(part.role, &picture.palette),
        "literal": literal,
        "clause": clause,
        "spans": spans.collect::<Vec<_>>(),
    })
}

//! Levels with random mixes of every part, fixture and goal.

use std::collections::BTreeSet;
use std::fmt::Write;

use match3_lab::Rng;
use match3_lab::rules::Level;

const BUILT_IN: [&str; 22] = [
    "_", "_", "@", "@3", "%", "&", "!", "~", "~", "=", "=2", "=5", "*", "*m", ".l", ".m", "#hl",
    "#bm", ".t3", "#t40", "#v", "#b",
];
const FALLING: [&str; 9] = ["~", "=3", "!", ".t2", ".t17", ".h", ".b", "*", "7"];
const GOALS: [&str; 19] = [
    "60 points",
    "9 of colour 2",
    "2 of colour 7",
    "jelly",
    "blockers",
    "3 blockers",
    "chocolate",
    "4 chocolate",
    "2 ingredients",
    "swirls",
    "3 swirls",
    "4 waffles",
    "marmalade",
    "1 lock",
    "2 time bombs",
    "3 striped",
    "2 bombs",
    "1 colour bomb",
    "time bombs",
];

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len())].clone()
}

/// A part of a level's own.
struct Own {
    name: String,
    definition: String,
    /// As a layout spells it.
    tile: String,
    falls: bool,
}

fn own_part(rng: &mut Rng, number: usize) -> Own {
    let mut chance = |odds| rng.below(odds) == 0;
    let (falls, matches) = (chance(2), chance(3));
    let (leaves, counts_down) = (falls && !matches && chance(3), falls && matches && chance(2));
    let (beside, blast, stops) = (chance(2), matches || !chance(3), chance(3));
    let layers = if leaves || (falls && matches) { 1 } else { 1 + rng.below(5) };
    let symbol = if matches { ["x", "y", "z"] } else { ["$", "Q", "?"] }[number];
    let name = format!("own{}", ["a", "b", "c"][number]);
    let mut definition = format!(
        "[parts.{name}]\nsymbol = '{symbol}'\nlayers = {layers}\nfalls = {falls}\n\
         matches = {matches}\nhit-beside = {beside}\nhit-by-blast = {blast}\nleaves = {leaves}\n\
         stops-stripes = {stops}\ncounts-down = {counts_down}\n"
    );
    if rng.below(4) == 0 {
        let spreading = if falls || matches { pick(rng, &["blocker", "chocolate"]) } else { &name };
        writeln!(definition, "spreads = '{spreading}'").unwrap();
    }
    let count = 1 + rng.below(if counts_down { 9 } else { layers });
    let tile = format!("{}{symbol}{count}", if matches { "." } else { "" });
    Own { name, definition, tile, falls }
}

/// The text of a level, which grows by whatever the reader takes.
struct Draft {
    keys: String,
    tables: String,
}

impl Draft {
    fn level(&self) -> Option<Level> {
        format!("{}{}", self.keys, self.tables).parse().ok()
    }

    fn try_key(&mut self, key: &str, value: impl std::fmt::Debug) {
        let before = self.keys.len();
        writeln!(self.keys, "{key} = {value:?}").unwrap();
        if self.level().is_none() {
            self.keys.truncate(before);
        }
    }

    fn try_table(&mut self, table: &str) {
        let before = self.tables.len();
        self.tables += table;
        if self.level().is_none() {
            self.tables.truncate(before);
        }
    }
}

/// A level of swaps, and its text.
pub fn level_of_parts(rng: &mut Rng) -> Option<(Level, String)> {
    let longest = pick(rng, &[3, 6, 6, 6, 13]);
    let (rows, columns) = (4 + rng.below(longest), 4 + rng.below(longest));
    let colours = if rng.below(8) == 0 { 9 } else { 3 + rng.below(3) };
    let own: Vec<Own> = (0..rng.below(4)).map(|number| own_part(rng, number)).collect();
    let mut kinds: Vec<&str> = (0..rng.below(7)).map(|_| pick(rng, &BUILT_IN)).collect();
    kinds.extend(own.iter().map(|part| part.tile.as_str()));
    let rarity = pick(rng, &[3, 6, 12]);
    let mut tile = |row: usize| {
        let kind = kinds.get(rng.below(kinds.len() * rarity)).copied().unwrap_or(".");
        let kind = if row == 0 && rng.below(12) == 0 { ":" } else { kind };
        let kind = if row + 1 == rows && kind == "!" { "." } else { kind };
        kind.replace('#', &(1 + rng.below(colours)).to_string())
    };
    let layout: Vec<Vec<String>> =
        (0..rows).map(|row| (0..columns).map(|_| tile(row)).collect()).collect();
    let lines: Vec<String> = layout.iter().map(|row| row.join(" ")).collect();
    let keys = format!(
        "layout = '''\n# shape: {rows}x{columns}\n{}'''\ncolours = {colours}\n",
        lines.join("\n")
    );
    let mut draft =
        Draft { keys, tables: own.iter().map(|part| part.definition.as_str()).collect() };
    draft.level()?;

    let mut numbers = |count, least| Vec::from_iter((0..count).map(|_| least + rng.below(colours)));
    let (weights, streams) =
        (numbers(colours, 0), Vec::from_iter((0..columns).map(|_| numbers(9, 1))));
    match rng.below(8) {
        0 => {}
        1 => draft.try_key("streams", streams),
        2 => draft.try_key("weights", weights),
        3 => draft.try_key("refill", "throttled"),
        _ => draft.try_key("refill", "uniform"),
    }
    draft.try_key("max-rounds", 3 + rng.below(12));
    draft.try_key("specials", rng.below(3) > 0);
    draft.try_key("gravity", pick(rng, &["past", "around", "around"]));
    draft.try_key("crush", pick(rng, &["lowest-first", "together", "together", "together"]));
    draft.try_key("scoring", pick(rng, &["chains", "candies", "run-length", "combo"]));
    draft.try_key("watchdog", pick(rng, &["none", "none", "shuffle", "bias"]));
    draft.try_key("min-swaps", 1 + rng.below(8));
    draft.try_key("ingredients", pick(rng, &[0, 0, 0, 3]));

    let all = (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column]));
    let all: Vec<[usize; 2]> = all.filter(|&[row, column]| layout[row][column] != "_").collect();
    let cells = |rng: &mut Rng, count: usize| {
        let mut cells = all.clone();
        rng.shuffle(&mut cells);
        cells.truncate(count);
        cells
    };
    let tops: BTreeSet<_> = all.iter().copied().filter(|cell| cell[0] == 0).collect();
    let mut entrances: Vec<_> = tops.iter().copied().collect();
    if rng.below(3) == 0 {
        entrances.retain(|_| rng.below(3) > 0);
        entrances.extend(cells(rng, 2).into_iter().filter(|cell| !tops.contains(cell)));
        draft.try_key("entrances", &entrances);
    }
    let count = 1 + rng.below(6);
    let pairs = |rng: &mut Rng| {
        Vec::from_iter(cells(rng, count).into_iter().zip(cells(rng, count)).map(<[_; 2]>::from))
    };
    let wall =
        |[row, column]: [usize; 2], down: usize| [[row, column], [row + down, column + 1 - down]];
    let mut walls: Vec<_> =
        cells(rng, 3 * count).into_iter().map(|cell| wall(cell, rng.below(2))).collect();
    walls.retain(|[_, [row, column]]| *row < rows && *column < columns);
    if rng.below(3) == 0 {
        draft.try_key("walls", walls);
    }
    if rng.below(3) == 0 {
        draft.try_key("portals", pairs(rng));
    }
    if rng.below(3) == 0 {
        draft.try_key("exits", cells(rng, 2 * count));
    }
    if rng.below(4) == 0 {
        draft.try_key("belts", Vec::from_iter(cells(rng, 2 * count + 2).chunks(count + 1)));
    }
    let mut falling: Vec<&str> = FALLING.into();
    falling.extend(own.iter().filter(|part| part.falls).flat_map(|part| [part.tile.as_str(); 3]));
    for _ in 0..rng.below(4).min(entrances.len()) {
        let (cell, tile) = (pick(rng, &entrances), pick(rng, &falling));
        let (every, most) = (1 + rng.below(3), 1 + rng.below(5));
        draft.try_table(&format!(
            "[[cannons]]\ncell = {cell:?}\ntile = '{tile}'\nevery = {every}\nmost = {most}\n"
        ));
    }
    if rng.below(3) == 0 {
        let mut layers = |tile: &String| if tile == "_" { 0 } else { rng.below(3) };
        draft.try_key(
            "jelly",
            Vec::from_iter(layout.iter().map(|row| Vec::from_iter(row.iter().map(&mut layers)))),
        );
    }

    let mut goals: Vec<String> = GOALS.map(String::from).into();
    goals.extend(own.iter().flat_map(|part| [part.name.clone(), format!("2 {}s", part.name)]));
    rng.shuffle(&mut goals);
    goals.truncate(pick(rng, &[0, 3, 8, 25]));
    goals.retain(|goal| {
        format!("goal = '{goal}'\n{}{}", draft.keys, draft.tables).parse::<Level>().is_ok()
    });
    draft.try_key("goal", goals);
    Some((draft.level()?, draft.keys + &draft.tables))
}

//! What a page is given of a game: its steps, and the way that each tile goes in them.

use std::collections::BTreeMap;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};

use base64::prelude::{BASE64_STANDARD, Engine};
use match3_lab::board::{Board, Cell, Move};
use match3_lab::engine::Session;
use match3_lab::rules::{Level, Rules, Scoring, Variant};
use match3_lab::sim::Reference;
use match3_lab::{Limits, Rng, Seed};
use serde_json::Value;

use crate::conformance::random_level;
use crate::folder::Folder;
use crate::pictures::{between, labelled, page, picture, satisfied};
use crate::random_levels::level_of_parts;

const EVENTS: [&str; 11] = [
    "move", "leg", "round", "belts", "fall", "rise", "ceiling", "spread", "shuffle", "bonus",
    "penalty",
];

/// A page's record, played as its script plays it. Boards are codes, by the record's indices.
struct Record {
    data: Value,
    rows: usize,
    steps: Vec<Step>,
}

struct Step {
    event: &'static str,
    points: u64,
    cells: Vec<usize>,
    made: Vec<usize>,
    needed: Vec<usize>,
    routes: Vec<Route>,
    before: Vec<usize>,
    after: Vec<usize>,
}

struct Route {
    is_new: bool,
    start: usize,
    /// Each with whether it is a jump.
    legs: Vec<(usize, bool)>,
    leaves: bool,
}

struct Numbers<'a>(&'a [u8]);

impl Numbers<'_> {
    fn next(&mut self) -> usize {
        let bytes = self.0.split_off(..=self.0.iter().position(|&byte| byte < 0x80).unwrap());
        bytes.unwrap().iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f))
    }

    fn list(&mut self) -> Vec<usize> {
        (0..self.next()).map(|_| self.next()).collect()
    }

    fn routes(&mut self) -> Vec<Route> {
        let (length, mut routes) = (self.next(), Vec::new());
        let mut own = Numbers(self.0.split_off(..length).unwrap());
        while !own.0.is_empty() {
            let (head, start, legs) = (own.next(), own.next(), own.list());
            let legs = legs.iter().map(|leg| (leg / 4, leg % 2 == 1)).collect();
            routes.push(Route { is_new: head > 1, start, legs, leaves: head % 2 == 1 });
        }
        routes
    }
}

impl Record {
    fn of(page: &str) -> Self {
        let data: Value =
            serde_json::from_str(between(page, "application/json\">", "</script>")).unwrap();
        let [rows, columns] = ["rows", "columns"].map(|key| data[key].as_u64().unwrap() as usize);
        let deflated = BASE64_STANDARD.decode(data["record"].as_str().unwrap()).unwrap();
        let mut bytes = Vec::new();
        flate2::read::ZlibDecoder::new(&deflated[..]).read_to_end(&mut bytes).unwrap();
        let (mut numbers, mut steps) = (Numbers(&bytes), Vec::new());
        let mut board: Vec<usize> = (0..rows * columns).map(|_| numbers.next()).collect();
        while !numbers.0.is_empty() {
            let (event, points) = (EVENTS[numbers.next()], numbers.next() as u64);
            let (mut cells, made, needed) = (numbers.list(), numbers.list(), numbers.list());
            if event == "round" {
                (1..cells.len()).for_each(|place| cells[place] += cells[place - 1]);
            }
            let before = board.clone();
            if data["isBare"] == true && event == "move" {
                board.swap(cells[0], cells[1]);
            } else if data["isBare"] == true {
                cells.iter().for_each(|&cell| board[cell] = 0);
                board.chunks_mut(rows).for_each(|column| column.sort_by_key(|&code| code == 0));
            }
            for _ in 0..numbers.next() {
                let index = numbers.next();
                board[index] = numbers.next();
            }
            let (routes, after) = (numbers.routes(), board.clone());
            steps.push(Step { event, points, cells, made, needed, routes, before, after });
        }
        Self { data, rows, steps }
    }

    fn look(&self, code: usize) -> &Value {
        &self.data["looks"][code.to_string()]
    }

    fn cell(&self, index: usize) -> Cell {
        Cell::new(self.rows - 1 - index % self.rows, index / self.rows)
    }

    /// The name of each tile, by its cell.
    fn board(&self, codes: &[usize]) -> BTreeMap<Cell, String> {
        let name = |code: usize| self.look(code)["name"].as_str().unwrap().to_owned();
        let names = codes.iter().enumerate().map(|(index, &code)| (self.cell(index), name(code)));
        names.filter(|(_, name)| name != "_").collect()
    }

    /// Whether one tile can become the other in a round that does not clear it. It may lose a
    /// layer or a cover, or count down.
    fn is_same_tile(&self, before: usize, after: usize) -> bool {
        let [before, after] = [before, after].map(|it| self.look(it)["words"].as_str().unwrap());
        let kind = |words: &str| {
            let (part, candy) = words.split_once(" on a ").unwrap_or((words, ""));
            let part = part.split(" of ").next().unwrap().split(" at ").next().unwrap();
            [part, candy].map(String::from)
        };
        kind(before) == kind(after) || kind(before)[1] == after
    }

    /// Checks that the routes take each tile from where it was to where it is, and by a way that
    /// a tile can go.
    fn assert_routes(&self, step: &Step, seen: &mut BTreeMap<&str, usize>) {
        let mut traced: Vec<Option<usize>> = step.before.iter().copied().map(Some).collect();
        step.cells.iter().for_each(|&cell| traced[cell] = Some(0));
        step.made.iter().for_each(|&cell| traced[cell] = None);
        let start = traced.clone();
        step.routes.iter().filter(|it| !it.is_new).for_each(|it| traced[it.start] = Some(0));
        for Route { is_new, start: first, legs, leaves } in &step.routes {
            let mut at = *first;
            assert!(*is_new || start[at] != Some(0), "nothing is at {}", self.cell(at));
            for &(to, is_jump) in legs {
                let [from, onto] = [at, to].map(|index| self.cell(index));
                let across = from.column.abs_diff(onto.column);
                let way = match (across, from.row.abs_diff(onto.row)) {
                    _ if is_jump => "jump",
                    (0, _) if onto.row > from.row || step.event == "rise" => "straight",
                    (0 | 1, 0 | 1) if step.event == "belts" => "belt",
                    (1, 0 | 1) if onto.row >= from.row => "slide",
                    (_, 0) if onto.column < from.column => "closing",
                    _ => panic!("no tile goes from {from} to {onto}"),
                };
                *seen.entry(way).or_default() += 1;
                at = to;
            }
            *seen.entry(if *leaves { "exit" } else { "stay" }).or_default() += 1;
            if !leaves {
                traced[at] = start[*first].filter(|_| !is_new);
            }
        }
        for (index, (traced, &after)) in traced.into_iter().zip(&step.after).enumerate() {
            let is_right = match traced {
                None => after != 0,
                // Under the default gravity, a candy is spawned below a wall.
                Some(0) => after == 0 || self.data["overlays"] != Value::Array(Vec::new()),
                Some(before) => self.is_same_tile(before, after),
            };
            assert!(is_right, "{} in a {}", self.cell(index), step.event);
        }
    }
}

fn names_of(board: &Board) -> BTreeMap<Cell, String> {
    let text = board.to_string();
    let rows = text.lines().filter(|line| !line.starts_with('#')).enumerate();
    let tiles = rows.flat_map(|(row, line)| {
        line.split_whitespace().enumerate().map(move |(at, name)| (Cell::new(row, at), name.into()))
    });
    tiles.filter(|(_, name)| name != "_").collect()
}

#[test]
fn a_page_records_the_game_that_the_reference_simulator_plays() {
    let (reduction, swaps) = satisfied();
    let start = reduction.board();
    for scoring in [Scoring::Chains, Scoring::Candies] {
        let level = Level::new(start.clone(), Rules::default().with_scoring(scoring));
        let page = page(&labelled(&reduction), level, &swaps);
        let mut reference = Reference::new(start.clone()).unwrap();
        let points = swaps.iter().map(|&swap| scoring.score(&reference.play(swap).unwrap()));
        let score: u64 = points.map(|points| points.unwrap().0).sum();
        let record = Record::of(&page);
        assert_eq!(record.board(&record.steps.last().unwrap().after), names_of(reference.board()));
        assert_eq!(record.steps.iter().map(|step| step.points).sum::<u64>(), score);
        assert!(!page.contains("http") && !page.contains("src="), "the page is self-contained");
        assert!(between(&page, "\"record\":\"", "\"").len() < start.rows() * start.columns());
    }
}

/// Plays some random moves, and checks the page that `draw` makes of them.
fn assert_recorded(
    level: &Level,
    rng: &mut Rng,
    seen: &mut BTreeMap<&str, usize>,
    draw: impl Fn(&[Move]) -> String,
) {
    let Ok(mut session) = Session::start(level.clone(), Seed(1), &Limits::default()) else {
        return;
    };
    let (mut moves, mut played) = (Vec::new(), Vec::new());
    while let legal @ [_, ..] = &session.moves()[..]
        && moves.len() < 12
    {
        let step = legal[rng.below(legal.len())].clone();
        let Ok(effect) = session.play(&step) else { return };
        moves.push(step);
        played.push((effect, session.board(), session.needed()));
    }
    let record = Record::of(&draw(&moves));
    let by_move: Vec<_> = record.steps.chunk_by(|_, next| next.event != "move").collect();
    assert_eq!(by_move.len(), played.len());
    for (steps, (effect, board, needed)) in by_move.into_iter().zip(played) {
        let (last, of) =
            (steps.last().unwrap(), |event| steps.iter().filter(move |it| it.event == event));
        let points = |event| of(event).map(|step| step.points).sum::<u64>();
        assert_eq!(record.board(&last.after), names_of(&board));
        assert_eq!(
            [points("round") + points("bonus"), points("penalty")],
            [effect.score.0, effect.penalty.0]
        );
        assert_eq!(of("round").count() as u64, effect.cascade.rounds);
        assert_eq!(last.needed.iter().sum::<usize>() as u64, needed.unwrap_or(0));
        assert!(effect.rescued || of("shuffle").count() == 0);
        for step in steps {
            *seen.entry(step.event).or_default() += 1;
            if record.data["isBare"] != true
                && ["round", "belts", "fall", "rise"].contains(&step.event)
            {
                record.assert_routes(step, seen);
            }
        }
    }
}

#[test]
fn every_tile_of_any_mix_of_parts_is_followed_to_where_the_engine_put_it() {
    let count = std::env::var("MATCH3_LEVELS").map_or(300, |count| count.parse().unwrap());
    let (mut rng, mut seen) = (Seed(9).rng(), BTreeMap::new());
    for _ in 0..count {
        let swaps =
            |moves: &[Move]| moves.iter().map(|step| step.try_into().unwrap()).collect::<Vec<_>>();
        let on_grid =
            random_level(Variant::Hex, &mut rng).map(|it| (it.clone(), format!("{it:?}")));
        for (level, text) in level_of_parts(&mut rng).into_iter().chain(on_grid) {
            let draw = |moves: &[_]| page(&picture("1"), level.clone(), &swaps(moves));
            let check = AssertUnwindSafe(|| assert_recorded(&level, &mut rng, &mut seen, draw));
            catch_unwind(check).unwrap_or_else(|_| panic!("in\n{text}"));
        }
    }
    for what in ["belts", "spread", "shuffle", "jump", "belt", "slide", "exit"] {
        assert!(seen.get(what) >= Some(&5), "{what} in {seen:?}");
    }
}

#[test]
fn so_is_every_tile_of_the_other_games() {
    let (mut rng, mut seen) = (Seed(10).rng(), BTreeMap::new());
    for text in [
        "game = 'collapse'\nrows = 3\ncolumns = 9\ncolours = 2",
        "game = 'collapse'\nboard = '1 1 1 1 2 3 2 3 2 3 2'\ngoal = '9 points'",
        "game = 'collapse'\nrows = 2\ncolumns = 5\ncolours = 2\nstreams = [[1], [], [2, 2], [], [1]]",
        "game = 'shift'\nrefill = 'uniform'\ngoal = '40 of colour 1'",
        "game = 'slide'\nrefill = 'uniform'\ncolumns = 5",
        "game = 'drag'\nrefill = 'uniform'\nsteps = 3\nclock = 99\ncolours = 3\ngoal = '90 points'",
        "game = 'bubble'\ncolours = 2\nceiling = 3\ngoal = '99 of colour 1'",
    ] {
        let folder = Folder::with(&[("level", text)]);
        let draw = |moves: &[Move]| {
            folder
                .write("moves", &moves.iter().map(|step| format!("{step}\n")).collect::<String>());
            folder.out("render --level level --seed 1 --moves moves --format html")
        };
        for _ in 0..8 {
            assert_recorded(&text.parse().unwrap(), &mut rng, &mut seen, draw);
        }
    }
    for what in ["leg", "fall", "rise", "ceiling", "bonus", "penalty", "closing"] {
        assert!(seen.contains_key(what), "{what} in {seen:?}");
    }
}

//! `match3 check-gadgets FILE`, and the library's check of a gadget.

use std::collections::BTreeSet;

use match3_lab::board::{Board, Cell, Swap};
use match3_lab::gadget::Gadget;
use match3_lab::reduction::{Goal, Reduction};
use match3_lab::rules::{Crush, Deal};
use match3_lab::sat::Formula;
use match3_lab::{Limits, Seed, game};
use serde_json::{Value, json};

use crate::folder::Folder;

const RIGHT: &str = include_str!("../../data/gadgets/choice.toml");
const WRONG: &str = include_str!("../../data/gadgets/choice-wrong.toml");

/// A plain game in which each candy knows its first cell. Columns are listed from the bottom.
#[derive(Clone)]
struct Plain {
    rows: usize,
    columns: Vec<Vec<(u16, Cell)>>,
}

impl Plain {
    fn new(board: &Board) -> Self {
        let candy = |cell| (board.get(cell).colour().unwrap().number(), cell);
        let column = |x| (0..board.rows()).rev().map(|row| candy(Cell::new(row, x))).collect();
        Self { rows: board.rows(), columns: (0..board.columns()).map(column).collect() }
    }

    fn at(&self, [x, y]: [usize; 2]) -> Option<(u16, Cell)> {
        self.columns.get(x)?.get(y).copied()
    }

    fn places(&self) -> Vec<[usize; 2]> {
        let heights = |(x, column): (usize, &Vec<_>)| (0..column.len()).map(move |y| [x, y]);
        self.columns.iter().enumerate().flat_map(heights).collect()
    }

    /// Plays a round, and says whether it crushed anything.
    fn crush(&mut self) -> bool {
        let mut gone = BTreeSet::new();
        for [x, y] in self.places() {
            for line in [[[x, y], [x + 1, y], [x + 2, y]], [[x, y], [x, y + 1], [x, y + 2]]] {
                let colours = line.map(|place| self.at(place).map(|candy| candy.0));
                gone.extend(line.into_iter().filter(|_| colours == [colours[0]; 3]));
            }
        }
        for &[x, y] in gone.iter().rev() {
            self.columns[x].remove(y);
        }
        !gone.is_empty()
    }

    /// Each legal swap, with the two names that a file could give it and the position after it.
    fn children(&self) -> Vec<(Swap, [String; 2], Self)> {
        let mut children = Vec::new();
        for [x, y] in self.places() {
            for (to, words) in [([x + 1, y], ["right", "left"]), ([x, y + 1], ["up", "down"])] {
                let (Some(one), Some(other)) = (self.at([x, y]), self.at(to)) else { continue };
                let mut child = self.clone();
                (child.columns[x][y], child.columns[to[0]][to[1]]) = (other, one);
                if std::iter::from_fn(|| child.crush().then_some(())).count() > 0 {
                    let cell = |[x, y]: [usize; 2]| Cell::new(self.rows - 1 - y, x);
                    let names = [(one.1, words[0]), (other.1, words[1])];
                    let names = names.map(|(cell, word)| format!("{cell} {word}"));
                    children.push((Swap::new(cell([x, y]), cell(to)), names, child));
                }
            }
        }
        children
    }

    /// The length of each line, with the names of its last swap.
    fn lines(&self, length: usize, found: &mut Vec<(usize, [String; 2])>) {
        for (_, names, child) in self.children() {
            found.push((length, names));
            child.lines(length + 1, found);
        }
    }
}

fn gadget(board: &Board, names: &BTreeSet<&String>) -> Gadget {
    let swaps: String = names.iter().map(|name| format!("\"{name}\" = \"{name}\"\n")).collect();
    format!("board = \"\"\"\n{board}\"\"\"\n[gadget.swaps]\n{swaps}").parse().unwrap()
}

#[test]
fn the_line_to_a_stray_swap_is_the_shortest_that_plain_enumeration_finds() {
    let mut lengths = BTreeSet::new();
    for seed in (0..150).map(Seed) {
        let board = game::random_board(&Deal::new(5, 4, 4).unwrap(), seed).unwrap().board;
        let (start, mut lines) = (Plain::new(&board), Vec::new());
        start.lines(1, &mut lines);
        // A swap is named by its left or lower candy, so that none has two names.
        let mut names: BTreeSet<_> = lines.iter().map(|(_, names)| &names[0]).collect();
        assert_eq!(gadget(&board, &names).check(&Limits::default()).unwrap().fault, None);
        let Some((_, [stray, _])) = lines.get(seed.rng().below(lines.len().max(1))) else {
            continue;
        };
        names.remove(stray);
        let fault = gadget(&board, &names).check(&Limits::default()).unwrap().fault.unwrap();
        let shortest = lines.iter().filter(|line| line.1[0] == *stray).map(|line| line.0).min();
        assert_eq!(Some(fault.moves.len()), shortest, "{seed}");
        let (_, last) = fault.moves.iter().fold((start, [""; 2].map(String::from)), |at, swap| {
            let (_, names, child) = at.0.children().into_iter().find(|it| it.0 == *swap).unwrap();
            (child, names)
        });
        assert!(last[0] == *stray && last.iter().all(|name| fault.cause.contains(name)), "{fault}");
        lengths.insert(fault.moves.len());
    }
    assert!(lengths.len() >= 3, "{lengths:?}");
}

#[test]
fn a_formula_s_board_passes_as_a_gadget_though_its_swaps_sink() {
    let formula = Formula::new(3, [[1, 2], [-1, 3]]).unwrap();
    for &crush in Crush::ALL {
        let reduction = Reduction::under(&formula, Goal::Satisfy, crush).unwrap();
        let mut text = format!("crush = '{crush}'\nboard = '''\n{}'''\n", reduction.board());
        for variable in 1..=3 {
            let alone = formula.parse_assignment(&format!("+{variable}")).unwrap();
            let [green, _] = reduction.encode(&alone).unwrap()[0].cells();
            text += &format!("gadget.swaps.x{variable} = '{green} right'\n");
            text += &format!("gadget.swaps.not-x{variable} = '{green} left'\n");
        }
        let (target, square) = (reduction.target(), reduction.lemon_square().unwrap());
        text += &format!(
            "gadget.expect = [\n\
             {{ after = ['x1', 'x2', 'x3'], score = {target}, cells = {{ '{square}' = 6 }} }},\n\
             {{ after = ['x1', 'not-x3'], ignoring = ['x2', 'not-x2'], max-score = {} }},\n]",
            target.0 - 1
        );
        let found = text.parse::<Gadget>().unwrap().check(&Limits::default()).unwrap();
        assert_eq!(found.fault, None);
        assert!(if crush == Crush::Together {
            found.positions == 27
        } else {
            found.positions > 27
        });
    }
}

#[test]
fn each_kind_of_fault_comes_with_a_line_that_replay_and_render_take() {
    for (from, to, cause, length) in [
        ("a Y a c", "a Y a d", "a stray swap is legal", 2),
        ("score = 2", "score = 3", "the score is 2, but expectation 2 is 3", 1),
        ("score = 2", "min-score = 3", "expectation 2 is at least 3", 1),
        ("score = 2", "max-score = 1", "expectation 2 is at most 1", 1),
        ("board =", "scoring = 'candies'\nboard =", "the score is 6", 1),
        ("\"3,1\" = \"Y\"", "\"3,1\" = \"G\"", "cell 3,1 holds Y, but expectation 3 is G", 1),
        ("[\"left\", \"right\"]", "[\"left\"]", "\"right\" is legal, but expectation 1", 1),
        ("playable = []", "playable = ['right']", "\"right\" is not legal", 1),
        ("left =", "twin = '3,1 right'\nleft =", "\"left\" and \"twin\" name the same swap", 1),
        ("left =", "\"a\\nb\" = '0,0 down'\nleft =", "\"a\\nb\" is never legal", 0),
        ("after = [\"left\"]", "after = ['left', 'right']", "no play has just the swaps", 0),
    ] {
        let folder = Folder::with(&[("g.toml", &RIGHT.replacen(from, to, 1))]);
        folder.assert_fails("check-gadgets g.toml", 1, cause);
        for flag in ["", "--json"] {
            folder.write("line", &folder.run(&format!("check-gadgets g.toml {flag}")).out);
            assert_eq!(folder.json("replay --level g.toml line")["swaps"], length, "{cause}");
            folder.out("render --level g.toml --moves line -o line.svg");
        }
        let report: Value = serde_json::from_str(&folder.read("line")).unwrap();
        assert_eq!(report["holds"], false);
    }
}

#[test]
fn a_level_s_limit_on_swaps_ends_the_exploration() {
    let folder = Folder::with(&[("g.toml", &format!("swaps = 1\n{WRONG}"))]);
    folder.assert_fails("check-gadgets g.toml", 1, "5,3 6,3 makes a run, but expectation 3");
    folder.write("line", &folder.run("check-gadgets g.toml").out);
    assert_eq!(folder.json("replay --level g.toml line")["swaps"], 1);

    folder.write("g.toml", &folder.read("g.toml").replace("playable = []", ""));
    let expected = json!({
        "holds": true, "positions": 3, "swaps": 2, "max_swaps": 1, "cause": null, "moves": null
    });
    assert_eq!(folder.json("check-gadgets g.toml"), expected);
    assert!(folder.out("check-gadgets g.toml").contains("within 1 swaps, no stray swap"));
}

#[test]
fn a_limit_stops_a_large_exploration_but_not_the_finding_of_a_near_fault() {
    let board = game::random_board(&Deal::new(20, 20, 6).unwrap(), Seed(0)).unwrap().board;
    let names = board.cells().flat_map(|cell| ["right", "up"].map(|word| format!("{cell} {word}")));
    let names: Vec<_> = names.collect();
    let small = Limits::default().with_memory(4 << 20);
    let error = gadget(&board, &names.iter().collect()).check(&small).unwrap_err().to_string();
    assert!(error.contains("memory limit") && error.contains("no fault in any line of"), "{error}");
    let found = gadget(&board, &BTreeSet::new()).check(&small).unwrap();
    assert_eq!((found.positions, found.fault.unwrap().moves.len()), (1, 1));
}

#[test]
fn a_file_that_would_check_less_than_it_seems_to_is_refused() {
    for (from, to, cause) in [
        ("score = 2", "scor = 2", "line 22: unknown field `scor`"),
        ("[gadget.swaps]", "[gadget.swap]", "unknown field `swap`"),
        ("[[gadget.expect]]", "[[expect]]", "expect"),
        ("board =", "cursh = 'together'\nboard =", "cursh"),
        ("board =", "refill = 'uniform'\nboard =", "needs the bare rule"),
        ("Y Y G c", "Y Y Y c", "is in a run, but play starts from a board at rest\n"),
        ("3,2 left", "3,1 3,2", "then left, right, up or down"),
        ("3,2 left", "9,2 left", "no candy at 9,2"),
        ("after = [\"left\"]", "after = ['lft']", "expectation 2: `[gadget.swaps]` names no"),
        ("after = []\n", "", "missing field `after`"),
        ("playable = [\"left\", \"right\"]", "", "it expects nothing"),
        ("score = 2", "score = 2\nmin-score = 1", "cannot go with"),
        ("score = 2", "score = 2\nignoring = ['left']", "both `after` and `ignoring`"),
        ("\"0,3\"", "\"0,4\"", "off the 7x4 board"),
        ("= \"Y\"", "= \"Z\"", "no colour of the board"),
    ] {
        let folder = Folder::with(&[("g.toml", &RIGHT.replacen(from, to, 1))]);
        folder.assert_fails("check-gadgets g.toml", 2, cause);
    }
    Folder::with(&[]).assert_fails("check-gadgets puzzle.toml", 2, "needs a `[gadget]` table");
}

#[test]
fn the_manual_shows_the_worked_gadget() {
    let (_, shown) = WRONG.split_once('\n').unwrap();
    assert!(include_str!("../../docs/gadgets.md").contains(shown));
    assert_eq!(shown.replacen("a Y a d", "a Y a c", 1), RIGHT.split_once('\n').unwrap().1);
}

//! Jelly, layers, chocolate, ingredients, locks and gravity: their properties, files and commands.

use std::collections::BTreeSet;

use match3_lab::board::{Board, BoardFile, Cell, Tile};
use match3_lab::engine::Session;
use match3_lab::game::{Ending, Game};
use match3_lab::play::{self, Player};
use match3_lab::rules::{Level, Start};
use match3_lab::{Limits, Seed};
use serde_json::json;

use crate::folder::Folder;

fn is_fixed(tile: Tile) -> bool {
    tile == Tile::Hole || tile.part().is_some()
}

/// A board with gaps, whose candies all differ, and what it settles to under `around`.
fn before_and_after(seed: Seed, refill: &str) -> [Board; 2] {
    let mut rng = seed.rng();
    let mut board = Board::empty(1 + rng.below(9), 1 + rng.below(9)).unwrap();
    for (number, cell) in (1000..).zip(board.cells()) {
        let text = ["_", "@", "@3", "%", "999l", ".", ".", ".", ".", "."].get(rng.below(16));
        let text = text.map_or(number.to_string(), |text| text.replace("999", &number.to_string()));
        board.set(cell, format!("{text} .").parse::<Board>().unwrap().get(Cell::new(0, 0)));
    }
    let mut level: Level =
        format!("gravity = 'around'\ncolours = 900\nrefill = '{refill}'").parse().unwrap();
    level.start = Start::Settled(board.clone());
    [board, Session::start(level, seed, &Limits::default()).unwrap().board()]
}

#[test]
fn a_fall_around_loses_and_makes_no_candy() {
    let mut slides = 0;
    for seed in (0..1000).map(Seed) {
        for refill in ["none", "uniform"] {
            let [before, after] = before_and_after(seed, refill);
            let is_old = |tile: Tile| tile.colour().is_some_and(|colour| colour.number() >= 1000);
            let old = |board: &Board| board.cells().filter(|&cell| is_old(board.get(cell))).count();
            assert_eq!(old(&before), old(&after), "{before}");
            assert!(refill != "none" || before.colours() == after.colours(), "{before}");
            for from in before.cells().filter(|&cell| before.get(cell) != Tile::Empty) {
                let tile = before.get(from);
                if is_fixed(tile) {
                    assert_eq!(after.get(from), tile, "{before}");
                    continue;
                }
                let to = after.cells().find(|&cell| after.get(cell) == tile).unwrap();
                assert!(to.row >= from.row + to.column.abs_diff(from.column), "{before}");
                slides += usize::from(to.column != from.column);
            }
        }
    }
    assert!(slides > 1000);
}

#[test]
fn a_refill_around_fills_every_cell_that_can_be_reached() {
    let mut unreached = 0;
    for seed in (0..1000).map(Seed) {
        let [before, after] = before_and_after(seed, "uniform");
        let mut reached = BTreeSet::new();
        for Cell { row, column } in before.cells().filter(|&cell| !is_fixed(before.get(cell))) {
            let is_entry = (0..row).all(|above| before.get(Cell::new(above, column)) == Tile::Hole);
            let mut above = (column.saturating_sub(1)..=column + 1)
                .map(|at| Cell::new(row.wrapping_sub(1), at));
            if is_entry || above.any(|cell| reached.contains(&cell)) {
                reached.insert(Cell::new(row, column));
            }
        }
        assert!(reached.iter().all(|&cell| after.get(cell) != Tile::Empty), "{before}\n{after}");
        let is_new =
            |cell: &Cell| after.get(*cell).colour().is_some_and(|colour| colour.number() < 1000);
        assert!(
            after.cells().filter(is_new).all(|cell| reached.contains(&cell)),
            "{before}\n{after}"
        );
        unreached += after.cells().filter(|&cell| after.get(cell) == Tile::Empty).count();
    }
    assert!(unreached > 100);
}

#[test]
fn the_new_tiles_are_saved_in_format_2_and_read_back() {
    for text in ["1l @2 %\n! @5 2\n", "Rl G %\n@ ! Gl\n", "12%\n!21\n"] {
        let (file, mut saved) = (BoardFile::parse(text.as_bytes()).unwrap(), Vec::new());
        file.write_to(&mut saved).unwrap();
        assert!(saved.starts_with(b"# format: 2\n"));
        assert_eq!(BoardFile::parse(&saved).unwrap().board, file.board);
        assert_eq!(json!(file.board).to_string().parse::<Board>().unwrap(), file.board);
    }
    assert!("1 @6".parse::<Board>().unwrap_err().to_string().contains("@2 to @5"));
}

#[test]
fn an_impossible_level_is_refused_by_key_and_line() {
    let cases = [
        ("\ngoal = 'jelly'", "line 2: goal: there is no jelly"),
        ("goal = ['9 points', 'chocolate']", "line 1: goal: there is no chocolate"),
        ("goal = []", "line 1: goal: expected 1 to 64 goals"),
        ("goal = ['none', 'jelly']", "line 1: goal: \"none\" is not a goal"),
        ("refill = 'uniform'\ningredients = 2\ngoal = '3 ingredients'", "line 3: goal: at most 2"),
        ("ingredients = 1", "line 1: ingredients: needs a refill"),
        ("rows = 1\njelly = '1 1'", "line 2: jelly: row 0 has 2 cells, but the board has 8"),
        ("jelly = [[1]]", "line 1: jelly: 1 rows given"),
        ("board = '1 2'\njelly = '1 3'", "line 2: jelly: cell 0,1 has 3 layers"),
        ("board = '1 2'\njelly = '1 x'", "line 2: jelly: expected rows of 0, 1 or 2"),
        ("board = '1 _'\njelly = '0 1'", "line 2: jelly: cell 0,1 is a hole"),
        (
            "layout = '. _ . . .'\njelly = '1 0 1 0 0'\ngoal = 'jelly'",
            "line 2: jelly: no run can pass through cell 0,0",
        ),
        ("game = 'collapse'\ngravity = 'around'", "line 2: gravity: is not for collapse"),
    ];
    for (text, message) in cases {
        let error = text.parse::<Level>().unwrap_err();
        assert!(error.to_string().starts_with(message), "{text}: {error}");
    }
}

#[test]
fn what_is_probably_a_slip_is_pointed_out() {
    let folder = Folder::with(&[
        ("lettered", "\nlayout = 'X . . X'"),
        ("low", "1 2\n! 1\n"),
        ("none", ""),
        ("locked", "1 1 2\n3 4 1l\n"),
        ("swap", "0,2 1,2"),
    ]);
    folder.assert_fails("generate --level lettered", 2, "lettered: line 2: layout: its letters");
    folder.assert_fails("moves low", 2, "the ingredient at 1,0 would");
    assert_eq!(folder.json("replay low none --settle-first")["board"], json!([[0, 2], [1, 1]]));
    folder.assert_fails("replay locked swap", 1, "a candy is locked");
    folder.assert_fails(
        "search --level 06-chocolate.toml --refill none --watchdog none --algorithm exact",
        2,
        "chance",
    );
}

#[test]
fn a_game_of_play_is_replayed_and_drawn_from_its_number() {
    let folder =
        Folder::with(&[("taps", "game = 'collapse'\nrows = 5\nrefill = 'uniform'\nswaps = 4")]);
    for level in ["10-everything.toml", "taps"] {
        let games =
            folder.out(&format!("play --level {level} --seed 7 --games 3 --per-swap swaps.csv"));
        for (number, row) in games.lines().skip(1).enumerate() {
            let game = format!("--level {level} --seed 7 --game-number {number}");
            let replayed = folder.json(&format!("replay swaps.csv {game} -o last"));
            assert_eq!(replayed["score"].to_string(), row.split(',').nth(6).unwrap());
            let drawn =
                |command: String| folder.out(&command).split_once("</desc>").unwrap().1.to_string();
            assert_eq!(
                drawn(format!("render --moves swaps.csv {game}")),
                drawn(format!("render last --level {level}"))
            );
        }
    }
    folder.assert_fails("replay swaps.csv --level taps", 2, "--game-number");
    folder.assert_fails("replay swaps.csv --level taps --game-number 3", 2, "no move of game 3");
    let rows = folder.read("swaps.csv");
    folder.write(
        "swaps.csv",
        &rows.lines().filter(|row| !row.starts_with("0,1,")).collect::<Vec<_>>().join("\n"),
    );
    folder.assert_fails("replay swaps.csv --level taps --game-number 0", 2, "rows are missing");
}

#[test]
fn jelly_is_reported_and_drawn() {
    let level =
        "board = '''\n1 1 2\n3 4 1'''\njelly = '''\n2 1 0\n1 0 0'''\ngoal = ['jelly', '2 points']";
    let folder = Folder::with(&[("level", level), ("swap", "0,2 1,2")]);
    let replayed = folder.json("replay --level level swap");
    assert_eq!(
        [&replayed["jelly"], &replayed["needed"]],
        [&json!([[1, 0, 0], [1, 0, 0]]), &json!(3)]
    );
    assert_eq!(replayed["goals"][0], json!({ "goal": "jelly", "needed": 2 }));
    let deep_jelly =
        |flags| folder.out(&format!("render --level level {flags}")).contains("#96608f");
    assert_eq!([deep_jelly(""), deep_jelly("--moves swap")], [true, false]);
    assert!(
        folder.out("render --level level --format html").contains("\"jelly\":[[2,1,0],[1,0,0]]")
    );
}

#[test]
fn players_steer_towards_goals_that_no_one_swap_meets() {
    // Only the last of the ingredient's many steps counts as progress.
    let level = Level::read("data/levels/04-delivery.toml".as_ref()).unwrap();
    let (game, seeds) = (Game::new(level).unwrap(), Vec::from_iter((0..30).map(Seed)));
    let wins = |player: &str| {
        let games =
            play::many_games(&game, player.parse::<Player>().unwrap(), &seeds, &Limits::default());
        games.unwrap().iter().filter(|game| game.ending == Ending::Won).count()
    };
    assert!(wins("greedy").min(wins("beam")) >= wins("random") + 10);
}

#[test]
fn the_three_swap_puzzle_needs_three_swaps() {
    let found = Folder::with(&[]).json("search --level three-swaps.toml --fewest");
    assert_eq!([&found["fewest_swaps"], &found["optimal"]], [&json!(3), &json!(true)]);
}

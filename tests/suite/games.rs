//! Hex, shift, slide, drag and bubble through every command, and what their searches prove.

use std::collections::BTreeMap;
use std::fs;

use match3_lab::board::{Board, BoardFile};
use match3_lab::engine::{ReferenceGame, Session};
use match3_lab::rules::{Level, Score};
use match3_lab::search::{Algorithm, Query};
use match3_lab::{Limits, Seed};
use serde_json::json;

use crate::folder::Folder;
use crate::sessions::{self, start};

const GAMES: [&str; 5] = ["hex", "shift", "slide", "drag", "bubble"];

/// A folder that holds each game's example board under the game's name.
fn with_boards() -> Folder {
    let boards =
        GAMES.map(|game| (game, fs::read_to_string(format!("data/boards/{game}.txt")).unwrap()));
    Folder::with(&boards.each_ref().map(|(game, text)| (*game, text.as_str())))
}

/// The score, moves and steps of every line of at most `most` moves.
fn lines(reference: &ReferenceGame, most: usize) -> Vec<(u64, usize, usize)> {
    let mut all = vec![(0, 0, 0)];
    for step in reference.moves().iter().filter(|_| most > 0) {
        let (mut after, length) = (reference.clone(), step.cells().len() - 1);
        let won = after.play(step, &mut || Ok(())).unwrap().score.0;
        let longer = |(score, moves, steps)| (score + won, moves + 1, steps + length);
        all.extend(lines(&after, most - 1).into_iter().map(longer));
    }
    all
}

#[test]
fn every_claim_equals_enumeration() {
    for (level, most) in [
        ("game = 'hex'\nrows = 4\ncolumns = 4\ncolours = 3", 3),
        ("game = 'shift'\nrows = 5\ncolumns = 4\ncolours = 3", 3),
        ("game = 'slide'\nrows = 6\ncolumns = 4\ncolours = 2", 3),
        (
            "game = 'bubble'\nrows = 5\ncolumns = 3\ncolours = 2\nstreams = [[1, 2, 2]]\nceiling = 2",
            3,
        ),
        ("game = 'drag'\nrows = 3\ncolumns = 3\ncolours = 3\nsteps = 5", 1),
        ("game = 'drag'\nrows = 2\ncolumns = 3\ncolours = 2\nsteps = 3\ndiagonals = true", 1),
        ("game = 'drag'\nrows = 1\ncolumns = 7\ncolours = 2\nsteps = 2", 2),
        ("game = 'drag'\nrows = 1\ncolumns = 7\ncolours = 2\nclock = 6\nfrenzy-window = 2", 3),
    ] {
        let mut optima = 0;
        for seed in 0..4 {
            let session = start(level, seed);
            let (lines, query) =
                (lines(&session.reference().unwrap(), most), Query::default().max_moves(most));
            let optimum = lines.iter().map(|line| line.0).max().unwrap();
            let optimal = || lines.iter().filter(|line| line.0 == optimum);
            let solve = |query| sessions::solve(&session, &query, Algorithm::Exact).unwrap();
            let best = solve(query);
            assert_eq!((best.score.0, best.optimal), (optimum, true), "{level} {seed}");
            if level.contains("drag") {
                let steps = best.moves.iter().map(|path| path.cells().len() - 1).sum();
                assert_eq!(Some(steps), optimal().map(|line| line.2).min(), "{level} {seed}");
            }
            assert_eq!(
                solve(query.counting()).optimal_count,
                Some(optimal().count() as u64),
                "{level} {seed}"
            );
            for target in [optimum / 2, optimum, optimum + 1] {
                let fewest = lines.iter().filter(|line| line.0 >= target).map(|line| line.1).min();
                let found = solve(query.target(Score(target)).fewest());
                let claim = (found.reached, found.fewest.then_some(found.moves.len()));
                assert_eq!(claim, (Some(fewest.is_some()), fewest), "{level} {seed}");
            }
            optima += optimum;
        }
        assert!(optima > 0, "{level}");
    }
}

#[test]
fn a_search_of_slide_ends_though_pieces_can_go_to_and_fro() {
    for seed in 0..12 {
        let session = start("game = 'slide'\nrows = 6\ncolumns = 5\ncolours = 3", seed);
        // The rows cleared follow from the board, so each board needs one visit.
        let (mut scores, mut waiting) = (BTreeMap::new(), vec![(session.reference().unwrap(), 0)]);
        while let Some((reference, score)) = waiting.pop() {
            if scores.insert(reference.board().to_string(), score).is_none() {
                for step in reference.moves() {
                    let mut after = reference.clone();
                    let won = after.play(&step, &mut || Ok(())).unwrap().score.0;
                    waiting.push((after, score + won));
                }
            }
        }
        let best = sessions::solve(&session, &Query::default(), Algorithm::Exact).unwrap();
        assert_eq!((Some(&best.score.0), best.optimal), (scores.values().max(), true));
        let folder = Folder::with(&[("board", &session.board().to_string())]);
        let graph = folder.json("graph board --game slide");
        assert_eq!([&graph["positions"], &graph["score"]], [scores.len() as u64, best.score.0]);
    }
}

#[test]
fn a_long_drag_is_optimal_only_if_no_candies_are_left_for_another_combo() {
    let folder = with_boards();
    let best = folder.json("search drag");
    assert_eq!((&best["score"], &best["optimal"]), (&json!(6), &json!(true)));
    assert_eq!(folder.json("search drag --target 7")["reached"], false);
    assert_eq!(folder.json("search drag --algorithm beam --width 1 --steps 12")["optimal"], false);
}

#[test]
fn every_command_plays_every_game() {
    let folder = with_boards();
    for (game, flags) in
        GAMES.into_iter().zip(["--specials", "", "", "--steps 2", "--streams 1,2,3,4"])
    {
        let json = |command: &str| folder.json(&format!("{command} {game} {flags}"));
        let moves = json("moves")["moves"].clone();
        assert_eq!(
            json("perft --depth 1")["depths"][0]["sequences"],
            moves.as_array().unwrap().len()
        );
        assert!(moves.as_array().unwrap().contains(&json("hint")["best"]["swap"]));
        let depth = if game == "slide" { 4 } else { 2 };
        let best = json(&format!("search --swaps {depth}"));
        assert!(best["score"].as_u64() > Some(0));
        assert_eq!(json(&format!("graph --swaps {depth}"))["score"], best["score"]);
        for list in
            [best.to_string(), folder.out(&format!("search {game} {flags} --swaps {depth}"))]
        {
            folder.write("moves", &list);
            assert_eq!(
                folder.json(&format!("replay {game} moves {flags}"))["score"],
                best["score"]
            );
        }
        assert!(folder.out(&format!("replay {game} moves {flags} --trace")).contains("round 1"));
        for output in ["a.svg", "a.png --step 1", "a.html"] {
            folder.out(&format!("render {game} {flags} --moves moves -o {output}"));
        }
        folder.out(&format!("generate --game {game} --min-swaps 4 -o dealt"));
        assert_eq!(folder.json("settle dealt")["game"], game);
    }
}

#[test]
fn a_game_of_play_replays_whole_or_saved_halfway() {
    let folder = with_boards();
    let rules = [
        "--refill throttled --specials",
        "--refill uniform --watchdog shuffle",
        "--refill throttled",
        "--refill uniform --clock 60 --diagonals",
        "--ceiling 3",
    ];
    for (game, rules) in GAMES.into_iter().zip(rules) {
        let played = folder.json(&format!(
            "play {game} {rules} --player greedy --swaps 6 --games 1 --per-swap rows"
        ));
        let whole = folder.json(&format!("replay {game} rows {rules} --game-number 0"));
        assert_eq!(whole["score"].as_f64(), played["mean_score"].as_f64());

        let mut table = csv::Reader::from_reader(std::io::Cursor::new(folder.read("rows")));
        let line = |row: csv::StringRecord| match row.get(13) {
            Some(path) => format!("{path}\n"),
            None => row.iter().skip(2).take(4).collect::<Vec<_>>().join(" ") + "\n",
        };
        let moves: Vec<String> = table.records().map(|row| line(row.unwrap())).collect();
        folder.write("first", &moves[..4].concat());
        folder.write("rest", &moves[4..].concat());
        let first = folder.json(&format!("replay {game} first {rules} --game-number 0 -o saved"));
        let rest = folder.json(&format!("replay saved rest {rules}"));
        assert_eq!(
            first["score"].as_u64().unwrap() + rest["score"].as_u64().unwrap(),
            whole["score"],
            "{game}"
        );
        for field in ["board", "clock", "multiplier", "shots", "fired", "ending"] {
            assert_eq!(rest[field], whole[field], "{game} {field}");
        }
    }
}

#[test]
fn what_does_not_fit_a_game_is_refused() {
    let folder = with_boards();
    for (name, text) in
        [("striped", "1h 2"), ("slanted", "1+ 2"), ("floating", "1 0\n0 0"), ("holed", "1 _ 2")]
    {
        folder.write(name, text);
    }
    for (arguments, message) in [
        ("moves hex --steps 50", "--steps: is not for hex, only for drag"),
        ("moves shift --diagonals", "--diagonals: is not for shift"),
        ("moves slide --specials", "--specials: is not for slide"),
        ("moves slide --streams 1", "--streams: is not for slide"),
        ("moves drag --watchdog shuffle", "--watchdog: is not for drag"),
        ("moves drag --ceiling 3", "--ceiling: is not for drag"),
        ("moves drag --frenzy-window 3", "needs a clock"),
        ("moves drag --clock 1", "at least 2 ticks"),
        ("moves bubble --refill uniform", "--refill: is not for bubble"),
        ("moves bubble --streams 1/2", "one list"),
        ("moves bubble --scoring samegame", "bubble has none"),
        ("moves bubble --game swap", "give --game bubble"),
        ("moves hex --game bubble", "8 and 7 cells in turn"),
        ("moves hex --game slide", "begins no piece"),
        ("moves striped --game hex", "write + or -"),
        ("moves slanted", "no slanting lines"),
        ("moves floating --game slide", "has nothing under it"),
        ("moves floating --game drag", "floats above"),
        ("moves holed --game drag", "only plain candies"),
        ("moves holed --game bubble", "only plain bubbles"),
        ("play --game slide --colours 5", "at most 4"),
        ("play --game drag --rows 12 --columns 12", "drag takes at most"),
        ("play --game bubble --columns 1", "2 to 32 columns"),
        ("perft drag --depth 1", "lower --steps"),
        ("graph drag", "lower --steps"),
        ("search slide --count", "can go on for ever"),
    ] {
        folder.assert_fails(arguments, 2, message);
    }
    for (game, step, status, message) in [
        ("hex", "0,0 1,1", 1, "not adjacent"),
        ("shift", "0,8", 1, "less than its width"),
        ("shift", "0,0 0,1", 2, "expected ROW,BY"),
        ("slide", "5,2 5,3", 1, "no piece has its left end there"),
        ("slide", "5,1 5,3", 1, "through empty cells"),
        ("drag", "0,0 1,1", 1, "not adjacent"),
        ("drag", "[[[0, 0]]]", 2, "expected ROW,COLUMN ROW,COLUMN ..."),
        ("drag --steps 1", "0,0 0,1 0,2", 1, "more steps"),
        ("drag --clock 2", "0,0 0,1 0,2", 1, "clock would run out"),
        ("bubble", "7,3", 1, "no shot sticks there"),
        ("bubble", "5,7", 1, "out of range"),
    ] {
        folder.write("moves", step);
        let (board, flags) = game.split_once(' ').unwrap_or((game, ""));
        folder.assert_fails(format!("replay {board} moves {flags}").trim(), status, message);
    }
}

#[test]
fn staggered_rows_read_back_in_every_form() {
    let board: Board = "# game: bubble\n1 2 3\n 2 0\n0 0 0".parse().unwrap();
    assert!(board.is_staggered());
    assert_eq!(json!(board), json!([[1, 2, 3], [2, 0], [0, 0, 0]]));
    let mut saved = Vec::new();
    BoardFile::new(board.clone()).write_to(&mut saved).unwrap();
    assert!(saved.starts_with(b"# format: 2\n"));
    for text in [
        board.to_string(),
        String::from_utf8(saved).unwrap(),
        json!({"game": "bubble", "board": board}).to_string(),
        "# game: bubble,,\r\nA,B,C\r\nB,.,\r\n.,.,.\r\n".into(),
        "# game: bubble\n123\n 20\n000".into(),
    ] {
        assert_eq!(text.parse::<Board>().unwrap(), board, "{text}");
    }
    let level = Level::new(board, Default::default());
    let refusal = Session::start(level, Seed(0), &Limits::default()).err().unwrap();
    assert!(refusal.to_string().contains("rows of one length"));
}

#[test]
fn hexagons_are_dealt_with_no_run_at_any_size() {
    for (side, colours) in [(40, 3), (9, 4), (60, 6)] {
        let level = format!("game = 'hex'\nrows = {side}\ncolumns = {side}\ncolours = {colours}");
        let board = start(&level, 0).board();
        assert!(!start(&format!("game = 'hex'\nboard = '''\n{board}'''"), 0).moves().is_empty());
    }
}

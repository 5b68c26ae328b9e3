//! Players, whole games, and the commands `replay`, `play`, `generate` and `hint`.

use std::path::Path;

use match3_lab::board::Board;
use match3_lab::game::Game;
use match3_lab::play::{self, Outcome, Player};
use match3_lab::rules::Level;
use match3_lab::{Limits, Seed};
use serde_json::{Value, json};

use crate::folder::Folder;

fn game(text: &str) -> Game {
    Game::new(text.parse().unwrap()).unwrap()
}

fn outcomes(game: &Game, player: Player, games: u64) -> Vec<Outcome> {
    let seeds: Vec<_> = (0..games).map(Seed).collect();
    play::many_games(game, player, &seeds, &Limits::default()).unwrap()
}

fn rows(csv: &str) -> impl Iterator<Item = Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect())
}

/// Scores spread about as widely as their mean, so this allows some four standard errors.
#[test]
fn random_and_highest_play_come_near_the_published_scores() {
    let jewels = Game::new(Level::read(Path::new("data/levels/jewels.toml")).unwrap()).unwrap();
    for (player, games, published) in
        [(Player::Random, 4000, 102.87), (Player::Highest, 1500, 298.1)]
    {
        let total: u64 = outcomes(&jewels, player, games).iter().map(|game| game.score.0).sum();
        let ratio = total as f64 / games as f64 / published;
        assert!((ratio - 1.0).abs() < 4.0 / (games as f64).sqrt(), "{player}: {ratio}");
    }
}

#[test]
fn many_games_equal_games_played_one_by_one() {
    let settings = [
        "colours = 7\nscoring = 'run-length'",
        "swaps = 30\nscoring = 'candies'",
        "rows = 4\ncolumns = 4\ncolours = 4\nswaps = 3",
        "rows = 2\ncolumns = 2",
        "rows = 9\ncolumns = 11\nswaps = 10",
        "colours = 20\nswaps = 5",
        "rows = 5\ncolours = 3\nmax-rounds = 4\nswaps = 3",
        "rows = 4\ncolumns = 4\ncolours = 2\nmax-rounds = 20\nswaps = 9",
        "swaps = 10\nscoring = 'combo'",
        "swaps = 10\ngoal = '8 points'",
        "board = '''\n. . . .\n1 1 2 .\n3 4 1 3'''",
        "board = '''\n9 8 9\n1 1 2\n3 4 1'''\ncolours = 3",
        "layout = '''\n. . . . .\n. _ . . .\n. . . @ .\n. . . . .'''\ncolours = 4\nswaps = 9",
    ];
    for text in settings {
        let game = game(&format!("refill = 'uniform'\n{text}"));
        for (seed, outcome) in (0..).map(Seed).zip(outcomes(&game, Player::Random, 70)) {
            let alone = play::one_game(&game, Player::Random, seed, &Limits::default(), |_| {});
            assert_eq!(Ok(outcome), alone, "{text}, seed {seed}");
        }
    }
}

#[test]
fn players_that_plan_beat_the_random_one() {
    let game = game("rows = 6\ncolumns = 6\ncolours = 5\nrefill = 'uniform'\nswaps = 6");
    let total = |player| outcomes(&game, player, 40).iter().map(|game| game.score.0).sum::<u64>();
    let random = total(Player::Random);
    for name in ["greedy", "beam", "tree"] {
        let score = total(name.parse().unwrap());
        assert!(score > random * 5 / 4, "{name} scored {score}, and random {random}");
    }
}

const CASCADE: [(&str, &str); 2] =
    [("board", "2 3 4 5\n1 1 2 1\n2 4 1 3\n2 5 3 4\n"), ("moves", "1,2 2,2\n")];

#[test]
fn replay_scores_traces_and_saves_alike_on_both_engines() {
    let folder = Folder::with(&CASCADE);
    let last = json!([[0, 0, 0, 0], [0, 3, 4, 5], [0, 4, 2, 3], [0, 5, 3, 4]]);
    let mut traces = Vec::new();
    // Streams that are all empty change nothing but the engine.
    for command in ["replay board moves", "replay board moves --streams ///"] {
        let scorings = [("chains", 2), ("candies", 7), ("run-length", 3), ("combo --base 10", 100)];
        for (scoring, score) in scorings {
            let found = folder.json(&format!("{command} --scoring {scoring} -o last"));
            assert_eq!([&found["score"], &found["chains"]], [score, 2]);
            assert_eq!(found["board"], last);
            assert_eq!(json!(folder.read("last").parse::<Board>().unwrap()), last);
        }
        traces.push(folder.out(&format!("{command} --trace")));
    }
    let rounds = "swap 1 (1,2 2,2), round 1: chains 1, candies 4\n\
        2 3 4 5\n1 1 1 1\n2 4 2 3\n2 5 3 4\n\n\
        swap 1 (1,2 2,2), round 2: chains 1, candies 3\n\
        0 0 0 0\n2 3 4 5\n2 4 2 3\n2 5 3 4\n\n";
    assert!(traces.iter().all(|trace| trace.starts_with(rounds)), "{traces:?}");
}

#[test]
fn replay_names_the_first_illegal_swap() {
    let folder = Folder::with(&CASCADE);
    let cases = [("9,9 9,8", "out of range"), ("1,1 2,2", "not adjacent"), ("1,1 1,2", "no run")];
    for (swap, fault) in cases {
        folder.write("moves", &format!("1,2 2,2\n{swap}\n0,0 5,5\n"));
        for command in ["replay board moves", "replay board moves --streams ///"] {
            folder.assert_fails(command, 1, "moves: swap 2: ");
            folder.assert_fails(command, 1, fault);
        }
    }
    folder.write("level", "swaps = 1");
    folder.assert_fails("replay board moves --level level", 1, "past the limit");
    folder.write("level", "goal = '1 point'");
    folder.assert_fails("replay board moves --level level", 1, "the goal was reached");
}

#[test]
fn a_board_not_at_rest_needs_settle_first() {
    let boards = [("run", "2 3 4\n1 1 1\n3 4 2\n"), ("floats", "2 . 4\n. . .\n3 4 2\n")];
    let folder = Folder::with(&[boards[0], boards[1], ("none", ""), ("lined", "1 . 1\n. 1 .\n")]);
    for (name, cell) in [("run", "1,0"), ("floats", "0,0")] {
        for command in ["replay ? none", "replay ? none --specials", "play ?", "hint ?"] {
            let command = command.replace('?', name);
            folder.assert_fails(&command, 2, &format!("{name}: the candy at {cell}"));
            folder.assert_fails(&command, 2, "--settle-first");
            folder.out(&format!("{command} --settle-first"));
        }
    }
    let at_rest = [
        ("run", json!([[0, 0, 0], [2, 3, 4], [3, 4, 2]])),
        ("floats", json!([[0, 0, 0], [2, 0, 4], [3, 4, 2]])),
        ("lined", json!([[0, 0, 0], [0, 0, 0]])),
    ];
    for (name, board) in at_rest {
        for flags in ["--settle-first", "--settle-first --specials"] {
            let found = folder.json(&format!("replay {name} none {flags}"));
            assert_eq!((&found["board"], &found["score"]), (&board, &json!(0)));
        }
    }
}

#[test]
fn replay_reports_the_target_and_the_lemon_square() {
    use match3_lab::reduction::{Goal, Reduction};
    let formula = match3_lab::sat::Formula::new(2, [[1, 2], [-1, -2]]).unwrap();
    let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap();
    let (target, lemon) = (reduction.target(), reduction.lemon_square().unwrap());
    let text = format!("# target: {target}\n# lemon: {lemon}\n{}", reduction.board());
    let folder = Folder::with(&[("board", &text)]);
    for (assignment, satisfies) in [("1 -2", true), ("1 2", false)] {
        let moves = reduction.encode(&formula.parse_assignment(assignment).unwrap()).unwrap();
        folder.write("moves", &json!({ "moves": moves }).to_string());
        let found = folder.json("replay board moves");
        assert_eq!([&found["target"]["reached"], &found["lemon"]["landed"]], [satisfies; 2]);
    }
}

#[test]
fn play_writes_the_same_rows_on_any_number_of_threads() {
    let folder = Folder::with(&[("short", "refill = 'uniform'\nswaps = 3\nrows = 5")]);
    let settings = [
        "--level blockers.toml --player greedy --games 20",
        "--level jewels.toml --games 100",
        "--level short --player beam --games 5",
        "--level short --player tree --games 5",
    ];
    for flags in settings {
        let [one, three] = [1, 3].map(|threads| {
            let games = folder.out(&format!("play {flags} --threads {threads} --per-swap swaps"));
            (games, folder.read("swaps"))
        });
        assert_eq!(one, three);
        assert_eq!(one.0, folder.out(&format!("play {flags}")));
        assert_ne!(one.0, folder.out(&format!("play {flags} --seed 1")));
    }
}

#[test]
fn a_game_of_play_replays_from_its_seed_and_the_summary_fits_the_rows() {
    let folder = Folder::with(&[]);
    let summary = folder.json("play --level collect.toml --games 12 -o games --per-swap swaps");
    let (games, swaps) = (folder.read("games"), folder.read("swaps"));
    for game in rows(&games) {
        let moves = rows(&swaps).filter(|swap| swap[0] == game[0]);
        let line = |swap: Vec<&str>| format!("{} {}\n", swap[2..4].join(","), swap[4..6].join(","));
        folder.write("moves", &moves.map(line).collect::<String>());
        let replayed =
            folder.json(&format!("replay --level collect.toml moves --seed {}", game[1]));
        assert_eq!(replayed["score"].to_string(), game[6]);
        assert_eq!(replayed["ending"] == "won", game[4] == "TRUE");
    }
    assert!(rows(&swaps).all(|swap| ["TRUE", "FALSE"].contains(&swap[12])));
    let mut scores: Vec<f64> = rows(&games).map(|game| game[6].parse().unwrap()).collect();
    scores.sort_by(f64::total_cmp);
    assert_eq!(summary["median_score"], (scores[5] + scores[6]) / 2.0);
    assert!(
        (summary["mean_score"].as_f64().unwrap() * 12.0 - scores.iter().sum::<f64>()).abs() < 1e-6
    );
    assert_eq!(summary["wins"], rows(&games).filter(|game| game[4] == "TRUE").count());
}

#[test]
fn play_says_why_games_ended_and_keeps_files_safe() {
    let folder = Folder::with(&[("games", "precious"), ("bad", "swaps = 1\nspeed = 2")]);
    let said = |flags| folder.run(&format!("play --games 2 --refill uniform {flags}")).err;
    assert!(said("--colours 2 --max-rounds 5").contains("in 2, a cascade was stopped"));
    assert!(
        said("--rows 2 --columns 2 --watchdog shuffle").contains("in 2, the watchdog found no")
    );
    folder.assert_fails("play --refill uniform --colours 2 --base 1 -o games", 2, "too large");
    folder.assert_fails("play -o games --per-swap ./games", 2, "--per-swap");
    folder.assert_fails("play -o games --per-swap no/such", 2, "error: no/such: ");
    folder.assert_fails("play -o games --level bad", 2, "bad: line 2: unknown key `speed`");
    folder.write("bad", "");
    folder.assert_fails("play -o games --level bad", 2, "bad: the level file sets nothing");
    folder.assert_fails("play -o games --colours 0", 2, "--colours: expected");
    folder.assert_fails("play -o games --time-limit 0", 3, "the time limit");
    assert_eq!(folder.read("games"), "precious");
}

#[test]
fn flags_override_a_level() {
    let folder = Folder::with(&[("level", "weights = [1, 2, 3, 4]\nspecials = true\nbase = 5")]);
    let overridden = "play --level level --refill none --specials=false --scoring chains";
    assert_eq!(folder.out(overridden), folder.out("play --colours 4"));
}

#[test]
fn generate_makes_the_board_that_a_game_of_that_seed_starts_on() {
    let folder = Folder::with(&[("none", "")]);
    let made = folder.json("generate --level blockers.toml --seed 5");
    assert_eq!(made["board"], folder.json("replay --level blockers.toml none --seed 5")["board"]);
    folder.out("generate --rows 5 --columns 7 --colours 4 --min-swaps 12 -o board");
    let board: Board = folder.read("board").parse().unwrap();
    assert_eq!((board.rows(), board.columns(), board.colours().len()), (5, 7, 4));
    assert!(folder.out("moves board").lines().count() >= 12);
    assert!(folder.run("generate --colours 2").err.contains("too rare to draw uniformly"));
    folder.assert_fails("generate --colours 1", 2, "found no 8x8 board");
    folder.assert_fails("generate --rows 100000 --columns 100000", 2, "past the limit");
}

#[test]
fn hint_offers_a_plain_swap_beside_the_best() {
    let folder = Folder::with(&[
        ("board", "1 1 2 1 6\n3 4 1 5 2\n5 5 6 3 4\n4 3 5 6 2\n"),
        ("dead", "1 2\n2 1\n"),
    ]);
    let hint = folder.json("hint board --scoring candies --depth 1");
    assert_eq!(hint["plainest"], json!({ "swap": [[0, 2], [0, 3]], "score": 3 }));
    assert_eq!(hint["best"], json!({ "swap": [[0, 2], [1, 2]], "score": 4 }));
    assert_eq!(folder.json("hint dead")["best"], Value::Null);
}

//! A game that is stopped and resumed, and commands that start from the same position.

use serde_json::json;

use crate::folder::Folder;

#[test]
fn a_saved_puzzle_goes_on_with_its_streams_its_goal_and_its_limit() {
    let folder = Folder::with(&[("first", "0,1 0,2"), ("second", "1,1 1,2")]);
    folder.out("replay --level puzzle.toml first -o mid");
    let last = folder.json("replay --level puzzle.toml mid second -o last");
    assert_eq!([&last["board"][0], &last["needed"]], [&json!([3, 4, 2, 1, 3]), &json!(400)]);
    assert!(folder.read("mid").starts_with("# format: 2\n"));
    assert_eq!(folder.json("search --level puzzle.toml last")["max_swaps"], 1);
    assert_eq!(folder.json("play --level puzzle.toml last")["mean_swaps"], 1.0);
    assert_eq!(
        folder.json("play --level puzzle.toml last --swaps 2 --goal none")["mean_swaps"],
        2.0
    );
}

#[test]
fn a_game_in_two_parts_equals_the_whole() {
    let folder = Folder::with(&[
        (
            "sparse",
            "rows = 4\ncolumns = 5\ncolours = 9\nrefill = 'uniform'\nwatchdog = 'shuffle'\nmin-swaps = 1",
        ),
        ("taps", "game = 'collapse'\nweights = [1, 2, 3]\ngoal = '40 of colour 1'"),
    ]);
    for level in [
        "blockers.toml",
        "collect.toml",
        "puzzle.toml",
        "10-everything.toml",
        "11-two-towers.toml",
        "12-assembly-line.toml",
        "13-short-fuse.toml",
        "14-vault.toml",
        "sparse",
        "taps",
    ] {
        let games =
            folder.out(&format!("play --level {level} --games 1 --swaps 3 --per-swap rows"));
        let seed = games.lines().nth(1).unwrap().split(',').nth(1).unwrap();
        let rows = folder.read("rows");
        let moves: Vec<_> = rows
            .lines()
            .skip(1)
            .map(|row| row.split(',').collect::<Vec<_>>()[2..6].join(" "))
            .collect();
        folder.write("moves", &moves.join("\n"));
        folder.out(&format!("replay --level {level} moves --seed {seed} -o whole"));
        for split in 0..=moves.len() {
            folder.write("moves", &moves[..split].join("\n"));
            folder.out(&format!("replay --level {level} moves --seed {seed} -o mid"));
            folder.write("moves", &moves[split..].join("\n"));
            for rules in [format!("--level {level}"), String::new()] {
                folder.out(&format!("replay {rules} mid moves -o last"));
                assert_eq!(folder.read("last"), folder.read("whole"), "{level}, after {split}");
            }
        }
    }
}

#[test]
fn a_saved_game_has_its_own_rules_and_refuses_others() {
    let folder = Folder::with(&[("none", "")]);
    folder.write("moves", &std::fs::read_to_string("data/levels/puzzle-moves.txt").unwrap());
    folder.out("replay --level puzzle.toml none -o mid");
    assert_eq!(folder.json("replay mid moves")["score"], 510);
    folder.out("replay mid none --swaps 2 -o short");
    assert_eq!(folder.json("search short")["max_swaps"], 2);
    for (flags, clash) in [
        ("--scoring candies", "saved with scoring combo, not scoring candies"),
        ("--base 3", "saved with base 10, not base 3"),
        ("--goal \"9 points\"", "not goal 9 points"),
        ("--game hex", "saved with the default game, not game hex"),
        ("--watchdog shuffle", "saved with the default"),
        ("--level collect.toml", "the game was saved with"),
    ] {
        folder.assert_fails(&format!("replay mid moves {flags}"), 2, clash);
    }
}

#[test]
fn every_option_is_saved() {
    let folder = Folder::with(&[("none", "")]);
    for options in [
        "scoring = 'combo'",
        "scoring = 'run-length'\ncrush = 'lowest-first'\nswaps = 2",
        "base = 7\nspecials = true\ngravity = 'around'\nwatchdog = 'shuffle'\nmin-swaps = 9",
        "weights = [0.1, 0.30000000000000004, 1e-9, 2]\nwatchdog = 'bias'\nmax-rounds = 3",
        "refill = 'throttled'\ncolours = 9\ningredients = 2\ngoal = ['1 ingredient', '9 points']",
        "rows = 3\ncolumns = 3\njelly = [[1, 2, 0], [0, 0, 1], [1, 1, 1]]\nstreams = [[1], [], [2, 3]]",
        "game = 'collapse'\npenalty = false",
        "game = 'drag'\nsteps = 2\ndiagonals = true\nclock = 9\nfrenzy-window = 2",
        "game = 'bubble'\nceiling = 2\nscoring = 'chains'",
        "game = 'slide'\nrefill = 'uniform'",
    ] {
        folder.write("level", options);
        folder.out("replay --level level none -o mid");
        let saved = folder.read("mid");
        let keys = options.lines().filter_map(|line| Some(line.split_once(" =")?.0));
        for key in keys.filter(|&key| key != "rows" && key != "columns") {
            assert!(saved.contains(&format!("\"{key}\":")), "{key} in {saved}");
        }
        let games = |rules| folder.out(&format!("play mid --games 3 --swaps 4 {rules}"));
        assert_eq!(games(""), games("--level level"), "{options}");
        folder.out("replay mid none -o mid");
        assert_eq!(folder.read("mid"), saved);
    }
}

#[test]
fn a_game_that_was_saved_without_its_rules_needs_its_level() {
    let read = |name| std::fs::read_to_string(format!("tests/data/released/saved/{name}.txt"));
    let folder = Folder::with(&[]);
    for (name, cause) in [("dessert", "goal"), ("shift", "refill"), ("bubble", "ceiling")] {
        folder.write("old", &read(name).unwrap());
        folder.assert_fails("moves old", 2, &format!("another {cause}: give the --level"));
    }
}

#[test]
fn a_damaged_saved_game_is_refused() {
    let folder = Folder::with(&[("none", "")]);
    folder.out("replay --level puzzle.toml none -o mid");
    let saved = folder.read("mid");
    for (from, to, cause) in
        [("\"played\"", "\"plaid\"", "`# resume:`"), ("[0,0],", "", "does not fit")]
    {
        folder.write("mid", &saved.replacen(from, to, 1));
        folder.assert_fails("moves --level puzzle.toml mid", 2, cause);
    }
}

#[test]
fn hint_moves_and_replay_start_from_the_same_position() {
    let folder = Folder::with(&[("dead", "1 2 3 4\n3 4 1 2\n1 2 3 4\n3 4 1 2\n"), ("none", "")]);
    let hint = folder.json("hint dead --watchdog shuffle");
    assert_eq!(hint["board"], folder.json("replay dead none --watchdog shuffle")["board"]);
    let moves = folder.json("moves dead --watchdog shuffle");
    assert!(moves["moves"].as_array().unwrap().contains(&hint["best"]["swap"]));
}

#[test]
fn the_commands_on_one_board_take_every_rule() {
    let folder =
        Folder::with(&[("holed", "5 6 5\n2 3 4\n1 1 2\n_ 4 1\n"), ("run", "2 3 4 5\n1 1 1 1\n")]);
    assert_eq!(folder.out("moves holed"), "2,2 3,2\n");
    assert_eq!(folder.out("perft holed --depth 2"), "depth,sequences,chains\n1,1,1\n2,0,0\n");
    assert_eq!(folder.json("graph holed --scoring candies")["score"], 3);
    let settled = folder.json("settle run --specials --scoring candies --streams 6///");
    assert_eq!(
        [&settled["board"], &settled["score"]],
        [&json!([[6, 3, 0, 0], [2, "1h", 4, 5]]), &json!(4)]
    );
    assert!(folder.out("perft --level puzzle.toml --depth 4").ends_with("\n4,0,0\n"));
    folder.assert_fails(
        "settle run --refill uniform --colours 1 --max-rounds 9",
        3,
        "limit on rounds",
    );
    assert_eq!(folder.json("search --level puzzle.toml")["optimal"], true);
}

#[test]
fn named_values_are_read_in_any_letter_case() {
    let folder = Folder::with(&[(
        "level",
        "refill = 'Uniform'\nscoring = 'COMBO'\ngoal = '90 Points'\ngame = 'Swap'",
    )]);
    let plainly =
        folder.out("play --refill uniform --scoring combo --goal \"90 points\" --player greedy");
    assert_eq!(folder.out("play --level level --player Greedy"), plainly);
    assert_eq!(
        folder.out("play --refill UNIFORM --scoring Combo --goal \"90 POINTS\" --player greedy"),
        plainly
    );
}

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
    let elsewhere = folder.run("moves mid");
    assert!(
        elsewhere.status == 0
            && elsewhere.err.contains("another goal")
            && elsewhere.err.contains("another refill")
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
    for level in
        ["blockers.toml", "collect.toml", "puzzle.toml", "10-everything.toml", "sparse", "taps"]
    {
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
            folder.out(&format!("replay --level {level} mid moves -o last"));
            assert_eq!(folder.read("last"), folder.read("whole"), "{level}, after {split}");
        }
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

//! Collapse through every command, and what is proved of a game that must be played out.

use match3_lab::Seed;
use match3_lab::engine::ReferenceGame;
use match3_lab::rules::{Level, NetScore, Score};
use match3_lab::search::{Algorithm, Query};
use serde_json::json;

use crate::folder::Folder;
use crate::sessions;

/// The score and length of every line that ends the game or has `most` moves.
fn whole_lines(reference: &ReferenceGame, most: usize) -> Vec<(i128, usize)> {
    if most == 0 || reference.moves().is_empty() {
        return vec![(0, 0)];
    }
    let mut lines = Vec::new();
    for tap in reference.moves() {
        let mut after = reference.clone();
        let effect = after.play(&tap, &mut || Ok(())).unwrap();
        let net = effect.score.less(effect.penalty).0;
        lines.extend(
            whole_lines(&after, most - 1).iter().map(|(rest, moves)| (net + rest, moves + 1)),
        );
    }
    lines
}

#[test]
fn every_claim_equals_enumeration() {
    let mut optima = Vec::new();
    for seed in (0..80).map(Seed) {
        let text =
            format!("game = 'collapse'\nrows = 4\ncolumns = 4\ncolours = {}", 3 + seed.0 % 2);
        let level: Level = text.parse().unwrap();
        let most = [usize::MAX, 2, 4][seed.0 as usize % 3];
        let query =
            if most == usize::MAX { Query::default() } else { Query::default().max_moves(most) };
        for session in sessions::on_every_engine(&level, seed).unwrap() {
            let lines = whole_lines(&session.reference().unwrap(), most);
            let optimum = lines.iter().map(|line| line.0).max().unwrap();
            let solve = |query, algorithm| sessions::solve(&session, &query, algorithm).unwrap();
            let best = solve(query.counting(), Algorithm::Exact);
            assert_eq!((best.score.less(best.penalty), best.optimal), (NetScore(optimum), true));
            assert_eq!(
                best.optimal_count,
                Some(lines.iter().filter(|line| line.0 == optimum).count() as u64)
            );
            for target in [0, optimum.max(0) / 2, optimum.max(0) + 1] {
                let fewest = lines.iter().filter(|line| line.0 >= target).map(|line| line.1).min();
                let found = solve(query.target(Score(target as u64)).fewest(), Algorithm::Exact);
                assert_eq!(
                    (found.reached, found.fewest.then_some(found.moves.len())),
                    (Some(fewest.is_some()), fewest)
                );
            }
            for algorithm in [Algorithm::Beam { width: 2 }, Algorithm::Mcts { iterations: 9, seed }]
            {
                let found = solve(query, algorithm);
                assert!(lines.contains(&(found.score.less(found.penalty).0, found.moves.len())));
            }
            optima.push(optimum);
        }
    }
    assert!(
        optima.iter().any(|&optimum| optimum < 0) && optima.iter().any(|&optimum| optimum > 1000)
    );
}

#[test]
fn the_kernel_and_the_grid_give_one_game_for_a_seed() {
    let folder = Folder::with(&[]);
    for player in ["random", "highest", "lowest", "greedy", "tree --iterations 20"] {
        let play = format!(
            "play --game collapse --rows 6 --columns 6 --colours 3 --games 4 --player {player}"
        );
        // Streams that are all empty change nothing but the engine.
        let [kernel, grid] =
            [play.clone(), play + " --streams /////"].map(|command| folder.run(&command));
        assert!(kernel.err.contains("engine: groups") && grid.err.contains("engine: grid"));
        assert_eq!(kernel.out, grid.out);
    }
}

#[test]
fn a_search_may_not_stop_short_of_a_penalty() {
    let folder =
        Folder::with(&[("board", "# game: collapse\n1 2 1 2 1 2 1 3 3\n"), ("tap", "0,8\n")]);
    let found = folder.json("search board");
    assert_eq!(
        [&found["score"], &found["moves"], &found["optimal"]],
        [&json!(-5), &json!([[0, 7]]), &json!(true)]
    );
    assert_eq!(folder.json("search board --target 0")["reached"], false);
    assert_eq!(folder.json("search board --penalty=false")["score"], 0);
    assert_eq!(folder.json("graph board")["score"], -5);
    assert_eq!(folder.json("hint board")["gain"], -5);
    assert_eq!(folder.json("replay board tap")["score"], -5);
    assert_eq!(folder.json("play board --per-swap taps")["mean_score"], -5.0);
    assert!(folder.read("taps").contains("\n0,0,0,7,,,1,-5,1,2,1,0,FALSE\n"));
}

#[test]
fn a_board_keeps_its_game_from_command_to_command() {
    let folder = Folder::with(&[("none", "")]);
    let generate = "generate --game collapse --rows 4 --columns 5 --colours 2";
    folder.write("text", &folder.out(generate));
    folder.write("json", &folder.out(&format!("{generate} --json")));
    folder.write("settled", &folder.out("settle json"));
    folder.out("replay settled none -o saved");
    assert!(folder.read("saved").starts_with("# format: 2\n"));
    for name in ["json", "settled", "saved"] {
        assert_eq!(folder.out(&format!("moves {name}")), folder.out("moves text --game collapse"));
    }
    folder.write("line", &folder.out("search text"));
    assert_eq!(folder.json("replay text line")["score"], folder.json("search text")["score"]);
    assert_eq!(folder.json("replay text line")["ending"], "no-legal-swap");
}

#[test]
fn what_makes_no_sense_in_collapse_is_refused() {
    let files = [
        ("board", "# game: collapse\n1 1 2\n"),
        ("gap", "1 . 1\n"),
        ("hole", "1 1 _\n"),
        ("unknown", "# format: 2\n# game: tetris\n1 2\n"),
        ("level", "game = 'swap'"),
    ];
    let folder = Folder::with(&files);
    folder.assert_fails("moves board --specials", 2, "--specials: is not for collapse");
    folder.assert_fails("moves board --watchdog shuffle", 2, "--watchdog: is not for collapse");
    folder.assert_fails("moves gap --scoring samegame", 2, "samegame scores groups");
    folder.assert_fails("moves gap --penalty=false", 2, "only samegame scoring has a penalty");
    folder.assert_fails("moves hole --game collapse", 2, "cell 0,2");
    folder.assert_fails("moves gap --game collapse", 2, "0,2 has an empty column on its left");
    assert_eq!(folder.out("moves gap --game collapse --settle-first"), "0,0\n");
    folder.assert_fails("moves unknown", 2, "`# game:`");
    folder.assert_fails("moves board --level level", 2, "the board is for collapse");
    for (moves, status, fault) in
        [("0,2", 1, "no group"), ("1,0", 1, "out of range"), ("0,0 0,1", 2, "expected ROW,COLUMN,")]
    {
        folder.write("moves", moves);
        folder.assert_fails("replay board moves", status, fault);
    }
}

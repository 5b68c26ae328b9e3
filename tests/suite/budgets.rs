//! Searches under a budget or a limit, of every first move, and of many boards.

use std::fs;

use match3_lab::Seed;
use match3_lab::board::Board;
use match3_lab::engine::ReferenceGame;
use match3_lab::rules::{NetScore, Score};
use match3_lab::search::{Algorithm, Query};
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::sessions::{self, start};

pub fn with_boards() -> Folder {
    let folder = Folder::with(&[]);
    for name in ["8x8", "9x9", "collapse", "hex", "shift", "slide", "drag", "bubble"] {
        folder.write(name, &fs::read_to_string(format!("data/boards/{name}.txt")).unwrap());
    }
    folder
}

/// The flags that a report's settings stand for.
pub fn flags(report: &Value) -> String {
    let flag = |(name, value): (&String, &Value)| {
        format!(" --{name} {}", value.to_string().replace('"', ""))
    };
    report["settings"].as_object().unwrap().iter().map(flag).collect()
}

#[test]
fn a_budget_gives_a_finished_line_that_its_settings_repeat() {
    let folder = with_boards();
    for question in [
        "9x9",
        "collapse",
        "hex",
        "shift",
        "slide --swaps 6",
        "drag",
        "bubble --streams 1,2,3,1,2,3",
        "9x9 --refill uniform --swaps 3",
        "9x9 --target 99",
    ] {
        for budget in ["0", "40ms", "20ms --algorithm mcts"] {
            let found = folder.json(&format!("search {question} --seed 5 --budget {budget}"));
            assert!(found["stop"].is_null() && found["seconds"].is_f64(), "{question}");
            let again = folder.run(&format!("search {question} --seed 5 --json{}", flags(&found)));
            let again: Value = serde_json::from_str(&again.out).unwrap();
            assert_eq!([&again["score"], &again["moves"]], [&found["score"], &found["moves"]]);
            if ["9x9", "collapse", "hex", "shift"].contains(&question) {
                folder.write("line", &found.to_string());
                let replayed = folder.json(&format!("replay {question} line"));
                assert_eq!(replayed["score"], found["score"]);
                folder.write("end", &json!({ "board": replayed["board"] }).to_string());
                let game = question.replace("9x9", "swap");
                assert_eq!(folder.json(&format!("moves end --game {game}"))["moves"], json!([]));
            }
        }
    }
}

#[test]
fn a_budget_ends_once_the_question_is_settled() {
    let folder = with_boards();
    let optimum = folder.json("search 8x8 --swaps 3")["score"].clone();
    for algorithm in ["", "--algorithm beam", "--algorithm depth-first", "--algorithm sat"] {
        let swaps = if algorithm.ends_with("sat") { 1 } else { 3 };
        let found = folder.json(&format!("search 8x8 --swaps {swaps} --budget 99h {algorithm}"));
        assert!(found["optimal"] == true && (swaps == 1 || found["score"] == optimum));
    }
    assert_eq!(folder.json("search 8x8 --target 9 --budget 99h --algorithm nrpa")["reached"], true);
    assert_eq!(
        folder.json("search drag --steps 6 --budget 99h")["score"],
        folder.json("search drag --steps 6")["score"]
    );
}

/// Also boards that exact search cannot finish, though a beam is quick.
fn with_large_boards() -> Folder {
    let folder = with_boards();
    folder.write("swap", &folder.out("generate --rows 12 --columns 12"));
    folder.write("hex", &folder.out("generate --game hex --rows 7 --columns 7"));
    folder
}

fn stopped(folder: &Folder, arguments: &str) -> Value {
    let run = folder.run(&format!("search {arguments} --json"));
    assert_eq!(run.status, 3, "{arguments}: {}", run.err);
    serde_json::from_str(&run.out).unwrap()
}

#[test]
fn a_search_with_no_time_at_all_holds_a_whole_line() {
    let folder = with_boards();
    for board in ["9x9", "collapse", "hex", "shift"] {
        for method in ["exact", "beam --width 1000000", "depth-first", "nrpa"] {
            let found = stopped(&folder, &format!("{board} --algorithm {method} --time-limit 0"));
            assert_eq!([&found["stop"], &found["optimal"]], [&json!("time-limit"), &json!(false)]);
            folder.write("line", &found.to_string());
            let replayed = folder.json(&format!("replay {board} line -o end"));
            assert_eq!(replayed["score"], found["score"]);
            assert_eq!(folder.out("moves end"), "", "{board} {method}");
        }
    }
}

#[test]
fn valuing_each_move_with_no_time_at_all_holds_a_whole_line() {
    let folder = with_boards();
    folder.write("line", &stopped(&folder, "collapse --all-moves --time-limit 0").to_string());
    folder.out("replay collapse line -o end");
    assert_eq!(folder.out("moves end"), "");
}

#[test]
fn a_budget_does_not_pass_off_an_unfinished_game_as_a_result() {
    let folder = Folder::with(&[]);
    folder.out("generate --game collapse --rows 400 --columns 400 -o huge");
    assert_eq!(stopped(&folder, "huge --budget 0")["stop"], "time-limit");
    let each = stopped(&folder, "huge --budget 0 --all-moves");
    assert!(each["values"].as_array().unwrap().iter().all(|value| value["score"].is_null()));
}

#[test]
fn what_needs_no_search_needs_no_time() {
    let folder = with_boards();
    folder.write("dead", "1 2\n2 1\n");
    for question in
        ["8x8 --swaps 0 --time-limit 0", "8x8 --swaps 0 --budget 0", "dead --time-limit 0"]
    {
        assert_eq!(folder.json(&format!("search {question}"))["optimal"], true, "{question}");
    }
    folder.assert_fails("search hex --scratch scratch --time-limit 0", 2, "--scratch needs");
}

#[cfg(target_os = "linux")]
#[test]
fn resident_memory_stays_near_the_limit_on_any_number_of_threads() {
    use std::process::{Command, Stdio};

    let board = tempfile::NamedTempFile::new().unwrap();
    fs::write(&board, Folder::with(&[]).out("generate --rows 12 --columns 12")).unwrap();
    for threads in ["1", "16"] {
        let flags = ["search", "--swaps", "9", "--memory-limit", "64M", "--threads", threads];
        let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
        command.args(flags).arg(board.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let (mut search, mut peak) = (command.spawn().unwrap(), 0);
        while search.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", search.id())).unwrap();
            let mut words = status.split_whitespace().skip_while(|&word| word != "VmHWM:");
            peak = words.nth(1).map_or(peak, |kibibytes| kibibytes.parse::<u64>().unwrap() >> 10);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        assert_eq!(search.wait().unwrap().code(), Some(3));
        assert!((32..=64 + 24).contains(&peak), "{peak} MiB on {threads} threads");
    }
}

#[test]
fn a_search_that_runs_out_of_memory_holds_the_line_of_a_beam() {
    let folder = with_large_boards();
    for question in ["swap --count", "hex", "hex --algorithm beam --width 1000000"] {
        let board = question.split(' ').next().unwrap();
        let beam = folder.json(&format!("search {board} --algorithm beam --width 100"));
        let [one, three] = [1, 3].map(|threads| {
            stopped(&folder, &format!("{question} --memory-limit 8M --threads {threads}"))
        });
        assert_eq!([&one["stop"], &one], [&json!("memory-limit"), &three]);
        assert!(one["score"].as_u64() >= beam["score"].as_u64(), "{question}: {one}");
    }
}

#[test]
fn a_limit_that_is_not_reached_changes_nothing() {
    let folder = with_boards();
    for question in ["8x8 --swaps 6", "8x8 --target 14", "hex --swaps 3", "9x9 --algorithm beam"] {
        let timed = folder.json(&format!("search {question} --time-limit 99h"));
        assert_eq!(timed, folder.json(&format!("search {question}")));
    }
}

#[test]
fn a_batch_shares_the_memory_and_finds_what_each_board_would_alone() {
    let folder = Folder::with(&[]);
    folder
        .write("boards", &folder.out("generate --game hex --rows 6 --columns 6 --count 4 --json"));
    let [one, four] = [1, 4].map(|threads| {
        folder
            .run(&format!("search --batch boards --swaps 5 --memory-limit 2M --threads {threads}"))
            .out
    });
    assert_eq!(one, four);
    assert!(one.contains("\"stop\":null") && one.contains("memory-limit"), "{one}");
}

#[test]
fn a_solver_under_a_budget_keeps_the_line_of_the_beam() {
    let folder = with_boards();
    let beam = folder.json("search 9x9 --algorithm beam")["score"].as_u64().unwrap();
    let ask =
        |target| folder.json(&format!("search 9x9 --algorithm sat --budget 99h --target {target}"));
    let (easy, hopeless) = (ask(beam), ask(999));
    assert_eq!([&easy["reached"], &easy["settings"]["algorithm"]], [&json!(true), &json!("beam")]);
    assert!(hopeless["reached"] == false && hopeless["score"].as_u64() >= Some(beam), "{hopeless}");
}

#[test]
fn a_stopped_search_that_meets_a_bound_has_the_optimum() {
    let folder = with_boards();
    let met = folder.json("search 8x8 --goal \"12 points\" --maximise --memory-limit 1M");
    assert_eq!([&met["score"], &met["optimal"]], [&json!(12), &json!(true)]);
    let mut unproved = 0;
    for (seed, goal) in [(0, 11), (17, 13), (27, 13)] {
        folder.write("7x7", &folder.out(&format!("generate --rows 7 --columns 7 --seed {seed}")));
        let question = format!("search 7x7 --goal \"{goal} points\" --all-moves");
        let ample = folder.json(&question);
        let cramped = folder.run(&format!("{question} --memory-limit 1M --json")).out;
        let cramped: Value = serde_json::from_str(&cramped).unwrap();
        assert_eq!([&cramped["stop"], &ample["score"]], [&json!("memory-limit"), &json!(goal)]);
        for field in ["score", "optimal", "upper_bound"] {
            assert_eq!(cramped[field], ample[field], "{seed} {field}");
        }
        for (index, value) in cramped["values"].as_array().unwrap().iter().enumerate() {
            let is_open = value["score"].is_null() && value["optimal"] == false;
            let is_same = |field: &str| value[field] == ample["values"][index][field];
            assert!(is_open || (is_same("score") && is_same("optimal")), "{seed} {value}");
            unproved += usize::from(is_open);
        }
    }
    assert!(unproved > 0);
}

#[test]
fn the_beam_for_drag_copes_with_a_group_that_has_holes() {
    let rings = "1 1 1 1 1\n1 2 1 3 1\n1 1 1 1 1\n2 3 4 5 2\n4 5 2 3 4\n";
    let folder = Folder::with(&[("rings", rings)]);
    let score = |flags: &str| {
        folder.json(&format!("search rings --game drag --steps 7 {flags}"))["score"].clone()
    };
    assert_eq!(score(&format!("--algorithm beam --width {}", usize::MAX)), score("--count"));
}

/// The best score of the lines of `most` moves, or fewer where `may_stop` or the game ends.
fn best(reference: &ReferenceGame, most: usize, may_stop: bool) -> i128 {
    let values = if most == 0 { Vec::new() } else { values(reference, most, may_stop) };
    values.into_iter().chain(may_stop.then_some(0)).max().unwrap_or(0)
}

fn values(reference: &ReferenceGame, most: usize, may_stop: bool) -> Vec<i128> {
    let value = |step| {
        let mut after = reference.clone();
        let effect = after.play(step, &mut || Ok(())).unwrap();
        effect.score.less(effect.penalty).0 + best(&after, most - 1, may_stop)
    };
    reference.moves().iter().map(value).collect()
}

const SMALL_GAMES: [(&str, usize); 8] = [
    ("rows = 5\ncolumns = 5\ncolours = 4", 3),
    ("rows = 4\ncolumns = 4\ncolours = 3\nspecials = true", 2),
    ("game = 'collapse'\nrows = 4\ncolumns = 4\ncolours = 3", 9),
    ("game = 'hex'\nrows = 4\ncolumns = 4\ncolours = 3", 2),
    ("game = 'shift'\nrows = 5\ncolumns = 4\ncolours = 3", 2),
    ("game = 'slide'\nrows = 6\ncolumns = 4\ncolours = 2", 2),
    ("game = 'bubble'\nrows = 5\ncolumns = 3\ncolours = 2\nstreams = [[1, 2, 2]]", 3),
    ("game = 'drag'\nrows = 3\ncolumns = 3\ncolours = 3\nsteps = 2", 1),
];

#[test]
fn the_value_of_every_move_equals_enumeration() {
    for (seed, (level, most)) in (0..16).zip(SMALL_GAMES.into_iter().cycle()) {
        let reference = start(level, seed).reference().unwrap();
        let values = values(&reference, most, !level.contains("collapse"));
        let expected = reference.moves().into_iter().zip(&values);
        let expected: Vec<_> = expected
            .map(|(step, value)| json!({ "move": step, "score": value, "optimal": true }))
            .collect();
        let folder = Folder::with(&[("level.toml", level)]);
        let found = folder
            .json(&format!("search --level level.toml --seed {seed} --swaps {most} --all-moves"));
        assert_eq!(found["values"], json!(expected), "{level}");
        assert_eq!(
            [&found["score"], &found["optimal"]],
            [&json!(values.iter().max().unwrap_or(&0)), &json!(true)]
        );
    }
    let advice =
        with_boards().json("search 8x8 --refill uniform --swaps 2 --iterations 500 --all-moves");
    let playouts =
        advice["values"].as_array().unwrap().iter().map(|value| value["playouts"].as_u64());
    assert_eq!(playouts.sum::<Option<u64>>(), Some(500));
}

#[test]
fn heuristics_claim_only_what_enumeration_finds() {
    let long_drag = ("game = 'drag'\nrows = 3\ncolumns = 4\ncolours = 4\nsteps = 6", 1);
    let many_colours = ("game = 'drag'\nrows = 4\ncolumns = 5\ncolours = 10\nsteps = 5", 1);
    for (level, most) in SMALL_GAMES.into_iter().chain([long_drag, many_colours]) {
        for seed in 0..3 {
            let (session, query) = (start(level, seed), Query::default().max_moves(most));
            let optimum =
                NetScore(best(&session.reference().unwrap(), most, !level.contains("collapse")));
            let nrpa = |iterations| Algorithm::Nrpa { iterations, seed: Seed(seed) };
            let beam = |width| Algorithm::Beam { width };
            for (algorithm, is_ample) in
                [(nrpa(3), false), (nrpa(3000), most > 1), (beam(2), false), (beam(99_999), true)]
            {
                let found = sessions::solve(&session, &query, algorithm).unwrap();
                let (score, case) =
                    (found.score.less(found.penalty), format!("{level} {seed} {algorithm:?}"));
                assert!(
                    if is_ample || found.optimal { score == optimum } else { score <= optimum },
                    "{case}"
                );
                assert!(found.upper_bound.is_none_or(|bound| bound >= optimum), "{case}");
            }
        }
    }
}

#[test]
fn the_beam_for_a_whole_game_of_collapse_claims_only_what_enumeration_finds() {
    let mut unproved = 0;
    for seed in 0..12 {
        let session = start("game = 'collapse'\nrows = 4\ncolumns = 6\ncolours = 3", seed);
        let optimum = NetScore(best(&session.reference().unwrap(), 12, false));
        let least = optimum.0.max(0) as u64;
        for target in [None, Some(least), Some(least + 1)] {
            let query = target.map(Score).into_iter().fold(Query::default(), Query::target);
            for width in [1, 3, 10, 40, 99_999] {
                let found = sessions::solve(&session, &query, Algorithm::Beam { width }).unwrap();
                let (score, case) = (found.score.less(found.penalty), format!("{seed} {width}"));
                assert!(if found.optimal { score == optimum } else { score <= optimum }, "{case}");
                assert!(found.upper_bound.is_none_or(|bound| bound >= optimum), "{case}");
                let can_reach = target.map(|target| optimum.0 >= target.into());
                assert!(found.reached.is_none() || found.reached == can_reach, "{case}");
                let is_settled = found.optimal || found.reached.is_some();
                assert!(is_settled || width < 99_999, "{case}");
                unproved += usize::from(!is_settled);
            }
        }
    }
    assert!(unproved > 0);
}

#[test]
fn threads_and_instruction_sets_change_no_heuristic() {
    for question in [
        "collapse.txt --algorithm beam --width 600",
        "drag.txt --algorithm beam --width 1500",
        "8x8.txt --algorithm nrpa --iterations 500",
    ] {
        let [first, second, third] =
            [("portable", 1), ("avx2", 2), ("avx512", 3)].map(|(set, threads)| {
                let arguments = format!("search data/boards/{question} --threads {threads}");
                let mut command = assert_cmd::cargo::cargo_bin_cmd!("match3");
                command
                    .env("MATCH3_SIMD", set)
                    .args(arguments.split(' '))
                    .assert()
                    .success()
                    .get_output()
                    .clone()
            });
        assert_eq!([&first, &first], [&second, &third]);
    }
}

#[test]
fn a_batch_names_its_bad_lines_and_runs_the_rest_in_order() {
    let folder = Folder::with(&[]);
    let swaps = folder.out("generate --rows 6 --columns 6 --count 3 --json");
    let hex = folder.out("generate --game hex --rows 5 --columns 5 --json");
    let bad = "{\"board\": [[1, 1, 1]]}\n\nnot json\n{\"seed\": 1}\n[1, 2]\n{\"board\": [[1\0]]}\n";
    let text = format!("{swaps}{bad}{hex}");
    folder.write("boards", &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let run = folder.run("search --batch boards --swaps 2 --all-moves --threads 3");
    assert_eq!((run.status, run.err.lines().count()), (2, 6), "{}", run.err);
    assert!(
        run.err.contains("boards: line 6: ") && run.err.contains("5 of 9 lines"),
        "{}",
        run.err
    );

    let rows: Vec<Value> = run.out.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    let numbers: Vec<_> = rows.iter().map(|row| row["line"].as_u64().unwrap()).collect();
    assert_eq!(numbers, [1, 2, 3, 4, 6, 7, 8, 9, 10]);
    for (row, number) in rows.iter().zip(numbers) {
        assert_eq!(row["error"].is_string(), (4..10).contains(&number));
        if row["error"].is_null() {
            folder.write("one", text.lines().nth(number as usize - 1).unwrap());
            let alone = folder.json("search one --swaps 2 --all-moves");
            assert!(alone.as_object().unwrap().iter().all(|(name, value)| row[name] == *value));
        }
    }
}

#[test]
fn each_row_of_play_can_hold_the_board_that_its_move_was_played_on() {
    let folder = Folder::with(&[]);
    for rules in ["--refill uniform --specials", "--game drag --steps 4"] {
        folder.out(&format!("play {rules} --games 3 --swaps 4 --per-swap rows --boards --json"));
        let rows = folder.read("rows");
        let mut reader = csv::Reader::from_reader(rows.as_bytes());
        assert_eq!(reader.headers().unwrap().iter().next_back(), Some("board"));
        let last = reader.records().last().unwrap().unwrap();
        let board: Board = last.iter().next_back().unwrap().parse().unwrap();
        // Without its last row, the file replays to that row's board.
        folder.write("rows", rows.trim_end().rsplit_once('\n').unwrap().0);
        folder.write("level.toml", "colours = 6");
        let replayed =
            folder.json(&format!("replay --level level.toml {rules} rows --game-number 2"));
        assert_eq!(replayed["board"], json!(board));
    }
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let folder = with_boards();
    for (arguments, cause) in [
        ("hex --scratch here", "--scratch needs a board"),
        ("8x8 --scratch here --algorithm beam", "--scratch needs exact search"),
        ("collapse --scratch here --deepest", "or serve --deepest in collapse"),
        ("hex --algorithm sat --target 1 --budget 1s", "only the bare rule"),
        ("slide --algorithm mcts --budget 0", "give --swaps"),
        ("collapse --scratch here --algorithm beam", "or a budget for the beam"),
        ("8x8 --nodes 9 --budget 1s", "both budgets"),
        ("8x8 --nodes 9 --count", "--nodes cannot go with"),
        ("8x8 --nodes 9 --algorithm sat --solver other", "another solver's work"),
        ("drag --all-moves", "too many paths"),
        ("8x8 --algorithm nrpa --refill uniform --swaps 2", "what chance is to bring"),
        ("--batch missing", "missing"),
    ] {
        folder.assert_fails(&format!("search {arguments}"), 2, cause);
    }
}

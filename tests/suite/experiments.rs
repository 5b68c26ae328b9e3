//! The experiment binaries and `match3 merge`, run as a user runs them.

mod intervals;
mod levels;
mod playtest;
mod released;
#[cfg(unix)]
mod slurm;
mod strategies;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use match3_lab::Seed;
use match3_lab::board::{Cell, Special, Swap, Tile};
use match3_lab::engine::Session;
use match3_lab::game;
use match3_lab::rules::{Deal, Level, Rules, Spawner};

/// One row of a CSV file, by column.
type Row = HashMap<String, String>;

/// A run with several rows for each trial.
const LOW_BOARD: &str = "match3-low-board --quick --size 4,5 --colours 5,6 --trials 4";

/// A scratch folder to run commands in.
struct Bench(tempfile::TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let program = format!("{}{}", words.next().unwrap(), std::env::consts::EXE_SUFFIX);
        let mut command =
            Command::new(PathBuf::from(env!("CARGO_BIN_EXE_match3")).with_file_name(program));
        command.args(words).current_dir(&self.0).env_remove("SLURM_CPUS_PER_TASK");
        command
    }

    #[track_caller]
    fn run(&self, line: &str) {
        self.command(line).assert().success().stderr("");
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, cause: &str) {
        let ended = self.command(line).assert().code(status);
        let message = String::from_utf8_lossy(&ended.get_output().stderr);
        assert!(message.contains(cause) && message.lines().count() == 1, "{message}");
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn edit(&self, name: &str, change: impl FnOnce(String) -> String) {
        fs::write(self.path(name), change(self.read(name))).unwrap();
    }

    /// The rows of a CSV file, without their timings.
    fn rows(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
        rows.iter_mut().for_each(|row| row.retain(|column, _| !column.ends_with("_seconds")));
        rows
    }

    fn manifest(&self, stem: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("{stem}-manifest.json"))).unwrap()
    }

    #[track_caller]
    fn assert_same_results(&self, experiment: &str, folders: [&str; 2]) {
        for ending in [".csv", "-summary.csv"] {
            let [a, b] = folders.map(|folder| self.rows(&format!("{folder}/{experiment}{ending}")));
            assert!(!a.is_empty() && a == b, "{experiment}{ending} differs");
        }
        let [a, b] = folders.map(|folder| self.read(&format!("{folder}/{experiment}.svg")));
        assert!(a.contains("<circle") && a == b, "{experiment}.svg differs");
    }
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn in_every_experiment_three_shards_merged_equal_one_plain_run() {
    for (name, flags) in [
        ("cascade-depth", "--size 6"),
        ("low-board", "--size 5,6"),
        ("spawners", "--colours 8"),
        ("strategies", "--swaps 2"),
        ("stable-boards", "--size 3,4"),
        ("search-scaling", "--size 5,6"),
        ("reduction-check", "--variables 3"),
        ("phase-transition", "--variables 3"),
        ("board-threshold", "--targets 2,4"),
        ("levels", "--swaps 2,4"),
    ] {
        let (bench, run) = (Bench::new(), format!("match3-{name} --quick --trials 2 {flags}"));
        bench.run(&format!("{run} --out plain --threads 1"));
        for part in 1..=3 {
            bench.run(&format!("{run} --out {part} --shard {part}/3 --threads {part}"));
        }
        bench.run("match3 merge 3 1 2 --out merged");
        bench.assert_same_results(name, ["plain", "merged"]);
    }
}

#[test]
fn three_experiments_take_every_game() {
    let games = "swap,collapse,hex,shift,slide,drag,bubble";
    for (name, flags, measure) in [
        ("strategies", "--size 5 --player random,beam", "score"),
        ("cascade-depth", "--size 5 --colours 4", "at_least"),
        ("search-scaling", "--size 5 --widest 10", "nodes"),
    ] {
        let bench = Bench::new();
        bench.run(&format!("match3-{name} --quick --game {games} {flags}"));
        let rows = bench.rows(&format!("results/{name}.csv"));
        let of_game = |game| {
            rows.iter().filter(move |row| row["game"] == game).map(|row| number(row, measure))
        };
        let mut results: Vec<Vec<f64>> =
            games.split(',').map(|game| of_game(game).collect()).collect();
        assert!(results.iter().all(|values| values.iter().sum::<f64>() > 0.0), "{name}");
        while let Some(values) = results.pop() {
            assert!(!results.contains(&values), "{name}");
        }
    }
}

#[test]
fn a_budget_of_nodes_gives_the_same_rows_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let bench = Bench::new();
        bench.run(&format!("match3-search-budget --quick --nodes 1e3,4e3 --threads {threads}"));
        bench.rows("results/search-budget.csv")
    });
    assert_eq!((one.len(), &one), (7 * 4 * 2, &three));
    assert!(one[1]["nodes"] == "4000" && !one[1].contains_key("budget"));
}

#[test]
fn every_algorithm_has_a_row_for_every_game_and_budget() {
    let bench = Bench::new();
    bench.run("match3-search-budget --quick --budget 1,2");
    let rows = bench.rows("results/search-budget.csv");
    assert_eq!(rows.len(), 7 * 4 * 2);
    for game in rows.chunks(8) {
        assert!(
            game.iter().all(|row| row["seed"] == game[0]["seed"] && row["game"] == game[0]["game"])
        );
        assert!(game.iter().all(|row| row["found_by"] == "exact" || number(row, "effort") >= 1.0));
    }
}

#[test]
fn shards_may_outnumber_the_trials() {
    let (bench, run) =
        (Bench::new(), "match3-stable-boards --quick --size 3 --colours 4 --trials 1");
    bench.run(&format!("{run} --out plain"));
    bench.run(&format!("{run} --out a --shard 0/2"));
    bench.run(&format!("{run} --out b --shard 1/2"));
    bench.run("match3 merge a b/stable-boards.csv --out merged");
    bench.assert_same_results("stable-boards", ["plain", "merged"]);
}

#[test]
fn merge_refuses_what_is_not_one_whole_run() {
    let bench = Bench::new();
    for (folder, flags) in [
        ("a", "--shard 1/2"),
        ("b", "--shard 2/2"),
        ("third", "--shard 2/3"),
        ("seed", "--shard 2/2 --seed 1"),
        ("swaps", "--shard 2/2 --swaps 9"),
    ] {
        bench.run(&format!("{LOW_BOARD} --out {folder} {flags}"));
    }
    bench.fails(&format!("{LOW_BOARD} --out cut --shard 2/2 --time-limit 0"), 3, "--resume");
    for (shards, cause) in [
        ("a", "shard 2/2 is missing"),
        ("third", "2 shards are missing: 1/3, 3/3"),
        ("a b b", "shard 2/2 is given twice"),
        ("a third", "shard 2/3 is not one of 2"),
        ("a seed", "made with seed 1, not seed 0"),
        ("a swaps", "made with swaps 9, not swaps 30"),
        ("a cut", "shard 2/2 is not finished"),
        ("a b --out b --overwrite", "holds one of the shards"),
        ("a b --out seed", "already exists"),
    ] {
        bench.fails(&format!("match3 merge {shards}"), 2, cause);
    }

    let whole = bench.read("b/low-board.csv");
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    for (damaged, cause) in [
        (whole.trim_end().to_owned() + "0\n", "rows were changed"),
        (lines[..1].concat() + &lines[5..].concat(), "line 2: expected a row of trial"),
        (whole.clone() + lines[1], "after the last trial"),
    ] {
        bench.edit("b/low-board.csv", |_| damaged);
        bench.fails("match3 merge a b", 2, cause);
    }
    assert!(!bench.path("results").exists());

    bench.edit("b/low-board.csv", |_| format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    bench.run("match3 merge a b");
    bench.edit("b/low-board-manifest.json", |json| json.replace("\"format\": 1", "\"format\": 2"));
    bench.fails("match3 merge a b --out new", 2, "in format 2");
}

/// Resumes `run`, and signals it once it has written more rows. False if it finished first.
#[cfg(unix)]
fn stop_midway(bench: &Bench, run: &str, signal: i32) -> bool {
    use std::os::unix::process::ExitStatusExt;

    let written = || fs::metadata(bench.path("results/low-board.csv")).map_or(0, |it| it.len());
    let enough = written() + 2000;
    let mut command = bench.command(&format!("{run} --resume --threads 2"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        if written() >= enough {
            let kill = format!("kill -{signal} {}", child.id());
            Command::new("sh").args(["-c", &kill]).assert().success();
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let ended = child.wait().unwrap();
    assert!(ended.success() || ended.signal() == Some(signal), "{ended}");
    bench.manifest("results/low-board")["finished"].is_null()
}

#[cfg(unix)]
#[test]
fn a_run_killed_or_interrupted_and_then_resumed_equals_one_plain_run() {
    // Longer runs are tried until one lasts through all three signals, so speed does not matter.
    for trials in [200, 800, 3200, 12_800] {
        let bench = Bench::new();
        let run = format!("match3-low-board --size 6 --block 4 --trials {trials}");
        let (interrupt, kill, terminate) = (2, 9, 15);
        if [kill, interrupt, terminate].into_iter().all(|signal| stop_midway(&bench, &run, signal))
        {
            bench.run(&format!("{run} --resume"));
            bench.run(&format!("{run} --out plain"));
            bench.assert_same_results("low-board", ["plain", "results"]);
            assert_eq!(bench.manifest("results/low-board")["runs"].as_array().unwrap().len(), 4);
            return;
        }
    }
    panic!("no run was stopped midway");
}

#[test]
fn a_file_torn_anywhere_resumes_to_the_same_rows() {
    let bench = Bench::new();
    bench.run(&format!("{LOW_BOARD} --out plain"));
    bench.fails(&format!("{LOW_BOARD} --time-limit 0"), 3, "0 of 16 trials are saved");
    let (whole, unfinished) =
        (bench.read("plain/low-board.csv"), bench.read("results/low-board-manifest.json"));
    let tear = |rows: &str| {
        bench.edit("results/low-board-manifest.json", |_| unfinished.clone());
        bench.edit("results/low-board.csv", |_| rows.into());
    };
    let line_ends = whole.match_indices('\n').map(|(at, _)| at + 1).take(7);
    for length in (0..300).step_by(13).chain(line_ends).chain(whole.len() - 2..=whole.len()) {
        tear(&whole[..length]);
        bench.run(&format!("{LOW_BOARD} --resume"));
        assert!(bench.read("results/low-board.csv") == whole, "torn after {length} bytes");
    }

    let foreign = whole.replacen('\n', "\nsomeone's note\n", 1);
    tear(&foreign);
    bench.fails(&format!("{LOW_BOARD} --resume"), 2, "line 2");
    assert_eq!(bench.read("results/low-board.csv"), foreign);
}

#[test]
fn a_shard_cut_off_anywhere_is_called_truncated() {
    let bench = Bench::new();
    bench.run(&format!("{LOW_BOARD} --out a --shard 1/2"));
    bench.run(&format!("{LOW_BOARD} --out b --shard 2/2"));
    let whole = bench.read("b/low-board.csv");
    let line_ends = whole.trim_end().match_indices('\n').map(|(at, _)| at + 1);
    // Without its last newline, the file has lost nothing.
    let last_line = whole.len() - 12..whole.len() - 1;
    for length in (0..300).step_by(13).chain(line_ends).chain(last_line) {
        bench.edit("b/low-board.csv", |_| whole[..length].into());
        bench.fails("match3 merge a b", 2, "the file is truncated");
    }
    bench.fails(&format!("{LOW_BOARD} --out b --shard 2/2 --resume"), 2, "the file is truncated");
    bench.edit("b/low-board-manifest.json", |json| json[..100].into());
    bench.fails("match3 merge a b", 2, "manifest.json: the file is truncated");
}

#[test]
fn a_resumed_merge_replaces_only_its_own_rows() {
    let bench = Bench::new();
    bench.run(&format!("{LOW_BOARD} --out a"));
    bench.run(&format!("{LOW_BOARD} --out other --seed 1"));
    bench.run("match3 merge a --resume");
    let whole = bench.read("a/low-board.csv");
    bench.edit("results/low-board.csv", |_| whole[..200].into());
    bench.run("match3 merge a --resume");
    bench.assert_same_results("low-board", ["a", "results"]);

    for foreign in [bench.read("other/low-board.csv"), whole + "a note\n"] {
        bench.edit("results/low-board.csv", |_| foreign.clone());
        bench.fails("match3 merge a --resume", 2, "does not come from these shards");
        assert_eq!(bench.read("results/low-board.csv"), foreign);
    }
}

#[test]
fn results_are_replaced_only_when_asked() {
    let bench = Bench::new();
    bench.run(LOW_BOARD);
    let first = bench.read("results/low-board.csv");
    bench.fails(LOW_BOARD, 2, "already exists");
    bench.fails(&format!("{LOW_BOARD} --resume --seed 1"), 2, "made with seed 0, not seed 1");
    bench.fails(&format!("{LOW_BOARD} --resume --shard 1/2"), 2, "made with shard 1/1");
    bench.fails(&format!("{LOW_BOARD} --overwrite --swaps 9..1"), 2, "--swaps");
    let held = fs::File::open(bench.path("results/.low-board.lock")).unwrap();
    held.lock().unwrap();
    bench.fails(&format!("{LOW_BOARD} --overwrite"), 2, "another run is writing");
    bench.fails("match3 merge results --overwrite", 2, "another run is writing");
    held.unlock().unwrap();
    bench.run(&format!("{LOW_BOARD} --resume"));
    assert_eq!(bench.read("results/low-board.csv"), first);

    bench.run(&format!("{LOW_BOARD} --overwrite --seed 1 --shard 1/2"));
    assert_ne!(bench.read("results/low-board.csv"), first);
    assert!(!bench.path("results/low-board-summary.csv").exists());
}

#[cfg(unix)]
#[test]
fn running_out_of_room_is_an_error_from_which_a_run_resumes() {
    let bench = Bench::new();
    let line = "match3-low-board --quick --size 5 --block 1 --trials 50";
    let run = bench.command(line);
    let mut cramped = Command::new("sh");
    cramped.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh"]);
    cramped.arg(run.get_program()).args(run.get_args()).current_dir(&bench.0);
    let ended = cramped.assert().code(2).stdout("");
    assert!(ended.get_output().stderr.starts_with(b"error: results/low-board.csv: "));
    bench.run(&format!("{line} --resume"));
    bench.run(&format!("{line} --out plain"));
    bench.assert_same_results("low-board", ["plain", "results"]);
}

#[test]
fn a_seed_follows_the_trial_but_not_the_grid_or_what_is_compared() {
    let bench = Bench::new();
    bench.run("match3-spawners --swaps 3 --trials 3 --colours 5..7 --out wide");
    bench.run("match3-spawners --swaps 3 --trials 2 --colours 6 --watchdog off --out narrow");
    let [wide, narrow] = ["wide/spawners.csv", "narrow/spawners.csv"].map(|name| bench.rows(name));
    assert!(narrow.len() == 6 && narrow.iter().all(|row| wide.contains(row)));
    for (a, b) in wide.iter().flat_map(|a| wide.iter().map(move |b| (a, b))) {
        let is_paired = a["colours"] == b["colours"] && a["trial"] == b["trial"];
        assert_eq!(a["seed"] == b["seed"], is_paired);
    }
    assert!(wide.iter().all(|row| row["seed"].len() <= 15));
    assert_eq!(narrow[0]["seed"], "127484215686351");
}

#[test]
fn threads_follow_the_slurm_allocation_unless_given() {
    let bench = Bench::new();
    for (flags, threads) in [("--overwrite", 5), ("--overwrite --threads 3", 3)] {
        let mut command = bench.command(&format!("{LOW_BOARD} {flags}"));
        command.env("SLURM_CPUS_PER_TASK", "5").assert().success();
        assert_eq!(bench.manifest("results/low-board")["runs"][0]["threads"], threads);
    }
}

#[test]
fn a_grid_past_the_limit_is_refused_before_anything_is_written() {
    let bench = Bench::new();
    bench.fails("match3-stable-boards --size 1..1000 --colours 1..1000", 2, "combinations");
    assert!(!bench.path("results").exists());
}

#[test]
fn a_folder_of_formulas_gives_a_row_each_and_names_stay_text() {
    let bench = Bench::new();
    fs::create_dir(bench.path("cnf")).unwrap();
    for (name, text) in
        [("=1+1, b.cnf", "p cnf 2 1\n1 2 0\n"), ("no.cnf", "p cnf 1 2\n1 0\n-1 0\n")]
    {
        fs::write(bench.path("cnf").join(name), text).unwrap();
    }
    bench.run("match3-reduction-check --folder cnf");
    let rows = bench.rows("results/reduction-check.csv");
    let columns = ["file", "clauses", "solver_satisfiable", "board_winnable", "agree"];
    let found: Vec<_> = rows.iter().map(|row| columns.map(|name| row[name].as_str())).collect();
    let expected =
        [["'=1+1, b.cnf", "1", "TRUE", "TRUE", "TRUE"], ["no.cnf", "2", "FALSE", "FALSE", "TRUE"]];
    assert_eq!(found, expected);

    bench.edit("cnf/no.cnf", |_| "p cnf 1 1\nx 0\n".into());
    bench.fails("match3-reduction-check --folder cnf --resume", 2, "other input files");
    bench.fails("match3-reduction-check --folder cnf --overwrite", 2, "no.cnf: line 2");
}

#[test]
fn stable_boards_match_the_published_counts() {
    let bench = Bench::new();
    bench.run("match3-stable-boards --size 3 --colours 5 --block 2e6 --trials 1 --out every");
    assert_eq!(bench.rows("every/stable-boards.csv")[0]["stable_up_to_renaming"], "13571");

    bench.run("match3-stable-boards --size 5 --colours 5 --trials 10");
    let summary = &bench.rows("results/stable-boards-summary.csv")[0];
    let [low, high] = ["stable_share_low", "stable_share_high"].map(|end| number(summary, end));
    assert!(low < 0.3338 && 0.3338 < high && high - low < 0.006, "{low} to {high}");
}

#[test]
fn a_striped_candy_and_a_bomb_clear_39_cells_before_the_cascade() -> match3_lab::Result<()> {
    let rules = Rules::default().with_spawner(Spawner::Uniform { colours: 6 }).with_specials(true);
    let swap = Swap::right_of(Cell::new(3, 3));
    let (boards, mut with_cascades) = (2000, 0);
    for seed in (0..boards).map(Seed) {
        let mut board = game::random_board(&Deal::new(8, 8, 6)?, seed)?.board;
        for (cell, special) in swap.cells().into_iter().zip([Special::StripedRow, Special::Bomb]) {
            board.set(cell, Tile::Special(board.get(cell).colour().unwrap(), special));
        }
        let mut session =
            Session::start(Level::new(board, rules.clone()), seed, &Default::default())?;
        let cascade = session.play(&swap.into())?.cascade;
        assert!(if cascade.rounds == 1 { cascade.candies == 39 } else { cascade.candies > 39 });
        with_cascades += cascade.candies;
    }
    assert_eq!(format!("{:.0}", with_cascades as f64 / boards as f64), "48");
    Ok(())
}

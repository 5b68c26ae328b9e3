//! The tables that `match3-levels` adds to win rates, beside games played one by one.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use super::levels::bench_with;
use super::{Bench, Row, number};

const LEVEL: &str = "layout = \"\"\"\n. . . . .\n. . . . .\n. . @3 . .\n. . . . .\n. . . . _\"\"\"\n\
    jelly = \"\"\"\n10000\n00000\n00000\n00000\n20010\"\"\"\n\
    colours = 4\nrefill = 'uniform'\nswaps = 5\ngoal = ['jelly', 'blockers']";
const TRIALS: usize = 40;

fn json(bench: &Bench, line: &str) -> Value {
    serde_json::from_slice(&bench.command(&format!("{line} --json")).output().unwrap().stdout)
        .unwrap()
}

fn counts(rows: &[Row], key: impl Fn(&Row) -> Option<String>) -> BTreeMap<String, usize> {
    let counted = rows.iter().filter_map(|row| Some((key(row)?, number(row, "games") as usize)));
    counted.filter(|&(_, games)| games > 0).collect()
}

#[test]
fn every_table_is_what_play_and_replay_give_for_the_same_seeds() {
    let bench = Bench::new();
    fs::write(bench.path("a.toml"), LEVEL).unwrap();
    bench.run(&format!("match3-levels a.toml --player greedy --skill 0.5 --trials {TRIALS}"));
    let judged =
        bench.rows("results/levels.csv").into_iter().filter(|row| !row["ending"].is_empty());
    let (mut needed, mut skilled) = (Vec::new(), 0);
    let [mut short, mut uncleared] = [(); 2].map(|()| BTreeMap::<String, usize>::new());
    for row in judged {
        let rules = format!("--level a.toml --seed {}", row["seed"]);
        let play = |flags: &str| {
            json(
                &bench,
                &format!("match3 play {rules} --player greedy --games 1 -o game.csv {flags}"),
            );
            bench.rows("game.csv").remove(0)
        };
        let longer = play("--swaps 20");
        needed.push(if longer["won"] == "TRUE" {
            number(&longer, "swaps") as u64
        } else {
            u64::MAX
        });
        skilled += usize::from(play("--skill 0.5")["won"] == "TRUE");
        let game = play("--per-swap moves.csv");
        assert_eq!([&row["swaps"], &row["ending"]], ["5", &game["ending"]]);
        if game["won"] == "TRUE" {
            continue;
        }
        let end = json(&bench, &format!("match3 replay {rules} --game-number 0 moves.csv"));
        for goal in end["goals"].as_array().unwrap().iter().filter(|goal| goal["needed"] != 0) {
            *short.entry(goal["goal"].as_str().unwrap().into()).or_default() += 1;
        }
        for (row, column) in (0..25).map(|cell| (cell / 5, cell % 5)) {
            let is_blocker = end["board"][row][column].to_string().contains('@');
            for (what, is_left) in [("jelly", end["jelly"][row][column] != 0), ("part", is_blocker)]
            {
                if is_left {
                    *uncleared.entry(format!("{what} {row},{column}")).or_default() += 1;
                }
            }
        }
    }
    assert!(needed.len() == TRIALS && short.len() == 2 && uncleared.len() == 4);

    let table = |name: &str| bench.rows(&format!("results/levels-{name}.csv"));
    assert_eq!(
        counts(&table("losses"), |row| (row["kind"] == "goal").then(|| row["cause"].clone())),
        short
    );
    let cell = |row: &Row| format!("{} {},{}", row["uncleared"], row["row"], row["column"]);
    assert_eq!(
        counts(&table("uncleared"), |row| (row["uncleared"] != "cell").then(|| cell(row))),
        uncleared
    );
    assert_eq!(number(&table("skill")[0], "win_rate"), skilled as f64 / TRIALS as f64);
    needed.sort_unstable();
    let spelt = |swaps: u64| if swaps == u64::MAX { String::new() } else { swaps.to_string() };
    let alike = needed.chunk_by(u64::eq).map(|games| (spelt(games[0]), games.len()));
    assert_eq!(counts(&table("needed"), |row| Some(row["swaps_needed"].clone())), alike.collect());
    // Of 40 games, 5% are 2. By the binomial, the 15% point lies from the 2nd to the 11th.
    let ranks = [("5", 2), ("15", 6), ("15_low", 2), ("15_high", 11), ("50", 20)];
    for (name, rank) in ranks {
        assert_eq!(
            table("playtest")[0][&format!("needed_{name}")],
            spelt(needed[rank - 1]),
            "{name}"
        );
    }
    assert_eq!(table("playtest")[0]["needed_5_low"], "");
}

#[test]
fn a_heat_map_has_the_cells_that_no_round_cleared_or_the_candies_that_are_left() {
    let bench = Bench::new();
    let board = "board = '[[1, 1, 2, 1], [3, 4, 5, 6]]'\nswaps = 1\ngoal = '9 points'\n";
    fs::write(bench.path("bare.toml"), board).unwrap();
    fs::write(bench.path("fed.toml"), format!("{board}streams = [[7], [8], [7], []]")).unwrap();
    bench.run("match3-levels bare.toml fed.toml --player random --swaps 1 --trials 1");
    let fields = |row: &Row| format!("{} {}", row["short"], row["uncleared"]);
    let rows: Vec<_> = bench.rows("results/levels.csv").iter().map(fields).collect();
    assert_eq!(rows, ["8 ...4/4444", "8 ...8/8888"]);
}

#[test]
fn a_swept_key_gives_the_rows_of_a_level_that_has_it() {
    let [first, second] = ["9 of colour 1", "5 points,4 of colour 2"];
    let edited = "swaps = 3\nspecials = true\ngoal = ['5 points', '4 of colour 2']";
    let bench = bench_with(&[("a.toml", "swaps = 3"), ("edited/a.toml", edited)]);
    bench.edit("edited/a.toml", |text| text.replace("colours = 4", "colours = 5"));
    let mut sweep =
        bench.command("match3-levels a.toml --quick --colours 4..5 --specials true,false");
    assert!(sweep.args(["--goal", first, "--goal", second]).output().unwrap().status.success());
    bench.run("match3-levels edited --quick --out one");
    for name in ["levels", "levels-playtest", "levels-losses"] {
        let mut swept = bench.rows(&format!("results/{name}.csv"));
        swept.retain_mut(|row| {
            ["colours", "specials", "goal"].map(|key| row.remove(key).unwrap())
                == ["5", "true", second]
        });
        assert!(!swept.is_empty() && swept == bench.rows(&format!("one/{name}.csv")), "{name}");
    }
    for (flags, cause) in [
        ("--colours 0..3", "--colours: cannot use"),
        ("--ceiling 3", "--ceiling: "),
        ("--walls [[1]]", "--walls: "),
        ("--skill 0..1:0.001", "--skill: more than 101"),
    ] {
        bench.fails(&format!("match3-levels edited --out none {flags}"), 2, cause);
    }
}

#[test]
fn shards_merge_into_the_same_tables_and_page() {
    let bench = Bench::new();
    fs::write(bench.path("a.toml"), LEVEL).unwrap();
    let run = "match3-levels a.toml --trials 4 --colours 4,5";
    bench.run(&format!("{run} --out plain --threads 1"));
    for shard in [1, 2] {
        bench.run(&format!("{run} --out {shard} --shard {shard}/2"));
    }
    fs::remove_file(bench.path("a.toml")).unwrap();
    bench.run("match3 merge 1 2 --out merged");
    for ending in
        ["-playtest.csv", "-needed.csv", "-skill.csv", "-losses.csv", "-uncleared.csv", ".html"]
    {
        let [plain, merged] =
            ["plain", "merged"].map(|it| bench.read(&format!("{it}/levels{ending}")));
        assert!(plain.lines().count() > 1 && plain == merged, "{ending}");
    }
}

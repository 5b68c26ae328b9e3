//! `match3-levels`.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use match3_lab::Seed;
use match3_lab::game::{Ending, Game};
use match3_lab::play::{self, Agent};
use match3_lab::rules::Level;

use super::{Bench, Row, number};

const SMALL: &str = "rows = 5\ncolumns = 5\ncolours = 4\nrefill = 'uniform'\n";
const COLLECT: &str = "swaps = 4\ngoal = '12 of colour 1'";
const SCORE: &str = "swaps = 2\nscoring = 'candies'\ngoal = '15 points'";

/// A bench with small levels, each given by its path and the rest of its settings.
pub(super) fn bench_with(levels: &[(&str, &str)]) -> Bench {
    let bench = Bench::new();
    for (name, settings) in levels {
        fs::create_dir_all(bench.path(name).parent().unwrap()).unwrap();
        fs::write(bench.path(name), format!("{SMALL}{settings}")).unwrap();
    }
    bench
}

fn printed(bench: &Bench, line: &str) -> String {
    String::from_utf8(bench.command(line).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn every_row_is_the_game_played_at_that_limit() -> match3_lab::Result<()> {
    let bench = bench_with(&[("a.toml", COLLECT), ("b.toml", SCORE)]);
    let players = "random,highest,lowest,greedy,greedy:skill=0.5,beam,tree,expert:nodes=50";
    bench.run(&format!("match3-levels a.toml b.toml --trials 12 --player {players}"));
    let rows = bench.rows("results/levels.csv");
    assert_eq!(rows.len(), 12 * 8 * (6 + 3));
    for row in &rows {
        let level = Level::read(&bench.path(&row["level"]))?;
        let game = Game::new(level.with_swaps(number(row, "swaps") as u64))?;
        let seeds = [Seed(number(row, "seed") as u64).child(0)];
        let real =
            play::many_games(&game, row["player"].parse::<Agent>()?, &seeds, &Default::default())?
                [0];
        let found = (row["won"] == "TRUE", number(row, "played") as u64);
        assert_eq!(found, (real.ending == Ending::Won, real.swaps), "{row:?}");
        assert_eq!(
            row["seed"],
            rows.iter().find(|it| it["trial"] == row["trial"]).unwrap()["seed"]
        );
    }

    // Only a planner's shorter game can end otherwise than its longer game foretells.
    let is_unforetold = |[short, long]: &&[Row; 2]| {
        let foretold = long["won"] == "TRUE" && number(long, "played") <= number(short, "swaps");
        long["swaps"] != "1" && foretold != (short["won"] == "TRUE")
    };
    let unforetold = rows.array_windows().filter(is_unforetold);
    let mut planners: Vec<_> = unforetold.map(|[row, _]| &row["player"]).collect();
    planners.sort();
    planners.dedup();
    assert_eq!(planners, ["beam", "expert:nodes=50", "tree"]);
    Ok(())
}

#[test]
fn match3_play_repeats_a_row_from_its_seed() {
    let bench = bench_with(&[("a.toml", COLLECT)]);
    bench.run("match3-levels a.toml --trials 3 --swaps 3,9");
    let rows = bench.rows("results/levels.csv");
    assert_eq!(rows.len(), 3 * 3 * 2);
    for row in rows {
        let flags = ["level", "player", "swaps", "seed"].map(|it| format!("--{it} {}", row[it]));
        printed(&bench, &format!("match3 play --games 1 -o game.csv {}", flags.join(" ")));
        let game = &bench.rows("game.csv")[0];
        assert_eq!([&game["won"], &game["swaps"]], [&row["won"], &row["played"]]);
    }
}

#[test]
fn the_nearest_limit_is_written_and_printed_by_a_run_and_by_a_merge() {
    let bench = bench_with(&[("a.toml", COLLECT), ("b.toml", SCORE)]);
    let run = "match3-levels a.toml b.toml --trials 20 --wanted 0.3,0.8";
    let plain = printed(&bench, &format!("{run} --out plain"));
    let summary = bench.rows("plain/levels-summary.csv");
    let nearest = bench.rows("plain/levels-nearest.csv");
    assert_eq!(nearest.len(), 2 * 3 * 2);
    super::intervals::assert_possible(&summary);
    for row in &nearest {
        let same = |other: &&Row| ["level", "player"].iter().all(|&it| other[it] == row[it]);
        let curve: Vec<_> = summary.iter().filter(same).collect();
        let miss = |other: &Row| (number(other, "win_rate") - number(row, "wanted")).abs();
        assert!(curve.iter().all(|other| miss(row) <= miss(other) + 1e-9), "{row:?}");
        assert!(curve.iter().any(|other| other.iter().all(|(name, value)| row[name] == *value)));
    }
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(",") + "\n";
    let table: String = plain.lines().skip_while(|it| !it.is_empty()).skip(2).map(words).collect();
    assert_eq!(table, bench.read("plain/levels-nearest.csv"));

    bench.run(&format!("{run} --out 1 --shard 1/2"));
    bench.run(&format!("{run} --out 2 --shard 2/2"));
    assert!(!bench.path("1/levels-nearest.csv").exists());
    let merged = printed(&bench, "match3 merge 1 2 --out merged");
    assert_eq!(merged.replace("merged", "plain"), plain);
    assert_eq!(bench.read("merged/levels-nearest.csv"), table);
}

#[test]
fn a_tie_goes_to_the_limit_beside_the_crossing_and_a_miss_is_marked() {
    // Every swap crushes three candies or more, and none crushes a million.
    let bench = bench_with(&[
        ("set/always.toml", "scoring = 'candies'\ngoal = '3 points'"),
        ("set/never.toml", "scoring = 'candies'\ngoal = '1000000 points'"),
    ]);
    let found = |flags: &str| {
        bench.run(&format!("match3-levels set --quick --player random --swaps 2..4 {flags}"));
        let rows = bench.rows("results/levels-nearest.csv");
        rows.iter().map(|it| format!("{} {}", it["swaps"], it["bracketed"])).collect::<Vec<_>>()
    };
    assert_eq!(found("--resume"), ["2 FALSE", "4 FALSE"]);
    assert_eq!(found("--resume --wanted 1"), ["2 TRUE", "4 FALSE"]);
    assert_eq!(bench.manifest("results/levels")["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn how_the_files_are_named_changes_no_result() {
    let bench = bench_with(&[("set/a.toml", COLLECT), ("set/b.toml", SCORE), ("c.toml", SCORE)]);
    bench.run("match3-levels --quick set");
    for levels in [
        "./set/b.toml set/../set/a.toml",
        "--levels set/a.toml set/b.toml",
        "set --level set/a.toml",
    ] {
        bench.run(&format!("match3-levels {levels} --quick --out again --overwrite"));
        bench.assert_same_results("levels", ["results", "again"]);
    }
    bench.run("match3-levels --quick c.toml --out renamed");
    let renamed = bench.read("renamed/levels-summary.csv").replace("c.toml", "b.toml");
    assert!(
        bench.read("results/levels-summary.csv").ends_with(renamed.split_once('\n').unwrap().1)
    );
}

#[cfg(unix)]
#[test]
fn file_names_stay_text() {
    let bench = bench_with(&[("=1,<b>&\x1b.toml", SCORE)]);
    bench.run("match3-levels --quick =1,<b>&\x1b.toml");
    for file in ["levels", "levels-summary", "levels-nearest"] {
        assert_eq!(bench.rows(&format!("results/{file}.csv"))[0]["level"], r"'=1,<b>&\u{1b}.toml");
    }
    assert!(bench.read("results/levels.svg").contains(r"=1,&lt;b&gt;&amp;\u{1b}.toml"));
}

#[test]
fn other_levels_or_limits_neither_resume_nor_merge() {
    let bench = bench_with(&[("a.toml", COLLECT), ("edited/a.toml", SCORE)]);
    bench.run("match3-levels --quick a.toml --shard 1/2 --out first");
    for (flags, cause) in
        [("edited", "other input files"), ("a.toml --swaps 1,2", "swaps left out")]
    {
        let run = format!("match3-levels --quick {flags}");
        bench.fails(&format!("{run} --shard 1/2 --out first --resume"), 2, cause);
        bench.run(&format!("{run} --shard 2/2 --out second --overwrite"));
        bench.fails("match3 merge first second", 2, cause);
    }
}

#[test]
fn an_unusable_level_is_refused_by_name_before_anything_is_written() {
    let bench = bench_with(&[
        ("a.toml", COLLECT),
        ("other/a.toml", SCORE),
        ("aimless.toml", "swaps = 3"),
        ("endless.toml", "goal = '9 points'"),
        ("long.toml", "goal = '9 points'\nswaps = 1000000000000"),
        ("typo.toml", "swops = 3"),
    ]);
    fs::write(bench.path("run.toml"), format!("board = '''\n1 1 1\n2 3 2\n'''\n{SCORE}")).unwrap();
    for (flags, cause) in [
        ("aimless.toml", "aimless.toml: the level has no goal"),
        ("endless.toml", "endless.toml: the level has no limit on swaps"),
        ("long.toml", "long.toml: the level has too many swaps"),
        ("typo.toml", "typo.toml: line 5"),
        ("run.toml", "error: run.toml: "),
        ("absent.toml", "error: absent.toml: "),
        ("other", "differ but have one name"),
        ("--wanted 50", "--wanted: cannot use \"50\""),
        ("--swaps 0..3", "--swaps: cannot use"),
    ] {
        bench.fails(&format!("match3-levels a.toml {flags}"), 2, cause);
    }
    bench.fails("match3-levels", 2, "no level is named");
    assert!(!bench.path("results").exists());
}

#[test]
fn letters_in_a_layout_are_refused() {
    let bench = Bench::new();
    let layout = "layout = '''\n. . . .\n. X . .\n. . . .\n'''\nrefill = 'uniform'";
    fs::write(bench.path("x.toml"), format!("{layout}\n{SCORE}")).unwrap();
    bench.fails("match3-levels x.toml --trials 1", 2, "x.toml: line 1: layout: its letters");
}

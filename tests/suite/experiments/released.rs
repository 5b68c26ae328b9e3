//! What release 0.1.0 wrote must still be read, and its rows must still come out.

use std::collections::BTreeSet;
use std::fs;

use super::{Bench, Row};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/released/experiment");
const RUN: &str = "match3-cascade-depth --quick --size 6 --colours 6..8";

#[test]
fn released_rows_and_manifests_merge_and_resume() {
    let bench = Bench::new();
    for folder in ["shard-1", "shard-2", "stopped"] {
        fs::create_dir(bench.path(folder)).unwrap();
        for ending in [".csv", "-manifest.json"] {
            let file = format!("{folder}/cascade-depth{ending}");
            fs::copy(format!("{RELEASED}/{file}"), bench.path(&file)).unwrap();
        }
    }
    bench.run(&format!("{RUN} --out plain"));
    bench.run("match3 merge shard-1 shard-2 --out merged");
    assert_eq!(bench.read("merged/cascade-depth.csv"), bench.read("plain/cascade-depth.csv"));
    // These manifests state no bounds.
    super::intervals::assert_possible(&bench.rows("merged/cascade-depth-summary.csv"));

    bench.run(&format!("{RUN} --resume --out shard-1 --shard 1/2"));
    bench.run("match3 merge shard-1 shard-2 --out mixed");
    bench.assert_same_results("cascade-depth", ["plain", "mixed"]);
    for folder in ["merged", "stopped"] {
        bench.run(&format!("{RUN} --resume --out {folder}"));
        bench.assert_same_results("cascade-depth", ["plain", folder]);
    }
}

#[test]
fn a_run_of_another_version_merges_and_resumes() {
    let bench = Bench::new();
    for folder in ["shard-1", "stopped"] {
        fs::create_dir(bench.path(folder)).unwrap();
        for ending in [".csv", "-manifest.json"] {
            let file = format!("{folder}/cascade-depth{ending}");
            let text = fs::read_to_string(format!("{RELEASED}/{file}")).unwrap();
            fs::write(bench.path(&file), text.replace("\"0.1.0\"", "\"0.0.7\"")).unwrap();
        }
    }
    bench.run(&format!("{RUN} --resume --out stopped"));
    bench.run(&format!("{RUN} --out shard-2 --shard 2/2"));
    bench.run("match3 merge shard-1 shard-2 --out merged");
    assert_eq!(bench.read("merged/cascade-depth.csv"), bench.read("stopped/cascade-depth.csv"));
    let manifest: serde_json::Value =
        serde_json::from_str(&bench.read("stopped/cascade-depth-manifest.json")).unwrap();
    let versions = [0, 1].map(|run| &manifest["runs"][run]["version"]);
    assert_eq!(versions, ["0.0.7", env!("CARGO_PKG_VERSION")]);
}

#[test]
fn rows_of_bubble_are_not_joined_across_its_corrected_rules() {
    let bench = Bench::new();
    let run = format!("{RUN} --game bubble");
    bench.run(&format!("{run} --shard 1/2 --out old"));
    bench.run(&format!("{run} --shard 2/2 --out new"));
    let path = "old/cascade-depth-manifest.json";
    let mut manifest: serde_json::Value = serde_json::from_str(&bench.read(path)).unwrap();
    manifest.as_object_mut().unwrap().remove("revision").unwrap();
    fs::write(bench.path(path), manifest.to_string()).unwrap();
    bench.run(&format!("{run} --shard 1/2 --out old --resume"));
    bench.fails("match3 merge old new --out joined", 2, "rules of revision");

    manifest["finished"].take();
    fs::write(bench.path(path), manifest.to_string()).unwrap();
    bench.fails(&format!("{run} --shard 1/2 --out old --resume"), 2, "rules of revision 0, not");
}

#[test]
fn every_quick_run_gives_the_released_rows_and_possible_intervals() {
    let bench = Bench::new();
    let pins = bench.rows(&format!("{RELEASED}/quick-checksums.csv"));
    assert_eq!(pins.len(), 8);
    for pin in pins {
        let name = &pin["experiment"];
        bench.run(&format!("match3-{name} --quick"));
        let mut rows = bench.rows(&format!("results/{name}.csv"));
        // Which of several equal lines a beam takes may change, and two players are new.
        let is_open = |value: &String| {
            ["beam", "expert", "clairvoyant"].iter().any(|it| value.starts_with(it))
        };
        rows.retain(|row| !row.values().any(is_open));
        let line = |row: &Row| {
            pin["columns"].split(' ').map(|column| &*row[column]).collect::<Vec<_>>().join(",")
                + "\n"
        };
        let mut crc = flate2::Crc::new();
        rows.iter().for_each(|row| crc.update(line(row).as_bytes()));
        let found = [rows.len().to_string(), crc.sum().to_string()];
        assert_eq!(found, [&*pin["rows"], &*pin["crc32"]], "{name}");
        super::intervals::assert_possible(&bench.rows(&format!("results/{name}-summary.csv")));
    }
}

#[test]
fn rows_of_levels_that_hold_no_playtest_merge_and_resume() {
    let bench = Bench::new();
    fs::create_dir(bench.path("old")).unwrap();
    for file in ["levels.csv", "levels-manifest.json"] {
        fs::copy(format!("{RELEASED}/levels-shard/{file}"), bench.path("old").join(file)).unwrap();
    }
    let run = "match3-levels --quick --player random,greedy --swaps 4,6 --trials 3";
    bench.run(&format!("{run} --out plain"));
    bench.run(&format!("{run} --shard 2/2 --out new"));
    bench.run("match3 merge old new --out merged");
    let rows = bench.read("merged/levels.csv");
    let plain = bench.read("plain/levels.csv");
    assert!(rows.lines().zip(plain.lines()).all(|(old, new)| new.starts_with(&format!("{old},"))));

    // The playtest of other rows does not outlast them.
    let names = |folder| {
        let entries = fs::read_dir(bench.path(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name()).collect::<BTreeSet<_>>()
    };
    bench.run(&format!("{run} --seed 1 --out replaced"));
    assert_ne!(names("replaced"), names("merged"));
    bench.run("match3 merge old new --out replaced --overwrite");
    assert_eq!(names("replaced"), names("merged"));

    // The run was stopped in its last trial.
    let mut manifest = bench.manifest("merged/levels");
    manifest["finished"].take();
    fs::write(bench.path("merged/levels-manifest.json"), manifest.to_string()).unwrap();
    bench.edit("merged/levels.csv", |rows| rows[..rows.len() - 5].into());
    let resumed = bench.command(&format!("{run} --out merged --resume")).output().unwrap();
    assert!(String::from_utf8(resumed.stderr).unwrap().starts_with("warning: this run's rows"));
    assert_eq!(bench.read("merged/levels.csv"), rows);
    assert_eq!(bench.read("merged/levels-summary.csv"), bench.read("plain/levels-summary.csv"));
}

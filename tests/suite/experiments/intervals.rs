//! No summary has an interval that is impossible or falsely exact.

use std::fs;

use super::{Bench, LOW_BOARD, Row, number};

#[track_caller]
pub(super) fn assert_possible(summary: &[Row]) {
    assert!(!summary.is_empty());
    for row in summary {
        let names = row.keys().filter_map(|column| column.strip_suffix("_low"));
        for name in names.filter(|name| !row[&format!("{name}_low")].is_empty()) {
            let [low, value, high] =
                ["_low", "", "_high"].map(|end| number(row, &format!("{name}{end}")));
            let most = match name {
                "mean_played" => number(row, "swaps"),
                _ if name.contains("share") => 1.0,
                _ => f64::MAX,
            };
            // Collapse takes points for the candies that are left.
            let may_lose =
                name == "mean_score" && row.get("game").is_some_and(|it| it == "collapse");
            let least = if may_lose { f64::MIN } else { 0.0 };
            assert!([least, low, value, high, most].is_sorted(), "{name} in {row:?}");
            // With enough ties, a median is known exactly.
            assert!(low < high || name.starts_with("median"), "{name} in {row:?}");
        }
    }
}

#[test]
fn every_published_interval_is_possible() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data/results")).unwrap();
    let paths = files.map(|entry| entry.unwrap().path().display().to_string());
    let summaries: Vec<_> = paths.filter(|path| path.ends_with("-summary.csv")).collect();
    assert!(summaries.len() >= 8);
    let bench = Bench::new();
    summaries.iter().for_each(|path| assert_possible(&bench.rows(path)));
}

#[test]
fn bounds_that_are_wrong_or_unreadable_are_refused() {
    let bench = Bench::new();
    bench.run(&format!("{LOW_BOARD} --out a"));
    let manifest = bench.read("a/low-board-manifest.json");
    for (bounds, cause) in [
        ("0..2", "is not within 0..2"),
        ("swaps..", "is not within 30..inf"),
        ("0..candies", "candies_per_swap: cannot use the bounds"),
        ("3", "candies_per_swap: cannot use the bounds"),
    ] {
        bench.edit("a/low-board-manifest.json", |_| {
            manifest.replace("\"3..\"", &format!("{bounds:?}"))
        });
        bench.fails("match3 merge a --overwrite", 2, cause);
    }
}

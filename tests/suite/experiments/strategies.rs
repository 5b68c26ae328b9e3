//! `match3-strategies`: its players, its levels and its paired differences.

use std::fs;

use super::{Bench, Row, number};

const LEVEL: &str =
    "rows = 5\ncolumns = 5\ncolours = 4\nrefill = 'uniform'\nswaps = 4\ngoal = '14 of colour 1'";

#[test]
fn differences_are_those_of_the_rows_with_the_same_seed() {
    let bench = Bench::new();
    fs::write(bench.path("a.toml"), LEVEL).unwrap();
    fs::write(bench.path("b.toml"), LEVEL.replace("14", "11")).unwrap();
    let players =
        "beam:depth=2,width=20,random,beam:width=100,greedy:skill=0.5,beam:width=20,depth=2";
    bench.run(&format!("match3-strategies a.toml b.toml --trials 10 --player {players}"));
    let rows = bench.rows("results/strategies.csv");
    let names: Vec<_> = rows[..4].iter().map(|row| &*row["player"]).collect();
    assert_eq!(names, ["random", "greedy:skill=0.5", "beam:width=20,depth=2", "beam:width=100"]);

    let differences = bench.rows("results/strategies-differences.csv");
    assert_eq!(differences.len(), 2 * 6);
    for line in &differences {
        let of = |player: &str| -> Vec<&Row> {
            rows.iter()
                .filter(|row| row["level"] == line["level"] && row["player"] == line[player])
                .collect()
        };
        let pairs: Vec<_> = of("player").into_iter().zip(of("minus")).collect();
        assert!(pairs.len() == 10 && pairs.iter().all(|(own, other)| own["seed"] == other["seed"]));
        let won: fn(&Row) -> f64 = |row| (row["won"] == "TRUE").into();
        for (name, value) in [("won", won), ("score", |row| number(row, "score"))] {
            let each = pairs.iter().map(|(own, other)| value(own) - value(other));
            let mean = each.clone().sum::<f64>() / 10.0;
            let reach = 2.262_157 * (each.map(|it| (it - mean).powi(2)).sum::<f64>() / 90.0).sqrt();
            for (end, offset) in [("", 0.0), ("_low", -reach), ("_high", reach)] {
                let column = format!("{name}_difference{end}");
                if reach > 1e-9 || end.is_empty() {
                    assert!((number(line, &column) - mean - offset).abs() < 1e-3, "{line:?}");
                } else {
                    assert_eq!(line[&column], "");
                }
            }
        }
    }
    assert!(bench.read("results/strategies.svg").contains("Wins: level b.toml"));
    bench.fails("match3-strategies a.toml --size 6", 2, "--size cannot go with files");
}

#[test]
fn values_must_fit_and_stay_the_same_throughout_a_run() {
    let bench = Bench::new();
    fs::write(bench.path("a.toml"), LEVEL).unwrap();
    fs::write(bench.path("b.toml"), LEVEL.replace("14", "11")).unwrap();
    bench.run("match3 train --level a.toml --moves 100 -o values");
    let run = "match3-strategies --trials 2 --player greedy,expert:values=values,nodes=9 a.toml";
    bench.fails(&format!("{run} b.toml"), 2, "b.toml: values: the values were learned with goal");
    bench.fails("match3-strategies --player expert:values=values", 2, "the values were learned");
    assert!(!bench.path("results").exists());
    bench.run(run);
    bench.run("match3 train --level a.toml --moves 200 -o values");
    bench.fails(&format!("{run} --resume"), 2, "other input files");
}

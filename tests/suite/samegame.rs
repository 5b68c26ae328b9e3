//! The heuristic searches of a whole game of SameGame.

use std::fs;
use std::path::PathBuf;

use match3_lab::Seed;
use match3_lab::search::{Algorithm, Query};
use serde_json::Value;

use crate::budgets::flags;
use crate::folder::Folder;
use crate::sessions;

const STANDARD: &str = "game = 'collapse'\nrows = 15\ncolumns = 15\ncolours = 5";

fn with_board() -> Folder {
    let folder = Folder::with(&[]);
    folder.out("generate --game collapse --rows 12 --columns 12 --colours 5 -o board");
    folder
}

fn saved(folder: &Folder) -> Vec<PathBuf> {
    fs::read_dir(folder.path("scratch")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn line(report: &Value) -> [&Value; 2] {
    [&report["score"], &report["moves"]]
}

#[test]
fn a_wider_search_never_scores_less() {
    let session = sessions::start(STANDARD, 1);
    let scores = [1, 9, 57, 90, 130].map(|width| {
        sessions::solve(&session, &Query::default(), Algorithm::Beam { width }).unwrap().net()
    });
    assert!(scores.is_sorted() && scores[0] < scores[4], "{scores:?}");
}

#[test]
fn every_shape_of_board_gets_a_line_that_the_reference_accepts() {
    for (rows, columns, colours) in
        [(16, 16, 2), (20, 12, 15), (1, 60, 2), (4, 64, 4), (20, 1, 2), (9, 9, 1)]
    {
        let level =
            format!("game = 'collapse'\nrows = {rows}\ncolumns = {columns}\ncolours = {colours}");
        let session = sessions::start(&level, 2);
        assert_eq!(session.game().engine(), "groups");
        let found = sessions::solve(&session, &Query::default(), Algorithm::Beam { width: 60 });
        let mut reference = session.reference().unwrap();
        for tap in found.unwrap().moves {
            reference.play(&tap, &mut || Ok(())).unwrap();
        }
        assert_eq!(reference.moves(), [], "{level}");
    }
}

#[test]
fn beams_that_outgrow_the_memory_are_narrowed_and_the_nodes_hold() {
    let folder = with_board();
    let search = "search board --memory-limit 1M";
    let found = folder.json(&format!("{search} --nodes 1500000"));
    assert!((1_200_000..1_600_000).contains(&found["nodes"].as_u64().unwrap()), "{found}");
    assert_eq!(line(&folder.json(&format!("{search}{}", flags(&found)))), line(&found));
    folder.out("search board --nodes 200000 --scratch scratch");
    assert!(
        folder.json("search board --nodes 900 --scratch scratch")["nodes"].as_u64() < Some(900)
    );
}

#[test]
fn playouts_save_the_commonest_colour() {
    for seed in 0..3 {
        let session = sessions::start(STANDARD, seed);
        let (iterations, seed) = (40, Seed(seed));
        for algorithm in
            [Algorithm::Mcts { iterations, seed }, Algorithm::Nrpa { iterations, seed }]
        {
            // Under a limit on moves the playouts are plain, and no line is this long.
            let [saving, plain] = [Query::default(), Query::default().max_moves(111)]
                .map(|query| sessions::solve(&session, &query, algorithm).unwrap().net().0);
            assert!(saving > 3 * plain / 2, "{saving} {plain}");
        }
    }
}

#[test]
fn a_saved_search_goes_on_as_if_it_had_never_stopped() {
    let folder = with_board();
    let run = |budget: &str| folder.json(&format!("search board --scratch scratch {budget}"));
    let [first, second] = [(); 2].map(|()| run("--nodes 700000"));
    let width = |report: &Value| report["settings"]["width"].as_u64().unwrap();
    assert!(width(&second) > width(&first), "{first} {second}");
    assert_eq!(line(&folder.json(&format!("search board{}", flags(&second)))), line(&second));
    let recalled = run("--budget 0");
    assert_eq!((line(&recalled), width(&recalled)), (line(&second), width(&second)));

    // Another question has a folder of its own, which goes once that is settled.
    assert_eq!(run("--nodes 700000 --target 300")["reached"], true);
    let [own] = &saved(&folder)[..] else { panic!("{:?}", saved(&folder)) };
    let again = "search board --scratch scratch --nodes 9";
    folder.assert_fails(
        &format!("{again} --memory-limit 64M"),
        2,
        "with --memory-limit 2147483648",
    );
    let manifest = fs::read_to_string(own.join("manifest.json")).unwrap();
    fs::write(own.join("manifest.json"), manifest.replace("\"generations\":", "\"generations\":1"))
        .unwrap();
    folder.assert_fails(again, 2, "damaged: remove this folder");
}

#[test]
fn a_search_that_was_saved_by_an_earlier_build_opens() {
    const DATA: &str = "tests/data/generations";
    const MANIFEST: &str = "match3-41d39d5edddb7757/manifest.json";
    let read = |name| fs::read_to_string(format!("{DATA}/{name}")).unwrap();
    let folder = Folder::with(&[("board", &read("board.txt"))]);
    fs::create_dir(folder.path(MANIFEST).parent().unwrap()).unwrap();
    folder.write(MANIFEST, &read(MANIFEST));
    let recalled = folder.json("search board --nodes 1 --scratch .");
    assert_eq!([&recalled["score"], &recalled["settings"]["width"]], [1182, 89]);
}

#[cfg(unix)]
#[test]
fn a_search_that_is_killed_keeps_its_generations() {
    let folder = with_board();
    let mut search = std::process::Command::new(env!("CARGO_BIN_EXE_match3"));
    search
        .current_dir(folder.path(""))
        .args("search board --budget 1h --scratch scratch".split(' '));
    let mut search = search.spawn().unwrap();
    let generations = || -> Option<u64> {
        let own = fs::read_dir(folder.path("scratch")).ok()?.next()?.ok()?.path();
        let manifest: Value =
            serde_json::from_slice(&fs::read(own.join("manifest.json")).ok()?).ok()?;
        manifest["state"]["generations"].as_u64()
    };
    while generations() < Some(4) {
        assert_eq!(search.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    search.kill().and_then(|()| search.wait()).unwrap();
    let recalled = folder.json("search board --budget 0 --scratch scratch");
    assert!(recalled["settings"]["width"].as_u64() > Some(57), "{recalled}");
    assert_eq!(line(&folder.json(&format!("search board{}", flags(&recalled)))), line(&recalled));
}

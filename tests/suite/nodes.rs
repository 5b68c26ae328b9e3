//! A budget in nodes.

use serde_json::Value;

use crate::budgets::{flags, with_boards};
use crate::folder::Folder;

fn search(folder: &Folder, arguments: &str, set: &str, threads: u8) -> Value {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("match3");
    let arguments = format!("search {arguments} --json --threads {threads}");
    command.current_dir(folder.path("")).env("MATCH3_SIMD", set).args(arguments.split_whitespace());
    serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap()
}

#[test]
fn every_search_keeps_to_its_nodes_and_repeats_anywhere() {
    const NODES: u64 = 30_000;
    let folder = with_boards();
    folder.out("generate --game collapse --rows 12 --columns 12 --colours 4 -o large");
    folder.out("generate --game drag --seed 3 -o hard");
    let methods =
        ["exact", "depth-first", "beam", "mcts", "nrpa"].map(|it| format!("--algorithm {it}"));
    let on_swaps = methods.iter().map(|method| ("9x9 --swaps 12", method.as_str()));
    let others = ["9x9", "large", "hex", "shift", "hard --steps 9"].map(|board| (board, ""));
    let under_chance = ("9x9 --refill uniform --swaps 3", "--algorithm mcts");
    for (question, method) in
        on_swaps.chain(others).chain([("large", "--algorithm nrpa"), under_chance])
    {
        let budgeted = format!("{question} {method} --nodes {NODES}");
        let found = search(&folder, &budgeted, "portable", 1);
        assert_eq!(found, search(&folder, &budgeted, "avx512", 3), "{budgeted}");
        let nodes = found["nodes"].as_u64().unwrap();
        assert!((NODES / 4..NODES * 11 / 10).contains(&nodes), "{budgeted}: {nodes}");
        let again = folder.json(&format!("search {question}{}", flags(&found)));
        assert_eq!([&again["score"], &again["moves"]], [&found["score"], &found["moves"]]);
    }
}

#[test]
fn nodes_that_suffice_prove_the_optimum_and_one_gives_a_line() {
    let folder = with_boards();
    let optimum = folder.json("search 8x8 --swaps 5")["score"].clone();
    for method in ["", "--algorithm exact", "--algorithm depth-first"] {
        let ample = folder.json(&format!("search 8x8 --swaps 5 --nodes 9000000 {method}"));
        assert!(ample["optimal"] == true && ample["score"] == optimum, "{method}");
        let least = folder.json(&format!("search 8x8 --swaps 5 --nodes 1 {method}"));
        assert!(least["optimal"] == false && least["moves"].as_array().unwrap().len() == 5);
    }
    let each = folder.json("search 9x9 --swaps 9 --all-moves --nodes 50000");
    assert!((10_000..55_000).contains(&each["nodes"].as_u64().unwrap()), "{each}");
    assert!(each["values"].as_array().unwrap().iter().all(|value| value["score"].is_u64()));
}

#[test]
fn a_solver_stops_when_its_lemmas_have_used_the_nodes() {
    let folder = with_boards();
    let question = "8x8 --swaps 3 --target 7 --algorithm sat --nodes 400";
    let found = search(&folder, question, "portable", 1);
    assert!(found["reached"].is_null() && found["stop"].is_null(), "{found}");
    assert_eq!(found, search(&folder, question, "avx2", 2));
}

#[test]
fn a_share_of_the_memory_does_not_change_a_batch() {
    let folder = Folder::with(&[]);
    folder.out("generate --count 4 --seed 8 --json -o boards");
    for question in [
        "--swaps 8 --nodes 900000 --memory-limit 4M",
        "--swaps 4 --refill uniform --algorithm mcts --nodes 40000 --memory-limit 1M",
    ] {
        let [one, four] = [1, 4].map(|threads| {
            folder.out(&format!("search --batch boards {question} --threads {threads}"))
        });
        assert_eq!(one, four);
    }
}

//! Crushing one chain at a time, and the board files that ask for it.

use serde_json::json;

use crate::folder::Folder;

/// Together all five go. One at a time, the row goes and breaks the column.
const CORNER: &str = "1 2 3\n1 3 4\n1 1 1\n";

#[test]
fn the_lowest_chain_goes_first_then_the_leftmost_then_the_row() {
    for (board, first_to_go) in [
        ("1 1 1 2/3 4 5 2/4 5 3 2", "1 1 1 0/3 4 5 0/4 5 3 0"),
        ("1 4 5 3/1 5 3 4/1 2 2 2", "0 4 5 3/0 5 3 4/0 2 2 2"),
        ("4 5 3 1/5 3 4 1/2 2 2 1", "0 0 0 1/4 5 3 1/5 3 4 1"),
        ("1 2 3/1 3 4/1 1 1", "0 0 0/1 2 3/1 3 4"),
        ("2 1 3/3 1 4/1 1 1", "0 0 0/2 1 3/3 1 4"),
    ] {
        let [board, first_to_go] = [board, first_to_go].map(|rows| rows.replace('/', "\n") + "\n");
        let folder = Folder::with(&[("board.txt", &board), ("next.txt", &first_to_go)]);
        let [whole, rest] = ["board.txt", "next.txt"]
            .map(|name| folder.json(&format!("settle {name} --crush lowest-first")));
        assert_eq!(whole["board"], rest["board"], "{board}");
        assert_eq!(whole["rounds"], rest["rounds"].as_u64().unwrap() + 1, "{board}");
        assert_eq!(whole["rounds"], whole["chains"]);
    }
}

#[test]
fn a_board_file_keeps_its_rule_and_commands_follow_it() {
    let stated = format!("# format: 2\n# crush: lowest-first\n{CORNER}");
    let folder = Folder::with(&[
        ("plain.txt", CORNER),
        ("stated.txt", &stated),
        ("odd.txt", &stated.replace("lowest", "highest")),
        ("level.toml", "crush = 'together'"),
    ]);
    let candies = |arguments: &str| folder.json(&format!("settle {arguments}"))["candies"].clone();
    assert_eq!(candies("plain.txt"), 5);
    assert_eq!(candies("stated.txt"), 3);
    assert_eq!(candies("stated.txt --crush together"), 5);

    folder.out("settle plain.txt --crush lowest-first -o saved.txt");
    assert!(folder.read("saved.txt").starts_with("# format: 2\n# crush: lowest-first\n"));
    folder.write("report.json", &folder.out("settle stated.txt --json"));
    assert_eq!(folder.json("settle report.json")["crush"], json!("lowest-first"));
    folder.out("settle stated.txt --crush together -o saved.txt");
    assert!(!folder.read("saved.txt").contains("crush"));

    assert_eq!(
        folder.json("play --refill uniform --swaps 3 --crush lowest-first")["engine"],
        "planes"
    );
    folder.assert_fails("settle odd.txt", 2, "`# crush:` has a bad value");
    folder.assert_fails("settle stated.txt --level level.toml", 2, "choose with --crush");
    folder.assert_fails("play --game collapse --crush lowest-first", 2, "is not for collapse");
}

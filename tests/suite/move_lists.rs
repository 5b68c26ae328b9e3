//! Lists of swaps as people bring them.

use match3_lab::board::{Cell, Swap, parse_swaps, write_swaps};

use crate::folder::Folder;

#[test]
fn every_form_of_a_swap_list_reads_the_same() {
    let swaps = [Swap::right_of(Cell::new(0, 1)), Swap::below(Cell::new(12, 3))];
    let mut plain = Vec::new();
    write_swaps(&mut plain, &swaps).unwrap();
    assert_eq!(plain, b"0,1 0,2\n12,3 13,3\n");
    for text in [
        "0,1 0,2\n12,3 13,3\n",
        "\u{feff}# best\r\n0,2  0,1\r\n\r\n(12, 3) (13, 3)  # last",
        "r1,c1,r2,c2\n0,1,0,2\n12,3,13,3",
        "[[[0,1],[0,2]],\n [[12,3],[13,3]]]",
        "[[0,1],[0,2]]\n[[12,3],[13,3]]",
        r#"{"score": 3, "moves": [[[0,1],[0,2]],[[12,3],[13,3]]]}"#,
    ] {
        assert_eq!(parse_swaps(text.as_bytes()).unwrap(), swaps, "{text}");
    }
    assert_eq!(parse_swaps(b"# none\n").unwrap(), []);
    for (text, start) in [
        ("0,1 0,2\n0,1 0", "line 2, column 1: expected ROW"),
        ("0,1 -1,2", "line 1, column 5: expected ROW"),
        ("nan,nan,nan,nan\n0,1,0,2", "line 1, column 1: expected ROW"),
        ("x1,y1,x2,y2\n0,1,0,2", "line 1, column 1: expected ROW"),
        ("from_row,to_row,from_col,to_col\n0,1,0,2", "line 1, column 1: expected ROW"),
        ("```0,1 0,2\n0,1 0,2", "line 1, column 1: expected ROW"),
        ("unreachable", "line 1, column 1: expected ROW"),
        ("{\"score\": 1}", "line 1, column 1: the object has no list"),
        ("# c\n{\"moves\": [[[0,1],[0,-2]]]}", "line 2, column 22: expected ROW"),
        ("[[[0,1]], [[0,2]]]", "line 1, column 2: expected ROW"),
    ] {
        let message = parse_swaps(text.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(start), "{text:?}: {message}");
    }
}

#[test]
fn a_lists_seed_serves_unless_another_is_asked_for() {
    let folder = Folder::with(&[]);
    let rules = "--level collect.toml";
    let moves = folder.out(&format!("moves {rules} --seed 77"));
    let first = moves.lines().last().unwrap();
    folder.write("plain", first);
    let expected = folder.json(&format!("replay {rules} plain --seed 77"));
    for comment in ["# seed: 77", "#Seed = s77,,,", "# seed: my lucky one\n# seed: 77"] {
        folder.write("seeded", &format!("{comment}\n{first}"));
        assert_eq!(folder.json(&format!("replay {rules} seeded")), expected);
    }
    let drawn = |flags: &str| folder.out(&format!("render {rules} --moves {flags}"));
    assert_eq!(drawn("seeded"), drawn("plain --seed 77"));
    folder.write("other", &format!("# seed: 5\n{first}"));
    assert_eq!(folder.json(&format!("replay {rules} other --seed 77")), expected);
    folder.write("both", &format!("# seed: 77\n# seed: 5\n{first}"));
    folder.assert_fails(&format!("replay {rules} both"), 2, "line 2");
}

#[test]
fn with_no_board_or_level_the_moves_need_a_seed() {
    let folder = Folder::with(&[("board", "1 1 2\n3 4 1"), ("none", ""), ("seeded", "# seed: 7")]);
    let dealt = folder.json("generate --seed 7")["board"].take();
    assert!(dealt.is_array());
    for given in ["seeded", "none --seed 7"] {
        assert_eq!(folder.json(&format!("replay {given}"))["board"], dealt);
    }
    for command in ["replay board", "replay none", "render --moves none"] {
        folder.assert_fails(command, 2, "needs a board and a list of moves");
    }
}

//! Boards as people bring them.

use assert_cmd::cargo::cargo_bin_cmd;
use match3_lab::ErrorKind;
use match3_lab::board::{Board, BoardFile, Cell};

const ROWS: [[u16; 4]; 3] = [[2, 0, 1, 3], [3, 1, 2, 2], [1, 3, 3, 1]];

fn board(rows: &[impl AsRef<[u16]>]) -> Board {
    Board::from_rows(rows).unwrap()
}

pub fn read(text: &str) -> Board {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

pub fn written(file: &BoardFile) -> String {
    let mut text = Vec::new();
    file.write_to(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let error = BoardFile::parse(bytes.as_ref()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

#[test]
fn every_form_of_one_board_reads_the_same() {
    for text in [
        "2 0 1 3\n3 1 2 2\n1 3 3 1",
        "2.13\n3122\n1331\n",
        "```text\n2013\n3122\n1331\n```",
        "\u{feff}2,0,1,3\r\n3,1,2,2\r\n1,3,3,1\r\n\x1a",
        "2\t0\t1\t3\r3\t1\t2\t2\r1\t3\t3\t1\r",
        "\n  2  .  1  3  # top\n\n3\u{a0}1 2 2\n# between\n1 3 3 1\n\n",
        "sep=;\n2,0;0,0;1,0;3,0\n3;1;2;2\n1;3;3;1\n",
        "\"2\", \"0\", \"1\", \"3\"\n'3','1','2','2'\n\"1,3,3,1\"\n",
        "Level 12\n\n2 0 1 3\n3 1 2 2\n1 3 3 1",
        "Level 12\nPuzzle\n2013\n3122\n1331",
        "2|0|1|3\n3|1|2|2\n1|3|3|1",
        "| 2 | 0 | 1 | 3 |\n| 3 | 1 | 2 | 2 |\n| 1 | 3 | 3 | 1 |",
        "#top\n# the first row\n# 1 1 1 1\n########\n2013 # 1\n3122\n1331",
        "# shape: 3x4\n#..#\nnil,nil,1,2\n2,0,1,3\n,,,\n3,1,2,2\n1,3,3,1",
        "# alphabet: 5 0 10\n0 . 5 10\n10 5 0.0 0\n5 1e1 10 5",
        "# alphabet: red, green, peach\nA title\ngreen . red peach\npeach red green green\nred peach peach red",
        "# alphabet: r1 g b2\n,0,1,2,3\n0,g,0,r1,b2\n1,b2,r1,g,g\n2,r1,b2,b2,r1",
        "Puzzle,,,\nc0,c1,c2,c3\n2,0,1,3\n3,1,2,2\n1,3,3,1",
        ",0,1,2,3\n0,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1\n",
        ",A,B,C,D\n1,2,0,1,3\n2,3,1,2,2\n3,1,3,3,1\n",
        "row,c0,c1,c2,c3\n0,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1\n",
        "Unnamed: 0,0,1,2,3\n0,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1\n",
        "\t0\t1\t2\t3\n0\t2\t0\t1\t3\n1\t3\t1\t2\t2\n2\t1\t3\t3\t1\n",
        "   0  1  2  3\n0  2  0  1  3\n1  3  1  2  2\n2  1  3  3  1\n",
        "  c0 c1 c2 c3\n0  2  0  1  3\n1  3  1  2  2\n2  1  3  3  1\n",
        "# shape: 3x4\n0,1,2,3\n2,0,1,3\n3,1,2,2\n1,3,3,1",
        "# shape: 3x4\n0,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1",
        "2.000000000000000000e+00 0.000000000000000000e+00 1.0 3.\n3 1 2 2\n1 3 3 1",
        "[[2,0,1,3],[3,1,2,2],[1,3,3,1]]",
        "Input: board = [[2,0,1,3],[3,1,2,2],[1,3,3,1]]",
        "board = [\n  [2, 0, 1, 3],  # top\n  [3, 1, 2, 2],\n  [1, 3, 3, 1],\n];",
        "[[2 0 1\n  3]\n [3 1 2\n  2]\n [1 3 3\n  1]]",
        "array([[2., 0., 1., 3.],\n  [3., 1., 2., 2.],\n  [1., 3., 3., 1.]], dtype=float32)",
        "[2, 0, 1, 3]\n[3, 1, 2, 2]\n[1, 3, 3, 1]\n",
        r#"["2013", "3122", "1331"]"#,
        r#"{"a": {"board": [[9]]}, "b": "board", "board": [[2,0,1,3],[3,1,2,2],[1,3,3,1]], "c": 1}"#,
        "{\n\"a\": [1, 2, 3],\n\"board\": [\n[2,0,1,3],\n[3,1,2,2],\n[1,3,3,1]]}",
        "my board = [\n[2,0,1,3], # 1\n[3,1,2,2],\n[1,3,3,1]]",
        "2-13\n3122\n1331",
        "// 4 x 3\n2 - 1 3 // top\n3 1 2 2\n1 3 3 1",
        "[[2,0,1,3], // top\n[3,1,2,2],\n\n[1,3,3,1]]",
        "2 0 1 3\r\r\n3 1 2 2\r\r\n1 3 3 1\r\r\n",
        "2 0 1 3\n# a remark\n3 1 2 2\n1 3 3 1",
        "# shape: 3x4\n2 0 1 3\n\n3 1 2 2\n1 3 3 1",
        "## shape: 3x4 board\n201331221331",
        "# Shape: 3 X 4\n201331221331",
        "Level 12\n# shape: (3, 4)\n\"2\",0,1,\"3\",3,1,2,2,1,3,3,1",
        "# shape: 3x4\n[2,0,1,3,3,1,2,2,1,3,3,1]",
        "# shape: 3x4\n3 4 3\n2013\n3122\n1331",
        "sep=,\n# alphabet: 7 0 9\n0,.,7,9\n9,7,0,0\n7,9,9,7",
        "My board of today\n2 0 1 3\n3 1 2 2\n1 3 3 1",
        "A,B,C,D\n2,0,1,3\n3,1,2,2\n1,3,3,1",
        "Puzzle,,,,,\n,,,,,\n,,2,0,1,3\n,,3,1,2,2\n,,1,3,3,1\n,,,,,\n",
        "2,0,1,3,\n3,1,2,2,\n1,3,3,1,\n",
        ",1,2,3,4\n1,2,0,1,3\n2,3,1,2,2\n3,1,3,3,1",
        ",0,1,2,3\n5,2,0,1,3\n6,3,1,2,2\n7,1,3,3,1",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",2,0,1,3\n\"2\",3,1,2,2\n\"3\",1,3,3,1",
        ",Unnamed: 0,0,1,2,3\n0,0,2,0,1,3\n1,1,3,1,2,2\n2,2,1,3,3,1",
        ",index,c0,c1,c2,c3\n0,4,2,0,1,3\n1,5,3,1,2,2\n2,6,1,3,3,1",
        "V1 V2 V3 V4\n1 2 0 1 3\n2 3 1 2 2\n3 1 3 3 1",
        "     0  1  2  3\nrow\n0    2  0  1  3\n1    3  1  2  2\n2    1  3  3  1",
        "B.AC\nCABB\nACCA\n",
        "Tuesday\nb.ac\ncabb\nacca\n",
        "# alphabet: R G B\nG . R B\nB R G G\nR B B R\n",
        "[['B', '.', 'A', 'C'], ['C', 'A', 'B', 'B'], ['A', 'C', 'C', 'A']]",
        "🍋.❤️🍎\n🍎❤🍋🍋\n❤️🍎🍎❤️\n",
        r#"[["\ud83c\udf4b",0,"A","🍎"],["🍎","A","🍋","🍋"],["A","🍎","🍎","A"]]"#,
    ] {
        assert_eq!(read(text), board(&ROWS), "{text}");
    }
}

#[test]
fn whatever_could_be_a_row_or_column_is_dropped_only_under_a_stated_shape() {
    for (text, named) in [
        ("nil,nil,1,2\n2,0,1,3\n3,1,2,2\n1,3,3,1", "line 1, column 1: \"nil,nil,1,2\""),
        ("nil,nil,nil,nil\n2,0,1,3\n3,1,2,2\n1,3,3,1", "\"nil,nil,nil,nil\""),
        ("nil,nil,1,\n2,0,1,3\n3,1,2,2\n1,3,3,1", "\"nil,nil,1"),
        ("nil nil 1 2\n[2,0,1,3]\n[3,1,2,2]\n[1,3,3,1]", "\"nil nil 1 2\""),
        ("Board 3 of 12\n2 0 1 3\n3 1 2 2\n1 3 3 1", "\"Board 3 of 12\""),
        ("c0,c1,c2,c3,c4\n2,0,1,3,\n3,1,2,2,\n1,3,3,1,", "\"c0,c1,c2,c3,c4\""),
        ("X,V1,V2,V3,V4\n1,2,0,1,3\n2,3,1,2,2\n3,1,3,3,1", "may number the rows"),
        ("rank c0 c1 c2 c3\n9 2 0 1 3\n8 3 1 2 2\n7 1 3 3 1", "may number the rows"),
        ("BACD\nB . A C\nC A B B\nA C C A", "\"BACD\""),
        ("#..#\n2013\n3122\n1331", "\"#..#\" may be a comment"),
        ("2013\n####\n3122\n1331", "line 2, column 1: \"####\""),
        ("2 0 1 3\n3 1 2 2\n1 3 3 1\n# 1 2 #", "\"# 1 2 #\""),
        ("#NV;1;2;3\n2;0;1;3\n3;1;2;2\n1;3;3;1", "\"#NV;1;2;3\""),
        ("2013#.\n3122#1\n1331##", "line 1, column 5: \"#.\""),
        ("2 0 1 3 #\n3 1 2 2 #\n1 3 3 1 #", "line 1, column 9: \"#\""),
        ("2;0;1;3;\n;;;;\n3;1;2;2;;\n1;3;3;1\n", "line 3, column 1: the gap"),
        ("[2,0,1,3]\n[3,1,2,2]\n\n[1,3,3,1]", "line 4, column 2: the gap"),
        ("2\t\t0\t1\t3\n3\t1\t\t2\t2\n1\t3\t3\t\t1", "the tabs in this row"),
        (",0,1,2,3\n3,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1", "may be an index"),
        (",V1,V2,V3,V4\n7,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1", "may be an index"),
        ("0,1,2,3\n2,0,1,3\n3,1,2,2\n1,3,3,1", "may number the columns"),
        ("0,2,0,1,3\n1,3,1,2,2\n2,1,3,3,1", "may number the rows"),
        ("3 4\n2 0 1 3\n3 1 2 2\n1 3 3 1", "looks like a size"),
    ] {
        let message = refusal(text);
        assert!(message.contains(named) && message.contains("`# shape: 3x4`"), "{message}");
        assert_eq!(read(&format!("# shape: 3x4\n{text}")), board(&ROWS), "{text}");
    }
}

#[test]
fn several_boards_are_never_stacked() {
    let (first, second) = ("1 2 3\n2 3 1\n", "3 3 1\n1 2 2\n");
    for between in ["\n", "\n\n", ",,\n", "# another\n", "// 2\n", "```\n```\n", "\nBoard two\n"] {
        let message = refusal(format!("{first}{between}{second}"));
        assert!(message.contains("two boards"), "{between:?}: {message}");
    }
    assert!(refusal(format!("# board 1\n{first}# board 2\n{second}2 1 2")).contains("two boards"));
    assert!(refusal(format!("{first}\n{second}").replace('\n', "\n\n")).contains("two boards"));
    assert!(refusal("{\"board\": [[1]]}\n{\"board\": [[2]]}").contains("--batch"));
}

#[test]
fn one_line_is_folded_by_a_shape_or_by_the_game() {
    let line = "123456".repeat(5);
    assert_eq!(read(&format!("# game: drag\n{line}")), board(&[[1, 2, 3, 4, 5, 6]; 5]));
    assert_eq!(read(&format!("# game: drag\n# shape: 1x30\n{line}")).rows(), 1);
    assert_eq!(read("# game: bubble\n# shape: 2x3\n123.1"), read("# game: bubble\n1 2 3\n. 1"));
    assert!(refusal("12".repeat(32)).contains("`# shape: 8x8` or `# shape: 1x64`"));
    assert!(refusal("1 2 ".repeat(32)).contains("`# shape: 8x8`"));
    // As the releases saved one row.
    assert_eq!(read(&"1 2 ".repeat(10)).rows(), 1);
    assert_eq!(read(&format!("# seed: 0\n{}", "1 2 ".repeat(32))).rows(), 1);
    assert_eq!(
        read(&format!("# format: 2\n# game: drag\n# seed: 0\n{}", "1 2 ".repeat(15))).rows(),
        1
    );
}

#[test]
fn an_alphabet_makes_zero_a_colour() {
    let text = "# alphabet: 0 1 2\n[[0 0 0 1]\n [1 2 1 2]\n [2 1 2 1]]\n";
    let mut file = BoardFile::parse(text.as_bytes()).unwrap();
    let cascade = match3_lab::sim::settle(&mut file.board).unwrap();
    assert_eq!((cascade.chains, cascade.candies), (1, 3));
    let settled = "# format: 2\n# alphabet: 0 1 2\n. . . 1\n1 2 1 2\n2 1 2 1\n";
    assert_eq!(written(&file), settled);
    let printed = cargo_bin_cmd!("match3").args(["settle", "-"]).write_stdin(text).unwrap();
    assert!(printed.stdout.starts_with(settled.as_bytes()));

    // Format 1 reads this one rightly.
    assert_eq!(written(&BoardFile::parse(b"# alphabet: 1 2 3\n0 3").unwrap()), "0 3\n");
}

#[test]
fn an_alphabet_may_name_words() {
    let rows = "red|red|blue\nblue|green|red\n";
    assert!(refusal(rows).contains("`# alphabet:`"));
    let text = format!("# alphabet: red green blue\n{rows}");
    assert_eq!(read(&text), board(&[[1, 1, 3], [3, 2, 1]]));
    let moves = cargo_bin_cmd!("match3").args(["moves", "-"]).write_stdin(text).unwrap();
    assert_eq!(String::from_utf8(moves.stdout).unwrap(), "0,2 1,2\n");
    assert_eq!(read("# alphabet: red tan\ntan\nred"), board(&[[2], [1]]));
}

#[test]
fn other_encodings_read_the_same() {
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = "\u{feff}2013\r\n3122\r\n1331\r\n";
        let bytes: Vec<u8> = text.encode_utf16().flat_map(encode).collect();
        assert_eq!(BoardFile::parse(&bytes).unwrap().board, board(&ROWS));
        assert!(refusal(&bytes[2..]).contains("if the file is UTF-16, save it as UTF-8"));
    }
    assert_eq!(BoardFile::parse(b"# caf\xe9\n2013\n3122\n1331").unwrap().board, board(&ROWS));
}

#[test]
fn counting_is_a_label_only_on_good_evidence() {
    for text in ["0,1,2,3,4\n1,2,1,2,3", "1,2,3,4,5\n1,2,1,2,5", "0 2\n1 2\n2 1\n3 2\n4 1"] {
        assert!(refusal(text).contains("ambiguous"), "{text}");
    }
    assert_eq!(read("1,2,3\n2,3,1\n3,1,2"), board(&[[1, 2, 3], [2, 3, 1], [3, 1, 2]]));
    assert_eq!(read("0 1 2\n1 2 1\n2 1 2"), board(&[[0, 1, 2], [1, 2, 1], [2, 1, 2]]));
    assert_eq!(read("A B C\nB C A"), board(&[[1, 2, 3], [2, 3, 1]]));
    assert_eq!(read("# shape: 2x3\n0,1,2\n3,2,1"), board(&[[0, 1, 2], [3, 2, 1]]));
}

#[test]
fn one_column_is_told_from_packed_rows() {
    assert_eq!(read("12\n34"), board(&[[1, 2], [3, 4]]));
    for text in ["12,\n34,", "# shape: 2x1\n12\n34", "1.2e+01\n3.4e+01", "[[12],[34]]"] {
        assert_eq!(read(text), board(&[[12], [34]]), "{text}");
    }
    assert_eq!(board(&[[12], [34]]).to_string(), "# shape: 2x1\n12\n34\n");
    assert_eq!(board(&[[1], [3]]).to_string(), "1\n3\n");
}

#[test]
fn bad_files_are_refused_with_place_and_cause() {
    for (text, place, cause) in [
        ("", (1, 1), "no rows"),
        ("1 2 3\r\n1 2\r\n1 2 3", (2, 4), "ragged"),
        ("1 2 3\n1", (2, 2), "ragged"),
        ("1 2\n1 2 3", (2, 5), "ragged"),
        ("2 1\n1 2 3\n1 2 3", (2, 5), "ragged"),
        ("12\n5", (2, 2), "# shape: 2x1"),
        ("1 2\n3 -4", (2, 3), "negative"),
        ("1 65536", (1, 3), "too large"),
        ("1 99999999999999999999999999", (1, 3), "too large"),
        ("1 2 3 4 5 6 7\n1 1 1 1 1 1 1e99", (2, 13), "too large"),
        ("1 1e999", (1, 3), "too large"),
        ("1 2.5", (1, 3), "whole number"),
        ("1,,2", (1, 3), "blank"),
        (",1,2\n3,2,1", (1, 1), "blank"),
        ("nan nan nan\n1 2 3", (1, 1), "not a cell"),
        (",index,c0\n0,5,1\n1,2,1", (2, 3), "does not count up"),
        ("1-2-1\n2-1-2", (1, 1), "may part the cells"),
        ("1212\n2121\n----\n1313\n3121", (3, 1), "may part two boards"),
        ("| A | B |\n|-|-|\n| R | G |", (2, 2), "underline a header"),
        ("swaps: 1\n1 2 3\n2 3 1", (1, 1), "put # before it"),
        ("#,c0,c1\n1,2,1\n2,1,2", (1, 1), "a comment or cells"),
        ("1 2 oops\n1 2 3", (1, 5), "not a cell"),
        ("#DIV/0!,1,2\n3,2,1", (1, 1), "not a cell"),
        ("3,2,1\n###,1,2", (2, 1), "not a cell"),
        ("RG B\nR G B\nG B R", (1, 1), "not a cell"),
        (" 0  1  2\n 3  2  1", (1, 2), "ambiguous"),
        ("1 2 oops\n1 2 3 4", (1, 5), "not a cell"),
        ("1 O 3\n1 2 3", (1, 3), "mixes"),
        ("12ab3\n12312", (1, 3), "mixes"),
        ("1,2;3,4", (1, 1), "not a cell"),
        ("1 0h", (1, 3), "no colour"),
        ("0,1,2\n3,2,1", (1, 1), "`# shape: 1x3` at the top to drop it, or `# shape: 2x3`"),
        ("0,3\n1,2\n2,3", (1, 1), "`# shape: 3x1` at the top to drop it, or `# shape: 3x2`"),
        ("1,2,3,4,5,6,7\n1,2,1,2,1,2,1", (1, 1), "ambiguous"),
        ("Board\nRGBRG\nGBRGB", (1, 1), "ambiguous"),
        ("1.0\n2.0", (1, 1), "# shape: 2x1"),
        ("# shape: 3x2\n1 2\n2 1", (2, 1), "says 3x2"),
        ("# format: 3\n1", (1, 11), "newer"),
        ("# alphabet: A B\nAC", (2, 1), "lacks \"C\""),
        ("# alphabet: 0 1\n0 2", (2, 3), "lacks \"2\""),
        ("# alphabet: red blue\nrde blue\nblue red", (2, 1), "`# alphabet:`"),
        ("# alphabet: red blue\nRED BLUE\nblue red", (2, 1), "`# alphabet:`"),
        ("# alphabet: pus push\npus push", (1, 17), "special or locked candy"),
        ("# alphabet: 0-3\n0", (1, 13), "cannot name a colour"),
        ("# alphabet: my own\nB.AC\nCABB", (3, 1), "`# alphabet:`"),
        ("1 2\n# alphabet: 5 6", (1, 1), "`# alphabet:` lacks"),
        ("- 1\n0 2", (2, 1), "0 may be a colour"),
        ("1-\n20", (2, 2), "0 may be a colour"),
        ("Level 12\nXXXX\n2013\n3122", (3, 1), "mixes"),
        ("```BACA\nB.AC\nCABB\n```", (1, 1), "not a cell"),
        ("Level\n----\n2013\n3122", (2, 1), "underline"),
        ("####\n#..#", (1, 1), "# starts a comment"),
        ("....\n.##.", (2, 2), "# starts a comment"),
        ("```1 2\n2 1\n```", (1, 1), "not a cell"),
        ("[[1,2],\n [3]]", (2, 4), "ragged"),
        ("[[[[1]]]]", (1, 3), "nested too deeply"),
        ("[[1,2],[3,4]", (1, 1), "never closed"),
        ("[1,2,3]", (1, 1), "list of rows"),
        ("[[1,2]]\n[[3,4]]", (2, 1), "a second board"),
        ("[[1 2]\n ...\n [3 4]]", (2, 2), "savetxt"),
        ("{\"moves\": []}", (1, 1), "no \"board\""),
        ("{\"board\":\n [[1]] oops}", (2, 8), "expected"),
        ("1 2\n3 \0", (2, 3), "binary"),
    ] {
        let message = refusal(text);
        let place = format!("line {}, column {}: ", place.0, place.1);
        assert!(message.starts_with(&place) && message.contains(cause), "{text:?}: {message}");
    }
    assert!(refusal(b"\x89PNG\r\n\x1a\n\0\0").contains("binary"));
    assert!(refusal("[".repeat(1_000_000)).contains("nested too deeply"));
    assert!(refusal("{\"a\":".repeat(100_000)).contains("EOF"));
}

#[test]
fn a_size_past_the_limits_is_refused_before_it_is_allocated() {
    assert!(refusal("1".repeat(Board::MAX_SIDE + 1)).contains("past the limit"));
    assert!(refusal("1".repeat(1 << 20) + &"\n1".repeat(1 << 12)).contains("past the limit"));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(5 << 30).unwrap();
    assert!(BoardFile::read(file.path()).unwrap_err().to_string().contains("limit of 4 GiB"));
}

#[test]
fn a_board_is_written_as_it_was_spelled() {
    for text in ["R.B\nGRB\n", "🍎 🍋\n🍋 🍎\n", "1.2\n312\n", "0 1\n2 1\n", " R Gh\n @  *\n"]
    {
        assert_eq!(written(&BoardFile::parse(text.as_bytes()).unwrap()), text);
    }
    let mut file = BoardFile::parse(b"RG\nGB\n").unwrap();
    file.board = board(&[[3, 4]]);
    assert_eq!(written(&file), "# alphabet: B G R A\nRA\n");
}

#[test]
fn metadata_survives_and_stays_on_its_line() {
    let mut file =
        BoardFile::parse(b"# A note\n# swaps: 3,,\n\"# lemon: 1,2\",\n1,2\n# late: 1").unwrap();
    file.set_metadata("name", "two\nlines");
    let file = BoardFile::parse(written(&file).as_bytes()).unwrap();
    assert_eq!(file.metadata("swaps"), Ok(Some(3)));
    assert_eq!(file.metadata("lemon"), Ok(Some(Cell::new(1, 2))));
    assert_eq!(file.metadata("name"), Ok(Some(String::from("two lines"))));
    assert_eq!(file.metadata::<u8>("late"), Ok(None));
    assert!(file.metadata::<u8>("name").unwrap_err().to_string().contains("bad value"));
    assert!(BoardFile::parse(b"# k: 1\n# k: 2\n1").unwrap().metadata::<u8>("k").is_err());
}

#[test]
fn large_boards_read_back_the_same() {
    for (rows, columns, colours) in [(203, 131, 7), (203, 131, 12), (20_000, 1, 12), (1, 20_000, 7)]
    {
        let mut rng = match3_lab::Seed(1).rng();
        let mut row = |_| (0..columns).map(|_| rng.below(colours) as u16).collect::<Vec<_>>();
        let large = board(&(0..rows).map(&mut row).collect::<Vec<_>>());
        let text = large.to_string();
        assert_eq!(text.len() == rows * (columns + 1), colours < 10);
        assert!(read(&text) == large);
    }
}

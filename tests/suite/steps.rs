//! Pictures of a game under way, and the parts of a formula's board as they fall.

use std::collections::BTreeSet;

use crate::folder::Folder;

const FORMULA: &str = "p cnf 2 3\n1 2 0\n-1 -2 0\n1 -2 0\n";

/// A folder with a formula's board, and the swaps of its model.
fn with_formula(flags: &str) -> Folder {
    let folder = Folder::with(&[("f.cnf", FORMULA)]);
    folder.out(&format!("reduce f.cnf -o board {flags}"));
    folder.write("moves", &folder.out(&format!("reduce f.cnf --assignment \"1 -2\" {flags}")));
    folder
}

/// What an SVG file with cells of 40 pixels shows: each tile's pixel and its polygons.
fn tiles(svg: &str) -> Vec<([usize; 2], &str)> {
    let attribute = |tag: &str, name: &str| {
        tag.split_once(&format!("{name}=\"")).unwrap().1.split('"').next().unwrap().to_owned()
    };
    let tile = |tag: &str| {
        let group = svg.split_once(&format!("id=\"{}\"", &attribute(tag, "href")[1..])).unwrap().1;
        let place = [" y", " x"].map(|axis| attribute(tag, axis).parse::<usize>().unwrap() / 40);
        (place, group.split("</g>").next().unwrap())
    };
    svg.split("<use ").skip(1).map(tile).collect()
}

/// The cells of the circuit's candies in a picture, counted from its corner, and whether each is green.
fn circuit(svg: &str) -> BTreeSet<([usize; 2], bool)> {
    let [green, yellow] = ["#35cf6b", "#ffe234"];
    let lit =
        tiles(svg).into_iter().filter(|tile| tile.1.contains(green) || tile.1.contains(yellow));
    lit.map(|(place, polygons)| (place, polygons.contains(green))).collect()
}

#[test]
fn a_part_is_found_where_it_has_fallen_to_under_any_rules() {
    let folder = with_formula("");
    folder.write("first", folder.read("moves").lines().next().unwrap());
    let drawn = |flags: &str| folder.out(&format!("render board --cell-size 40 {flags}"));
    // The first swap satisfies the other clauses, and leaves these whole but 18 rows lower.
    for part in ["\"clause 2\"", "x2"] {
        let inside = |svg: &str| {
            let columns = if part == "x2" { 4..7 } else { 10..13 };
            let is_inside = |&([row, column], _): &([usize; 2], bool)| {
                (10..23).contains(&row) && columns.contains(&column)
            };
            circuit(svg).into_iter().filter(is_inside).collect::<Vec<_>>()
        };
        let before = drawn(&format!("--around {part}"));
        assert!(inside(&before).len() >= 6);
        for rules in ["", "--refill uniform --colours 50 --specials", "--gravity around"] {
            let after = drawn(&format!("--around {part} --moves first {rules}"));
            assert_eq!(inside(&after), inside(&before), "{part} {rules}");
            assert_ne!(after, before);
        }
    }
    let [drop, square] =
        ["drop", "square"].map(|part| drawn(&format!("--moves moves --around \"lemon {part}\"")));
    assert_eq!(tiles(&drop), tiles(&square));
    assert!(drawn("--moves moves --around x2").contains(">x2 = false<"));
    folder.assert_fails("render board --around x3", 2, "there are \"x1\", \"x2\"; \"wire ¬x1\"");
}

#[test]
fn a_clause_is_labelled_by_its_number_in_the_formula() {
    let weighted = ("weighted.wcnf", "3 1 0\n0 -1 2 0\n2 -1 0\n");
    let folder = Folder::with(&[weighted, ("long.cnf", "p cnf 4 2\n1 2 3 4 0\n-1 0\n")]);
    for (formula, names) in [
        (
            "weighted.wcnf",
            r#""clause 1", "clause 1 copy 2", "clause 1 copy 3", "clause 3", "clause 3 copy 2";"#,
        ),
        ("long.cnf --crush lowest-first", r#""clause 1", "clause 1 piece 2", "clause 2";"#),
    ] {
        folder.out(&format!("reduce {formula} -o board"));
        folder.assert_fails("render board --around \"clause 4\"", 2, names);
    }
}

#[test]
fn each_step_shows_the_board_and_the_cells_that_the_trace_does() {
    for level in ["puzzle.toml", "10-everything.toml", "12-assembly-line.toml", "bare.toml"] {
        let folder = Folder::with(&[("bare.toml", "rows = 7\ncolumns = 7\ncolours = 4")]);
        let game = format!("--level {level} --game-number 0");
        folder.out(&format!("play --level {level} --swaps 3 --games 1 --per-swap moves"));
        let trace = folder.out(&format!("replay moves {game} --trace"));
        let mut rounds = trace.split("\n\n").filter(|part| part.contains(", round "));
        let drawn =
            |step| folder.run(&format!("render --moves moves {game} --cell-size 40 --step {step}"));
        for svg in (0..).map(drawn).take_while(|run| run.status == 0).map(|run| run.out) {
            if !svg.contains("before round") {
                continue;
            }
            let (heading, board) = rounds.next().unwrap().split_once('\n').unwrap();
            folder.write("then", board);
            let marked =
                tiles(&svg).iter().filter(|tile| tile.1.ends_with("fill=\"#ffffff\"/>")).count();
            let candies: usize = heading.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(marked >= candies && (marked == candies || level != "bare.toml"), "{heading}");
            let plain = folder.out("render then --cell-size 40");
            // A fixed tile is smaller on jelly, so polygons go by their corners and colours.
            let outline = |polygons: &str| {
                let each = polygons.split("<polygon").skip(1);
                let each =
                    each.map(|it| format!("{} {}", it.matches(',').count(), &it[it.len() - 11..]));
                each.collect::<String>()
            };
            for (place, polygons) in tiles(&plain) {
                let is_it = |tile: &(_, &str)| {
                    tile.0 == place && outline(tile.1).contains(&outline(polygons))
                };
                assert!(tiles(&svg).iter().any(is_it));
            }
        }
        assert_eq!(rounds.next(), None, "{level}");
    }
}

#[test]
fn background_that_is_about_to_go_is_not_dimmed() {
    let folder = with_formula("");
    let drawn = |step| folder.out(&format!("render board --moves moves --around x1 --step {step}"));
    let is_bright = |svg: String| ["#f0524f", "#4d9bff"].iter().any(|hue| svg.contains(hue));
    assert_eq!([1, 2].map(drawn).map(is_bright), [false, true]);
}

#[test]
fn what_cannot_be_shown_or_played_is_refused() {
    let folder = Folder::with(&[("board", "1 1 2 1"), ("swap", "0,2 0,3"), ("wrong", "0,0 0,1")]);
    for format in ["svg", "html"] {
        folder.out(&format!("render board --moves swap --step 2 --format {format}"));
        let late = format!("render board --moves swap --step 3 --format {format}");
        folder.assert_fails(&late, 2, "the moves end at step 2");
    }
    folder.assert_fails("render board --play -o a.png", 2, "--play writes a page");
    for rules in ["--refill uniform", "--specials", "--game collapse"] {
        folder.assert_fails(&format!("render board --play {rules}"), 2, "only the bare rule");
    }
    for command in ["render board --moves wrong", "replay board wrong"] {
        folder.assert_fails(&format!("{command} --refill uniform"), 1, "--seed");
        assert!(!folder.run(command).err.contains("--seed"));
    }
}

//! What `match3 render` draws.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;

use assert_cmd::cargo::cargo_bin_cmd;
use match3_lab::board::{Board, BoardFile, Swap};
use match3_lab::reduction::{Goal, Reduction};
use match3_lab::render::{Picture, Recording, Window};
use match3_lab::rules::{Level, Rules};
use match3_lab::sat::Formula;
use match3_lab::{Result, Seed};

pub fn picture(text: &str) -> Picture {
    Picture::new(BoardFile::parse(text.as_bytes()).unwrap())
}

pub fn labelled(reduction: &Reduction) -> Picture {
    Picture::new(reduction.board_file()).labelled(reduction)
}

/// A small reduction, and the swaps that reach its target.
pub fn satisfied() -> (Reduction, Vec<Swap>) {
    let formula = Formula::new(2, [[1, 2], [-1, -2]]).unwrap();
    let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap();
    let swaps = reduction.encode(&formula.parse_assignment("1 -2").unwrap()).unwrap();
    (reduction, swaps)
}

fn text_of(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn svg(picture: &Picture) -> String {
    text_of(|out| picture.write_svg(out))
}

/// The rows of pixels of a picture's PNG.
pub fn pixels(picture: &Picture) -> Vec<Vec<[u8; 3]>> {
    let mut file = Vec::new();
    picture.write_png(&mut file).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    bytes.as_chunks().0.chunks(width).map(Vec::from).collect()
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn colours_differ_in_shape_as_well_as_hue() {
    let drawn = svg(&picture("1 2 3 4 5 6\n7 8 9 10 11 12"));
    let distinct = |attribute| {
        let polygons = drawn.split("<polygon").skip(1);
        polygons.map(|polygon| between(polygon, attribute, "\"")).collect::<BTreeSet<_>>().len()
    };
    assert_eq!((distinct("points=\""), distinct("fill=\"")), (12, 11));
}

#[test]
fn a_png_puts_each_candy_in_its_place() {
    let rows = pixels(&picture("R .\n. B").cell_size(40));
    let first = |hue: [u8; 3]| {
        let found = rows.iter().enumerate().flat_map(|(y, row)| {
            row.iter()
                .enumerate()
                .filter(move |(_, pixel)| **pixel == hue)
                .map(move |(x, _)| (x, y))
        });
        let (count, x, y) = found.fold((0, 0, 0), |(n, xs, ys), (x, y)| (n + 1, xs + x, ys + y));
        (x / count, y / count)
    };
    let (red, blue) = (first([0xf0, 0x52, 0x4f]), first([0x4d, 0x9b, 0xff]));
    assert_eq!((blue.0 - red.0, blue.1 - red.1), (40, 40));
}

#[test]
fn a_window_crops_and_keeps_the_numbers_of_its_rows() {
    let window = |text: &str| text.parse::<Window>().unwrap();
    let board = || picture("111\n111\n111\n112");
    let drawn = svg(&board().crop(window("3,1,99,18446744073709551615")).unwrap());
    assert_eq!(drawn.matches("<use ").count(), 2);
    assert!(drawn.contains(">3</text>") && !drawn.contains(">0</text>"));
    assert!(board().crop(window("4,0,1,1")).is_err() && board().crop(window("0,0,0,1")).is_err());
}

#[test]
fn every_part_of_a_small_reduction_is_labelled() {
    let (reduction, _) = satisfied();
    let drawn = svg(&labelled(&reduction));
    for label in ["x1", "x2", "¬x1", "¬x2", "lemon drop", "verdict", "clause 1", "clause 2"] {
        assert!(drawn.contains(&format!(">{label}</text>")), "{label}");
    }
    // A variable shares its label with its true wire, and the key names each kind once more.
    let count = |label| drawn.matches(&format!(">{label}</text>")).count();
    assert_eq!(["x1", "tap", "lemon square"].map(count), [2, 5, 1]);
    let around = |name: &str| svg(&labelled(&reduction).around(name).unwrap());
    for landmark in reduction.landmarks() {
        let label = match landmark.label.split_once(" = ") {
            Some((x, rest)) if rest.starts_with("true") => x.to_owned() + &rest[4..],
            Some((x, rest)) => format!("¬{x}{}", &rest[5..]),
            None => landmark.label.clone(),
        };
        assert!(around(&landmark.label).contains(&format!(">{label}</text>")), "{label}");
    }
    assert_eq!(around("wire x2"), around("x2 = true"));
    assert_eq!(around("wire -x2"), around("¬x2"));
    assert_ne!(around("wire x2"), around("x2"));
}

#[test]
fn a_formula_of_twenty_variables_gives_a_picture_of_a_sensible_size() {
    let formula = Formula::random(20, 91, 3, Seed(1)).unwrap();
    let rows = pixels(&labelled(&Reduction::new(&formula, Goal::Satisfy).unwrap()));
    assert!((1000..2500).contains(&rows[0].len()) && (3372..4000).contains(&rows.len()));
    let dim = rows.iter().flatten().filter(|pixel| pixel.iter().all(|&channel| channel < 100));
    assert!(dim.count() > rows.len() * rows[0].len() * 8 / 10);
}

#[test]
fn boards_of_any_proportions_can_be_drawn() {
    for (rows, columns) in [(1, 1), (1, 9000), (9000, 1), (260, 3), (5000, 7)] {
        let drawn = pixels(&Picture::new(BoardFile::new(Board::empty(rows, columns).unwrap())));
        assert!(drawn.len() < 4100 && drawn[0].len() < 4100, "{rows}x{columns}");
    }
    let huge = Picture::new(BoardFile::new(Board::empty(100, 100).unwrap())).cell_size(256);
    assert!(huge.write_png(&mut Vec::new()).unwrap_err().to_string().contains("past the limit"));
}

#[test]
fn text_from_a_file_stays_text() {
    let hostile = "</script><b>&%%data%%";
    let drawn = picture(&format!("# {hostile}\n1 2\n2 1")).title(hostile);
    let page = page(&drawn, Level::new("12".parse::<Board>().unwrap(), Rules::default()), &[]);
    for (text, copies) in [(svg(&drawn), 2), (page, 3)] {
        assert!(!text.contains("</script><b>"));
        assert_eq!(text.matches("&lt;/script&gt;&lt;b&gt;&amp;%%data%%").count(), copies);
    }
}

pub fn page(picture: &Picture, level: Level, swaps: &[Swap]) -> String {
    text_of(|out| picture.write_replay(out, &Recording::new(level, Seed(1), swaps)?))
}

#[test]
fn the_command_picks_a_format_by_name_and_writes_nothing_when_it_fails() {
    let folder = tempfile::tempdir().unwrap();
    let render = |arguments: &str| {
        let mut command = cargo_bin_cmd!("match3");
        command.current_dir(&folder).arg("render").args(arguments.split(' ')).output().unwrap()
    };
    let path = |name| folder.path().join(name);
    fs::write(path("board"), "1 1 2 1").unwrap();
    fs::write(path("legal"), "0,2 0,3").unwrap();
    fs::write(path("illegal"), "0,0 0,1").unwrap();

    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.PNG", b"\x89PNG"), ("a.html", b"<!DOC")] {
        assert!(render(&format!("board --moves legal -o {name}")).status.success());
        assert!(fs::read(path(name)).unwrap().starts_with(start), "{name}");
    }
    assert_eq!(fs::read_to_string(path("a.svg")).unwrap().matches("<use ").count(), 1);
    for (arguments, status, message) in [
        ("board --moves illegal -o b.html", 1, "illegal: swap 1: 0,0 0,1 is illegal"),
        ("board -o b.gif", 2, "give --format"),
        ("board --window 5,5,1,1 -o b.png", 2, "holds no cell"),
        ("board --around x1 -o b.png", 2, "match3 reduce"),
    ] {
        let output = render(arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{arguments}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 6);
}

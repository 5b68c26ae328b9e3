//! Figures for print: the light theme, no labels, and what marks a gadget out.

use std::collections::BTreeSet;

use match3_lab::board::{Board, Cell};
use match3_lab::reduction::{Goal, Reduction};
use match3_lab::render::Theme;
use match3_lab::rules::{Crush, Level, Rules};
use match3_lab::sat::Formula;
use serde_json::Value;

use crate::folder::Folder;
use crate::pictures::{between, labelled, page, picture, pixels, svg};

const FORMULA: &str = include_str!("../../data/formulas/satisfiable.cnf");

fn grey([red, green, blue]: [u8; 3]) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

fn reduction(crush: Crush) -> Reduction {
    Reduction::under(&Formula::parse(FORMULA.as_bytes()).unwrap(), Goal::Satisfy, crush).unwrap()
}

#[test]
fn in_the_light_theme_six_colours_and_the_board_are_seven_distinct_greys() {
    let drawn = picture("1 2 3 4 5 6 .").theme(Theme::Light).without_labels().cell_size(1);
    let mut greys: Vec<_> = pixels(&drawn).concat().into_iter().map(grey).collect();
    greys.sort_unstable();
    assert!(greys.len() == 7 && greys.windows(2).all(|two| two[0] + 20 <= two[1]), "{greys:?}");
}

#[test]
fn without_labels_a_picture_is_its_board_alone() {
    let drawn = labelled(&reduction(Crush::Together)).without_labels().cell_size(2);
    assert!(!svg(&drawn).contains("<text"));
    let rows = pixels(&drawn);
    assert_eq!((rows.len(), rows[0].len()), (2 * 439, 2 * 40));
    let folder = Folder::with(&[("f.cnf", FORMULA)]);
    folder.out("reduce f.cnf -o board.txt");
    let drawn = folder.out("render board.txt --theme light --no-labels");
    assert!(drawn.contains("#ffffff") && !drawn.contains("<text"));
    folder.assert_fails("render board.txt --theme light -o board.html", 2, "are for .svg or .png");
}

/// Filler alternates all the way up a column, and there is as much of it at every step.
#[test]
fn a_gadget_s_own_background_candies_stand_out_as_they_fall() {
    let folder = Folder::with(&[("f.cnf", FORMULA)]);
    for crush in Crush::ALL {
        folder.out(&format!("reduce f.cnf --crush {crush} -o board.txt"));
        folder
            .write("moves", &folder.out(&format!("reduce f.cnf --crush {crush} --assignment=010")));
        let filler = ["", "--moves moves"].map(|moves| {
            folder.out(&format!("render board.txt {moves} --no-labels --cell-size 1 -o b.png"));
            let file = std::io::Cursor::new(folder.bytes("b.png"));
            let mut reader = png::Decoder::new(file).read_info().unwrap();
            let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
            let width = reader.next_frame(&mut bytes).unwrap().width as usize;
            let hues: &[[u8; 3]] = bytes.as_chunks().0;
            assert!(hues.iter().collect::<BTreeSet<_>>().len() >= 10, "{crush}");
            // The lowest two rows are filler.
            let column = |x: usize| {
                let upwards = hues.iter().skip(x).step_by(width).rev();
                let own: Vec<_> = upwards.clone().take(2).collect();
                let filler: Vec<_> = upwards.filter(|hue| own.contains(hue)).collect();
                assert!(filler.windows(2).all(|two| two[0] != two[1]), "{crush}, column {x}");
                filler.len()
            };
            (0..width).map(column).collect::<Vec<_>>()
        });
        assert_eq!(filler[0], filler[1], "{crush}");
    }
}

#[test]
fn a_wire_s_label_points_at_that_wire_s_own_ends() {
    for &crush in Crush::ALL {
        let reduction = reduction(crush);
        let (board, drawn): (Board, _) = (reduction.board(), labelled(&reduction));
        let level = Level::new(board.clone(), Rules::default().with_crush(crush));
        let page = page(&drawn, level, &[]);
        let data: Value =
            serde_json::from_str(between(&page, "application/json\">", "</script>")).unwrap();
        let parts = data["formula"]["parts"].as_array().unwrap().iter();
        let wires: Vec<_> = parts.filter(|part| part["kind"] == "wire").collect();
        assert_eq!(wires.len(), 7);
        for wire in wires {
            let ends: [[usize; 3]; 2] = serde_json::from_value(wire["spans"].clone()).unwrap();
            for [column, top, end] in ends {
                let colour = |row| board.get(Cell::new(row, column)).colour().unwrap().number();
                assert!(colour(top) > 4 && colour(end - 1) > 4 && end - top < 40, "{wire}");
            }
            assert_eq!(ends[1][1] < ends[0][1], crush == Crush::LowestFirst, "{wire}");
            assert!(svg(&drawn).contains(&format!(">{}</text>", wire["label"].as_str().unwrap())));
        }
    }
}

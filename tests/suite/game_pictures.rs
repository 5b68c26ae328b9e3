//! Pictures of the games that are not played on squares, or not by swaps.

use std::io::Cursor;

use crate::folder::Folder;

const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [0xf0, 0x52, 0x4f];
const BLUE: [u8; 3] = [0x4d, 0x9b, 0xff];

/// A PNG with tiles of 64 pixels.
struct Still {
    rows: Vec<Vec<[u8; 3]>>,
    /// The pixel at the top left corner of the board.
    origin: [f64; 2],
}

impl Still {
    /// Draws `board`, before its first move if it is given one.
    fn of(game: &str, board: &str, step: &str) -> Self {
        let folder = Folder::with(&[("board", board), ("moves", step)]);
        let moves = if step.is_empty() { "" } else { "--moves moves --step 0" };
        let command = format!("render board --game {game} --cell-size 64 {moves}");
        let svg = folder.out(&command);
        let mut corner = svg.split_once("viewBox=\"").unwrap().1.split(' ');
        let origin = [(); 2].map(|()| -corner.next().unwrap().parse::<f64>().unwrap());
        folder.out(&format!("{command} -o still.png"));
        let file = Cursor::new(folder.bytes("still.png"));
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { rows: bytes.as_chunks().0.chunks(width).map(Vec::from).collect(), origin }
    }

    /// The pixel that lies so many tiles right of the corner, and below it.
    fn at(&self, x: f64, y: f64) -> [u8; 3] {
        self.rows[(self.origin[1] + 64.0 * y) as usize][(self.origin[0] + 64.0 * x) as usize]
    }
}

#[test]
fn hexagons_have_flat_tops_and_odd_columns_are_lower() {
    let still = Still::of("hex", "1 2\n0 0", "");
    let pitch = 3f64.sqrt() / 2.0;
    for (hue, x, y) in [(RED, pitch / 2.0, 0.5), (BLUE, 1.5 * pitch, 1.0)] {
        for twelfth in 0..12 {
            let (down, right) = f64::from(30 * twelfth).to_radians().sin_cos();
            let is_inside = still.at(x + 0.47 * right, y + 0.47 * down) == hue;
            assert_eq!(is_inside, twelfth % 2 == 0, "{twelfth}");
        }
    }
}

#[test]
fn pieces_of_one_width_that_lie_end_to_end_are_told_apart() {
    let still = Still::of("slide", "2 2 2 2 0 2 2 1 1", "");
    let is_joined = (1..9).map(|edge| [RED, BLUE].contains(&still.at(edge.into(), 0.5)));
    assert!(is_joined.eq([true, false, true, false, false, true, false, false]));
    let folder = Folder::with(&[("board", "2 2 2 0")]);
    folder.assert_fails("render board --game slide", 2, "begins no piece");
}

#[test]
fn an_arrow_follows_a_drag_a_shift_and_a_slide() {
    let still = Still::of("drag", "1 2 3\n4 5 6", "1,0 1,1 0,1 0,2");
    let edges = [(1.1, 1.5), (1.5, 0.9), (2.1, 0.5), (1.1, 0.5), (2.1, 1.5), (2.5, 0.9)];
    assert_eq!(
        edges.map(|(x, y)| still.at(x, y) == WHITE),
        [true, true, true, false, false, false]
    );
    for (game, board, step, ends) in
        [("shift", "1 2 3 1 1", "0,2", [0.5, 2.5]), ("slide", "0 0 0 2 2", "0,3 0,1", [2.0, 4.0])]
    {
        let still = Still::of(game, board, step);
        let [left, right] = ends;
        let places = [left - 0.25, left + 0.25, right - 0.25, right + 0.25];
        assert_eq!(places.map(|x| still.at(x, 0.5) == WHITE), [false, true, true, false], "{game}");
    }
}

#[test]
fn a_shot_with_no_bounce_is_drawn_from_the_launcher_to_its_cell() {
    let board = "1 2 1 2 1\n0 0 0 0\n0 0 0 0 0\n0 0 0 0";
    // In the rules' pixels a tile is 32 wide, and the first row's middle is 14 down.
    let launcher = [2.5, (28.0 * 4.0 + 10.0 + 14.0) / 32.0];
    for column in 0..4 {
        let still = Still::of("bubble", board, &format!("1,{column}"));
        let end = [f64::from(column) + 1.0, 1.5 * 0.875];
        for share in [0.06, 0.5, 0.9] {
            let [x, y] = [0, 1].map(|axis| end[axis] + share * (launcher[axis] - end[axis]));
            assert_eq!(still.at(x, y), WHITE, "{column} {share}");
            assert!(share != 0.5 || still.at(x + 0.3, y) != WHITE);
        }
    }
}

#[test]
fn a_ceiling_is_drawn_over_the_board_and_leaves_the_picture_its_size() {
    let [open, lowered] = ["0 0 0 0 0\n0 0 0 0", "_ _ _ _ _\n_ _ _ _"]
        .map(|foot| Still::of("bubble", &format!("1 2 1 2 1\n0 0 0 0\n{foot}"), ""));
    assert_eq!(open.rows.len(), lowered.rows.len());
    assert_eq!(lowered.origin, [open.origin[0], open.origin[1] + 2.0 * 56.0]);
    assert_eq!(lowered.at(2.5, -1.0), [0x59, 0x61, 0x7a]);
}

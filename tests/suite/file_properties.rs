//! Any board reads back as it was written, and no bytes make a reader panic.

use match3_lab::board::{Board, BoardFile, Colour, Part, Special, Tile, parse_swaps};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::files::{read, written};

/// Boards of `tiles`, some with a first row or column that counts as labels do.
fn boards(tiles: impl Strategy<Value = Tile> + Clone) -> impl Strategy<Value = Board> {
    let sized = move |(rows, columns)| vec(vec(tiles.clone(), columns), rows);
    let counting = || proptest::option::weighted(0.3, 0..2usize);
    ((1..9usize, 1..9usize).prop_flat_map(sized), counting(), counting()).prop_map(
        |(rows, across, down)| {
            let mut board = Board::empty(rows.len(), rows[0].len()).unwrap();
            for cell in board.cells() {
                let across = across.filter(|_| cell.row == 0).map(|start| start + cell.column);
                let down = down.filter(|_| cell.column == 0).map(|start| start + cell.row);
                let label = across.or(down).map(|number| Tile::from_number(number as u16));
                board.set(cell, label.unwrap_or(rows[cell.row][cell.column]));
            }
            board
        },
    )
}

fn part() -> impl Strategy<Value = Tile> {
    let tiles: Board = "~ = =5 & % ! 1m 2hl 3vm *l 1t1 2t99 @3".parse().unwrap();
    select(Vec::from_iter(tiles.cells().map(|cell| tiles.get(cell))))
}

fn any_board() -> impl Strategy<Value = Board> {
    let plain = |highest: u16| (0..=highest).prop_map(Tile::from_number);
    let special = (1..12u16, select(&[Special::StripedRow, Special::StripedColumn, Special::Bomb]))
        .prop_map(|(number, special)| Tile::Special(Colour::new(number).unwrap(), special));
    let colourless = select(vec![Tile::ColourBomb, Part::BLOCKER.into(), Tile::Hole]);
    prop_oneof![
        boards(plain(3)),
        boards(plain(12)),
        boards(plain(u16::MAX)),
        boards(prop_oneof![plain(3), colourless.clone()]),
        boards(prop_oneof![plain(3), special, colourless]),
        boards(prop_oneof![plain(3), part()]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_board_reads_back_the_same_in_any_notation(
        board in any_board(),
        notation in select(&[
            "1 2", "1.2", "1 .", "ABCDEFGH", "A B C D", "Abhv", "A b h v", "abcdef", "Oaikn",
            "🍎🍋❤️👍🏽🇫🇷", "🍎 🍋 é", "# alphabet: Z Y X\nXY", "# alphabet: 0 1 2\n01",
            "# alphabet: 2 0 10\n0 2", "# alphabet: 1 2\n12", "# alphabet: red Ah row\nred", "#A B\n1",
        ]),
    ) {
        let mut file = BoardFile::parse(notation.as_bytes()).unwrap();
        file.board = board.clone();
        let text = written(&file);
        prop_assert_eq!(&read(&text), &board, "{}", text);
        prop_assert_eq!(&read(&serde_json::to_string(&board).unwrap()), &board);
    }

    #[test]
    fn any_frame_that_pandas_saves_reads_back_the_same(
        board in boards((0..12u16).prop_map(Tile::from_number)),
        separator in select(&[",", ";", "\t"]),
    ) {
        let header = (0..board.columns()).map(|column| format!("{separator}{column}"));
        let mut text: String = header.collect();
        for cell in board.cells() {
            if cell.column == 0 {
                text += &format!("\n{}", cell.row);
            }
            text += &format!("{separator}{}", board.get(cell).colour().map_or(0, Colour::number));
        }
        prop_assert_eq!(read(&text), board, "{}", text);
    }

    #[test]
    fn no_bytes_make_a_reader_panic(
        noise in vec(any::<u8>(), 0..40),
        pieces in vec(select(&[
            "0", "1", "2", "12", " ", ",", ";", "\t", "\n", "\n", "\r", "[", "]", "[[", "]]", "{", "}",
            "\"", "'", "#", ".", "-", "e+", "h", "A", "row", "Title", "é", "🍎", "\u{fe0f}", "\\", ":",
            "\"board\":", "\"moves\":", "# shape: 1x1\n", "# shape: 2x2\n", "# shape: 0x0\n",
            "# alphabet: A\n", "# game: drag\n", "# game: bubble\n", "//", "=", "*", "\u{a0}",
        ]), 0..14),
    ) {
        for bytes in [noise, pieces.concat().into_bytes()] {
            if let Err(error) = parse_swaps(&bytes) {
                prop_assert!(error.to_string().starts_with("line "));
            }
            match BoardFile::parse(&bytes) {
                Ok(file) => prop_assert_eq!(read(&written(&file)), file.board),
                Err(error) => prop_assert!(error.to_string().starts_with("line ")),
            }
        }
    }
}

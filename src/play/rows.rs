//! The CSV rows of games and moves. They hold only numbers and words, and a general writer would
//! take a tenth as long as the games.

use super::outcome::{Outcome, Ply};
use crate::board::Board;
use crate::rules::Ending;
use crate::{Seed, truth};

pub(super) const GAME_HEADER: &str = "game,seed,player,ending,won,swaps,score,chains,candies,rounds,deepest,progress,rescues,nodes\n";

/// With `has_paths`, a row lists all the cells of its move, and not only the two ends.
pub(super) fn swap_header(has_paths: bool, has_boards: bool) -> String {
    let board = if has_boards { ",board" } else { "" };
    let path = if has_paths { ",path" } else { "" };
    format!(
        "game,swap,row,column,to_row,to_column,choices,score,chains,candies,rounds,progress,rescued{path}{board}\n"
    )
}

pub(super) fn append_game(
    rows: &mut Vec<u8>,
    game: u64,
    seed: Seed,
    player: &str,
    outcome: &Outcome,
) {
    let &Outcome { ending, swaps, .. } = outcome;
    Row(rows)
        .numbers([game])
        .seed(seed)
        .words([player, ending.name(), truth::spell(ending == Ending::Won)])
        .numbers([swaps])
        .numbers([outcome.net().0])
        .numbers(outcome.counts())
        .end();
}

pub(super) fn append_swap(
    rows: &mut Vec<u8>,
    game: u64,
    ply: &Ply,
    has_paths: bool,
    board: Option<&Board>,
) {
    let &Ply { index, choices, step, effect } = ply;
    let (cells, cascade) = (step.cells(), effect.cascade);
    let row = Row(rows).numbers([game, index]).numbers([cells[0].row, cells[0].column]);
    let row = match cells[1..].last() {
        Some(to) => row.numbers([to.row, to.column]),
        None => row.words(["", ""]),
    }
    .numbers([choices])
    .numbers([effect.net().0])
    .numbers([cascade.chains, cascade.candies, cascade.rounds, effect.progress])
    .words([truth::spell(effect.rescued)]);
    let row = if has_paths { row.words([&format!("\"{step}\"")]) } else { row };
    let quoted = |board| field(&serde_json::json!(board).to_string());
    board.map(quoted).iter().fold(row, |row, board| row.words([board])).end();
}

/// Any text as one field.
pub(super) fn field(text: &str) -> String {
    let is_plain = !text.contains([',', '"', '\r', '\n']);
    if is_plain { text.into() } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

struct Row<'a>(&'a mut Vec<u8>);

impl Row<'_> {
    fn words<const N: usize>(self, words: [&str; N]) -> Self {
        for word in words {
            self.0.extend_from_slice(word.as_bytes());
            self.0.push(b',');
        }
        self
    }

    fn numbers<const N: usize>(self, numbers: [impl itoa::Integer; N]) -> Self {
        numbers
            .into_iter()
            .fold(self, |row, number| row.words([itoa::Buffer::new().format(number)]))
    }

    fn seed(self, seed: Seed) -> Self {
        self.0.extend_from_slice(Seed::MARK.as_bytes());
        self.numbers([seed.0])
    }

    fn end(self) {
        self.0.pop();
        self.0.push(b'\n');
    }
}

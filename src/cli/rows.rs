//! The CSV rows of `play`. They hold only numbers and words, and a general
//! writer would take a tenth as long as the games.

use crate::board::{Board, MoveForm};
use crate::play::{Outcome, Player, Ply};
use crate::rules::{Ending, Level};
use crate::{Seed, truth};

pub(super) const GAME_HEADER: &str = "game,seed,player,ending,won,swaps,score,chains,candies,rounds,deepest,progress,rescues,nodes\n";

pub(super) fn swap_header(level: &Level, has_boards: bool) -> String {
    let board = if has_boards { ",board" } else { "" };
    let path = if has_paths(level) { ",path" } else { "" };
    format!(
        "game,swap,row,column,to_row,to_column,choices,score,chains,candies,rounds,progress,rescued{path}{board}\n"
    )
}

/// Whether a move's two ends leave it untold, so that its row also lists all its cells.
fn has_paths(level: &Level) -> bool {
    level.rules.game.profile().form == MoveForm::Path
}

pub(super) fn append_game(
    rows: &mut Vec<u8>,
    game: u64,
    seed: Seed,
    player: Player,
    outcome: &Outcome,
) {
    let &Outcome {
        ending, swaps, chains, candies, rounds, deepest, progress, rescues, nodes, ..
    } = outcome;
    Row(rows)
        .numbers([game, seed.0])
        .words([player.name(), ending.name(), truth::spell(ending == Ending::Won)])
        .numbers([swaps])
        .numbers([outcome.score.less(outcome.penalty).0])
        .numbers([chains, candies, rounds, deepest, progress, rescues, nodes])
        .end();
}

pub(super) fn append_swap(
    rows: &mut Vec<u8>,
    game: u64,
    ply: &Ply,
    level: &Level,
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
    let row = if has_paths(level) { row.words([&format!("\"{step}\"")]) } else { row };
    let quoted =
        |board| format!("\"{}\"", serde_json::json!(board).to_string().replace('"', "\"\""));
    board.map(quoted).iter().fold(row, |row, board| row.words([board])).end();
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

    fn end(self) {
        self.0.pop();
        self.0.push(b'\n');
    }
}

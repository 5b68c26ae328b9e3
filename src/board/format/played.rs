//! The moves of one game, from the rows that `match3 play --per-swap` writes.

use std::io::Read;

use serde::Deserialize;

use super::text::content_lines;
use crate::board::{Cell, Move, MoveForm};
use crate::{Error, Result, files};

#[derive(Deserialize)]
struct Row {
    game: u64,
    swap: usize,
    row: usize,
    column: usize,
    #[serde(deserialize_with = "csv::invalid_option")]
    to_row: Option<usize>,
    #[serde(deserialize_with = "csv::invalid_option")]
    to_column: Option<usize>,
    /// Only a drag's rows have it.
    path: Option<String>,
}

/// What parts the columns, if `text` starts with their names.
pub(super) fn delimiter(text: &str) -> Option<u8> {
    let header = content_lines(text).next().filter(|line| !line.starts_with('{'))?;
    let is_table = ["game", "swap", "to_row"].iter().all(|name| header.contains(name));
    header.bytes().find(|byte| b",;\t".contains(byte)).filter(|_| is_table)
}

/// The table may be far larger than the memory, so it is read a row at a time.
pub(super) fn moves_of_game(
    table: &mut dyn Read,
    delimiter: u8,
    form: MoveForm,
    game: u64,
) -> Result<Vec<Move>> {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader =
        reader.delimiter(delimiter).trim(csv::Trim::All).from_reader(files::stream_text(table));
    let mut moves = Vec::new();
    for row in reader.deserialize::<Row>() {
        let row =
            row.map_err(|error| Error::from(error).at("expected the rows as `play` wrote them"))?;
        if row.game != game {
            continue;
        }
        let fault = |reason| Error::input(format!("game {game}, swap {}: {reason}", row.swap));
        if row.swap != moves.len() {
            return Err(fault(format!(
                "expected swap {}, so rows are missing or out of order",
                moves.len()
            )));
        }
        let ends = [Some((row.row, row.column)), row.to_row.zip(row.to_column)];
        let cells = match row.path.as_ref().filter(|_| form == MoveForm::Path) {
            Some(path) => path.split(' ').map(str::parse).collect::<Result<_>>(),
            None => Ok(Vec::from_iter(
                ends.into_iter().flatten().map(|(row, column)| Cell::new(row, column)),
            )),
        };
        let step = form.through(&cells.map_err(|error| fault(error.to_string()))?);
        let step = step.filter(|_| form != MoveForm::Path || row.path.is_some());
        moves.push(step.ok_or_else(|| fault(format!("expected a move of the form {form}")))?);
    }
    if moves.is_empty() {
        return Err(Error::input(format!("there is no move of game {game}")));
    }
    Ok(moves)
}

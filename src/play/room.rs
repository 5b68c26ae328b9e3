//! Refusing a board of bubbles that was saved without the empty rows under it.

use crate::board::Cell;
use crate::engine::Session;
use crate::rules::{Ending, Level, Spawner, Start, Variant};
use crate::{Error, Limits, Result, Seed};

/// Fails if, for some colour that the first shot can have, every shot loses by sticking under the
/// board. Whole games would then measure no player.
pub(crate) fn require_room(level: &Level) -> Result<()> {
    let Start::Board(board) = &level.start else { return Ok(()) };
    if level.rules.game != Variant::Bubble || level.resumed.gauges.shots.is_some() {
        return Ok(());
    }
    let colours = match &level.rules.spawner {
        Spawner::Streams(streams) => streams.iter().flatten().take(1).copied().collect(),
        _ => board.colours(),
    };
    for colour in colours {
        let rules = level.rules.clone().with_spawner(Spawner::Streams(vec![vec![colour]]));
        let session = Session::start(Level::new(board.clone(), rules), Seed(0), Limits::none())?;
        let loses = |step| {
            let mut next = session.clone();
            Cell::try_from(step).is_ok_and(|cell| !board.contains(cell))
                && next.play(step).is_ok()
                && next.ending() == Some(Ending::Lost)
        };
        let shots = session.moves();
        if !shots.is_empty() && shots.iter().all(loses) {
            return Err(Error::input(format!(
                "the board has no room, so a first shot of colour {colour} loses wherever it goes: \
                 add empty rows with --rows, as in --rows {}",
                board.rows() + 2
            )));
        }
    }
    Ok(())
}

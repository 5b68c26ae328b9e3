//! What `render` and `serve` know of a board besides its game.

use std::path::Path;

use super::setup;
use crate::board::BoardFile;
use crate::reduction::Reduction;
use crate::rules::Settings;
use crate::{Error, Result, console, files};

/// A board file, the settings that go with it, and the formula that it was made from.
pub(super) fn read(
    board: Option<&Path>,
    settings: Settings,
) -> Result<(BoardFile, Settings, Option<Reduction>)> {
    let blame = |error: Error| board.into_iter().fold(error, Error::in_file);
    let file = setup::read_board(board, &settings)?;
    let settings = settings.following(&file).map_err(blame)?;
    // An edited reduction board is still worth seeing, but its labels might lie.
    let reduction = Reduction::from_board_file(&file).unwrap_or_else(|error| {
        console::tell(format_args!("warning: no labels: {}", blame(error)));
        None
    });
    if let Some(reduction) = &reduction {
        reduction.require_crush(settings.parsed("crush")?).map_err(blame)?;
    }
    Ok((file, settings, reduction))
}

/// A level's `name`, or else that of the file.
pub(super) fn title(name: Option<String>, file: Option<&Path>) -> Option<String> {
    name.or(file.and_then(Path::file_name).map(|it| files::display_name(it.as_ref())))
}

//! The rules that a board carries with it: its game, and how its runs are crushed.

use std::fmt::Display;
use std::io::Write;
use std::str::FromStr;

use serde::Serialize;

use super::{Crush, Rules, Settings, Variant};
use crate::board::{Board, BoardFile};
use crate::{Error, Result};

/// Those of a board's rules that do not go without saying. In a file they are lines such as
/// `# game: hex`, and in a report that holds a board they are fields.
#[derive(Clone, Default, Serialize)]
pub(crate) struct StatedRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crush: Option<String>,
}

impl StatedRules {
    pub(crate) fn of(rules: &Rules) -> Self {
        Self {
            game: (rules.game != Variant::Swap).then(|| rules.game.to_string()),
            crush: (rules.crush != Crush::Together).then(|| rules.crush.to_string()),
        }
    }

    /// Makes a board file state these rules, and no others.
    pub(crate) fn put_on(&self, file: &mut BoardFile) {
        state::<Variant>(file, "game", self.game.as_deref());
        state::<Crush>(file, "crush", self.crush.as_deref());
    }

    /// Prints the lines by which the board that follows states these rules.
    pub(crate) fn print(&self, out: &mut dyn Write) -> Result<()> {
        let mut file = BoardFile::new(Board::empty(1, 1)?);
        self.put_on(&mut file);
        Ok(file.comments().iter().try_for_each(|comment| writeln!(out, "# {comment}"))?)
    }
}

fn state<T: FromStr>(file: &mut BoardFile, key: &str, value: Option<&str>) {
    match value {
        Some(value) => file.set_vital_metadata(key, value),
        // A line that names no rule is the user's own remark.
        None if file.metadata::<T>(key).is_ok() => file.remove_metadata(key),
        None => {}
    }
}

impl Settings {
    /// Lays the rules that a board file states over these settings, unless flags overrule them.
    pub(crate) fn following(self, file: &BoardFile, warn: &mut dyn FnMut(Error)) -> Result<Self> {
        follow_line::<Crush>(file, follow_line::<Variant>(file, self, "game", warn)?, "crush", warn)
    }
}

fn follow_line<T>(
    file: &BoardFile,
    settings: Settings,
    key: &'static str,
    warn: &mut dyn FnMut(Error),
) -> Result<Settings>
where
    T: FromStr<Err = Error> + Display + PartialEq,
{
    if settings.is_flag(key) {
        return Ok(settings);
    }
    let stated = match file.metadata::<T>(key) {
        // In format 1 the key was free for any use.
        Err(error) if !file.is_format_2() => {
            warn(Error::input(format_args!("{error}, so it is taken for a comment")));
            None
        }
        stated => stated?,
    };
    match (stated, settings.parsed::<T>(key)?) {
        (Some(own), Some(other)) if own != other => Err(Error::input(format!(
            "the board is for {own}, but the level for {other}: choose with --{key}"
        ))),
        (Some(own), _) => settings.with(key, own),
        (None, _) => Ok(settings),
    }
}

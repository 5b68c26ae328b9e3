//! The rules that a board carries with it: its game, how its runs are crushed, and its own parts.

use std::fmt::Display;
use std::io::Write;
use std::str::FromStr;

use serde::Serialize;

use super::{Crush, Rules, Settings, Variant};
use crate::board::{Board, BoardFile, PartTable};
use crate::{Error, Result};

/// Those of a board's rules that do not go without saying. In a file they are lines such as
/// `# game: hex`, and in a report that holds a board they are fields.
#[derive(Clone, Default, Serialize)]
pub(crate) struct StatedRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crush: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<PartTable>,
}

impl StatedRules {
    pub(crate) fn of(rules: &Rules) -> Self {
        Self {
            game: (rules.game != Variant::Swap).then(|| rules.game.to_string()),
            crush: (rules.crush != Crush::Together).then(|| rules.crush.to_string()),
            parts: (!rules.parts.own().is_empty()).then(|| rules.parts.clone()),
        }
    }

    /// Makes a board file state these rules, and no others.
    pub(crate) fn put_on(&self, file: &mut BoardFile) {
        if self.game.is_some() || self.crush.is_some() {
            file.set_format_2();
        }
        state::<Variant>(file, self.game.as_deref());
        state::<Crush>(file, self.crush.as_deref());
        self.parts.iter().for_each(|parts| file.set_vital_metadata("parts", parts));
    }

    /// Prints the lines by which the board that follows states these rules.
    pub(crate) fn print(&self, out: &mut dyn Write) -> Result<()> {
        let mut file = BoardFile::new(Board::empty(1, 1)?);
        self.put_on(&mut file);
        Ok(file.comments().iter().try_for_each(|comment| writeln!(out, "# {comment}"))?)
    }
}

fn state<T: Choice>(file: &mut BoardFile, value: Option<&str>) {
    match (value, T::stated_by(file)) {
        (Some(value), _) => file.set_metadata(T::KEY, value),
        // A line that names no rule is the user's own remark, and must not pass for a misspelling.
        (None, Ok(None)) => {}
        (None, Err(_)) if file.values(T::KEY).count() == 1 => {
            file.add_metadata(T::KEY, T::CHOICES[0])
        }
        (None, _) => file.remove_metadata(T::KEY),
    }
}

/// A rule that a board file can name.
pub(crate) trait Choice: FromStr<Err = Error> + Display + PartialEq {
    const KEY: &str;
    /// The default comes first.
    const CHOICES: &[&str];
    /// What else people call a choice.
    const OTHER_NAMES: &[&str];

    /// What the file's line names, unless it is a remark. Fails if it is nearly a name.
    fn stated_by(file: &BoardFile) -> Result<Option<Self>> {
        let key = Self::KEY;
        let mut named = file.values(key).filter_map(|value| value.parse().ok());
        if let Some(first) = named.next() {
            return match named.all(|other| other == first) {
                true => Ok(Some(first)),
                false => Err(Error::input(format!("two `# {key}:` lines disagree"))),
            };
        }
        // Format 2 gave the key its meaning, so there a bare name may be one that is yet to come.
        // A saved game has kept its first board's remarks.
        let is_strict = file.is_format_2() && file.values("resume").next().is_none();
        let is_bare_name =
            |value: &str| is_strict && value.chars().all(|mark| mark.is_lowercase() || mark == '-');
        let is_meant = |value: &&str| {
            is_bare_name(value) || is_near(value, &[Self::CHOICES, Self::OTHER_NAMES].concat())
        };
        file.values(key).find(is_meant).map_or(Ok(None), |value| {
            Err(Error::input(format!(
                "the line `# {key}:` has a bad value, {value:.40?}: write one of {}, or give --{key}",
                Self::CHOICES.join(", ")
            )))
        })
    }
}

impl Choice for Variant {
    const KEY: &str = "game";
    const OTHER_NAMES: &[&str] = &["samegame", "frozen bubble", "puzzle & dragons", "hexagonal"];
    const CHOICES: &[&str] = Self::NAMES;
}

impl Choice for Crush {
    const KEY: &str = "crush";
    const OTHER_NAMES: &[&str] = &["lowest", "highest-first"];
    const CHOICES: &[&str] = Self::NAMES;
}

/// Whether `value` is one of the `names` misspelt, or starts with one that is not the default.
fn is_near(value: &str, names: &[&str]) -> bool {
    let value = value.chars().take(40).collect::<String>().to_lowercase();
    let is_misspelt = |name: &&str| strsim::osa_distance(&value, name) <= (name.len() / 4).max(1);
    let is_first_word = |name: &&str| {
        value.strip_prefix(name).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    names.iter().any(is_misspelt) || names[1..].iter().any(is_first_word)
}

impl Settings {
    /// Lays the rules that a board file states over these settings, unless flags overrule them.
    pub(crate) fn following(self, file: &BoardFile) -> Result<Self> {
        let settings = self.following_line::<Variant>(file)?.following_line::<Crush>(file)?;
        match file.parts()? {
            Some(own) if !settings.has("parts") => settings.with("parts", own),
            Some(own) if own != settings.parts()? => {
                Err(Error::input("the board's `# parts:` line is not the level's `parts`"))
            }
            _ => Ok(settings),
        }
    }

    fn following_line<T: Choice>(self, file: &BoardFile) -> Result<Self> {
        let key = T::KEY;
        if self.is_flag(key) {
            return Ok(self);
        }
        match (T::stated_by(file)?, self.parsed::<T>(key)?) {
            (Some(own), Some(other)) if own != other => Err(Error::input(format!(
                "the board is for {own}, but the level for {other}: choose with --{key}"
            ))),
            (Some(own), _) => self.with(key, own),
            (None, _) => Ok(self),
        }
    }
}

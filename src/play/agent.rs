//! A built-in player as users name one: with learned values and a skill.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use super::built_in;
use super::player::{self, Player};
use super::policy::{Decision, Policy};
use super::skill::Skill;
use crate::board::Move;
use crate::engine::Playable;
use crate::learn::Values;
use crate::{Error, Result};

/// A [`Player`], with the [`Values`] that an expert plays by, and a [`Skill`].
///
/// It parses from what `--player` takes, and that reads any file of values.
///
/// ```
/// use match3_lab::play::Agent;
///
/// let agent: Agent = "Beam:skill=0.5,depth=3,width=20".parse()?;
/// assert_eq!(agent.to_string(), "beam:width=20,skill=0.5");
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Agent {
    player: Player,
    /// With the name of their file.
    values: Option<(String, Values)>,
    skill: Skill,
}

impl Agent {
    /// The expert that plays by these values, and tries about so many `nodes` for each move.
    pub fn expert(values: Values, nodes: u64) -> Self {
        Self { values: Some(("learned".into(), values)), ..Player::Expert { nodes }.into() }
    }

    /// The player that `text` names, with the `further` settings that are given. None may be given
    /// twice.
    pub(crate) fn parse(text: &str, further: &[(&str, Option<String>)]) -> Result<Self> {
        let (name, mut settings) = player::split(text)?;
        settings.extend(further.iter().filter_map(|(key, value)| Some((*key, value.as_deref()?))));
        let mut agent = Self::from(Player::named(name)?);
        for (place, &(key, value)) in settings.iter().enumerate() {
            if settings[..place].iter().any(|&(earlier, _)| earlier == key) {
                return Err(Error::input(format!("the player's {key} is given twice")));
            }
            match (key, agent.player) {
                ("skill", _) => agent.skill = value.parse()?,
                ("values", Player::Expert { .. }) => {
                    agent.values = Some((value.into(), Values::read(value)?));
                }
                ("values", other) => {
                    let name = other.name();
                    return Err(Error::input(format!("values is not for {name}, only for expert")));
                }
                _ => agent.player = agent.player.with(key, value)?,
            }
        }
        Ok(agent)
    }

    /// Its kind, with the settings that are numbers.
    pub fn player(&self) -> Player {
        self.player
    }

    /// The same player at another skill.
    pub(crate) fn with_skill(&self, skill: Skill) -> Self {
        Self { skill, ..self.clone() }
    }

    pub(crate) fn values(&self) -> Option<&Values> {
        self.values.as_ref().map(|(_, values)| values)
    }

    pub(crate) fn values_file(&self) -> Option<&Path> {
        self.values.as_ref().map(|(file, _)| Path::new(file))
    }

    /// Fails if its values were learned for another game than that of `position`.
    pub fn require_fit<G: Playable>(&self, game: &G, position: &G::Position) -> Result<()> {
        let Some((file, values)) = &self.values else { return Ok(()) };
        values.require_fit(game, position).map_err(|error| error.in_file(Path::new(file)))
    }
}

impl From<Player> for Agent {
    fn from(player: Player) -> Self {
        Self { player, values: None, skill: Skill::FULL }
    }
}

impl<G: Playable> Policy<G> for Agent {
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move> {
        self.require_fit(decision.game(), decision.session.position())?;
        self.skill.choose(decision, |it| built_in::choose(self.player, self.values(), it))
    }

    fn name(&self) -> &str {
        self.player.name()
    }

    fn settings(&self) -> Vec<String> {
        let values = self.values.iter().map(|(file, _)| format!("values={file}"));
        self.player
            .changed_settings()
            .into_iter()
            .chain(values)
            .chain(self.skill.setting())
            .collect()
    }

    fn remark(&self) -> Option<&str> {
        Policy::<G>::remark(&self.player).filter(|_| self.values.is_none())
    }

    fn built_in(&self) -> Option<Player> {
        (self.skill == Skill::FULL).then_some(self.player)
    }
}

impl Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&player::join(self.player.name(), &<Self as Policy>::settings(self)))
    }
}

impl FromStr for Agent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &[])
    }
}

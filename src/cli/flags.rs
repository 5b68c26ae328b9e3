//! The flags that choose a game and its player.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;

use super::option_flags::{OptionFlags, RuleOptions};
use crate::play::Agent;
use crate::rules::Settings;
use crate::{Result, Seed};

/// The flags of every command that plays from a first position.
#[derive(clap::Args)]
pub(super) struct GameFlags {
    /// Let the board's runs go and its candies fall before play, for no score
    #[arg(long)]
    pub(super) settle_first: bool,
    /// The seed of all that is random [default: a resumed game's own, or 0]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<Seed>,
    /// Take game N of a run of `play` with this --seed, and its moves from a --per-swap file
    #[arg(long, value_name = "N")]
    pub(super) game_number: Option<u64>,
    /// A TOML level file; the flags below override its keys
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    pub(super) level: Option<PathBuf>,
    #[command(flatten)]
    options: OptionFlags<RuleOptions>,
}

impl GameFlags {
    pub(super) fn settings(&self) -> Result<Settings> {
        self.options.apply(level_file(self.level.as_deref())?)
    }
}

pub(super) fn level_file(path: Option<&Path>) -> Result<Settings> {
    path.map_or_else(|| Ok(Settings::default()), Settings::read)
}

#[derive(clap::Args, Debug)]
pub(super) struct PlayerFlags {
    /// Who plays: random, highest, lowest, greedy, beam, tree, expert or clairvoyant. Settings may
    /// follow, as in beam:width=20,depth=6, or be given by the flags below
    #[arg(long, default_value = "random")]
    player: String,
    /// The swaps that a player looks ahead [default: 3 for beam and tree, 6 for clairvoyant]
    #[arg(long, value_name = "K")]
    depth: Option<String>,
    /// The positions that a player keeps after each swap [default: 10 for beam, 30 for clairvoyant]
    #[arg(long, value_name = "W")]
    width: Option<String>,
    /// The lines that tree plays out for each choice [default: 200]
    #[arg(long, value_name = "N")]
    iterations: Option<String>,
    /// About how many swaps the expert tries for each choice [default: 1500]
    #[arg(long, value_name = "N")]
    nodes: Option<String>,
    /// What the expert plays by, from `match3 train`
    #[arg(long, value_name = "FILE")]
    values: Option<String>,
    /// The chance that a move is the player's own, rather than a random one [default: 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    skill: Option<String>,
}

impl PlayerFlags {
    pub(super) fn agent(self) -> Result<Agent> {
        let Self { player, depth, width, iterations, nodes, values, skill } = self;
        let keys = ["depth", "width", "iterations", "nodes", "values", "skill"];
        let given = [depth, width, iterations, nodes, values, skill];
        Agent::parse(&player, &keys.into_iter().zip(given).collect::<Vec<_>>())
    }
}

pub(super) fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

//! The flags that choose a game and its player.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;

use super::option_flags::{OptionFlags, RuleOptions};
use crate::play::{Agent, Player};
use crate::rules::Settings;
use crate::{Result, Seed};

/// The flags of every command that plays from a first position.
#[derive(clap::Args)]
pub(super) struct GameFlags {
    /// Let the board's runs go and its candies fall before play, for no score
    #[arg(long)]
    pub(super) settle_first: bool,
    /// The seed of all that is random [default: that of the moves or a resumed game, or 0]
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

    /// The settings of a command that has `--swaps`.
    pub(super) fn settings_with(&self, swaps: Option<i64>) -> Result<Settings> {
        swaps.into_iter().try_fold(self.settings()?, |settings, it| settings.with("swaps", it))
    }

    /// The seed of the one game that is asked for, if any is.
    pub(super) fn asked_seed(&self) -> Option<Seed> {
        self.game_number.map(|number| self.seed.unwrap_or_default().child(number)).or(self.seed)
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

/// Who gives a hint.
#[derive(clap::Args)]
pub(super) struct AdviserFlags {
    /// Ask a beam search that looks so many moves ahead [default: 3, in a game with no chance]
    #[arg(long, value_name = "K", value_parser = positive())]
    depth: Option<usize>,
    /// Ask a beam search that keeps so many positions [default: 1000, in a game with no chance]
    #[arg(long, value_name = "W", value_parser = positive())]
    width: Option<usize>,
    /// Ask the expert, which tries about so many moves [default: 20000, in a game of chance]
    #[arg(long, value_name = "N", value_parser = positive(), conflicts_with_all = ["depth", "width"])]
    nodes: Option<usize>,
    /// Ask the expert, which plays by these values from `match3 train`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["depth", "width"])]
    values: Option<String>,
}

impl AdviserFlags {
    pub(super) fn agent(&self, has_chance: bool) -> Result<Agent> {
        let asks_beam = self.depth.is_some() || self.width.is_some();
        if self.nodes.is_some() || self.values.is_some() || (has_chance && !asks_beam) {
            let nodes = self.nodes.unwrap_or(20_000).to_string();
            return Agent::parse(
                "expert",
                &[("nodes", Some(nodes)), ("values", self.values.clone())],
            );
        }
        let (width, depth) = (self.width.unwrap_or(1000), self.depth.unwrap_or(Player::DEPTH));
        Ok(Player::Beam { width, depth }.into())
    }
}

pub(super) fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

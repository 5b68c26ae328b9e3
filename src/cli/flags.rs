//! The flags that choose a game and its player.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;

use super::option_flags::{OptionFlags, RuleOptions};
use crate::play::Player;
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
    /// Who plays: random, highest, lowest, greedy, beam or tree
    #[arg(long, default_value = "random")]
    player: Player,
    /// The swaps that the beam and tree players look ahead [default: 3]
    #[arg(long, value_name = "K", value_parser = positive())]
    depth: Option<usize>,
    /// The positions that the beam player keeps after each swap [default: 10]
    #[arg(long, value_name = "W", value_parser = positive())]
    width: Option<usize>,
    /// The lines that the tree player plays out for each choice [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
}

impl PlayerFlags {
    pub(super) fn player(&self) -> Result<Player> {
        self.player.with(self.depth, self.width, self.iterations)
    }
}

pub(super) fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

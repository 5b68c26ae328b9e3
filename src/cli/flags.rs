//! The flags that choose a game's rules.

use std::mem;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;

use crate::board::{Board, BoardFile};
use crate::game::{Game, Position};
use crate::play::Player;
use crate::rules::{Level, Settings, Start};
use crate::{Result, Seed, console};

/// Each flag sets the level key of its name, over the level file if there is one.
#[derive(clap::Args, Debug)]
pub(super) struct RuleFlags {
    /// A TOML level file; the flags below override its keys
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    level: Option<PathBuf>,
    /// What a cascade is worth [default: chains]
    #[arg(long, help_heading = "Rules", value_parser = ["chains", "candies", "run-length", "combo"])]
    scoring: Option<String>,
    /// Combo scoring gives a candy V x 2^(k-1) in round k [default: 1]
    #[arg(long, value_name = "V", help_heading = "Rules")]
    base: Option<i64>,
    /// Where new candies come from [default: none]
    #[arg(long, help_heading = "Rules")]
    #[arg(value_parser = ["none", "uniform", "throttled", "weighted", "streams"])]
    refill: Option<String>,
    /// New candies have the colours 1 to N [default: the board's highest, or 6]
    #[arg(long, alias = "colors", value_name = "N", help_heading = "Rules")]
    colours: Option<i64>,
    /// Refill with a weight for each colour: 2,1,1,0.5
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    weights: Option<Vec<f64>>,
    /// Refill each column from its own list of colours: 1,2,3/2,2/4
    #[arg(long, value_name = "LISTS", value_delimiter = '/', value_parser = parse_stream)]
    #[arg(help_heading = "Rules")]
    streams: Option<Vec<toml::Value>>,
    /// Long and crossing runs make special candies
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", help_heading = "Rules")]
    specials: Option<bool>,
    /// How to keep enough legal swaps on the board [default: none]
    #[arg(long, help_heading = "Rules", value_parser = ["none", "bias", "shuffle"])]
    watchdog: Option<String>,
    /// The legal swaps that the watchdog keeps [default: 3]
    #[arg(long, value_name = "N", help_heading = "Rules")]
    min_swaps: Option<i64>,
    /// Under a random refill, a cascade of more rounds ends the game [default: 10000]
    #[arg(long, value_name = "N", help_heading = "Rules")]
    max_rounds: Option<i64>,
    /// What wins: "500 points", "20 of colour 3", "blockers" or "none"
    #[arg(long, help_heading = "Rules")]
    goal: Option<String>,
}

impl RuleFlags {
    pub(super) fn has_level(&self) -> bool {
        self.level.is_some()
    }

    pub(super) fn settings(&self) -> Result<Settings> {
        let mut settings = self.level.as_deref().map_or(Ok(Settings::default()), Settings::read)?;
        settings.set("scoring", self.scoring.as_deref());
        if self.base.is_some() && self.scoring.as_ref().is_some_and(|name| name != "combo") {
            console::tell("warning: --base has no effect, as only combo scoring has a base");
        } else {
            settings.set("base", self.base);
        }
        settings.set("refill", self.refill.as_deref());
        settings.set("colours", self.colours);
        settings.set("weights", self.weights.clone());
        settings.set("streams", self.streams.clone());
        settings.set("specials", self.specials);
        settings.set("watchdog", self.watchdog.as_deref());
        settings.set("min-swaps", self.min_swaps);
        settings.set("max-rounds", self.max_rounds);
        settings.set("goal", self.goal.as_deref());
        Ok(settings)
    }
}

/// The flags of every command that plays from a first position.
#[derive(clap::Args, Debug)]
pub(super) struct GameFlags {
    /// Let the board's runs go and its candies fall before play, for no score
    #[arg(long)]
    pub(super) settle_first: bool,
    /// The seed of all that is random
    #[arg(long, value_name = "N", default_value_t)]
    pub(super) seed: Seed,
    #[command(flatten)]
    pub(super) rules: RuleFlags,
}

/// A level, and the file that its board came from.
pub(super) struct Setup {
    pub(super) level: Level,
    /// Spells boards as the user's file did. Its own board has moved to the level.
    pub(super) file: BoardFile,
    pub(super) origin: Origin,
}

/// The board file or level file that is to blame if a game cannot start.
pub(super) struct Origin(Option<PathBuf>);

impl Origin {
    pub(super) fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match &self.0 {
            Some(path) => error.in_file(path),
            None => error,
        })
    }
}

impl GameFlags {
    pub(super) fn setup(&self, board: Option<&Path>, settings: &Settings) -> Result<Setup> {
        let stand_in = || Board::empty(1, 1);
        let mut file = board.map_or_else(|| stand_in().map(BoardFile::new), BoardFile::read)?;
        let given = board.and(Some(mem::replace(&mut file.board, stand_in()?)));
        let level = self.with_start(settings.level(given)?);
        let origin = Origin(board.or(self.rules.level.as_deref()).map(Into::into));
        Ok(Setup { level, file, origin })
    }

    /// The level that the flags describe. A `board` takes the place of the level file's own, and
    /// with neither the start is random.
    pub(super) fn level(&self, board: Option<Board>) -> Result<Level> {
        Ok(self.with_start(self.rules.settings()?.level(board)?))
    }

    fn with_start(&self, level: Level) -> Level {
        match level.start {
            Start::Board(board) if self.settle_first => {
                Level { start: Start::Settled(board), ..level }
            }
            _ => level,
        }
    }
}

pub(super) fn warn_of_shuffle(game: &Game, start: &Position) {
    if matches!(&game.level().start, Start::Board(given) if *given != start.board()) {
        console::tell("warning: the watchdog shuffled the board before the first swap");
    }
}

/// The size of a random board.
#[derive(clap::Args, Debug)]
pub(super) struct SizeFlags {
    /// The rows of a random board [default: 8]
    #[arg(long, value_name = "N")]
    rows: Option<i64>,
    /// The columns of a random board [default: 8]
    #[arg(long, value_name = "N")]
    columns: Option<i64>,
}

impl SizeFlags {
    pub(super) fn apply(&self, settings: &mut Settings) {
        settings.set("rows", self.rows);
        settings.set("columns", self.columns);
    }
}

#[derive(clap::Args, Debug)]
pub(super) struct PlayerFlags {
    /// Who plays: random, highest, lowest, greedy, beam or tree
    #[arg(long, default_value = "random")]
    player: Player,
    /// The swaps that the beam and tree players look ahead
    #[arg(long, value_name = "K", default_value_t = Player::DEPTH, value_parser = positive())]
    depth: usize,
    /// The positions that the beam player keeps after each swap
    #[arg(long, value_name = "W", default_value_t = Player::WIDTH, value_parser = positive())]
    width: usize,
    /// The lines that the tree player plays out for each choice
    #[arg(long, value_name = "N", default_value_t = Player::ITERATIONS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    iterations: u64,
}

impl PlayerFlags {
    pub(super) fn player(&self) -> Player {
        let Self { player, depth, width, iterations } = *self;
        match player {
            Player::Beam { .. } => Player::Beam { width, depth },
            Player::Tree { .. } => Player::Tree { iterations, depth },
            simple => simple,
        }
    }
}

pub(super) fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn parse_stream(text: &str) -> Result<toml::Value, &'static str> {
    let numbers = text.split(',').map(str::trim).filter(|number| !number.is_empty());
    let colours: Result<Vec<i64>, _> = numbers.map(str::parse).collect();
    colours.map(Into::into).map_err(|_| "expected colour numbers, such as 1,2,3/2,2/4")
}

//! `match3 generate`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::level_file;
use super::option_flags::{DealOptions, OptionFlags};
use crate::board::{Board, BoardFile};
use crate::engine::{self, RandomBoard};
use crate::rules::StatedRules;
use crate::rules::{Deal, Rules, Start, Variant};
use crate::{Error, Limits, Result, Seed, console, files, render};

/// Make random boards with no run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 generate --rows 9 --columns 9 --min-swaps 5 --seed 7")]
pub(super) struct Generate {
    /// Take the game, size, colours and layout from a level file
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// The least number of legal moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_swaps: usize,
    /// How many boards to make, with seeds that count up from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The seed
    #[arg(long, value_name = "N", default_value_t)]
    seed: Seed,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write one line of JSON for each board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionFlags<DealOptions>,
}

#[derive(Serialize)]
struct Report<'a> {
    board: &'a Board,
    #[serde(serialize_with = "Seed::serialize_exactly")]
    seed: Seed,
    uniform: bool,
    #[serde(flatten)]
    stated: StatedRules,
}

impl Generate {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        files::require_apart(&[self.output.as_deref()], &[self.level.as_deref()])?;
        let level = self.options.apply(level_file(self.level.as_deref())?)?.level()?;
        let Start::Random(deal) = level.start else {
            return Err(Error::input(
                "the level has a fixed `board`: a random one needs a `layout`",
            ));
        };
        let deal = deal.with_min_swaps(self.min_swaps);
        match &self.output {
            Some(path) => files::write(path, |file| self.write(&level.rules, &deal, file)),
            None => self.write(&level.rules, &deal, out),
        }
    }

    fn write(&self, rules: &Rules, deal: &Deal, out: &mut dyn Write) -> Result<()> {
        let mut all_uniform = true;
        for index in 0..self.count {
            let seed = Seed(self.seed.0.wrapping_add(index));
            let RandomBoard { board, is_uniform } =
                engine::deal(rules, deal, seed.for_board(), Limits::none())?;
            all_uniform &= is_uniform;
            if self.json {
                console::print_json(
                    out,
                    &Report {
                        board: &board,
                        seed,
                        uniform: is_uniform,
                        stated: StatedRules::of(rules),
                    },
                )?;
                continue;
            }
            if index > 0 {
                writeln!(out)?;
            }
            StatedRules::of(rules).print(out)?;
            writeln!(out, "# seed: {seed}")?;
            if self.count > 1 {
                // Even with its blank lines lost, the file must not read as one tall board.
                writeln!(out, "# shape: {}x{}", board.rows(), board.columns())?;
            }
            let file = BoardFile::new(board);
            match self.output {
                Some(_) => file.write_to(out)?,
                None => render::print_board(out, &file, &[])?,
            }
        }
        // Slide has no uniform boards to fall short of.
        if !all_uniform && rules.game != Variant::Slide {
            console::tell(
                "warning: such boards are too rare to draw uniformly, so they were built",
            );
        }
        Ok(())
    }
}

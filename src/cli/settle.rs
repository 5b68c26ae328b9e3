//! `match3 settle`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::board::Board;
use crate::rules::StatedRules;
use crate::rules::{Cascade, Score, Scoring};
use crate::{Limits, Result, console, engine, files, render};

/// Crush runs and let candies fall until no run is left
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 settle board.txt -o settled.txt")]
pub(super) struct Settle {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// Save the settled board to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    board: &'a Board,
    chains: u64,
    candies: u64,
    rounds: u64,
    /// Only where it is not the chains.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(flatten)]
    stated: StatedRules,
}

impl Settle {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        files::require_apart(&[self.output.as_deref()], &[self.game.level.as_deref()])?;
        let Setup { level, mut file, origin, seed } = self.game.setup(self.board.as_deref())?;
        let (stated, scoring) = (StatedRules::of(&level.rules), level.rules.scoring);
        let (board, cascade) = origin.blame(engine::settle(level, seed, Limits::none()))?;
        let Cascade { chains, candies, rounds, .. } = cascade;
        let score = Some(scoring.score(&cascade)?).filter(|_| scoring != Scoring::Chains);
        file.board = board;
        stated.put_on(&mut file);
        match &self.output {
            Some(path) if files::is_standard_stream(path) => return file.write_to(out),
            Some(path) => file.save(path)?,
            None if self.json => {}
            None => stated.print(out).and_then(|()| render::print_board(out, &file, &[]))?,
        }
        if self.json {
            return console::print_json(
                out,
                &Report { board: &file.board, chains, candies, rounds, score, stated },
            );
        }
        // As a comment, this leaves the output a board file.
        let score = score.map(|score| format!(", score: {score}")).unwrap_or_default();
        Ok(writeln!(out, "# rounds: {rounds}, chains: {chains}, candies: {candies}{score}")?)
    }
}

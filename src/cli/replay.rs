//! `match3 replay`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::{GameFlags, Setup, warn_of_shuffle};
use super::swaps::read_swaps_for;
use super::trace::Trace;
use crate::board::{Board, BoardFile, Cell, Colour, Swap};
use crate::game::{Ending, Runner};
use crate::reduction::LEMON;
use crate::rules::{Cascade, Score, Scoring};
use crate::{Error, Result, console, files, render};

/// Play a list of swaps, and stop at the first illegal one
#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
#[command(after_help = "Example:\n  match3 replay board.txt moves.txt --scoring combo --base 10")]
pub(super) struct Replay {
    /// The board, or - for standard input [default: the level's]
    board: Option<PathBuf>,
    /// The swaps: one `ROW,COLUMN ROW,COLUMN` a line, or JSON that has `moves`
    moves: PathBuf,
    /// The most swaps [default: the level's]
    #[arg(long, value_name = "K")]
    swaps: Option<u64>,
    /// Show the board before each round
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// Save the last board to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Default, Serialize)]
struct Report<'a> {
    board: Option<&'a Board>,
    score: Score,
    chains: u64,
    candies: u64,
    rounds: u64,
    swaps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lemon: Option<Lemon>,
    #[serde(skip_serializing_if = "Option::is_none")]
    needed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Ending>,
}

/// A board file's `# target:`, which counts chains.
#[derive(Serialize)]
struct Target {
    chains: u64,
    reached: bool,
    /// Whether the swaps were within the file's `# swaps:`, which reaching the target needs.
    in_time: bool,
}

/// A board file's `# lemon:` square, and what it holds at the end.
#[derive(Serialize)]
struct Lemon {
    cell: Cell,
    colour: Option<Colour>,
    landed: bool,
}

impl Replay {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        if self.board.is_none() && !self.game.rules.has_level() {
            return Err(Error::input("replay needs a board and a list of swaps"));
        }
        let swaps = read_swaps_for(self.board.as_deref(), &self.moves)?;
        let Setup { level, mut file, origin } =
            self.game.setup(self.board.as_deref(), &self.game.rules.settings()?)?;
        let target: Option<u64> = origin.blame(file.metadata("target"))?;
        let lemon: Option<Cell> = origin.blame(file.metadata("lemon"))?;
        let allowed: Option<u64> = origin.blame(file.metadata("swaps"))?;
        let (scoring, most_swaps) = (level.rules.scoring, self.swaps.or(level.swaps));
        let mut runner = origin.blame(Runner::start(level, self.game.seed))?;
        if let Runner::Full(game, position) = &runner {
            warn_of_shuffle(game, position);
        }
        if self.trace {
            file.board = runner.board();
        }

        let mut report = Report::default();
        for (number, &swap) in (1..).zip(&swaps) {
            let mut trace = self.trace.then(|| Trace::new(out, &mut file, number, swap));
            let played = match most_swaps {
                Some(most) if number > most => {
                    Err(Error::check(format!("{swap} is past the limit of {most} swaps")))
                }
                _ => play(&mut runner, swap, trace.as_mut()),
            };
            trace.map_or(Ok(()), |trace| trace.printed)?;
            let counted = played.and_then(|cascade| report.add(&cascade, scoring));
            counted
                .map_err(|error| error.at(format_args!("swap {number}")).in_file(&self.moves))?;
        }
        file.board = runner.board();
        if let Runner::Full(_, position) = &runner {
            (report.needed, report.ending) = (position.needed(), position.ending());
        }
        // The last board's file poses what is left of the first one's question.
        for (key, asked, done) in
            [("swaps", allowed, report.swaps), ("target", target, report.chains)]
        {
            if let Some(asked) = asked {
                file.set_metadata(key, asked.saturating_sub(done));
            }
        }
        report.board = Some(&file.board);
        let in_time = self.swaps.or(allowed).is_none_or(|allowed| report.swaps <= allowed);
        report.target = target.map(|chains| Target {
            chains,
            reached: in_time && report.chains >= chains,
            in_time,
        });
        report.lemon = lemon.filter(|&cell| file.board.contains(cell)).map(|cell| {
            let colour = file.board.get(cell).colour();
            Lemon { cell, colour, landed: colour == LEMON }
        });
        self.print(out, &file, &report)
    }

    fn print(&self, out: &mut dyn Write, file: &BoardFile, report: &Report) -> Result<()> {
        match &self.output {
            Some(path) if files::is_standard_stream(path) => return file.write_to(out),
            Some(path) => file.save(path)?,
            None if self.json => {}
            None => {
                if self.trace {
                    writeln!(out, "at the end")?;
                }
                let lemon = report.lemon.as_ref().map(|lemon| lemon.cell);
                render::print_board(out, file, lemon.as_slice())?;
            }
        }
        if self.json { console::print_json(out, report) } else { report.print(out) }
    }
}

impl Report<'_> {
    fn add(&mut self, cascade: &Cascade, scoring: Scoring) -> Result<()> {
        self.score = self.score.plus(scoring.score(cascade)?)?;
        self.chains += cascade.chains;
        self.candies += cascade.candies;
        self.rounds += cascade.rounds;
        self.swaps += 1;
        Ok(())
    }

    fn print(&self, out: &mut dyn Write) -> Result<()> {
        let Self { score, chains, candies, rounds, swaps, .. } = self;
        writeln!(out, "score: {score}")?;
        writeln!(out, "swaps: {swaps}, rounds: {rounds}, chains: {chains}, candies: {candies}")?;
        if let Some(Target { chains, reached, in_time }) = self.target {
            let verdict = match (reached, in_time) {
                (true, _) => "reached",
                (false, true) => "not reached",
                (false, false) => "void: the board allows fewer swaps",
            };
            writeln!(out, "target: {chains} chains, {verdict}")?;
        }
        if let Some(Lemon { cell, landed, .. }) = self.lemon {
            writeln!(
                out,
                "lemon square: {cell}, {}",
                if landed { "yellow" } else { "not yellow" }
            )?;
        }
        if let Some(needed @ 1..) = self.needed {
            writeln!(out, "goal: {needed} more needed")?;
        }
        if let Some(ending) = self.ending {
            writeln!(out, "game over: {ending}")?;
        }
        Ok(())
    }
}

fn play(runner: &mut Runner, swap: Swap, mut trace: Option<&mut Trace>) -> Result<Cascade> {
    let (cascade, rescued) = runner.play(swap, |round, crushed, snapshot| {
        if let Some(trace) = &mut trace {
            trace.round(round, crushed, snapshot);
        }
    })?;
    if let (true, Some(trace)) = (rescued, trace) {
        trace.rescue(runner.board());
    }
    Ok(cascade)
}

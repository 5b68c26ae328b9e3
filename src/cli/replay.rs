//! `match3 replay`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::GameFlags;
use super::setup::{self, Setup};
use super::trace;
use crate::board::{Board, BoardFile, Cell, Colour, Tile};
use crate::reduction::LEMON;
use crate::rules::StatedRules;
use crate::rules::{Effect, Ending, Gauges, NetScore, Score, Start};
use crate::{Error, ErrorKind, Limits, Result, console, files, render};

/// Play a list of moves, and stop at the first illegal one
#[derive(clap::Args)]
#[command(override_usage = "match3 replay [OPTIONS] [BOARD] <MOVES>")]
#[command(after_help = "Example:\n  match3 replay board.txt moves.txt --scoring combo --base 10")]
pub(super) struct Replay {
    /// The board, or - for standard input [default: the level's, or the one that the seed deals]
    // It is the moves if it stands alone: clap cannot skip it where a flag parts the two.
    #[arg(value_name = "BOARD")]
    first: PathBuf,
    /// The moves: one a line, such as `0,1 0,2`, or JSON that has `moves`
    #[arg(value_name = "MOVES")]
    second: Option<PathBuf>,
    /// The most moves [default: the level's]
    #[arg(long, value_name = "K")]
    swaps: Option<u64>,
    /// Show the board before each round
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// Save the last board to this file, from which the game can go on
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
    score: NetScore,
    #[serde(skip)]
    won: Score,
    #[serde(skip)]
    noun: &'static str,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    jelly: Option<Vec<Vec<u8>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goals: Vec<Need>,
    #[serde(flatten)]
    gauges: Gauges,
    #[serde(flatten)]
    stated: StatedRules,
}

/// A goal, and what it still needs.
#[derive(Serialize)]
struct Need {
    goal: String,
    needed: u64,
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
        let (board, list) = match &self.second {
            Some(moves) => (Some(self.first.as_path()), moves.as_path()),
            None => (None, self.first.as_path()),
        };
        files::require_apart(&[self.output.as_deref()], &[Some(list), self.game.level.as_deref()])?;
        let mut settings = self.game.settings()?;
        // A saved game keeps this limit. No level can have one of 0.
        if let Some(swaps) = self.swaps.filter(|&swaps| swaps > 0) {
            settings = settings.with("swaps", swaps.min(i64::MAX as u64))?;
        }
        let mut setup =
            self.game.setup_on(board, setup::read_board(board, &settings)?, settings)?;
        let moves = self.game.moves(board, list, &mut setup)?;
        let Setup { level, mut file, origin, seed } = setup;
        let noun = level.rules.game.profile().noun;
        let target: Option<u64> = origin.blame(file.metadata("target"))?;
        let lemon: Option<Cell> = origin.blame(file.metadata("lemon"))?;
        let allowed: Option<u64> = origin.blame(file.metadata("swaps"))?;
        let most = self.swaps.or(level.moves_left());
        let hint = setup::seed_hint(&level);
        let mut session = origin.start(level, seed, Limits::none())?;
        session.set_moves_left(most);
        if self.trace {
            file.board = session.board();
        }

        let stated = StatedRules::of(&session.level().rules);
        let mut report = Report { noun, stated, ..Report::default() };
        for (number, step) in (1..).zip(&moves) {
            let played = match most {
                Some(most) if number > most => {
                    Err(Error::check(format!("{step} is past the limit of {most} {noun}s")))
                }
                _ if self.trace => {
                    trace::play(out, &mut file, &mut session, number, step).map_err(&hint)
                }
                _ => session.play(step).map_err(&hint),
            };
            played.and_then(|effect| report.add(&effect)).map_err(|error| match error.kind() {
                ErrorKind::Io(_) => error,
                _ => error.at(format_args!("{noun} {number}")).in_file(list),
            })?;
        }
        setup::store(&mut file, &session, seed)?;
        // On a huge board, looking for a legal swap would take longer than the replay.
        let level = session.level();
        if !level.is_bare_but_for_crush() || matches!(level.start, Start::Random(_)) {
            report.needed = session.needed();
            report.ending = session.game().ending_at(session.position());
            (report.jelly, report.gauges) = (session.jelly(), session.gauges());
            let needs = session.level().goals().zip(session.state().needed);
            report.goals =
                needs.map(|(goal, needed)| Need { goal: goal.to_string(), needed }).collect();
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
        if self.json { console::print_json(out, report) } else { report.print(out, file) }
    }
}

impl Report<'_> {
    fn add(&mut self, Effect { cascade, score, penalty, .. }: &Effect) -> Result<()> {
        self.won = self.won.plus(*score)?;
        self.score = self.won.less(*penalty);
        self.chains += cascade.chains;
        self.candies += cascade.candies;
        self.rounds += cascade.rounds;
        self.swaps += 1;
        Ok(())
    }

    fn print(&self, out: &mut dyn Write, file: &BoardFile) -> Result<()> {
        let Self { score, chains, candies, rounds, swaps, noun, .. } = self;
        writeln!(out, "score: {score}")?;
        writeln!(out, "{noun}s: {swaps}, rounds: {rounds}, chains: {chains}, candies: {candies}")?;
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
        if let Some(jelly) = &self.jelly {
            writeln!(out, "jelly:")?;
            for row in jelly {
                writeln!(
                    out,
                    "{}",
                    row.iter().map(|layers| format!(" {layers}")).collect::<String>()
                )?;
            }
        }
        for Need { goal, needed } in self.goals.iter().filter(|need| need.needed > 0) {
            let name = if self.goals.len() > 1 { format!(" ({goal})") } else { String::new() };
            writeln!(out, "goal{name}: {needed} more needed")?;
        }
        if let Gauges { clock: Some(ticks), multiplier: Some(multiplier), .. } = self.gauges {
            writeln!(out, "clock: {ticks}, multiplier: {multiplier}")?;
        }
        if let (Some(shots), None) = (&self.gauges.shots, self.ending) {
            let spell = file.speller();
            let colours: Vec<_> = shots.iter().map(|&colour| spell(Tile::Candy(colour))).collect();
            writeln!(out, "next shots: {}", colours.join(", "))?;
        }
        if let Some(ending) = self.ending {
            writeln!(out, "game over: {}", ending.described(noun))?;
        }
        Ok(())
    }
}

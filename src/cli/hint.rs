//! `match3 hint`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::{AdviserFlags, GameFlags};
use super::setup::Setup;
use crate::board::{Board, Move};
use crate::console::{self, LimitFlags};
use crate::engine::Playable;
use crate::play;
use crate::rules::StatedRules;
use crate::rules::{Effect, NetScore};
use crate::{Result, render};

/// Show the plainest legal move, as games offer it, beside the best one found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 hint board.txt --specials --scoring candies")]
pub(super) struct Hint {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    #[command(flatten)]
    adviser: AdviserFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    board: &'a Board,
    plainest: Option<Offer>,
    best: Option<Offer>,
    /// The plan, under the name that `replay` reads.
    moves: &'a [Move],
    gain: NetScore,
    #[serde(flatten)]
    stated: StatedRules,
}

#[derive(Serialize)]
struct Offer {
    swap: Move,
    score: NetScore,
}

impl Hint {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Setup { level, mut file, origin, seed } = self.game.setup(self.board.as_deref())?;
        let (game, has_goal) = (level.rules.game, level.goal.is_some());
        let limits = self.limits.start();
        let session = origin.start(level, seed, &limits)?;
        file.board = session.board();
        let hint =
            play::hint_by(&session, &self.adviser.agent(session.game().has_chance())?, &limits)?;
        if self.json {
            let offer =
                |(step, effect): &(Move, Effect)| Offer { swap: step.clone(), score: effect.net() };
            let report = Report {
                board: &file.board,
                plainest: hint.as_ref().map(|hint| offer(&hint.plainest)),
                best: hint.as_ref().map(|hint| offer(&hint.best)),
                moves: hint.as_ref().map_or(&[], |hint| &hint.plan),
                gain: hint.as_ref().map(|hint| hint.gain).unwrap_or_default(),
                stated: StatedRules::of(&session.level().rules),
            };
            return console::print_json(out, &report);
        }
        let Some(play::Hint { plainest, best, plan, gain, .. }) = hint else {
            return Ok(writeln!(out, "no {} is legal", game.profile().noun)?);
        };
        render::print_board(out, &file, &session.motion(&best.0).cells(&file.board))?;
        writeln!(out, "plainest: {} scores {}", plainest.0, plainest.1.net())?;
        writeln!(out, "best found: {} scores {}", best.0, best.1.net())?;
        let plan: Vec<_> = plan.iter().map(Move::to_string).collect();
        let total = if has_goal {
            format!("gains {gain} towards the goal")
        } else {
            format!("scores {gain}")
        };
        Ok(writeln!(out, "plan: {} {total}", plan.join("; "))?)
    }
}

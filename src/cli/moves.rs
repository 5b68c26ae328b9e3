//! `match3 moves`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::board::{Motion, Move};
use crate::rules::Gauges;
use crate::{Error, Limits, Result, board, console};

/// List a board's legal moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 moves board.txt")]
pub(super) struct Moves {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    moves: &'a [Move],
    /// For each shot, in radians to the right of straight up.
    #[serde(skip_serializing_if = "Option::is_none")]
    angles: Option<Vec<f64>>,
    #[serde(flatten)]
    gauges: Gauges,
}

impl Moves {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Setup { level, origin, seed, .. } = self.game.setup(self.board.as_deref())?;
        let session = origin.start(level, seed, Limits::none())?;
        let moves = session.every_move().ok_or_else(|| {
            Error::input("the paths are too many to list: lower --steps, to 1 for the single steps")
        })?;
        let gauges = session.gauges();
        let angle = |step| {
            if let Motion::Shot(shot) = session.motion(step) { Some(shot.angle) } else { None }
        };
        let angles = gauges.shots.as_ref().map(|_| moves.iter().filter_map(angle).collect());
        let report = Report { moves: &moves, angles, gauges };
        match &report.angles {
            _ if self.json => console::print_json(out, &report),
            Some(angles) => Ok(moves
                .iter()
                .zip(angles)
                .try_for_each(|(step, angle)| writeln!(out, "{step} # angle {angle}"))?),
            None => board::write_moves(out, &moves),
        }
    }
}

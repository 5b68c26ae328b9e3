//! The rounds of one move, shown one by one.

use std::io::Write;

use crate::board::{BoardFile, Move};
use crate::engine::Session;
use crate::games::watcher::{Cause, Change};
use crate::rules::{Effect, Round};
use crate::{Limits, Result, render};

/// Plays a move, and prints the board as it stands before each round, with what is about to go
/// highlighted. `file` holds the board before the move, and is left holding the one after it.
pub(super) fn play(
    out: &mut dyn Write,
    file: &mut BoardFile,
    session: &mut Session,
    number: u64,
    step: &Move,
) -> Result<Effect> {
    let (noun, mut rounds) = (session.level().rules.game.profile().noun, 0);
    let mut motion = Some(session.motion(step));
    let mut print = |&Change { cause, cleared, snapshot, .. }: &Change| {
        motion.take().inspect(|motion| motion.carry_out(&mut file.board));
        if let Cause::Round(Round { chains, candies, .. }) = cause {
            rounds += 1;
            writeln!(
                out,
                "{noun} {number} ({step}), round {rounds}: chains {chains}, candies {candies}"
            )?;
            render::print_board(out, file, cleared)?;
            writeln!(out)?;
        }
        snapshot(&mut file.board);
        Ok(())
    };
    let effect = session.play_watched(step, &mut print, Limits::none())?;
    // Chocolate may have spread, and the watchdog shuffled.
    if !session.level().is_bare() {
        file.board = session.board();
    }
    if rounds == 0 {
        writeln!(out, "{noun} {number} ({step}) clears nothing\n")?;
    }
    if effect.rescued {
        writeln!(out, "the watchdog stepped in\n")?;
    }
    Ok(effect)
}

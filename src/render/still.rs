//! One moment of a game, as a still picture.

use super::parts::Parts;
use super::playback::{Event, Playback, Step};
use super::{Picture, Window};
use crate::board::Move;
use crate::reduction::Reduction;
use crate::rules::Level;
use crate::{Error, Result, Seed};

impl Picture {
    /// Shows a game after so many steps, with the cells of the next one marked, or else at its end.
    /// It takes the place of the picture's own board, and the parts of `reduction` are followed.
    pub(crate) fn at_step(
        mut self,
        reduction: Option<&Reduction>,
        level: Level,
        seed: Seed,
        moves: &[Move],
        wanted: Option<usize>,
    ) -> Result<Self> {
        if let Some(reduction) = reduction {
            self = self.with_parts(reduction, Parts::of(reduction, level.start.board()));
        }
        let noun = level.rules.game.profile().noun;
        let mut playback = Playback::start(level, seed, wanted)?;
        self.jelly = playback.session.standing().jelly;
        if playback.is_rearranged() {
            self.parts = Parts::default();
        }
        for (number, played) in (1..).zip(moves) {
            let mut round = 0;
            playback.play(played, &mut |step| {
                if wanted.is_none_or(|wanted| step.number < wanted) {
                    self.advance(&step);
                } else if let (true, Some(board)) = (wanted == Some(step.number), step.before) {
                    self.file.board = board.clone();
                    let (cells, what) = match step.event {
                        Event::Move(played) => (played.cells(), "before".into()),
                        Event::Round(cleared) => (cleared, format!("before round {round} of")),
                        Event::Aftermath => (&[][..], "after the cascade of".into()),
                    };
                    self.marked = cells.iter().copied().collect();
                    self.moment = Some(format!("step {}, {what} {noun} {number}", step.number));
                }
                round += 1;
                Ok(())
            })?;
        }
        require_step(wanted, playback.steps())?;
        if self.moment.is_none() {
            self.file.board = playback.session.board();
        }
        self.window = Window::whole(self.board());
        Ok(self)
    }

    /// Keeps up what a board does not hold: the jelly, and where the parts are.
    fn advance(&mut self, step: &Step) {
        match step.event {
            Event::Move(played) => self.parts.note_move(played.cells()),
            Event::Round(cleared) => {
                if let Some(jelly) = &mut self.jelly {
                    for cell in cleared {
                        let layers = &mut jelly.0[cell.row][cell.column];
                        *layers = layers.saturating_sub(1);
                    }
                }
                let kept = step.kept();
                self.parts.fall(cleared.iter().filter(|cell| !kept.contains(cell)).copied());
            }
            Event::Aftermath => self.parts = Parts::default(),
        }
    }
}

/// Fails if a game of so many steps does not reach the one that is wanted.
pub(super) fn require_step(wanted: Option<usize>, steps: usize) -> Result<()> {
    match wanted {
        Some(wanted) if wanted > steps => {
            Err(Error::input(format!("there is no step {wanted}: the moves end at step {steps}")))
        }
        _ => Ok(()),
    }
}

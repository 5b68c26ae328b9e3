//! One moment of a game, as a still picture.

use super::key::gauge_words;
use super::parts::Parts;
use super::playback::{Event, Playback, Step};
use super::skin::Skin;
use super::trail::{Kind, Trail, Waiting};
use super::{Picture, Window};
use crate::board::Move;
use crate::reduction::Reduction;
use crate::rules::{Gauges, Level, Rules, Variant};
use crate::{Error, Limits, Result, Seed};

impl Picture {
    /// Whether a board of this game cannot be drawn as it is: only its rules can tell that its
    /// pieces are whole, or which shots wait.
    pub(crate) fn needs_rules_of(game: Variant) -> bool {
        matches!(Skin::of(game), Skin::Blocks | Skin::Bubbles)
    }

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
        let rules = level.rules.clone();
        let noun = rules.game.profile().noun;
        self = self.in_game(rules.game);
        let mut playback = Playback::start(level, seed, wanted, Limits::none())?;
        self = self.between(playback.session.state().jelly, &rules.fixtures);
        if playback.is_rearranged() {
            self.parts = Parts::default();
        }
        for (number, played) in (1..).zip(moves) {
            let (gauges, mut rounds) = (playback.session.gauges(), 0);
            playback.play(played, &mut |step| {
                rounds += usize::from(step.event == Event::Round);
                if wanted.is_none_or(|wanted| step.number < wanted) {
                    self.advance(step);
                } else if let (true, Some(board)) = (wanted == Some(step.number), step.before) {
                    self.file.board = board.clone();
                    let when = match step.event {
                        Event::Move => "before".into(),
                        Event::Round => format!("before round {rounds} of"),
                        _ => "during".into(),
                    };
                    self.notes.push(format!("step {}, {when} {noun} {number}", step.number));
                    self.mark(step);
                    if let Event::Move | Event::Leg = step.event {
                        self.show_gauges(&gauges, &rules);
                    }
                }
                Ok(())
            })?;
        }
        require_step(wanted, playback.steps())?;
        if wanted.is_none_or(|wanted| wanted == playback.steps()) {
            self.file.board = playback.session.board();
            self.show_gauges(&playback.session.gauges(), &rules);
        }
        self.window = Window::whole(self.board());
        Ok(self)
    }

    /// Shows the picture's board as a position of a game in progress.
    #[cfg(feature = "python")]
    pub(crate) fn of_position(mut self, rules: &Rules, state: crate::rules::GameState) -> Self {
        self = self.in_game(rules.game).between(state.jelly, &rules.fixtures);
        self.show_gauges(&state.gauges, rules);
        self
    }

    /// Points out what is about to happen.
    fn mark(&mut self, &Step { cells, trail, .. }: &Step) {
        let is_drag = matches!(trail, Some(Trail { kind: Kind::Drag, .. }));
        self.marked = cells[..if is_drag { 1 } else { cells.len() }].iter().copied().collect();
        self.notes.extend(trail.map(|trail| format!("arrow: {}", trail.words())));
        self.trail = trail.cloned();
    }

    fn show_gauges(&mut self, gauges: &Gauges, rules: &Rules) {
        self.waiting = Waiting::under(self.board(), gauges);
        // The note keeps the width that it has at the start, and so does the picture.
        let first = Gauges { clock: rules.dragging.clock, fired: Some(0), ..gauges.clone() };
        let width = gauge_words(&first, rules).map_or(0, |words| words.len());
        self.notes.extend(gauge_words(gauges, rules).map(|words| format!("{words:width$}")));
    }

    /// Keeps up what a board does not hold: the jelly, and where the parts are.
    fn advance(&mut self, step: &Step) {
        match step.event {
            Event::Move => self.parts.note_move(step.cells),
            Event::Round => {
                if let Some(jelly) = &mut self.jelly {
                    for cell in step.cells {
                        let layers = &mut jelly.0[cell.row][cell.column];
                        *layers = layers.saturating_sub(1);
                    }
                }
                self.parts.fall(step.cells.iter().filter(|it| !step.made.contains(it)).copied());
            }
            _ => self.parts = Parts::default(),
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

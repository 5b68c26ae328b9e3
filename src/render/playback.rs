//! A game as a row of steps, which pages and still pictures number alike.

use super::trail::Trail;
use crate::board::{Board, Cell, Motion, Move};
use crate::engine::Session;
use crate::games::watcher::{Cause, Change};
use crate::rules::{Cascade, Crush, Effect, Goal, Level, Score};
use crate::{Limits, Result, Seed};

/// What happens in a step. A page's record numbers these in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    /// A move is made, or the first leg of a drag, and nothing is crushed yet.
    Move,
    /// A drag goes on by a cell.
    Leg,
    Round,
    Belts,
    Fall,
    Rise,
    Ceiling,
    Spread,
    Shuffle,
    /// Points are won for clearing the board.
    Bonus,
    /// Points are lost for the candies that are left.
    Penalty,
}

#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    /// How many steps came before.
    pub number: usize,
    pub event: Event,
    /// Those that a move takes hold of, a round clears, a part spreads to, or a shuffle changes.
    pub cells: &'a [Cell],
    /// The cleared cells that nothing falls into, since a special candy is made there.
    pub made: &'a [Cell],
    /// Of a drag, what is still to come.
    pub trail: Option<&'a Trail>,
    pub points: Score,
    /// What each goal needs afterwards.
    pub needed: &'a [u64],
    /// Under the bare rule this is right only for the step that was asked for.
    pub before: Option<&'a Board>,
    /// The bare rule has none: the event says it all, and the board may be huge.
    pub after: Option<&'a Board>,
}

impl<'a> Step<'a> {
    fn new(event: Event, cells: &'a [Cell], needed: &'a [u64]) -> Self {
        let (points, [before, after]) = (Score(0), [None; 2]);
        Self { number: 0, event, cells, made: &[], trail: None, points, needed, before, after }
    }
}

/// Sees each step. Its error stops the game.
pub(super) type Viewer<'a> = &'a mut dyn FnMut(&Step) -> Result<()>;

/// A game that is being shown.
pub(super) struct Playback<'a> {
    pub session: Session,
    limits: &'a Limits,
    cursor: Cursor,
    moves: u64,
}

/// Counts the steps, and keeps the board where it is needed.
struct Cursor {
    is_bare: bool,
    steps: usize,
    wanted: Option<usize>,
    board: Option<Board>,
}

/// Whether only swaps, crushes and straight falls change the board, in either order of crushing.
pub(super) fn is_bare(level: &Level) -> bool {
    level.rules.clone().with_crush(Crush::Together).is_bare()
        && level.start.board().is_plain()
        && level.first_jelly().is_none()
}

impl<'a> Playback<'a> {
    /// Starts the game with this seed. The step that follows `wanted` others is shown its board.
    pub fn start(
        level: Level,
        seed: Seed,
        wanted: Option<usize>,
        limits: &'a Limits,
    ) -> Result<Self> {
        let is_bare = is_bare(&level);
        let mut session = Session::start(level, seed, limits)?;
        // Any list of legal moves can be shown.
        session.set_moves_left(None);
        let board = (!is_bare || wanted.is_some()).then(|| session.board());
        let cursor = Cursor { is_bare, steps: 0, wanted, board };
        Ok(Self { session, limits, cursor, moves: 0 })
    }

    pub fn steps(&self) -> usize {
        self.cursor.steps
    }

    /// The board as it stands, if it is kept up, which under the bare rule it is not.
    pub fn board(&self) -> Option<&Board> {
        self.cursor.board.as_ref().filter(|_| !self.cursor.is_bare)
    }

    /// Whether the watchdog shuffled the given board before the first move.
    pub fn is_rearranged(&self) -> bool {
        let level = self.session.level();
        level.rules.watchdog.is_some() && self.cursor.board.as_ref() != Some(level.start.board())
    }

    /// Plays a move, and shows its steps.
    pub fn play(&mut self, step: &Move, view: Viewer) -> Result<()> {
        self.moves += 1;
        let (noun, number) = (self.session.level().rules.game.profile().noun, self.moves);
        self.show_move(step, view).map_err(|error| error.at(format_args!("{noun} {number}")))
    }

    fn show_move(&mut self, step: &Move, view: Viewer) -> Result<()> {
        let Self { session, limits, cursor, .. } = self;
        if cursor.is_bare && cursor.wanted == Some(cursor.steps + 1) {
            cursor.board = Some(session.board());
        }
        let (rules, state) = (&session.level().rules, session.state());
        let (scoring, form) = (rules.scoring, rules.game.profile().form);
        let goals: Vec<Goal> = session.level().goals().collect();
        let multiplier = state.gauges.multiplier.unwrap_or(1).into();
        let (mut cascade, mut earned) = (Cascade::default(), Score(0));
        // A move is shown only once the engine has taken it for legal.
        let mut motion = Some(session.motion(step));
        let mut open = |cursor: &mut Cursor, view: Viewer| {
            let Some(motion) = motion.take() else { return Ok(()) };
            let (cells, trail) = match &cursor.board {
                Some(board) => Trail::of(form, &motion, board),
                None => (step.cells().to_vec(), None),
            };
            let first = Step::new(Event::Move, &cells, &state.needed);
            cursor.show_motion(&motion, Step { trail: trail.as_ref(), ..first }, view)
        };
        let mut watch = |&Change { cause, cleared, made, needed, snapshot }: &Change| {
            open(cursor, view)?;
            let earlier = earned;
            let event = match cause {
                Cause::Round(round) => {
                    cascade.add(round);
                    earned = scoring.score(&cascade)?.times(multiplier)?;
                    Event::Round
                }
                Cause::Belts => Event::Belts,
                Cause::Fall => Event::Fall,
                Cause::Rise => Event::Rise,
                Cause::Ceiling => Event::Ceiling,
            };
            let less_points = |(&needed, goal): (&u64, &Goal)| match goal {
                Goal::Score(_) => needed.saturating_sub(earned.0),
                _ => needed,
            };
            let needed: Vec<u64> = needed.iter().zip(&goals).map(less_points).collect();
            let points = Score(earned.0 - earlier.0);
            cursor.show(Step { made, points, ..Step::new(event, cleared, &needed) }, snapshot, view)
        };
        let effect = session.play_watched(step, &mut watch, limits)?;
        open(cursor, view)?;
        self.show_aftermath(&effect, earned, view)
    }

    /// Shows what follows a cascade whose rounds have `earned` so much.
    fn show_aftermath(&mut self, effect: &Effect, earned: Score, view: Viewer) -> Result<()> {
        let Some(before) = self.board() else { return Ok(()) };
        let (at_rest, needed) = (self.session.board(), self.session.state().needed);
        let changed = at_rest.cells().filter(|&cell| at_rest.get(cell) != before.get(cell));
        // A shuffle moves nothing that is fixed, and all that spreads is.
        let (spread, shuffled): (Vec<_>, _) = changed.partition(|&it| at_rest.get(it).is_fixed());
        for (event, cells, points) in [
            (Event::Bonus, Vec::new(), Score(effect.score.0 - earned.0)),
            (Event::Penalty, Vec::new(), effect.penalty),
            (Event::Spread, spread, Score(0)),
            (Event::Shuffle, shuffled, Score(0)),
        ] {
            if points > Score(0) || !cells.is_empty() {
                let advance =
                    |board: &mut Board| cells.iter().for_each(|&it| board.set(it, at_rest.get(it)));
                let step = Step { points, ..Step::new(event, &cells, &needed) };
                self.cursor.show(step, &advance, view)?;
            }
        }
        Ok(())
    }
}

impl Cursor {
    /// Shows a move as one step, and a drag as one for each leg.
    fn show_motion(&mut self, motion: &Motion, whole: Step, view: Viewer) -> Result<()> {
        let (Motion::Path(path), Some(trail)) = (motion, whole.trail) else {
            return self.show(whole, &|board| motion.carry_out(board), view);
        };
        for (leg, cells) in path.windows(2).enumerate() {
            let event = if leg == 0 { Event::Move } else { Event::Leg };
            let rest = Trail { kind: trail.kind, points: trail.points[leg..].to_vec() };
            let step = Step { event, cells, trail: Some(&rest), ..whole };
            self.show(step, &|board| Motion::Path(cells.to_vec()).carry_out(board), view)?;
        }
        Ok(())
    }

    fn show(&mut self, step: Step, advance: &dyn Fn(&mut Board), view: Viewer) -> Result<()> {
        let mut after = if self.is_bare { None } else { self.board.clone() };
        after.iter_mut().for_each(advance);
        let (number, before) = (self.steps, self.board.as_ref());
        view(&Step { number, before, after: after.as_ref(), ..step })?;
        self.steps += 1;
        if !self.is_bare {
            self.board = after;
        } else if self.wanted == Some(self.steps) {
            self.board.iter_mut().for_each(advance);
        }
        Ok(())
    }
}

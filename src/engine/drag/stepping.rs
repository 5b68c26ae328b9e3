//! Drag as a game of single steps, each of which may let the candy go.
//!
//! Searches take the first of equally good lines, and reach lines in order of length. So of two
//! lines with one score they find that with fewer steps.

use std::hash::{Hash, Hasher};

use crate::Result;
use crate::engine::compact::{CompactPosition, Referee};
use crate::engine::objective::Gain;
use crate::games::bits::{Bit, Chain, Planes, members};
use crate::games::drag::{DragGame, Path, State};
use crate::games::rulebook::MoveContext;
use crate::rules::{Score, Scoring};
use crate::search::{self, Total};

pub(super) struct Stepping<'a> {
    pub(super) referee: &'a Referee<'a, DragGame>,
    pub(super) gain: Gain,
    /// The scoring that the gain follows.
    pub(super) scoring: Scoring,
    /// The most steps of a move, if fewer than the rules allow are wanted.
    pub(super) most_steps: usize,
    /// Whether to try going straight back and on, which gains nothing but makes another line.
    pub(super) backtracks: bool,
    /// What a beam takes each move that is left to be worth, in combos.
    pub(super) move_worth: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    from: Bit,
    to: Bit,
    lets_go: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Moment {
    position: CompactPosition<State>,
    hand: Option<Hand>,
    /// The moves that may yet end, if there is a limit.
    moves_left: Option<u32>,
}

/// A candy that is being carried.
#[derive(Clone, Copy, Eq)]
struct Hand {
    at: Bit,
    steps: u8,
    /// Going back there is never better, so two hands that differ only in this are as good.
    came_from: Bit,
}

impl PartialEq for Hand {
    fn eq(&self, other: &Self) -> bool {
        (self.at, self.steps) == (other.at, other.steps)
    }
}

impl Hash for Hand {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.at, self.steps).hash(hasher);
    }
}

impl Moment {
    pub(super) fn at(position: CompactPosition<State>, moves_left: Option<usize>) -> Self {
        let moves_left = moves_left.map(|moves| moves.try_into().unwrap_or(u32::MAX));
        Self { position, hand: None, moves_left }
    }

    fn is_over(&self) -> bool {
        self.position.halt.is_some() || self.moves_left == Some(0)
    }
}

/// The moves that a line of steps makes. One that is left unfinished is dropped.
pub(super) fn paths(steps: &[Step]) -> Vec<Path> {
    let whole =
        steps.split_inclusive(|step| step.lets_go).filter(|steps| steps[steps.len() - 1].lets_go);
    let path = |steps: &[Step]| {
        let mut path = Path::from(steps[0].from);
        steps.iter().for_each(|step| path.push(step.to));
        path
    };
    whole.map(path).collect()
}

/// The most combos that these candies can make.
pub(super) fn most_combos(planes: &Planes) -> u64 {
    planes.colours().map(|colour| u64::from(colour.count_ones() / 3)).sum()
}

impl Stepping<'_> {
    /// A guess at the combos that the candies in hand will come to: those that they would make now,
    /// and more for the rest of each colour the nearer together they lie.
    fn combos_to_come(&self, mut planes: Planes) -> f64 {
        let (frame, mut turn) = (&self.referee.rules.frame, MoveContext::without_refill());
        frame.cascade(&mut planes, Chain::Combo, &mut turn).expect("nothing that can fail");
        let mut guess = turn.cascade.chains as f64;
        for colour in planes.colours().filter(|colour| colour.count_ones() >= 3) {
            let [first, last] = [colour.trailing_zeros(), 127 - colour.leading_zeros()];
            let spread = frame.cell(last as Bit).column - frame.cell(first as Bit).column;
            guess += LEFT_WORTH * f64::from(colour.count_ones() / 3) - SPREAD_COST * spread as f64;
        }
        let pairs: u32 = frame.steps().iter().map(|&step| planes.pairs(step).count_ones()).sum();
        guess + PAIR_WORTH * f64::from(pairs)
    }
}

/// What three candies of a colour are worth before they line up, and two that touch.
const LEFT_WORTH: f64 = 0.6;
const PAIR_WORTH: f64 = 0.05;
/// What each column between the outermost candies of a colour costs.
const SPREAD_COST: f64 = 0.1;

impl search::Game for Stepping<'_> {
    type Position = Moment;
    type Move = Step;

    fn moves(&self, moment: &Moment, steps: &mut Vec<Step>) {
        let (rules, state) = (self.referee.rules, &moment.position.state);
        let (filled, hand) = (state.planes.filled(), moment.hand);
        let most = rules.most_steps(state).min(self.most_steps);
        let may_go_on = usize::from(hand.map_or(0, |hand| hand.steps)) + 1 < most;
        let starts = hand.map_or(filled, |hand| 1 << hand.at);
        for from in members(starts).filter(|_| !moment.is_over()) {
            for to in rules.onward(filled, from) {
                steps.push(Step { from, to, lets_go: true });
                if may_go_on && (self.backtracks || hand.is_none_or(|hand| hand.came_from != to)) {
                    steps.push(Step { from, to, lets_go: false });
                }
            }
        }
    }

    fn apply(&self, moment: &Moment, Step { from, to, lets_go }: Step) -> Result<(Moment, Score)> {
        let (mut next, steps) = (moment.clone(), moment.hand.map_or(0, |hand| hand.steps) + 1);
        next.position.state.planes.exchange(from, to);
        if !lets_go {
            next.hand = Some(Hand { at: to, steps, came_from: from });
            return Ok((next, Score(0)));
        }
        let referee = self.referee;
        let release = |state: &mut _, turn: &mut MoveContext| {
            referee.rules.release(state, steps.into(), turn)
        };
        let effect = referee.turn(&mut next.position, None, release)?;
        (next.hand, next.moves_left) = (None, next.moves_left.map(|moves| moves - 1));
        if next.is_over() {
            // Nothing more can happen, so all such lines may merge.
            next.position.state.planes = Planes::default();
        }
        Ok((next, self.gain.of(&effect)))
    }

    fn total(&self) -> Total {
        self.gain.total()
    }

    fn penalty(&self, moment: &Moment) -> Option<Score> {
        moment.hand.is_none().then_some(Score(0))
    }

    fn promise(&self, moment: &Moment) -> f64 {
        if moment.is_over() {
            return f64::NEG_INFINITY;
        }
        let (state, rules) = (&moment.position.state, &self.referee.rules.rules);
        // A move that takes too long loses the multiplier for those after it.
        let is_in_time = moment.hand.is_none_or(|hand| u32::from(hand.steps) + 2 <= rules.window);
        let multiplier = f64::from(state.multiplier);
        let combos = multiplier * self.combos_to_come(state.planes)
            + if is_in_time && state.clock.is_some() { 2.0 * multiplier } else { 0.0 }
            + self.move_worth * f64::from(moment.moves_left.unwrap_or(0));
        // A quarter of a combo for each of four legal swaps is one combo, under any scoring.
        combos * Scoring::mobility(self.scoring, 4)
    }

    fn heap_bytes(&self, moment: &Moment) -> usize {
        let CompactPosition { supply, needed, .. } = &moment.position;
        2 * (size_of_val(&*supply.histories) + size_of_val(&**needed))
    }
}

//! The first few moves of a search that streams, whose lines are kept whole.

use rustc_hash::FxHashMap;

use super::frontier::Layer;
use super::keys::Keys;
use super::sweep::Sweep;
use crate::Result;
use crate::rules::Score;
use crate::search::value::LineValue;
use crate::search::{Game, Query, stable_hash};

/// More openings would cost each record more bits.
const MOST_OPENINGS: usize = 1 << 12;
const MOST_MOVES: usize = 4;

/// A position, and the best line of a given length to it.
pub(super) struct Opening<G: Game> {
    pub(super) position: G::Position,
    pub(super) score: Score,
    pub(super) line: Vec<G::Move>,
}

pub(super) struct Openings<G: Game> {
    /// Those from which play goes on. Their lines have one length, of at least one move.
    pub(super) all: Vec<Opening<G>>,
    /// The best line that is known.
    pub(super) best: (LineValue, Vec<G::Move>),
    pub(super) nodes: u64,
}

impl<G: Game> Openings<G> {
    /// The openings from `start`, where `known` is some line.
    pub(super) fn of(
        game: &G,
        start: &G::Position,
        query: &Query,
        known: Vec<G::Move>,
    ) -> Result<Self> {
        let root = Opening { position: start.clone(), score: Score(0), line: Vec::new() };
        let best = (LineValue::of_line(game, start, query, &known)?, known);
        let mut openings = Self { all: vec![root], best, nodes: 0 };
        for moves in 1..=MOST_MOVES {
            let longer = openings.extend(game, query.max_moves == Some(moves))?;
            if longer.len() > MOST_OPENINGS && moves > 1 {
                break;
            }
            openings.all = longer;
        }
        Ok(openings)
    }

    fn extend(&mut self, game: &G, is_last: bool) -> Result<Vec<Opening<G>>> {
        let (mut longer, mut places, mut moves) = (Vec::new(), FxHashMap::default(), Vec::new());
        for parent in &self.all {
            game.moves(&parent.position, &mut moves);
            for step in moves.drain(..) {
                self.nodes += 1;
                let (position, gain) = game.apply(&parent.position, step.clone())?;
                let score = game.total().after(parent.score, gain)?;
                let line = [parent.line.as_slice(), &[step]].concat();
                let value = LineValue::at(game, &position, score, is_last);
                if value.rank() > self.best.0.rank() {
                    self.best = (value, line.clone());
                }
                let place = *places.entry(position.clone()).or_insert(longer.len());
                let opening = Opening { position, score, line };
                match longer.get_mut(place) {
                    None => longer.push(opening),
                    Some(known) if score > known.score => *known = opening,
                    Some(_) => {}
                }
            }
        }
        Ok(if is_last { Vec::new() } else { longer })
    }

    /// Gives a sweep its first records.
    pub(super) fn plant(&self, game: &G, keys: &dyn Keys<G::Position>, sweep: &mut Sweep) {
        for (index, Opening { position, score, line }) in self.all.iter().enumerate() {
            let layer = Layer { moves: line.len(), stage: keys.stage(position) };
            let upper_bound = game.upper_bound(position).unwrap_or_default();
            sweep.plant(layer, &key(keys, position), *score, upper_bound, index);
        }
    }

    /// What two searches must share if one is to go on from the other's records.
    pub(super) fn describe(
        &self,
        keys: &dyn Keys<G::Position>,
        start: &G::Position,
        query: &Query,
    ) -> String {
        let numbered: Vec<_> =
            self.all.iter().map(|opening| (key(keys, &opening.position), opening.score)).collect();
        format!(
            "{}; from {:x?}; moves {:?}; target {:?}; openings {:x}",
            keys.describe(),
            (keys.stage(start), key(keys, start)),
            query.max_moves,
            query.target.map(|target| target.0),
            stable_hash(&numbered),
        )
    }
}

fn key<P>(keys: &dyn Keys<P>, position: &P) -> Vec<u64> {
    let mut key = vec![0; keys.key_bits(keys.stage(position)) / 64 + 2];
    keys.write_key(position, &mut key);
    key
}

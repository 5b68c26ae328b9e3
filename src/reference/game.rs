//! A game in progress on the reference: rounds, falls, refills and goals.

use std::sync::Arc;

use super::scoring::{add_round, points};
use super::spawner::Source;
use super::{Next, PlainRules, Poll, Reference, Removal, Settled, geometry, gravity, is_candy};
use super::{bubble, collapse, drag, shift, slide, swap};
use crate::Result;
use crate::board::{Board, Cell, Layers, Move, Swap, Tile};
use crate::rules::{
    Cascade, Effect, Ending, GameState, Gauges, Goal, Level, Round, Spawner, Variant,
};

/// Past this many cells, a level of the bare rule is played on [`Reference`].
const LARGE: usize = 1 << 10;

/// A level, played from some position as if it had no watchdog.
#[derive(Clone)]
pub struct ReferenceGame {
    level: Arc<Level>,
    game: &'static dyn PlainRules,
    /// Whether candies and ingredients come in, and chocolate spreads.
    has_chance: bool,
    source: Source,
    board: Stored,
    needed: Vec<u64>,
    jelly: Vec<Vec<u8>>,
    ingredients_to_come: u16,
    gauges: Gauges,
    halt: Option<Ending>,
}

#[derive(Clone)]
enum Stored {
    Tiles(Board),
    Numbers(Reference),
}

impl ReferenceGame {
    pub(crate) fn new(level: Arc<Level>, board: Board, state: &GameState) -> Result<Self> {
        let is_large_and_bare =
            level.is_bare_but_for_crush() && board.rows() * board.columns() > LARGE;
        Ok(Self {
            game: match level.rules.game {
                Variant::Swap | Variant::Hex => &swap::PlainSwap,
                Variant::Collapse => &collapse::PlainCollapse,
                Variant::Shift => &shift::PlainShift,
                Variant::Slide => &slide::PlainSlide,
                Variant::Drag => &drag::PlainDrag,
                Variant::Bubble => &bubble::PlainBubble,
            },
            has_chance: true,
            source: Source::new(if is_large_and_bare { 0 } else { board.columns() }, state),
            board: if is_large_and_bare {
                Stored::Numbers(Reference::new(board)?)
            } else {
                Stored::Tiles(board)
            },
            needed: state.needed.clone(),
            jelly: state.jelly.clone().map(|jelly| jelly.0).unwrap_or_default(),
            ingredients_to_come: level.ingredients.saturating_sub(state.entered.unwrap_or(0)),
            gauges: state.gauges.clone(),
            halt: state.halt,
            level,
        })
    }

    /// The same game with no refill and no spreading, for a player to plan on.
    pub(crate) fn without_refill(self) -> Self {
        Self { has_chance: false, ..self }
    }

    /// The same level, from another position.
    pub(crate) fn moved_to(&self, board: Board, state: &GameState) -> Result<Self> {
        Self::new(self.level.clone(), board, state)
    }

    /// The board as it stands.
    pub fn board(&self) -> &Board {
        match &self.board {
            Stored::Tiles(board) => board,
            Stored::Numbers(reference) => reference.board(),
        }
    }

    /// The layers of jelly, as rows. There are none in a level without it.
    pub fn jelly(&self) -> &[Vec<u8>] {
        &self.jelly
    }

    /// What each goal still needs.
    pub fn needed(&self) -> &[u64] {
        &self.needed
    }

    /// What a player sees beside the board.
    pub fn gauges(&self) -> &Gauges {
        &self.gauges
    }

    /// The legal moves, in reading order.
    pub fn moves(&self) -> Vec<Move> {
        if self.halt.is_some() {
            Vec::new()
        } else {
            self.game.moves(self.board(), &self.level.rules, &self.gauges)
        }
    }

    /// Why the game cannot go on, if it cannot.
    pub fn ending(&self) -> Option<Ending> {
        let is_stuck = || !self.game.has_moves(self.board(), &self.level.rules, &self.gauges);
        self.halt.or_else(|| is_stuck().then_some(Ending::NoLegalSwap))
    }

    /// Plays a move, and calls `poll` before each round.
    pub fn play(&mut self, step: &Move, poll: Poll) -> Result<Effect> {
        if let Some(ending) = self.halt {
            return Err(ending.before(step));
        }
        let (level, mut losses) = (self.level.clone(), Losses::default());
        let multiplier = self.gauges.multiplier.unwrap_or(1);
        let cascade = match &mut self.board {
            Stored::Numbers(reference) => {
                reference.play_locally(Swap::try_from(step)?, level.rules.crush, poll)?
            }
            Stored::Tiles(board) => {
                let mut board = board.clone();
                let cascade = self.rounds(&mut board, step, &mut losses, poll)?;
                self.board = Stored::Tiles(board);
                cascade
            }
        };
        let is_over = level.rules.scoring.scores_the_end() && self.ending().is_some();
        let (score, penalty) =
            points(level.rules.scoring, &cascade, multiplier, is_over.then(|| self.board()))?;
        let count = |counts: &dyn Fn(Tile) -> bool| {
            losses.hit.iter().filter(|&&tile| counts(tile)).count() as u64
        };
        let mut progress = 0u64;
        for (goal, needed) in level.goals().zip(&mut self.needed) {
            let gained = match goal {
                Goal::Score(_) => score.0 - penalty.0.min(score.0),
                Goal::Collect { colour, .. } => {
                    count(&|tile| is_candy(tile) && tile.colour() == Some(colour))
                }
                Goal::ClearBlockers => {
                    count(&|tile| matches!(tile, Tile::Blocker | Tile::Layered(_)))
                }
                Goal::ClearChocolate => count(&|tile| tile == Tile::Chocolate),
                Goal::ClearJelly => losses.jelly,
                Goal::Ingredients(_) => losses.ingredients,
            };
            progress = progress.saturating_add(gained.min(*needed));
            *needed -= gained.min(*needed);
        }
        if !self.needed.is_empty() && self.needed.iter().all(|&needed| needed == 0) {
            self.halt = Some(Ending::Won);
        }
        if self.has_chance && self.halt.is_none() && !losses.hit.contains(&Tile::Chocolate) {
            self.spread_chocolate();
        }
        Ok(Effect { cascade, score, penalty, progress, rescued: false })
    }

    fn rounds(
        &mut self,
        board: &mut Board,
        step: &Move,
        losses: &mut Losses,
        poll: Poll,
    ) -> Result<Cascade> {
        let level = self.level.clone();
        let (rules, mut cascade) = (&level.rules, Cascade::default());
        let first = self.game.begin(board, step, rules, &self.gauges)?;
        let mut next = Some(first).filter(|removal| !removal.cells.is_empty());
        for is_first in [true].into_iter().chain(std::iter::repeat(false)) {
            while let Some(removal) = next {
                poll()?;
                add_round(&mut cascade, self.remove(board, removal, losses));
                if !self.game.fall(board) {
                    self.fall_and_refill(board, losses);
                }
                next = self.game.next_round(board, rules);
                let may_be_endless = self.has_chance && rules.spawner.is_random();
                if next.is_some() && may_be_endless && cascade.rounds == rules.max_rounds {
                    (self.halt, next) = (Some(Ending::EndlessCascade), None);
                }
            }
            let (gauges, source) = (&mut self.gauges, self.has_chance.then_some(&mut self.source));
            let has_goal = level.goal.is_some();
            let aftermath = Settled {
                board,
                step,
                rules,
                has_goal,
                gauges,
                cascade: &cascade,
                source,
                is_first,
            };
            match self.game.after_rounds(aftermath) {
                Next::MoreRounds => next = self.game.next_round(board, rules),
                Next::Rest => break,
                Next::End(ending) => {
                    self.halt.get_or_insert(ending);
                    break;
                }
            }
        }
        Ok(cascade)
    }

    fn fall_and_refill(&mut self, board: &mut Board, losses: &mut Losses) {
        let rules = &self.level.rules;
        let spawner = if self.has_chance { &rules.spawner } else { &Spawner::None };
        let spawn = |column| self.source.next(spawner, column).map(Tile::Candy);
        let (left, fed) = gravity::settle(board, rules, spawn);
        losses.ingredients += left;
        if let Some(&column) = fed.iter().min() {
            self.bring_in_ingredient(board, column);
        }
        self.game.after_refill(board);
    }

    /// Takes a layer, a lock or the whole tile from each marked cell.
    fn remove(&mut self, board: &mut Board, removal: Removal, losses: &mut Losses) -> Round {
        let tiles: Vec<Tile> =
            removal.cells.iter().map(|&cell| board.get(cell)).chain(removal.outside).collect();
        for (&cell, &tile) in removal.cells.iter().zip(&tiles) {
            let left = match tile {
                Tile::Locked(colour) => Tile::Candy(colour),
                Tile::Layered(Layers::Five) => Tile::Layered(Layers::Four),
                Tile::Layered(Layers::Four) => Tile::Layered(Layers::Three),
                Tile::Layered(Layers::Three) => Tile::Layered(Layers::Two),
                Tile::Layered(Layers::Two) => Tile::Blocker,
                _ => Tile::Empty,
            };
            board.set(cell, left);
            if left == Tile::Empty
                && !self.jelly.is_empty()
                && self.jelly[cell.row][cell.column] > 0
            {
                self.jelly[cell.row][cell.column] -= 1;
                losses.jelly += 1;
            }
        }
        removal.made.iter().for_each(|&(cell, special)| board.set(cell, special));
        losses
            .hit
            .extend(tiles.iter().filter(|tile| self.level.goal.is_some() || !is_candy(**tile)));
        Round {
            chains: removal.chains.len() as u64,
            candies: tiles.iter().filter(|&&tile| is_candy(tile)).count() as u64,
            triples: removal.chains.iter().map(|&length| length as u64 - 2).sum(),
        }
    }

    fn bring_in_ingredient(&mut self, board: &mut Board, column: usize) {
        if self.ingredients_to_come > 0
            && board.cells().all(|cell| board.get(cell) != Tile::Ingredient)
            && let Some(top) = gravity::highest_open_cell(board, column)
            && board.get(top) != Tile::Empty
            && Some(top) != gravity::lowest_cell(board, column)
        {
            board.set(top, Tile::Ingredient);
            self.ingredients_to_come -= 1;
        }
    }

    fn spread_chocolate(&mut self) {
        let Stored::Tiles(board) = &mut self.board else { return };
        let chocolate = board.cells().filter(|&cell| board.get(cell) == Tile::Chocolate);
        let lattice = self.level.rules.game.profile().lattice;
        let beside = chocolate.flat_map(|cell| geometry::touching(board, lattice, cell));
        let mut prey: Vec<Cell> =
            beside.filter(|&cell| matches!(board.get(cell), Tile::Candy(_))).collect();
        prey.sort_unstable();
        prey.dedup();
        if prey.is_empty() {
            return;
        }
        board.set(prey[self.source.rng.below(prey.len())], Tile::Chocolate);
        for (goal, needed) in self.level.goals().zip(&mut self.needed) {
            if goal == Goal::ClearChocolate {
                *needed += 1;
            }
        }
    }
}

/// What a move has taken from the board.
#[derive(Default)]
struct Losses {
    /// Each tile that was marked, as it was before.
    hit: Vec<Tile>,
    jelly: u64,
    ingredients: u64,
}

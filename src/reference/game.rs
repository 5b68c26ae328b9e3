//! A game in progress on the reference: rounds, falls, refills and goals.

use std::cmp::Reverse;
use std::sync::Arc;

use super::gravity::{self, Falls, Passage};
use super::scoring::{add_round, points};
use super::spawner::Source;
use super::{Next, PlainRules, Poll, Reference, Removal, Settled, is_candy, parts};
use super::{bubble, collapse, drag, shift, slide, swap};
use crate::Result;
use crate::board::{Board, Cell, Move, Part, Swap, Tile};
use crate::rules::{
    Cascade, Effect, Ending, GameState, Gauges, Goal, Item, Level, Round, Slide, Spawner, Variant,
};

/// Past this many cells, a level of the bare rule is played on [`Reference`].
const LARGE: usize = 1 << 10;

/// A level, played from some position as if it had no watchdog.
#[derive(Clone)]
pub struct ReferenceGame {
    level: Arc<Level>,
    game: &'static dyn PlainRules,
    /// Whether candies and ingredients come in, and parts spread.
    has_chance: bool,
    source: Source,
    slides: Option<Arc<[Slide]>>,
    board: Stored,
    needed: Vec<u64>,
    jelly: Vec<Vec<u8>>,
    ingredients_to_come: u16,
    /// The swaps until each cannon can fire again.
    cannons: Vec<u16>,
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
            slides: gravity::open_slides(&level).map(Arc::from),
            source: Source::new(if is_large_and_bare { 0 } else { board.columns() }, state),
            board: if is_large_and_bare {
                Stored::Numbers(Reference::new(board)?)
            } else {
                Stored::Tiles(board)
            },
            needed: state.needed.clone(),
            jelly: state.jelly.clone().map(|jelly| jelly.0).unwrap_or_default(),
            ingredients_to_come: level.ingredients.saturating_sub(state.entered.unwrap_or(0)),
            cannons: state.cannons.clone(),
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
        let count = |item, tiles: &[Tile]| {
            tiles.iter().filter(|&&tile| parts::is_one_of(item, tile)).count() as u64
        };
        let mut progress = 0u64;
        for (goal, needed) in level.goals().zip(&mut self.needed) {
            let gained = match goal {
                Goal::Score(_) => score.0 - penalty.0.min(score.0),
                Goal::Collect(item @ Item::Part(part), _) if part.leaves => {
                    count(item, &losses.left)
                }
                Goal::Collect(item, _) => count(item, &losses.hit),
                Goal::Clear(part) => count(Item::Part(part), &losses.hit),
                Goal::ClearJelly => losses.jelly,
            };
            progress = progress.saturating_add(gained.min(*needed));
            *needed -= gained.min(*needed);
        }
        if !self.needed.is_empty() && self.needed.iter().all(|&needed| needed == 0) {
            self.halt = Some(Ending::Won);
        }
        if self.halt.is_none() && parts::has_run_out(self.board()) {
            self.halt = Some(Ending::Lost);
        }
        for &part in level.rules.parts.all() {
            if self.has_chance && self.halt.is_none() && count(Item::Part(part), &losses.hit) == 0 {
                self.spread(part);
            }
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
        let mut have_belts_moved = rules.fixtures.belts.is_empty();
        parts::count_down(board);
        self.cannons.iter_mut().for_each(|wait| *wait = wait.saturating_sub(1));
        for is_first in [true].into_iter().chain(std::iter::repeat(false)) {
            while let Some(removal) = next {
                poll()?;
                add_round(&mut cascade, self.remove(board, removal, losses));
                if !self.game.fall(board) {
                    self.fall_and_refill(board, losses);
                }
                next = self.game.next_round(board, rules);
                if next.is_none() && !std::mem::replace(&mut have_belts_moved, true) {
                    rules.fixtures.belts.iter().for_each(|belt| move_belt(board, belt));
                    self.fall_and_refill(board, losses);
                    next = self.game.next_round(board, rules);
                }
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
        let (level, slides) = (self.level.clone(), self.slides.clone());
        let falls = Falls::new(&level.rules, slides.as_deref());
        let spawner = if self.has_chance { &level.rules.spawner } else { &Spawner::None };
        let spawn = |column| self.source.next(spawner, column).map(Tile::Candy);
        let (mut left, mut fed) = (Vec::new(), Vec::new());
        for passage in falls.settle(board, spawn) {
            match passage {
                Passage::In { cell, entrance } => fed.push((cell, entrance)),
                Passage::On { .. } => {}
                Passage::Out { tile, .. } => left.push(tile),
            }
        }
        losses.left.extend(left);
        let mut new: Vec<Cell> = fed.iter().map(|&(cell, _)| cell).collect();
        new.retain(|&cell| board.get(cell) != Tile::Empty);
        for (cannon, wait) in level.rules.fixtures.cannons.iter().zip(&mut self.cannons) {
            let alike = board.cells().filter(|&it| parts::is_one_of(cannon.item(), board.get(it)));
            if *wait == 0 && new.contains(&cannon.cell) && alike.count() < cannon.most.into() {
                let colour = board.get(cannon.cell).colour().filter(|_| cannon.keeps_colour);
                board
                    .set(cannon.cell, colour.map_or(cannon.tile, |it| cannon.tile.with_colour(it)));
                new.retain(|&cell| cell != cannon.cell);
                *wait = cannon.every;
            }
        }
        let entrances = fed.iter().map(|&(_, entrance)| entrance);
        if self.ingredients_to_come > 0
            && board.cells().all(|cell| board.get(cell) != Part::INGREDIENT.into())
            && let Some(first) = entrances.min_by_key(|cell| (cell.column, Reverse(cell.row)))
            && new.contains(&first)
            && !falls.is_exit(board, first)
        {
            board.set(first, Part::INGREDIENT.into());
            self.ingredients_to_come -= 1;
        }
        self.game.after_refill(board);
    }

    /// Takes a layer or the whole tile from each marked cell.
    fn remove(&mut self, board: &mut Board, removal: Removal, losses: &mut Losses) -> Round {
        let tiles: Vec<Tile> =
            removal.cells.iter().map(|&cell| board.get(cell)).chain(removal.outside).collect();
        for (&cell, &tile) in removal.cells.iter().zip(&tiles) {
            let left = parts::worn(tile);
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
            .extend(tiles.iter().filter(|tile| self.level.goal.is_some() || tile.part().is_some()));
        Round {
            chains: removal.chains.len() as u64,
            candies: tiles.iter().filter(|&&tile| is_candy(tile)).count() as u64,
            triples: removal.chains.iter().map(|&length| length as u64 - 2).sum(),
        }
    }

    fn spread(&mut self, part: Part) {
        let Stored::Tiles(board) = &mut self.board else { return };
        if parts::spread(board, self.level.rules.game.profile().lattice, part, &mut self.source.rng)
        {
            for (goal, needed) in self.level.goals().zip(&mut self.needed) {
                *needed += u64::from(goal == Goal::Clear(part));
            }
        }
    }
}

fn move_belt(board: &mut Board, belt: &[Cell]) {
    let mut tiles: Vec<Tile> = belt.iter().map(|&cell| board.get(cell)).collect();
    tiles.rotate_right(1);
    belt.iter().zip(tiles).for_each(|(&cell, tile)| board.set(cell, tile));
}

/// What a move has taken from the board.
#[derive(Default)]
struct Losses {
    /// Each tile that was marked, as it was before.
    hit: Vec<Tile>,
    jelly: u64,
    /// Each tile that left at an exit.
    left: Vec<Tile>,
}

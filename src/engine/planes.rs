//! Swaps under a level's rules, on the packed kernel. What that declines, the grid engine plays.
//!
//! Its searches break ties as the grid engine's do, so a seed gives one game on both.

use std::sync::Arc;

use super::compass::Terrain;
use super::grid::{self, Chance, GridEngine, Position, Referee};
use super::interface::{Rooted, Tree, Watcher};
use super::{Compass, Engine, Gain, Sight};
use crate::board::{Board, Lattice, Move, Swap};
use crate::games::swap;
use crate::kernels::packed::{self, Record, Rulebook};
use crate::rules::{Effect, Ending, Level, NetScore, PerftCount, Score, Spawner, Standing, Start};
use crate::search::{self, Game as _, Total};
use crate::{Limits, Result, Seed};

// A search sizes its work by its positions.
const _: () = assert!(size_of::<usize>() != 8 || size_of::<Record>() == size_of::<Position>());

/// What all games of one level share.
pub(crate) struct Court {
    level: Arc<Level>,
    limits: Limits,
    compass: Compass,
    pub(crate) book: Box<dyn Rulebook>,
}

impl Court {
    pub(crate) fn new(level: &Arc<Level>, limits: &Limits) -> Arc<Self> {
        let deals = matches!(&level.start, Start::Random(deal) if grid::rejection_is_feasible(deal, Lattice::Square));
        let (compass, book) = (Compass::of(level), packed::rulebook(level, deals));
        Arc::new(Self { level: level.clone(), limits: limits.silent(), compass, book })
    }

    /// The first position of a seed's game.
    pub(crate) fn start(&self, seed: Seed) -> Result<Record> {
        self.book.start(seed, &self.limits)?.map_or_else(|| self.start_on_grid(seed), Ok)
    }

    /// The first position of a seed's game, as the grid engine lays it out.
    pub(crate) fn start_on_grid(&self, seed: Seed) -> Result<Record> {
        Ok(self.pack(&self.referee(Chance::Real).start(seed)?))
    }

    fn referee(&self, chance: Chance) -> Referee<'_, swap::Game> {
        Referee::new(&self.level, chance, &self.limits)
    }

    fn pack(&self, position: &Position) -> Record {
        self.book.pack(&position.board(), &position.standing())
    }

    fn unpack(&self, record: &Record) -> Position {
        let (board, standing) = self.book.unpack(record);
        Position::of(&board, standing)
    }

    /// Plays a legal swap.
    #[inline]
    pub(crate) fn play(
        &self,
        record: &Record,
        swap: Swap,
        chance: Chance,
    ) -> Result<(Record, Effect)> {
        if let Some(played) = self.book.play(record, swap, chance == Chance::None, &self.limits)? {
            return Ok(played);
        }
        let mut position = self.unpack(record);
        let effect = self.referee(chance).play(&mut position, swap, None)?;
        Ok((self.pack(&position), effect))
    }

    #[inline]
    fn gain(&self, gain: Gain, effect: &Effect, before: &Record, after: &Record) -> Score {
        self.compass.gain(gain, effect, &self.survey(before), &self.survey(after))
    }

    fn survey<'a>(&'a self, record: &'a Record) -> Survey<'a> {
        Survey { book: &*self.book, record }
    }
}

struct Survey<'a> {
    book: &'a dyn Rulebook,
    record: &'a Record,
}

impl Terrain for Survey<'_> {
    fn needs(&self) -> &[u64] {
        self.record.needed()
    }

    fn jelly_cover(&self) -> u64 {
        self.book.jelly_cover(self.record)
    }

    fn ingredient_heights(&self) -> Vec<u64> {
        self.book.ingredient_heights(self.record)
    }
}

#[derive(Clone)]
pub(crate) struct PlanesEngine {
    court: Arc<Court>,
    record: Record,
    legal: Vec<Swap>,
    /// What the grid engine's positions hold on the heap, which is more than these do.
    heap_bytes: usize,
}

impl PlanesEngine {
    pub(crate) fn start(court: &Arc<Court>, seed: Seed) -> Result<Self> {
        let record = court.start(seed)?;
        let heap_bytes = court.unpack(&record).heap_bytes();
        let mut engine = Self { court: court.clone(), record, legal: Vec::new(), heap_bytes };
        engine.list_swaps();
        Ok(engine)
    }

    fn list_swaps(&mut self) {
        let mut legal = std::mem::take(&mut self.legal);
        legal.clear();
        self.searched(Gain::Score, Chance::Real).moves(&self.record, &mut legal);
        self.legal = legal;
    }

    fn as_legal(&self, step: &Move) -> Option<Swap> {
        Swap::try_from(step).ok().filter(|swap| self.legal.contains(swap))
    }

    /// It shows rounds, and explains an illegal move.
    fn on_grid(&self) -> GridEngine<swap::Game> {
        GridEngine::at(&self.court.level, self.court.unpack(&self.record), &self.court.limits)
    }

    fn searched(&self, gain: Gain, chance: Chance) -> Searched<'_> {
        Searched { court: &self.court, gain, chance, heap_bytes: self.heap_bytes }
    }
}

impl Engine for PlanesEngine {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn board(&self) -> Board {
        self.court.book.unpack(&self.record).0
    }

    fn standing(&self) -> Standing {
        self.court.book.unpack(&self.record).1.trimmed_for(&self.court.level)
    }

    fn ending(&self) -> Option<Ending> {
        self.record.halt.or(self.legal.is_empty().then_some(Ending::NoLegalSwap))
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        moves.extend(self.legal.iter().map(|&swap| Move::from(swap)));
    }

    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        let effect;
        (self.record, effect) = match self.as_legal(step).filter(|_| watch.is_none()) {
            Some(swap) => self.court.play(&self.record, swap, Chance::Real)?,
            None => {
                let mut engine = self.on_grid();
                let effect = engine.play(step, watch)?;
                (self.court.pack(&engine.position), effect)
            }
        };
        self.list_swaps();
        Ok(effect)
    }

    fn preview(&self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.on_grid().preview(step, watch)
    }

    fn appraise(&self, step: &Move) -> Result<(u64, NetScore)> {
        let Some(swap) = self.as_legal(step) else { return self.on_grid().appraise(step) };
        let (after, effect) = self.court.play(&self.record, swap, Chance::None)?;
        Ok((self.court.gain(Gain::Advance, &effect, &self.record, &after).0, effect.net()))
    }

    fn tree(&self, gain: Gain, sight: Sight) -> Box<dyn Tree + '_> {
        let game = self.searched(gain, Chance::within(sight));
        Box::new(Rooted { root: sight.of(&game, &self.record), game, name: Move::from })
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        search::perft(&self.searched(Gain::Chains, Chance::Real), &self.record, depth, limits, None)
    }
}

/// A level, played for one kind of gain.
struct Searched<'a> {
    court: &'a Court,
    gain: Gain,
    chance: Chance,
    heap_bytes: usize,
}

impl search::Game for Searched<'_> {
    type Position = Record;
    type Move = Swap;

    fn moves(&self, record: &Record, swaps: &mut Vec<Swap>) {
        if record.halt.is_none() {
            self.court.book.swaps(record, swaps);
        }
    }

    #[inline]
    fn apply(&self, record: &Record, swap: Swap) -> Result<(Record, Score)> {
        let (next, effect) = self.court.play(record, swap, self.chance)?;
        let gain = self.court.gain(self.gain, &effect, record, &next);
        Ok((next, gain))
    }

    fn total(&self) -> Total {
        self.gain.total()
    }

    fn promise(&self, record: &Record) -> f64 {
        let Court { compass, book, .. } = self.court;
        let survey = self.court.survey(record);
        compass.promise(self.gain, &survey, |scoring| scoring.mobility(book.count_swaps(record)))
    }

    fn remaining(&self, record: &Record) -> Option<u64> {
        let is_dry = self.chance == Chance::None || self.court.level.rules.spawner == Spawner::None;
        is_dry.then(|| self.court.book.candies_left(record))
    }

    fn heap_bytes(&self, _: &Record) -> usize {
        self.heap_bytes
    }

    fn tie_hash(&self, record: &Record) -> u64 {
        search::stable_hash(&self.court.unpack(record))
    }

    fn imagine(&self, record: &Record, seed: Seed) -> Record {
        let mut imagined = record.clone();
        imagined.draw_from(&seed.rng());
        imagined
    }
}

//! The kernel for collapse as a [`Backend`].

use super::beam;
use super::tapping::Tapping;
use crate::board::{Board, Cell, Move};
use crate::engine::backend::{Backend, Root};
use crate::engine::objective::{Chance, Gain};
use crate::engine::position::{Form, Position};
use crate::engine::watcher::Watcher;
use crate::kernels::packed::{Bitboard, Layout};
use crate::rules::{Effect, Level, PerftCount, Score, Scoring};
use crate::search::stream::Keys;
use crate::search::{Algorithm, Answer, Counter, Query, stable_hash};
use crate::{Limits, Result, Seed};

pub(in crate::engine) struct GroupsBackend {
    rules: Tapping,
    dealer: Box<dyn Backend>,
}

impl GroupsBackend {
    pub(in crate::engine) fn new(level: &Level, dealer: Box<dyn Backend>, layout: Layout) -> Self {
        let (layout, scoring) = (layout.widest(), level.rules.scoring);
        Self { rules: Tapping { layout, scoring, gain: Gain::Score }, dealer }
    }
}

impl Backend for GroupsBackend {
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        let board = self.dealer.board(&self.dealer.start(seed, limits)?);
        Ok(Bitboard::new(&self.rules.layout, &board).wrap())
    }

    fn board(&self, position: &Position) -> Board {
        Bitboard::of(position).board(&self.rules.layout)
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let mut taps = Vec::with_capacity(64);
        self.rules.taps(Bitboard::of(position), &mut taps);
        moves.extend(taps.into_iter().map(Move::from));
    }

    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        _: Chance,
        watch: Option<Watcher>,
        _: &Limits,
    ) -> Result<Effect> {
        let board = Bitboard::of_mut(position);
        let (next, effect) = self.rules.tap(board, step.try_into()?, watch)?;
        *board = next;
        Ok(Effect { penalty: self.rules.last_penalty(board).unwrap_or_default(), ..effect })
    }

    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        scoring.tabu_colour_points(Bitboard::of(position).colour_counts(&self.rules.layout))
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        Some(Bitboard::of(position).candies())
    }

    fn last_penalty(&self, position: &Position) -> Option<Score> {
        self.rules.last_penalty(Bitboard::of(position))
    }

    fn upper_bound(&self, Root { position, gain, .. }: Root) -> Option<Score> {
        Tapping { gain, ..self.rules }.upper_bound(Bitboard::of(position))
    }

    fn move_code(&self, position: &Position, tap: &Move) -> u64 {
        let layout = &self.rules.layout;
        stable_hash(&Bitboard::of(position).groups(layout).holding(layout, tap.cells()[0]))
    }

    fn counter<'a>(&'a self, _: usize, limits: &'a Limits) -> Option<Counter<'a, Position>> {
        Some(Box::new(move |roots: &[Position], counts: &mut [PerftCount]| {
            let mut count =
                |root| Bitboard::of(root).count_taps(&self.rules.layout, counts, limits);
            Ok(roots.iter().try_for_each(&mut count)?)
        }))
    }

    fn keys(&self, gain: Gain) -> Option<Box<dyn Keys<Position> + '_>> {
        Some(Box::new(Tapping { gain, ..self.rules }))
    }

    fn search(
        &self,
        Root { position, gain, .. }: Root,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Option<Answer<Move>>> {
        let (rules, board) = (Tapping { gain, ..self.rules }, Bitboard::of(position));
        let is_whole_game = query.max_moves.is_none() && rules.last_penalty(board).is_none();
        Ok(match algorithm {
            Algorithm::Beam { width } if is_whole_game && rules.counts_the_end() => Some(
                beam::search(&rules, board, query, width, limits).map(|&tap: &Cell| tap.into()),
            ),
            _ => None,
        })
    }
}

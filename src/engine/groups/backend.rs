//! The kernel for collapse as a [`Backend`].

use super::restarts;
use super::tapping::Tapping;
use crate::board::{Board, Move};
use crate::engine::backend::{Backend, Root};
use crate::engine::objective::{Chance, Gain};
use crate::engine::position::{Form, Position};
use crate::games::watcher::Watcher;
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

    fn playout_moves(&self, Root { position, gain, .. }: Root, moves: &mut Vec<Move>) {
        if !(Tapping { gain, ..self.rules }).counts_the_end() {
            return self.moves(position, moves);
        }
        let mut taps = Vec::with_capacity(64);
        self.rules.playout_taps(Bitboard::of(position), &mut taps);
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

    fn has_restarts(&self, Root { position, gain, .. }: Root, query: &Query) -> bool {
        let rules = Tapping { gain, ..self.rules };
        query.max_moves.is_none()
            && rules.counts_the_end()
            && rules.last_penalty(Bitboard::of(position)).is_none()
    }

    fn search(
        &self,
        root: Root,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Option<Answer<Move>>> {
        match algorithm {
            Algorithm::Beam { width } if self.has_restarts(root, query) => {
                let board = Bitboard::of(root.position);
                let found = restarts::search(&self.rules, board, query, width, limits)?;
                Ok(Some(found.map(|&tap| tap.into())))
            }
            _ => Ok(None),
        }
    }
}

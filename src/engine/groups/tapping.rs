//! The rules of collapse on a packed board.

use std::cmp::Reverse;
use std::slice::ChunksExact;

use crate::Result;
use crate::board::{Cell, Fault};
use crate::engine::objective::Gain;
use crate::engine::position::{Form, Position};
use crate::games::watcher::{Change, Watcher};
use crate::kernels::packed::{Bitboard, Layout, WORTH_SAVING};
use crate::rules::{Cascade, Effect, Round, Score, Scoring};
use crate::search::stream::{Child, Keyed, Keys, Successors};

#[derive(Clone, Copy)]
pub(super) struct Tapping {
    pub(super) layout: Layout,
    pub(super) scoring: Scoring,
    pub(super) gain: Gain,
}

impl Tapping {
    /// Plays a tap, with no word yet on its penalty.
    pub(super) fn tap(
        &self,
        board: &Bitboard,
        cell: Cell,
        watch: Option<Watcher>,
    ) -> Result<(Bitboard, Effect)> {
        let layout = &self.layout;
        if !layout.contains(cell) {
            return Err(Fault::OutOfRange.in_move(cell));
        }
        let Some(group) = board.groups(layout).holding(layout, cell) else {
            let fault =
                if board.holds_candy(layout, cell) { Fault::NoGroup } else { Fault::NoCandy };
            return Err(fault.in_move(cell));
        };
        let (after, mut cascade) = (board.without(layout, group), Cascade::default());
        let round = Round { chains: 1, candies: group.size(), triples: group.size() - 2 };
        cascade.add(round);
        if let Some(watch) = watch {
            let cleared: Vec<Cell> = group.cells(layout).collect();
            watch(&Change::plain(round, &cleared, &|board| *board = after.board(layout)))?;
        }
        let bonus = self.scoring.bonus(after == Bitboard::empty());
        let score = self.scoring.score(&cascade)?.plus(bonus)?;
        Ok((after, Effect { cascade, score, ..Effect::default() }))
    }

    pub(super) fn counts_the_end(&self) -> bool {
        self.gain == Gain::Score && self.scoring.scores_the_end()
    }

    /// The codes of the colours on a board, from the one with the most candies down.
    pub(super) fn commonest_colours(&self, board: &Bitboard) -> Vec<u16> {
        let mut colours: Vec<(u16, u64)> = (1..).zip(board.colour_counts(&self.layout)).collect();
        colours.sort_by_key(|&(_, candies)| Reverse(candies));
        colours.into_iter().filter(|&(_, candies)| candies > 0).map(|(code, _)| code).collect()
    }

    /// A legal line, with each group named by its first cell in reading order.
    pub(super) fn named(&self, start: &Bitboard, taps: &[Cell]) -> Vec<Cell> {
        let (layout, mut board) = (&self.layout, *start);
        let name = |&tap: &Cell| {
            let group = board.groups(layout).holding(layout, tap).expect("a legal tap");
            board = board.without(layout, group);
            group.name(layout)
        };
        taps.iter().map(name).collect()
    }

    /// The same legal line on the mirror image of `start`.
    pub(super) fn mirrored(&self, start: &Bitboard, taps: &[Cell]) -> Vec<Cell> {
        let mut board = *start;
        let mirror = |&tap: &Cell| {
            let column = board.width(&self.layout) - 1 - tap.column;
            board = self.apply(&board, tap).expect("a legal tap").0;
            Cell::new(tap.row, column)
        };
        taps.iter().map(mirror).collect()
    }

    /// The board after a line, and what the line gains.
    pub(super) fn after(&self, start: &Bitboard, taps: &[Cell]) -> Result<(Bitboard, Score)> {
        taps.iter().try_fold((*start, Score(0)), |(board, score), &tap| {
            let (after, gain) = self.apply(&board, tap)?;
            Ok((after, score.plus(gain)?))
        })
    }

    /// What the move that left `board` loses, if it was the last.
    pub(super) fn last_penalty(&self, board: &Bitboard) -> Option<Score> {
        board
            .groups(&self.layout)
            .is_empty()
            .then(|| self.scoring.penalty(board.colour_counts(&self.layout)))
    }

    /// Appends the legal taps, in reading order.
    pub(super) fn taps(&self, board: &Bitboard, taps: &mut Vec<Cell>) {
        let (mut groups, first) = (board.groups(&self.layout), taps.len());
        while let Some(group) = groups.take(&self.layout) {
            taps.push(group.name(&self.layout));
        }
        taps[first..].sort_unstable();
    }

    /// Appends the taps of a playout, which saves the commonest colour until it is one group or
    /// nothing else can be tapped.
    pub(super) fn playout_taps(&self, board: &Bitboard, taps: &mut Vec<Cell>) {
        let counts = (1..).zip(board.colour_counts(&self.layout));
        let tabu = counts.max_by_key(|&(_, candies)| candies).filter(|it| it.1 > WORTH_SAVING);
        let mut groups = board.groups(&self.layout);
        if let Some((code, _)) = tabu {
            groups.spare(&self.layout, board, code);
        }
        while let Some(group) = groups.take(&self.layout) {
            taps.push(group.name(&self.layout));
        }
    }

    pub(super) fn apply(&self, board: &Bitboard, cell: Cell) -> Result<(Bitboard, Score)> {
        self.tap(board, cell, None).map(|(after, effect)| (after, self.gain.of(&effect)))
    }

    pub(super) fn upper_bound(&self, board: &Bitboard) -> Option<Score> {
        match self.gain {
            Gain::Score => self.scoring.upper_bound_of_groups(board.colour_counts(&self.layout)),
            Gain::Chains => {
                Scoring::Chains.upper_bound_of_groups(board.colour_counts(&self.layout))
            }
            _ => None,
        }
    }
}

impl Keyed for Tapping {
    fn describe(&self) -> String {
        format!("collapse; {}; {:?} by {:?}", self.layout.describe(), self.gain, self.scoring)
    }

    fn key_bits(&self, candies: u64) -> usize {
        self.layout.key_bits(candies)
    }

    fn expand(
        &self,
        candies: u64,
        keys: ChunksExact<u64>,
        successors: &mut Successors,
    ) -> Result<()> {
        let mut taps = Vec::new();
        for (parent, key) in keys.enumerate() {
            let board = Bitboard::from_key(&self.layout, candies, key);
            self.taps(&board, &mut taps);
            for tap in taps.drain(..) {
                let (after, gain) = self.apply(&board, tap)?;
                let penalty =
                    if self.counts_the_end() { self.last_penalty(&after) } else { Some(Score(0)) };
                let upper_bound = self.upper_bound(&after).expect("the root has one");
                let child = Child { parent, gain, stage: after.candies(), penalty, upper_bound };
                after.write_key(&self.layout, successors.add(child));
            }
        }
        Ok(())
    }
}

impl Keys<Position> for Tapping {
    fn stage(&self, position: &Position) -> u64 {
        Bitboard::of(position).candies()
    }

    fn write_key(&self, position: &Position, key: &mut [u64]) {
        Bitboard::of(position).write_key(&self.layout, key);
    }
}

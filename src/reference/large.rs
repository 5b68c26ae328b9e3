//! The bare rule on boards of millions of cells, where a round looks only near the last one's runs.

use std::ops::Range;

use super::scoring::add_round;
use super::{Poll, Reference};
use crate::Result;
use crate::board::{Board, Swap};
use crate::rules::{Cascade, Crush, Round};

/// Cells are compared in blocks of this many, which the compiler does with vector instructions.
const BLOCK: usize = 128;

/// Three equal candies in a line, by the lowest or leftmost. They sort as lowest-first takes them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Triple {
    height: usize,
    column: usize,
    is_vertical: bool,
}

impl Triple {
    /// The triple that starts so many cells further along the same line.
    fn further(self, steps: usize) -> Self {
        if self.is_vertical {
            Self { height: self.height + steps, ..self }
        } else {
            Self { column: self.column + steps, ..self }
        }
    }
}

impl Reference {
    /// As [`Self::play`] on a board with no floating candy, under either way to crush.
    pub(crate) fn play_locally(&mut self, swap: Swap, crush: Crush, poll: Poll) -> Result<Cascade> {
        self.begin(swap)?;
        let (board, mut cascade) = (&mut self.board, Cascade::default());
        let [upper_left, lower_right] = swap.cells();
        // A run holds a candy that has moved, or it stood in the round before.
        let mut stirred = upper_left.column..lower_right.column + 1;
        let mut lowest = board.rows() - 1 - lower_right.row;
        loop {
            poll()?;
            let mut triples = triples_near(board, stirred, lowest);
            let Some(&first) = triples.first() else { return Ok(cascade) };
            (stirred, lowest) = (first.column..first.column, first.height);
            for triple in &triples {
                stirred.start = stirred.start.min(triple.column);
                stirred.end = stirred.end.max(triple.further(2).column + 1);
            }
            if crush == Crush::LowestFirst {
                let line = (0..).map(|steps| first.further(steps));
                triples = line.take_while(|triple| triples.binary_search(triple).is_ok()).collect();
            }
            add_round(&mut cascade, remove(board, &triples));
        }
    }
}

/// In order, the triples that have a cell in `columns`, at the height `lowest` or above.
fn triples_near(board: &Board, columns: Range<usize>, lowest: usize) -> Vec<Triple> {
    let (rows, mut triples) = (board.rows(), Vec::new());
    let from =
        |column: usize, height: usize| &board.numbers()[column * rows..][height.min(rows)..rows];
    for column in columns.start.saturating_sub(2)..columns.end {
        let mut scan = |first: Triple| {
            let cells =
                [0, 1, 2].map(|steps| first.further(steps)).map(|at| from(at.column, at.height));
            for_each_match(cells, |up| triples.push(Triple { height: first.height + up, ..first }));
        };
        if column + 2 < board.columns() {
            scan(Triple { height: lowest, column, is_vertical: false });
        }
        if column >= columns.start {
            scan(Triple { height: lowest.saturating_sub(2), column, is_vertical: true });
        }
    }
    triples.sort_unstable();
    triples
}

/// Calls `found` with each place at which all three lists hold the same candy.
fn for_each_match([a, b, c]: [&[u16]; 3], mut found: impl FnMut(usize)) {
    let blocks = a.chunks(BLOCK).zip(b.chunks(BLOCK)).zip(c.chunks(BLOCK));
    for (block, ((a, b), c)) in blocks.enumerate() {
        let matches =
            || a.iter().zip(b).zip(c).map(|((&a, &b), &c)| (a != 0) & (a == b) & (b == c));
        if matches().map(u16::from).fold(0, |any, this| any | this) != 0 {
            let places = matches().enumerate().filter(|&(_, is_match)| is_match);
            places.for_each(|(place, _)| found(block * BLOCK + place));
        }
    }
}

/// Takes the cells of `triples`, which are in order, and lets those above them fall.
fn remove(board: &mut Board, triples: &[Triple]) -> Round {
    let starts = triples.iter().flat_map(|triple| [0, 1, 2].map(|steps| triple.further(steps)));
    let mut cells: Vec<_> = starts.map(|start| (start.column, start.height)).collect();
    cells.sort_unstable();
    cells.dedup();
    let rows = board.rows();
    for gaps in cells.chunk_by(|a, b| a.0 == b.0) {
        let numbers = &mut board.numbers_mut()[gaps[0].0 * rows..][..rows];
        for (lower_gaps, &(_, height)) in gaps.iter().enumerate() {
            let next = gaps.get(lower_gaps + 1).map_or(rows, |&(_, height)| height);
            numbers.copy_within(height + 1..next, height - lower_gaps);
        }
        numbers[rows - gaps.len()..].fill(0);
    }
    let ends_chain = |triple: &&Triple| triples.binary_search(&triple.further(1)).is_err();
    Round {
        chains: triples.iter().filter(ends_chain).count() as u64,
        candies: cells.len() as u64,
        triples: triples.len() as u64,
    }
}

//! Bubble, plainly: every shot is flown tick by tick.

use std::collections::BTreeSet;

use super::{Next, PlainRules, Removal, Settled};
use crate::Result;
use crate::board::{Board, Cell, Fault, Move, Tile};
use crate::rules::{DIRECTIONS, Ending, Gauges, Rules, Spawner};

pub(crate) struct PlainBubble;

impl PlainRules for PlainBubble {
    fn moves(&self, board: &Board, _: &Rules, gauges: &Gauges) -> Vec<Move> {
        let is_loaded = gauges.shots.iter().flatten().next().is_some();
        let can_shoot = is_loaded && !bubbles(board).is_empty();
        landings(board).into_iter().filter(|_| can_shoot).map(Move::from).collect()
    }

    fn begin(&self, board: &mut Board, step: &Move, _: &Rules, gauges: &Gauges) -> Result<Removal> {
        let cell = Cell::try_from(step)?;
        if cells_to(board, height(board)).all(|other| other != cell) {
            return Err(Fault::OutOfRange.in_move(cell));
        }
        let loaded =
            gauges.shots.iter().flatten().next().ok_or_else(|| Fault::NoShot.in_move(cell))?;
        if bubbles(board).is_empty() || !shots(board).any(|landing| landing == cell) {
            return Err(Fault::Unreachable.in_move(cell));
        }
        let is_under = cell.row == height(board);
        if !is_under {
            board.set(cell, Tile::Candy(*loaded));
        }
        let all = bubbles(board);
        let alike = all.iter().copied().filter(|&other| board.get(other) == Tile::Candy(*loaded));
        let group = joined(BTreeSet::from([cell]), &alike.collect());
        if group.len() < 3 {
            return Ok(Removal::default());
        }
        let rest = &all - &group;
        let hanging = joined(rest.iter().copied().filter(|cell| cell.row == 0).collect(), &rest);
        let outside = is_under.then_some(Tile::Candy(*loaded));
        Ok(Removal { cells: &all - &hanging, outside, chains: vec![group.len()], made: Vec::new() })
    }

    fn fall(&self, _: &mut Board) -> bool {
        true
    }

    fn after_rounds(
        &self,
        Settled { board, step, rules, has_goal, gauges, cascade, source, .. }: Settled,
    ) -> Next {
        let (queue, rows) = (gauges.shots.get_or_insert_default(), height(board));
        queue.remove(0);
        if step.cells()[0].row == rows && cascade.chains == 0 {
            return Next::End(Ending::Lost);
        } else if bubbles(board).is_empty() {
            return if has_goal { Next::Rest } else { Next::End(Ending::Won) };
        }
        queue.extend(source.and_then(|source| match &rules.spawner {
            Spawner::None => Some(board.colours()[source.rng.below(board.colours().len())]),
            stream => source.next(stream, 0),
        }));
        let Some(fired) = &mut gauges.fired else { return Next::Rest };
        *fired += 1;
        if Some(*fired) == rules.ceiling {
            *fired = 0;
            if bubbles(board).iter().any(|cell| cell.row + 1 == rows) {
                return Next::End(Ending::Lost);
            }
            (0..board.columns())
                .for_each(|column| board.set(Cell::new(rows - 1, column), Tile::Hole));
        }
        Next::Rest
    }
}

/// The rows that the ceiling has left.
fn height(board: &Board) -> usize {
    (0..board.rows()).filter(|&row| board.get(Cell::new(row, 0)) != Tile::Hole).count()
}

/// The cells of rows 0 to `last`, in reading order.
fn cells_to(board: &Board, last: usize) -> impl Iterator<Item = Cell> + use<> {
    let width = board.columns();
    (0..=last).flat_map(move |row| (0..width - row % 2).map(move |column| Cell::new(row, column)))
}

fn bubbles(board: &Board) -> BTreeSet<Cell> {
    board.cells().filter(|&cell| board.get(cell).colour().is_some()).collect()
}

fn centre(cell: Cell) -> (f64, f64) {
    ((32 * cell.column + 16 * (cell.row % 2)) as f64, (28 * cell.row) as f64)
}

fn distance_squared(a: (f64, f64), b: (f64, f64)) -> f64 {
    let (across, down) = (a.0 - b.0, a.1 - b.1);
    across * across + down * down
}

/// `group`, and all of `among` that touch it or each other on the way to it.
fn joined(mut group: BTreeSet<Cell>, among: &BTreeSet<Cell>) -> BTreeSet<Cell> {
    let mut rim: Vec<Cell> = group.iter().copied().collect();
    while let Some(cell) = rim.pop() {
        let touches = |other: &Cell| distance_squared(centre(cell), centre(*other)) < 33.0 * 33.0;
        rim.extend(among.iter().copied().filter(touches).filter(|&other| group.insert(other)));
    }
    group
}

fn landings(board: &Board) -> BTreeSet<Cell> {
    shots(board).collect()
}

/// Where the shot at each angle sticks.
fn shots(board: &Board) -> impl Iterator<Item = Cell> {
    let (bubbles, rows) = (bubbles(board), height(board));
    let centres: Vec<_> = bubbles.iter().copied().map(centre).collect();
    let wall = 32.0 * (board.columns() - 1) as f64;
    (-49..=49i32).filter_map(move |k| {
        let [sine, cosine] = DIRECTIONS[k.unsigned_abs() as usize];
        let mut sideways = if k < 0 { -10.0 * sine } else { 10.0 * sine };
        let (mut x, mut y) = (wall / 2.0, 28.0 * rows as f64 + 10.0);
        let stop = loop {
            let last = (x, y);
            (x, y) = (x + sideways, y - 10.0 * cosine);
            if x < 0.0 {
                (x, sideways) = (-x, -sideways);
            } else if x > wall {
                (x, sideways) = (2.0 * wall - x, -sideways);
            }
            if y <= 0.0 {
                break (x, y);
            } else if centres.iter().any(|&bubble| distance_squared((x, y), bubble) < 26.24 * 26.24)
            {
                break ((last.0 + x) / 2.0, (last.1 + y) / 2.0);
            }
        };
        let empty = cells_to(board, rows).filter(|cell| !bubbles.contains(cell));
        let away = |cell: &Cell| distance_squared(stop, centre(*cell));
        empty.min_by(|a, b| away(a).total_cmp(&away(b)))
    })
}

//! Four: swap two neighbours to make a run of four, along a row, a column or a diagonal.

use match3_lab::board::{Board, Cell, Move, Swap, Tile};
use match3_lab::engine::Playable;
use match3_lab::rules::Score;
use match3_lab::search::Game;
use match3_lab::{Limits, Result, Rng, Seed};

const COLOURS: usize = 4;
/// As rows down and columns to the right.
const DIRECTIONS: [(usize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

#[derive(Clone)]
pub struct Four {
    pub size: usize,
    pub refills: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    pub board: Board,
    /// Decides the candies to come, in a game that has any.
    hidden: Option<Seed>,
}

impl Game for Four {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let board = &position.board;
        let has_candy = |cell| board.contains(cell) && board.get(cell) != Tile::Empty;
        for swap in board.cells().flat_map(|cell| [Swap::right_of(cell), Swap::below(cell)]) {
            if swap.cells().into_iter().all(has_candy) && has_run(&swapped(board, swap)) {
                moves.push(swap.into());
            }
        }
    }

    fn apply(&self, position: &Position, step: Move) -> Result<(Position, Score)> {
        let mut board = swapped(&position.board, Swap::try_from(&step)?);
        let mut rng = position.hidden.map(Seed::rng);
        let candies = resolve(&mut board, rng.as_mut());
        Ok((Position { board, hidden: rng.map(|mut rng| rng.seed()) }, Score(candies)))
    }

    fn imagine(&self, position: &Position, seed: Seed) -> Position {
        Position { hidden: self.refills.then_some(seed), ..position.clone() }
    }

    fn heap_bytes(&self, _: &Position) -> usize {
        2 * self.size * self.size
    }
}

impl Playable for Four {
    fn start(&self, seed: Seed, _: &Limits) -> Result<Position> {
        let (mut board, mut rng) = (Board::empty(self.size, self.size)?, seed.rng());
        resolve(&mut board, Some(&mut rng));
        Ok(Position { board, hidden: self.refills.then(|| rng.seed()) })
    }

    fn board(&self, position: &Position) -> Board {
        position.board.clone()
    }

    fn max_moves(&self) -> Option<u64> {
        self.refills.then_some(10)
    }

    fn has_chance(&self) -> bool {
        self.refills
    }
}

fn swapped(board: &Board, swap: Swap) -> Board {
    let (mut after, [a, b]) = (board.clone(), swap.cells());
    after.set(a, board.get(b));
    after.set(b, board.get(a));
    after
}

/// Every line of `LENGTH` candies of one colour. A longer run holds several.
pub fn runs<const LENGTH: usize>(board: &Board) -> impl Iterator<Item = [Cell; LENGTH]> {
    let line = |first: Cell, (down, right): (usize, isize)| {
        let column = |step: usize| first.column.wrapping_add_signed(step as isize * right);
        std::array::from_fn(|step| Cell::new(first.row + step * down, column(step)))
    };
    let lines = board.cells().flat_map(move |cell| DIRECTIONS.map(|way| line(cell, way)));
    lines.filter(|line: &[Cell; LENGTH]| {
        let first = board.get(line[0]);
        first != Tile::Empty && line.iter().all(|&at| board.contains(at) && board.get(at) == first)
    })
}

fn has_run(board: &Board) -> bool {
    runs::<4>(board).next().is_some()
}

/// Refills and crushes until no run is left, and counts the candies that went.
fn resolve(board: &mut Board, mut refill: Option<&mut Rng>) -> u64 {
    let mut candies = 0;
    loop {
        for cell in board.cells() {
            if let (Tile::Empty, Some(rng)) = (board.get(cell), &mut refill) {
                board.set(cell, Tile::from_number(1 + rng.below(COLOURS) as u16));
            }
        }
        if !has_run(board) {
            return candies;
        }
        for cell in Vec::from_iter(runs::<4>(board).flatten()) {
            candies += u64::from(board.get(cell) != Tile::Empty);
            board.set(cell, Tile::Empty);
        }
        board.fall();
    }
}

//! The workloads of the benchmarks: seeded boards, and the plain way to do each job.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::time::{Duration, Instant};

use match3_lab::board::{Board, Swap};
use match3_lab::play::Outcome;
use match3_lab::rules::{Cascade, Deal};
use match3_lab::sim::{self, RandomPlay, Reference};
use match3_lab::{Limits, Seed, game};

/// Rows, columns and colours of the boards beside the two common sizes.
pub const OTHER_SIZES: [(usize, usize, u16); 10] = [
    (6, 6, 4),
    (7, 7, 5),
    (5, 16, 6),
    (16, 5, 6),
    (9, 9, 8),
    (10, 10, 6),
    (12, 12, 10),
    (13, 13, 6),
    (16, 16, 7),
    (16, 16, 15),
];

pub fn random_board(rows: usize, columns: usize, colours: u16, seed: Seed) -> Board {
    game::random_board(&Deal::new(rows, columns, colours).unwrap(), seed).unwrap().board
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

/// Repeats a turn that times both sides of a ratio, and returns the one with the median ratio.
/// The quickest runs would mislead: a short job, or one on fewer cores, more often has a quick spell.
pub fn median_turn(turn: impl Fn() -> [f64; 2]) -> [f64; 2] {
    const LEAST_TURNS: usize = 7;
    const LEAST_TIME: Duration = Duration::from_secs(12);
    let (start, mut turns) = (Instant::now(), Vec::new());
    while turns.len() < LEAST_TURNS || start.elapsed() < LEAST_TIME {
        turns.push(turn());
    }
    turns.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    turns[(turns.len() - 1) / 2]
}

/// The sequences and chains at each depth.
pub type Counts = Vec<[u64; 2]>;

pub struct Perft {
    pub board: Board,
    pub depth: usize,
}

impl Perft {
    /// The first board of a seeded series that has, at some depth, one to two times `swaps` to play.
    pub fn of_size(swaps: u64, rows: usize, columns: usize, colours: u16) -> Self {
        let deep_enough = |seed| {
            let board = random_board(rows, columns, colours, Seed(seed));
            let mut jobs = (1..=14).map(|depth| Self { board: board.clone(), depth });
            jobs.find(|job| job.swaps() >= swaps).filter(|job| job.swaps() <= 2 * swaps)
        };
        (0..).find_map(deep_enough).unwrap()
    }

    pub fn swaps(&self) -> u64 {
        self.fast().iter().map(|[sequences, _]| sequences).sum()
    }

    pub fn fast(&self) -> Counts {
        let counts = sim::perft(&self.board, self.depth, &Limits::default()).unwrap();
        counts.iter().map(|count| [count.sequences, count.chains]).collect()
    }

    pub fn plain(&self) -> Counts {
        fn walk(stack: &mut [(Reference, Vec<Swap>)], counts: &mut [[u64; 2]]) {
            let ([(board, swaps), later @ ..], [[sequences, chains], deeper @ ..]) =
                (stack, counts)
            else {
                return;
            };
            board.legal_swaps(swaps);
            for &swap in swaps.iter() {
                later[0].0.clone_from(board);
                *sequences += 1;
                *chains += later[0].0.play(swap).unwrap().chains;
                walk(later, deeper);
            }
        }
        let mut counts = vec![[0; 2]; self.depth];
        let start = (Reference::new(self.board.clone()).unwrap(), Vec::new());
        walk(&mut vec![start; self.depth + 1], &mut counts);
        counts
    }
}

/// Games of up to 1,000 random swaps with six colours.
pub struct Games {
    boards: Vec<Board>,
    seeds: Vec<Seed>,
}

impl Games {
    const RULES: RandomPlay = RandomPlay { colours: 6, max_swaps: 1000, max_rounds: 10_000 };

    pub fn new(count: u64, side: usize) -> Self {
        let seeds: Vec<_> = (0..count).map(Seed).collect();
        Self {
            boards: seeds.iter().map(|&seed| random_board(side, side, 6, seed)).collect(),
            seeds,
        }
    }

    pub fn fast(&self) -> Vec<Outcome> {
        sim::random_games(&self.boards, &self.seeds, Self::RULES).unwrap()
    }

    pub fn plain(&self) -> Vec<Outcome> {
        let games = self.boards.iter().zip(&self.seeds);
        games.map(|(board, &seed)| Self::RULES.on_reference(board, seed).unwrap()).collect()
    }
}

/// Random 50x50 boards, of four and five colours in turn. Each is copied and then settled.
pub struct Settling(Vec<Board>);

impl Settling {
    pub const BOARDS: u64 = 400;

    pub fn boards() -> Self {
        let deal = |index: u64| Deal::new(50, 50, 4 + index as u16 % 2).unwrap();
        Self(
            (0..Self::BOARDS)
                .map(|index| game::random_board_with_runs(&deal(index), Seed(index)))
                .collect(),
        )
    }

    pub fn fast(&self) -> Vec<Cascade> {
        self.0.iter().map(|board| sim::settle(&mut board.clone()).unwrap()).collect()
    }

    pub fn plain(&self) -> Vec<Cascade> {
        self.0.iter().map(|board| Reference::new(board.clone()).unwrap().settle()).collect()
    }
}

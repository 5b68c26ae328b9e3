//! Random boards.
//!
//! Drawing every cell and starting again at the first run is exactly uniform, but its chance of
//! success falls exponentially with the board's area. Past that, a board is built and then stirred.

use super::climb;
use super::grid::{Grid, Kind, Piece};
use super::supply::uniform;
use crate::board::{Board, Tile};
use crate::rules::Deal;
use crate::{Error, Result, Rng, Seed};

/// Rejection is tried if a board drawn blindly has at most this many lines of three on average.
const MOST_EXPECTED_TRIPLES: u64 = 12;
/// Rejection gives up after drawing this many candies, or this many boards with too few swaps.
const MOST_DRAWS: usize = 1 << 25;
const MOST_BOARDS: usize = 10_000;
const PATTERNS: usize = 20;
const STIRS: usize = 16;

/// A random board with no run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RandomBoard {
    /// The board.
    pub board: Board,
    /// Whether it was drawn uniformly from all the boards that meet the deal.
    pub is_uniform: bool,
}

/// A random board in which every candy is drawn on its own, so that it may have runs. The deal's
/// least number of swaps plays no part.
pub fn random_board_with_runs(deal: &Deal, seed: Seed) -> Board {
    let (mut board, mut rng) = (deal.layout.clone(), seed.rng());
    for cell in board.cells() {
        if board.get(cell) == Tile::Empty {
            board.set(cell, Tile::from_number(uniform(&mut rng, deal.colours)));
        }
    }
    board
}

/// A random board with no run. Fails if none is found, as with one colour or too many swaps.
///
/// ```
/// use match3_lab::{Seed, game, rules::Deal};
///
/// let dealt = game::random_board(&Deal::new(8, 8, 6)?.with_min_swaps(3), Seed(1))?;
/// assert!(dealt.is_uniform);
/// # Ok::<(), match3_lab::Error>(())
/// ```
pub fn random_board(deal: &Deal, seed: Seed) -> Result<RandomBoard> {
    let (grid, is_uniform) = random_grid(deal, seed)?;
    Ok(RandomBoard { board: grid.board(), is_uniform })
}

pub(super) fn random_grid(deal: &Deal, seed: Seed) -> Result<(Grid, bool)> {
    let grid = Grid::new(&deal.layout)?;
    if let Some(place) = grid.first_run() {
        return Err(Error::input(format!("the layout has a run at {}", grid.cell(place))));
    }
    let places = grid.places_where(|piece| piece.kind == Kind::Empty);
    let mut dealer = Dealer { deal, grid, places, rng: seed.rng() };
    let is_uniform = dealer.rejection_is_feasible() && dealer.by_rejection();
    if is_uniform || dealer.by_construction() {
        return Ok((dealer.grid, is_uniform));
    }
    let Deal { layout, colours, min_swaps } = deal;
    let swaps =
        if *min_swaps > 0 { format!(" and {min_swaps} legal swaps") } else { String::new() };
    Err(Error::input(format!(
        "found no {}x{} board with no run{swaps} (colours: {colours})",
        layout.rows(),
        layout.columns()
    )))
}

struct Dealer<'a> {
    deal: &'a Deal,
    grid: Grid,
    /// The places to fill.
    places: Vec<usize>,
    rng: Rng,
}

impl Dealer<'_> {
    fn rejection_is_feasible(&self) -> bool {
        let is_open = |place: usize| !self.grid.pieces[place].is_fixed();
        let lines = |step: usize| {
            let starts_line = |&&place: &&usize| is_open(place + step) && is_open(place + 2 * step);
            self.places.iter().filter(starts_line).count() as u64
        };
        lines(1) + lines(self.grid.down())
            <= MOST_EXPECTED_TRIPLES * u64::from(self.deal.colours).pow(2)
    }

    fn by_rejection(&mut self) -> bool {
        let (mut draws, mut boards) = (0, 0);
        while draws < MOST_DRAWS && boards < MOST_BOARDS {
            let run = self.places.iter().position(|&place| {
                self.grid.pieces[place] = Piece::plain(uniform(&mut self.rng, self.deal.colours));
                self.grid.is_in_run(place)
            });
            if run.is_none() && self.grid.has_swaps(self.deal.min_swaps) {
                return true;
            }
            let drawn = run.map_or(self.places.len(), |last| last + 1);
            self.clear(drawn);
            draws += drawn;
            boards += usize::from(run.is_none());
        }
        false
    }

    fn by_construction(&mut self) -> bool {
        if !(0..PATTERNS).any(|_| self.lay_pattern()) {
            return false;
        }
        let Self { deal, grid, places, rng } = self;
        for &place in (0..STIRS).flat_map(|_| places.iter()) {
            let before = grid.pieces[place];
            grid.pieces[place] = Piece::plain(uniform(rng, deal.colours));
            if grid.is_in_run(place) {
                grid.pieces[place] = before;
            }
        }
        climb::to_swaps(grid, places, deal.min_swaps, rng, |[kept, _], rng| {
            [kept, Piece::plain(uniform(rng, deal.colours))]
        })
    }

    /// Lays two colours so that each row and column repeats or inverts one sequence with no run.
    /// Only the layout's own candies can force another colour, or make it fail.
    fn lay_pattern(&mut self) -> bool {
        self.clear(self.places.len());
        let [rows, columns] = [self.grid.rows, self.grid.columns].map(|length| {
            let mut bits: Vec<bool> = Vec::with_capacity(length);
            for _ in 0..length {
                bits.push(match bits[..] {
                    [.., a, b] if a == b => !b,
                    _ => self.rng.below(2) == 1,
                });
            }
            bits
        });
        self.places.iter().all(|&place| {
            let cell = self.grid.cell(place);
            let preferred = 1 + u16::from(rows[cell.row] != columns[cell.column]);
            let colours = self.deal.colours;
            std::iter::once(preferred.min(colours)).chain(1..=colours).any(|colour| {
                self.grid.pieces[place] = Piece::plain(colour);
                !self.grid.is_in_run(place)
            })
        })
    }

    fn clear(&mut self, places: usize) {
        for &place in &self.places[..places] {
            self.grid.pieces[place] = Piece::EMPTY;
        }
    }
}

//! Random boards.
//!
//! Drawing every cell and starting again at the first run is exactly uniform, but its chance of
//! success falls exponentially with the board's area. Past that, a board is built and then stirred.

use super::climb;
use crate::board::{Board, Lattice};
use crate::games::grid::{Grid, Kind, Piece};
use crate::games::supply::uniform;
use crate::games::{Mechanics, swap};
use crate::limits::Pacer;
use crate::rules::{Deal, Rules};
use crate::{Error, Limits, Result, Rng, Seed, Stop};

/// Rejection is tried if a board drawn blindly has at most this many lines of three on average.
const MOST_EXPECTED_TRIPLES: u64 = 12;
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
    let mut rng = seed.rng();
    deal.board_with(|_| uniform(&mut rng, deal.colours))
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
    deal_board::<swap::SwapGame>(&Rules::default(), deal, seed, Limits::none())
}

/// As [`random_board`], for any game.
pub(crate) fn deal_board<G: Mechanics>(
    rules: &Rules,
    deal: &Deal,
    seed: Seed,
    limits: &Limits,
) -> Result<RandomBoard> {
    let (grid, is_uniform) = random_grid::<G>(rules, deal, seed, limits)?;
    let board = deal.board_with(|cell| grid.pieces[grid.place(cell)].colour);
    Ok(RandomBoard { board, is_uniform })
}

pub(super) fn random_grid<G: Mechanics>(
    rules: &Rules,
    deal: &Deal,
    seed: Seed,
    limits: &Limits,
) -> Result<(Grid, bool)> {
    let grid = Grid::new(&deal.layout).with_walls(&rules.fixtures.walls);
    if let Some(place) = G::first_run(&grid) {
        return Err(Error::input(format!("the layout has a run at {}", grid.cell(place))));
    }
    let undealt = deal.layout.cells().filter(|&cell| deal.layout.get(cell).is_undealt());
    let (places, profile) = (undealt.map(|cell| grid.place(cell)).collect(), rules.game.profile());
    let mut dealer =
        Dealer { deal, lattice: profile.lattice, grid, places, rng: seed.rng(), limits };
    let is_feasible = !profile.has_runs || rejection_is_feasible(deal, profile.lattice);
    let is_uniform = is_feasible && dealer.by_rejection::<G>()?;
    if is_uniform || (profile.has_runs && dealer.by_construction::<G>()?) {
        return Ok((dealer.grid, is_uniform));
    }
    let Deal { layout, colours, min_swaps, .. } = deal;
    let wants = [
        profile.has_runs.then(|| "no run".into()),
        (*min_swaps > 0).then(|| format!("{min_swaps} legal {}s", profile.noun)),
    ];
    let wants = wants.into_iter().flatten().collect::<Vec<String>>().join(" and ");
    let (rows, columns) = (layout.rows(), layout.columns());
    Err(Error::input(format!("found no {rows}x{columns} board with {wants} (colours: {colours})")))
}

pub(crate) fn rejection_is_feasible(deal: &Deal, lattice: Lattice) -> bool {
    let grid = Grid::new(&deal.layout);
    let is_open = |place: usize| !grid.pieces[place].is_fixed();
    let lines = |step: usize| {
        let starts_line = |&place: &usize| {
            grid.pieces[place].kind == Kind::Empty
                && is_open(place + step)
                && is_open(place + 2 * step)
        };
        grid.places().filter(starts_line).count() as u64
    };
    // Each slanting axis of hexagons has about as many lines as the rows of squares.
    let sideways = if lattice == Lattice::Hexagonal { 2 } else { 1 };
    let sideways = if deal.by_rows { 0 } else { sideways };
    sideways * lines(1) + lines(grid.down())
        <= MOST_EXPECTED_TRIPLES * u64::from(deal.colours).pow(2)
}

struct Dealer<'a> {
    deal: &'a Deal,
    lattice: Lattice,
    grid: Grid,
    /// The places to fill.
    places: Vec<usize>,
    rng: Rng,
    limits: &'a Limits,
}

impl Dealer<'_> {
    fn by_rejection<G: Mechanics>(&mut self) -> Result<bool, Stop> {
        let (mut draws, mut boards, mut pacer) = (0, 0, Pacer::new(self.limits));
        let Self { deal, grid, places, rng, .. } = self;
        let down = grid.down();
        let stretches: Vec<_> =
            places.chunk_by(|a, b| !deal.by_rows || a / down == b / down).collect();
        let is_in_own_run = |grid: &Grid, place: usize| {
            let is_alike =
                |line: &[Piece]| line.iter().all(|it| it.colour == grid.pieces[place].colour);
            match deal.by_rows {
                true => grid.pieces[place - 2..=place + 2].windows(3).any(is_alike),
                false => G::is_in_run(grid, place),
            }
        };
        let mut done = 0;
        while draws < Deal::MOST_DRAWS && boards < Deal::MOST_BOARDS {
            let stretch = stretches.get(done).copied().unwrap_or_default();
            let run = stretch.iter().position(|&place| {
                grid.pieces[place] = grid.pieces[place].with_colour(uniform(rng, deal.colours));
                is_in_own_run(grid, place)
            });
            let drawn = run.map_or(stretch.len(), |last| last + 1);
            pacer.spend(drawn)?;
            draws += drawn;
            if run.is_some() {
                clear(grid, &stretch[..drawn]);
                continue;
            }
            done += 1;
            if !(deal.by_rows && stretch.iter().any(|&place| G::is_in_run(grid, place))) {
                if done < stretches.len() {
                    continue;
                } else if G::has_moves(grid, deal.min_swaps) {
                    return Ok(true);
                }
                boards += 1;
            }
            clear(grid, places);
            done = 0;
        }
        Ok(false)
    }

    fn by_construction<G: Mechanics>(&mut self) -> Result<bool, Stop> {
        let mut patterns = 0..PATTERNS;
        while !self.lay_pattern::<G>() {
            self.limits.check()?;
            if patterns.next() == Some(PATTERNS - 1) {
                return Ok(false);
            }
        }
        let Self { deal, grid, places, rng, limits, .. } = self;
        let mut pacer = Pacer::new(limits);
        for &place in (0..STIRS).flat_map(|_| places.iter()) {
            pacer.spend(1)?;
            let before = grid.pieces[place];
            grid.pieces[place] = before.with_colour(uniform(rng, deal.colours));
            if G::is_in_run(grid, place) {
                grid.pieces[place] = before;
            }
        }
        climb::to_moves::<G>(grid, places, deal.min_swaps, rng, limits, |[kept, other], rng| {
            [kept, other.with_colour(uniform(rng, deal.colours))]
        })
    }

    /// Lays two colours so that each row and column repeats or inverts one sequence with no run,
    /// or on hexagons three so that no neighbours are alike. Only the layout's own candies can force
    /// another colour, or make it fail.
    fn lay_pattern<G: Mechanics>(&mut self) -> bool {
        clear(&mut self.grid, &self.places);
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
            let preferred = 1 + match self.lattice {
                Lattice::Hexagonal => ((2 * cell.row + cell.column % 2) % 3) as u16,
                _ => u16::from(rows[cell.row] != columns[cell.column]),
            };
            let colours = self.deal.colours;
            std::iter::once(preferred.min(colours)).chain(1..=colours).any(|colour| {
                self.grid.pieces[place] = self.grid.pieces[place].with_colour(colour);
                !G::is_in_run(&self.grid, place)
            })
        })
    }
}

fn clear(grid: &mut Grid, places: &[usize]) {
    places.iter().for_each(|&place| grid.pieces[place].colour = 0);
}

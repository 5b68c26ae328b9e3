//! A board whose cells are bits of a circuit, and the gates that play one round on it.

use rustc_hash::FxHashMap;

use super::gates::{Bit, FALSE, Gates, TRUE};
use crate::board::{Board, Cell, Colour, Swap};
use crate::rules::Crush;

/// A step across the board: rows down, and columns to the right.
type Step = (isize, isize);

/// The directions in which a line goes on from its lowest or leftmost cell, the horizontal first.
const LINES: [Step; 2] = [(0, 1), (-1, 0)];
/// Where the other two cells of a line of three can lie, from one of its cells.
const OTHER_TWO: [[isize; 2]; 3] = [[-1, -2], [-1, 1], [1, 2]];

/// For each cell, whether it holds a candy, and then whether that has each colour that can match.
pub(super) struct Position {
    rows: usize,
    columns: usize,
    /// In reading order.
    cells: Vec<Vec<Bit>>,
    /// The gates that [`Self::alike`] has made.
    alike: FxHashMap<[Cell; 2], Bit>,
}

/// Three cells in a line, and whether a round takes them.
#[derive(Clone, Copy)]
struct Triple {
    cells: [Cell; 3],
    taken: Bit,
    /// The triple that starts one cell earlier on the same line, by its place in the list.
    before: Option<usize>,
}

/// What a round does.
pub(super) struct Round {
    /// For each cell, whether it is crushed.
    crushed: Vec<Bit>,
    /// As many of these hold as there are chains.
    pub(super) chains: Vec<Bit>,
}

/// The colours of which `board` has three candies or more.
pub(super) fn colours_that_can_match(board: &Board) -> Vec<Colour> {
    let mut counts = vec![0_usize; 1 << u16::BITS];
    board.numbers().iter().for_each(|&number| counts[usize::from(number)] += 1);
    board.colours().into_iter().filter(|colour| counts[usize::from(colour.number())] >= 3).collect()
}

impl Position {
    pub(super) fn known(board: &Board, colours: &[Colour]) -> Self {
        let bits = |cell| {
            let own = board.get(cell).colour();
            let has_each = colours.iter().map(|&colour| own == Some(colour));
            [own.is_some()].into_iter().chain(has_each).map(Bit::Known).collect()
        };
        let cells = board.cells().map(bits).collect();
        Self { rows: board.rows(), columns: board.columns(), cells, alike: FxHashMap::default() }
    }

    /// A position of the same shape, of which nothing is known.
    #[cfg(test)]
    pub(super) fn forgotten(&self, gates: &mut Gates) -> Self {
        let forget = |bits: &Vec<Bit>| bits.iter().map(|_| gates.input()).collect();
        self.with_cells(self.cells.iter().map(forget).collect())
    }

    fn with_cells(&self, cells: Vec<Vec<Bit>>) -> Self {
        Self { cells, alike: FxHashMap::default(), ..*self }
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    fn bits(&self, cell: Cell) -> &[Bit] {
        &self.cells[self.index(cell)]
    }

    /// Every cell: row by row from the bottom, each from the left.
    fn lowest_first(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.rows).rev().flat_map(move |row| (0..columns).map(move |at| Cell::new(row, at)))
    }

    fn along(&self, cell: Cell, (down, right): Step, steps: isize) -> Option<Cell> {
        let row = cell.row.checked_add_signed(down * steps)?;
        let column = cell.column.checked_add_signed(right * steps)?;
        (row < self.rows && column < self.columns).then_some(Cell::new(row, column))
    }

    /// Whether two cells hold candies of one colour.
    fn alike(&mut self, gates: &mut Gates, a: Cell, b: Cell) -> Bit {
        let [first, second] = [self.index(a), self.index(b)].map(|at| &self.cells[at][1..]);
        *self.alike.entry([a.min(b), a.max(b)]).or_insert_with(|| gates.agree(first, second))
    }

    /// Every three cells in a line, in the order of the lowest-first rule, each taken if it is alike.
    fn triples(&mut self, gates: &mut Gates) -> Vec<Triple> {
        let (mut triples, mut places) = (Vec::new(), FxHashMap::default());
        for (first, line) in self.lowest_first().flat_map(|cell| LINES.map(|line| (cell, line))) {
            let [Some(second), Some(third)] = [1, 2].map(|steps| self.along(first, line, steps))
            else {
                continue;
            };
            let pairs = (self.alike(gates, first, second), self.alike(gates, second, third));
            let before = places.remove(&(first, line));
            places.insert((second, line), triples.len());
            let taken = gates.both(pairs.0, pairs.1);
            triples.push(Triple { cells: [first, second, third], taken, before });
        }
        triples
    }

    pub(super) fn has_run(&mut self, gates: &mut Gates) -> Bit {
        let triples = self.triples(gates);
        gates.any(triples.iter().map(|triple| triple.taken))
    }

    /// A bit for each swap that may be legal, which holds only if it is, given that there is no run.
    pub(super) fn choices(&mut self, gates: &mut Gates) -> Vec<(Swap, Bit)> {
        let mut choices = Vec::new();
        for (a, line) in self.lowest_first().flat_map(|cell| LINES.map(|line| (cell, line))) {
            let Some(b) = self.along(a, line, 1) else { continue };
            let runs =
                [self.runs_on_moving(gates, a, b), self.runs_on_moving(gates, b, a)].concat();
            if runs.iter().any(|&run| run != FALSE) {
                let chosen = gates.input();
                gates.require(runs.into_iter().chain([!chosen]));
                gates.require([!chosen, self.bits(a)[0]]);
                gates.require([!chosen, self.bits(b)[0]]);
                choices.push((Swap::new(a, b), chosen));
            }
        }
        choices
    }

    /// For each line of three through `to` but not `from`, whether the candy at `from` completes it.
    fn runs_on_moving(&mut self, gates: &mut Gates, from: Cell, to: Cell) -> Vec<Bit> {
        let mut runs = Vec::new();
        for (line, others) in LINES.iter().flat_map(|&line| OTHER_TWO.map(|steps| (line, steps))) {
            let others = others.map(|steps| self.along(to, line, steps).filter(|&at| at != from));
            if let [Some(first), Some(second)] = others {
                let pairs = (self.alike(gates, from, first), self.alike(gates, first, second));
                runs.push(gates.both(pairs.0, pairs.1));
            }
        }
        runs
    }

    /// The position after the one of `choices` that holds, if any does.
    pub(super) fn swapped(&self, gates: &mut Gates, choices: &[(Swap, Bit)]) -> Self {
        let mut sources = vec![Vec::new(); self.cells.len()];
        for &(swap, chosen) in choices {
            let [a, b] = swap.cells().map(|cell| self.index(cell));
            sources[a].push((chosen, b));
            sources[b].push((chosen, a));
        }
        let after =
            sources.into_iter().zip(&self.cells).enumerate().map(|(own, (mut from, bits))| {
                from.push((!gates.any(from.iter().map(|&(chosen, _)| chosen)), own));
                let colours = (1..bits.len()).map(|bit| {
                    gates.select(from.iter().map(|&(on, at)| (on, self.cells[at][bit])))
                });
                [bits[0]].into_iter().chain(colours).collect()
            });
        self.with_cells(after.collect())
    }

    pub(super) fn round(&mut self, gates: &mut Gates, crush: Crush) -> Round {
        let mut triples = self.triples(gates);
        let taken_before = |triples: &[Triple], triple: Triple| {
            triple.before.map_or(FALSE, |before: usize| triples[before].taken)
        };
        let chains = match crush {
            Crush::Together => {
                let starts_chain =
                    |&triple: &Triple| gates.both(triple.taken, !taken_before(&triples, triple));
                triples.iter().map(starts_chain).collect()
            }
            Crush::LowestFirst => {
                let mut any_earlier = FALSE;
                for place in 0..triples.len() {
                    let is_alike = triples[place].taken;
                    let has_turn =
                        gates.any([!any_earlier, taken_before(&triples, triples[place])]);
                    triples[place].taken = gates.both(is_alike, has_turn);
                    any_earlier = gates.any([any_earlier, is_alike]);
                }
                vec![any_earlier]
            }
        };
        let mut causes = vec![Vec::new(); self.cells.len()];
        for Triple { cells, taken, .. } in triples {
            cells.iter().for_each(|&cell| causes[self.index(cell)].push(taken));
        }
        Round { crushed: causes.into_iter().map(|causes| gates.any(causes)).collect(), chains }
    }

    /// The position once the crushed candies have gone and the rest have fallen.
    pub(super) fn fallen(&self, gates: &mut Gates, round: &Round) -> Self {
        let mut cells = self.cells.clone();
        for column in 0..self.columns {
            let index = |height: usize| self.index(Cell::new(self.rows - 1 - height, column));
            // For each height, the cells that may land there.
            let mut sources = vec![Vec::new(); self.rows];
            // Exactly one of these holds: the one whose place is the number of cells kept so far.
            let mut kept = vec![TRUE];
            for from in (0..self.rows).map(index) {
                let (crushed, mut landed_lower) = (round.crushed[from], FALSE);
                kept.push(FALSE);
                for (height, is_next) in kept.iter_mut().enumerate() {
                    let (lands, waits) =
                        (gates.both(*is_next, !crushed), gates.both(*is_next, crushed));
                    if lands != FALSE {
                        sources[height].push((lands, from));
                    }
                    *is_next = gates.any([waits, landed_lower]);
                    landed_lower = lands;
                }
            }
            let mut is_vacant = FALSE;
            for (height, sources) in sources.iter().enumerate() {
                is_vacant = gates.any([is_vacant, kept[height]]);
                for (bit, output) in cells[index(height)].iter_mut().enumerate() {
                    let options = sources.iter().map(|&(lands, at)| (lands, self.cells[at][bit]));
                    *output = gates.select(options.chain([(is_vacant, FALSE)]));
                }
            }
        }
        self.with_cells(cells)
    }
}

//! A level as masks and flags.

use super::super::Layout;
use super::super::words::Words;
use super::masks::{self, Contents};
use super::odds::Odds;
use crate::board::{Board, Cell, Swap, Tile};
use crate::rules::{
    Crush, GameState, Goal, Gravity, Level, Remedy, Scoring, Spawner, Start, Variant, Watchdog,
};

pub(super) const MOST_GOALS: usize = 4;
/// Lanes compare counts as signed numbers, and multiply only 32 bits.
pub(super) const MOST_POINTS: u64 = 1 << 62;
const MOST_BASE: u64 = 1 << 30;
/// The combo score of a longer cascade might not fit a lane.
pub(super) const MOST_DOUBLINGS: u32 = 22;

/// Whether the kernel plays this level.
pub(crate) fn suits(level: &Level) -> bool {
    let rules = &level.rules;
    rules.game == Variant::Swap
        && rules.gravity == Gravity::Past
        && rules.crush == Crush::Together
        && !matches!(rules.spawner, Spawner::Streams(_))
        && !matches!(rules.scoring, Scoring::Combo { base: MOST_BASE.. })
        && level.resumed == GameState::default()
        && layout(level).is_some()
        && level.goals().count() <= MOST_GOALS
        && level.goals().all(|goal| level.size_of(goal) < MOST_POINTS)
}

/// The layout in which every colour that the level names is its own code.
pub(super) fn layout(level: &Level) -> Option<Layout> {
    let board = level.start.board();
    let with = |highest| Layout::new(board.rows(), board.columns(), highest);
    // The size comes first, since listing the colours of a huge board takes time.
    with(0)?;
    let dealt = if let Start::Random(deal) = &level.start { deal.colours } else { 0 };
    let given = board.cells().filter_map(|cell| board.get(cell).colour());
    let wanted = level.goals().filter_map(|goal| match goal {
        Goal::Collect { colour, .. } => Some(colour),
        _ => None,
    });
    let named = given.chain(wanted).map(|colour| colour.number());
    with(named.chain(level.rules.spawner.colours()).fold(dealt, u16::max))
}

/// A level, compiled for one packing.
pub(super) struct Compiled<const W: usize, const P: usize> {
    pub(super) layout: Layout,
    pub(super) has: Contents,
    /// Which of a state's masks are in use.
    pub(super) masks: Vec<usize>,
    /// All but the holes.
    pub(super) cells: [u64; W],
    pub(super) holes: [u64; W],
    /// The cells from which ingredients leave.
    pub(super) exits: [u64; W],
    pub(super) odds: Odds,
    pub(super) makes_specials: bool,
    pub(super) watchdog: Option<Watchdog>,
    pub(super) scoring: Scoring,
    /// Without a refill there is no limit.
    pub(super) max_rounds: u64,
    pub(super) goals: Vec<Goal>,
    /// The ingredients that are to come in with the refill.
    pub(super) ingredients: u64,
    pub(super) order: ReadingOrder<W>,
}

impl<const W: usize, const P: usize> Compiled<W, P> {
    pub(super) fn new(level: &Level, layout: Layout) -> Self {
        let (board, rules) = (level.start.board(), &level.rules);
        let any = |test: fn(Tile) -> bool| board.unusual_tiles().any(test);
        let ingredients = level.ingredients > 0 || any(|tile| tile == Tile::Ingredient);
        let covers = any(|tile| tile.is_obstacle() || matches!(tile, Tile::Locked(_)));
        let has = Contents {
            kinds: rules.specials
                || ingredients
                || any(|tile| matches!(tile, Tile::Special(..) | Tile::ColourBomb)),
            ingredients,
            covers,
            chocolate: any(|tile| tile == Tile::Chocolate),
            fixed: covers || any(|tile| tile == Tile::Hole),
            jelly: level.jelly.is_some(),
        };
        let odds = Odds::of(&rules.spawner);
        let is_hole = |cell| board.get(cell) == Tile::Hole;
        Self {
            layout,
            has,
            masks: masks::in_use(has, matches!(odds, Odds::Throttled(_))),
            cells: layout.mask(|cell| !is_hole(cell)),
            holes: layout.mask(is_hole),
            exits: layout.mask(|cell| ingredients && is_exit(board, cell)),
            odds,
            makes_specials: rules.specials,
            watchdog: rules.watchdog,
            scoring: rules.scoring,
            max_rounds: if rules.spawner.is_random() { rules.max_rounds } else { u64::MAX },
            goals: level.goals().collect(),
            ingredients: level.ingredients.into(),
            order: ReadingOrder::of(&layout),
        }
    }

    /// The legal swaps that a watchdog keeps, as far as a board could have them.
    #[inline(always)]
    pub(super) fn fewest_swaps(&self) -> u64 {
        self.watchdog.map_or(0, |watchdog| watchdog.min_swaps.min(128 * W) as u64)
    }

    #[inline(always)]
    pub(super) fn has_remedy(&self, remedy: Remedy) -> bool {
        self.watchdog.is_some_and(|watchdog| watchdog.remedy == remedy)
    }
}

fn is_exit(board: &Board, Cell { row, column }: Cell) -> bool {
    (0..board.rows()).rfind(|&row| board.get(Cell::new(row, column)) != Tile::Hole) == Some(row)
}

/// The way between places in a plane and the order in which a board is read.
pub(super) struct ReadingOrder<const W: usize> {
    /// How many cells come before each place.
    pub(super) ranks: [[u8; 64]; W],
    /// The place and the cell of each rank.
    pub(super) places: Vec<u8>,
    pub(super) cells: Vec<Cell>,
    /// For each bit of the row, highest first, the cells where it is 0. Then likewise the column.
    pub(super) row_halves: Vec<[u64; W]>,
    pub(super) column_halves: Vec<[u64; W]>,
    /// The cells before each row or column, and then all.
    above: Vec<Words<u64, W>>,
    left_of: Vec<Words<u64, W>>,
}

impl<const W: usize> ReadingOrder<W> {
    fn of(layout: &Layout) -> Self {
        let (rows, columns) = (layout.rows, layout.columns);
        let cells: Vec<_> =
            (0..rows * columns).map(|n| Cell::new(n / columns, n % columns)).collect();
        let (mut ranks, mut places) = ([[0; 64]; W], Vec::with_capacity(cells.len()));
        let (mut in_row, mut in_column) = (vec![Words::none(); rows], vec![Words::none(); columns]);
        for (rank, cell) in cells.iter().enumerate() {
            let (word, bottom) = layout.locate(cell.column);
            let place = 64 * word + bottom + rows - 1 - cell.row;
            ranks.as_flattened_mut()[place] = rank as u8;
            places.push(place as u8);
            in_row[cell.row] = in_row[cell.row] | Words::single(place);
            in_column[cell.column] = in_column[cell.column] | Words::single(place);
        }
        let union = |lines: &[Words<u64, W>], test: &dyn Fn(usize) -> bool| {
            (0..lines.len())
                .filter(|&line| test(line))
                .fold(Words::none(), |all, line| all | lines[line])
        };
        let halves = |lines: &[_]| {
            let bits = (0..lines.len().next_power_of_two().ilog2()).rev();
            bits.map(|bit| union(lines, &|line| line >> bit & 1 == 0).0).collect()
        };
        let before =
            |lines: &[_]| (0..=lines.len()).map(|end| union(lines, &|line| line < end)).collect();
        Self {
            ranks,
            places,
            cells,
            row_halves: halves(&in_row),
            column_halves: halves(&in_column),
            above: before(&in_row),
            left_of: before(&in_column),
        }
    }

    #[inline(always)]
    pub(super) fn rank(&self, place: usize) -> usize {
        self.ranks[place / 64 % W][place % 64].into()
    }

    /// The first of `cells`, if there is one.
    pub(super) fn first(&self, cells: Words<u64, W>) -> Words<u64, W> {
        cells.places().min_by_key(|&place| self.rank(place)).map_or(Words::none(), Words::single)
    }

    /// The cells within so many rows and columns of the one at `place`.
    pub(super) fn around(&self, place: usize, rows: usize, columns: usize) -> Words<u64, W> {
        let Cell { row, column } = self.cells[self.rank(place)];
        let band = |before: &[Words<u64, W>], line: usize, reach: usize| {
            before[(line + reach + 1).min(before.len() - 1)] ^ before[line.saturating_sub(reach)]
        };
        band(&self.above, row, rows) & band(&self.left_of, column, columns)
    }

    /// The swap of the cell of this rank with the next one to the right, or below.
    #[inline(always)]
    pub(super) fn swap(&self, rank: usize, is_downward: bool) -> Swap {
        if is_downward { Swap::below(self.cells[rank]) } else { Swap::right_of(self.cells[rank]) }
    }
}

//! A level as masks and flags.

use super::super::Layout;
use super::graph::Graph;
use super::masks::{COUNTS, JELLY, LAST, MaskSet, PartMasks};
use super::odds::Odds;
use super::order::ReadingOrder;
use crate::board::{Candy, Tile};
use crate::rules::{Cannon, Crush, Goal, Level, Remedy, Scoring, Spawner, Variant, Watchdog};

/// Lanes multiply only 32 bits.
pub(super) const MOST_BASE: u64 = 1 << 30;
/// The combo score of a longer cascade might not fit a lane.
pub(super) const MOST_DOUBLINGS: u32 = 22;

/// Whether the kernel plays this level.
pub(crate) fn suits(level: &Level) -> bool {
    level.rules.game == Variant::Swap && layout(level).is_some() && level.has_small_goals()
}

/// The layout in which every colour that the level names is its own code.
pub(super) fn layout(level: &Level) -> Option<Layout> {
    let board = level.start.board();
    let with = |highest| Layout::new(board.rows(), board.columns(), highest);
    // The size comes first, since listing the colours of a huge board takes time.
    with(0)?;
    with(level.highest_colour())
}

/// What a level can have. Steps of play skip the rest.
#[derive(Clone, Copy)]
pub(super) struct Features {
    /// Special candies.
    pub(super) kinds: bool,
    pub(super) jelly: bool,
    /// More to a round than that its runs go and their columns fall.
    pub(super) full_rounds: bool,
    /// More to a refill than that each gap gets a candy.
    pub(super) full_refills: bool,
    /// Countdowns, cannons or belts.
    pub(super) clocks: bool,
}

/// A level, compiled for one packing.
pub(super) struct Compiled<const W: usize, const P: usize> {
    pub(super) layout: Layout,
    pub(super) has: Features,
    pub(super) parts: PartMasks,
    /// Which of a state's masks are in use.
    pub(super) masks: MaskSet,
    /// The whole board, then all but its holes, and then those whose row plus column is even.
    pub(super) rectangle: [u64; W],
    pub(super) cells: [u64; W],
    pub(super) even: [u64; W],
    pub(super) graph: Graph<W>,
    pub(super) spawner: Spawner,
    pub(super) odds: Odds,
    pub(super) crush: Crush,
    pub(super) makes_specials: bool,
    pub(super) watchdog: Option<Watchdog>,
    pub(super) scoring: Scoring,
    /// Without a random refill there is no limit.
    pub(super) max_rounds: u64,
    pub(super) goals: Vec<Goal>,
    pub(super) cannons: Vec<Cannon>,
    /// The columns that have a stream of given candies.
    pub(super) streams: usize,
    /// The ingredients that are to come in with the refill.
    pub(super) ingredients: u64,
    pub(super) order: ReadingOrder<W>,
}

impl<const W: usize, const P: usize> Compiled<W, P> {
    pub(super) fn new(level: &Level, layout: Layout) -> Self {
        let (board, rules) = (level.start.board(), &level.rules);
        let (parts, odds) = (PartMasks::of(level), Odds::of(&rules.spawner));
        let graph = Graph::of(level, &layout, &parts);
        let is_special = |tile: Tile| !matches!(tile.candy(), None | Some(Candy::Plain(_)));
        let (kinds, jelly) = (
            rules.specials || level.tiles_in_play().any(is_special),
            level.first_jelly().is_some(),
        );
        let has_cannons = !rules.fixtures.cannons.is_empty();
        let has = Features {
            kinds,
            jelly,
            full_rounds: kinds
                || jelly
                || !parts.all.is_empty()
                || graph.is_obstructed
                || rules.crush != Crush::Together,
            full_refills: !parts.leaving.is_empty() || graph.has_slides || has_cannons,
            clocks: !parts.counting_down.is_empty() || has_cannons || !graph.belts.is_empty(),
        };
        let jelly = (JELLY..LAST).filter(|_| jelly);
        let histories = (LAST..COUNTS).filter(|_| matches!(odds, Odds::Throttled(_)));
        Self {
            layout,
            has,
            masks: MaskSet::of(jelly.chain(histories)) | parts.counts | parts.all,
            parts,
            rectangle: layout.mask(|_| true),
            cells: layout.mask(|cell| board.get(cell) != Tile::Hole),
            even: layout.mask(|cell| (cell.row + cell.column) % 2 == 0),
            graph,
            spawner: rules.spawner.clone(),
            streams: if matches!(odds, Odds::Given) { board.columns() } else { 0 },
            odds,
            crush: rules.crush,
            makes_specials: rules.specials,
            watchdog: rules.acting_watchdog(),
            scoring: rules.scoring,
            max_rounds: if rules.spawner.is_random() { rules.max_rounds } else { u64::MAX },
            goals: level.goals().collect(),
            cannons: rules.fixtures.cannons.clone(),
            ingredients: level.ingredients.into(),
            order: ReadingOrder::of(&layout),
        }
    }

    /// A state's counters are one for each goal, then for each stream, and then for each cannon.
    #[inline(always)]
    pub(super) fn counters(&self) -> usize {
        self.first_cannon() + self.cannons.len()
    }

    /// The length of a [`PackedState`](super::PackedState).
    #[inline(always)]
    pub(super) fn packed_words(&self) -> usize {
        1 + self.counters() + W * (P + if self.has.kinds { 2 } else { 0 } + self.masks.size())
    }

    #[inline(always)]
    pub(super) fn first_cannon(&self) -> usize {
        self.goals.len() + self.streams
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

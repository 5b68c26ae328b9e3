//! What a level builds onto its cells: entrances, exits, walls, portals, belts and cannons.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{FallGraph, Gravity, Invalid, Item, Level, Spawner, require};
use crate::board::{self, Board, Cell, PartTable, Swap, Tile};

const MOST_CANNONS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fixtures {
    /// If these are not given, [`FallGraph`] has the usual ones.
    pub(crate) entrances: Option<BTreeSet<Cell>>,
    pub(crate) exits: Option<BTreeSet<Cell>>,
    /// Each stands between the cells of a swap.
    pub(crate) walls: BTreeSet<Swap>,
    pub(crate) portals: Vec<Portal>,
    /// The cells of each, in the order in which a tile visits them.
    pub(crate) belts: Vec<Vec<Cell>>,
    pub(crate) cannons: Vec<Cannon>,
}

/// What falls out of `from` lands in `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[Cell; 2]", into = "[Cell; 2]")]
pub(crate) struct Portal {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
}

impl From<[Cell; 2]> for Portal {
    fn from([from, to]: [Cell; 2]) -> Self {
        Self { from, to }
    }
}

impl From<Portal> for [Cell; 2] {
    fn from(portal: Portal) -> Self {
        [portal.from, portal.to]
    }
}

/// Turns a new candy in an entrance into another tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cannon {
    pub(crate) cell: Cell,
    pub(crate) tile: Tile,
    /// Whether the tile takes that candy's colour in place of its own.
    pub(crate) keeps_colour: bool,
    /// The swaps from one tile to the next.
    pub(crate) every: u16,
    /// It waits while the board has so many of its [item](Self::item).
    pub(crate) most: u16,
    pub(super) definition: CannonDefinition,
}

/// A cannon as a level file gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `cell` and a `tile`")]
pub(super) struct CannonDefinition {
    cell: Cell,
    tile: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    every: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    most: Option<u16>,
}

impl Cannon {
    pub(super) fn new(definition: CannonDefinition, parts: &PartTable) -> Result<Self, String> {
        let CannonDefinition { cell, ref tile, every, most } = definition;
        let suffix = tile.strip_prefix('.').filter(|suffix| !suffix.is_empty());
        let spelled = suffix.map_or(tile.clone(), |suffix| format!("1{suffix}"));
        let (every, most) = (every.unwrap_or(1), most.unwrap_or(u16::MAX));
        let fault = match board::parse_tile(&spelled, parts)? {
            _ if every == 0 || most == 0 => "`every` and `most` must be at least 1",
            Tile::Candy(_) if suffix.is_some() => "its tile must be more than a random candy",
            Tile::Part { count: 0, .. } => "its tile would lose the game at once",
            tile if !tile.is_loose() => "its tile must be one that falls",
            tile => {
                let keeps_colour = suffix.is_some();
                return Ok(Self { cell, tile, keeps_colour, every, most, definition });
            }
        };
        Err(fault.into())
    }

    pub(crate) fn item(&self) -> Item {
        Item::of(self.tile).expect("a tile that falls is an item")
    }
}

impl Fixtures {
    /// The first key that is in use.
    pub(crate) fn first_key(&self) -> Option<&'static str> {
        let others = [("walls", !self.walls.is_empty()), ("belts", !self.belts.is_empty())];
        self.first_key_of_graph().or(others.into_iter().find(|used| used.1).map(|used| used.0))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.first_key().is_none()
    }

    pub(super) fn is_on_belt(&self, cell: Cell) -> bool {
        self.belts.iter().any(|belt| belt.contains(&cell))
    }

    /// Whether a cell holds a part that nothing can move or remove.
    pub(super) fn is_blocked_for_ever(&self, board: &Board, cell: Cell) -> bool {
        let stays = board.get(cell).part().is_some_and(|part| !part.falls && !part.can_be_hit());
        stays && !self.is_on_belt(cell)
    }

    /// The first key in use that needs [`Gravity::Around`].
    fn first_key_of_graph(&self) -> Option<&'static str> {
        let keys = [
            ("entrances", self.entrances.is_some()),
            ("exits", self.exits.is_some()),
            ("portals", !self.portals.is_empty()),
            ("cannons", !self.cannons.is_empty()),
        ];
        keys.into_iter().find(|used| used.1).map(|used| used.0)
    }

    /// Fails unless they can work on the level's board.
    pub(super) fn check(&self, level: &Level) -> Result<(), Invalid> {
        let board = level.start.board();
        if let Some(key) = self.first_key_of_graph() {
            require(level.rules.gravity == Gravity::Around, key, "needs gravity = \"around\"")?;
        }
        require_cells(board, "entrances", self.entrances.iter().flatten().copied())?;
        require_cells(board, "exits", self.exits.iter().flatten().copied())?;
        require_cells(board, "belts", self.belts.iter().flatten().copied())?;
        require_cells(board, "portals", self.portals.iter().map(|portal| portal.from))?;
        require_cells(board, "portals", self.portals.iter().map(|portal| portal.to))?;
        let is_long = |belt: &Vec<Cell>| belt.len() >= 2;
        require(self.belts.iter().all(is_long), "belts", "a belt needs at least two cells")?;
        for wall in &self.walls {
            let reason = format_args!("the cells {wall} are not neighbours on the board");
            require(wall.check_shape(board.rows(), board.columns()).is_ok(), "walls", reason)?;
        }
        let graph = FallGraph::of(level);
        let entrances = graph.entrances();
        let is_fed = self.entrances.as_ref().is_none_or(|given| !given.is_empty());
        require(is_fed, "entrances", "there must be at least one")?;
        for &Portal { to, .. } in &self.portals {
            let reason = format_args!("{to} is an entrance, so it cannot take from a portal");
            require(!entrances.contains(&to), "portals", reason)?;
            let cells = board.rows() * board.columns();
            let is_loop = graph.chute(to).take(cells + 1).skip(1).any(|cell| cell == to);
            let reason = format_args!("they make a loop: a tile that lands in {to} comes back");
            require(!is_loop, "portals", reason)?;
        }
        let reason = format_args!("a level may have at most {MOST_CANNONS}");
        require(self.cannons.len() <= MOST_CANNONS, "cannons", reason)?;
        for (place, &Cannon { cell, tile, .. }) in self.cannons.iter().enumerate() {
            let fault = if level.rules.spawner == Spawner::None {
                "needs a refill"
            } else if !entrances.contains(&cell) {
                "is not on an entrance"
            } else if self.is_blocked_for_ever(board, cell) {
                "is on a part that nothing can remove, so it could never fire"
            } else if tile.part().is_some_and(|part| part.leaves) && graph.is_exit(cell) {
                "is on an exit, where its tile would leave at once"
            } else {
                continue;
            };
            return Err(
                Invalid::new("cannons", format_args!("the one at {cell} {fault}")).of(place)
            );
        }
        Ok(())
    }
}

/// Fails unless the cells are different ones of the board.
fn require_cells(
    board: &Board,
    key: &'static str,
    mut cells: impl Iterator<Item = Cell>,
) -> Result<(), Invalid> {
    let mut seen = BTreeSet::new();
    cells.try_for_each(|cell| {
        let reason = format_args!("cell {cell} is not on the {} board", board.size());
        require(board.contains(cell), key, reason)?;
        require(board.get(cell) != Tile::Hole, key, format_args!("cell {cell} is a hole"))?;
        require(seen.insert(cell), key, format_args!("cell {cell} is listed twice"))
    })
}

//! The way by which each tile gets to its place in a step, so that a page can move it there.
//!
//! The engines move whole planes and know no tile from another, so the reference's fall is followed.

use std::collections::BTreeMap;

use super::playback::{Event, Step};
use crate::board::{Board, Cell, Lattice, MoveForm, Tile};
use crate::engine::Session;
use crate::reference::{Falls, Passage, open_slides};
use crate::rules::{FallGraph, Level, Slide, Spawner, Variant};

/// Stands for any tile that falls and stays.
const LOOSE: Tile = Tile::from_number(1);

pub(super) struct Route {
    pub start: Cell,
    /// For a new tile, how many cells outside `start` it begins.
    pub outside: usize,
    pub legs: Vec<Leg>,
    /// Whether the tile leaves the board at the end.
    pub leaves: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub to: Cell,
    /// Whether it passes no cell between, as through a portal.
    pub is_jump: bool,
    /// Whether it waits for all legs that do not, as a fall waits for the belts.
    pub is_late: bool,
}

/// Follows one game from its start.
pub(super) struct Tracer {
    level: Level,
    slides: Option<Vec<Slide>>,
    /// The candies that each column can still be given.
    supply: Vec<usize>,
}

/// The routes of one step so far.
#[derive(Default)]
struct Routes {
    by_end: BTreeMap<Cell, Route>,
    gone: Vec<Route>,
    is_late: bool,
}

impl Tracer {
    pub fn new(session: &Session) -> Self {
        let (level, spawned) = (session.level().clone(), session.state().spawned);
        let left = |column: usize| match &level.rules.spawner {
            Spawner::None => 0,
            Spawner::Streams(streams) => {
                let used = spawned.get(column).map_or(0, |history| history.count);
                streams.get(column).map_or(0, Vec::len).saturating_sub(used)
            }
            _ => usize::MAX,
        };
        let supply = (0..level.start.board().columns()).map(left).collect();
        Self { slides: open_slides(&level), supply, level }
    }

    /// The routes of the tiles that fall, rise or ride a belt in `step`.
    pub fn trace(&mut self, step: &Step) -> Vec<Route> {
        let (Some(before), Some(after)) = (step.before, step.after) else { return Vec::new() };
        let (mut routes, profile) = (Routes::default(), self.level.rules.game.profile());
        match step.event {
            Event::Round | Event::Fall | Event::Rise if profile.form == MoveForm::Slide => {
                routes.keep_order(step, before, after);
            }
            // Bubbles hang.
            Event::Round if profile.lattice != Lattice::Staggered => {
                let fallen = self.fall(crushed(step, before, after), &mut routes);
                if self.level.rules.game == Variant::Collapse {
                    routes.close_columns(&fallen);
                }
            }
            Event::Belts => {
                let moved = routes.ride(&self.level.rules.fixtures.belts, before);
                self.fall(moved, &mut routes);
            }
            _ => {}
        }
        routes.by_end.into_values().chain(routes.gone).collect()
    }

    fn fall(&mut self, mut board: Board, routes: &mut Routes) -> Board {
        let Self { level, slides, supply } = self;
        let spawn = |column: usize| {
            supply[column] = supply[column].checked_sub(1)?;
            Some(LOOSE)
        };
        let (graph, mut queues) = (FallGraph::of(level), BTreeMap::new());
        let is_portal = |from, to| graph.portal_from(from) == Some(to);
        for passage in Falls::new(&level.rules, slides.as_deref()).settle(&mut board, spawn) {
            match passage {
                Passage::On { from, to } => routes.extend(from, to, is_portal(from, to)),
                Passage::Out { cell, .. } => {
                    let route = routes.take(cell);
                    routes.gone.push(Route { leaves: true, ..route });
                }
                Passage::In { cell, entrance } => {
                    let Some(way) = way_in(graph, entrance, cell) else { continue };
                    let outside = *queues.entry(entrance).and_modify(|it| *it += 1).or_insert(1);
                    let mut route = Route { outside, ..Route::at(entrance) };
                    for &[from, to] in way.array_windows() {
                        route.add(Leg {
                            to,
                            is_jump: is_portal(from, to),
                            is_late: routes.is_late,
                        });
                    }
                    routes.by_end.insert(cell, route);
                }
            }
        }
        board
    }
}

/// The board of a round, before anything has fallen.
fn crushed(step: &Step, before: &Board, after: &Board) -> Board {
    let mut board = before.clone();
    // A candy that has lost its cover can fall.
    for (cell, _) in before.unusual().filter(|it| it.1.is_fixed() && !after.get(it.0).is_fixed()) {
        board.set(cell, LOOSE);
    }
    step.cells.iter().for_each(|&cell| board.set(cell, Tile::Empty));
    step.made.iter().for_each(|&cell| board.set(cell, LOOSE));
    board
}

/// The cells from an entrance to one that it feeds. A candy that is spawned under a wall has none.
fn way_in(graph: FallGraph, entrance: Cell, cell: Cell) -> Option<Vec<Cell>> {
    if let Some(place) = graph.chute(entrance).position(|other| other == cell) {
        return Some(graph.chute(entrance).take(place + 1).collect());
    }
    let way: Vec<Cell> = (entrance.row..=cell.row).map(|row| Cell { row, ..cell }).collect();
    way.array_windows().all(|&[upper, lower]| !graph.is_walled(upper, lower)).then_some(way)
}

impl Route {
    fn at(start: Cell) -> Self {
        Self { start, outside: 0, legs: Vec::new(), leaves: false }
    }

    /// Joins legs that go straight on down a column.
    fn add(&mut self, leg: Leg) {
        let origin = self.legs.iter().nth_back(1).map_or(self.start, |it| it.to);
        let goes_on = |last: &mut Leg| {
            let is_straight = origin.column == leg.to.column && last.to.column == leg.to.column;
            is_straight && !last.is_jump && !leg.is_jump && last.is_late == leg.is_late
        };
        self.legs.pop_if(goes_on);
        self.legs.push(leg);
    }
}

impl Routes {
    fn take(&mut self, cell: Cell) -> Route {
        self.by_end.remove(&cell).unwrap_or_else(|| Route::at(cell))
    }

    fn extend(&mut self, from: Cell, to: Cell, is_jump: bool) {
        let mut route = self.take(from);
        route.add(Leg { to, is_jump, is_late: self.is_late });
        self.by_end.insert(to, route);
    }

    /// Moves the belts' tiles on, and gives the board that this leaves.
    fn ride(&mut self, belts: &[Vec<Cell>], before: &Board) -> Board {
        let mut board = before.clone();
        for (&from, &to) in belts.iter().flat_map(|it| it.iter().zip(it.iter().cycle().skip(1))) {
            board.set(to, before.get(from));
            if before.get(from) != Tile::Empty {
                let is_jump = from.row.abs_diff(to.row) + from.column.abs_diff(to.column) > 1;
                let legs = vec![Leg { to, is_jump, is_late: false }];
                self.by_end.insert(to, Route { legs, ..Route::at(from) });
            }
        }
        self.is_late = true;
        board
    }

    fn close_columns(&mut self, fallen: &Board) {
        self.is_late = true;
        let standing = (0..fallen.columns()).filter(|&it| filled(fallen, it).next().is_some());
        for (column, from) in standing.enumerate().filter(|(column, from)| column != from) {
            for cell in filled(fallen, from) {
                self.extend(cell, Cell { column, ..cell }, false);
            }
        }
    }

    /// Wide pieces rest on each other's ends, but in each column they keep their order.
    fn keep_order(&mut self, step: &Step, before: &Board, after: &Board) {
        for column in 0..before.columns() {
            let mut origins = filled(before, column).filter(|cell| !step.cells.contains(cell));
            for to in filled(after, column) {
                let leg = Leg { to, is_jump: false, is_late: false };
                let route = match origins.next() {
                    Some(from) if from == to => continue,
                    Some(from) => Route { legs: vec![leg], ..Route::at(from) },
                    None => Route { outside: 1, ..Route::at(to) },
                };
                self.by_end.insert(to, route);
            }
        }
    }
}

/// The cells of a column that hold a tile, from the top.
fn filled(board: &Board, column: usize) -> impl Iterator<Item = Cell> {
    let cells = (0..board.rows()).map(move |row| Cell::new(row, column));
    cells.filter(|&cell| board.get(cell) != Tile::Empty)
}

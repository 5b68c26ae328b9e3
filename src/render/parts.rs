//! The parts of a formula's board: their names, and where they are as the candies fall.

use std::ops::Range;

use super::Window;
use super::palette::Tone;
use super::role::{Gadget, Role};
use crate::board::{Board, Cell};
use crate::reduction::{LEMON, Landmark, LandmarkKind, Reduction};
use crate::{Error, Result};

/// An error lists up to this many labels of a kind in full.
const MOST_LISTED: usize = 8;

/// Some candies of one column, which are followed as they fall. It is empty once they have gone.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub column: usize,
    pub rows: Range<usize>,
}

pub(super) struct Part {
    pub role: Role,
    /// From the left: each column of a gadget, or the two ends of a wire.
    pub spans: Vec<Span>,
    /// A variable's value, once its swap is played.
    value: Option<bool>,
    /// The library's name for it, which finds it too.
    alias: String,
}

/// The parts of a board, or none.
#[derive(Default)]
pub(super) struct Parts {
    pub all: Vec<Part>,
    /// For each column, the parts that fall with it and which of their spans does.
    riders: Vec<Vec<(usize, usize)>>,
    /// For each column, the rows at which runs of written background candies begin and end, in
    /// rising order.
    written: Vec<Vec<u32>>,
}

impl Parts {
    /// The parts of `board`, which `reduction` made and nobody has played.
    pub fn of(reduction: &Reduction, board: &Board) -> Self {
        let gadgets = Gadget::all(reduction);
        let landmarks = reduction.landmarks().into_iter();
        let mut all: Vec<Part> = landmarks.map(|landmark| Part::of(landmark, &gadgets)).collect();
        all.extend(reduction.lemon_square().and_then(|square| Part::lemon_drop(square, board)));
        let mut riders = vec![Vec::new(); reduction.size().columns];
        // The lemon square is a place, and stays.
        for (number, part) in all.iter().enumerate().filter(|part| part.1.role != Role::LemonSquare)
        {
            for (place, span) in part.spans.iter().enumerate() {
                riders[span.column].push((number, place));
            }
        }
        let mut written = vec![Vec::new(); riders.len()];
        for (column, Range { start, end }) in reduction.written_background() {
            written[column]
                .extend([end, start].map(|height| (reduction.size().rows - height) as u32));
        }
        written.iter_mut().for_each(|edges| edges.sort_unstable());
        Self { all, riders, written }
    }

    /// How to draw the cell's candy, if that has a background colour.
    pub fn tone(&self, cell: Cell) -> Tone {
        let passed = |edges: &Vec<u32>| edges.partition_point(|&edge| edge as usize <= cell.row);
        [Tone::Filler, Tone::Written][self.written.get(cell.column).map_or(0, passed) % 2]
    }

    /// Sets the variable, if any, whose lone candy a swap takes to the left or right.
    pub fn note_move(&mut self, cells: &[Cell]) {
        let &[left, right] = cells else { return };
        let unset = |part: &&mut Part| matches!((part.role, part.value), (Role::Variable(_), None));
        for part in self.all.iter_mut().filter(unset) {
            let Span { column, ref rows } = part.spans[1];
            if left.row == right.row && rows.contains(&left.row) {
                part.value = [right, left]
                    .iter()
                    .position(|cell| cell.column == column)
                    .map(|side| side == 1);
            }
        }
    }

    /// Lets the parts fall into the room that `removed` cells leave.
    pub fn fall(&mut self, removed: impl Iterator<Item = Cell>) {
        if self.all.is_empty() {
            return;
        }
        // From the top down, so that the rows still to come have not moved.
        let mut removed: Vec<Cell> = removed.collect();
        removed.sort_unstable();
        for cell in removed {
            let edges = &mut self.written[cell.column];
            let above = edges.partition_point(|&edge| edge as usize <= cell.row);
            edges[..above].iter_mut().for_each(|edge| *edge += 1);
            for &(number, place) in &self.riders[cell.column] {
                let Range { start, end } = &mut self.all[number].spans[place].rows;
                for edge in [start, end] {
                    *edge += usize::from(cell.row >= *edge);
                }
            }
        }
    }

    /// The part that a user names. An error lists the names that there are.
    pub fn find(&self, name: &str) -> Result<usize> {
        let wanted = name.trim().to_lowercase().replace(['-', '~', '!'], "¬");
        let is_named = |part: &Part| part.name() == wanted || part.alias == wanted;
        let found = self.all.iter().position(is_named);
        found
            .or_else(|| self.all.iter().position(|part| part.role.to_string() == wanted))
            .ok_or_else(|| {
                Error::input(format!("no part is labelled {name:.40?}: there are {}", self.names()))
            })
    }

    fn names(&self) -> String {
        let of_kind = |kind| {
            let parts = self.all.iter().filter(|part| part.role.kind() == kind);
            let mut names: Vec<_> = parts.map(|part| format!("\"{}\"", part.name())).collect();
            if names.len() > MOST_LISTED {
                names.splice(2..names.len() - 2, ["...".into()]);
            }
            names.join(", ")
        };
        let kinds = ["variable", "wire", "clause", "tap", "lemon"].map(of_kind);
        kinds.into_iter().filter(|names| !names.is_empty()).collect::<Vec<_>>().join("; ")
    }
}

impl Part {
    fn of(landmark: Landmark, gadgets: &[Gadget]) -> Self {
        let Landmark { top_left, bottom_right, .. } = landmark;
        let (role, rows) = (Role::of(&landmark, gadgets), top_left.row..bottom_right.row + 1);
        let spans = if landmark.kind == LandmarkKind::Wire {
            let [first, last] = landmark.ends;
            vec![
                Span { column: top_left.column, rows: first },
                Span { column: bottom_right.column, rows: last },
            ]
        } else {
            let columns = top_left.column..=bottom_right.column;
            columns.map(|column| Span { column, rows: rows.clone() }).collect()
        };
        // The library numbers the clauses of the board, and not those of the formula.
        let alias = match (role, landmark.label.split_once("clause")) {
            (Role::Clause(gadget) | Role::Tap(_, gadget), Some((tap, _))) => {
                format!("{tap}{gadget}")
            }
            _ => landmark.label,
        };
        Self { role, spans, value: None, alias }
    }

    /// The lemon drop is the highest yellow candy over its square.
    fn lemon_drop(square: Cell, board: &Board) -> Option<Self> {
        let is_lemon = |cell| board.contains(cell) && board.get(cell).colour() == LEMON;
        let row = (0..square.row).find(|&row| is_lemon(Cell { row, ..square }))?;
        let spans = vec![Span { column: square.column, rows: row..row + 1 }];
        Some(Self { role: Role::LemonDrop, spans, value: None, alias: Role::LemonDrop.to_string() })
    }

    /// A name that no other part has.
    pub fn name(&self) -> String {
        match self.role {
            Role::Wire(_) => format!("wire {}", self.role),
            role => role.to_string(),
        }
    }

    /// What is written beside it.
    pub fn label(&self) -> String {
        self.value.map_or(self.role.to_string(), |value| format!("{} = {value}", self.role))
    }

    /// The smallest window that holds the part.
    pub fn window(&self) -> Window {
        window_of(&self.spans)
    }

    /// The cells that its label may point at, best first. A wire's rectangle is mostly other
    /// things, so a wire is labelled at one end.
    pub fn anchors(&self) -> Vec<Window> {
        if self.role.is_wire() {
            self.spans.chunks(1).rev().map(window_of).collect()
        } else {
            vec![self.window()]
        }
    }
}

fn window_of(spans: &[Span]) -> Window {
    let rows = spans.iter().map(|span| span.rows.clone());
    let Range { start, end } =
        rows.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
    // What has gone is shown by the cell that took its place.
    let (top, bottom) = (start.min(end.max(1) - 1), end.max(1) - 1);
    let [left, right] = [0, spans.len() - 1].map(|place| spans[place].column);
    Window::spanning(Cell::new(top, left), Cell::new(bottom, right))
}

//! Bubble: a shot sticks among hanging bubbles, and pops a group of its colour.

mod flights;

use flights::{Field, MOST_COLUMNS, MOST_ROWS, Place};
use smallvec::SmallVec;

use super::rulebook::{Cleared, MoveContext, Rulebook, Source, Standalone};
use super::watcher::Cause;
use crate::board::{Board, Cell, Colour, Fault, Move, Shot, Tile};
use crate::rules::{Deal, Ending, Gauges, Level, Round, Scoring, Spawner};
use crate::{Error, Limits, Result, Rng};

/// The fewest bubbles that pop.
const GROUP: usize = 3;

/// The colour at each place of the rows in play, with 0 for none.
type Bubbles = SmallVec<[u8; 128]>;
type Places = SmallVec<[Place; 128]>;

#[derive(Clone)]
pub(crate) struct BubbleGame {
    /// The board's size before the ceiling has come down.
    whole: Field,
    /// The shots after which the ceiling comes down.
    ceiling: Option<u32>,
    has_stream: bool,
    /// With a goal, clearing the board wins only if that meets it.
    has_goal: bool,
    is_resumed: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct State {
    bubbles: Bubbles,
    /// The rows in play.
    rows: u8,
    /// The colours of the shot that is loaded and of the next, with 0 for none.
    shots: [u8; 2],
    /// The shots since the ceiling last came down, if it does.
    fired: u32,
}

impl State {
    pub(crate) fn heap_bytes(&self) -> usize {
        if self.bubbles.spilled() { self.bubbles.capacity() } else { 0 }
    }
}

impl Clone for State {
    #[inline]
    fn clone(&self) -> Self {
        Self { bubbles: Bubbles::from_slice(&self.bubbles), ..*self }
    }
}

impl BubbleGame {
    fn field(&self, state: &State) -> Field {
        Field { rows: state.rows.into(), ..self.whole }
    }

    /// The lowest row that holds a bubble, if any does.
    #[inline]
    fn lowest(&self, state: &State) -> Option<usize> {
        Some(self.whole.cell(state.bubbles.iter().rposition(|&colour| colour != 0)? as Place).row)
    }

    /// Takes from `bubbles` all that are joined to those `found` by ones that are wanted.
    #[inline]
    fn gather(&self, bubbles: &mut [u8], found: &mut Places, is_wanted: impl Fn(u8) -> bool) {
        found.iter().for_each(|&place| bubbles[usize::from(place)] = 0);
        let mut visited = 0;
        while let Some(&place) = found.get(visited) {
            visited += 1;
            for next in self.whole.beside(place.into()) {
                if let Some(colour) = bubbles.get_mut(next).filter(|colour| is_wanted(**colour)) {
                    *colour = 0;
                    found.push(next as Place);
                }
            }
        }
    }

    /// Takes away the bubbles that do not hang from the top row, and counts them.
    fn drop_loose(&self, bubbles: &mut Bubbles) -> usize {
        let mut loose = Bubbles::from_slice(bubbles);
        let top = (0..self.whole.columns).filter(|&place| bubbles[place] != 0);
        self.gather(&mut loose, &mut top.map(|place| place as Place).collect(), |held| held != 0);
        bubbles.iter_mut().zip(&loose).for_each(|(colour, loose)| *colour ^= loose);
        loose.iter().filter(|&&colour| colour != 0).count()
    }

    /// Counts the round that has left `state`, in which so many bubbles popped and dropped.
    fn count(
        &self,
        before: &[u8],
        state: &State,
        [popped, dropped]: [usize; 2],
        ctx: &mut MoveContext,
    ) -> Result<()> {
        let (candies, triples) = ((popped + dropped) as u64, popped.saturating_sub(2) as u64);
        let cleared = || -> Vec<Cleared> {
            let after = state.bubbles.iter().chain(std::iter::repeat(&0));
            let gone = (0..).zip(before).zip(after).filter(|((_, was), is)| was != is);
            gone.map(|((place, &colour), _)| (self.whole.cell(place), colour.into())).collect()
        };
        let round = Round { chains: (popped > 0).into(), candies, triples };
        ctx.count(round, cleared, || self.board(state))
    }

    /// The colour of a new shot, or 0 if there is none.
    fn next_shot(&self, bubbles: &[u8], source: &mut dyn Source) -> u8 {
        if self.has_stream {
            return source.draw(0).map_or(0, |colour| colour as u8);
        }
        let mut present = [0u64; 4];
        for &colour in bubbles {
            present[usize::from(colour / 64)] |= 1 << (colour % 64);
        }
        present[0] &= !1;
        let count: u32 = present.iter().map(|word| word.count_ones()).sum();
        let mut colours =
            (1..=u8::MAX).filter(|it| present[usize::from(it / 64)] >> (it % 64) & 1 == 1);
        if count == 0 { 0 } else { colours.nth(source.rng().below(count as usize)).unwrap_or(0) }
    }

    fn lower_ceiling(&self, state: &mut State, ctx: &mut MoveContext) -> Result<()> {
        if self.lowest(state) == Some(usize::from(state.rows) - 1) {
            ctx.halt = Some(Ending::Lost);
            return Ok(());
        }
        state.rows -= 1;
        state.bubbles.truncate(self.field(state).end().into());
        ctx.show(Cause::Ceiling, || self.board(state))
    }
}

fn field_of(board: &Board) -> Result<Field> {
    let (rows, columns) = (board.rows(), board.columns());
    if rows > MOST_ROWS || !(2..=MOST_COLUMNS).contains(&columns) {
        return Err(Error::input(format!(
            "bubble takes up to {MOST_ROWS} rows and 2 to {MOST_COLUMNS} columns, not {rows}x{columns}"
        )));
    }
    Ok(Field { rows, columns })
}

fn narrow(colour: u16) -> Result<u8> {
    u8::try_from(colour)
        .map_err(|_| Error::input(format!("bubble has colours up to 255, not {colour}")))
}

impl Rulebook for BubbleGame {
    type State = State;
    type Move = Place;

    fn of(Level { start, rules, goal, resumed, .. }: &Level) -> Result<Self> {
        let whole = field_of(start.board())?;
        narrow(rules.spawner.highest_colour())?;
        Ok(Self {
            whole,
            ceiling: rules.ceiling,
            has_stream: rules.spawner != Spawner::None,
            has_goal: goal.is_some(),
            is_resumed: resumed.gauges.shots.is_some(),
        })
    }

    fn state(&self, level: &Level, board: &Board, source: &mut dyn Source) -> Result<State> {
        let (whole, saved) = (self.whole, &level.resumed.gauges);
        // The rows that the ceiling has taken are holes.
        let is_gone =
            |&row: &usize| whole.cells(row..row + 1).all(|at| board.get(at) == Tile::Hole);
        let rows = whole.rows - (1..whole.rows).rev().take_while(is_gone).count();
        let mut bubbles = Bubbles::from_elem(0, Field { rows, ..whole }.end().into());
        for cell in whole.cells(0..rows) {
            if !board.get(cell).is_plain() {
                return Err(Error::input(format!(
                    "bubble has only plain bubbles, but cell {cell} holds more"
                )));
            }
            bubbles[usize::from(whole.place(cell))] =
                narrow(board.get(cell).colour().map_or(0, Colour::number))?;
        }
        let mut shots = [0; 2];
        for (index, shot) in shots.iter_mut().enumerate() {
            *shot = match saved.shots.iter().flatten().nth(index) {
                Some(saved) => narrow(saved.number())?,
                None => self.next_shot(&bubbles, source),
            };
        }
        let fired = self.ceiling.map_or(0, |every| saved.fired.unwrap_or(0).min(every - 1));
        Ok(State { bubbles, rows: rows as u8, shots, fired })
    }

    fn board(&self, state: &State) -> Board {
        let mut board =
            Board::staggered(self.whole.rows, self.whole.columns).expect("a board's size");
        for cell in self.whole.cells(0..self.whole.rows) {
            let colour = state.bubbles.get(usize::from(self.whole.place(cell)));
            board.set(cell, colour.map_or(Tile::Hole, |&colour| Tile::from_number(colour.into())));
        }
        board
    }

    fn moves(&self, state: &State, places: &mut Vec<Place>) {
        let (field, first) = (self.field(state), places.len());
        let Some(lowest) = self.lowest(state).filter(|_| state.shots[0] != 0) else { return };
        for flight in field.flights() {
            let (place, _) = field.land(flight, &state.bubbles, lowest);
            if let Err(at) = places[first..].binary_search(&place) {
                places.insert(first + at, place);
            }
        }
    }

    fn has_moves(&self, state: &State) -> bool {
        state.shots[0] != 0 && self.lowest(state).is_some()
    }

    fn name(&self, place: Place) -> Move {
        self.whole.cell(place).into()
    }

    fn named(&self, step: &Move) -> Place {
        self.whole.place(step.cells()[0])
    }

    fn legal(&self, state: &State, step: &Move) -> Result<Place> {
        let (cell, field) = (Cell::try_from(step)?, self.field(state));
        let fault = if cell.row > field.rows || cell.column >= field.columns - cell.row % 2 {
            Fault::OutOfRange
        } else if state.shots[0] == 0 {
            Fault::NoShot
        } else if self.shot(state, field.place(cell)).is_none() {
            Fault::Unreachable
        } else {
            return Ok(field.place(cell));
        };
        Err(fault.in_move(cell))
    }

    fn play(&self, state: &mut State, place: Place, ctx: &mut MoveContext) -> Result<()> {
        let colour = state.shots[0];
        state.shots = [state.shots[1], 0];
        // A shot under the last row gets a place for as long as it takes to pop.
        let end = state.bubbles.len();
        state.bubbles.resize(end.max(usize::from(place) + 1), 0);
        state.bubbles[usize::from(place)] = colour;
        let (mut rest, mut group) =
            (Bubbles::from_slice(&state.bubbles), Places::from_elem(place, 1));
        self.gather(&mut rest, &mut group, |held| held == colour);
        if group.len() < GROUP && usize::from(place) >= end {
            state.bubbles.truncate(end);
            ctx.halt = Some(Ending::Lost);
            return Ok(());
        } else if group.len() >= GROUP {
            let dropped = self.drop_loose(&mut rest);
            rest.truncate(end);
            let before = std::mem::replace(&mut state.bubbles, rest);
            self.count(&before, state, [group.len(), dropped], ctx)?;
            if self.lowest(state).is_none() {
                return Ok(());
            }
        }
        if let Some(source) = &mut ctx.source {
            state.shots[1] = self.next_shot(&state.bubbles, *source);
        }
        if let Some(every) = self.ceiling {
            state.fired = (state.fired + 1) % every;
            if state.fired == 0 {
                return self.lower_ceiling(state, ctx);
            }
        }
        Ok(())
    }

    /// Bubbles that touch their own colour are the next to pop.
    fn heuristic(&self, state: &State, scoring: Scoring) -> f64 {
        let touching = state.bubbles.iter().enumerate().filter(|&(place, &colour)| {
            let is_alike = |&next: &usize| state.bubbles.get(next) == Some(&colour);
            colour != 0 && self.whole.beside(place).iter().any(is_alike)
        });
        touching.count() as f64 / if scoring == Scoring::Chains { 12.0 } else { 4.0 }
    }

    fn ending(&self, state: &State) -> Option<Ending> {
        (!self.has_goal && self.lowest(state).is_none()).then_some(Ending::Won)
    }

    fn gauges(&self, state: &State) -> Gauges {
        let shots = state.shots.iter().filter_map(|&colour| Colour::new(colour.into())).collect();
        Gauges { shots: Some(shots), fired: self.ceiling.map(|_| state.fired), ..Gauges::default() }
    }

    /// Each group costs the shots that it needs, and each bubble more the lower it hangs.
    fn distance(&self, state: &State) -> u64 {
        const GROUP_COST: u64 = 60;
        const LONE_COST: u64 = 40;
        const DANGER: [u64; 4] = [240, 80, 30, 10];
        let (mut unlisted, mut cost) = (Bubbles::from_slice(&state.bubbles), 0);
        for (place, &colour) in (0..).zip(&state.bubbles).filter(|(_, colour)| **colour != 0) {
            let room = usize::from(state.rows) - 1 - self.whole.cell(place).row;
            cost += 4 + DANGER.get(room).unwrap_or(&0);
            if unlisted[usize::from(place)] != 0 {
                let mut group = Places::from_elem(place, 1);
                self.gather(&mut unlisted, &mut group, |held| held == colour);
                cost += GROUP_COST + if group.len() == 1 { LONE_COST } else { 0 };
            }
        }
        cost
    }

    /// The steepest of the flights that end at `place`.
    fn shot(&self, state: &State, place: Place) -> Option<Shot> {
        let (field, lowest) = (self.field(state), self.lowest(state)?);
        let colour = Colour::new(state.shots[0].into())?;
        field.flights().iter().find_map(|flight| {
            let (landed, halt) = field.land(flight, &state.bubbles, lowest);
            (landed == place).then(|| Shot {
                colour,
                cell: field.cell(place),
                angle: f64::from(3 * flight.lean) / 100.0,
                flight: field.corners(flight, place, halt),
            })
        })
    }
}

impl Standalone for BubbleGame {
    /// The top third of the rows is filled, rounding up.
    fn deal(deal: &Deal, rng: &mut Rng, _: &Limits) -> Result<(Board, bool)> {
        let (field, colours) = (field_of(&deal.layout)?, narrow(deal.colours)?);
        let mut board = Board::staggered(field.rows, field.columns)?;
        for cell in field.cells(0..field.rows.div_ceil(3)) {
            board.set(cell, Tile::from_number(1 + rng.below(colours.into()) as u16));
        }
        Ok((board, true))
    }

    fn settle(&self, state: &mut State, ctx: &mut MoveContext) -> Result<()> {
        let before = state.bubbles.clone();
        match self.drop_loose(&mut state.bubbles) {
            0 => Ok(()),
            dropped => self.count(&before, state, [0, dropped], ctx),
        }
    }

    /// A saved game is taken as it was left.
    fn unrest(&self, state: &State) -> Option<(Cell, &'static str)> {
        let mut hanging = state.bubbles.clone();
        self.drop_loose(&mut hanging);
        let loose = hanging.iter().zip(&state.bubbles).position(|(kept, held)| kept != held);
        Some((self.whole.cell(loose.filter(|_| !self.is_resumed)? as Place), "hangs from nothing"))
    }
}

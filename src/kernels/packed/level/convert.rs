//! One position, to and from its other forms.

use smallvec::SmallVec;

use super::super::planes::Planes;
use super::super::words::Words;
use super::PackedState;
use super::compiled::Compiled;
use super::masks::{COUNTS, JELLY, LAST, PARTS, THRICE, TWICE};
use super::odds::Odds;
use super::state::{COLUMN, ROW, Scalar, State};
use crate::Rng;
use crate::board::{Board, Candy, Colour, Special, Tile};
use crate::games::supply::Supply;
use crate::kernels::lanes::{Lanes, Ones};
use crate::rules::{Ending, GameState, History, Jelly};

pub(super) const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// A byte for each place: the bits of its colour, and then of its kind.
pub(super) struct Codes<const W: usize>([[u8; 64]; W]);

impl<const W: usize> Codes<W> {
    pub(super) fn new() -> Self {
        Self([[0; 64]; W])
    }

    pub(super) fn of<const P: usize>(state: &Scalar<W, P>) -> Self {
        let mut codes = Self::new();
        for (word, bytes) in codes.0.iter_mut().enumerate() {
            for (index, eight) in bytes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let spread = |plane: &Words<u64, W>| {
                    let copies = (plane.0[word] >> (8 * index) & 0xff).wrapping_mul(LOW_BITS);
                    ((copies & 0x8040_2010_0804_0201) + 0x7f * LOW_BITS) >> 7 & LOW_BITS
                };
                let mut all =
                    (spread(&state.kinds.0[ROW]) | spread(&state.kinds.0[COLUMN]) << 1) << P;
                unrolled!(P, |plane| all |= spread(&state.colours.0[plane]) << plane);
                *eight = all.to_le_bytes();
            }
        }
        codes
    }

    #[inline(always)]
    pub(super) fn at(&mut self, place: u8) -> &mut u8 {
        &mut self.0[usize::from(place) / 64 % W][usize::from(place) % 64]
    }

    #[inline(always)]
    pub(super) fn exchange(&mut self, one: u8, other: u8) {
        (*self.at(one), *self.at(other)) = (*self.at(other), *self.at(one));
    }

    /// The planes of the bits from `first` on.
    #[inline(always)]
    pub(super) fn planes<const N: usize>(&self, first: usize) -> Planes<u64, W, N> {
        let mut planes = Planes::<u64, W, N>::empty();
        for (word, bytes) in self.0.iter().enumerate() {
            for (index, &eight) in bytes.as_chunks::<8>().0.iter().enumerate() {
                unrolled!(N, |plane| {
                    let bits = u64::from_le_bytes(eight) >> (first + plane) & LOW_BITS;
                    planes.0[plane].0[word] |=
                        bits.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
                });
            }
        }
        planes
    }
}

/// The bits of a tile in the planes of kinds.
pub(super) fn kind_of(tile: Tile) -> u64 {
    match tile.candy() {
        Some(Candy::Special(_, Special::StripedRow) | Candy::ColourBomb) => 1,
        Some(Candy::Special(_, Special::StripedColumn)) => 2,
        Some(Candy::Special(_, Special::Bomb)) => 3,
        _ => 0,
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Takes all that the words of a [`PackedState`] hold.
    #[inline(always)]
    pub(super) fn read(&mut self, level: &Compiled<W, P>, words: &[V]) {
        let (counts, planes) = words.split_at(1 + level.counters());
        let (colours, mut rest) = planes.as_chunks::<W>().0.split_at(P);
        self.streams.0 = counts[0];
        for (counter, &count) in self.counters.iter_mut().zip(&counts[1..]) {
            *counter = count;
        }
        unrolled!(P, |plane| self.colours.0[plane] = Words(colours[plane]));
        if level.has.kinds {
            (self.kinds.0, rest) = ([Words(rest[ROW]), Words(rest[COLUMN])], &rest[2..]);
        }
        for (mask, &words) in level.masks.zip(rest) {
            self.masks[mask] = Words(words);
        }
    }

    /// The inverse of [`Self::read`].
    #[inline(always)]
    pub(super) fn write(&self, level: &Compiled<W, P>, words: &mut [V]) {
        let kinds = if level.has.kinds { 2 } else { 0 };
        let (counts, planes) = words.split_at_mut(1 + level.counters());
        let (colours, rest) = planes.as_chunks_mut::<W>().0.split_at_mut(P);
        counts[0] = self.streams.0;
        for (count, &counter) in counts[1..].iter_mut().zip(&self.counters) {
            *count = counter;
        }
        unrolled!(P, |plane| colours[plane] = self.colours.0[plane].0);
        if level.has.kinds {
            (rest[ROW], rest[COLUMN]) = (self.kinds.0[ROW].0, self.kinds.0[COLUMN].0);
        }
        for (mask, words) in level.masks.zip(&mut rest[kinds..]) {
            *words = self.masks[mask].0;
        }
    }
}

impl<const W: usize, const P: usize> Scalar<W, P> {
    #[inline(always)]
    pub(super) fn of(level: &Compiled<W, P>, packed: &PackedState) -> Self {
        let mut state = Self::empty(level);
        state.read(level, &packed.words);
        state.entered = packed.entered.into();
        state
    }

    #[inline(always)]
    pub(super) fn packed(&self, level: &Compiled<W, P>, halt: Option<Ending>) -> PackedState {
        let length = level.packed_words();
        let mut words = SmallVec::from_buf_and_len([0; 11], length.min(11));
        words.resize(length, 0);
        let (goals, streams) = (level.goals.len() as u8, level.streams as u8);
        let entered = self.entered as u16;
        let mut packed = PackedState { words, goals, streams, entered, halt, needs_shuffle: false };
        self.write(level, &mut packed.words);
        packed
    }

    pub(super) fn pack(level: &Compiled<W, P>, board: &Board, game_state: &GameState) -> Self {
        let mut state = Self::empty(level);
        for (&cell, &place) in level.order.cells.iter().zip(&level.order.places) {
            let here = Words::single(place.into());
            write(&mut state.colours.0, here, board.numbers()[board.index(cell)]);
            let jelly = game_state.jelly.as_ref().map_or(0, |jelly| (1 << jelly.at(cell)) - 1);
            write(&mut state.masks, here, jelly << JELLY);
        }
        for (cell, tile) in board.unusual() {
            state.put(level, Words::only(&level.layout, cell), tile, true);
        }
        let GameState { needed, cannons, spawned, random, entered, .. } = game_state;
        state.counters[..needed.len()].copy_from_slice(needed);
        for (counter, &wait) in state.counters[level.first_cannon()..].iter_mut().zip(cannons) {
            *counter = wait.into();
        }
        let rng = Rng::from_state(random.unwrap_or(0));
        state.set_supply(level, &Supply { rng, histories: spawned[..].into() });
        state.entered = entered.unwrap_or(0).into();
        state
    }

    pub(super) fn set_supply(&mut self, level: &Compiled<W, P>, supply: &Supply) {
        self.streams.0 = supply.rng.state();
        self.masks[LAST..COUNTS].fill(Words::none());
        for (column, &History { last_colour, count }) in supply.histories.iter().enumerate() {
            match level.odds {
                Odds::Given => self.counters[level.goals.len() + column] = count as u64,
                Odds::Throttled(_) => {
                    let streak = u16::from(count >= 2) << TWICE | u16::from(count >= 3) << THRICE;
                    write(&mut self.masks, slot(level, column), last_colour << LAST | streak);
                }
                _ => {}
            }
        }
    }

    pub(super) fn supply(&self, level: &Compiled<W, P>) -> Supply {
        let history = |column| match level.odds {
            Odds::Given => {
                let used = self.counters[level.goals.len() + column];
                Some(History { last_colour: 0, count: used as usize })
            }
            Odds::Throttled(_) => {
                let last_colour = read(&self.masks[LAST..TWICE], slot(level, column));
                let repeats = read(&self.masks[TWICE..COUNTS], slot(level, column)).count_ones();
                Some(History {
                    last_colour,
                    count: usize::from(last_colour != 0) + repeats as usize,
                })
            }
            _ => None,
        };
        let histories = (0..level.layout.columns).map_while(history).collect();
        Supply { rng: Rng::from_state(self.streams.0), histories }
    }

    pub(super) fn board(&self, level: &Compiled<W, P>) -> Board {
        let mut board =
            Board::empty(level.layout.rows, level.layout.columns).expect("the size of a board");
        for (&cell, &place) in level.order.cells.iter().zip(&level.order.places) {
            board.set(cell, self.tile(level, Words::single(place.into())));
        }
        board
    }

    #[inline]
    pub(super) fn tile(&self, level: &Compiled<W, P>, here: Words<u64, W>) -> Tile {
        let has = |cells: Words<u64, W>| !(cells & here).is_empty();
        let candy = match (Colour::new(read(&self.colours.0, here)), read(&self.kinds.0, here)) {
            (Some(colour), 1) => Some(Candy::Special(colour, Special::StripedRow)),
            (Some(colour), 2) => Some(Candy::Special(colour, Special::StripedColumn)),
            (Some(colour), 3) => Some(Candy::Special(colour, Special::Bomb)),
            (Some(colour), _) => Some(Candy::Plain(colour)),
            (None, 1) => Some(Candy::ColourBomb),
            (None, _) => None,
        };
        match level.parts.rows.iter().zip(&self.masks[PARTS..]).find(|(_, cells)| has(**cells)) {
            Some((&part, _)) => {
                let stored = read(&self.masks[COUNTS..][..level.parts.counts.size()], here) as u8;
                Tile::Part { part, count: stored + u8::from(!part.counts_down), candy }
            }
            None if has(Words(level.cells)) => candy.map_or(Tile::Empty, Candy::tile),
            None => Tile::Hole,
        }
    }

    pub(super) fn game_state(&self, level: &Compiled<W, P>) -> GameState {
        let layers = |&place: &u8| {
            read(&self.masks[JELLY..LAST], Words::single(place.into())).count_ones() as u8
        };
        let rows = level.order.places.chunks(level.layout.columns);
        GameState {
            needed: self.counters[..level.goals.len()].to_vec(),
            jelly: level
                .has
                .jelly
                .then(|| Jelly(rows.map(|row| row.iter().map(layers).collect()).collect())),
            entered: Some(self.entered as u16),
            cannons: self.counters[level.first_cannon()..].iter().map(|&it| it as u16).collect(),
            spawned: self.supply(level).histories.into(),
            random: Some(self.streams.0),
            ..GameState::default()
        }
    }
}

/// Where a column's history lies.
fn slot<const W: usize, const P: usize>(level: &Compiled<W, P>, column: usize) -> Words<u64, W> {
    Words::single(level.order.places[column].into()).slots(&level.layout)
}

/// Adds `cell` to each plane whose bit is set in `number`.
fn write<const W: usize>(planes: &mut [Words<u64, W>], cell: Words<u64, W>, number: u16) {
    for bit in Ones(number.into()) {
        planes[bit] = planes[bit] | cell;
    }
}

fn read<const W: usize>(planes: &[Words<u64, W>], cell: Words<u64, W>) -> u16 {
    planes
        .iter()
        .rev()
        .fold(0, |number, &plane| number << 1 | u16::from(!(plane & cell).is_empty()))
}

//! One position, to and from its other forms.

use smallvec::SmallVec;

use super::super::planes::Planes;
use super::super::words::Words;
use super::PackedState;
use super::compiled::Compiled;
use super::masks::{CHOCOLATE, JELLY, LAST, LAYERS, LOCKS, THRICE, TWICE};
use super::odds::Odds;
use super::state::{COLUMN, ROW, Scalar};
use crate::board::{Board, Colour, Special, Tile};
use crate::kernels::lanes::Ones;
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
                let planes = state.colours.0.iter().chain(&state.kinds.0).rev();
                *eight = planes.fold(0, |all, plane| all << 1 | spread(plane)).to_le_bytes();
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

impl<const W: usize, const P: usize> Scalar<W, P> {
    #[inline(always)]
    pub(super) fn of(level: &Compiled<W, P>, packed: &PackedState) -> Self {
        let mut state = Self::empty();
        let (counts, planes) = packed.words.split_at(1 + level.goals.len());
        let (colours, mut rest) = planes.as_chunks::<W>().0.split_at(P);
        (state.streams.0, state.entered) = (counts[0], packed.entered.into());
        for (goal, needed) in state.needed.iter_mut().enumerate() {
            *needed = counts.get(1 + goal).copied().unwrap_or(0);
        }
        unrolled!(P, |plane| state.colours.0[plane] = Words(colours[plane]));
        if level.has.kinds {
            (state.kinds.0, rest) = ([Words(rest[ROW]), Words(rest[COLUMN])], &rest[2..]);
        }
        for (&mask, &words) in level.masks.iter().zip(rest) {
            state.masks[mask] = Words(words);
        }
        state
    }

    #[inline(always)]
    pub(super) fn packed(&self, level: &Compiled<W, P>, halt: Option<Ending>) -> PackedState {
        let (goals, kinds) = (level.goals.len(), if level.has.kinds { 2 } else { 0 });
        let length = 1 + goals + W * (P + kinds + level.masks.len());
        let mut words = SmallVec::from_buf_and_len([0; 11], length.min(11));
        words.resize(length, 0);
        let mut packed = PackedState { words, goals: goals as u8, entered: 0, halt };
        self.store(level, halt, &mut packed);
        packed
    }

    /// Overwrites a packed state of the same level.
    #[inline(always)]
    pub(super) fn store(
        &self,
        level: &Compiled<W, P>,
        halt: Option<Ending>,
        packed: &mut PackedState,
    ) {
        let kinds = if level.has.kinds { 2 } else { 0 };
        let (counts, planes) = packed.words.split_at_mut(1 + level.goals.len());
        let (colours, rest) = planes.as_chunks_mut::<W>().0.split_at_mut(P);
        counts[0] = self.streams.0;
        for (goal, &needed) in self.needed.iter().enumerate() {
            if let Some(count) = counts.get_mut(1 + goal) {
                *count = needed;
            }
        }
        unrolled!(P, |plane| colours[plane] = self.colours.0[plane].0);
        if level.has.kinds {
            (rest[ROW], rest[COLUMN]) = (self.kinds.0[ROW].0, self.kinds.0[COLUMN].0);
        }
        for (&mask, words) in level.masks.iter().zip(&mut rest[kinds..]) {
            *words = self.masks[mask].0;
        }
        (packed.entered, packed.halt) = (self.entered as u16, halt);
    }

    pub(super) fn pack(level: &Compiled<W, P>, board: &Board, game_state: &GameState) -> Self {
        let mut state = Self::empty();
        for (&cell, &place) in level.order.cells.iter().zip(&level.order.places) {
            let (tile, here) = (board.get(cell), Words::single(place.into()));
            write(&mut state.colours.0, here, tile.colour().map_or(0, Colour::number));
            write(
                &mut state.kinds.0,
                here,
                match tile {
                    Tile::Special(_, Special::StripedRow) | Tile::ColourBomb => 1,
                    Tile::Special(_, Special::StripedColumn) | Tile::Ingredient => 2,
                    Tile::Special(_, Special::Bomb) => 3,
                    _ => 0,
                },
            );
            let cover = u16::from(matches!(tile, Tile::Locked(_))) << LOCKS
                | u16::from(tile == Tile::Chocolate) << CHOCOLATE
                | u16::from(tile.blocker_layers()) << LAYERS;
            let jelly = game_state.jelly.as_ref().map_or(0, |jelly| (1 << jelly.at(cell)) - 1);
            write(&mut state.masks, here, cover | jelly << JELLY);
        }
        for (column, History { last_colour, count }) in game_state.spawned.iter().enumerate() {
            let streak = u16::from(*count >= 2) << TWICE | u16::from(*count >= 3) << THRICE;
            write(&mut state.masks, slot(level, column), last_colour << LAST | streak);
        }
        state.needed[..game_state.needed.len()].copy_from_slice(&game_state.needed);
        state.streams.0 = game_state.random.unwrap_or(0);
        state.entered = game_state.entered.unwrap_or(0).into();
        state
    }

    pub(super) fn board(&self, level: &Compiled<W, P>) -> Board {
        let mut board =
            Board::empty(level.layout.rows, level.layout.columns).expect("the size of a board");
        for (&cell, &place) in level.order.cells.iter().zip(&level.order.places) {
            board.set(cell, self.tile(level, Words::single(place.into())));
        }
        board
    }

    pub(super) fn tile(&self, level: &Compiled<W, P>, here: Words<u64, W>) -> Tile {
        let has = |cells| read(&[cells], here) == 1;
        match (Colour::new(read(&self.colours.0, here)), read(&self.kinds.0, here)) {
            (Some(colour), 1) => Tile::Special(colour, Special::StripedRow),
            (Some(colour), 2) => Tile::Special(colour, Special::StripedColumn),
            (Some(colour), 3) => Tile::Special(colour, Special::Bomb),
            (Some(colour), _) if has(self.masks[LOCKS]) => Tile::Locked(colour),
            (Some(colour), _) => Tile::Candy(colour),
            (None, 1) => Tile::ColourBomb,
            (None, 2) => Tile::Ingredient,
            _ if has(self.masks[CHOCOLATE]) => Tile::Chocolate,
            _ if has(Words(level.holes)) => Tile::Hole,
            _ => Tile::blocker(read(&self.masks[LAYERS..JELLY], here) as u8).unwrap_or(Tile::Empty),
        }
    }

    pub(super) fn game_state(&self, level: &Compiled<W, P>) -> GameState {
        let layers = |&place: &u8| {
            read(&self.masks[JELLY..LAST], Words::single(place.into())).count_ones() as u8
        };
        let rows = level.order.places.chunks(level.layout.columns);
        let history = |column| {
            let last_colour = read(&self.masks[LAST..TWICE], slot(level, column));
            let repeats = read(&self.masks[TWICE..], slot(level, column)).count_ones() as usize;
            History { last_colour, count: usize::from(last_colour != 0) + repeats }
        };
        let is_throttled = matches!(level.odds, Odds::Throttled(_));
        GameState {
            needed: self.needed[..level.goals.len()].to_vec(),
            jelly: level
                .has
                .jelly
                .then(|| Jelly(rows.map(|row| row.iter().map(layers).collect()).collect())),
            entered: Some(self.entered as u16),
            spawned: (0..level.layout.columns).filter(|_| is_throttled).map(history).collect(),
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

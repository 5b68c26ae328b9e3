//! A position of any built-in game. Since there is one type, the searches are compiled once.

use std::fmt;

use super::compact::CompactPosition;
use super::grid::GridPosition;
use crate::Seed;
use crate::games::{bits, bubble, drag, slide};
use crate::kernels::Simulator;
use crate::kernels::packed::{Bitboard, PackedState};
use crate::rules::{Ending, Spawner};

/// What the allocator adds to each block.
const BLOCK_OVERHEAD: usize = 16;

/// All that decides how a [`Game`](crate::game::Game) can go on: tiles, spawner and what the goals
/// need. It means nothing to the game of another level, whose methods may panic on it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position(Any);

/// One backend's form of a [`Position`].
pub(super) trait Form: Sized {
    fn of(position: &Position) -> &Self;
    fn of_mut(position: &mut Position) -> &mut Self;
    fn wrap(self) -> Position;
}

macro_rules! forms {
    ($($variant:ident($stored:ty) for $form:ty,)*) => {
        #[derive(Clone, PartialEq, Eq, Hash)]
        enum Any {
            $($variant($stored),)*
        }

        $(impl Form for $form {
            #[inline]
            fn of(position: &Position) -> &Self {
                let Any::$variant(own) = &position.0 else { of_another_game() };
                own
            }

            #[inline]
            fn of_mut(position: &mut Position) -> &mut Self {
                let Any::$variant(own) = &mut position.0 else { of_another_game() };
                own
            }

            #[inline]
            fn wrap(self) -> Position {
                Position(Any::$variant(self.into()))
            }
        })*
    };
}

forms! {
    Columns(Simulator) for Simulator,
    Groups(Bitboard) for Bitboard,
    Planes(PackedState) for PackedState,
    Grid(GridPosition) for GridPosition,
    Lines(CompactPosition<bits::Planes>) for CompactPosition<bits::Planes>,
    Slide(CompactPosition<slide::Stack>) for CompactPosition<slide::Stack>,
    Drag(CompactPosition<drag::State>) for CompactPosition<drag::State>,
    // Unboxed, this would make every position half as large again.
    Bubble(Box<CompactPosition<bubble::State>>) for CompactPosition<bubble::State>,
}

#[cold]
fn of_another_game() -> ! {
    panic!("the position is one of another game")
}

/// Evaluates an expression on a grid or compact position, whose fields have the same names.
macro_rules! with_fields {
    ($any:expr, |$own:ident| $body:expr, $($pattern:pat => $other:expr),+) => {
        match $any {
            Any::Grid($own) => $body,
            Any::Lines($own) => $body,
            Any::Slide($own) => $body,
            Any::Drag($own) => $body,
            Any::Bubble($own) => $body,
            $($pattern => $other),+
        }
    };
}

impl Position {
    /// The points, candies, layers and tiles that the goals still need, if there are any.
    pub fn needed(&self) -> Option<u64> {
        self.needs().iter().copied().reduce(u64::saturating_add)
    }

    /// What each goal still needs.
    pub(super) fn needs(&self) -> &[u64] {
        with_fields!(&self.0, |own| &own.needed, Any::Planes(own) => own.needed(), _ => &[])
    }

    /// An ending other than the lack of a move.
    #[inline]
    pub(super) fn halt(&self) -> Option<Ending> {
        with_fields!(&self.0, |own| own.halt, Any::Planes(own) => own.halt, _ => None)
    }

    /// Draws anew what a player cannot know.
    pub(super) fn determinize(&mut self, spawner: &Spawner, seed: Seed) {
        with_fields!(
            &mut self.0,
            |own| own.supply.determinize(spawner, seed),
            Any::Planes(own) => own.determinize(&seed.rng()),
            _ => {}
        );
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let block = |bytes: usize| if bytes == 0 { 0 } else { bytes + BLOCK_OVERHEAD };
        let beside_board = with_fields!(
            &self.0,
            |own| block(size_of_val(&*own.needed)) + block(size_of_val(&*own.supply.histories)),
            _ => 0
        );
        beside_board
            + match &self.0 {
                Any::Columns(own) => block(own.heap_bytes()),
                Any::Planes(own) => block(own.heap_bytes()),
                Any::Grid(own) => block(size_of_val(&*own.grid.pieces)) + block(own.jelly.len()),
                Any::Slide(own) if own.state.spilled() => block(2 * size_of_val(&*own.state)),
                Any::Bubble(own) => block(size_of_val(&**own)) + block(own.state.heap_bytes()),
                _ => 0,
            }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").field("needed", &self.needs()).finish_non_exhaustive()
    }
}

//! A script: which chains a swap should crush in each round, worked out from the strips alone.

use crate::reduction::circuit::Part;
use crate::reduction::layout::Strip;
use crate::sat::{Assignment, Literal};

/// Each part of a board, in the circuit's order, with its strips.
pub(super) type Parts = Vec<(Part, Vec<Strip>)>;

/// The script of every swap on one board.
pub(super) trait Script {
    /// The chains that setting `literal` after `before` should crush in its variable and its wire.
    fn wire(&self, before: &Assignment, literal: Literal) -> Vec<Chain>;

    /// All that the swap should crush, in the order of its rounds, once `crushed` has gone.
    fn schedule(&self, before: &Assignment, literal: Literal, crushed: &Crushed) -> Vec<DueChain>;

    /// How many candies the variable and the wire take from each of a board's columns.
    fn losses(&self, variables: usize, columns: usize, literal: Literal) -> Vec<usize> {
        let mut losses = vec![0; columns];
        for candy in self.wire(&Assignment::unset(variables), literal).as_flattened() {
            losses[candy.column] += 1;
        }
        losses
    }
}

/// A written candy, by its place on the board before any swap.
#[derive(Clone, Copy)]
pub(super) struct Candy {
    pub(super) column: usize,
    pub(super) height: usize,
    pub(super) symbol: u8,
}

impl Candy {
    pub(super) fn of(strip: &Strip, place: usize) -> Self {
        let symbol = strip.candies.as_bytes()[place];
        Self { column: strip.column, height: strip.height + place, symbol }
    }

    /// The green and yellow candies of a strip, from the lowest.
    pub(super) fn signals(strip: &Strip) -> Vec<Self> {
        strip.candies.match_indices(['G', 'Y']).map(|(place, _)| Self::of(strip, place)).collect()
    }
}

/// From the lowest or leftmost candy.
pub(super) type Chain = [Candy; 3];

/// A chain, and the round that crushes it.
#[derive(Clone, Copy)]
pub(super) struct DueChain {
    pub(super) round: usize,
    pub(super) chain: Chain,
}

/// For each column, the heights that its crushed candies had at the start, in rising order.
#[derive(Clone)]
pub(super) struct Crushed(Vec<Vec<usize>>);

impl Crushed {
    pub(super) fn none(columns: usize) -> Self {
        Self(vec![Vec::new(); columns])
    }

    /// The height to which a candy has fallen.
    pub(super) fn height_of(&self, candy: Candy) -> usize {
        candy.height - self.below(candy)
    }

    pub(super) fn add(&mut self, chain: Chain) {
        for candy in chain {
            let place = self.below(candy);
            self.0[candy.column].insert(place, candy.height);
        }
    }

    fn below(&self, candy: Candy) -> usize {
        self.0[candy.column].partition_point(|&height| height < candy.height)
    }
}

/// A strip by itself, as the candies that it still has.
pub(super) struct Remains(Vec<Candy>);

impl Remains {
    pub(super) fn of(strip: &Strip) -> Self {
        Self((0..strip.candies.len()).map(|place| Candy::of(strip, place)).collect())
    }

    pub(super) fn take(&mut self, candies: &[Candy]) {
        self.0.retain(|own| candies.iter().all(|taken| taken.height != own.height));
    }

    /// Its *nested* chains: it loses three equal candies that touch, for as long as it has any.
    pub(super) fn collapse(&mut self) -> Vec<Chain> {
        let is_chain = |three: &[Candy]| {
            three[0].symbol != b'.' && three.iter().all(|candy| candy.symbol == three[0].symbol)
        };
        let next = || {
            let first = self.0.windows(3).position(is_chain)?;
            Some([(); 3].map(|()| self.0.remove(first)))
        };
        std::iter::from_fn(next).collect()
    }
}

/// The chains in the column to which a variable's green candy is swapped.
pub(super) fn switching(gadget: &[Strip], value: bool) -> Option<Vec<Chain>> {
    let [left, green, right] = gadget else { return None };
    let side = if value { right } else { left };
    let mut remains = Remains::of(side);
    remains.0.get_mut(green.height.checked_sub(side.height)?)?.symbol = Candy::of(green, 0).symbol;
    Some(remains.collapse())
}

//! One round in each lane: runs and blasts are marked, and all that is marked goes at once.

use super::super::planes::{Crushed, Swaps};
use super::super::view::View;
use super::super::words::Words;
use super::choice::Choice;
use super::compiled::Compiled;
use super::masks::{CHOCOLATE, JELLY, LAYERS, LOCKS};
use super::specials::Blast;
use super::state::{COLUMN, ROW, State, Tally};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{Neighbourhood, Step};
use crate::rules::{Goal, Scoring};

impl<V: Lanes> Crushed<V> {
    /// The points, or under combo scoring the candies that have yet to be multiplied.
    #[inline(always)]
    pub(super) fn points(&self, scoring: Scoring) -> V {
        match scoring {
            Scoring::Chains => self.chains,
            Scoring::RunLength => self.triples,
            _ => self.candies,
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Makes `swap` in the lanes that have one, and plays a round up to its refill. A lane with
    /// neither a swap nor a run is left as it is. Points are the caller's to credit.
    #[inline(always)]
    pub(super) fn round(
        &mut self,
        level: &Compiled<W, P>,
        swap: &Swaps<V, W>,
        tally: &mut Tally<V>,
    ) -> Crushed<V> {
        apart!(V, {
            let layout = &level.layout;
            self.colours.exchange(layout, *swap);
            let view = View::of_runs(self.colours, layout);
            let (runs, upright) = (view.crushed(), view.triples(Step::UP));
            let chains = view.chains(Step::RIGHT).ones().plus(view.chains(Step::UP).ones());
            let triples = view.triples(Step::RIGHT).ones().plus(upright.ones());
            if !(level.has.kinds | level.has.fixed | level.has.jelly) {
                self.collect(level, runs, tally);
                self.colours.drop_runs(layout, runs, upright);
                return Crushed { chains, candies: runs.ones(), triples };
            }
            // Lines of three that share no cell make nothing.
            let has_shapes = !runs.ones().is_equal(triples.plus(triples).plus(triples));
            Crushed { chains, triples, candies: self.crush(level, swap, runs, has_shapes, tally) }
        })
    }

    /// Removes `runs` and all that they set off, lets the rest fall, and counts the candies.
    #[inline(always)]
    fn crush(
        &mut self,
        level: &Compiled<W, P>,
        swap: &Swaps<V, W>,
        runs: Words<V, W>,
        has_shapes: V,
        tally: &mut Tally<V>,
    ) -> V {
        apart!(V, {
            let mut blast = Blast::of(runs);
            if level.has.kinds {
                self.kinds.exchange(&level.layout, *swap);
                let [first, second] = swap.cells(&level.layout);
                let mut is_eventful = ((runs | first | second) & self.specials()).any();
                if level.makes_specials {
                    is_eventful = is_eventful | has_shapes;
                }
                for lane in is_eventful.lanes() {
                    blast.set(V::only(lane), &self.lane(level, lane).blast(level, swap.lane(lane)));
                }
            }
            if level.has.covers {
                let obstacles = self.blockers() | self.masks[CHOCOLATE];
                blast.hit = blast.hit | (runs.beside(&level.layout) & obstacles);
            }
            let crushed = blast.hit & self.candies();
            self.collect(level, crushed, tally);
            if level.has.covers | level.has.jelly {
                self.peel(level, blast.hit, crushed, tally);
            }
            let gone = crushed & !(blast.row | blast.column);
            self.colours.keep(!(gone | blast.colourless));
            self.kinds.keep(!crushed);
            self.kinds.0[ROW] = self.kinds.0[ROW] | blast.row;
            self.kinds.0[COLUMN] = self.kinds.0[COLUMN] | blast.column;
            self.fall(level, gone);
            crushed.ones()
        })
    }

    #[inline(always)]
    fn collect(&mut self, level: &Compiled<W, P>, crushed: Words<V, W>, tally: &mut Tally<V>) {
        for (number, goal) in level.goals.iter().enumerate() {
            if let Goal::Collect { colour, .. } = goal {
                self.credit(
                    number,
                    (crushed & self.colours.of_code(colour.number())).ones(),
                    tally,
                );
            }
        }
    }

    /// Takes a layer off each cover that is `hit`, and off the jelly in each cell that is cleared.
    #[inline(always)]
    fn peel(
        &mut self,
        level: &Compiled<W, P>,
        hit: Words<V, W>,
        crushed: Words<V, W>,
        tally: &mut Tally<V>,
    ) {
        let (worn, chocolate) = (hit & self.blockers(), hit & self.masks[CHOCOLATE]);
        let mut borrowed = worn;
        for bit in &mut self.masks[LAYERS..JELLY] {
            *bit = *bit ^ borrowed;
            borrowed = borrowed & *bit;
        }
        self.masks[LOCKS] = self.masks[LOCKS] & !hit;
        self.masks[CHOCOLATE] = self.masks[CHOCOLATE] & !hit;
        tally.chocolate = tally.chocolate | chocolate.any();

        let jelly = self.masks[JELLY] & (crushed | chocolate | (worn & !self.blockers()));
        self.masks[JELLY] = self.masks[JELLY] & (!jelly | self.masks[JELLY + 1]);
        self.masks[JELLY + 1] = self.masks[JELLY + 1] & !jelly;
        for (number, goal) in level.goals.iter().enumerate() {
            let layers = match goal {
                Goal::ClearBlockers => worn,
                Goal::ClearChocolate => chocolate,
                Goal::ClearJelly => jelly,
                _ => continue,
            };
            self.credit(number, layers.ones(), tally);
        }
    }

    /// In each of `lanes`, turns a random plain candy beside chocolate into chocolate. Gives the
    /// lanes that had one.
    #[inline(always)]
    pub(super) fn spread_chocolate(&mut self, level: &Compiled<W, P>, lanes: V) -> V {
        apart!(V, {
            let plain = self.candies() & !self.kinds.occupied();
            let exposed = self.masks[CHOCOLATE].within(lanes).beside(&level.layout) & plain;
            if exposed.is_empty() {
                return V::zero();
            }
            let spreading = !exposed.any().is_zero();
            let rank = self.streams.below(exposed.ones(), !spreading);
            let mut choice = Choice::new(Swaps { across: exposed, ..Swaps::none() }, rank);
            choice.settle(&level.order);
            let cell = choice.swap().across;
            self.colours.keep(!cell);
            self.masks[CHOCOLATE] = self.masks[CHOCOLATE] | cell;
            for (needed, goal) in self.needed.iter_mut().zip(&level.goals) {
                if *goal == Goal::ClearChocolate {
                    *needed = needed.minus(spreading);
                }
            }
            spreading
        })
    }
}

//! A Boolean circuit, written down as clauses. Gates whose inputs are known cost nothing.

use std::ops::Not;

use smallvec::SmallVec;

use crate::Result;

/// A literal's DIMACS number. A formula that is only written out may have more variables than 32
/// bits can count.
pub(super) type Number = i64;

/// Takes each clause as it is made.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[Number]) -> Result<()>;

/// A wire of the circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bit {
    Known(bool),
    Open(Number),
}

pub(super) const TRUE: Bit = Bit::Known(true);
pub(super) const FALSE: Bit = Bit::Known(false);

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Open(literal) => Self::Open(-literal),
        }
    }
}

/// A number in unary: bit `i` holds only if the number is more than `i`.
#[derive(Clone, Default)]
pub(super) struct Count(Vec<Bit>);

impl Count {
    /// A bit that holds only if the number is `least` or more, and that may hold if it is.
    pub(super) fn at_least(&self, least: usize) -> Bit {
        least.checked_sub(1).map_or(TRUE, |index| *self.0.get(index).unwrap_or(&FALSE))
    }
}

pub(super) struct Gates<'a> {
    variables: Number,
    sink: Sink<'a>,
    /// The sink's first failure, after which it gets no more.
    status: Result<()>,
}

impl<'a> Gates<'a> {
    pub(super) fn new(sink: Sink<'a>) -> Self {
        Self { variables: 0, sink, status: Ok(()) }
    }

    /// The variables so far. Fails if the sink has.
    pub(super) fn variables(&self) -> Result<u64> {
        self.status.clone().map(|()| self.variables as u64)
    }

    /// A bit that the solver chooses.
    pub(super) fn input(&mut self) -> Bit {
        self.variables += 1;
        Bit::Open(self.variables)
    }

    /// Requires one of `bits` to hold.
    pub(super) fn require(&mut self, bits: impl IntoIterator<Item = Bit>) {
        if let (Ok(()), Some(clause)) = (&self.status, open_literals(bits)) {
            self.status = (self.sink)(&clause);
        }
    }

    pub(super) fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let Some(mut literals) = open_literals(bits) else { return TRUE };
        literals.dedup();
        match literals[..] {
            [] => FALSE,
            [only] => Bit::Open(only),
            _ => {
                let output = self.input();
                literals.iter().for_each(|&literal| self.require([Bit::Open(-literal), output]));
                self.require(literals.into_iter().map(Bit::Open).chain([!output]));
                output
            }
        }
    }

    pub(super) fn both(&mut self, first: Bit, second: Bit) -> Bit {
        !self.any([!first, !second])
    }

    /// The value that goes with the selector that holds. Exactly one must.
    pub(super) fn select(&mut self, options: impl IntoIterator<Item = (Bit, Bit)>) -> Bit {
        let options: Vec<_> = options.into_iter().filter(|&(chosen, _)| chosen != FALSE).collect();
        if options.windows(2).all(|pair| pair[0].1 == pair[1].1) {
            return options.first().map_or(FALSE, |&(_, value)| value);
        }
        let output = self.input();
        for &(chosen, value) in &options {
            self.require([!chosen, !value, output]);
            self.require([!chosen, value, !output]);
        }
        // This follows, but lets a value that no option has be ruled out before any is chosen.
        self.require(options.iter().map(|&(_, value)| value).chain([!output]));
        output
    }

    /// Whether the same bit holds in two lists, in each of which at most one does.
    pub(super) fn agree(&mut self, first: &[Bit], second: &[Bit]) -> Bit {
        let pairs = first.iter().copied().zip(second.iter().copied());
        let shared: Vec<_> = pairs.filter(|&(a, b)| a != FALSE && b != FALSE).collect();
        match shared[..] {
            [] => FALSE,
            [(a, b)] => self.both(a, b),
            _ => {
                let output = self.input();
                for &(a, b) in &shared {
                    self.require([!a, !b, output]);
                    self.require([!output, !a, b]);
                }
                self.require(shared.iter().map(|&(a, _)| a).chain([!output]));
                output
            }
        }
    }

    /// Requires that at most one of `bits` holds, and says whether one does.
    pub(super) fn at_most_one(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        bits.into_iter().fold(FALSE, |earlier, bit| {
            self.require([!earlier, !bit]);
            self.any([earlier, bit])
        })
    }

    /// How many of `bits` hold, as far as `cap`: Bailleux and Boufkhad's totaliser.
    pub(super) fn count(&mut self, bits: &[Bit], cap: usize) -> Count {
        if bits.len() < 2 {
            return Count(bits.iter().copied().filter(|&bit| bit != FALSE).collect());
        }
        let (left, right) = bits.split_at(bits.len() / 2);
        let (left, right) = (self.count(left, cap), self.count(right, cap));
        self.add(left, right, cap)
    }

    pub(super) fn add(&mut self, left: Count, right: Count, cap: usize) -> Count {
        if left.0.is_empty() || right.0.is_empty() {
            return if left.0.is_empty() { right } else { left };
        }
        let sum = Count((0..cap.min(left.0.len() + right.0.len())).map(|_| self.input()).collect());
        for a in 0..=left.0.len() {
            for b in (0..=right.0.len()).take_while(|b| a + b < sum.0.len()) {
                let too_many = sum.at_least(a + b + 1);
                self.require([left.at_least(a + 1), right.at_least(b + 1), !too_many]);
            }
        }
        sum
    }
}

/// What is left of a clause, or `None` if it is known to hold.
fn open_literals(bits: impl IntoIterator<Item = Bit>) -> Option<SmallVec<[Number; 8]>> {
    let open = bits.into_iter().filter_map(|bit| match bit {
        TRUE => Some(None),
        FALSE => None,
        Bit::Open(literal) => Some(Some(literal)),
    });
    open.collect()
}

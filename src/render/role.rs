//! What a part of a formula's board is for, and what it is called.

use std::fmt::{self, Display};

use crate::reduction::{Landmark, LandmarkKind, Reduction};
use crate::sat::Literal;

/// What a part is. Variables count from 0. It displays as the part's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    LemonDrop,
    LemonSquare,
    Variable(usize),
    Wire(Literal),
    Verdict,
    Clause(Gadget),
    Tap(Literal, Gadget),
}

/// A clause of the board. A weighted clause of the formula has several copies, and a split one
/// several pieces. It displays by the formula's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gadget {
    /// Among those of the board, from 0.
    pub number: usize,
    /// The formula's clause, from 0.
    pub clause: usize,
    /// How many gadgets of that clause come before it.
    earlier: usize,
    is_copy: bool,
}

impl Gadget {
    pub fn all(reduction: &Reduction) -> Vec<Self> {
        let (origins, is_copy) = (reduction.clause_origins(), reduction.repeats_clauses());
        let gadget = |(number, &clause)| {
            let earlier = number - origins.partition_point(|&other| other < clause);
            Self { number, clause, earlier, is_copy }
        };
        origins.iter().enumerate().map(gadget).collect()
    }
}

impl Display for Gadget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "clause {}", self.clause + 1)?;
        let noun = if self.is_copy { "copy" } else { "piece" };
        if self.earlier > 0 { write!(f, " {noun} {}", self.earlier + 1) } else { Ok(()) }
    }
}

impl Role {
    pub fn of(landmark: &Landmark, gadgets: &[Gadget]) -> Self {
        let numbers = landmark.label.split(|mark: char| !mark.is_ascii_digit());
        let numbers: Vec<usize> = numbers.flat_map(str::parse).map(|n: usize| n - 1).collect();
        let literal = |variable| Literal::of(variable, landmark.label.contains("true"));
        match (landmark.kind, &numbers[..]) {
            (LandmarkKind::Variable, &[variable]) => Self::Variable(variable),
            (LandmarkKind::Wire, &[variable]) => Self::Wire(literal(variable)),
            (LandmarkKind::Tap, &[variable, clause]) => {
                Self::Tap(literal(variable), gadgets[clause])
            }
            (LandmarkKind::Clause, &[clause]) => Self::Clause(gadgets[clause]),
            (LandmarkKind::LemonSquare, _) => Self::LemonSquare,
            _ => Self::Verdict,
        }
    }

    /// The word for all parts like it.
    pub fn kind(self) -> &'static str {
        match self {
            Self::LemonDrop | Self::LemonSquare => "lemon",
            Self::Variable(_) => "variable",
            Self::Wire(_) | Self::Verdict => "wire",
            Self::Clause(_) => "clause",
            Self::Tap(..) => "tap",
        }
    }

    /// What a key says of all parts like it.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Variable(_) => {
                "Variable: swap its middle green candy left for false, or right for true"
            }
            Self::Wire(_) => "Wire: a staircase that a cascade runs along once its literal is true",
            Self::Tap(..) => {
                "Tap: the stretch of a literal's wire that satisfies the clause above it"
            }
            Self::Clause(_) => "Clause: candies that a tap moves into place",
            Self::Verdict => {
                "Verdict wire: a cascade runs along it as far as the first clause that is not satisfied"
            }
            Self::LemonDrop => {
                "Lemon drop: the yellow candy that falls when the verdict wire has run to its end"
            }
            Self::LemonSquare => {
                "Lemon square: where the lemon drop lands if the formula is satisfied"
            }
        }
    }

    pub fn is_wire(self) -> bool {
        matches!(self, Self::Wire(_) | Self::Verdict)
    }
}

impl Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::LemonDrop => f.write_str("lemon drop"),
            Self::LemonSquare => f.write_str("lemon square"),
            Self::Variable(variable) => write!(f, "x{}", variable + 1),
            Self::Wire(literal) => {
                let sign = if literal.value() { "" } else { "¬" };
                write!(f, "{sign}{}", Self::Variable(literal.variable()))
            }
            Self::Verdict => f.write_str("verdict"),
            Self::Clause(gadget) => gadget.fmt(f),
            Self::Tap(literal, gadget) => write!(f, "{} taps {gadget}", Self::Wire(literal)),
        }
    }
}

//! A formula as a circuit: what the board must compute, before anything has a place.

use std::fmt::{self, Display};

use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::sat::{Formula, Literal};

/// What a board's score tells about its formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The target can be reached, and the lemon drop landed, exactly if the formula is satisfiable.
    #[default]
    Satisfy,
    /// There is no verdict wire or lemon drop. A full play scores a fixed amount and 3 for each
    /// satisfied clause, so the best score gives the MAX-SAT optimum.
    MaxSat,
}

/// A part of the circuit. Variables and clauses count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Variable(usize),
    Wire(Literal),
    Clause(usize),
    /// The wire that runs through all the clauses and drops the lemon.
    Verdict,
}

/// How one part acts on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    /// A variable fires one of its two wires.
    Fires,
    /// A wire satisfies a clause.
    Taps,
    /// A clause lets the verdict wire pass.
    Opens,
}

#[derive(Clone, Debug)]
pub(super) struct Circuit(DiGraph<Part, Link>);

impl Circuit {
    pub(super) fn new(formula: &Formula, goal: Goal) -> Self {
        let mut graph = DiGraph::new();
        let mut wires = Vec::new();
        for variable in 0..formula.variables() {
            let source = graph.add_node(Part::Variable(variable));
            wires.push([false, true].map(|value| {
                let wire = graph.add_node(Part::Wire(Literal::of(variable, value)));
                graph.add_edge(source, wire, Link::Fires);
                wire
            }));
        }
        let mut clauses = Vec::new();
        for (index, literals) in formula.clauses().enumerate() {
            let clause = graph.add_node(Part::Clause(index));
            for literal in literals {
                let wire = wires[literal.variable()][usize::from(literal.value())];
                graph.update_edge(wire, clause, Link::Taps);
            }
            clauses.push(clause);
        }
        if goal == Goal::Satisfy {
            let verdict = graph.add_node(Part::Verdict);
            for clause in clauses {
                graph.add_edge(clause, verdict, Link::Opens);
            }
        }
        Self(graph)
    }

    /// Each part, with the clauses that are linked to it, in order.
    pub(super) fn parts(&self) -> impl Iterator<Item = (Part, Vec<usize>)> {
        self.0.node_indices().map(|node| (self.0[node], self.linked_clauses(node)))
    }

    fn linked_clauses(&self, node: NodeIndex) -> Vec<usize> {
        let as_clause = |neighbour| match self.0[neighbour] {
            Part::Clause(index) => Some(index),
            _ => None,
        };
        let mut clauses: Vec<_> = self.0.neighbors_undirected(node).filter_map(as_clause).collect();
        clauses.sort_unstable();
        clauses
    }

    pub(super) fn to_dot(&self) -> String {
        let shape = |_, (_, part): (_, &Part)| match part {
            Part::Variable(_) => "shape = circle".into(),
            Part::Wire(_) => "shape = plaintext".into(),
            Part::Clause(_) | Part::Verdict => "shape = box".into(),
        };
        Dot::with_attr_getters(&self.0, &[], &|_, _| String::new(), &shape).to_string()
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(variable) => write!(f, "x{}", variable + 1),
            Self::Wire(literal) => write!(f, "x{} = {}", literal.variable() + 1, literal.value()),
            Self::Clause(index) => write!(f, "clause {}", index + 1),
            Self::Verdict => f.write_str("verdict"),
        }
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fires => "fires",
            Self::Taps => "taps",
            Self::Opens => "opens",
        })
    }
}

//! Values for some or all of a formula's variables.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::literal::{Literal, parse_literal};
use crate::{Error, Result};

/// Values for some or all of a formula's variables.
///
/// As text it is the literals that hold, such as `1 -2 3`, and in JSON an array of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assignment(Vec<Option<bool>>);

impl Assignment {
    /// The assignment to this many variables that sets none of them.
    pub(crate) fn unset(variables: usize) -> Self {
        Self(vec![None; variables])
    }

    /// The assignment that gives the variables these values, in order.
    pub(crate) fn from_values(values: impl IntoIterator<Item = bool>) -> Self {
        Self(values.into_iter().map(Some).collect())
    }

    /// See [`Formula::parse_assignment`](super::Formula::parse_assignment).
    pub(super) fn parse(variables: usize, text: &str) -> Result<Self> {
        const VERDICTS: [&str; 6] = ["s", "SAT", "SATISFIABLE", "OPTIMUM", "FOUND", "UNKNOWN"];
        let (mut words, mut is_from_solver, mut is_outdone) = (Vec::new(), false, false);
        for line in text.trim_start_matches('\u{feff}').lines() {
            let all = line.split(|mark: char| mark == ',' || mark.is_whitespace());
            let mut all = all.filter(|word| !word.is_empty()).peekable();
            match all.peek() {
                None | Some(&"c") => continue,
                // A MaxSAT solver gives the cost of each better model that it finds.
                Some(&"o") => is_outdone = true,
                Some(&"v") if std::mem::take(&mut is_outdone) => words.clear(),
                _ => {}
            }
            for word in all.take_while(|&word| word != "o") {
                if word.starts_with("UNSAT") {
                    return Err(Error::input("the solver found no model: it says unsatisfiable"));
                } else if word == "v" || VERDICTS.contains(&word) {
                    is_from_solver = true;
                } else {
                    words.push(word);
                }
            }
        }
        let is_binary = words.iter().all(|word| word.bytes().all(|bit| b"01".contains(&bit)));
        if is_binary && variables > 1 && words.iter().all(|word| word.len() == variables) {
            words.drain(..words.len().saturating_sub(1));
        }
        let bits = words.concat();
        // With too few digits, `1`, `10` or `1 0` is a literal.
        let may_be_literals = match words[..] {
            [word] => {
                !is_from_solver
                    && !word.starts_with('0')
                    && (word.len() != variables || word == "1")
            }
            _ => {
                let open = words.strip_suffix(&["0"]).unwrap_or(&words);
                let distinct: BTreeSet<_> = open.iter().collect();
                distinct.len() == open.len() && open.iter().all(|word| !word.starts_with('0'))
            }
        };
        if words.is_empty() && is_from_solver && variables > 0 {
            Err(Error::input("the solver's output has no model: give the one with its `v` lines"))
        } else if !is_binary || may_be_literals || (bits == "0" && variables != 1) {
            Self::from_words(variables, words.into_iter())
        } else if bits.len() == variables {
            Ok(Self::from_values(bits.bytes().map(|bit| bit == b'1')))
        } else {
            Err(Error::input(format!(
                "there are {} bits for {variables} variables: if this is a literal, close it with a 0",
                bits.len()
            )))
        }
    }

    /// Reads the literals that `words` name, which a 0 may end.
    pub(super) fn from_words<'a>(
        variables: usize,
        words: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut assignment = Self::unset(variables);
        let mut words = words.peekable();
        while let Some(word) = words.next() {
            let Some(literal) = parse_literal(word)? else {
                if words.peek().is_none() {
                    break;
                }
                return Err(Error::input("the assignment goes on after its closing 0"));
            };
            let variable = literal.variable() + 1;
            if variable > variables {
                let cause = format!("there is no variable {variable}: the formula has {variables}");
                return Err(Error::input(cause));
            }
            if assignment.holds(!literal) {
                return Err(Error::input(format!("variable {variable} is both true and false")));
            }
            assignment.set(literal);
        }
        Ok(assignment)
    }

    /// The value of `variable`, counted from 0, if it has one.
    pub fn value(&self, variable: usize) -> Option<bool> {
        *self.0.get(variable)?
    }

    /// Whether `literal` is true. Neither literal of an unset variable is.
    pub fn holds(&self, literal: Literal) -> bool {
        self.value(literal.variable()) == Some(literal.value())
    }

    /// The literals that hold, in the order of their variables.
    pub fn literals(&self) -> impl Iterator<Item = Literal> {
        (0..self.0.len()).filter_map(|variable| Some(Literal::of(variable, self.0[variable]?)))
    }

    /// Makes `literal` hold.
    pub(crate) fn set(&mut self, literal: Literal) {
        self.0[literal.variable()] = Some(literal.value());
    }

    /// The assignment to this many variables in which those that have no value here are false.
    pub(crate) fn completed(&self, variables: usize) -> Self {
        Self::from_values((0..variables).map(|variable| self.value(variable) == Some(true)))
    }
}

impl Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.literals().map(|literal| literal.to_string()).collect();
        f.write_str(&words.join(" "))
    }
}

impl Serialize for Assignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.literals())
    }
}

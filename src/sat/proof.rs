//! A checker for proofs of unsatisfiability, which shares no code with the solver.
//!
//! A proof adds and deletes clauses. Each added clause must follow by reverse unit propagation:
//! assuming it false and propagating must give a conflict. At the end, propagation alone must give
//! one. varisat's own checker is no substitute, since it also passes a run that found a model.

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use super::{Formula, Literal};
use crate::{Error, Limits, Result};

/// The bytes that open and close a step of binary DRAT.
pub(super) const ADD: u8 = b'a';
const DELETE: u8 = b'd';
pub(super) const END: u8 = 0;

/// A literal as binary DRAT numbers it: twice the DIMACS variable, plus 1 if it is negated.
type Code = usize;

/// A step of a proof that was carried out. It displays as a line of DRAT.
pub(super) struct Step<'a> {
    is_deletion: bool,
    clause: &'a [Code],
}

impl Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_deletion { "d " } else { "" })?;
        for code in self.clause {
            write!(f, "{}{} ", ["", "-"][code % 2], code / 2)?;
        }
        f.write_str("0")
    }
}

/// Fails unless `proof`, in binary DRAT, shows that `formula` is unsatisfiable. `record` sees the
/// steps that do so, of which the last adds the empty clause.
pub(super) fn check(
    formula: &Formula,
    proof: &[u8],
    limits: &Limits,
    record: &mut dyn FnMut(Step) -> Result<()>,
) -> Result<()> {
    let invalid = |cause: &str| Error::check(format!("the proof of unsatisfiability {cause}"));
    let codes = 2 * (formula.variables() + 1);
    let mut checker = Checker::new(codes);
    let encode = |literal: &Literal| 2 * (literal.variable() + 1) + usize::from(!literal.value());
    for clause in formula.clauses() {
        checker.add(as_set(clause.iter().map(encode).collect()));
    }
    let mut done = 0;
    for (index, step) in proof.split_inclusive(|&byte| byte == END).enumerate() {
        if checker.refuted {
            break;
        }
        if index % 256 == 0 {
            limits.check()?;
            limits.report("bytes of proof", done, Some(proof.len() as u64));
        }
        done += step.len() as u64;
        let [kind @ (ADD | DELETE), body @ .., END] = step else {
            return Err(invalid("is malformed"));
        };
        let clause = decode(body, codes).ok_or_else(|| invalid("names an unknown variable"))?;
        if *kind == DELETE {
            if checker.delete(&clause) {
                record(Step { is_deletion: true, clause: &clause })?;
            }
        } else if checker.implies(&clause) {
            record(Step { is_deletion: false, clause: &clause })?;
            checker.add(clause);
        } else {
            return Err(invalid(&format!("does not follow at step {}", index + 1)));
        }
    }
    if !checker.refuted {
        return Err(invalid("ends without a contradiction"));
    }
    record(Step { is_deletion: false, clause: &[] })
}

/// Reads numbers of seven bits a byte, lowest first.
fn decode(bytes: &[u8], codes: usize) -> Option<Vec<Code>> {
    let numbers = bytes.split_inclusive(|byte| byte & 0x80 == 0).map(|number| {
        let code = number.iter().rfold(0, |high: Code, &low| high << 7 | Code::from(low & 0x7f));
        (2..codes).contains(&code).then_some(code)
    });
    numbers.collect::<Option<_>>().map(as_set)
}

fn as_set(mut clause: Vec<Code>) -> Vec<Code> {
    clause.sort_unstable();
    clause.dedup();
    clause
}

/// Unit propagation with two watched literals.
#[derive(Default)]
struct Checker {
    /// Each clause is watched by its first two literals. A deleted clause is left empty.
    clauses: Vec<Vec<Code>>,
    copies: FxHashMap<Vec<Code>, Vec<usize>>,
    watchers: Vec<Vec<usize>>,
    is_true: Vec<bool>,
    trail: Vec<Code>,
    refuted: bool,
}

impl Checker {
    fn new(codes: usize) -> Self {
        Self { watchers: vec![Vec::new(); codes], is_true: vec![false; codes], ..Self::default() }
    }

    fn add(&mut self, clause: Vec<Code>) {
        let open: Vec<_> = clause.iter().copied().filter(|code| !self.is_true[code ^ 1]).collect();
        if let [first, second, ..] = open[..] {
            let index = self.clauses.len();
            self.watchers[first].push(index);
            self.watchers[second].push(index);
            self.copies.entry(clause).or_default().push(index);
            self.clauses.push(open);
        } else {
            self.refuted |= open.is_empty() || self.conflicts(open);
        }
    }

    /// Says whether it did. Deleting only saves time: a clause that is kept still follows from the
    /// formula. One that holds is kept, since checkers differ on deleting the reason for a literal.
    fn delete(&mut self, clause: &[Code]) -> bool {
        let holds = clause.iter().any(|&code| self.is_true[code]);
        let Some(copies) = self.copies.get_mut(clause).filter(|_| !holds) else { return false };
        if let Some(index) = copies.pop() {
            self.clauses[index] = Vec::new();
        }
        if copies.is_empty() {
            self.copies.remove(clause);
        }
        true
    }

    fn implies(&mut self, clause: &[Code]) -> bool {
        let known = self.trail.len();
        let implied = self.conflicts(clause.iter().map(|code| code ^ 1));
        for code in self.trail.drain(known..) {
            self.is_true[code] = false;
        }
        implied
    }

    /// Makes `assumed` true and propagates. Says whether that gave a conflict.
    fn conflicts(&mut self, assumed: impl IntoIterator<Item = Code>) -> bool {
        let mut next = self.trail.len();
        if !assumed.into_iter().all(|code| self.assign(code)) {
            return true;
        }
        while let Some(&code) = self.trail.get(next) {
            next += 1;
            let falsified = code ^ 1;
            let mut watchers = std::mem::take(&mut self.watchers[falsified]);
            let mut conflict = false;
            watchers.retain(|&index| conflict || self.visit(index, falsified, &mut conflict));
            self.watchers[falsified] = watchers;
            if conflict {
                return true;
            }
        }
        false
    }

    /// Looks at a clause whose watched literal became false. Says whether that one still watches.
    fn visit(&mut self, index: usize, falsified: Code, conflict: &mut bool) -> bool {
        let [other, watched, rest @ ..] = &mut self.clauses[index][..] else { return false };
        if *other == falsified {
            std::mem::swap(other, watched);
        }
        let other = *other;
        if self.is_true[other] {
            return true;
        }
        if let Some(open) = rest.iter_mut().find(|code| !self.is_true[**code ^ 1]) {
            std::mem::swap(watched, open);
            self.watchers[*watched].push(index);
            return false;
        }
        *conflict = !self.assign(other);
        true
    }

    /// Makes a literal true, unless it is false.
    fn assign(&mut self, code: Code) -> bool {
        if !self.is_true[code] && !self.is_true[code ^ 1] {
            self.is_true[code] = true;
            self.trail.push(code);
        }
        self.is_true[code]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn only_a_whole_and_valid_proof_passes() {
        let formula = Formula::new(2, [[1, 2], [1, -2], [-1, 2], [-1, -2]]).unwrap();
        let check = |proof: &[u8]| check(&formula, proof, &Limits::default(), &mut |_| Ok(()));
        assert_eq!(check(b"a\x02\0"), Ok(()));
        for (proof, cause) in [
            (&b""[..], "ends without a contradiction"),
            (b"a\0", "does not follow at step 1"),
            (b"d\x02\x04\0a\x02\0", "does not follow at step 2"),
            (b"a\x06\0", "names an unknown variable"),
            (b"a\x02", "is malformed"),
        ] {
            assert!(check(proof).unwrap_err().to_string().ends_with(cause), "{cause}");
        }
    }

    #[test]
    fn a_clause_that_passes_holds_in_every_model() {
        let mut passed = 0;
        for index in 0..100 {
            let (formula, model) = Formula::planted(7, 25, 3, Seed(index)).unwrap();
            let code = |literal: Literal| 2 * literal.variable() + 3 - usize::from(literal.value());
            let mut checker = Checker::new(16);
            for clause in formula.clauses() {
                checker.add(as_set(clause.iter().copied().map(code).collect()));
            }
            let mut rng = Seed(index).rng();
            for _ in 0..100 {
                let clause = as_set((0..1 + rng.below(3)).map(|_| 2 + rng.below(14)).collect());
                if checker.implies(&clause) {
                    assert!(model.literals().any(|literal| clause.contains(&code(literal))));
                    checker.add(clause);
                    passed += 1;
                }
            }
            assert!(!checker.refuted);
        }
        assert!(passed > 1000, "{passed}");
    }
}

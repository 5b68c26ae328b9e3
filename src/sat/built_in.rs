//! All use of the varisat crate.
//!
//! varisat has no limits of its own, but it stops when writing its proof fails. So the writer that
//! takes the proof also watches the limits, and counts the solver's effort.

use std::io::{self, Write};
use std::time::Instant;

use varisat::{ExtendFormula, Lit, ProofFormat};

use super::{Assignment, Formula, Literal, Refutation, Solution, proof};
use crate::{Error, Limits, Result, Stop};

pub(super) fn solve(formula: &Formula, limits: &Limits) -> Result<Solution> {
    let mut log = ProofLog { bytes: Vec::new(), lemmas: 0, stop: None, limits };
    let started = Instant::now();
    let answer = run(formula, &mut log);
    let time = started.elapsed();
    if let Some(stop) = log.stop {
        return Err(stop.into());
    }
    let model = answer.map_err(|error| Error::check(format!("varisat failed: {error}")))?;
    let refutation = model.is_none().then(|| Refutation::checked(formula, log.bytes, limits));
    Ok(Solution { model, time, lemmas: Some(log.lemmas), refutation: refutation.transpose()? })
}

fn run(
    formula: &Formula,
    log: &mut ProofLog<'_>,
) -> Result<Option<Assignment>, varisat::solver::SolverError> {
    let mut solver = varisat::Solver::new();
    // This panics if it comes after a clause.
    solver.write_proof(log, ProofFormat::BinaryDrat);
    let convert = |literal: &Literal| Lit::from_index(literal.variable(), literal.value());
    for clause in formula.clauses() {
        solver.add_clause(&clause.iter().map(convert).collect::<Vec<_>>());
    }
    solver.solve()?;
    Ok(solver.model().map(|literals| {
        let mut model = Assignment::unset(formula.variables());
        for literal in literals {
            model.set(Literal::of(literal.index(), literal.is_positive()));
        }
        // The model leaves out variables that no clause uses.
        model.completed(formula.variables())
    }))
}

/// A proof in binary DRAT, as it is written.
struct ProofLog<'a> {
    bytes: Vec<u8>,
    lemmas: u64,
    stop: Option<Stop>,
    limits: &'a Limits,
}

impl Write for ProofLog<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let full = self.bytes.len() + bytes.len() > self.limits.memory();
        self.stop = self.stop.or(self.limits.check().err()).or(full.then_some(Stop::MemoryLimit));
        self.stop = self.stop.or(self.limits.afford(1).err());
        if let Some(stop) = self.stop {
            return Err(io::Error::other(stop.to_string()));
        }
        let known = self.lemmas;
        for &byte in bytes {
            let starts_step = self.bytes.last().is_none_or(|&last| last == proof::END);
            self.lemmas += u64::from(starts_step && byte == proof::ADD);
            self.bytes.push(byte);
        }
        self.limits.spend(self.lemmas - known);
        self.limits.report("lemmas", self.lemmas, None);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

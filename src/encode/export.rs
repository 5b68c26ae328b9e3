//! A board's formula written as DIMACS, with no more than one round of it in memory.

use std::io::Write;

use indicatif::DecimalBytes;
use serde::Serialize;

use super::Problem;
use super::gates::Number;
use crate::{Error, Limits, Result};

/// About what a clause of a large formula takes as text.
const CLAUSE_BYTES: u128 = 30;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct FormulaSize {
    pub(crate) variables: u64,
    pub(crate) clauses: u64,
}

impl Problem<'_> {
    /// Fails, saying what size to expect, if the formula could be past `max_clauses`.
    pub(crate) fn require_at_most(&self, max_clauses: u64) -> Result<()> {
        let most = self.most_clauses();
        if most <= max_clauses.into() {
            return Ok(());
        }
        let bytes = DecimalBytes(u64::try_from(most * CLAUSE_BYTES).unwrap_or(u64::MAX));
        let need = self.need();
        Err(Error::input(format!("{need}, or about {bytes}, past --max-clauses {max_clauses}")))
    }

    /// Writes the comments and the header, for which it must count the whole formula.
    pub(crate) fn write_head(&self, out: &mut dyn Write, limits: &Limits) -> Result<FormulaSize> {
        write!(out, "{self}")?;
        let mut clauses = 0;
        let mut count = |_: &[Number]| {
            clauses += 1;
            Ok(())
        };
        let variables = self.encode(&mut count, &mut |it| Ok(write!(out, "{it}")?), limits)?;
        writeln!(out, "p cnf {variables} {clauses}")?;
        Ok(FormulaSize { variables, clauses })
    }

    pub(crate) fn write_clauses(&self, out: &mut dyn Write, limits: &Limits) -> Result<()> {
        let (mut line, mut digits) = (Vec::new(), itoa::Buffer::new());
        let mut write = |clause: &[Number]| {
            line.clear();
            for &literal in clause {
                line.extend(digits.format(literal).bytes().chain([b' ']));
            }
            line.extend(b"0\n");
            Ok(out.write_all(&line)?)
        };
        self.encode(&mut write, &mut |_| Ok(()), limits).map(drop)
    }
}

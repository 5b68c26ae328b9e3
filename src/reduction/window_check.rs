//! The window check: do large boards show anything, close up, that the boards of family F do not?

use serde::Serialize;

use super::family::{explore_board, family_f};
use super::play::Play;
use super::window::{Collector, Windows};
use super::{Goal, Reduction};
use crate::sat::{Formula, Literal};
use crate::{Error, Limits, Result, Seed, parallel};

/// The formulas of F that are explored between two looks at what is still missing.
const BATCH: usize = 32;

/// The large random boards of a window check.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WindowCheck {
    pub(crate) boards: usize,
    pub(crate) variables: usize,
    pub(crate) clauses: usize,
    pub(crate) goal: Goal,
    pub(crate) seed: Seed,
}

/// What a window check that passed covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct WindowReport {
    pub(crate) large_boards: usize,
    /// Different windows on the large boards, but for the skyline, all of which F has.
    pub(crate) large_windows: usize,
    /// The formulas of F that it took to meet them all.
    pub(crate) small_boards: usize,
    /// Scripts read this field. Windows must match cell for cell, so it is 0.
    pub(crate) renamed_windows: usize,
}

impl WindowCheck {
    /// Collects the windows of the large boards, then explores F in a random order until it has met
    /// each of them. Fails if F ends first.
    pub(crate) fn run(self, limits: &Limits) -> Result<WindowReport> {
        let mut formulas: Vec<_> = family_f().collect();
        self.seed.named("order").rng().shuffle(&mut formulas);
        self.run_against(&formulas, limits)
    }

    fn run_against(self, formulas: &[Formula], limits: &Limits) -> Result<WindowReport> {
        let mut large = Windows::default();
        for first in (0..self.boards).step_by(BATCH) {
            limits.report("large boards", first as u64, Some(self.boards as u64));
            let batch = first..self.boards.min(first + BATCH);
            add_all(
                &mut large,
                parallel::map(batch, |index| self.play_large_board(index, limits)),
            )?;
        }
        large.retain(|window| !window.is_skyline());
        let (mut small, mut small_boards) = (Windows::default(), 0);
        let (all, mut missing) = (large.len(), large);
        let mut batches = formulas.chunks(BATCH);
        while let Some(example) = missing.iter().min() {
            let lack = format!(
                "{small_boards} formulas of F lack {} of the {all} windows of large boards, such as \
                 {example}",
                missing.len()
            );
            let Some(batch) = batches.next() else { return Err(Error::check(lack)) };
            limits.check().map_err(|stop| Error::limit(format!("{stop}; so far {lack}")))?;
            limits.report("windows", (all - missing.len()) as u64, Some(all as u64));
            add_all(&mut small, parallel::map(batch, |formula| self.explore_small_board(formula)))?;
            small_boards += batch.len();
            missing.retain(|window| !small.contains(window));
        }
        Ok(WindowReport {
            large_boards: self.boards,
            large_windows: all,
            small_boards,
            renamed_windows: 0,
        })
    }

    /// Plays one random formula's board to the end, in a random order. Every other play is a model,
    /// so that the verdict wire runs all the way; the rest are a model with one value changed.
    fn play_large_board(self, index: usize, limits: &Limits) -> Result<Windows> {
        let mut rng = self.seed.child(index as u64).rng();
        let width = 1 + rng.below(self.variables.min(5));
        let (planted, model) = Formula::planted(self.variables, self.clauses, width, rng.seed())?;
        // Some clauses get one more literal, which may be the opposite of one that they have.
        let clauses = planted.clauses().map(|clause| -> Vec<_> {
            let extra = Literal::of(rng.below(self.variables), rng.below(2) == 1);
            let extra = (rng.below(4) == 0).then_some(&extra);
            clause.iter().chain(extra).map(|literal| literal.number()).collect()
        });
        let reduction = Reduction::new(&Formula::new(self.variables, clauses)?, self.goal)?;
        let mut literals: Vec<_> = model.literals().collect();
        if index % 2 == 1 {
            let changed = &mut literals[rng.below(self.variables)];
            *changed = !*changed;
        }
        rng.shuffle(&mut literals);
        let mut collector = Collector::new(reduction.size());
        let play_all = || -> Result<()> {
            let mut play = Play::start(&reduction, &reduction.board_within(&limits.silent())?)?;
            for literal in literals {
                limits.check()?;
                play.check_legal_swaps()?;
                collector.set(&mut play, literal)?;
            }
            Ok(play.check_legal_swaps()?)
        };
        play_all().map_err(|error| error.at(format_args!("large board {index}")))?;
        Ok(collector.windows)
    }

    fn explore_small_board(self, formula: &Formula) -> Result<Windows> {
        let reduction = Reduction::new(formula, self.goal)?;
        let mut collector = Collector::new(reduction.size());
        explore_board(&reduction, |play, literal| collector.set(play, literal))?;
        Ok(collector.windows)
    }
}

fn add_all(all: &mut Windows, parts: Vec<Result<Windows>>) -> Result<()> {
    for part in parts {
        all.extend(part?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_family_that_is_too_poor_fails_the_check() {
        let check =
            WindowCheck { boards: 1, variables: 3, clauses: 2, goal: Goal::Satisfy, seed: Seed(0) };
        let poor = [Formula::new(1, [[1]]).unwrap()];
        let error = check.run_against(&poor, &Limits::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Check);
        assert!(error.to_string().starts_with("1 formulas of F lack"), "{error}");
    }
}

//! What each construction's proof supplies, and the two checks that are made of it.

use super::cases::{Case, ProofReport};
use super::script::{Parts, Script};
use super::table::Table;
use crate::reduction::circuit::Part;
use crate::reduction::layout::Strip;
use crate::reduction::{Goal, Reduction};
use crate::rules::{Crush, Score};
use crate::sat::{Formula, Literal};
use crate::{Error, Result, Seed};

/// The counts of variables and of clauses, and the gaps, at which the premises are checked.
const VARIABLES: [usize; 5] = [1, 2, 3, 4, 41];
const CLAUSES: [usize; 5] = [1, 2, 3, 4, 300];
const GAPS: [Score; 3] = [Score(0), Score(1), Score(1000)];

/// Changes a strip of a part. Tests pass one that does harm, to show that the checks can fail.
pub(super) type Damage<'a> = &'a (dyn Fn(Part, &mut Strip) + Sync);

pub(super) trait Induction: Sync {
    fn crush(&self) -> Crush;

    /// The board that the manual gives for the reduction's formula, goal and gap.
    fn table(&self, reduction: &Reduction) -> Table;

    /// Fails with a part whose strips lack the candies that the script needs.
    fn script<'a>(&self, of: &'a Reduction, parts: &Parts) -> Result<Box<dyn Script + 'a>, Part>;

    /// Checks the bounds that the written argument takes from the table and the script.
    fn check_premises(&self, of: &Reduction, table: &Table, script: &dyn Script) -> Result<()>;

    fn cases(&self, goal: Goal) -> Vec<Case>;
}

impl dyn Induction {
    /// Compares the layout with the table, and checks the premises, on boards of many sizes.
    pub(super) fn check_sizes(&self, goal: Goal, damage: Damage) -> Result<()> {
        let gaps = GAPS.into_iter().filter(|gap| goal == Goal::Satisfy || gap.0 == 0);
        for (gap, n) in gaps.flat_map(|gap| VARIABLES.map(|n| (gap, n))) {
            for m in CLAUSES {
                let reduction = Reduction::under(&mixed(n, m)?, goal, self.crush())?;
                (self.check_size(&reduction.with_gap(gap)?, damage))
                    .map_err(|error| error.at(format!("{n} variables, {m} clauses, gap {gap}")))?;
            }
        }
        Ok(())
    }

    fn check_size(&self, reduction: &Reduction, damage: Damage) -> Result<()> {
        let (table, parts) = (self.table(reduction), parts(reduction, damage));
        table.compare(reduction, parts.iter().flat_map(|(_, strips)| strips.iter().cloned()))?;
        self.check_premises(reduction, &table, &*self.script(reduction, &parts).map_err(no_script)?)
    }

    /// Plays a case on its reduction's board.
    pub(super) fn play(
        &self,
        case: &Case,
        mut reduction: Reduction,
        damage: Damage,
    ) -> Result<ProofReport> {
        let parts = parts(&reduction, damage);
        // No column can then run so low that a swap is illegal for lack of a candy.
        let mut written = vec![0; reduction.size().columns];
        for strip in parts.iter().flat_map(|(_, strips)| strips) {
            written[strip.column] += strip.candies.bytes().filter(|&symbol| symbol != b'.').count();
        }
        reduction.layout.raise(written.into_iter().max().unwrap_or(0));
        let script = self.script(&reduction, &parts).map_err(no_script)?;
        case.play(&reduction, &*script, parts.into_iter().flat_map(|(_, strips)| strips))
    }
}

pub(super) fn parts(reduction: &Reduction, damage: Damage) -> Parts {
    let build = |(part, linked): (Part, Vec<usize>)| {
        let mut strips = reduction.layout.strips(part, &linked);
        strips.iter_mut().for_each(|strip| damage(part, strip));
        (part, strips)
    };
    reduction.circuit.parts().map(build).collect()
}

fn no_script(part: Part) -> Error {
    Error::check(format!("the strips of {part} have no script"))
}

/// A formula whose clauses have from none to three literals.
fn mixed(variables: usize, clauses: usize) -> Result<Formula> {
    let mut rng = Seed((variables * clauses) as u64).rng();
    let mut literal = || Literal::of(rng.below(variables), rng.below(2) == 1).number();
    let clause = |place: usize| (0..3 - place % 4).map(|_| literal()).collect::<Vec<_>>();
    Formula::new(variables, (0..clauses).map(clause))
}

//! A reduction's board file, which carries its own formula.

use std::fmt::Display;
use std::str::FromStr;

use super::{BoardSize, Goal, Reduction};
use crate::board::BoardFile;
use crate::rules::{Choice, Crush, Score};
use crate::sat::{Formula, WeightedFormula};
use crate::{Error, Limits, Result};

const GOALS: [(Goal, &str); 2] = [(Goal::Satisfy, "satisfy"), (Goal::MaxSat, "max-sat")];

impl Reduction {
    /// Builds the board, under the metadata `swaps`, `target`, `lemon`, `goal` and `formula`, and
    /// `weights`, `crush` or `gap` where they are needed.
    pub fn board_file(&self) -> BoardFile {
        self.describe(BoardFile::new(self.board()))
    }

    pub(crate) fn board_file_within(&self, limits: &Limits) -> Result<BoardFile> {
        Ok(self.describe(BoardFile::new(self.board_within(limits)?)))
    }

    fn describe(&self, mut file: BoardFile) -> BoardFile {
        file.set_metadata("swaps", self.swaps());
        file.set_metadata("target", self.target());
        if let Some(cell) = self.lemon_square() {
            file.set_metadata("lemon", cell);
        }
        if let Some((_, name)) = GOALS.iter().find(|(goal, _)| *goal == self.goal()) {
            file.set_metadata("goal", name);
        }
        if self.gap().0 > 0 {
            file.set_metadata("gap", self.gap());
        }
        if self.crush() != Crush::Together {
            file.set_vital_metadata("crush", self.crush());
        }
        let formula = self.weighted.as_ref().map_or(self.formula(), WeightedFormula::formula);
        file.set_metadata("formula", formula.to_one_line());
        if let Some(weighted) = &self.weighted {
            file.set_vital_metadata("weights", weighted.weights_to_line());
        }
        file
    }

    /// The reduction that made `file`, or `None` if the file carries no formula. Fails unless every
    /// cell and the other metadata are what that formula gives.
    pub fn from_board_file(file: &BoardFile) -> Result<Option<Self>> {
        let text = file.metadata::<String>("formula")?;
        let Some(text) = text.filter(|text| text.starts_with("p cnf")) else { return Ok(None) };
        let formula = Formula::from_one_line(&text).map_err(|error| error.at("`# formula:`"))?;
        let name = file.metadata::<String>("goal")?.unwrap_or_default();
        let Some(&(goal, _)) = GOALS.iter().find(|(_, known)| *known == name) else {
            return Err(Error::input("expected the line `# goal: satisfy` or `# goal: max-sat`"));
        };
        let found = file.board.size();
        let weighted =
            read_weights(file, &formula, goal).map_err(|error| error.at("`# weights:`"))?;
        let require_size = |size: BoardSize| {
            let cause =
                || Error::input(format!("the board is {found}, but its formula gives {size}"));
            (found == size).then_some(()).ok_or_else(cause)
        };
        let gap: Score = file.metadata("gap")?.unwrap_or_default();
        let reduction = match (weighted, Crush::stated_by(file)?.unwrap_or_default()) {
            (Some(weighted), Crush::Together) => {
                require_size(BoardSize::of_weighted(&weighted)?)?;
                Self::weighted(&weighted)?
            }
            (None, Crush::Together) if gap.0 == 0 => {
                require_size(BoardSize::of(&formula, goal))?;
                Self::new(&formula, goal)?
            }
            (_, crush) => Self::within(&formula, goal, crush, gap, u64::MAX)?,
        };
        require_size(reduction.size())?;
        require_metadata(file, "swaps", reduction.swaps())?;
        require_metadata(file, "target", reduction.target())?;
        if let Some(cell) = reduction.lemon_square() {
            require_metadata(file, "lemon", cell)?;
        }
        file.board.require_plain()?;
        match reduction.first_difference(&file.board)? {
            None => Ok(Some(reduction)),
            Some(cell) => Err(Error::input(format!(
                "cell {cell} is not what the board's formula gives: it was played or edited"
            ))),
        }
    }
}

fn read_weights(
    file: &BoardFile,
    formula: &Formula,
    goal: Goal,
) -> Result<Option<WeightedFormula>> {
    let Some(line) = file.metadata::<String>("weights")? else { return Ok(None) };
    if goal != Goal::MaxSat {
        return Err(Error::input("only a board with `# goal: max-sat` has weights"));
    }
    WeightedFormula::with_weights_line(formula.clone(), &line).map(Some)
}

fn require_metadata<T>(file: &BoardFile, key: &str, expected: T) -> Result<()>
where
    T: FromStr + Display + PartialEq,
{
    match file.metadata::<T>(key)? {
        Some(found) if found != expected => Err(Error::input(format!(
            "the line `# {key}:` says {found}, but the board's formula gives {expected}"
        ))),
        _ => Ok(()),
    }
}

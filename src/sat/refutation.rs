//! A refuted formula with its proof, and the folder in which another checker finds them.

use std::fmt::{self, Debug, Display};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Formula, proof};
use crate::{Error, Limits, Result, files};

/// How the comments of every exported formula begin.
pub(crate) const FIRST_COMMENT: &str = "c Satisfiable exactly if";

/// A formula, and a proof in binary DRAT that it is unsatisfiable, which has been checked.
#[derive(Clone)]
pub(crate) struct Refutation {
    formula: Formula,
    proof: Vec<u8>,
}

impl Refutation {
    pub(super) fn checked(formula: &Formula, proof: Vec<u8>, limits: &Limits) -> Result<Self> {
        proof::check(formula, &proof, limits, &mut |_| Ok(()))?;
        let mut formula = formula.clone();
        // The checker `rate` fails on an empty clause that follows a unit.
        formula.clauses.sort_by_key(|clause| !clause.is_empty());
        Ok(Self { formula, proof })
    }
}

impl Debug for Refutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refutation").finish_non_exhaustive()
    }
}

/// Where `--proof` puts its two files.
pub(crate) struct ProofFolder {
    folder: PathBuf,
    formula: PathBuf,
    proof: PathBuf,
}

impl ProofFolder {
    pub(crate) fn at(folder: &Path) -> Self {
        let (formula, proof) = (folder.join("formula.cnf"), folder.join("proof.drat"));
        Self { folder: folder.into(), formula, proof }
    }

    pub(crate) fn require_apart(&self, inputs: &[Option<&Path>]) -> Result<()> {
        files::require_apart(&[Some(&self.formula), Some(&self.proof)], inputs)
    }

    /// Makes the folder, and removes an earlier run's proof, which would pass for this one's. Fails
    /// if files of these names are someone else's.
    pub(crate) fn prepare(&self) -> Result<()> {
        if files::is_standard_stream(&self.folder) {
            return Err(Error::input("--proof writes two files: name a folder"));
        }
        let mut start = [0; FIRST_COMMENT.len()];
        let is_own = self.formula.is_file()
            && File::open(&self.formula).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == FIRST_COMMENT.as_bytes();
        let existing = [&self.formula, &self.proof].into_iter().find(|path| path.exists());
        if let (false, Some(path)) = (is_own, existing) {
            return Err(Error::input("--proof did not write it: name another folder").in_file(path));
        }
        let made = fs::create_dir_all(&self.folder);
        made.and_then(|()| if self.proof.exists() { fs::remove_file(&self.proof) } else { Ok(()) })
            .map_err(|error| Error::from(error).in_file(&self.folder))
    }

    /// Writes the formula under `comments`, and the proof as text, once the folder is prepared.
    pub(crate) fn save(&self, refutation: &Refutation, comments: &dyn Display) -> Result<()> {
        let Refutation { formula, proof } = refutation;
        files::write(&self.formula, |out| Ok(write!(out, "{comments}{formula}")?))?;
        files::write(&self.proof, |out| {
            proof::check(formula, proof, Limits::none(), &mut |step| Ok(writeln!(out, "{step}")?))
        })
    }

    /// What to tell a user who finds no proof there.
    pub(crate) fn warning(&self) -> Option<String> {
        let proof = self.proof.display();
        (!self.proof.exists())
            .then(|| format!("warning: nothing was refuted, so {proof} is absent"))
    }
}

//! A refuted formula with its proof, and the folder in which another checker finds them.

use std::fmt::{self, Debug, Display};
use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use super::{Formula, proof};
use crate::{Error, Limits, Result, files};

/// A formula, and a proof in binary DRAT that it is unsatisfiable, which has been checked.
#[derive(Clone)]
pub(crate) struct Refutation {
    formula: Formula,
    proof: Vec<u8>,
}

impl Refutation {
    pub(super) fn checked(formula: &Formula, proof: Vec<u8>, limits: &Limits) -> Result<Self> {
        proof::check(formula, &proof, limits, &mut |_| Ok(()))?;
        Ok(Self { formula: formula.clone(), proof })
    }
}

impl Debug for Refutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refutation").finish_non_exhaustive()
    }
}

/// Where `--proof` puts its two files. A proof there is always of the formula beside it.
pub(crate) struct ProofFolder {
    formula: PathBuf,
    proof: PathBuf,
}

impl ProofFolder {
    /// Makes the folder. Fails if one of its files is among the command's `inputs`.
    pub(crate) fn create(folder: &Path, inputs: &[Option<&Path>]) -> Result<Self> {
        if files::is_standard_stream(folder) {
            return Err(Error::input("--proof writes two files: name a folder"));
        }
        fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
        let (formula, proof) = (folder.join("formula.cnf"), folder.join("proof.drat"));
        files::require_apart(&[Some(&formula), Some(&proof)], inputs)?;
        Ok(Self { formula, proof })
    }

    /// Writes the formula under `comments`, and the proof as text.
    pub(crate) fn save(&self, refutation: &Refutation, comments: &dyn Display) -> Result<()> {
        let Refutation { formula, proof } = refutation;
        self.remove_proof()?;
        files::write(&self.formula, |out| Ok(write!(out, "{comments}{formula}")?))?;
        files::write(&self.proof, |out| {
            proof::check(formula, proof, Limits::none(), &mut |step| Ok(writeln!(out, "{step}")?))
        })
    }

    /// Removes an earlier run's proof, which would pass for this one's.
    pub(crate) fn remove_proof(&self) -> Result<()> {
        match fs::remove_file(&self.proof) {
            Err(error) if error.kind() != NotFound => Err(Error::from(error).in_file(&self.proof)),
            _ => Ok(()),
        }
    }

    /// What to tell a user who finds no proof there.
    pub(crate) fn warning(&self) -> Option<String> {
        let proof = self.proof.display();
        (!self.proof.exists())
            .then(|| format!("warning: nothing was refuted, so {proof} is absent"))
    }
}

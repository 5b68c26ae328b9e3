//! Telling CNF from WCNF.
//!
//! WCNF has had no header since 2022, and then `1 -2 0` is a clause in either format: of two
//! literals, or of a weight and one literal. So a file that does not say which it is gets refused.

use std::path::Path;

use crate::{Error, Result};

/// How the names of formulas' files end, in lower case.
#[rustfmt::skip]
pub const FILE_ENDINGS: &[&str] = &[
    ".cnf", ".cnf.gz", ".cnf.xz", ".cnf.bz2", ".cnf.lzma", ".cnf.zst",
    ".wcnf", ".wcnf.gz", ".wcnf.xz", ".wcnf.bz2", ".wcnf.lzma", ".wcnf.zst",
    ".dimacs", ".dimacs.gz", ".dimacs.xz", ".dimacs.bz2", ".dimacs.lzma", ".dimacs.zst",
];

/// Whether each clause of a file starts with a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Cnf,
    Wcnf,
}

impl Format {
    /// The format that a file's name states.
    pub(super) fn of_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let ending = FILE_ENDINGS.iter().find(|&ending| name.ends_with(ending))?;
        Some(if ending.starts_with(".wcnf") { Self::Wcnf } else { Self::Cnf })
    }

    /// The format of `text`, from its header, its hard clauses or what the user has `stated`.
    pub(super) fn of_text(text: &str, stated: Option<Self>) -> Result<Self> {
        let Some((line, first)) = content_lines(text).next() else { return Ok(Self::Cnf) };
        let has_header = first.starts_with('p');
        let cause = match (has_header, stated) {
            (true, _) if words(first).nth(1) == Some("wcnf") => return Ok(Self::Wcnf),
            (true, Some(Self::Wcnf)) if words(first).nth(1) == Some("cnf") && may_weigh(text) => {
                "the header says CNF, but the file's name or --format says WCNF, and each clause \
                 may start with a weight: correct the header, or pass --format cnf"
            }
            (true, _) => return Ok(Self::Cnf),
            (false, _) if clause_words(text).any(|word| word == "h") => return Ok(Self::Wcnf),
            (false, Some(format)) => return Ok(format),
            (false, None) if may_weigh(text) => {
                "expected the header, as each clause may start with a weight or a literal: \
                 add one, or pass --format wcnf, or --format cnf --relaxed"
            }
            (false, None) => return Ok(Self::Cnf),
        };
        Err(Error::input(format!("line {line}: {cause}")))
    }
}

/// Whether every clause starts with a number that could be its weight.
fn may_weigh(text: &str) -> bool {
    let mut starts_clause = true;
    clause_words(text).all(|word| {
        let fits = !starts_clause || word.parse::<u64>().is_ok();
        starts_clause = !starts_clause && word == "0";
        fits
    })
}

/// The words after any header, up to SATLIB's closing `%`.
fn clause_words(text: &str) -> impl Iterator<Item = &str> {
    let lines = content_lines(text).map(|(_, line)| line).skip_while(|line| line.starts_with('p'));
    lines.flat_map(words).take_while(|&word| word != "%")
}

/// The lines that are neither blank nor comments, with their numbers.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Old Macs end lines with a bare CR.
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim_start);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('c'))
}

/// The words of a line, up to any comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|&word| word != "c")
}

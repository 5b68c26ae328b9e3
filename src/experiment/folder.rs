//! The files of an experiment's results.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::design::Design;
use super::manifest::Manifest;
use super::nearest::NearestTable;
use super::shard::Shard;
use super::summary::Summary;
use super::{chart, playtest, rows};
use crate::{Error, Result, console, files};

pub(super) const MANIFEST_ENDING: &str = "-manifest.json";

/// Where one experiment's files are.
pub(super) struct Folder {
    pub(super) rows: PathBuf,
    pub(super) manifest: PathBuf,
    summary: PathBuf,
    nearest: PathBuf,
    differences: PathBuf,
    plot: PathBuf,
    /// One for each of [`playtest::FILES`]. Beside other rows, such files are the user's own.
    playtest: Vec<PathBuf>,
    is_playtest: bool,
    lock: PathBuf,
}

/// What a run or a merge wrote.
#[derive(Debug, Serialize)]
pub(crate) struct Report {
    experiment: String,
    shard: Shard,
    trials: u64,
    rows: u64,
    files: Vec<String>,
    #[serde(skip)]
    findings: Option<NearestTable>,
}

impl Folder {
    pub(super) fn new(folder: &Path, design: &Design) -> Self {
        let experiment = &design.experiment;
        let path = |ending: &str| folder.join(format!("{experiment}{ending}"));
        let [rows, manifest, summary, nearest, differences, plot] =
            [".csv", MANIFEST_ENDING, "-summary.csv", "-nearest.csv", "-differences.csv", ".svg"]
                .map(path);
        let playtest = playtest::FILES.iter().map(|(ending, _)| path(ending)).collect();
        let is_playtest = design.playtest.is_some();
        let lock = folder.join(format!(".{experiment}.lock"));
        Self { rows, manifest, summary, nearest, differences, plot, playtest, is_playtest, lock }
    }

    /// The files that describe the rows, both those to come and any that they replace.
    fn descriptions(&self) -> impl Iterator<Item = &PathBuf> {
        let usual = [&self.manifest, &self.summary, &self.nearest, &self.differences, &self.plot];
        let has_playtest = self.is_playtest
            || Manifest::read(&self.manifest).is_ok_and(|it| it.design.playtest.is_some());
        usual.into_iter().chain(self.playtest.iter().filter(move |_| has_playtest))
    }

    /// Keeps other runs and merges out until the file is closed. It is a file of its own, because
    /// on Windows and SMB a lock also bars reading. It is never removed: two runs could then each
    /// lock a file of that name.
    pub(super) fn lock(&self) -> Result<File> {
        if let Some(folder) = self.rows.parent() {
            fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
        }
        let file =
            files::lock(&self.lock).map_err(|error| Error::from(error).in_file(&self.lock))?;
        let cause = "another run is writing this file; each shard needs a folder of its own";
        file.ok_or_else(|| Error::input(cause).in_file(&self.rows))
    }

    /// Fails, giving `advice`, if any of the files holds something.
    pub(super) fn require_vacant(&self, advice: &str) -> Result<()> {
        let mut paths = [&self.rows].into_iter().chain(self.descriptions());
        match paths.find(|path| fs::metadata(path).is_ok_and(|it| it.len() > 0)) {
            Some(path) => Err(Error::input(format!("already exists: {advice}")).in_file(path)),
            None => Ok(()),
        }
    }

    /// Removes all that describes the rows, which are about to change.
    pub(super) fn forget(&self) -> Result<()> {
        for path in self.descriptions() {
            match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::from(error).in_file(path));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks and fingerprints the rows. For a whole run, then writes the summary and plot.
    pub(super) fn finish(&self, mut manifest: Manifest) -> Result<Report> {
        let shard = manifest.shard;
        let fingerprint =
            rows::fingerprint(&self.rows, &manifest.design, shard, manifest.finished)?;
        manifest.finished = Some(fingerprint);
        manifest.save(&self.manifest)?;
        let design = &manifest.design;
        let summary = Summary::of(&self.rows, design, shard)?;
        let mut written = vec![&self.rows, &self.manifest];
        let mut findings = None;
        if shard == Shard::WHOLE {
            files::write(&self.summary, |out| summary.write_csv(out))?;
            written.push(&self.summary);
            if let Some(nearest) = &design.nearest {
                let found = findings.insert(nearest.find(&summary)?);
                files::write(&self.nearest, |out| found.write_csv(out))?;
                written.push(&self.nearest);
            }
            if let Some(differences) = &design.differences {
                files::write(&self.differences, |out| {
                    differences.write_csv(&self.rows, design, out)
                })?;
                written.push(&self.differences);
            }
            files::write(&self.plot, |out| Ok(out.write_all(chart::draw(&summary)?.as_bytes())?))?;
            written.push(&self.plot);
            if let Some(results) = playtest::Results::of(&self.rows, &summary)? {
                for (path, (_, write)) in self.playtest.iter().zip(playtest::FILES) {
                    files::write(path, |out| write(&results, out))?;
                    written.push(path);
                }
            }
        }
        if let Some(failure) = summary.failed_check() {
            return Err(failure.in_file(&self.rows));
        }
        Ok(Report {
            experiment: design.experiment.clone(),
            shard,
            trials: shard.share_of(design.total_trials()),
            rows: fingerprint.rows,
            files: written.iter().map(|path| path.display().to_string()).collect(),
            findings,
        })
    }
}

impl Report {
    pub(crate) fn print(&self, out: &mut dyn Write, json: bool) -> Result<()> {
        if json {
            return console::print_json(out, self);
        }
        let Self { experiment, shard, trials, rows, files, findings } = self;
        let part = if *shard == Shard::WHOLE { String::new() } else { format!(", shard {shard}") };
        writeln!(out, "{experiment}{part}: {trials} trials, {rows} rows")?;
        files.iter().try_for_each(|file| writeln!(out, "  {file}"))?;
        findings.iter().try_for_each(|findings| findings.print(out))
    }
}

/// The visible files in `folder` that have one of `endings`, sorted.
pub(super) fn list(folder: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_wanted = !name.starts_with('.') && endings.iter().any(|end| name.ends_with(end));
        if is_wanted && !entry.path().is_dir() {
            found.push(entry.path());
        }
    }
    if found.is_empty() {
        return Err(Error::input(format!("no file's name ends in {}", endings.join(", "))));
    }
    found.sort();
    Ok(found)
}

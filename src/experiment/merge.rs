//! Joining shards into the files that one plain run would have written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::folder::{self, Folder, MANIFEST_ENDING, Report};
use super::manifest::Manifest;
use super::prefix;
use super::rows::Rows;
use super::shard::Shard;
use crate::{Error, Result, files};

/// One shard's files.
struct Part {
    path: PathBuf,
    rows: PathBuf,
    manifest: Manifest,
}

/// What a merge does about results that are already in its folder.
#[derive(Clone, Copy)]
pub(crate) enum Existing {
    Refuse,
    /// Replaces them only if they come from merging the same shards.
    Resume,
    Overwrite,
}

/// Merges the shards at `sources`, which are folders or manifests, into the folder `out`.
pub(crate) fn merge(sources: &[PathBuf], out: &Path, existing: Existing) -> Result<Report> {
    let mut parts = sources.iter().map(|source| Part::read(source)).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.manifest.shard.number);
    let first = parts.first().ok_or_else(|| Error::input("no shards to merge"))?;
    // A shard whose rows hold no playtest takes it from the others.
    let has_playtest = parts.iter().all(|part| part.manifest.design.playtest.is_some());
    let merged = |part: &Part| {
        let design = &part.manifest.design;
        if has_playtest { design.clone() } else { design.without_playtest() }
    };
    let design = &merged(first);
    parts.iter().try_for_each(|part| part.require_fit(first, merged(part).require_same(design)))?;
    require_each_once(&parts, first.manifest.shard.count)?;

    let folder = Folder::new(out, design);
    let target = fs::canonicalize(&folder.rows).ok();
    let is_target = |part: &Part| target.is_some() && fs::canonicalize(&part.rows).ok() == target;
    let is_in_place = parts.iter().any(is_target);
    if is_in_place && parts.len() > 1 {
        return Err(Error::input("holds one of the shards: choose another --out").in_file(out));
    }
    // A first pass that writes nothing, so that a damaged shard costs no earlier results.
    interleave(&parts, &mut |_| Ok(()))?;
    let write_rows = |out: &mut dyn Write| {
        let mut writer = csv::Writer::from_writer(out);
        let header = design.header();
        writer.write_record(&header)?;
        interleave(&parts, &mut |row| Ok(writer.write_record(row.iter().take(header.len()))?))?;
        Ok(writer.flush()?)
    };
    let _lock = folder.lock()?;
    // The rows are written first, so a merge that was stopped may have left nothing else.
    let has_rows = fs::metadata(&folder.rows).is_ok_and(|it| it.len() > 0);
    match existing {
        Existing::Overwrite => {}
        Existing::Resume if has_rows && prefix::is_start_of(&folder.rows, &write_rows)? => {}
        Existing::Resume => folder
            .require_vacant("it does not come from these shards, and --overwrite replaces it")?,
        Existing::Refuse => {
            folder.require_vacant("pass --resume or --overwrite, or choose another --out")?;
        }
    }
    if !is_in_place {
        folder.forget()?;
    }
    files::write(&folder.rows, write_rows)?;
    let mut manifest = Manifest::new(design.clone(), Shard::WHOLE);
    manifest.runs = parts.iter().flat_map(|part| part.manifest.runs.clone()).collect();
    folder.finish(manifest)
}

impl Part {
    fn read(source: &Path) -> Result<Self> {
        let path = if source.is_dir() {
            only_manifest(source).map_err(|error| error.in_file(source))?
        } else if source.extension().is_some_and(|extension| extension == "csv") {
            source.with_file_name(format!(
                "{}{MANIFEST_ENDING}",
                source.file_stem().unwrap_or_default().display()
            ))
        } else {
            source.into()
        };
        let manifest = Manifest::read(&path)?;
        let home = path.parent().unwrap_or(Path::new(""));
        Ok(Self { rows: Folder::new(home, &manifest.design).rows, path, manifest })
    }

    /// Fails unless this shard is finished and comes from the same run as `first`. `sameness` says
    /// whether their designs agree.
    fn require_fit(&self, first: &Self, sameness: Result<()>) -> Result<()> {
        let (shard, count) = (self.manifest.shard, first.manifest.shard.count);
        let cause = if let Err(error) = sameness {
            format!("{error} as in {}", first.path.display())
        } else if shard.count != count {
            format!("shard {shard} is not one of {count}, as {} is", first.path.display())
        } else if self.manifest.finished.is_none() {
            format!("shard {shard} is not finished: run it again with --resume")
        } else {
            return Ok(());
        };
        Err(Error::input(cause).in_file(&self.path))
    }
}

fn only_manifest(folder: &Path) -> Result<PathBuf> {
    match &folder::list(folder, &[MANIFEST_ENDING])?[..] {
        [only] => Ok(only.clone()),
        _ => Err(Error::input("holds several experiments: name the CSV file of one")),
    }
}

/// Fails unless the sorted `parts` are shards 1 to `count`.
fn require_each_once(parts: &[Part], count: u32) -> Result<()> {
    let mut neighbours = parts.iter().zip(&parts[1..]);
    if let Some((a, b)) = neighbours.find(|(a, b)| a.manifest.shard == b.manifest.shard) {
        let (shard, a, b) = (a.manifest.shard, a.path.display(), b.path.display());
        return Err(Error::input(format!("shard {shard} is given twice: {a} and {b}")));
    }
    let absent = |number: &u32| {
        parts.binary_search_by_key(number, |part| part.manifest.shard.number).is_err()
    };
    let named: Vec<_> =
        (1..=count).filter(absent).take(10).map(|number| format!("{number}/{count}")).collect();
    match count as usize - parts.len() {
        0 => Ok(()),
        1 => Err(Error::input(format!("shard {} is missing", named[0]))),
        many => {
            let rest = if many > named.len() { ", ..." } else { "" };
            Err(Error::input(format!("{many} shards are missing: {}{rest}", named.join(", "))))
        }
    }
}

/// Hands every row to `visit` in the order of a plain run, checking each shard's fingerprint.
fn interleave(parts: &[Part], visit: &mut dyn FnMut(&csv::ByteRecord) -> Result<()>) -> Result<()> {
    let (design, count) = (&parts[0].manifest.design, parts[0].manifest.shard.count);
    let readers = parts.iter().map(|part| Rows::open(&part.rows, &part.manifest.design));
    let mut readers = readers.collect::<Result<Vec<_>>>()?;
    for id in design.trials_of(Shard::WHOLE) {
        readers[design.shard_holding(id, count).number as usize - 1].take(id, visit)?;
    }
    let mut read = readers.into_iter().zip(parts);
    read.try_for_each(|(rows, part)| rows.finish(part.manifest.finished).map(drop))
}

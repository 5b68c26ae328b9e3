//! Running an experiment's trials into its folder.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::process::ExitCode;

use super::design::Design;
use super::flags::{self, Flags};
use super::folder::{Folder, Report};
use super::manifest::{Manifest, Run};
use super::rows::{self, Kept};
use super::shard::Shard;
use super::{Experiment, Trial};
use crate::console::{self, ProgressLine};
use crate::parallel;
use crate::{Error, ErrorKind, Result};

type TrialFn<'a> = dyn Fn(&mut Trial) -> Result<()> + Sync + 'a;

impl Experiment {
    /// Reads the process's arguments and runs `trial` as they ask. Each call has one thread to
    /// itself, and must take all its randomness from [`Trial::seed`].
    pub fn run(self, trial: impl Fn(&mut Trial) -> Result<()> + Sync) -> ExitCode {
        self.run_boxed(&trial)
    }

    /// Not generic, so the harness is compiled once and not in every binary.
    fn run_boxed(&self, trial: &TrialFn) -> ExitCode {
        console::run(|out| {
            let (design, flags) = flags::parse(self)?;
            run(design, &flags, trial)?.print(out, flags.json)
        })
        .into()
    }
}

fn run(design: Design, flags: &Flags, trial: &TrialFn) -> Result<Report> {
    let folder = Folder::new(&flags.out, &design);
    let _lock = folder.lock()?;
    let is_resuming = flags.resume && folder.manifest.exists();
    if !is_resuming && !flags.overwrite {
        folder.require_vacant(match (flags.resume, flags.shard) {
            (true, _) => "it has no manifest to resume from, and --overwrite replaces it",
            (false, Shard::WHOLE) => "pass --resume or --overwrite, or choose another --out",
            (false, _) => "pass --resume or --overwrite, or give each shard its own --out",
        })?;
    }
    let mut manifest = if is_resuming {
        earlier_manifest(&folder, design, flags)?
    } else {
        folder.forget()?;
        Manifest::new(design, flags.shard)
    };
    if manifest.finished.is_none() {
        let kept = if is_resuming && folder.rows.exists() {
            rows::salvage(&folder.rows, &manifest.design, flags.shard)?
        } else {
            Kept::default()
        };
        let file = open_after(&folder.rows, kept.bytes);
        let file = file.map_err(|error| Error::from(error).in_file(&folder.rows))?;
        manifest.runs.push(Run::this_process(flags.threads()));
        manifest.save(&folder.manifest)?;
        append_trials(&file, &folder, kept, &manifest.design, flags, trial)?;
    }
    folder.finish(manifest)
}

/// The manifest of the run to resume, which must be the run that the flags ask for. It takes
/// the statistics and plots of `design`, so that old rows are summed up as new ones are.
fn earlier_manifest(folder: &Folder, mut design: Design, flags: &Flags) -> Result<Manifest> {
    let mut earlier = Manifest::read(&folder.manifest)?;
    // A finished run gets no more rows.
    if earlier.finished.is_some() {
        design.revision = earlier.design.revision;
    }
    let lacks_playtest = earlier.design.playtest.is_none() && design.playtest.is_some();
    if lacks_playtest {
        design = design.without_playtest();
    }
    let refuse = |error: Error| error.at("cannot resume").in_file(&folder.manifest);
    earlier.design.require_same(&design).map_err(refuse)?;
    if earlier.shard != flags.shard {
        let (found, asked) = (earlier.shard, flags.shard);
        return Err(refuse(Error::input(format!("made with shard {found}, not {asked}"))));
    }
    if lacks_playtest {
        console::tell("warning: this run's rows hold no playtest: --overwrite plays one");
    }
    earlier.design = design;
    Ok(earlier)
}

/// Opens a file to write after its first `bytes`. Windows cannot shorten one opened for appending.
fn open_after(path: &Path, bytes: u64) -> io::Result<File> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.set_len(bytes)?;
    file.seek(io::SeekFrom::End(0))?;
    Ok(file)
}

/// Runs the trials that follow those `kept`, writing each one's rows as soon as its turn comes.
fn append_trials(
    file: &File,
    folder: &Folder,
    kept: Kept,
    design: &Design,
    flags: &Flags,
    run_trial: &TrialFn,
) -> Result<()> {
    let unwritten = |error: Error| error.in_file(&folder.rows);
    let mut writer = csv::Writer::from_writer(file);
    let mut write = |rows: Vec<Vec<String>>| -> Result<()> {
        rows.iter().try_for_each(|row| writer.write_record(row))?;
        Ok(writer.flush()?)
    };
    if kept.bytes == 0 {
        write(vec![design.header().into_iter().map(Into::into).collect()]).map_err(unwritten)?;
    }

    let progress = ProgressLine::new();
    let limits = progress.watch(flags.limits.start());
    let silent = limits.silent();
    let (mut done, total) = (kept.trials, flags.shard.share_of(design.total_trials()));
    limits.report("trials", done, Some(total));
    let work = |id| {
        silent.check()?;
        let mut trial = Trial::new(design, id, &flags.inputs, &silent);
        let ended = run_trial(&mut trial);
        // A trial that was told to stop may have recorded a lesser answer.
        silent.check()?;
        ended.and_then(|()| trial.into_rows()).map_err(|error| error.at(design.describe(id)))
    };
    let left = design.trials_of(flags.shard).skip(kept.trials as usize);
    let ended = parallel::in_order(flags.threads(), flags.threads(), left, work, |rows| {
        write(rows).map_err(unwritten)?;
        done += 1;
        limits.report("trials", done, Some(total));
        Ok(())
    });
    let synced = file.sync_all().map_err(|error| unwritten(error.into()));
    match ended {
        Err(error) if error.kind() == ErrorKind::Limit => Err(Error::limit(format!(
            "{error}; {done} of {total} trials are saved, and --resume finishes the run"
        ))),
        ended => ended.and(synced),
    }
}

//! An experiment's command line, and the design that it asks for.

use std::io;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use flate2::CrcWriter;

use super::definition::Validate;
use super::design::{Design, Factor, MAX_TRIALS, Nearest, PLAYER, TrialId};
use super::input::{self, InputKind, Inputs};
use super::parameter::players_in;
use super::playtest::sweep;
use super::shard::Shard;
use super::{Experiment, Parameter, Trial, Value};
use crate::console::{LimitFlags, ThreadFlags};
use crate::{Error, Limits, Result, Seed, files, inputs};

#[derive(Args, Debug)]
#[command(next_help_heading = "Running")]
pub(super) struct Flags {
    /// The folder for the rows, summary, plot and manifest
    #[arg(long, short, value_name = "DIR", default_value = "results")]
    pub(super) out: PathBuf,
    /// Use small defaults, to end within seconds
    #[arg(long)]
    quick: bool,
    /// The seed from which every trial's seed comes
    #[arg(long, value_name = "N", default_value_t)]
    seed: Seed,
    /// Run only part I of N, into a folder of its own; `match3 merge` joins the parts
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    pub(super) shard: Shard,
    /// Finish the run in the folder, or start it if there is none
    #[arg(long, conflicts_with = "overwrite")]
    pub(super) resume: bool,
    /// Replace results that are already in the folder
    #[arg(long)]
    pub(super) overwrite: bool,
    /// Print what was written as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    pub(super) limits: LimitFlags,
    #[arg(skip)]
    pub(super) inputs: Inputs,
}

impl Flags {
    /// Slurm does not always pin a job to its cores, so its count comes before the machine's.
    pub(super) fn threads(&self) -> usize {
        let allocated = || std::env::var("SLURM_CPUS_PER_TASK").ok()?.parse().ok();
        let asked = self.threads.threads.or_else(allocated).filter(|&threads| threads > 0);
        asked.map_or_else(rayon::current_num_threads, usize::from)
    }
}

/// Reads the process's arguments. Exits after `--help` or a mistake in usage.
pub(super) fn parse(experiment: &Experiment) -> Result<(Design, Flags)> {
    let matches = match &experiment.arguments {
        Some(arguments) => {
            command(experiment).try_get_matches_from(arguments).map_err(Error::input)?
        }
        None => command(experiment).get_matches(),
    };
    let experiment = chosen(experiment, &matches)?;
    let mut flags = Flags::from_arg_matches(&matches).map_err(Error::input)?;
    let nearest = experiment.nearest.as_ref().map(|(sought, flag)| -> Result<_> {
        let values = factor(flag, &matches, flags.quick, &[])?.values;
        let wanted = values.iter().map(|value| value.parse().map_err(Error::input));
        Ok(Nearest { wanted: wanted.collect::<Result<_>>()?, ..sought.clone() })
    });
    let mut design = Design {
        experiment: experiment.name.into(),
        question: experiment.question.into(),
        version: env!("CARGO_PKG_VERSION").into(),
        revision: 0,
        seed: flags.seed,
        trials: if flags.quick { experiment.quick_trials } else { experiment.trials },
        parameters: Vec::new(),
        lists: factors(&experiment.lists, &matches, flags.quick)?,
        input_checksum: None,
        columns: experiment.columns.clone(),
        groups: Vec::new(),
        checks: experiment.checks.clone(),
        statistics: experiment.statistics.clone(),
        nearest: nearest.transpose()?,
        differences: experiment.differences.clone(),
        plots: experiment.plots.clone(),
        playtest: None,
    };
    if let Ok(Some(folder)) = matches.try_get_one::<PathBuf>("folder") {
        flags.inputs.folder = inputs::in_folder(folder, experiment.file_endings)?;
        let switches = experiment.folder_switches.iter().map(|&(name, _)| name);
        flags.inputs.switches = switches.filter(|name| matches.get_flag(name)).collect();
        design.parameters = vec![file_factor(&flags.inputs.folder)];
        design.input_checksum = Some(checksum(&flags.inputs.folder)?);
        design.trials = 1;
        for &(name, is_needed) in &experiment.folder_columns {
            let trial = |point| {
                Trial::new(&design, TrialId { point, number: 0 }, &flags.inputs, Limits::none())
            };
            if (0..design.points()).any(|point| is_needed(&trial(point))) {
                design.columns.push(name.into());
            }
        }
    } else {
        design.parameters = factors(&experiment.parameters, &matches, flags.quick)?;
        if let Some(kind) = &experiment.inputs {
            flags.inputs.files = kind.read(&matches, flags.quick)?;
            design.parameters.insert(0, kind.factor(&flags.inputs.files));
            design.input_checksum = Some(input::checksum(&flags.inputs.files));
        }
        if experiment.is_playtest {
            design.add_playtest(&flags.inputs.files, sweep::factors(&matches)?)?;
        }
        for parameter in experiment.parameters.iter().filter(|it| matches.contains_id(it.name)) {
            design.plots.iter_mut().for_each(|plot| plot.substitute(parameter));
        }
        if experiment.parameters.iter().any(Parameter::takes_players) {
            read_players(&mut design, &mut flags.inputs)?;
        }
        design.groups = design.parameters.iter().map(|factor| factor.name.clone()).collect();
        design.columns.retain(|name| !design.groups.contains(name));
    }
    let keys = experiment.keys.iter().filter(|&key| design.columns.contains(key));
    design.groups.extend(keys.cloned());
    design.trials = matches.get_one("trials").copied().unwrap_or(design.trials);
    design.revision = design.revision_for(flags.inputs.files.iter().map(|it| it.text.as_str()));
    design.validate()?;
    if let Some(validate) = experiment.validate {
        validate_inputs(validate, &design, &flags.inputs)?;
    }
    Ok((design, flags))
}

/// The experiment, or the one that stands in for it where files are named.
fn chosen<'a>(experiment: &'a Experiment, matches: &ArgMatches) -> Result<&'a Experiment> {
    let other = experiment.on_files.as_deref().filter(|_| InputKind::are_named(matches));
    let Some(other) = other else { return Ok(experiment) };
    let is_unused = |name| other.parameters.iter().all(|it| it.name != name);
    match experiment.parameters.iter().find(|it| matches.contains_id(it.name) && is_unused(it.name))
    {
        Some(unused) => Err(Error::input(format!("--{} cannot go with files", unused.flag()))),
        None => Ok(other),
    }
}

/// Their values are read once, and count among the inputs that a resumed run must share.
fn read_players(design: &mut Design, inputs: &mut Inputs) -> Result<()> {
    let names = design.parameters.iter().filter(|it| it.name == PLAYER).flat_map(|it| &it.values);
    inputs.players = players_in(&names.cloned().collect::<Vec<_>>().join(","))?;
    let files: Vec<_> =
        inputs.players.iter().filter_map(|it| Some(it.values_file()?.into())).collect();
    if !files.is_empty() {
        design.input_checksum = Some(design.input_checksum.unwrap_or(0) ^ checksum(&files)?);
    }
    Ok(())
}

fn validate_inputs(validate: Validate, design: &Design, inputs: &Inputs) -> Result<()> {
    (0..design.points()).try_for_each(|point| {
        let id = TrialId { point, number: 0 };
        let file = inputs.files.get(design.first_place(point));
        validate(&Trial::new(design, id, inputs, Limits::none())).map_err(|error| match file {
            Some(file) => error.in_file(&file.path),
            None => error.at(design.describe(id)),
        })
    })
}

fn command(experiment: &Experiment) -> Command {
    let binary: &str = format!("match3-{}", experiment.name).leak();
    let wanted = experiment.nearest.iter().map(|(_, flag)| flag);
    let lists =
        experiment.parameters.iter().chain(&experiment.lists).chain(wanted).map(|parameter| {
            let long: &str = parameter.flag().leak();
            let list = Arg::new(parameter.name).long(long).value_name("LIST");
            list.action(ArgAction::Append)
                .conflicts_with_all(parameter.replaces)
                .help(parameter.help())
        });
    let trials = (Arg::new("trials").long("trials").value_name("N"))
        .value_parser(value_parser!(u64).range(1..=MAX_TRIALS))
        .help(format!("Trials of each combination [default: {}]", experiment.trials));
    let folder = (!experiment.file_endings.is_empty()).then(|| {
        let endings = experiment.file_endings.join(", ");
        (Arg::new("folder").long("folder").value_name("DIR"))
            .value_parser(value_parser!(PathBuf))
            .conflicts_with_all(experiment.parameters.iter().map(|parameter| parameter.name))
            .help(format!("Run a trial on each file here instead ({endings})"))
    });
    let switches = experiment.folder_switches.iter().map(|&(name, help)| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).requires("folder").help(help)
    });
    let inputs = experiment
        .on_files
        .as_deref()
        .unwrap_or(experiment)
        .inputs
        .iter()
        .flat_map(InputKind::arguments);
    let grid = Command::new(binary).next_help_heading("Parameters").args(inputs).args(lists);
    let sweeps = sweep::arguments().filter(|_| experiment.is_playtest);
    Flags::augment_args(grid.arg(trials).args(folder).args(switches).args(sweeps))
        .version(env!("CARGO_PKG_VERSION"))
        .about(experiment.question)
        .max_term_width(100)
        .after_help(format!(
            "A LIST is 4,6 or a range with both ends, 4..8, or one with a step, 4..12:2.\n\n\
             Example:\n  {binary} --quick --out results"
        ))
}

fn factors(parameters: &[Parameter], matches: &ArgMatches, quick: bool) -> Result<Vec<Factor>> {
    let (mut factors, mut games) = (Vec::new(), Vec::new());
    let is_given = |it: &Parameter| matches.contains_id(it.name);
    let is_replaced = |name| parameters.iter().any(|it| it.replaces == Some(name) && is_given(it));
    let is_used =
        |it: &&Parameter| !is_replaced(it.name) && (it.replaces.is_none() || is_given(it));
    for parameter in parameters.iter().filter(is_used) {
        let factor = factor(parameter, matches, quick, &games)?;
        if factor.name == "game" {
            games.clone_from(&factor.values);
        }
        factors.extend(Some(factor).filter(|it| it.name != "game" || !games.is_empty()));
    }
    Ok(factors)
}

fn factor(
    parameter: &Parameter,
    matches: &ArgMatches,
    quick: bool,
    games: &[String],
) -> Result<Factor> {
    let values =
        match (matches.get_many::<String>(parameter.name), parameter.default_list(quick, games)) {
            (Some(given), _) => parameter.values(&given.cloned().collect::<Vec<_>>().join(","))?,
            (None, "") => Vec::new(),
            (None, list) => parameter.values(list)?,
        };
    Ok(Factor { name: parameter.name.into(), values, paired: parameter.paired })
}

/// Names without their folder, which may be another on each machine.
fn file_factor(files: &[PathBuf]) -> Factor {
    let names = files.iter().filter_map(|path| path.file_name());
    let values = names.map(|name| Value::from(&*name.to_string_lossy()).0).collect();
    Factor { name: "file".into(), values, paired: false }
}

fn checksum(paths: &[PathBuf]) -> Result<u32> {
    let mut sink = CrcWriter::new(io::sink());
    for path in paths {
        files::read(path, |bytes| Ok(io::copy(bytes, &mut sink)?))?;
    }
    Ok(sink.crc().sum())
}

//! A flag for each option of a level, made from its declaration.

use std::marker::PhantomData;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Command};

use crate::Result;
use crate::rules::{Kind, OPTIONS, OptionSpec, Scope, Settings};

/// Which options a command has flags for.
pub(super) trait Selection {
    fn has(option: &OptionSpec) -> bool;
}

pub(super) struct RuleOptions;
/// For `generate`, whose `--min-swaps` is its own.
pub(super) struct DealOptions;

impl Selection for RuleOptions {
    fn has(option: &OptionSpec) -> bool {
        option.scope == Scope::Flag
    }
}

impl Selection for DealOptions {
    fn has(option: &OptionSpec) -> bool {
        option.scope == Scope::Flag && option.key != "min-swaps"
    }
}

/// The flags that were given, with their text.
pub(super) struct OptionFlags<S>(Vec<(&'static str, String)>, PhantomData<S>);

impl<S> OptionFlags<S> {
    /// Lays the flags over `settings`.
    pub(super) fn apply(&self, settings: Settings) -> Result<Settings> {
        self.0.iter().try_fold(settings, |settings, (key, text)| settings.with(key, text))
    }
}

fn flag(option: &OptionSpec) -> Arg {
    let mut flag = Arg::new(option.key).long(option.key).help(option.help).help_heading("Rules");
    if option.key == "colours" {
        flag = flag.alias("colors");
    }
    match option.kind {
        Kind::Count(_) | Kind::Amount(_) => flag.value_name("N"),
        Kind::Switch => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        Kind::Choice(names) => {
            flag.value_name("NAME").value_parser(PossibleValuesParser::new(names)).ignore_case(true)
        }
        Kind::Numbers => flag.value_name("LIST").action(clap::ArgAction::Append),
        Kind::Streams => flag.value_name("LISTS").action(clap::ArgAction::Append),
        Kind::Texts => flag.value_name("TEXT").action(clap::ArgAction::Append),
        Kind::Text | Kind::Rows | Kind::Nested(_) => flag.value_name("TEXT"),
    }
}

impl<S: Selection> clap::Args for OptionFlags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.iter().filter(|option| S::has(option)).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Selection> clap::FromArgMatches for OptionFlags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |option: &OptionSpec| {
            let texts: Vec<&str> =
                matches.get_many::<String>(option.key)?.map(String::as_str).collect();
            // A list's flag may be repeated, to go on with the list.
            Some((
                option.key,
                texts.join(if matches!(option.kind, Kind::Streams) { "/" } else { "," }),
            ))
        };
        Ok(Self(
            OPTIONS.iter().filter(|option| S::has(option)).filter_map(given).collect(),
            PhantomData,
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

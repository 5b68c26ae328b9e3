//! A flag for each key of a level, whose values are an axis of the grid.

use clap::{Arg, ArgAction, ArgMatches};

use crate::experiment::design::{Design, Factor, TrialId};
use crate::experiment::{Parameter, Value};
use crate::rules::{Kind, Level, OPTIONS, OptionSpec, Settings};
use crate::{Error, Result};

/// A name changes no game, and the limit on swaps is swept within each trial.
fn options() -> impl Iterator<Item = &'static OptionSpec> {
    OPTIONS.iter().filter(|option| !["name", "swaps"].contains(&option.key))
}

fn column(option: &OptionSpec) -> String {
    option.key.replace('-', "_")
}

/// The parameter that reads a list of the option's values, unless a value may hold commas.
fn listed(OptionSpec { key, kind, .. }: &OptionSpec) -> Option<Parameter> {
    let whole =
        |least, most: i64| Parameter::whole(key, "", least..=most.try_into().unwrap_or(u32::MAX));
    match *kind {
        Kind::Count(most) => Some(whole(1, most)),
        Kind::Amount(most) => Some(whole(0, most)),
        Kind::Switch => Some(Parameter::choice(key, "", &["false", "true"])),
        Kind::Choice(names) => Some(Parameter::choice(key, "", names)),
        _ => None,
    }
}

pub(in crate::experiment) fn arguments() -> impl Iterator<Item = Arg> {
    options().map(|option| {
        let flag = Arg::new(option.key).long(option.key).action(ArgAction::Append);
        // Whatever the defaults, a key that is left out is the level's own.
        let help = option.help.split(" [default").next();
        flag.value_name(if listed(option).is_some() { "LIST" } else { "VALUE" })
            .help(help)
            .help_heading(
                "Keys to sweep, in place of each level's own (give a flag once for each VALUE)",
            )
    })
}

/// They are paired, so that a key's values are compared on the same seeds.
pub(in crate::experiment) fn factors(matches: &ArgMatches) -> Result<Vec<Factor>> {
    let mut factors = Vec::new();
    for option in options() {
        let Some(given) = matches.get_many::<String>(option.key) else { continue };
        let given: Vec<&str> = given.map(String::as_str).collect();
        let values = match listed(option) {
            Some(parameter) => parameter.values(&given.join(",").to_lowercase())?,
            None => {
                let is_first = |&(place, value): &(usize, &&str)| !given[..place].contains(value);
                let each_once = given.iter().enumerate().filter(is_first);
                each_once.map(|(_, &value)| Value::from(value).0).collect()
            }
        };
        // These would drive the terminal, and cannot stand in an SVG file.
        if values.concat().contains(|it: char| it.is_control() && !"\t\r\n".contains(it)) {
            return Err(Error::input(format!("--{}: a value has a control character", option.key)));
        }
        factors.push(Factor { name: column(option), values, paired: true });
    }
    Ok(factors)
}

/// The level whose file holds `text`, with the keys that trial `id` sweeps.
pub(in crate::experiment) fn level(text: &str, design: &Design, id: TrialId) -> Result<Level> {
    let mut settings = Settings::parse(text)?;
    for (factor, value) in design.settings(id) {
        if let Some(option) = options().find(|option| column(option) == factor.name) {
            // An apostrophe keeps a spreadsheet from running a value.
            settings = settings.with(option.key, value.strip_prefix('\'').unwrap_or(value))?;
        }
    }
    settings.level()
}

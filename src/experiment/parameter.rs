//! Parameters, and the lists and ranges that give them values.

use std::ops::RangeInclusive;

use super::design::PLAYER;
use crate::play::{Agent, Player};
use crate::rules::Variant;
use crate::{Error, Result};

const MAX_VALUES: usize = 10_000;
/// Decimals are held in millionths, so that `0.1..0.3:0.1` ends exactly on 0.3.
const MILLION: i128 = 1_000_000;

/// One axis of an experiment's grid: a flag, and a column of the results.
///
/// The flag takes a list. For numbers an item may be a range, which includes both ends and may have
/// a step: `4,6`, `4..8`, `1..3:0.5`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Parameter {
    pub(super) name: &'static str,
    pub(super) paired: bool,
    /// The parameter that this one stands in for.
    pub(super) replaces: Option<&'static str>,
    pub(super) about: &'static str,
    domain: Domain,
    usual: String,
    quick: Option<String>,
    by_game: Vec<(Variant, String)>,
}

#[derive(Clone, Debug)]
enum Domain {
    /// Multiples of `grain` within `bounds`, both in millionths.
    Numbers {
        bounds: RangeInclusive<i128>,
        grain: i128,
    },
    Names(Vec<&'static str>),
    Players,
}

impl Parameter {
    fn new(name: &'static str, about: &'static str, domain: Domain, usual: String) -> Self {
        Self {
            name,
            paired: false,
            replaces: None,
            about,
            domain,
            usual,
            quick: None,
            by_game: Vec::new(),
        }
    }

    /// A whole number within `bounds`. The default is the lowest.
    pub fn whole(name: &'static str, about: &'static str, bounds: RangeInclusive<u32>) -> Self {
        let [low, high] = [bounds.start(), bounds.end()].map(|&end| i128::from(end) * MILLION);
        Self::new(name, about, Domain::Numbers { bounds: low..=high, grain: MILLION }, show(low))
    }

    /// A number of up to six decimal places within `bounds`. The default is the lowest.
    pub fn decimal(name: &'static str, about: &'static str, bounds: RangeInclusive<f64>) -> Self {
        let [low, high] = [bounds.start(), bounds.end()].map(|end| (end * 1e6).round() as i128);
        Self::new(name, about, Domain::Numbers { bounds: low..=high, grain: 1 }, show(low))
    }

    /// One of `names`. The default is all of them.
    pub fn choice(name: &'static str, about: &'static str, names: &[&'static str]) -> Self {
        Self::new(name, about, Domain::Names(names.to_vec()), names.join(","))
    }

    /// The [paired](Self::paired) parameter `player`, which a trial gets from
    /// [`Trial::player`](super::Trial::player). Its flag takes players as `match3 play` does, as in
    /// `greedy,beam:width=20,depth=6`. The default is one of each kind.
    pub fn players() -> Self {
        let names: Vec<_> = Player::ALL.iter().map(|player| player.name()).collect();
        Self::new(PLAYER, "Players", Domain::Players, names.join(",")).paired()
    }

    /// Sets the values used when the flag is left out.
    pub fn default(self, list: &str) -> Self {
        Self { usual: list.into(), ..self }
    }

    /// Sets other default values for `--quick`.
    pub fn quick(self, list: &str) -> Self {
        Self { quick: Some(list.into()), ..self }
    }

    /// Sets the default values for a run in which [`--game`](super::Experiment::any_game) names one
    /// of `games`. Of several such lists, the first that applies is used.
    pub fn default_in(mut self, games: &[Variant], list: &str) -> Self {
        self.by_game.extend(games.iter().map(|&game| (game, list.into())));
        self
    }

    /// Leaves this parameter out of a trial's seed, so its values are compared on the same seeds.
    pub fn paired(self) -> Self {
        Self { paired: true, ..self }
    }

    /// Makes this a parameter only if its flag is given, and then in place of `other`. Plots along
    /// `other` go along this one, and its help names their axis.
    pub fn instead_of(self, other: &'static str) -> Self {
        Self { replaces: Some(other), usual: String::new(), ..self }
    }

    pub(super) fn takes_players(&self) -> bool {
        matches!(self.domain, Domain::Players)
    }

    pub(super) fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    pub(super) fn help(&self) -> String {
        let help = format!("{}: {}", self.about, self.domain.describe());
        let others = self.by_game.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let games: Vec<_> = alike.iter().map(|(game, _)| game.to_string()).collect();
            format!("; {} in {}", alike[0].1, games.join(", "))
        });
        let others: String = others.collect();
        if self.usual.is_empty() {
            help
        } else {
            format!("{help} [default: {}{others}]", self.usual)
        }
    }

    pub(super) fn default_list(&self, quick: bool, games: &[String]) -> &str {
        let own = self.by_game.iter().find(|(game, _)| games.contains(&game.to_string()));
        own.map(|(_, list)| list).or(self.quick.as_ref().filter(|_| quick)).unwrap_or(&self.usual)
    }

    /// The values in `list`, each once, in one order and one spelling however they were typed.
    pub(super) fn values(&self, list: &str) -> Result<Vec<String>> {
        if self.takes_players() {
            return Ok(players_in(list)?.iter().map(Agent::to_string).collect());
        }
        let mut ranks = Vec::new();
        for item in list.split(',').map(str::trim) {
            self.domain.read(item, &mut ranks).map_err(|e| e.at(format!("--{}", self.flag())))?;
        }
        ranks.sort_unstable();
        ranks.dedup();
        let spell = |rank: i128| match &self.domain {
            Domain::Names(names) => names[rank as usize].into(),
            _ => show(rank),
        };
        Ok(ranks.into_iter().map(spell).collect())
    }
}

impl Domain {
    fn describe(&self) -> String {
        match self {
            Self::Numbers { bounds, grain } => {
                let kind = if *grain == MILLION { "whole numbers" } else { "numbers" };
                format!("{kind} from {} to {}", show(*bounds.start()), show(*bounds.end()))
            }
            Self::Names(names) => names.join(", "),
            Self::Players => "names with any settings, as in greedy,beam:width=20,depth=6".into(),
        }
    }

    /// Adds what `item` stands for to `ranks`: numbers in millionths, or the place of a name.
    fn read(&self, item: &str, ranks: &mut Vec<i128>) -> Result<()> {
        let unfit = || Error::input(format!("cannot use {item:?}: expected {}", self.describe()));
        let (bounds, grain) = match self {
            Self::Numbers { bounds, grain } => (bounds, grain),
            Self::Names(names) => {
                ranks.push(names.iter().position(|&name| name == item).ok_or_else(unfit)? as i128);
                return Ok(());
            }
            Self::Players => return Err(unfit()),
        };
        let (span, step) = item.split_once(':').unwrap_or((item, "1"));
        let (first, last) =
            span.split_once("..=").or_else(|| span.split_once("..")).unwrap_or((span, span));
        let [first, last, step] =
            [first, last, step].map(|text| millionths(text).filter(|number| number % grain == 0));
        let [first, last] = [first, last].map(|end| end.filter(|end| bounds.contains(end)));
        let (Some(first), Some(last), Some(step)) = (first, last, step) else {
            return Err(unfit());
        };
        if first > last || step <= 0 || (span != item && !span.contains("..")) {
            return Err(Error::input(format!(
                "cannot use {item:?}: a range is LOW..HIGH or LOW..HIGH:STEP, with a step above 0"
            )));
        }
        let steps = (last - first) / step;
        if ranks.len() as i128 + steps >= MAX_VALUES as i128 {
            return Err(Error::input(format!("more than {MAX_VALUES} values")));
        }
        ranks.extend((0..=steps).map(|taken| first + taken * step));
        Ok(())
    }
}

/// The players in `list`, each once and in one order. A setting belongs to the name before it.
pub(super) fn players_in(list: &str) -> Result<Vec<Agent>> {
    let is_setting = |item: &str| item.split_once('=').is_some_and(|(key, _)| !key.contains(':'));
    let items: Vec<_> = list.split(',').collect();
    let players = items.chunk_by(|_, next| is_setting(next)).map(|parts| parts.join(",").parse());
    let mut players = players.collect::<Result<Vec<Agent>>>().map_err(|it| it.at("--player"))?;
    players.sort_by_cached_key(|agent| (agent.player(), agent.to_string()));
    players.dedup_by_key(|agent| agent.to_string());
    Ok(players)
}

fn millionths(text: &str) -> Option<i128> {
    // In `1...5` the third dot is a slip, not the start of 0.5.
    let text = Some(text.trim()).filter(|text| !text.starts_with('.'))?;
    let number: f64 = text.parse().ok().filter(|number: &f64| number.abs() < 1e12)?;
    let rounded = (number * 1e6).round();
    (rounded / 1e6 == number).then_some(rounded as i128)
}

fn show(millionths: i128) -> String {
    (millionths as f64 / 1e6).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_have_one_spelling() {
        let whole = Parameter::whole("size", "", 1..=u32::MAX);
        assert_eq!(whole.values("4..6").unwrap(), ["4", "5", "6"]);
        assert_eq!(whole.values("9, 4..=8:2,04,1e3").unwrap(), ["4", "6", "8", "9", "1000"]);
        assert_eq!(whole.values("4294967295").unwrap(), ["4294967295"]);
        let decimal = Parameter::decimal("ratio", "", 0.0..=9.0);
        assert_eq!(decimal.values("0.1..0.3:0.1,4.260").unwrap(), ["0.1", "0.2", "0.3", "4.26"]);
        let choice = Parameter::choice("player", "", &["random", "greedy"]);
        assert_eq!(choice.values("greedy,random").unwrap(), ["random", "greedy"]);
    }

    #[test]
    fn unusable_lists_are_refused_naming_the_flag() {
        let whole = Parameter::whole("max_swaps", "", 1..=1_000_000);
        for list in ["", "0", "4,", "8..4", "4..", "4.5", "4..8:0", "4:2", "nan", "1..1000000"] {
            let error = whole.values(list).unwrap_err().to_string();
            assert!(error.starts_with("--max-swaps: "), "{list}: {error}");
        }
        assert!(Parameter::decimal("ratio", "", 0.0..=9.0).values("0...5").is_err());
        assert!(Parameter::choice("player", "", &["random"]).values("best").is_err());
    }
}

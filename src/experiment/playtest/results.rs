//! A playtest's rows, summed up for each level and player.

use std::collections::BTreeMap;
use std::path::Path;

use csv::ByteRecord;

use super::game::Uncleared;
use super::sweep;
use crate::board::Cell;
use crate::experiment::design::{Design, TrialId};
use crate::experiment::estimate::{Estimate, order_statistic, ranks_around};
use crate::experiment::rows::Rows;
use crate::experiment::shard::Shard;
use crate::experiment::summary::Summary;
use crate::play::wilson_interval;
use crate::rules::{Ending, Goal, Level};
use crate::truth::TRUE;
use crate::{Error, Result};

/// The percentiles of the swaps needed that are reported.
pub(super) const PERCENTS: [u64; 3] = [5, 15, 50];

pub(in crate::experiment) struct Results<'a> {
    pub(super) summary: &'a Summary<'a>,
    /// One for each point of the grid.
    pub(super) findings: Vec<Finding<'a>>,
}

/// How one player fared on one level.
pub(super) struct Finding<'a> {
    /// The value of each parameter, from the level's file to the player.
    pub(super) settings: Vec<&'a str>,
    pub(super) level: Level,
    /// The limit at which it was played.
    pub(super) swaps: u64,
    pub(super) games: u64,
    /// How many games needed each number of swaps. The others were not won.
    pub(super) needed: BTreeMap<u64, u64>,
    pub(super) wins_at_skill: Vec<u64>,
    /// The rest count losses.
    pub(super) endings: BTreeMap<Ending, u64>,
    pub(super) shortfalls: Vec<Shortfall>,
    pub(super) uncleared: BTreeMap<Uncleared, BTreeMap<Cell, u64>>,
}

/// The losses in which a goal was not met.
pub(super) struct Shortfall {
    pub(super) goal: Goal,
    pub(super) games: u64,
    /// Those in which every other goal was.
    pub(super) alone: u64,
    lacking: u128,
}

/// A number of swaps, with its interval. Each is missing where it lies past all the games that
/// were won, and an end also where the games are too few.
pub(super) struct Percentile {
    pub(super) value: Option<u64>,
    pub(super) interval: [Option<u64>; 2],
}

impl<'a> Results<'a> {
    /// Reads the rows of a whole run, if it is a playtest.
    pub(in crate::experiment) fn of(path: &Path, summary: &'a Summary<'a>) -> Result<Option<Self>> {
        let design = summary.design;
        let Some(playtest) = &design.playtest else { return Ok(None) };
        let finding = |point| {
            let text = playtest.levels.get(design.first_place(point));
            let text = text.ok_or_else(|| Error::input("the manifest lacks a level"))?;
            Finding::new(text, design, TrialId { point, number: 0 })
        };
        let mut findings = (0..design.points()).map(finding).collect::<Result<Vec<_>>>()?;
        let names = ["swaps".into()].into_iter().chain(design.playtest_columns());
        let places = names.map(|name| design.column(&name)).collect::<Result<Vec<_>>>()?;
        let mut rows = Rows::open(path, design)?;
        for id in design.trials_of(Shard::WHOLE) {
            let finding = &mut findings[id.point as usize];
            rows.take(id, &mut |row| finding.add(row, &places).map_err(|it| it.in_file(path)))?;
        }
        Ok(Some(Self { summary, findings }))
    }
}

impl<'a> Finding<'a> {
    fn new(text: &str, design: &'a Design, id: TrialId) -> Result<Self> {
        let level = sweep::level(text, design, id)?;
        let shortfall = |goal| Shortfall { goal, games: 0, alone: 0, lacking: 0 };
        Ok(Self {
            settings: design.settings(id).map(|(_, value)| value).collect(),
            shortfalls: level.goals().map(shortfall).collect(),
            level,
            swaps: 0,
            games: 0,
            needed: BTreeMap::new(),
            wins_at_skill: vec![0; design.skills().len()],
            endings: BTreeMap::new(),
            uncleared: BTreeMap::new(),
        })
    }

    /// `places` are those of the limit and of the playtest's columns.
    fn add(&mut self, row: &ByteRecord, places: &[usize]) -> Result<()> {
        let fields: Vec<_> = places.iter().map(|&it| String::from_utf8_lossy(&row[it])).collect();
        let [swaps, ending, short, uncleared, needed, by_skill @ ..] = &fields[..] else {
            unreachable!("a playtest has these columns")
        };
        if ending.is_empty() {
            return Ok(());
        }
        let number = |text: &str| {
            text.parse::<u64>().map_err(|_| Error::input(format!("{text:.40?} is not a count")))
        };
        (self.swaps, self.games) = (number(swaps)?, self.games + 1);
        if !needed.is_empty() {
            *self.needed.entry(number(needed)?).or_default() += 1;
        }
        for (wins, won) in self.wins_at_skill.iter_mut().zip(by_skill) {
            *wins += u64::from(won == TRUE);
        }
        let ending = serde_json::from_value(ending.as_ref().into())?;
        if ending == Ending::Won {
            return Ok(());
        }
        *self.endings.entry(ending).or_default() += 1;
        let short = short.split_whitespace().map(number).collect::<Result<Vec<_>>>()?;
        let is_alone = short.iter().filter(|&&lacking| lacking > 0).count() == 1;
        for (shortfall, lacking) in self.shortfalls.iter_mut().zip(short).filter(|it| it.1 > 0) {
            shortfall.games += 1;
            shortfall.alone += u64::from(is_alone);
            shortfall.lacking += u128::from(lacking);
        }
        for (what, cell) in Uncleared::read(uncleared) {
            *self.uncleared.entry(what).or_default().entry(cell).or_default() += 1;
        }
        Ok(())
    }

    pub(super) fn losses(&self) -> u64 {
        self.endings.values().sum()
    }

    pub(super) fn win_rate(&self) -> Option<Estimate> {
        share(self.games - self.losses(), self.games)
    }

    /// The fewest swaps within which so many per cent of all the games were won.
    pub(super) fn percentile(&self, percent: u64) -> Percentile {
        let ranked =
            |rank| order_statistic(self.needed.iter().map(|(&swaps, &games)| (swaps, games)), rank);
        Percentile {
            value: ranked((self.games * percent).div_ceil(100)),
            interval: ranks_around(percent, self.games).map(ranked),
        }
    }
}

impl Shortfall {
    /// What the goal lacked, on average over these losses.
    pub(super) fn mean(&self) -> Option<Estimate> {
        let value = self.lacking as f64 / self.games as f64;
        (self.games > 0).then_some(Estimate { value, interval: None })
    }
}

/// With Wilson's interval. Of no games there is none.
pub(super) fn share(count: u64, games: u64) -> Option<Estimate> {
    let value = count as f64 / games as f64;
    (games > 0).then(|| Estimate { value, interval: Some(wilson_interval(count, games)) })
}

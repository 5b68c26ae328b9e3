//! A gadget's file: a level, with a `[gadget]` table.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

use super::definition::{Expectation, Gadget, NamedSwap, SwapId, spell};
use super::motion::Push;
use crate::board::{BoardFile, Cell, Colour};
use crate::rules::{Crush, Score, Settings, from_toml};
use crate::sim::Simulator;
use crate::{Error, Result, files};

/// The other keys are the level's, and it checks them.
#[derive(Deserialize)]
struct File {
    gadget: Option<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    swaps: BTreeMap<String, String>,
    #[serde(default)]
    expect: Vec<Expect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Expect {
    after: Vec<String>,
    #[serde(default)]
    ignoring: Vec<String>,
    score: Option<Score>,
    min_score: Option<Score>,
    max_score: Option<Score>,
    playable: Option<Vec<String>>,
    #[serde(default)]
    cells: BTreeMap<String, toml::Value>,
}

impl Gadget {
    /// Reads a gadget's file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_under(path, None)
    }

    /// As [`Self::read`], with another way to crush than the file's.
    pub(crate) fn read_under(path: &Path, crush: Option<Crush>) -> Result<Self> {
        let parse = |text: &str| Self::parse(text, crush);
        files::with_text(&Settings::bytes_of(path)?[..], parse).map_err(|error| error.in_file(path))
    }

    fn parse(text: &str, crush: Option<Crush>) -> Result<Self> {
        let settings = Settings::parse(text)?;
        let settings = crush.iter().try_fold(settings, |own, crush| own.with("crush", crush))?;
        let lacks = |what: &str| Error::input(format!("a gadget needs {what}"));
        let table = from_toml::<File>(text)?.gadget.ok_or_else(|| lacks("a `[gadget]` table"))?;
        let level = settings.level()?;
        if !level.is_bare_but_for_crush() {
            return Err(lacks("the bare rule: swaps of plain candies, with no refill and no goal"));
        }
        let file = settings.board_file()?.ok_or_else(|| lacks("a `board`"))?;
        let start = Simulator::under(&file.board, level.rules.crush).map_err(|error| {
            // Its advice is to settle the board, which would move the candies that name the swaps.
            Error::input(error.to_string().split(':').next().unwrap_or_default())
        })?;
        let (scoring, max_swaps) = (level.rules.scoring, level.swaps);
        let (swaps, expectations) = Default::default();
        let mut gadget = Self { file, start, scoring, max_swaps, swaps, expectations };
        for (name, text) in table.swaps {
            let push = gadget.push(&text).map_err(|error| error.at(format!("swap {name:.40?}")))?;
            gadget.swaps.push(NamedSwap { name, push });
        }
        for (number, expect) in (1..).zip(table.expect) {
            let read = gadget.expectation(expect);
            gadget.expectations.push(read.map_err(|it| it.at(format!("expectation {number}")))?);
        }
        Ok(gadget)
    }

    fn push(&self, text: &str) -> Result<Push> {
        let push: Push = text.parse()?;
        if self.start.colour(push.cell).is_none() {
            return Err(Error::input(format!("the board has no candy at {}", push.cell)));
        }
        Ok(push)
    }

    fn expectation(&self, expect: Expect) -> Result<Expectation> {
        let Expect { after, ignoring, score, min_score, max_score, playable, cells } = expect;
        let has_bound = min_score.or(max_score).is_some();
        let fault = if score.is_some() && has_bound {
            Some("`score` cannot go with `min-score` or `max-score`")
        } else if score.is_none() && !has_bound && playable.is_none() && cells.is_empty() {
            Some("it expects nothing: give a `score`, `cells` or `playable`")
        } else if after.iter().any(|name| ignoring.contains(name)) {
            Some("a swap is in both `after` and `ignoring`")
        } else {
            None
        };
        fault.map_or(Ok(()), |fault| Err(Error::input(fault)))?;
        let mut after: Vec<_> = self.ids(&after)?;
        after.sort_unstable();
        let cells = cells.iter().map(|(cell, colour)| content(&self.file, cell.parse()?, colour));
        Ok(Expectation {
            after,
            ignoring: self.ids(&ignoring)?,
            score: score.or(min_score).unwrap_or(Score(0))
                ..=score.or(max_score).unwrap_or(Score(u64::MAX)),
            playable: playable.map(|names| self.ids(&names)).transpose()?,
            cells: cells.collect::<Result<_>>()?,
        })
    }

    fn ids<T: FromIterator<SwapId>>(&self, names: &[String]) -> Result<T> {
        let id = |name: &String| {
            let found = self.swaps.binary_search_by_key(&name, |swap| &swap.name);
            found.map_err(|_| Error::input(format!("`[gadget.swaps]` names no {name:.40?}")))
        };
        names.iter().map(id).collect()
    }
}

impl FromStr for Gadget {
    type Err = Error;

    /// Parses the text of a gadget's file.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

/// What a cell should hold, written as on the board.
fn content(file: &BoardFile, cell: Cell, value: &toml::Value) -> Result<(Cell, Option<Colour>)> {
    if !file.board.contains(cell) {
        return Err(Error::input(format!("cell {cell} is off the {} board", file.board.size())));
    }
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
    let mut contents = file.board.colours().into_iter().map(Some).chain([None]);
    let found = contents.find(|&colour| spell(file, colour) == text);
    found.or((text == "0").then_some(None)).map(|colour| (cell, colour)).ok_or_else(|| {
        Error::input(format!(
            "cell {cell}: {text:.40?} is no colour of the board, nor \".\" for empty"
        ))
    })
}

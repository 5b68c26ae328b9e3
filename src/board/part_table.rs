//! The parts that a level knows: the built-in ones, and those that it defines.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize, Serializer};

use super::{Board, Part};

/// What may spell a part that stands alone, beside a letter.
const MARKS: &str = "$^?<>";
/// After a colour these mean a special candy, or an exponent.
const TAKEN_SUFFIXES: &str = "bhve";
/// Goals have these words for other things.
const TAKEN_NAMES: [&str; 9] = [
    "jelly",
    "none",
    "point",
    "striped",
    "striped candy",
    "striped candies",
    "bomb",
    "colour bomb",
    "color bomb",
];

/// A part as a level file gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, expecting = "a table with a `symbol`")]
pub(crate) struct PartDefinition {
    symbol: char,
    layers: Option<u8>,
    #[serde(default)]
    falls: bool,
    #[serde(default)]
    matches: bool,
    hit_beside: Option<bool>,
    hit_by_blast: Option<bool>,
    #[serde(default)]
    stops_stripes: bool,
    #[serde(default)]
    leaves: bool,
    #[serde(default)]
    counts_down: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    spreads: Option<String>,
}

/// A definition that cannot be used, by its place among the sorted names.
#[derive(Debug)]
pub(crate) struct BadDefinition {
    pub(crate) place: usize,
    pub(crate) reason: String,
}

/// The built-in parts, and then a level's own in the order of their names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PartTable {
    own: Vec<Part>,
}

impl PartTable {
    pub(crate) const MOST_OWN: usize = 8;
    pub(crate) const BUILT_IN: &Self = &Self { own: Vec::new() };

    pub(crate) fn new(
        definitions: &BTreeMap<String, PartDefinition>,
    ) -> Result<Self, BadDefinition> {
        let blame = |place, name: &str, reason: &str| BadDefinition {
            place,
            reason: format!("{name:.40?}: {reason}"),
        };
        let mut table = Self::default();
        for (place, (name, definition)) in definitions.iter().enumerate() {
            let part = table.next_row(name, definition).map_err(|why| blame(place, name, &why))?;
            table.own.push(part);
        }
        for (place, (name, definition)) in definitions.iter().enumerate() {
            let Some(spreading) = &definition.spreads else { continue };
            let spreading = table.called(spreading).filter(|part| !part.falls && !part.matches);
            let reason = "`spreads` must name a part that neither falls nor matches";
            table.own[place].spreads = Some(spreading.ok_or(blame(place, name, reason))?.code);
        }
        Ok(table)
    }

    /// Reads what [`Display`] wrote.
    pub(super) fn from_json(text: &str) -> Result<Self, String> {
        Self::new(&serde_json::from_str(text).map_err(|error| error.to_string())?)
            .map_err(|bad| bad.reason)
    }

    /// Enough of a table to read what `board` holds.
    pub(super) fn seen_on(board: &Board) -> Self {
        let mut table = Self::default();
        for part in board.unusual_tiles().filter_map(|tile| tile.part()) {
            table.own.extend((!table.has(part)).then_some(part));
        }
        table
    }

    pub(crate) fn all(&self) -> impl DoubleEndedIterator<Item = &Part> {
        const { &Part::BUILT_IN }.iter().chain(&self.own)
    }

    pub(crate) fn own(&self) -> &[Part] {
        &self.own
    }

    pub(crate) fn has(&self, part: Part) -> bool {
        self.all().any(|known| *known == part)
    }

    pub(crate) fn with_code(&self, code: u8) -> Option<Part> {
        self.all().find(|part| part.code == code).copied()
    }

    pub(crate) fn called(&self, words: &str) -> Option<Part> {
        self.all().find(|part| part.is_called(words)).copied()
    }

    fn next_row(&self, name: &str, definition: &PartDefinition) -> Result<Part, String> {
        let &PartDefinition { symbol, falls, matches, leaves, counts_down, stops_stripes, .. } =
            definition;
        let require = |holds: bool, reason: &str| holds.then_some(()).ok_or(reason.to_string());
        let most = format!("a level may define at most {} parts", Self::MOST_OWN);
        require(self.own.len() < Self::MOST_OWN, &most)?;
        let is_inner = |mark| matches!(mark, 'a'..='z' | '0'..='9' | '-' | '_');
        require(
            name.len() <= Part::LONGEST_NAME
                && name.starts_with(|first: char| first.is_ascii_lowercase())
                && name.chars().all(is_inner)
                && !name.ends_with(['-', '_']),
            "a name is a word of up to 16 small letters, digits, - or _",
        )?;
        let code = self.all().next_back().map_or(0, |last| last.codes().end);
        let layers = definition.layers.unwrap_or(1);
        let part = Part {
            has_plural: false,
            layers,
            falls,
            matches,
            is_hit_beside: definition.hit_beside.unwrap_or(!matches && !leaves),
            is_hit_by_blast: definition.hit_by_blast.unwrap_or(!leaves),
            stops_stripes,
            leaves,
            counts_down,
            ..Part::row(code, name, symbol as u8)
        };
        let is_alike = |other: &Part| other.is_called(name) || part.is_called(other.name());
        let is_taken = |&taken: &&str| is_alike(&Part::row(0, taken, 0));
        let is_new = !self.all().any(is_alike) && !TAKEN_NAMES.iter().any(is_taken);
        require(is_new, "goals already have this name for something else")?;
        if matches {
            let is_free = symbol.is_ascii_lowercase() && !TAKEN_SUFFIXES.contains(symbol);
            require(is_free, "its `symbol` follows a colour: use a small letter but b, e, h or v")?;
        } else {
            let is_free = symbol.is_ascii_alphabetic() || MARKS.contains(symbol);
            require(is_free, "its `symbol` must be a letter, or one of $ ^ ? < >")?;
        }
        if let Some(other) = self.all().find(|other| other.symbol() == symbol) {
            return Err(format!("its `symbol` is that of {other}"));
        }
        require((1..=Part::MOST_LAYERS).contains(&layers), "`layers` must be from 1 to 5")?;
        let is_candy = falls && matches;
        require(
            layers == 1 || !(is_candy || leaves),
            "one that leaves, or that both falls and matches, has one layer",
        )?;
        require(!leaves || (falls && !matches), "one that `leaves` must fall, and not match")?;
        require(!counts_down || is_candy, "one that `counts-down` must fall and match")?;
        require(!matches || part.is_hit_by_blast, "one that `matches` is always hit by a blast")?;
        Ok(part)
    }

    fn definition_of(&self, part: &Part) -> PartDefinition {
        let spreads = part.spreads.and_then(|code| self.with_code(code));
        PartDefinition {
            symbol: part.symbol(),
            layers: Some(part.layers),
            falls: part.falls,
            matches: part.matches,
            hit_beside: Some(part.is_hit_beside),
            hit_by_blast: Some(part.is_hit_by_blast),
            stops_stripes: part.stops_stripes,
            leaves: part.leaves,
            counts_down: part.counts_down,
            spreads: spreads.map(|part| part.to_string()),
        }
    }
}

/// The level's own parts, by name.
impl Serialize for PartTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.own.iter().map(|part| (part.name(), self.definition_of(part))))
    }
}

/// One line of JSON.
impl Display for PartTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde_json::json!(self).fmt(f)
    }
}

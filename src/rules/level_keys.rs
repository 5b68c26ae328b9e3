//! What each key of a level means.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use toml::Value;

use super::{
    Cannon, Choice, Crush, Deal, Dragging, Fixtures, Goal, Gravity, Invalid, Level, Remedy, Resume,
    Rules, Scoring, Settings, Spawner, Start, Variant, Watchdog, require,
};
use crate::Error;
use crate::board::{self, Board, BoardFile, Colour, Dialect, PartDefinition, PartTable};

type Result<T> = std::result::Result<T, Invalid>;

impl Level {
    /// Reads a TOML level file.
    pub fn read(path: &Path) -> crate::Result<Self> {
        Settings::read(path)?.level()
    }
}

impl FromStr for Level {
    type Err = Error;

    /// Parses the text of a TOML level file.
    fn from_str(text: &str) -> crate::Result<Self> {
        Settings::parse(text)?.level()
    }
}

impl Settings {
    /// The level. Fails, naming the option, if a value cannot be used.
    pub fn level(&self) -> crate::Result<Level> {
        self.checked(self.unchecked_level(None)?)
    }

    /// The level, before its options are checked against each other and against its board. A
    /// `board` takes the place of the settings' own.
    pub(crate) fn unchecked_level(&self, board: Option<Board>) -> crate::Result<Level> {
        level(self, board).map_err(|invalid| self.blame(invalid))
    }

    pub(crate) fn checked(&self, level: Level) -> crate::Result<Level> {
        level.check().map(|()| level).map_err(|invalid| self.blame(invalid))
    }

    /// Reads a board file with `read`, which is given the game and the parts of these settings.
    pub(crate) fn read_board(
        &self,
        read: impl FnOnce(&Dialect) -> crate::Result<BoardFile>,
    ) -> crate::Result<BoardFile> {
        let game = self.parsed::<Variant>("game")?.map(Variant::name);
        read(&Dialect { game, parts: self.parts()? })
    }

    pub(super) fn parts(&self) -> crate::Result<PartTable> {
        parts(self).map_err(|invalid| self.blame(invalid))
    }

    /// The level's own board for the game of swaps, with its names for colours.
    pub(crate) fn board_file(&self) -> crate::Result<Option<BoardFile>> {
        board_file(self, "board", Variant::Swap).map_err(|invalid| self.blame(invalid))
    }

    /// The value of `key`, if it is set, as the type that its text names.
    pub(crate) fn parsed<T: FromStr<Err = Error>>(
        &self,
        key: &'static str,
    ) -> crate::Result<Option<T>> {
        parsed(self, key).map_err(|invalid| self.blame(invalid))
    }
}

fn level(settings: &Settings, given: Option<Board>) -> Result<Level> {
    let game = parsed(settings, "game")?.unwrap_or(Variant::Swap);
    for key in ["steps", "diagonals", "clock", "frenzy-window", "ceiling"] {
        if !game.takes(key) {
            settings.refuse_unused(key, "game", &game.refusal(key))?;
        }
    }
    let board = match given {
        Some(board) => Some(resized(settings, board, Settings::is_flag)?),
        None => own_board(settings, game)?,
    };
    let weights: Option<Vec<f64>> = settings.get("weights")?;
    let stated = settings.get("colours")?;
    let weighted = weights.as_ref().map(|weights| weights.len().clamp(1, u16::MAX.into()) as u16);
    // Finding the colours of a board of millions of cells takes time, so it waits until needed.
    let colours = || {
        let highest = || Some(board.as_ref()?.colours().last()?.number());
        // The widths of slide's new pieces do not depend on those that the board happens to have.
        let highest = || highest().filter(|_| game != Variant::Slide);
        stated.or(weighted).or_else(highest).unwrap_or(game.profile().deal.2)
    };
    let parts = parts(settings)?;
    let rules = Rules {
        game,
        scoring: scoring(settings, game)?,
        spawner: spawner(settings, weights, colours)?,
        gravity: match settings.get::<String>("gravity")?.as_deref() {
            Some("around") => Gravity::Around,
            _ => Gravity::Past,
        },
        crush: parsed(settings, "crush")?.unwrap_or_default(),
        specials: settings.get("specials")?.unwrap_or(false),
        watchdog: watchdog(settings)?,
        max_rounds: settings.get("max-rounds")?.unwrap_or(Rules::default().max_rounds),
        fixtures: fixtures(settings, &parts)?,
        parts,
        dragging: if game.takes("steps") { dragging(settings)? } else { Dragging::USUAL },
        ceiling: settings.get("ceiling")?.filter(|_| game.takes("ceiling")),
    };
    let start = match board {
        Some(board) => Start::Board(board),
        None => Start::Random(deal(settings, game, colours())?),
    };
    let mut goals = goals(settings, &rules.parts)?.into_iter();
    let mut level = Level {
        name: settings.get("name")?,
        swaps: settings.get("swaps")?,
        goal: goals.next(),
        other_goals: goals.collect(),
        jelly: settings.get("jelly")?,
        ingredients: settings.get("ingredients")?.unwrap_or(0),
        ..Level::new(start, rules)
    };
    let by_rows = level.needs_planes().is_some();
    if let Start::Random(deal) = &mut level.start {
        deal.by_rows = by_rows;
    }
    Ok(level)
}

fn parts(settings: &Settings) -> Result<PartTable> {
    let tables: BTreeMap<String, Value> = settings.get("parts")?.unwrap_or_default();
    let mut definitions = BTreeMap::<_, PartDefinition>::new();
    for (place, (name, table)) in tables.into_iter().enumerate() {
        let blame = |why| Invalid::new("parts", format_args!("{name:.40?}: {why}")).of(place);
        let definition = typed(table).map_err(blame)?;
        definitions.insert(name, definition);
    }
    PartTable::new(&definitions).map_err(|bad| Invalid::new("parts", bad.reason).of(bad.place))
}

fn fixtures(settings: &Settings, parts: &PartTable) -> Result<Fixtures> {
    let cannons: Vec<Value> = settings.get("cannons")?.unwrap_or_default();
    let cannon = |(place, table)| {
        let cannon = typed(table).and_then(|definition| Cannon::new(definition, parts));
        cannon.map_err(|why| Invalid::new("cannons", why).of(place))
    };
    Ok(Fixtures {
        entrances: settings.get("entrances")?,
        exits: settings.get("exits")?,
        walls: settings.get("walls")?.unwrap_or_default(),
        portals: settings.get("portals")?.unwrap_or_default(),
        belts: settings.get("belts")?.unwrap_or_default(),
        cannons: cannons.into_iter().enumerate().map(cannon).collect::<Result<_>>()?,
    })
}

/// A table as a type, or on one line why it is not one.
fn typed<T: DeserializeOwned>(table: Value) -> std::result::Result<T, String> {
    let flattened = |why: toml::de::Error| why.to_string().trim().replace('\n', " ");
    table.try_into().map_err(|why| format!("{:.300}", flattened(why)))
}

fn goals(settings: &Settings, parts: &PartTable) -> Result<Vec<Goal>> {
    const MOST: usize = 64;
    let texts: Vec<String> = settings.get("goal")?.unwrap_or_else(|| vec!["none".into()]);
    require(
        (1..=MOST).contains(&texts.len()),
        "goal",
        format_args!("expected 1 to {MOST} goals, or \"none\""),
    )?;
    match &texts[..] {
        [text] if text.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        texts => texts
            .iter()
            .map(|text| Goal::parse(text, parts).map_err(|error| Invalid::new("goal", error)))
            .collect(),
    }
}

fn own_board(settings: &Settings, game: Variant) -> Result<Option<Board>> {
    for (key, others) in [("board", &["layout"][..]), ("layout", &["rows", "columns"])] {
        for &other in others {
            let clash = settings.has(key) && settings.has(other);
            require(!clash, other, format_args!("cannot go with the level's `{key}`"))?;
        }
    }
    let file = board_file(settings, "board", game)?;
    file.map(|file| resized(settings, file.board, Settings::has)).transpose()
}

/// The board or the layout that a level holds as text.
fn board_file(settings: &Settings, key: &'static str, game: Variant) -> Result<Option<BoardFile>> {
    let crush = parsed(settings, "crush")?.unwrap_or_default();
    let dialect = Dialect { game: Some(game.name()), parts: parts(settings)? };
    read(settings, key, |text| {
        let file = BoardFile::parse_for(text.as_bytes(), &dialect)?;
        let differs = |key, differs| differs && !settings.is_flag(key);
        let stray = if differs("game", Variant::stated_by(&file)?.is_some_and(|own| own != game)) {
            "game"
        } else if differs("crush", Crush::stated_by(&file)?.is_some_and(|own| own != crush)) {
            "crush"
        } else if file.parts()?.is_some_and(|own| own != dialect.parts) {
            "parts"
        } else {
            return Resume::require_none(&file).map(|()| file);
        };
        Err(Error::input(format!(
            "its `# {stray}:` line is not the level's: set the key `{stray}`"
        )))
    })
}

/// A given `board`, with the `rows` and `columns` that apply to it. Only bubble's can grow, by
/// empty rows under it.
fn resized(
    settings: &Settings,
    board: Board,
    applies: fn(&Settings, &str) -> bool,
) -> Result<Board> {
    let side = |key| Ok(settings.get::<usize>(key)?.filter(|_| applies(settings, key)));
    let (rows, columns) = (side("rows")?.unwrap_or(board.rows()), side("columns")?);
    let reason = format_args!("cannot go with a given board, which is {}", board.size());
    require(columns.is_none_or(|columns| columns == board.columns()), "columns", reason)?;
    if rows == board.rows() {
        return Ok(board);
    }
    require(rows > board.rows() && board.is_staggered(), "rows", reason)?;
    let mut taller = Deal::check_size(rows, board.columns())
        .and_then(|()| Board::staggered(rows, board.columns()))
        .map_err(|error| Invalid::new("rows", error))?;
    board.cells().for_each(|cell| taller.set(cell, board.get(cell)));
    Ok(taller)
}

fn dragging(settings: &Settings) -> Result<Dragging> {
    let clock = settings.get("clock")?;
    require(clock.is_none_or(|ticks| ticks >= 2), "clock", "a move takes at least 2 ticks")?;
    if clock.is_none() {
        settings.refuse_unused("frenzy-window", "clock", "needs a clock")?;
    }
    Ok(Dragging {
        steps: settings.get("steps")?.unwrap_or(Dragging::USUAL.steps),
        diagonals: settings.get("diagonals")?.unwrap_or(false),
        clock,
        window: settings.get("frenzy-window")?.unwrap_or(Dragging::USUAL.window),
    })
}

fn deal(settings: &Settings, game: Variant, colours: u16) -> Result<Deal> {
    require(game.takes("layout") || !settings.has("layout"), "layout", game.refusal("layout"))?;
    if let Some(layout) = board_file(settings, "layout", game)? {
        let letters = layout.alphabet().join(" ");
        let text: String = settings.get("layout")?.unwrap_or_default();
        let reason = format_args!(
            "its letters may be holes, blockers or candies: write _ for a hole, @ for a blocker and \
             . for a random candy, or for candies put `# alphabet: {letters:.40}` at its top"
        );
        require(letters.is_empty() || board::states(&text, "alphabet"), "layout", reason)?;
        return Deal::on_layout(layout.board, colours)
            .map_err(|error| Invalid::new("layout", error));
    }
    let (rows, columns, _) = game.profile().deal;
    let rows = settings.get("rows")?.unwrap_or(rows);
    let columns = settings.get("columns")?.unwrap_or(columns);
    Deal::new(rows, columns, colours)
        .map_err(|error| Invalid::new(if rows < columns { "columns" } else { "rows" }, error))
}

fn scoring(settings: &Settings, game: Variant) -> Result<Scoring> {
    let (base, penalty) = (settings.get("base")?, settings.get("penalty")?);
    let name: Option<String> = settings.get("scoring")?;
    let implied = base.map(|_| "combo").or(penalty.map(|_| "samegame"));
    let scoring = match name.as_deref().or(implied) {
        Some("chains") => Scoring::Chains,
        Some("candies") => Scoring::Candies,
        Some("run-length") => Scoring::RunLength,
        Some("combo") => Scoring::Combo { base: base.unwrap_or(1) },
        Some("samegame") => Scoring::SameGame { penalty: penalty.unwrap_or(true) },
        _ => game.profile().scoring,
    };
    if !matches!(scoring, Scoring::Combo { .. }) {
        settings.refuse_unused("base", "scoring", "only combo scoring has a base")?;
    }
    if !matches!(scoring, Scoring::SameGame { .. })
        || (name.is_none() && !game.profile().scoring.scores_the_end())
    {
        settings.refuse_unused("penalty", "scoring", "only samegame scoring has a penalty")?;
    }
    Ok(scoring)
}

fn spawner(
    settings: &Settings,
    weights: Option<Vec<f64>>,
    colours: impl Fn() -> u16,
) -> Result<Spawner> {
    let streams: Option<Vec<Vec<Colour>>> = settings.get("streams")?;
    let name: Option<String> = settings.get("refill")?;
    let implied = weights.as_ref().map(|_| "weighted").or(streams.as_ref().map(|_| "streams"));
    let name = name.as_deref().or(implied).unwrap_or("none");
    for (key, user) in [("weights", "weighted"), ("streams", "streams")] {
        if name == user {
            require(settings.has(key), "refill", format_args!("\"{name}\" needs `{key}`"))?;
        } else {
            settings.refuse_unused(key, "refill", &format!("cannot go with refill \"{name}\""))?;
        }
    }
    Ok(match (name, weights, streams) {
        ("uniform", ..) => Spawner::Uniform { colours: colours() },
        ("throttled", ..) => Spawner::Throttled { colours: colours() },
        ("weighted", Some(weights), _) => {
            let (given, colours) = (weights.len(), colours());
            let reason = format_args!("{given} given, but the colours are 1 to {colours}");
            require(given == usize::from(colours), "weights", reason)?;
            Spawner::Weighted(weights)
        }
        ("streams", _, Some(streams)) => Spawner::Streams(streams),
        _ => Spawner::None,
    })
}

fn watchdog(settings: &Settings) -> Result<Option<Watchdog>> {
    let watchdog = match settings.get::<String>("watchdog")?.as_deref() {
        Some("bias") => Watchdog::new(Remedy::Bias),
        Some("shuffle") => Watchdog::new(Remedy::Shuffle),
        _ => {
            settings.refuse_unused("min-swaps", "watchdog", "needs a watchdog")?;
            return Ok(None);
        }
    };
    Ok(Some(settings.get("min-swaps")?.map_or(watchdog, |least| watchdog.keeping(least))))
}

fn parsed<T: FromStr<Err = Error>>(settings: &Settings, key: &'static str) -> Result<Option<T>> {
    read(settings, key, str::parse)
}

fn read<T>(
    settings: &Settings,
    key: &'static str,
    parse: impl FnOnce(&str) -> crate::Result<T>,
) -> Result<Option<T>> {
    let text: Option<String> = settings.get(key)?;
    text.as_deref().map(parse).transpose().map_err(|error: Error| {
        // A board counts its lines from its own first, not the file's.
        let own = if error.to_string().starts_with("line ") { "its " } else { "" };
        Invalid::new(key, format_args!("{own}{error}"))
    })
}

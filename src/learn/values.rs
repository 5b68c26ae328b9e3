//! Learned values, and the rules that they are for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::model::{Aim, Model};
use super::train::CurvePoint;
use crate::board::Tile;
use crate::engine::{Observation, Playable};
use crate::rules::{Level, Start, options_of};
use crate::{Error, Result, Seed};

/// What only a dealt board shows. A given board may be any position of such a game.
const OF_DEAL: [&str; 2] = ["dealt-colours", "layout"];

/// An evaluation of afterstates that [`train`](super::train) learned. It is cheap to clone.
#[derive(Clone)]
pub struct Values {
    pub(crate) model: Arc<Model>,
    pub(super) rules: BTreeMap<String, String>,
    pub(super) seed: Seed,
    pub(super) curve: Vec<CurvePoint>,
}

impl Values {
    pub(super) fn new<G: Playable>(
        game: &G,
        model: Model,
        seed: Seed,
        curve: Vec<CurvePoint>,
    ) -> Self {
        Self { model: Arc::new(model), rules: rules_of(game), seed, curve }
    }

    /// The learning curve.
    pub fn curve(&self) -> &[CurvePoint] {
        &self.curve
    }

    /// The moves that they were learned from.
    pub fn moves(&self) -> u64 {
        self.curve.last().map_or(0, |point| point.moves)
    }

    /// Fails, naming the first difference, unless they were learned under the rules of `game`, for
    /// boards like that of `position`. Only the limit on moves and the listed candies may differ.
    /// Games that are not built in are told apart only by their size and their aim.
    pub fn require_fit<G: Playable>(&self, game: &G, position: &G::Position) -> Result<()> {
        let (rules, shape) = (rules_of(game), &self.model.network.layout.shape);
        let unfit = |learned: &str, here: &str| {
            Err(Error::input(format!(
                "the values were learned with {learned}, and this game has {here}: train others"
            )))
        };
        for key in
            ["game"].into_iter().chain(self.rules.keys().chain(rules.keys()).map(String::as_str))
        {
            let (learned, here) = (self.rules.get(key), rules.get(key));
            let is_open = key == "swaps" || (OF_DEAL.contains(&key) && learned.zip(here).is_none());
            if learned != here && !is_open {
                let spell = |value: Option<&String>, article| match value {
                    Some(value) if value.contains('\n') => format!("{article} {key}"),
                    Some(value) => format!("{key} {value:.60?}"),
                    None => format!("the default {key}"),
                };
                return unfit(&spell(learned, "one"), &spell(here, "another"));
            }
        }
        let (board, mut seen) = (game.board(position), Observation::default());
        game.observe(position, &mut seen);
        if (board.rows(), board.columns()) != (shape.rows, shape.columns) {
            let size = |rows, columns| format!("a board of {rows}x{columns}");
            return unfit(&size(shape.rows, shape.columns), &size(board.rows(), board.columns()));
        }
        let aims = [matches!(self.model.aim, Aim::Win { .. }), game.distance(position).is_some()];
        match aims.map(|is_to_win| if is_to_win { "a win to aim at" } else { "only a score" }) {
            [learned, here] if learned != here => unfit(learned, here),
            _ => Ok(()),
        }
    }
}

fn rules_of<G: Playable>(game: &G) -> BTreeMap<String, String> {
    let Some(level) = game.built_in().map(|game| game.level()) else {
        return [("game".into(), "custom".into())].into();
    };
    let mut rules = options_of(level);
    rules.remove("streams");
    rules.insert("game".into(), level.rules.game.to_string());
    rules.extend(holes_of(level).map(|holes| ("set of holes".into(), holes)));
    if let Start::Random(deal) = &level.start {
        let spelled = [deal.colours.to_string(), deal.layout.to_string()];
        rules.extend(OF_DEAL.map(String::from).into_iter().zip(spelled));
    }
    rules
}

fn holes_of(level: &Level) -> Option<String> {
    let board = level.start.board();
    let holes = board.cells().filter(|&cell| board.get(cell) == Tile::Hole);
    (!board.is_plain())
        .then(|| holes.map(|cell| format!("{cell}\n")).collect::<String>())
        .filter(|holes| !holes.is_empty())
}

/// The weights are too many to show.
impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values").field("rules", &self.rules).finish_non_exhaustive()
    }
}

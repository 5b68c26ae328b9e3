//! Learned values, and the rules that they are for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::model::{Aim, Model};
use super::train::CurvePoint;
use crate::board::Tile;
use crate::engine::Playable;
use crate::rules::{Start, Variant, options_of};
use crate::{Error, Result, Seed};

/// What only a dealt board shows. A given board may be any position of such a game.
const OF_DEAL: [&str; 2] = ["first colours", "layout"];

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
        let (rules, board) = (rules_of(game), game.board(position));
        let shape = &self.model.network.layout.shape;
        let sizes = [[shape.rows, shape.columns], [board.rows(), board.columns()]];
        let aims = [matches!(self.model.aim, Aim::Win { .. }), game.distance(position).is_some()];
        let differs = |key: &&str| match (self.rules.get(*key), rules.get(*key)) {
            (None, _) | (_, None) if OF_DEAL.contains(key) => false,
            (learned, here) => learned != here && *key != "swaps",
        };
        let keys = self.rules.keys().chain(rules.keys()).map(String::as_str);
        let [learned, here] = match ["game"].into_iter().chain(keys).find(differs) {
            key if key != Some("game") && sizes[0] != sizes[1] => {
                sizes.map(|[rows, columns]| format!("a board of {rows}x{columns}"))
            }
            Some(key) => [(&self.rules, "one"), (&rules, "another")].map(|(rules, which)| {
                match rules.get(key) {
                    Some(value) if value.contains('\n') => format!("{which} {key}"),
                    Some(value) => format!("{key} {value:.60?}"),
                    None => format!("the default {key}"),
                }
            }),
            None if aims[0] != aims[1] => {
                aims.map(|to_win| if to_win { "a win to aim at" } else { "only a score" }.into())
            }
            None => return Ok(()),
        };
        Err(Error::input(format!(
            "the values were learned with {learned}, and this game has {here}: train others"
        )))
    }
}

fn rules_of<G: Playable>(game: &G) -> BTreeMap<String, String> {
    let Some(level) = game.built_in().map(|game| game.level()) else {
        return [("game".into(), "custom".into())].into();
    };
    let mut rules = options_of(level);
    rules.remove("streams");
    rules.insert("game".into(), level.rules.game.to_string());
    let board = level.start.board();
    // In bubble they are the ceiling, which comes down.
    if level.rules.game != Variant::Bubble && board.unusual_tiles().any(|tile| tile == Tile::Hole) {
        let holes = board.cells().filter(|&cell| board.get(cell) == Tile::Hole);
        rules.insert(
            "holes".into(),
            holes.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" "),
        );
    }
    if let Start::Random(deal) = &level.start {
        let spelled = [deal.colours.to_string(), deal.layout.to_string()];
        rules.extend(OF_DEAL.map(String::from).into_iter().zip(spelled));
    }
    rules
}

/// The weights are too many to show.
impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values").field("rules", &self.rules).finish_non_exhaustive()
    }
}

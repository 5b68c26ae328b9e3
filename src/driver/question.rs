//! A request, checked against its game and with its defaults filled in.

use std::path::PathBuf;

use super::budget::Budget;
use super::request::{Method, Request};
use crate::encode::{Encoding, SolverSearch};
use crate::engine::{Gain, Playable, Session};
use crate::learn::Values;
use crate::rules::{Score, Variant};
use crate::sat::Solver;
use crate::search::{Algorithm, Query};
use crate::{Error, Result, Seed};

/// Of iterations or of nodes.
const DEFAULT_EFFORT: u64 = 100_000;

/// A [`Method`] with its settings. Under a budget they are the most that may be tried.
#[derive(Clone)]
pub(super) enum Search {
    Tree(Algorithm),
    Sat(SolverSearch),
}

#[derive(Clone)]
pub(super) struct Expert {
    pub(super) nodes: u64,
    pub(super) values: Option<Values>,
}

#[derive(Clone)]
pub(super) struct Question {
    pub(super) gain: Gain,
    pub(super) query: Query,
    pub(super) budget: Option<Budget>,
    /// Whether the scratch folder is for the generations of a beam search, and not for exact search.
    pub(super) saves_beam: bool,
    /// `None` leaves it to the expert, or else to the budget.
    pub(super) search: Option<Search>,
    pub(super) expert: Option<Expert>,
    pub(super) seed: Seed,
    /// Whether only the next move can be chosen, since what follows it is hidden.
    pub(super) is_under_chance: bool,
}

impl Question {
    pub(super) fn of<G: Playable>(session: &Session<G>, request: &Request) -> Result<Self> {
        let (game, seed) = (session.game(), session.seed().for_player());
        let level = game.built_in().map(|game| game.level());
        let is_under_chance = game.has_chance() && !request.clairvoyant;
        // The expert plays bubble to win, where a search with no goal is for the score.
        let aims_elsewhere =
            session.needed().is_none() && game.distance(session.position()).is_some();
        let method = request.algorithm.unwrap_or(match is_under_chance {
            false => Method::Exact,
            true if request.values.is_some() => Method::Expert,
            true if request.iterations.is_some() || request.deepest => Method::Mcts,
            true if request.nodes.is_none() && aims_elsewhere => Method::Mcts,
            true => Method::Expert,
        });
        let is_drag = level.is_some_and(|level| level.rules.game == Variant::Drag);
        let asked = request.swaps.map(|swaps| session.within_limit(swaps));
        let max_moves = asked.or(session.moves_left().map(|left| left as usize));
        // A drag is a search in itself.
        let max_moves = max_moves.or((is_drag && game.can_repeat()).then_some(1));
        let needed = session.needed().map(Score);

        let refusal = match is_under_chance {
            false if method == Method::Expert => {
                Some("the expert is for a game of chance: here other searches find whole lines")
            }
            true if !matches!(method, Method::Mcts | Method::Expert) => Some(
                "this search would see what chance is to bring: \
                 use --algorithm expert or mcts, or give the candies with --streams",
            ),
            true if request.target.is_some() || request.fewest || request.count => {
                Some("--target, --fewest and --count need a game with no chance in it")
            }
            _ if request.deepest && needed.is_some() => {
                Some("a goal would end the game early: --deepest needs --goal none")
            }
            true if request.all_moves && is_drag => {
                Some("--all-moves cannot value each path in a game of chance")
            }
            true if max_moves.is_none() => {
                Some("in a game of chance, --swaps must say how far to look")
            }
            _ => None,
        };
        refusal.or(request.conflict(method)).map_or(Ok(()), |it| Err(Error::input(it)))?;
        if let Some(needed) = needed.filter(|&needed| request.target > Some(needed)) {
            return Err(Error::input(format!(
                "the game ends once progress to its goal is {needed}: \
                 lower --target, or search for the score with --goal none"
            )));
        }

        let gain = match needed {
            None if request.deepest => Gain::DeepestCascade,
            None => Gain::Score,
            Some(_) if is_under_chance && game.reward().is_none() => session.gain_to_win(),
            Some(_) => Gain::Progress,
        };
        let goal = needed.filter(|_| !request.maximises() && !is_under_chance);
        let (target, fewest, counting) = (request.target.or(goal), request.fewest, request.count);
        let query = Query { max_moves, target, fewest, counting, ..Query::default() };

        // The expert sizes its own search to its nodes.
        let nodes = request.nodes.filter(|_| method != Method::Expert).map(Budget::Nodes);
        let budget = request.budget.map(Budget::Time).or(nodes);
        let saves_beam = request.scratch.is_some()
            && budget.is_some()
            && matches!(request.algorithm, None | Some(Method::Beam))
            && session
                .built_in()
                .is_some_and(|(game, start)| game.with_gain(gain).has_restarts(start, &query));
        let method = if saves_beam { Method::Beam } else { method };
        let is_left_open = request.algorithm.is_none() && request.scratch.is_none();
        let is_left_open = is_left_open && budget.is_some() && !is_under_chance;
        let search = (!is_left_open).then(|| Search::of(method, request, seed)).flatten();
        match &search {
            Some(Search::Tree(algorithm)) => query.check(*algorithm, game.can_repeat())?,
            Some(Search::Sat(_)) if query.needs_exact_search() => {
                return Err(Error::input(Query::ONLY_EXACT));
            }
            Some(Search::Sat(_)) => Encoding::check_rules(level)?,
            None => {}
        }
        if request.scratch.is_some() && !saves_beam {
            if method != Method::Exact {
                return Err(Error::input(
                    "--scratch needs exact search, or a budget for the beam in a whole game of SameGame \
                     on up to about 16x16 plain candies",
                ));
            }
            let refusal = || Error::input("only a built-in game can spill to a scratch folder");
            let (game, start) = session.built_in().ok_or_else(refusal)?;
            game.with_gain(gain).check_question(start, &query, true)?;
        }
        let expert =
            (method == Method::Expert).then(|| Expert::of(session, request)).transpose()?;
        Ok(Self { gain, query, budget, saves_beam, search, expert, seed, is_under_chance })
    }
}

impl Expert {
    fn of<G: Playable>(session: &Session<G>, request: &Request) -> Result<Self> {
        let read = |path: &PathBuf| {
            let values = Values::read(path)?;
            let fit = values.require_fit(session.game(), session.position());
            fit.map(|()| values).map_err(|error| error.in_file(path))
        };
        let usual = if request.budget.is_some() { u64::MAX } else { DEFAULT_EFFORT };
        let values = request.values.as_ref().map(read).transpose()?;
        Ok(Self { nodes: request.nodes.unwrap_or(usual), values })
    }
}

impl Search {
    fn of(method: Method, request: &Request, seed: Seed) -> Option<Self> {
        let (width, effort) = match request.has_budget() {
            false => (Algorithm::DEFAULT_WIDTH, DEFAULT_EFFORT),
            true => (usize::MAX, u64::MAX),
        };
        let iterations = request.iterations.unwrap_or(effort);
        Some(match method {
            Method::Exact => Self::Tree(Algorithm::Exact),
            Method::DepthFirst => Self::Tree(Algorithm::DepthFirst),
            Method::Beam => Self::Tree(Algorithm::Beam { width: request.width.unwrap_or(width) }),
            Method::Mcts => Self::Tree(Algorithm::Mcts { iterations, seed }),
            Method::Nrpa => Self::Tree(Algorithm::Nrpa { iterations, seed }),
            Method::Sat => Self::Sat(SolverSearch {
                solver: request.solver.clone().map_or(Solver::Varisat, Solver::Program),
                proof: request.proof.clone(),
            }),
            Method::Expert => return None,
        })
    }
}

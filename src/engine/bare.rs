//! The bare rule, on the kernels for tall columns and for packed boards.

use super::interface::{Engine, Rooted, Sight, Streaming, Tree, Watcher};
use super::packed_rule::PackedRule;
use super::{Gain, Objective, Session, Task};
use crate::board::{Board, Move, Swap};
use crate::kernels::Simulator;
use crate::kernels::packed::{Layout, Packed, Pipeline, with_packing};
use crate::rules::{Effect, Level, PerftCount, Rules, Score, Scoring};
use crate::search::{self, Algorithm, Answer, Counters, Game, Query, Total};
use crate::{Limits, Result, Seed};

/// Match-3 with no refill and no special candies, on a board of any size.
///
/// [`solve_board`] is quicker on small boards. This is for building on: to give a search your own
/// evaluation, or to explore a [`PositionGraph`](crate::search::PositionGraph).
#[derive(Clone, Copy, Debug, Default)]
pub struct BareRule(pub Objective);

impl Game for BareRule {
    type Position = Simulator;
    type Move = Swap;

    fn moves(&self, position: &Simulator, moves: &mut Vec<Swap>) {
        moves.extend(position.legal_swaps());
    }

    fn apply(&self, position: &Simulator, swap: Swap) -> Result<(Simulator, Score)> {
        let mut after = position.clone();
        let gain = self.0.gain(&after.play(swap)?)?;
        Ok((after, gain))
    }

    fn total(&self) -> Total {
        self.0.parts().1.total()
    }

    fn promise(&self, position: &Simulator) -> f64 {
        self.0.parts().0.mobility(position.legal_swaps().len())
    }

    fn remaining(&self, position: &Simulator) -> Option<u64> {
        Some(position.candies())
    }

    fn ceiling(&self, position: &Simulator) -> Option<Score> {
        self.0.ceiling(position.candies())
    }

    fn heap_bytes(&self, position: &Simulator) -> usize {
        position.heap_bytes()
    }
}

/// A game in progress. Its own swaps are played on the columns, whichever kernel searches.
#[derive(Clone)]
pub(super) struct BareEngine {
    simulator: Simulator,
    scoring: Scoring,
    packs: bool,
}

impl BareEngine {
    pub(super) fn start(board: &Board, rules: &Rules, packs: bool) -> Result<Self> {
        Ok(Self { simulator: Simulator::under(board, rules.crush)?, scoring: rules.scoring, packs })
    }

    /// The board and its layout, if searches are to pack it.
    fn packable(&self) -> Option<(Board, Layout)> {
        let board = self.packs.then(|| self.board())?;
        Layout::for_board(&board).map(|layout| (board, layout))
    }
}

impl Engine for BareEngine {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn board(&self) -> Board {
        self.simulator.board()
    }

    fn candies(&self) -> u64 {
        self.simulator.candies()
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        moves.extend(self.simulator.legal_swaps().into_iter().map(Move::from));
    }

    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        let (swap, mut watched) = (step.try_into()?, Ok(()));
        let cascade = match watch {
            None => self.simulator.play(swap)?,
            Some(watch) => self.simulator.play_watched(swap, |after, round, cleared| {
                if watched.is_ok() {
                    watched = watch(round, cleared, &|board| after.store(board));
                }
            })?,
        };
        watched?;
        Ok(Effect { cascade, score: self.scoring.score(&cascade)?, ..Effect::default() })
    }

    fn tree(&self, gain: Gain, _: Sight) -> Box<dyn Tree + '_> {
        let objective = match gain {
            Gain::Score => Objective::Score(self.scoring),
            Gain::DeepestCascade => Objective::DeepestCascade,
            // With no goal there is no progress, and a session does not ask for it.
            Gain::Chains | Gain::Progress | Gain::Advance => Objective::default(),
        };
        let Some((board, layout)) = self.packable() else {
            let (game, root) = (BareRule(objective), self.simulator.clone());
            return Box::new(Rooted { game, root, name: Move::from });
        };
        with_packing!(layout, |W, P| Box::new(Streaming {
            rooted: Rooted {
                game: PackedRule::<W, P> { layout, objective },
                root: Packed::new(&layout, &board),
                name: move |swap| Move::from(layout.swap(swap)),
            },
            solve: search::stream::solve,
        }))
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        let (game, start) = (BareRule::default(), &self.simulator);
        let Some((_, layout)) = &self.packable() else {
            return search::perft(&game, start, depth, limits, None);
        };
        // A swap takes at least three candies, so a longer pipeline would stay empty.
        let longest = start.candies() as usize / 3;
        with_packing!(layout, |W, P| {
            let bytes_a_depth = Pipeline::<W, P>::BYTES_A_DEPTH;
            let counters = Counters {
                bytes_a_depth,
                new: &move |depth| {
                    let mut pipeline = Pipeline::<W, P>::new(depth.min(longest));
                    Box::new(move |roots: &[Simulator], counts: &mut [PerftCount]| {
                        let packed = roots.iter().map(|root| Packed::new(layout, &root.board()));
                        Ok(pipeline.count(packed, layout, counts, limits)?)
                    })
                },
            };
            search::perft(&game, start, depth, limits, Some(counters))
        })
    }
}

fn session(board: &Board, scoring: Scoring, task: Task, limits: &Limits) -> Result<Session> {
    board.require_plain()?;
    let level = Level::new(board.clone(), Rules::default().with_scoring(scoring));
    Session::for_task(level, task, Seed::default(), limits)
}

/// Counts the legal swap sequences of each length from 1 to `depth`, which is at most 1,000.
///
/// Every swap is resolved in full: there is no table, and no shortcut at the leaves. The board must
/// be at rest. The work is shared on rayon's current thread pool.
pub fn perft(board: &Board, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
    session(board, Scoring::Chains, Task::Count, limits)?.perft(depth)
}

/// Searches a board at rest under the bare rule.
///
/// Before it is returned, the line is replayed on the reference, which shares no code with the
/// engine that found it. If the two disagree, that is an error.
pub fn solve_board(
    board: &Board,
    objective: Objective,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<Swap>> {
    let (scoring, gain) = objective.parts();
    let answer = session(board, scoring, Task::Search, limits)?.solve(gain, query, algorithm)?;
    Ok(answer.map(|step| Swap::try_from(&step).expect("a move of the game of swaps")))
}

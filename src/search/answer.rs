//! What a search finds.

use crate::Stop;
use crate::rules::{NetScore, Score};

/// The best line that a search found, and what it proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<Move> {
    /// The points that `moves` win.
    pub score: Score,
    /// The points that they lose by how they end. The best line has the most left after that.
    pub penalty: Score,
    /// The line.
    pub moves: Vec<Move>,
    /// Whether it is proved that no line scores more.
    pub optimal: bool,
    /// The lowest score, less any penalty, that it is proved no line can pass.
    pub upper_bound: Option<NetScore>,
    /// Whether the target can be reached. `None` if there is no target or the question is open.
    pub reached: Option<bool>,
    /// Whether it is proved that no shorter line reaches the target.
    pub fewest: bool,
    /// The number of lines with the best score, if that was asked for and the search finished.
    pub optimal_count: Option<u64>,
    /// The moves that the search played.
    pub nodes: u64,
    /// The limit that ended the search early.
    pub stop: Option<Stop>,
    /// Of a search that goes in generations, the width that those which it finished are worth. That
    /// repeats the line, even if a later one was stopped.
    pub(crate) effort: Option<u64>,
}

impl<Move> Answer<Move> {
    /// A line of which nothing is proved.
    pub(crate) fn of(moves: Vec<Move>, score: Score, penalty: Score) -> Self {
        Self {
            score,
            penalty,
            moves,
            optimal: false,
            upper_bound: None,
            reached: None,
            fewest: false,
            optimal_count: None,
            nodes: 0,
            stop: None,
            effort: None,
        }
    }

    /// The line with no move, in a game where it may end there.
    pub(crate) fn without_moves() -> Self {
        Self::of(Vec::new(), Score(0), Score(0))
    }

    /// The score less the penalty.
    pub fn net(&self) -> NetScore {
        self.score.less(self.penalty)
    }

    /// Takes in an upper `bound` on the gain of any line, and what the answer itself proves.
    pub(crate) fn bound_by(&mut self, bound: Option<Score>) {
        let proved = [bound.map(|gain| gain.less(Score(0))), self.optimal.then(|| self.net())];
        self.upper_bound = proved.into_iter().chain([self.upper_bound]).flatten().min();
    }

    pub(crate) fn map<Other>(self, convert: impl FnMut(&Move) -> Other) -> Answer<Other> {
        self.with_moves(self.moves.iter().map(convert).collect())
    }

    /// The same answer, with its line written in other moves.
    pub(crate) fn with_moves<Other>(&self, moves: Vec<Other>) -> Answer<Other> {
        Answer {
            score: self.score,
            penalty: self.penalty,
            moves,
            optimal: self.optimal,
            upper_bound: self.upper_bound,
            reached: self.reached,
            fewest: self.fewest,
            optimal_count: self.optimal_count,
            nodes: self.nodes,
            stop: self.stop,
            effort: self.effort,
        }
    }
}

/// The next move in a game of chance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recommendation<Move> {
    /// The move that seems best, or `None` if none was tried, as when none is legal.
    pub step: Option<Move>,
    /// The mean score of the playouts that began with it. Their later moves are chosen with little
    /// or no thought, so best play scores more on average.
    pub value: f64,
    /// How many playouts began with it.
    pub playouts: u64,
    /// The moves that the search played.
    pub nodes: u64,
    /// The limit that ended the search early.
    pub stop: Option<Stop>,
    /// Each legal move, with the mean score and the number of the playouts that began with it. It
    /// is empty if a limit came before any playout ended.
    pub candidates: Vec<(Move, f64, u64)>,
}

impl<Move> Default for Recommendation<Move> {
    fn default() -> Self {
        Self { step: None, value: 0.0, playouts: 0, nodes: 0, stop: None, candidates: Vec::new() }
    }
}

impl<Move> Recommendation<Move> {
    pub(crate) fn map<Other>(self, convert: impl Fn(Move) -> Other) -> Recommendation<Other> {
        let Self { step, value, playouts, nodes, stop, candidates } = self;
        let named = |(step, value, playouts)| (convert(step), value, playouts);
        let candidates = candidates.into_iter().map(named).collect();
        Recommendation { step: step.map(convert), value, playouts, nodes, stop, candidates }
    }
}

//! The one driver of searches. It turns a [`Request`] into runs of algorithms, and owns their clock
//! and their memory.

mod all_moves;
mod anytime;
mod budget;
mod first_line;
mod line;
mod next_move;
mod portfolio;
mod question;
mod report;
mod request;
mod schedule;
mod scouts;

use std::time::Instant;

pub use report::{Finding, MoveValue, Report, SearchSettings};
pub use request::{Method, Request};

use crate::engine::{Chance, Playable, Session};
use crate::sat::ProofFolder;
use crate::{Limits, Result, parallel};
use line::best_line;
use question::Question;

impl<G: Playable> Session<G> {
    /// Searches from here as `match3 search` does, no further than the limit on moves allows. In a
    /// built-in game, what it finds is replayed on the reference, and a disagreement is an error.
    ///
    /// A limit is not an error: the report then has the best line so far, and says which limit it
    /// was. The work is shared on rayon's current thread pool, or on fewer threads if memory is short.
    pub fn search(&self, request: &Request, limits: &Limits) -> Result<Report> {
        parallel::on_at_most(limits.threads(), || self.search_on_this_pool(request, limits))?
    }

    fn search_on_this_pool(&self, request: &Request, limits: &Limits) -> Result<Report> {
        let (started, question) = (Instant::now(), Question::of(self, request)?);
        request.proof.iter().try_for_each(|folder| ProofFolder::at(folder).prepare())?;
        let limits = &request.scratch.iter().fold(limits.clone(), Limits::with_scratch);
        let (mut values, mut lemmas) = (None, None);
        let (finding, settings) = if question.is_under_chance {
            let session = self.viewed(question.gain, Chance::Sampled)?;
            let (next, settings) =
                next_move::recommend(&session, &question, request.all_moves, limits)?;
            (Finding::NextMove(next), settings)
        } else if request.all_moves {
            let session = self.viewed(question.gain, Chance::Real)?;
            let (best, each) = all_moves::value_each(&session, &question, limits)?;
            values = Some(each);
            (Finding::Line(best), None)
        } else {
            let session = self.viewed(question.gain, Chance::Real)?;
            let found = best_line(&session, &question, limits)?;
            lemmas = found.lemmas;
            (Finding::Line(found.answer), found.settings)
        };
        Ok(Report {
            finding,
            gain: question.gain,
            max_moves: question.query.max_moves,
            target: question.query.target,
            settings,
            values,
            lemmas,
            time: started.elapsed(),
            request: request.clone(),
        })
    }
}

//! The search for one best line, with or without a budget.

use super::anytime::{Anytime, Found};
use super::question::Question;
use super::{budget, first_line, scouts};
use crate::engine::{Playable, Session};
use crate::{Limits, Result};

/// A quick line comes first, so that whatever stops the search, it has one to give.
pub(super) fn best_line<G: Playable>(
    session: &Session<G>,
    question: &Question,
    limits: &Limits,
) -> Result<Found> {
    let mut anytime = Anytime::new(session, question, limits);
    match (question.budget, &question.search) {
        (None, Some(search)) => {
            scouts::send_before(search, &mut anytime)?;
            anytime.finish_with(search)
        }
        (budget, search) => {
            first_line::play(&mut anytime)?;
            budget::spend(budget.unwrap_or_default(), search.as_ref(), &mut anytime)?;
            anytime.finish()
        }
    }
}

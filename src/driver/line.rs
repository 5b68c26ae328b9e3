//! The search for one best line, with or without a budget.

use super::anytime::{Anytime, Found};
use super::question::Question;
use super::{first_line, portfolio, scouts};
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
        (None, search) => {
            let search = search.as_ref().expect("only a budget leaves the search open");
            scouts::send_before(search, &mut anytime)?;
            anytime.finish_with(search)
        }
        (Some(budget), search) => {
            first_line::play(&mut anytime)?;
            portfolio::spend(budget, search.as_ref(), &mut anytime)?;
            anytime.finish()
        }
    }
}

//! Checking a line that a search found, before anyone relies on it.

use std::collections::VecDeque;

use super::{Position, Pursuit};
use crate::board::Swap;
use crate::rules::{Score, Spawner, Start};
use crate::search::Game as _;
use crate::sim::Reference;
use crate::{Error, Result};

impl Pursuit {
    /// Fails unless `swaps`, played afresh from the game's first position, gain `claimed`.
    ///
    /// If the [`Reference`] simulator knows the rules, it must also agree on every cascade and on
    /// the last board. For special candies, blockers and holes there is no second engine.
    pub(crate) fn check_line(
        &self,
        start: &Position,
        swaps: &[Swap],
        claimed: Score,
    ) -> Result<()> {
        let (mut position, mut score) = (start.clone(), Score(0));
        let mut cascades = Vec::new();
        for &swap in swaps {
            cascades.push(self.try_swap(&position, swap)?.cascade);
            let (after, gain) = self.apply(&position, swap)?;
            (position, score) = (after, self.total().after(score, gain)?);
        }
        if score != claimed {
            return Err(Error::check(format!(
                "the search scored its line {claimed}, but it replays to {score}"
            )));
        }

        let level = self.game().level();
        let mut streams: Vec<VecDeque<_>> = match (&level.rules.spawner, &level.start) {
            (Spawner::None, _) => Vec::new(),
            // Settling first would have used an unknown part of each stream.
            (Spawner::Streams(streams), Start::Board(_)) => {
                streams.iter().cloned().map(Into::into).collect()
            }
            _ => return Ok(()),
        };
        if level.rules.specials || !start.board().is_plain() {
            return Ok(());
        }
        let mut reference = Reference::new(start.board())?;
        let mut agrees = true;
        for (&swap, cascade) in swaps.iter().zip(cascades) {
            let spawn = |column: usize| streams.get_mut(column)?.pop_front();
            agrees &= reference.play_with_refill(swap, u64::MAX, spawn)? == cascade;
        }
        if !agrees || *reference.board() != position.board() {
            return Err(Error::check(
                "the reference simulator plays the search's line differently",
            ));
        }
        Ok(())
    }
}

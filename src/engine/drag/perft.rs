//! Counting paths by walking them, so that each step is taken once for all the paths through it.

use super::super::compact::{CompactEngine, Position, Searched};
use super::super::{Gain, Sight};
use crate::games::bits::{Bit, Planes, members};
use crate::games::drag::{Game, State};
use crate::games::rulebook::{Rulebook, Turn};
use crate::limits::Pacer;
use crate::rules::PerftCount;
use crate::{Error, Limits, Result, parallel, search};

/// More first moves than this would take days.
const MOST_PATHS: u64 = 1 << 44;
/// The most steps of all moves of a sequence. Each holds a frame on the stack.
const MOST_NESTED: usize = 2000;

pub(super) fn count(
    engine: &CompactEngine<Game>,
    depth: usize,
    limits: &Limits,
) -> Result<Vec<PerftCount>> {
    let (game, root) = engine.searched(Gain::Chains, Sight::Full);
    let rules = game.referee.rules;
    search::check_depth(depth)?;
    if depth * rules.most_steps(&root.state) > MOST_NESTED {
        return Err(Error::input(format!("depth {depth} is too deep to count paths to")));
    } else if root.halt.is_none() && rules.count_moves(&root.state) > MOST_PATHS {
        return Err(Error::input(format!(
            "the paths of up to {} steps are too many to count: lower --steps",
            rules.most_steps(&root.state)
        )));
    }
    let mut totals = vec![PerftCount::default(); depth];
    let firsts = members(root.state.planes.filled()).filter(|_| root.halt.is_none() && depth > 0);
    let from_each = parallel::map(firsts.collect::<Vec<_>>(), |first| -> Result<_> {
        let mut counts = vec![PerftCount::default(); depth];
        let mut walker = Walker { game: &game, pacer: Pacer::new(limits) };
        walker.carry(&root, root.state.planes, first, 1, &mut counts)?;
        Ok(counts)
    });
    for counts in from_each {
        for (total, count) in totals.iter_mut().zip(counts?) {
            total.sequences += count.sequences;
            total.chains += count.chains;
        }
    }
    Ok(totals)
}

struct Walker<'a> {
    game: &'a Searched<'a, Game>,
    pacer: Pacer<'a>,
}

impl Walker<'_> {
    /// Takes each step from `held` as the `steps`th of a move that began in `start`, and has made
    /// its board `planes`.
    fn carry(
        &mut self,
        start: &Position<State>,
        planes: Planes,
        held: Bit,
        steps: usize,
        counts: &mut [PerftCount],
    ) -> Result<()> {
        let referee = &self.game.referee;
        let rules = referee.rules;
        self.pacer.spend(1)?;
        for next in rules.onward(planes.filled(), held) {
            let mut planes = planes;
            planes.exchange(held, next);
            counts[0].sequences += 1;
            if counts.len() > 1 || rules.frame.has_run(&planes) {
                counts[0].chains += self.release(start, planes, steps, &mut counts[1..])?;
            }
            if steps < rules.most_steps(&start.state) {
                self.carry(start, planes, next, steps + 1, counts)?;
            }
        }
        Ok(())
    }

    /// Ends a move, counts the moves that follow, and gives its chains.
    fn release(
        &mut self,
        start: &Position<State>,
        planes: Planes,
        steps: usize,
        later: &mut [PerftCount],
    ) -> Result<u64> {
        let referee = &self.game.referee;
        let mut state = State { planes, ..start.state };
        if later.is_empty() && !referee.refills() {
            let mut turn = Turn::imagined();
            referee.rules.release(&mut state, steps, &mut turn)?;
            return Ok(turn.cascade.chains);
        }
        let mut after = start.clone();
        after.state = state;
        let effect = referee
            .turn(&mut after, None, |state, turn| referee.rules.release(state, steps, turn))?;
        if !later.is_empty() && after.halt.is_none() {
            for first in members(after.state.planes.filled()) {
                self.carry(&after, after.state.planes, first, 1, later)?;
            }
        }
        Ok(effect.cascade.chains)
    }
}

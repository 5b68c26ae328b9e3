//! Which searches a budget buys. Only one that was finished gives its line, so the same
//! settings repeat that line on any machine.

use super::anytime::Anytime;
use super::budget::Budget;
use super::question::Search;
use super::schedule::Schedule;
use crate::Result;
use crate::engine::Playable;
use crate::rules::Variant;
use crate::search::Algorithm;

/// Left to choose, a budget gives exact search this share of what is left.
const PROOF_SHARE: f64 = 0.25;
/// In the games where playouts can beat a beam, each search by them gets this share of what is left.
const PLAYOUT_SHARE: f64 = 0.5;
/// Tree search is ahead there only at first, so it gets no more iterations than this.
const EARLY_ITERATIONS: u64 = 20_000;
/// Exact search has no chance on a board of collapse with more cells.
const SMALL_COLLAPSE: usize = 100;

pub(super) fn spend<G: Playable>(
    budget: Budget,
    search: Option<&Search>,
    anytime: &mut Anytime<G>,
) -> Result<()> {
    let (game, question) = (anytime.session.game(), anytime.question);
    let variant = game.built_in().map(|game| game.level().rules.game);
    let (is_whole_game, seed) = (question.query.max_moves.is_none(), question.seed);
    let favours_playouts = search.is_none()
        && is_whole_game
        && !game.can_repeat()
        && matches!(variant, Some(Variant::Swap | Variant::Hex));
    let (exact, any_beam) = (Search::Tree(Algorithm::Exact), Algorithm::Beam { width: usize::MAX });
    let (prover, heuristic) = match search {
        None if variant == Some(Variant::Drag) => (None, any_beam),
        None if variant == Some(Variant::Collapse) && anytime.session.cells() > SMALL_COLLAPSE => {
            (None, any_beam)
        }
        None => (Some((&exact, PROOF_SHARE)), any_beam),
        Some(&Search::Tree(heuristic)) if heuristic.effort().is_some() => (None, heuristic),
        Some(prover) => (Some((prover, 1.0)), any_beam),
    };
    let (usual, most) = (Algorithm::DEFAULT_WIDTH as u64, heuristic.effort().unwrap_or(1));
    if question.saves_beam {
        // Even no budget at all gets the line that was saved.
        anytime.attempt(
            &Search::Tree(heuristic.with_effort(1)),
            &anytime.limits().overtime().with_nodes(0),
        )?;
    }
    let mut spender = Spender { anytime, budget, is_exhausted: false };
    let mut schedule = Schedule::new(spender.spent(), budget.amount(), usual, most);

    if favours_playouts {
        spender.play_out(Algorithm::Mcts { iterations: EARLY_ITERATIONS, seed }, &schedule)?;
    }
    if let Some((prover, share)) = prover {
        if !is_whole_game || !game.can_repeat() {
            spender.widen(heuristic, usual, &mut schedule)?;
        }
        let amount = share * schedule.left(spender.spent());
        if !spender.is_over() && amount > 0.0 {
            spender.is_exhausted = spender.attempt(prover, amount)?.is_some();
        }
    }
    if favours_playouts {
        spender.play_out(Algorithm::Nrpa { iterations: u64::MAX, seed }, &schedule)?;
    }
    spender.widen(heuristic, most, &mut schedule)
}

struct Spender<'a, 'b, G: Playable> {
    anytime: &'a mut Anytime<'b, G>,
    budget: Budget,
    /// Whether a search has seen all that there is.
    is_exhausted: bool,
}

impl<G: Playable> Spender<'_, '_, G> {
    fn spent(&self) -> f64 {
        self.anytime.spent(self.budget)
    }

    fn attempt(&mut self, search: &Search, amount: f64) -> Result<Option<u64>> {
        self.anytime.attempt(search, &self.budget.of(amount).limit(&self.anytime.limits()))
    }

    fn is_over(&self) -> bool {
        let anytime = &self.anytime;
        // The most combos may still be made in fewer steps.
        let may_shorten = anytime.session.has_longer_moves()
            && anytime.best().is_some_and(|best| !best.moves.is_empty());
        self.is_exhausted
            || anytime.stop.is_some()
            || (anytime.is_repeatable()
                && (anytime.has_decided_target() || (anytime.is_optimal() && !may_shorten)))
    }

    /// Runs `heuristic` with one effort after another, until one of `most` is finished.
    fn widen(&mut self, heuristic: Algorithm, most: u64, schedule: &mut Schedule) -> Result<()> {
        let mut widest_nodes = None;
        while !self.is_over()
            && schedule.greatest() < most
            && let Some(effort) = schedule.next(self.spent())
        {
            let (before, is_widest) = (self.spent(), effort > schedule.greatest());
            // Such a search loses only its last generation when it is stopped, so it needs no sizing.
            if self.anytime.has_generations {
                let search = Search::Tree(heuristic.with_effort(most));
                return self.attempt(&search, schedule.left(before)).map(drop);
            }
            let search = Search::Tree(heuristic.with_effort(effort));
            let Some(nodes) = self.attempt(&search, schedule.left(before))? else {
                schedule.note_stopped(effort);
                continue;
            };
            // A beam that plays no more moves for being twice as wide has room for all.
            let is_beam = matches!(heuristic, Algorithm::Beam { .. });
            self.is_exhausted =
                is_beam && effort >= 2 * schedule.greatest() && widest_nodes == Some(nodes);
            widest_nodes = if is_widest { Some(nodes) } else { widest_nodes };
            schedule.note_finished(effort, self.spent() - before);
        }
        Ok(())
    }

    /// Works up to the iterations of `sampler`, in a share of what is left of the `whole`.
    fn play_out(&mut self, sampler: Algorithm, whole: &Schedule) -> Result<()> {
        let (most, spent) = (sampler.effort().unwrap_or(1), self.spent());
        let end = spent + PLAYOUT_SHARE * whole.left(spent);
        self.widen(sampler, most, &mut Schedule::new(spent, end, 1, most))
    }
}

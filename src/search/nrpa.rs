//! Nested rollout policy adaptation, after Rosin (2011).
//!
//! A playout draws each move with odds that a policy gives its code. Each level of the nest calls
//! the one below again and again, and leans its own copy of the policy towards the best line seen.
//! The iterations are shared among independent runs, whose number does not depend on the threads.

use rustc_hash::FxHashMap;

use super::game::{playout_moves, position_bytes};
use super::halt::Halt;
use super::value::LineValue;
use super::{Answer, Game, Query};
use crate::limits::Pacer;
use crate::rules::Score;
use crate::{Limits, Result, Rng, Seed, Stop, parallel};

const MOST_RUNS: u64 = 16;
/// A policy needs about this many playouts to learn.
const ITERATIONS_A_RUN: u64 = 20_000;
/// The most calls that one level makes.
const MOST_CALLS: u64 = 100;
/// Keeps sums and ratios of odds finite.
const LARGEST_ODDS: f64 = 1e100;

/// The odds of each code, which are 1 until they are learned.
type Policy = FxHashMap<u64, f64>;

pub(super) fn search<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    iterations: u64,
    seed: Seed,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let runs = (iterations / ITERATIONS_A_RUN).next_power_of_two().clamp(2, MOST_RUNS);
    let runs = runs.min(iterations);
    let each = iterations / runs;
    let levels = (1..).find(|&levels| MOST_CALLS.saturating_pow(levels) >= each).unwrap_or(1);
    let calls = (1..).find(|calls: &u64| calls.saturating_pow(levels) >= each).unwrap_or(1);
    let finished = parallel::map(0..runs, |index| {
        let mut run = Run {
            game,
            start,
            query,
            limits,
            pacer: Pacer::new(limits),
            memory: limits.memory() / runs as usize / (levels as usize + 1),
            rng: seed.child(index).rng(),
            calls,
            playouts_left: each + u64::from(index < iterations % runs),
            best: (LineValue::at_start(game, start, query), Vec::new()),
            nodes: 0,
            most_nodes: limits.nodes_left() / runs,
        };
        let halt = limits.check().map_err(Halt::from).and_then(|()| run.all(levels)).err();
        limits.report("runs", index + 1, Some(runs));
        (run.best, run.nodes, halt)
    });
    let (mut best, mut all_nodes, mut stop) = (None, 0, None);
    for (found, nodes, halt) in finished {
        all_nodes += nodes;
        stop = stop.or(halt.map(|halt| halt.into_stop(limits)).transpose()?);
        best = [Some(found), best].into_iter().flatten().max_by_key(|(value, _)| value.rank());
    }
    let (value, line) = best.expect("there is a run");
    Ok(Answer { nodes: all_nodes, stop, ..value.answer(query, line) })
}

/// A playout, as a policy learns from it.
struct Rollout {
    value: LineValue,
    /// The codes of the legal moves at each turn.
    codes: Vec<u64>,
    /// For each turn, where its codes end, and which was chosen.
    turns: Vec<(usize, u64)>,
}

struct Run<'a, G: Game> {
    game: &'a G,
    start: &'a G::Position,
    query: &'a Query,
    limits: &'a Limits,
    pacer: Pacer<'a>,
    /// The bytes for one level's policy and rollout.
    memory: usize,
    rng: Rng,
    calls: u64,
    playouts_left: u64,
    best: (LineValue, Vec<G::Move>),
    nodes: u64,
    most_nodes: u64,
}

impl<G: Game> Run<'_, G> {
    fn all(&mut self, levels: u32) -> Result<(), Halt> {
        while !self.is_done() {
            self.nest(levels, &Policy::default())?;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.playouts_left == 0 || self.best.0.meets(self.query)
    }

    fn nest(&mut self, level: u32, policy: &Policy) -> Result<Rollout, Halt> {
        if level == 0 {
            return self.play_out(policy);
        }
        let (mut policy, mut best) = (policy.clone(), self.nest(level - 1, policy)?);
        for _ in 1..self.calls {
            if self.is_done() {
                break;
            }
            adapt(&mut policy, &best);
            let rollout = self.nest(level - 1, &policy)?;
            if rollout.value.rank() >= best.value.rank() {
                best = rollout;
            }
        }
        Ok(best)
    }

    fn play_out(&mut self, policy: &Policy) -> Result<Rollout, Halt> {
        let Self { game, query, .. } = *self;
        let value = LineValue::at_start(game, self.start, query);
        let mut rollout = Rollout { value, codes: Vec::new(), turns: Vec::new() };
        let (mut position, mut score) = (self.start.clone(), Score(0));
        let (mut line, mut kept, mut moves, mut sums) = (Vec::new(), 0, Vec::new(), Vec::new());
        self.playouts_left -= 1;
        self.pacer.spend(1)?;
        while query.max_moves != Some(line.len()) && !rollout.value.meets(query) {
            moves.clear();
            playout_moves(game, &position, query, &mut moves);
            if moves.is_empty() {
                break;
            }
            self.pacer.spend(position_bytes(game, &position))?;
            let held = size_of_val(&*rollout.codes) + size_of_val(&*rollout.turns);
            if held + 17 * policy.capacity() > self.memory {
                return Err(Stop::MemoryLimit.into());
            }
            if self.nodes >= self.most_nodes {
                return Err(Stop::NodeLimit.into());
            }
            let (first, mut sum) = (rollout.codes.len(), 0.0);
            rollout.codes.extend(moves.iter().map(|step| game.move_code(&position, step)));
            sums.clear();
            for code in &rollout.codes[first..] {
                sum += odds(policy, code);
                sums.push(sum);
            }
            let drawn = self.rng.fraction() * sum;
            let chosen = sums.partition_point(|&sum| sum <= drawn).min(moves.len() - 1);
            rollout.turns.push((rollout.codes.len(), rollout.codes[first + chosen]));

            let step = moves.swap_remove(chosen);
            let (next, gain) = game.apply_within(&position, &step, self.limits)?;
            (position, score) = (next, game.total().after(score, gain)?);
            self.nodes += 1;
            line.push(step);
            let value = LineValue::at(game, &position, score, query.max_moves == Some(line.len()));
            if value.rank() > rollout.value.rank() {
                (rollout.value, kept) = (value, line.len());
            }
        }
        // The moves after the best point of the line are nothing to learn from.
        rollout.turns.truncate(kept);
        if rollout.value.rank() > self.best.0.rank() {
            line.truncate(kept);
            self.best = (rollout.value, line);
        }
        Ok(rollout)
    }
}

fn odds(policy: &Policy, code: &u64) -> f64 {
    policy.get(code).copied().unwrap_or(1.0)
}

/// One step of gradient ascent on the logarithm of the chance of playing `rollout`.
fn adapt(policy: &mut Policy, rollout: &Rollout) {
    let (mut shares, mut first) = (Vec::with_capacity(rollout.codes.len()), 0);
    for &(end, _) in &rollout.turns {
        shares.extend(rollout.codes[first..end].iter().map(|code| odds(policy, code)));
        let sum: f64 = shares[first..].iter().sum();
        shares[first..].iter_mut().for_each(|odds| *odds /= sum);
        first = end;
    }
    let gains = rollout.turns.iter().map(|&(_, chosen)| (chosen, 1.0));
    let losses = rollout.codes.iter().zip(shares).map(|(&code, share)| (code, -share));
    for (code, step) in gains.chain(losses) {
        let odds = policy.entry(code).or_insert(1.0);
        *odds = (*odds * exp(step)).clamp(1.0 / LARGEST_ODDS, LARGEST_ODDS);
    }
}

/// A Padé approximant, good to 0.2% from −1 to 1. Unlike `f64::exp`, it is the same on any system.
fn exp(x: f64) -> f64 {
    (x * x + 6.0 * x + 12.0) / (x * x - 6.0 * x + 12.0)
}

//! Trains the beam's evaluation by fitted value iteration, on generated boards.
//!
//! Each position that a beam expands is a sample. Its target is backed up through the beam's own
//! tree, as in TreeStrap (Veness et al., 2009). The same program always writes the same weights:
//!
//! ```sh
//! cargo test --release --lib -- --ignored --nocapture train_the_evaluation
//! ```

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::beam::Beam;
use super::tapping::Tapping;
use crate::board::Board;
use crate::engine::objective::Gain;
use crate::kernels::packed::{
    Bitboard, Column, FEATURES, Layout, Packed, TabuColour, TapEvaluation, TapSuccessor,
};
use crate::kernels::perceptron::{Dense, Perceptron};
use crate::kernels::row::Row;
use crate::rules::{Score, Scoring};
use crate::search::Query;
use crate::{Limits, Rng, Seed, parallel};

/// The number of rounds at each width. Narrow beams learn sooner, and wide ones learn more.
const SCHEDULE: [(usize, usize); 3] = [(300, 8), (400, 32), (600, 96)];
const GAMES_A_ROUND: u64 = 8;
/// The share of a beam's positions that become samples is this over its width.
const SAMPLES_A_LAYER: f64 = 16.0;
const BATCH: usize = 128;
const RATE: f32 = 0.002;
/// How far a value moves towards what was found beyond it, as in TD(λ).
const LAMBDA: f32 = 0.8;
/// A wide beam picks the lucky among like positions, so it needs an upper expectile, not the mean.
const EXPECTILE: f32 = 0.85;
/// A narrow beam seldom clears a board, so it gets this for coming near, less so much a candy.
const NEAR_MISS: [f32; 2] = [200.0, 6.0];

type Network = Perceptron<FEATURES>;
type Position = Packed<4, 4>;

struct Sample {
    features: [f32; FEATURES],
    target: f32,
}

fn train(schedule: &[(usize, usize)], deal: fn(&mut Rng) -> Board) -> TapEvaluation {
    let mut rng = Seed(1).rng();
    let mut learners = [(); TapEvaluation::STAGES].map(|()| Learner::new(rng.seed()));
    let evaluation_of = |learners: &[Learner; _]| TapEvaluation {
        networks: learners.each_ref().map(|learner| learner.network.clone()),
    };
    let widths: Vec<_> = schedule.iter().flat_map(|&(rounds, width)| vec![width; rounds]).collect();
    for (round, &width) in widths.iter().enumerate() {
        let (evaluation, seed) = (evaluation_of(&learners), rng.seed());
        let games = parallel::map(0..GAMES_A_ROUND, |game| {
            let rng = &mut seed.child(game).rng();
            play(&deal(rng), &evaluation, width, rng).1
        });
        let rate = RATE * (1.0 - round as f32 / widths.len() as f32);
        parallel::map(learners.iter_mut().enumerate(), |(stage, learner)| {
            let mut samples: Vec<_> = games.iter().flat_map(|stages| &stages[stage]).collect();
            seed.named("order").rng().shuffle(&mut samples);
            samples.chunks(BATCH).for_each(|batch| learner.learn(batch, rate));
        });
    }
    evaluation_of(&learners)
}

/// Mostly SameGame's own shape, with enough others for the evaluation to serve them too.
fn any_board(rng: &mut Rng) -> Board {
    match rng.below(4) {
        0 => board(8 + rng.below(9), 8 + rng.below(9), 3 + rng.below(5), rng),
        _ => board(15, 15, 5, rng),
    }
}

fn board(rows: usize, columns: usize, colours: usize, rng: &mut Rng) -> Board {
    let mut board = Board::empty(rows, columns).unwrap();
    board.numbers_mut().fill_with(|| 1 + rng.below(colours) as u16);
    board
}

/// A tap: its points, the value of its result, and that result unless the game is over.
struct Edge {
    gain: f32,
    value: f32,
    next: Option<Position>,
}

/// Runs a beam. Gives its score, and its samples for each stage.
fn play(
    board: &Board,
    evaluation: &TapEvaluation,
    width: usize,
    rng: &mut Rng,
) -> (i128, [Vec<Sample>; TapEvaluation::STAGES]) {
    let layout = Layout::for_board(board).unwrap().widest();
    let rules = &Tapping { layout, scoring: Scoring::SAME_GAME, gain: Gain::Score };
    let (start, expanded) = (Bitboard::new(&layout, board), Mutex::new(Vec::new()));
    let colours = rules.commonest_colours(&start);
    let tabu = TabuColour(colours[[0, 0, 0, 0, 0, 1, 1, 2][rng.below(8)] % colours.len()]);
    let beam = Beam { rules, evaluation, tabu, width, seed: rng.seed() };
    let observer = |parents: &[(Position, Column)], taps: &[TapSuccessor<4>]| {
        let mut families: Vec<_> = parents.iter().map(|&parent| (parent, Vec::new())).collect();
        for tap in taps {
            let (gain, Score(penalty)) = beam.outcome(tap);
            let near_miss =
                if tap.left == 0 { 0.0 } else { NEAR_MISS[0] - NEAR_MISS[1] * tap.left as f32 };
            let (value, next) = (tap.value.unwrap_or(near_miss), tap.value.map(|_| tap.board));
            families[tap.parent].1.push(Edge { gain: gain as f32 - penalty as f32, value, next });
        }
        expanded.lock().unwrap().extend(families);
    };
    let found = beam.observed(start, Score(0), &Query::default(), &observer, Limits::none());

    let (mut targets, mut samples) = (FxHashMap::default(), <[Vec<_>; _]>::default());
    for ((position, frontier), edges) in expanded.into_inner().unwrap().into_iter().rev() {
        let best_guess = edges.iter().map(|it| it.gain + it.value).fold(f32::MIN, f32::max);
        // Of the taps that were not followed, only the best counts: their errors are not corrected.
        let backed_up = edges.iter().filter_map(|&Edge { gain, value, next }| {
            match next.and_then(|next| targets.get(&next)) {
                Some(&target) => Some(gain + value + LAMBDA * (target - value)),
                None => (next.is_none() || gain + value == best_guess).then_some(gain + value),
            }
        });
        let Some(target) = backed_up.reduce(f32::max) else { continue };
        targets.insert(position, target);
        if rng.fraction() < SAMPLES_A_LAYER / width as f64 {
            let (features, points) = beam.scan().features(position, frontier);
            let target = (target - points) / TapEvaluation::UNIT;
            samples[TapEvaluation::stage(position.candies())].push(Sample { features, target });
        }
    }
    (found.net().0, samples)
}

/// Adam, on features that it standardises as it goes. The network itself takes them as they are.
struct Learner {
    network: Network,
    /// Running means of the gradient, and of its square.
    moments: [Network; 2],
    /// The running mean and variance of each feature.
    spreads: [(f32, f32); FEATURES],
    steps: u32,
}

impl Learner {
    /// The batches that only measure the features.
    const WARM_UP: u32 = 20;

    fn new(seed: Seed) -> Self {
        let (mut network, mut rng) = (Network::ZERO, seed.rng());
        let mut random = |low: f32| Row([(); _].map(|()| low + 0.6 * rng.fraction() as f32));
        (network.first.bias, network.second.bias) = (random(0.1), random(0.5));
        network.second.weights.fill_with(|| random(-0.3));
        network.output = Row(std::array::from_fn(|unit| [0.3, -0.3][unit % 2]));
        Self { network, moments: [Network::ZERO; 2], spreads: [(0.0, 1.0); _], steps: 0 }
    }

    fn learn(&mut self, batch: &[&Sample], rate: f32) {
        let (mut step, mut sums) = (Network::ZERO, [(0.0, 0.0); FEATURES]);
        for sample in batch {
            let centred = std::array::from_fn(|at| sample.features[at] - self.spreads[at].0);
            self.add_gradient(sample, &centred, &mut step);
            for ((sum, squares), number) in sums.iter_mut().zip(centred) {
                (*sum, *squares) = (*sum + number, *squares + number * number);
            }
        }
        self.steps += 1;
        let (memory, [means, squares]) = ((1.0 / self.steps as f32).max(0.002), &mut self.moments);
        for ((step, mean), square) in step.rows_mut().zip(means.rows_mut()).zip(squares.rows_mut())
        {
            for ((step, mean), square) in step.0.iter_mut().zip(&mut mean.0).zip(&mut square.0) {
                *mean += 0.1 * (*step - *mean);
                *square += memory * (*step * *step - *square);
                *step = rate * *mean / (square.sqrt() + 1e-3);
            }
        }
        let (Dense { weights, bias }, count) = (&mut step.first, batch.len() as f32);
        let is_warm = self.steps > Self::WARM_UP;
        for ((step, (mean, variance)), (sum, squares)) in
            weights.iter_mut().zip(&mut self.spreads).zip(sums)
        {
            *step = *step * (1.0 / (*variance + 0.3).sqrt());
            *bias += *step * -*mean;
            *mean += memory * sum / count;
            *variance += if is_warm { memory } else { 0.3 } * (squares / count - *variance);
        }
        if is_warm {
            self.network.rows_mut().zip(step.rows_mut()).for_each(|(row, step)| *row += *step);
        }
    }

    fn add_gradient(&self, sample: &Sample, centred: &[f32; FEATURES], gradient: &mut Network) {
        let Perceptron { first, second, output } = &self.network;
        let inner = first.activations(|feature| sample.features[feature]);
        let outer = second.activations(|unit| inner.0[unit]);
        let error = (sample.target - (outer * *output).sum()).clamp(-1.0, 1.0);
        let error = error * if error > 0.0 { EXPECTILE } else { 1.0 - EXPECTILE };
        gradient.output += outer * error;
        let at_outer = (*output * error).gated(outer);
        let at_inner = Row(second.weights.map(|row| (row * at_outer).sum())).gated(inner);
        gradient.second.add(&inner.0, at_outer);
        gradient.first.add(centred, at_inner);
    }
}

impl<const N: usize> Dense<N> {
    fn add(&mut self, inputs: &[f32; N], error: Row) {
        self.bias += error;
        for (row, &input) in self.weights.iter_mut().zip(inputs) {
            *row += error * input;
            // Or else the compiler makes its vectors across the rows.
            std::hint::black_box(row);
        }
    }
}

#[test]
#[ignore = "takes some minutes, and writes to the source folder"]
fn train_the_evaluation() {
    let mut networks = train(&SCHEDULE, any_board).networks;
    let weights = networks.iter_mut().flat_map(Perceptron::rows_mut).flat_map(|row| row.0);
    let bytes: Vec<_> = weights.flat_map(f32::to_le_bytes).collect();
    std::fs::write("src/engine/groups/weights.bin", bytes).unwrap();
}

#[test]
fn training_helps_and_the_stored_weights_help_more() {
    let deal = |rng: &mut Rng| board(12, 12, 4, rng);
    let total = |evaluation: &TapEvaluation| -> i128 {
        let rng = &mut Seed(7).rng();
        (0..20).map(|_| play(&deal(rng), evaluation, 4, rng).0).sum()
    };
    let [untrained, trained] = [0, 40].map(|rounds| total(&train(&[(rounds, 4)], deal)));
    let stored = total(&super::beam::EVALUATION);
    assert!(untrained * 5 / 4 < trained && trained < stored, "{untrained} {trained} {stored}");
}

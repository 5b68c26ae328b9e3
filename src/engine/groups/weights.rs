//! What each feature of a SameGame board is worth, in points, at each stage of the game.
//!
//! The weights come from a regression of the beam's final scores on the signs along its lines, over
//! generated boards of 15x15 cells and five colours.

use crate::kernels::packed::Feature;
use crate::search::ranked::Rank;

/// A rank counts in this fraction of a point.
pub(super) const POINT: Rank = 256;

/// The candies besides the tabu colour at each of five stages, and then the candies at each of three
/// stages after it is spent.
const HELD: [f64; 5] = [170.0, 120.0, 80.0, 50.0, 20.0];
const SPENT: [f64; 3] = [70.0, 35.0, 8.0];

type ByStage = [f64; 8];

/// The share of the beam's width, in hundredths. Late choices decide whether the board is cleared.
const SHARES: ByStage = [20.0, 50.0, 150.0, 200.0, 200.0, 300.0, 300.0, 300.0];

#[rustfmt::skip]
const WEIGHTS: [(Feature, ByStage); Feature::COUNT] = [
    (Feature::RestPoints,   [-0.005, 0.061, 0.033, 0.174, 0.604, 0.083, 0.159, 0.458]),
    (Feature::LastOnes,     [ -16.0, -40.0, -81.0,-145.0, -16.0, -22.0, -20.0, -18.0]),
    (Feature::Colours,      [  -8.0, -20.0, -40.0, 109.0, -29.0, -49.0, -57.0,  -1.0]),
    (Feature::LoneRest,     [   0.0,  -6.5, -14.0, -26.0, -24.0, -12.0, -52.0, -57.0]),
    (Feature::RestStacks,   [  -7.7,  -8.9,  -2.3,  16.0,  25.0, -12.0,  17.5,  11.0]),
    (Feature::RestLinks,    [   0.0,   1.0,  -1.0,  -8.4,  -9.3,   5.7, -15.0,  -3.0]),
    (Feature::Stranded,     [  -0.7,  -6.4,  -7.4, -17.6, -11.7,  -6.7, -10.0,  -4.9]),
    (Feature::Spans,        [   1.2,  -2.3,  -5.1,  -6.5,  -3.3,  -7.1,  -5.3,  -0.7]),
    (Feature::Columns,      [  -2.0,  27.0, -56.0,-104.0,  -9.0,   0.0,  -2.7,  -3.4]),
    (Feature::Roughness,    [  -0.4,  -0.7,  -1.5,  -3.8,  -2.9,   0.0,   0.0,   0.8]),
    (Feature::TabuPoints,  [   1.0,   1.0,   1.0,   1.0,   1.0,   0.0,   0.0,   0.0]),
    (Feature::TabuStacks,  [  -7.7, -13.0, -13.0, -73.0, -87.0,   0.0,   0.0,   0.0]),
    (Feature::TabuLinks,   [   4.1,   6.8,  10.5,  70.0,  87.0,   0.0,   0.0,   0.0]),
    (Feature::UnderAllTabu,      [   1.9,   3.1,   5.6,   7.1,  -1.3,   0.0,   0.0,   0.0]),
    (Feature::LoneAfter,    [  -3.0,  -3.2,  -3.4, -21.0, -44.0,   0.0,   0.0,   0.0]),
    (Feature::PiecesAfter,  [  -1.0,   0.0,   1.4,   3.1,  16.0,   0.0,   0.0,   0.0]),
    (Feature::Buried,       [  -1.3,   0.2,   0.9,  11.5,   8.6,   0.0,   0.0,   0.0]),
    (Feature::BuriedLone,   [  -2.7, -12.0, -37.0, -80.0, -21.0,   0.0,   0.0,   0.0]),
    (Feature::Contacts,     [  -1.2,  -2.0,  -1.1,  12.0,  18.0,   0.0,   0.0,   0.0]),
    (Feature::LoneTabu,    [   2.0,   3.6,  -0.8,  12.0, -17.0,   0.0,   0.0,   0.0]),
    (Feature::NearPieces,   [  -1.9,  -5.0,   1.8,  -4.4,  16.0,   0.0,   0.0,   0.0]),
    (Feature::FarPieces,    [  -0.7,  -0.4,   3.8, -18.0,  14.0,   0.0,   0.0,   0.0]),
    (Feature::TabuColumns, [   6.0,   3.3,  39.0,  -3.0, -17.0,   0.0,   0.0,   0.0]),
];

/// How far a game has come.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// The candies besides the tabu colour.
    Held(u64),
    /// The candies.
    Spent(u64),
}

impl Stage {
    /// The value here, on a straight line between the two nearest stages.
    fn read(self, values: &ByStage) -> f64 {
        let (candies, stages, values) = match self {
            Self::Held(rest) => (rest as f64, &HELD[..], &values[..HELD.len()]),
            Self::Spent(left) => (left as f64, &SPENT[..], &values[HELD.len()..]),
        };
        let after = stages.partition_point(|&stage| stage > candies).clamp(1, stages.len() - 1);
        let way = (stages[after - 1] - candies) / (stages[after - 1] - stages[after]);
        values[after - 1] + way.clamp(0.0, 1.0) * (values[after] - values[after - 1])
    }

    pub(super) fn share(self) -> usize {
        self.read(&SHARES) as usize
    }

    /// The rank for one of each feature.
    pub(super) fn weights(self) -> [Rank; Feature::COUNT] {
        let mut ranks = [0; Feature::COUNT];
        for (sign, values) in &WEIGHTS {
            ranks[*sign as usize] = (self.read(values) * f64::from(POINT)) as Rank;
        }
        ranks
    }
}

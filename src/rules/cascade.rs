//! The counts from which every score is made.

/// What one round crushed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// Maximal runs: a run of five is one chain, and an L or a T is two.
    pub chains: u64,
    /// Candies removed. One where two runs cross counts once.
    pub candies: u64,
    /// Lines of three within the runs: a run of n holds n − 2.
    pub triples: u64,
}

/// What the rounds that follow one swap crushed, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cascade {
    /// The sum of [`Round::chains`].
    pub chains: u64,
    /// The sum of [`Round::candies`].
    pub candies: u64,
    /// The sum of [`Round::triples`].
    pub triples: u64,
    /// The rounds that crushed something.
    pub rounds: u64,
    /// The sum over rounds k of candies × 2^(k−1), which sticks at `u64::MAX`.
    pub(crate) doubled: u64,
}

impl Cascade {
    /// Adds the next round.
    #[inline]
    pub(crate) fn add(&mut self, round: Round) {
        let weight = if self.rounds < 64 { 1 << self.rounds } else { u64::MAX };
        self.doubled = self.doubled.saturating_add(round.candies.saturating_mul(weight));
        self.chains += round.chains;
        self.candies += round.candies;
        self.triples += round.triples;
        self.rounds += 1;
    }
}

/// What perft counts of the sequences of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerftCount {
    /// How many legal sequences there are.
    pub sequences: u64,
    /// The chains that their last moves score, added up.
    pub chains: u64,
}

//! The beam for the most combos in one drag, on a board that fits a word.
//!
//! It ranks a position by how far each colour is from lying in threes, both as the board stands and
//! after the cascade that letting go would start, and by how far the hand has yet to travel.

use super::scatter::{MOST_BITS, Scatters, WILD};
use crate::Limits;
use crate::games::bits::{Bit, members};
use crate::games::drag::{DragGame, Path, State};
use crate::kernels::lanes::{Kernel, Lanes, Ones, dispatch};
use crate::rules::Score;
use crate::search::ranked::{self, Child, Entry, Rank, Ranked, Successors};
use crate::search::{Answer, Query};

// What a position loses for one of each thing. The weights are those under which a position on the
// shortest path stands out most from the rest of its layer, by logistic regression over beams on 900
// generated 5x6 boards.

/// Scatter before the cascade, less some for what the candy in hand saves of it, and after.
const SCATTER: Rank = 31;
const SAVED_BY_HAND: Rank = -14;
const SCATTER_LEFT: Rank = 11;
/// A combo that the cascade lacks, and more if too few candies are left for it.
const MISSING: Rank = 86;
const SPOILED: Rank = 174;
/// A column that the hand and the unfinished threes span, and one from the hand to their nearer end.
const SPAN: Rank = 144;
const TO_NEARER_END: Rank = -47;
const HAND_IN_OUTER_ROW: Rank = 74;
/// Two neighbours of one colour that the cascade leaves.
const UPRIGHT_PAIR: Rank = -26;
const LEVEL_PAIR: Rank = -31;
/// A candy that goes in the first round, and more for that in hand and those by the walls or floor.
const FIRST_TO_GO: Rank = 17;
const HAND_GOES: Rank = 74;
const GOES_BY_WALL: Rank = -34;
const GOES_BY_FLOOR: Rank = -14;

/// The parents whose children look up their scatters together.
const BATCH: usize = 16;
/// The slots in the table of scatters for each position of the width, and at most.
const SETS_A_POSITION: usize = 64;
const MOST_SETS: usize = 1 << 20;

/// Each bit of each cell's colour, laid out as in [`State`].
type Planes<const P: usize> = [u64; P];

/// A board, and the one cell whose candy is in hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Carry<const P: usize> {
    planes: Planes<P>,
    hand: u64,
}

#[derive(Clone, Copy)]
struct Step {
    from: Bit,
    to: Bit,
}

/// What letting go would do.
struct Release<const P: usize> {
    /// Less any rings.
    combos: u32,
    first_round: u64,
    left: Planes<P>,
}

struct Gather<const P: usize> {
    stride: u32,
    feet: u64,
    outer_rows: u64,
    outer_columns: u64,
    /// The candies that each can step to.
    onward: [u64; 64],
    colours: usize,
    most_combos: u32,
    most_steps: usize,
    scatters: Scatters,
}

/// Whether the board is small enough.
pub(super) fn suits(rules: &DragGame) -> bool {
    rules.frame.all >> MOST_BITS == 0
}

/// The first of the shortest paths that seem to make the most combos. Its score is a guess, which
/// may miss a combo for each ring of candies, and nothing is proved.
pub(super) fn search(
    rules: &DragGame,
    state: &State,
    target: Score,
    width: usize,
    limits: &Limits,
) -> Answer<Path> {
    let search = if state.planes.colours().count() < 8 { on_planes::<3> } else { on_planes::<4> };
    search(rules, state, target, width, limits)
}

fn on_planes<const P: usize>(
    rules: &DragGame,
    state: &State,
    target: Score,
    width: usize,
    limits: &Limits,
) -> Answer<Path> {
    let (frame, filled) = (&rules.frame, state.planes.filled());
    let (mut planes, mut onward, stride) = ([0; P], [0; 64], frame.rows as u32 + 1);
    for (code, colour) in (1..).zip(state.planes.colours()) {
        (0..P).for_each(|plane| planes[plane] |= colour as u64 * (code >> plane & 1));
    }
    for bit in members(filled) {
        onward[usize::from(bit)] = rules.onward(filled, bit).map(|next| 1 << next).sum();
    }
    let sets = width.saturating_mul(SETS_A_POSITION).min(MOST_SETS).min(limits.memory() / 64);
    let column = (1 << frame.rows) - 1;
    let game = Gather {
        stride,
        feet: frame.row(frame.rows - 1) as u64,
        outer_rows: (frame.row(0) | frame.row(frame.rows - 1)) as u64,
        outer_columns: column | column << (stride * (frame.columns as u32 - 1)),
        onward,
        colours: state.planes.colours().count(),
        most_combos: state.planes.colours().map(|colour| colour.count_ones() / 3).sum(),
        most_steps: rules.most_steps(state),
        scatters: Scatters::new(stride, frame.all.ilog2() as usize + 1, sets),
    };
    // At first any candy may be picked up.
    let root = Entry::root(Carry { planes, hand: filled as u64 }, Step { from: 63, to: 63 });
    let found = ranked::search(&game, root, &Query::default().target(target), width, limits);
    let mut answer = Answer { nodes: found.nodes, stop: found.stop, ..Answer::without_moves() };
    if let Some(first) = found.moves.first().filter(|_| found.score > Score(0)) {
        let mut path = Path::from(first.from);
        found.moves.iter().for_each(|step| path.push(step.to));
        (answer.score, answer.moves) = (found.score, vec![path]);
    }
    answer
}

impl<const P: usize> Ranked for Gather<P> {
    type Position = Carry<P>;
    type Move = Step;

    fn expand(&self, steps: usize, parents: &[Entry<Self>], successors: &mut Successors<Self>) {
        dispatch(Expansion { game: self, steps, parents, successors });
    }
}

/// It uses no vectors, but a kernel may count bits with one instruction.
struct Expansion<'a, 'b, const P: usize> {
    game: &'a Gather<P>,
    steps: usize,
    parents: &'a [Entry<Gather<P>>],
    successors: &'a mut Successors<'b, Gather<P>>,
}

impl<const P: usize> Kernel for Expansion<'_, '_, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { game, steps, parents, successors } = self;
        let (mut batch, mut sets) = (Vec::with_capacity(4 * BATCH), Vec::with_capacity(64 * BATCH));
        for (first, parents) in (0..).step_by(BATCH).zip(parents.chunks(BATCH)) {
            for (parent, entry) in (first..).zip(parents) {
                for from in Ones(entry.position.hand) {
                    for to in Ones(game.onward[from] & !(1 << entry.step.from)) {
                        let (carry, step) = (
                            entry.position.after(from, to),
                            Step { from: from as Bit, to: to as Bit },
                        );
                        let release = game.release(carry.planes);
                        game.list_sets(&carry, &release, &mut sets);
                        batch.push((Child { parent, step, score: release.combos }, carry, release));
                    }
                }
            }
            game.scatters.prefetch(&sets);
            successors.nodes += batch.len() as u64;
            for ((child, carry, release), sets) in
                batch.iter().zip(sets.chunks_exact(2 * game.colours + 1))
            {
                successors.finish(*child, Score(0));
                let rank = -game.loss(release, sets, child.step.to.into());
                if steps + 1 < game.most_steps && successors.wants(steps + 1, rank) {
                    successors.offer(*child, *carry, steps + 1, rank);
                }
            }
            batch.clear();
            sets.clear();
        }
    }
}

impl<const P: usize> Carry<P> {
    #[inline(always)]
    fn after(mut self, from: usize, to: usize) -> Self {
        let both = 1 << from | 1 << to;
        for plane in &mut self.planes {
            *plane ^= ((*plane >> from ^ *plane >> to) & 1) * both;
        }
        Self { hand: 1 << to, ..self }
    }
}

impl<const P: usize> Gather<P> {
    /// Appends the sets whose scatter counts: each colour before and after the cascade, and then
    /// the hand's colour as it lies.
    #[inline(always)]
    fn list_sets(&self, carry: &Carry<P>, release: &Release<P>, sets: &mut Vec<u64>) {
        let mut held = 0;
        for code in 1..=self.colours {
            let (before, left) = (of_code(&carry.planes, code), of_code(&release.left, code));
            let is_held = u64::from(before & carry.hand != 0).wrapping_neg();
            held |= before & is_held;
            // Sets too small to matter would crowd the table.
            let left = left & u64::from(left.count_ones() >= 3).wrapping_neg();
            sets.extend_from_slice(&[before ^ ((carry.hand | WILD) & is_held), left]);
        }
        sets.push(held);
    }

    #[inline(always)]
    fn loss(&self, release: &Release<P>, sets: &[u64], hand: usize) -> Rank {
        let (Release { combos, first_round, left }, (colours, held)) = (release, sets.as_chunks());
        let missing = self.most_combos as Rank - *combos as Rank;
        let (mut spoiled, mut unfinished) = (missing, 0);
        let (mut apart, mut left_apart) = (0, 0);
        let mut saved = self.scatters.of(held[0]).cost as Rank;
        for &[before, after] in colours {
            let (cost, scatter) = (self.scatters.of(before).cost as Rank, self.scatters.of(after));
            (apart, saved) = (apart + cost, saved - cost * Rank::from(before & WILD != 0));
            (left_apart, unfinished) =
                (left_apart + scatter.cost as Rank, unfinished | scatter.columns);
            spoiled -= (after.count_ones() / 3) as Rank;
        }
        let at = self.scatters.column[hand];
        let unfinished = if unfinished == 0 { at } else { unfinished };
        let [at, low, high] =
            [at.ilog2(), unfinished.trailing_zeros(), unfinished.ilog2()].map(|it| it as Rank);
        let count = |cells: u64| cells.count_ones() as Rank;
        SCATTER * apart
            + SAVED_BY_HAND * saved
            + MISSING * missing
            + SPOILED * spoiled
            + SCATTER_LEFT * left_apart
            + SPAN * (high.max(at) - low.min(at))
            + TO_NEARER_END * (at - low).abs().min((at - high).abs())
            + HAND_IN_OUTER_ROW * count(self.outer_rows & 1 << hand)
            + UPRIGHT_PAIR * count(pairs(left, 1))
            + LEVEL_PAIR * count(pairs(left, self.stride))
            + FIRST_TO_GO * count(*first_round)
            + HAND_GOES * count(first_round & 1 << hand)
            + GOES_BY_WALL * count(first_round & self.outer_columns)
            + GOES_BY_FLOOR * count(first_round & (self.feet | self.feet << 1))
    }

    #[inline(always)]
    fn release(&self, mut planes: Planes<P>) -> Release<P> {
        let (stride, mut combos, mut first_round) = (self.stride, 0, 0);
        loop {
            let (up, right) = (pairs(&planes, 1), pairs(&planes, stride));
            let (tall, wide) = (up & up >> 1, right & right >> stride);
            if tall | wide == 0 {
                return Release { combos, first_round, left: planes };
            }
            let marked =
                tall | tall << 1 | tall << 2 | wide | wide << stride | wide << stride << stride;
            first_round = if combos == 0 { marked } else { first_round };
            let (up, right) = (up & marked & marked >> 1, right & marked & marked >> stride);
            // By Euler's formula, cells and squares less edges are groups less holes.
            let squares = (up & right & up >> stride).count_ones();
            let edges = up.count_ones() + right.count_ones();
            combos += (marked.count_ones() + squares).saturating_sub(edges).max(1);
            planes.iter_mut().for_each(|plane| *plane &= !marked);
            while let floating = filled(&planes) & filled(&planes).wrapping_add(self.feet)
                && floating != 0
            {
                for plane in &mut planes {
                    *plane = (*plane & !floating) | (*plane & floating) >> 1;
                }
            }
        }
    }
}

#[inline(always)]
fn filled(planes: &[u64]) -> u64 {
    planes.iter().fold(0, |filled, plane| filled | plane)
}

/// The candies that have their own colour one step on.
#[inline(always)]
fn pairs(planes: &[u64], step: u32) -> u64 {
    planes.iter().fold(filled(planes), |alike, plane| alike & !(plane ^ plane >> step))
}

#[inline(always)]
fn of_code<const P: usize>(planes: &Planes<P>, code: usize) -> u64 {
    (0..P).fold(!0, |alike, plane| {
        alike & (planes[plane] ^ (code as u64 >> plane & 1).wrapping_sub(1))
    })
}

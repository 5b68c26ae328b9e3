//! The game of swaps under a level's rules.
//!
//! Each step of play is written once, for a game in each lane of a vector, and a single game is a
//! vector of one lane. A rescue is handed to code for one lane. A vector of games does not play one
//! in which a watchdog has to try hard: the caller is told that it was *declined*.

/// Replaces each plane of a state's colours, of its kinds and of some of its masks.
macro_rules! move_planes {
    ($state:expr, $level:expr, $masks:expr, |$plane:ident| $moved:expr) => {{
        unrolled!(P, |index| {
            let $plane = $state.colours.0[index];
            $state.colours.0[index] = $moved;
        });
        if $level.has.kinds {
            let $plane = $state.kinds.0[0];
            $state.kinds.0[0] = $moved;
            let $plane = $state.kinds.0[1];
            $state.kinds.0[1] = $moved;
        }
        for mask in $masks {
            let $plane = $state.masks[mask];
            $state.masks[mask] = $moved;
        }
    }};
}

#[cfg(feature = "python")]
mod batched_observe;
#[cfg(feature = "python")]
mod batched_step;
mod blasts;
mod choice;
#[cfg(feature = "python")]
mod columns;
mod compiled;
mod convert;
mod deal;
mod fall;
mod game_vector;
mod games;
mod graph;
mod kernel;
mod masks;
mod observe;
mod odds;
mod order;
mod packed_state;
mod parts;
mod permutation;
mod policy;
mod refill;
mod request;
mod rescue;
mod round;
mod runs;
mod shapes;
mod spawn;
mod state;
mod turn;

#[cfg(feature = "python")]
pub(crate) use self::{
    batched_observe::BatchBuffers,
    batched_step::{Attempt, SwapStatus},
};
pub(crate) use compiled::suits;
pub(crate) use kernel::{LevelKernel, level_kernel};
pub(crate) use observe::ObservationBuffers;
pub(crate) use packed_state::PackedState;
pub(crate) use policy::LanePolicy;
pub(crate) use request::{GamesRequest, PlayedSwap, Totals};
pub(crate) use turn::Turn;

//! Vectors of 64-bit words, and the choice of instruction set at run time.
//!
//! A kernel is written once, generic over [`Lanes`], and started by [`dispatch`]. Everything that it
//! calls must be `#[inline(always)]`: only code inlined into the dispatcher is compiled for the
//! chosen instructions. For the same reason kernels use plain loops rather than closures, but for
//! [`Lanes::apart`].

/// Marks each of a list of short functions `#[inline(always)]`.
macro_rules! inlined {
    ($($function:item)*) => { $(#[inline(always)] $function)* };
}

mod instruction_set;
mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use instruction_set::InstructionSet;
pub(crate) use vector::{Kernel, LaneSet, Lanes, MAX_LANES, Ones};

/// Runs `kernel` on the [current](InstructionSet::current) instruction set.
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    return x86::dispatch(kernel);
    #[cfg(not(target_arch = "x86_64"))]
    kernel.run::<u64>()
}

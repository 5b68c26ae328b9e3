//! The choice of instruction set at run time.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use crate::{Error, Result};

/// The instructions that the simulator runs on. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain 64-bit integers, on any processor.
    Portable,
    /// Four boards at a time, on x86-64 with AVX2 and BMI2.
    Avx2,
    /// Eight boards at a time, on x86-64 with AVX-512 (F, BW, DQ, VL and VPOPCNTDQ).
    Avx512,
}

impl InstructionSet {
    const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// The set in use: the best that the processor has, and no better than the one named by the
    /// environment variable `MATCH3_SIMD` (`portable`, `avx2` or `avx512`).
    pub fn current() -> Self {
        static CHOSEN: OnceLock<InstructionSet> = OnceLock::new();
        *CHOSEN.get_or_init(|| best().min(Self::allowed().unwrap_or(Self::Portable)))
    }

    /// The best set that `MATCH3_SIMD` allows. Fails if it names none.
    pub(crate) fn allowed() -> Result<Self> {
        let name = std::env::var_os("MATCH3_SIMD").filter(|name| !name.is_empty());
        let Some(name) = name else { return Ok(Self::Avx512) };
        Self::ALL.into_iter().find(|set| name.eq_ignore_ascii_case(set.to_string())).ok_or_else(
            || Error::input(format!("MATCH3_SIMD is {name:?}: expected portable, avx2 or avx512")),
        )
    }
}

impl Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// The unsafe code in `x86` relies on this to check every feature that it enables.
#[cfg(target_arch = "x86_64")]
fn best() -> InstructionSet {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }

    if !has!("avx2", "bmi1", "bmi2", "popcnt") {
        InstructionSet::Portable
    } else if has!("fma", "f16c", "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vpopcntdq")
    {
        InstructionSet::Avx512
    } else {
        InstructionSet::Avx2
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn best() -> InstructionSet {
    InstructionSet::Portable
}

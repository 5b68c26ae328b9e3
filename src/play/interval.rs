//! How far to trust a win rate or a mean.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95% interval for a chance, which stays within 0 and 1 even with no wins or no losses.
pub(crate) fn wilson_interval(successes: u64, trials: u64) -> [f64; 2] {
    let (hits, total) = (successes as f64, trials as f64);
    let centre = hits + Z * Z / 2.0;
    let spread = Z * (hits * (total - hits) / total + Z * Z / 4.0).sqrt();
    let low = if successes == 0 { 0.0 } else { (centre - spread) / (total + Z * Z) };
    let high = if successes == trials { 1.0 } else { (centre + spread) / (total + Z * Z) };
    [low, high]
}

/// The 97.5th percentile of Student's t.
pub(crate) fn student(freedom: u64) -> f64 {
    // Here it has settled to five digits. Far beyond, statrs gives wrong values or never returns.
    let freedom = freedom.min(100_000) as f64;
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_have_their_known_values() {
        let rounded = |wins, games| wilson_interval(wins, games).map(|end| (end * 1e4).round());
        assert_eq!(rounded(81, 263), [2553.0, 3662.0]);
        assert_eq!(rounded(0, 20), [0.0, 1611.0]);
        assert_eq!(rounded(20, 20), [8389.0, 10_000.0]);
        assert_eq!(rounded(0, 0), [0.0, 10_000.0]);
    }
}

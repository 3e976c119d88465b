//! What proofs of deep cubes cost, for a forecast.

use super::metric::Metric;
use super::tables::{LAYOUTS, best_within};
use crate::domain::{Outlook, Upgrade};

/// By layout: the measured speed of a whole deep iteration, over that of the smallest.
const SPEEDS: [f64; LAYOUTS.len()] = [1.0, 9.0, 15.0, 52.0, 140.0, 530.0, 1400.0];
const BUILD_SECONDS_A_BYTE: f64 = 75e-9;

/// A proof searches a whole iteration if the cube lies deeper, and otherwise up to the first of its
/// solutions. These shares follow from how many cubes lie at each depth (Rokicki and others, 2014),
/// and from how many solutions they have.
fn shares(metric: Metric) -> Vec<f64> {
    let (whole, rest): (_, &[f64]) = match metric {
        Metric::Htm => (17, &[0.76, 0.085, 0.0001]),
        Metric::Qtm => (19, &[0.88, 0.45, 0.02, 0.001]),
    };
    std::iter::repeat_n(1.0, whole).chain(rest.iter().copied()).collect()
}

pub fn of(metric: Metric, memory: u64) -> Outlook {
    let chosen = best_within(memory);
    let upgrades = LAYOUTS.iter().zip(SPEEDS).skip(chosen + 1).map(|(layout, speed)| Upgrade {
        memory: layout.budget().next_multiple_of(1 << 20),
        speed_up: speed / SPEEDS[chosen],
        cpu_seconds: layout.bytes() as f64 * BUILD_SECONDS_A_BYTE,
        peak_bytes: layout.bytes() / 2 * 3,
    });
    Outlook { shares: shares(metric), upgrades: upgrades.collect() }
}

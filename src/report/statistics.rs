//! Medians, means and bootstrap intervals.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RESAMPLES: usize = 1000;
/// A resample of more values than this is drawn at this size, and its error is scaled down.
const LARGEST_RESAMPLE: usize = 1000;

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Some((values[values.len().checked_sub(1)? / 2] + values[values.len() / 2]) / 2.0)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The seeded 95% percentile bootstrap interval of the mean; `None` for fewer than two values.
pub fn mean_interval(values: &[f64]) -> Option<(f64, f64)> {
    if values.len() < 2 {
        return None;
    }
    let (center, size) = (mean(values), values.len().min(LARGEST_RESAMPLE));
    let scale = (size as f64 / values.len() as f64).sqrt();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let resample = |_| {
        let drawn = (0..size).map(|_| values[random.random_range(0..values.len() as u32) as usize]);
        center + scale * (drawn.sum::<f64>() / size as f64 - center)
    };
    let mut means: Vec<f64> = (0..RESAMPLES).map(resample).collect();
    means.sort_by(f64::total_cmp);
    Some((means[RESAMPLES / 40], means[RESAMPLES - 1 - RESAMPLES / 40]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(median([9.0, 1.0, 2.0, 4.0].into_iter()), Some(3.0));
        assert_eq!(median([].into_iter()), None);
    }

    #[test]
    fn intervals_have_the_width_that_theory_gives() {
        for count in [400, 40_000] {
            let values: Vec<f64> = (0..count).map(|i| f64::from(i % 2)).collect();
            let (low, high) = mean_interval(&values).unwrap();
            let expected = 2.0 * 1.96 * 0.5 / f64::from(count).sqrt();
            assert!(low < 0.5 && 0.5 < high && ((high - low) / expected - 1.0).abs() < 0.15);
        }
    }
}

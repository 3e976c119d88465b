//! Basic statistics: the median, the mean, confidence intervals of a mean and of a ratio, and the
//! slope of a fitted line.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, StudentsT};

const RESAMPLES: usize = 1000;
/// Limits the bootstrap's cost. A larger sample is resampled at this size, and the errors are then
/// scaled down to match the sample's true size.
const LARGEST_RESAMPLE: usize = 200;
/// The 97.5th percentile of the standard normal distribution.
const NORMAL_QUANTILE: f64 = 1.959_964;

/// The lower and the upper end of a confidence interval.
pub type Interval = (f64, f64);

/// Returns `None` if there are no values.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let last = values.len().checked_sub(1)?;
    let count = values.len();
    let (_, &mut lower, above) = values.select_nth_unstable_by(last / 2, f64::total_cmp);
    let upper =
        if count.is_multiple_of(2) { above.iter().copied().reduce(f64::min)? } else { lower };
    Some((lower + upper) / 2.0)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The value that Student's t for a sample of this size exceeds with probability `tail`.
fn t_quantile(count: usize, tail: f64) -> f64 {
    let degrees_of_freedom = (count - 1).min(1000) as f64;
    StudentsT::new(0.0, 1.0, degrees_of_freedom)
        .expect("two values or more")
        .inverse_cdf(1.0 - tail)
}

/// The 95% bootstrap interval of the mean, or `None` for fewer than two values. The seed is fixed,
/// so the same values always give the same interval.
///
/// Plain percentiles are too narrow for small samples, so the interval is widened by the ratio of
/// Student's t to the normal quantile.
pub fn bootstrap_interval(values: &[f64]) -> Option<Interval> {
    let count = values.len();
    let center = mean(values);
    if count < 2 {
        return None;
    }
    if values.iter().all(|&value| value == values[0]) {
        return Some((center, center));
    }
    let size = count.min(LARGEST_RESAMPLE);
    let scale = (size as f64 / (count - 1) as f64).sqrt() * t_quantile(count, 0.025);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut draw = || values[((u64::from(random.next_u32()) * count as u64) >> 32) as usize];
    let mut errors: Vec<f64> = (0..RESAMPLES)
        .map(|_| (0..size).map(|_| draw()).sum::<f64>() / size as f64 - center)
        .collect();
    errors.sort_unstable_by(f64::total_cmp);
    let end = |rank: usize| center + errors[rank] * scale / NORMAL_QUANTILE;
    Some((end(RESAMPLES / 40), end(RESAMPLES - 1 - RESAMPLES / 40)))
}

/// A confidence interval of the mean, widened so that `tests` such intervals all hold together with
/// probability 95% (the Bonferroni correction). Returns `None` for fewer than two values.
///
/// It uses Student's t, because a bootstrap has too few resamples to estimate such small tails.
pub fn student_interval(values: &[f64], tests: usize) -> Option<Interval> {
    let count = values.len();
    let center = mean(values);
    if count < 2 {
        return None;
    }
    let degrees_of_freedom = (count - 1) as f64;
    let variance =
        values.iter().map(|value| (value - center).powi(2)).sum::<f64>() / degrees_of_freedom;
    let margin = t_quantile(count, 0.025 / tests as f64) * (variance / count as f64).sqrt();
    Some((center - margin, center + margin))
}

/// The sum of `numerators` over the sum of `denominators`, which are paired and positive, with its
/// 95% interval if there are two pairs or more.
///
/// The interval comes from the jackknife, which leaves out each pair in turn. So it is wide if one
/// pair makes up most of the sums.
pub fn ratio_of_totals(numerators: &[f64], denominators: &[f64]) -> (f64, Option<Interval>) {
    let above: f64 = numerators.iter().sum();
    let below: f64 = denominators.iter().sum();
    let ratio = above / below;
    let others = numerators.len() as f64 - 1.0;
    let mut influences = Vec::new();
    for (numerator, denominator) in numerators.iter().zip(denominators) {
        influences.push(others * ((above - numerator) / (below - denominator) / ratio).ln());
    }
    let margin = student_interval(&influences, 1).map(|(low, high)| ((high - low) / 2.0).exp());
    (ratio, margin.map(|margin| (ratio / margin, ratio * margin)))
}

/// The slope of the least-squares line through the points, which must not all have the same x.
pub fn slope(points: &[(f64, f64)]) -> f64 {
    let center = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let covariance: f64 = points.iter().map(|(x, y)| (x - center) * y).sum();
    covariance / points.iter().map(|(x, _)| (x - center).powi(2)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// The share of samples whose interval holds the true mean, 1. The values are skewed, as the
    /// logs of node ratios are: each is the mean of four exponential ones.
    fn coverage(count: usize, trials: u32, interval: impl Fn(&[f64]) -> Option<Interval>) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(count as u64);
        let mut value = || (0..4).map(|_| -(1.0 - random.random::<f64>()).ln() / 4.0).sum();
        let covers = |_: &u32| {
            let (low, high) = interval(&(0..count).map(|_| value()).collect::<Vec<_>>()).unwrap();
            low <= 1.0 && 1.0 <= high
        };
        (0..trials).filter(covers).count() as f64 / f64::from(trials)
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(median([9.0, 1.0, 2.0, 4.0].into_iter()), Some(3.0));
        assert_eq!(median([9.0, 1.0, 2.0].into_iter()), Some(2.0));
        assert_eq!(median([].into_iter()), None);
    }

    #[test]
    fn bootstrap_intervals_cover_the_truth_95_times_in_100() {
        for count in [5, 30, 2000] {
            let covered = coverage(count, 1000, bootstrap_interval);
            println!("{count} values: {covered}");
            assert!((0.92..0.97).contains(&covered), "{count} values: {covered}");
        }
    }

    #[test]
    fn an_interval_for_ten_tests_covers_the_truth_995_times_in_1000() {
        let covered = coverage(200, 10_000, |values| student_interval(values, 10));
        assert!((0.991..0.998).contains(&covered), "{covered}");
    }

    #[test]
    fn the_interval_of_a_ratio_of_totals_covers_the_truth_95_times_in_100() {
        // Sizes differ up to 150-fold, and each pair's ratio is 1 on average.
        let interval = |ratios: &[f64]| {
            let sizes = Vec::from_iter((0..ratios.len()).map(|index| (index as f64 % 6.0).exp()));
            let scaled =
                Vec::from_iter(ratios.iter().zip(&sizes).map(|(ratio, size)| ratio * size));
            ratio_of_totals(&scaled, &sizes).1
        };
        let covered = coverage(120, 1000, interval);
        assert!((0.92..0.975).contains(&covered), "{covered}");
        assert_eq!(ratio_of_totals(&[6.0], &[2.0]), (3.0, None));
    }

    #[test]
    fn one_value_has_no_interval() {
        assert_eq!((bootstrap_interval(&[1.0]), student_interval(&[1.0], 1)), (None, None));
    }
}

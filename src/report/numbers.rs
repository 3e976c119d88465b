//! Numbers as people read them: three digits that matter.

use indicatif::HumanCount;

use super::ratio::{Bound, Ratio};

pub fn three_digits(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => {
            let unit = 10_f64.powf(value.log10().floor() - 2.0).max(1.0);
            HumanCount(((value / unit).round() * unit) as u64).to_string()
        }
    }
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= *size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", three_digits(nanoseconds / size))
}

/// `≥2.31× ±4%`: the ratio, and the larger half of its interval.
pub fn ratio(ratio: Option<&Ratio>) -> String {
    let Some(ratio) = ratio else { return "-".to_owned() };
    let mark = match ratio.bound {
        Bound::Exact => "",
        Bound::AtLeast => "≥",
        Bound::AtMost => "≤",
    };
    let value = ratio.value();
    let margin =
        ratio.interval().map(|(low, high)| 100.0 * ((high / value).max(value / low) - 1.0));
    let margin = margin.map(|percent| format!("±{percent:.0}%")).unwrap_or_default();
    format!("{mark}{}× {margin:>4}", three_digits(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        assert_eq!(
            [0.987, 9.999, 99.96, 12_345.0].map(three_digits),
            ["0.99", "10.0", "100", "12,300"]
        );
        assert_eq!([999.0, 1500.0, 2.5e9].map(duration), ["999 ns", "1.50 µs", "2.50 s"]);
    }
}

//! Flag values that several commands share.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::builder::PossibleValuesParser;

use crate::puzzles::PUZZLES;
use crate::puzzles::cube::tables::SMALLEST_BUDGET;
use crate::search::memory;

pub fn puzzle_names() -> PossibleValuesParser {
    let mut names = PUZZLES.map(|puzzle| puzzle.name()).to_vec();
    names.dedup();
    PossibleValuesParser::new(names)
}

/// `5` or `3-7`.
pub fn depths(text: &str) -> Result<RangeInclusive<u32>> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str| {
        text.trim().parse::<u8>().ok().context("expected a depth such as 5, or a range such as 3-7")
    };
    let (low, high) = (number(low)?, number(high)?);
    ensure!(low <= high, "the lower depth comes first, as in {high}-{low}");
    Ok(low.into()..=high.into())
}

/// `512M` or `2G`, in powers of 1,024.
pub fn memory(text: &str) -> Result<u64> {
    let lowercase = text.trim().to_lowercase();
    let size = lowercase.trim_end_matches('b').trim_end_matches('i');
    let binary =
        if size.ends_with(char::is_alphabetic) { format!("{size}ib") } else { size.to_owned() };
    let ByteSize(bytes) = binary.parse().ok().context("expected a size such as 512M or 2G")?;
    ensure!(bytes >= SMALLEST_BUDGET, "the smallest tables need {}M", SMALLEST_BUDGET >> 20);
    let (most, owner) = memory::limit();
    ensure!(bytes <= most, "{owner} {} of memory", ByteSize(most));
    Ok(bytes)
}

/// A number of nodes, or `none`.
#[derive(Clone, Copy, Debug)]
pub struct NodeLimit(pub Option<u64>);

pub fn node_limit(text: &str) -> Result<NodeLimit> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(NodeLimit(None));
    }
    Ok(NodeLimit(Some(
        text.replace(['_', ','], "")
            .parse()
            .ok()
            .context("expected a number of nodes, or `none`")?,
    )))
}

pub fn seconds(text: &str) -> Result<Duration> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).context("expected a number of seconds above 0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        assert_eq!(
            ["64M", "64mb", "64 MiB", "0.0625G", "67108864"].map(|text| memory(text).unwrap()),
            [64 << 20; 5]
        );
        assert!(["1M", "lots", "-5M", "900000G"].iter().all(|text| memory(text).is_err()));
    }
}

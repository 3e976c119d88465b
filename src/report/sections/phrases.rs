//! Names, ratios and lists, as all sections word them.

use crate::report::analysis::Analysis;
use crate::report::numbers::{range, times, whole};
use crate::report::prose::{code, listed, printable};
use crate::report::ratio::{Gain, Ratio};

/// `2.31× (2.20–2.43)`.
pub fn with_range(ratio: &Ratio) -> String {
    range(ratio).map_or(times(ratio), |range| format!("{} ({range})", times(ratio)))
}

/// `2.31× in nodes and 1.50× in time`.
pub fn in_both(gain: &Gain, ratio: fn(&Ratio) -> String) -> String {
    let parts = [(gain.nodes, "nodes"), (gain.timed(), "time")];
    listed(
        parts.iter().filter_map(|(own, cost)| Some(format!("{} in {cost}", ratio(own.as_ref()?)))),
    )
}

/// A list that ends in `and 7 more` if it is long.
pub fn first_few(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        let more = whole(items.drain(most - 1..).count());
        items.push(format!("{more} more"));
    }
    listed(items)
}

pub fn name(analysis: &Analysis) -> String {
    printable(&analysis.family.name(), 40)
        + if analysis.family.is_estimated { ", estimated" } else { "" }
}

/// `a`, `b` and `c`, as code.
pub fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    first_few(names.into_iter().map(code).collect(), 16)
}

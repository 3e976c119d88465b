//! `scores.csv`: how many answers are legal, solving and optimal, by depth.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::referee::kind;
use crate::records::results::{self, Row};
use crate::records::run_files;
use crate::store::Output;
use crate::wording::plain_table;

pub const FILE: &str = "scores.csv";
const GROUP: [&str; 3] = ["puzzle", "metric", "depth"];
const COUNTS: [&str; 6] = ["instances", "missing", "unreadable", "legal", "solving", "optimal"];
const SHARES: [&str; 3] = ["legal_share", "solving_share", "optimal_share"];

/// What a row adds to each of [`COUNTS`]. A right "no solution" counts as optimal.
fn marks(row: &Row) -> [bool; 6] {
    let kind = kind::of(row.reason);
    let is_solving =
        row.outcome.is_answer() || [kind::WRONG_LENGTH, kind::NOT_FIRST].contains(&kind);
    let is_optimal = row.outcome.is_answer() && kind != kind::UNCONFIRMED;
    let is_legal = is_solving || kind == kind::NOT_SOLVED;
    [true, kind == kind::MISSING, kind == kind::UNREADABLE, is_legal, is_solving, is_optimal]
}

/// Writes the file, and returns the table for the terminal.
pub fn write(folder: &Path, inputs: &[&Path], stop: &AtomicBool) -> Result<String> {
    let (mut groups, mut total) = (BTreeMap::new(), [0u64; 6]);
    results::read(&folder.join(run_files::RESULTS), |row| {
        let (depth, bound) = row.depth_and_upper_bound();
        let key = (row.puzzle.to_owned(), row.metric.to_owned(), depth.is_none(), depth, bound);
        for counts in [groups.entry(key).or_insert([0u64; 6]), &mut total] {
            counts.iter_mut().zip(marks(&row)).for_each(|(count, mark)| *count += u64::from(mark));
        }
        Ok(())
    })?;
    let cell = |number: &Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    let shares =
        |counts: &[u64; 6]| [3, 4, 5].map(|place| counts[place] as f64 / counts[0].max(1) as f64);

    let output = Output::begin(folder, FILE, inputs, stop)?;
    output.write(FILE, |file| {
        let mut writer = csv::Writer::from_writer(file);
        writer.write_record(GROUP.iter().chain(&COUNTS).chain(&SHARES).chain(&["upper_bound"]))?;
        for ((puzzle, metric, _, depth, bound), counts) in &groups {
            let shares = shares(counts).map(|share| format!("{share:.6}"));
            writer.serialize((puzzle, metric, depth, counts, shares, bound))?;
        }
        Ok(writer.flush()?)
    })?;
    output.publish(FILE)?;
    let groups = groups.into_iter().map(|((puzzle, metric, _, depth, bound), counts)| {
        let depth = bound.map_or(cell(&depth), |bound| format!("at most {bound}"));
        ([puzzle, metric, depth], counts)
    });
    let line = |(group, counts): ([String; 3], [u64; 6])| {
        // Rounded down, so that 100% means all.
        let percent =
            |count: &u64| format!("{:.1}%", (1000 * count / counts[0].max(1)) as f64 / 10.0);
        let numbers = counts[..3].iter().map(u64::to_string).chain(counts[3..].iter().map(percent));
        group.into_iter().chain(numbers).collect()
    };
    let all = (["all", "", ""].map(str::to_owned), total);
    let header = [
        "Puzzle",
        "Metric",
        "Depth",
        "Instances",
        "Missing",
        "Unreadable",
        "Legal",
        "Solving",
        "Optimal",
    ];
    Ok(plain_table(&header, 2, groups.chain([all]).map(line).collect()))
}

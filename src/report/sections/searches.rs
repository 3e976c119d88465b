//! Compares searches that differ in more than their rules: A*, beam search, weights, and heuristics that
//! may overestimate. Their nodes alone say little, since they also differ in the positions that they store
//! and in the length of their solutions.

use crate::records::manifest::SetEntry;
use crate::report::analysis::Analysis;
use crate::report::document::{Finding, ReportTable, TableCell, field};
use crate::report::numbers::{duration, three_digits};
use crate::report::prose::code;
use crate::report::ratio::Measure;
use crate::report::study::{Family, Solve};
use crate::report::totals::Totals;
use crate::statistics::mean;

const ROWS_SHOWN: usize = 12;

/// The mean of the solutions' lengths over the optimal ones, where those are known.
pub fn mean_length_ratio(family: &Family, solves: &[Solve]) -> Option<f64> {
    let valid = solves.iter().filter(|solve| !solve.is_false());
    let ratio = |solve: &Solve| family.instances[solve.instance as usize].length_ratio(solve);
    let ratios = Vec::from_iter(valid.filter_map(ratio));
    (!ratios.is_empty()).then(|| mean(&ratios))
}

/// The geometric mean of a count, or `None` if no solve has it.
fn typical(solves: &[Solve], count: fn(&Solve) -> f32) -> Option<f64> {
    let logs = Vec::from_iter(solves.iter().map(|solve| f64::from(count(solve).max(1.0)).ln()));
    solves.iter().any(|solve| count(solve) > 0.0).then(|| mean(&logs).exp())
}

/// Whether some set is more than a search for shortest solutions that stores only its path.
pub fn differ(analysis: &Analysis) -> bool {
    let family = analysis.family;
    let counts_stored = |set: &str| family.solves(set).iter().any(|solve| solve.stored > 0.0);
    let differs = |set: &SetEntry| {
        set.stores_positions || set.any_length || set.solver && counts_stored(&set.name)
    };
    !family.is_estimated && family.planned_sets().iter().any(differs)
}

pub fn table(analysis: &Analysis) -> Option<ReportTable> {
    let family = analysis.family;
    if !differ(analysis) {
        return None;
    }
    let mut rows = Vec::new();
    for (set, solves) in &family.sets {
        let totals = Totals::of(solves);
        let lengths =
            solves.iter().filter(|solve| solve.length > 0).map(|solve| f64::from(solve.length));
        let lengths = Vec::from_iter(lengths);
        let mean_length = (!lengths.is_empty()).then(|| mean(&lengths));
        rows.push(vec![
            field("config", "set", TableCell::name(set)),
            field("solved", "solved", TableCell::count(totals.solved)),
            field("cut_off", "cut off", TableCell::Faults(totals.cut_off)),
            field("cpu", "time", TableCell::Nanoseconds(Measure::Time.geometric_mean(solves))),
            field("nodes", "nodes", TableCell::Number(Measure::Nodes.geometric_mean(solves))),
            field(
                "expanded",
                "expanded",
                TableCell::Number(typical(solves, |solve| solve.expanded)),
            ),
            field("stored", "stored", TableCell::Number(typical(solves, |solve| solve.stored))),
            field("mean_length", "moves", TableCell::Number(mean_length)),
            field(
                "length_ratio",
                "over optimal",
                TableCell::Number(mean_length_ratio(family, solves)),
            ),
        ]);
    }
    let mut caption =
        "Costs are geometric means over the instances. Stored is the most positions held at \
        once, which for IDA* is its path. The last two columns are the solutions' mean length, in moves and over the optimal length."
            .to_owned();
    if family.sets.values().flatten().any(Solve::is_unfinished) {
        caption += " A solve that was cut off counts with what it had spent.";
    }
    Some(ReportTable::new(format!("{}-searches", analysis.slug), caption, rows).leading(ROWS_SHOWN))
}

/// Names the quickest set, and the one with the fewest nodes, among those whose every answer was optimal.
pub fn leaders(analysis: &Analysis) -> Option<Finding> {
    let family = analysis.family;
    let is_optimal = |solve: &Solve| {
        let instance = &family.instances[solve.instance as usize];
        let is_confirmed = solve.length == 0 || instance.length_ratio(solve).is_some();
        solve.verdict.is_answer() && !solve.wrong && is_confirmed
    };
    let is_whole =
        |solves: &[Solve]| solves.len() == family.instances.len() && solves.iter().all(is_optimal);
    let optimal = Vec::from_iter(family.set_names().filter(|set| is_whole(family.solves(set))));
    let least = |cost: Measure| {
        let costs =
            optimal.iter().filter_map(|&set| Some((set, cost.geometric_mean(family.solves(set))?)));
        costs.min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let (quickest, time) = least(Measure::Time).filter(|_| optimal.len() > 1)?;
    let (smallest, nodes) = least(Measure::Nodes)?;
    let subject = if smallest == quickest { "it also".to_owned() } else { code(smallest) };
    let text = format!(
        "Of the sets that solved every instance optimally, {} is the quickest ({}), and {subject} needs \
         the fewest nodes ({}).",
        code(quickest),
        duration(time),
        three_digits(nodes)
    );
    Some(Finding::new("In sum", text))
}

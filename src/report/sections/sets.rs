//! The tables that compare the rule sets: how many instances each one finished, its total nodes and
//! time, and its gain over a baseline.

use indexmap::IndexSet;

use crate::records::run_files::{ESTIMATES, SUMMARY};
use crate::report::analysis::Analysis;
use crate::report::analysis::strata::Tier;
use crate::report::document::{ReportTable, TableCell, field};
use crate::report::prose::code;
use crate::report::ratio::{Measure, Pairs, Ratio, RatioBound};
use crate::report::study::Solve;
use crate::report::totals::Totals;
use crate::sorting;

/// The most rows in a table. A factorial plan has thousands of sets, which `summary.csv` lists.
const MOST_SETS: usize = 64;

/// All sets: first those that plots show, and then the others, starting with the fewest rules.
pub fn in_order<'a>(analysis: &Analysis<'a>) -> IndexSet<&'a str> {
    let mut others: Vec<&str> = analysis.family.set_names().collect();
    sorting::by_key(&mut others, |set| analysis.family.parsed_name(set).plus_signs);
    analysis.featured.iter().copied().chain(others).collect()
}

/// A table for each tier, so that the totals in one are of the same instances.
pub fn tables(analysis: &Analysis) -> Vec<ReportTable> {
    analysis.strata.tiers().iter().map(|&tier| table(analysis, tier)).collect()
}

/// The sum of estimated nodes, with its interval. The errors of the estimates are independent, so
/// their squares add up.
fn estimated_total(solves: &[Solve]) -> TableCell {
    let errors = solves.iter().filter_map(|solve| Some(solve.nodes? * f64::from(solve.margin?)));
    let value = Totals::of(solves).nodes.unwrap_or(0.0);
    let error = errors.fold(0.0, f64::hypot);
    let interval = (value > 0.0).then(|| (value / (1.0 + error / value), value + error));
    TableCell::Nodes(Ratio {
        value,
        interval,
        total: None,
        bound: RatioBound::Estimate,
        is_too_quick: false,
    })
}

fn table(analysis: &Analysis, tier: Tier) -> ReportTable {
    let Analysis { family, strata, featured, .. } = analysis;
    let within = |set: &str| strata.within(tier, family.solves(set));
    // A Shapley plan runs most sets on only a few instances, so their totals are not comparable.
    let has_orders = family.plan.as_ref().is_some_and(|plan| plan.orders.is_some());
    let fewest_solves = if has_orders { family.solves(analysis.main_set).len() } else { 0 };
    let is_shown =
        |set: &&str| !within(set).is_empty() && family.solves(set).len() >= fewest_solves;
    let sets: Vec<&str> = in_order(analysis).into_iter().filter(is_shown).take(MOST_SETS).collect();
    let baseline =
        [analysis.none, analysis.all].into_iter().find(|set| sets.contains(set)).unwrap_or(sets[0]);
    let baseline_solves = within(baseline);
    let has_iterations = baseline_solves.iter().any(|solve| solve.nodes_before_last > Some(0));

    let standard = family.standard_set(baseline).filter(|set| sets.contains(set));

    let row = |&set: &&str| {
        let solves = within(set);
        let over_standard = standard.filter(|&standard| standard != set).and_then(|standard| {
            Pairs::new(family.solves(standard), &solves).ratio_with_interval(Measure::Nodes)
        });
        let totals = Totals::of(&*solves);
        let pairs = Pairs::new(family.solves(baseline), &solves);
        let gain = |cost| {
            TableCell::Ratio(if set == baseline { None } else { pairs.ratio_with_interval(cost) })
        };
        let early =
            if has_iterations { gain(Measure::NodesBeforeLast) } else { TableCell::Ratio(None) };
        let nodes = if family.is_estimated {
            estimated_total(&solves)
        } else {
            TableCell::nodes(totals.nodes)
        };
        vec![
            field("config", "set", TableCell::name(set)),
            field("instances", "instances", TableCell::count(totals.instances)),
            field("wrong", "wrong", TableCell::Faults(totals.wrong - totals.inexact)),
            field("crashed", "crashed", TableCell::Faults(totals.crashed)),
            field("cut_off", "cut off", TableCell::Faults(totals.cut_off)),
            field("nodes", "nodes", nodes),
            field("cpu", "CPU time", TableCell::Nanoseconds(totals.measured_ns())),
            field("ns_per_node", "ns/node", TableCell::Number(totals.ns_per_node())),
            field("node_ratio", "nodes", gain(Measure::Nodes)).under("gain"),
            field("time_ratio", "time", gain(Measure::Time)).under("gain"),
            field("early_node_ratio", "nodes before the last iteration", early)
                .under("gain")
                .detail(),
            field("standard_node_ratio", "nodes over standard", TableCell::Ratio(over_standard))
                .under("gain"),
        ]
    };
    let mut caption = format!(
        "{} on {}",
        if family.is_estimated { "Estimated totals of whole trees" } else { "Totals" },
        strata.describe(Some(tier))
    );
    if sets.len() > 1 {
        caption += &format!(", and the gain over {}", code(baseline));
    }
    if let Some(standard) = standard {
        caption += &format!(" and over standard move pruning ({})", code(standard));
    }
    if sets.len() == MOST_SETS {
        caption += &format!(
            ". Every set is in {}",
            code(if family.is_estimated { ESTIMATES } else { SUMMARY })
        );
    }
    let name = format!("{}-sets{}", analysis.slug, if tier == Tier::Deep { "-deep" } else { "" });
    // If the user picked a few sets instead of a plan, none of them is folded away.
    let is_chosen = analysis.rules.is_empty() && sets.len() < MOST_SETS;
    let lead = sets.iter().filter(|set| is_chosen || featured.contains(set)).count();
    ReportTable::new(name, caption + ".", sets.iter().map(row).collect()).leading(lead)
}

/// The cuts of each rule in the main set. The table is made only if the run cannot show the rules'
/// worth, which is the better measure.
pub fn cuts_table(analysis: &Analysis) -> Option<ReportTable> {
    let set = analysis.main_set;
    let tier = analysis.strata.last_tier();
    if !analysis.rules.is_empty() {
        return None;
    }
    let mut cuts = analysis.cuts.in_set(analysis.family, set, tier)?;
    sorting::descending(&mut cuts, &|&(_, count)| count as f64);
    let sum: f64 = cuts.iter().map(|&(_, count)| count as f64).sum();
    let row = |&(rule, count): &(&str, u64)| {
        vec![
            field("rule", "rule", TableCell::name(rule)),
            field("cuts", "cuts", TableCell::Count(Some(count))),
            field("share", "share", TableCell::Share(Some(count as f64 / sum))),
        ]
    };
    let caption = format!(
        "Cuts in {}. Where several rules would cut, the first gets the cut, so these are not the rules' worth.",
        code(set)
    );
    let name = format!("{}-cuts", analysis.slug);
    (!cuts.is_empty()).then(|| ReportTable::new(name, caption, cuts.iter().map(row).collect()))
}

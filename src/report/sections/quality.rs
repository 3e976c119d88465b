//! The section on rule sets, programs and models that found longer solutions than necessary: how
//! much longer those are, and how many nodes that saves.

use super::{phrases, searches};
use crate::report::analysis::Analysis;
use crate::report::document::{Block, Finding, ReportTable, TableCell, field};
use crate::report::numbers::{three_digits, times, whole};
use crate::report::plot::lines::{self, Marker, Series};
use crate::report::plot::{Figure, MOST_FEATURED, PlotAxis, Style, Unit};
use crate::report::prose::code;
use crate::report::ratio::{Measure, Pairs};
use crate::report::study::Solve;
use crate::statistics::mean;
use crate::wording::counted;

const MOST_NAMED: usize = 3;
const MOST_MARKERS: usize = 100;

/// The solves in which one set found a solution.
struct Quality<'a> {
    set: &'a str,
    solves: Vec<Solve>,
    /// For each of `solves`, its solution's length divided by the optimal length.
    length_ratios: Vec<f64>,
}

fn is_inexact(analysis: &Analysis, set: &str) -> bool {
    analysis.family.solves(set).iter().any(|solve| solve.is_inexact)
}

/// The set that the inexact ones are compared with: the main one, or else a featured one.
fn exact_set<'a>(analysis: &Analysis<'a>) -> Option<&'a str> {
    let sets = [analysis.main_set, analysis.all].into_iter().chain(analysis.featured.clone());
    let may_be_longer = |set: &str| analysis.family.entry(set).is_some_and(|set| set.any_length);
    sets.filter(|set| analysis.family.sets.contains_key(*set))
        .find(|set| !is_inexact(analysis, set) && !may_be_longer(set))
}

/// An exact set, and then the inexact ones. It is empty if no set is inexact.
fn qualities<'a>(analysis: &Analysis<'a>) -> Vec<Quality<'a>> {
    let family = analysis.family;
    let mut sets: Vec<&str> = family.set_names().filter(|set| is_inexact(analysis, set)).collect();
    if !sets.is_empty()
        && let Some(exact) = exact_set(analysis)
    {
        sets.insert(0, exact);
    }
    let mut qualities = Vec::new();
    for set in sets {
        let mut quality = Quality { set, solves: Vec::new(), length_ratios: Vec::new() };
        for solve in family.solves(set).iter().filter(|solve| !solve.is_false()) {
            if let Some(ratio) = family.instances[solve.instance as usize].length_ratio(solve) {
                quality.solves.push(*solve);
                quality.length_ratios.push(ratio);
            }
        }
        if !quality.solves.is_empty() {
            qualities.push(quality);
        }
    }
    qualities
}

pub fn finding(analysis: &Analysis) -> Option<Finding> {
    let family = analysis.family;
    // The table of the searches has the costs of every set side by side.
    let compared = exact_set(analysis).filter(|_| !searches::differ(analysis));
    let mut sentences = Vec::new();
    for Quality { set, length_ratios, .. } in qualities(analysis) {
        let longer = length_ratios.iter().filter(|&&ratio| ratio > 1.0).count();
        if longer == 0 {
            continue;
        }
        // A few longer solutions must not be rounded away.
        let ratio = match mean(&length_ratios) {
            ..1.005 => "less than 1.01".to_owned(),
            ratio => three_digits(ratio),
        };
        let mut sentence = format!(
            "{} takes {ratio} times the optimal length on average, and more than it in {} of {}.",
            code(set),
            whole(longer),
            counted(length_ratios.len(), "valid solution")
        );
        if let Some(exact) = compared
            && let Some(gain) =
                Pairs::new(family.solves(exact), family.solves(set)).ratio(Measure::Nodes)
        {
            sentence += &format!(" It gains {} in nodes over {}.", times(&gain), code(exact));
        }
        sentences.push(sentence);
    }
    if sentences.len() > MOST_NAMED {
        let more = counted(sentences.drain(MOST_NAMED..).count(), "more set");
        sentences.push(format!("The table of solution quality has {more}."));
    }
    (!sentences.is_empty()).then(|| Finding::new("Longer solutions", sentences.join(" ")))
}

pub fn table(analysis: &Analysis) -> Option<ReportTable> {
    let mut rows = Vec::new();
    for Quality { set, solves, length_ratios } in qualities(analysis) {
        let optimal = length_ratios.iter().filter(|&&ratio| ratio == 1.0).count();
        let worst = length_ratios.iter().copied().reduce(f64::max);
        let group = "length over optimal";
        rows.push(vec![
            field("config", "set", TableCell::name(set)),
            field("solved", "solved", TableCell::count(solves.len())),
            field("optimal", "optimal", TableCell::count(optimal)),
            field("length_ratio", "mean", TableCell::Number(Some(mean(&length_ratios))))
                .under(group),
            field("worst_length_ratio", "worst", TableCell::Number(worst)).under(group),
            field("nodes", "nodes", TableCell::Number(Measure::Nodes.geometric_mean(&solves))),
            field("cpu", "time", TableCell::Nanoseconds(Measure::Time.geometric_mean(&solves))),
        ]);
    }
    if rows.is_empty() {
        return None;
    }
    let caption =
        "Solution quality. Nodes + 1 and time are geometric means over the solved instances.";
    Some(ReportTable::new(format!("{}-quality", analysis.slug), caption.into(), rows))
}

pub fn section(analysis: &Analysis, table: ReportTable) -> Vec<Block> {
    let heading = Block::Heading("Solution quality".into());
    let mut qualities = qualities(analysis);
    qualities.retain(|quality| quality.solves.iter().any(|solve| solve.nodes.is_some()));
    // Programs and models count no nodes, so there may be nothing to plot.
    if !qualities.iter().any(|quality| is_inexact(analysis, quality.set)) {
        return vec![heading, Block::Table(table)];
    }
    let mut series = Vec::new();
    for (index, quality) in qualities.iter().take(MOST_FEATURED).enumerate() {
        let step = quality.solves.len().div_ceil(MOST_MARKERS);
        let mut markers = Vec::new();
        for (solve, &ratio) in quality.solves.iter().zip(&quality.length_ratios).step_by(step) {
            if let Some(nodes) = Measure::Nodes.of(solve) {
                markers.push(Marker::exact((nodes, ratio)));
            }
        }
        series.push(Series::new(
            quality.set.to_owned(),
            Style::nth(index + 1),
            Vec::new(),
            markers,
        ));
    }
    let axes = [
        PlotAxis { title: "nodes + 1", unit: Unit::Nodes },
        PlotAxis { title: "length over optimal", unit: Unit::Factor },
    ];
    let panel = lines::panel(
        &format!("{}: length against nodes", phrases::name(analysis)),
        "Each point is an instance",
        axes,
        &series,
    );
    let figure = Figure {
        name: table.name.clone(),
        caption: "Lower and further left is better.".into(),
        panels: vec![panel],
    };
    vec![heading, Block::Figure(figure), Block::Table(table)]
}

//! Plots that show single instances. A cactus plot shows how many instances a rule set solves
//! within each time, and a scatter plot compares the costs of two sets on each instance.

use super::phrases;
use crate::report::analysis::Analysis;
use crate::report::analysis::strata::Tier;
use crate::report::analysis::worth::{EffectKind, ranked};
use crate::report::document::Block;
use crate::report::plot::lines::{self, Marker, Series};
use crate::report::plot::scatter::{self, Dot};
use crate::report::plot::{Figure, Palette, Panel, PlotAxis, Unit};
use crate::report::prose::code;
use crate::report::ratio::{Measure, Pairs, SolvePair};
use crate::report::study::{Family, Solve};
use crate::wording::counted;

/// A cactus line is thinned to about this many steps.
const STEPS: usize = 120;
const MOST_SCATTERS: usize = 3;

/// A set's name in a legend.
pub fn label(family: &Family, set: &str) -> String {
    let is_wrong = family.solves(set).iter().any(Solve::is_false);
    format!("{set}{}", if is_wrong { " (some wrong)" } else { "" })
}

/// The corners of a staircase that gives the number of solves within each time. `times` must be
/// sorted and not empty.
fn staircase(times: &[f64]) -> Vec<(f64, f64)> {
    let solves_per_step = times.len().div_ceil(STEPS);
    let mut step_time = times[0];
    let mut step_height = 0.0;
    let mut points = vec![(step_time, step_height)];
    for (done, &time) in (1..).zip(times) {
        // The few slowest solves take up much of the width, so a step also ends when time grows.
        if time > 1.1 * step_time || done % solves_per_step == 0 || done == times.len() {
            points.push((time, step_height));
            step_time = time;
            step_height = done as f64;
            points.push((time, step_height));
        }
    }
    points
}

fn cactus(analysis: &Analysis, palette: &Palette, tier: Tier) -> Option<Panel> {
    let Analysis { family, strata, .. } = analysis;
    let mut series = Vec::new();
    for set in &analysis.featured {
        let solves = strata.within(tier, family.solves(set));
        let correct = solves.iter().filter(|solve| solve.is_valid_answer());
        let mut times: Vec<f64> = correct.filter_map(|solve| Measure::Time.of(solve)).collect();
        if times.is_empty() {
            continue;
        }
        times.sort_unstable_by(f64::total_cmp);
        let points = staircase(&times);
        let markers = vec![Marker::exact(points[points.len() - 1])];
        series.push(Series::new(label(family, set), palette.of(set), points, markers));
    }
    let axes = [
        PlotAxis { title: "CPU time allowed for each", unit: Unit::Nanoseconds },
        PlotAxis { title: "instances answered correctly", unit: Unit::Whole },
    ];
    let title = format!("{}: solved against time", phrases::name(analysis));
    let subtitle = strata.outline(tier);
    (!series.is_empty()).then(|| lines::panel(&title, &subtitle, axes, &series))
}

/// The sets to plot against the main set: `none`, solvers, programs and the costliest removal. In a
/// run so small that every set is featured, any other set qualifies.
fn compared_sets<'a>(analysis: &Analysis<'a>) -> Vec<&'a str> {
    let removals = ranked(&analysis.rules, EffectKind::Removed, |gain| gain.nodes);
    let costliest_removal = removals.first().map(|effect| effect.set);
    let is_small_run = analysis.family.sets.len() == analysis.featured.len();
    let mut sets = Vec::new();
    for &set in &analysis.featured {
        let is_notable = set == analysis.none
            || Some(set) == costliest_removal
            || analysis.is_solver_or_program(set);
        if set != analysis.main_set && (is_notable || is_small_run) {
            sets.push(set);
        }
    }
    sets.truncate(MOST_SCATTERS);
    sets
}

fn scatter(analysis: &Analysis, palette: &Palette, number: usize, other: &str) -> Option<Figure> {
    let main = analysis.main_set;
    let pairs = Pairs::new(analysis.family.solves(other), analysis.family.solves(main));
    let is_flawed = |solve: &Solve| solve.is_false() || solve.is_unfinished();
    let panel = |(cost, noun, unit): (Measure, &str, Unit)| {
        let dot = |&SolvePair { numerator: x, denominator: y }: &SolvePair| {
            Some(Dot { at: (cost.of(x)?, cost.of(y)?), is_flawed: is_flawed(x) || is_flawed(y) })
        };
        let points: Vec<_> = pairs.list.iter().filter_map(dot).collect();
        let axes = [other, main].map(|title| PlotAxis { title, unit });
        let title = format!("{noun}: {main} against {other}");
        let subtitle =
            format!("{}, {}", phrases::name(analysis), counted(points.len(), "instance"));
        (!points.is_empty())
            .then(|| scatter::panel(&title, &subtitle, axes, palette.of(other), &points))
    };
    let costs = [
        (Measure::Nodes, "Nodes + 1", Unit::Nodes),
        (Measure::Time, "CPU time", Unit::Nanoseconds),
    ];
    let panels: Vec<Panel> = costs.into_iter().filter_map(panel).collect();
    let caption = format!(
        "Each point is an instance. Below the diagonal, {} costs less than {}.",
        code(main),
        code(other)
    );
    let name = format!("{}-scatter-{number}", analysis.slug);
    (!panels.is_empty()).then_some(Figure { name, caption, panels })
}

pub fn section(analysis: &Analysis, palette: &Palette) -> Vec<Block> {
    let tiers = analysis.strata.tiers().iter();
    let panels: Vec<Panel> = tiers.filter_map(|&tier| cactus(analysis, palette, tier)).collect();
    let mut blocks = Vec::new();
    if !panels.is_empty() {
        let caption = "How many instances a set answers correctly if each may take so long. Higher \
            and further left is better.";
        let name = format!("{}-cactus", analysis.slug);
        blocks.push(Block::Figure(Figure { name, caption: caption.into(), panels }));
    }
    for (number, other) in (1..).zip(compared_sets(analysis)) {
        if let Some(figure) = scatter(analysis, palette, number, other) {
            blocks.push(Block::Figure(figure));
        }
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading("Instance by instance".into()));
    }
    blocks
}

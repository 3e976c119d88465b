//! The section "Why a rule wins", which shows the run's probes: how close each rule's lower bound
//! comes to the true distance, how many nodes each level of the tree has, and one small search
//! tree.

use std::collections::BTreeMap;

use super::puzzle::PuzzleAnalyses;
use crate::records::probes::{Bound, Levels, Probes, SetLevels, SmallTree};
use crate::report::document::{Block, ReportTable, TableCell, field};
use crate::report::plot::lines::{self, Series};
use crate::report::plot::shares::{self, HistogramRow};
use crate::report::plot::{Figure, MOST_FEATURED, Palette, PlotAxis, Style, Unit, tree};
use crate::report::prose::{code, printable};
use crate::sorting;
use crate::statistics::mean;
use crate::wording::counted;

const MOST_BOUNDS_DRAWN: usize = 9;

pub fn section(puzzle: &PuzzleAnalyses, probes: &Probes, palette: &Palette) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut rules: Vec<&Bound> =
        probes.bounds.iter().filter(|rule| !rule.starts.is_empty()).collect();
    sorting::descending(&mut rules, &|rule| mean_bound(rule));
    if !rules.is_empty() {
        blocks.push(Block::Figure(bounds_figure(puzzle, &rules)));
        blocks.push(Block::Table(bounds_table(puzzle.slug, &rules)));
        blocks.push(Block::Table(distribution_table(puzzle.slug, &rules)));
        blocks.push(Block::Table(by_distance_table(puzzle.slug, &rules)));
    }
    if let Some(levels) = &probes.levels
        && !levels.sets.is_empty()
    {
        blocks.push(Block::Table(levels_table(puzzle.slug, levels)));
        blocks.push(Block::Figure(levels_figure(puzzle, levels, palette)));
    }
    if let Some(tree) = &probes.tree {
        blocks.push(Block::Figure(tree_figure(puzzle, tree)));
    }
    blocks
}

/// A probed position's true distance from solved, and the lower bound that one rule gives it.
#[derive(Clone, Copy)]
struct BoundSample {
    distance: u32,
    bound: u32,
}

fn samples(pairs: &[(u32, u32)]) -> impl Iterator<Item = BoundSample> {
    pairs.iter().map(|&(distance, bound)| BoundSample { distance, bound })
}

/// The mean of `value` over the instances' start positions.
fn mean_at_starts(rule: &Bound, value: fn(BoundSample) -> f64) -> f64 {
    mean(&Vec::from_iter(samples(&rule.starts).map(value)))
}

fn mean_bound(rule: &Bound) -> f64 {
    mean_at_starts(rule, |sample| sample.bound.into())
}

/// How many start positions have each `value`.
fn histogram(rule: &Bound, value: fn(BoundSample) -> u32) -> BTreeMap<u32, usize> {
    let mut counts = BTreeMap::new();
    for sample in samples(&rule.starts) {
        *counts.entry(value(sample)).or_default() += 1;
    }
    counts
}

/// The rule's bounds at each true distance, for the starts and the positions along their solutions.
fn bounds_by_distance(rule: &Bound) -> BTreeMap<u32, Vec<f64>> {
    let mut bounds = BTreeMap::<u32, Vec<f64>>::new();
    for sample in samples(&rule.starts).chain(samples(&rule.along)) {
        bounds.entry(sample.distance).or_default().push(sample.bound.into());
    }
    bounds
}

fn bounds_figure(puzzle: &PuzzleAnalyses, rules: &[&Bound]) -> Figure {
    let distances = bounds_by_distance(rules[0]).into_keys().map(f64::from);
    let diagonal = distances.map(|distance| (distance, distance)).collect();
    let mut series = vec![Series::new("true distance".into(), Style::PLAIN, diagonal, Vec::new())];
    let mut rows = vec![HistogramRow {
        name: "true distance",
        color: Style::PLAIN.color,
        counts: histogram(rules[0], |sample| sample.distance),
    }];
    for (index, rule) in rules.iter().take(MOST_BOUNDS_DRAWN).enumerate() {
        let style = Style::nth(index);
        let mut points = Vec::new();
        for (distance, bounds) in bounds_by_distance(rule) {
            points.push((f64::from(distance), mean(&bounds)));
        }
        series.push(Series::sparsely_marked(rule.rule.clone(), style, points));
        let counts = histogram(rule, |sample| sample.bound);
        rows.push(HistogramRow { name: &rule.rule, color: style.color, counts });
    }
    let name = &puzzle.name;
    let axes = ["true distance", "mean bound"].map(|title| PlotAxis { title, unit: Unit::Whole });
    let instances = counted(rules[0].starts.len(), "instance");
    let panels = vec![
        lines::panel(
            &format!("{name}: bounds against the truth"),
            "Instances, and positions along their solutions",
            axes,
            &series,
        ),
        shares::panel(&format!("{name}: how the bounds are spread"), &instances, "moves", &rows),
    ];
    let caption = "A rule's bound is the fewest moves left with which it lets a position pass, so \
        it is at least 1. Each move that it gains divides the tree by about the branching factor.";
    Figure { name: format!("{}-bounds", puzzle.slug), caption: caption.into(), panels }
}

fn bounds_table(slug: &str, rules: &[&Bound]) -> ReportTable {
    let mut rows = Vec::new();
    for rule in rules {
        let mean_distance = mean_at_starts(rule, |sample| sample.distance.into());
        let tight_share = mean_at_starts(rule, |sample| (sample.bound == sample.distance).into());
        rows.push(vec![
            field("rule", "rule", TableCell::name(&rule.rule)),
            field("mean_bound", "mean bound", TableCell::Number(Some(mean_bound(rule)))),
            field("mean_distance", "mean distance", TableCell::Number(Some(mean_distance))),
            field("tight_share", "equal to it", TableCell::Share(Some(tight_share))),
        ]);
    }
    let instances = counted(rules[0].starts.len(), "instance");
    let caption = format!("The bounds of {instances}, beside their true distance.");
    ReportTable::new(format!("{slug}-bounds"), caption, rows)
}

fn distribution_table(slug: &str, rules: &[&Bound]) -> ReportTable {
    let mut rows = Vec::new();
    for rule in rules {
        for (bound, count) in histogram(rule, |sample| sample.bound) {
            rows.push(vec![
                field("rule", "rule", TableCell::name(&rule.rule)),
                field("bound", "bound", TableCell::count(bound as usize)),
                field("instances", "instances", TableCell::count(count)),
            ]);
        }
    }
    let caption = "How many of them have each bound.";
    ReportTable::new(format!("{slug}-bounds-distribution"), caption.into(), rows).leading(0)
}

fn by_distance_table(slug: &str, rules: &[&Bound]) -> ReportTable {
    let mut rows = Vec::new();
    for rule in rules {
        for (distance, bounds) in bounds_by_distance(rule) {
            rows.push(vec![
                field("rule", "rule", TableCell::name(&rule.rule)),
                field("distance", "distance", TableCell::count(distance as usize)),
                field("positions", "positions", TableCell::count(bounds.len())),
                field("mean_bound", "mean bound", TableCell::Number(Some(mean(&bounds)))),
            ]);
        }
    }
    let caption = "The mean bound at each true distance.";
    ReportTable::new(format!("{slug}-bounds-by-distance"), caption.into(), rows).leading(0)
}

fn levels_scope(levels: &Levels) -> String {
    format!("iteration {}, mean of {}", levels.moves, counted(levels.instances, "instance"))
}

/// A set's name, and the rules that were left out of it because they cannot be estimated.
fn legend_name(set: &SetLevels) -> String {
    let mut name = set.set.clone();
    for rule in &set.without {
        name += &format!(" without {rule}");
    }
    name
}

fn levels_figure(puzzle: &PuzzleAnalyses, levels: &Levels, palette: &Palette) -> Figure {
    let analysis = match &puzzle.ranking {
        Some(ranking) => Some(ranking.source),
        None => puzzle.searched.or(puzzle.estimated),
    };
    let mut series = Vec::new();
    for &name in analysis.map_or(&[][..], |analysis| &analysis.featured) {
        let Some(set) = levels.sets.iter().find(|set| set.set == name) else { continue };
        let mut points = Vec::new();
        for (level, &nodes) in (1..).zip(&set.nodes) {
            if nodes > 0.0 {
                points.push((f64::from(level), nodes));
            }
        }
        series.push(Series::sparsely_marked(legend_name(set), palette.of(name), points));
    }
    series.truncate(MOST_FEATURED);
    let axes = [
        PlotAxis { title: "moves from the start", unit: Unit::Whole },
        PlotAxis { title: "estimated nodes", unit: Unit::Nodes },
    ];
    let title = format!("{}: nodes by level", puzzle.name);
    let subtitle = format!("Estimated for {}", levels_scope(levels));
    Figure {
        name: format!("{}-levels", puzzle.slug),
        caption: "The sooner a line bends, the smaller the tree.".into(),
        panels: vec![lines::panel(&title, &subtitle, axes, &series)],
    }
}

fn levels_table(slug: &str, levels: &Levels) -> ReportTable {
    let mut rows = Vec::new();
    for set in &levels.sets {
        for (level, &nodes) in (1..).zip(&set.nodes) {
            rows.push(vec![
                field("config", "set", TableCell::name(&set.set)),
                field(
                    "without",
                    "without",
                    TableCell::Prose(printable(&set.without.join(" "), 80)),
                ),
                field("level", "level", TableCell::count(level)),
                field("estimated_nodes", "estimated nodes", TableCell::Number(Some(nodes))),
            ]);
        }
    }
    let caption = format!("Estimated nodes by level of {}, for each set.", levels_scope(levels));
    ReportTable::new(format!("{slug}-levels"), caption, rows).leading(0)
}

fn tree_figure(puzzle: &PuzzleAnalyses, tree: &SmallTree) -> Figure {
    let title = format!("{}: one search tree", puzzle.name);
    let subtitle = format!("The whole iteration of {}", counted(tree.moves, "move"));
    let caption = format!(
        "Each cut in the color of its rule, under {}, from {}.",
        code(&tree.set),
        code(&tree.state)
    );
    Figure {
        name: format!("{}-tree", puzzle.slug),
        caption,
        panels: vec![tree::panel(&title, &subtitle, tree)],
    }
}

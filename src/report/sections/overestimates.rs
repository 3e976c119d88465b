//! Shows how often, and by how much, a heuristic that may overestimate exceeds the proven distances.

use std::collections::BTreeMap;

use super::puzzle::PuzzleAnalyses;
use crate::records::probes::{Probes, Valuation};
use crate::report::document::{Block, Field, Finding, ReportTable, TableCell, field};
use crate::report::numbers::{three_digits, whole};
use crate::report::plot::lines::{self, Series};
use crate::report::plot::{Figure, MOST_FEATURED, PlotAxis, Style, Unit};
use crate::report::prose::code;
use crate::search::Guarantee;
use crate::statistics::mean;
use crate::wording::counted;

const MOST_NAMED: usize = 3;

/// How a heuristic's values compare with the distances of some positions.
struct Errors {
    positions: usize,
    mean_value: f64,
    mean_distance: f64,
    /// For each position that is overestimated, by how many moves.
    excesses: Vec<f64>,
}

impl Errors {
    fn of(pairs: &[(u32, f32)]) -> Self {
        let values = Vec::from_iter(pairs.iter().map(|&(_, value)| f64::from(value)));
        let distances = Vec::from_iter(pairs.iter().map(|&(distance, _)| f64::from(distance)));
        let errors = values.iter().zip(&distances).map(|(value, distance)| value - distance);
        Self {
            positions: pairs.len(),
            mean_value: mean(&values),
            mean_distance: mean(&distances),
            excesses: errors.filter(|&error| error > 0.0).collect(),
        }
    }

    fn mean_excess(&self) -> Option<f64> {
        (!self.excesses.is_empty()).then(|| mean(&self.excesses))
    }

    fn worst_excess(&self) -> Option<f64> {
        self.excesses.iter().copied().reduce(f64::max)
    }

    fn share(&self) -> f64 {
        self.excesses.len() as f64 / self.positions as f64
    }

    fn fields(&self) -> [Field; 6] {
        let group = "moves too high";
        [
            field("positions", "positions", TableCell::count(self.positions)),
            field("mean_value", "mean value", TableCell::Number(Some(self.mean_value))),
            field("overestimated", "overestimated", TableCell::count(self.excesses.len())),
            field("overestimated_share", "share", TableCell::Share(Some(self.share()))),
            field("mean_excess", "mean", TableCell::Number(self.mean_excess())).under(group),
            field("worst_excess", "worst", TableCell::Number(self.worst_excess())).under(group),
        ]
    }
}

fn valuations(probes: &Probes) -> impl Iterator<Item = &Valuation> {
    probes.valuations.iter().filter(|valuation| !valuation.starts.is_empty())
}

/// The errors at each distance, for the instances and the positions along their solutions.
fn by_distance(valuation: &Valuation) -> Vec<(u32, Errors)> {
    let mut groups = BTreeMap::<u32, Vec<(u32, f32)>>::new();
    for &pair in valuation.starts.iter().chain(&valuation.along) {
        groups.entry(pair.0).or_default().push(pair);
    }
    groups.into_iter().map(|(distance, pairs)| (distance, Errors::of(&pairs))).collect()
}

/// A sentence on each heuristic that may overestimate, and an alarm for one that claims not to, but does.
pub fn findings(puzzle: &PuzzleAnalyses, probes: &Probes) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Valuation { rule, starts, along } in valuations(probes) {
        let describe = |errors: &Errors, noun: &str| {
            let positions = counted(errors.positions, noun);
            let Some((excess, worst)) = errors.mean_excess().zip(errors.worst_excess()) else {
                return format!("none of {positions}");
            };
            let [excess, worst] = [excess, worst].map(three_digits);
            let count = whole(errors.excesses.len());
            format!("{count} of {positions}, by {excess} moves on average and {worst} at most")
        };
        let at_starts = Errors::of(starts);
        let on_the_way = Errors::of(along);
        let mut text = format!("overestimates {}.", describe(&at_starts, "instance"));
        if !along.is_empty() {
            text += &format!(
                " Along their solutions, it overestimates {}.",
                describe(&on_the_way, "position")
            );
        }
        let sound = [Guarantee::SameAnswer, Guarantee::SameLength].map(Guarantee::name);
        let claims_admissible = puzzle
            .rules()
            .iter()
            .any(|entry| entry.name == *rule && sound.contains(&&*entry.guarantee));
        if !claims_admissible {
            let [value, distance] =
                [at_starts.mean_value, at_starts.mean_distance].map(three_digits);
            let means = format!("Its mean value is {value} where the distance is {distance}.");
            findings.push(Finding::new("Overestimates", format!("{} {text} {means}", code(rule))));
        } else if !(at_starts.excesses.is_empty() && on_the_way.excesses.is_empty()) {
            let text = format!("{} is declared admissible, but {text}", code(rule));
            findings.insert(0, Finding::warning("Not admissible", text));
        }
    }
    findings.truncate(MOST_NAMED);
    findings
}

fn figure(puzzle: &PuzzleAnalyses, probes: &Probes) -> Figure {
    let mut values = Vec::new();
    let mut shares = Vec::new();
    for (index, valuation) in valuations(probes).take(MOST_FEATURED).enumerate() {
        let errors = by_distance(valuation);
        let line = |name: &str, style, y: fn(&Errors) -> f64| {
            let points = errors.iter().map(|(distance, errors)| (f64::from(*distance), y(errors)));
            Series::sparsely_marked(name.to_owned(), style, points.collect())
        };
        if index == 0 {
            values.push(line("true distance", Style::PLAIN, |errors| errors.mean_distance));
        }
        values.push(line(&valuation.rule, Style::nth(index + 1), |errors| errors.mean_value));
        shares.push(line(&valuation.rule, Style::nth(index + 1), |errors| 100.0 * errors.share()));
    }
    let panel = |topic: &str, y_title: &str, series: &[Series]| {
        let axes = ["true distance", y_title].map(|title| PlotAxis { title, unit: Unit::Whole });
        let subtitle = "Instances, and positions along their solutions";
        lines::panel(&format!("{}: {topic}", puzzle.name), subtitle, axes, series)
    };
    Figure {
        name: format!("{}-overestimates", puzzle.slug),
        caption: "A value above the true distance can make a search miss the shortest solution."
            .into(),
        panels: vec![
            panel("values against the truth", "mean value", &values),
            panel("how often they are too high", "overestimated, in percent", &shares),
        ],
    }
}

pub fn section(puzzle: &PuzzleAnalyses, probes: &Probes) -> Vec<Block> {
    let mut totals = Vec::new();
    let mut details = Vec::new();
    for valuation in valuations(probes) {
        let rule = || field("rule", "rule", TableCell::name(&valuation.rule));
        let errors = Errors::of(&valuation.starts);
        let distance = TableCell::Number(Some(errors.mean_distance));
        let head = [rule(), field("mean_distance", "mean distance", distance)];
        totals.push(head.into_iter().chain(errors.fields()).collect());
        for (distance, errors) in by_distance(valuation) {
            let head = [rule(), field("distance", "distance", TableCell::count(distance as usize))];
            details.push(head.into_iter().chain(errors.fields()).collect());
        }
    }
    if totals.is_empty() {
        return Vec::new();
    }
    let name = format!("{}-overestimates", puzzle.slug);
    let by_distance = ReportTable::new(
        format!("{name}-by-distance"),
        "The same at each distance, with the positions along the solutions.".into(),
        details,
    );
    let caption = "Each heuristic's values for the instances, beside their proven distances.";
    vec![
        Block::Figure(figure(puzzle, probes)),
        Block::Table(ReportTable::new(name, caption.into(), totals)),
        Block::Table(by_distance.leading(0)),
    ]
}

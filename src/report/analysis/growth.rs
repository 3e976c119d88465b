//! How cost grows with depth, and what that says of the next depths.

use std::collections::{BTreeMap, BTreeSet};

use super::strata::{Kind, Strata};
use crate::records::probes::Growth;
use crate::report::ratio::{CLOCK_FLOOR_NS, Cost};
use crate::report::study::Solve;
use crate::statistics::slope;

/// Growth changes as tables run out, so a trend rests on the depths this near to the deepest.
const WINDOW: u32 = 2;
/// A forecast passes its check if it misses the depth left out by less than this factor.
const CHECK_FACTOR: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub moves: u32,
    /// The geometric mean over the instances.
    pub cost: f64,
    /// Some solves were cut off, so the true cost is higher.
    pub is_bound: bool,
}

/// Growth by a constant factor, up to the deepest depth that was measured in full.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    pub first: u32,
    pub last: Point,
    /// The factor a move: for nodes, the effective branching factor.
    pub factor: f64,
}

/// The next depths, from the deepest measured one and the estimated growth of its trees.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub from: Point,
    pub factors: [f64; 2],
    /// The forecast for `from`, made without it, over what was measured there.
    pub check: Option<f64>,
}

impl Forecast {
    /// With `from`.
    pub fn points(&self) -> [(u32, f64); 3] {
        let [one, two] = self.factors;
        [(0, 1.0), (1, one), (2, two)]
            .map(|(more, factor)| (self.from.moves.saturating_add(more), self.from.cost * factor))
    }

    pub fn passes_check(&self) -> Option<bool> {
        self.check.map(|miss| miss.max(1.0 / miss) < CHECK_FACTOR)
    }
}

pub struct Curve {
    pub points: Vec<Point>,
    /// Costs below this say more about the clock than about the search.
    floor: f64,
}

/// The kind of instance that comes in the most depths, if any comes in two.
pub fn main_kind<'a>(strata: &Strata, solves: impl Iterator<Item = &'a Solve>) -> Option<Kind> {
    let mut depths: BTreeMap<Kind, BTreeSet<u32>> = BTreeMap::new();
    for stratum in solves.map(|solve| strata.of(solve)) {
        depths.entry(stratum.kind).or_default().extend(stratum.moves);
    }
    let widest = depths.into_iter().rev().max_by_key(|(_, depths)| depths.len());
    widest.filter(|(_, depths)| depths.len() >= 2).map(|(kind, _)| kind)
}

impl Curve {
    /// Of nodes, of time, and of the nodes before the last iteration.
    pub fn all(strata: &Strata, kind: Kind, solves: &[Solve]) -> [Self; 3] {
        let groups = strata.split(solves);
        // A search with next to no earlier iterations shows nothing by them.
        [(Cost::Nodes, 0.0), (Cost::Time, CLOCK_FLOOR_NS), (Cost::NodesBeforeLast, 100.0)].map(
            |(cost, floor)| {
                let own = groups.iter().filter(|(stratum, _)| stratum.kind == kind);
                let points = own.filter_map(|(stratum, solves)| {
                    let is_bound = solves.iter().any(Solve::is_unfinished);
                    Some(Point {
                        moves: stratum.moves?,
                        cost: cost.geometric_mean(solves)?,
                        is_bound,
                    })
                });
                Self { points: points.collect(), floor }
            },
        )
    }

    fn usable(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| !point.is_bound && point.cost >= self.floor)
    }

    pub fn trend(&self) -> Option<Trend> {
        let [.., before, &last] = Vec::from_iter(self.usable())[..] else { return None };
        let first = before.moves.min(last.moves.saturating_sub(WINDOW));
        let window: Vec<_> = (self.usable().filter(|point| point.moves >= first))
            .map(|point| (f64::from(point.moves), point.cost.ln()))
            .collect();
        Some(Trend { first: window[0].0 as u32, last, factor: slope(&window).exp() })
    }

    /// `growth` is the set's, from the deepest depth down.
    pub fn forecast(&self, growth: &[&Growth]) -> Option<Forecast> {
        let from = *self.usable().last()?;
        let mut forecasts = growth.iter().filter_map(|&&Growth { moves, factors, .. }| {
            Some(Forecast {
                from: *self.usable().find(|point| point.moves == moves)?,
                factors,
                check: None,
            })
        });
        let forecast = forecasts.next().filter(|forecast| forecast.from.moves == from.moves)?;
        let foreseen =
            forecasts.flat_map(|earlier| earlier.points()).find(|point| point.0 == from.moves);
        Some(Forecast { check: foreseen.map(|point| point.1 / from.cost), ..forecast })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::records::results::Verdict::{NodeLimit, Solved};
    use crate::report::study::Study;

    /// Depths 3 to 8, where an instance costs `nodes(depth)` times luck, a nanosecond a node.
    fn curves(nodes: fn(i32) -> f64, limit: u64) -> [Curve; 3] {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let rows = (0..3000).map(|instance| {
            let depth = 3 + instance % 6;
            let count = (nodes(depth as i32) * random.random_range(-1.0..1.0_f64).exp()) as u64;
            let verdict = if count > limit { NodeLimit } else { Solved };
            ("all", instance, depth, count.min(limit), count.min(limit), verdict)
        });
        let family = &Study::made_up(rows).families[0];
        Curve::all(&Strata::new(family), Kind::Depth, family.solves("all"))
    }

    #[test]
    fn the_check_shows_a_bend_that_the_estimates_missed() {
        let [nodes, ..] = curves(|depth| 4_f64.powi(depth + i32::from(depth == 8)), u64::MAX);
        let [last, before] =
            [8, 7].map(|moves| Growth { set: "all".into(), moves, factors: [4.0, 16.0] });
        let forecast = nodes.forecast(&[&last, &before]).unwrap();
        assert!((forecast.points()[2].1 / 4_f64.powi(11) - 1.0).abs() < 0.1);
        assert!(
            (forecast.check.unwrap() - 0.25).abs() < 0.03 && forecast.passes_check() == Some(false)
        );
        assert!(nodes.forecast(&[&before]).is_none());
    }

    #[test]
    fn cut_off_depths_and_times_near_the_clock_set_no_trend() {
        let [nodes, time, _] = curves(|depth| 5_f64.powi(depth), 50_000);
        let trend = nodes.trend().unwrap();
        assert!(trend.last.moves == 6 && (trend.factor / 5.0 - 1.0).abs() < 0.05);
        assert!(time.trend().is_none());
    }
}

//! How cost grows with depth, and what that says of the next depths.

use std::collections::{BTreeMap, BTreeSet};

use super::strata::{Kind, Strata};
use crate::report::ratio::{CLOCK_FLOOR_NS, Cost};
use crate::report::statistics::slope;
use crate::report::study::Solve;

/// Growth changes as tables run out, so a trend rests on the depths this near to the deepest.
const WINDOW: u32 = 2;
pub const DEPTHS_AHEAD: u32 = 2;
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

/// Growth by a constant factor from the deepest depth that was measured in full.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    pub first: u32,
    pub last: Point,
    /// The factor a move: for nodes, the effective branching factor.
    pub factor: f64,
}

impl Trend {
    pub fn forecast(&self, moves: u32) -> f64 {
        self.last.cost * self.factor.powf(f64::from(moves - self.last.moves))
    }

    /// The depths that are forecast.
    pub fn ahead(&self) -> impl Iterator<Item = u32> + use<> {
        self.last.moves.saturating_add(1)..=self.last.moves.saturating_add(DEPTHS_AHEAD)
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
    /// Of nodes and of time.
    pub fn both(strata: &Strata, kind: Kind, solves: &[Solve]) -> [Self; 2] {
        let groups = strata.split(solves);
        [(Cost::Nodes, 0.0), (Cost::Time, CLOCK_FLOOR_NS)].map(|(cost, floor)| {
            let own = groups.iter().filter(|(stratum, _)| stratum.kind == kind);
            let points = own.filter_map(|(stratum, solves)| {
                let is_bound = solves.iter().any(Solve::is_unfinished);
                Some(Point { moves: stratum.moves?, cost: cost.geometric_mean(solves)?, is_bound })
            });
            Self { points: points.collect(), floor }
        })
    }

    fn trend_of(&self, points: &[Point]) -> Option<Trend> {
        let usable: Vec<&Point> =
            points.iter().filter(|point| !point.is_bound && point.cost >= self.floor).collect();
        let [.., before, &last] = usable[..] else { return None };
        let first = before.moves.min(last.moves.saturating_sub(WINDOW));
        let window: Vec<_> = (usable.iter().filter(|point| point.moves >= first))
            .map(|point| (f64::from(point.moves), point.cost.ln()))
            .collect();
        Some(Trend { first: window[0].0 as u32, last, factor: slope(&window).exp() })
    }

    pub fn trend(&self) -> Option<Trend> {
        self.trend_of(&self.points)
    }

    pub fn passes_check(&self) -> Option<bool> {
        self.check().map(|miss| miss.max(1.0 / miss) < CHECK_FACTOR)
    }

    /// The forecast for the deepest full depth, made without it, over what was measured there.
    pub fn check(&self) -> Option<f64> {
        let last = self.trend()?.last;
        let earlier = self.points.partition_point(|point| point.moves < last.moves);
        Some(self.trend_of(&self.points[..earlier])?.forecast(last.moves) / last.cost)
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
    fn curves(nodes: fn(i32) -> f64, limit: u64) -> [Curve; 2] {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let rows = (0..3000).map(|instance| {
            let depth = 3 + instance % 6;
            let count = (nodes(depth as i32) * random.random_range(-1.0..1.0_f64).exp()) as u64;
            let verdict = if count > limit { NodeLimit } else { Solved };
            ("all", instance, depth, count.min(limit), count.min(limit), verdict)
        });
        let family = &Study::made_up(rows).families[0];
        Curve::both(&Strata::new(family), Kind::Depth, family.solves("all"))
    }

    #[test]
    fn the_forecast_meets_a_depth_that_it_has_not_seen() {
        let [nodes, _] = curves(|depth| 9_f64.powi(depth), u64::MAX);
        let trend = nodes.trend().unwrap();
        assert!((trend.factor / 9.0 - 1.0).abs() < 0.05, "{trend:?}");
        assert!((trend.forecast(10) / 9_f64.powi(10) - 1.0).abs() < 0.15);
        assert!((nodes.check().unwrap() - 1.0).abs() < 0.1);
    }

    #[test]
    fn the_check_shows_a_bend() {
        let [nodes, _] = curves(|depth| 4_f64.powi(depth + i32::from(depth == 8)), u64::MAX);
        assert!((nodes.check().unwrap() - 0.25).abs() < 0.03);
        assert_eq!(nodes.passes_check(), Some(false));
    }

    #[test]
    fn cut_off_depths_and_times_near_the_clock_set_no_trend() {
        let [nodes, time] = curves(|depth| 5_f64.powi(depth), 50_000);
        let trend = nodes.trend().unwrap();
        assert!(trend.last.moves == 6 && (trend.factor / 5.0 - 1.0).abs() < 0.05);
        assert!(time.trend().is_none());
    }
}

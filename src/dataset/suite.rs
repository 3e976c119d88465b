//! The instances that `bench` runs. Search without rules is slow, so the deeper groups have fewer
//! instances.

use anyhow::Result;

use super::generate;
use crate::domain::recipe::Recipe;
use crate::domain::{Instance, Registry};
use crate::store::NEVER;

#[derive(Clone, Copy)]
enum InstanceKind {
    Cube,
    /// A Mayan board whose limit equals its depth.
    Board,
    /// A Mayan board whose limit is this many moves above its depth.
    Slack(u32),
    /// A Mayan board that has no solution within its limit.
    Unsolvable,
}

struct InstanceGroup {
    kind: InstanceKind,
    depth: u32,
    count: u64,
}

const fn group(kind: InstanceKind, depth: u32, count: u64) -> InstanceGroup {
    InstanceGroup { kind, depth, count }
}

const SHALLOW: &[InstanceGroup] = &[
    group(InstanceKind::Cube, 3, 400),
    group(InstanceKind::Cube, 4, 300),
    group(InstanceKind::Cube, 5, 300),
    group(InstanceKind::Cube, 6, 40),
    group(InstanceKind::Cube, 7, 4),
    group(InstanceKind::Board, 2, 400),
    group(InstanceKind::Board, 3, 400),
    group(InstanceKind::Board, 4, 100),
    group(InstanceKind::Board, 5, 4),
    group(InstanceKind::Slack(1), 3, 60),
    group(InstanceKind::Slack(2), 2, 60),
    group(InstanceKind::Unsolvable, 3, 60),
    group(InstanceKind::Unsolvable, 4, 10),
];

const DEEP: &[InstanceGroup] = &[
    group(InstanceKind::Cube, 10, 30),
    group(InstanceKind::Cube, 13, 200),
    group(InstanceKind::Board, 6, 120),
    group(InstanceKind::Slack(2), 5, 30),
    group(InstanceKind::Unsolvable, 6, 30),
];

const RANKED: &[InstanceGroup] =
    &[group(InstanceKind::Cube, 14, 16), group(InstanceKind::Board, 7, 32)];

pub struct Suite {
    /// These can be solved with no rule at all.
    pub shallow: Vec<Instance>,
    /// These are run with `all`, and with `all` minus each rule, so that strong rules do not hide
    /// each other's effect. They are also used to find the fastest set.
    pub deep: Vec<Instance>,
    /// These are run like `deep`, and also used for the estimates that rank every rule.
    pub ranked: Vec<Instance>,
}

/// Generates the suite. `count`, if given, replaces the size of every group.
pub fn bench(
    registry: &'static Registry,
    seed: u64,
    count: Option<u64>,
    memory: u64,
) -> Result<Suite> {
    let generate = |groups: &[InstanceGroup]| {
        let mut instances = Vec::new();
        for &InstanceGroup { kind, depth, count: usual_count } in groups {
            let count = count.unwrap_or(usual_count);
            let cubes = Recipe::new("cube", depth, count);
            let boards = Recipe::new("mayan", depth, count);
            let recipe = match kind {
                InstanceKind::Cube => cubes,
                InstanceKind::Board => boards,
                InstanceKind::Slack(slack) => boards.with("slack", slack),
                InstanceKind::Unsolvable => boards.with("unsolvable", true),
            };
            instances.extend(generate::in_memory(
                registry,
                &Recipe { seed, memory, ..recipe },
                &NEVER,
            )?);
        }
        anyhow::Ok(instances)
    };
    Ok(Suite { shallow: generate(SHALLOW)?, deep: generate(DEEP)?, ranked: generate(RANKED)? })
}

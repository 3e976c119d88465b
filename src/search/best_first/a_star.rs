//! A*, with a weight and with batches.
//!
//! A node's cost is its depth plus the weight times its bound. Each step expands the `batch` cheapest
//! nodes. A node that is reached again by a shorter path is reopened, so the bounds need not be
//! consistent.
//!
//! A solution is noticed when its last move is played, but is returned only once no open node could
//! lead to a shorter one. So with admissible bounds it is at most `weight` times as long as the shortest,
//! whatever the batch.
//!
//! A* may expand nodes of equal cost in any order. So a large search takes several such nodes in one step,
//! and their lookups wait for memory together. It stops doing so once a child is cheaper than its parent,
//! since such a child would have to come before the parent's equals.

use std::ops::ControlFlow::Continue;

use super::graph::{Expansion, Explored, Flow, Graph, Reached};
use super::open_list::{OpenList, OpenNode};
use crate::search::query::Query;
use crate::search::setting::Setting;
use crate::simd::{Portable, Simd};

/// A search that stores more positions than this has outgrown the processor's nearest caches.
const LARGE_SEARCH: usize = 1 << 15;
/// The nodes of equal cost that a large search expands in one step.
const TIES_AT_ONCE: usize = 32;

pub fn search(graph: &mut dyn Graph, explored: &mut Explored, query: &Query) -> Flow {
    let weight = query.settings.get(&Setting::WEIGHT) as f32;
    let batch = query.settings.get(&Setting::BATCH) as usize;
    let mut open = OpenList::default();
    let mut taken = Vec::new();
    let mut parents = Vec::new();
    let mut announced = 0;
    let mut last_cost = 0.0;
    let mut has_cost_fallen = false;
    loop {
        for Reached { id, depth, bound } in explored.reached.drain(..) {
            // No open node is solved, so each needs at least one more move.
            let cost = f32::from(depth) + weight * bound.max(1.0);
            has_cost_fallen |= cost < last_cost;
            open.push(OpenNode { cost, depth, id });
        }
        let table = &mut explored.table;
        table.other_bytes = open.bytes();

        // Lengths are whole, so a node must cost a whole move less than a solution to improve on it.
        let highest_cost =
            explored.solution.as_ref().map_or(f32::MAX, |moves| moves.len() as f32 - 1.0);
        let takes_ties = batch == 1 && !has_cost_fallen && table.records.len() > LARGE_SEARCH;
        let mut cheapest = None;
        parents.clear();
        while parents.len() < batch
            && let Some(first) = open.pop_within(highest_cost)
        {
            let (count, highest) = match takes_ties {
                true => (TIES_AT_ONCE, first.cost),
                false => (batch - parents.len(), highest_cost),
            };
            taken.push(first);
            while taken.len() < count
                && let Some(node) = open.pop_within(highest)
            {
                Portable.prefetch(&table.records[node.id as usize]);
                taken.push(node);
            }
            for node in taken.drain(..) {
                // A node that has been reached by a shorter path since then has a newer entry.
                if table.records[node.id as usize].depth == node.depth {
                    cheapest.get_or_insert(node);
                    parents.push(node.id);
                }
            }
        }
        let Some(OpenNode { cost, depth, .. }) = cheapest else { return Continue(()) };
        last_cost = cost;

        let length = u32::from(depth).saturating_add(((cost - f32::from(depth)) / weight) as u32);
        if length > announced {
            announced = length;
            explored.meter.begin_iteration();
            if weight == 1.0 {
                query.announce(length);
            }
        }
        let good_enough = (cost as u32).saturating_add(u32::from(cost as u32 as f32 != cost));
        graph.expand(explored, Expansion { parents: &parents, length, good_enough })?;
    }
}

//! A*, with a weight and with batches.
//!
//! A node's cost is its depth plus the weight times its bound. Each step expands the `batch` cheapest
//! nodes. A node that is reached again by a shorter path is reopened, so the bounds need not be
//! consistent.
//!
//! A solution is noticed when its last move is played, but is returned only once no open node could
//! lead to a shorter one. So with admissible bounds it is at most `weight` times as long as the shortest,
//! whatever the batch.

use std::ops::ControlFlow::Continue;

use super::graph::{Expansion, Explored, Flow, Graph, Reached};
use super::open_list::{OpenList, OpenNode};
use crate::search::query::Query;
use crate::search::setting::Setting;

pub fn search(graph: &mut dyn Graph, explored: &mut Explored, query: &Query) -> Flow {
    let weight = query.settings.get(&Setting::WEIGHT) as f32;
    let batch = query.settings.get(&Setting::BATCH) as usize;
    let mut open = OpenList::default();
    let mut parents = Vec::new();
    let mut announced = 0;
    loop {
        for Reached { id, depth, bound } in explored.reached.drain(..) {
            // No open node is solved, so each needs at least one more move.
            open.push(OpenNode { cost: f32::from(depth) + weight * bound.max(1.0), depth, id });
        }
        explored.table.other_bytes = open.bytes();

        // Lengths are whole, so a node must cost a whole move less than a solution to improve on it.
        let highest_cost =
            explored.solution.as_ref().map_or(f32::MAX, |moves| moves.len() as f32 - 1.0);
        let mut cheapest = None;
        parents.clear();
        while parents.len() < batch
            && let Some(node) = open.pop().filter(|node| node.cost <= highest_cost)
        {
            // A node that has been reached by a shorter path since then has a newer entry.
            if explored.table.records[node.id as usize].depth == node.depth {
                cheapest.get_or_insert(node);
                parents.push(node.id);
            }
        }
        let Some(OpenNode { cost, depth, .. }) = cheapest else { return Continue(()) };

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

//! Beam search: breadth-first search that keeps only the `width` positions with the lowest bounds at
//! each depth. Among equal bounds it keeps the first in move order. It never returns to a position that
//! it has kept before, and ends with the first solution that it sees.

use std::ops::ControlFlow::{Break, Continue};

use super::graph::{Expansion, Explored, Flow, Graph, Reached};
use super::table::NodeId;
use crate::search::meter::Stop;
use crate::search::query::Query;
use crate::search::setting::Setting;

pub fn search(graph: &mut dyn Graph, explored: &mut Explored, query: &Query) -> Flow {
    let width = query.settings.get(&Setting::WIDTH) as usize;
    let mut has_dropped = false;
    // The first node of the newest depth.
    let mut first: NodeId = 0;
    while !explored.reached.is_empty() {
        // Bounds are not negative, so their bits sort as they do.
        let rank = |node: &Reached| (node.bound.to_bits(), node.id);
        let mut beam = std::mem::take(&mut explored.reached);
        if beam.len() > width {
            beam.select_nth_unstable_by_key(width, rank);
            beam.truncate(width);
            has_dropped = true;
        }
        beam.sort_unstable_by_key(rank);
        let length = u32::from(beam[0].depth).saturating_add(beam[0].bound as u32);
        let mut parents = Vec::from_iter(beam.into_iter().map(|node| node.id));
        explored.table.keep_only(first, &parents);
        graph.keep_only(first, &parents);
        for parent in &mut parents {
            *parent = first;
            first += 1;
        }
        explored.table.other_bytes = size_of_val(&parents[..]) as u64;
        graph.expand(explored, Expansion { parents: &parents, length, good_enough: u32::MAX })?;
    }
    if has_dropped { Break(Some(Stop::WidthLimit)) } else { Continue(()) }
}

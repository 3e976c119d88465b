//! The cube's tables: set up on first use, shared by all threads, and cached between runs.

mod breadth_first;
mod classes;
mod corners;
mod coset;
mod coset_index;
mod coset_space;
mod edges;
mod layout;
mod perimeter;
mod table;
#[cfg(test)]
mod tests;

pub use corners::CornerTable;
pub use coset::CosetTable;
pub use edges::EdgeTable;
pub use perimeter::PerimeterTable;

use std::sync::OnceLock;
use std::time::Instant;

use super::metric::Metric;
use super::puzzle::Cube;
use crate::search::tables::set_up;
use layout::LAYOUTS;
use table::Table;

/// The tables that a search reads.
#[derive(Clone, Copy, Default)]
pub struct Tables {
    pub perimeter: Option<&'static PerimeterTable>,
    pub corners: Option<&'static CornerTable>,
    pub edges: Option<&'static EdgeTable>,
    pub coset: Option<&'static CosetTable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Perimeter,
    Corners,
    Edges,
    Coset,
}

struct MetricTables {
    perimeter: OnceLock<PerimeterTable>,
    corners: OnceLock<CornerTable>,
    edges: OnceLock<EdgeTable>,
    cosets: [OnceLock<CosetTable>; LAYOUTS.len()],
}

static LOADED: [MetricTables; 2] = [const {
    MetricTables {
        perimeter: OnceLock::new(),
        corners: OnceLock::new(),
        edges: OnceLock::new(),
        cosets: [const { OnceLock::new() }; LAYOUTS.len()],
    }
}; 2];

impl Tables {
    /// Adds a table of this kind.
    #[inline]
    pub fn add(&mut self, kind: Kind, metric: Metric, memory: u64) {
        let loaded = &LOADED[metric as usize];
        match kind {
            Kind::Perimeter => {
                take(&mut self.perimeter, &loaded.perimeter, metric, "perimeter", || ())
            }
            Kind::Corners => {
                take(&mut self.corners, &loaded.corners, metric, "corners", corners::Index::new)
            }
            Kind::Edges => take(&mut self.edges, &loaded.edges, metric, "edges", || {
                coset_index::Index::new(edges::LAYOUT)
            }),
            Kind::Coset => {
                let choice = layout::best_within(memory);
                let layout = LAYOUTS[choice];
                take(&mut self.coset, &loaded.cosets[choice], metric, layout.name, || {
                    coset_index::Index::new(layout)
                })
            }
        }
    }
}

#[inline]
fn take<T: Table>(
    slot: &mut Option<&'static T>,
    place: &'static OnceLock<T>,
    metric: Metric,
    name: &str,
    index: impl FnOnce() -> T::Index,
) {
    *slot = Some(set_up::once(place, || {
        let (started, name, index) =
            (Instant::now(), set_up::name_for(Cube::of(metric), name), index());
        let stored = set_up::cached(&name, started, || T::build(metric, &index, &name));
        T::new(index, stored)
    }));
}

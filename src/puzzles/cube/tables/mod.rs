//! The cube's lookup tables. Each is loaded or built on first use, shared by all threads, and
//! cached on disk between runs.
//!
//! A *pattern database* looks at only some features of a cube, and stores how many moves it takes
//! to solve those. That is a lower bound on the moves that the whole cube needs. There are three,
//! and one hash table:
//!
//! - [`corners`] is the pattern database of the corners.
//! - [`edges`] is the pattern database of the edges' flips and one slice's edges.
//! - [`coset`] is the coset pattern database, or *coset table* for short. It is by far the
//!   strongest, and takes as much memory as the user allows. Its module explains its terms.
//! - [`perimeter`] holds every position near solved, with its exact distance.
//!
//! [`breadth_first`] builds the pattern databases, and [`classes`] shrinks them by symmetry.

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
pub use coset::{CosetReader, CosetTable};
pub use coset_index::CosetBlock;
pub use edges::EdgeTable;
pub use layout::{LAYOUTS, best_within};
pub use perimeter::PerimeterTable;

use std::fmt::Display;
use std::time::Instant;

use anyhow::Result;

use super::metric::Metric;
use super::puzzle::Cube;
use crate::search::tables::set_up::{self, LazyTable};
use crate::search::{Query, Setting};
use table::CachedTable;

/// The tables that a search reads. A table that no enabled rule needs is `None`.
#[derive(Clone, Copy, Default)]
pub struct CubeTables {
    pub perimeter: Option<&'static PerimeterTable>,
    pub corners: Option<&'static CornerTable>,
    pub edges: Option<&'static EdgeTable>,
    pub coset: Option<&'static CosetTable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Perimeter,
    Corners,
    Edges,
    Coset,
}

/// The tables of one metric that this process has loaded.
struct MetricTables {
    /// One table for each radius.
    perimeters: [LazyTable<PerimeterTable>; perimeter::MAX_RADIUS as usize + 1],
    corners: LazyTable<CornerTable>,
    edges: LazyTable<EdgeTable>,
    cosets: [LazyTable<CosetTable>; LAYOUTS.len()],
}

static LOADED: [MetricTables; 2] = [const {
    MetricTables {
        perimeters: [const { LazyTable::new() }; _],
        corners: LazyTable::new(),
        edges: LazyTable::new(),
        cosets: [const { LazyTable::new() }; LAYOUTS.len()],
    }
}; 2];

impl TableKind {
    pub fn is_loaded(self, metric: Metric, query: &Query) -> bool {
        let loaded = &LOADED[metric as usize];
        match self {
            Self::Perimeter => {
                let radius = PerimeterTable::radius(metric, query);
                loaded.perimeters.get(radius as usize).is_some_and(LazyTable::is_ready)
            }
            Self::Corners => loaded.corners.is_ready(),
            Self::Edges => loaded.edges.is_ready(),
            Self::Coset => loaded.cosets[best_within(query.memory)].is_ready(),
        }
    }
}

impl CubeTables {
    /// Adds the table of this kind that the query calls for, loading or building it if necessary.
    /// The query must have passed [`PerimeterTable::check_radius`].
    #[inline]
    pub fn add(&mut self, kind: TableKind, metric: Metric, query: &Query) -> Result<()> {
        let loaded = &LOADED[metric as usize];
        match kind {
            TableKind::Perimeter => {
                let radius = PerimeterTable::radius(metric, query);
                let given = query.settings.given_whole(&Setting::PERIMETER);
                let suffix = given.map_or(String::new(), |radius| format!("-{radius}"));
                load_into(
                    &mut self.perimeter,
                    &loaded.perimeters[radius as usize],
                    metric,
                    format_args!("perimeter{suffix}"),
                    || radius,
                )
            }
            TableKind::Corners => load_into(
                &mut self.corners,
                &loaded.corners,
                metric,
                "corners",
                corners::CornerIndex::new,
            ),
            TableKind::Edges => load_into(&mut self.edges, &loaded.edges, metric, "edges", || {
                coset_index::CosetIndex::new(edges::LAYOUT)
            }),
            TableKind::Coset => {
                let choice = best_within(query.memory);
                let layout = LAYOUTS[choice];
                load_into(&mut self.coset, &loaded.cosets[choice], metric, layout.name, || {
                    coset_index::CosetIndex::new(layout)
                })
            }
        }
    }
}

/// Points `slot` at the table in `cell`. On first use, it reads the table from the disk cache or
/// builds it.
#[inline]
fn load_into<T: CachedTable>(
    slot: &mut Option<&'static T>,
    cell: &'static LazyTable<T>,
    metric: Metric,
    name: impl Display,
    index: impl FnOnce() -> T::Index,
) -> Result<()> {
    *slot = Some(cell.get(|| {
        let started = Instant::now();
        let name = set_up::name_for(Cube::of(metric), &name.to_string());
        let index = index();
        let stored = set_up::cached(&name, started, &|| T::build(metric, &index, &name))?;
        let table = T::new(index, stored);
        table::check_bounds(&table, metric, &name)?;
        Ok(table)
    })?);
    Ok(())
}

//! The cube's tables: set up on first use, shared by all threads, and cached between runs.

mod breadth_first;
pub mod cache;
mod classes;
mod corners;
mod coset;
mod coset_space;
mod edges;
mod layout;
mod perimeter;
#[cfg(test)]
mod tests;

pub use corners::CornerTable;
pub use coset::CosetTable;
pub use edges::EdgeTable;
pub use layout::SMALLEST_BUDGET;
pub use perimeter::PerimeterTable;

use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use super::Metric;
use crate::records::manifest::TableSetUp;
use crate::search::memory::Shortage;
use cache::Stored;
use layout::LAYOUTS;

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

struct Shelf {
    perimeter: OnceLock<PerimeterTable>,
    corners: OnceLock<CornerTable>,
    edges: OnceLock<EdgeTable>,
    cosets: [OnceLock<CosetTable>; LAYOUTS.len()],
    set_ups: Mutex<Vec<TableSetUp>>,
}

static SHELVES: [Shelf; 2] = [const {
    Shelf {
        perimeter: OnceLock::new(),
        corners: OnceLock::new(),
        edges: OnceLock::new(),
        cosets: [const { OnceLock::new() }; LAYOUTS.len()],
        set_ups: Mutex::new(Vec::new()),
    }
}; 2];

/// How one kind of table is made.
trait Table: Sized + Send + Sync {
    /// What the table's lookups need beside its stored entries.
    type Index: Sync;
    fn build(metric: Metric, index: &Self::Index, name: &str) -> Stored;
    fn new(index: Self::Index, stored: Stored) -> Self;
}

impl Tables {
    /// Adds a table of this kind. Returns whether that meant a wait.
    #[inline]
    pub fn add(&mut self, kind: Kind, metric: Metric, memory: u64) -> bool {
        let shelf = &SHELVES[metric as usize];
        match kind {
            Kind::Perimeter => {
                take(&mut self.perimeter, &shelf.perimeter, metric, "perimeter", || ())
            }
            Kind::Corners => {
                take(&mut self.corners, &shelf.corners, metric, "corners", corners::Index::new)
            }
            Kind::Edges => take(&mut self.edges, &shelf.edges, metric, "edges", || {
                coset::Index::new(edges::LAYOUT)
            }),
            Kind::Coset => {
                let choice = layout::best_within(memory);
                let layout = LAYOUTS[choice];
                take(&mut self.coset, &shelf.cosets[choice], metric, layout.name, || {
                    coset::Index::new(layout)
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
) -> bool {
    let waits = place.get().is_none();
    *slot = Some(place.get_or_init(|| {
        let (started, name, index) =
            (Instant::now(), format!("cube-{}-{name}", metric.label()), index());
        let (stored, source) =
            cache::load_or_build(&name, || on_own_threads(|| T::build(metric, &index, &name)));
        let (bytes, table) = (stored.entries.len() as u64, T::new(index, stored));
        let set_up = TableSetUp { name, bytes, seconds: started.elapsed().as_secs_f64(), source };
        SHELVES[metric as usize].set_ups.lock().expect("no panic under this lock").push(set_up);
        table
    }));
    waits
}

/// The caller may be a worker whose fellows all wait for this table. It must not take up their
/// tasks meanwhile, and cannot count on their help, so the build gets a pool of its own.
fn on_own_threads<R: Send>(build: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().unwrap_or_else(|_| Shortage::raise());
    let built = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || pool.install(build));
        thread.unwrap_or_else(|_| Shortage::raise()).join()
    });
    built.unwrap_or_else(|cause| std::panic::resume_unwind(cause))
}

/// Sets up every table of this metric and budget.
pub fn set_up_all(metric: Metric, memory: u64) {
    for kind in [Kind::Perimeter, Kind::Corners, Kind::Edges, Kind::Coset] {
        Tables::default().add(kind, metric, memory);
    }
}

pub fn in_use(metric: Metric) -> Vec<TableSetUp> {
    SHELVES[metric as usize].set_ups.lock().expect("no panic under this lock").clone()
}

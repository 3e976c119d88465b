//! Sets a table up on first use, once for all threads, and records what that cost.

use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Error, Result, anyhow};

use super::cache::{self, Stored};
use crate::records::manifest::{TableSetUp, TableSource};
use crate::search::clock::note_wait;
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::{deferred, memory};

/// Every table that this process has set up, and whether it belongs in the disk cache.
static SET_UPS: Mutex<Vec<(TableSetUp, bool)>> = Mutex::new(Vec::new());

/// A table that is set up on first use. If that fails, every use gets the same error.
pub struct LazyTable<T>(OnceLock<Result<T, String>>);

impl<T> Default for LazyTable<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> LazyTable<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.0.get(), Some(Ok(_)))
    }

    /// Like [`get`](Self::get), for a table whose set-up cannot fail.
    #[inline(always)]
    pub fn get_infallibly(&self, set_up: impl FnOnce() -> T) -> &T {
        self.get(|| Ok(set_up())).unwrap_or_else(|_| unreachable!("the set-up returns no error"))
    }

    /// Returns the table. If it is not ready, the search's clock is told that it had to wait.
    #[inline(always)]
    pub fn get(&self, set_up: impl FnOnce() -> Result<T>) -> Result<&T> {
        match self.0.get() {
            Some(Ok(table)) => Ok(table),
            _ => self.wait_for(set_up),
        }
    }

    #[cold]
    fn wait_for(&self, set_up: impl FnOnce() -> Result<T>) -> Result<&T> {
        let table = self.0.get_or_init(|| set_up().map_err(message));
        note_wait();
        table.as_ref().map_err(|message| anyhow!("{message}"))
    }
}

/// An error is kept as text, since it may have to be returned many times.
fn message(error: Error) -> String {
    format!("{error:#}")
}

/// A rule's tables, one for each puzzle that asks, because one rule may serve several metrics.
/// They form a linked list that only grows.
pub struct PerPuzzle<T>(OnceLock<PuzzleTable<T>>);

struct PuzzleTable<T> {
    key: u64,
    table: Result<T, String>,
    next: Box<PerPuzzle<T>>,
}

impl<T> Default for PerPuzzle<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> PerPuzzle<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// Returns the table of the node's puzzle. If it cannot be set up, the error is [`deferred`],
    /// and the rule should cut nothing.
    #[inline(always)]
    pub fn get<P: Puzzle>(&self, node: &Node<P>, set_up: impl Fn(&P) -> Result<T>) -> Option<&T> {
        self.variant(node, 0, set_up)
    }

    /// Like [`get`](Self::get), for a rule that has several tables for one puzzle.
    #[inline(always)]
    pub fn variant<P: Puzzle>(
        &self,
        node: &Node<P>,
        variant: u32,
        set_up: impl Fn(&P) -> Result<T>,
    ) -> Option<&T> {
        self.by_key(node.puzzle, node.puzzle_key ^ u64::from(variant), set_up)
    }

    /// Like [`get`](Self::get), for a caller that has no node and names the table by a number.
    #[inline(always)]
    pub fn by_key<P>(
        &self,
        puzzle: &P,
        wanted: u64,
        set_up: impl Fn(&P) -> Result<T>,
    ) -> Option<&T> {
        let mut list = self;
        while let Some(PuzzleTable { key, table, next }) = list.0.get() {
            if *key == wanted
                && let Ok(table) = table
            {
                return Some(table);
            }
            list = next;
        }
        self.wait_for(puzzle, wanted, set_up)
    }

    #[cold]
    fn wait_for<P>(&self, puzzle: &P, wanted: u64, set_up: impl Fn(&P) -> Result<T>) -> Option<&T> {
        let first = self.0.get_or_init(|| PuzzleTable {
            key: wanted,
            table: set_up(puzzle).map_err(message),
            next: Box::default(),
        });
        note_wait();
        if first.key != wanted {
            return first.next.wait_for(puzzle, wanted, set_up);
        }
        if let Err(message) = &first.table
            && !deferred::has_error()
        {
            deferred::report(anyhow!("{message}"));
        }
        first.table.as_ref().ok()
    }
}

/// What the names of a puzzle's tables start with.
pub fn prefix(puzzle: &str, metric: Option<&str>) -> String {
    match metric {
        Some(metric) => format!("{puzzle}-{metric}-"),
        None => format!("{puzzle}-"),
    }
}

pub fn name_for(puzzle: &impl Puzzle, table: &str) -> String {
    prefix(puzzle.name(), puzzle.metric()) + &puzzle.table_prefix() + table
}

/// Sets up a table that is quicker to build than to read from disk. `build` returns the table and
/// its size in bytes.
pub fn in_memory<T>(name: String, build: impl FnOnce() -> Result<(T, usize)>) -> Result<T> {
    let started = Instant::now();
    let (table, bytes) = build()?;
    record(name, bytes, started, None);
    Ok(table)
}

/// Reads a table from the disk cache, or builds it on all threads and stores it there.
pub fn cached(
    name: &str,
    started: Instant,
    build: &(dyn Fn() -> Result<Stored> + Sync),
) -> Result<Stored> {
    let (stored, source) = cache::load_or_build(name, &|| in_new_pool(build))?;
    record(name.to_owned(), stored.entries.len(), started, Some(source));
    Ok(stored)
}

fn record(name: String, bytes: usize, started: Instant, cached: Option<TableSource>) {
    let seconds = started.elapsed().as_secs_f64();
    let source = cached.unwrap_or(TableSource::Built);
    let set_up = TableSetUp { name, bytes: bytes as u64, seconds, source };
    SET_UPS.lock().expect("no panic under this lock").push((set_up, cached.is_some()));
}

/// The tables that this process has set up so far, and whether each belongs in the disk cache.
pub fn in_use() -> Vec<(TableSetUp, bool)> {
    SET_UPS.lock().expect("no panic under this lock").clone()
}

/// Runs a build in a thread pool of its own. The caller may be a worker of a pool whose other
/// workers are all waiting for this table. They cannot help, and the caller must not start their
/// tasks while it waits, which is why a plain thread stands between it and the new pool.
fn in_new_pool(build: &(dyn Fn() -> Result<Stored> + Sync)) -> Result<Stored> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().map_err(|_| memory::no_room())?;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || pool.install(build));
        let built = thread.map_err(|_| memory::no_room())?.join();
        built.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

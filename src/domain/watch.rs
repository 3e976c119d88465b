//! Reports the depth that a long search has reached. It cannot always be decided whether a position
//! can reach its goal, and the search of one that cannot would otherwise go on in silence.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanDuration;

use super::definition::Domain;
use super::model::State;
use crate::progress::note;
use crate::search::{Answer, MAX_LENGTH, Query};

/// The time between two checks, and how long a search runs before it is reported.
const PATIENCE: Duration = Duration::from_secs(3);

struct WatchedSearch {
    name: String,
    started: Instant,
    /// The length of the current iteration, or 0 before the first.
    depth: u32,
    /// The depth that was last reported, or 0.
    reported: u32,
    /// Whether no limit on moves, nodes or time will end it.
    is_unlimited: bool,
}

/// The searches that are running, oldest first.
#[derive(Default)]
pub struct Watch {
    searches: Mutex<BTreeMap<u64, WatchedSearch>>,
    next_key: AtomicU64,
}

impl Watch {
    /// Runs `work`, while another thread reports on the searches that it starts through the watch.
    pub fn during(work: &mut dyn FnMut(&Self) -> Result<()>) -> Result<()> {
        let watch = &Self::default();
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            // Without room for this thread, the work goes on unreported.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                let mut has_advised = false;
                while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    watch.report(PATIENCE, &mut has_advised).into_iter().for_each(note);
                }
            });
            let _running = running;
            work(watch)
        })
    }

    fn searches(&self) -> MutexGuard<'_, BTreeMap<u64, WatchedSearch>> {
        self.searches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Solves a position. `name` says in a report which one it is.
    pub fn solve(
        &self,
        name: &str,
        puzzle: &Domain,
        state: &State,
        query: &Query,
    ) -> Result<Answer> {
        let key = self.next_key.fetch_add(1, Relaxed);
        let Query { limit, limits, .. } = query;
        let is_unlimited = limit.is_none_or(|limit| limit >= MAX_LENGTH)
            && limits.nodes.is_none()
            && limits.time.is_none();
        let started = Instant::now();
        let search =
            WatchedSearch { name: name.into(), started, depth: 0, reported: 0, is_unlimited };
        self.searches().insert(key, search);
        let on_iteration = |depth| {
            self.searches().entry(key).and_modify(|search| search.depth = depth);
        };
        let answer = puzzle.solve(state, &Query { on_iteration: Some(&on_iteration), ..*query });
        self.searches().remove(&key);
        answer
    }

    /// Describes the oldest search, if it has run for `patience` and has a new depth to report.
    fn report(&self, patience: Duration, has_advised: &mut bool) -> Option<String> {
        let mut searches = self.searches();
        let search = searches.values_mut().next()?;
        let WatchedSearch { started, depth, reported, is_unlimited, .. } = *search;
        if started.elapsed() < patience || depth == reported {
            return None;
        }
        search.reported = depth;
        let mut text = format!(
            "Still searching {} after {}: no solution has fewer than {depth} moves.",
            search.name,
            HumanDuration(started.elapsed())
        );
        if is_unlimited && !std::mem::replace(has_advised, true) {
            text += " If it cannot reach the goal, only --limit ends the search.";
        }
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::standard;

    #[test]
    fn each_depth_of_a_search_is_reported_once() {
        let tiles = standard().find("tiles8", "").unwrap();
        let state = tiles.model.parse_state("1 2 0 3 4 5 6 7 8").unwrap();
        let watch = Watch::default();
        let reports = Mutex::new(Vec::new());
        let report_twice = |_| {
            let mut reports = reports.lock().unwrap();
            let mut has_advised = !reports.is_empty();
            reports.extend([(); 2].map(|()| watch.report(Duration::ZERO, &mut has_advised)));
        };
        let query = Query::new(tiles.goals[0], None, crate::search::RuleSet::NONE);
        watch
            .solve("it", tiles, &state, &Query { on_all_threads: Some(&report_twice), ..query })
            .unwrap();
        let [Some(first), None, Some(second), None] = &reports.into_inner().unwrap()[..] else {
            panic!("one report for each of two iterations");
        };
        assert!(first.contains("fewer than 1 ") && first.contains("--limit"), "{first}");
        assert!(second.ends_with("fewer than 2 moves."), "{second}");
        assert!(watch.searches().is_empty());
    }
}

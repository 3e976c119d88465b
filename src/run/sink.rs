//! The [`Worker`] trait, which carries out a run's tasks, and the [`RowSink`] that receives the
//! rows.

use std::ops::AddAssign;
use std::sync::Mutex;

use anyhow::Result;

use super::task::Task;
use crate::records::results::{ResultRow, Verdict};
use crate::store::Journal;

/// Counts the rows that make a run exit with a failure.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Faults {
    /// Wrong answers of rule sets that are meant to be sound.
    pub failed_checks: u64,
    /// Solves in which an outside program was wrong, too slow or crashed.
    pub rejected: u64,
}

impl Faults {
    pub(super) fn of(task: &Task, outcome: Verdict, is_wrong: bool) -> Self {
        let is_outside = task.config.program.is_some();
        let has_failed = !is_outside && is_wrong && task.config.guarantee.is_sound();
        let is_rejected = is_outside && (is_wrong || !outcome.is_answer());
        Self { failed_checks: has_failed.into(), rejected: is_rejected.into() }
    }
}

impl AddAssign for Faults {
    fn add_assign(&mut self, other: Self) {
        self.failed_checks += other.failed_checks;
        self.rejected += other.rejected;
    }
}

/// Appends finished rows to the run's files, from any thread, and counts their faults.
pub struct RowSink {
    pub(super) journal: Journal<2>,
    pub(super) faults: Mutex<Faults>,
}

impl RowSink {
    /// Adds a row that has no cuts. Its text is escaped for CSV and for spreadsheets here.
    pub fn add(&self, task: &Task, row: &ResultRow) {
        self.add_with_cuts(task, &ResultRow { cuts: None, ..*row }, &[]);
    }

    /// Adds a row, and its cuts for `cuts.csv`. `cuts` is indexed by rule, and must sum to
    /// `row.cuts`.
    pub(super) fn add_with_cuts(&self, task: &Task, row: &ResultRow, cuts: &[u64]) {
        self.journal.add(Some(task.number), |[cut_rows, results]| {
            // Cuts are the same in every repeat, so only the first writes them.
            if task.repeat == 0 {
                for (rule, &cuts) in task.experiment.book.rules.iter().zip(cuts) {
                    if cuts > 0 {
                        row.write_cuts(rule.name, cuts, cut_rows);
                    }
                }
            }
            row.write(results);
        });
        let faults = Faults::of(task, row.outcome, row.wrong != 0);
        if faults != Faults::default() {
            *self.faults.lock().expect("no panic under this lock") += faults;
        }
    }
}

/// Carries out tasks, on all threads at once. Our own search is one worker. `judge` supplies
/// others, which so get the same scheduling, resuming and sharding.
pub trait Worker: Sync {
    /// Adds one row, or none if the run's stop flag interrupted the task, which is then repeated on
    /// resuming. An error stops the run, but the rows so far are kept.
    fn work(&self, task: &Task, sink: &RowSink) -> Result<()>;

    /// Lets the worker check a sample of its rows before a run is resumed. `stored` is the number
    /// of all its stored rows. An error leaves the folder as it is.
    fn confirm(&self, _sample: &[(Task, Verdict)], _stored: usize) -> Result<()> {
        Ok(())
    }
}

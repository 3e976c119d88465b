//! Workers, and where they put their finished rows.

use std::ops::AddAssign;
use std::sync::Mutex;

use anyhow::Result;

use super::task::Task;
use crate::records::results::{Row, Verdict};
use crate::search::Guarantee;
use crate::store::Journal;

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
        let has_failed = !is_outside && is_wrong && task.config.guarantee != Guarantee::Unsound;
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

pub struct Outbox {
    pub(super) journal: Journal<2>,
    pub(super) faults: Mutex<Faults>,
}

impl Outbox {
    /// Text in the row is guarded and quoted here.
    pub fn add(&self, task: &Task, row: &Row) {
        self.add_with_cuts(task, &Row { cuts: None, ..*row }, &[]);
    }

    /// `cuts` go by the places of the rules, and add up to those of the row.
    pub(super) fn add_with_cuts(&self, task: &Task, row: &Row, cuts: &[u64]) {
        self.journal.add(Some(task.number), |[cut_rows, results]| {
            // Cuts are the same in every repeat.
            let rules = task.experiment.book.rules.iter().zip(cuts);
            for (rule, &cuts) in rules.filter(|(_, cuts)| task.repeat == 0 && **cuts > 0) {
                row.write_cuts(rule.name, cuts, cut_rows);
            }
            row.write(results);
        });
        let faults = Faults::of(task, row.outcome, row.wrong != 0);
        if faults != Faults::default() {
            *self.faults.lock().expect("no panic under this lock") += faults;
        }
    }
}

/// Carries out tasks, on all threads at once. Rule sets have one. An outside program with its own
/// gets the same schedule, journal, resuming and shards.
pub trait Worker: Sync {
    /// Adds one row, or none if the run's stop flag interrupted the task, which
    /// the next process then repeats. An error stops the run, and keeps the rows so far.
    fn work(&self, task: &Task, outbox: &Outbox) -> Result<()>;

    /// Is shown some of the `stored` rows that an earlier process left for it, before they are
    /// built upon. An error leaves the folder as it is.
    fn confirm(&self, _sample: &[(Task, Verdict)], _stored: usize) -> Result<()> {
        Ok(())
    }
}

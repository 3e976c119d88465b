//! A worker's finished rows, on their way to disk.

use std::ops::{AddAssign, Range};
use std::sync::Mutex;

use super::Task;
use crate::format::results::{Row, Verdict};
use crate::search::Guarantee;

/// Solves with consecutive numbers, and where their bytes lie among the cuts and the results.
#[derive(Clone)]
pub struct Stretch {
    pub numbers: Range<u64>,
    pub bytes: [Range<u64>; 2],
}

impl Stretch {
    /// Adds it to a list in which it lies just behind the last.
    pub fn append_to(self, stretches: &mut Vec<Self>) {
        match stretches.last_mut() {
            Some(last) if last.numbers.end == self.numbers.start => {
                last.numbers.end = self.numbers.end;
                (last.bytes[0].end, last.bytes[1].end) = (self.bytes[0].end, self.bytes[1].end);
            }
            _ => stretches.push(self),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub solves: u64,
    /// Wrong answers of rule sets that are meant to be sound.
    pub failed_checks: u64,
    /// Solves in which an outside program was wrong, too slow or crashed.
    pub rejected: u64,
}

impl Counts {
    pub(super) fn of(task: &Task, outcome: Verdict, is_wrong: bool) -> Self {
        let is_outside = task.config.program.is_some();
        let has_failed = !is_outside && is_wrong && task.config.guarantee != Guarantee::Unsound;
        let is_rejected = is_outside && (is_wrong || !outcome.is_answer());
        Self { solves: 1, failed_checks: has_failed.into(), rejected: is_rejected.into() }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.solves += other.solves;
        self.failed_checks += other.failed_checks;
        self.rejected += other.rejected;
    }
}

#[derive(Default)]
pub struct Pending {
    pub texts: [Vec<u8>; 2],
    pub stretches: Vec<Stretch>,
    pub counts: Counts,
}

/// One worker's rows that are not yet on disk, on a cache line of their own.
#[derive(Default)]
#[repr(align(128))]
pub struct Outbox(Mutex<Pending>);

impl Outbox {
    /// Text in the row is guarded and quoted here.
    pub fn add(&self, task: &Task, row: &Row) {
        self.add_with_cuts(task, &Row { cuts: None, ..*row }, &[]);
    }

    /// `cuts` go by the places of the rules, and add up to those of the row.
    pub(super) fn add_with_cuts(&self, task: &Task, row: &Row, cuts: &[u64]) {
        let Pending { texts, stretches, counts } =
            &mut *self.0.lock().expect("no panic under this lock");
        let starts = texts.each_ref().map(|text| text.len() as u64);
        // Cuts are the same in every repeat.
        if task.repeat == 0 {
            for (rule, &cuts) in task.lineup.book.rules.iter().zip(cuts).filter(|(_, n)| **n > 0) {
                row.write_cuts(rule.name, cuts, &mut texts[0]);
            }
        }
        row.write(&mut texts[1]);
        let bytes = [0, 1].map(|file| starts[file]..texts[file].len() as u64);
        Stretch { numbers: task.number..task.number + 1, bytes }.append_to(stretches);
        *counts += Counts::of(task, row.outcome, row.wrong != 0);
    }

    pub(super) fn take(&self) -> Pending {
        std::mem::take(&mut *self.0.lock().expect("no panic under this lock"))
    }
}

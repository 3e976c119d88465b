//! Finding the whole solves in the files that an earlier process left.
//!
//! A solve is whole if its row in `results.csv` has its line end, and its rows in `cuts.csv` add
//! up to that row's `cuts`. The files may end anywhere. Damage before their ends comes from no
//! interruption, and is an error, so that no rows behind it are thrown away.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::Task;
use super::journal::{Contents, FILES};
use super::outbox::{Counts, Stretch};
use super::schedule::{Done, Numbering};
use crate::format::results::Verdict;
use crate::format::stream::WholeRows;

// Places in `results::COLUMNS` and `results::CUT_COLUMNS`.
const ID: usize = 0;
const CONFIG: usize = 6;
const REPEAT: usize = 7;
const OUTCOME: usize = 8;
const WRONG: usize = 9;
const SOLUTION: usize = 11;
const TOTAL_CUTS: usize = 16;
const CUT_CONFIG: usize = 1;
const CUTS: usize = 3;

pub struct Recovery<'a> {
    numbering: &'a Numbering<'a>,
    jobs_by_id: OnceCell<HashMap<&'a str, u32>>,
    /// The job and the config of the last row. The next row is usually its neighbor.
    last: (usize, usize),
    pub done: Done,
}

impl<'a> Recovery<'a> {
    pub fn new(numbering: &'a Numbering<'a>) -> Self {
        Self { numbering, jobs_by_id: OnceCell::new(), last: (0, 0), done: Done::default() }
    }

    /// Reads a folder's files and changes nothing. `on_answer` is shown each answer that passed
    /// its checks: a solution, or that there is none.
    pub fn read(
        &mut self,
        folder: &Path,
        mut on_answer: impl FnMut(&Task<'a>, Option<&str>) -> Result<()>,
    ) -> Result<Contents> {
        let [cuts, results] =
            FILES.map(|(name, columns)| WholeRows::open(&folder.join(name), columns));
        let (mut cuts, mut results, mut contents) = (cuts?, results?, Contents::default());
        let mut starts = contents.lengths();
        while results.advance()? {
            let mut parse = || {
                let task = self.locate(&results)?;
                let owed = if task.repeat == 0 { results.number(TOTAL_CUTS)? } else { 0 };
                Ok((task, owed, Verdict::parse(results.text(OUTCOME)?)?, results.number(WRONG)?))
            };
            let (task, owed, outcome, wrong) = parse().map_err(|cause| results.fault(cause))?;
            if !pass_cuts(&mut cuts, &results, owed)? {
                break;
            }
            if outcome.is_answer() && wrong == 0 {
                let solution = (outcome == Verdict::Solved).then(|| results.text(SOLUTION));
                let shown = solution.transpose().and_then(|solution| on_answer(&task, solution));
                shown.map_err(|cause| results.fault(cause))?;
            }
            let bytes = [starts[0]..cuts.end, starts[1]..results.end];
            starts = [cuts.end, results.end];
            let numbers = task.number..task.number + 1;
            Stretch { numbers, bytes }.append_to(&mut contents.stretches);
            contents.counts += Counts::of(&task, outcome, wrong != 0);
            self.done.insert(task.number);
        }
        Ok(contents)
    }

    pub fn into_done(self) -> Done {
        self.done
    }

    fn locate(&mut self, row: &WholeRows) -> Result<Task<'a>> {
        let (jobs, (last_job, last_place)) = (self.numbering.jobs, self.last);
        let (id, name, repeat) = (row.text(ID)?, row.text(CONFIG)?, row.number(REPEAT)?);
        let has_id = |&job: &usize| jobs.get(job).is_some_and(|job| *job.instance.id == *id);
        let look_up = || {
            let ids = || jobs.iter().map(|job| &*job.instance.id).zip(0..).collect();
            self.jobs_by_id.get_or_init(ids).get(id).map(|&job| job as usize)
        };
        let job = ([last_job, last_job + 1].into_iter().find(has_id).or_else(look_up))
            .with_context(|| format!("this run has no instance `{id}`"))?;
        let configs = &jobs[job].lineup.configs;
        let place = (last_place + 1..configs.len())
            .chain(0..configs.len())
            .find(|&place| configs[place].name == name)
            .with_context(|| format!("this run has no config `{name}`"))?;
        let repeats = 1..=u64::from(self.numbering.repeats);
        ensure!(repeats.contains(&repeat), "this run has no repeat {repeat}");
        let task = self.numbering.task(job, repeat as u32 - 1, place);
        ensure!(!self.done.contains(task.number), "{id} under {name} has a row already");
        self.last = (job, place);
        Ok(task)
    }
}

/// Moves past the cuts of the current result. Returns false if the file ends first.
fn pass_cuts(cuts: &mut WholeRows, result: &WholeRows, mut owed: u64) -> Result<bool> {
    while owed > 0 {
        if !cuts.advance()? {
            return Ok(false);
        }
        let is_own =
            cuts.bytes(ID) == result.bytes(ID) && cuts.bytes(CUT_CONFIG) == result.bytes(CONFIG);
        let left = cuts.number(CUTS).ok().and_then(|count| owed.checked_sub(count));
        owed = left.filter(|_| is_own).ok_or_else(|| {
            let cause = anyhow!("the two do not match; was one of the files edited?");
            result.fault(cuts.fault(cause))
        })?;
    }
    Ok(true)
}

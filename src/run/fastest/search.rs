//! A greedy search for the rule set with the least total time on some instances.
//!
//! Each round races the best set so far against its neighbors, which differ from it by one rule or
//! by the rules that share a table. A race runs in stages that double the number of instances, and
//! drops the slow sets after each. The search ends when no neighbor wins.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexSet;
use rand::seq::SliceRandom;

use super::trials::{Trial, Trials};
use crate::parallel;
use crate::progress::ProgressTracker;
use crate::random;
use crate::records::manifest::Choice;
use crate::run::experiment::Job;
use crate::search::{RuleBook, RuleSet};
use crate::statistics::{median, ratio_of_totals};

/// The number of instances in the first stage of a race.
const FIRST_STAGE: usize = 4;
/// A set is stopped once it has taken this many times as long as the first set did on the same
/// instances, plus `GRACE_NS` for the noise of very short solves.
const SLOWEST: f64 = 2.0;
const GRACE_NS: f64 = 1e6;
/// A rule must save this share of the time to be worth having. Without that, noise would decide on
/// rules that make no difference.
const LEAST_SAVING: f64 = 0.01;
/// No round starts once the trials have cost this many removal plans on their instances. A removal
/// plan is taken to cost the time of the first set, once for each rule and once more.
const BUDGET: f64 = 8.0;

/// An instance of the trials, and the time that the first set took on it.
#[derive(Clone, Copy)]
struct TimedJob<'a> {
    job: Job<'a>,
    first_ns: f64,
}

/// A set in a race.
struct Contender {
    rules: RuleSet,
    /// Its time on each instance so far, which is infinite where it gave no right answer.
    times: Vec<f64>,
}

impl Contender {
    fn new(rules: RuleSet) -> Self {
        Self { rules, times: Vec::new() }
    }

    fn total(&self) -> f64 {
        self.times.iter().sum()
    }

    fn is_surely_slower_than(&self, other: &Self) -> bool {
        let (_, interval) = ratio_of_totals(&self.times, &other.times);
        self.total().is_infinite() || interval.is_some_and(|(low, _)| low > 1.0)
    }
}

/// What a contender has done in the current stage.
struct StageTally {
    /// The CPU time that it may still use, over all repeats.
    left_ns: f64,
    /// The times of its repeats on each instance.
    times: Vec<Vec<f64>>,
    spent_ns: f64,
    is_wrong: bool,
}

struct SetSearch<'a> {
    trials: &'a Trials<'a>,
    round: u32,
    spent_ns: f64,
    tried: HashSet<RuleSet>,
    wrong: IndexSet<RuleSet>,
}

/// Searches the sets that the jobs' experiment allows. Returns `None` if the run was stopped.
pub fn quickest_set(jobs: &[Job], trials: &Trials) -> Result<Option<Choice>> {
    let experiment = jobs[0].experiment;
    let book = experiment.book;
    let plan = experiment.fastest.as_ref().expect("the plan `fastest`");
    let named = |names: &[String]| book.select(|rule| names.iter().any(|name| name == rule.name));
    let varied = named(&plan.varied);
    let mut best = varied.common(book.all()).union(named(&plan.kept));
    let mut search = SetSearch {
        trials,
        round: 0,
        spent_ns: 0.0,
        tried: HashSet::new(),
        wrong: IndexSet::new(),
    };

    // Round 0 times the first set. Instances that it cannot finish are left out of the races.
    let mut first = [Contender::new(best)];
    let tracker = ProgressTracker::new("choosing rules", jobs.len() as u64);
    search.run_stage(jobs, &mut first, f64::INFINITY, &tracker)?;
    drop(tracker);
    let mut timed = Vec::new();
    for (&job, &first_ns) in jobs.iter().zip(&first[0].times) {
        if first_ns.is_finite() {
            timed.push(TimedJob { job, first_ns });
        }
    }

    let budget_ns = BUDGET * (varied.len() + 1) as f64 * search.spent_ns;
    let mut former_bests = HashSet::new();
    while !timed.is_empty() && search.spent_ns < budget_ns && former_bests.insert(best) {
        let mut rivals = neighbors(&book, best, varied);
        rivals.retain(|set| !former_bests.contains(set) && !search.wrong.contains(set));
        best = search.race(&mut timed, best, &rivals)?;
    }
    let choice = Choice {
        set: book.short_name(best),
        instances: jobs.len(),
        sets_tried: search.tried.len(),
        wrong_sets: search.wrong.iter().map(|&rules| book.short_name(rules)).collect(),
    };
    Ok((!trials.is_stopped()).then_some(choice))
}

fn neighbors(book: &RuleBook, set: RuleSet, varied: RuleSet) -> Vec<RuleSet> {
    let mut sets = Vec::from_iter(varied.iter().map(|rule| set.toggled(rule)));
    for readers in book.sharing_tables() {
        let removed = readers.common(varied).common(set);
        if removed.len() > 1 {
            sets.push(set.minus(removed));
        }
    }
    sets
}

impl SetSearch<'_> {
    /// Runs one round, and returns its winner. `best` runs on every instance that a rival does.
    fn race(
        &mut self,
        jobs: &mut [TimedJob],
        best: RuleSet,
        rivals: &[RuleSet],
    ) -> Result<RuleSet> {
        self.round += 1;
        // A new order each round keeps the same few instances from deciding every first stage.
        jobs.shuffle(&mut random::stream("fastest", 0, self.round, 0));
        let title = format!("choosing rules, round {}", self.round);
        let tracker = ProgressTracker::new(title, jobs.len() as u64);
        let mut contenders = vec![Contender::new(best)];
        contenders.extend(rivals.iter().copied().map(Contender::new));
        let mut done = 0;
        while done < jobs.len() && contenders.len() > 1 {
            let end = jobs.len().min(FIRST_STAGE.max(2 * done));
            let first_ns: f64 = jobs[..end].iter().map(|timed| timed.first_ns).sum();
            let stage = Vec::from_iter(jobs[done..end].iter().map(|timed| timed.job));
            self.run_stage(&stage, &mut contenders, SLOWEST * first_ns + GRACE_NS, &tracker)?;
            let leader = lowest(&contenders, Contender::total);
            let leader = Contender { rules: leader.rules, times: leader.times.clone() };
            contenders.retain(|set| set.rules == best || !set.is_surely_slower_than(&leader));
            done = end;
        }
        let cost =
            |set: &Contender| set.total() * (1.0 + LEAST_SAVING).powi(set.rules.len() as i32);
        Ok(lowest(&contenders, cost).rules)
    }

    /// Adds each contender's times on these instances. All but the first contender are stopped once
    /// their total reaches `allowed_ns`, or they fail on an instance.
    fn run_stage(
        &mut self,
        jobs: &[Job],
        contenders: &mut [Contender],
        allowed_ns: f64,
        tracker: &ProgressTracker,
    ) -> Result<()> {
        let repeats = self.trials.settings.repeats;
        let mut tallies = Vec::new();
        for contender in &*contenders {
            let left_ns = (allowed_ns - contender.total()) * f64::from(repeats);
            let times = vec![Vec::new(); jobs.len()];
            tallies.push(Mutex::new(StageTally { left_ns, times, spent_ns: 0.0, is_wrong: false }));
        }
        // As in any run, the solves of an instance are adjacent and in a shuffled order.
        let mut random = random::stream("trials", 0, self.round, jobs.len() as u64);
        let mut order = Vec::from_iter(0..contenders.len());
        let mut tasks = Vec::new();
        for job in 0..jobs.len() {
            for repeat in 0..repeats {
                order.shuffle(&mut random);
                tasks.extend(order.iter().map(|&set| (job, repeat, set)));
            }
        }
        let tasks_per_job = contenders.len() * repeats as usize;
        parallel::try_for_each_index(tasks.len(), &|index| {
            let (job, repeat, set) = tasks[index];
            if index % tasks_per_job == 0 {
                tracker.advance(1);
            }
            let tally = || tallies[set].lock().expect("no panic under this lock");
            let left_ns = (set > 0).then(|| tally().left_ns);
            if left_ns.is_some_and(|left| left <= 0.0) || self.trials.is_stopped() {
                return Ok(());
            }
            let rules = contenders[set].rules;
            let trial = Trial { job: jobs[job], rules, round: self.round, repeat };
            let allowed = left_ns.map(|left| Duration::from_nanos(left as u64));
            let Some(result) = self.trials.run(trial, allowed)? else { return Ok(()) };
            let mut tally = tally();
            let cpu_ns = result.cpu_ns.max(1) as f64;
            tally.spent_ns += cpu_ns;
            tally.is_wrong |= result.is_wrong;
            if result.outcome.is_answer() && !result.is_wrong {
                tally.times[job].push(cpu_ns);
                tally.left_ns -= cpu_ns;
            } else {
                tally.left_ns = 0.0;
            }
            Ok(())
        })?;

        for (contender, tally) in contenders.iter_mut().zip(tallies) {
            let tally = tally.into_inner().expect("no panic under this lock");
            for times in tally.times {
                let is_complete = times.len() == repeats as usize;
                let time = median(times.into_iter()).filter(|_| is_complete);
                contender.times.push(time.unwrap_or(f64::INFINITY));
            }
            self.spent_ns += tally.spent_ns;
            self.tried.insert(contender.rules);
            if tally.is_wrong {
                self.wrong.insert(contender.rules);
            }
        }
        Ok(())
    }
}

/// The first of the contenders with the lowest cost.
fn lowest(contenders: &[Contender], cost: fn(&Contender) -> f64) -> &Contender {
    contenders.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("the best set stays in")
}

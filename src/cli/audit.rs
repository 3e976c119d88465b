//! `prunelab audit`: looks for instances on which a pruning rule loses a solution that it promises
//! to keep.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use indexmap::IndexMap;

use super::status::Status;
use super::terminal::print;
use super::values::{self, VariantArgs};
use crate::audit::{Audit, Examiner};
use crate::dataset::label::input::Options;
use crate::dataset::positions;
use crate::domain::cases::Case;
use crate::domain::{Domain, Instance, Registry, Replay};
use crate::search::{Goal, RuleSet, Tuning};
use crate::sorting;
use crate::wording::{counted, quoted};

#[derive(Args)]
pub struct AuditArgs {
    /// The puzzle whose rules to audit: a name, or a definition's file [default: every built-in
    /// puzzle, and some small definitions and variants]
    puzzle: Option<String>,
    /// A rule set to audit, such as undo+commute; it fails if it loses an answer. May be repeated
    /// [default: each rule, all, random subsets]
    #[arg(long, value_name = "SET")]
    rules: Vec<String>,
    /// What counts as solving a Mayan board [default: both goals]
    #[arg(long, value_parser = values::goal())]
    goal: Option<Goal>,
    /// Which turns count as one move [default: both metrics; htm for a definition]
    #[arg(long, ignore_case = true)]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// How long to try random instances, after all the small ones have been tried
    #[arg(long, value_name = "SECONDS", default_value = "6", value_parser = values::seconds)]
    seconds: Duration,
    /// Seed for the random instances and rule subsets
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Take the instances from this dataset, in place of small and random ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["puzzle", "metric", "moves", "target", "state"])]
    dataset: Option<PathBuf>,
    /// Audit only this position, written as in a dataset's `state` column
    #[arg(long, value_name = "TEXT", requires_all = ["puzzle", "limit"], conflicts_with_all = ["seconds", "seed"])]
    state: Option<String>,
    /// With --state: the most moves that a solution may have
    #[arg(long, value_name = "N", requires = "state")]
    limit: Option<u32>,
    /// With --state: a known solution, for a position that is too deep to search
    #[arg(long, value_name = "MOVES", requires = "state")]
    solution: Option<String>,
}

impl AuditArgs {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let instances = match &self.dataset {
            Some(path) => positions::read(path, &Options::new(registry, Some(path)))?,
            None => Vec::new(),
        };
        let puzzles = match self.dataset {
            Some(_) => Instance::puzzles(registry, &instances),
            None => self.puzzles(registry)?,
        };
        let audits = self.audits(registry, &puzzles, memory)?;
        let time = self.seconds / audits.len() as u32;
        let mut cases = 0;
        let mut failed = Vec::new();
        let mut untested = Vec::new();
        let mut fired_in_samples = IndexMap::<&str, bool>::new();
        // There is one entry for each --rules, or a single entry if there is none.
        let mut is_tested = vec![false; self.rules.len().max(1)];
        for (mut audit, given) in audits {
            match given {
                Some(case) => audit.examine_one(&case)?,
                None if self.dataset.is_some() => {
                    let cases = cases_of(audit.puzzle(), &instances)?;
                    audit.examine_all(self.seed, &cases, time)?;
                }
                None => audit.explore(self.seed, time)?,
            }
            ensure!(
                audit.cases() > 0 || self.state.is_none(),
                "--state is too deep to search; give a --solution of --limit moves"
            );
            let is_sample = self.puzzle.is_none()
                && self.dataset.is_none()
                && !registry.domains.contains(audit.puzzle());
            if is_sample && !audit.has_failed() {
                let trials = counted(audit.cases(), "trial");
                print(format_args!("{}: no guarantee was broken in {trials}.\n", audit.title()))?;
            } else {
                print(format_args!("{audit}\n"))?;
            }
            cases += audit.cases();
            for (index, is_tested) in is_tested.iter_mut().enumerate() {
                *is_tested |= audit.has_tested(self.rules.get(index).map(String::as_str));
            }
            if audit.has_failed() {
                failed.push(audit.title());
            }
            let unfired = audit.untested();
            if is_sample {
                for rule in audit.rule_names() {
                    *fired_in_samples.entry(rule).or_default() |= !unfired.contains(&rule);
                }
            } else {
                untested.extend(unfired.iter().map(|rule| format!("{rule} ({})", audit.title())));
            }
        }
        let unfired = fired_in_samples.iter().filter(|(_, has_fired)| !**has_fired);
        untested.extend(unfired.map(|(rule, _)| format!("{rule} (definitions and variants)")));
        if !untested.is_empty() {
            print(format_args!("Never fired, so not tested: {}.\n", untested.join(", ")))?;
        }
        if !failed.is_empty() {
            print(format_args!("FAILED: see the counterexamples for {}.\n", failed.join("; ")))?;
            return Ok(Status::CheckFailed);
        }
        if let Some(index) = is_tested.iter().position(|&is_tested| !is_tested) {
            let of_set =
                self.rules.get(index).map(|set| format!(" of `{set}`")).unwrap_or_default();
            print(format_args!(
                "NOT TESTED: no rule{of_set} cut anything in {}, so the audit shows nothing. Try \
                 more --seconds, or a --state in which it cuts.\n",
                counted(cases, "trial")
            ))?;
            return Ok(Status::CheckFailed);
        }
        print(format_args!("Passed: no guarantee was broken in {}.\n", counted(cases, "trial")))?;
        Ok(Status::Done)
    }

    /// The puzzles that the flags choose, each in one metric.
    fn puzzles(&self, registry: &'static Registry) -> Result<Vec<&'static Domain>> {
        let metric = self.metric.as_deref();
        let has_metric = |puzzle: &&Domain| {
            metric.zip(puzzle.metric).is_none_or(|(asked, own)| asked.eq_ignore_ascii_case(own))
        };
        let registered = registry.domains.iter().filter(has_metric);
        let Some(name) = &self.puzzle else {
            ensure!(!self.variant.is_given(), "--moves and --target need a puzzle");
            let samples = registry.audit_samples()?;
            return Ok(registered.chain(samples.into_iter().filter(has_metric)).collect());
        };
        let opened = registry.open(name, metric.unwrap_or_default(), self.variant.request())?;
        let puzzles = Vec::from_iter(registered.filter(|puzzle| puzzle.name == name));
        if puzzles.is_empty() {
            return Ok(vec![opened]);
        }
        puzzles.into_iter().map(|puzzle| registry.vary(puzzle, self.variant.request())).collect()
    }

    /// Creates an audit for each chosen puzzle, metric and goal, paired with the case that
    /// `--state` gives. A set from `--rules` is audited on the puzzles that have all of its rules.
    fn audits(
        &self,
        registry: &'static Registry,
        puzzles: &[&'static Domain],
        memory: u64,
    ) -> Result<Vec<(Audit, Option<Case>)>> {
        let mut audits = Vec::new();
        let mut is_taken = vec![false; self.rules.len()];
        for &puzzle in puzzles {
            let only = self.goal.filter(|goal| puzzle.goals.contains(goal));
            for &goal in puzzle.goals.iter().filter(|&&goal| only.is_none_or(|only| only == goal)) {
                // Sets with the same settings share an audit.
                let mut groups = IndexMap::<String, (Tuning, Vec<RuleSet>)>::new();
                for (text, is_taken) in self.rules.iter().zip(&mut is_taken) {
                    if let Ok((set, tuning)) = registry.parse_tuned(puzzle, Some(goal), text) {
                        groups.entry(tuning.suffix()).or_insert((tuning, Vec::new())).1.push(set);
                        *is_taken = true;
                    }
                }
                if self.rules.is_empty() {
                    groups.entry(String::new()).or_default();
                }
                for (tuning, named) in groups.into_values() {
                    let book = puzzle.rule_book(Some(goal));
                    let examiner =
                        Examiner { puzzle, book, memory, tuning: Box::leak(tuning.into()) };
                    let audit =
                        Audit::new(registry.program(), self.puzzle.clone(), examiner, named);
                    audits.push((audit, self.given_case(puzzle)?));
                }
            }
        }
        if let Some(index) = is_taken.iter().position(|&is_taken| !is_taken) {
            // No puzzle has this set, so report the first puzzle's error.
            registry.parse_tuned(puzzles[0], self.goal, &self.rules[index])?;
        }
        Ok(audits)
    }

    /// The case that `--state`, `--limit` and `--solution` describe, if they were given.
    fn given_case(&self, puzzle: &Domain) -> Result<Option<Case>> {
        let (Some(text), Some(limit)) = (&self.state, self.limit) else { return Ok(None) };
        puzzle.model.check_limit(self.limit).context("--limit")?;
        let state = puzzle.model.parse_state(text).context("--state")?;
        let known = match &self.solution {
            Some(text) => Some(puzzle.model.parse_moves(text).context("--solution")?),
            None => None,
        };
        ensure!(
            known.as_ref().is_none_or(|moves| puzzle.model.replay(&state, moves) == Replay::Solved),
            "--solution does not solve --state"
        );
        Ok(Some(Case { state, limit, known }))
    }
}

/// The cases for a puzzle's instances, shallowest first.
fn cases_of(puzzle: &Domain, instances: &[Instance]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for instance in instances.iter().filter(|instance| instance.puzzle == puzzle) {
        let limit = instance.limit.or(instance.claim.depth()).with_context(|| {
            format!(
                "{} has neither a depth nor a limit; `label` the dataset first",
                quoted(&instance.id)
            )
        })?;
        let solves = puzzle.model.replay(&instance.state, &instance.solution) == Replay::Solved;
        let known = solves.then(|| instance.solution.to_vec());
        cases.push(Case { state: instance.state.clone(), limit, known });
    }
    sorting::by_key(&mut cases, |case| case.limit);
    Ok(cases)
}

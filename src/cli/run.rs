//! `prunelab run`: solves a dataset under several rule sets. The other commands that produce a run
//! share this file's code for reporting how it ended.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use indicatif::HumanCount;

use super::signals::stop_flag;
use super::status::Status;
use super::values::{self, NodeLimit, VariantArgs};
use crate::dataset::label::input::Options;
use crate::dataset::positions;
use crate::domain::Registry;
use crate::progress::note;
use crate::records::run_files;
use crate::records::shard::Shard;
use crate::report::prose::listed;
use crate::run::experiment;
use crate::run::plan::{Plan, Sets};
use crate::run::sweep::Sweep;
use crate::run::{self, DEFAULT_NODE_LIMIT, RunRequest, RunSummary, Settings};
use crate::search::Goal;
use crate::wording::counted;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PlanName {
    /// Run the sets none, classic and all, each rule alone, and all without each rule
    Ablation,
    /// Switch the rules on one by one in random orders, to rank them by Shapley value
    Shapley,
    /// Run every subset of the rules
    Factorial,
    /// Run only all, and all without each rule; for instances too deep to solve with a single rule
    Removal,
    /// Find the set of rules that takes the least time, and measure its gain over all
    Fastest,
}

#[derive(Args)]
pub struct RunArgs {
    /// The dataset's CSV file, or positions in any form that `label` reads
    dataset: PathBuf,
    /// The folder for the results; repeat the command to continue an interrupted run
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Which rule sets to run
    #[arg(long, value_enum, default_value_t = PlanName::Ablation)]
    plan: PlanName,
    /// Run this rule set instead of a plan, such as undo+commute, all-spread for all rules but
    /// spread, or manhattan@search=astar with a setting; may be repeated
    #[arg(long, value_name = "SET")]
    rules: Vec<String>,
    /// With --plan factorial, shapley or fastest: vary only these rules
    #[arg(long, value_name = "SET", conflicts_with = "rules")]
    vary: Option<String>,
    /// With --plan factorial, shapley or fastest: keep these rules on in every set, except those
    /// named in --vary
    #[arg(long, value_name = "SET", conflicts_with = "rules")]
    keep: Option<String>,
    /// Estimate the size of each search tree instead of searching it, and write estimates.csv
    #[arg(long)]
    estimate: bool,
    /// Run each set at several values of a setting, such as search=ida,astar,beam or weight=1,1.5,2.
    /// `prunelab rules` lists the settings; may be repeated
    #[arg(long, value_name = "NAME=A,B,...", value_parser = values::sweep)]
    sweep: Vec<Sweep>,
    /// What counts as solving a Mayan board [default: exact]
    #[arg(long, value_parser = values::goal())]
    goal: Option<Goal>,
    /// How often to solve each instance under each set; reports take the median
    #[arg(long, value_name = "R", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Stop a solve after N nodes; `none` removes the limit [default: 100000000]
    #[arg(long, value_name = "N|none", value_parser = values::node_limit)]
    node_limit: Option<NodeLimit>,
    /// Stop a solve after this much CPU time
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// Solve only part I of N of the instances; `prunelab merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Do not write the reports; `prunelab report` can write them later
    #[arg(long)]
    no_report: bool,
    /// Write the reports, but do not print their summary
    #[arg(long, conflicts_with = "no_report")]
    quiet: bool,
    #[command(flatten)]
    list: ListArgs,
}

#[derive(Args)]
#[command(next_help_heading = "For positions that are not a dataset")]
struct ListArgs {
    /// The puzzle: a name, or a definition's file [default: guessed from the text]
    #[arg(long)]
    puzzle: Option<String>,
    /// Which turns count as one move [default: qtm for the cube, htm for a definition]
    #[arg(long, ignore_case = true)]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// The most moves that a solution may have [default: as the file says]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
}

impl RunArgs {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let sets = match self.plan {
            _ if !self.rules.is_empty() => Sets::Named(self.rules),
            PlanName::Ablation => Sets::Ablation,
            PlanName::Shapley => Sets::Shapley,
            PlanName::Factorial => Sets::Factorial,
            PlanName::Removal => Sets::Removal,
            PlanName::Fastest => Sets::Fastest,
        };
        for (flag, set) in [("--vary", &self.vary), ("--keep", &self.keep)] {
            ensure!(
                set.is_none() || matches!(sets, Sets::Factorial | Sets::Shapley | Sets::Fastest),
                "{flag} needs --plan factorial or shapley, or --plan fastest"
            );
        }
        if sets == Sets::Fastest {
            ensure!(!self.estimate, "--plan fastest needs times, which --estimate does not give");
            ensure!(
                self.shard.is_none(),
                "--plan fastest must run on one machine, without --shard"
            );
            ensure!(
                self.sweep.is_empty(),
                "--plan fastest chooses rules, not settings; give its set to --rules for a --sweep"
            );
        }
        let Self { vary, keep, sweep: sweeps, estimate: estimates, goal, .. } = self;
        let options = Options {
            puzzle: self.list.puzzle.as_deref(),
            metric: self.list.metric.as_deref(),
            variant: self.list.variant.request(),
            limit: self.list.limit,
            ..Options::new(registry, Some(&self.dataset))
        };
        // The instances are leaked, since freeing them one by one would only delay the exit.
        let instances: &[_] = positions::read(&self.dataset, &options)?.leak();
        let experiments =
            Plan { sets, vary, keep, sweeps, estimates, goal }.experiments(registry, instances)?;
        let node_limit = self.node_limit.map_or(Some(DEFAULT_NODE_LIMIT), |limit| limit.0);
        let settings =
            Settings { repeats: self.repeats, node_limit, time_limit: self.time_limit, memory };
        let jobs = experiment::jobs(instances, &experiments);
        let shard = self.shard;
        let inputs = &[self.dataset.as_path()];
        let request = RunRequest { registry, jobs: &jobs, settings, shard, judge: None, inputs };
        let reports = if self.quiet { Reports::Written } else { Reports::unless(self.no_report) };
        run_and_report(request, &self.output, reports)
    }
}

/// What becomes of a finished run's reports.
#[derive(Clone, Copy)]
pub enum Reports {
    /// They are written, and their summary is printed.
    Printed,
    Written,
    None,
}

impl Reports {
    pub fn unless(no_report: bool) -> Self {
        if no_report { Self::None } else { Self::Printed }
    }
}

/// Starts or continues a run, until it is finished or a signal stops it.
pub fn run_and_report(request: RunRequest, folder: &Path, reports: Reports) -> Result<Status> {
    conclude(request.registry, &run::execute(request, folder, stop_flag())?, folder, reports)
}

/// Writes the reports if they are wanted and not up to date, tells the user how the run ended, and
/// returns the exit status.
pub fn conclude(
    registry: &Registry,
    summary: &RunSummary,
    folder: &Path,
    reports: Reports,
) -> Result<Status> {
    let RunSummary { solves, estimates, .. } = *summary;
    let mut parts = Vec::new();
    if solves.total > 0 || estimates.total == 0 {
        parts.push((solves, "solve"));
    }
    if estimates.total > 0 {
        parts.push((estimates, "estimate"));
    }
    let totals = listed(parts.iter().map(|&(count, noun)| counted(count.total, noun)));
    let name = folder.display();
    if summary.was_stopped {
        note(format_args!("Stopped before the end. The same command continues in {name}"));
        return Ok(Status::Interrupted);
    }
    if !summary.is_finished() {
        let done = listed(parts.iter().map(|&(count, noun)| {
            format!("{} of {}", HumanCount(count.done), counted(count.total, noun))
        }));
        note(format_args!("Stopped after {done}. The same command continues in {name}"));
        return Ok(Status::Interrupted);
    }
    let has_reports = run_files::REPORTS.iter().all(|report| folder.join(report).exists());
    let is_up_to_date = summary.was_finished && has_reports;
    match reports {
        _ if is_up_to_date || solves.total + estimates.total == 0 => {}
        Reports::Printed => super::report::write(registry, &[folder], folder)?,
        Reports::Written => _ = super::report::write_files(registry, &[folder], folder)?,
        Reports::None => {}
    }
    if summary.was_finished {
        note(format_args!("The run in {name} is already finished, with {totals}."));
    } else {
        note(format_args!("Wrote {totals} to {name}"));
    }
    let run::Faults { failed_checks, rejected } = summary.faults;
    if failed_checks > 0 {
        note(format_args!(
            "error: {1} of sound rule sets failed a check. Test the labels with `{0} verify`, and the rules with `{0} audit`.",
            registry.program(),
            counted(failed_checks, "answer")
        ));
    }
    Ok(if failed_checks + rejected > 0 { Status::CheckFailed } else { Status::Done })
}

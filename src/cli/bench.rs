//! `prunelab bench`: generates a standard suite of instances, measures every rule on it and writes
//! a report.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::status::Status;
use crate::dataset::generate::MAX_INSTANCES;
use crate::dataset::suite::{self, Suite};
use crate::domain::Registry;
use crate::progress::note;
use crate::records::manifest::FollowUpKind;
use crate::run::experiment::{self, FollowUp};
use crate::run::plan::{Plan, Sets};
use crate::run::{self, RunRequest, Settings};
use crate::search::RuleSet;
use crate::wording::counted;

/// No five-move board needs this many nodes, so the report's ratios are exact and not lower bounds.
const NODE_LIMIT: u64 = 1_000_000_000;

#[derive(Args)]
pub struct BenchArgs {
    /// The folder for the results and the report [default: the first new or interrupted one of
    /// reports/bench-1, reports/bench-2, ...]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Random seed; the same seed gives the same instances
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// Number of instances of each depth [default: from 4 to 400, by how long they take]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES / 20))]
    count: Option<u64>,
}

impl BenchArgs {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let numbered = || (1..).map(|number: u32| PathBuf::from(format!("reports/bench-{number}")));
        let is_available =
            |folder: &PathBuf| !folder.exists() || run::awaits_this_command(registry, folder);
        let folder = self.output.or_else(|| numbered().find(is_available)).unwrap_or_default();
        run::check_usable(&folder)?;

        let Suite { shallow, deep, ranked } =
            suite::bench(registry, self.seed, self.count, memory)?;
        note(format_args!(
            "Generated {} of proven depth.",
            counted(shallow.len() + deep.len() + ranked.len(), "instance")
        ));
        let ablation = Plan::of(Sets::Ablation).experiments(registry, &shallow)?;
        let mut removal = Plan::of(Sets::Removal).experiments(registry, &deep)?;
        for experiment in &mut removal {
            let varied = experiment.book.sound();
            let kind = FollowUpKind::Fastest;
            experiment.follow_ups.push(FollowUp { kind, varied, kept: RuleSet::NONE });
        }
        let mut shapley =
            Plan { estimates: true, ..Plan::of(Sets::Shapley) }.experiments(registry, &ranked)?;
        // The Shapley plan only estimates tree sizes. Its instances are also solved under the sets
        // of the removal plan.
        for experiment in &mut shapley {
            let searched = removal.iter().filter(|other| other.puzzle == experiment.puzzle);
            experiment.configs = searched.flat_map(|other| other.configs.clone()).collect();
        }
        let parts = [(&shallow, &ablation), (&deep, &removal), (&ranked, &shapley)];
        let jobs =
            parts.map(|(instances, experiments)| experiment::jobs(instances, experiments)).concat();
        let settings =
            Settings { repeats: 1, node_limit: Some(NODE_LIMIT), time_limit: None, memory };
        let request =
            RunRequest { registry, jobs: &jobs, settings, shard: None, judge: None, inputs: &[] };
        super::run::run_and_report(request, &folder, super::run::Reports::Printed)
    }
}

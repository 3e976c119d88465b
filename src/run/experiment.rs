//! Experiments, which list the rule sets to run on a puzzle, and jobs, which pair each instance
//! with an experiment.

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::Number;

use crate::domain::{Domain, Instance, Registry};
use crate::records::manifest::{
    FastestPlan, FollowUpKind, Orders, PuzzlePlan, RuleEntry, SetEntry, SettingEntry, Unestimated,
};
use crate::search::{Algorithm, Goal, Guarantee, RuleBook, RuleSet, SettingKind, Tuning};

/// One way to solve an instance: a rule set with its settings, or an outside program. Its name
/// fills the `config` column.
#[derive(Clone)]
pub struct Config {
    pub name: String,
    /// The name of the set that this one was derived from, by adding settings or leaving out a
    /// rule.
    pub base: Option<String>,
    pub rules: RuleSet,
    pub tuning: Tuning,
    pub guarantee: Guarantee,
    /// The command line, if this is an outside program.
    pub program: Option<Vec<String>>,
}

impl Config {
    pub fn new(name: String, rules: RuleSet, guarantee: Guarantee) -> Self {
        Self { name, base: None, rules, tuning: Tuning::default(), guarantee, program: None }
    }

    /// A config for an outside program, whose tasks go to the request's [`super::Worker`]. A run is
    /// resumed or merged only if `command_line` is unchanged, so it should include everything that
    /// affects the verdicts, such as the hash of a file of answers.
    pub fn outside(name: String, command_line: Vec<String>) -> Self {
        Self {
            program: Some(command_line),
            ..Self::new(name, RuleSet::NONE, Guarantee::SameLength)
        }
    }

    /// Whether this is IDA* with no weight, and not a solver or an outside program.
    pub fn is_plain_search(&self, book: &RuleBook) -> bool {
        self.program.is_none()
            && self.rules.common(book.solvers()) == RuleSet::NONE
            && self.tuning.values.is_plain_search()
    }

    fn entry(&self, book: &RuleBook) -> SetEntry {
        let rules = self.rules.minus(book.solvers());
        let settings = self.tuning.given.iter().map(|given| SettingEntry {
            name: given.setting.name.to_owned(),
            text: given.text.clone(),
            value: match given.setting.kind {
                SettingKind::Number => Number::from_f64(given.value),
                SettingKind::Whole | SettingKind::Bytes => Some((given.value as u64).into()),
                SettingKind::Choice(_) => None,
            },
        });
        SetEntry {
            name: self.name.clone(),
            base: self.base.clone(),
            settings: settings.collect(),
            rules: book.names(rules).map(str::to_owned).collect(),
            solver: rules != self.rules,
            sound: self.guarantee.is_sound(),
            any_length: self.guarantee == Guarantee::AnyLength,
            stores_positions: self.tuning.values.algorithm() != Algorithm::IdaStar,
            program: self.program.clone(),
        }
    }
}

/// Asks for a follow-up run on an experiment's instances.
#[derive(Clone, Copy)]
pub struct FollowUp {
    pub kind: FollowUpKind,
    pub varied: RuleSet,
    /// The rules that are always on.
    pub kept: RuleSet,
}

/// The configs to run on instances of one puzzle and metric. A Shapley plan has several experiments
/// for a puzzle, and assigns the instances to them in turn.
#[derive(Clone)]
pub struct Experiment {
    pub puzzle: &'static Domain,
    pub book: RuleBook,
    /// The configs that are searched.
    pub configs: Vec<Config>,
    /// The configs whose tree sizes are only estimated.
    pub estimated: Vec<Config>,
    /// The rules that an estimate cannot measure.
    pub unestimated: Vec<Unestimated>,
    /// The orders in which a Shapley plan switches the rules on.
    pub orders: Option<Orders>,
    /// Given if trials are to choose the set that is run beside `configs`.
    pub fastest: Option<FastestPlan>,
    pub follow_ups: Vec<FollowUp>,
}

impl Experiment {
    pub fn empty(puzzle: &'static Domain, goal: Option<Goal>) -> Self {
        Self {
            puzzle,
            book: puzzle.rule_book(goal),
            configs: Vec::new(),
            estimated: Vec::new(),
            unestimated: Vec::new(),
            orders: None,
            fastest: None,
            follow_ups: Vec::new(),
        }
    }

    /// Describes one puzzle's experiments for the run's manifest.
    pub fn plan(experiments: &[&Self]) -> PuzzlePlan {
        let Self { puzzle, book, .. } = experiments[0];
        let rule = |index: usize| RuleEntry {
            name: book.rules[index].name.to_owned(),
            guarantee: book.rules[index].promise(book.goal).name().to_owned(),
            help: book.rules[index].help.to_owned(),
            table: book.rules[index].table.map(str::to_owned),
            only_orders: book.rules[index].only_orders,
            standard: book.standard().has(index),
        };
        let mut sets = IndexMap::new();
        let mut estimated = IndexMap::new();
        for experiment in experiments {
            for config in &experiment.configs {
                sets.entry(&config.name).or_insert_with(|| config.entry(book));
            }
            for config in &experiment.estimated {
                estimated.entry(&config.name).or_insert_with(|| config.entry(book));
            }
        }
        let orders = experiments.iter().filter_map(|experiment| experiment.orders.clone());
        let orders =
            orders.reduce(|all, more| Orders { blocks: [all.blocks, more.blocks].concat(), ..all });
        // If the experiments search different sets, the manifest says which sets each one has.
        let mut set_groups = Vec::new();
        if orders.is_some() && estimated.is_empty() {
            for experiment in experiments {
                let indices =
                    experiment.configs.iter().filter_map(|config| sets.get_index_of(&config.name));
                set_groups.push(indices.collect());
            }
        }
        PuzzlePlan {
            puzzle: puzzle.name.to_owned(),
            metric: puzzle.metric.unwrap_or_default().to_owned(),
            variant: puzzle.variant.stored(),
            goal: book.goal.name().to_owned(),
            rules: book.usable().minus(book.solvers()).iter().map(rule).collect(),
            set_groups,
            sets: sets.into_values().collect(),
            estimated: estimated.into_values().collect(),
            unestimated: experiments[experiments.len() - 1].unestimated.clone(),
            orders,
            fastest: experiments[0].fastest.clone(),
        }
    }

    /// Rebuilds a stored run's experiments from its manifest. They are good for numbering and
    /// counting solves, but lack the rules needed to solve. The run's dataset must have been read.
    pub fn recorded(registry: &'static Registry, plan: &PuzzlePlan) -> Result<Vec<Self>> {
        let puzzle = registry.restore(&plan.puzzle, &plan.metric, &plan.variant, None)?;
        let config = |set: &SetEntry| {
            let guarantee = if set.sound { Guarantee::SameLength } else { Guarantee::Unsound };
            Config {
                program: set.program.clone(),
                ..Config::new(set.name.clone(), RuleSet::NONE, guarantee)
            }
        };
        let experiment = |group: &Vec<usize>| Self {
            configs: group.iter().filter_map(|&index| plan.sets.get(index)).map(config).collect(),
            ..Self::empty(puzzle, Goal::named(&plan.goal))
        };
        Ok(match &plan.set_groups[..] {
            [] => vec![experiment(&Vec::from_iter(0..plan.sets.len()))],
            groups => groups.iter().map(experiment).collect(),
        })
    }
}

/// An instance and the rule sets to solve it under.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub instance: &'a Instance,
    pub experiment: &'a Experiment,
}

/// Assigns each puzzle's instances to its experiments in turn. The experiments of one puzzle must
/// be next to each other.
pub fn jobs<'a>(instances: &'a [Instance], experiments: &'a [Experiment]) -> Vec<Job<'a>> {
    let groups = experiments.chunk_by(|a, b| a.puzzle == b.puzzle);
    let mut cycles = Vec::from_iter(groups.map(|group| (group[0].puzzle, group.iter().cycle())));
    let mut jobs = Vec::with_capacity(instances.len());
    for instance in instances {
        let cycle = cycles.iter_mut().find(|(puzzle, _)| *puzzle == instance.puzzle);
        let experiment = cycle
            .and_then(|(_, cycle)| cycle.next())
            .expect("an experiment for each puzzle of the dataset");
        jobs.push(Job { instance, experiment });
    }
    jobs
}

/// Groups the jobs' distinct experiments by puzzle, in order of first appearance.
pub fn by_puzzle<'a>(jobs: &[Job<'a>]) -> Vec<Vec<&'a Experiment>> {
    let mut puzzles: Vec<Vec<&Experiment>> = Vec::new();
    for alike in jobs.chunk_by(|a, b| std::ptr::eq(a.experiment, b.experiment)) {
        let experiment = alike[0].experiment;
        match puzzles.iter_mut().find(|group| group[0].puzzle == experiment.puzzle) {
            Some(group) if group.iter().any(|&known| std::ptr::eq(known, experiment)) => {}
            Some(group) => group.push(experiment),
            None => puzzles.push(vec![experiment]),
        }
    }
    puzzles
}

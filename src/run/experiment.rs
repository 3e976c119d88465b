//! The sets that one puzzle's instances are solved or estimated under.

use anyhow::Result;
use indexmap::IndexMap;

use crate::domain::{Domain, Instance, Registry};
use crate::records::manifest::{
    Orders, PuzzlePlan, RuleEntry, SetEntry, SettingEntry, Unestimated,
};
use crate::search::{Goal, Guarantee, RuleBook, RuleSet, Tuning};

/// A named rule set or outside program: the `config` column.
#[derive(Clone)]
pub struct Config {
    pub name: String,
    /// The set that it stands for, if its name adds settings or leaves a rule out.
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

    /// An outside program, whose tasks go to the [`super::Worker`] of the run's request. A folder
    /// is continued or merged only with the same `command_line`, so it should hold all else that
    /// decides the verdicts, such as the hash of a file of answers.
    pub fn outside(name: String, command_line: Vec<String>) -> Self {
        Self {
            program: Some(command_line),
            ..Self::new(name, RuleSet::NONE, Guarantee::SameLength)
        }
    }

    fn entry(&self, book: &RuleBook) -> SetEntry {
        let rules = self.rules.minus(book.solvers());
        let settings = self.tuning.0.iter().map(|(knob, value, text)| SettingEntry {
            name: knob.name().to_owned(),
            text: text.clone(),
            value: Some(*value),
        });
        SetEntry {
            name: self.name.clone(),
            base: self.base.clone(),
            settings: settings.collect(),
            rules: book.names(rules).map(str::to_owned).collect(),
            solver: rules != self.rules,
            sound: self.guarantee != Guarantee::Unsound,
            program: self.program.clone(),
        }
    }
}

/// A puzzle and metric may have several, to which its instances are dealt in turn.
pub struct Experiment {
    pub puzzle: &'static Domain,
    pub book: RuleBook,
    pub configs: Vec<Config>,
    pub estimated: Vec<Config>,
    pub unestimated: Vec<Unestimated>,
    /// Of a Shapley plan.
    pub orders: Option<Orders>,
}

impl Experiment {
    pub fn empty(puzzle: &'static Domain, goal: Option<Goal>) -> Self {
        let (configs, estimated, unestimated) = Default::default();
        Self { puzzle, book: puzzle.rule_book(goal), configs, estimated, unestimated, orders: None }
    }

    /// What a run's manifest says of one puzzle's experiments.
    pub fn plan(experiments: &[&Self]) -> PuzzlePlan {
        let Self { puzzle, book, .. } = experiments[0];
        let rule = |place: usize| RuleEntry {
            name: book.rules[place].name.to_owned(),
            guarantee: book.rules[place].promise(book.goal).name().to_owned(),
            help: book.rules[place].help.to_owned(),
            table: book.rules[place].table.map(str::to_owned),
            only_orders: book.rules[place].only_orders,
        };
        let sides: [fn(&Self) -> &Vec<Config>; 2] = [|own| &own.configs, |own| &own.estimated];
        let [sets, estimated] = sides.map(|side| {
            let mut entries = IndexMap::new();
            for config in experiments.iter().flat_map(|experiment| side(experiment)) {
                entries.entry(&config.name).or_insert_with(|| config.entry(book));
            }
            entries
        });
        let orders = experiments.iter().filter_map(|experiment| experiment.orders.clone());
        let orders =
            orders.reduce(|all, more| Orders { blocks: [all.blocks, more.blocks].concat(), ..all });
        let hand = |own: &&Self| {
            own.configs.iter().flat_map(|config| sets.get_index_of(&config.name)).collect()
        };
        let is_dealt = orders.is_some() && estimated.is_empty();
        PuzzlePlan {
            puzzle: puzzle.name.to_owned(),
            metric: puzzle.metric.unwrap_or_default().to_owned(),
            goal: book.goal.name().to_owned(),
            rules: book.usable().minus(book.solvers()).iter().map(rule).collect(),
            hands: experiments.iter().filter(|_| is_dealt).map(hand).collect(),
            sets: sets.into_values().collect(),
            estimated: estimated.into_values().collect(),
            unestimated: experiments[experiments.len() - 1].unestimated.clone(),
            orders,
        }
    }

    /// Enough of a stored run's experiments to place and count its solves, though not to solve with.
    pub fn recorded(registry: &'static Registry, plan: &PuzzlePlan) -> Result<Vec<Self>> {
        let puzzle = registry.find(&plan.puzzle, &plan.metric)?;
        let config = |set: &SetEntry| {
            let guarantee = if set.sound { Guarantee::SameLength } else { Guarantee::Unsound };
            Config {
                program: set.program.clone(),
                ..Config::new(set.name.clone(), RuleSet::NONE, guarantee)
            }
        };
        let experiment = |hand: &Vec<usize>| Self {
            configs: hand.iter().filter_map(|&place| plan.sets.get(place)).map(config).collect(),
            ..Self::empty(puzzle, Goal::named(&plan.goal))
        };
        Ok(match &plan.hands[..] {
            [] => vec![experiment(&Vec::from_iter(0..plan.sets.len()))],
            hands => hands.iter().map(experiment).collect(),
        })
    }
}

/// An instance and the rule sets to solve it under.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub instance: &'a Instance,
    pub experiment: &'a Experiment,
}

/// Deals each puzzle's instances to its experiments, which stand together.
pub fn jobs<'a>(instances: &'a [Instance], experiments: &'a [Experiment]) -> Vec<Job<'a>> {
    let puzzles = experiments.chunk_by(|a, b| a.puzzle == b.puzzle);
    let mut turns = Vec::from_iter(puzzles.map(|own| (own[0].puzzle, own.iter().cycle())));
    let job = |instance: &'a Instance| {
        let turn =
            turns.iter_mut().find(|turn| turn.0 == instance.puzzle).and_then(|turn| turn.1.next());
        Job { instance, experiment: turn.expect("an experiment for each puzzle of the dataset") }
    };
    instances.iter().map(job).collect()
}

/// The experiments of each puzzle, in the order in which the jobs first have them.
pub fn by_puzzle<'a>(jobs: &[Job<'a>]) -> Vec<Vec<&'a Experiment>> {
    let mut puzzles: Vec<Vec<&Experiment>> = Vec::new();
    for alike in jobs.chunk_by(|a, b| std::ptr::eq(a.experiment, b.experiment)) {
        let experiment = alike[0].experiment;
        match puzzles.iter_mut().find(|own| own[0].puzzle == experiment.puzzle) {
            Some(own) if own.iter().any(|&known| std::ptr::eq(known, experiment)) => {}
            Some(own) => own.push(experiment),
            None => puzzles.push(vec![experiment]),
        }
    }
    puzzles
}

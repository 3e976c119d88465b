//! Which rule sets each puzzle is solved under.

use anyhow::{Result, ensure};

use crate::domain::{Domain, Instance, Registry};
use crate::records::manifest::{PuzzlePlan, RuleEntry, SetEntry};
use crate::search::{Goal, Guarantee, RuleBook, RuleSet};

#[derive(Clone, Debug)]
pub enum Plan {
    /// `none`, `classic`, each rule and solver alone, and the sets of `Removal`.
    Ablation,
    /// `all`, without each rule, and with each experimental one: for instances too deep for single
    /// rules.
    Removal,
    /// Every subset of the rules, or of this set's.
    Factorial(Option<String>),
    Sets(Vec<String>),
}

/// A named rule set or outside program: the `config` column.
#[derive(Clone)]
pub struct Config {
    pub name: String,
    pub rules: RuleSet,
    pub guarantee: Guarantee,
    /// The command line, if this is an outside program.
    pub program: Option<Vec<String>>,
}

impl Config {
    /// An outside program, whose tasks go to the [`super::Worker`] of the run's request. A folder
    /// is continued or merged only with the same `command_line`, so it should hold all else that
    /// decides the verdicts, such as the hash of a file of answers.
    pub fn outside(name: String, command_line: Vec<String>) -> Self {
        let (rules, guarantee) = (RuleSet::NONE, Guarantee::SameLength);
        Self { name, rules, guarantee, program: Some(command_line) }
    }
}

/// The sets of one puzzle and metric.
pub struct Experiment {
    pub puzzle: &'static Domain,
    pub book: RuleBook,
    pub configs: Vec<Config>,
}

impl Experiment {
    /// What a run's manifest says of it.
    pub fn plan(&self) -> PuzzlePlan {
        let Self { puzzle, book, configs } = self;
        let rule = |place: usize| RuleEntry {
            name: book.rules[place].name.to_owned(),
            guarantee: book.rules[place].promise(book.goal).name().to_owned(),
            help: book.rules[place].help.to_owned(),
        };
        let set = |config: &Config| SetEntry {
            name: config.name.clone(),
            rules: book.names(config.rules.minus(book.solvers())).map(str::to_owned).collect(),
            solver: config.rules.minus(book.solvers()) != config.rules,
            sound: config.guarantee != Guarantee::Unsound,
            program: config.program.clone(),
        };
        PuzzlePlan {
            puzzle: puzzle.name.to_owned(),
            metric: puzzle.metric.unwrap_or_default().to_owned(),
            goal: book.goal.name().to_owned(),
            rules: book.usable().minus(book.solvers()).iter().map(rule).collect(),
            sets: configs.iter().map(set).collect(),
        }
    }

    /// Enough of a stored run's experiment to place and count its rows, though not to solve with.
    pub fn recorded(registry: &'static Registry, plan: &PuzzlePlan) -> Result<Self> {
        let puzzle = registry.find(&plan.puzzle, &plan.metric)?;
        let config = |set: &SetEntry| match (set.name.clone(), set.program.clone()) {
            (name, Some(command_line)) => Config::outside(name, command_line),
            (name, program) => {
                let guarantee = if set.sound { Guarantee::SameLength } else { Guarantee::Unsound };
                Config { name, rules: RuleSet::NONE, guarantee, program }
            }
        };
        let configs = plan.sets.iter().map(config).collect();
        Ok(Self { puzzle, book: puzzle.rule_book(Goal::named(&plan.goal)), configs })
    }
}

impl Plan {
    /// An experiment for each of the puzzles. A named set goes to those that have all of its rules.
    pub fn experiments(
        &self,
        registry: &Registry,
        puzzles: &[&'static Domain],
        goal: Option<Goal>,
    ) -> Result<Vec<Experiment>> {
        let named: &[String] = match self {
            Self::Sets(sets) => sets,
            Self::Factorial(set) => set.as_slice(),
            _ => &[],
        };
        for set in named {
            if !puzzles.iter().any(|puzzle| puzzle.rule_book(goal).parse(set).is_ok()) {
                registry.parse_set(puzzles[0], goal, set)?;
            }
        }
        let experiment = |&puzzle: &&'static Domain| {
            let book = puzzle.rule_book(goal);
            let mut configs: Vec<Config> = Vec::new();
            for name in self.set_names(&book)? {
                if let Ok(rules) = book.parse(&name)
                    && !(matches!(self, Self::Sets(_))
                        && configs.iter().any(|config| config.name == name))
                {
                    let guarantee = book.guarantee(rules);
                    configs.push(Config { name, rules, guarantee, program: None });
                }
            }
            ensure!(
                !configs.is_empty(),
                "the dataset holds {0} instances, but no set is made of {0} rules; add one, such as --rules all",
                puzzle.name
            );
            Ok(Experiment { puzzle, book, configs })
        };
        puzzles.iter().map(experiment).collect()
    }

    fn set_names(&self, book: &RuleBook) -> Result<Vec<String>> {
        let removals = || {
            let without_each = book.names(book.all()).map(|name| format!("all-{name}"));
            let with_each =
                book.names(book.sound().minus(book.all())).map(|name| format!("all+{name}"));
            std::iter::once("all".to_owned()).chain(without_each).chain(with_each)
        };
        Ok(match self {
            Self::Ablation => {
                let alone = ["none", "classic"].into_iter().chain(book.names(book.usable()));
                alone.map(str::to_owned).chain(removals()).collect()
            }
            Self::Removal => removals().collect(),
            Self::Factorial(None) => subset_names(book, book.usable())?,
            Self::Factorial(Some(set)) => {
                book.parse(set).map_or(Ok(Vec::new()), |set| subset_names(book, set))?
            }
            Self::Sets(sets) => {
                sets.iter().map(|set| set.to_lowercase().split_whitespace().collect()).collect()
            }
        })
    }
}

fn subset_names(book: &RuleBook, varied: RuleSet) -> Result<Vec<String>> {
    let varied = varied.minus(book.solvers());
    let count = varied.iter().count();
    ensure!(
        count <= RuleSet::MOST_VARIED,
        "a factorial plan varies at most {} rules, not {count}; choose some with --vary",
        RuleSet::MOST_VARIED
    );
    Ok(varied.subsets().map(|subset| book.name(subset)).collect())
}

/// Pairs each instance with its puzzle's experiment.
pub fn jobs<'a>(instances: &'a [Instance], experiments: &'a [Experiment]) -> Vec<Job<'a>> {
    let job = |instance: &'a Instance| {
        let experiment = experiments.iter().find(|experiment| experiment.puzzle == instance.puzzle);
        Job {
            instance,
            experiment: experiment.expect("an experiment for each puzzle of the dataset"),
        }
    };
    instances.iter().map(job).collect()
}

/// An instance and the rule sets to solve it under.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub instance: &'a Instance,
    pub experiment: &'a Experiment,
}

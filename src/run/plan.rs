//! Turns the flags of `run`, such as `--plan`, `--rules` and `--sweep`, into the rule sets to solve
//! or estimate each puzzle with.

use anyhow::{Context, Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};

use super::experiment::{Config, Experiment, FollowUp};
use super::orders::{self, BLOCKS};
use super::sweep::{self, Sweep};
use crate::domain::{Domain, Instance, Registry};
use crate::records::manifest::{FastestPlan, FollowUpKind, Orders, Unestimated};
use crate::search::tuning::set_name;
use crate::search::{BadSet, Goal, RuleBook, RuleSet, Tuning};
use crate::wording::quoted;

/// Which rule sets a plan has.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Sets {
    /// `none`, `classic`, each rule and solver alone, the standard move pruning, and the sets of
    /// `Removal`.
    #[default]
    Ablation,
    /// `all`, `all` without each rule, `all` without each group of rules that share a table, and
    /// `all` with each experimental rule. This suits instances that are too deep for single rules.
    Removal,
    /// Every subset of the rules that vary.
    Factorial,
    /// The sets that arise when the rules are switched on one by one, in random orders.
    Shapley,
    /// `all`, and the set that timed trials find to be the quickest.
    Fastest,
    /// The sets that the user gave.
    Named(Vec<String>),
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub sets: Sets,
    /// The rules that vary in the plans `Factorial`, `Shapley` and `Fastest`.
    pub vary: Option<String>,
    /// The rules that stay on in those plans.
    pub keep: Option<String>,
    pub sweeps: Vec<Sweep>,
    /// Whether to estimate the sizes of the trees instead of searching them.
    pub estimates: bool,
    pub goal: Option<Goal>,
}

impl Plan {
    pub fn of(sets: Sets) -> Self {
        Self { sets, ..Self::default() }
    }

    /// Builds the experiments for each puzzle among the instances. A named set is run on the
    /// puzzles that have all of its rules.
    pub fn experiments(
        &self,
        registry: &'static Registry,
        instances: &[Instance],
    ) -> Result<Vec<Experiment>> {
        let puzzles = Instance::puzzles(registry, instances);
        let named = if let Sets::Named(sets) = &self.sets { &sets[..] } else { &[] };
        let books = Vec::from_iter(puzzles.iter().map(|puzzle| self.book(puzzle)));
        sweep::check_values(&self.sweeps, &books)?;
        for text in named.iter().chain(&self.vary).chain(&self.keep) {
            let set = if named.is_empty() { text } else { set_name(text) };
            if !books.iter().any(|book| book.parse(set).is_ok()) {
                // No puzzle has this set, so report the first puzzle's error.
                registry.parse_set(puzzles[0], &books[0], set)?;
            }
        }
        let mut experiments = Vec::new();
        for puzzle in puzzles {
            // A Shapley plan divides its blocks of orders among groups of instances.
            let of_puzzle = instances.iter().filter(|instance| instance.puzzle == puzzle);
            let groups =
                if self.sets == Sets::Shapley { of_puzzle.take(BLOCKS).count() } else { 1 };
            for group in 0..groups {
                experiments.push(self.experiment(
                    registry,
                    puzzle,
                    (group..BLOCKS).step_by(groups),
                )?);
            }
        }
        sweep::check_use(&self.sweeps, &experiments)?;
        Ok(experiments)
    }

    /// The rules that the plan may use. If no set is to be searched depth first, some are left out.
    fn book(&self, puzzle: &Domain) -> RuleBook {
        let is_depth_first = !sweep::is_never_depth_first(&self.sweeps);
        RuleBook { is_depth_first, ..puzzle.rule_book(self.goal) }
    }

    /// Builds one experiment. `blocks` are the numbers of its blocks of orders, for a Shapley plan.
    fn experiment(
        &self,
        registry: &Registry,
        puzzle: &'static Domain,
        blocks: impl Iterator<Item = usize>,
    ) -> Result<Experiment> {
        let mut experiment =
            Experiment { book: self.book(puzzle), ..Experiment::empty(puzzle, self.goal) };
        let book = &experiment.book.clone();
        let names = match &self.sets {
            Sets::Ablation => {
                let alone = ["none", "classic"].into_iter().chain(book.names(book.usable()));
                let standard = book.name(book.standard());
                let informed = book.select(|rule| rule.asks_rules);
                let with_rules = book.names(informed).map(|solver| format!("{solver}+all"));
                let others = [standard].into_iter().chain(with_rules).chain(removal_sets(book));
                alone.map(str::to_owned).chain(others).collect()
            }
            Sets::Removal => removal_sets(book),
            Sets::Factorial => self.factorial_sets(book)?,
            Sets::Shapley => self.shapley_sets(&mut experiment, blocks)?,
            Sets::Fastest => self.fastest_sets(&mut experiment)?,
            Sets::Named(sets) => {
                let clean = |set: &String| {
                    let set = String::from_iter(set.split_whitespace());
                    let (rules, settings) = set.split_at(set.find('@').unwrap_or(set.len()));
                    rules.to_lowercase() + settings
                };
                sets.iter().map(clean).collect()
            }
        };
        let mut configs = IndexMap::new();
        for name in &names {
            for config in self.configs_of(registry, puzzle, name)? {
                configs.insert(config.name.clone(), config);
            }
        }
        ensure!(
            !configs.is_empty(),
            "the dataset holds {0} instances, but no set is made of {0} rules; add one, such as --rules all",
            puzzle.name
        );
        experiment.configs = configs.into_values().collect();
        if self.estimates {
            self.switch_to_estimates(&mut experiment);
            experiment.follow_ups.extend(self.searched_ranking(book));
        }
        Ok(experiment)
    }

    /// The follow-up that ranks the same rules as the estimates do, by real searches.
    fn searched_ranking(&self, book: &RuleBook) -> Option<FollowUp> {
        let (varied, kept) = self.varied_and_kept(book, book.all())?;
        let ranks_rules =
            !matches!(self.sets, Sets::Named(_)) && self.sweeps.is_empty() && varied.len() >= 2;
        ranks_rules.then_some(FollowUp { kind: FollowUpKind::Searched, varied, kept })
    }

    /// The configs of one set at all values of the sweeps. There are none if the puzzle lacks a rule.
    fn configs_of(&self, registry: &Registry, puzzle: &Domain, name: &str) -> Result<Vec<Config>> {
        let book = &puzzle.rule_book(self.goal);
        let set = set_name(name);
        let Ok(named_rules) = book.parse(set) else { return Ok(Vec::new()) };
        let own = Tuning::parse(name, book)?;
        let mut configs = Vec::new();
        for tuning in sweep::tunings(&self.sweeps, own, book, named_rules)? {
            let name = set.to_owned() + &tuning.suffix();
            let book = &tuning.book(book);
            let rules = match book.parse(set) {
                // A plan's own sets are run only under the searches that can ask them.
                Err(BadSet::DepthFirstOnly(_)) if !matches!(self.sets, Sets::Named(_)) => continue,
                Ok(rules) => rules,
                Err(_) => registry.parse_set(puzzle, book, set)?,
            };
            tuning.check(book, rules).with_context(|| quoted(&name))?;
            let base = (!tuning.is_empty()).then(|| set.to_owned());
            let config = Config::new(name, rules, tuning.guarantee(book, rules));
            configs.push(Config { base, tuning, ..config });
        }
        Ok(configs)
    }

    /// Returns the rules that vary and those that stay on, or `None` if `--vary` or `--keep` names
    /// a rule that this puzzle lacks.
    fn varied_and_kept(&self, book: &RuleBook, default: RuleSet) -> Option<(RuleSet, RuleSet)> {
        let parse = |set: &Option<String>, default| {
            set.as_ref().map_or(Some(default), |set| book.parse(set).ok())
        };
        let kept = parse(&self.keep, RuleSet::NONE)?.minus(book.solvers());
        let varied = parse(&self.vary, default.minus(kept))?.minus(book.solvers());
        Some((varied, kept.minus(varied)))
    }

    /// Names the sets of a factorial plan.
    fn factorial_sets(&self, book: &RuleBook) -> Result<Vec<String>> {
        let Some((varied, kept)) = self.varied_and_kept(book, book.usable()) else {
            return Ok(Vec::new());
        };
        ensure!(
            varied.len() <= RuleSet::MOST_VARIED,
            "a factorial plan varies at most {} rules, not {}; choose some with --vary, or use --plan shapley",
            RuleSet::MOST_VARIED,
            varied.len()
        );
        let name = if self.keep.is_some() { RuleBook::short_name } else { RuleBook::name };
        Ok(varied.subsets().map(|subset| name(book, subset.union(kept))).collect())
    }

    /// Records in the experiment which rules the trials may choose from, and names the one set that
    /// is known before them.
    fn fastest_sets(&self, experiment: &mut Experiment) -> Result<Vec<String>> {
        let book = &experiment.book;
        let Some((varied, kept)) = self.varied_and_kept(book, book.sound()) else {
            return Ok(Vec::new());
        };
        if let Some(rule) = book.names(varied.union(kept).minus(book.sound())).next() {
            bail!("--plan fastest chooses among sound rules, and `{rule}` is not one");
        }
        let names = |rules| book.names(rules).map(str::to_owned).collect();
        experiment.fastest =
            Some(FastestPlan { varied: names(varied), kept: names(kept), choice: None });
        Ok(vec!["all".to_owned()])
    }

    /// Records the orders of these blocks in the experiment, and names the sets of a Shapley plan.
    fn shapley_sets(
        &self,
        experiment: &mut Experiment,
        blocks: impl Iterator<Item = usize>,
    ) -> Result<Vec<String>> {
        let book = &experiment.book;
        let Some((varied, kept)) = self.varied_and_kept(book, book.all()) else {
            return Ok(Vec::new());
        };
        let whole = varied.union(kept);
        let unestimable =
            book.select(|rule| self.estimates && (rule.is_stateful || rule.only_orders));
        let varied = varied.minus(unestimable);
        let kept = kept.minus(unestimable);
        ensure!(
            varied.len() >= 2,
            "a Shapley plan needs two or more rules of {} to vary",
            experiment.puzzle.name
        );
        let mut sets = IndexSet::from([kept, whole]);
        if kept == RuleSet::NONE && book.standard().minus(varied) == RuleSet::NONE {
            sets.insert(book.standard());
        }
        let tables =
            book.sharing_tables().into_iter().filter(|&rules| rules.common(varied) == rules);
        sets.extend(tables.map(|rules| whole.minus(rules)));
        let blocks = Vec::from_iter(blocks.map(|number| orders::block(varied, number)));
        for order in blocks.iter().flatten() {
            sets.extend(
                (1..order.len())
                    .map(|length| kept.union(order[..length].iter().copied().collect())),
            );
        }
        let text = |order: &Vec<usize>| {
            Vec::from_iter(order.iter().map(|&rule| book.rules[rule].name)).join(" ")
        };
        let blocks = blocks.iter().map(|block| block.iter().map(text).collect()).collect();
        experiment.orders =
            Some(Orders { kept: book.names(kept).map(str::to_owned).collect(), blocks });
        Ok(sets.into_iter().map(|set| book.short_name(set)).collect())
    }

    /// Moves the experiment's sets from searched to estimated, except for what an estimate cannot
    /// measure. That is searches other than plain IDA*, stateful rules (whose cuts depend on the nodes
    /// visited before) and rules that only reorder the search. For each such rule, the largest set
    /// that has it is still searched, with and without it.
    fn switch_to_estimates(&self, experiment: &mut Experiment) {
        let Experiment { book, configs, estimated, unestimated, .. } = experiment;
        let is_named = matches!(self.sets, Sets::Named(_));
        let stateful = book.select(|rule| rule.is_stateful);
        let ordering = book.select(|rule| rule.only_orders);
        let without = |config: &Config, rules: RuleSet| {
            let set = config.base.as_ref().unwrap_or(&config.name);
            let remaining = config.rules.minus(rules);
            let name = match rules.common(config.rules) {
                RuleSet::NONE => set.clone(),
                rules if set.starts_with("all") => name_without(set, book, rules),
                _ => book.name(remaining),
            };
            Config {
                name: name + &config.tuning.suffix(),
                rules: remaining,
                guarantee: book.guarantee(remaining),
                ..config.clone()
            }
        };
        let (sets, others): (Vec<_>, Vec<_>) =
            configs.drain(..).partition(|config| config.is_plain_search(book));
        let mut searched = IndexMap::<_, _>::from_iter(
            others.into_iter().map(|config| (config.name.clone(), config)),
        );
        for rule in stateful.union(if is_named { RuleSet::NONE } else { ordering }).iter() {
            let sets_with_rule = sets.iter().filter(|config| config.rules.has(rule));
            let rank = |config: &&Config| (config.rules == book.all(), config.rules.len());
            let Some(largest) = sets_with_rule.clone().max_by_key(rank) else { continue };
            for with in sets_with_rule.filter(|config| is_named || config.rules == largest.rules) {
                let other = without(with, RuleSet::NONE.with(rule));
                let base =
                    with.base.as_ref().map(|_| other.name.replace(&other.tuning.suffix(), ""));
                searched.insert(with.name.clone(), with.clone());
                searched.insert(other.name.clone(), Config { base, ..other });
            }
            unestimated.push(Unestimated {
                rule: book.rules[rule].name.to_owned(),
                is_stateful: stateful.has(rule),
                with: largest.name.clone(),
                without: without(largest, RuleSet::NONE.with(rule)).name,
            });
        }
        *configs = searched.into_values().collect();

        // Estimate each set without those rules. Sets that then have the same tree are estimated
        // once, unless the user named them or they lost no rule.
        let mut names = IndexSet::new();
        let mut trees = IndexSet::new();
        for config in &sets {
            let mut reduced = without(config, stateful);
            reduced.rules = reduced.rules.minus(ordering);
            if reduced.base.is_none() && reduced.name != config.name {
                reduced.base = Some(config.name.clone());
            }
            let is_new = trees.insert((reduced.rules, reduced.tuning.values));
            if (is_new || is_named || reduced.rules == config.rules)
                && names.insert(reduced.name.clone())
            {
                estimated.push(reduced);
            }
        }
    }
}

/// Names the sets of [`Sets::Removal`].
fn removal_sets(book: &RuleBook) -> Vec<String> {
    let mut names = vec!["all".to_owned()];
    for rule in book.all().iter() {
        names.push(name_without("all", book, RuleSet::NONE.with(rule)));
    }
    for rules in book.sharing_tables() {
        names.push(name_without("all", book, rules));
    }
    for name in book.names(book.sound().minus(book.all())) {
        names.push(format!("all+{name}"));
    }
    names
}

/// Names a set without some of its rules, such as `all-coset-inverse`.
fn name_without(set: &str, book: &RuleBook, rules: RuleSet) -> String {
    book.names(rules).fold(set.to_owned(), |name, rule| name + "-" + rule)
}

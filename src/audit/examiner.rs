//! Checks one rule set on one case, by comparing its answer with a baseline's.

use anyhow::Result;

use super::brute;
use crate::domain::cases::{Case, Reach};
use crate::domain::check::{Problem, against_length, against_reference, agree};
use crate::domain::{Domain, State};
use crate::search::{Guarantee, Move, Outcome, Query, RuleBook, RuleSet, Tally, Tuning};

/// A search that needs more nodes than this is abandoned, and proves nothing.
const NODES_PER_SEARCH: u64 = 30_000_000;

/// A solution, or `None` if there is none.
pub type Solution = Option<Vec<Move>>;

/// The trusted way of solving a case, with which the audited rules are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// Brute force on the reference model.
    ReferenceModel,
    /// The tuned search. The more rules it is trusted with, the deeper the cases it can solve.
    Search(Reach),
}

/// How a rule set broke its guarantee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// A search gave a wrong answer.
    Answer {
        /// All the rules of the search that went wrong.
        rules: RuleSet,
        found: Solution,
        reference: Solution,
        /// Where `reference` comes from.
        source: ReferenceSource,
    },
    /// The rule cuts every solution of the case, though a known one has exactly `limit` moves.
    Bound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceSource {
    ReferenceModel,
    KnownSolution,
    Rules(RuleSet),
}

/// Runs and compares the searches for one puzzle, metric and goal.
#[derive(Clone, Copy)]
pub struct Examiner {
    pub puzzle: &'static Domain,
    pub book: RuleBook,
    pub memory: u64,
    /// The settings of the audited sets. The baselines search without them.
    pub tuning: &'static Tuning,
}

impl Examiner {
    pub fn query(&self, rules: RuleSet, limit: u32) -> Query<'static> {
        let mut query = Query::new(self.book.goal, Some(limit), rules);
        query.memory = self.memory;
        query.limits.nodes = Some(NODES_PER_SEARCH);
        query
    }

    /// Returns `None` if the search was abandoned.
    pub fn search(
        &self,
        rules: RuleSet,
        state: &State,
        limit: u32,
    ) -> Result<Option<(Solution, Tally)>> {
        self.run(state, &self.query(rules, limit))
    }

    /// The rules of a search that audits `set`: those of the baseline are added, if it can ask them.
    pub fn audited_rules(&self, baseline: Baseline, set: RuleSet) -> RuleSet {
        set.union(self.baseline_rules(baseline).common(self.tuning.book(&self.book).usable()))
    }

    /// Like [`search`](Self::search), with the audited settings.
    pub fn audited_search(&self, rules: RuleSet, case: &Case) -> Result<Option<(Solution, Tally)>> {
        self.run(&case.state, &self.tuning.apply(self.query(rules, case.limit)))
    }

    /// What a search with these rules and the audited settings promises.
    pub fn guarantee(&self, rules: RuleSet) -> Guarantee {
        self.tuning.guarantee(&self.book, rules)
    }

    fn run(&self, state: &State, query: &Query) -> Result<Option<(Solution, Tally)>> {
        let answer = self.puzzle.solve(state, query)?;
        Ok(match answer.outcome {
            Outcome::Solved(moves) => Some((Some(moves), answer.tally)),
            Outcome::NoSolution => Some((None, answer.tally)),
            Outcome::Stopped(_) => None,
        })
    }

    /// The examiner to use with this baseline. The deepest baseline gets the smallest tables: rules
    /// that reorder a search act only some moves beyond a table's reach, and with larger tables
    /// such searches would be slow.
    pub fn for_baseline(&self, baseline: Baseline) -> Self {
        let is_deepest = baseline == Baseline::Search(Reach::SameAnswerRules);
        Self { memory: if is_deepest { 0 } else { self.memory }, ..*self }
    }

    /// The rules that the baseline searches with. The audited set is added to them, since alone it
    /// could not search as deep.
    pub fn baseline_rules(&self, baseline: Baseline) -> RuleSet {
        match baseline {
            Baseline::Search(Reach::CoreRules) => {
                let core = self.book.parse(self.puzzle.cases.core_rules());
                let core = core.expect("core rules are in the list").iter();
                core.filter(|&rule| self.book.same_answer().has(rule)).collect()
            }
            Baseline::Search(Reach::SameAnswerRules) => self.book.same_answer(),
            _ => RuleSet::NONE,
        }
    }

    /// The baseline's answer, unless the case is too hard for it.
    pub fn expected(&self, baseline: Baseline, case: &Case) -> Result<Option<Solution>> {
        Ok(match baseline {
            Baseline::ReferenceModel => Some(brute::solve(self.puzzle, self.book.goal, case)),
            Baseline::Search(Reach::NoSearch) => None,
            _ => {
                let found = self.search(self.baseline_rules(baseline), &case.state, case.limit)?;
                found.map(|(solution, _)| solution)
            }
        })
    }

    /// Whether these moves solve the case under the goal, according to the reference model.
    pub fn accepts(&self, case: &Case, moves: &[Move]) -> bool {
        let model = self.puzzle.model;
        let goal = self.book.goal;
        Problem { model, state: &case.state, goal, limit: Some(case.limit) }.check(moves).is_ok()
    }

    /// Compares the answer that `rules` found with the baseline's. The flaw may be in either.
    pub fn compare(
        &self,
        case: &Case,
        baseline: Baseline,
        expected: &Solution,
        rules: RuleSet,
        found: &Solution,
    ) -> Option<Flaw> {
        let flaw = |rules, found: &Solution, reference: &Solution, source| {
            Some(Flaw::Answer { rules, found: found.clone(), reference: reference.clone(), source })
        };
        let baseline_rules = self.baseline_rules(baseline);
        let source = match baseline {
            Baseline::ReferenceModel => ReferenceSource::ReferenceModel,
            Baseline::Search(_) => ReferenceSource::Rules(baseline_rules),
        };
        if found.as_ref().is_some_and(|moves| !self.accepts(case, moves)) {
            return flaw(rules, found, expected, source);
        }
        let promise = self.guarantee(rules);
        if !agree((found.as_deref(), promise), (expected.as_deref(), Guarantee::SameAnswer)) {
            // Rules can only lose solutions, so the one with the better solution is right.
            let beats_baseline =
                against_reference(expected.as_deref(), found.as_deref(), promise.is_ordered())
                    .is_err();
            if baseline != Baseline::ReferenceModel && beats_baseline {
                return flaw(baseline_rules, expected, found, ReferenceSource::Rules(rules));
            }
            return flaw(rules, found, expected, source);
        }
        let known = case.known.as_ref().filter(|moves| self.accepts(case, moves))?;
        if against_length(expected.as_deref(), known.len()).is_err() {
            return flaw(baseline_rules, expected, &case.known, ReferenceSource::KnownSolution);
        }
        None
    }

    /// Solves the case with the baseline and with `set`, and compares the answers. Shrinking uses
    /// this to test smaller cases.
    pub fn find_flaw(&self, baseline: Baseline, set: RuleSet, case: &Case) -> Result<Option<Flaw>> {
        let Some(expected) = self.expected(baseline, case)? else { return Ok(None) };
        let rules = self.audited_rules(baseline, set);
        let Some((found, _)) = self.audited_search(rules, case)? else {
            return Ok(None);
        };
        Ok(self.compare(case, baseline, &expected, rules, &found))
    }
}

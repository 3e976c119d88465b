//! Runs an audit: tries cases in stages of growing depth, counts what each rule did, and shrinks
//! any failure to a small counterexample.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use rand::RngExt;

use super::examiner::{Baseline, Examiner, Flaw};
use crate::domain::Domain;
use crate::domain::cases::{Case, Reach, shrink};
use crate::parallel;
use crate::progress::ProgressTracker;
use crate::random::{self, Random};
use crate::search::RuleSet;
use crate::sorting;

/// The stages of random cases, each with the number of cases to try between checks of the time.
pub(super) const STAGES: [(Reach, u64); 4] = [
    (Reach::NoRule, 32),
    (Reach::CoreRules, 6),
    (Reach::SameAnswerRules, 3),
    (Reach::NoSearch, 64),
];

/// The small cases are tried in batches of this size.
const SMALL_BATCH: usize = 1024;

/// Each case is also tried with this many random subsets of the rules.
const SUBSETS_PER_CASE: usize = 3;

/// A counterexample to a guarantee, after shrinking.
pub struct Failure {
    /// The rules that cause the failure. Each is needed for it, unless they are the baseline's
    /// rules.
    pub(super) faulty_rules: RuleSet,
    /// The set to add to the baseline's rules to reproduce the failure.
    pub(super) set: RuleSet,
    pub(super) case: Case,
    pub(super) flaw: Flaw,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RuleCounts {
    /// The number of compared searches in which the rule cut something.
    pub(super) fired: u64,
    pub(super) cuts: u64,
    /// The number of positions at which the rule's bound equals the length of the known solution.
    pub(super) tight: u64,
}

/// A flaw as it was found, before shrinking.
struct RawFailure {
    set: RuleSet,
    case: Case,
    flaw: Flaw,
}

/// What was tried and found in a stage, or in some of its cases.
#[derive(Default)]
pub(super) struct StageCounts {
    pub(super) cases: u64,
    pub(super) unsolvable: u64,
    pub(super) searches: u64,
    pub(super) positions: u64,
    /// The counts of each rule, by its index.
    pub(super) rules: HashMap<usize, RuleCounts>,
    raw_failures: Vec<RawFailure>,
}

impl StageCounts {
    fn plus(mut self, other: Self) -> Self {
        self.cases += other.cases;
        self.unsolvable += other.unsolvable;
        self.searches += other.searches;
        self.positions += other.positions;
        for (rule, other) in other.rules {
            let total = self.rules.entry(rule).or_default();
            total.fired += other.fired;
            total.cuts += other.cuts;
            total.tight += other.tight;
        }
        self.raw_failures.extend(other.raw_failures);
        self
    }
}

pub(super) struct Stage {
    /// Describes the stage's cases, for the table.
    pub(super) cases: &'static str,
    pub(super) baseline: Baseline,
    pub(super) counts: StageCounts,
}

/// The audit of one puzzle under one metric and goal.
pub struct Audit {
    /// What to call this program in the command that repeats a failure.
    pub(super) program: String,
    /// How the user named the puzzle, which for a definition is its path.
    pub(super) given_name: Option<String>,
    pub(super) examiner: Examiner,
    /// The sets that the user named. If there are none, the audit tries each rule, `all` and random
    /// subsets.
    named: Vec<RuleSet>,
    pub(super) stages: Vec<Stage>,
    pub(super) failures: Vec<Failure>,
}

impl Audit {
    pub fn new(
        program: String,
        given_name: Option<String>,
        examiner: Examiner,
        named: Vec<RuleSet>,
    ) -> Self {
        Self { program, given_name, examiner, named, stages: Vec::new(), failures: Vec::new() }
    }

    /// Tries every small case, and then random ones for about `time`.
    pub fn explore(&mut self, seed: u64, time: Duration) -> Result<()> {
        let Examiner { puzzle, book, .. } = self.examiner;
        let _tracker = ProgressTracker::new(format_args!("auditing {}", self.title()), 0);
        let (description, small) = puzzle.cases.small();
        self.begin_stage(description, Baseline::ReferenceModel);
        for (first, cases) in (0..).step_by(SMALL_BATCH).zip(small.chunks(SMALL_BATCH)) {
            self.examine(seed, first, cases.len(), |index, _| Some(cases[index].clone()))?;
        }
        for (reach, batch) in STAGES {
            self.begin_stage("random", Baseline::Search(reach));
            // Build the tables first, so that this does not use up the stage's time.
            let examiner = self.examiner.for_baseline(Baseline::Search(reach));
            let batch = batch as usize * rayon::current_num_threads().div_ceil(2);
            let depth = self.depth_to_prepare(seed, reach, batch);
            puzzle.engine.prepare(&examiner.query(book.sound(), u32::MAX), depth)?;
            let started = Instant::now();
            for first in (0..).step_by(batch) {
                self.examine(seed, first, batch, |_, random| puzzle.cases.draw(reach, random))?;
                if started.elapsed() >= time / STAGES.len() as u32 {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tries the cases of a dataset against each baseline, shallowest first, for about `time`. The last
    /// stage needs no search, and tries them all.
    pub fn examine_all(&mut self, seed: u64, cases: &[Case], time: Duration) -> Result<()> {
        let _tracker = ProgressTracker::new(format_args!("auditing {}", self.title()), 0);
        let batch = rayon::current_num_threads();
        for (reach, _) in STAGES {
            self.begin_stage("from the dataset", Baseline::Search(reach));
            let started = Instant::now();
            for (first, cases) in (0..).step_by(batch).zip(cases.chunks(batch)) {
                self.examine(seed, first, cases.len(), |index, _| Some(cases[index].clone()))?;
                if reach != Reach::NoSearch && started.elapsed() >= time / STAGES.len() as u32 {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The depth for which a stage's tables are built. The tables of a puzzle with `--moves` or
    /// `--target` grow with the depth, so they are built for that of the first cases.
    fn depth_to_prepare(&self, seed: u64, reach: Reach, cases: usize) -> u32 {
        let stage = self.stages.len() as u32 - 1;
        let draw = |index| {
            self.puzzle().cases.draw(reach, &mut random::stream("audit", seed, stage, index))
        };
        (0..cases as u64).filter_map(draw).map(|case| case.limit).max().unwrap_or(0)
    }

    pub fn puzzle(&self) -> &'static Domain {
        self.examiner.puzzle
    }

    /// The names of the rules under audit.
    pub fn rule_names(&self) -> impl Iterator<Item = &'static str> {
        self.scope().iter().map(|rule| self.puzzle().rules[rule].name)
    }

    /// Tries one case against each baseline that can solve it.
    pub fn examine_one(&mut self, case: &Case) -> Result<()> {
        for (reach, _) in STAGES {
            self.begin_stage("given", Baseline::Search(reach));
            self.examine(0, 0, 1, |_, _| Some(case.clone()))?;
        }
        Ok(())
    }

    /// Whether a guarantee was broken. A rule that declares itself unsound fails the audit only if
    /// the user named the sets.
    pub fn has_failed(&self) -> bool {
        self.failures
            .iter()
            .any(|failure| !self.named.is_empty() || !self.is_declared_unsound(failure))
    }

    pub fn cases(&self) -> u64 {
        self.stages.iter().map(|stage| stage.counts.cases).sum()
    }

    pub(super) fn is_declared_unsound(&self, failure: &Failure) -> bool {
        !self.examiner.guarantee(failure.faulty_rules).is_sound()
    }

    /// The rules under audit.
    pub(super) fn scope(&self) -> RuleSet {
        self.named.iter().copied().reduce(RuleSet::union).unwrap_or(self.examiner.book.usable())
    }

    /// Whether these rules include some that have already failed together, so that another failure
    /// would show nothing new.
    fn includes_known_failure(&self, rules: RuleSet) -> bool {
        self.failures.iter().any(|failure| failure.faulty_rules.minus(rules) == RuleSet::NONE)
    }

    pub(super) fn begin_stage(&mut self, cases: &'static str, baseline: Baseline) {
        self.stages.push(Stage { cases, baseline, counts: StageCounts::default() });
    }

    /// Tries `count` cases of the current stage. Each depends on the seed and its number alone.
    pub(super) fn examine(
        &mut self,
        seed: u64,
        first: u64,
        count: usize,
        case_at: impl Fn(usize, &mut Random) -> Option<Case> + Sync,
    ) -> Result<()> {
        let stage = self.stages.len() - 1;
        let baseline = self.stages[stage].baseline;
        let counts = parallel::try_map(&Vec::from_iter(0..count), |&index| {
            let mut random = random::stream("audit", seed, stage as u32, first + index as u64);
            let case = case_at(index, &mut random);
            case.map(|case| self.try_case(baseline, &case, &self.sets(&mut random))).transpose()
        })?;
        let mut counts =
            counts.into_iter().flatten().fold(StageCounts::default(), StageCounts::plus);
        for RawFailure { set, case, flaw } in std::mem::take(&mut counts.raw_failures) {
            let rules = if let Flaw::Answer { rules, .. } = flaw { rules } else { set };
            if !self.includes_known_failure(rules) {
                self.failures.push(self.shrunk(baseline, set, case, flaw)?);
            }
        }
        let total = &mut self.stages[stage].counts;
        *total = std::mem::take(total).plus(counts);
        Ok(())
    }

    /// The rule sets to try on one case.
    fn sets(&self, random: &mut Random) -> Vec<RuleSet> {
        let book = self.examiner.book;
        let mut sets = Vec::from_iter(self.examiner.tuning.is_empty().then_some(RuleSet::NONE));
        sets.extend(&self.named);
        if self.named.is_empty() {
            sets.extend(book.usable().iter().map(|rule| RuleSet::NONE.with(rule)));
            sets.push(book.all());
            for _ in 0..SUBSETS_PER_CASE {
                sets.push(book.sound().iter().filter(|_| random.random()).collect());
            }
        }
        sets
    }

    fn try_case(&self, baseline: Baseline, case: &Case, sets: &[RuleSet]) -> Result<StageCounts> {
        let examiner = self.examiner.for_baseline(baseline);
        let mut counts = StageCounts::default();
        let baseline_rules = examiner.baseline_rules(baseline);
        let expected = examiner.expected(baseline, case)?;

        // Under `shortest`, the positions along the baseline's answer have their true distances.
        let solution = expected.as_ref().unwrap_or(&case.known).as_deref();
        if let Some(solution) = solution.filter(|moves| examiner.accepts(case, moves)) {
            self.check_bounds(&examiner.positions(case, solution), &mut counts)?;
            counts.cases = u64::from(baseline == Baseline::Search(Reach::NoSearch));
        }
        let Some(expected) = expected else { return Ok(counts) };
        counts.cases = 1;
        counts.unsolvable = expected.is_none().into();

        let mut tried = Vec::new();
        for &set in sets {
            let rules = examiner.audited_rules(baseline, set);
            // A user-defined solver cannot be combined with the baseline's rules, so it is skipped
            // where the baseline has any.
            let is_solver = set.minus(examiner.book.solvers()) != set;
            if is_solver && rules != set
                || tried.contains(&rules)
                || self.includes_known_failure(rules)
            {
                continue;
            }
            tried.push(rules);
            let is_baseline = rules == baseline_rules && examiner.tuning.is_empty();
            let found = if is_baseline && baseline != Baseline::ReferenceModel {
                expected.clone()
            } else if let Some((found, tally)) = examiner.audited_search(rules, case)? {
                counts.searches += 1;
                // The baseline's rules are not counted, since their agreeing with the baseline
                // proves nothing.
                for rule in set.minus(baseline_rules).iter() {
                    let rule_counts = counts.rules.entry(rule).or_default();
                    rule_counts.fired += u64::from(tally.cuts[rule] > 0 || is_solver);
                    rule_counts.cuts += tally.cuts[rule];
                }
                found
            } else {
                continue;
            };
            let flaw = examiner.compare(case, baseline, &expected, rules, &found);
            if let Some(flaw) = flaw {
                counts.raw_failures.push(RawFailure { set, case: case.clone(), flaw });
            }
        }
        // Wrong answers go first, since they tell the user more than the cut that led to them.
        sorting::by_key(&mut counts.raw_failures, |failure| failure.flaw == Flaw::Bound);
        Ok(counts)
    }

    /// Checks each sound rule alone at positions along a known solution.
    fn check_bounds(&self, positions: &[Case], counts: &mut StageCounts) -> Result<()> {
        counts.positions += positions.len() as u64;
        for rule in self.scope().iter() {
            let alone = RuleSet::NONE.with(rule);
            if !self.examiner.book.sound().has(rule) || self.includes_known_failure(alone) {
                continue;
            }
            for position in positions.iter().rev() {
                if self.examiner.cuts_known_solution(rule, position)? {
                    counts.raw_failures.push(RawFailure {
                        set: alone,
                        case: position.clone(),
                        flaw: Flaw::Bound,
                    });
                    break;
                }
                counts.rules.entry(rule).or_default().tight +=
                    u64::from(self.examiner.is_tight(rule, position)?);
            }
        }
        Ok(())
    }

    /// Reduces a failure to the fewest rules and the smallest case that still show it.
    fn shrunk(
        &self,
        baseline: Baseline,
        mut set: RuleSet,
        case: Case,
        mut flaw: Flaw,
    ) -> Result<Failure> {
        let examiner = &self.examiner;
        let cases = self.examiner.puzzle.cases;
        if let (Flaw::Bound, Some(rule)) = (&flaw, set.iter().next()) {
            let still_fails = |case: &Case| examiner.find_cut_solution(rule, case);
            let (_, case) = shrink(cases, (case.clone(), case), still_fails)?;
            return Ok(Failure { faulty_rules: set, set, case, flaw });
        }
        let examiner = examiner.for_baseline(baseline);
        for rule in set.iter() {
            let fewer = set.minus(RuleSet::NONE.with(rule));
            if let Some(still) = examiner.find_flaw(baseline, fewer, &case)? {
                set = fewer;
                flaw = still;
            }
        }
        let still_fails = |case: &Case| examiner.find_flaw(baseline, set, case);
        let (case, flaw) = shrink(cases, (case, flaw), still_fails)?;
        let baseline_rules = examiner.baseline_rules(baseline);
        let blames_baseline = matches!(flaw, Flaw::Answer { rules, .. } if rules == baseline_rules)
            && examiner.tuning.is_empty();
        Ok(Failure {
            faulty_rules: if blames_baseline { baseline_rules } else { set },
            set,
            case,
            flaw,
        })
    }
}

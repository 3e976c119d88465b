//! Formats an audit's findings: a table of the stages, a table of the rules, and the
//! counterexamples.

use std::fmt::{self, Display, Formatter};

use indicatif::HumanCount;

use super::examiner::{Baseline, Flaw, ReferenceSource, Solution};
use super::trials::{Audit, Failure, RuleCounts};
use crate::domain::Replay;
use crate::domain::cases::{Case, Reach};
use crate::search::{DEFAULT_MEMORY, Guarantee, RuleSet, tuning};
use crate::wording::{counted, plain_table, quoted};

fn number(count: u64) -> String {
    if count == 0 { "-".to_owned() } else { HumanCount(count).to_string() }
}

/// What the audit has found out about one rule.
#[derive(Clone, Copy, PartialEq)]
enum RuleVerdict {
    UnsoundAsDeclared,
    Broken,
    BrokenWithOthers,
    NotTested,
    NoCounterexample,
    Held,
}

impl RuleVerdict {
    fn name(self) -> &'static str {
        match self {
            Self::UnsoundAsDeclared => "unsound, as declared",
            Self::Broken => "BROKEN",
            Self::BrokenWithOthers => "BROKEN with others",
            Self::NotTested => "not tested",
            Self::NoCounterexample => "no counterexample",
            Self::Held => "held",
        }
    }
}

impl Audit {
    /// Names the puzzle and its metric or goal, such as `cube, qtm` or `mayan, exact`.
    pub fn title(&self) -> String {
        let puzzle = self.examiner.puzzle;
        let goal = self.examiner.book.goal;
        let title = format!("{}, {}", puzzle.name, puzzle.metric.unwrap_or(goal.name()));
        let title = title + &self.examiner.tuning.suffix().replacen('@', ", @", 1);
        match &puzzle.variant.stored().arguments(puzzle.name)[1..] {
            [] => title,
            flags => format!("{title}, {}", quoted(flags.join(" "))),
        }
    }

    /// The rules that never fired, so that the audit says nothing about them.
    pub fn untested(&self) -> Vec<&'static str> {
        let rules =
            self.scope().iter().filter(|&rule| self.verdict(rule) == RuleVerdict::NotTested);
        self.examiner.book.names(rules.collect()).collect()
    }

    /// Whether any rule of this set, or of the whole audit if `set` is `None`, was exercised. An
    /// empty set counts as tested once the search has solved a position.
    pub fn has_tested(&self, set: Option<&str>) -> bool {
        let Ok(rules) =
            set.map_or(Ok(self.scope()), |set| self.examiner.book.parse(tuning::set_name(set)))
        else {
            return false;
        };
        match rules {
            RuleSet::NONE => self.stages.iter().any(|stage| stage.counts.positions > 0),
            _ => rules.iter().any(|rule| self.verdict(rule) != RuleVerdict::NotTested),
        }
    }

    /// A rule's counts, summed over all stages.
    fn totals(&self, rule: usize) -> RuleCounts {
        let stages = || self.stages.iter().filter_map(|stage| stage.counts.rules.get(&rule));
        RuleCounts {
            fired: stages().map(|totals| totals.fired).sum(),
            cuts: stages().map(|totals| totals.cuts).sum(),
            tight: stages().map(|totals| totals.tight).sum(),
        }
    }

    fn verdict(&self, rule: usize) -> RuleVerdict {
        let alone = RuleSet::NONE.with(rule);
        let RuleCounts { fired, tight, .. } = self.totals(rule);
        let failures = self.failures.iter().filter(|failure| failure.faulty_rules.has(rule));
        let is_unsound = !self.examiner.guarantee(alone).is_sound();
        match failures.min_by_key(|failure| failure.faulty_rules != alone) {
            Some(_) if is_unsound => RuleVerdict::UnsoundAsDeclared,
            Some(failure) if failure.faulty_rules == alone => RuleVerdict::Broken,
            Some(_) => RuleVerdict::BrokenWithOthers,
            None if fired + tight == 0 => RuleVerdict::NotTested,
            None if is_unsound => RuleVerdict::NoCounterexample,
            None => RuleVerdict::Held,
        }
    }

    fn answer_text(&self, case: &Case, answer: &Solution) -> String {
        let Some(moves) = answer else { return "no solution".to_owned() };
        let remark = match self.examiner.puzzle.model.replay(&case.state, moves) {
            Replay::Solved if moves.is_empty() => "no move needed",
            Replay::Solved => "",
            Replay::NotSolved => " (does not solve it)",
            Replay::Illegal(_) => " (illegal)",
        };
        self.examiner.puzzle.model.moves_text(moves) + remark
    }

    /// The command line that reproduces a failure.
    fn command(&self, Failure { set, case, .. }: &Failure) -> String {
        let puzzle = self.examiner.puzzle;
        let memory = self.examiner.memory;
        let mut words = puzzle.variant.stored().arguments(puzzle.name);
        if let Some(name) = &self.given_name {
            words[0] = name.clone();
        }
        let mut command = format!(
            "{} audit {} --rules {}",
            self.program,
            shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
            self.examiner.book.name(*set) + &self.examiner.tuning.suffix()
        );
        command += &match puzzle.metric {
            Some(metric) => format!(" --metric {metric}"),
            None => format!(" --goal {}", self.examiner.book.goal.name()),
        };
        let state = puzzle.model.state_text(&case.state);
        // A value that starts with `-` would be taken for a flag, unless it follows `=`.
        let separator = if state.starts_with('-') { '=' } else { ' ' };
        let state = shlex::try_quote(&state);
        command +=
            &format!(" --state{separator}{} --limit {}", state.unwrap_or_default(), case.limit);
        if let Some(known) = &case.known {
            let moves = puzzle.model.moves_text(known);
            command += &format!(" --solution={}", shlex::try_quote(&moves).unwrap_or_default());
        }
        if memory != DEFAULT_MEMORY {
            command += &format!(" --memory {memory}");
        }
        command
    }

    fn write_failure(&self, f: &mut Formatter, failure: &Failure) -> fmt::Result {
        let Failure { faulty_rules, case, flaw, .. } = failure;
        let puzzle = self.examiner.puzzle;
        let settings = self.examiner.tuning.suffix();
        let name = self.examiner.book.name(*faulty_rules) + &settings;
        let moves = counted(case.limit, "move");
        let problem = match flaw {
            Flaw::Bound => format!("rules out a solution of {moves}, which this position has"),
            _ if self.examiner.guarantee(*faulty_rules) == Guarantee::AnyLength => {
                "misses a shortest solution, as it declares that it may".to_owned()
            }
            _ if self.is_declared_unsound(failure) => "is unsound, as it declares".to_owned(),
            _ => {
                format!("breaks its guarantee, {}", self.examiner.guarantee(*faulty_rules).name())
            }
        };
        writeln!(f, "\nCounterexample: `{name}` {problem}.\n")?;
        writeln!(f, "{}", textwrap::indent(&puzzle.cases.drawing(&case.state), "    "))?;
        let mut lines = vec![
            ("state".to_owned(), puzzle.model.state_text(&case.state)),
            ("limit".to_owned(), case.limit.to_string()),
        ];
        let mut add = |name: String, answer| lines.push((name, self.answer_text(case, answer)));
        match flaw {
            Flaw::Bound => {
                add("known solution".to_owned(), &case.known);
                add(name, &None);
            }
            Flaw::Answer { rules, found, reference, source } => {
                let source = match source {
                    ReferenceSource::ReferenceModel => "reference model".to_owned(),
                    ReferenceSource::KnownSolution => "known solution".to_owned(),
                    ReferenceSource::Rules(rules) => self.examiner.book.name(*rules),
                };
                add(source, reference);
                add(self.examiner.book.name(*rules) + &settings, found);
            }
        }
        lines.push(("repeat with".to_owned(), self.command(failure)));
        let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        lines.iter().try_for_each(|(name, value)| writeln!(f, "  {name:width$}  {value}"))
    }
}

impl Display for Audit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let book = self.examiner.book;
        writeln!(f, "== {} ==", self.title())?;
        let stages = self.stages.iter().filter(|stage| stage.counts.cases > 0).map(|stage| {
            let against = match stage.baseline {
                Baseline::ReferenceModel => "reference model",
                Baseline::Search(Reach::NoRule) => "no rule",
                Baseline::Search(Reach::CoreRules) => "core rules",
                Baseline::Search(Reach::SameAnswerRules) => "same-answer rules",
                Baseline::Search(Reach::NoSearch) => "known solution",
            };
            let counts = &stage.counts;
            let totals = [counts.cases, counts.unsolvable, counts.searches, counts.positions];
            [stage.cases, against]
                .map(str::to_owned)
                .into_iter()
                .chain(totals.map(number))
                .collect()
        });
        let header = ["Instances", "Held against", "Tried", "Unsolvable", "Searches", "Positions"];
        writeln!(f, "{}", plain_table(&header, 2, stages.collect()))?;

        let rules = self.scope().iter().map(|rule| {
            let RuleCounts { fired, cuts, tight } = self.totals(rule);
            let listed = &book.rules[rule];
            let words = [listed.name, listed.promise(book.goal).name(), self.verdict(rule).name()];
            words.map(str::to_owned).into_iter().chain([fired, cuts, tight].map(number)).collect()
        });
        let header = ["Rule", "Guarantee", "Verdict", "Fired in", "Cuts", "Tight bounds"];
        write!(f, "{}", plain_table(&header, 3, rules.collect()))?;
        self.failures.iter().try_for_each(|failure| self.write_failure(f, failure))
    }
}

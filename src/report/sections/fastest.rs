//! Says which rules to use: the set that `--plan fastest` chose, and its gain over `all` on the
//! instances that took no part in the choice.

use super::phrases::{names, with_range};
use super::puzzle::PuzzleAnalyses;
use crate::records::manifest::Choice;
use crate::report::analysis::Analysis;
use crate::report::document::{Finding, ReportTable, TableCell, field};
use crate::report::prose::code;
use crate::report::ratio::{Pairs, Ratio, RatioBound};
use crate::report::study::Solve;
use crate::wording::counted;

const ALL: &str = "all";

pub struct Fastest<'a> {
    analysis: &'a Analysis<'a>,
    choice: &'a Choice,
    /// The chosen set's gain over `all` in total time.
    gain: Option<Ratio>,
}

impl<'a> Fastest<'a> {
    pub fn of(puzzle: &PuzzleAnalyses<'a>) -> Option<Self> {
        let analysis = puzzle.fastest?;
        let family = analysis.family;
        let choice = family.plan.as_ref()?.choice()?;
        let gain = Pairs::new(family.solves(ALL), family.solves(&choice.set)).total_time_ratio();
        Some(Self { analysis, choice, gain })
    }

    fn is_wrong(&self) -> bool {
        self.analysis.family.solves(&self.choice.set).iter().any(Solve::is_false)
    }

    /// The chosen set if it surely beat `all` on the held-out instances, and else `all`.
    fn recommended_set(&self) -> &'a str {
        let wins = self.gain.is_some_and(|gain| !gain.is_too_quick && gain.is_surely_above(1.0));
        if wins && !self.is_wrong() { &self.choice.set } else { ALL }
    }

    fn rules_of(&self, set: &str) -> Vec<&'a str> {
        let rules = self.analysis.family.entry(set).map_or(&[][..], |entry| &entry.rules);
        rules.iter().map(String::as_str).collect()
    }

    /// A set as the flag that selects it. A name of the form `all-RULE` is also put in words.
    fn described(&self, set: &str) -> String {
        let flag = code(&format!("--rules {set}"));
        let rules = self.rules_of(set);
        let all = self.rules_of(ALL);
        let left_out = Vec::from_iter(all.iter().copied().filter(|rule| !rules.contains(rule)));
        if (1..rules.len()).contains(&left_out.len()) && rules.len() + left_out.len() == all.len() {
            format!("Every rule but {} ({flag})", names(&left_out))
        } else {
            flag
        }
    }

    pub fn recommendation(&self) -> Finding {
        let Choice { set, instances, sets_tried, .. } = self.choice;
        let all = code(ALL);
        let use_all = self.described(ALL);
        let tried = counted(*sets_tried, "set");
        let trials = format!("{tried} tried on {}", counted(*instances, "instance"));
        let leader = format!("of {trials}, {} led", code(set));
        let text = match self.gain {
            _ if self.is_wrong() => format!("No advice: {leader}, but it gave wrong answers."),
            None => {
                format!("No advice: {leader}, but later solves were cut off. Raise the limits.")
            }
            Some(gain) if gain.is_too_quick => {
                "No advice: these solves are too short to time. Choose on harder instances.".into()
            }
            Some(_) if set == ALL => format!("{use_all}. It was the quickest of {trials}."),
            Some(gain) if self.recommended_set() == set => format!(
                "{}. It is {} as fast as {all} in total time, on {} that took no part in choosing \
                 it from {tried}.",
                self.described(set),
                with_range(&gain),
                self.analysis.strata.describe(None)
            ),
            Some(gain) => format!(
                "{use_all}. No other set is surely quicker: {leader}, but on {} it is {} as fast \
                 as {all}.",
                counted(self.analysis.family.instances.len(), "other"),
                with_range(&gain)
            ),
        };
        Finding::new("Use", text)
    }

    /// The chosen set and `all`, the quicker one first.
    pub fn table(&self, slug: &str) -> ReportTable {
        let row = |set: &str, [gain, low, high]: [Option<f64>; 3]| {
            vec![
                field("config", "set", TableCell::name(set)),
                field("gain", "gain", TableCell::Number(gain)),
                field("low", "low", TableCell::Number(low)),
                field("high", "high", TableCell::Number(high)),
            ]
        };
        let mut rows = vec![row(ALL, [Some(1.0); 3])];
        if self.choice.set != ALL {
            // If the chosen set was cut off, its gain is overstated. If `all` was, it has no upper end.
            let gain =
                self.gain.filter(|gain| gain.bound != RatioBound::AtMost && !self.is_wrong());
            let value = gain.map(|gain| gain.value);
            let (low, high) = gain.and_then(|gain| gain.interval).unzip();
            let high = high.filter(|_| gain.is_some_and(|gain| gain.bound == RatioBound::Exact));
            let place = if value > Some(1.0) { 0 } else { 1 };
            rows.insert(place, row(&self.choice.set, [value, low, high]));
        }
        let caption = format!(
            "The gain over {} in total time, with its 95% interval, on {} that took no part in the \
             choice.",
            code(ALL),
            self.analysis.strata.describe(None)
        );
        ReportTable::new(format!("{slug}-fastest"), caption, rows)
    }

    /// Explains each rule, and says whether the recommended set has it.
    pub fn rules_table(&self, puzzle: &PuzzleAnalyses) -> ReportTable {
        let set = self.recommended_set();
        let used = self.rules_of(set);
        let unused = self.rules_of(ALL).into_iter().filter(|rule| !used.contains(rule));
        let mut rows = Vec::new();
        for rule in used.iter().copied().chain(unused) {
            let state = if used.contains(&rule) { "on" } else { "off" };
            rows.push(vec![
                field("rule", "rule", TableCell::name(rule)),
                field("use", "use", TableCell::Prose(state.into())),
                field("cuts", "what it does", TableCell::Prose(puzzle.explanation(rule))).detail(),
            ]);
        }
        let caption = format!("The rules that are on and off in {}.", code(set));
        ReportTable::new(format!("{}-fastest-rules", puzzle.slug), caption, rows)
    }
}

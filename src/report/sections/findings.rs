//! Sentences about a run as a whole: whether answers were wrong or solves were cut off, and how
//! much the main rule set gains over its baseline.

use std::path::Path;

use super::phrases::{first_few, in_nodes_and_time, name, with_range};
use super::rule_findings;
use crate::records::results::Verdict;
use crate::records::run_files::{RESULTS, TRIALS};
use crate::report::analysis::Analysis;
use crate::report::analysis::strata;
use crate::report::document::Finding;
use crate::report::numbers::{duration, percent, three_digits, times, whole};
use crate::report::prose::{code, listed};
use crate::report::ratio::{CLOCK_FLOOR_NS, Gain, Measure, Pairs, Ratio};
use crate::report::study::Solve;
use crate::report::totals::Totals;
use crate::sorting;
use crate::wording::counted;

/// The most sets that one finding names.
const SETS_NAMED: usize = 4;

struct SetTotals<'a> {
    set: &'a str,
    totals: Totals,
}

fn set_totals<'a>(analysis: &Analysis<'a>) -> Vec<SetTotals<'a>> {
    let sets = analysis.family.sets.iter();
    sets.map(|(set, solves)| SetTotals { set, totals: Totals::of(solves) }).collect()
}

/// The findings on crashes and cut-off solves, which a reader must see before any number.
pub fn warnings(analysis: &Analysis) -> Vec<Finding> {
    let sets = set_totals(analysis);
    crashes(&sets)
        .into_iter()
        .chain(Some(cut_off(analysis, &sets)).filter(Finding::is_warning))
        .collect()
}

/// The findings that the first screen leaves out.
pub fn others(analysis: &Analysis) -> Vec<Finding> {
    let sets = set_totals(analysis);
    let mut findings = Vec::from_iter(all_passed(analysis, &sets));
    findings.extend(Some(cut_off(analysis, &sets)).filter(|finding| !finding.is_warning()));
    findings.extend(by_totals(analysis));
    findings.extend(rule_findings::all(analysis));
    findings.extend(clock_floor(analysis));
    findings
}

/// Says that the answers passed their checks, unless there is an alarm.
fn all_passed(analysis: &Analysis, sets: &[SetTotals]) -> Option<Finding> {
    let wrong = || sets.iter().filter(|set| set.totals.wrong > set.totals.inexact);
    if wrong().any(|set| !analysis.is_unsound(set.set)) || !wrong_in_trials(analysis).is_empty() {
        return None;
    }
    let whose = if wrong().next().is_some() { " of a sound set" } else { "" };
    let has_inexact = sets.iter().any(|set| set.totals.inexact > 0);
    let exception = if has_inexact { ", but for its length" } else { "" };
    Some(Finding::new("Answers", format!("No answer{whose} failed a check{exception}.")))
}

fn wrong_in_trials<'a>(analysis: &Analysis<'a>) -> &'a [String] {
    let choice = analysis.family.plan.as_ref().and_then(|plan| plan.choice());
    choice.map_or(&[], |choice| &choice.wrong_sets)
}

/// The wrong answers of sets and programs that are meant to be right. `folder` is the subfolder with
/// the analysis's results, or empty.
pub fn alarms(analysis: &Analysis, folder: &str) -> Vec<Finding> {
    let family = analysis.family;
    let file = |name: &str| code(&Path::new(folder).join(name).display().to_string());
    let mut wrong = set_totals(analysis);
    wrong.retain(|set| set.totals.wrong > set.totals.inexact && !analysis.is_unsound(set.set));
    sorting::by_key(&mut wrong, |SetTotals { set, .. }| family.parsed_name(set).plus_signs);
    let mut texts = Vec::new();
    for SetTotals { set, totals } in wrong.iter().take(SETS_NAMED) {
        let cause = if family.is_program(set) {
            "the judge rejected its answers"
        } else if family.plan.is_some() {
            "a check FAILED"
        } else {
            "its answers failed a check"
        };
        let count = whole(totals.wrong - totals.inexact);
        let instances = counted(totals.instances, "instance");
        texts.push(format!("{} on {count} of {instances}: {cause}.", code(set)));
    }
    if wrong.len() > SETS_NAMED {
        texts.push(format!("{}.", counted(wrong.len() - SETS_NAMED, "more set")));
    }
    if let Some(last) = texts.last_mut() {
        *last += &format!(" See the rows of {} in {}.", name(analysis), file(RESULTS));
    }
    let in_trials = Vec::from_iter(wrong_in_trials(analysis).iter().map(|set| code(set)));
    if !in_trials.is_empty() {
        let sets = first_few(in_trials, SETS_NAMED);
        texts.push(format!("{sets}: a check FAILED. See {}.", file(TRIALS)));
    }
    texts.into_iter().map(Finding::wrong_answers).collect()
}

/// A phrase such as `3 of 900 solves, under a (2) and b (1)`, or `None` if the count is 0.
fn count_by_set(sets: &[SetTotals], count: fn(&Totals) -> usize) -> Option<String> {
    let mut affected: Vec<&SetTotals> = sets.iter().filter(|set| count(&set.totals) > 0).collect();
    if affected.is_empty() {
        return None;
    }
    sorting::descending(&mut affected, &|set| count(&set.totals) as f64);
    let mut sum = 0;
    let mut names = Vec::new();
    for SetTotals { set, totals } in affected {
        sum += count(totals);
        names.push(format!("{} ({})", code(set), whole(count(totals))));
    }
    Some(format!("{} of {}, under {}", whole(sum), solve_count(sets), first_few(names, SETS_NAMED)))
}

fn solve_count(sets: &[SetTotals]) -> String {
    counted(sets.iter().map(|set| set.totals.instances).sum::<usize>(), "solve")
}

fn crashes(sets: &[SetTotals]) -> Option<Finding> {
    let count = count_by_set(sets, |totals| totals.crashed)?;
    Some(Finding::warning(
        "Crashed",
        format!("{count}, counting any over a memory limit. Ratios treat these as cut off."),
    ))
}

fn cut_off(analysis: &Analysis, sets: &[SetTotals]) -> Finding {
    let Some(count) = count_by_set(sets, |totals| totals.cut_off) else {
        return Finding::new("Cut off", format!("0 of {}.", solve_count(sets)));
    };
    let solves = || analysis.family.sets.values().flatten();
    let limits = [
        (Verdict::NodeLimit, "the node limit"),
        (Verdict::TimeLimit, "the time limit"),
        (Verdict::MemoryLimit, &code("--memory")),
        (Verdict::WidthLimit, "the beam's width"),
    ];
    let reached =
        limits.iter().filter(|(verdict, _)| solves().any(|solve| solve.verdict == *verdict));
    let advice = match listed(reached.map(|(_, limit)| limit.to_string())) {
        limits if limits.is_empty() => String::new(),
        limits => format!("; raise {limits} for exact ones"),
    };
    Finding::warning("Cut off", format!("{count}. Their ratios are only bounds{advice}."))
}

/// The main set's gain over its baseline.
struct MainGain<'a> {
    baseline: &'a str,
    gain: Gain,
    /// A description of the instances that both sets ran.
    scope: String,
}

/// Returns `None` if the main set is the baseline, gave wrong answers, or has no ratio to show.
fn main_gain<'a>(analysis: &Analysis<'a>) -> Option<MainGain<'a>> {
    let Analysis { family, strata, main_set, .. } = analysis;
    let baseline = analysis.shapley.as_ref().map_or(analysis.none, |shapley| shapley.baseline);
    if *main_set == baseline || family.solves(main_set).iter().any(Solve::is_false) {
        return None;
    }
    let pairs = Pairs::new(family.solves(baseline), family.solves(main_set));
    let gain = pairs.gain();
    if gain.nodes.is_none() && gain.timed().is_none() {
        return None;
    }
    let scope = strata::describe(pairs.list.iter().map(|pair| strata.of(pair.numerator)));
    Some(MainGain { baseline, gain, scope })
}

/// A sentence on the main set's gain over standard move pruning, if the run measured that. Any
/// published solver has this pruning, so it is a fairer baseline than `none`.
fn over_standard(analysis: &Analysis, format_ratio: fn(&Ratio) -> String) -> Option<String> {
    let Analysis { family, main_set, .. } = analysis;
    let standard = family.standard_set(main_set).filter(|set| set != main_set)?;
    if family.solves(main_set).iter().any(Solve::is_false) {
        return None;
    }
    let gain = Pairs::new(family.solves(standard), family.solves(main_set)).gain();
    let gain = Some(in_nodes_and_time(&gain, format_ratio)).filter(|gain| !gain.is_empty())?;
    Some(format!(" Over standard move pruning ({}), it gains {gain}.", code(standard)))
}

/// Sums up the main set: its gain over the baselines if there are any, and else its totals.
pub fn in_sum(analysis: &Analysis) -> Finding {
    let family = analysis.family;
    let set = code(analysis.main_set);
    // Estimates of whole trees have intervals too long for a sentence. The tables give them.
    let format_ratio = if family.is_estimated { times } else { with_range };
    let mut text = String::new();
    if let Some(MainGain { baseline, gain, scope }) = main_gain(analysis) {
        let scope =
            if analysis.strata.tiers().len() > 1 { format!(", on {scope}") } else { String::new() };
        let gain = in_nodes_and_time(&gain, format_ratio);
        text = format!("{set} gains {gain} over {}{scope}.", code(baseline));
    } else if !family.is_estimated {
        text = format!("{set} {}.", describe_totals(family.solves(analysis.main_set)));
    }
    if !text.is_empty() {
        text.extend(over_standard(analysis, format_ratio));
    }
    if family.is_estimated {
        let typical = Measure::Nodes.geometric_mean(family.solves(analysis.main_set));
        let nodes = three_digits(typical.unwrap_or(1.0) - 1.0);
        text += &match text.is_empty() {
            true => format!("Under {set}, a typical tree has an estimated {nodes} nodes."),
            false => format!(" Its typical tree has an estimated {nodes} nodes."),
        };
    }
    Finding::new("In sum", text)
}

/// A phrase such as `answered 9 of 10 instances correctly, with 2.10 s of CPU time and 512 nodes`.
fn describe_totals(solves: &[Solve]) -> String {
    let totals = Totals::of(solves);
    let answered = solves.iter().filter(|solve| solve.is_valid_answer()).count();
    let mut text =
        format!("answered {} of {}", whole(answered), counted(totals.instances, "instance"));
    if totals.inexact == 0 {
        text += " correctly";
    }
    let mut costs = Vec::new();
    if let Some(time) = totals.measured_ns() {
        costs.push(format!("{} of CPU time", duration(time)));
    }
    if let Some(nodes) = totals.nodes {
        costs.push(counted(nodes as u64, "node"));
    }
    if !costs.is_empty() {
        text += &format!(", with {}", listed(costs));
    }
    text
}

/// The main set's gain as a ratio of totals instead of a geometric mean.
fn by_totals(analysis: &Analysis) -> Option<Finding> {
    let MainGain { baseline, gain, scope } = main_gain(analysis)?;
    let total = |ratio: Ratio| Some(Ratio { value: ratio.total?, ..ratio });
    let gain = Gain { nodes: gain.nodes.and_then(total), time: gain.time.and_then(total) };
    let gain = in_nodes_and_time(&gain, times);
    if gain.is_empty() {
        return None;
    }
    let text = format!(
        "{} gains {gain} over {}, on {scope}. The hardest instances rule the totals.",
        code(analysis.main_set),
        code(baseline)
    );
    Some(Finding::new("By totals", text))
}

/// Explains why ratios of times are missing, if many solves are too short to time.
fn clock_floor(analysis: &Analysis) -> Option<Finding> {
    let set = analysis.main_set;
    let solves = analysis.family.solves(analysis.main_set);
    let is_quick = |solve: &&_| Measure::Time.of(solve).is_some_and(|time| time < CLOCK_FLOOR_NS);
    let share = solves.iter().filter(is_quick).count() as f64 / solves.len() as f64;
    let text = format!(
        "{} of the solves of {} take under {} µs, and reading the clock takes about 1 µs of that. \
         Such times also depend on the solve before, so no ratio of times that rests on them is shown.",
        percent(share),
        code(set),
        CLOCK_FLOOR_NS / 1e3,
    );
    (share >= 0.2 && analysis.family.sets.len() > 1).then(|| Finding::new("Clock floor", text))
}

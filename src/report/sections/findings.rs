//! What a run shows, in sentences: first what limits the numbers, then the numbers.

use super::phrases::{first_few, in_both, with_range};
use super::rule_findings;
use crate::report::analysis::Analysis;
use crate::report::analysis::strata::Tier;
use crate::report::document::Finding;
use crate::report::numbers::{duration, percent, times, whole};
use crate::report::prose::code;
use crate::report::ratio::{CLOCK_FLOOR_NS, Cost, Gain, Pairs, Ratio};
use crate::report::study::Totals;
use crate::wording::counted;

const SETS_NAMED: usize = 4;

pub fn all(analysis: &Analysis) -> Vec<Finding> {
    let totals: Vec<(&str, Totals)> =
        analysis.family.sets.iter().map(|(set, solves)| (&**set, Totals::of(solves))).collect();
    let mut findings = wrong_answers(analysis, &totals);
    findings.extend(crashes(&totals));
    findings.push(cut_off(&totals));
    findings.push(together(analysis));
    findings.extend(rule_findings::all(analysis));
    findings.extend(clock_floor(analysis));
    findings
}

fn wrong_answers(analysis: &Analysis, totals: &[(&str, Totals)]) -> Vec<Finding> {
    let mut wrong: Vec<_> = totals.iter().filter(|(_, totals)| totals.wrong > 0).collect();
    if wrong.is_empty() {
        return vec![Finding::new("Answers", "No answer failed a check.".into())];
    }
    // A failed check matters more than the expected mistakes, of which there may be thousands.
    wrong.sort_by_cached_key(|(set, _)| (analysis.is_unsound(set), set.matches('+').count()));
    let finding = |(set, totals): &&(&str, Totals)| {
        let cause = match analysis.plan {
            _ if analysis.is_unsound(set) => "it has a rule declared unsound",
            _ if analysis.family.is_program(set) => "the judge rejected its answers",
            Some(_) => "a check FAILED",
            None => "its answers failed a check",
        };
        let (wrong, instances) = (whole(totals.wrong), counted(totals.instances, "instance"));
        Finding::warning("Wrong", format!("{} on {wrong} of {instances}: {cause}.", code(set)))
    };
    let mut findings: Vec<Finding> = wrong.iter().take(SETS_NAMED).map(finding).collect();
    if wrong.len() > SETS_NAMED {
        let more = counted(wrong.len() - SETS_NAMED, "more set");
        findings.push(Finding::warning("Wrong", format!("{more}; see {}.", code("summary.csv"))));
    }
    findings
}

/// `3 of 900 solves, in a (2) and b (1)`, unless there are none.
fn count_by_set(totals: &[(&str, Totals)], count: fn(&Totals) -> usize) -> Option<String> {
    let mut sets: Vec<_> = totals.iter().map(|(set, totals)| (set, count(totals))).collect();
    sets.retain(|&(_, count)| count > 0);
    sets.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (sum, solves) = (sets.iter().map(|set| set.1).sum::<usize>(), solve_count(totals));
    let named = sets.iter().map(|(set, count)| format!("{} ({})", code(set), whole(*count)));
    let named = first_few(named.collect(), SETS_NAMED);
    (sum > 0).then(|| format!("{} of {solves}, under {named}", whole(sum)))
}

fn solve_count(totals: &[(&str, Totals)]) -> String {
    counted(totals.iter().map(|(_, totals)| totals.instances).sum::<usize>(), "solve")
}

fn crashes(totals: &[(&str, Totals)]) -> Option<Finding> {
    let count = count_by_set(totals, |totals| totals.crashed)?;
    Some(Finding::warning("Crashed", format!("{count}. Ratios treat these as cut off.")))
}

fn cut_off(totals: &[(&str, Totals)]) -> Finding {
    match count_by_set(totals, |totals| totals.cut_off) {
        None => Finding::new("Cut off", format!("0 of {}.", solve_count(totals))),
        Some(count) => Finding::warning(
            "Cut off",
            format!(
                "{count}. Their ratios are only bounds; raise the node or time limit for exact ones."
            ),
        ),
    }
}

/// The main set against `none`, or on its own.
fn together(analysis: &Analysis) -> Finding {
    let Analysis { family, strata, .. } = analysis;
    let (set, solves) = (analysis.main_set(), family.solves(analysis.main_set()));
    let pairs = Pairs::new(family.solves("none"), solves);
    let gain = if set == "none" { Gain::default() } else { pairs.gain() };
    let totals = Totals::of(solves);
    let Some(time) = gain.time.filter(|_| totals.wrong == 0) else {
        let right = solves.iter().filter(|solve| solve.verdict.is_answer() && !solve.wrong).count();
        let time = (totals.cpu_ns > 0.0)
            .then(|| format!(", with {} of CPU time", duration(totals.cpu_ns)));
        let nodes = totals.nodes.map(|nodes| format!(" and {}", counted(nodes, "node")));
        let text = format!(
            "{} answered {} of {} correctly{}{}.",
            code(set),
            whole(right),
            counted(totals.instances, "instance"),
            time.unwrap_or_default(),
            nodes.unwrap_or_default()
        );
        return Finding::new("In sum", text);
    };
    let mut text =
        format!("{} gains {} over {}", code(set), in_both(&gain, with_range), code("none"));
    if strata.tiers().len() > 1 {
        text += &format!(", on {}", strata.describe(Some(Tier::Main)));
    }
    let by_totals = |ratio: Ratio| Some(Ratio { value: ratio.total?, ..ratio });
    let by_totals = Gain { nodes: gain.nodes.and_then(by_totals), time: by_totals(time) };
    text += &format!(
        ". By totals, which the hardest instances rule, it gains {}.",
        in_both(&by_totals, times)
    );
    Finding::new("In sum", text)
}

fn clock_floor(analysis: &Analysis) -> Option<Finding> {
    let (set, solves) = (analysis.main_set(), analysis.family.solves(analysis.main_set()));
    let is_quick = |solve: &&_| Cost::Time.of(solve).is_some_and(|time| time < CLOCK_FLOOR_NS);
    let share = solves.iter().filter(is_quick).count() as f64 / solves.len() as f64;
    let text = format!(
        "{} of the solves of {} take under {} µs, and reading the clock takes about 1 µs of that. \
         Such times also depend on the solve before, so judge these instances by their nodes.",
        percent(share),
        code(set),
        CLOCK_FLOOR_NS / 1e3,
    );
    (share >= 0.2 && analysis.family.sets.len() > 1).then(|| Finding::new("Clock floor", text))
}

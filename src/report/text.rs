//! The report for the terminal: coverage and wrong answers first, then the ratios.

use indicatif::HumanCount;

use super::numbers::{self, duration, three_digits};
use super::ratio::{Bound, Comparison, Ratio};
use super::study::{Family, Set, Solve, Study, Totals};
use crate::format::manifest::Manifest;
use crate::terminal::{counted, plain_table};

/// A factorial plan has thousands of sets, which belong in the summary file.
const SETS_SHOWN: usize = 24;
/// Repeats of a solve that takes at least this long should agree within this factor.
const NOISE: (f64, f32) = (1e6, 1.25);

pub fn render(study: &Study, manifest: Option<&Manifest>) -> String {
    let mut text = String::new();
    if let Some(manifest) = manifest.filter(|manifest| study.rows < manifest.solves) {
        text += &format!(
            "Unfinished: {} of {}.\n\n",
            HumanCount(study.rows),
            counted(manifest.solves, "solve")
        );
    }
    for family in &study.families {
        let is_unsound = |set: &Set| {
            let plans = manifest.iter().flat_map(|manifest| &manifest.puzzles);
            let own =
                plans.filter(|plan| plan.puzzle == family.puzzle && plan.metric == family.metric);
            own.flat_map(|plan| &plan.sets).any(|entry| entry.name == set.name && !entry.sound)
        };
        let rules = rule_names(family);
        text += &format!(
            "{}{}\n{}\n",
            heading(family),
            wrong_answers(family, is_unsound),
            set_table(family, &rules)
        );
        if !rules.is_empty() {
            text += &format!("{}\n", rule_table(family, &rules));
        }
    }
    text += "Ratios are paired geometric means, ± a 95% bootstrap interval; above 1 the rules help.\n\
             ≥ and ≤ mark ratios with cut-off solves; where both sides have some, there is no ratio.\n";
    text + &table_set_up(manifest) + &noise_warning(study)
}

fn heading(family: &Family) -> String {
    let depths = || family.instances.iter().filter_map(|level| level.depth);
    let depths = match (depths().min(), depths().max()) {
        (Some(low), Some(high)) if low < high => format!(" of depths {low} to {high}"),
        (Some(depth), _) => format!(" of depth {depth}"),
        _ => String::new(),
    };
    let solves = || family.sets.iter().flat_map(|set| &set.solves);
    format!(
        "{}, goal {}: {}{depths}, {}; {} of {} cut off\n",
        format!("{} {}", family.puzzle, family.metric).trim_end(),
        family.goal,
        counted(family.instances.len(), "instance"),
        counted(family.sets.len(), "rule set"),
        HumanCount(solves().filter(|solve| solve.verdict.is_cut_off()).count() as u64),
        counted(solves().count(), "solve"),
    )
}

fn wrong_answers(family: &Family, is_unsound: impl Fn(&Set) -> bool) -> String {
    let line = |set: &Set| {
        let Totals { wrong, instances, .. } = Totals::of(&set.solves);
        let verdict =
            if is_unsound(set) { "it has a rule declared unsound" } else { "a check FAILED" };
        (wrong > 0).then(|| {
            format!(
                "WRONG: {} on {wrong} of {}: {verdict}\n",
                set.name,
                counted(instances, "instance")
            )
        })
    };
    let lines: Vec<String> = family.sets.iter().filter_map(line).collect();
    match lines.len() {
        0 => "No wrong answers.\n".to_owned(),
        count if count > SETS_SHOWN => {
            format!("{}WRONG: {} more sets\n", lines[..SETS_SHOWN].concat(), count - SETS_SHOWN)
        }
        _ => lines.concat(),
    }
}

/// The rules whose worth the sets show: alone beside `none`, or removed beside `all`.
fn rule_names(family: &Family) -> Vec<&str> {
    let is_name =
        |name: &&str| !name.contains(['+', '-']) && !["none", "all", "classic"].contains(name);
    let names = || family.sets.iter().map(|set| set.name.as_str());
    let alone = names().filter(|_| family.set("none").is_some());
    let removed = names()
        .filter_map(|name| name.strip_prefix("all-"))
        .filter(|_| family.set("all").is_some());
    let mut rules = Vec::new();
    for name in alone.chain(removed).filter(is_name) {
        if !rules.contains(&name) {
            rules.push(name);
        }
    }
    rules
}

fn set_table(family: &Family, rules: &[&str]) -> String {
    let baseline = family.set("none").map_or(&[][..], |set| &set.solves);
    // A plan of a few sets is shown whole; in a larger one, the rule table covers most.
    let in_rule_table =
        |set: &Set| rules.contains(&set.name.strip_prefix("all-").unwrap_or(&set.name));
    let mut sets: Vec<&Set> =
        family.sets.iter().filter(|set| family.sets.len() <= 8 || !in_rule_table(set)).collect();
    let omitted = if sets.len() > SETS_SHOWN { sets.len() } else { 0 };
    sets.retain(|set| omitted == 0 || !set.name.contains('+'));
    let row = |set: &&Set| {
        let (totals, gain) = (Totals::of(&set.solves), Comparison::new(baseline, &set.solves));
        let nodes = totals.nodes.filter(|&nodes| nodes > 0);
        vec![
            set.name.clone(),
            HumanCount(totals.instances as u64).to_string(),
            totals.cut_off.to_string(),
            totals.nodes.map_or("-".to_owned(), |nodes| HumanCount(nodes).to_string()),
            duration(totals.cpu_ns),
            nodes.map_or("-".to_owned(), |nodes| three_digits(totals.cpu_ns / nodes as f64)),
            numbers::ratio(gain.nodes.as_ref()),
            numbers::ratio(gain.time.as_ref()),
        ]
    };
    let header =
        ["set", "instances", "cut off", "nodes", "CPU time", "ns/node", "fewer nodes", "less time"];
    let table = plain_table(&header, 1, sets.iter().map(row).collect());
    if omitted > 0 {
        format!("{table} ({} more sets are in summary.csv)\n", omitted - sets.len())
    } else {
        table
    }
}

fn rule_table(family: &Family, rules: &[&str]) -> String {
    let solves = |name: &str| family.set(name).map_or(&[][..], |set| &set.solves);
    // Instances too deep for `none` show best what a rule adds to the others.
    let ran_none = |solve: &&Solve| {
        solves("none").binary_search_by_key(&solve.instance, |other| other.instance).is_ok()
    };
    let deep: Vec<Solve> = solves("all").iter().filter(|solve| !ran_none(solve)).copied().collect();
    let only_deep = !deep.is_empty() && deep.len() < solves("all").len();
    let all = if only_deep { &deep } else { solves("all") };
    let row = |&rule: &&str| {
        let alone = Comparison::new(solves("none"), solves(rule));
        let removed = Comparison::new(solves(&format!("all-{rule}")), all);
        let remark = if solves(rule).iter().any(|solve| solve.wrong) {
            "wrong answers"
        } else {
            remark(&removed)
        };
        let ratios = [alone.nodes, alone.time, removed.nodes, removed.time]
            .map(|ratio| numbers::ratio(ratio.as_ref()));
        [&[rule.to_owned()], &ratios[..], &[remark.to_owned()]].concat()
    };
    let header = ["rule", "alone: nodes", "time", "within all: nodes", "time", ""];
    let scope = if only_deep {
        format!(", on the {} too deep for none", counted(deep.len(), "instance"))
    } else {
        String::new()
    };
    let table = plain_table(&header, 1, rules.iter().map(row).collect());
    format!("{table} alone: none over the rule. within all: all without it over all{scope}.\n")
}

fn remark(removed: &Comparison) -> &'static str {
    let exact = |ratio: &Option<Ratio>| {
        ratio.as_ref().filter(|ratio| ratio.bound == Bound::Exact).and_then(Ratio::interval)
    };
    match (exact(&removed.nodes), exact(&removed.time)) {
        (Some((_, ..1.005)), _) => "adds nothing here",
        (_, Some((_, ..0.97))) => "does not pay here",
        _ => "",
    }
}

fn table_set_up(manifest: Option<&Manifest>) -> String {
    let tables = manifest.map_or(&[][..], |manifest| &manifest.tables);
    if tables.is_empty() {
        return String::new();
    }
    let bytes = bytesize::ByteSize(tables.iter().map(|table| table.bytes).sum());
    let time = duration(1e9 * tables.iter().map(|table| table.seconds).sum::<f64>());
    format!("Setting up {bytes} of tables took {time}, which no solve is charged for.\n")
}

fn noise_warning(study: &Study) -> String {
    let solves = study.families.iter().flat_map(|family| &family.sets).flat_map(|set| &set.solves);
    let long = solves.filter(|solve| solve.cpu_ns >= NOISE.0);
    let (count, noisy) = long.fold((0, 0), |(count, noisy), solve| {
        (count + 1, noisy + usize::from(solve.spread > NOISE.1))
    });
    if noisy * 5 <= count {
        return String::new();
    }
    format!(
        "Warning: the repeats of {noisy} of {} differ by over a quarter. \
         Close other programs, lower --threads or raise --repeats.\n",
        counted(count, "longer solve")
    )
}

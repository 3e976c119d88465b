//! Sentences about single rules: which one matters most, which ones cost more time than they save,
//! which ones other rules make up for, and which ones cut nothing.

use super::phrases::{in_nodes_and_time, names, with_range};
use crate::report::analysis::Analysis;
use crate::report::analysis::strata::Tier;
use crate::report::analysis::worth::{EffectKind, Standing, Worth, ranked};
use crate::report::document::Finding;
use crate::report::numbers::{percent, three_digits, times};
use crate::report::prose::{code, listed};
use crate::report::ratio::Gain;

/// Two rules are said to overlap if their joint gain is less than this fraction of the product of
/// their separate gains.
const OVERLAP: f64 = 0.9;

pub fn all(analysis: &Analysis) -> Vec<Finding> {
    let findings = [
        ("Costliest removal", leader(analysis, EffectKind::Removed)),
        ("Greatest gain alone", leader(analysis, EffectKind::Alone)),
        ("Largest share", largest_share(analysis)),
        ("Does not pay", does_not_pay(analysis)),
        ("Covered", covered(analysis)),
        ("Idle here", idle(analysis)),
    ];
    findings.into_iter().filter_map(|(label, text)| Some(Finding::new(label, text?))).collect()
}

/// Describes the instances on which rules were removed from `all`.
fn removal_scope(analysis: &Analysis) -> String {
    analysis.strata.describe(Some(analysis.strata.last_tier()))
}

/// Names the rule with the highest ratio in nodes. It adds the leader in time if that is another
/// rule, and the leader on the deepest instances.
fn leader(analysis: &Analysis, kind: EffectKind) -> Option<String> {
    let by_nodes = ranked(&analysis.rules, kind, |gain| gain.nodes);
    let best = *by_nodes.first()?;
    if !best.saves_nodes() {
        return None;
    }
    let rule = code(best.rule);
    let gain = in_nodes_and_time(&best.gain, with_range);
    let mut text = match kind {
        EffectKind::Alone => format!("{rule} gains {gain}."),
        EffectKind::Removed => {
            let scope = removal_scope(analysis);
            format!("Taking {rule} from {} costs {gain}, on {scope}.", code(best.with))
        }
    };
    if let Some(quickest) = ranked(&analysis.rules, kind, Gain::timed).first()
        && let Some(time) = quickest.gain.time
        && let Some(time_of_best) = best.gain.time
        && time.is_surely_above(time_of_best.value.max(1.0))
    {
        text += &format!(" In time, {} leads, with {}.", code(quickest.rule), with_range(&time));
    }
    let mut deep = best;
    for effect in by_nodes {
        if effect.deepest_gain.node_factor() > deep.deepest_gain.node_factor() {
            deep = effect;
        }
    }
    if deep.deepest_gain.node_factor() != deep.gain.node_factor() && analysis.rules.len() > 1 {
        let depth = deep.deepest.name();
        let gain = in_nodes_and_time(&deep.deepest_gain, times);
        text += &format!(" At {depth}, {} leads in nodes, with {gain}.", code(deep.rule));
    }
    Some(text)
}

fn largest_share(analysis: &Analysis) -> Option<String> {
    let shapley = analysis.shapley.as_ref()?;
    let shares = (0..shapley.factors.len())
        .filter_map(|rule| Some((shapley.rules[rule], shapley.share(rule, |gain| gain.nodes)?)));
    let (rule, share) = shares.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    let mut text =
        format!("{} has a Shapley share of {} of the gain in nodes.", code(rule), percent(share));
    if let Some(pair) = shapley.pairs().first()
        && pair.factor < OVERLAP
    {
        text += &format!(
            " {} and {} overlap most: together they gain {} times the product of their gains.",
            code(pair.first),
            code(pair.second),
            three_digits(pair.factor)
        );
    }
    Some(text)
}

/// The rules that cost more time than they save, each with its ratios.
fn costly_rules(analysis: &Analysis, kind: EffectKind) -> Vec<String> {
    let mut rules = Vec::new();
    for worth in &analysis.rules {
        let Some(effect) = worth.effect(kind) else { continue };
        if worth.is_wrong() || effect.standing() != Standing::CostsTime {
            continue;
        }
        let ratios = if effect.gain.timed().is_some() {
            in_nodes_and_time(&effect.gain, times)
        } else {
            let gain = in_nodes_and_time(&effect.deepest_gain, times);
            format!("{gain}, at {}", effect.deepest.name())
        };
        rules.push(format!("{} ({ratios})", code(worth.rule)));
    }
    rules
}

fn does_not_pay(analysis: &Analysis) -> Option<String> {
    let mut sentences = Vec::new();
    let within_all = costly_rules(analysis, EffectKind::Removed);
    if !within_all.is_empty() {
        let scope = removal_scope(analysis);
        let all = code(analysis.all);
        sentences.push(format!("On {scope}, {all} is quicker without {}.", listed(within_all)));
    }
    let alone = costly_rules(analysis, EffectKind::Alone);
    if !alone.is_empty() {
        sentences.push(format!("Alone, slower than {}: {}.", code(analysis.none), listed(alone)));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The rule that does this one's work when it is removed. That is the rule that it overlaps most
/// with, or if overlaps are not known, a rule that takes over at least half of its cuts.
fn replacement<'a>(analysis: &'a Analysis, worth: &Worth) -> Option<&'a str> {
    if let Some(shapley) = &analysis.shapley
        && !shapley.overlaps.is_empty()
    {
        let mut pairs = shapley.pairs().into_iter().filter(|pair| pair.factor < OVERLAP);
        let pair = pairs.find(|pair| pair.first == worth.rule || pair.second == worth.rule)?;
        return Some(if pair.first == worth.rule { pair.second } else { pair.first });
    }
    let Analysis { family, cuts, .. } = analysis;
    let tier = analysis.strata.last_tier();
    let removal = worth.removed.as_ref()?;
    let lost_cuts = removal.cuts.filter(|&count| count > 0)?;
    let increases = cuts.in_set(family, removal.set, tier)?.into_iter().map(|(rule, count)| {
        let before = cuts.of(family, analysis.all, rule, tier).unwrap_or(0);
        (count.saturating_sub(before), rule)
    });
    let (increase, rule) = increases.max()?;
    (increase >= lost_cuts.div_ceil(2)).then_some(rule)
}

fn covered(analysis: &Analysis) -> Option<String> {
    let mut rules = Vec::new();
    for worth in &analysis.rules {
        if worth.is_wrong() || !worth.is_covered() {
            continue;
        }
        let mut remarks = Vec::new();
        if let Some(alone) = &worth.alone
            && alone.saves_nodes()
            && let Some(nodes) = &alone.gain.nodes
        {
            remarks.push(format!("{} alone", times(nodes)));
        }
        if let Some(other) = replacement(analysis, worth) {
            remarks.push(format!("{} takes over", code(other)));
        }
        if worth.standing() == Standing::Pays {
            remarks.push("it still saves time".to_owned());
        }
        let mut text = code(worth.rule);
        if !remarks.is_empty() {
            text += &format!(" ({})", remarks.join("; "));
        }
        rules.push(text);
    }
    if rules.is_empty() {
        return None;
    }
    let choice = if rules.len() > 1 { "any one of " } else { "" };
    Some(format!(
        "On {}, {} needs at most 2% more nodes without {choice}{}.",
        removal_scope(analysis),
        code(analysis.all),
        listed(rules)
    ))
}

fn idle(analysis: &Analysis) -> Option<String> {
    let mut always_idle = Vec::new();
    let mut idle_alone = Vec::new();
    for worth in &analysis.rules {
        if worth.standing() == Standing::Idle {
            always_idle.push(worth.rule);
        } else if worth.alone.as_ref().is_some_and(|alone| alone.standing() == Standing::Idle) {
            idle_alone.push(worth.rule);
        }
    }
    let mut sentences = Vec::new();
    if !always_idle.is_empty() {
        let rules = names(&always_idle);
        let scope = analysis.strata.describe(None);
        sentences.push(format!("{rules} cut nothing on {scope}. Deeper ones may need them."));
    }
    if !idle_alone.is_empty() {
        let rules = names(&idle_alone);
        let scope = analysis.strata.describe(Some(Tier::Main));
        sentences.push(format!(
            "Alone, {rules} cut nothing on {scope}; only a removal from {} shows their worth.",
            code(analysis.all)
        ));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

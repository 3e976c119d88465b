//! Shows the rankings of a puzzle's rules: as a chart, as files, and in sentences on the best rules,
//! on ties, and on where estimates and real searches disagree.

use indexmap::IndexSet;

use super::phrases::{first_few, names};
use super::puzzle::PuzzleAnalyses;
use crate::report::analysis::ranking::{Basis, Ranking};
use crate::report::document::{Block, Chart, ChartRow, Finding, ReportTable, TableCell, field};
use crate::report::numbers::times;
use crate::report::plot::{Figure, bars};
use crate::report::prose::{code, listed, plain};
use crate::report::ratio::{Gain, Ratio, RatioBound};

/// Sentences do not name a rule with a smaller factor than this.
const NOTABLE: f64 = 1.05;
/// Sentences name the ties between neighbors among this many best rules.
const TOP_RANKS: usize = 5;

pub fn measure_name(basis: Basis) -> &'static str {
    match basis {
        Basis::Shapley => "Shapley factor",
        Basis::Alone => "Gain alone",
        Basis::Removed => "Loss when removed",
    }
}

/// A column's title, such as `estimated, 15 moves`.
pub fn column_title(ranking: &Ranking) -> String {
    let kind = if ranking.is_estimated() { "estimated" } else { "searched" };
    format!("{kind}, {}", ranking.span)
}

fn definition(ranking: &Ranking) -> String {
    let source = ranking.source;
    match ranking.basis {
        Basis::Shapley => {
            "Each rule's Shapley factor in nodes: its gain, averaged over the orders \
            of switching the rules on"
                .into()
        }
        Basis::Alone => format!("Each rule's gain in nodes, alone against {}", code(source.none)),
        Basis::Removed => {
            format!("The loss in nodes when one rule is taken from {}", code(source.all))
        }
    }
}

/// Says on which instances a ranking was measured, and how.
fn origin(ranking: &Ranking) -> String {
    let mut text = if ranking.is_estimated() {
        format!("estimated (≈) from samples of the whole search trees of {}", ranking.scope)
    } else {
        format!("from real searches of {}", ranking.scope)
    };
    if let Some(shapley) = &ranking.source.shapley
        && ranking.basis == Basis::Shapley
        && shapley.baseline != ranking.source.none
    {
        text += &format!(", with {} kept on", code(shapley.baseline));
    }
    text
}

/// Whether the second ranking has instances that the first lacks. Those are shortened ones.
fn is_shallower(searched: &Ranking, estimated: &Ranking) -> bool {
    searched.source.family.ids.iter().any(|id| !estimated.source.family.ids.contains(id))
}

/// The rules of all the puzzle's rankings, in the order of the first that has each.
pub fn ranked_rules<'a>(puzzle: &PuzzleAnalyses<'a>) -> IndexSet<&'a str> {
    puzzle.rankings().flat_map(|ranking| &ranking.ranks).map(|rank| rank.rule).collect()
}

/// The chart of the first screen, with a column of bars for each ranking.
pub fn chart(puzzle: &PuzzleAnalyses) -> Option<Chart> {
    let first = puzzle.ranking.as_ref()?;
    let mut caption = format!("{}, {}.", definition(first), origin(first));
    if let Some(second) = &puzzle.second_ranking {
        caption += &format!(" The second column is {}", origin(second));
        if is_shallower(second, first) {
            caption += ", shortened so that every set can be searched";
        }
        caption += ".";
        if second.ranks.len() > first.ranks.len() {
            caption += " A dash marks a rule that cannot be estimated.";
        }
    }
    let mut rows = Vec::new();
    for rule in ranked_rules(puzzle) {
        rows.push(ChartRow {
            rule: rule.to_owned(),
            explanation: puzzle.explanation(rule),
            factors: puzzle.rankings().map(|ranking| ranking.factor_of(rule)).collect(),
        });
    }
    Some(Chart { caption, columns: puzzle.rankings().map(column_title).collect(), rows })
}

pub fn figure(puzzle: &PuzzleAnalyses, ranking: &Ranking, name: String) -> Figure {
    let mut rows = Vec::new();
    let mut notes = Vec::new();
    for rank in &ranking.ranks {
        let gain = Gain { nodes: Some(rank.factor), time: None };
        rows.push(bars::BarRow { name: rank.rule, gain: Ok(gain) });
        notes.push(plain(&puzzle.explanation(rank.rule)));
    }
    let title = format!("{}: what each rule is worth", puzzle.name);
    let subtitle = format!("{} in nodes ({})", measure_name(ranking.basis), column_title(ranking));
    let panel = bars::panel_with_notes(&title, &subtitle, &rows, &notes);
    Figure { name, caption: "Lines are 95% intervals.".into(), panels: vec![panel] }
}

fn table(ranking: &Ranking, name: String) -> ReportTable {
    let mut rows = Vec::new();
    for rank in &ranking.ranks {
        let Ratio { value, interval, bound, .. } = rank.factor;
        let (low, high) = interval.unzip();
        let kind = if bound == RatioBound::Exact { "measured" } else { bound.name() };
        rows.push(vec![
            field("rule", "rule", TableCell::name(rank.rule)),
            field("factor", "factor", TableCell::Number(Some(value))),
            field("low", "low", TableCell::Number(low)),
            field("high", "high", TableCell::Number(high)),
            field("basis", "by", TableCell::Prose(ranking.basis.key().into())),
            field("kind", "kind", TableCell::Prose(kind.into())),
        ]);
    }
    ReportTable::new(name, format!("{}, {}.", definition(ranking), origin(ranking)), rows)
}

fn ties_table(ranking: &Ranking, name: String) -> Option<ReportTable> {
    let mut rows = Vec::new();
    for (place, upper) in ranking.ranks.iter().enumerate() {
        for lower in &ranking.ranks[place + 1..] {
            if let Some(lead) = upper.lead_over(lower).filter(Ratio::may_be_one) {
                rows.push(vec![
                    field("rule", "rule", TableCell::name(upper.rule)),
                    field("other_rule", "tied with", TableCell::name(lower.rule)),
                    field("lead", "its factor over the other's", TableCell::Ratio(Some(lead))),
                ]);
            }
        }
    }
    let caption = "Every pair of tied rules. Two rules are tied if the 95% interval of the ratio of \
        their factors, taken on the same instances, includes 1.";
    (!rows.is_empty()).then(|| ReportTable::new(name, caption.into(), rows))
}

/// The plots and tables of the rankings, which are also written as files.
pub fn details(puzzle: &PuzzleAnalyses) -> Vec<Block> {
    let mut figures = Vec::new();
    let mut tables = Vec::new();
    let searched = puzzle.searched_follow_up.and_then(|source| Ranking::by(source, Basis::Shapley));
    for (ranking, prefix) in puzzle.ranking.iter().chain(&searched).zip(["", "searched-"]) {
        let name = |topic: &str| format!("{}-{prefix}{topic}", puzzle.slug);
        figures.push(Block::Figure(figure(puzzle, ranking, name("ranking"))));
        tables.push(Block::Table(table(ranking, name("ranking"))));
        tables.extend(ties_table(ranking, name("ties")).map(Block::Table));
    }
    [figures, tables].concat()
}

/// Names up to three of the best rules, and the ties between neighbors near the top.
pub fn leaders(ranking: &Ranking) -> Option<Finding> {
    let notable = ranking.ranks.partition_point(|rank| rank.factor.value > NOTABLE);
    if notable == 0 {
        return None;
    }
    let mut leaders = Vec::new();
    for rank in &ranking.ranks[..notable.min(3)] {
        leaders.push(format!("{} ({})", code(rank.rule), times(&rank.factor)));
    }
    let mut text = listed(leaders) + ".";
    let mut ties = Vec::new();
    for pair in ranking.ranks[..notable.min(TOP_RANKS)].windows(2) {
        if pair[0].is_tied_with(&pair[1]) {
            ties.push(names(&[pair[0].rule, pair[1].rule]));
        }
    }
    if let Some((first, others)) = ties.split_first() {
        text += &format!(" {first} are tied");
        others.iter().for_each(|pair| text += &format!("; so are {pair}"));
        text += ".";
    }
    let label = match ranking.basis {
        Basis::Shapley => return Some(Finding::new("Worth most", text)),
        Basis::Alone => "Best alone",
        Basis::Removed => "Missed most",
    };
    let advice = code("--plan shapley --estimate");
    text += &format!(
        " This measure misjudges rules that cover each other; {advice} ranks them fairly."
    );
    Some(Finding::new(label, text))
}

/// The rule whose two factors lie furthest apart, among those whose intervals do not meet.
fn widest_gap<'a>(estimated: &Ranking<'a>, searched: &Ranking) -> Option<(&'a str, Ratio, Ratio)> {
    let mut widest = None;
    let mut widest_log = NOTABLE.ln();
    for rank in &estimated.ranks {
        let Some(other) = searched.factor_of(rank.rule) else { continue };
        let (low, high) = rank.factor.interval_or_value();
        let (other_low, other_high) = other.interval_or_value();
        let log = (rank.factor.value / other.value).ln().abs();
        if (low > other_high || high < other_low) && log > widest_log {
            widest = Some((rank.rule, rank.factor, other));
            widest_log = log;
        }
    }
    widest
}

/// Says where the ranking by real searches differs from the estimated one, and why.
pub fn disagreement(puzzle: &PuzzleAnalyses) -> Option<Finding> {
    let estimated = puzzle.ranking.as_ref()?;
    let searched = puzzle.second_ranking.as_ref()?;
    let leader = searched.ranks[0].rule;
    let has_same_leader = estimated.ranks[0].rule == leader;
    let also = if has_same_leader { "also " } else { "" };
    let mut text = format!("They {also}put {} first", code(leader));
    let gap = widest_gap(estimated, searched);
    text += &match gap {
        Some((rule, estimate, measured)) => format!(
            ", and differ most from the estimates on {}: {} against {}.",
            code(rule),
            times(&measured),
            times(&estimate)
        ),
        None => ", and no rule's factor surely differs from its estimate.".to_owned(),
    };

    let mut only_searched = Vec::new();
    for rank in &searched.ranks {
        if estimated.factor_of(rank.rule).is_none() && rank.factor.is_surely_above(NOTABLE) {
            only_searched.push(code(rank.rule));
        }
    }
    let mut causes = Vec::new();
    if is_shallower(searched, estimated) {
        causes.push("a rule's worth changes with depth".to_owned());
    }
    if estimated.basis == Basis::Shapley && !only_searched.is_empty() {
        causes.push(format!("only searches give {} a share", first_few(only_searched, 3)));
    }
    causes.push("a search stops at its first solution, unlike an estimate".into());
    if gap.is_some() || !has_same_leader {
        let label = if causes.len() > 1 { "causes" } else { "cause" };
        text += &format!(" The {label}: {}.", causes.join("; "));
    }
    Some(Finding::new("Real searches", text))
}

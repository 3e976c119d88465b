//! Shapley shares and the map of overlaps.

use crate::report::analysis::Analysis;
use crate::report::document::{Block, Cell, Table, field};
use crate::report::plot::{Figure, bars, map};
use crate::report::prose::{code, listed};
use crate::wording::counted;

const PAIRS_SHOWN: usize = 5;

pub fn section(analysis: &Analysis) -> Vec<Block> {
    let Some(factorial) = &analysis.factorial else { return Vec::new() };
    let (slug, instances) = (&analysis.slug, counted(factorial.instances, "instance"));
    let mut text = format!(
        "A rule's Shapley factor is its gain, averaged over every order in which the {} could be \
         switched on. The factors multiply to the gain of them all, and a share is a factor's part \
         of that product's logarithm.",
        counted(factorial.rules.len(), "rule")
    );
    if !factorial.wrong_rules.is_empty() {
        let wrong = listed(factorial.wrong_rules.iter().map(|rule| code(rule)));
        text += &format!(" Sets with {wrong} are left out for their wrong answers.");
    }
    let left_out = analysis.family.instances.len() - factorial.instances;
    if left_out > 0 {
        text += &format!(
            " Only instances that every set finished can count. That leaves out {}, which are \
             likely the hardest; raise the limits to include them.",
            counted(left_out, "instance")
        );
    }
    let mut blocks = vec![Block::Heading("Shares and overlaps".into()), Block::Paragraph(text)];
    if factorial.instances == 0 {
        return blocks;
    }

    let mut order = Vec::from_iter(0..factorial.rules.len());
    let nodes = |rule: usize| factorial.factors[rule].nodes.map_or(0.0, |ratio| ratio.value);
    order.sort_by(|&a, &b| nodes(b).total_cmp(&nodes(a)));
    let bar = |&rule: &usize| bars::Row {
        name: factorial.rules[rule],
        gain: Ok(factorial.factors[rule]),
    };
    blocks.push(Block::Figure(Figure {
        name: format!("{slug}-shapley"),
        caption: "A pair's factor is what both rules gain together, over the product of what each \
                  gains, averaged over the other rules. Below 1, they cut the same nodes."
            .into(),
        panels: vec![
            bars::panel("Shapley factors", &instances, &Vec::from_iter(order.iter().map(bar))),
            map::panel("Pairs that overlap", "In nodes", &factorial.rules, &factorial.overlaps),
        ],
    }));

    let share_row = |&rule: &usize| {
        let factors = factorial.factors[rule];
        vec![
            field("rule", "rule", Cell::name(factorial.rules[rule])),
            field("node_share", "share", Cell::Share(factorial.share(rule, |gain| gain.nodes)))
                .under("nodes"),
            field("node_factor", "factor", Cell::Ratio(factors.nodes)).under("nodes"),
            field("time_share", "share", Cell::Share(factorial.share(rule, |gain| gain.time)))
                .under("time"),
            field("time_factor", "factor", Cell::Ratio(factors.time)).under("time"),
        ]
    };
    let (caption, rows) = (format!("Shapley shares, on {instances}."), order.iter().map(share_row));
    blocks.push(Block::Table(Table::new(format!("{slug}-shapley"), caption, rows.collect())));

    let pair_row = |(one, other, factor)| {
        vec![
            field("rule", "rule", Cell::name(one)),
            field("other_rule", "with", Cell::name(other)),
            field("node_factor", "factor", Cell::Number(Some(factor))),
        ]
    };
    let (caption, rows) =
        ("The pairs that overlap most.", factorial.pairs().into_iter().map(pair_row));
    let pairs = Table::new(format!("{slug}-overlaps"), caption.into(), rows.collect());
    blocks.push(Block::Table(pairs.leading(PAIRS_SHOWN)));
    blocks
}

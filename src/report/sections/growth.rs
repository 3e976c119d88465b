//! Growth with depth, branching factors and the forecast.

use super::instances::label;
use super::phrases;
use crate::report::analysis::Analysis;
use crate::report::analysis::growth::{Curve, DEPTHS_AHEAD, Trend, main_kind};
use crate::report::analysis::strata::Kind;
use crate::report::document::{Block, Cell, Field, Table, field};
use crate::report::plot::lines::{self, Series};
use crate::report::plot::{Axis, Figure, Palette, Style, Unit};
use crate::report::prose::{code, listed};
use crate::wording::counted;

fn series(name: String, style: Style, curve: &Curve) -> Series {
    let markers: Vec<_> = curve
        .points
        .iter()
        .map(|point| ((f64::from(point.moves), point.cost), point.is_bound))
        .collect();
    let forecast = curve.trend().into_iter().flat_map(|trend| {
        let depths = std::iter::once(trend.last.moves).chain(trend.ahead());
        depths.map(move |moves| (f64::from(moves), trend.forecast(moves)))
    });
    let points = markers.iter().map(|marker| marker.0).collect();
    Series { name, style, points, markers, forecast: forecast.collect() }
}

fn row(set: &str, [nodes, time]: &[Curve; 2]) -> Option<Vec<Field>> {
    let (node_trend, time_trend) = (nodes.trend(), time.trend());
    let Trend { first, last, .. } = node_trend.or(time_trend)?;
    let checked = if node_trend.is_some() { nodes } else { time };
    let verdict = checked
        .passes_check()
        .map_or("untested", |passes| if passes { "passed" } else { "failed" });
    let mut row = vec![
        field("config", "set", Cell::name(set)),
        field("from_moves", "from", Cell::Count(Some(first.into()))).under("moves"),
        field("to_moves", "to", Cell::Count(Some(last.moves.into()))).under("moves"),
        field(
            "branching_factor",
            "branching factor",
            Cell::Number(node_trend.map(|trend| trend.factor)),
        ),
        field("time_factor", "time factor", Cell::Number(time_trend.map(|trend| trend.factor))),
    ];
    for (more, group) in (1..=DEPTHS_AHEAD).zip(["forecast: 1 move more", "forecast: 2 moves more"])
    {
        let forecast = |trend: Option<Trend>| Some(trend?.forecast(last.moves.checked_add(more)?));
        row.push(
            field(format!("forecast_{more}_nodes"), "nodes", Cell::Number(forecast(node_trend)))
                .under(group),
        );
        row.push(
            field(format!("forecast_{more}_cpu"), "time", Cell::Nanoseconds(forecast(time_trend)))
                .under(group),
        );
    }
    row.push(field("forecast_check", "ratio", Cell::Number(checked.check())).under("check"));
    row.push(field("forecast_verdict", "verdict", Cell::Prose(verdict.into())).under("check"));
    Some(row)
}

pub fn section(analysis: &Analysis, palette: &Palette) -> Vec<Block> {
    let Analysis { family, strata, featured, slug, .. } = analysis;
    let Some(kind) = main_kind(strata, featured.iter().flat_map(|set| family.solves(set))) else {
        return Vec::new();
    };
    let curves: Vec<(&str, [Curve; 2])> = (super::sets::in_order(analysis).into_iter())
        .map(|set| (set, Curve::both(strata, kind, family.solves(set))))
        .collect();
    let (across, which) = match kind {
        Kind::Depth => ("depth", "Instances searched to their depth".to_owned()),
        Kind::Spare(spare) => ("limit", format!("Instances with {}", counted(spare, "spare move"))),
        Kind::Unlabeled => ("limit", "Solved instances".to_owned()),
        Kind::Unsolved => ("limit", "Unsolved instances".to_owned()),
    };
    let costs = [("nodes", "nodes + 1", Unit::Nodes), ("CPU time", "CPU time", Unit::Nanoseconds)];
    let panels = costs.into_iter().enumerate().filter_map(|(place, (noun, title, unit))| {
        let series: Vec<Series> = (curves[..featured.len()].iter())
            .map(|(set, curves)| series(label(family, set), palette.of(set), &curves[place]))
            .filter(|series| !series.points.is_empty())
            .collect();
        let axes = [Axis { title: across, unit: Unit::Whole }, Axis { title, unit }];
        (!series.is_empty()).then(|| {
            lines::panel(
                &format!("{}: {noun} by {across}", phrases::name(analysis)),
                &which,
                axes,
                &series,
            )
        })
    });
    let mut caption =
        "Geometric means, on a logarithmic scale. Dashed lines are forecasts.".to_owned();
    let failed = curves[..featured.len()]
        .iter()
        .filter(|(_, [nodes, _])| nodes.passes_check() == Some(false));
    let failed = listed(failed.map(|(set, _)| code(set)));
    if !failed.is_empty() {
        caption += &format!(" Do not rely on them for {failed}, which failed the check below.");
    }
    let figure = Figure { name: format!("{slug}-growth"), caption, panels: panels.collect() };
    let mut blocks = vec![Block::Heading("Growth with depth".into()), Block::Figure(figure)];

    let rows = |curves: &[(&str, [Curve; 2])]| -> Vec<_> {
        curves.iter().filter_map(|(set, curves)| row(set, curves)).collect()
    };
    let (lead, rows) = (rows(&curves[..featured.len()]).len(), rows(&curves));
    let caption = "The effective branching factor is the growth in nodes for each move, over the \
        deepest depths with no solve cut off. The forecast continues it. The check leaves the last \
        depth out, forecasts it, and divides by what was measured there: it fails if it is off \
        by a factor of 2.";
    if !rows.is_empty() {
        blocks.push(Block::Table(
            Table::new(format!("{slug}-growth"), caption.into(), rows).leading(lead),
        ));
    }
    blocks
}

//! The plots, table and sentences for a sweep, in which the same rule sets are run at several
//! values of a setting. Several runs side by side are shown the same way, with the run as the
//! setting.

use indexmap::{IndexMap, IndexSet};

use super::phrases::{self, in_nodes_and_time, with_range};
use super::searches::mean_length_ratio;
use crate::records::manifest::{SetEntry, SettingEntry};
use crate::report::analysis::Analysis;
use crate::report::document::{Block, Field, Finding, ReportTable, TableCell, field};
use crate::report::numbers::{duration, three_digits, whole};
use crate::report::plot::lines::{self, Marker, Series};
use crate::report::plot::{Figure, MOST_FEATURED, Panel, PlotAxis, Style, Unit, bars};
use crate::report::prose::{code, printable};
use crate::report::ratio::{Gain, Measure, Pairs};
use crate::report::several::RUN_SETTING;
use crate::report::study::Solve;
use crate::report::totals::Totals;
use crate::search::{Setting, SettingKind};
use crate::sorting;

/// Sizes in bytes are divided by this, so that the axis's tick `10M` is at ten mebibytes.
const MEBI_PER_MEGA: f64 = 1.048_576;
const ROWS_SHOWN: usize = 24;
const COSTS: [(Measure, &str, Unit); 2] =
    [(Measure::Time, "CPU time", Unit::Nanoseconds), (Measure::Nodes, "nodes", Unit::Nodes)];

/// One setting that the run varied.
struct SweptSetting<'a> {
    name: &'a str,
    /// The line of the main set comes first, and then those of the other featured sets.
    lines: Vec<SweepLine<'a>>,
}

/// Two or more sets that differ only in the value of one setting.
struct SweepLine<'a> {
    /// The name that the sets share, which includes their other settings.
    name: String,
    /// The sets, sorted by the setting's value.
    points: Vec<SweepPoint<'a>>,
}

struct SweepPoint<'a> {
    setting: &'a SettingEntry,
    set: &'a str,
}

impl SweepPoint<'_> {
    fn value(&self) -> Option<f64> {
        self.setting.value.as_ref()?.as_f64()
    }
}

impl SweepLine<'_> {
    /// Whether the setting is a number that trades the length of solutions for the cost of finding them.
    fn trades_length(&self, analysis: &Analysis) -> bool {
        let is_any_length =
            |point: &SweepPoint| analysis.family.entry(point.set).is_some_and(|set| set.any_length);
        self.points[0].value().is_some() && self.points.iter().any(is_any_length)
    }

    fn has_any(&self, sets: &[&str]) -> bool {
        self.points.iter().any(|point| sets.contains(&point.set))
    }

    /// Each set's gain over the first one.
    fn gains(&self, analysis: &Analysis) -> Vec<Gain> {
        let first = analysis.family.solves(self.points[0].set);
        let gain = |point: &SweepPoint| Pairs::new(first, analysis.family.solves(point.set)).gain();
        self.points.iter().map(gain).collect()
    }
}

/// The sets that have settings and were run.
fn swept_sets<'a>(analysis: &Analysis<'a>) -> Vec<&'a SetEntry> {
    let family = analysis.family;
    let is_swept =
        |entry: &&SetEntry| !entry.settings.is_empty() && family.sets.contains_key(&*entry.name);
    family.planned_sets().iter().filter(is_swept).collect()
}

fn sweeps<'a>(analysis: &Analysis<'a>) -> Vec<SweptSetting<'a>> {
    let mut by_setting = IndexMap::<&str, IndexMap<String, Vec<SweepPoint>>>::new();
    for entry in swept_sets(analysis) {
        for setting in &entry.settings {
            let mut line_name = entry.base.clone().unwrap_or_default();
            for other in entry.settings.iter().filter(|other| other.name != setting.name) {
                line_name += &format!("@{}={}", other.name, other.text);
            }
            let lines = by_setting.entry(&setting.name).or_default();
            lines.entry(line_name).or_default().push(SweepPoint { setting, set: &entry.name });
        }
    }
    let mut sweeps = Vec::new();
    for (setting, by_line) in by_setting {
        let mut lines = Vec::new();
        for (name, mut points) in by_line {
            if points.len() > 1 {
                sorting::descending(&mut points, &|point| -point.value().unwrap_or(0.0));
                lines.push(SweepLine { name, points });
            }
        }
        sorting::by_key(&mut lines, |line| {
            (!line.has_any(&[analysis.main_set]), !line.has_any(&analysis.featured))
        });
        if !lines.is_empty() {
            sweeps.push(SweptSetting { name: setting, lines });
        }
    }
    sweeps
}

/// The title and the unit of a setting's axis, and what its values are divided by.
fn axis_of(setting: &str, lines: &[SweepLine]) -> (String, Unit, f64) {
    let values = || lines.iter().flat_map(|line| &line.points).filter_map(SweepPoint::value);
    let least = values().fold(f64::MAX, f64::min);
    let is_size = |known: Setting| known.name == setting && known.kind == SettingKind::Bytes;
    let title = printable(setting, 40);
    if Setting::built_in().any(is_size) {
        (title + ", in bytes", Unit::Nodes, MEBI_PER_MEGA)
    } else if setting == Setting::PERIMETER.name {
        (title + ", in moves", Unit::Whole, 1.0)
    } else if least > 0.0 && values().any(|value| value >= 30.0 * least) {
        (title, Unit::Nodes, 1.0)
    } else if values().all(|value| value.fract() == 0.0) {
        (title, Unit::Whole, 1.0)
    } else {
        (title, Unit::Number, 1.0)
    }
}

/// Plots the length of the solutions against their cost, with a point for each value of the setting.
fn quality_panels(analysis: &Analysis, setting: &str, lines: &[SweepLine]) -> Vec<Panel> {
    let mut panels = Vec::new();
    for (cost, noun, unit) in COSTS {
        let mut series = Vec::new();
        for (index, line) in lines.iter().take(MOST_FEATURED).enumerate() {
            let mut markers = Vec::new();
            let mut labels = Vec::new();
            for point in &line.points {
                let solves = analysis.family.solves(point.set);
                let length = mean_length_ratio(analysis.family, solves);
                if let Some(at) = cost.geometric_mean(solves).zip(length) {
                    markers.push(Marker {
                        at,
                        is_lower_bound: solves.iter().any(Solve::is_unfinished),
                    });
                    labels.push(printable(&point.setting.text, 12));
                }
            }
            if !markers.is_empty() {
                let line = Series::marked(line.name.clone(), Style::nth(index + 1), markers);
                series.push(Series { labels, ..line });
            }
        }
        if !series.is_empty() {
            let title = format!("{}: length against {noun}", phrases::name(analysis));
            let subtitle =
                format!("Each point is a {}; lower left is better", printable(setting, 20));
            let length = PlotAxis { title: "mean length over optimal", unit: Unit::Number };
            panels.push(lines::panel(
                &title,
                &subtitle,
                [PlotAxis { title: noun, unit }, length],
                &series,
            ));
        }
    }
    panels
}

/// Plots time and nodes against the setting. One whose values are words gets bars instead.
fn panels(analysis: &Analysis, setting: &str, lines: &[SweepLine]) -> Vec<Panel> {
    let lines = &lines[..lines.len().min(MOST_FEATURED)];
    if lines[0].points[0].value().is_none() {
        return lines.iter().map(|line| bars_by_word(analysis, setting, line)).collect();
    }
    let (x_title, x_unit, x_divisor) = axis_of(setting, lines);
    let subtitle =
        format!("Geometric means of {}", analysis.strata.outline(analysis.strata.last_tier()));
    let mut panels = Vec::new();
    for (cost, noun, unit) in COSTS {
        let mut series = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let mut markers = Vec::new();
            for point in &line.points {
                let solves = analysis.family.solves(point.set);
                if let Some(value) = point.value()
                    && let Some(mean) = cost.geometric_mean(solves)
                {
                    let is_lower_bound = solves.iter().any(Solve::is_unfinished);
                    markers.push(Marker { at: (value / x_divisor, mean), is_lower_bound });
                }
            }
            series.push(Series::marked(line.name.clone(), Style::nth(index + 1), markers));
        }
        if !series[0].points.is_empty() {
            let title = format!("{}: {noun} by {setting}", phrases::name(analysis));
            let axes = [PlotAxis { title: &x_title, unit: x_unit }, PlotAxis { title: noun, unit }];
            panels.push(lines::panel(&title, &subtitle, axes, &series));
        }
    }
    panels
}

fn bars_by_word(analysis: &Analysis, setting: &str, line: &SweepLine) -> Panel {
    let mut rows = Vec::new();
    for (point, gain) in line.points.iter().zip(line.gains(analysis)) {
        rows.push(bars::BarRow { name: &point.setting.text, gain: Ok(gain) });
    }
    let title = format!("{}: {} by {setting}", phrases::name(analysis), line.name);
    bars::panel(&title, &format!("Gain over {}", rows[0].name), &rows)
}

/// Says what the first line's solutions cost, and how long they are, at its first and last value.
fn trade(analysis: &Analysis, sweep: &SweptSetting) -> Finding {
    let line = &sweep.lines[0];
    let describe = |point: &SweepPoint| {
        let solves = analysis.family.solves(point.set);
        let mut text = format!("At {}, ", code(&format!("{}={}", sweep.name, point.setting.text)));
        text += &format!(
            "a solve takes {}",
            duration(Measure::Time.geometric_mean(solves).unwrap_or(0.0))
        );
        if let Some(ratio) = mean_length_ratio(analysis.family, solves) {
            text += &format!(", for {} times the optimal length", three_digits(ratio));
        }
        match Totals::of(solves).cut_off {
            0 => text + ".",
            cut_off => {
                format!("{text}; {} of {} are cut off.", whole(cut_off), whole(solves.len()))
            }
        }
    };
    let [first, last] = [&line.points[0], &line.points[line.points.len() - 1]].map(describe);
    Finding::new("Sweep", format!("{}: {first} {last}", code(&line.name)))
}

/// Says at which value of the setting the sweep's first line does best.
fn best_value(analysis: &Analysis, sweep: &SweptSetting) -> Finding {
    let line = &sweep.lines[0];
    let gains = line.gains(analysis);
    let is_timed = gains.iter().all(|gain| gain.timed().is_some());
    let merit = |index: usize| {
        let ratio = if is_timed { gains[index].time } else { gains[index].nodes };
        ratio.map_or(0.0, |ratio| ratio.value)
    };
    let mut best = 0;
    for index in 1..gains.len() {
        if merit(index) > merit(best) {
            best = index;
        }
    }
    let value = |index: usize| code(&format!("{}={}", sweep.name, line.points[index].setting.text));
    // The sentence compares the best value with the first, or the last if the first is the best.
    let compared = if best == 0 { gains.len() - 1 } else { best };
    let first = if best == 0 { "that".to_owned() } else { value(0) };
    let gain = in_nodes_and_time(&gains[compared], with_range);
    let set = code(&line.name);
    let text = if gain.is_empty() {
        format!("The solves of {set} were cut off; raise the limits.")
    } else {
        let measure = if is_timed { "is quickest" } else { "needs the fewest nodes" };
        format!(
            "{set} {measure} at {}. Against {first}, {} gains {gain}.",
            value(best),
            value(compared)
        )
    };
    Finding::new(if sweep.name == RUN_SETTING { "Runs" } else { "Sweep" }, text)
}

/// Whether the first screen plots the solutions' length against their cost.
pub fn trades_length(analysis: &Analysis) -> bool {
    sweeps(analysis).first().is_some_and(|sweep| sweep.lines[0].trades_length(analysis))
}

/// For the first screen: one plot of the first swept setting, and a sentence on each setting.
pub fn in_brief(analysis: &Analysis) -> Option<(Figure, Vec<Finding>)> {
    let sweeps = sweeps(analysis);
    let first = sweeps.first()?;
    let mut shown = Vec::new();
    if first.lines[0].trades_length(analysis) {
        shown = quality_panels(analysis, first.name, &first.lines);
    }
    if shown.is_empty() {
        shown = panels(analysis, first.name, &first.lines[..1]);
        shown.truncate(1);
    }
    let name = format!("{}-sweep", analysis.slug);
    let sentence = |sweep: &SweptSetting| match sweep.lines[0].trades_length(analysis) {
        true => trade(analysis, sweep),
        false => best_value(analysis, sweep),
    };
    Some((
        Figure { name, caption: String::new(), panels: shown },
        sweeps.iter().map(sentence).collect(),
    ))
}

pub fn table(analysis: &Analysis) -> Option<ReportTable> {
    // Sets that differ only in their settings form a group of rows. The main set's comes first.
    let mut groups = IndexMap::<&Option<String>, Vec<&SetEntry>>::new();
    let mut settings = IndexSet::<&str>::new();
    for entry in swept_sets(analysis) {
        groups.entry(&entry.base).or_default().push(entry);
        for setting in &entry.settings {
            settings.insert(&setting.name);
        }
    }
    if groups.is_empty() {
        return None;
    }
    if let Some(main) = analysis.family.entry(analysis.main_set)
        && let Some(index) = groups.get_index_of(&&main.base)
    {
        groups.move_index(index, 0);
    }
    let mut rows = Vec::new();
    for group in groups.values() {
        for entry in group {
            rows.push(row(analysis, entry, &group[0].name, &settings));
        }
    }
    let caption = format!(
        "Each set at each setting, on {}, and its gain over its first row.",
        analysis.strata.describe(None)
    );
    Some(ReportTable::new(format!("{}-sweep", analysis.slug), caption, rows).leading(ROWS_SHOWN))
}

fn row(
    analysis: &Analysis,
    entry: &SetEntry,
    baseline: &str,
    settings: &IndexSet<&str>,
) -> Vec<Field> {
    let family = analysis.family;
    let solves = family.solves(&entry.name);
    let totals = Totals::of(solves);
    let gain = if baseline == entry.name {
        Gain::default()
    } else {
        Pairs::new(family.solves(baseline), solves).gain()
    };
    let mut row =
        vec![field("set", "set", TableCell::name(entry.base.as_deref().unwrap_or_default()))];
    for &name in settings {
        let setting = entry.settings.iter().find(|setting| setting.name == name);
        let text = setting.map(|setting| printable(&setting.text, 80)).unwrap_or_default();
        row.push(field(printable(name, 40), printable(name, 40), TableCell::Prose(text)));
    }
    let mean = |sum: Option<f64>| sum.map(|sum| sum / totals.instances as f64);
    let nodes_title = if family.is_estimated { "estimated nodes" } else { "nodes" };
    row.extend([
        field("cut_off", "cut off", TableCell::Faults(totals.cut_off)),
        field("mean_nodes", nodes_title, TableCell::Number(mean(totals.nodes))).under("mean"),
        field("mean_cpu", "time", TableCell::Nanoseconds(mean(totals.measured_ns()))).under("mean"),
        field("node_ratio", "nodes", TableCell::Ratio(gain.nodes)).under("gain"),
        field("time_ratio", "time", TableCell::Ratio(gain.time)).under("gain"),
    ]);
    row
}

pub fn section(analysis: &Analysis, table: ReportTable) -> Vec<Block> {
    let mut blocks = vec![Block::Heading("Side by side".into())];
    for sweep in sweeps(analysis) {
        let letters: String = sweep.name.chars().filter(|c| c.is_alphabetic()).take(20).collect();
        blocks.push(Block::Figure(Figure {
            name: format!("{}-sweep-{letters}", analysis.slug),
            caption: "The scales of cost are logarithmic.".into(),
            panels: panels(analysis, sweep.name, &sweep.lines),
        }));
        let panels = quality_panels(analysis, sweep.name, &sweep.lines);
        if sweep.lines.iter().any(|line| line.trades_length(analysis)) && !panels.is_empty() {
            blocks.push(Block::Figure(Figure {
                name: format!("{}-quality-by-{letters}", analysis.slug),
                caption: "Costs are geometric means. Lengths are those of the solved instances."
                    .into(),
                panels,
            }));
        }
    }
    blocks.push(Block::Table(table));
    blocks
}

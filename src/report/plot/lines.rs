//! A line plot with one series for each rule set or rule, as used for growth with depth and for
//! cactus plots.

use super::axes::{PlotArea, PlotAxis};
use super::canvas::{Anchor, LegendKey, Panel, Point, fitted, text_width};
use super::palette::Style;

/// The most markers on a line from [`Series::sparsely_marked`].
const MOST_MARKERS: usize = 16;

pub struct Series {
    pub name: String,
    pub style: Style,
    /// The corners of the solid line.
    pub points: Vec<Point>,
    pub markers: Vec<Marker>,
    /// The corners of a dashed line.
    pub forecast: Vec<Point>,
    /// A text to write beside each of the first markers, unless it would overlap an earlier one.
    pub labels: Vec<String>,
}

pub struct Marker {
    pub at: Point,
    /// Whether the true value may be higher. Such a marker is drawn hollow.
    pub is_lower_bound: bool,
}

impl Marker {
    pub fn exact(at: Point) -> Self {
        Self { at, is_lower_bound: false }
    }
}

impl Series {
    pub fn new(name: String, style: Style, points: Vec<Point>, markers: Vec<Marker>) -> Self {
        Self { name, style, points, markers, forecast: Vec::new(), labels: Vec::new() }
    }

    /// A line with a marker on each point.
    pub fn marked(name: String, style: Style, markers: Vec<Marker>) -> Self {
        let points = markers.iter().map(|marker| marker.at).collect();
        Self::new(name, style, points, markers)
    }

    /// A line with markers on evenly spaced points, including the last.
    pub fn sparsely_marked(name: String, style: Style, points: Vec<Point>) -> Self {
        let step = points.len().div_ceil(MOST_MARKERS).max(1);
        let markers =
            points.iter().rev().step_by(step).map(|&point| Marker::exact(point)).collect();
        Self::new(name, style, points, markers)
    }
}

pub fn panel(title: &str, subtitle: &str, axes: [PlotAxis; 2], all_series: &[Series]) -> Panel {
    let mut panel = Panel::new(title, subtitle);
    let mut extent = Vec::new();
    for series in all_series {
        extent.extend_from_slice(&series.points);
        extent.extend_from_slice(&series.forecast);
        extent.extend(series.markers.iter().map(|marker| marker.at));
    }
    let frame = PlotArea::draw(&mut panel, axes.each_ref(), 240.0, &extent);
    let to_pixels =
        |points: &[Point]| points.iter().map(|&point| frame.at(point)).collect::<Vec<_>>();
    let mut legend = Vec::new();
    // The first series matter most, so they are drawn last, on top of the others.
    for series in all_series.iter().rev() {
        panel.line(&to_pixels(&series.points), series.style.color, 2.0, false);
        panel.line(&to_pixels(&series.forecast), series.style.color, 1.5, true);
        for marker in &series.markers {
            panel.marker(frame.at(marker.at), series.style, marker.is_lower_bound);
        }
        legend.insert(0, (LegendKey::Marker(series.style), series.name.clone()));
    }
    let mut labeled = Vec::<(Point, f64)>::new();
    for series in all_series {
        for (marker, label) in series.markers.iter().zip(&series.labels) {
            let (x, y) = frame.at(marker.at);
            let label = fitted(label, 60.0);
            let width = text_width(&label) + 4.0;
            let overlaps = |&((other_x, other_y), other_width): &(Point, f64)| {
                (y - other_y).abs() < 13.0 && x < other_x + other_width && other_x < x + width
            };
            if !labeled.iter().any(overlaps) {
                labeled.push(((x, y), width));
                panel.text((x + 6.0, y - 7.0), Anchor::Start, series.style.color, &label);
            }
        }
    }
    if all_series.iter().any(|series| !series.forecast.is_empty()) {
        legend.push((LegendKey::Dashes, "forecast, estimated".to_owned()));
    }
    if all_series.iter().flat_map(|series| &series.markers).any(|marker| marker.is_lower_bound) {
        legend.push((LegendKey::Hollow, "cut off: at least this".to_owned()));
    }
    panel.finish(frame.bottom, &legend)
}

//! A line for each set: growth with depth, and cactus plots.

use super::axes::{Axis, Frame};
use super::canvas::{Key, Panel, Point};
use super::palette::Style;

pub struct Series {
    pub name: String,
    pub style: Style,
    pub points: Vec<Point>,
    /// Each with whether it is only a lower bound.
    pub markers: Vec<(Point, bool)>,
    /// Drawn in dashes.
    pub forecast: Vec<Point>,
}

impl Series {
    /// A line with a marker on each point.
    pub fn marked(name: String, style: Style, markers: Vec<(Point, bool)>) -> Self {
        Self {
            name,
            style,
            points: markers.iter().map(|marker| marker.0).collect(),
            markers,
            forecast: Vec::new(),
        }
    }
}

pub fn panel(title: &str, subtitle: &str, axes: [Axis; 2], series: &[Series]) -> Panel {
    let mut panel = Panel::new(title, subtitle);
    let extent = series
        .iter()
        .flat_map(|one| {
            one.points.iter().chain(&one.forecast).chain(one.markers.iter().map(|marker| &marker.0))
        })
        .copied();
    let frame = Frame::draw(&mut panel, axes.each_ref(), 240.0, extent);
    let placed = |points: &[Point]| points.iter().map(|&point| frame.at(point)).collect::<Vec<_>>();
    let mut legend = Vec::new();
    // The first series are the ones that matter most, so they go on top.
    for one in series.iter().rev() {
        panel.line(&placed(&one.points), one.style.color, 2.0, false);
        panel.line(&placed(&one.forecast), one.style.color, 1.5, true);
        for &(point, is_bound) in &one.markers {
            panel.marker(frame.at(point), one.style, is_bound);
        }
        legend.insert(0, (Key::Marker(one.style), one.name.clone()));
    }
    if series.iter().any(|one| !one.forecast.is_empty()) {
        legend.push((Key::Dashes, "forecast, estimated".to_owned()));
    }
    if series.iter().flat_map(|one| &one.markers).any(|&(_, is_bound)| is_bound) {
        legend.push((Key::Hollow, "cut off: at least this".to_owned()));
    }
    panel.finish(frame.bottom, &legend)
}

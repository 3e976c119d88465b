//! A bar chart of gains. Each row, usually a rule, has a bar for its factor in nodes and one for
//! its factor in time, with whiskers for their confidence intervals.

use super::axes::{Scale, Unit};
use super::canvas::{Anchor, INK, LegendKey, Panel, SOFT, TOP, WIDTH, fitted, text_width};
use crate::report::numbers::times;
use crate::report::ratio::{Gain, Ratio};

// These two colors differ from those of the sets, and from each other in lightness.
const NODES_COLOR: &str = "#8573cf";
const TIME_COLOR: &str = "#e3cf7a";
const ROW_HEIGHT: f64 = 30.0;
const BAR_HEIGHT: f64 = 11.0;
const NOTE_FONT_SIZE: f64 = 10.5;
const NOTE_LINE_HEIGHT: f64 = 13.0;

pub struct BarRow<'a> {
    pub name: &'a str,
    /// The gain to draw, or the reason why there is none, which is printed instead.
    pub gain: Result<Gain, &'static str>,
}

pub fn panel(title: &str, subtitle: &str, rows: &[BarRow]) -> Panel {
    panel_with_notes(title, subtitle, rows, &[])
}

/// Breaks a note into lines that fit the panel.
fn note_lines(note: &str) -> Vec<String> {
    let room = WIDTH * 12.0 / NOTE_FONT_SIZE;
    let mut lines: Vec<String> = Vec::new();
    for word in note.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}")) <= room => {
                *line += &format!(" {word}");
            }
            _ => lines.push(fitted(word, room)),
        }
    }
    lines
}

/// `notes` has a text to print under each row, or is empty.
pub fn panel_with_notes(title: &str, subtitle: &str, rows: &[BarRow], notes: &[String]) -> Panel {
    let mut notes: Vec<Vec<String>> = notes.iter().map(|note| note_lines(note)).collect();
    notes.resize(rows.len(), Vec::new());
    let mut panel = Panel::new(title, subtitle);
    let mut has_times = false;
    let mut extent = vec![1.0];
    let mut widest_label: f64 = 20.0;
    for gain in rows.iter().filter_map(|row| row.gain.ok()) {
        has_times |= gain.timed().is_some();
        for ratio in [gain.nodes, gain.timed()].into_iter().flatten() {
            // The interval of two or three instances can be so wide that it would shrink all bars
            // to nothing, so the scale makes room for at most a factor of 3 on each side.
            let (low, high) = ratio.interval_or_value();
            extent.push(low.max(ratio.value / 3.0));
            extent.push(high.min(ratio.value * 3.0));
            widest_label = widest_label.max(text_width(&times(&ratio)));
        }
    }
    let row_height = if has_times { ROW_HEIGHT } else { ROW_HEIGHT - BAR_HEIGHT - 2.0 };
    let bar_offset = if has_times { 6.5 } else { 0.0 };
    let left = rows.iter().map(|row| text_width(row.name)).fold(40.0, f64::max).min(130.0) + 10.0;
    let scale = Scale::new(Unit::Factor, &extent, left, WIDTH - 8.0 - widest_label);
    let origin = scale.at(1.0);
    let note_height = |lines: &Vec<String>| match lines.len() {
        0 => 0.0,
        count => NOTE_LINE_HEIGHT * count as f64 + 5.0,
    };
    let bottom = TOP + row_height * rows.len() as f64 + notes.iter().map(note_height).sum::<f64>();
    scale.draw_as_x_axis(&mut panel, bottom);

    let mut top = TOP;
    for (row, note) in rows.iter().zip(&notes) {
        let middle = top + row_height / 2.0;
        let name = fitted(row.name, left - 10.0);
        if note.is_empty() {
            panel.text((left - 8.0, middle + 4.0), Anchor::End, INK, &name);
        } else {
            panel.text_with(
                (0.0, middle + 4.0),
                Anchor::Start,
                INK,
                r#" font-weight="bold""#,
                &name,
            );
            draw_note(&mut panel, note, top + row_height);
        }
        match row.gain {
            Ok(gain) => {
                if let Some(nodes) = gain.nodes {
                    draw_bar(&mut panel, &scale, &nodes, middle - bar_offset, NODES_COLOR);
                }
                if let Some(time) = gain.timed() {
                    draw_bar(&mut panel, &scale, &time, middle + bar_offset, TIME_COLOR);
                }
            }
            Err(reason) => {
                let fits_right = origin + 6.0 + text_width(reason) < WIDTH;
                let (x, anchor) = if fits_right {
                    (origin + 6.0, Anchor::Start)
                } else {
                    (origin - 6.0, Anchor::End)
                };
                panel.text_with((x, middle + 4.0), anchor, SOFT, r#" font-style="italic""#, reason);
            }
        }
        panel.line(&[(origin, top), (origin, top + row_height)], SOFT, 1.0, false);
        top += row_height + note_height(note);
    }
    let legend = [
        (LegendKey::Swatch(NODES_COLOR.into()), "nodes".into()),
        (LegendKey::Swatch(TIME_COLOR.into()), "CPU time".into()),
    ];
    panel.finish(bottom + 26.0, if has_times { &legend } else { &[] })
}

fn draw_note(panel: &mut Panel, lines: &[String], top: f64) {
    // The background hides the grid lines, which would cross the words.
    panel.rectangle((0.0, top), (WIDTH, NOTE_LINE_HEIGHT * lines.len() as f64 + 2.0), "#fff");
    let size = format!(r#" font-size="{NOTE_FONT_SIZE}""#);
    for (index, line) in lines.iter().enumerate() {
        let baseline = top + NOTE_LINE_HEIGHT * (index + 1) as f64 - 2.5;
        panel.text_with((0.0, baseline), Anchor::Start, SOFT, &size, line);
    }
}

/// Draws a bar from 1× to the ratio, centered on `y`, with its whisker and its label.
fn draw_bar(panel: &mut Panel, scale: &Scale, ratio: &Ratio, y: f64, color: &str) {
    let origin = scale.at(1.0);
    let end = scale.at(ratio.value);
    panel.rectangle(
        (end.min(origin), y - BAR_HEIGHT / 2.0),
        ((end - origin).abs(), BAR_HEIGHT),
        color,
    );
    let (low, high) = ratio.interval_or_value();
    panel.line(&[(scale.at(low), y), (scale.at(high), y)], INK, 1.2, false);
    let label_at = (scale.at(high).max(origin) + 4.0, y + 3.7);
    panel.text_with(label_at, Anchor::Start, INK, r#" font-size="10.5""#, &times(ratio));
}

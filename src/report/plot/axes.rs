//! The axes of a plot: scales that map values to pixels, with ticks at round values, and the area
//! that two of them enclose.

use super::canvas::{Anchor, GRID, Panel, Point, SOFT, TOP, WIDTH, fitted};

const MOST_TICKS: f64 = 6.0;

/// What an axis measures. It decides the scale and the labels of the ticks.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Whole numbers, on a linear scale.
    Whole,
    /// Any numbers, on a linear scale. The units below have a logarithmic one.
    Number,
    Nodes,
    Nanoseconds,
    Factor,
}

impl Unit {
    /// A value's place on the scale.
    fn place(self, value: f64) -> f64 {
        if matches!(self, Self::Whole | Self::Number) { value } else { value.log10() }
    }

    fn label(self, value: f64) -> String {
        if value >= 1e15 && self != Self::Nanoseconds {
            return format!("{value:.0e}");
        }
        let prefixes: &[&str] = match self {
            Self::Nanoseconds => &[" ns", " µs", " ms", " s"],
            _ => &["", "k", "M", "G", "T"],
        };
        let thousands = ((value.max(1.0).log10() + 1e-9) as usize / 3).min(prefixes.len() - 1);
        let number = value / 1000_f64.powi(thousands as i32);
        let number = match number {
            0.0 | 0.001..1e4 => ((number * 1000.0).round() / 1000.0).to_string(),
            _ => format!("{number:.0e}"),
        };
        format!("{number}{}{}", prefixes[thousands], if self == Self::Factor { "×" } else { "" })
    }
}

pub struct Scale {
    unit: Unit,
    /// The values at the two ends, or on a logarithmic scale their logarithms.
    low: f64,
    high: f64,
    low_pixel: f64,
    high_pixel: f64,
}

impl Scale {
    /// A scale that is wide enough for all the values.
    pub fn new(unit: Unit, values: &[f64], low_pixel: f64, high_pixel: f64) -> Self {
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for &value in values {
            let value = unit.place(value);
            low = low.min(value);
            high = high.max(value);
        }
        if low > high {
            low = 0.0;
            high = 1.0;
        }
        let (low, high) = match unit {
            Unit::Whole => (low, high.max(low + 1.0)),
            Unit::Number => (low, high.max(low + 0.05) + 0.06 * (high - low)),
            // The scale spans at least a factor of 2, whose logarithm is just under 0.31.
            Unit::Factor => (low - 0.01 * (high - low), high.max(low + 0.31)),
            _ => (low.floor(), high.ceil().max(low.floor() + 1.0)),
        };
        Self { unit, low, high, low_pixel, high_pixel }
    }

    /// The pixel of a value. Values outside the scale are clamped to its ends.
    pub fn at(&self, value: f64) -> f64 {
        let value = self.unit.place(value);
        let share = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.low_pixel + share * (self.high_pixel - self.low_pixel)
    }

    /// The pixel and the label of each tick.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let Self { low, high, .. } = *self;
        let multiples = |step: f64| {
            ((low / step).ceil() as i64..=(high / step).floor() as i64)
                .map(move |i| i as f64 * step)
        };
        let values: Vec<f64> = match self.unit {
            Unit::Whole | Unit::Number => {
                let least_power = if self.unit == Unit::Whole { 0 } else { -2 };
                let steps = (least_power..=f64::MAX_10_EXP)
                    .flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
                let mut steps = steps.filter(|step| (high - low) / step <= MOST_TICKS + 2.0);
                multiples(steps.next().unwrap_or(1.0)).collect()
            }
            Unit::Factor if high - low < 0.8 => {
                let values = [0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0].into_iter();
                values.filter(|value: &f64| (low..=high).contains(&value.log10())).collect()
            }
            Unit::Factor if high - low < 1.6 => {
                let values =
                    (-2..2).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
                values.filter(|value| (low..=high).contains(&value.log10())).collect()
            }
            _ => multiples(((high - low) / MOST_TICKS).ceil())
                .map(|power| 10_f64.powf(power))
                .collect(),
        };
        values.into_iter().map(|value| (self.at(value), self.unit.label(value))).collect()
    }

    /// Draws this scale as the x axis: vertical grid lines from `TOP` down to `bottom`, with their
    /// labels below.
    pub fn draw_as_x_axis(&self, panel: &mut Panel, bottom: f64) {
        for (x, label) in self.ticks() {
            panel.line(&[(x, TOP), (x, bottom)], GRID, 1.0, false);
            panel.text((x, bottom + 19.0), Anchor::Middle, SOFT, &label);
        }
    }
}

pub struct PlotAxis<'a> {
    pub title: &'a str,
    pub unit: Unit,
}

/// The area between an x axis and a y axis, in which the data is drawn.
pub struct PlotArea {
    x: Scale,
    y: Scale,
    /// The y coordinate below the axis's labels, where a legend may start.
    pub bottom: f64,
}

impl PlotArea {
    /// Draws the grid and the labels of an area that holds all the points.
    pub fn draw(
        panel: &mut Panel,
        [x_axis, y_axis]: [&PlotAxis; 2],
        height: f64,
        points: &[Point],
    ) -> Self {
        let left = 68.0;
        let right = WIDTH - 26.0;
        let floor = TOP + height;
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let x = Scale::new(x_axis.unit, &xs, left, right);
        let y = Scale::new(y_axis.unit, &ys, floor, TOP);
        x.draw_as_x_axis(panel, floor);
        for (y, label) in y.ticks() {
            panel.line(&[(left, y), (right, y)], GRID, 1.0, false);
            panel.text((left - 7.0, y + 3.5), Anchor::End, SOFT, &label);
        }
        panel.line(&[(left, TOP), (left, floor), (right, floor)], SOFT, 1.0, false);
        let below = ((left + right) / 2.0, floor + 37.0);
        let beside = (12.0, TOP + height / 2.0);
        panel.text(below, Anchor::Middle, SOFT, &fitted(x_axis.title, right - left));
        panel.upright_text(beside, Anchor::Middle, SOFT, &fitted(y_axis.title, height));
        Self { x, y, bottom: floor + 44.0 }
    }

    pub fn at(&self, (x, y): Point) -> Point {
        (self.x.at(x), self.y.at(y))
    }
}

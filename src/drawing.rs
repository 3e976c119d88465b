//! A position as colored squares: what a puzzle hands to a report that knows no puzzle.

/// A picture of a position, in squares of side 1. See [`Presentation`](crate::Presentation).
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub(crate) squares: Vec<Square>,
}

#[derive(Clone, Debug)]
pub struct Square {
    pub x: f64,
    pub y: f64,
    pub color: u32,
    pub label: String,
}

impl Drawing {
    /// Adds a square by its top left corner and its color as `0xRRGGBB`. The `label` has one or
    /// two characters; an empty cell has none.
    pub fn square(mut self, x: f64, y: f64, color: u32, label: impl ToString) -> Self {
        self.squares.push(Square { x, y, color, label: label.to_string() });
        self
    }

    pub(crate) fn size(&self) -> (f64, f64) {
        self.squares.iter().fold((0.0, 0.0), |(w, h), one| (w.max(one.x + 1.0), h.max(one.y + 1.0)))
    }
}

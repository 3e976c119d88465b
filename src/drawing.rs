//! A position as colored tiles: what a puzzle hands to a report that knows no puzzle.

pub struct Drawing {
    /// In tiles.
    pub width: f64,
    pub height: f64,
    pub tiles: Vec<Tile>,
}

/// A unit square, placed by its top left corner.
pub struct Tile {
    pub x: f64,
    pub y: f64,
    /// As `0xRRGGBB`.
    pub color: u32,
    /// Names the color for those who cannot tell it; an empty cell has none.
    pub letter: Option<char>,
}

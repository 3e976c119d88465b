//! What counts as one move.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// Quarter turns: 12 moves
    Qtm,
    /// Face turns, half turns too: 18 moves
    Htm,
}

impl Metric {
    pub const fn label(self) -> &'static str {
        match self {
            Self::Qtm => "qtm",
            Self::Htm => "htm",
        }
    }

    /// The distance of the farthest positions.
    pub const fn diameter(self) -> u32 {
        match self {
            Self::Qtm => 26,
            Self::Htm => 20,
        }
    }
}

//! The cube as a [`Puzzle`], the interface that user-defined rules and solvers work with.

use super::cubies::Cubies;
use super::metric::Metric;
use super::{moves, notation};
use crate::search::{Error, Move, Moves, Puzzle};

/// Rubik's cube in one metric.
///
/// Move number `3 * face + way` turns one of the faces L, F, R, B, U, D. The way is 0 for
/// clockwise, 1 for counterclockwise and 2 for a half turn.
///
/// The built-in search may build a solution from both ends. While it works at the last end, a rule
/// sees the inverse of the remaining position, which is equally far from solved, and the path that
/// was played at that end. Rules are not asked for a bound where the `perimeter` rule knows the
/// exact distance.
///
/// With a `--target` that fixes every sticker, a rule sees the position relative to the target, so
/// its goal is still the solved cube. With `?` in the target or with `--moves`, another search runs,
/// which has no user-defined rules.
#[derive(Clone, Copy, Debug)]
pub struct Cube(pub(super) Metric);

impl Cube {
    /// A move is a quarter turn.
    pub const QTM: Self = Self(Metric::Qtm);
    /// A move is any turn of a face.
    pub const HTM: Self = Self(Metric::Htm);

    pub(super) fn of(metric: Metric) -> &'static Self {
        match metric {
            Metric::Qtm => &Self::QTM,
            Metric::Htm => &Self::HTM,
        }
    }
}

impl Puzzle for Cube {
    type State = Cubies;

    #[inline]
    fn name(&self) -> &'static str {
        "cube"
    }

    #[inline]
    fn metric(&self) -> Option<&'static str> {
        Some(self.0.label())
    }

    fn move_names(&self) -> Vec<String> {
        moves::NAMES.map(String::from).into()
    }

    fn solved(&self) -> Cubies {
        Cubies::SOLVED
    }

    #[inline]
    fn moves(&self, _: &Cubies) -> Moves {
        Moves::from_bits(self.0.moves().0.into())
    }

    fn play(&self, cube: &Cubies, played: Move) -> Cubies {
        cube.turned(played)
    }

    #[inline]
    fn inverse(&self, played: Move) -> Option<Move> {
        Some(moves::inverse(played))
    }

    fn parse(&self, text: &str) -> Result<Cubies, Error> {
        Ok(Cubies::from_stickers(&notation::parse_state(text)?)?)
    }

    fn text(&self, cube: &Cubies) -> String {
        notation::state_text(&cube.stickers())
    }
}

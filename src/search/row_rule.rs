//! A rule that is a function of positions as rows of numbers, such as a neural network. It needs no
//! knowledge of the puzzle's Rust types, so it can be written in another language.

use anyhow::anyhow;

use super::about::About;
use super::clock::in_turn;
use super::deferred;
use super::node::NodeBatch;
use super::puzzle::{Error, Puzzle};
use super::rule::Rule;
use super::setting::{Setting, SettingValues};

/// Positions as the rows of [`Arrays`](crate::Arrays). See [`Lab::row_rule`](crate::Lab::row_rule).
#[non_exhaustive]
pub struct Rows<'a> {
    /// The rows, end to end. There is at least one.
    pub cells: &'a [u8],
    /// The numbers in a row.
    pub width: usize,
    settings: SettingValues,
}

impl Rows<'_> {
    /// The value that the user has given to a setting, or else its default.
    pub fn setting(&self, setting: &Setting) -> f64 {
        self.settings.get(setting)
    }
}

/// Writes a bound for each row.
type BoundRows = dyn Fn(&Rows, &mut [f32]) -> Result<(), Error> + Send + Sync;

#[derive(Clone, Copy)]
pub struct RowFunction {
    pub about: About,
    pub width: usize,
    bound_rows: &'static BoundRows,
}

struct RowRule<W> {
    function: RowFunction,
    write_row: W,
}

impl RowFunction {
    pub fn new(
        about: About,
        width: usize,
        bound_rows: impl Fn(&Rows, &mut [f32]) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Self {
        Self { about: about.batched(), width, bound_rows: Box::leak(Box::new(bound_rows)) }
    }

    /// Makes a rule for the puzzle whose positions `write_row` turns into rows.
    pub fn rule<P: Puzzle>(
        self,
        write_row: impl Fn(&P::State, &mut [u8]) + Send + Sync + 'static,
    ) -> &'static dyn Rule<P> {
        Box::leak(Box::new(RowRule { function: self, write_row }))
    }

    /// An error is deferred. Every position is then cut, so that the search ends soon.
    fn call(&self, rows: &Rows, bounds: &mut [f32]) {
        let name = self.about.name;
        if !deferred::has_error() {
            match in_turn(|| (self.bound_rows)(rows, bounds)) {
                Err(cause) => deferred::report(anyhow!("the rule `{name}` failed: {cause}")),
                Ok(()) => {
                    let Some(index) = bounds.iter().position(|bound| bound.is_nan()) else {
                        return;
                    };
                    let row = &rows.cells[index * rows.width..][..rows.width];
                    deferred::report(anyhow!("the rule `{name}` gave NaN for the row {row:?}"));
                }
            }
        }
        bounds.fill(f32::INFINITY);
    }
}

impl<P: Puzzle, W: Fn(&P::State, &mut [u8]) + Send + Sync + 'static> Rule<P> for RowRule<W> {
    fn about(&self) -> About {
        self.function.about
    }

    fn bounds(&self, batch: &NodeBatch<P>, bounds: &mut [f32]) -> bool {
        let width = self.function.width;
        let mut cells = vec![0; bounds.len() * width];
        for (state, row) in batch.states().zip(cells.chunks_exact_mut(width)) {
            (self.write_row)(state, row);
        }
        self.function.call(&Rows { cells: &cells, width, settings: batch.first.settings }, bounds);
        true
    }
}

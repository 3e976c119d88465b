//! Asking the rules about one board, for the audit.

use super::board::Board;
use super::census::Census;
use super::moves::Moves;
use super::reference::Grid;
use super::rules::{self, Context, Memos, View};
use super::{COLORS, steps};
use crate::search::{Limits, Meter, RuleSet};
use crate::simd::Simd;

/// The moves that a search would try from here, had no move come before.
#[inline(always)]
pub fn open_moves<S: Simd>(s: S, grid: &Grid, left: u32, on: RuleSet) -> Moves {
    let board = Board::new(s, &grid.recolored());
    let sizes = (1..=COLORS as u8).map(|color| board.cells_of(s, color).count_ones() as u8);
    let colors = sizes.clone().filter(|&size| size > 0).count() as u8;
    let tables = steps::tables(sizes.max().unwrap_or(0), &mut Meter::new(Limits::default()));
    let context = Context { s, colors, steps: &tables.steps, prices: &tables.prices };
    if rules::rejects(on, &context, &board).is_some() {
        return Moves::NONE;
    }
    let view = View { board: &board, census: &Census::of(s, &board, colors), left };
    let mut memos = Memos::default();
    memos.survey(on, &context, view);
    memos.open_moves(on, &context, view, |_, _| {})
}

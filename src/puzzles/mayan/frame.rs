//! A board with what the rules remember of it, and how both follow a move.

use super::board::{Board, Cells};
use super::census::Census;
use super::hooks::{Context, Played, View};
use super::moves::{Moves, SlotMove};
use super::rules::{self, Memos, Pass};
use crate::simd::Simd;

#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub board: Board,
    census: Census,
    memos: Memos,
}

impl Frame {
    /// Lets the rules look at the start. Fails with the rule that cuts it.
    #[inline(always)]
    pub fn survey<S: Simd>(context: &Context<S>, board: Board) -> Result<Self, usize> {
        let mut frame = Self { board, ..Self::default() };
        for color in 1..=context.colors {
            if let Some(rule) = frame.recount(context, color, board.cells_of(context.s, color)) {
                return Err(rule);
            }
        }
        Ok(frame)
    }

    #[inline(always)]
    pub fn view(&self, left: u32) -> View<'_> {
        View { board: &self.board, census: &self.census, left }
    }

    /// The `open` moves that no rule of this pass bars. `on_cuts` hears which rule barred which.
    #[inline(always)]
    pub fn narrow<S: Simd>(
        &self,
        (context, pass, left): (&Context<S>, Pass, u32),
        open: Moves,
        on_cuts: impl FnMut(usize, Moves),
    ) -> Moves {
        self.memos.narrow((context, pass), self.view(left), open, on_cuts)
    }

    #[inline(always)]
    pub fn before_expanding<S: Simd>(&mut self, context: &Context<S>) {
        self.memos.before_expanding(context, &self.board);
    }

    /// Becomes `parent` after a move and its fall. Returns the cells that lie in a run.
    #[inline(always)]
    pub fn follow<S: Simd>(
        &mut self,
        context: &Context<S>,
        parent: &Self,
        played: SlotMove,
    ) -> Cells {
        let board = parent.board.moved(context.s, played);
        self.board = board;
        self.memos.follow(context, &parent.memos, Played { before: &parent.board, played });
        if context.keeps_census {
            self.census = parent.census;
            for shift in parent.census.shifts(&parent.board, played) {
                self.census.apply(shift);
                self.memos.shift(context, shift);
            }
        }
        board.runs(context.s)
    }

    /// One round of a clear. Returns the cells that then lie in a run, and a rule that cuts the
    /// board whatever the later rounds do.
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, context: &Context<S>, gone: Cells) -> (Cells, Option<usize>) {
        let (s, mut uncounted, mut cutter) = (context.s, gone, None);
        while uncounted != 0 {
            let color = self.board.color_at(uncounted.trailing_zeros() as usize);
            let blocks = self.board.cells_of(s, color);
            cutter = cutter.or(self.recount(context, color, blocks & !gone));
            uncounted &= !blocks;
        }
        self.memos.after_clear();
        let board = self.board.without(s, gone);
        self.board = board;
        (board.runs(s), cutter)
    }

    /// Tells the rules that these are now a color's blocks. Returns one that cuts the board.
    #[inline(always)]
    fn recount<S: Simd>(
        &mut self,
        context: &Context<S>,
        color: u8,
        blocks: Cells,
    ) -> Option<usize> {
        if context.keeps_census {
            let shift = self.census.shift_to(color, blocks);
            self.census.apply(shift);
            self.memos.shift(context, shift);
        }
        rules::rejects(context.on, blocks)
    }
}

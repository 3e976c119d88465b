//! The one Mayan search: depth first, in move order, asking whichever rules are on.

use std::ops::ControlFlow::{self, Break, Continue};

use super::board::Board;
use super::census::Census;
use super::moves::{Moves, SlotMove};
use super::reference::Grid;
use super::rules::{self, Context, Memos, QuietMove, Stores, View};
use super::{COLORS, MAX_LIMIT, steps};
use crate::search::{Answer, Goal, Meter, Move, Outcome, Query, RuleSet};
use crate::simd::Simd;

/// A board on the current path, with what the rules remember of it.
#[derive(Clone, Copy, Default)]
struct Frame {
    board: Board,
    census: Census,
    memos: Memos,
}

struct Search<'a, S> {
    context: Context<S>,
    on: RuleSet,
    keeps_census: bool,
    meter: Meter<'a>,
    stores: Stores,
    /// The solution, last move first.
    path: Vec<Move>,
}

#[inline(always)]
pub fn solve<S: Simd>(s: S, grid: &Grid, query: &Query) -> Answer {
    let limit = query.limit.unwrap_or(MAX_LIMIT).min(MAX_LIMIT);
    let mut meter = Meter::new(query.limits);
    // Colors numbered from 1 keep the loops over them short.
    let board = Board::new(s, &grid.recolored());
    let sizes = (1..=COLORS as u8).map(|color| board.cells_of(s, color).count_ones() as u8);
    let colors = sizes.clone().filter(|&size| size > 0).count() as u8;
    let keeps_census = rules::needs_census(query.rules);
    let steps = keeps_census.then(|| steps::tables(sizes.max().unwrap_or(0), &mut meter));
    let context = Context {
        s,
        colors,
        steps: steps.map_or(&[], |tables| &tables.steps),
        prices: steps.map_or(&[], |tables| &tables.prices),
    };
    let stores = Stores::new(query.rules, limit, &mut meter);
    let mut search = Search { context, on: query.rules, keeps_census, meter, stores, path: vec![] };
    let mut frames = vec![Frame { board, ..Frame::default() }; limit as usize + 1];

    let first = if query.goal == Goal::Exact { limit } else { 0 };
    let mut outcome = Outcome::NoSolution;
    for length in first..=limit {
        search.meter.begin_iteration();
        if search.iterate(&mut frames, length).is_break() {
            search.path.reverse();
            outcome = search.meter.stop().map_or(Outcome::Solved(search.path), Outcome::Stopped);
            break;
        }
    }
    search.meter.finish(outcome)
}

impl<S: Simd> Search<'_, S> {
    /// Looks for a solution of exactly `length` moves. Like the functions below, it breaks when
    /// it has found one or the meter has stopped the search.
    #[inline(always)]
    fn iterate(&mut self, frames: &mut [Frame], length: u32) -> ControlFlow<()> {
        if length == 0 {
            return if frames[0].board.filled == 0 { Break(()) } else { Continue(()) };
        }
        if self.survey(&mut frames[0], length) { self.visit(frames, length) } else { Continue(()) }
    }

    /// Lets the rules look at a board afresh. Returns false if one of them cuts it.
    #[inline(always)]
    fn survey(&mut self, frame: &mut Frame, left: u32) -> bool {
        let Context { s, colors, .. } = self.context;
        if let Some(rule) = rules::rejects(self.on, &self.context, &frame.board) {
            self.meter.count_cuts(rule, 1);
            return false;
        }
        if self.keeps_census {
            frame.census = Census::of(s, &frame.board, colors);
        }
        let view = View { board: &frame.board, census: &frame.census, left };
        frame.memos.survey(self.on, &self.context, view);
        true
    }

    /// Searches from `frames[0]`, with `left` moves left, at least one.
    #[inline(always)]
    fn visit(&mut self, frames: &mut [Frame], left: u32) -> ControlFlow<()> {
        let Frame { board, census, memos } = &frames[0];
        let view = View { board, census, left };
        self.stores.will_look(self.on, &self.context, view);
        let meter = &mut self.meter;
        let open = memos.open_moves(
            self.on,
            &self.context,
            view,
            #[inline(always)]
            |rule, barred| meter.count_cuts(rule, barred.len()),
        );
        if open.is_empty() {
            return Continue(());
        }
        if let Some(rule) = self.stores.has_seen(self.on, &self.context, view) {
            self.meter.count_cuts(rule, 1);
            return Continue(());
        }
        self.context.s.enter(
            #[inline(always)]
            || self.expand(frames, left, open),
        )
    }

    #[inline(always)]
    fn expand(&mut self, frames: &mut [Frame], left: u32, open: Moves) -> ControlFlow<()> {
        let (parent, deeper) = frames.split_first_mut().expect("a frame for each move left");
        if left > 1 {
            parent.memos.before_expanding(self.on, &self.context, &parent.board);
        }
        for played in open {
            if !self.meter.count_node() {
                return self.unwind(parent, left, played);
            }
            if self.play(parent, deeper, left - 1, played).is_break() {
                return self.unwind(parent, left, played);
            }
        }
        Continue(())
    }

    /// One node. `left` moves remain after `played`.
    #[inline(always)]
    fn play(
        &mut self,
        parent: &Frame,
        frames: &mut [Frame],
        left: u32,
        played: SlotMove,
    ) -> ControlFlow<()> {
        // 1. Play the move.
        let s = self.context.s;
        let mut board = parent.board.moved(s, played);
        let cleared = board.settle(s);

        // 2. The board must be empty after the last move, and no sooner.
        if left == 0 {
            return if board.filled == 0 { Break(()) } else { Continue(()) };
        }

        // 3. Bring the rules up to date: afresh after a clear, else from the move alone.
        let child = &mut frames[0];
        child.board = board;
        if cleared {
            if !self.survey(child, left) {
                return Continue(());
            }
        } else {
            let mut quiet = QuietMove { before: &parent.board, played, shifts: Default::default() };
            if self.keeps_census {
                quiet.shifts = parent.census.shifts(&parent.board, played);
                child.census = parent.census;
                child.census.apply(quiet.shifts);
            }
            child.memos.follow(self.on, &self.context, &parent.memos, &quiet);
        }

        // 4. Go on from there.
        self.visit(frames, left)
    }

    /// Records the move at which the search ended, and takes back the cuts of later moves, which
    /// a search of one move at a time would not have reached.
    #[cold]
    fn unwind(&mut self, frame: &Frame, left: u32, played: SlotMove) -> ControlFlow<()> {
        self.path.push(played.code());
        let view = View { board: &frame.board, census: &frame.census, left };
        let cuts = &mut self.meter.tally.cuts;
        self.context.s.enter(
            #[inline(always)]
            || {
                frame.memos.open_moves(self.on, &self.context, view, |rule, barred| {
                    cuts[rule] -= u64::from((barred & !Moves::before(played)).len());
                })
            },
        );
        Break(())
    }
}

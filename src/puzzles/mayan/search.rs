//! The one Mayan search: IDA*, or its last iteration alone, in move order, asking whichever rules are on.

use std::ops::ControlFlow::{self, Break, Continue};

use super::board::Board;
use super::census::Census;
use super::hooks::{Context, QuietMove, View};
use super::moves::{Moves, SlotMove};
use super::puzzle::Mayan;
use super::reference::{COLORS, Grid, MAX_LIMIT};
use super::rules::{self, Memos, Stores};
use super::steps;
use crate::search::outside::Outside;
use crate::search::rule_list::RuleList;
use crate::search::{self, Answer, Goal, Meter, Move, Outcome, Query, RuleSet};
use crate::simd::{Simd, dispatch};

/// A board on the current path, with what the rules remember of it.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    board: Board,
    census: Census,
    memos: Memos,
}

pub struct Search<'a, S, L> {
    pub context: Context<S>,
    on: RuleSet,
    outside: Outside<Mayan, L>,
    keeps_census: bool,
    pub meter: Meter<'a>,
    stores: Stores,
    /// The length of this iteration, and the moves so far. They are written down on the way in
    /// if outside rules are on, and otherwise only on the way out.
    pub length: u32,
    pub path: [Move; 32],
}

pub fn solve(grid: &Grid, outside: impl RuleList<Mayan>, query: &Query) -> Answer {
    dispatch!(|s| solve_on(s, grid, outside, query))
}

#[inline(always)]
pub fn solve_on<S: Simd>(
    s: S,
    grid: &Grid,
    outside: impl RuleList<Mayan>,
    query: &Query,
) -> Answer {
    let limit = query.limit.unwrap_or(MAX_LIMIT).min(MAX_LIMIT);
    let (mut search, start) = Search::new(s, grid, outside, query);
    search.stores = Stores::new(query, limit);
    let mut frames = vec![start; limit as usize + 1];
    let first = if query.goal == Goal::Exact { limit } else { 0 };
    let mut outcome = Outcome::NoSolution;
    for length in first..=limit {
        if search.iterate(&mut frames, length).is_break() {
            let solved = || Outcome::Solved(search.path[..length as usize].to_vec());
            outcome = search.meter.stop().map_or_else(solved, Outcome::Stopped);
            break;
        }
    }
    search.meter.finish(outcome)
}

impl Frame {
    #[inline(always)]
    fn view(&self, left: u32) -> View<'_> {
        View { board: &self.board, census: &self.census, left }
    }
}

impl<'a, S: Simd, L: RuleList<Mayan>> Search<'a, S, L> {
    #[inline(always)]
    pub fn new(s: S, grid: &Grid, outside: L, query: &Query<'a>) -> (Self, Frame) {
        let meter = Meter::new(query.limits);
        // Colors numbered from 1 keep the loops over them short.
        let board = Board::new(s, &grid.recolored());
        let sizes = (1..=COLORS as u8).map(|color| board.cells_of(s, color).count_ones() as u8);
        let colors = sizes.clone().filter(|&size| size > 0).count() as u8;
        let keeps_census = rules::needs_census(query.rules);
        let steps = keeps_census.then(|| steps::tables(sizes.max().unwrap_or(0)));
        let context = Context {
            s,
            colors,
            steps: steps.map_or(&[], |tables| &tables.steps),
            prices: steps.map_or(&[], |tables| &tables.prices),
        };
        let (on, stores) = (query.rules, Stores::default());
        let outside = Outside::new(&Mayan, outside, rules::RULES.len(), query);
        let search =
            Self { context, on, outside, keeps_census, meter, stores, length: 0, path: [0; 32] };
        (search, Frame { board, ..Frame::default() })
    }

    #[inline(always)]
    pub fn skips_length(&self, start: &Frame) -> Option<usize> {
        self.outside
            .are_on()
            .then(|| self.outside.skips_length(&start.board.grid(), self.length))?
    }

    /// The moves that no rule bars: none, if an outside rule's bound cuts the board. `on_cuts`
    /// hears which rule barred which.
    #[inline(always)]
    pub fn open_moves(
        &mut self,
        frame @ Frame { board, memos, .. }: &Frame,
        left: u32,
        mut on_cuts: impl FnMut(&mut Meter, usize, Moves),
    ) -> Moves {
        let open = memos.open_moves(
            self.on,
            &self.context,
            frame.view(left),
            #[inline(always)]
            |rule, barred| on_cuts(&mut self.meter, rule, barred),
        );
        if !self.outside.are_on() || open.is_empty() {
            return open;
        }
        let (grid, path) = (board.grid(), &self.path[..(self.length - left) as usize]);
        if let Some(rule) = self.outside.finds_too_far(&grid, path, left) {
            self.meter.count_cuts(rule, 1);
            return Moves::NONE;
        }
        let own = |moves: search::Moves| {
            moves.fold(Moves::NONE, |set, code| set | Moves::only(SlotMove::of(code)))
        };
        let (codes, meter) = (open.map(SlotMove::code).collect(), &mut self.meter);
        own(self.outside.open_moves((&grid, path, left), codes, |rule, barred| {
            on_cuts(meter, rule, own(barred))
        }))
    }

    #[inline(always)]
    fn write_down(&mut self, left: u32, played: SlotMove) {
        self.path[(self.length - left) as usize % 32] = played.code();
    }

    /// Looks for a solution of exactly `length` moves. Like the functions below, it breaks when
    /// it has found one or the meter has stopped the search.
    #[inline(always)]
    fn iterate(&mut self, frames: &mut [Frame], length: u32) -> ControlFlow<()> {
        self.length = length;
        if let Some(rule) = self.skips_length(&frames[0]) {
            self.meter.count_cuts(rule, 1);
            return Continue(());
        }
        self.meter.begin_iteration();
        if length == 0 {
            return if frames[0].board.filled == 0 { Break(()) } else { Continue(()) };
        }
        if self.survey(&mut frames[0], length) { self.visit(frames, length) } else { Continue(()) }
    }

    /// Lets the rules look at a board afresh. Returns false if one of them cuts it.
    #[inline(always)]
    pub fn survey(&mut self, frame: &mut Frame, left: u32) -> bool {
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
        let view = frames[0].view(left);
        self.stores.will_look(self.on, &self.context, view);
        let open = self.open_moves(
            &frames[0],
            left,
            #[inline(always)]
            |meter, rule, barred| meter.count_cuts(rule, barred.len()),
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
        self.before_expanding(parent, left);
        for played in open {
            if self.outside.are_on() {
                self.write_down(left, played);
            }
            if !self.meter.count_node() {
                return self.unwind(parent, left, played);
            }
            if self.play(parent, deeper, left - 1, played).is_break() {
                return self.unwind(parent, left, played);
            }
        }
        Continue(())
    }

    #[inline(always)]
    pub fn before_expanding(&self, parent: &mut Frame, left: u32) {
        if left > 1 {
            parent.memos.before_expanding(self.on, &self.context, &parent.board);
        }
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
        // The board must be empty after the last move, and no sooner.
        if left == 0 {
            let mut board = parent.board.moved(self.context.s, played);
            board.settle(self.context.s);
            return if board.filled == 0 { Break(()) } else { Continue(()) };
        }
        if self.follow(parent, &mut frames[0], left, played) {
            self.visit(frames, left)
        } else {
            Continue(())
        }
    }

    /// Plays a move and brings the rules up to date: afresh after a clear, else from the move
    /// alone. Returns false if one of them cuts the child.
    #[inline(always)]
    pub fn follow(
        &mut self,
        parent: &Frame,
        child: &mut Frame,
        left: u32,
        played: SlotMove,
    ) -> bool {
        let mut board = parent.board.moved(self.context.s, played);
        let cleared = board.settle(self.context.s);
        child.board = board;
        if cleared {
            return self.survey(child, left);
        }
        let mut quiet = QuietMove { before: &parent.board, played, shifts: Default::default() };
        if self.keeps_census {
            quiet.shifts = parent.census.shifts(&parent.board, played);
            child.census = parent.census;
            child.census.apply(quiet.shifts);
        }
        child.memos.follow(self.on, &self.context, &parent.memos, &quiet);
        true
    }

    /// Records the move at which the search ended, and takes back the cuts of later moves, which
    /// a search of one move at a time would not have reached.
    #[cold]
    fn unwind(&mut self, frame: &Frame, left: u32, played: SlotMove) -> ControlFlow<()> {
        self.write_down(left, played);
        let take_back = |meter: &mut Meter, rule: usize, barred: Moves| {
            meter.tally.cuts[rule] -= u64::from((barred & !Moves::before(played)).len());
        };
        self.context.s.enter(
            #[inline(always)]
            || self.open_moves(frame, left, take_back),
        );
        Break(())
    }
}

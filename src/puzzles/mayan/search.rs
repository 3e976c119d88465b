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
struct Frame {
    board: Board,
    census: Census,
    memos: Memos,
}

struct Search<'a, S, L> {
    context: Context<S>,
    on: RuleSet,
    outside: Outside<Mayan, L>,
    keeps_census: bool,
    meter: Meter<'a>,
    stores: Stores,
    /// The length of this iteration, and the moves so far. They are written down on the way in
    /// if outside rules are on, and otherwise only on the way out.
    length: u32,
    path: [Move; 32],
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
    search.stores = Stores::new(query.rules, limit);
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

/// For the audit: the moves that a search would try from here, had no move come before.
#[inline(always)]
pub fn open_moves<S: Simd>(
    s: S,
    grid: &Grid,
    left: u32,
    outside: impl RuleList<Mayan>,
    query: &Query,
) -> Moves {
    let (mut search, mut start) = Search::new(s, grid, outside, query);
    search.length = left;
    if search.skips_length(&start) || !search.survey(&mut start, left) {
        return Moves::NONE;
    }
    let open = start.memos.open_moves(search.on, &search.context, start.view(left), |_, _| {});
    search.ask_outside(&start.board, left, open, |_, _, _| {})
}

impl Frame {
    #[inline(always)]
    fn view(&self, left: u32) -> View<'_> {
        View { board: &self.board, census: &self.census, left }
    }
}

impl<'a, S: Simd, L: RuleList<Mayan>> Search<'a, S, L> {
    #[inline(always)]
    fn new(s: S, grid: &Grid, outside: L, query: &Query<'a>) -> (Self, Frame) {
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
    fn skips_length(&mut self, start: &Frame) -> bool {
        let rule = self
            .outside
            .are_on()
            .then(|| self.outside.skips_length(&start.board.grid(), self.length));
        rule.flatten().inspect(|&rule| self.meter.count_cuts(rule, 1)).is_some()
    }

    /// The `open` moves that the outside rules leave: none, if one's bound cuts the board.
    /// `on_cuts` hears which rule barred which.
    #[inline(always)]
    fn ask_outside(
        &mut self,
        board: &Board,
        left: u32,
        open: Moves,
        mut on_cuts: impl FnMut(&mut Meter, usize, Moves),
    ) -> Moves {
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
        if self.skips_length(&frames[0]) {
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
        let open = self.ask_outside(board, left, open, |meter, rule, barred| {
            meter.count_cuts(rule, barred.len())
        });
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
        self.write_down(left, played);
        let take_back = |meter: &mut Meter, rule: usize, barred: Moves| {
            meter.tally.cuts[rule] -= u64::from((barred & !Moves::before(played)).len());
        };
        self.context.s.enter(
            #[inline(always)]
            || {
                let (view, meter) = (frame.view(left), &mut self.meter);
                let open = frame.memos.open_moves(self.on, &self.context, view, |rule, barred| {
                    take_back(meter, rule, barred)
                });
                self.ask_outside(&frame.board, left, open, take_back);
            },
        );
        Break(())
    }
}

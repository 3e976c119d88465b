//! The general search: IDA* for any `Puzzle`, with any of its rules switched on. The sliding tiles
//! and user-defined puzzles use it.
//!
//! For speed, it goes depth first through batches of nodes instead of single nodes. Batches are in
//! move order, so the first solution that it finds is the first in move order. A batch may do work
//! beyond that solution. That work is not counted, so the counts equal those of an IDA* that plays
//! one move at a time.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;

use super::about::About;
use super::batch_rules::{CutChildren, ParentBatch, PruneBatchMoves};
use super::clock::note_wait;
use super::expander::Expander;
use super::goal::Goal;
use super::level::{NodeIndex, SearchLevel, max_batch_size};
use super::meter::{Answer, Meter, Outcome, Stop};
use super::moves::{Move, Moves};
use super::node::NodeContext;
use super::puzzle::Puzzle;
use super::query::{MAX_LENGTH, Query};
use super::rule::Rule;
use super::rule_list::{Dynamic, RuleList};
use super::rule_set::{RuleBook, RuleSet};
use super::setting::Setting;
use super::slow_rules::SlowRules;
use super::store::Store;
use super::tree::{self, Tree};
use crate::simd::{Simd, dispatch};

/// A batch may grow by one parent for every this many nodes searched so far. Small searches thus
/// use small batches, and waste little work beyond the solution.
const NODES_PER_PARENT: u64 = 128;

/// Levels are allocated this many at a time. A solve that allocates must be timed again, so that
/// should be rare.
const LEVELS_AT_ONCE: usize = 32;

pub struct IdaStar<P: Puzzle, L> {
    pub puzzle: &'static P,
    /// The rules that are compiled into the search, and then those that were added at run time.
    pub rules: (L, Dynamic<P>),
    abouts: &'static [About],
    /// The rules whose cuts depend on the nodes visited earlier.
    stateful: RuleSet,
    batched: RuleSet,
    pub slow_rules: SlowRules,
    move_count: usize,
    /// The buffers of finished searches, kept for reuse.
    spare_buffers: Mutex<Vec<SearchBuffers<P>>>,
}

struct SearchBuffers<P: Puzzle> {
    levels: Vec<SearchLevel<P::State>>,
    store: Store<P>,
}

impl<P: Puzzle, L: RuleList<P>> IdaStar<P, L> {
    pub fn new(puzzle: &'static P, rules: L) -> Self {
        Self::with_added(puzzle, (rules, &[]))
    }

    fn with_added(puzzle: &'static P, rules: (L, Dynamic<P>)) -> Self {
        let abouts = &*Vec::from_iter(rules.all().map(|rule| rule.about())).leak();
        // Registration refuses more rules than a set can hold.
        let book =
            RuleBook::new(&abouts[..abouts.len().min(RuleSet::CAPACITY)], None, Goal::Shortest);
        Self {
            puzzle,
            rules,
            abouts,
            stateful: book.select_any(|rule| rule.is_stateful),
            batched: book.select_any(|rule| rule.is_batched),
            slow_rules: SlowRules::new(abouts, &|length| puzzle.slow_rules(length)),
            move_count: puzzle.move_names().len(),
            spare_buffers: Mutex::default(),
        }
    }

    /// The same search with one more rule. The two share their tables.
    pub fn with_rule(&self, rule: &'static dyn Rule<P>) -> Self {
        Self::with_added(self.puzzle, (self.rules.0, [self.rules.1, &[rule]].concat().leak()))
    }

    pub fn solve(&self, start: &P::State, query: &Query) -> Answer {
        let spare_buffers = || self.spare_buffers.lock().expect("no panic under this lock");
        let new_buffers = || SearchBuffers { levels: Vec::new(), store: Store::new(self.stateful) };
        let SearchBuffers { mut levels, store } = spare_buffers().pop().unwrap_or_else(new_buffers);
        let weight = query.settings.get(&Setting::WEIGHT);
        let is_unsound = |rule: usize| !self.abouts[rule].shortest.is_sound();
        let is_batched = !query.is_quick && query.rules.common(self.batched) != RuleSet::NONE;
        let mut search = RunningSearch {
            context: NodeContext::new(self.puzzle, query),
            rules: self.rules,
            abouts: self.abouts,
            slow_rules: &self.slow_rules,
            enabled: query.rules,
            solved: self.puzzle.solved(),
            may_solve_early: query.goal == Goal::Shortest
                && (weight > 1.0 || query.rules.iter().any(is_unsound)),
            weight: weight as f32,
            move_count: self.move_count,
            min_batch_size: if is_batched { max_batch_size(self.move_count) } else { 1 },
            max_batch_size: max_batch_size(self.move_count),
            meter: Meter::new(query.limits),
            store,
            moves_to_end: Vec::new(),
        };
        if is_batched {
            search.meter.poll_often();
        }
        if query.rules.common(self.stateful) != RuleSet::NONE {
            let bytes = query.settings.given_whole(&Setting::TRANSPOSITION);
            search.store.visits.clear(self.puzzle, bytes);
        }
        let outcome = dispatch!(|s| search.deepen(s, &mut levels, start, query));
        search.store.drop_values();
        spare_buffers().push(SearchBuffers { levels, store: search.store });
        search.meter.finish(outcome)
    }

    pub fn tree<'a>(&self, start: P::State, query: &Query<'a>) -> Box<dyn Tree + 'a> {
        let context = NodeContext::new(self.puzzle, query);
        tree::of(Expander::new(context, self.rules, query, start))
    }
}

/// Takes `solved` from the caller, since [`Puzzle::solved`] may be slow.
#[inline(always)]
fn is_solved<P: Puzzle>(puzzle: &P, solved: &P::State, state: &P::State) -> bool {
    puzzle.goal_test(state).unwrap_or(state == solved)
}

/// The state of one call of [`IdaStar::solve`].
struct RunningSearch<'a, P: Puzzle, L> {
    context: NodeContext<P>,
    rules: L,
    abouts: &'static [About],
    slow_rules: &'a SlowRules,
    /// The rules of the current iteration.
    enabled: RuleSet,
    solved: P::State,
    /// Whether a solution can be shorter than the iteration. That happens with a weight or an unsound
    /// rule, whose bound may have cut the solution in the iteration of its own length.
    may_solve_early: bool,
    weight: f32,
    move_count: usize,
    min_batch_size: usize,
    max_batch_size: usize,
    meter: Meter<'a>,
    store: Store<P>,
    /// The moves to the node at which the search has ended, from the last to the first.
    moves_to_end: Vec<Move>,
}

impl<P: Puzzle, L: RuleList<P>> RunningSearch<'_, P, L> {
    /// Runs iterations of increasing length until one finds a solution or the search must stop.
    #[inline(always)]
    fn deepen<S: Simd>(
        &mut self,
        s: S,
        levels: &mut Vec<SearchLevel<P::State>>,
        start: &P::State,
        query: &Query,
    ) -> Outcome {
        let last_length = query.last_length(MAX_LENGTH);
        let first_length = if query.goal == Goal::Exact { last_length } else { 0 };
        self.meter.note_stored(1);
        if first_length == 0 && is_solved(self.context.puzzle, &self.solved, start) {
            return Outcome::Solved(Vec::new());
        }
        let rules = self.rules;
        for length in first_length.max(1)..=last_length {
            let enabled = self.slow_rules.asked_in(query, length);
            self.enabled = enabled;
            if let Some(rule) = rules.skips(0, enabled, &self.context.node(start, &[], length)) {
                self.meter.count_cuts(rule, 1);
                continue;
            }
            self.context.begin_iteration(length, query);
            let node = self.context.node(start, &[], length);
            let highest_bound = self.highest_bound(length) as u32;
            if let Some(rule) = rules.finds_bound_above(highest_bound, 0, enabled, &node) {
                self.meter.count_cuts(rule, 1);
                continue;
            }
            self.meter.begin_iteration();
            self.meter.note_stored(length as usize + 1);
            query.announce(length);
            if levels.len() <= length as usize {
                let at_once = self.context.puzzle.scaled(LEVELS_AT_ONCE).max(1) as u32;
                let depths = levels.len() as u32..(length + 1).next_multiple_of(at_once);
                levels.extend(
                    depths.map(|depth| SearchLevel::new(*start, depth as u8, rules.count())),
                );
                note_wait();
            }
            let reads_paths = enabled.iter().any(|rule| !self.abouts[rule].ignores_earlier_moves);
            for level in &mut levels[..=length as usize] {
                level.nodes.keep_whole_paths(reads_paths);
            }
            let (top, below) =
                levels[..=length as usize].split_first_mut().expect("a level for the start");
            top.start_from(*start, enabled.iter().map(|rule| (rule, rules.get(rule).memo(&node))));
            let context = self.context;
            let nodes = top.nodes.view();
            let batch = ParentBatch {
                s,
                context,
                above: nodes,
                nodes,
                results: &top.results,
                indices: &[0],
                moves_left: length,
            };
            if self.descend(&batch, below).is_break() {
                let solution = self.moves_to_end.drain(..).rev().collect();
                return self.meter.stop().map_or(Outcome::Solved(solution), Outcome::Stopped);
            }
        }
        if self.weight > 1.0 {
            // The weight may have cut a solution within the limit.
            return Outcome::Stopped(Stop::LengthLimit(last_length));
        }
        query.unsolved_within(last_length)
    }

    /// The highest bound that does not cut a node with this many moves left.
    #[inline(always)]
    fn highest_bound(&self, moves_left: u32) -> f32 {
        if self.weight == 1.0 { moves_left as f32 } else { moves_left as f32 / self.weight }
    }

    /// Searches the subtrees of a batch. `levels` holds one level for each move left. If it finds a
    /// solution or reaches a limit, it breaks with the node of the batch below which that happened.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        batch: &ParentBatch<S, P>,
        levels: &mut [SearchLevel<P::State>],
    ) -> ControlFlow<NodeIndex> {
        batch.s.enter(
            #[inline(always)]
            || self.expand(batch, levels),
        )
    }

    /// Does the work of [`descend`](Self::descend). That wrapper exists to compile this code for
    /// the processor's instruction set.
    #[inline(always)]
    fn expand<S: Simd>(
        &mut self,
        batch: &ParentBatch<S, P>,
        levels: &mut [SearchLevel<P::State>],
    ) -> ControlFlow<NodeIndex> {
        let ParentBatch {
            context: NodeContext { puzzle, .. },
            nodes: parents,
            indices,
            moves_left,
            ..
        } = *batch;
        let (level, below) = levels.split_first_mut().expect("a move left");
        let SearchLevel { nodes, results, open } = &mut *level;
        let highest_bound = self.highest_bound(moves_left - 1);
        self.meter.tally.expanded += indices.len() as u64;
        let cuts = &mut self.meter.tally.cuts;
        let solved = &self.solved;

        // 1. Play the moves that no rule prunes.
        open.clear();
        open.extend(indices.iter().map(|&index| puzzle.moves(parents.state(index))));
        self.rules.visit(0, self.enabled, &mut PruneBatchMoves { batch, open, cuts });
        nodes.generate(batch.s, puzzle, parents, indices, open, self.move_count);

        let view = nodes.view();
        let survivors = nodes.indices();
        // The children before index `counted` have been counted as nodes.
        let mut counted = 0;
        // The child at or below which the search ends, with a solution or at a limit.
        let mut end = None;
        if moves_left == 1 || self.may_solve_early {
            // 2. Look for a child that is solved.
            end = survivors
                .iter()
                .copied()
                .find(|&index| is_solved(puzzle, solved, view.state(index)));
        }
        if moves_left > 1 {
            // 3. Let the rules cut children.
            let mut visitor = CutChildren {
                batch,
                children: view,
                child_count: nodes.count,
                results,
                survivors,
                highest_bound,
                store: &mut self.store,
                cuts,
            };
            self.rules.visit(0, self.enabled, &mut visitor);
            let survivors =
                self.enabled.iter().fold(survivors, |before, rule| results[rule].survivors(before));

            // 4. Descend into the survivors, in batches of similar size. A node is counted only
            // once it is certain that no solution comes before it.
            let grown_size =
                self.min_batch_size + (self.meter.tally.nodes / NODES_PER_PARENT) as usize;
            let max_size = self.max_batch_size.min(grown_size);
            let mut rest = survivors;
            while let [first, ..] = *rest
                && end.is_none()
            {
                let size = if rest.len() <= max_size {
                    rest.len()
                } else {
                    max_size.min(rest.len().div_ceil(2))
                };
                let indices = rest.split_off(..size).expect("no more than there are");
                let next = ParentBatch {
                    above: parents,
                    nodes: view,
                    results,
                    indices,
                    moves_left: moves_left - 1,
                    ..*batch
                };
                end = match self.meter.count_nodes((first + 1 - counted).into()) {
                    true => self.descend(&next, below).break_value(),
                    false => Some(first),
                };
                counted = first + 1;
            }
        }
        let reached = end.map_or(nodes.count as NodeIndex, |index| index + 1);
        if !self.meter.count_nodes((reached - counted).into()) {
            end = Some(counted.min(reached - 1));
        }
        end.map_or(Continue(()), |end| Break(self.uncount_cuts_after(batch, level, end)))
    }

    /// Subtracts the cuts and expansions that come after `end`, the child at which the search has ended, since a
    /// search of one move at a time would not have made them. Returns the parent of `end`.
    #[cold]
    fn uncount_cuts_after<S: Simd>(
        &mut self,
        batch: &ParentBatch<S, P>,
        level: &mut SearchLevel<P::State>,
        end: NodeIndex,
    ) -> NodeIndex {
        let SearchLevel { nodes, results, open } = level;
        let cuts = &mut [0; RuleSet::CAPACITY];
        let parent = nodes.view().parent(end);
        let played = *nodes.view().path(end).last().expect("a move");
        self.moves_to_end.push(played);
        // Prune the moves that come after `end` again, to learn how many each rule has pruned.
        let indices = &batch.indices[batch.indices.partition_point(|&index| index < parent)..];
        self.meter.tally.expanded -= indices.len() as u64 - 1;
        open.clear();
        open.extend(
            indices.iter().map(|&index| self.context.puzzle.moves(batch.nodes.state(index))),
        );
        open[0] = open[0] - Moves::first(usize::from(played) + 1);
        self.rules.visit(
            0,
            self.enabled,
            &mut PruneBatchMoves { batch: &ParentBatch { indices, ..*batch }, open, cuts },
        );

        let count_after_end = |indices: &[NodeIndex]| {
            (indices.len() - indices.partition_point(|&index| index <= end)) as u64
        };
        let mut before = nodes.indices();
        for rule in self.enabled.iter() {
            let after = if batch.moves_left > 1 { results[rule].survivors(before) } else { before };
            self.meter.tally.cuts[rule] -=
                cuts[rule] + count_after_end(before) - count_after_end(after);
            before = after;
        }
        parent
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Node, Rules, Tally};
    use crate::testing::{Dial, Hooks, query};

    /// A plain depth-first search, which defines what the counts of nodes and cuts must be.
    fn search_move_by_move(
        search: &IdaStar<Dial, impl RuleList<Dial>>,
        at: &Node<Dial>,
        tally: &mut Tally,
    ) -> bool {
        let enabled = (0..search.rules.count()).collect();
        let mut pruned = Vec::new();
        let legal = at.puzzle.moves(at.state);
        tally.expanded += 1;
        let open = search
            .rules
            .open_moves(0, enabled, at, legal, |rule, moves| pruned.push((rule, moves)));
        for played in legal {
            pruned
                .iter()
                .for_each(|&(rule, moves)| tally.cuts[rule] += u64::from(moves.has(played)));
            if open.has(played) {
                tally.nodes += 1;
                let state = &at.puzzle.play(at.state, played);
                let path = &[at.path, &[played]].concat();
                let child = Node { state, path, left: at.left - 1, ..*at };
                if child.left == 0 {
                    if *state == 0 {
                        return true;
                    }
                } else if let Some(rule) = search.rules.finds_too_far(0, enabled, &child) {
                    tally.cuts[rule] += 1;
                } else if search_move_by_move(search, &child, tally) {
                    return true;
                }
            }
        }
        false
    }

    #[test]
    fn batches_count_as_single_moves_do_with_long_paths_and_many_moves() {
        static MANY: [u8; 70] = [25; 70];
        let few_repeats = |node: &Node<Dial>| match *node.path {
            // This reads the first move, to check that long paths are copied whole.
            [first, .., last] if last == first && last > 0 => Moves::only(last),
            _ => Moves::NONE,
        };
        let few_idle = |node: &Node<Dial>| match node.puzzle.0.len() {
            2 => 255 * u32::from(node.path.iter().filter(|&&played| played == 1).count() > 2),
            _ => {
                255 * u32::from(
                    node.path.iter().map(|&played| u32::from(played)).sum::<u32>() % 7 == 3,
                )
            }
        };
        for (dial, start, depth) in
            [(&Dial(&[1, 0]), 25, 75), (&Dial(&MANY), 25, 3), (&Dial(&[10, 3, 1]), 11, 11)]
        {
            let rules = vec![
                Hooks { bars: few_repeats, ..Hooks::idle("a") },
                Hooks { bound: few_idle, ..Hooks::idle("b") },
            ];
            let search =
                IdaStar::new(Box::leak(Box::new(*dial)), Rules::<Dial, _>::into_list(rules));
            let asked = query(Goal::Shortest, None, (0..2).collect());
            let mut tally = Tally::ZERO;
            let context = NodeContext::new(search.puzzle, &asked);
            let length = (1..).find(|&left| {
                search_move_by_move(&search, &context.node(&start, &[], left), &mut tally)
            });
            let answer = search.solve(&start, &asked);
            assert_eq!(
                (answer.outcome.solution().map(|moves| moves.len() as u32), answer.tally),
                (length, tally)
            );
            assert!(length >= Some(depth) && tally.cuts[1] > 0, "{length:?}");
        }
    }
}

//! Expands the nodes of a best-first search: plays their moves, recognizes positions that are already
//! stored, and asks the rules about the others. Only this part is compiled for each puzzle.

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::Result;

use super::table::{NodeId, NodeTable, Record};
use crate::search::hash::hash;
use crate::search::heuristic::{Bound, Heuristic};
use crate::search::meter::{Meter, Stop};
use crate::search::moves::{Move, Moves};
use crate::search::puzzle::Puzzle;
use crate::search::query::{MAX_LENGTH, Query};
use crate::search::rule_list::MOST_IN_BATCH;
use crate::search::space::is_solved_given;
use crate::search::{deferred, memory};

/// `Break` ends the search, either at a limit or because its solution is good enough.
pub type Flow = ControlFlow<Option<Stop>>;

/// A node that is new, or was reached by a shorter path than before.
#[derive(Clone, Copy)]
pub struct Reached {
    pub id: NodeId,
    pub depth: u8,
    pub bound: f32,
}

/// What a search has found so far.
pub struct Explored<'a> {
    pub table: NodeTable,
    pub meter: Meter<'a>,
    /// The nodes that the search has not yet taken into its open list or beam.
    pub reached: Vec<Reached>,
    /// The shortest solution so far.
    pub solution: Option<Vec<Move>>,
    /// The most moves that a solution may have.
    pub longest: u32,
}

pub struct Expansion<'a> {
    pub parents: &'a [NodeId],
    /// The length that the solution is expected to have, for puzzles whose tables depend on that.
    pub length: u32,
    /// A solution of at most this many moves ends the search at once.
    pub good_enough: u32,
}

pub trait Graph {
    /// The bytes that a position takes beside its [`Record`].
    fn bytes_per_position(&self) -> usize;
    fn add_start(&mut self, explored: &mut Explored) -> Flow;
    fn expand(&mut self, explored: &mut Explored, expansion: Expansion) -> Flow;
    /// Follows [`NodeTable::keep_only`].
    fn keep_only(&mut self, first: NodeId, kept: &[NodeId]);
}

impl Explored<'_> {
    #[inline]
    fn make_room(&mut self, more: usize) -> Flow {
        // Until the search takes them, the nodes in `reached` count toward the budget.
        let waiting = ((self.reached.len() + more) * size_of::<Reached>()) as u64;
        self.table.other_bytes += waiting;
        let has_room = self.table.make_room(more);
        self.table.other_bytes -= waiting;
        if continue_unless_failed(has_room)? {
            Continue(())
        } else {
            Break(Some(Stop::MemoryLimit))
        }
    }

    /// Moves the credit for a node that is not expanded to another rule, or to none.
    #[inline(always)]
    fn credit(&mut self, id: NodeId, rule: Option<u8>) {
        let cuts = &mut self.meter.tally.cuts;
        if let Some(old) = std::mem::replace(&mut self.table.records[id as usize].cut_by, rule) {
            cuts[usize::from(old)] -= 1;
        }
        if let Some(new) = rule {
            cuts[usize::from(new)] += 1;
        }
    }

    #[cold]
    fn note_solution(&mut self, parent: NodeId, played: Move, good_enough: u32) -> Flow {
        let mut moves = self.table.path_to(parent);
        moves.push(played);
        let length = moves.len();
        if self.solution.as_ref().is_none_or(|best| length < best.len()) {
            self.solution = Some(moves);
        }
        if length as u32 <= good_enough { Break(None) } else { Continue(()) }
    }
}

#[inline(always)]
fn continue_unless_failed<T>(result: Result<T>) -> ControlFlow<Option<Stop>, T> {
    result.map_or_else(
        |error| {
            deferred::report(error);
            Break(Some(Stop::Canceled))
        },
        Continue,
    )
}

pub struct PuzzleGraph<P: Puzzle> {
    heuristic: Heuristic<P>,
    query: Query<'static>,
    start: P::State,
    solved: P::State,
    /// Whether a record's key is its whole position. Otherwise `positions` has that of each node.
    fits_word: bool,
    positions: Vec<P::State>,
    /// The length for which the rules' tables are chosen.
    length: u32,
    /// For each length that has been asked about: the next one that a solution can have, and the rule
    /// that says so. The index is the length.
    possible_lengths: Vec<Option<(u32, Option<u8>)>>,
    /// The children that are being examined, with an item for each in every list.
    states: Vec<P::State>,
    records: Vec<Record>,
    nodes: Vec<Reached>,
    bounds: Vec<Bound>,
}

impl<P: Puzzle> PuzzleGraph<P> {
    pub fn new(heuristic: Heuristic<P>, start: P::State, query: &Query) -> Self {
        let puzzle = heuristic.context.puzzle;
        Self {
            heuristic,
            query: query.detached(),
            start,
            solved: puzzle.solved(),
            fits_word: puzzle.as_word(&start).is_some(),
            positions: Vec::new(),
            length: 0,
            possible_lengths: vec![None; MAX_LENGTH as usize + 1],
            states: Vec::new(),
            records: Vec::new(),
            nodes: Vec::new(),
            bounds: Vec::new(),
        }
    }

    #[inline(always)]
    fn position(&self, table: &NodeTable, id: NodeId) -> P::State {
        match self.fits_word {
            true => self.heuristic.context.puzzle.position_of_word(table.records[id as usize].key),
            false => self.positions[id as usize],
        }
    }

    #[inline(always)]
    fn add_child(&mut self, table: &NodeTable, state: P::State, link: (NodeId, u8, Move)) {
        let (parent, depth, played) = link;
        let key = self.heuristic.context.puzzle.as_word(&state).unwrap_or_else(|| hash(&state));
        table.prefetch(key);
        self.records.push(Record { key, parent, depth, played, cut_by: None });
        self.states.push(state);
    }

    /// Plays the moves that no rule prunes, and lists the children that have moves left.
    #[inline(always)]
    fn play_moves(&mut self, explored: &mut Explored, parent: NodeId, good_enough: u32) -> Flow {
        let puzzle = self.heuristic.context.puzzle;
        explored.credit(parent, None);
        explored.meter.count_expanded();
        let record = explored.table.records[parent as usize];
        let state = self.position(&explored.table, parent);
        let last = (parent != 0).then_some(record.played);
        // If the puzzle names no inverse, `undo` looks for the move that leads to the position before.
        let before = (last.is_some_and(|last| puzzle.inverse(last).is_none()))
            .then(|| self.position(&explored.table, record.parent));
        let left = explored.longest - u32::from(record.depth);
        let cuts = &mut explored.meter.tally.cuts;
        let on_cuts = &mut |rule: usize, pruned: Moves| cuts[rule] += pruned.count() as u64;
        for played in self.heuristic.open_moves((&state, before.as_ref()), last, left, on_cuts) {
            if !explored.meter.count_node() {
                return Break(explored.meter.stop());
            }
            let child = puzzle.play(&state, played);
            if is_solved_given(puzzle, &self.solved, &child) {
                explored.note_solution(parent, played, good_enough)?;
            } else if left > 1 {
                self.add_child(&explored.table, child, (parent, record.depth + 1, played));
            }
        }
        Continue(())
    }

    /// Stores the listed children, and gives bounds to those that are new or were reached sooner.
    fn examine_children(&mut self, explored: &mut Explored) -> Flow {
        explored.make_room(self.records.len())?;
        let table = &mut explored.table;
        if !self.fits_word {
            let more = self.records.len();
            continue_unless_failed(memory::reserve(&mut self.positions, more, table.most_nodes()))?;
        }
        for record in &self.records {
            table.prefetch_record(record.key);
        }
        self.nodes.clear();
        for (index, &record) in self.records.iter().enumerate() {
            let state = self.states[index];
            let is_same = |id: NodeId| self.fits_word || self.positions[id as usize] == state;
            let id = match table.find_or_add(record, is_same) {
                None => {
                    if !self.fits_word {
                        self.positions.push(state);
                    }
                    table.records.len() as NodeId - 1
                }
                Some(id) => {
                    let known = &mut table.records[id as usize];
                    if known.depth <= record.depth {
                        continue;
                    }
                    *known = Record { cut_by: known.cut_by, ..record };
                    id
                }
            };
            self.states[self.nodes.len()] = state;
            self.nodes.push(Reached { id, depth: record.depth, bound: 0.0 });
        }
        explored.meter.note_stored(table.records.len());

        self.bounds.clear();
        self.bounds.resize(self.nodes.len(), Bound::default());
        self.heuristic.write_bounds(&self.states[..self.nodes.len()], &mut self.bounds);
        for index in 0..self.nodes.len() {
            let node = self.nodes[index];
            let mut bound = self.bounds[index];
            // A bound that may be too high only orders the search, unless it is infinite.
            let mut is_cut = bound.moves == f32::INFINITY;
            if self.heuristic.is_admissible {
                is_cut =
                    !self.raise_to_possible_length(node.depth.into(), &mut bound, explored.longest);
            }
            explored.credit(node.id, bound.rule);
            if !is_cut {
                explored.reached.push(Reached { bound: bound.moves, ..node });
            }
        }
        self.states.clear();
        self.records.clear();
        Continue(())
    }

    /// Raises a bound if a rule such as `parity` skips the length that it leads to. Returns whether a
    /// solution through the node can have at most `longest` moves.
    #[inline(always)]
    fn raise_to_possible_length(&mut self, depth: u32, bound: &mut Bound, longest: u32) -> bool {
        if bound.moves > (longest - depth) as f32 {
            return false;
        }
        let whole = bound.moves as u32;
        let length = depth + (whole + u32::from(whole as f32 != bound.moves)).max(1);
        let (possible, rule) = *self.possible_lengths[length as usize].get_or_insert_with(|| {
            let skipping = |length| self.heuristic.skips_length(&self.start, length);
            let possible = (length..=MAX_LENGTH).find(|&length| skipping(length).is_none());
            (possible.unwrap_or(MAX_LENGTH + 1), skipping(length).map(|rule| rule as u8))
        });
        if possible > length {
            *bound = Bound { moves: (possible - depth) as f32, rule };
        }
        possible <= longest
    }
}

impl<P: Puzzle> Graph for PuzzleGraph<P> {
    fn bytes_per_position(&self) -> usize {
        if self.fits_word { 0 } else { size_of::<P::State>() }
    }

    fn add_start(&mut self, explored: &mut Explored) -> Flow {
        if explored.longest > 0 {
            self.add_child(&explored.table, self.start, (0, 0, 0));
        }
        self.examine_children(explored)
    }

    fn expand(&mut self, explored: &mut Explored, expansion: Expansion) -> Flow {
        let length = expansion.length.min(MAX_LENGTH);
        if length > self.length {
            self.length = length;
            self.heuristic.context.begin_iteration(length, &self.query);
        }
        // A wide beam is expanded in parts, so that its children take little memory before they are stored.
        let most_children = MOST_IN_BATCH.min((4 << 20) / size_of::<P::State>().max(1));
        for &parent in expansion.parents {
            if self.records.len() + Moves::CAPACITY > most_children {
                self.examine_children(explored)?;
            }
            self.play_moves(explored, parent, expansion.good_enough)?;
        }
        self.examine_children(explored)
    }

    fn keep_only(&mut self, first: NodeId, kept: &[NodeId]) {
        if !self.fits_word {
            let kept = Vec::from_iter(kept.iter().map(|&id| self.positions[id as usize]));
            self.positions.truncate(first as usize);
            self.positions.extend(kept);
        }
    }
}

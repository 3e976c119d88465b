//! The working memory of the general search (`ida_star`). The search expands a batch of
//! nodes of one depth together, and stores all their children in the `SearchLevel` of the next
//! depth.

use bytemuck::Zeroable;

use super::moves::{Move, Moves};
use super::node::Node;
use super::puzzle::Puzzle;
use super::query::MAX_LENGTH;
use super::visits::Visits;
use crate::simd::Simd;

/// The number of slots for nodes in a level. It is a power of two, so that `index % CAPACITY` is a
/// cheap mask that lets the compiler drop the bounds check.
pub const CAPACITY: usize = 512;
/// The bytes reserved for each path in a level deeper than `SHORT_PATH` moves.
const LONG_PATH: usize = MAX_LENGTH as usize + 1;
/// The bytes reserved for each shorter path of several moves. It is one cache line.
const SHORT_PATH: usize = 64;

/// The index of a node in its level. A level's nodes are stored in move order.
pub type NodeIndex = u16;

/// The list 0, 1, 2 and so on. A prefix of it lists all nodes of a level.
static ALL_INDICES: [NodeIndex; CAPACITY] = {
    let mut indices = [0; CAPACITY];
    let mut index = 0;
    while index < CAPACITY {
        indices[index] = index as NodeIndex;
        index += 1;
    }
    indices
};

/// For each byte, the positions of its set bits, lowest first. The remaining entries are padding.
static SET_BITS: [[u8; 8]; 256] = {
    let mut bits = [[0; 8]; 256];
    let mut case = 0;
    while case < 8 * 256 {
        let byte = case / 8;
        let bit = case % 8;
        bits[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        case += 1;
    }
    bits
};

/// Returns the most parents whose children are sure to fit in a level, for a puzzle with this many
/// moves.
pub fn max_batch_size(move_count: usize) -> usize {
    (CAPACITY - 1) / move_count
}

/// Converts a node's index to an array index that needs no bounds check.
#[inline(always)]
pub fn slot(index: NodeIndex) -> usize {
    usize::from(index) % CAPACITY
}

#[inline(always)]
fn path_stride(length: u8) -> usize {
    match usize::from(length) {
        0 | 1 => 1,
        2..=SHORT_PATH => SHORT_PATH,
        _ => LONG_PATH,
    }
}

fn boxed_array<T: Clone, const COUNT: usize>(item: T) -> Box<[T; COUNT]> {
    vec![item; COUNT].try_into().ok().expect("as many as the array holds")
}

/// The paths of a level's nodes, one every `path_stride` bytes.
#[derive(Zeroable)]
#[repr(align(64))]
struct Paths([Move; (CAPACITY + 1) * LONG_PATH]);

/// The children of one batch of parents, with an array for each field.
pub struct LevelNodes<State> {
    depth: u8,
    /// How many of its last moves each node's path holds: all of them, or one.
    path_length: u8,
    pub count: usize,
    states: Box<[State; CAPACITY]>,
    /// Each node's parent in the level above. This array and `played` have eight spare entries,
    /// because `generate` writes eight at a time.
    parents: [NodeIndex; CAPACITY + 8],
    /// The move that led to each node.
    played: [Move; CAPACITY + 8],
    paths: Box<Paths>,
}

/// The memos that one rule has computed for a level's nodes, and the nodes that it did not cut.
#[derive(Clone)]
pub struct RuleResults {
    pub memos: [u64; CAPACITY],
    /// If this is false, all memos are 0.
    pub has_memos: bool,
    /// The nodes that the rule did not cut, in the first `passed_count` entries.
    pub passed: [NodeIndex; CAPACITY],
    /// `None` if the rule cut nothing, in which case `passed` is not filled in.
    pub passed_count: Option<usize>,
}

/// The working memory of the search at one depth.
pub struct SearchLevel<State> {
    pub nodes: LevelNodes<State>,
    /// The results of each rule, by its index.
    pub results: Vec<RuleResults>,
    /// For each parent in the batch, the legal moves that no rule has pruned.
    pub open: Vec<Moves>,
}

impl<State: Copy> SearchLevel<State> {
    pub fn new(filler: State, depth: u8, rules: usize) -> Self {
        let parents = [0; CAPACITY + 8];
        let played = [0; CAPACITY + 8];
        let mut nodes = LevelNodes {
            depth,
            path_length: depth,
            count: 0,
            states: boxed_array(filler),
            parents,
            played,
            paths: bytemuck::zeroed_box(),
        };
        // Touch the pages now, so that no timed search pays for the page faults.
        nodes.paths.0[..CAPACITY * path_stride(depth)].fill(1);
        let results = RuleResults {
            memos: [0; CAPACITY],
            has_memos: false,
            passed: [0; CAPACITY],
            passed_count: None,
        };
        Self { nodes, results: vec![results; rules], open: Vec::new() }
    }

    /// Makes the start position the only node of this level. `memos` pairs a rule's index with its
    /// memo.
    pub fn start_from(&mut self, start: State, memos: impl Iterator<Item = (usize, u64)>) {
        self.nodes.states[0] = start;
        memos.for_each(|(rule, memo)| self.results[rule].memos[0] = memo);
    }
}

/// A read-only view of a level's nodes, small enough to stay in registers.
pub struct LevelView<'a, State> {
    path_length: u8,
    states: &'a [State; CAPACITY],
    parents: &'a [NodeIndex; CAPACITY + 8],
    paths: &'a Paths,
    /// The distance in bytes from the start of one path to the start of the next.
    path_stride: usize,
}

impl<State> Clone for LevelView<'_, State> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<State> Copy for LevelView<'_, State> {}

impl<'a, State> LevelView<'a, State> {
    #[inline(always)]
    pub fn state(self, index: NodeIndex) -> &'a State {
        &self.states[slot(index)]
    }

    /// Returns the index of the node's parent in the level above.
    #[inline(always)]
    pub fn parent(self, index: NodeIndex) -> NodeIndex {
        self.parents[slot(index)]
    }

    /// Returns the positions and the parents of the first `count` nodes.
    #[inline(always)]
    pub fn states_and_parents(self, count: usize) -> (&'a [State], &'a [NodeIndex]) {
        let count = count.min(CAPACITY);
        (&self.states[..count], &self.parents[..count])
    }

    #[inline(always)]
    pub fn path(self, index: NodeIndex) -> &'a [Move] {
        &self.padded_path(index)[..self.path_length.into()]
    }

    /// Returns the node's path followed by arbitrary bytes, so that it can be copied with a fixed
    /// size.
    #[inline(always)]
    fn padded_path(self, index: NodeIndex) -> &'a [Move] {
        &self.paths.0[usize::from(index) * self.path_stride % (CAPACITY * LONG_PATH)..][..LONG_PATH]
    }
}

/// The children that no rule has cut so far, with their parents and one rule's memos for those.
pub struct ChildBatch<'a, P: Puzzle> {
    /// The first child, which leads to the puzzle's tables.
    pub(crate) first: Node<'a, P>,
    pub(crate) indices: &'a [NodeIndex],
    pub(crate) children: LevelView<'a, P::State>,
    pub(crate) parents: LevelView<'a, P::State>,
    pub(crate) parent_memos: &'a [u64; CAPACITY],
    pub(crate) visits: &'a Visits<P::State>,
}

impl<P: Puzzle> ChildBatch<'_, P> {
    /// The positions before and after the move that led to a child.
    #[inline(always)]
    pub(crate) fn states(&self, index: NodeIndex) -> (&P::State, &P::State) {
        (self.parents.state(self.children.parent(index)), self.children.state(index))
    }

    #[inline(always)]
    pub(crate) fn parent_memo(&self, index: NodeIndex) -> u64 {
        self.parent_memos[slot(self.children.parent(index))]
    }
}

impl<State: Copy> LevelNodes<State> {
    #[inline(always)]
    pub fn indices(&self) -> &'static [NodeIndex] {
        &ALL_INDICES[..self.count]
    }

    #[inline(always)]
    pub fn view(&self) -> LevelView<'_, State> {
        let Self { path_length, ref states, ref parents, ref paths, .. } = *self;
        LevelView { path_length, states, parents, paths, path_stride: path_stride(path_length) }
    }

    /// Copying paths takes much of the time of a quick node, so the search does it only if a rule needs it.
    pub fn keep_whole_paths(&mut self, is_needed: bool) {
        self.path_length = if is_needed { self.depth } else { self.depth.min(1) };
    }

    /// Fills the level with the children that the `open` moves of `parents` lead to.
    #[inline(always)]
    pub fn generate(
        &mut self,
        s: impl Simd,
        puzzle: &impl Puzzle<State = State>,
        above: LevelView<State>,
        parents: &[NodeIndex],
        open: &[Moves],
        move_count: usize,
    ) {
        let mut count = 0;
        // Lists the moves in one byte of a set. To avoid branches it always writes eight entries,
        // and the next call overwrites those that were not needed.
        let mut append_moves = |parent, byte: u8, first: Move| {
            let played =
                u64::from_ne_bytes(SET_BITS[usize::from(byte)]) + u64::from_ne_bytes([first; 8]);
            self.played[count % CAPACITY..][..8].copy_from_slice(&played.to_ne_bytes());
            self.parents[count % CAPACITY..][..8].fill(parent);
            count += byte.count_ones() as usize;
        };
        if move_count <= 8 {
            parents
                .iter()
                .zip(open)
                .for_each(|(&parent, open)| append_moves(parent, open.low_bits() as u8, 0));
        } else {
            for (&parent, open) in parents.iter().zip(open) {
                (0..move_count.div_ceil(8)).for_each(|index| {
                    append_moves(parent, open.bytes()[index % 16], 8 * index as Move)
                });
            }
        }
        self.count = count;
        match self.view().path_stride {
            1 => self.play::<1>(s, puzzle, above),
            SHORT_PATH => self.play::<SHORT_PATH>(s, puzzle, above),
            _ => self.play::<LONG_PATH>(s, puzzle, above),
        }
    }

    /// Computes the position and path of each child that `generate` has listed.
    #[inline(always)]
    fn play<const STRIDE: usize>(
        &mut self,
        s: impl Simd,
        puzzle: &impl Puzzle<State = State>,
        above: LevelView<State>,
    ) {
        let last = usize::from(above.path_length) % STRIDE;
        let links = self.parents.iter().zip(&self.played);
        let nodes =
            self.states[..self.count].iter_mut().zip(self.paths.0.as_chunks_mut::<STRIDE>().0);
        for ((state, path), (&parent, &played)) in nodes.zip(links) {
            puzzle.play_into(s, above.state(parent), played, state);
            if STRIDE > 1 {
                path.copy_from_slice(&above.padded_path(parent)[..STRIDE]);
            }
            path[last] = played;
        }
    }
}

impl RuleResults {
    /// Returns the nodes that remain after this rule, given those that remained before it.
    #[inline(always)]
    pub fn survivors<'a>(&'a self, before: &'a [NodeIndex]) -> &'a [NodeIndex] {
        self.passed_count.map_or(before, |count| &self.passed[..count])
    }
}

//! The rule `sequences`, which learns which move sequences are redundant and prunes them.
//!
//! A sequence is redundant if a shorter one, or an equally long one that comes earlier in move
//! order, always leads to the same position. The user sorts positions into *kinds* on which moves
//! act alike. From one position of each kind, a breadth-first search in move order finds the
//! sequences that reach nothing new. Both sequences of such a pair were played there, so the one
//! that is kept is legal wherever the pruned one is. An Aho-Corasick automaton then recognizes the
//! redundant sequences at the end of a path.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use indexmap::IndexMap;

use crate::search::about::{About, Guarantee};
use crate::search::hash::FixedState;
use crate::search::moves::{Move, Moves};
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::rule::Rule;
use crate::search::space::{self, successors};
use crate::search::tables::set_up::{self, PerPuzzle};

/// The search for redundant sequences stops growing when it has kept this many.
const MOST_SEQUENCES: usize = 100_000;
const MOST_KINDS: usize = 256;
/// Each pair of equal sequences is checked on this many other positions of the same kind.
const TRIALS: usize = 16;

pub const SEQUENCES: About = About::new(
    "sequences",
    "Skips a move if the last few moves would have the same effect as a shorter sequence, or as \
     one that is tried earlier.",
    "The other sequence is legal there too and leads to the same position, so a solution with the \
     skipped one is not the first among the shortest.",
)
.known_as("Duplicate pruning (Taylor and Korf, 1993); move pruning (Burch and Holte, 2011)")
.under_exact(Guarantee::Unsound)
.depth_first_only();

/// The rule `sequences`: move pruning, learned from the puzzle.
///
/// ```
/// use prunelab::{Lab, rules::Sequences, tiles::Tiles};
///
/// // Where the blank is decides what each sequence does.
/// let lab = Lab::new().puzzle(Tiles::<8>, Sequences::<Tiles<8>>::new(|board| board.place_of(0)));
/// assert!(lab.search("tiles8")?.solve("3 1 2 6 4 5 7 8 0")?.cuts("sequences") > 0);
/// # Ok::<(), prunelab::Error>(())
/// ```
pub struct Sequences<P: Puzzle> {
    kind: fn(&P::State) -> usize,
    automaton: PerPuzzle<Automaton>,
}

impl<P: Puzzle> Sequences<P> {
    /// `kind` sorts positions into at most 256 kinds. All of one kind must have the same legal
    /// moves, which lead to the same kinds, and two sequences that agree on one must agree on all.
    /// Where every move is always legal and permutes the pieces, that is `|_| 0`.
    ///
    /// What the rule learns is tried on other positions, and a difference ends the search with an
    /// error. It needs moves that can be taken back.
    pub const fn new(kind: fn(&P::State) -> usize) -> Self {
        Self { kind, automaton: PerPuzzle::new() }
    }

    #[inline(always)]
    fn automaton(&self, node: &Node<P>) -> Option<&Automaton> {
        self.automaton.get(node, |puzzle| Automaton::learn(puzzle, self.kind))
    }
}

impl<P: Puzzle> Rule<P> for Sequences<P> {
    fn about(&self) -> About {
        // Only the start's memo is computed from a path.
        SEQUENCES.ignores_earlier_moves()
    }

    /// The automaton's state. With several kinds, the kind at the start of the path is not known,
    /// so the automaton starts afresh at this node.
    #[inline(always)]
    fn memo(&self, node: &Node<P>) -> u64 {
        let Some(automaton) = self.automaton(node) else { return UNKNOWN };
        let start = automaton.kinds.get_index_of(&(self.kind)(node.state));
        let path = if automaton.kinds.len() == 1 { node.path } else { &[] };
        let start = start.map_or(UNKNOWN, |start| start as u64 + 1);
        path.iter().fold(start, |state, &played| automaton.after(state, played))
    }

    #[inline(always)]
    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        let Some(automaton) = self.automaton(child) else { return UNKNOWN };
        automaton.after(parent.memo, child.path[child.path.len() - 1])
    }

    #[inline(always)]
    fn bars(&self, node: &Node<P>) -> Moves {
        self.automaton(node).map_or(Moves::NONE, |automaton| automaton.pruned(node.memo))
    }
}

/// The state after a position of a kind that no sample had. It prunes nothing, and every move
/// leads back to it.
const UNKNOWN: u64 = 0;

/// Its first states are [`UNKNOWN`] and the empty sequence of each kind.
pub struct Automaton {
    kinds: IndexMap<usize, (), FixedState>,
    /// The next state, at `state * width + move`.
    next: Vec<u32>,
    width: usize,
    pruned: Vec<Moves>,
}

impl Automaton {
    /// The state of the empty sequence, where all positions are of one kind.
    pub const START: u64 = 1;

    pub fn learn<P: Puzzle>(puzzle: &P, kind: fn(&P::State) -> usize) -> Result<Self> {
        set_up::in_memory(set_up::name_for(puzzle, "sequences"), || {
            let automaton = Trie::learn(puzzle, kind)?.into_automaton();
            let bytes = size_of_val(&automaton.next[..]) + size_of_val(&automaton.pruned[..]);
            Ok((automaton, bytes))
        })
    }

    #[inline(always)]
    pub fn pruned(&self, state: u64) -> Moves {
        self.pruned[state as usize]
    }

    #[inline(always)]
    pub fn after(&self, state: u64, played: Move) -> u64 {
        self.next[state as usize * self.width + usize::from(played)].into()
    }
}

/// A sequence that is not redundant, played from a position of some kind.
#[derive(Clone, Copy, Default)]
struct Sequence {
    /// The index of the sequence without its last move.
    prefix: usize,
    last: Move,
    /// The index of the sequence without its first move.
    suffix: usize,
    pruned: Moves,
    /// Whether the automaton needs a state for it, because it starts a redundant sequence that has
    /// no redundant suffix.
    is_needed: bool,
}

/// All such sequences, the shorter first, and within a kind in move order.
struct Trie {
    kinds: IndexMap<usize, (), FixedState>,
    sequences: Vec<Sequence>,
    /// For a sequence followed by a move, the longest suffix that is in the trie. It is stored at
    /// `sequence * width + move`.
    next: Vec<usize>,
    width: usize,
}

impl Trie {
    fn learn<P: Puzzle>(puzzle: &P, kind: fn(&P::State) -> usize) -> Result<Self> {
        // 1. Sort some positions into kinds. The search starts from the first of each kind.
        let mut members = IndexMap::<usize, Vec<P::State>, FixedState>::default();
        for (state, _) in space::samples(puzzle, "`sequences`")? {
            members.entry(kind(&state)).or_default().push(state);
        }
        ensure!(
            members.len() <= MOST_KINDS,
            "`sequences` takes at most {MOST_KINDS} kinds of {}",
            puzzle.name()
        );
        let not_alike = |one: &P::State, other: &P::State, difference: &str| {
            let one = puzzle.text(one);
            let other = puzzle.text(other);
            anyhow!("`sequences` is told that `{one}` and `{other}` are alike, but {difference}")
        };
        for alike in members.values() {
            let ways = |state| successors(puzzle, state).map(|(m, after)| (m, kind(&after)));
            if let Some(other) = alike.iter().find(|&&other| !ways(other).eq(ways(alike[0]))) {
                let difference = "their moves differ, or lead to other kinds";
                return Err(not_alike(&alike[0], other, difference));
            }
        }

        // 2. Lengthen the sequences of all kinds together, since a suffix is of another kind.
        let kinds = members.keys().map(|&kind| (kind, ())).collect();
        let width = puzzle.move_names().len();
        let root = Sequence { is_needed: true, ..Sequence::default() };
        let mut trie =
            Self { kinds, sequences: vec![root; members.len() + 1], next: vec![0; width], width };
        let mut ends = Vec::from_iter(members.values().map(|alike| alike[0]).enumerate());
        let mut reached = HashMap::<_, _, FixedState>::from_iter(ends.iter().copied().zip(1..));
        let mut index = 1;
        while let Some(&(start, end)) = ends.get(index - 1) {
            let suffix = trie.sequences[index].suffix;
            trie.sequences[index].pruned = trie.sequences[suffix].pruned;
            trie.next.extend_from_within(suffix * width..(suffix + 1) * width);
            for (last, after) in successors(puzzle, end) {
                let slot = index * width + usize::from(last);
                if index <= members.len() {
                    trie.next[slot] =
                        members.get_index_of(&kind(&after)).map_or(0, |root| root + 1);
                }
                if trie.sequences[index].pruned.has(last) {
                    continue;
                }
                if let Some(&earlier) = reached.get(&(start, after)) {
                    let pruned = [trie.moves(index), vec![last]].concat();
                    let kept = trie.moves(earlier);
                    let play = |state, moves: &[Move]| {
                        let step =
                            |state, &m| puzzle.moves(&state).has(m).then(|| puzzle.play(&state, m));
                        moves.iter().try_fold(state, step)
                    };
                    let alike = &members[start];
                    let mut others = alike.iter().step_by(alike.len().div_ceil(TRIALS));
                    if let Some(other) = others.find(|&&s| play(s, &pruned) != play(s, &kept)) {
                        let names = puzzle.move_names();
                        let [pruned, kept] = [pruned, kept].map(|moves| {
                            Vec::from_iter(moves.iter().map(|&m| &*names[usize::from(m)])).join(" ")
                        });
                        let difference = format!("`{pruned}` equals `{kept}` only on the first");
                        return Err(not_alike(&alike[0], other, &difference));
                    }
                    trie.prune(index, last);
                } else if trie.sequences.len() < puzzle.scaled(MOST_SEQUENCES) {
                    let suffix = std::mem::replace(&mut trie.next[slot], trie.sequences.len());
                    reached.insert((start, after), trie.sequences.len());
                    trie.sequences.push(Sequence {
                        prefix: index,
                        last,
                        suffix,
                        ..Sequence::default()
                    });
                    ends.push((start, after));
                }
            }
            index += 1;
        }
        Ok(trie)
    }

    fn moves(&self, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while index > self.kinds.len() {
            moves.insert(0, self.sequences[index].last);
            index = self.sequences[index].prefix;
        }
        moves
    }

    fn prune(&mut self, mut index: usize, last: Move) {
        self.sequences[index].pruned = self.sequences[index].pruned | Moves::only(last);
        while !std::mem::replace(&mut self.sequences[index].is_needed, true) {
            index = self.sequences[index].prefix;
        }
    }

    /// A sequence that is not needed acts as its suffix does, and shares its state.
    fn into_automaton(self) -> Automaton {
        let Self { kinds, sequences, next, width } = self;
        let mut states = Vec::<u32>::new();
        let mut pruned = Vec::new();
        for sequence in &sequences {
            states.push(if sequence.is_needed {
                pruned.len() as u32
            } else {
                states[sequence.suffix]
            });
            if sequence.is_needed {
                pruned.push(sequence.pruned);
            }
        }
        let rows = next.chunks(width).zip(&sequences).filter(|(_, sequence)| sequence.is_needed);
        let next = rows.flat_map(|(row, _)| row).map(|&index| states[index]).collect();
        Automaton { kinds, next, width, pruned }
    }
}

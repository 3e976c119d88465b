//! A pattern database of any puzzle: named, cached and checked.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::abstraction::{AbstractGraph, Abstraction};
use super::build;
use super::cache::Stored;
use super::set_up::{self, PerPuzzle};
use crate::search::hash::FoldingHasher;
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::space::{self, successors};

/// A table of lower bounds. For each entry of an [`Abstraction`], which has an example, it holds
/// the distance to the solved position's entry. The puzzle must have moves that can be taken back,
/// and no goal test.
///
/// The table is set up when it is first read, and that time is not counted as search time. It is
/// built on all threads and then kept on disk with a checksum. A few thousand fixed positions check
/// it against the puzzle. Their indices are hashed into the file's name, so that a changed
/// abstraction gets a new file.
///
/// If the table cannot be set up, it reads as zeros, and the search ends with the error.
pub struct PatternDatabase<P: Puzzle, A> {
    abstraction: A,
    /// `None` for a table that is built from whole positions.
    own_build: Option<OwnBuild<P, A>>,
    tables: PerPuzzle<Stored>,
    /// Stands in for a table that could not be set up.
    zeros: OnceLock<Vec<u8>>,
}

type Build<P, A> = fn(&P, &A, &str) -> Result<Stored>;
/// Reads a position's lower bound from a table.
type BoundIn<P, A> = fn(&A, &P, &[u8], &<P as Puzzle>::State) -> u8;

/// How an abstraction builds its table without whole positions.
struct OwnBuild<P: Puzzle, A> {
    build: Build<P, A>,
    /// Hashes what the table depends on, beside a position's index.
    sign: fn(&A, &P::State, &mut FoldingHasher),
    bound_in: BoundIn<P, A>,
}

impl<P: Puzzle, A: Abstraction<P>> PatternDatabase<P, A> {
    /// A table that is built by playing moves on whole positions. The build keeps a position for
    /// each entry at the current distance.
    pub const fn new(abstraction: A) -> Self {
        Self { abstraction, own_build: None, tables: PerPuzzle::new(), zeros: OnceLock::new() }
    }

    /// A table that is built from the abstraction's own moves. The build takes three bytes for each
    /// entry.
    pub const fn from_graph(abstraction: A) -> Self
    where
        A: AbstractGraph<P>,
    {
        let sign = |graph: &A, state: &P::State, signature: &mut FoldingHasher| {
            let visit = |index, variant| (index, variant).hash(signature);
            graph.neighbors(graph.index(state), graph.variant(state), visit);
        };
        let bound_in = |graph: &A, _: &P, table: &[u8], state: &P::State| table[graph.index(state)];
        let own_build = Some(OwnBuild { build: build::from_graph, sign, bound_in });
        Self { abstraction, own_build, tables: PerPuzzle::new(), zeros: OnceLock::new() }
    }

    /// A table whose bytes are not plain distances. The abstraction's name must change with their meaning.
    pub(crate) fn with_format(abstraction: A, build: Build<P, A>, bound_in: BoundIn<P, A>) -> Self {
        let own_build = Some(OwnBuild { build, sign: |_, _, _| {}, bound_in });
        Self { own_build, ..Self::new(abstraction) }
    }

    /// The abstraction that the table was made from.
    pub fn abstraction(&self) -> &A {
        &self.abstraction
    }

    /// The entry of the node's position: a lower bound on its distance.
    #[inline(always)]
    pub fn distance(&self, node: &Node<P>) -> u32 {
        self.entry(node, self.abstraction.index(node.state))
    }

    /// The whole table of the node's puzzle, for a rule that reads it for other positions too.
    #[inline(always)]
    pub fn entries(&self, node: &Node<P>) -> &[u8] {
        match self.table(node) {
            Some(table) => &table.entries,
            None => self.zeros.get_or_init(|| vec![0; self.abstraction.size()]),
        }
    }

    /// One entry. Unlike [`entries`](Self::entries), this needs no memory if the set-up has failed.
    #[inline(always)]
    pub(crate) fn entry(&self, node: &Node<P>, index: usize) -> u32 {
        self.table(node).map_or(0, |table| table.entries[index].into())
    }

    #[inline(always)]
    fn table(&self, node: &Node<P>) -> Option<&Stored> {
        self.tables.get(node, |puzzle| self.set_up(puzzle))
    }

    fn set_up(&self, puzzle: &P) -> Result<Stored> {
        let started = Instant::now();
        let abstraction = &self.abstraction;
        let short_name = abstraction.name();
        let title = format!("the pattern database `{short_name}`");
        ensure!(
            short_name
                .chars()
                .all(|symbol| symbol.is_ascii_alphanumeric() || "-_".contains(symbol)),
            "{title} needs a name of letters, digits, `-` and `_`"
        );
        ensure!(
            !space::has_goal_test(puzzle),
            "{title} is built from one solved position, but {} has a goal test",
            puzzle.name()
        );
        let samples = space::samples(puzzle, &title)?;
        let size = abstraction.size();
        let mut signature = FoldingHasher::default();
        for (state, _) in &samples {
            let index = abstraction.index(state);
            ensure!(
                index < size,
                "{title} has {size} entries, but gives `{}` the index {index}",
                puzzle.text(state)
            );
            (index, size).hash(&mut signature);
            if let Some(own) = &self.own_build {
                (own.sign)(abstraction, state, &mut signature);
            }
        }
        let name =
            set_up::name_for(puzzle, &format!("{short_name}-{:08x}", signature.finish() >> 32));
        let build = self.own_build.as_ref().map_or(build::from_positions as _, |own| own.build);
        let stored = set_up::cached(&name, started, &|| build(puzzle, abstraction, &name))?;

        let entry = |state: &P::State| match &self.own_build {
            Some(own) => u32::from((own.bound_in)(abstraction, puzzle, &stored.entries, state)),
            None => u32::from(stored.entries[abstraction.index(state)]),
        };
        for &(state, moves) in &samples {
            let mut most = moves;
            // An entry that is the least of several variants may drop by more than one in a move.
            if self.own_build.is_none() {
                for (_, child) in successors(puzzle, state) {
                    most = most.min(entry(&child) + 1);
                }
            }
            ensure!(
                entry(&state) <= most,
                "{title} is no lower bound: it gives `{}` {} moves, where {most} is the most. \
                 Its index must hold all that decides the next index",
                puzzle.text(&state),
                entry(&state)
            );
        }
        Ok(stored)
    }
}

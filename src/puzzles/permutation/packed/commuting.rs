//! Finds from a puzzle's moves which of them may follow each other in a *canonical sequence*: one
//! that merges the powers of a move, and has commuting moves in move order.

use std::collections::HashSet;

use super::layout::{Layout, product};
use crate::search::{Move, Moves};

#[derive(Clone, Copy, Default)]
struct Neighbors {
    commuting: Moves,
    /// The commuting moves that come earlier in move order, or that merge with this one into one
    /// move or none.
    barred: Moves,
    /// The most times in a row that the move is worth playing. Beyond that, its inverse gets there
    /// sooner.
    longest_run: usize,
}

pub struct Commuting(Vec<Neighbors>);

impl Commuting {
    pub fn new(Layout { moves, inverses, .. }: &Layout) -> Self {
        let known = HashSet::<_>::from_iter(moves);
        let neighbors_of = |(sources, played): (&Vec<_>, Move)| {
            let inverse = inverses[usize::from(played)];
            let mut neighbors = Neighbors::default();
            for (other_sources, other) in moves.iter().zip(0..) {
                let both = product(sources, other_sources);
                if both == product(other_sources, sources) {
                    neighbors.commuting = neighbors.commuting | Moves::only(other);
                    if other < played || other == inverse || known.contains(&both) {
                        neighbors.barred = neighbors.barred | Moves::only(other);
                    }
                }
            }
            // Of two runs of half the order, the one of the earlier move is kept.
            let order = order_of(sources);
            neighbors.longest_run = if played <= inverse { order / 2 } else { (order - 1) / 2 };
            neighbors
        };
        Self(moves.iter().zip(0..).map(neighbors_of).collect())
    }

    /// The moves that cannot follow the path in a canonical sequence.
    #[inline(always)]
    pub fn bars(&self, path: &[Move]) -> Moves {
        let Some(&last) = path.last() else { return Moves::NONE };
        let Neighbors { mut commuting, mut barred, longest_run } = self.0[usize::from(last)];
        let mut run = 1;
        let mut is_in_run = true;
        // A move that commutes with the end of the path could as well be played before that end.
        for &earlier in path.iter().rev().skip(1) {
            is_in_run &= earlier == last;
            run += usize::from(is_in_run);
            let neighbors = &self.0[usize::from(earlier)];
            commuting = commuting & neighbors.commuting;
            if commuting == Moves::NONE {
                break;
            }
            barred = barred | commuting & neighbors.barred;
        }
        if run >= longest_run { barred | Moves::only(last) } else { barred }
    }
}

/// The order of a permutation, or a number above twice the longest solution.
fn order_of(sources: &[u16]) -> usize {
    const ENOUGH: usize = 600;
    let mut power = sources.to_vec();
    let is_identity = |power: &[u16]| power.iter().zip(0..).all(|(&source, place)| source == place);
    let mut order = 1;
    while order < ENOUGH && !is_identity(&power) {
        power = product(&power, sources);
        order += 1;
    }
    order
}

//! One deep iteration on all threads, with the answer that one thread would give.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::pruner::Node;
use super::walk::{Step, Walk};
use crate::puzzles::cube::cubies::Cube;
use crate::search::{Limits, Meter, Outcome};
use crate::simd::Simd;

/// Three moves give over a thousand subtrees to share out.
const SPLIT_DEPTH: u32 = 3;

pub fn iterate<S: Simd>(walk: &mut Walk<S>, cube: Cube, length: u32) -> Option<Outcome> {
    let pruner = walk.pruner;
    let mut start = pruner.start(cube);
    let mut subtrees: Vec<(Node, Vec<Step>)> = Vec::new();
    if pruner.examine(&mut start, length).is_none() {
        subtrees.push((start, Vec::new()));
    }
    for left in (length - SPLIT_DEPTH + 1..=length).rev() {
        for (mut node, steps) in std::mem::take(&mut subtrees) {
            for played in pruner.branch(&mut node, left, &mut walk.meter.tally) {
                let mut child = pruner.child(&node, played);
                if pruner.examine(&mut child, left - 1).is_none() {
                    subtrees.push((child, [&[(played, node.reversed)], &steps[..]].concat()));
                }
            }
        }
    }

    // Subtrees are taken in order, so all that come before a solution are finished.
    let (next, left) = (AtomicUsize::new(0), length - SPLIT_DEPTH);
    let finds = rayon::broadcast(|_| {
        let mut walk = Walk::new(pruner, Meter::new(Limits::default()), true);
        walk.sweep_up_to = if pruner.context.tables.coset.is_some() { left } else { 0 };
        loop {
            let place = next.fetch_add(1, Relaxed);
            let (node, steps) = subtrees.get(place)?;
            let flow = pruner.context.s.enter(
                #[inline(always)]
                || walk.descend(*node, left),
            );
            if flow.is_break() {
                next.store(subtrees.len(), Relaxed);
                walk.steps.extend(steps);
                return Some((place, walk.outcome()));
            }
        }
    });
    finds.into_iter().flatten().min_by_key(|find| find.0).map(|find| find.1)
}

//! Estimates the size of a search tree that is too large to search. The method is Knuth's
//! estimator, with a sample of many nodes at each level instead of one.
//!
//! A *pass* goes through one iteration, level by level. At each level it counts the moves that no
//! rule prunes, and plays a random sample of them. The size of the sample is the pass's *width*.
//! Each sampled node gets a *weight*: the number of nodes that it represents. The estimate is
//! unbiased, and exact if no level exceeds the width. The variance between passes gives a
//! confidence interval.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use rand::RngExt;

use super::deferred;
use super::tree::Tree;
use crate::random::Random;
use crate::statistics::{mean, student_interval};

/// The smallest relative margin of an interval. Passes can agree and yet all have missed a small
/// subtree, such as that of a solution.
const MIN_MARGIN: f64 = 0.005;
/// The largest share of the tree that one sampled node may account for, if its subtree is as large
/// as that of the solution's node at the same level.
const MAX_SHARE_PER_NODE: f64 = 0.1;
/// At most this many positions along the solution get a pilot pass, which roughly measures their
/// subtrees.
const PILOT_PASSES: u32 = 20;
const PILOT_WIDTH: usize = 64;
/// The pilot passes can raise the width of a level up to this.
const MAX_RAISED_WIDTH: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub nodes: f64,
    /// The lower end of the 95% confidence interval.
    pub low: f64,
    pub high: f64,
}

/// How much work to spend on an estimate.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The width of the first passes.
    first_width: usize,
    /// The width is raised up to this while the interval is too wide.
    max_width: usize,
    passes: usize,
}

impl Effort {
    /// The width is raised until the interval is within this share of the estimate.
    const MARGIN: f64 = 0.08;
    pub const PRECISE: Self = Self { first_width: 4096, max_width: 1 << 18, passes: 10 };
    /// For trees that are compared with others of nearly their size. Small ones are counted exactly.
    pub const FINE: Self = Self { first_width: 1 << 14, max_width: 1 << 14, passes: 2 };
    /// Enough for one of many estimates whose errors average out.
    pub const ROUGH: Self = Self { first_width: 128, max_width: 128, passes: 2 };
}

/// Estimates the search trees of one position.
pub struct Estimator<'a> {
    tree: Box<dyn Tree + 'a>,
    random: Random,
    /// The number of passes made so far.
    passes: u64,
    /// The largest weight that a sampled node should have, indexed by its moves left.
    max_weights: Vec<f64>,
}

impl<'a> Estimator<'a> {
    /// Prepares estimates of `tree`, whose position has a known solution of `moves` moves.
    /// `along(n)` returns the tree of the position on that solution with `n` moves left.
    ///
    /// Most of a tree can lie below a few nodes. A sample that misses them gives a low estimate
    /// with a misleadingly narrow interval. The nodes along a solution are of that kind, so pilot
    /// passes measure their subtrees to decide how large each level's sample must be. This changes
    /// the variance of a pass, but not its mean.
    pub fn new(
        tree: Box<dyn Tree + 'a>,
        moves: u32,
        along: impl Fn(u32) -> Result<Box<dyn Tree + 'a>>,
        random: Random,
    ) -> Result<Self> {
        let mut estimator = Self { tree, random, passes: 0, max_weights: Vec::new() };
        // The size of the subtree on the solution, indexed by moves left.
        let mut sizes = vec![1.0];
        let step = moves.div_ceil(PILOT_PASSES).max(1) as usize;
        for moves_left in (1..moves + 1).rev().step_by(step).rev() {
            let main_tree = std::mem::replace(&mut estimator.tree, along(moves_left)?);
            let (levels, _) = estimator.pass(moves_left, PILOT_WIDTH)?;
            let size = levels.iter().sum::<f64>().max(sizes[sizes.len() - 1]);
            sizes.resize(moves_left as usize + 1, size);
            estimator.tree = main_tree;
        }
        let whole_size = sizes[sizes.len() - 1];
        estimator.max_weights = sizes
            .iter()
            .map(|size| MAX_SHARE_PER_NODE * whole_size / size)
            .take(moves as usize)
            .collect();
        Ok(estimator)
    }

    /// Makes one pass through the iteration of this length. Returns the estimated nodes of each
    /// level, starting with the children of the start, and whether these numbers are exact.
    pub fn pass(&mut self, length: u32, width: usize) -> Result<(Vec<f64>, bool)> {
        let Self { tree, random, passes, max_weights } = self;
        // Each pass has its own stream of random numbers. Two estimators with the same seed then
        // draw the same sample as far down as their trees agree, whatever earlier passes drew.
        random.set_stream(*passes);
        random.set_word_pos(0);
        *passes += 1;
        let mut levels = Vec::new();
        let mut weight = 1.0;
        let mut open = Vec::new();
        let mut sample = Vec::new();
        let is_cut = tree.skips(length).is_some() || tree.start(length).is_some();
        let mut size = if is_cut { 0 } else { 1 };
        for moves_left in (0..length as usize).rev() {
            open.clear();
            open.extend((0..size).map(|node| tree.branch(node, &mut |_, _| {})));
            let count: usize = open.iter().map(ExactSizeIterator::len).sum();
            levels.push(weight * count as f64);
            if moves_left == 0 || count == 0 {
                break;
            }
            let needed = max_weights
                .get(moves_left)
                .map_or(0.0, |max_weight| weight * count as f64 / max_weight);
            let sample_size = count.min(width.max(MAX_RAISED_WIDTH.min(needed as usize)));
            // Stratified sampling: split the level into equal parts and draw one move from each.
            // That has less variance than drawing from the whole level.
            let mut node = 0;
            let mut moves_before = 0;
            for stratum in 0..sample_size {
                let index = if sample_size == count {
                    stratum
                } else {
                    (stratum * count + random.random_range(0..count as u32) as usize) / sample_size
                };
                while moves_before + open[node].len() <= index {
                    moves_before += open[node].len();
                    node += 1;
                }
                let played = open[node].clone().nth(index - moves_before).expect("an open move");
                sample.push((node, played));
            }
            tree.play_all(&sample);
            sample.clear();
            weight *= count as f64 / sample_size as f64;
            size = tree.descend();
        }
        deferred::check()?;
        Ok((levels, weight == 1.0))
    }

    /// Makes one pass through each of these iterations. Returns their total nodes, and whether that
    /// number is exact.
    pub fn whole_tree(
        &mut self,
        lengths: RangeInclusive<u32>,
        width: usize,
    ) -> Result<(f64, bool)> {
        let mut nodes = 0.0;
        let mut is_exact = true;
        let mut share = 1.0;
        for length in lengths.rev() {
            // Shorter iterations add few nodes, so a smaller sample is enough for them.
            let (levels, is_pass_exact) =
                self.pass(length, ((width as f64 * share) as usize).max(width.div_ceil(8)))?;
            let added: f64 = levels.iter().sum();
            nodes += added;
            is_exact = is_exact && is_pass_exact;
            if added > 0.0 && !is_exact {
                share = 0.5 * added / nodes;
            }
        }
        Ok((nodes, is_exact))
    }

    /// Estimates the nodes of these iterations, each searched to its end. Returns `None` if `stop`
    /// was set.
    pub fn estimate(
        &mut self,
        lengths: RangeInclusive<u32>,
        effort: Effort,
        stop: &AtomicBool,
    ) -> Result<Option<Estimate>> {
        let Effort { first_width, max_width, passes } = effort;
        let mut width = first_width;
        loop {
            let mut counts = Vec::new();
            while counts.len() < passes {
                match self.whole_tree(lengths.clone(), width)? {
                    _ if stop.load(Relaxed) => return Ok(None),
                    (nodes, true) => return Ok(Some(Estimate { nodes, low: nodes, high: nodes })),
                    (nodes, false) => counts.push(nodes),
                }
            }
            let nodes = mean(&counts);
            let (_, high) = student_interval(&counts, 1).expect("several passes");
            let margin = (high / nodes - 1.0).max(MIN_MARGIN);
            if margin <= Effort::MARGIN || width == max_width {
                return Ok(Some(Estimate {
                    nodes,
                    low: nodes / (1.0 + margin),
                    high: nodes * (1.0 + margin),
                }));
            }
            // Aim well within the margin, so that it is seldom met only because the passes happened
            // to agree.
            let wider = (1.5 * margin / Effort::MARGIN).powi(2);
            width = max_width.min((width as f64 * wider) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::recipe::Recipe;
    use crate::random::stream;
    use crate::search::{Goal, Outcome};
    use crate::store::NEVER;
    use crate::testing::{SMALL_MEMORY, query, rules, standard};

    #[test]
    fn estimates_are_near_the_searched_trees_and_their_intervals_cover_them() {
        let mut cases = 0;
        let mut near = 0;
        let mut covered = 0;
        let mut sampled = 0;
        for (name, depth, fewer, sets) in [
            (
                "cube",
                10,
                2,
                &["corners", "misplaced+undo+commute", "inverse+three_axes", "all"][..],
            ),
            ("mayan", 5, 1, &["none", "independent+color_count", "all-transposition"]),
            ("tiles15", 40, 2, &["classic", "sequences+linear_conflict+perimeter"]),
        ] {
            let recipe = Recipe { memory: SMALL_MEMORY, ..Recipe::new(name, depth, 8) };
            for instance in
                crate::dataset::generate::in_memory(standard(), &recipe, &crate::store::NEVER)
                    .unwrap()
            {
                for set in sets {
                    // Below the depth there is no solution, so search counts the whole tree.
                    let puzzle = instance.puzzle;
                    let limit = depth - fewer;
                    let asked =
                        query(Goal::Shortest, Some(limit), rules(puzzle, Goal::Shortest, set));
                    let searched = puzzle.solve(&instance.state, &asked).unwrap();
                    assert_eq!(searched.outcome, Outcome::NoSolution);
                    let truth = searched.tally.nodes as f64;
                    let mut estimator = puzzle
                        .estimator(
                            std::slice::from_ref(&instance.state),
                            &asked,
                            stream(set, 0, 0, cases),
                        )
                        .unwrap();
                    if truth < 1e6 {
                        assert_eq!(
                            estimator.whole_tree(1..=limit, 1 << 30).unwrap(),
                            (truth, true),
                            "{set}"
                        );
                    }
                    let Estimate { nodes, low, high } =
                        estimator.estimate(1..=limit, Effort::PRECISE, &NEVER).unwrap().unwrap();
                    near += u64::from((nodes - truth).abs() <= 0.1 * truth);
                    covered += u64::from((low..=high).contains(&truth));
                    cases += 1;
                    sampled += u64::from(low < high);
                }
            }
        }
        assert!(
            10 * near >= 9 * cases && 10 * covered >= 9 * cases && 3 * sampled > cases,
            "{near} {covered} {sampled} of {cases}"
        );
    }
}

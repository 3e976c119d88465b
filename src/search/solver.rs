//! A whole solver from outside.

use super::about::About;
use super::meter::Meter;
use super::moves::Move;
use super::node::Node;
use super::puzzle::Puzzle;

/// A search of your own. Its name stands wherever a rule set's does, and it is timed, checked and
/// audited like one. Its solutions must be as long as those of IDA*, but need not be the same.
///
/// ```
/// use std::collections::{HashSet, VecDeque};
///
/// use prunelab::{About, Lab, Meter, Move, Node, Puzzle, Solver, tiles::Tiles};
///
/// struct BreadthFirst;
///
/// impl<P: Puzzle> Solver<P> for BreadthFirst {
///     fn about(&self) -> About {
///         About::new("bfs", "Breadth-first search.", "It meets positions nearest first.")
///     }
///
///     fn solve(&self, start: &Node<P>, meter: &mut Meter) -> Option<Vec<Move>> {
///         let (puzzle, mut seen) = (start.puzzle, HashSet::from([*start.state]));
///         let mut queue = VecDeque::from([(*start.state, Vec::new())]);
///         while let Some((state, path)) = queue.pop_front() {
///             if state == puzzle.solved() {
///                 return Some(path);
///             }
///             for played in puzzle.moves(&state).filter(|_| path.len() < start.left as usize) {
///                 meter.count_node().then_some(())?;
///                 let child = puzzle.play(&state, played);
///                 if seen.insert(child) {
///                     queue.push_back((child, [&path[..], &[played]].concat()));
///                 }
///             }
///         }
///         None
///     }
/// }
///
/// let lab = Lab::standard().solver(Tiles::<8>, BreadthFirst);
/// let found = lab.search("tiles8")?.rules("bfs")?.solve("3 1 2 4 0 5 6 7 8")?;
/// assert_eq!(found.solution(), Some("L U"));
/// # Ok::<(), prunelab::Error>(())
/// ```
pub trait Solver<P: Puzzle>: Send + Sync + 'static {
    /// Its name, how it searches, and why it finds a shortest solution.
    fn about(&self) -> About;

    /// A solution of at most `start.left` moves, if there is one that meets `start.goal`. It
    /// calls [`Meter::count_node`] for each move that it plays, and gives up when that says so.
    fn solve(&self, start: &Node<P>, meter: &mut Meter) -> Option<Vec<Move>>;
}

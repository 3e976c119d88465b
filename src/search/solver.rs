//! The traits for a user-defined search algorithm, which replaces IDA* instead of adding a rule to
//! it.

use super::about::About;
use super::heuristic::Heuristic;
use super::meter::Meter;
use super::moves::Move;
use super::node::Node;
use super::puzzle::Puzzle;

/// A search algorithm of your own. You can use its name wherever a rule set is expected, and it is
/// timed, checked and audited like a rule set. Its solutions must have the same length as those of
/// IDA*, but may consist of different moves. To ask rules, implement [`InformedSolver`] instead.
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
///         About::new("bfs", "Breadth-first search.", "It visits nearer positions first.")
///     }
///
///     fn solve(&self, start: &Node<P>, meter: &mut Meter) -> Option<Vec<Move>> {
///         let puzzle = start.puzzle;
///         let mut seen = HashSet::from([*start.state]);
///         let mut queue = VecDeque::from([(*start.state, Vec::new())]);
///         while let Some((state, path)) = queue.pop_front() {
///             if start.is_solved(&state) {
///                 return Some(path);
///             }
///             if path.len() >= start.left as usize {
///                 continue;
///             }
///             for played in puzzle.moves(&state) {
///                 if !meter.count_node() {
///                     return None;
///                 }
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
    /// Returns the solver's name, how it searches, and why it finds a shortest solution.
    fn about(&self) -> About;

    /// Returns a solution of at most `start.left` moves that meets `start.goal`, if one exists. It
    /// must call [`Meter::count_node`] for each move that it plays, and give up when that call
    /// returns false.
    fn solve(&self, start: &Node<P>, meter: &mut Meter) -> Option<Vec<Move>>;
}

/// A [`Solver`] that asks rules. It is joined with them in a set, as in `greedy+manhattan`, and is given
/// that set's rules as a [`Heuristic`]. Rules that are only for a depth-first search are refused.
///
/// ```
/// use std::collections::HashSet;
///
/// use prunelab::tiles::Tiles;
/// use prunelab::{About, Guarantee, Heuristic, InformedSolver, Lab, Meter, Move, Node, Puzzle};
///
/// struct Greedy;
///
/// impl<P: Puzzle> InformedSolver<P> for Greedy {
///     fn about(&self) -> About {
///         About::new("greedy", "Always takes the unvisited child with the lowest bound.", "")
///             .guarantee(Guarantee::AnyLength)
///     }
///
///     fn solve(&self, start: &Node<P>, rules: &Heuristic<P>, meter: &mut Meter) -> Option<Vec<Move>> {
///         let mut state = *start.state;
///         let mut seen = HashSet::from([state]);
///         let mut path = Vec::new();
///         while !start.is_solved(&state) {
///             meter.count_expanded();
///             let mut children = Vec::new();
///             for played in rules.moves(&state, path.last().copied(), start.left - path.len() as u32) {
///                 meter.count_node().then_some(())?;
///                 let child = start.puzzle.play(&state, played);
///                 if !seen.contains(&child) {
///                     children.push((rules.bound(&child), played, child));
///                 }
///             }
///             let (_, played, child) = children.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
///             path.push(played);
///             state = child;
///             seen.insert(state);
///             meter.note_stored(seen.len());
///         }
///         Some(path)
///     }
/// }
///
/// let lab = Lab::standard().informed_solver(Tiles::<8>, Greedy);
/// let found = lab.search("tiles8")?.rules("greedy+manhattan")?.solve("3 1 2 6 4 5 7 8 0")?;
/// assert_eq!(found.solution(), Some("L L U U"));
/// # Ok::<(), prunelab::Error>(())
/// ```
pub trait InformedSolver<P: Puzzle>: Send + Sync + 'static {
    /// Returns the solver's name, how it searches, and why it finds a shortest solution.
    fn about(&self) -> About;

    /// Like [`Solver::solve`].
    fn solve(&self, start: &Node<P>, rules: &Heuristic<P>, meter: &mut Meter) -> Option<Vec<Move>>;
}

//! The searches that store the positions that they reach: A* and beam search.
//!
//! Both work on numbered nodes in a [`table`], and know nothing about the puzzle. The [`graph`] plays
//! the moves and asks the rules.
//!
//! A rule that gives bounds cuts nothing outright here. It is credited with each position that is
//! never expanded, and to which it gave the highest bound.

mod a_star;
mod beam;
mod graph;
mod open_list;
mod table;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{Break, Continue};

use super::heuristic::Heuristic;
use super::meter::{Answer, Meter, Outcome};
use super::puzzle::Puzzle;
use super::query::{MAX_LENGTH, Query};
use super::setting::Algorithm;
use super::space;
use graph::{Explored, Graph, PuzzleGraph};
use table::NodeTable;

/// Runs the search that the query's settings name, which is not IDA*.
pub fn solve<P: Puzzle>(heuristic: Heuristic<P>, start: P::State, query: &Query) -> Answer {
    let mut meter = Meter::new(query.limits);
    meter.note_stored(1);
    if space::is_solved(heuristic.context.puzzle, &start) {
        return meter.finish(Outcome::Solved(Vec::new()));
    }
    if heuristic.has_batched() {
        meter.poll_often();
    }
    run(&mut PuzzleGraph::new(heuristic, start, query), meter, query)
}

fn run(graph: &mut dyn Graph, meter: Meter, query: &Query) -> Answer {
    let mut explored = Explored {
        table: NodeTable::new(query.memory, graph.bytes_per_position()),
        meter,
        reached: Vec::new(),
        solution: None,
        longest: query.limit.unwrap_or(MAX_LENGTH),
    };
    let search =
        if query.settings.algorithm() == Algorithm::Beam { beam::search } else { a_star::search };
    let flow = match graph.add_start(&mut explored) {
        Continue(()) => search(graph, &mut explored, query),
        stopped => stopped,
    };
    let outcome = match (flow, explored.solution) {
        (Break(Some(stop)), _) => Outcome::Stopped(stop),
        (_, Some(moves)) => Outcome::Solved(moves),
        (_, None) => query.unsolved_within(query.last_length(MAX_LENGTH)),
    };
    explored.meter.finish(outcome)
}

//! Checks that the tests of every puzzle's rules share.

use super::{Puzzle, Replay, State};
use crate::search::{Answer, Goal, Guarantee, Query, RuleSet};

/// A budget whose tables build in a moment.
pub const SMALL_MEMORY: u64 = 5 << 20;

pub fn query(goal: Goal, limit: Option<u32>, rules: RuleSet) -> Query<'static> {
    Query { memory: SMALL_MEMORY, ..Query::new(goal, limit, rules) }
}

pub fn rules(puzzle: &dyn Puzzle, goal: Goal, text: &str) -> RuleSet {
    puzzle.rule_book(Some(goal)).parse(text).unwrap()
}

/// Asserts that `answer`, found with `rules`, keeps their guarantee against `baseline`.
pub fn assert_guarantee(
    puzzle: &dyn Puzzle,
    state: &State,
    query: &Query,
    answer: &Answer,
    baseline: &Answer,
) {
    let book = puzzle.rule_book(Some(query.goal));
    let names: Vec<_> = book.names(query.rules).collect();
    let case = format!("{} {:?} {:?} {names:?}", puzzle.state_text(state), query.goal, query.limit);
    if let Some(moves) = answer.outcome.solution() {
        assert_eq!(puzzle.replay(state, moves), Replay::Solved, "{case}");
    }
    let length = |answer: &Answer| answer.outcome.solution().map(<[_]>::len);
    match book.guarantee(query.rules) {
        Guarantee::SameAnswer => assert_eq!(answer.outcome, baseline.outcome, "{case}"),
        Guarantee::SameLength => assert_eq!(length(answer), length(baseline), "{case}"),
        Guarantee::Unsound => {}
    }
}

/// Asserts that adding `rule` to `base` keeps its guarantee on every case, cuts on some, and
/// saves nodes over all.
pub fn assert_rule_pays(
    puzzle: &dyn Puzzle,
    goal: Goal,
    base: &str,
    rule: &str,
    cases: &[(State, Option<u32>)],
) {
    let place = puzzle.rules().iter().position(|listed| listed.name == rule).unwrap();
    let base = rules(puzzle, goal, base).minus(RuleSet::NONE.with(place));
    let (mut cuts, mut nodes_with, mut nodes_without) = (0, 0, 0);
    for (state, limit) in cases {
        let without = puzzle.solve(state, &query(goal, *limit, base));
        let asked = query(goal, *limit, base.with(place));
        let with = puzzle.solve(state, &asked);
        assert_guarantee(puzzle, state, &asked, &with, &without);
        assert_eq!(without.tally.cuts[place], 0, "{rule} cut while it was off");
        cuts += with.tally.cuts[place];
        nodes_with += with.tally.nodes;
        nodes_without += without.tally.nodes;
    }
    assert!(cuts > 0, "{rule} never cut");
    assert!(nodes_with < nodes_without, "{rule}: {nodes_with} nodes, {nodes_without} without");
}

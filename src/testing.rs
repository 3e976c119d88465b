//! What the unit tests share.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::domain::generator::Generator;
use crate::domain::{Domain, Registry, Replay, State};
use crate::judge::referee::Referee;
use crate::search::{Answer, Goal, Guarantee, Query, RuleSet};
use crate::{About, Error, Lab, Move, Moves, Node, Puzzle, Rule};

/// A budget whose tables build in a moment.
pub const SMALL_MEMORY: u64 = 5 << 20;

pub fn standard() -> &'static Registry {
    static STANDARD: LazyLock<&Registry> =
        LazyLock::new(|| Lab::standard().into_registry().unwrap());
    &STANDARD
}

/// `mayan`, or with a metric `cube htm`.
pub fn puzzle(name: &str) -> &'static Domain {
    find(standard(), name)
}

pub fn find(registry: &'static Registry, name: &str) -> &'static Domain {
    let (name, metric) = name.split_once(' ').unwrap_or((name, ""));
    registry.find(name, metric).unwrap()
}

/// Draws each of a depth's `population` about twenty times, and holds the counts to chi-squared.
pub fn assert_uniform(generator: &dyn Generator, population: usize) {
    let draws = (0..).filter_map(|index| generator.candidate(index).ok());
    let mut counts = HashMap::<State, f64>::new();
    draws.take(20 * population).for_each(|drawn| *counts.entry(drawn.state).or_default() += 1.0);
    let squares: f64 = counts.values().map(|count| (count - 20.0).powi(2) / 20.0).sum();
    let deviations = (squares - population as f64) / (2.0 * population as f64).sqrt();
    assert!(deviations.abs() < 4.0, "it is not uniform, by {deviations} standard deviations");
    assert_eq!(counts.len(), population);
}

/// A rule made of its two main hooks.
pub struct Hooks<P: Puzzle> {
    pub about: About,
    pub bound: fn(&Node<P>) -> u32,
    pub bars: fn(&Node<P>) -> Moves,
}

impl<P: Puzzle> Hooks<P> {
    /// It cuts nothing.
    pub fn idle(name: &'static str) -> Self {
        Self { about: About::new(name, "", ""), bound: |_| 0, bars: |_| Moves::NONE }
    }
}

impl<P: Puzzle> Rule<P> for Hooks<P> {
    fn about(&self) -> About {
        self.about
    }

    fn bound(&self, node: &Node<P>) -> u32 {
        (self.bound)(node)
    }

    fn bars(&self, node: &Node<P>) -> Moves {
        (self.bars)(node)
    }
}

/// A dial of 100 places. Each move adds one of these steps.
#[derive(Clone, Copy)]
pub struct Dial(pub &'static [u8]);

impl Puzzle for Dial {
    type State = u8;

    fn name(&self) -> &'static str {
        "dial"
    }

    fn move_names(&self) -> Vec<String> {
        (0..self.0.len()).map(|played| format!("m{played}")).collect()
    }

    fn solved(&self) -> u8 {
        0
    }

    fn moves(&self, _: &u8) -> Moves {
        Moves::first(self.0.len())
    }

    fn play(&self, place: &u8, played: Move) -> u8 {
        (place + self.0[usize::from(played)]) % 100
    }

    fn parse(&self, text: &str) -> Result<u8, Error> {
        Ok(text.parse()?)
    }

    fn text(&self, place: &u8) -> String {
        place.to_string()
    }
}

pub fn query(goal: Goal, limit: Option<u32>, rules: RuleSet) -> Query<'static> {
    Query { memory: SMALL_MEMORY, ..Query::new(goal, limit, rules) }
}

pub fn rules(puzzle: &Domain, goal: Goal, text: &str) -> RuleSet {
    puzzle.rule_book(Some(goal)).parse(text).unwrap()
}

/// Asserts that `answer`, found with `rules`, keeps their guarantee against `baseline`.
pub fn assert_guarantee(
    puzzle: &Domain,
    state: &State,
    query: &Query,
    answer: &Answer,
    baseline: &Answer,
) {
    let book = puzzle.rule_book(Some(query.goal));
    let names: Vec<_> = book.names(query.rules).collect();
    let case =
        format!("{} {:?} {:?} {names:?}", puzzle.model.state_text(state), query.goal, query.limit);
    if let Some(moves) = answer.outcome.solution() {
        assert_eq!(puzzle.model.replay(state, moves), Replay::Solved, "{case}");
    }
    let length = |answer: &Answer| answer.outcome.solution().map(<[_]>::len);
    match book.guarantee(query.rules) {
        Guarantee::SameAnswer => assert_eq!(answer.outcome, baseline.outcome, "{case}"),
        Guarantee::SameLength => assert_eq!(length(answer), length(baseline), "{case}"),
        Guarantee::Unsound | Guarantee::AnyLength => {}
    }
}

/// Asserts that adding `rule` to `base` keeps its guarantee on every case, cuts on some, and
/// saves nodes over all.
pub fn assert_rule_pays(
    puzzle: &Domain,
    goal: Goal,
    base: &str,
    rule: &str,
    cases: &[(State, Option<u32>)],
) {
    let place = puzzle.rules.iter().position(|listed| listed.name == rule).unwrap();
    let base = rules(puzzle, goal, base).minus(RuleSet::NONE.with(place));
    let mut cuts = 0;
    let mut nodes_with = 0;
    let mut nodes_without = 0;
    for (state, limit) in cases {
        let without = puzzle.solve(state, &query(goal, *limit, base)).unwrap();
        let asked = query(goal, *limit, base.with(place));
        let with = puzzle.solve(state, &asked).unwrap();
        assert_guarantee(puzzle, state, &asked, &with, &without);
        assert_eq!(without.tally.cuts[place], 0, "{rule} cut while it was off");
        cuts += with.tally.cuts[place];
        nodes_with += with.tally.nodes;
        nodes_without += without.tally.nodes;
    }
    assert!(cuts > 0, "{rule} never cut");
    assert!(nodes_with < nodes_without, "{rule}: {nodes_with} nodes, {nodes_without} without");
}

/// As for a contest's programs.
pub fn referee() -> Referee<'static> {
    let memory = SMALL_MEMORY;
    let stop = &crate::store::NEVER;
    Referee { goal: None, wants_first: true, default_limit: None, node_limit: None, memory, stop }
}

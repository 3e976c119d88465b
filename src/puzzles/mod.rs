//! The puzzles, and the one trait through which the rest of the program sees them.

pub mod cube;
pub mod description;
pub mod mayan;
#[cfg(test)]
pub mod planted;
pub mod specimens;
#[cfg(test)]
pub mod testing;

use anyhow::{Result, bail};

use crate::drawing::Drawing;
use crate::records::dataset::Claim;
use crate::records::manifest::TableSetUp;
use crate::search::{Answer, Goal, Move, Query, Rule, RuleBook};
use crate::wording::unknown_name;

/// Every puzzle, once for each of its metrics, with the default metric first.
pub static PUZZLES: [&dyn Puzzle; 3] = [&cube::Metric::Qtm, &cube::Metric::Htm, &mayan::Mayan];

/// A position as its puzzle's reference model keeps it: a byte a sticker or cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub [u8; 54]);

/// What the reference model makes of a sequence of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replay {
    Solved,
    NotSolved,
    /// The move at this index cannot be played.
    Illegal(usize),
}

/// The cases of a file in a judge format.
pub struct JudgeCase {
    pub line: usize,
    /// An error here is a case that is well formed but can never be solved.
    pub state: Result<State>,
    pub limit: u32,
}

/// A position as a user wrote it.
pub struct Entry {
    pub state: State,
    /// Present if it was written as the moves that make it.
    pub scramble: Option<Scramble>,
}

pub struct Scramble {
    /// Its moves as the metric counts them, before any cancel.
    pub length: u32,
    /// A solution: the scramble backward, without the moves that cancel.
    pub undone: Vec<Move>,
}

/// What a timer's or a competition's name for an event says about the scrambles under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Own,
    /// They may read as this puzzle's, but are not.
    Foreign,
}

/// Why a program's output is no sequence of moves.
#[derive(Debug, PartialEq, Eq)]
pub enum Garbled {
    Unreadable(String),
    NoSuchMove(String),
}

pub trait Puzzle: Sync {
    fn name(&self) -> &'static str;
    fn metric(&self) -> Option<&'static str>;
    /// The goals that it can be solved under, the default first.
    fn goals(&self) -> &'static [Goal];
    /// In the order in which the search asks them.
    fn rules(&self) -> &'static [Rule];
    fn specimens(&self) -> &dyn specimens::Specimens;
    fn check_limit(&self, limit: Option<u32>) -> Result<()>;

    fn parse_state(&self, text: &str) -> Result<State>;
    /// Reads a position in any of the ways in which people write one.
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        Ok(Entry { state: self.parse_state(text)?, scramble: None })
    }
    /// Whether the text, valid or not, has a shape that marks it as this puzzle's. The first
    /// puzzle takes whatever no other claims.
    fn claims(&self, _text: &str) -> bool {
        false
    }
    /// Whether the items of a list spell one position between them, as single moves do.
    fn is_one_entry(&self, _items: &[String]) -> bool {
        false
    }
    fn event(&self, _name: &str) -> Option<Event> {
        None
    }
    /// One position that stands for all those that are symmetric to this one.
    fn canonical(&self, state: &State) -> State;
    fn description(&self) -> description::Description;
    fn state_text(&self, state: &State) -> String;
    fn draw(&self, state: &State) -> Drawing;
    fn parse_moves(&self, text: &str) -> Result<Vec<Move>>;
    fn move_name(&self, played: Move) -> &'static str;

    /// Errors start with the line at fault.
    fn read_judge_input(&self, text: &str) -> Result<Vec<JudgeCase>>;
    /// One case, as `read_judge_input` reads it. The cube's format has no place for the limit.
    fn judge_input(&self, state: &State, limit: Option<u32>) -> String;
    /// The limit of a judge format that has no place for one.
    fn judge_limit(&self) -> Option<u32>;
    /// Reads the numbers of an answer other than -1.
    fn read_judge_solution(&self, numbers: &[i64]) -> Result<Vec<Move>, Garbled>;
    fn judge_answer(&self, solution: Option<&[Move]>) -> String;

    /// Plays the moves on the reference model.
    fn replay(&self, state: &State, moves: &[Move]) -> Replay;
    fn solve(&self, state: &State, query: &Query) -> Answer;

    /// A solution that may not be the shortest, where the puzzle has a quick way to find one.
    fn any_solution(&self, _state: &State) -> Option<Vec<Move>> {
        None
    }

    /// Sets up the tables that this query will need if the state lies `depth` moves deep.
    /// A search that needs more sets them up itself.
    fn prepare(&self, query: &Query, depth: u32);
    /// The tables that this process has set up so far.
    fn tables_in_use(&self) -> Vec<TableSetUp>;

    /// The rules under `goal` where the puzzle has that goal, else under its default.
    fn rule_book(&self, goal: Option<Goal>) -> RuleBook {
        let goal = goal.filter(|goal| self.goals().contains(goal)).unwrap_or(self.goals()[0]);
        RuleBook { rules: self.rules(), metric: self.metric(), goal }
    }

    /// The quickest search for a shortest solution of at most `limit` moves.
    fn shortest_query(&self, limit: Option<u32>) -> Query<'static> {
        Query::new(Goal::Shortest, limit, self.rule_book(Some(Goal::Shortest)).all())
    }

    fn moves_text(&self, moves: &[Move]) -> String {
        let mut text = String::with_capacity(4 * moves.len());
        for &played in moves {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.move_name(played));
        }
        text
    }
}

impl PartialEq for dyn Puzzle {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.metric()) == (other.name(), other.metric())
    }
}

/// The puzzle of this name and metric, in any letter case. An empty metric means the default.
pub fn find(name: &str, metric: &str) -> Result<&'static dyn Puzzle> {
    let named = || PUZZLES.into_iter().filter(|puzzle| puzzle.name().eq_ignore_ascii_case(name));
    let has_metric = |puzzle: &&dyn Puzzle| {
        metric.is_empty() || puzzle.metric().is_some_and(|own| own.eq_ignore_ascii_case(metric))
    };
    match (named().find(has_metric), named().next()) {
        (Some(puzzle), _) => Ok(puzzle),
        (_, None) => bail!(unknown_name("puzzle", name, PUZZLES.iter().map(|p| p.name()))),
        (_, Some(puzzle)) if puzzle.metric().is_none() => {
            bail!("{} has no metric, so leave `{metric}` out", puzzle.name())
        }
        _ => bail!(unknown_name("metric", metric, named().filter_map(|puzzle| puzzle.metric()))),
    }
}

/// A generated position, with what is known of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub state: State,
    pub limit: Option<u32>,
    pub claim: Claim,
    pub solution: Vec<Move>,
    /// Candidates with the same identity count as one position.
    pub identity: State,
}

/// An attempt that gave no position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Miss {
    /// The search that it wasted.
    pub nodes: u64,
}

/// A numbered supply of positions of one depth.
pub trait Generator: Sync {
    fn puzzle(&self) -> &'static dyn Puzzle;
    /// What the ids of its instances start with, such as `qtm-d05`.
    fn id_prefix(&self) -> String;
    /// How many candidates there are, if they are all the positions that exist.
    fn population(&self) -> Option<u64>;
    /// Sets up tables, so that no candidate waits for them.
    fn prepare(&self) {}
    /// Depends on the generator's options and the index alone.
    fn candidate(&self, index: u64) -> Result<Candidate, Miss>;
    /// Whether `candidate` can be the one of this index, as far as that shows without search.
    fn could_make(&self, index: u64, candidate: &Candidate) -> bool;
    /// Traits worth counting over a suite, and whether this candidate has each.
    fn traits(&self, _candidate: &Candidate) -> Vec<(&'static str, bool)> {
        Vec::new()
    }
    /// What to tell a user whose request finds no more positions.
    fn advice(&self) -> String;
}

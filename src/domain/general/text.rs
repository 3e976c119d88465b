//! Reads and writes the positions and moves of any [`Puzzle`]. Its type-erased [`State`] holds the
//! position's text.

use anyhow::{Context, Result, anyhow, ensure};

use crate::domain::model::{Model, Replay, State};
use crate::domain::notation::{Entry, Notation, Scramble};
use crate::input::position::{ParseError, without_comment, without_line_number};
use crate::search::space::{is_solved, move_between, successors};
use crate::search::{Error, MAX_LENGTH, Move, Puzzle};
use crate::wording::unknown_name;

pub fn pack<P: Puzzle>(puzzle: &P, state: &P::State) -> State {
    State::new(puzzle.text(state).as_bytes())
}

pub fn unpack<P: Puzzle>(puzzle: &P, state: &State) -> Result<P::State> {
    let text = String::from_utf8_lossy(state.bytes());
    let position = puzzle.parse(&text);
    position
        .map_err(|cause| anyhow!("{} cannot read its own text `{text}`: {cause}", puzzle.name()))
}

/// Like [`unpack`], for callers that cannot return an error. They get their states from
/// `parse_state` or from a search, and both of those have already unpacked them.
///
/// # Panics
///
/// If the puzzle's `parse` refuses what its `text` wrote, which [`Puzzle`] forbids.
pub fn unpack_checked<P: Puzzle>(puzzle: &P, state: &State) -> P::State {
    unpack(puzzle, state).unwrap_or_else(|error| panic!("{error}"))
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|symbol: char| symbol.is_whitespace() || symbol == ',')
        .filter(|word| !word.is_empty())
}

/// The number of words, if all are numbers.
fn count_of_numbers(text: &str) -> Option<usize> {
    words(text).try_fold(0, |count, word| word.parse::<i64>().ok().map(|_| count + 1))
}

pub struct Text<P: Puzzle> {
    puzzle: &'static P,
    names: Vec<String>,
    /// How many numbers the solved position's text has, if it is a list of several numbers.
    numbers: Option<usize>,
    check: Check<P>,
}

/// Refuses a position as the start of an instance.
type Check<P> = fn(&P, &<P as Puzzle>::State) -> Result<(), Error>;

/// The model of a puzzle in which a move may lead to a position with no solution. The puzzle's `parse`
/// must then read such positions, so `check` refuses them as input.
pub fn checking_model<P: Puzzle>(puzzle: &'static P, check: Check<P>) -> &'static dyn Model {
    Box::leak(Box::new(Text { check, ..Text::new(puzzle) }))
}

impl<P: Puzzle> Text<P> {
    pub fn new(puzzle: &'static P) -> Self {
        let numbers = count_of_numbers(&puzzle.text(&puzzle.solved())).filter(|&count| count > 1);
        Self { puzzle, names: puzzle.move_names(), numbers, check: |_, _| Ok(()) }
    }

    /// Letter case matters only where it tells two moves apart.
    fn find_move(&self, word: &str) -> Option<Move> {
        let find = |is_it: &dyn Fn(&String) -> bool| self.names.iter().position(is_it);
        let index =
            find(&|name| name == word).or_else(|| find(&|name| name.eq_ignore_ascii_case(word)));
        index.map(|index| index as Move)
    }

    /// The positions along the moves, or the index of the first illegal one.
    fn walk(&self, start: P::State, moves: &[Move]) -> Result<Vec<P::State>, usize> {
        let mut states = vec![start];
        for (index, &played) in moves.iter().enumerate() {
            if !self.puzzle.moves(&states[index]).has(played) {
                return Err(index);
            }
            states.push(self.puzzle.play(&states[index], played));
        }
        Ok(states)
    }

    fn parse_scramble(&self, text: &str) -> Result<Entry> {
        let moves = self.parse_moves(text)?;
        let walk = self.walk(self.puzzle.solved(), &moves).map_err(|index| {
            anyhow!("move {}, {}, cannot be played", index + 1, self.move_name(moves[index]))
        })?;
        let back = walk.windows(2).rev().map(|step| move_between(self.puzzle, step[1], step[0]));
        let undone = back.collect::<Option<_>>().unwrap_or_default();
        let scramble = Some(Scramble { length: moves.len() as u32, undone });
        Ok(Entry { state: pack(self.puzzle, &walk[moves.len()]), scramble })
    }
}

impl<P: Puzzle> Model for Text<P> {
    fn parse_state(&self, text: &str) -> Result<State> {
        let position = self.puzzle.parse(text.trim()).map_err(anyhow::Error::from_boxed)?;
        (self.check)(self.puzzle, &position).map_err(anyhow::Error::from_boxed)?;
        let state = pack(self.puzzle, &position);
        if state.bytes() != text.trim().as_bytes() {
            unpack(self.puzzle, &state)?;
        }
        Ok(state)
    }

    fn state_text(&self, state: &State) -> String {
        String::from_utf8_lossy(state.bytes()).into_owned()
    }

    /// Moves that are all single letters need no spaces between them.
    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        let are_letters = self.names.iter().all(|name| name.len() == 1);
        let names = words(text).flat_map(|word| word.split_inclusive(move |_| are_letters));
        let unknown = |name| unknown_name("move", name, self.names.iter().map(String::as_str));
        names.map(|name| self.find_move(name).with_context(|| unknown(name))).collect()
    }

    fn move_name(&self, played: Move) -> &str {
        self.names.get(usize::from(played)).map_or("?", |name| name)
    }

    fn check_limit(&self, limit: Option<u32>) -> Result<()> {
        let limit = limit.unwrap_or(0);
        ensure!(limit <= MAX_LENGTH, "a limit of {limit} moves is above the most, {MAX_LENGTH}");
        Ok(())
    }

    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        let successors = successors(self.puzzle, unpack_checked(self.puzzle, state));
        successors.map(|(played, after)| (played, pack(self.puzzle, &after))).collect()
    }

    fn after(&self, state: &State, played: Move) -> Option<State> {
        let state = unpack_checked(self.puzzle, state);
        let is_legal = self.puzzle.moves(&state).has(played);
        is_legal.then(|| pack(self.puzzle, &self.puzzle.play(&state, played)))
    }

    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        match self.walk(unpack_checked(self.puzzle, state), moves) {
            Ok(states) if is_solved(self.puzzle, &states[moves.len()]) => Replay::Solved,
            Ok(_) => Replay::NotSolved,
            Err(index) => Replay::Illegal(index),
        }
    }
}

impl<P: Puzzle> Notation for Text<P> {
    /// The text is read as a scramble only if it cannot be a mistyped position: positions are
    /// numbers, and it has no digit.
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        let may_be_scramble =
            self.numbers.is_some() && !text.contains(|c: char| c.is_ascii_digit());
        match self.parse_state(text) {
            Err(_) if may_be_scramble && self.parse_moves(text).is_ok() => {
                self.parse_scramble(text)
            }
            state => Ok(Entry { state: state?, scramble: None }),
        }
    }

    fn scrambled(&self, moves: &str) -> Result<State> {
        Ok(self.parse_scramble(moves)?.state)
    }

    /// A leading number is a line number only if the line is not a position with it.
    fn parse_line(&self, line: &str) -> Result<Entry> {
        let whole = without_comment(line);
        let (_, body) = without_line_number(line);
        let text = if self.claims(whole) { line } else { body };
        let entry = self.parse_entry(without_comment(text));
        entry.map_err(|error| ParseError::within(error, line, line.len() - text.len()))
    }

    fn claims(&self, text: &str) -> bool {
        self.numbers.is_some_and(|count| count_of_numbers(text) == Some(count))
            || self.puzzle.parse(text.trim()).is_ok()
    }

    fn is_one_entry(&self, items: &[String]) -> bool {
        items.iter().all(|item| words(item).count() == 1) && self.claims(&items.join(" "))
    }
}

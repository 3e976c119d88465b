//! The sliding tiles with a shape, a goal and a set of moves that are chosen at run time.

use std::hash::{Hash, Hasher};

use indexmap::IndexSet;

use super::presentation::move_list;
use super::shape::{Arrangement, MOST_PLACES, MOST_SIDE, MOVE_NAMES};
use super::sliding::Sliding;
use super::target::Target;
use super::{notation, rules};
use crate::domain::arrays::NumericRows;
use crate::random::Random;
use crate::search::{MAX_LENGTH, space};
use crate::simd::{Bytes, Simd};
use crate::{Error, Move, Moves, Puzzle};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AnyBoard {
    tiles: Arrangement,
    /// The place of each tile.
    places: [u8; MOST_PLACES],
    place_of_blank: u8,
}

impl Hash for AnyBoard {
    /// This leaves out the 25th place, whose tile follows from the others.
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for &word in self.tiles.as_chunks().0 {
            hasher.write_u64(u64::from_le_bytes(word));
        }
    }
}

pub struct AnyTiles {
    name: &'static str,
    target: Target,
    /// The moves that a solution may have.
    pub allowed: Moves,
    /// All boards that can be solved, where parity does not decide that. The blank can then never
    /// walk in a circle, so there are a few thousand at most.
    solvable: Option<IndexSet<AnyBoard>>,
}

impl AnyTiles {
    pub fn new(target: Target, allowed: Moves) -> Self {
        let name = notation::puzzle_name(target.shape.rows, target.shape.columns).leak();
        let allowed = allowed & target.shape.all_moves();
        let mut puzzle = Self { name, target, allowed, solvable: None };
        if allowed != Moves::first(4) {
            let layers = space::layers(&puzzle, MAX_LENGTH, usize::MAX - 1);
            puzzle.solvable = Some(layers.into_iter().flatten().collect());
        }
        puzzle
    }

    pub fn has_all_moves(&self) -> bool {
        self.allowed == self.shape().all_moves()
    }

    pub fn board(&self, tiles: Arrangement) -> AnyBoard {
        let mut places = [0; MOST_PLACES];
        for place in 0..self.shape().places() {
            places[usize::from(tiles[place])] = place as u8;
        }
        AnyBoard { tiles, places, place_of_blank: places[self.shape().blank] }
    }

    /// Draws a solvable board, each with the same probability.
    pub fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> AnyBoard {
        match &self.solvable {
            Some(boards) => boards[below(boards.len())],
            None => self.board(self.shape().shuffled(below)),
        }
    }

    /// Refuses a board that the allowed moves cannot solve. `parse` must accept those, because a legal
    /// move may lead to one.
    pub fn check_solvable(&self, board: &AnyBoard) -> Result<(), Error> {
        if self.solvable.as_ref().is_none_or(|solvable| solvable.contains(board)) {
            return Ok(());
        }
        let goal = notation::goal_text(&self.target);
        let cause = match self.has_all_moves() {
            true => ": in a single row or column, tiles cannot pass each other".to_owned(),
            false => format!(" with only the moves {}", move_list(self.allowed, ",")),
        };
        Err(format!("this board cannot reach the goal {goal}{cause}").into())
    }

    fn decode(&self, row: &[u8]) -> Result<AnyBoard, Error> {
        let row = &row[..self.target.shape.places()];
        let seen = row.iter().fold(0, |seen, &number| seen | 1_u32 << number.min(31));
        if seen.trailing_ones() as usize == row.len() {
            let tiles = self.target.tiles_of(row);
            if self.target.shape.has_goal_parity(&tiles) {
                return Ok(self.board(tiles));
            }
        }
        // Parsing the row as text gives an error that says why it is invalid.
        self.parse(&Vec::from_iter(row.iter().map(u8::to_string)).join(" "))
    }

    fn encode(&self, board: &AnyBoard, row: &mut [u8]) {
        row.copy_from_slice(&self.target.numbers_of(&board.tiles)[..row.len()]);
    }
}

impl Sliding for AnyTiles {
    const MOST_SIDE: usize = MOST_SIDE;

    #[inline(always)]
    fn target(&self) -> &Target {
        &self.target
    }

    fn is_small(&self) -> bool {
        self.solvable.is_some()
    }

    #[inline(always)]
    fn tile_at(board: &AnyBoard, place: usize) -> usize {
        board.tiles[place].into()
    }

    #[inline(always)]
    fn place_of(board: &AnyBoard, tile: usize) -> usize {
        board.places[tile].into()
    }

    #[inline(always)]
    fn place_of_blank(board: &AnyBoard) -> usize {
        board.place_of_blank.into()
    }

    #[inline(always)]
    fn vectors(_: impl Simd, board: &AnyBoard) -> (Bytes, Bytes) {
        let padded = |bytes: &[u8; MOST_PLACES]| {
            let mut vector = [0; 32];
            vector[..MOST_PLACES].copy_from_slice(bytes);
            Bytes::new(vector)
        };
        (padded(&board.tiles), padded(&board.places))
    }
}

impl Puzzle for AnyTiles {
    type State = AnyBoard;

    fn name(&self) -> &'static str {
        self.name
    }

    fn move_names(&self) -> Vec<String> {
        MOVE_NAMES.map(String::from).into()
    }

    fn solved(&self) -> AnyBoard {
        self.board(self.target.shape.arrangement(|place| place))
    }

    #[inline(always)]
    fn moves(&self, board: &AnyBoard) -> Moves {
        self.target.shape.moves_from(board.place_of_blank.into()) & self.allowed
    }

    #[inline(always)]
    fn play(&self, board: &AnyBoard, played: Move) -> AnyBoard {
        let shape = &self.target.shape;
        let from = usize::from(board.place_of_blank);
        let to = from.wrapping_add_signed(shape.offset(played));
        let tile = board.tiles[to];
        let mut after = AnyBoard { place_of_blank: to as u8, ..*board };
        after.tiles[from] = tile;
        after.tiles[to] = shape.blank as u8;
        after.places[usize::from(tile)] = from as u8;
        after.places[shape.blank] = to as u8;
        after
    }

    #[inline(always)]
    fn inverse(&self, played: Move) -> Option<Move> {
        Some(3 - played % 4)
    }

    fn predecessors(&self, board: &AnyBoard) -> Vec<AnyBoard> {
        let moves = self.target.shape.moves_from(board.place_of_blank.into());
        let backward = moves.filter(|played| self.allowed.has(3 - played));
        backward.map(|played| self.play(board, played)).collect()
    }

    fn diameter(&self) -> Option<u32> {
        self.target.shape.is_like_usual_15().then_some(80)
    }

    #[inline(always)]
    fn as_word(&self, board: &AnyBoard) -> Option<u64> {
        let word = || board.tiles[..16].iter().rfold(0, |word, &tile| word << 4 | u64::from(tile));
        (self.shape().places() <= 16).then(word)
    }

    fn position_of_word(&self, word: u64) -> AnyBoard {
        self.board(self.shape().arrangement(|place| (word >> (4 * place) & 15) as usize))
    }

    fn write_row(&self, board: &AnyBoard, row: &mut [u8]) -> bool {
        self.encode(board, row);
        true
    }

    /// Tiles go by their homes, so all that a table knows of the goal is the blank's home.
    fn table_prefix(&self) -> String {
        let mut prefix = String::new();
        if self.target.shape.blank != 0 {
            prefix += &format!("blank{}-", self.target.shape.blank);
        }
        if !self.has_all_moves() {
            prefix += &format!("moves{}-", move_list(self.allowed, ""));
        }
        prefix
    }

    fn slow_rules(&self, length: u32) -> &'static [&'static str] {
        rules::slow(length)
    }

    fn parse(&self, text: &str) -> Result<AnyBoard, Error> {
        let shape = &self.target.shape;
        // `check_solvable` has the true cause for a single row or column.
        let tiles = match shape.rows.min(shape.columns) {
            1 => self.target.tiles_of(&notation::parse_numbers(text, shape)?),
            _ => notation::parse_solvable(text, &self.target)?,
        };
        Ok(self.board(tiles))
    }

    fn text(&self, board: &AnyBoard) -> String {
        notation::text(&board.tiles, &self.target)
    }
}

/// A row of an array holds the printed number at each place. This cannot go through `Numeric`,
/// whose width is a constant.
pub struct AnyRows(pub &'static AnyTiles);

impl NumericRows for AnyRows {
    fn shape(&self) -> (usize, u8) {
        let places = self.0.shape().places();
        (places, places as u8)
    }

    fn all_moves(&self) -> Moves {
        self.0.allowed
    }

    fn solved_row(&self, row: &mut [u8]) {
        self.0.encode(&self.0.solved(), row);
    }

    fn parse_row(&self, text: &str, row: &mut [u8]) -> Result<(), Error> {
        let board = self.0.parse(text)?;
        self.0.check_solvable(&board)?;
        self.0.encode(&board, row);
        Ok(())
    }

    fn row_text(&self, row: &[u8]) -> Result<String, Error> {
        Ok(self.0.text(&self.0.decode(row)?))
    }

    fn legal(&self, row: &[u8]) -> Result<Moves, Error> {
        Ok(self.0.moves(&self.0.decode(row)?))
    }

    fn is_solved(&self, row: &[u8]) -> Result<bool, Error> {
        Ok(self.0.decode(row)? == self.0.solved())
    }

    fn step(&self, row: &[u8], played: Move, after: &mut [u8]) -> Result<(), Error> {
        let board = self.0.decode(row)?;
        if !self.0.moves(&board).has(played) {
            return Err(format!("{} cannot be played", MOVE_NAMES[usize::from(played)]).into());
        }
        self.0.encode(&self.0.play(&board, played), after);
        Ok(())
    }

    fn scramble(&self, depth: u32, random: &mut Random, row: &mut [u8]) -> Result<(), Error> {
        let board = match self.0.has_all_moves() {
            true => space::walk_end(self.0, depth, random),
            false => *space::random_walk(self.0, random, depth as usize).last().expect("its start"),
        };
        self.0.encode(&board, row);
        Ok(())
    }
}

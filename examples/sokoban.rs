//! Adds a small Sokoban. A player walks through a room and pushes boxes, until each box is on a goal.
//! It shows a puzzle that has many solved positions, and moves that cannot be taken back.
//!
//!     cargo run --release --example sokoban -- generate sokoban --depth 10-16 --count 10 -o rooms.csv
//!     cargo run --release --example sokoban -- audit --dataset rooms.csv
//!     cargo run --release --example sokoban -- run rooms.csv -o rooms --rules all --sweep search=ida,astar

use std::process::ExitCode;

use prunelab::rules::{Transposition, Undo};
use prunelab::{About, Error, Lab, Move, Moves, Node, Puzzle, Rule};

const SIDE: usize = 6;
const CELLS: usize = SIDE * SIDE;
const BOXES: usize = 3;
const WALLS: usize = 5;

/// A set of cells. Bit `SIDE * row + column` stands for a cell.
type Cells = u64;

/// The walls and goals are part of the position, so that each instance can have its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Room {
    walls: Cells,
    goals: Cells,
    boxes: Cells,
    player: Cells,
}

/// The symbol of a cell is at `2 * occupant + is_goal`, where the occupant is nothing, a box, the player
/// or a wall. Rows are separated by `/`.
const SYMBOLS: &str = "_.bBpPX";

fn members(cells: Cells) -> impl Iterator<Item = usize> {
    (0..CELLS).filter(move |cell| cells >> cell & 1 == 1)
}

impl Room {
    /// The cell that is up, left, right or down from this one. The set is empty if a wall is in the way.
    fn beside(&self, cell: Cells, direction: Move) -> Cells {
        const FIRST_COLUMN: Cells = ((1 << CELLS) - 1) / ((1 << SIDE) - 1);
        let moved = match direction {
            0 => cell >> SIDE,
            1 => (cell & !FIRST_COLUMN) >> 1,
            2 => cell << 1 & !FIRST_COLUMN,
            _ => cell << SIDE,
        };
        moved & ((1 << CELLS) - 1) & !self.walls
    }
}

struct Sokoban;

impl Puzzle for Sokoban {
    type State = Room;

    fn name(&self) -> &'static str {
        "sokoban"
    }

    fn move_names(&self) -> Vec<String> {
        ["U", "L", "R", "D"].map(String::from).into()
    }

    /// With a goal test, any solved position will do here.
    fn solved(&self) -> Room {
        Room { player: 1, ..Room::default() }
    }

    fn goal_test(&self, room: &Room) -> Option<bool> {
        Some(room.boxes == room.goals)
    }

    fn moves(&self, room: &Room) -> Moves {
        let is_legal = |&direction: &Move| match room.beside(room.player, direction) {
            next if next & room.boxes == 0 => next != 0,
            next => room.beside(next, direction) & !room.boxes != 0,
        };
        Moves::first(4).filter(is_legal).collect()
    }

    fn play(&self, room: &Room, direction: Move) -> Room {
        let player = room.beside(room.player, direction);
        let pushed = player & room.boxes;
        Room { player, boxes: room.boxes ^ pushed | room.beside(pushed, direction), ..*room }
    }

    /// Builds a solved room, and lets the player walk through it and pull boxes.
    fn generate(&self, depth: u32, below: &mut dyn FnMut(usize) -> usize) -> Option<Room> {
        let mut free = Vec::from_iter(0..CELLS);
        let mut take = |count| (0..count).map(|_| 1 << free.swap_remove(below(free.len()))).sum();
        let goals = take(BOXES);
        let mut room = Room { walls: take(WALLS), goals, boxes: goals, player: take(1) };
        for _ in 0..4 * depth {
            let direction = below(4) as Move;
            let player = room.beside(room.player, direction) & !room.boxes;
            if player != 0 {
                let pulled = room.beside(room.player, 3 - direction) & room.boxes;
                room.boxes = room.boxes ^ pulled | room.beside(pulled, direction);
                room.player = player;
            }
        }
        Some(room)
    }

    fn parse(&self, text: &str) -> Result<Room, Error> {
        if text.split('/').map(str::len).ne([SIDE; SIDE]) {
            return Err(
                format!("a room has {SIDE} rows of {SIDE} cells, with / between the rows").into()
            );
        }
        let mut room = Room::default();
        for (cell, symbol) in text.split('/').flat_map(str::chars).enumerate() {
            let code =
                SYMBOLS.find(symbol).ok_or(format!("a cell is one of {SYMBOLS}, not {symbol}"))?;
            room.goals |= (code as Cells % 2) << cell;
            room.boxes |= Cells::from(code / 2 == 1) << cell;
            room.player |= Cells::from(code / 2 == 2) << cell;
            room.walls |= Cells::from(code / 2 == 3) << cell;
        }
        if room.player.count_ones() != 1 || room.boxes.count_ones() != room.goals.count_ones() {
            return Err("a room has one player, and as many boxes as goals".into());
        }
        Ok(room)
    }

    fn text(&self, room: &Room) -> String {
        let symbol = |cell: usize| {
            let has = |cells: Cells| (cells >> cell & 1) as usize;
            let occupant = has(room.boxes) + 2 * has(room.player) + 3 * has(room.walls);
            &SYMBOLS[2 * occupant + has(room.goals)..][..1]
        };
        let row = |row: usize| String::from_iter((SIDE * row..SIDE * (row + 1)).map(symbol));
        Vec::from_iter((0..SIDE).map(row)).join("/")
    }
}

struct Corner;

impl Rule<Sokoban> for Corner {
    fn about(&self) -> About {
        let help = "Cuts a room in which a box is in a corner that is not a goal.";
        About::new("corner", help, "No push can move that box again.").ignores_moves_left()
    }

    fn bound(&self, node: &Node<Sokoban>) -> u32 {
        let room = node.state;
        let is_stuck = |cell: usize| {
            let is_blocked = |direction| room.beside(1 << cell, direction) == 0;
            (is_blocked(0) || is_blocked(3)) && (is_blocked(1) || is_blocked(2))
        };
        if members(room.boxes & !room.goals).any(is_stuck) { u32::MAX } else { 0 }
    }
}

struct Pushes;

impl Rule<Sokoban> for Pushes {
    fn about(&self) -> About {
        let help =
            "Cuts a room whose boxes are farther from their nearest goals than moves are left.";
        About::new("pushes", help, "A move pushes at most one box, by one cell.")
            .ignores_moves_left()
    }

    fn bound(&self, node: &Node<Sokoban>) -> u32 {
        let steps =
            |a: usize, b: usize| (a / SIDE).abs_diff(b / SIDE) + (a % SIDE).abs_diff(b % SIDE);
        let to_nearest_goal = |cell| members(node.state.goals).map(|goal| steps(cell, goal)).min();
        members(node.state.boxes).filter_map(to_nearest_goal).sum::<usize>() as u32
    }
}

fn main() -> ExitCode {
    Lab::standard().puzzle(Sokoban, (Undo, Corner, Pushes, Transposition)).main()
}

//! The reference model: a plain grid, slow and written to be checked by eye.

use super::{COLUMNS, ROWS};
use crate::puzzles::{Replay, State};
use crate::search::Move;

/// A move, spelled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    pub column: usize,
    pub row: usize,
    pub left: bool,
}

impl From<Move> for Push {
    fn from(code: Move) -> Self {
        let code = usize::from(code);
        Self { column: code / 16, row: code / 2 % 8, left: code % 2 == 1 }
    }
}

impl From<Push> for Move {
    fn from(push: Push) -> Self {
        (push.column * 16 + push.row * 2 + usize::from(push.left)) as Move
    }
}

impl Push {
    /// The column that the block goes to, unless that is off the board.
    pub fn target(self) -> Option<usize> {
        let target = if self.left { self.column.checked_sub(1)? } else { self.column + 1 };
        (target < COLUMNS).then_some(target)
    }
}

/// Colors from 1 by column and row; 0 is an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(pub [[u8; ROWS]; COLUMNS]);

/// The cells of one maximal run, as (column, row).
pub type Run = Vec<(usize, usize)>;

impl From<&State> for Grid {
    fn from(state: &State) -> Self {
        Self(bytemuck::pod_read_unaligned(&state.0[..ROWS * COLUMNS]))
    }
}

impl From<Grid> for State {
    fn from(grid: Grid) -> Self {
        let mut state = State([0; 54]);
        state.0[..ROWS * COLUMNS].copy_from_slice(grid.0.as_flattened());
        state
    }
}

impl Grid {
    pub fn height(&self, column: usize) -> usize {
        self.0[column].iter().filter(|&&color| color != 0).count()
    }

    pub fn blocks(&self) -> usize {
        (0..COLUMNS).map(|column| self.height(column)).sum()
    }

    fn color(&self, column: usize, row: usize) -> u8 {
        *self.0.get(column).and_then(|cells| cells.get(row)).unwrap_or(&0)
    }

    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        for x in 0..COLUMNS {
            for y in 0..self.height(x) {
                let color = self.0[x][y];
                for (dx, dy) in [(1, 0), (0, 1)] {
                    let continues = x >= dx && y >= dy && self.0[x - dx][y - dy] == color;
                    let line = (0..).map(|i| (x + i * dx, y + i * dy));
                    let same = line.take_while(|&(x, y)| self.color(x, y) == color);
                    if !continues && same.clone().count() >= 3 {
                        runs.push(same.collect());
                    }
                }
            }
        }
        runs
    }

    fn fall(&mut self) {
        for column in &mut self.0 {
            column.sort_by_key(|&color| color == 0);
        }
    }

    /// Plays a move, and returns the runs of each round of clearing, or `None` if it is illegal.
    pub fn play(&mut self, push: Push) -> Option<Vec<Vec<Run>>> {
        let (target, color) = (push.target()?, self.color(push.column, push.row));
        if color == 0 {
            return None;
        }
        self.0[push.column][push.row] = std::mem::replace(&mut self.0[target][push.row], color);
        let mut rounds = Vec::new();
        loop {
            self.fall();
            let runs = self.runs();
            if runs.is_empty() {
                return Some(rounds);
            }
            for &(x, y) in runs.iter().flatten() {
                self.0[x][y] = 0;
            }
            rounds.push(runs);
        }
    }

    pub fn replay(mut self, moves: &[Move]) -> Replay {
        match moves.iter().position(|&played| self.play(played.into()).is_none()) {
            Some(index) => Replay::Illegal(index),
            None if self.blocks() == 0 => Replay::Solved,
            None => Replay::NotSolved,
        }
    }

    /// The same board with its colors numbered in the order in which they appear.
    pub fn recolored(mut self) -> Self {
        let (mut renamed, mut used) = ([0; 16], 0);
        for color in self.0.as_flattened_mut().iter_mut().filter(|color| **color != 0) {
            if renamed[usize::from(*color)] == 0 {
                used += 1;
                renamed[usize::from(*color)] = used;
            }
            *color = renamed[usize::from(*color)];
        }
        self
    }

    /// One board that stands for all mirror images and recolorings of this one.
    pub fn canonical(self) -> Self {
        let mut mirrored = self;
        mirrored.0.reverse();
        self.recolored().min(mirrored.recolored())
    }
}

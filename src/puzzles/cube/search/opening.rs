//! The first moves of a solution, and how busy the search was below them.

use crate::puzzles::cube::moves::MOVES;
use crate::search::Move;

pub const OPENING_MOVES: u32 = 4;

/// The first moves of a solution, as a number that rises in move order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Opening(u32);

impl Opening {
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn then(self, played: Move) -> Self {
        Self(self.0 * MOVES as u32 + u32::from(played))
    }

    #[inline(always)]
    pub fn moves(self) -> [Move; OPENING_MOVES as usize] {
        std::array::from_fn(|place| {
            (self.0 / (MOVES as u32).pow(OPENING_MOVES - 1 - place as u32) % MOVES as u32) as Move
        })
    }
}

/// By opening: the nodes expanded below it in one iteration. Empty if they are not counted.
#[derive(Clone, Default)]
pub struct Activity(Vec<u32>);

impl Activity {
    pub fn counted() -> Self {
        Self(vec![0; MOVES.pow(OPENING_MOVES)])
    }

    pub fn is_counted(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline(always)]
    pub fn record(&mut self, opening: Opening, is_past_it: bool) {
        if let Some(count) = self.0.get_mut(opening.0 as usize) {
            *count = count.saturating_add(is_past_it.into());
        }
    }

    pub fn below(&self, opening: Opening) -> u32 {
        self.0.get(opening.0 as usize).copied().unwrap_or(0)
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, count)| *sum += count);
    }
}

//! Makes the Mayan boards on which `prunelab audit` tests the pruning rules.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::board::PackedBoard;
use super::puzzle::Mayan;
use super::reference::{COLORS, COLUMNS, Grid, ROWS};
use super::requirements::Requirements;
use super::{reverse, shrink};
use crate::domain::State;
use crate::domain::cases::{Case, Cases, Reach};
use crate::random::Random;
use crate::search::Move;
use crate::simd::dispatch;

/// Lists the boards that have one more block, in the last occupied column or to its right. It
/// leaves out boards that hold a run, and those that differ only in the name of a new color.
fn grown(grid: &Grid) -> impl Iterator<Item = Grid> {
    let last = (0..COLUMNS).rfind(|&column| grid.height(column) > 0).unwrap_or(0);
    let colors = grid.0.as_flattened().iter().max().map_or(1, |highest| highest + 1);
    let additions = (last..COLUMNS).flat_map(move |x| (1..=colors).map(move |color| (x, color)));
    additions.filter_map(|(column, color)| {
        let mut larger = *grid;
        larger.0[column][grid.height(column)] = color;
        larger.runs().is_empty().then_some(larger)
    })
}

fn has_three_of_each_color(grid: &Grid) -> bool {
    let cells = grid.0.as_flattened();
    (1..=COLORS as u8).all(|color| !matches!(cells.iter().filter(|&&c| c == color).count(), 1 | 2))
}

/// Builds a board and a solution of `moves` moves by playing backward. A shorter solution may
/// exist.
pub fn played_backward(
    moves: u32,
    blocks: RangeInclusive<u32>,
    random: &mut Random,
) -> Option<(Grid, Vec<Move>)> {
    let blocks = random.random_range(blocks);
    let new_colors = random.random_range(blocks.div_ceil(8)..=(blocks / 3).min(COLORS as u32));
    let mut requirements = Requirements::new(moves, blocks, new_colors);
    let mut board = PackedBoard::default();
    let mut solution = Vec::new();
    while requirements.moves > 0 {
        let (earlier, played, rest) = (0..50).find_map(|_| {
            let (rounds, rest) = requirements.draw(random)?;
            let (earlier, played) =
                dispatch!(|s| reverse::step_back(s, &board, &rounds, rest.heights, random))?;
            Some((earlier, played, rest))
        })?;
        board = earlier;
        requirements = rest;
        solution.insert(0, played);
    }
    Some((board.grid(), solution))
}

#[derive(Clone, Copy, PartialEq)]
enum CaseKind {
    /// The known solution uses every move of the limit.
    Tight,
    /// The known solution is shorter than the limit.
    SpareMoves,
    /// Two blocks of a solvable board are exchanged, which usually makes it unsolvable.
    BlocksExchanged,
}

impl Cases for Mayan {
    /// Lists every board of up to four blocks, and those of up to six on which each color has at
    /// least three.
    fn small(&self) -> (&'static str, Vec<Case>) {
        let mut grids = vec![Grid::default()];
        let mut cases = Vec::new();
        for blocks in 0..=6 {
            if blocks > 0 {
                grids = grids.iter().flat_map(grown).collect();
            }
            for limit in 0..=3 {
                let kept = grids.iter().filter(|grid| blocks <= 4 || has_three_of_each_color(grid));
                cases.extend(kept.map(|&grid| Case { state: grid.into(), limit, known: None }));
            }
        }
        ("every small board", cases)
    }

    fn draw(&self, reach: Reach, random: &mut Random) -> Option<Case> {
        let limit: u32 = random.random_range(match reach {
            Reach::NoRule => 2..=5,
            Reach::CoreRules => 4..=6,
            Reach::SameAnswerRules => 6..=7,
            Reach::NoSearch => 12..=20,
        });
        let blocks = match (reach, limit) {
            (Reach::NoRule, 2) => 3..=20,
            (Reach::NoRule, 3) => 6..=24,
            (Reach::NoRule, 4) => 6..=12,
            (Reach::NoRule, _) => 3..=7,
            (Reach::CoreRules, _) => 9..=35,
            _ => 24..=35,
        };
        let kind = if reach == Reach::NoSearch {
            CaseKind::Tight
        } else {
            match random.random_range(0..4u32) {
                0 | 1 => CaseKind::Tight,
                2 => CaseKind::SpareMoves,
                _ => CaseKind::BlocksExchanged,
            }
        };
        let spare =
            if kind == CaseKind::SpareMoves { random.random_range(1..limit.min(3)) } else { 0 };
        let (mut grid, solution) = played_backward(limit - spare, blocks, random)?;
        if kind != CaseKind::BlocksExchanged {
            return Some(Case { state: grid.into(), limit, known: Some(solution) });
        }
        let cells = grid.0.as_flattened_mut();
        let filled: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] != 0).collect();
        let mut pick = || filled[random.random_range(0..filled.len() as u32) as usize];
        cells.swap(pick(), pick());
        grid.runs().is_empty().then(|| Case { state: grid.into(), limit, known: None })
    }

    fn core_rules(&self) -> &'static str {
        "left_swap+color_count+transposition+spread"
    }

    fn smaller(&self, case: &Case) -> Vec<Case> {
        shrink::smaller(case)
    }

    fn drawing(&self, state: &State) -> String {
        let grid = Grid::from(state);
        let rows = (0..ROWS).rev().filter(|&row| row == 0 || grid.0.iter().any(|c| c[row] != 0));
        let line = |row: usize| {
            let cells = grid.0.map(|column| &".abcdefghij"[usize::from(column[row])..][..1]);
            format!("{row} | {}\n", cells.join(" "))
        };
        rows.map(line).collect::<String>() + "  +----------\n    0 1 2 3 4\n"
    }
}

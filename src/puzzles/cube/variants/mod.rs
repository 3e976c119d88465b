//! The cube with a target or a subset of the moves of the user's choice.
//!
//! If only one cube matches the target and all moves may be played, the cube's own search solves
//! the position relative to the target. Any other variant is searched as a permutation puzzle.

mod allowed_moves;
mod array;
mod cases;
mod kinds;
mod matching;
mod model;
mod reachability;
mod several_goals;
mod sticker_puzzle;
mod target;
#[cfg(test)]
mod tests;
mod wording;

use anyhow::{Context, Result};

use super::cubies::Cubies;
use super::metric::Metric;
use super::moves::TurnSet;
use super::{drawing, explanation};
use crate::domain::variant::{Variant, VariantRequest};
use crate::domain::{Count, Description, Domain, State, Vary, general};
use crate::puzzles::permutation::packed;
use cases::ShownAsFacelets;
use model::{Encoding, VariantModel};
use sticker_puzzle::CubePositions;
use target::Target;

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Counts the positions of the cube with all moves. They are the same around every whole target.
pub fn count(metric: Metric) -> Count {
    leak(move |depth, memory, report: &mut dyn FnMut(u64)| {
        let puzzle = CubePositions::new(metric, metric.moves(), &Target::SOLVED).puzzle();
        packed::domain(puzzle).count.context("the cube cannot be counted")?(depth, memory, report)
    })
}

/// Makes the variants of `plain`, the cube with all moves and its usual goal.
pub fn vary(metric: Metric, plain: &'static Domain) -> Vary {
    vary_from(metric, plain, metric.moves(), Target::SOLVED)
}

/// `moves` and `target` apply where a request gives none.
fn vary_from(metric: Metric, plain: &'static Domain, moves: TurnSet, target: Target) -> Vary {
    leak(move |request: VariantRequest| -> Result<Domain> {
        let moves = request.moves.map_or(Ok(moves), |text| allowed_moves::parse(text, metric));
        let target = request.target.map_or(Ok(target), Target::parse);
        Ok(variant(metric, plain, moves.context("--moves")?, target.context("--target")?))
    })
}

fn variant(metric: Metric, plain: &'static Domain, moves: TurnSet, target: Target) -> Domain {
    let (search, encoding) = if moves == metric.moves() && target.colors.is_whole() {
        let symmetry = Some("a cube's 48 rotations and reflections, taken relative to the target");
        let search = Domain {
            variant: Variant::default(),
            solvers: Vec::new(),
            count: Some(count(metric)),
            description: Description { symmetry, ..plain.description },
            ..*plain
        };
        (search, Encoding::RelativeTo(Cubies::of(&target.colors.into())))
    } else {
        let positions = CubePositions::new(metric, moves, &target);
        let puzzle = positions.puzzle();
        let mut search = packed::domain(puzzle);
        if puzzle.allowed.is_some() {
            several_goals::restrict(&mut search);
        }
        (search, Encoding::Text(positions))
    };
    let model = leak(VariantModel::new(metric, moves, target, encoding));
    let task = wording::task(model);
    Domain {
        variant: Variant {
            definition: None,
            moves: allowed_moves::spelling(moves, metric),
            target: target.spelling(),
        },
        vary: Some(vary_from(metric, plain, moves, target)),
        model,
        notation: model,
        contest: general::lines_in_notation(plain.name, model, model),
        cases: leak(ShownAsFacelets { cases: search.cases, model }),
        description: Description {
            notation: (plain.description.notation.to_owned() + &wording::card(model)).leak(),
            symmetry: search.description.symmetry,
            ..plain.description
        },
        draw: Some(leak(|state: &State| drawing::net(&model.facelets(state)))),
        explain: Some(leak(move |state: &State| {
            explanation::of(&model.facelets(state), metric, &task)
        })),
        move_in_words: plain.move_in_words,
        arrays: Some(model),
        ..search
    }
}

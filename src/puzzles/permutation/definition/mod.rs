//! A puzzle as its file defines it.
//!
//! [`ksolve`] and [`kpuzzle`] each read a file into a [`Definition`]. A metric and `--moves` choose
//! its [`MoveSet`], and `--target` its goal. Together they are a [`DefinedPuzzle`], which reads, checks
//! and replays positions, and from which the search gets its [`StickerPuzzle`].

mod array;
pub mod chain;
mod contents;
mod kpuzzle;
mod ksolve;
mod model;
mod move_set;
mod notation;
pub mod permutation;
mod pieces;
mod position_forms;
mod presentation;
mod reachability;
mod sequence;
mod state_text;
mod target;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};

use self::array::PieceRows;
use self::contents::Definition;
use self::model::DefinedPuzzle;
use self::move_set::{MoveSet, TurnMetric};
use super::packed;
use super::stickers::{StickerMove, StickerPuzzle};
use crate::domain::general::lines_in_notation;
use crate::domain::variant::{Variant, VariantRequest};
use crate::domain::{Description, Domain, State};

/// The name and the text of each definition that is compiled in.
pub const SHIPPED: &[(&str, &str)] = &[
    ("cube2", include_str!("shipped/cube2.tws")),
    ("pyraminx", include_str!("shipped/pyraminx.tws")),
    ("skewb", include_str!("shipped/skewb.tws")),
    ("topspin17", include_str!("shipped/topspin17.tws")),
    ("pancake20", include_str!("shipped/pancake20.tws")),
];

/// Opens a shipped definition. Returns `None` if none has this name.
pub fn shipped(name: &str, metric: &str) -> Option<Result<Domain>> {
    let &(name, text) = SHIPPED.iter().find(|(known, _)| *known == name)?;
    Some(ksolve::read_definition(text).and_then(|definition| {
        let metric = TurnMetric::parse(metric)?;
        Source { name, definition: leak(definition), metric }.domain("", "")
    }))
}

/// Opens the text of a definition file. An empty metric is `htm`. The variant is chosen at once, since
/// a file may be within the limit on moves only after `--moves`. An error gives the line. The caller
/// knows the file, so it adds its name to the error and sets [`Variant::definition`].
pub fn open_variant(
    name: &str,
    extension: &str,
    text: &str,
    metric: &str,
    request: VariantRequest,
) -> Result<Domain> {
    let metric = TurnMetric::parse(metric)?;
    let text = text.trim_start_matches('\u{feff}');
    let is_json = extension.eq_ignore_ascii_case("json") || text.trim_start().starts_with('{');
    let read = if is_json { kpuzzle::read_definition } else { ksolve::read_definition };
    let source = Source { definition: leak(read(text)?), name: name.to_owned().leak(), metric };
    source.domain(request.moves.unwrap_or_default(), request.target.unwrap_or_default())
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// What all variants of a defined puzzle have in common.
#[derive(Clone, Copy)]
struct Source {
    name: &'static str,
    definition: &'static Definition,
    metric: TurnMetric,
}

impl Source {
    /// Empty `moves` are all of them, and an empty `target` is the definition's solved position.
    fn domain(self, moves: &str, target: &str) -> Result<Domain> {
        let definition = self.definition;
        let target = match target {
            "" => definition.solved.clone(),
            _ => position_forms::read_target(definition, target).context("in the target")?,
        };
        let moves = MoveSet::new(definition, self.metric, moves)?;
        let puzzle = leak(DefinedPuzzle::new(definition, moves, target));
        let goal = &puzzle.target.pattern;
        let is_default = *goal == definition.solved;
        let variant = Variant {
            definition: None,
            moves: puzzle.moves.spelling(),
            target: if is_default { String::new() } else { puzzle.pattern_text(goal) },
        };
        let search = packed::domain(leak(stickers(self.name, puzzle)));
        let own = variant.clone();
        let vary = leak(move |request: VariantRequest| {
            let moves = request.moves.unwrap_or(&own.moves);
            self.domain(moves, request.target.unwrap_or(&own.target))
        });
        Ok(Domain {
            variant,
            vary: Some(vary),
            model: puzzle,
            notation: puzzle,
            contest: lines_in_notation(search.name, puzzle, puzzle),
            description: Description { notation: presentation::NOTATION, ..search.description },
            draw: Some(leak(|state: &State| presentation::draw(puzzle, state))),
            explain: Some(leak(|state: &State| presentation::explain(puzzle, state))),
            arrays: PieceRows::new(puzzle).map(|rows| leak(rows) as _),
            has_user_code: false,
            ..search
        })
    }
}

fn stickers(name: &'static str, puzzle: &'static DefinedPuzzle) -> StickerPuzzle {
    let MoveSet { names, permutations, metric, .. } = &puzzle.moves;
    let moves = (names.iter().zip(permutations))
        .map(|(name, moved)| StickerMove { name: name.clone(), sources: moved.0.clone() });
    StickerPuzzle {
        name,
        metric: metric.name(),
        orbits: puzzle.definition.sets.iter().map(|set| set.orbit).collect(),
        moves: moves.collect(),
        goal: puzzle.target.colors(&puzzle.target.pattern),
        allowed: None,
        positions: puzzle,
    }
}

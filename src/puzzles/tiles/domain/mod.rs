//! Opens the sliding tiles of a given size, and makes the variants that `--target` and `--moves` ask
//! for.

use anyhow::{Context, Result, anyhow, ensure};

use super::any_tiles::{AnyRows, AnyTiles};
use super::lists::TileNotation;
use super::presentation::{self, MOVE_WORDS, move_list};
use super::shape::{MOST_SIDE, MOVE_NAMES, Shape};
use super::sliding::Sliding;
use super::target::{NAMED, Target, blank_first};
use super::{grids, notation, rules, symmetry};
use crate::domain::general::{self, Walks, pack, unpack_checked};
use crate::domain::variant::{Variant, VariantRequest};
use crate::domain::{Domain, State};
use crate::wording::{quoted, unknown_name};
use crate::{Move, Moves, Puzzle, Rules};

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Opens `tilesRxC`, or `tilesN` with `N` tiles on a square board. Returns `None` for a name of another
/// form. The result has the puzzle's usual name, so `tiles4x4` gives `tiles15`.
pub fn sized(name: &str) -> Option<Result<Domain>> {
    let lowercase = name.to_ascii_lowercase();
    let size = lowercase.strip_prefix("tiles")?;
    let (rows, columns) = match size.split_once(['x', '×']) {
        Some((rows, columns)) => (rows.parse().ok()?, columns.parse().ok()?),
        None => {
            let places = size.parse::<usize>().ok()?.saturating_add(1);
            if places.isqrt().pow(2) != places {
                return Some(Err(anyhow!(
                    "{name} is no square board; give its rows and columns, as in tiles3x4"
                )));
            }
            (places.isqrt(), places.isqrt())
        }
    };
    if rows > MOST_SIDE || columns > MOST_SIDE || rows * columns < 2 {
        return Some(Err(anyhow!(
            "{name} is {rows} by {columns}, but a board of sliding tiles has at least 2 places, and \
             at most {MOST_SIDE} rows and {MOST_SIDE} columns"
        )));
    }
    Some(open(Target::new(rows, columns, blank_first(rows, columns)), Moves::first(4)))
}

/// Completes the domain of `Tiles<8>` or `Tiles<15>`.
pub fn add_notation_and_variants(domain: &mut Domain, puzzle: &'static impl Sliding) {
    add_shared_parts(domain, puzzle.target(), Moves::first(4));
}

fn add_shared_parts(domain: &mut Domain, target: &'static Target, allowed: Moves) {
    domain.notation = leak(TileNotation { model: domain.model, target, allowed });
    domain.contest = general::lines_in_notation(domain.name, domain.model, domain.notation);
    domain.vary = Some(leak(move |request: VariantRequest| {
        let shape = &target.shape;
        let chosen = request.target.map(|text| parse_target(text, shape)).transpose();
        let moves = request.moves.map(|text| parse_allowed(text, shape)).transpose();
        let target = chosen.context("--target")?.unwrap_or_else(|| target.clone());
        open(target, moves.context("--moves")?.unwrap_or(allowed))
    }));
}

/// Reads a goal's name or its board. The empty text is how a `Variant` spells the default.
fn parse_target(text: &str, shape: &Shape) -> Result<Target> {
    let board = grids::only_board(text, shape);
    let name = if text.is_empty() { NAMED[0].name } else { board.trim() };
    let numbers = if name.contains(|symbol: char| symbol.is_ascii_digit()) {
        notation::parse_numbers(&board, shape).map_err(anyhow::Error::from_boxed)?
    } else {
        let spelled = name.to_ascii_lowercase().replace(['_', ' '], "-");
        let named = NAMED.iter().find(|named| named.name == spelled).with_context(|| {
            let names = NAMED.map(|named| named.name).join(", ");
            format!("{} is neither a board nor one of {names}", quoted(name))
        })?;
        (named.numbers)(shape.rows, shape.columns)
    };
    Ok(Target::new(shape.rows, shape.columns, numbers))
}

/// The empty text is how a `Variant` spells all moves.
fn parse_allowed(text: &str, shape: &Shape) -> Result<Moves> {
    if text.is_empty() {
        return Ok(shape.all_moves());
    }
    let find = |name: &str| {
        let index = MOVE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        index.map(|index| index as Move).with_context(|| unknown_name("move", name, MOVE_NAMES))
    };
    let names = notation::words(text).flat_map(|word| word.split_inclusive(|_| true));
    let allowed = names.map(find).collect::<Result<Moves>>()? & shape.all_moves();
    ensure!(allowed != Moves::NONE, "{} has no move that this board allows", quoted(text));
    Ok(allowed)
}

fn variant(puzzle: &AnyTiles) -> Variant {
    let target = match puzzle.target().name() {
        _ if puzzle.target().is_default() => String::new(),
        Some(name) => name.to_owned(),
        None => puzzle.text(&puzzle.solved()),
    };
    let moves = if puzzle.has_all_moves() { String::new() } else { move_list(puzzle.allowed, ",") };
    Variant { definition: None, moves, target }
}

fn open(target: Target, allowed: Moves) -> Result<Domain> {
    let puzzle = leak(AnyTiles::new(target, allowed));
    let target = puzzle.target();
    let allowed = puzzle.allowed;
    ensure!(
        !puzzle.predecessors(&puzzle.solved()).is_empty(),
        "--moves: no other board can reach the goal {} with the moves {}, which say where the blank \
         goes",
        notation::goal_text(target),
        move_list(allowed, ",")
    );
    let tiles = move |state: &State| puzzle.arrangement(&unpack_checked(puzzle, state));
    let mut domain = general::domain(puzzle, Rules::<AnyTiles, _>::into_list(rules::all(puzzle)));
    domain.variant = variant(puzzle);
    domain.model = general::checking_model(puzzle, AnyTiles::check_solvable);
    domain.generators = leak(Walks {
        puzzle,
        uniform: Some((AnyTiles::random, |_, board| AnyTiles::place_of_blank(board) as u64)),
    });
    domain.description.notation = presentation::notation(target, allowed).leak();
    domain.description.symmetry =
        Some("its reflections and rotations that keep the blank's goal place and the moves");
    domain.draw = Some(leak(move |state: &State| presentation::draw(&tiles(state), target)));
    domain.explain =
        Some(leak(move |state: &State| presentation::explain(&tiles(state), target, allowed)));
    domain.canonical = leak(move |state: &State| {
        pack(puzzle, &puzzle.board(symmetry::canonical(&target.shape, allowed, &tiles(state))))
    });
    domain.move_in_words = &|words| {
        let played = MOVE_WORDS.iter().position(|&word| words == [word])?;
        Some(MOVE_NAMES[played].to_owned())
    };
    domain.arrays = Some(leak(AnyRows(puzzle)));
    domain.has_user_code = false;
    add_shared_parts(&mut domain, target, allowed);
    Ok(domain)
}

#[cfg(test)]
mod tests;

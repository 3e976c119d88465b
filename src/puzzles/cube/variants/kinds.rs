//! Sorts the stickers into the kinds that a target can tell apart.
//!
//! A sticker's *kind* is the set of places at which it may lie in a cube that matches the target.
//! Stickers of one kind are interchangeable, so the search gives them one color. A sticker *matters*
//! if the target asks for a color at one of those places, and is written `?` otherwise.

use anyhow::{Context, Result, bail};

use super::matching::{Matchings, Placement, SHAPES, Shape};
use super::target::Target;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::reference::{ANY_COLOR, SOLVED, Stickers};
use crate::puzzles::permutation::stickers::Color;

/// The number of stickers that move.
pub const PLACES: usize = 48;

/// The stickers that move, in the order of the search's places.
pub fn moving_stickers() -> impl Iterator<Item = usize> {
    SHAPES.into_iter().flat_map(|shape| shape.stickers).copied()
}

/// For each place of a cube, where its sticker is on the solved cube.
type Homes = [usize; 54];

pub struct Kinds {
    /// For each sticker of the solved cube, its kind, with a bit for each sticker's place.
    places: [u64; 54],
    /// For each sticker of the solved cube, the search's color for its kind.
    colors: [Color; 54],
    /// For each sticker of the solved cube, its face, or `ANY_COLOR` if it does not matter.
    written: Stickers,
    /// For each shape and each [`key`] of what a slot shows, a piece and orientation that show it.
    /// Where several do, their stickers are of the same kinds.
    pieces: [Vec<Option<(usize, usize)>>; 2],
    /// The colors of the target's example.
    pub goal: Vec<Color>,
}

/// The faces that a slot shows, as a number in base 7.
fn key(faces: impl Iterator<Item = u8>) -> usize {
    faces.fold(0, |key, face| 7 * key + usize::from(face))
}

impl Kinds {
    pub fn new(target: &Target) -> Self {
        let mut places = [0; 54];
        let mut written = SOLVED;
        for sticker in moving_stickers() {
            written.0[sticker] = ANY_COLOR;
        }
        for shape in SHAPES {
            for placement in Matchings::new(shape, &target.colors).possible_placements() {
                for (home, place) in shape.homes_and_places(placement) {
                    places[home] |= 1 << place;
                    if target.colors.0[place] != ANY_COLOR {
                        written.0[home] = SOLVED.0[home];
                    }
                }
            }
        }
        let pieces = SHAPES.map(|shape| pieces_by_key(shape, &written));
        let mut kinds = Self { places, colors: [0; 54], written, pieces, goal: Vec::new() };
        let homes = kinds.homes(&target.example).expect("a real cube");
        for sticker in moving_stickers() {
            let first = moving_stickers().position(|at| places[homes[at]] == places[sticker]);
            kinds.colors[sticker] = first.expect("a place for each sticker") as Color;
        }
        kinds.goal = moving_stickers().map(|place| kinds.colors[homes[place]]).collect();
        kinds
    }

    /// For each place, the colors that it may have, unless each may have only one.
    pub fn allowed(&self) -> Option<Vec<u64>> {
        let allowed_at = |place: usize| {
            let stickers = moving_stickers().filter(|&home| self.places[home] >> place & 1 == 1);
            stickers.fold(0_u64, |colors, home| colors | 1 << self.colors[home])
        };
        let allowed = Vec::from_iter(moving_stickers().map(allowed_at));
        allowed.iter().any(|colors| colors.count_ones() > 1).then_some(allowed)
    }

    /// A piece that shows what the cube has in a slot.
    fn placement(&self, shape_index: usize, cube: &Stickers, slot: usize) -> Result<Placement> {
        let shape @ Shape { name, .. } = SHAPES[shape_index];
        let faces = shape.stickers_of(slot).iter().map(|&place| cube.0[place]);
        let (piece, orientation) = self.pieces[shape_index][key(faces)].with_context(|| {
            let [slot, colors] = [&SOLVED, cube].map(|cube| shape.letters(cube, slot));
            let cause = if colors.contains('?') {
                "and the target needs to know more of it".to_owned()
            } else {
                format!("which no {name} has")
            };
            format!("wrong stickers: the {slot} {name} has the colors of {colors}, {cause}")
        })?;
        Ok(Placement { slot, piece, orientation })
    }

    /// Where the cube does not say which of several interchangeable pieces a slot has, the result
    /// may have one of them twice.
    fn homes(&self, cube: &Stickers) -> Result<Homes> {
        let mut homes = std::array::from_fn(|place| place);
        for (index, shape) in SHAPES.into_iter().enumerate() {
            for slot in 0..shape.slots() {
                for (home, place) in shape.homes_and_places(self.placement(index, cube, slot)?) {
                    homes[place] = home;
                }
            }
        }
        Ok(homes)
    }

    /// The search's color at each place.
    pub fn colors(&self, cube: &Stickers) -> Result<Vec<Color>> {
        let homes = self.homes(cube)?;
        Ok(moving_stickers().map(|place| self.colors[homes[place]]).collect())
    }

    /// The cube with these colors, with `ANY_COLOR` for the stickers that do not matter.
    pub fn facelets(&self, colors: &[Color]) -> Stickers {
        let mut faces = [ANY_COLOR; PLACES];
        for home in moving_stickers() {
            faces[usize::from(self.colors[home])] = self.written.0[home];
        }
        let mut cube = SOLVED;
        for (place, &color) in moving_stickers().zip(colors) {
            cube.0[place] = faces[usize::from(color)];
        }
        cube
    }

    /// Fails if no real cube has these colors.
    ///
    /// Each slot gets a piece of its kind. That cube can fail to be real while another choice is,
    /// since a piece that may lie any way up can be turned, and two pieces of one kind can be
    /// swapped. So those repairs are tried too.
    pub fn check_real(&self, colors: &[Color]) -> Result<()> {
        let mut cube = SOLVED;
        let mut swaps = Vec::new();
        let mut slot_colors = colors;
        for shape in SHAPES {
            let (own, rest) = slot_colors.split_at(shape.stickers.len());
            slot_colors = rest;
            let mut placements = self.distinct_pieces(shape, own)?;
            let sum: usize = placements.iter().map(|placement| placement.orientation).sum();
            let turns_freely = |slot: &[Color]| slot[0] == slot[1];
            if let Some(slot) = own.chunks(shape.sides).position(turns_freely) {
                let orientation = &mut placements[slot].orientation;
                *orientation = (*orientation + sum * (shape.sides - 1)) % shape.sides;
            }
            for (home, place) in placements.into_iter().flat_map(|p| shape.homes_and_places(p)) {
                cube.0[place] = SOLVED.0[home];
            }
            swaps.extend(interchangeable_slots(shape, own));
        }
        let unswapped = Cubies::from_stickers(&cube).map(drop);
        let Some(pairs) = swaps.first().filter(|_| unswapped.is_err()) else { return unswapped };
        for &(one, other) in pairs {
            cube.0.swap(one, other);
        }
        Cubies::from_stickers(&cube).map(drop)
    }

    /// Gives each slot a piece that has its colors, and that no other slot has.
    fn distinct_pieces(&self, shape: Shape, colors: &[Color]) -> Result<Vec<Placement>> {
        let mut placements: Vec<Placement> = Vec::new();
        for (slot, wanted) in colors.chunks(shape.sides).enumerate() {
            // One sticker's kind determines those of the others.
            let fits = |placement: &Placement| {
                let first_sticker = shape.stickers_of(placement.piece)[0];
                self.colors[first_sticker] == wanted[placement.orientation]
                    && placements.iter().all(|earlier| earlier.piece != placement.piece)
            };
            let Some(placement) = shape.placements(slot).find(fits) else {
                let face = |&color: &Color| {
                    let home = moving_stickers().find(|&home| self.colors[home] == color);
                    char::from(self.written.letter(home.expect("a sticker of each color")))
                };
                let letters = String::from_iter(wanted.iter().map(face));
                let hint =
                    if letters.contains('?') { "; the target needs to know more" } else { "" };
                bail!(
                    "wrong stickers: too many {}s have the colors of {letters}{hint}",
                    shape.name
                );
            };
            placements.push(placement);
        }
        Ok(placements)
    }
}

/// Finds two slots with pieces of one kind, and returns the pairs of places that swap them.
fn interchangeable_slots(shape: Shape, colors: &[Color]) -> Option<Vec<(usize, usize)>> {
    let sides = shape.sides;
    let mut pairs =
        (0..colors.len()).flat_map(|one| (0..one / sides * sides).map(move |other| (one, other)));
    let (one, other) = pairs.find(|&(one, other)| colors[one] == colors[other])?;
    let place = |index: usize, k: usize| shape.stickers_of(index / sides)[(index + k) % sides];
    Some((0..sides).map(|k| (place(one, k), place(other, k))).collect())
}

/// Lists what a slot may show of each piece: its faces, with `?` for any of the stickers that do
/// not matter.
fn pieces_by_key(shape: Shape, written: &Stickers) -> Vec<Option<(usize, usize)>> {
    let sides = shape.sides;
    let mut pieces = vec![None; 7_usize.pow(sides as u32)];
    for Placement { piece, orientation, .. } in shape.placements(0) {
        for hidden in 0..1 << sides {
            let face = |k: usize| {
                let home = shape.stickers_of(piece)[(k + sides - orientation) % sides];
                if hidden >> k & 1 == 1 { written.0[home] } else { SOLVED.0[home] }
            };
            pieces[key((0..sides).map(face))] = Some((piece, orientation));
        }
    }
    pieces
}

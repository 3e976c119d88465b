//! Rearranges a puzzle's stickers so that moves become vector shuffles.
//!
//! A *component* is a set of places among which the moves carry stickers. Components are packed into
//! *blocks* of 64 places, so that a move only shuffles bytes within each block. Stickers that no
//! move displaces are left out. Places and colors in this folder are those of the new arrangement.

use super::super::stickers::{Color, Place, StickerPuzzle};
use crate::search::{Error, Move};
use crate::sorting;

/// The places in a block that vector shuffles can rearrange.
pub const BLOCK: usize = 64;
/// A puzzle that needs more such blocks has a single wide one, and is moved without vectors.
pub const MOST_BLOCKS: usize = 6;

/// Sticker `k` of the piece in slot `s` is at the place `first + k * slots + s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    pub first: usize,
    pub slots: usize,
    pub twists: usize,
}

impl Component {
    pub fn size(&self) -> usize {
        self.slots * self.twists
    }

    pub fn places(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.size()
    }

    /// The place of the same piece's next sticker.
    pub fn next(&self, place: usize) -> usize {
        self.first + (place - self.first + self.slots) % self.size()
    }
}

pub struct Layout {
    pub puzzle: &'static StickerPuzzle,
    /// The largest first.
    pub components: Vec<Component>,
    /// The number of places, with the unused ones at the ends of blocks.
    pub size: usize,
    pub is_wide: bool,
    /// For each move, the place from which each place gets its sticker.
    pub moves: Vec<Vec<Place>>,
    pub inverses: Vec<Move>,
    /// A color is named by the first place that has it here, so no two components share one. An
    /// unused place has a color of its own.
    pub goal: Vec<Color>,
    /// As [`StickerPuzzle::allowed`].
    pub allowed: Option<Vec<u64>>,
    /// The number that each place has in `puzzle`.
    original: Vec<Option<usize>>,
}

impl Layout {
    pub fn new(puzzle: &'static StickerPuzzle) -> Self {
        let mut sets = components_of(puzzle);
        sorting::by_key(&mut sets, |set| std::cmp::Reverse(set.len()));
        let in_blocks = first_places(&sets, BLOCK);
        let is_wide = in_blocks.is_none();
        let firsts = in_blocks.or_else(|| first_places(&sets, usize::MAX)).expect("one block");

        let mut original = Vec::new();
        let mut components = Vec::new();
        for (set, first) in sets.iter().zip(firsts) {
            let pieces = pieces_of(puzzle, set);
            let component = Component { first, slots: pieces.len(), twists: pieces[0].len() };
            original.resize(original.len().max(component.places().end), None);
            for (offset, place) in component.places().enumerate() {
                original[place] = Some(pieces[offset % pieces.len()][offset / pieces.len()]);
            }
            components.push(component);
        }

        let size = original.len();
        let mut new_places = vec![0; puzzle.goal.len()];
        for (place, old) in original.iter().enumerate() {
            old.inspect(|&old| new_places[old] = place as Place);
        }
        let rearranged = |sources: &[Place]| -> Vec<Place> {
            let source = |old: usize| new_places[usize::from(sources[old])];
            (0..size).map(|place| original[place].map_or(place as Place, source)).collect()
        };
        let moves = Vec::from_iter(puzzle.moves.iter().map(|played| rearranged(&played.sources)));
        let inverse_of = |sources: &Vec<Place>| {
            let inverse = inverted(sources);
            moves.iter().position(|other| *other == inverse).expect("each move's inverse") as Move
        };
        let inverses = moves.iter().map(inverse_of).collect();
        let mut layout = Self {
            puzzle,
            components,
            size,
            is_wide,
            moves,
            inverses,
            goal: Vec::new(),
            allowed: None,
            original,
        };
        layout.goal = layout.recolored(&puzzle.goal).expect("the goal's own colors");
        layout.allowed = puzzle.allowed.as_ref().map(|allowed| {
            let old = |place: usize| layout.original[place].expect("one block has no gaps");
            let allows = |place, color| allowed[old(place)] >> puzzle.goal[old(color)] & 1;
            (0..size).map(|place| (0..size).map(|c| allows(place, c) << c).sum()).collect()
        });
        layout
    }

    /// Whether a position is a permutation of the goal's stickers, so that it has an inverse.
    pub fn has_inverses(&self) -> bool {
        self.allowed.is_none() && self.goal.iter().zip(0..).all(|(&color, place)| color == place)
    }

    /// Converts a position of the original puzzle. The tables rely on what this checks: that each
    /// component has the goal's pieces.
    pub fn pack(&self, colors: &[Color]) -> Result<Vec<Color>, Error> {
        let has_goal_pieces = |packed: &Vec<Color>| {
            let mut surplus = vec![0; self.size];
            self.components.iter().all(|component| {
                component.places().all(|place| {
                    let color = usize::from(packed[place]);
                    surplus[color] += 1;
                    surplus[usize::from(self.goal[place])] -= 1;
                    packed[component.next(place)] == self.goal[component.next(color)]
                })
            }) && surplus.iter().all(|&count| count == 0)
        };
        let packed = self.recolored(colors).filter(has_goal_pieces);
        packed.filter(|packed| self.unpack(packed) == colors).ok_or_else(|| {
            "this position cannot reach the goal: no moves bring some piece to its place".into()
        })
    }

    pub fn unpack(&self, packed: &[Color]) -> Vec<Color> {
        let mut colors = self.puzzle.goal.clone();
        for (old, &color) in self.original.iter().zip(packed) {
            if let Some((old, home)) = old.zip(self.original[usize::from(color)]) {
                colors[old] = self.puzzle.goal[home];
            }
        }
        colors
    }

    /// Returns `None` if a component has a color that it lacks in the goal.
    fn recolored(&self, colors: &[Color]) -> Option<Vec<Color>> {
        let mut packed = Vec::from_iter(0..self.size as Color);
        let mut new_colors = vec![0; colors.len()];
        for component in &self.components {
            let old = |place: usize| self.original[place].expect("a place of a component");
            for place in component.places().rev() {
                new_colors[usize::from(self.puzzle.goal[old(place)])] = place + 1;
            }
            for place in component.places() {
                let color = new_colors.get(usize::from(colors[old(place)]))?.checked_sub(1);
                packed[place] = color.filter(|color| component.places().contains(color))? as Color;
            }
        }
        Some(packed)
    }
}

/// The permutation that does `first` and then `second`, each given by its sources.
pub fn product(first: &[Place], second: &[Place]) -> Vec<Place> {
    second.iter().map(|&source| first[usize::from(source)]).collect()
}

pub fn inverted(permutation: &[Place]) -> Vec<Place> {
    let mut inverse = vec![0; permutation.len()];
    for (&source, place) in permutation.iter().zip(0..) {
        inverse[usize::from(source)] = place;
    }
    inverse
}

/// With several goals, each orbit is kept whole, since the goals may share out its stickers among
/// the components differently.
fn components_of(puzzle: &StickerPuzzle) -> Vec<Vec<usize>> {
    if puzzle.allowed.is_some() {
        let orbits = puzzle.orbits.iter();
        return orbits.map(|o| (o.first..o.first + o.pieces * o.orientations).collect()).collect();
    }
    let mut is_seen = vec![false; puzzle.goal.len()];
    let mut sets = Vec::new();
    for start in 0..is_seen.len() {
        let mut set = Vec::new();
        let mut open = vec![start];
        while let Some(place) = open.pop() {
            if !std::mem::replace(&mut is_seen[place], true) {
                set.push(place);
                open.extend(puzzle.moves.iter().map(|played| usize::from(played.sources[place])));
            }
        }
        if set.len() > 1 {
            set.sort_unstable();
            sets.push(set);
        }
    }
    sets
}

/// Puts each component into the first block with room. Returns `None` if they do not fit.
fn first_places(sets: &[Vec<usize>], block: usize) -> Option<Vec<usize>> {
    let mut used = [0; MOST_BLOCKS];
    let place = |set: &Vec<usize>| {
        let index = used.iter().position(|used| set.len() <= block - used)?;
        used[index] += set.len();
        Some(index * block + used[index] - set.len())
    };
    sets.iter().map(place).collect()
}

/// Groups a component's places into pieces, such that one sticker's color tells those of the whole
/// piece. Where it does not, each sticker counts as a piece.
fn pieces_of(puzzle: &StickerPuzzle, set: &[usize]) -> Vec<Vec<usize>> {
    let orbit = puzzle.orbits.iter().rfind(|orbit| orbit.first <= set[0]).expect("an orbit");
    let slot = |place: usize| (place - orbit.first) / orbit.orientations;
    let pieces = Vec::from_iter(set.chunk_by(|&a, &b| slot(a) == slot(b)).map(<[_]>::to_vec));
    let mut next_colors = vec![None; puzzle.goal.len()];
    let color_tells_next = pieces.iter().all(|piece| {
        piece.iter().zip(piece.iter().cycle().skip(1)).all(|(&place, &next)| {
            let color = usize::from(puzzle.goal[place]);
            *next_colors[color].get_or_insert(puzzle.goal[next]) == puzzle.goal[next]
        })
    });
    if color_tells_next { pieces } else { set.iter().map(|&place| vec![place]).collect() }
}

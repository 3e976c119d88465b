//! Looks for a sign of a position that every move flips, which then tells whether its solutions
//! have an odd or an even length.

use super::layout::{Component, Layout};

/// A product of the signs of some permutations within a position.
pub struct Signs {
    /// Components, each with the number of its first places that the permutation acts on: either
    /// its slots or all its stickers.
    factors: Vec<(Component, usize)>,
}

impl Signs {
    /// Tries all products of signs at once, by Gaussian elimination over the set of moves that
    /// flip each.
    pub fn flipped_by_every_move(layout: &Layout) -> Option<Self> {
        if layout.allowed.is_some() {
            return None;
        }
        let mut factors = Vec::new();
        for &component in &layout.components {
            let piece = |place: usize| usize::from(layout.goal[place]) - component.first;
            for count in [component.slots, component.size()] {
                // Only pieces, or stickers, that all differ form a permutation.
                if component
                    .places()
                    .all(|place| piece(place) % count == (place - component.first) % count)
                {
                    factors.push((component, count));
                }
            }
        }
        // Each row has the moves that flip a product, and the factors of that product.
        let mut rows = Vec::<(u128, Vec<bool>)>::new();
        let reduce = |rows: &[(u128, Vec<bool>)], mut moves: u128, mut chosen: Vec<bool>| {
            for (row_moves, row_chosen) in rows {
                if moves ^ row_moves < moves {
                    moves ^= row_moves;
                    chosen.iter_mut().zip(row_chosen).for_each(|(is_in, other)| *is_in ^= other);
                }
            }
            (moves, chosen)
        };
        for (index, &factor) in factors.iter().enumerate() {
            let flips = layout.moves.iter().map(|sources| u128::from(is_odd(factor, sources)));
            let moves = flips.fold(0, |moves, flips| moves << 1 | flips);
            let row = reduce(&rows, moves, (0..factors.len()).map(|i| i == index).collect());
            rows.extend(Some(row).filter(|row| row.0 != 0));
        }
        let every_move = u128::MAX >> (128 - layout.moves.len());
        let (left_over, chosen) = reduce(&rows, every_move, vec![false; factors.len()]);
        let factors = factors.into_iter().zip(chosen).filter_map(|(f, is_in)| is_in.then_some(f));
        (left_over == 0).then(|| Self { factors: factors.collect() })
    }

    /// Whether the position is an odd number of moves from the goal.
    pub fn is_odd(&self, colors: &[u16]) -> bool {
        self.factors.iter().fold(false, |so_far, &factor| so_far ^ is_odd(factor, colors))
    }
}

fn is_odd((component, count): (Component, usize), sources: &[u16]) -> bool {
    let source = |&source: &u16| (usize::from(source) - component.first) % count;
    let mut permutation = Vec::from_iter(sources[component.first..][..count].iter().map(source));
    let mut is_odd = false;
    for place in 0..count {
        while permutation[place] != place {
            let home = permutation[place];
            permutation.swap(place, home);
            is_odd = !is_odd;
        }
    }
    is_odd
}

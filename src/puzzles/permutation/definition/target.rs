//! The pattern to reach, and how positions are expressed in its terms: with its labels, and as the
//! colors that the search works on.

use anyhow::{Context, Result, bail, ensure};

use super::contents::Definition;
use super::pieces::{Pattern, Piece, PieceSet};
use crate::puzzles::permutation::stickers::Color;
use crate::sorting;
use crate::wording::counted;

/// The pieces of a set that have one label in the target.
pub struct PieceKind {
    pub label: u16,
    count: usize,
    /// The color that shows on the first sticker of a slot, for each twist that can be told apart.
    colors: Vec<Color>,
}

impl PieceKind {
    pub fn modulus(&self) -> u16 {
        self.colors.len() as u16
    }
}

pub struct Target {
    definition: &'static Definition,
    pub pattern: Pattern,
    /// For each set, in the order of their labels.
    pub kinds: Vec<Vec<PieceKind>>,
    /// For each color, the piece that shows it on the first sticker of its slot.
    pieces_by_color: Vec<Piece>,
}

fn sorted_labels(pieces: &[Piece]) -> Vec<u16> {
    let mut labels = Vec::from_iter(pieces.iter().map(|piece| piece.label));
    sorting::by(&mut labels, Ord::cmp);
    labels
}

impl Target {
    pub fn new(definition: &'static Definition, pattern: Pattern) -> Self {
        let mut all_kinds = Vec::new();
        let mut pieces_by_color = Vec::new();
        for (set, pieces) in definition.sets.iter().zip(&pattern) {
            let mut kinds: Vec<PieceKind> = Vec::new();
            for (slot, piece) in pieces.iter().enumerate() {
                let stickers = 0..set.orbit.orientations as u16;
                pieces_by_color.extend(stickers.map(|sticker| piece.twisted(sticker)));
                match kinds.binary_search_by_key(&piece.label, |kind| kind.label) {
                    Ok(index) => kinds[index].count += 1,
                    Err(index) => {
                        let colors = (0..piece.modulus).map(|twist| {
                            let sticker = (twist + piece.modulus - piece.twist) % piece.modulus;
                            set.place(slot, sticker.into()) as Color
                        });
                        let colors = colors.collect();
                        kinds.insert(index, PieceKind { label: piece.label, count: 1, colors });
                    }
                }
            }
            all_kinds.push(kinds);
        }
        Self { definition, pattern, kinds: all_kinds, pieces_by_color }
    }

    /// The index of a label among the kinds of a set.
    pub fn rank(&self, set: usize, label: u16) -> Option<usize> {
        self.kinds[set].binary_search_by_key(&label, |kind| kind.label).ok()
    }

    /// The color at each place, for a pattern that has the target's pieces.
    pub fn colors(&self, pattern: &Pattern) -> Vec<Color> {
        let mut colors = Vec::with_capacity(self.pieces_by_color.len());
        for (index, (set, pieces)) in self.definition.sets.iter().zip(pattern).enumerate() {
            for piece in pieces {
                let kind =
                    &self.kinds[index][self.rank(index, piece.label).expect("a known piece")];
                let stickers = kind.colors.iter().cycle().skip(piece.twist.into());
                colors.extend(stickers.take(set.orbit.orientations));
            }
        }
        colors
    }

    pub fn pattern_of(&self, colors: &[Color]) -> Pattern {
        let pieces = |set: &PieceSet| {
            let piece = |slot| self.pieces_by_color[usize::from(colors[set.place(slot, 0)])];
            (0..set.orbit.pieces).map(piece).collect()
        };
        self.definition.sets.iter().map(pieces).collect()
    }

    /// Gives a pattern the target's pieces. Each set must have either those or the definition's.
    pub fn adopt(&self, mut pattern: Pattern) -> Result<Pattern> {
        for (index, pieces) in pattern.iter_mut().enumerate() {
            if let Some(label) = self.surplus_label(index, pieces) {
                if sorted_labels(pieces) != sorted_labels(&self.definition.solved[index]) {
                    let count =
                        |pieces: &[Piece]| pieces.iter().filter(|p| p.label == label).count();
                    bail!(
                        "{} has {} with the number {} (counting from 1), but the goal has {}",
                        self.definition.sets[index].name,
                        counted(count(pieces), "piece"),
                        label + 1,
                        count(&self.pattern[index])
                    );
                }
                for piece in pieces.iter_mut() {
                    *piece = self.masked(index, *piece)?;
                }
            }
            for (slot, piece) in pieces.iter_mut().enumerate() {
                let rank = self.rank(index, piece.label).expect("a known piece");
                let modulus = self.kinds[index][rank].modulus();
                if piece.modulus != modulus {
                    ensure!(
                        piece.modulus.is_multiple_of(modulus),
                        "the twist in slot {} of {} is left open, but the goal depends on it",
                        slot + 1,
                        self.definition.sets[index].name
                    );
                    *piece = Piece { twist: piece.twist % modulus, modulus, ..*piece };
                }
            }
        }
        Ok(pattern)
    }

    /// Finds a label that more of these pieces have than of the target's.
    fn surplus_label(&self, set: usize, pieces: &[Piece]) -> Option<u16> {
        let mut counts = vec![0; self.kinds[set].len()];
        pieces.iter().map(|piece| piece.label).find(|&label| {
            self.rank(set, label).is_none_or(|rank| {
                counts[rank] += 1;
                counts[rank] > self.kinds[set][rank].count
            })
        })
    }

    /// Relabels a piece of the definition as the target does the piece in its home slot. Pieces that
    /// are alike have several home slots, on which the target must agree.
    fn masked(&self, set: usize, piece: Piece) -> Result<Piece> {
        let homes = self.definition.solved[set].iter().zip(&self.pattern[set]);
        let mut images = homes.filter(|(home, _)| home.label == piece.label).map(|(home, mask)| {
            let orientations = self.definition.sets[set].orbit.orientations as u16;
            let image = mask.twisted(piece.twist + orientations - home.twist);
            let is_known = [piece, *home].iter().all(|p| p.modulus.is_multiple_of(mask.modulus));
            is_known.then_some(image)
        });
        let first = images.next().flatten();
        first.filter(|_| images.all(|image| image == first)).with_context(|| {
            format!(
                "the target tells more about piece {} of {} than this position does; write the \
                 position with the target's numbers",
                piece.label + 1,
                self.definition.sets[set].name
            )
        })
    }
}

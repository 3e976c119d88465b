//! Sets of pieces, patterns of them, and the checks on both that the two file formats share.

use anyhow::{Result, bail, ensure};

use super::permutation::Permutation;
use crate::puzzles::permutation::stickers::{MOST_STICKERS, Orbit, Place};
use crate::wording::{counted, quoted, unknown_name};

/// Pieces of one shape: a `Set` of ksolve, or an orbit of KPuzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceSet {
    pub name: String,
    pub orbit: Orbit,
}

/// What lies in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Counted from 0. Pieces of a set that have the same label are alike.
    pub label: u16,
    /// Less than `modulus`.
    pub twist: u16,
    /// How many of the piece's orientations can be told apart. It is 1 if the piece may lie any way
    /// up, and always divides the orientations of the set.
    pub modulus: u16,
}

impl Piece {
    pub fn twisted(self, twist: u16) -> Self {
        Self { twist: (self.twist + twist) % self.modulus, ..self }
    }
}

/// For each set, the piece in each slot.
pub type Pattern = Vec<Vec<Piece>>;

impl PieceSet {
    /// Appends a set, if the puzzle stays within its limits.
    pub fn add(sets: &mut Vec<Self>, name: &str, pieces: usize, orientations: usize) -> Result<()> {
        let shown = quoted(name);
        // A state's text starts with a set's name, and must not look like a number or a formula.
        ensure!(
            name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !name.contains(|c: char| c.is_whitespace() || ",;:\"".contains(c)),
            "the name of the set {shown} must start with a letter, and hold no space or any of \
             , ; : \""
        );
        ensure!(sets.iter().all(|set| set.name != name), "the set {shown} is defined twice");
        ensure!(pieces > 0, "the set {shown} needs at least 1 piece");
        ensure!(orientations > 0, "the set {shown} needs at least 1 orientation");
        let first = count_stickers(sets);
        ensure!(
            pieces.saturating_mul(orientations) <= MOST_STICKERS - first,
            "with the set {shown}, the puzzle is above the limit of {} (pieces times their \
             orientations)",
            counted(MOST_STICKERS, "sticker")
        );
        sets.push(Self { name: name.to_owned(), orbit: Orbit { first, pieces, orientations } });
        Ok(())
    }

    pub fn find(sets: &[Self], name: &str) -> Result<usize> {
        match sets.iter().position(|set| set.name == name) {
            Some(index) => Ok(index),
            None => bail!(unknown_name("set", name, sets.iter().map(|set| set.name.as_str()))),
        }
    }

    pub fn place(&self, slot: usize, sticker: usize) -> usize {
        self.orbit.first + slot * self.orbit.orientations + sticker
    }

    /// Returns the slot and the sticker of one of the set's places.
    pub fn slot_at(&self, place: usize) -> (usize, usize) {
        let offset = place - self.orbit.first;
        (offset / self.orbit.orientations, offset % self.orbit.orientations)
    }

    /// All different, each in its own slot and not twisted.
    pub fn distinct_pieces(&self) -> Vec<Piece> {
        let modulus = self.orbit.orientations as u16;
        (0..self.orbit.pieces as u16).map(|label| Piece { label, twist: 0, modulus }).collect()
    }

    pub fn check_length(&self, length: usize) -> Result<()> {
        let (pieces, found) = (counted(self.orbit.pieces, "piece"), counted(length, "number"));
        ensure!(length == self.orbit.pieces, "{} has {pieces}, but here has {found}", self.name);
        Ok(())
    }

    /// Converts a piece's number, which counts from `first`, to a label.
    pub fn label(&self, number: usize, first: usize) -> Result<u16> {
        let last = MOST_STICKERS - 1 + first;
        ensure!(
            (first..=last).contains(&number),
            "{} has the piece {number}, but here pieces are numbered from {first} to at most {last}",
            self.name
        );
        Ok((number - first) as u16)
    }

    pub fn twist(&self, number: usize) -> Result<u16> {
        let last = self.orbit.orientations - 1;
        ensure!(number <= last, "the twists of {} are from 0 to {last}, not {number}", self.name);
        Ok(number as u16)
    }

    pub fn modulus(&self, number: usize) -> Result<u16> {
        let orientations = self.orbit.orientations;
        ensure!(
            orientations.is_multiple_of(number),
            "the modulus {number} does not divide the {} of {}",
            counted(orientations, "orientation"),
            self.name
        );
        Ok(number as u16)
    }

    /// Checks that pieces which are alike have the same modulus. Messages count from `first`.
    pub fn check_moduli(&self, pieces: &[Piece], first: usize) -> Result<()> {
        for (slot, piece) in pieces.iter().enumerate() {
            let differs =
                |other: &Piece| other.label == piece.label && other.modulus != piece.modulus;
            ensure!(
                !pieces[..slot].iter().any(differs),
                "the pieces {} of {} are alike, but differ in whether their twist counts; give \
                 them different numbers",
                usize::from(piece.label) + first,
                self.name
            );
        }
        Ok(())
    }

    /// Converts a move's list of slots, which count from `first`, and checks that each occurs once.
    pub fn sources(&self, numbers: &[usize], first: usize) -> Result<Vec<usize>> {
        let last = self.orbit.pieces - 1 + first;
        for (index, number) in numbers.iter().enumerate() {
            let fault = match number {
                _ if !(first..=last).contains(number) => "",
                _ if numbers[..index].contains(number) => " twice",
                _ => continue,
            };
            bail!(
                "a move must list each slot of {} from {first} to {last} once, but this has \
                 {number}{fault}",
                self.name
            );
        }
        Ok(numbers.iter().map(|number| number - first).collect())
    }

    /// Makes a move bring the piece in `source` to `slot`, and add `twist` to it.
    pub fn set_step(&self, played: &mut Permutation, slot: usize, source: usize, twist: u16) {
        let orientations = self.orbit.orientations;
        for sticker in 0..orientations {
            let from = self.place(source, (sticker + usize::from(twist)) % orientations);
            played.0[self.place(slot, sticker)] = from as Place;
        }
    }

    /// For each slot, the slot whose piece a move brings there, and the twist that it adds.
    pub fn steps(&self, played: &Permutation) -> impl Iterator<Item = (usize, u16)> {
        (0..self.orbit.pieces).map(|slot| {
            let (source, twist) = self.slot_at(played.0[self.place(slot, 0)].into());
            (source, twist as u16)
        })
    }
}

pub fn count_stickers(sets: &[PieceSet]) -> usize {
    sets.last().map_or(0, |last| last.place(last.orbit.pieces, 0))
}

/// Plays a move on a pattern, piece by piece.
pub fn play(sets: &[PieceSet], pattern: &Pattern, played: &Permutation) -> Pattern {
    let play_on_set = |(set, pieces): (&PieceSet, &Vec<Piece>)| {
        set.steps(played).map(|(source, twist)| pieces[source].twisted(twist)).collect()
    };
    sets.iter().zip(pattern).map(play_on_set).collect()
}

/// Reads a whole number without a sign.
pub fn number(word: &str) -> Result<usize> {
    let are_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    ensure!(are_digits, "expected a whole number, not {}", quoted(word));
    match word.parse() {
        Ok(number) => Ok(number),
        Err(_) => bail!("the number {} is too large", quoted(word)),
    }
}

//! [`Definition`], which holds what a file of either format defines, and the draft from which a
//! reader makes one.

use anyhow::{Result, anyhow, bail, ensure};

use super::permutation::Permutation;
use super::pieces::{Pattern, PieceSet, count_stickers};
use super::sequence::{MOST_TURNS, MoveNames, Turn};
use crate::wording::{counted, quoted};

/// The most moves and rotations that a file may name, whether or not `--moves` keeps them.
const MOST_NAMES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Move,
    /// Turns the whole puzzle. It may stand in a scramble, but not in a solution.
    Rotation,
    /// Another name for a move. Solutions use it only if `--moves` does.
    Alias,
}

pub struct Definition {
    pub sets: Vec<PieceSet>,
    pub solved: Pattern,
    pub names: MoveNames,
    /// For each name, its role and what it does to the stickers.
    pub moves: Vec<(Role, Permutation)>,
}

impl Definition {
    pub fn permutation(&self, turn: Turn) -> Permutation {
        self.moves[turn.base].1.power(turn.amount.into())
    }

    pub fn product(&self, turns: &[Turn]) -> Permutation {
        let identity = Permutation::identity(count_stickers(&self.sets));
        turns.iter().fold(identity, |product, &turn| product.then(&self.permutation(turn)))
    }
}

/// twsearch's test: `x`, `y2` and `z'`, or capitals and underscores followed by `v`.
fn is_rotation(name: &str) -> bool {
    let is_grip = |grip: &str| {
        !grip.is_empty() && grip.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    };
    matches!(name.strip_prefix(['x', 'y', 'z']), Some("" | "2" | "'"))
        || name.strip_suffix('v').is_some_and(is_grip)
}

/// A move that is defined as a sequence of others, which may come later in the file.
pub struct DerivedMove {
    pub line: usize,
    pub name: String,
    pub sequence: String,
    pub is_alias: bool,
}

/// The moves that a reader has found so far.
#[derive(Default)]
pub struct Draft {
    names: MoveNames,
    moves: Vec<(Role, Permutation)>,
    derived: Vec<DerivedMove>,
}

impl Draft {
    pub fn has(&self, name: &str) -> bool {
        self.names.index(name).is_some()
    }

    fn check_room(&self) -> Result<()> {
        let has_room = self.moves.len() + self.derived.len() < MOST_NAMES;
        ensure!(has_room, "the file is above the limit of {}", counted(MOST_NAMES, "named move"));
        Ok(())
    }

    pub fn derive(&mut self, derived: DerivedMove) -> Result<()> {
        self.check_room()?;
        self.derived.push(derived);
        Ok(())
    }

    pub fn add(&mut self, name: &str, permutation: Permutation) -> Result<()> {
        self.check_room()?;
        self.names.add(name)?;
        self.moves.push((if is_rotation(name) { Role::Rotation } else { Role::Move }, permutation));
        Ok(())
    }

    /// Derives the remaining moves, which follow all the others in move order.
    pub fn finish(mut self, sets: Vec<PieceSet>, solved: Pattern) -> Result<Definition> {
        let derived = std::mem::take(&mut self.derived);
        let first = self.moves.len();
        for DerivedMove { line, name, .. } in &derived {
            let added = self.add(name, Permutation(Vec::new()));
            added.map_err(|cause| anyhow!("line {line}: {cause}"))?;
        }
        let mut definition = Definition { sets, solved, names: self.names, moves: self.moves };
        let sequences = parse_sequences(&definition.names, &derived)?;
        for index in dependencies_first(&derived, &sequences, first)? {
            let turns = &sequences[index];
            let product = definition.product(turns);
            let only_rotates =
                turns.iter().all(|turn| definition.moves[turn.base].0 == Role::Rotation);
            let (role, permutation) = &mut definition.moves[first + index];
            *permutation = product;
            if derived[index].is_alias && *role == Role::Move {
                *role = if only_rotates { Role::Rotation } else { Role::Alias };
            }
        }
        definition.names.orders = definition.moves.iter().map(|(_, moved)| moved.order()).collect();
        Ok(definition)
    }
}

fn parse_sequences(names: &MoveNames, derived: &[DerivedMove]) -> Result<Vec<Vec<Turn>>> {
    let mut total = 0;
    let parse = |DerivedMove { line, name, sequence, .. }: &DerivedMove| {
        let turns = (names.parse(sequence)).map_err(|cause| {
            anyhow!("line {line}: in the sequence of {}, {cause}", quoted(name))
        })?;
        total += turns.len();
        let limit = counted(MOST_TURNS, "move");
        ensure!(total <= MOST_TURNS, "line {line}: the sequences are above the limit of {limit}");
        Ok(turns)
    };
    derived.iter().map(parse).collect()
}

/// Orders the derived moves so that each follows those that it uses. `first` is the index of the
/// first derived move among all names.
fn dependencies_first(
    derived: &[DerivedMove],
    sequences: &[Vec<Turn>],
    first: usize,
) -> Result<Vec<usize>> {
    let mut order = Vec::new();
    let mut is_started = vec![false; derived.len()];
    let mut is_done = vec![false; derived.len()];
    for root in 0..derived.len() {
        let mut path = vec![root];
        while let Some(&index) = path.last().filter(|_| !is_done[root]) {
            is_started[index] = true;
            let mut used = sequences[index].iter().filter_map(|turn| turn.base.checked_sub(first));
            match used.find(|&used| !is_done[used]) {
                Some(used) if is_started[used] => {
                    let DerivedMove { line, name, .. } = &derived[used];
                    bail!("line {line}: the move {} is derived from itself", quoted(name));
                }
                Some(used) => path.push(used),
                None => {
                    is_done[index] = true;
                    order.push(index);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

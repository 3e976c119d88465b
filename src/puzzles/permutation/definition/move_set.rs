//! The moves that a solution may have: the powers of a definition's moves that the metric and
//! `--moves` leave.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::contents::{Definition, Role};
use super::permutation::{Permutation, greatest_common_divisor};
use super::sequence::{self, Turn};
use crate::search::{Move, Moves};
use crate::sorting;
use crate::wording::{counted, quoted, unknown_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnMetric {
    /// Each power of a move is one move.
    Half,
    /// Only a move and its inverse are.
    Quarter,
}

impl TurnMetric {
    pub fn parse(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "" | "htm" => Ok(Self::Half),
            "qtm" => Ok(Self::Quarter),
            _ => bail!(unknown_name("metric", name, ["htm", "qtm"])),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "htm",
            Self::Quarter => "qtm",
        }
    }
}

pub struct MoveSet {
    definition: &'static Definition,
    pub metric: TurnMetric,
    /// The turns whose powers are the moves. Each has a positive amount.
    pub generators: Vec<Turn>,
    pub names: Vec<String>,
    pub permutations: Vec<Permutation>,
    by_permutation: HashMap<Permutation, Move>,
}

impl MoveSet {
    /// `listed` is the value of `--moves`. If it is empty, all moves may be played.
    pub fn new(definition: &'static Definition, metric: TurnMetric, listed: &str) -> Result<Self> {
        let mut set = Self {
            definition,
            metric,
            generators: Vec::new(),
            names: Vec::new(),
            permutations: Vec::new(),
            by_permutation: HashMap::new(),
        };
        let generators = match listed.trim() {
            "" => (0..definition.moves.len())
                .filter(|&base| definition.moves[base].0 == Role::Move)
                .map(|base| Turn { base, amount: 1 })
                .collect(),
            _ => set.read_generators(listed)?,
        };
        for generator in generators {
            set.add_powers(generator)?;
        }
        ensure!(
            !set.names.is_empty(),
            "there is no move to play: a solution holds no rotation, and no move that changes \
             nothing"
        );
        Ok(set)
    }

    /// The value of `--moves` in its one spelling, which is empty if it leaves every move.
    pub fn spelling(&self) -> String {
        let all = Self::new(self.definition, self.metric, "");
        if all.is_ok_and(|all| all.names == self.names) {
            return String::new();
        }
        let names = &self.definition.names;
        Vec::from_iter(self.generators.iter().map(|&turn| names.text(turn))).join(",")
    }

    /// Returns the same power with the amount that is nearest to 0, and positive if two are.
    fn reduced(&self, base: usize, amount: i64) -> Turn {
        let order = self.definition.names.orders[base].min(1 << 40) as i64;
        let amount = amount.rem_euclid(order);
        Turn { base, amount: (if 2 * amount > order { amount - order } else { amount }) as i32 }
    }

    fn read_generators(&self, listed: &str) -> Result<Vec<Turn>> {
        let names = &self.definition.names;
        let mut generators = Vec::new();
        for turn in names.parse(listed)? {
            ensure!(
                self.definition.moves[turn.base].0 != Role::Rotation,
                "{} is a rotation, which a solution cannot hold",
                quoted(names.text(turn))
            );
            let mut amount = self.reduced(turn.base, turn.amount.into()).amount.abs();
            if amount > 0 && self.metric == TurnMetric::Half {
                amount = greatest_common_divisor(names.orders[turn.base], amount as u128) as i32;
            }
            generators.push(Turn { amount, ..turn });
        }
        sorting::by_key(&mut generators, |turn| (turn.base, turn.amount));
        generators.dedup();
        Ok(generators)
    }

    /// Adds the powers that are not yet moves, in twsearch's order: `U`, `U2`, `U2'`, `U'`.
    fn add_powers(&mut self, generator: Turn) -> Result<()> {
        let before = self.names.len();
        let order = self.definition.permutation(generator).order();
        let exponents = match self.metric {
            // The powers differ from each other, so this many are sure to exceed the limit.
            TurnMetric::Half => (1..order.min(Moves::CAPACITY as u128 + 2) as i64).collect(),
            TurnMetric::Quarter => vec![1, -1],
        };
        for exponent in exponents {
            let turn = self.reduced(generator.base, exponent * i64::from(generator.amount));
            let permutation = self.definition.permutation(turn);
            if permutation.is_identity() || self.by_permutation.contains_key(&permutation) {
                continue;
            }
            ensure!(
                self.names.len() < Moves::CAPACITY,
                "with the powers of {}, the puzzle is above the limit of {}; choose fewer with \
                 --moves{}",
                quoted(self.definition.names.text(generator)),
                counted(Moves::CAPACITY, "move"),
                if self.metric == TurnMetric::Half { ", or try --metric qtm" } else { "" }
            );
            self.by_permutation.insert(permutation.clone(), self.names.len() as Move);
            self.names.push(self.definition.names.text(turn));
            self.permutations.push(permutation);
        }
        if self.names.len() > before {
            self.generators.push(generator);
        }
        Ok(())
    }

    /// Returns the moves that do what a turn does: one move, or in `qtm` one move repeated.
    fn moves_of(&self, turn: Turn) -> Option<Vec<Move>> {
        let find = |turn| self.by_permutation.get(&self.definition.permutation(turn)).copied();
        if let Some(played) = find(turn) {
            return Some(vec![played]);
        }
        let Turn { base, amount } = self.reduced(turn.base, turn.amount.into());
        let step = self.generators.iter().find(|step| step.base == base).map_or(1, |s| s.amount);
        let count = (amount / step).unsigned_abs() as usize;
        if amount % step != 0 || count > Moves::CAPACITY {
            return None;
        }
        Some(vec![find(Turn { base, amount: step * amount.signum() })?; count])
    }

    /// Reads a solution.
    pub fn parse(&self, text: &str) -> Result<Vec<Move>> {
        let by_name = |word| self.names.iter().position(|name| name == word).map(|at| at as Move);
        if let Some(moves) = text.split_whitespace().map(by_name).collect() {
            return Ok(moves);
        }
        let mut moves = Vec::new();
        for turn in self.definition.names.parse(text)? {
            let Some(played) = self.moves_of(turn) else {
                let name = quoted(self.definition.names.text(turn));
                bail!("{name} is not among the moves that a solution may have");
            };
            moves.extend(played);
        }
        Ok(moves)
    }

    /// The number of moves in a scramble. Rotations, and turns that change nothing, are free.
    pub fn length(&self, turns: &[Turn]) -> u32 {
        let length = |turn: &Turn| {
            let amount = self.reduced(turn.base, turn.amount.into()).amount.unsigned_abs();
            match (self.definition.moves[turn.base].0, self.metric) {
                (Role::Rotation, _) => 0,
                (_, TurnMetric::Half) => amount.min(1),
                _ => self.moves_of(*turn).map_or(amount, |moves| moves.len() as u32),
            }
        };
        turns.iter().map(length).fold(0, u32::saturating_add)
    }

    /// Returns the moves that undo a scramble, without those that cancel, if all may be played.
    pub fn undo(&self, scramble: &[Turn]) -> Option<Vec<Move>> {
        let mut merged: Vec<Turn> = Vec::new();
        for turn in sequence::inverse(scramble) {
            let earlier = merged.pop_if(|last| last.base == turn.base).map_or(0, |l| l.amount);
            let amount = earlier.checked_add(turn.amount)?;
            merged.extend(Some(self.reduced(turn.base, amount.into())).filter(|t| t.amount != 0));
        }
        let mut moves = Vec::new();
        for turn in merged {
            moves.extend(self.moves_of(turn)?);
        }
        Some(moves)
    }
}

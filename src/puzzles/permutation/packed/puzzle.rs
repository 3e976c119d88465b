//! A permutation puzzle with its tables, as the general search and the rules see it.

use super::derived::Derived;
use super::model::PackedModel;
use super::state::Colors;
use super::tables::Tables;
use crate::search::{Error, Move, Moves, Puzzle, Query, RuleSet};
use crate::simd::Simd;

pub struct Packed<C> {
    pub tables: Tables<C>,
    pub has_inverses: bool,
    /// The rules that read `tables`.
    table_rules: RuleSet,
}

impl<C: Colors> Packed<C> {
    pub fn new(model: PackedModel<C>, table_rules: RuleSet) -> Self {
        let has_inverses = model.layout.has_inverses();
        Self { tables: Tables::new(Derived::new(model)), has_inverses, table_rules }
    }

    #[inline(always)]
    pub fn model(&self) -> &PackedModel<C> {
        &self.tables.derived.model
    }
}

impl<C: Colors> Puzzle for Packed<C> {
    type State = C;

    fn name(&self) -> &'static str {
        self.model().name()
    }

    fn metric(&self) -> Option<&'static str> {
        self.model().metric()
    }

    fn move_names(&self) -> Vec<String> {
        self.model().move_names()
    }

    fn solved(&self) -> C {
        self.model().goal
    }

    #[inline(always)]
    fn goal_test(&self, state: &C) -> Option<bool> {
        let allowed = self.model().layout.allowed.as_ref()?;
        Some((0..allowed.len()).all(|place| allowed[place] >> state.get(place) & 1 == 1))
    }

    #[inline(always)]
    fn moves(&self, state: &C) -> Moves {
        self.model().moves(state)
    }

    fn play(&self, state: &C, played: Move) -> C {
        self.model().play(state, played)
    }

    #[inline(always)]
    fn play_into<S: Simd>(&self, s: S, state: &C, played: Move, child: &mut C) {
        self.model().play_into(s, state, played, child);
    }

    #[inline(always)]
    fn inverse(&self, played: Move) -> Option<Move> {
        Some(self.model().layout.inverses[usize::from(played)])
    }

    fn parse(&self, text: &str) -> Result<C, Error> {
        self.model().parse(text)
    }

    fn text(&self, state: &C) -> String {
        self.model().text(state)
    }

    fn write_row(&self, state: &C, row: &mut [u8]) -> bool {
        let layout = self.model().layout;
        layout.puzzle.positions.write_row(&layout.unpack(&state.values(layout.size)), row);
        true
    }

    fn slow_rules(&self, _: u32) -> &'static [&'static str] {
        &["perimeter", "transposition", "pathmax"]
    }

    fn scaled(&self, positions: usize) -> usize {
        self.model().scaled(positions)
    }

    fn table_tier(&self, length: u32, query: &Query) -> u32 {
        if query.rules.common(self.table_rules) == RuleSet::NONE {
            0
        } else {
            self.tables.tier(length, query)
        }
    }
}

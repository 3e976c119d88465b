//! What follows from a puzzle's moves and goal alone. Each part is worked out when it is first used.

use super::commuting::Commuting;
use super::model::PackedModel;
use super::signs::Signs;
use super::state::Colors;
use super::symmetries::Symmetries;
use crate::search::rules::Automaton;
use crate::search::tables::set_up::LazyTable;

pub struct Derived<C> {
    pub model: PackedModel<C>,
    commuting: LazyTable<Commuting>,
    signs: LazyTable<Option<Signs>>,
    symmetries: LazyTable<Symmetries<C>>,
    automaton: LazyTable<Automaton>,
}

impl<C: Colors> Derived<C> {
    pub fn new(model: PackedModel<C>) -> Self {
        Self {
            model,
            commuting: LazyTable::new(),
            signs: LazyTable::new(),
            symmetries: LazyTable::new(),
            automaton: LazyTable::new(),
        }
    }

    #[inline(always)]
    pub fn commuting(&self) -> &Commuting {
        self.commuting.get_infallibly(|| Commuting::new(self.model.layout))
    }

    pub fn signs(&self) -> Option<&Signs> {
        self.signs.get_infallibly(|| Signs::flipped_by_every_move(self.model.layout)).as_ref()
    }

    #[inline(always)]
    pub fn symmetries(&self) -> &Symmetries<C> {
        self.symmetries.get_infallibly(|| Symmetries::new(self.model.layout))
    }

    /// The automaton of the rule `sequences`. Where pieces are alike, two sequences may agree on
    /// the goal and on no other position, so it learns from distinct stickers.
    #[inline(always)]
    pub fn automaton(&self) -> &Automaton {
        self.automaton.get_infallibly(|| {
            let learned = Automaton::learn(&self.model.with_distinct_stickers(), |_| 0);
            learned.expect("permutations act alike on all positions, and have inverses")
        })
    }
}

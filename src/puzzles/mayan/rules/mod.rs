//! The list of Mayan's built-in pruning rules.
//!
//! For each hook of `MayanRule`, the `rules!` macro generates a function that calls the hook on
//! every rule that is on, in list order. This keeps dynamic dispatch out of the search.

mod color_count;
mod floor;
mod idle_swap;
mod independent;
mod last_move;
mod left_swap;
mod same_color;
mod spread;
mod traffic;
mod transposition;
mod twin_step;

use anyhow::Result;

use super::board::{CellSet, PackedBoard};
use super::distribution::DistributionChange;
use super::hooks::{BoardView, MayanContext, MayanRule, PlayedMove, PruningStage};
use super::moves::SlotMoveSet;
use crate::search::{About, Goal, Query, RuleBook, RuleSet};
use crate::simd::Simd;

/// The rule book of the built-in rules, without any user-defined ones.
pub fn book(goal: Goal) -> RuleBook {
    RuleBook::new(RULES, None, goal)
}

/// Selects the rules that prune moves in one loop over a batch.
#[derive(Clone, Copy, PartialEq)]
pub enum RuleSelection {
    /// All rules of this stage.
    Stage(PruningStage),
    /// The rule with this index.
    Only(usize),
}

/// The set of rules that cut a board, as a bit mask so that it can be built without branches.
#[derive(Clone, Copy)]
pub struct CuttingRules(u32);

impl CuttingRules {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    fn with(self, rule: usize, cuts: bool) -> Self {
        Self(self.0 | u32::from(cuts) << rule)
    }

    #[inline(always)]
    pub fn union(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// The rule that is credited with the cut: the first one in the list.
    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        (self.0 != 0).then_some(self.0.trailing_zeros() as usize)
    }
}

macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        $(use $module::$rule;)*

        enum RuleIndex { $($rule,)* }

        pub const RULES: &[About] = &[$($rule::ABOUT,)*];

        #[inline]
        pub fn needs_column_counts(on: RuleSet) -> bool {
            $(on.has(RuleIndex::$rule as usize) && $rule::NEEDS_COLUMN_COUNTS)||*
        }

        #[inline]
        pub fn needs_vertical_run_tables(on: RuleSet) -> bool {
            $(on.has(RuleIndex::$rule as usize) && $rule::NEEDS_VERTICAL_RUN_TABLES)||*
        }

        /// The rules that cut a board on which these are all the blocks of one color.
        #[inline(always)]
        pub fn finds_dead_end(on: RuleSet, blocks: CellSet) -> CuttingRules {
            CuttingRules::NONE$(.with(
                RuleIndex::$rule as usize,
                on.has(RuleIndex::$rule as usize) & $rule::is_dead_end(blocks),
            ))*
        }

        /// Calls `visit` for each rule of this stage that is on and applies with these moves left.
        #[inline(always)]
        pub fn for_each_in_stage(
            on: RuleSet,
            stage: PruningStage,
            moves_left: u32,
            mut visit: impl FnMut(RuleSelection),
        ) {
            $(if $rule::STAGE == stage
                && on.has(RuleIndex::$rule as usize)
                && $rule::MOVES_LEFT.contains(&moves_left)
            {
                visit(RuleSelection::Only(RuleIndex::$rule as usize));
            })*
        }

        /// Every rule's data about one board.
        #[derive(Clone, Copy, Default)]
        pub struct RuleMemos { $($module: <$rule as MayanRule>::Memo,)* }

        impl RuleMemos {
            #[inline(always)]
            pub fn after_move<S: Simd>(
                &mut self,
                context: &MayanContext<S>,
                before: &Self,
                played: PlayedMove,
            ) {
                $(if context.on.has(RuleIndex::$rule as usize) {
                    $rule::after_move(context, &before.$module, played, &mut self.$module);
                })*
            }

            #[inline(always)]
            pub fn on_distribution_change<S: Simd>(
                &mut self,
                context: &MayanContext<S>,
                change: DistributionChange,
            ) {
                $(if context.on.has(RuleIndex::$rule as usize) {
                    $rule::on_distribution_change(context, &mut self.$module, change);
                })*
            }

            #[inline(always)]
            pub fn finds_too_far<S: Simd>(
                &self,
                context: &MayanContext<S>,
                moves_left: u32,
            ) -> CuttingRules {
                CuttingRules::NONE$(.with(
                    RuleIndex::$rule as usize,
                    context.on.has(RuleIndex::$rule as usize)
                        && $rule::is_too_far(context, &self.$module, moves_left),
                ))*
            }

            #[inline(always)]
            pub fn after_clear(&mut self) {
                $($rule::after_clear(&mut self.$module);)*
            }

            #[inline(always)]
            pub fn before_expanding<S: Simd>(
                &mut self,
                context: &MayanContext<S>,
                board: &PackedBoard,
            ) {
                $(if context.on.has(RuleIndex::$rule as usize) {
                    $rule::before_expanding(context, board, &mut self.$module);
                })*
            }

            #[inline(always)]
            pub fn prune_moves<S: Simd>(
                &self,
                context: &MayanContext<S>,
                selection: RuleSelection,
                view: BoardView,
                mut open: SlotMoveSet,
                mut on_cuts: impl FnMut(usize, SlotMoveSet),
            ) -> SlotMoveSet {
                $(let index = RuleIndex::$rule as usize;
                let is_selected = selection == RuleSelection::Stage($rule::STAGE)
                    || selection == RuleSelection::Only(index);
                if is_selected
                    && context.on.has(index)
                    && $rule::MOVES_LEFT.contains(&view.moves_left)
                {
                    let pruned = $rule::pruned_moves(context, view, &self.$module, open) & open;
                    on_cuts(index, pruned);
                    open = open & !pruned;
                })*
                open
            }
        }

        /// Every rule's data for a whole search.
        #[derive(Default)]
        pub struct RuleStores { $($module: <$rule as MayanRule>::Store,)* }

        impl RuleStores {
            pub fn new(query: &Query, limit: u32) -> Result<Self> {
                let mut stores = Self::default();
                $(if query.rules.has(RuleIndex::$rule as usize) {
                    stores.$module = $rule::open_store(query, limit)?;
                })*
                Ok(stores)
            }

            #[inline(always)]
            pub fn prefetch<S: Simd>(
                &self,
                context: &MayanContext<S>,
                view: BoardView,
                memos: &mut RuleMemos,
            ) {
                $(if context.on.has(RuleIndex::$rule as usize) {
                    $rule::prefetch(context, view, &mut memos.$module, &self.$module);
                })*
            }

            #[inline(always)]
            pub fn has_seen<S: Simd>(
                &mut self,
                context: &MayanContext<S>,
                view: BoardView,
                memos: &RuleMemos,
            ) -> Option<usize> {
                $(if context.on.has(RuleIndex::$rule as usize)
                    && $rule::has_seen(context, view, &memos.$module, &mut self.$module)
                {
                    return Some(RuleIndex::$rule as usize);
                })*
                None
            }
        }
    };
}

rules! {
    color_count::ColorCount,
    left_swap::LeftSwap,
    same_color::SameColor,
    idle_swap::IdleSwap,
    twin_step::TwinStep,
    independent::Independent,
    spread::Spread,
    last_move::LastMove,
    traffic::Traffic,
    transposition::Transposition,
    floor::Floor,
}

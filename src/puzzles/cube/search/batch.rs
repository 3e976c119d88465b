//! Expands one batch of nodes for the [`sweep`](super::sweep).
//!
//! The work is split into *passes*, each a tight loop over the whole batch. Most children are cut
//! by the coset table, so a child stays a packed word until it has passed those lookups, and only
//! then becomes a full node.

use super::activity::Activity;
use super::lookups::{BATCH, CHILDREN, Lookups};
use super::pruner::{CubeNode, Pruner};
use super::verdicts::{BandVerdicts, readings};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{RuleContext, Side};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::TurnSet;
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::tables::CosetReader;
use crate::search::rule_list::RuleList;
use crate::search::{Meter, Move};
use crate::simd::Simd;

/// The working memory for expanding a batch.
pub struct BatchBuffers {
    lookups: Lookups,
    /// Indexed by moves left and [`Side`].
    verdicts: [[BandVerdicts; 2]; 32],
}

impl BatchBuffers {
    pub const EMPTY: Self = Self {
        lookups: Lookups::EMPTY,
        verdicts: [const { [const { BandVerdicts::EMPTY }; 2] }; 32],
    };
}

/// The nodes to expand.
pub enum Parents<'a> {
    /// Nodes whose open moves are all to be played. They are counted in the activity.
    Waiting(&'a mut [CubeNode], &'a mut Activity),
    /// Nodes whose moves were chosen earlier, each with the one move to play.
    Expanded(&'a [CubeNode], &'a [Move]),
}

/// The expansion of one batch.
pub struct BatchExpansion<'a, 'm, S, L: Copy> {
    pub pruner: &'a Pruner<S, L>,
    /// The moves left for the children.
    pub moves_left: u32,
    pub meter: &'a mut Meter<'m>,
}

/// Compiles a pass as a separate function, so that it does not share registers with the others.
macro_rules! pass {
    ($s:expr, |$specialized:ident| $work:expr) => {
        $s.enter_specialized(
            #[inline(always)]
            |$specialized| $work,
        )
    };
    ($s:expr, $work:expr) => {
        $s.enter(
            #[inline(always)]
            || $work,
        )
    };
}

impl<S: Simd, L: RuleList<Cube>> BatchExpansion<'_, '_, S, L> {
    /// Appends the children that no rule cuts to `children`. Returns false if the sweep must give
    /// up, because a child is solved or a limit is reached.
    #[inline(never)]
    pub fn run(
        mut self,
        batch: &mut BatchBuffers,
        parents: Parents,
        children: &mut Vec<CubeNode>,
    ) -> bool {
        let pruner = self.pruner;
        let moves_left = self.moves_left;
        let context = pruner.context;
        let BatchBuffers { lookups, verdicts } = batch;
        let table = context.tables.coset.filter(|_| moves_left > 0 && pruner.reads_at(moves_left));
        let s = context.s;
        let table = table.map(|table| table.reader());
        let [inverse_table, position_table] =
            pruner.needs.reads.map(|is_read| table.filter(|_| is_read));
        let [inverse_verdicts, position_verdicts] = &mut verdicts[moves_left as usize];

        // 1. Choose the moves to play, and count the children.
        let mut open = [TurnSet::NONE; BATCH];
        let (parents, mut count) = pass!(s, self.choose_moves(parents, &mut open));
        if !self.meter.try_count_nodes(count as u64) {
            return false;
        }
        // 2. Drop the children that the lookups of their inverses cut.
        if let Some(table) = inverse_table {
            let verdicts = inverse_verdicts.prepare(pruner.on, table, Side::Inverse, moves_left);
            let faces = pass!(s, lookups.list_faces(context, table, parents, &open));
            let counts = match context.metric {
                Metric::Qtm => self.read_inverses::<2>(lookups, table, faces, verdicts),
                Metric::Htm => self.read_inverses::<3>(lookups, table, faces, verdicts),
            };
            count = verdicts.count_cuts(count, counts, self.meter);
        } else {
            lookups.list_moves(&open[..parents.len()]);
        }
        // 3. Play the remaining moves, and drop the children that their own lookups cut.
        pass!(s, lookups.play(pruner, parents, count));
        if let Some(table) = position_table {
            let verdicts = position_verdicts.prepare(pruner.on, table, Side::Position, moves_left);
            let survivors = self.read_positions::<0>(lookups, table, count, verdicts);
            let survivors = self.read_positions::<1>(lookups, table, survivors as usize, verdicts);
            let counts = self.read_positions::<2>(lookups, table, survivors as usize, verdicts);
            count = verdicts.count_cuts(count, counts, self.meter);
        }
        // 4. Check leaves for a solution, or apply the remaining rules to inner nodes.
        if moves_left == 0 {
            return lookups.moves[..count].iter().all(|&last| lookups.cube(last) != Cubies::SOLVED);
        }
        pass!(s, self.keep_survivors(lookups, parents, count, table, children));
        true
    }

    /// Fills `open` with each parent's moves to play. Returns the parents and the total number of
    /// moves.
    #[inline(always)]
    fn choose_moves<'p>(
        &mut self,
        parents: Parents<'p>,
        open: &mut [TurnSet],
    ) -> (&'p [CubeNode], usize) {
        let pruner = *self.pruner;
        let moves_left = self.moves_left + 1;
        let cuts = &mut self.meter.tally.cuts;
        match parents {
            Parents::Waiting(nodes, activity) => {
                activity.record(nodes, moves_left);
                self.meter.tally.expanded += nodes.len() as u64;
                let mut count = 0;
                for (node, open) in nodes.iter_mut().zip(open) {
                    *open = pruner.branch(node, moves_left, cuts);
                    count += open.len() as usize;
                }
                (nodes, count)
            }
            Parents::Expanded(nodes, moves) => {
                open.iter_mut()
                    .zip(moves)
                    .for_each(|(open, &played)| *open = TurnSet::only(played));
                (nodes, nodes.len())
            }
        }
    }

    /// Looks up the children's inverses along the two axes that their move can change. `TURNS` is
    /// the number of turns that a face has in the metric.
    #[inline(always)]
    fn read_inverses<const TURNS: usize>(
        &self,
        lookups: &mut Lookups,
        table: CosetReader,
        faces: usize,
        verdicts: &BandVerdicts,
    ) -> u64 {
        let context = self.pruner.context;
        pass!(context.s, |s| lookups.look_up_faces::<S, TURNS, 1>(
            RuleContext { s, ..context },
            table,
            faces
        ));
        let faces = pass!(context.s, lookups.filter_faces::<TURNS>(table, faces, verdicts.highest));
        pass!(context.s, |s| lookups.look_up_faces::<S, TURNS, 2>(
            RuleContext { s, ..context },
            table,
            faces
        ));
        pass!(context.s, lookups.list_passing_moves::<TURNS>(table, faces, verdicts))
    }

    /// Looks up the children along one axis, and keeps those that pass.
    #[inline(always)]
    fn read_positions<const AXIS: usize>(
        &self,
        lookups: &mut Lookups,
        table: CosetReader,
        count: usize,
        verdicts: &BandVerdicts,
    ) -> u64 {
        let context = self.pruner.context;
        pass!(context.s, |s| lookups.look_up_children::<S, AXIS>(
            RuleContext { s, ..context },
            table,
            count
        ));
        pass!(context.s, lookups.filter_children::<AXIS>(table, count, verdicts))
    }

    /// Turns the surviving children into nodes, and appends those that the remaining rules do not
    /// cut.
    #[inline(always)]
    fn keep_survivors(
        &mut self,
        lookups: &Lookups,
        parents: &[CubeNode],
        count: usize,
        table: Option<CosetReader>,
        nodes: &mut Vec<CubeNode>,
    ) {
        let pruner = *self.pruner;
        let moves_left = self.moves_left;
        let first = nodes.len();
        // List the children that a rule may cut. This prefetches their entries, which arrive while
        // the nodes are built.
        let mut suspects = [0; CHILDREN];
        let mut suspect_count = 0;
        for (index, &played) in (0_u16..).zip(&lookups.moves[..count]) {
            suspects[suspect_count % CHILDREN] = index;
            suspect_count += usize::from(
                table.is_none() || pruner.may_be_too_far(lookups.cube(played), moves_left),
            );
        }
        for &played in &lookups.moves[..count] {
            let mut node = pruner.child(&parents[played.parent()], played.played());
            if let Some(table) = table {
                for side in [Side::Inverse, Side::Position] {
                    let (blocks, bands) = lookups.found(played, side);
                    node.set_readings(side, blocks, readings(table, bands));
                }
            }
            nodes.push(node);
        }
        // Go backward, so that `swap_remove` moves only nodes that have passed.
        for index in suspects[..suspect_count].iter().rev().map(|&index| first + usize::from(index))
        {
            let node = &mut nodes[index];
            let cut = match table {
                Some(_) => pruner.examine_after_reading(node, moves_left),
                None => pruner.examine(node, moves_left),
            };
            if let Some(rule) = cut {
                self.meter.count_cuts(rule, 1);
                nodes.swap_remove(index);
            }
        }
        if pruner.has_batched_rules() {
            let cuts = pruner.cuts_in_batch(&nodes[first..], moves_left);
            for (index, cut) in cuts.into_iter().enumerate().rev() {
                if let Some(rule) = cut {
                    self.meter.count_cuts(rule, 1);
                    nodes.swap_remove(first + index);
                }
            }
        }
    }
}

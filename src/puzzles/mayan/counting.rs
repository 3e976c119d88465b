//! Counts the nodes and cuts of the batched search as if moves had been tried one at a time.
//!
//! A batch holds nodes that a plain depth-first search would reach only later. So a node is counted
//! only once everything before it in move order has been searched without success. Work past the
//! solution or the node limit is never counted.

use std::ops::ControlFlow::{self, Break, Continue};

use super::active_rules::BoardOnPath;
use super::moves::SlotMoveSet;
use super::puzzle::Mayan;
use super::search::MayanSearch;
use crate::search::RuleSet;
use crate::search::rule_list::RuleList;
use crate::simd::Simd;

impl<S: Simd, L: RuleList<Mayan>> MayanSearch<'_, S, L> {
    /// Counts all nodes up to the one at index `last` in the batch for `moves_left`, including
    /// their ancestors. Breaks if a node or time limit stops the search.
    #[inline(always)]
    pub fn count_through(&mut self, moves_left: u32, last: u8) -> ControlFlow<()> {
        // The walk upward can stop at a counted ancestor, since its ancestors are counted too.
        let mut nodes = 0;
        let mut index = last;
        let mut first_counted_level = moves_left;
        for batch in &self.batches[moves_left as usize..] {
            if index < batch.counted {
                break;
            }
            nodes += u64::from(index + 1 - batch.counted);
            index = batch.nodes[index].parent;
            first_counted_level += 1;
        }
        if !self.meter.try_count_nodes(nodes) {
            return self.count_singly(moves_left, last);
        }
        index = last;
        for moves_left in moves_left..first_counted_level {
            self.count_cuts(moves_left, self.batches[moves_left as usize].counted, index + 1);
            self.batches[moves_left as usize].counted = index + 1;
            index = self.batches[moves_left as usize].nodes[index].parent;
        }
        Continue(())
    }

    /// Like `count_through`, but counts a node at a time to find the one at which a limit is hit.
    #[cold]
    fn count_singly(&mut self, moves_left: u32, last: u8) -> ControlFlow<()> {
        for index in self.batches[moves_left as usize].counted..=last {
            self.count_singly(
                moves_left + 1,
                self.batches[moves_left as usize].nodes[index].parent,
            )?;
            if !self.meter.count_node() {
                self.take_back_later_cuts(moves_left, index);
                return Break(());
            }
            self.count_cuts(moves_left, index, index + 1);
            self.batches[moves_left as usize].counted += 1;
        }
        Continue(())
    }

    /// Adds the cuts and expansions of the nodes `from..until` in the batch for `moves_left` to the totals.
    #[inline(always)]
    pub fn count_cuts(&mut self, moves_left: u32, from: u8, until: u8) {
        // Rules are not applied to a board with no move left.
        if moves_left == 0 {
            return;
        }
        let expanded = self.batches[moves_left as usize].expanded_among(from, until);
        self.meter.tally.expanded += u64::from(expanded);
        // Eight one-byte counters are added at once. Even and odd bytes are summed separately, so
        // that each sum has two bytes and cannot overflow.
        const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
        let nodes = &self.batches[moves_left as usize].nodes;
        let mut sums = [[0; RuleSet::CAPACITY / 8]; 2];
        for index in from..until {
            let words: [u64; RuleSet::CAPACITY / 8] = bytemuck::must_cast(nodes[index].cuts);
            for word in 0..Self::CUT_COUNTERS / 8 {
                sums[0][word] += words[word] & EVEN;
                sums[1][word] += words[word] >> 8 & EVEN;
            }
        }
        for rule in 0..Self::CUT_COUNTERS {
            let sum = sums[rule % 2][rule / 8] >> (8 * (rule & 6));
            self.meter.count_cuts(rule, u32::from(sum as u16));
        }
    }

    /// Corrects the cut counts when the search ends at this node. Each ancestor's pruned moves were
    /// all counted, but a plain search would never have reached those after the move on the path.
    #[cold]
    pub fn take_back_later_cuts(&mut self, moves_left: u32, mut index: u8) {
        let path = self.path_to(moves_left, index);
        for moves_left in moves_left + 1..=self.length {
            let child = &self.batches[moves_left as usize - 1].nodes[index];
            let later = !SlotMoveSet::before(child.played);
            index = child.parent;
            let state = &self.batches[moves_left as usize].nodes[index].state;
            let cuts = &mut self.meter.tally.cuts;
            let path = &path[..(self.length - moves_left) as usize];
            let _ = self.rules.context.s.enter(
                #[inline(always)]
                || {
                    self.rules
                        .open_moves(BoardOnPath { state, path, moves_left }, |rule, pruned| {
                            cuts[rule] -= u64::from((pruned & later).len())
                        })
                },
            );
        }
    }
}

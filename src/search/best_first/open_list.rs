//! The nodes that A* has yet to expand. It gives out the one with the lowest cost `f`. Among equals it
//! takes the deepest, which is nearest to a solution, and among those the newest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::table::NodeId;

/// Whole costs below this have buckets, which are quicker than the heap and take a third of its memory.
const BUCKETED_COSTS: usize = 1 << 10;
/// A stack that is larger than this gives memory back as it shrinks.
const LARGE_STACK: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenNode {
    pub cost: f32,
    pub depth: u8,
    pub id: NodeId,
}

/// The nodes of one whole cost.
#[derive(Clone, Default)]
struct Bucket {
    /// A stack for each depth.
    stacks: Vec<Vec<NodeId>>,
    /// No stack beyond this depth has a node.
    deepest: usize,
    len: usize,
}

/// The bits of the cost, which sort as it does, then the depth and the id.
type HeapEntry = (Reverse<u32>, u8, NodeId);

#[derive(Default)]
pub struct OpenList {
    buckets: Vec<Bucket>,
    /// The first bucket that has a node, if any has.
    cheapest: usize,
    in_buckets: usize,
    heap: BinaryHeap<HeapEntry>,
}

impl OpenList {
    pub fn bytes(&self) -> u64 {
        (self.in_buckets * size_of::<NodeId>() + self.heap.len() * size_of::<HeapEntry>()) as u64
    }

    /// The cost must not be negative.
    #[inline]
    pub fn push(&mut self, OpenNode { cost, depth, id }: OpenNode) {
        let whole = cost as u32 as usize;
        if whole as u32 as f32 != cost || whole >= BUCKETED_COSTS {
            return self.heap.push((Reverse(cost.to_bits()), depth, id));
        }
        if self.buckets.len() <= whole {
            self.buckets.resize(whole + 1, Bucket::default());
        }
        let bucket = &mut self.buckets[whole];
        let depth = usize::from(depth);
        if bucket.stacks.len() <= depth {
            bucket.stacks.resize(depth + 1, Vec::new());
        }
        bucket.stacks[depth].push(id);
        bucket.deepest = bucket.deepest.max(depth);
        bucket.len += 1;
        self.cheapest = if self.in_buckets == 0 { whole } else { whole.min(self.cheapest) };
        self.in_buckets += 1;
    }

    /// Takes the next node, unless it costs more than `highest`.
    #[inline]
    pub fn pop_within(&mut self, highest: f32) -> Option<OpenNode> {
        let in_heap = self.heap.peek().map(|&(Reverse(bits), ..)| f32::from_bits(bits));
        let in_bucket = self.cheapest as i32 as f32;
        if self.in_buckets > 0 && in_heap.is_none_or(|cost| in_bucket < cost) {
            return (in_bucket <= highest).then(|| self.pop_from_bucket(in_bucket));
        }
        let cost = in_heap.filter(|&cost| cost <= highest)?;
        let (_, depth, id) = self.heap.pop()?;
        Some(OpenNode { cost, depth, id })
    }

    #[inline]
    fn pop_from_bucket(&mut self, cost: f32) -> OpenNode {
        let bucket = &mut self.buckets[self.cheapest];
        let id = loop {
            match bucket.stacks[bucket.deepest].pop() {
                Some(id) => break id,
                None => bucket.deepest -= 1,
            }
        };
        let stack = &mut bucket.stacks[bucket.deepest];
        if stack.capacity() > LARGE_STACK && stack.len() < stack.capacity() / 4 {
            stack.shrink_to(2 * stack.len());
        }
        let node = OpenNode { cost, depth: bucket.deepest as u8, id };
        bucket.len -= 1;
        self.in_buckets -= 1;
        while self.in_buckets > 0 && self.buckets[self.cheapest].len == 0 {
            self.cheapest += 1;
        }
        node
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn buckets_and_heap_together_keep_the_order_of_a_sorted_list() {
        let mut random = crate::random::stream("open list", 0, 0, 0);
        let mut open = OpenList::default();
        let mut sorted: Vec<OpenNode> = Vec::new();
        for id in 0..3000 {
            let cost = [1.0, 0.5, 300.0][id as usize % 3] * random.random_range(0..8) as f32;
            let node = OpenNode { cost, depth: random.random_range(0..4), id };
            open.push(node);
            sorted.push(node);
            sorted.sort_by_key(|node| (Reverse(node.cost.to_bits()), node.depth, node.id));
            while random.random_ratio(1, 2) {
                let highest = random.random_range(0..2500) as f32;
                assert_eq!(open.pop_within(highest), sorted.pop_if(|node| node.cost <= highest));
            }
        }
    }
}

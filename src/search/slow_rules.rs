//! Chooses the rules of a quick query, which wants an answer soon and does not look at the counts.

use super::about::About;
use super::query::{MAX_LENGTH, Query};
use super::rule_set::RuleSet;

/// The rules that a quick query leaves out.
pub struct SlowRules {
    by_length: Vec<RuleSet>,
    at_every_length: RuleSet,
}

impl SlowRules {
    /// `names` is [`Puzzle::slow_rules`](super::Puzzle::slow_rules). It holds for the puzzle's own list of
    /// rules, in which another rule makes up for each slow one. So it is ignored for a list that lacks a rule.
    pub fn new(rules: &[About], names: &dyn Fn(u32) -> &'static [&'static str]) -> Self {
        let rules = &rules[..rules.len().min(RuleSet::CAPACITY)];
        let index_of = |name: &&str| rules.iter().position(|rule| rule.name == *name);
        let named = (0..=MAX_LENGTH).map(|length| names(length).iter().map(index_of).collect());
        let mut by_length: Vec<RuleSet> =
            named.collect::<Option<_>>().unwrap_or(vec![RuleSet::NONE; MAX_LENGTH as usize + 1]);
        let at_every_length = by_length.iter().fold(by_length[0], |all, &slow| all.common(slow));
        let batched = (0..rules.len()).filter(|&index| rules[index].is_batched).collect();
        by_length.iter_mut().for_each(|slow| *slow = slow.union(batched));
        Self { by_length, at_every_length }
    }

    /// The rules that a query asks in the iteration of this length.
    #[inline]
    pub fn asked_in(&self, query: &Query, length: u32) -> RuleSet {
        match query.is_quick {
            true => query.rules.minus(self.by_length[length.min(MAX_LENGTH) as usize]),
            false => query.rules,
        }
    }

    /// The query without the rules that it would never ask, so that their tables are not set up.
    #[inline]
    pub fn trim<'a>(&self, query: &Query<'a>) -> Query<'a> {
        let unused = if query.is_quick { self.at_every_length } else { RuleSet::NONE };
        Query { rules: query.rules.minus(unused), ..*query }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Goal;

    #[test]
    fn slow_rules_are_left_out_only_of_the_list_that_they_were_named_for() {
        let names = |length| if length < 5 { &["strong"][..] } else { &["weak"] };
        let rules = ["weak", "strong"].map(|name| About::new(name, "", ""));
        let asked = |count: usize, is_quick, length| {
            let query =
                Query { is_quick, ..Query::new(Goal::Shortest, None, (0..count).collect()) };
            Vec::from_iter(SlowRules::new(&rules[..count], &names).asked_in(&query, length).iter())
        };
        assert_eq!([asked(2, true, 4), asked(2, true, 5)], [[0], [1]]);
        assert_eq!((asked(2, false, 5), asked(1, true, 5)), (vec![0, 1], vec![0]));
    }
}

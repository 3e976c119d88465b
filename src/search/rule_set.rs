//! Sets of rules, and their names: `none`, `all-spread`, `undo+commute`.

use super::Goal;
use super::rule::{Guarantee, Rule};

/// Rules that are switched on, by their place in a puzzle's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RuleSet(u32);

impl RuleSet {
    pub const CAPACITY: usize = 16;
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub const fn has(self, rule: usize) -> bool {
        self.0 >> rule & 1 == 1
    }

    pub const fn with(self, rule: usize) -> Self {
        Self(self.0 | 1 << rule)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).filter(move |&rule| self.has(rule))
    }
}

impl FromIterator<usize> for RuleSet {
    fn from_iter<I: IntoIterator<Item = usize>>(rules: I) -> Self {
        rules.into_iter().fold(Self::NONE, Self::with)
    }
}

/// A name in a set that the puzzle does not have.
#[derive(Debug, PartialEq, Eq)]
pub struct UnknownRule(pub String);

/// A puzzle's rules, under one metric and goal.
#[derive(Clone, Copy)]
pub struct RuleBook {
    pub rules: &'static [Rule],
    pub metric: Option<&'static str>,
    pub goal: Goal,
}

impl RuleBook {
    fn select(&self, keep: impl Fn(&Rule) -> bool) -> RuleSet {
        let usable = |rule: &Rule| rule.only_in.is_none() || rule.only_in == self.metric;
        let chosen = self.rules.iter().enumerate().filter(|(_, rule)| usable(rule) && keep(rule));
        chosen.map(|(place, _)| place).collect()
    }

    /// Every rule that can cut in this metric, unsound ones too.
    pub fn usable(&self) -> RuleSet {
        self.select(|_| true)
    }

    pub fn all(&self) -> RuleSet {
        self.select(|rule| rule.guarantee(self.goal) != Guarantee::Unsound)
    }

    /// The most rules that still give the first solution in move order.
    pub fn same_answer(&self) -> RuleSet {
        self.select(|rule| rule.guarantee(self.goal) == Guarantee::SameAnswer)
    }

    pub fn classic(&self) -> RuleSet {
        self.select(|rule| rule.classic)
    }

    /// The weakest guarantee among the set's rules.
    pub fn guarantee(&self, set: RuleSet) -> Guarantee {
        let guarantees = set.iter().map(|rule| self.rules[rule].guarantee(self.goal));
        guarantees.max().unwrap_or(Guarantee::SameAnswer)
    }

    pub fn names(&self, set: RuleSet) -> impl Iterator<Item = &'static str> + use<> {
        let rules = self.rules;
        set.iter().map(move |rule| rules[rule].name)
    }

    /// Reads names joined by `+` and `-`, from left to right.
    pub fn parse(&self, text: &str) -> Result<RuleSet, UnknownRule> {
        let signs = std::iter::once("+").chain(text.matches(['+', '-']));
        signs.zip(text.split(['+', '-'])).try_fold(RuleSet::NONE, |set, (sign, name)| {
            let named = self.named(name.trim())?;
            Ok(if sign == "+" { set.union(named) } else { set.minus(named) })
        })
    }

    fn named(&self, name: &str) -> Result<RuleSet, UnknownRule> {
        match name.to_ascii_lowercase().as_str() {
            "none" => Ok(RuleSet::NONE),
            "all" => Ok(self.all()),
            "classic" => Ok(self.classic()),
            lowercase => match self.rules.iter().position(|rule| rule.name == lowercase) {
                Some(rule) => Ok(RuleSet::NONE.with(rule)),
                None => Err(UnknownRule(name.to_owned())),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &[Rule] = &[
        Rule { classic: true, ..Rule::new("plain", "", "") },
        Rule { exact: Guarantee::Unsound, classic: true, ..Rule::new("risky", "", "") },
        Rule { only_in: Some("qtm"), ..Rule::new("quarter", "", "") },
    ];

    fn names(metric: &'static str, goal: Goal, text: &str) -> Result<String, UnknownRule> {
        let book = RuleBook { rules: RULES, metric: Some(metric), goal };
        Ok(book.names(book.parse(text)?).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn all_holds_what_is_sound_and_usable() {
        assert_eq!(names("qtm", Goal::Exact, "all").unwrap(), "plain quarter");
        assert_eq!(names("htm", Goal::Shortest, "all").unwrap(), "plain risky");
    }

    #[test]
    fn names_are_added_and_removed_from_left_to_right() {
        assert_eq!(names("qtm", Goal::Exact, "ALL - plain + risky").unwrap(), "risky quarter");
        assert_eq!(names("qtm", Goal::Exact, "classic-plain+plain").unwrap(), "plain risky");
        assert_eq!(names("qtm", Goal::Exact, "none").unwrap(), "");
    }

    #[test]
    fn unknown_and_empty_names_are_refused() {
        assert_eq!(names("qtm", Goal::Exact, "all-plian"), Err(UnknownRule("plian".into())));
        assert_eq!(names("qtm", Goal::Exact, "plain+"), Err(UnknownRule(String::new())));
    }
}

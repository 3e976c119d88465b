//! Sets of rules, and their names: `none`, `all-spread`, `undo+commute`.

use indexmap::IndexSet;

use super::about::{About, Guarantee};
use super::goal::Goal;

/// Rules that are switched on, by their place in a puzzle's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RuleSet(u64);

impl RuleSet {
    pub const CAPACITY: usize = 64;
    /// The most rules of which every subset is run.
    pub const MOST_VARIED: usize = 16;
    pub const NONE: Self = Self(0);
    pub const NAMED: [&str; 3] = ["none", "all", "classic"];

    #[inline(always)]
    pub const fn has(self, rule: usize) -> bool {
        self.0 >> rule & 1 == 1
    }

    pub const fn with(self, rule: usize) -> Self {
        Self(self.0 | 1 << rule)
    }

    pub const fn toggled(self, rule: usize) -> Self {
        Self(self.0 ^ 1 << rule)
    }

    /// In the order of counting: bit `i` of a subset's number stands for this set's `i`th rule.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        let next = move |&bits: &u64| (bits != self.0).then(|| bits.wrapping_sub(self.0) & self.0);
        std::iter::successors(Some(0), next).map(Self)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }
}

impl FromIterator<usize> for RuleSet {
    fn from_iter<I: IntoIterator<Item = usize>>(rules: I) -> Self {
        rules.into_iter().fold(Self::NONE, Self::with)
    }
}

/// Why a text names no set of a puzzle.
#[derive(Debug, PartialEq, Eq)]
pub enum BadSet {
    UnknownRule(String),
    SolverWithOthers(&'static str),
}

/// A puzzle's rules, under one metric and goal.
#[derive(Clone, Copy)]
pub struct RuleBook {
    pub rules: &'static [About],
    pub metric: Option<&'static str>,
    pub goal: Goal,
}

impl RuleBook {
    pub fn select(&self, keep: impl Fn(&About) -> bool) -> RuleSet {
        let usable = |rule: &About| rule.only_in.is_none() || rule.only_in == self.metric;
        let chosen = self.rules.iter().enumerate().filter(|(_, rule)| usable(rule) && keep(rule));
        chosen.map(|(place, _)| place).collect()
    }

    /// Every rule that can cut in this metric, unsound ones too, and every solver.
    pub fn usable(&self) -> RuleSet {
        self.select(|_| true)
    }

    pub fn solvers(&self) -> RuleSet {
        self.select(|rule| rule.is_solver)
    }

    /// The rules that say that they are sound, experimental ones too.
    pub fn sound(&self) -> RuleSet {
        self.select(|rule| !rule.is_solver && rule.promise(self.goal) != Guarantee::Unsound)
    }

    pub fn all(&self) -> RuleSet {
        self.sound().minus(self.select(|rule| rule.is_experimental))
    }

    /// The most rules that still give the first solution in move order.
    pub fn same_answer(&self) -> RuleSet {
        self.all().minus(self.select(|rule| rule.promise(self.goal) != Guarantee::SameAnswer))
    }

    pub fn classic(&self) -> RuleSet {
        self.select(|rule| rule.is_classic)
    }

    /// The weakest guarantee among the set's rules.
    pub fn guarantee(&self, set: RuleSet) -> Guarantee {
        let guarantees = set.iter().map(|rule| self.rules[rule].promise(self.goal));
        guarantees.max().unwrap_or(Guarantee::SameAnswer)
    }

    pub fn names(&self, set: RuleSet) -> impl Iterator<Item = &'static str> + use<> {
        let rules = self.rules;
        set.iter().map(move |rule| rules[rule].name)
    }

    /// What `parse` reads back.
    pub fn name(&self, set: RuleSet) -> String {
        match set {
            RuleSet::NONE => "none".to_owned(),
            _ if set == self.all() => "all".to_owned(),
            _ => self.names(set).collect::<Vec<_>>().join("+"),
        }
    }

    /// The same, by what it lacks of `all` where that is less.
    pub fn short_name(&self, set: RuleSet) -> String {
        let lacking = self.all().minus(set);
        if set.minus(self.all()) != RuleSet::NONE || lacking.len() >= set.len() {
            return self.name(set);
        }
        Vec::from_iter(["all"].into_iter().chain(self.names(lacking))).join("-")
    }

    /// The rules of `all` that share a table, a set for each table.
    pub fn sharing_tables(&self) -> Vec<RuleSet> {
        let tables = self.all().iter().filter_map(|rule| self.rules[rule].table);
        let readers = |table| self.select(|rule| rule.table == Some(table)).common(self.all());
        IndexSet::<_>::from_iter(tables)
            .into_iter()
            .map(readers)
            .filter(|set| set.len() > 1)
            .collect()
    }

    /// Reads names joined by `+` and `-`, from left to right.
    pub fn parse(&self, text: &str) -> Result<RuleSet, BadSet> {
        let signs = std::iter::once("+").chain(text.matches(['+', '-']));
        let set =
            signs.zip(text.split(['+', '-'])).try_fold(RuleSet::NONE, |set, (sign, name)| {
                let named = self.named(name.trim())?;
                Ok(if sign == "+" { set.union(named) } else { set.minus(named) })
            })?;
        match set.iter().map(|rule| &self.rules[rule]).find(|rule| rule.is_solver) {
            Some(solver) if set.len() > 1 => Err(BadSet::SolverWithOthers(solver.name)),
            _ => Ok(set),
        }
    }

    fn named(&self, name: &str) -> Result<RuleSet, BadSet> {
        match name.to_ascii_lowercase().as_str() {
            "none" => Ok(RuleSet::NONE),
            "all" => Ok(self.all()),
            "classic" => Ok(self.classic()),
            lowercase => match self.rules.iter().position(|rule| rule.name == lowercase) {
                Some(rule) => Ok(RuleSet::NONE.with(rule)),
                None => Err(BadSet::UnknownRule(name.to_owned())),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &[About] = &[
        About::new("plain", "", "").classic(),
        About::new("risky", "", "").under_exact(Guarantee::Unsound).classic(),
        About::new("quarter", "", "").only_in("qtm"),
        About::new("novel", "", "").experimental(),
    ];

    fn names(metric: &'static str, goal: Goal, text: &str) -> Result<String, BadSet> {
        let book = RuleBook { rules: RULES, metric: Some(metric), goal };
        Ok(book.names(book.parse(text)?).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn all_holds_what_is_sound_usable_and_trusted() {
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
        assert_eq!(
            names("qtm", Goal::Exact, "all-plian"),
            Err(BadSet::UnknownRule("plian".into()))
        );
        assert_eq!(names("qtm", Goal::Exact, "plain+"), Err(BadSet::UnknownRule(String::new())));
    }
}

//! Sets of rules, and the syntax that names them, as in `none`, `all-spread` or `undo+commute`.

use indexmap::IndexSet;

use super::about::{About, Guarantee};
use super::goal::Goal;

/// A set of rules. Bit `i` stands for the rule at index `i` of the puzzle's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RuleSet(u64);

impl RuleSet {
    pub const CAPACITY: usize = 64;
    /// The largest number of rules for which a run may try every subset.
    pub const MOST_VARIED: usize = 16;
    pub const NONE: Self = Self(0);
    /// The names of the predefined sets, which no rule may have.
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

    /// Returns every subset, in binary counting order: subset number `n` holds this set's `i`th
    /// rule if bit `i` of `n` is set.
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

/// The reason why a text is not a valid rule set.
#[derive(Debug, PartialEq, Eq)]
pub enum BadSet {
    UnknownRule(String),
    /// A solver that asks no rules was given some.
    SolverWithOthers(&'static str),
    SeveralSolvers,
    DepthFirstOnly(&'static str),
}

/// A puzzle's list of rules, with the metric, goal and search that decide which of them are usable
/// and sound. It converts between rule sets and their names.
#[derive(Clone, Copy)]
pub struct RuleBook {
    pub rules: &'static [About],
    pub metric: Option<&'static str>,
    pub goal: Goal,
    pub is_depth_first: bool,
}

impl RuleBook {
    /// The rules as IDA* sees them.
    pub fn new(rules: &'static [About], metric: Option<&'static str>, goal: Goal) -> Self {
        Self { rules, metric, goal, is_depth_first: true }
    }

    /// Returns the rules that `keep` accepts, also those that are not usable here.
    pub fn select_any(&self, keep: impl Fn(&About) -> bool) -> RuleSet {
        (0..self.rules.len()).filter(|&index| keep(&self.rules[index])).collect()
    }

    /// Returns the rules that apply in this metric and search, and that `keep` accepts.
    pub fn select(&self, keep: impl Fn(&About) -> bool) -> RuleSet {
        self.select_any(|rule| {
            (rule.only_in.is_none() || rule.only_in == self.metric)
                && (self.is_depth_first || !rule.is_depth_first_only)
                && keep(rule)
        })
    }

    /// Returns every solver and every rule that applies in this metric, including unsound rules.
    pub fn usable(&self) -> RuleSet {
        self.select(|_| true)
    }

    pub fn solvers(&self) -> RuleSet {
        self.select(|rule| rule.is_solver)
    }

    /// Returns the rules that claim to be sound, including experimental ones.
    pub fn sound(&self) -> RuleSet {
        self.select(|rule| !rule.is_solver && rule.promise(self.goal).is_sound())
    }

    /// Returns the set `all`: the sound rules that are not experimental.
    pub fn all(&self) -> RuleSet {
        self.sound().minus(self.select(|rule| rule.is_experimental))
    }

    /// Returns the rules of `all` that keep the first solution in move order.
    pub fn same_answer(&self) -> RuleSet {
        self.all().minus(self.select(|rule| rule.promise(self.goal) != Guarantee::SameAnswer))
    }

    pub fn classic(&self) -> RuleSet {
        self.select(|rule| rule.is_classic)
    }

    /// Returns the standard move pruning, which is a fairer baseline than no rule at all.
    pub fn standard(&self) -> RuleSet {
        self.select(|rule| rule.is_standard).common(self.all())
    }

    /// Returns the weakest guarantee among the set's rules.
    pub fn guarantee(&self, set: RuleSet) -> Guarantee {
        let guarantees = set.iter().map(|rule| self.rules[rule].promise(self.goal));
        guarantees.max().unwrap_or(Guarantee::SameAnswer)
    }

    pub fn names(&self, set: RuleSet) -> impl Iterator<Item = &'static str> + use<> {
        let rules = self.rules;
        set.iter().map(move |rule| rules[rule].name)
    }

    /// Returns a name for the set that [`parse`](Self::parse) accepts.
    pub fn name(&self, set: RuleSet) -> String {
        match set {
            RuleSet::NONE => "none".to_owned(),
            _ if set == self.all() => "all".to_owned(),
            _ => self.names(set).collect::<Vec<_>>().join("+"),
        }
    }

    /// Returns a name such as `all-spread` if that mentions fewer rules than [`name`](Self::name)
    /// does.
    pub fn short_name(&self, set: RuleSet) -> String {
        let missing = self.all().minus(set);
        if set.minus(self.all()) != RuleSet::NONE || missing.len() >= set.len() {
            return self.name(set);
        }
        Vec::from_iter(["all"].into_iter().chain(self.names(missing))).join("-")
    }

    /// Returns one set for each table that several rules of `all` read.
    pub fn sharing_tables(&self) -> Vec<RuleSet> {
        let all = self.all();
        let tables: IndexSet<_> = all.iter().filter_map(|rule| self.rules[rule].table).collect();
        let mut sets = Vec::new();
        for table in tables {
            let readers = self.select(|rule| rule.table == Some(table)).common(all);
            if readers.len() > 1 {
                sets.push(readers);
            }
        }
        sets
    }

    /// Reads names joined by `+` and `-`, from left to right.
    pub fn parse(&self, text: &str) -> Result<RuleSet, BadSet> {
        let signs = std::iter::once("+").chain(text.matches(['+', '-']));
        let mut set = RuleSet::NONE;
        for (sign, name) in signs.zip(text.split(['+', '-'])) {
            let named = self.named(name.trim())?;
            set = if sign == "+" { set.union(named) } else { set.minus(named) };
        }
        let rules = || set.iter().map(|rule| &self.rules[rule]);
        if let Some(solver) = rules().find(|rule| rule.is_solver) {
            if rules().filter(|rule| rule.is_solver).count() > 1 {
                return Err(BadSet::SeveralSolvers);
            }
            if set.len() > 1 && !solver.asks_rules {
                return Err(BadSet::SolverWithOthers(solver.name));
            }
            if self.is_depth_first {
                return Self { is_depth_first: false, ..*self }.parse(text);
            }
        }
        match rules().find(|rule| rule.is_depth_first_only && !rule.is_solver) {
            Some(rule) if !self.is_depth_first => Err(BadSet::DepthFirstOnly(rule.name)),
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
        let book = RuleBook::new(RULES, Some(metric), goal);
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

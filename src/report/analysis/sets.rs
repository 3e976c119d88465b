//! Maps the name of each rule set in a run to its rules, and back. The analysis needs that to find
//! the sets that differ by exactly one rule.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::records::manifest::SetEntry;
use crate::report::set_name::SetForm;
use crate::report::study::Family;
use crate::search::RuleSet;
use crate::sorting;

/// Placeholders for the rules of `all` that appear in no set's name. No real rule can have these
/// names. There are two, so that `all` never seems to differ from a list of rules by just one.
const UNNAMED: [&str; 2] = ["+", "-"];

/// The rule sets of a run. For a sweep, it holds only the sets at the last settings. User-defined
/// solvers and outside programs are not rule sets, and are left out.
#[derive(Default)]
pub struct SetCatalog<'a> {
    /// The names that the sets `none` and `all` have in this run.
    pub none: &'a str,
    pub all: &'a str,
    /// A rule's index here is its index in each `RuleSet`.
    pub rules: IndexSet<&'a str>,
    by_name: IndexMap<&'a str, RuleSet>,
    by_rules: HashMap<RuleSet, &'a str>,
}

impl<'a> SetCatalog<'a> {
    pub fn new(family: &'a Family) -> Self {
        let names: Vec<&str> = family.set_names().filter(|set| !family.is_program(set)).collect();
        let planned: HashMap<&str, &SetEntry> =
            family.planned_sets().iter().map(|entry| (&*entry.name, entry)).collect();
        let entries: Option<Vec<&SetEntry>> =
            names.iter().map(|name| planned.get(name).copied()).collect();
        let mut sets = Self { none: "none", all: "all", ..Self::default() };
        match entries {
            Some(entries) => sets.add_from_manifest(family, &entries),
            None => sets.add_from_names(family, &names),
        }
        // If several names stand for the same rules, the one that is inserted last stays. So
        // `none` and `all` are preferred to any other name, and any other name to `classic`.
        let mut named = Vec::from_iter(sets.iter());
        sorting::by_key(&mut named, |&(name, _)| {
            (name == sets.none || name == sets.all, !family.parsed_name(name).starts_from_classic)
        });
        for (name, rules) in named {
            sets.by_rules.insert(rules, name);
        }
        if !sets.by_name.contains_key(sets.all) {
            sets.all = sets.full_set().unwrap_or(sets.all);
        }
        sets
    }

    /// The set that takes the place of `all` in a plan that varies only some rules. It holds every
    /// rule of the run, and was also run without each of two or more of them.
    fn full_set(&self) -> Option<&'a str> {
        let rules = self.iter().map(|(_, rules)| rules).reduce(RuleSet::union)?;
        let removals = rules.iter().filter(|&rule| self.name_of(rules.toggled(rule)).is_some());
        self.name_of(rules).filter(|_| removals.count() >= 2)
    }

    /// Adds the rule if it is new, and returns its index. Returns `None` if a `RuleSet` has no
    /// room for it.
    fn add_rule(&mut self, rule: &'a str) -> Option<usize> {
        match self.rules.get_index_of(rule) {
            None if self.rules.len() < RuleSet::CAPACITY => Some(self.rules.insert_full(rule).0),
            known => known,
        }
    }

    /// Adds the rules that are new, and returns the set of all the given ones if they fit.
    fn add_rules(&mut self, rules: &mut dyn Iterator<Item = &'a str>) -> Option<RuleSet> {
        let mut set = RuleSet::NONE;
        for rule in rules {
            set = set.with(self.add_rule(rule)?);
        }
        Some(set)
    }

    fn add_from_manifest(&mut self, family: &'a Family, entries: &[&'a SetEntry]) {
        for rule in family.planned_rules() {
            self.add_rule(&rule.name);
        }
        let Some(last) = entries.last() else { return };
        for entry in entries {
            if entry.solver || entry.settings != last.settings {
                continue;
            }
            match entry.base.as_deref() {
                Some("none") => self.none = &entry.name,
                Some("all") => self.all = &entry.name,
                _ => {}
            }
            if let Some(rules) = self.add_rules(&mut entry.rules.iter().map(String::as_str)) {
                self.by_name.insert(&entry.name, rules);
            }
        }
    }

    /// Infers the rules of each set from its name, for results that have no `run.json`.
    fn add_from_names(&mut self, family: &'a Family, names: &[&'a str]) {
        let mut has_all = false;
        // These hold the name of a set, and the rule by which it differs from `all`.
        let mut removals = Vec::new();
        let mut additions = Vec::new();
        for &name in names {
            match &family.parsed_name(name).form {
                SetForm::NoRules => {
                    self.by_name.insert(name, RuleSet::NONE);
                }
                SetForm::Rules(rules) => {
                    if let Some(rules) = self.add_rules(&mut rules.iter().map(|rule| &**rule)) {
                        self.by_name.insert(name, rules);
                    }
                }
                SetForm::All => has_all = true,
                SetForm::AllWithout(rule) => removals.push((name, &**rule)),
                SetForm::AllWith(rule) => additions.push((name, &**rule)),
                SetForm::Classic | SetForm::Other => {}
            }
        }
        // Outside a factorial plan, all that is known of `all` is which rules were removed from it.
        let mut known_in_all = removals.iter().map(|&(_, rule)| rule).chain(UNNAMED);
        let all = self.all_of_factorial_plan().or_else(|| self.add_rules(&mut known_in_all));
        let Some(all) = all else { return };
        if has_all {
            self.by_name.insert("all", all);
        }
        for (name, rule) in removals.into_iter().chain(additions) {
            if let Some(index) = self.add_rule(rule) {
                self.by_name.insert(name, all.toggled(index));
            }
        }
    }

    /// A factorial plan runs every subset of the rules, and names each by listing its rules,
    /// except for `all`. So if exactly one subset is not listed, that one is `all`.
    fn all_of_factorial_plan(&self) -> Option<RuleSet> {
        let listed: HashSet<RuleSet> = self.by_name.values().copied().collect();
        let every_rule = RuleSet::from_iter(0..self.rules.len());
        // With three rules or fewer, another plan can list all subsets but one by coincidence.
        if self.rules.len() <= 3 || every_rule.subsets().nth(listed.len() + 1).is_some() {
            return None;
        }
        every_rule.subsets().find(|subset| !listed.contains(subset))
    }

    /// Each set's name and rules.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, RuleSet)> {
        self.by_name.iter().map(|(&name, &rules)| (name, rules))
    }

    /// Returns `None` for a solver or program, and for a set that was not run.
    pub fn rules_of(&self, set: &str) -> Option<RuleSet> {
        self.by_name.get(set).copied()
    }

    /// The set of the named rules, or `None` if one of them is unknown.
    pub fn set_of<'n>(&self, rules: impl IntoIterator<Item = &'n str>) -> Option<RuleSet> {
        rules.into_iter().map(|rule| self.rules.get_index_of(rule)).collect()
    }

    /// The name of the set with exactly these rules, if it was run.
    pub fn name_of(&self, rules: RuleSet) -> Option<&'a str> {
        self.by_rules.get(&rules).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::results::Verdict::Solved;
    use crate::report::study::Study;

    /// For each rule, the set that differs from `all` by it alone.
    fn neighbors_of_all(names: &str) -> String {
        let study = Study::made_up(names.split(' ').map(|set| (set, 0, 1, 5, 5, Solved)));
        let sets = SetCatalog::new(&study.families[0]);
        let all = sets.rules_of("all").unwrap();
        Vec::from_iter((0..sets.rules.len()).filter_map(|rule| sets.name_of(all.toggled(rule))))
            .join(" ")
    }

    #[test]
    fn without_a_manifest_the_rules_are_inferred_from_the_names() {
        assert_eq!(neighbors_of_all("none classic a b c all all-a all+c"), "all-a all+c");
        let factorial = "none a b a+b c a+c b+c all d a+d b+d a+b+d c+d a+c+d b+c+d a+b+c+d";
        assert_eq!(neighbors_of_all(factorial), "b+c a+c a+b a+b+c+d");
    }
}

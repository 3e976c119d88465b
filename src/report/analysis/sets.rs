//! Which rules each set of a run holds.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::report::study::Family;
use crate::search::RuleSet;

/// The rules of `all` that no name shows. There are two, so that no sets differ by just one.
const UNNAMED: [&str; 2] = ["+", "-"];

/// Of a sweep, only those at its last settings.
#[derive(Default)]
pub struct Sets<'a> {
    /// What the run calls `none` and `all`.
    pub none: &'a str,
    pub all: &'a str,
    /// A rule's place here is its place in each set.
    pub rules: IndexSet<&'a str>,
    /// Outside solvers and programs are no sets.
    by_name: IndexMap<&'a str, RuleSet>,
    by_rules: HashMap<RuleSet, &'a str>,
}

impl<'a> Sets<'a> {
    pub fn new(family: &'a Family) -> Self {
        let plan = &family.plan;
        let entries = plan.iter().flat_map(|plan| &plan.sets);
        let entries = HashMap::<_, _>::from_iter(entries.map(|entry| (&*entry.name, entry)));
        let names = family.set_names().filter(|set| !family.is_program(set));
        let mut sets = Self { none: "none", all: "all", ..Self::default() };
        match names.clone().map(|name| entries.get(name)).collect::<Option<Vec<_>>>() {
            Some(entries) => {
                let rules = plan.iter().flat_map(|plan| &plan.rules);
                sets.collect(rules.map(|rule| &*rule.name));
                let settings = entries.last().map(|entry| &entry.settings);
                for entry in entries
                    .iter()
                    .filter(|entry| !entry.solver && Some(&entry.settings) == settings)
                {
                    match entry.base.as_deref() {
                        Some("none") => sets.none = &entry.name,
                        Some("all") => sets.all = &entry.name,
                        _ => {}
                    }
                    let rules = sets.collect(entry.rules.iter().map(String::as_str));
                    sets.by_name.extend(rules.map(|rules| (&*entry.name, rules)));
                }
            }
            None => sets.guess(&Vec::from_iter(names)),
        }
        // Of several names for one set, the plainest comes last and stays.
        let mut named = Vec::from_iter(sets.iter());
        named.sort_by_key(|&(name, _)| {
            ([sets.none, sets.all].contains(&name), !name.starts_with("classic"))
        });
        sets.by_rules = named.into_iter().map(|(name, rules)| (rules, name)).collect();
        sets
    }

    /// `None` past the most rules that a puzzle can have.
    fn collect(&mut self, rules: impl Iterator<Item = &'a str>) -> Option<RuleSet> {
        let mut place = |rule| match self.rules.get_index_of(rule) {
            None if self.rules.len() < RuleSet::CAPACITY => Some(self.rules.insert_full(rule).0),
            known => known,
        };
        rules.map(&mut place).collect()
    }

    /// Results without their `run.json` have only the names to go by.
    fn guess(&mut self, names: &[&'a str]) {
        let is_rule = |word: &str| !word.contains(['+', '-']) && !RuleSet::NAMED.contains(&word);
        for &name in names.iter().filter(|name| name.split('+').all(is_rule) || **name == "none") {
            let rules = self.collect(name.split('+').filter(|word| is_rule(word)));
            self.by_name.extend(rules.map(|rules| (name, rules)));
        }
        // A factorial plan spells out every subset but `all`.
        let spelled = HashSet::<_>::from_iter(self.by_name.values().copied());
        let whole = RuleSet::from_iter(0..self.rules.len());
        let is_factorial = self.rules.len() > 3 && whole.subsets().nth(spelled.len() + 1).is_none();
        let unspelled =
            whole.subsets().take_while(|_| is_factorial).find(|set| !spelled.contains(set));
        // Otherwise it holds the rules that are taken from it.
        let changes =
            |sign| names.iter().filter_map(move |name| Some((*name, name.strip_prefix(sign)?)));
        let changes = |sign| changes(sign).filter(|(_, rule)| is_rule(rule));
        let taken = changes("all-").map(|(_, rule)| rule).chain(UNNAMED);
        let Some(all) = unspelled.or_else(|| self.collect(taken)) else { return };
        self.by_name.extend(names.contains(&"all").then_some(("all", all)));
        for (name, rule) in changes("all-").chain(changes("all+")) {
            let place = self.collect([rule].into_iter()).and_then(|set| set.iter().next());
            self.by_name.extend(place.map(|place| (name, all.toggled(place))));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, RuleSet)> {
        self.by_name.iter().map(|(&name, &rules)| (name, rules))
    }

    /// `None` for an outside solver or program, and for a set that was not run.
    pub fn rules_of(&self, set: &str) -> Option<RuleSet> {
        self.by_name.get(set).copied()
    }

    pub fn set_of<'n>(&self, rules: impl IntoIterator<Item = &'n str>) -> Option<RuleSet> {
        rules.into_iter().map(|rule| self.rules.get_index_of(rule)).collect()
    }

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
        let sets = Sets::new(&study.families[0]);
        let all = sets.rules_of("all").unwrap();
        Vec::from_iter((0..sets.rules.len()).filter_map(|rule| sets.name_of(all.toggled(rule))))
            .join(" ")
    }

    #[test]
    fn without_a_manifest_the_names_stand_in() {
        assert_eq!(neighbors_of_all("none classic a b c all all-a all+c"), "all-a all+c");
        let factorial = "none a b a+b c a+c b+c all d a+d b+d a+b+d c+d a+c+d b+c+d a+b+c+d";
        assert_eq!(neighbors_of_all(factorial), "b+c a+c a+b a+b+c+d");
    }
}

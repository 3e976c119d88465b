//! The settings that a user has given to a rule set, as in `all@memory=10M@perimeter=4`, and what they
//! mean for its rules and its guarantee.

use anyhow::{Context, Result, bail, ensure};

use super::about::Guarantee;
use super::goal::Goal;
use super::query::Query;
use super::rule_set::{RuleBook, RuleSet};
use super::setting::{Algorithm, Setting, SettingValues};
use crate::wording::unknown_name;

#[derive(Clone, Debug)]
pub struct GivenSetting {
    pub setting: Setting,
    pub value: f64,
    /// The value as the user wrote it.
    pub text: String,
}

impl GivenSetting {
    pub fn new(setting: Setting, text: &str) -> Result<Self> {
        let value = setting.parse(text).with_context(|| format!("{}={text}", setting.name))?;
        let mut text: String = text.split_whitespace().collect();
        if setting == Setting::SEARCH {
            text.make_ascii_lowercase();
        }
        Ok(Self { setting, value, text })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tuning {
    pub given: Vec<GivenSetting>,
    pub values: SettingValues,
}

/// Splits `NAME=VALUE`.
pub fn name_and_value(text: &str) -> Result<(&str, &str)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE, as memory=10M")?;
    Ok((name.trim(), value))
}

/// The part of `SET@NAME=VALUE…` that names the rules.
pub fn set_name(text: &str) -> &str {
    text.split('@').next().unwrap_or_default()
}

impl RuleBook {
    /// Finds a built-in setting, or one that a rule of this puzzle declares.
    pub fn setting(&self, name: &str) -> Result<Setting> {
        let declared = self.rules.iter().flat_map(|rule| rule.settings).copied();
        let known = Setting::built_in().chain(declared);
        let found = known.clone().find(|setting| setting.name.eq_ignore_ascii_case(name));
        found.with_context(|| unknown_name("setting", name, known.map(|setting| setting.name)))
    }
}

impl Tuning {
    pub fn with(mut self, given: GivenSetting) -> Result<Self> {
        let name = given.setting.name;
        ensure!(self.values.given(&given.setting).is_none(), "`{name}` is set twice");
        self.values = self.values.with(&given.setting, given.value);
        self.given.push(given);
        Ok(self)
    }

    /// Reads the settings of `SET@NAME=VALUE…`.
    pub fn parse(text: &str, book: &RuleBook) -> Result<Self> {
        let mut tuning = Self::default();
        for part in text.split('@').skip(1) {
            let (name, value) = name_and_value(part)?;
            tuning = tuning.with(GivenSetting::new(book.setting(name)?, value)?)?;
        }
        Ok(tuning)
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// Writes the settings as they follow the name of a rule set, as in `@memory=10M`.
    pub fn suffix(&self) -> String {
        self.given.iter().map(|given| format!("@{}={}", given.setting.name, given.text)).collect()
    }

    /// The rules as the chosen search sees them.
    pub fn book(&self, book: &RuleBook) -> RuleBook {
        RuleBook { is_depth_first: self.values.algorithm() == Algorithm::IdaStar, ..*book }
    }

    /// What a set lacks to make use of a setting, or `None` if it can.
    pub fn lacks(&self, setting: &Setting, book: &RuleBook, rules: RuleSet) -> Option<String> {
        let declaring = book.select_any(|rule| rule.settings.contains(setting));
        if Setting::FOR_TABLES.contains(setting) || declaring.common(rules) != RuleSet::NONE {
            return None;
        }
        if !Setting::FOR_SEARCHES.contains(setting) {
            return Some(format!("the rule `{}`", book.names(declaring).next()?));
        }
        if rules.common(book.solvers()) != RuleSet::NONE {
            return Some("a built-in search, or a solver that declares it".to_owned());
        }
        let algorithm = self.values.algorithm();
        let lacking = match *setting {
            Setting::WEIGHT if algorithm == Algorithm::Beam => "search=ida or search=astar",
            Setting::BATCH if algorithm != Algorithm::AStar => "search=astar",
            Setting::WIDTH if algorithm != Algorithm::Beam => "search=beam",
            _ => return None,
        };
        Some(lacking.to_owned())
    }

    /// Refuses settings that would do nothing for these rules, and a search that cannot meet the goal.
    pub fn check(&self, book: &RuleBook, rules: RuleSet) -> Result<()> {
        for GivenSetting { setting, .. } in &self.given {
            if let Some(lacking) = self.lacks(setting, book, rules) {
                bail!("the setting `{}` needs {lacking}", setting.name);
            }
        }
        ensure!(
            self.values.is_plain_search() || book.goal == Goal::Shortest,
            "A*, beam search and weights need --goal shortest, and the goal is `{}`",
            book.goal.name()
        );
        Ok(())
    }

    /// What a search with these rules and settings promises about its answer.
    pub fn guarantee(&self, book: &RuleBook, rules: RuleSet) -> Guarantee {
        let of_rules = book.guarantee(rules);
        let is_weighted = self.values.get(&Setting::WEIGHT) > 1.0;
        match self.values.algorithm() {
            Algorithm::IdaStar if !is_weighted => of_rules,
            Algorithm::AStar if !is_weighted && of_rules.is_sound() => Guarantee::SameLength,
            _ => Guarantee::AnyLength,
        }
    }

    #[inline]
    pub fn apply<'a>(&self, query: Query<'a>) -> Query<'a> {
        let memory = self.values.given_whole(&Setting::MEMORY).unwrap_or(query.memory);
        Query { memory, settings: self.values, ..query }
    }
}

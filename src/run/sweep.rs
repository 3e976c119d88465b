//! `--sweep`, which runs each rule set at several values of a setting.

use anyhow::{Context, Result, bail, ensure};

use super::experiment::{Config, Experiment};
use crate::search::tuning::GivenSetting;
use crate::search::{RuleBook, RuleSet, Setting, Tuning};

/// The most combinations of values that the sweeps may have.
const MOST_COMBINATIONS: usize = 256;

/// A setting's name, and the values to run each set at.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub name: String,
    pub values: Vec<String>,
}

impl Sweep {
    fn parse(&self, book: &RuleBook) -> Result<Vec<GivenSetting>> {
        let setting = book.setting(&self.name)?;
        let mut values: Vec<GivenSetting> = Vec::new();
        for text in &self.values {
            let given = GivenSetting::new(setting, text)?;
            ensure!(values.iter().all(|other| other.value != given.value), "a value is repeated");
            values.push(given);
        }
        Ok(values)
    }
}

/// Checks that some puzzle has each setting, and that its values are valid.
pub fn check_values(sweeps: &[Sweep], books: &[RuleBook]) -> Result<()> {
    for sweep in sweeps {
        let knowing = books.iter().find(|book| book.setting(&sweep.name).is_ok());
        if let Some(book) = knowing.or(books.first()) {
            sweep.parse(book).context("--sweep")?;
        }
    }
    Ok(())
}

/// Whether the search is swept, and IDA* is not among its values.
pub fn is_never_depth_first(sweeps: &[Sweep]) -> bool {
    let is_default =
        |text: &String| Setting::SEARCH.parse(text).ok() == Some(Setting::SEARCH.default);
    let mut of_search =
        sweeps.iter().filter(|it| it.name.eq_ignore_ascii_case(Setting::SEARCH.name));
    of_search.any(|sweep| !sweep.values.iter().any(is_default))
}

/// Extends a set's own settings with every combination of the sweeps' values. A swept setting is left
/// out where it would do nothing, such as `width` outside a beam search, so some results may be equal.
pub fn tunings(
    sweeps: &[Sweep],
    own: Tuning,
    book: &RuleBook,
    rules: RuleSet,
) -> Result<Vec<Tuning>> {
    let mut combinations = vec![own.clone()];
    for sweep in sweeps.iter().filter(|sweep| book.setting(&sweep.name).is_ok()) {
        let values = sweep.parse(book)?;
        ensure!(
            combinations.len() * values.len() <= MOST_COMBINATIONS,
            "sweeps may have {MOST_COMBINATIONS} combinations at most"
        );
        let mut extended = Vec::new();
        for tuning in &combinations {
            for value in &values {
                extended.push(tuning.clone().with(value.clone())?);
            }
        }
        combinations = extended;
    }
    let without_idle = |tuning: &Tuning| {
        let swept = tuning.given[own.given.len()..].iter();
        let mut useful = swept.filter(|given| tuning.lacks(&given.setting, book, rules).is_none());
        useful.try_fold(own.clone(), |kept, given| kept.with(given.clone()))
    };
    combinations.iter().map(without_idle).collect()
}

/// What a config lacks for a sweep of this setting to change its search.
fn lacks(config: &Config, setting: &Setting, book: &RuleBook) -> Option<String> {
    let reader = match *setting {
        Setting::SEARCHES => "hashed",
        Setting::PERIMETER | Setting::TRANSPOSITION => setting.name,
        _ => return config.tuning.lacks(setting, book, config.rules),
    };
    let is_read = book.names(config.rules).any(|name| name == reader);
    (!is_read).then(|| format!("the rule `{reader}`"))
}

/// Refuses a sweep that changes no search.
pub fn check_use(sweeps: &[Sweep], experiments: &[Experiment]) -> Result<()> {
    for sweep in sweeps {
        let mut needs = Vec::new();
        for Experiment { book, configs, estimated, .. } in experiments {
            if let Ok(setting) = book.setting(&sweep.name) {
                needs.extend(configs.iter().chain(estimated).map(|it| lacks(it, &setting, book)));
            }
        }
        if let Some(Some(lacking)) = needs.first().filter(|_| needs.iter().all(Option::is_some)) {
            bail!("--sweep {} needs a set with {lacking}", sweep.name.to_ascii_lowercase());
        }
    }
    Ok(())
}

//! Adds rules to the search of a built-in puzzle. The search is compiled for its list of rules, so each
//! addition makes a new one, which needs the rules that were added before.

use std::any::Any;

use anyhow::{Result, bail, ensure};

use super::built_in::BuiltIn;
use crate::domain::Domain;
use crate::domain::variant::Variant;
use crate::search::rule_list::{Dynamic, RuleList};

#[derive(Default)]
pub struct AddedRules(Vec<Addition>);

/// All rules that have been added to one puzzle, as of one addition.
struct Addition {
    puzzle: &'static str,
    metric: Option<&'static str>,
    variant: Variant,
    /// A `Dynamic<P>`, where `P` is the type of the puzzle.
    list: Box<dyn Any + Send + Sync>,
}

impl AddedRules {
    /// Gives the domain a search with these rules after those that it has.
    pub fn add<P: BuiltIn>(
        &mut self,
        puzzle: &'static P,
        domain: &mut Domain,
        rules: impl RuleList<P>,
    ) -> Result<()> {
        let Domain { name, metric, .. } = *domain;
        if let Some(rule) =
            rules.all().map(|rule| rule.about()).find(|rule| rule.is_stateful && !P::IS_GENERAL)
        {
            bail!("the search of {name} cannot take `{}`, a stateful rule", rule.name);
        }
        // A variant starts with the rules of the plain puzzle.
        let last_of = |variant: &Variant| {
            self.0
                .iter()
                .rfind(|it| it.puzzle == name && it.metric == metric && it.variant == *variant)
        };
        let last = last_of(&domain.variant).or_else(|| last_of(&Variant::default()));
        let earlier: Dynamic<P> =
            last.and_then(|added| added.list.downcast_ref()).copied().unwrap_or_default();
        let engine = puzzle.engine((earlier, rules));
        ensure!(
            engine.rules().len() >= domain.engine.rules().len() + rules.count(),
            "call `Lab::rule` for {name} before `Lab::row_rule`"
        );
        domain.engine = engine;
        if domain.variant.is_plain() {
            domain.vary = puzzle.vary_with(engine).or(domain.vary);
        }
        let all: Dynamic<P> = Vec::from_iter((earlier, rules).all()).leak();
        self.0.push(Addition {
            puzzle: name,
            metric,
            variant: domain.variant.clone(),
            list: Box::new(all),
        });
        Ok(())
    }
}

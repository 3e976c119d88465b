//! Gathers what a run and its follow-ups found out about one puzzle and metric.

use crate::records::manifest::{FollowUpKind, RuleEntry, Unestimated};
use crate::records::probes::Probes;
use crate::report::analysis::ranking::Ranking;
use crate::report::analysis::{Analysis, RunAnalyses};
use crate::report::prose::{MARK, printable};

pub struct PuzzleAnalyses<'a> {
    pub searched: Option<&'a Analysis<'a>>,
    pub estimated: Option<&'a Analysis<'a>>,
    /// The analysis that compares the fastest set with `all`. It is a follow-up's, or `searched`.
    pub fastest: Option<&'a Analysis<'a>>,
    /// The ranking by the estimates if they allow one, and else by the searches.
    pub ranking: Option<Ranking<'a>>,
    /// Beside a ranking by estimates, the follow-up that has real searches of all the rules.
    pub searched_follow_up: Option<&'a Analysis<'a>>,
    /// That follow-up's ranking by the same measure as `ranking`.
    pub second_ranking: Option<Ranking<'a>>,
    pub name: String,
    /// The start of the names of its files.
    pub slug: &'a str,
}

impl<'a> PuzzleAnalyses<'a> {
    /// Groups the analyses by puzzle and metric.
    pub fn of(run: &'a RunAnalyses<'a>) -> Vec<Self> {
        let mut puzzles = Vec::new();
        for analysis in &run.main {
            let name = analysis.family.name();
            let find = |is_estimated| {
                run.main.iter().find(|other| {
                    other.family.name() == name && other.family.is_estimated == is_estimated
                })
            };
            let follow_up = |wanted| {
                let of_kind = run.follow_ups.iter().filter(|(kind, _)| *kind == wanted);
                of_kind.map(|(_, other)| other).find(|other| other.family.name() == name)
            };
            let searched = find(false);
            let estimated = find(true);
            if analysis.family.is_estimated && searched.is_some() {
                continue;
            }
            let has_choice = |analysis: &&Analysis| {
                analysis.family.plan.as_ref().is_some_and(|plan| plan.choice().is_some())
            };
            let estimated_ranking = estimated.and_then(Ranking::best);
            let searched_follow_up =
                follow_up(FollowUpKind::Searched).filter(|_| estimated_ranking.is_some());
            let second_ranking = (searched_follow_up.zip(estimated_ranking.as_ref()))
                .and_then(|(follow_up, first)| Ranking::by(follow_up, first.basis));
            puzzles.push(Self {
                searched,
                estimated,
                fastest: follow_up(FollowUpKind::Fastest).or(searched).filter(has_choice),
                ranking: estimated_ranking.or_else(|| Ranking::best(searched?)),
                searched_follow_up,
                second_ranking,
                name: printable(&name, 40),
                slug: &analysis.puzzle_slug,
            });
        }
        puzzles
    }

    /// The run's own analyses. The estimates come first.
    pub fn analyses(&self) -> impl Iterator<Item = &'a Analysis<'a>> + use<'a> {
        self.estimated.into_iter().chain(self.searched)
    }

    pub fn rankings(&self) -> impl Iterator<Item = &Ranking<'a>> {
        self.ranking.iter().chain(&self.second_ranking)
    }

    /// Finds this puzzle's probes among those of the run.
    pub fn probes<'p>(&self, probes: &'p [Probes]) -> Option<&'p Probes> {
        let family = self.analyses().next()?.family;
        probes
            .iter()
            .find(|probes| probes.puzzle == family.puzzle && probes.metric == family.metric)
    }

    /// The analysis that the ranking comes from, or without a ranking the first one.
    pub fn main_analysis(&self) -> Option<&'a Analysis<'a>> {
        match &self.ranking {
            Some(ranking) => Some(ranking.source),
            None => self.analyses().next(),
        }
    }

    /// The rules that `run.json` lists, or none without that file.
    pub fn rules(&self) -> &'a [RuleEntry] {
        self.analyses().next().map_or(&[], |analysis| analysis.family.planned_rules())
    }

    pub fn unestimated(&self) -> &'a [Unestimated] {
        let plan = self.estimated.and_then(|estimated| estimated.family.plan.as_ref());
        plan.map_or(&[], |plan| &plan.unestimated)
    }

    /// A rule's one-line explanation as prose, or nothing if the run does not record it.
    pub fn explanation(&self, rule: &str) -> String {
        let entry = self.rules().iter().find(|entry| entry.name == rule);
        let help = entry.map(|entry| printable(&entry.help, 400)).unwrap_or_default();
        // Help texts put the names of other rules in backticks.
        if help.matches('`').count() % 2 == 0 { help.replace('`', &MARK.to_string()) } else { help }
    }
}

//! The list of a program's puzzles, with lookup of puzzles and rule sets by name.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::definition::Domain;
use super::definition_file;
use super::opening::{OnDemand, Openers};
use super::recipe::Recipe;
use super::variant::VariantRequest;
use crate::invocation;
use crate::records::variant::StoredVariant;
use crate::search::{BadSet, Goal, Query, RuleBook, RuleSet, Tuning, tuning};
use crate::store::file;
use crate::wording::{quoted, unknown_name};

/// Concatenates the checksums of the files that hold this program's code.
fn program_checksums() -> io::Result<String> {
    invocation::code_files()?.iter().map(|path| file::checksum(path)).collect()
}

pub struct Script {
    /// How a user starts it.
    pub command: String,
    /// Changes whenever its code does.
    pub checksum: String,
}

#[derive(Default)]
pub struct Registry {
    /// Every registered puzzle, once for each of its metrics, with the default metric first.
    pub domains: Vec<Domain>,
    on_demand: OnDemand,
    /// The script that has registered rules, if the program is an interpreter.
    pub script: Option<Script>,
    /// Caches the result of [`Self::outside_signature`].
    outside_signature: OnceLock<String>,
}

impl Registry {
    /// Lets the registry open puzzles that are not registered. A registered one keeps its name.
    pub fn set_openers(&mut self, openers: Openers) {
        self.on_demand.openers = openers;
    }

    /// Puts a changed puzzle in the place of the one that it equals.
    pub fn replace(&mut self, changed: Domain) {
        match self.domains.iter_mut().find(|known| **known == changed) {
            Some(known) => *known = changed,
            None => self.on_demand.replace(changed),
        }
    }

    /// The names of the puzzles that are opened on demand.
    pub fn further_names(&self) -> impl Iterator<Item = &'static str> {
        let names = self.on_demand.openers.names.iter().copied();
        names.filter(|name| self.domains.iter().all(|domain| domain.name != *name))
    }

    /// The puzzles among which that of a list is guessed from its text.
    pub fn guessable(&self) -> Vec<&Domain> {
        let further = self.on_demand.openers.guessable.iter().flat_map(|name| self.find(name, ""));
        self.domains.iter().chain(further).collect()
    }

    /// Opens the small definitions and variants that an audit of everything also tries.
    pub fn audit_samples(&self) -> Result<Vec<&Domain>> {
        let mut samples = Vec::new();
        for &[name, metric, moves, target] in self.on_demand.openers.audit_samples {
            // A user's puzzle may have taken the name.
            if !self.domains.iter().any(|known| known.name == name && known.has_user_code) {
                let (moves, target) = (moves.to_owned(), target.to_owned());
                let variant = StoredVariant { moves, target, ..Default::default() };
                samples.push(self.restore(name, metric, &variant, None)?);
            }
        }
        Ok(samples)
    }

    /// Whether a word that is no registered name may still be [opened](Self::open).
    pub fn can_open(&self, word: &str) -> bool {
        definition_file::is_path(word) || self.on_demand.named(word, "").is_some()
    }

    /// Returns each registered puzzle once, in its default metric.
    pub fn puzzles(&self) -> impl Iterator<Item = &Domain> {
        self.domains.iter().filter(|domain| self.find(domain.name, "").is_ok_and(|d| d == *domain))
    }

    /// Finds a puzzle by its name and metric, ignoring letter case. An empty metric means the
    /// default.
    pub fn find(&self, name: &str, metric: &str) -> Result<&Domain> {
        let named = || self.domains.iter().filter(|puzzle| puzzle.name.eq_ignore_ascii_case(name));
        let has_metric = |puzzle: &&Domain| {
            metric.is_empty()
                || puzzle.metric.is_some_and(|known| known.eq_ignore_ascii_case(metric))
        };
        match (named().find(has_metric), named().next()) {
            (Some(puzzle), _) => Ok(puzzle),
            (_, None) => {
                let names = self.domains.iter().map(|p| p.name).chain(self.further_names());
                let opened = self.on_demand.named(name, metric);
                let opened = opened.with_context(|| unknown_name("puzzle", name, names))??;
                // `tiles3x3` is another name of the registered `tiles8`.
                let opened = self.domains.iter().find(|known| *known == opened).unwrap_or(opened);
                ensure!(
                    opened.metric.is_some() || metric.is_empty(),
                    "{} has no metric, so leave `{metric}` out",
                    opened.name
                );
                Ok(opened)
            }
            (_, Some(puzzle)) if puzzle.metric.is_none() => {
                bail!("{} has no metric, so leave `{metric}` out", puzzle.name)
            }
            _ => bail!(unknown_name("metric", metric, named().filter_map(|puzzle| puzzle.metric))),
        }
    }

    /// Opens the puzzle that a user names. `puzzle` is a name or the path of a definition, and the
    /// target is a text or the path of a file.
    pub fn open(&self, puzzle: &str, metric: &str, request: VariantRequest) -> Result<&Domain> {
        let puzzle = if definition_file::is_path(puzzle) {
            let path = Path::new(puzzle);
            self.on_demand.defined(self.on_demand.read_file(path)?, path, metric, request.moves)?
        } else {
            self.find(puzzle, metric)?
        };
        self.vary(puzzle, request)
    }

    /// Applies a user's `--moves` and `--target` to a puzzle.
    pub fn vary<'a>(&self, puzzle: &'a Domain, request: VariantRequest) -> Result<&'a Domain> {
        self.on_demand.varied_by_user(puzzle, request)
    }

    /// Like [`vary`](Self::vary), for a target that is never a path.
    pub fn vary_by_text<'a>(
        &self,
        puzzle: &'a Domain,
        request: VariantRequest,
    ) -> Result<&'a Domain> {
        self.on_demand.varied(puzzle, request)
    }

    /// Opens the puzzle that a file in `folder` names. No file is read but the copy of its
    /// definition in that folder. Without a folder, this process must have read the definition.
    pub fn restore(
        &self,
        name: &str,
        metric: &str,
        variant: &StoredVariant,
        folder: Option<&Path>,
    ) -> Result<&Domain> {
        let request = VariantRequest::of(variant);
        let puzzle = match variant.definition.as_str() {
            "" => self.find(name, metric)?,
            file => {
                let path = folder.unwrap_or(Path::new("")).join(file);
                let copy = self.on_demand.read_copy(file, folder)?;
                let puzzle = self.on_demand.defined(copy, &path, metric, request.moves)?;
                ensure!(
                    puzzle.name.eq_ignore_ascii_case(name),
                    "the puzzle is {}, but its definition is {file}",
                    quoted(name)
                );
                puzzle
            }
        };
        self.vary_by_text(puzzle, request)
    }

    /// The puzzle of a recipe. This process must have read its definition.
    pub fn puzzle_of(&self, recipe: &Recipe) -> Result<&Domain> {
        self.restore(&recipe.puzzle, &recipe.metric, &recipe.variant, None)
    }

    /// Returns the puzzle whose moves the judge format of `puzzle` is written in. A registered
    /// puzzle has one format for all its metrics, which uses the default one.
    pub fn for_judge_format<'a>(&'a self, puzzle: &'a Domain) -> Result<&'a Domain> {
        if self.domains.contains(puzzle) { self.find(puzzle.name, "") } else { Ok(puzzle) }
    }

    /// Parses a rule set of a puzzle with its settings, as in `manhattan@search=astar`.
    pub fn parse_tuned(
        &self,
        puzzle: &Domain,
        goal: Option<Goal>,
        text: &str,
    ) -> Result<(RuleSet, Tuning)> {
        let book = puzzle.rule_book(goal);
        let tuning = Tuning::parse(text, &book)?;
        let rules = self.parse_set(puzzle, &tuning.book(&book), tuning::set_name(text))?;
        tuning.check(&book, rules).with_context(|| quoted(text))?;
        Ok((rules, tuning))
    }

    /// The query for the bounds of a rule set, which may have settings.
    pub fn heuristic_query(
        &self,
        puzzle: &Domain,
        text: &str,
        memory: u64,
    ) -> Result<Query<'static>> {
        let book = RuleBook { is_depth_first: false, ..puzzle.rule_book(Some(Goal::Shortest)) };
        let rules = self.parse_set(puzzle, &book, tuning::set_name(text))?;
        ensure!(
            rules.common(book.solvers()) == RuleSet::NONE,
            "`{text}` is a solver, and gives no bound"
        );
        let tuning = Tuning::parse(text, &book)?;
        tuning.check(&book, rules).with_context(|| quoted(text))?;
        Ok(tuning.apply(Query { memory, ..Query::new(Goal::Shortest, None, rules) }))
    }

    /// Parses a rule set of a puzzle. For an unknown rule, the error names the puzzle that has the
    /// rule, or else suggests a similar name.
    pub fn parse_set(&self, puzzle: &Domain, book: &RuleBook, text: &str) -> Result<RuleSet> {
        let goal = Some(book.goal);
        let name = match book.parse(text) {
            Ok(set) => return Ok(set),
            Err(BadSet::SolverWithOthers(name)) => {
                bail!("`{name}` is a solver, and takes no rules")
            }
            Err(BadSet::SeveralSolvers) => bail!("`{text}` has more than one solver"),
            Err(BadSet::DepthFirstOnly(name)) => bail!(
                "`{name}` is sound only in a depth-first search, so A*, beam search and solvers \
                 cannot ask it; leave it out of `{text}`"
            ),
            Err(BadSet::UnknownRule(name)) => name,
        };
        ensure!(!name.is_empty(), "the rule set `{text}` lacks a name beside a + or -");
        let knows = |other: &&Domain| other.rule_book(goal).parse(&name).is_ok();
        if let Some(owner) = self.domains.iter().find(knows) {
            let describe = |domain: &Domain| {
                if owner.name == puzzle.name && !domain.variant.is_plain() {
                    format!("this variant of {}", domain.name)
                } else if owner.name == puzzle.name && puzzle.variant.is_plain() {
                    format!("{} in {}", domain.name, domain.metric.unwrap_or_default())
                } else {
                    domain.name.to_owned()
                }
            };
            bail!("`{name}` is a rule of {}, not of {}", describe(owner), describe(puzzle));
        }
        let names = self.domains.iter().chain([puzzle]).flat_map(|puzzle| puzzle.rules);
        let names = names.map(|rule| rule.name);
        bail!(unknown_name("rule", &name, RuleSet::NAMED.into_iter().chain(names)))
    }

    /// Returns the name of this program, for messages that suggest a command to run.
    pub fn program(&self) -> String {
        let has_user_code = self.domains.iter().any(|domain| domain.has_user_code);
        let script = self.script.as_ref().map(|script| script.command.clone());
        match script.or_else(invocation::executable_name) {
            Some(name) if has_user_code => name,
            _ => "prunelab".to_owned(),
        }
    }

    /// Returns a hash that changes whenever the user-defined code of these puzzles does, or an
    /// empty string if they have none. It covers the whole program, because a rule may call any
    /// part of it.
    pub fn outside_signature<'a>(
        &self,
        puzzles: impl IntoIterator<Item = &'a Domain>,
    ) -> Result<&str> {
        if !puzzles.into_iter().any(|puzzle| puzzle.has_user_code) {
            return Ok("");
        }
        if let Some(signature) = self.outside_signature.get() {
            return Ok(signature);
        }
        let program = program_checksums().context("cannot read this program's own file")?;
        let script = self.script.as_ref().map_or("", |script| &script.checksum);
        // Hash the descriptions too, since a rule that is configured at run time may show its
        // configuration only in its help.
        let rules = Vec::from_iter(self.domains.iter().map(|domain| (domain.name, domain.rules)));
        let signature = xxh3_64(format!("{program}{script}{rules:?}").as_bytes());
        Ok(self.outside_signature.get_or_init(|| format!("{signature:016x}")))
    }
}

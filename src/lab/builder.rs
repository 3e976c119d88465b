//! `Lab`, the builder that assembles a program from puzzles, rules and solvers.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::added_rules::AddedRules;
use super::arrays::Arrays;
use super::built_in::BuiltIn;
use super::parts::{Presentation, Symmetric, Uniform};
use super::search::Search;
use super::validate;
use crate::domain::arrays::Numeric;
use crate::domain::general::{self, Uninformed, Walks, pack, unpack_checked};
use crate::domain::variant::VariantRequest;
use crate::domain::{Domain, Openers, Registry, Script, definition_file};
#[cfg(feature = "judge")]
use crate::judge::ProvenDepths;
use crate::puzzles::cube::{self, Cube};
use crate::puzzles::mayan::{self, Mayan};
use crate::puzzles::permutation::definition;
use crate::puzzles::tiles::{self, Tiles};
use crate::search::{
    DEFAULT_MEMORY, Error, Heuristic, InformedSolver, Move, Puzzle, Rules, Solver, in_full,
};
use crate::{cli, invocation, invocation::Embedded};

/// The puzzles, rules and solvers of a program. Whatever is registered stays in memory, with its
/// tables, until the process ends.
///
/// The methods that register something do not return errors. If a registration is invalid, such
/// as two rules with the same name, [`main`](Self::main) or [`search`](Self::search) reports it.
#[derive(Default)]
#[must_use]
pub struct Lab {
    pub(super) registry: Registry,
    pub(super) added_rules: AddedRules,
    /// The error of the first registration that failed.
    first_error: Option<String>,
    #[cfg(feature = "judge")]
    proven: ProvenDepths,
}

/// See [`Openers::audit_samples`].
const AUDIT_SAMPLES: [[&str; 4]; 6] = [
    ["cube2", "qtm", "U,R", ""],
    ["pyraminx", "htm", "U,R", ""],
    ["cube2", "htm", "", "CORNERS: 1 1 1 1 5? 6? 7?"],
    ["tiles2x4", "", "", "blank-last"],
    ["tiles8", "", "", "spiral"],
    ["skewb", "htm", "U,R", ""],
];

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl Lab {
    /// Creates a lab with no puzzles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a lab with the built-in puzzles: the cube in both metrics, Mayan and the sliding
    /// tiles. It also opens definitions, by their paths or the names of the shipped ones.
    pub fn standard() -> Self {
        let mut lab = Self::new();
        lab.registry.domains =
            vec![cube::domain(&Cube::QTM), cube::domain(&Cube::HTM), mayan::domain()];
        let lab = lab.numeric(Cube::QTM).numeric(Cube::HTM).numeric(Mayan);
        let mut lab = lab.with_tiles::<8>().with_tiles::<15>();
        let shipped = definition::SHIPPED.iter().map(|&(name, _)| name);
        lab.registry.set_openers(Openers {
            names: ["tiles24"].into_iter().chain(shipped).collect(),
            guessable: &["tiles24"],
            audit_samples: &AUDIT_SAMPLES,
            named: |name, metric| tiles::sized(name).or_else(|| definition::shipped(name, metric)),
            definition: definition::open_variant,
        });
        // The methods above mark what they register as user-defined.
        for domain in &mut lab.registry.domains {
            domain.has_user_code = false;
        }
        lab
    }

    fn with_tiles<const TILES: usize>(self) -> Self {
        let puzzle = Tiles::<TILES>;
        let lab = self.puzzle(puzzle, tiles::rules::all(&puzzle)).numeric(puzzle);
        lab.presentation(puzzle).symmetry(puzzle).uniform(puzzle).change(&puzzle, |domain| {
            tiles::add_notation_and_variants(domain, &Tiles::<TILES>);
            Ok(())
        })
    }

    /// Adds a puzzle, which IDA* then solves with these rules.
    pub fn puzzle<P: Puzzle, Shape>(self, puzzle: P, rules: impl Rules<P, Shape>) -> Self {
        self.try_register(|lab| {
            validate::puzzle(&puzzle)?;
            let domain = general::domain(leak(puzzle), rules.into_list());
            let clashes = |other: &Domain| {
                other.name == domain.name
                    && other.metric.zip(domain.metric).is_none_or(|(a, b)| a == b)
            };
            ensure!(
                !lab.registry.domains.iter().any(clashes),
                "there is already a puzzle {}",
                domain.name
            );
            validate::rules(&domain)?;
            lab.registry.domains.push(domain);
            Ok(())
        })
    }

    /// Adds one or more rules to a built-in puzzle. They run inside the puzzle's own search, after
    /// its built-in rules.
    ///
    /// Only the rules of the last call for a puzzle are compiled into the search. Those of earlier
    /// calls are called through pointers, which is slower. For fair times, pass all rules in one
    /// tuple.
    pub fn rule<P: BuiltIn, Shape>(mut self, puzzle: P, rules: impl Rules<P, Shape>) -> Self {
        let puzzle = leak(puzzle);
        let mut added = std::mem::take(&mut self.added_rules);
        let lab = self.change(puzzle, |domain| added.add(puzzle, domain, rules.into_list()));
        Self { added_rules: added, ..lab }
    }

    /// Adds a search algorithm of your own to any registered puzzle.
    pub fn solver<P: Puzzle>(self, puzzle: P, solver: impl Solver<P>) -> Self {
        self.add_solver(puzzle, Uninformed(solver), false)
    }

    /// Adds a search algorithm of your own that asks the puzzle's rules.
    pub fn informed_solver<P: Puzzle>(self, puzzle: P, solver: impl InformedSolver<P>) -> Self {
        self.add_solver(puzzle, solver, true)
    }

    fn add_solver<P: Puzzle>(
        self,
        puzzle: P,
        solver: impl InformedSolver<P>,
        asks_rules: bool,
    ) -> Self {
        let puzzle = leak(puzzle);
        self.change(puzzle, |domain| {
            domain.solvers.push(general::solver(puzzle, domain.model, solver, asks_rules));
            Ok(())
        })
    }

    /// Names the script that registers the rules, for a program that runs inside an interpreter. Messages
    /// then suggest its `command`, and a run is continued only under the same `checksum`.
    pub fn script(mut self, command: &str, checksum: &str) -> Self {
        self.registry.script = Some(Script { command: command.into(), checksum: checksum.into() });
        self
    }

    /// Returns registered rules of a puzzle, such as `"patterns+reflection"`, in a form that your own rule
    /// or solver can keep and ask. They read the tables of 64 MiB, unless the set ends in `@memory=…`.
    ///
    /// ```
    /// use prunelab::{Lab, Puzzle, tiles::Tiles};
    ///
    /// let manhattan = Lab::standard().heuristic(Tiles::<8>, "manhattan")?;
    /// assert_eq!(manhattan.bound(&Tiles::<8>.parse("3 1 2 6 4 5 7 8 0")?), 4.0);
    /// # Ok::<(), prunelab::Error>(())
    /// ```
    pub fn heuristic<P: Puzzle>(&self, puzzle: P, set: &str) -> Result<Heuristic<P>, Error> {
        let name = format!("{} {}", puzzle.name(), puzzle.metric().unwrap_or_default());
        let domain = self.find(&name, VariantRequest::default())?;
        let query = self.registry.heuristic_query(domain, set, DEFAULT_MEMORY).map_err(in_full)?;
        Ok(domain.engine.heuristic(&query)?)
    }

    /// Lets reports draw a registered puzzle, and dataset cards describe it.
    pub fn presentation(self, puzzle: impl Presentation) -> Self {
        let puzzle = leak(puzzle);
        self.change(puzzle, |domain| {
            domain.description.notation = puzzle.notation();
            domain.explain = Some(leak(|state: &_| puzzle.explain(&unpack_checked(puzzle, state))));
            let model = domain.model;
            domain.move_in_words = leak(move |words: &[&str]| {
                let played = puzzle.move_words().iter().position(|&word| words == [word])?;
                Some(model.move_name(played as Move).to_owned())
            });
            domain.draw = Some(leak(|state: &_| puzzle.draw(&unpack_checked(puzzle, state))));
            Ok(())
        })
    }

    /// Registers a puzzle's symmetries, which `export --split` uses. The puzzle must already be
    /// registered.
    pub fn symmetry(self, puzzle: impl Symmetric) -> Self {
        let puzzle = leak(puzzle);
        self.change(puzzle, |domain| {
            domain.description.symmetry = Some("those that its puzzle names");
            domain.canonical =
                leak(|state: &_| pack(puzzle, &puzzle.canonical(&unpack_checked(puzzle, state))));
            Ok(())
        })
    }

    /// Enables `generate --random` and `--uniform` for a registered puzzle.
    pub fn uniform<P: Uniform>(self, puzzle: P) -> Self {
        let puzzle = leak(puzzle);
        self.change(puzzle, |domain| {
            domain.generators = leak(Walks { puzzle, uniform: Some((P::random, P::outline)) });
            Ok(())
        })
    }

    /// Enables [`arrays`](Self::arrays) for a registered puzzle.
    pub fn numeric(self, puzzle: impl Numeric) -> Self {
        let puzzle = leak(puzzle);
        self.change(puzzle, |domain| {
            domain.arrays = Some(puzzle);
            Ok(())
        })
    }

    /// Runs the command line of `prunelab` with everything that is registered. It takes over the
    /// process's signal handlers and thread pool, so your `main` should do nothing else.
    pub fn main(self) -> ExitCode {
        invocation::set(None);
        cli::main(self.into_registry()).into()
    }

    /// Runs the command line inside an interpreter such as Python, and returns the exit status. It
    /// reads `arguments` instead of the process's arguments. `restart` is the command that starts
    /// this program again, which `judge` needs. A process may run several commands this way, one
    /// after another.
    pub fn main_within(self, restart: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        invocation::set(Some(Embedded { restart, arguments }));
        cli::main(self.into_registry())
    }

    /// Like [`main_within`](Self::main_within), for a lab that runs several commands with the same tables.
    /// For bad input it returns the error, in place of printing it and returning the status 2.
    pub fn run_within(
        &'static self,
        restart: Vec<OsString>,
        arguments: Vec<OsString>,
    ) -> Result<u8, Error> {
        invocation::set(Some(Embedded { restart, arguments }));
        let text = |error| format!("{error:#}").trim_start_matches("error: ").trim_end().into();
        cli::run(self.checked_registry()).map_err(text)
    }

    /// Returns the error of the first registration that failed, without running anything.
    pub fn check(&self) -> Result<(), Error> {
        Ok(self.checked_registry().map(drop)?)
    }

    /// Returns an [`Arrays`], which works on many positions at once. The puzzle is named as for
    /// [`search`](Self::search).
    pub fn arrays(&'static self, puzzle: &str) -> Result<Arrays<'static>, Error> {
        self.variant_arrays(puzzle, None, None)
    }

    /// Like [`arrays`](Self::arrays), with the values of `--moves` and `--target`.
    pub fn variant_arrays(
        &'static self,
        puzzle: &str,
        moves: Option<&str>,
        target: Option<&str>,
    ) -> Result<Arrays<'static>, Error> {
        self.arrays_of(self.find(puzzle, VariantRequest { moves, target })?)
    }

    /// Like [`arrays`](Self::arrays), for the columns `puzzle`, `metric` and `puzzle_variant` of a dataset
    /// in `folder`.
    pub fn dataset_arrays(
        &'static self,
        [puzzle, metric, variant]: [&str; 3],
        folder: &Path,
    ) -> Result<Arrays<'static>, Error> {
        let puzzle =
            self.checked_registry()?.restore(puzzle, metric, &variant.parse()?, Some(folder));
        self.arrays_of(puzzle.map_err(in_full)?)
    }

    fn arrays_of(&'static self, puzzle: &'static Domain) -> Result<Arrays<'static>, Error> {
        Ok(Arrays::new(
            &self.registry,
            puzzle,
            #[cfg(feature = "judge")]
            &self.proven,
        )?)
    }

    /// Prepares a search. `puzzle` is a name such as `"tiles15"` or the path of a definition. A
    /// metric may follow, as in `"cube htm"`.
    pub fn search(&self, puzzle: &str) -> Result<Search<'_>, Error> {
        self.variant_search(puzzle, None, None)
    }

    /// Like [`search`](Self::search), with the values of `--moves` and `--target`.
    pub fn variant_search(
        &self,
        puzzle: &str,
        moves: Option<&str>,
        target: Option<&str>,
    ) -> Result<Search<'_>, Error> {
        Ok(Search::new(&self.registry, self.find(puzzle, VariantRequest { moves, target })?))
    }

    pub(super) fn find(&self, puzzle: &str, variant: VariantRequest) -> Result<&Domain, Error> {
        if let Some(error) = &self.first_error {
            return Err(error.as_str().into());
        }
        // A path may hold spaces.
        let split = puzzle.rsplit_once(' ').filter(|_| !definition_file::is_path(puzzle));
        let (name, metric) = split.unwrap_or((puzzle, ""));
        self.registry.open(name, metric, variant).map_err(in_full)
    }

    fn checked_registry(&self) -> Result<&Registry> {
        if let Some(error) = &self.first_error {
            bail!(error.clone());
        }
        ensure!(!self.registry.domains.is_empty(), "no puzzle is registered");
        Ok(&self.registry)
    }

    pub(crate) fn into_registry(self) -> Result<&'static Registry> {
        leak(self).checked_registry()
    }

    /// Runs one step of registration and records its error. It does nothing after an earlier step
    /// has failed.
    pub(super) fn try_register(mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.first_error.is_none() {
            self.first_error = step(&mut self).err().map(|error| format!("{error:#}"));
        }
        self
    }

    /// Applies a change to a registered puzzle, and then rebuilds and validates its list of rules.
    fn change(self, puzzle: &impl Puzzle, change: impl FnOnce(&mut Domain) -> Result<()>) -> Self {
        self.try_register(|lab| {
            let name = puzzle.name();
            let metric = puzzle.metric();
            let domain = lab
                .registry
                .domains
                .iter_mut()
                .find(|domain| domain.name == name && domain.metric == metric);
            let domain = domain
                .with_context(|| format!("{name} must be registered before it is added to"))?;
            change(domain)?;
            domain.update_rules();
            validate::rules(domain)
        })
    }
}

//! Writes a contest problem as a package in the legacy ICPC format, which Kattis and DOMjudge
//! accept.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::card;
use super::contents::ExportRequest;
use super::judge::{JudgeTest, TestWriter};
use crate::dataset::generate;
use crate::dataset::judge_inputs::{JudgeInput, JudgeInputs};
use crate::domain::contest::Problem;
use crate::domain::recipe::Recipe;
use crate::domain::{Domain, Instance};
use crate::records::dataset::Claim;
use crate::store::file::folder_of;
use crate::wording::counted;

const MAX_ROWS: usize = 10_000;

/// The tests of one folder below `data`.
struct TestGroup {
    folder: &'static str,
    instances: Vec<Instance>,
    inputs: JudgeInputs,
}

pub struct Package<'a> {
    request: ExportRequest<'a>,
    problem: Problem,
    groups: Vec<TestGroup>,
}

/// The name of a test's files: its number and the letters and digits of its id, since packages
/// allow few other symbols.
fn file_name(number: usize, id: &str) -> String {
    let words =
        id.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let name = words.fold(format!("{number:05}"), |name, word| name + "-" + word);
    name[..name.len().min(60)].trim_end_matches('-').to_owned()
}

/// The problem's fixed tests, which are chosen to catch common mistakes in solutions.
fn traps(problem: &Problem, puzzle: &'static Domain) -> Result<TestGroup> {
    #[derive(Deserialize)]
    struct Trap {
        id: String,
        state: String,
        limit: Option<u32>,
        judge_input: Option<String>,
    }
    let mut instances = Vec::new();
    let mut inputs = JudgeInputs::default();
    for trap in csv::Reader::from_reader(problem.traps.as_bytes()).deserialize() {
        let Trap { id, state, limit, judge_input } = trap?;
        let plain = puzzle.contest.input(&puzzle.model.parse_state(&state)?, limit);
        let input = JudgeInput::parse(puzzle, &id, &judge_input.unwrap_or(plain), limit)?;
        instances.push(input.last().clone());
        inputs.0.insert(id.into(), input);
    }
    Ok(TestGroup { folder: "secret/traps", instances, inputs })
}

impl<'a> Package<'a> {
    pub fn new(
        request: ExportRequest<'a>,
        instances: Vec<Instance>,
        inputs: JudgeInputs,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let ExportRequest { registry, seed, memory, .. } = request;
        let file = request.dataset.display();
        let puzzle = instances[0].puzzle;
        if let Some(row) = instances.iter().find(|row| !row.puzzle.variant.is_plain()) {
            bail!(
                "{file}, line {}: there is no problem package for a puzzle from a definition, or \
                 with --moves or --target; use --format judge",
                row.line
            );
        }
        let problem = puzzle.contest.problem().with_context(|| {
            format!("{file}: {} has no problem package; use --format judge", puzzle.name)
        })?;
        ensure!(
            instances.len() <= MAX_ROWS,
            "{file} has {}, and a package takes {MAX_ROWS} at most",
            counted(instances.len(), "row")
        );
        for Instance { puzzle: row_puzzle, limit, line, .. } in &instances {
            ensure!(
                row_puzzle.name == puzzle.name,
                "{file}, line {line}: a second puzzle begins, but a package holds one problem"
            );
            if let (Some(limits), Some(limit)) = (&problem.limits, limit)
                && !limits.contains(limit)
            {
                let low = limits.start();
                let high = limits.end();
                bail!(
                    "{file}, line {line}: the limit is {limit}, and a package allows {low} to {high} moves"
                );
            }
        }
        let mut groups = vec![traps(&problem, registry.find(puzzle.name, "")?)?];
        for (name, recipe) in &problem.groups {
            let mut made =
                generate::in_memory(registry, &Recipe { seed, memory, ..recipe.clone() }, stop)?;
            // Some of these are meant to have the answer -1. Without labels, they cause no warning
            // about that.
            for instance in &mut made {
                instance.claim = Claim::Unlabeled(None);
            }
            groups.push(TestGroup {
                folder: name,
                instances: made,
                inputs: JudgeInputs::default(),
            });
        }
        groups.push(TestGroup { folder: "secret/dataset", instances, inputs });
        Ok(Self { request, problem, groups })
    }

    /// Writes the package into the empty `folder`, and returns the number of tests in each group.
    /// If `destination` holds an earlier package, its UUID is kept.
    pub fn write(
        &self,
        folder: &Path,
        destination: &Path,
        stop: &AtomicBool,
    ) -> Result<BTreeMap<&str, usize>> {
        let ExportRequest { registry, memory, seed, .. } = self.request;
        let mut tests = Vec::new();
        let mut seen = HashSet::new();
        let mut counts = BTreeMap::new();
        for TestGroup { folder: group, instances, inputs } in &self.groups {
            for (instance, number) in instances.iter().zip(1..) {
                let stem = format!("data/{group}/{}", file_name(number, &instance.id));
                let test = JudgeTest::new(instance, inputs, None, stem);
                if seen.insert(test.input.clone()) {
                    fs::create_dir_all(folder.join("data").join(group))?;
                    *counts.entry(*group).or_default() += 1;
                    tests.push(test);
                }
            }
        }
        let most_moves = tests.iter().filter_map(|test| test.instance.limit).max().unwrap_or(0);
        let hash = tests.iter().map(|test| &test.input).fold(Sha256::new(), Sha256::chain_update);
        TestWriter { registry, folder, limit: None, memory, stop }
            .write(tests.len(), &|index| tests[index].clone())?;

        let readme = format!(
            include_str!("package.md"),
            mark = card::MARK,
            version = env!("CARGO_PKG_VERSION"),
            seed = seed
        );
        let uuid = earlier_uuid(destination).unwrap_or_else(|| uuid_of(&hash.finalize()));
        for &(name, text) in self.problem.files.iter().chain([&(card::FILE, readme.as_str())]) {
            let text = text.replace("MOST_MOVES", &most_moves.to_string()).replace("UUID", &uuid);
            fs::create_dir_all(folder_of(&folder.join(name)))?;
            fs::write(folder.join(name), text)?;
        }
        Ok(counts)
    }
}

/// The UUID of an earlier package. Contest systems identify a problem by it, so it must stay the
/// same when the tests change.
fn earlier_uuid(package: &Path) -> Option<String> {
    let settings = fs::read_to_string(package.join("problem.yaml")).ok()?;
    settings.lines().find_map(|line| Some(line.strip_prefix("uuid:")?.trim().to_owned()))
}

/// Makes a UUID from the hash of the tests, so that the same tests give the same problem. It is of
/// version 8, whose bits may be chosen freely.
fn uuid_of(hash: &[u8]) -> String {
    let hex = hex::encode(hash);
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

//! Instances with the very text that a contest's program is to read: other colors than ours, or
//! several cases at once. Such a test stands in a dataset as its last case.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::generate::MAX_INSTANCES;
use super::reading::read_with_extras;
use crate::domain::{Domain, Instance, Registry};
use crate::input::text::read_text;
use crate::records::dataset::Claim;
use crate::records::extras::Extras;
use crate::store::files_in;

const COLUMN: &str = "judge_input";
pub const INPUT: &str = "in";
pub const ANSWER: &str = "ans";

#[derive(Clone)]
pub struct JudgeInput {
    pub text: String,
    pub cases: Vec<Instance>,
}

impl JudgeInput {
    /// The instance alone, as we write it.
    pub fn plain(instance: &Instance) -> Self {
        let text = instance.puzzle.contest.input(&instance.state, instance.limit);
        Self { text, cases: vec![instance.clone()] }
    }

    /// `limit` replaces that of a format with no place for one.
    pub fn parse(
        puzzle: &'static Domain,
        id: &str,
        text: &str,
        limit: Option<u32>,
    ) -> Result<Self> {
        let mut cases = Vec::new();
        for case in puzzle.contest.read_input(text)? {
            cases.push(Instance {
                id: id.into(),
                puzzle,
                state: case.state.with_context(|| format!("line {}", case.line))?,
                limit: puzzle.contest.limit().and(limit).or(Some(case.limit)),
                claim: Claim::Unlabeled(None),
                solution: [].into(),
                line: case.line as u32,
            });
        }
        ensure!(!cases.is_empty(), "line 1: the input has no case");
        Ok(Self { text: text.lines().flat_map(|line| [line, "\n"]).collect(), cases })
    }

    pub fn last(&self) -> &Instance {
        self.cases.last().expect("an input has a case")
    }
}

/// By id. Most instances have none of their own.
#[derive(Default)]
pub struct JudgeInputs(pub BTreeMap<Box<str>, JudgeInput>);

impl JudgeInputs {
    pub fn of(&self, instance: &Instance) -> JudgeInput {
        self.0.get(&instance.id).cloned().unwrap_or_else(|| JudgeInput::plain(instance))
    }

    pub fn in_column(dataset: &Path, instances: &[Instance], extras: &Extras) -> Result<Self> {
        let column = extras.columns.iter().find(|own| own.name.eq_ignore_ascii_case(COLUMN));
        let cells = column.iter().flat_map(|own| (0..instances.len()).map(|row| own.cell(row)));
        let entry = |(row, text): (&Instance, &str)| {
            let place = || format!("{}, line {}, in `{COLUMN}`", dataset.display(), row.line);
            let input = JudgeInput::parse(row.puzzle, &row.id, text, row.limit);
            let mut input = input.with_context(place)?;
            let is_same = input.last().state == row.state
                && row.limit.is_none_or(|limit| input.last().limit == Some(limit));
            ensure!(is_same, "{}: the last case is not the row's `state` and `limit`", place());
            input.cases.iter_mut().for_each(|case| case.limit = row.limit);
            Ok((row.id.clone(), input))
        };
        let filled = instances.iter().zip(cells).filter(|(_, text)| !text.trim().is_empty());
        filled.map(entry).collect::<Result<_>>().map(Self)
    }
}

/// A dataset, or a folder of inputs. Without a `puzzle`, the shape of each input tells it.
pub fn read(
    registry: &'static Registry,
    path: &Path,
    puzzle: Option<&str>,
    limit: Option<u32>,
) -> Result<(Vec<Instance>, JudgeInputs)> {
    if !path.is_dir() {
        let (instances, extras) = read_with_extras(registry, path)?;
        return JudgeInputs::in_column(path, &instances, &extras).map(|own| (instances, own));
    }
    let folder = path.display();
    let mut names = files_in(path).with_context(|| format!("cannot read {folder}"))?;
    // macOS leaves a hidden twin of each file in archives.
    let is_hidden = |name: &PathBuf| name.iter().any(|part| part.as_encoded_bytes()[0] == b'.');
    names.retain(|name| name.extension().is_some_and(|own| own == INPUT) && !is_hidden(name));
    names.sort();
    ensure!(!names.is_empty(), "{folder} is a folder with no .{INPUT} file in it");
    ensure!(names.len() as u64 <= MAX_INSTANCES, "{folder} has over {MAX_INSTANCES} inputs");
    let read_one = |name: &PathBuf| {
        let (file, text) = read_text(Some(&path.join(name)))?;
        // A folder may hold the inputs of several puzzles, from which `--puzzle` chooses.
        let is_own = |own: &&Domain| {
            own.contest.recognizes(&text)
                && (puzzle.is_none() || own.contest.read_input(&text).is_ok())
        };
        let named = registry.puzzles().find(|own| Some(own.name) == puzzle);
        let named = named.filter(|own| own.contest.read_input(&text).is_ok());
        let owner = named.or_else(|| registry.puzzles().find(is_own)).map(|own| own.name);
        let owner = owner.or(puzzle).with_context(|| {
            format!("{file}, line 1: this is no input of a known shape; name it with --puzzle")
        })?;
        let id = name.with_extension("");
        JudgeInput::parse(registry.find(owner, "")?, &id.to_string_lossy(), &text, limit)
            .map_err(|cause| anyhow!("{file}, {cause:#}"))
    };
    let inputs: Vec<_> = names.par_iter().map(read_one).collect();
    let inputs = inputs.into_iter().collect::<Result<Vec<_>>>()?;
    let instances = inputs.iter().map(|input| input.last().clone()).collect();
    Ok((
        instances,
        JudgeInputs(inputs.into_iter().map(|own| (own.last().id.clone(), own)).collect()),
    ))
}

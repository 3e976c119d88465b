//! Keeps the exact text that a contest program must read for an instance.
//!
//! That text can differ from what prunelab would write: it may number the colors differently, or
//! hold several cases. A dataset represents such an input by its last case, and keeps the text in
//! the column `judge_input`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::generate::MAX_INSTANCES;
use super::reading::read_with_extras;
use super::test_puzzles;
use crate::domain::{Domain, Instance, Registry};
use crate::input::text::read_text;
use crate::parallel;
use crate::records::dataset::Claim;
use crate::records::extras::Extras;
use crate::sorting;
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
    /// An input with this one case, in the text that prunelab writes for it.
    pub fn plain(instance: &Instance) -> Self {
        let text = instance.puzzle.contest.input(&instance.state, instance.limit);
        Self { text, cases: vec![instance.clone()] }
    }

    /// Parses an input. If the format does not state a limit in the input, `limit` replaces the
    /// format's fixed one.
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

/// The inputs by instance id. Most instances have no entry, and use [`JudgeInput::plain`].
#[derive(Default)]
pub struct JudgeInputs(pub BTreeMap<Box<str>, JudgeInput>);

impl JudgeInputs {
    pub fn of(&self, instance: &Instance) -> JudgeInput {
        self.0.get(&instance.id).cloned().unwrap_or_else(|| JudgeInput::plain(instance))
    }

    /// Reads the column `judge_input`, if there is one, and checks each input against its row.
    pub fn in_column(dataset: &Path, instances: &[Instance], extras: &Extras) -> Result<Self> {
        let mut inputs = Self::default();
        let column = extras.columns.iter().find(|column| column.name.eq_ignore_ascii_case(COLUMN));
        let Some(column) = column else { return Ok(inputs) };
        for (index, row) in instances.iter().enumerate() {
            let text = column.cell(index);
            if text.trim().is_empty() {
                continue;
            }
            let location = || format!("{}, line {}, in `{COLUMN}`", dataset.display(), row.line);
            let mut input =
                JudgeInput::parse(row.puzzle, &row.id, text, row.limit).with_context(location)?;
            let is_same = input.last().state == row.state
                && row.limit.is_none_or(|limit| input.last().limit == Some(limit));
            ensure!(is_same, "{}: the last case is not the row's `state` and `limit`", location());
            for case in &mut input.cases {
                case.limit = row.limit;
            }
            inputs.0.insert(row.id.clone(), input);
        }
        Ok(inputs)
    }
}

/// Reads a dataset, or a folder of `.in` files. Unless the folder or `puzzle` says otherwise, the
/// puzzle of each file is detected from its contents.
pub fn read(
    registry: &'static Registry,
    path: &Path,
    puzzle: Option<&'static Domain>,
    limit: Option<u32>,
) -> Result<(Vec<Instance>, JudgeInputs)> {
    if !path.is_dir() {
        let (instances, extras) = read_with_extras(registry, path)?;
        let inputs = JudgeInputs::in_column(path, &instances, &extras)?;
        return Ok((instances, inputs));
    }
    let folder = path.display();
    let mut names = files_in(path).with_context(|| format!("cannot read {folder}"))?;
    let listed = test_puzzles::read(registry, path, &names)?;
    // Archives made on macOS hold a hidden metadata file for each real one.
    let is_hidden = |name: &PathBuf| name.iter().any(|part| part.as_encoded_bytes()[0] == b'.');
    names.retain(|name| {
        name.extension().is_some_and(|extension| extension == INPUT) && !is_hidden(name)
    });
    sorting::by(&mut names, Ord::cmp);
    ensure!(!names.is_empty(), "{folder} is a folder with no .{INPUT} file in it");
    ensure!(names.len() as u64 <= MAX_INSTANCES, "{folder} has over {MAX_INSTANCES} inputs");
    let read_one = |name: &PathBuf| {
        let (file, text) = read_text(Some(&path.join(name)))?;
        let id = name.with_extension("");
        let owner = listed.get(&id).copied().or_else(|| puzzle_of_input(registry, &text, puzzle));
        let owner = owner.with_context(|| {
            format!("{file}, line 1: this is no input of a known shape; name it with --puzzle")
        })?;
        JudgeInput::parse(owner, &id.to_string_lossy(), &text, limit)
            .map_err(|cause| anyhow!("{file}, {cause:#}"))
    };
    let inputs = parallel::map(&names, read_one);
    let inputs = inputs.into_iter().collect::<Result<Vec<_>>>()?;
    let instances = inputs.iter().map(|input| input.last().clone()).collect();
    let by_id = inputs.into_iter().map(|input| (input.last().id.clone(), input)).collect();
    Ok((instances, JudgeInputs(by_id)))
}

/// The puzzle that an input belongs to. A folder may hold inputs of several puzzles, so the `chosen`
/// one gives way to another if only that one can read the text.
fn puzzle_of_input(
    registry: &'static Registry,
    text: &str,
    chosen: Option<&'static Domain>,
) -> Option<&'static Domain> {
    let can_read = |puzzle: &Domain| puzzle.contest.read_input(text).is_ok();
    if chosen.is_some_and(can_read) {
        return chosen;
    }
    let recognized = registry
        .puzzles()
        .find(|puzzle| puzzle.contest.recognizes(text) && (chosen.is_none() || can_read(puzzle)));
    recognized.or(chosen)
}

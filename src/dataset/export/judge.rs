//! Writes contest tests: an input file and an answer file for each instance, in the format that
//! `solve` and contest programs use.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use crate::dataset::judge_inputs::{ANSWER, INPUT, JudgeInputs};
use crate::domain::check::Problem;
use crate::domain::{Instance, Registry};
use crate::parallel;
use crate::progress::{ProgressTracker, warn};
use crate::records::dataset::Claim;
use crate::search::Query;
use crate::store::check_not_stopped;
use crate::wording::counted;

pub const EXTENSIONS: [&str; 2] = [INPUT, ANSWER];
/// File systems allow names of 255 bytes, and the extension needs some of them.
const LONGEST_NAME: usize = 250;

/// The id as a file name. Each byte that could lead out of the folder, hide the file or trouble a
/// shell is written as `%XX`.
pub fn file_name(id: &str) -> String {
    let mut name = String::with_capacity(id.len());
    for (index, symbol) in id.char_indices() {
        if symbol.is_alphanumeric() || symbol == '_' || index > 0 && "-.+".contains(symbol) {
            name.push(symbol);
        } else {
            name.extend(symbol.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        }
    }
    name
}

/// Fails if the instance cannot be written as a test.
pub fn check(instance: &Instance, limit: Option<u32>) -> Result<()> {
    let is_short = file_name(&instance.id).len() <= LONGEST_NAME;
    ensure!(is_short, "the id is too long for a file's name: at most {LONGEST_NAME} bytes");
    instance.puzzle.model.check_limit(limit.or(instance.limit))
}

/// An instance, its input, and the path of its two files without their extension.
#[derive(Clone)]
pub struct JudgeTest<'a> {
    pub instance: &'a Instance,
    pub input: String,
    pub stem: String,
}

impl<'a> JudgeTest<'a> {
    pub fn new(
        instance: &'a Instance,
        inputs: &JudgeInputs,
        limit: Option<u32>,
        stem: String,
    ) -> Self {
        let Instance { id, puzzle, state, .. } = instance;
        let input = match inputs.0.get(id) {
            Some(input) => input.text.clone(),
            None => puzzle.contest.input(state, limit.or(instance.limit)),
        };
        Self { instance, input, stem }
    }
}

pub struct TestWriter<'a> {
    pub registry: &'a Registry,
    pub folder: &'a Path,
    /// A move limit that replaces the one of the contest format.
    pub limit: Option<u32>,
    pub memory: u64,
    pub stop: &'a AtomicBool,
}

impl TestWriter<'_> {
    /// Solves the tests with the indices below `count`, and writes their files. Warns if a test gets the answer `-1` although its
    /// label says that it has a solution.
    pub fn write<'a>(
        &self,
        count: usize,
        test_at: &(dyn Fn(usize) -> JudgeTest<'a> + Sync),
    ) -> Result<()> {
        let tracker = ProgressTracker::new("answering", count as u64);
        let unanswered = AtomicUsize::new(0);
        parallel::try_for_each_index(count, &|index| {
            let test = test_at(index);
            let is_solvable = matches!(test.instance.claim, Claim::Exact(_) | Claim::UpperBound(_));
            let is_solved = self.write_one(&test)?;
            unanswered.fetch_add(usize::from(is_solvable && !is_solved), Relaxed);
            tracker.advance(1);
            Ok(())
        })?;
        let unanswered = unanswered.into_inner();
        if unanswered > 0 {
            warn(format_args!(
                "the answer is -1 for {} with a solution: the judge format has a limit of its own, \
                 or wants exactly `limit` moves",
                counted(unanswered, "instance")
            ));
        }
        Ok(())
    }

    /// Solves one test and writes its two files. Returns whether its last case has a solution.
    fn write_one(&self, test: &JudgeTest) -> Result<bool> {
        let JudgeTest { instance, input, stem } = test;
        let puzzle = self.registry.for_judge_format(instance.puzzle)?;
        let book = puzzle.rule_book(None);
        let mut answer = String::new();
        let mut is_solved = false;
        for case in puzzle.contest.read_input(input)? {
            let state = case.state?;
            let limit = self.limit.or(Some(case.limit));
            let mut query = Query::quick(book.goal, limit, book.same_answer());
            query.memory = self.memory;
            query.limits.cancel = Some(self.stop);
            let outcome = puzzle.solve(&state, &query)?.outcome;
            check_not_stopped(self.stop)?;
            if let Some(moves) = outcome.solution() {
                Problem::open(puzzle.model, &state).check(moves).context("the search is wrong")?;
            }
            answer += &puzzle.contest.answer(outcome.solution());
            is_solved = outcome.solution().is_some();
        }
        for (extension, text) in EXTENSIONS.into_iter().zip([input, &answer]) {
            let name = format!("{stem}.{extension}");
            // Never overwrite: two ids may name the same file if the file system ignores letter
            // case.
            let file = File::create_new(self.folder.join(&name));
            file.and_then(|mut file| file.write_all(text.as_bytes())).context(name)?;
        }
        Ok(is_solved)
    }
}

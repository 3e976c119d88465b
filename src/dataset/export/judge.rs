//! An input file and an answer file for each instance, as `solve` and the classic programs use them.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::domain::check::Question;
use crate::domain::{Instance, Registry};
use crate::progress::Gauge;
use crate::records::dataset::Claim;
use crate::search::Query;
use crate::store::go_on_unless;

pub const EXTENSIONS: [&str; 2] = ["in", "ans"];
/// File systems allow 255 bytes.
const LONGEST_NAME: usize = 250;

/// The id, with each byte that could leave the folder, hide the file or trouble a shell as `%XX`.
fn file_name(id: &str) -> String {
    let mut name = String::with_capacity(id.len());
    for (place, symbol) in id.char_indices() {
        if symbol.is_alphanumeric() || symbol == '_' || place > 0 && "-.+".contains(symbol) {
            name.push(symbol);
        } else {
            name.extend(symbol.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        }
    }
    name
}

pub fn check(instance: &Instance, limit: Option<u32>) -> Result<()> {
    let is_short = file_name(&instance.id).len() <= LONGEST_NAME;
    ensure!(is_short, "the id is too long for a file's name: at most {LONGEST_NAME} bytes");
    instance.puzzle.model.check_limit(limit.or(instance.limit))
}

/// Writes these rows into `folder`. Returns how many of them have a solution by their label, and
/// yet `-1` for an answer. `limit` replaces that of the format.
pub fn write(
    registry: &Registry,
    folder: &Path,
    instances: &[Instance],
    rows: &[usize],
    (limit, memory, stop): (Option<u32>, u64, &AtomicBool),
    gauge: &Gauge,
) -> Result<usize> {
    fs::create_dir_all(folder)?;
    let write_case = |&row: &usize| {
        let instance = &instances[row];
        // The format has one metric, the default, whichever the label was proven in.
        let puzzle = registry.find(instance.puzzle.name, "")?;
        let input = puzzle.contest.input(&instance.state, limit.or(instance.limit));
        let limit = limit.unwrap_or(puzzle.contest.read_input(&input)?[0].limit);
        let book = puzzle.rule_book(None);
        let mut query =
            Query { memory, ..Query::quick(book.goal, Some(limit), book.same_answer()) };
        query.limits.cancel = Some(stop);
        let outcome = puzzle.solve(&instance.state, &query).outcome;
        go_on_unless(stop)?;
        if let Some(moves) = outcome.solution() {
            Question::open(puzzle.model, &instance.state)
                .check(moves)
                .context("the search is wrong")?;
        }
        let answer = puzzle.contest.answer(outcome.solution());
        for (extension, text) in EXTENSIONS.into_iter().zip([input, answer]) {
            let name = format!("{}.{extension}", file_name(&instance.id));
            // Two ids may be one name where the file system ignores letter case.
            let file = File::create_new(folder.join(&name));
            file.and_then(|mut file| file.write_all(text.as_bytes())).context(name)?;
        }
        gauge.advance(1);
        let is_solvable = matches!(instance.claim, Claim::Exact(_) | Claim::UpperBound(_));
        Ok(usize::from(is_solvable && outcome.solution().is_none()))
    };
    rows.par_iter().with_max_len(1).map(write_case).sum()
}

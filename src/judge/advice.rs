//! Signs that the fault may lie with the command or the tests, and not with the program.

use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;

use super::printed;
use super::referee::Referee;
use super::verdicts::Verdicts;
use crate::dataset::judge_inputs::{ANSWER, JudgeInputs};
use crate::domain::Instance;
use crate::input::text::read_text;
use crate::progress::warn;
use crate::wording::counted;

/// For a rejected program that seems to use files: one appeared here during the run, it could not
/// open one, or it printed nothing.
pub fn on_files(verdicts: &Verdicts, puzzle: &str, started: SystemTime) -> Option<String> {
    verdicts.reasons().next()?;
    let is_new = |entry: &std::fs::DirEntry| {
        entry.path().extension().is_some_and(|own| own == "in" || own == "out")
            && entry.metadata().and_then(|own| own.modified()).is_ok_and(|time| time >= started)
    };
    let written = std::fs::read_dir(".").ok()?.flatten().find(is_new).map(|entry| entry.path());
    let written = written.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str());
    let is_sign = |reason: &str| reason.contains(printed::NOTHING) || reason.contains(".in");
    let name = written.or(verdicts.reasons().any(is_sign).then_some(puzzle))?;
    Some(format!("If the program reads {name}.in and writes {name}.out, add --files {name}.\n"))
}

/// The verdicts rest on our own search. If the answers that came with a folder of inputs say
/// otherwise, they are wrong or the question is another.
pub fn check_answer_files(
    folder: &Path,
    instances: &[Instance],
    inputs: &JudgeInputs,
    referee: &Referee,
) {
    let fault = |instance: &Instance| {
        let path = folder.join(format!("{}.{ANSWER}", instance.id));
        let (file, text) = read_text(Some(&path)).ok()?;
        let ruling = printed::rule(referee, &inputs.of(instance).cases, &text);
        (!ruling.verdict.is_answer()).then(|| format!("{file}: {}", ruling.reason))
    };
    let faults: Vec<_> = instances.par_iter().filter_map(fault).collect();
    if let Some(first) = faults.first() {
        warn(format_args!(
            "{} would be rejected, as {first}. If the tests were made for another --limit or \
             --goal, give it here",
            counted(faults.len(), "answer file")
        ));
    }
}

//! `judge --shrink`: reduces rejected instances to small ones on which the program fails in the
//! same way.

use std::fmt::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use textwrap::indent;

use super::process::Execution;
use super::program::Program;
use super::program_worker::ProgramWorker;
use super::referee::Ruling;
use crate::dataset::{self, judge_inputs::JudgeInput};
use crate::domain::cases::{self, Case};
use crate::domain::{Instance, Replay};
use crate::progress::{ProgressTracker, warn};
use crate::records::dataset::Claim;
use crate::search::Outcome;
use crate::store::Output;

pub const FILE: &str = "shrunk.csv";
/// After this long on one instance, the smallest failing instance so far is reported.
const TIME_PER_INSTANCE: Duration = Duration::from_secs(60);

/// A small instance that the program fails on, and how it fails.
struct Shrunk {
    instance: Instance,
    ruling: Ruling,
    execution: Execution,
}

/// Writes the small instances to the folder as a dataset, and returns their descriptions.
pub fn shrink_all(
    worker: &ProgramWorker,
    rejected: &[(&Program, &Instance)],
    folder: &Path,
    inputs: &[&Path],
    stop: &AtomicBool,
) -> Result<String> {
    let mut small = Vec::<Instance>::new();
    let mut text = String::new();
    for &(program, instance) in rejected {
        let suffix = if worker.programs.len() > 1 {
            format!("-for-{}", program.name)
        } else {
            String::new()
        };
        let id = format!("{}-shrunk{suffix}", instance.id);
        let cases = worker
            .inputs
            .0
            .get(&instance.id)
            .map_or(std::slice::from_ref(instance), |input| &input.cases);
        let mut shrunk = None;
        for case in cases {
            shrunk = shrink(program, case, &id)?;
            if shrunk.is_some() {
                break;
            }
        }
        match shrunk {
            _ if stop.load(Relaxed) => return Ok(text),
            None if worker.inputs.0.contains_key(&instance.id) => warn(format_args!(
                "{} cannot be shrunk: each of its cases passes alone, as prunelab writes it",
                instance.id
            )),
            None => warn(format!("{} passed on a second try, so it cannot be shrunk", instance.id)),
            Some(shrunk) if small.iter().any(|earlier| earlier.id == shrunk.instance.id) => {}
            Some(shrunk) => {
                text += &describe(program, &shrunk)?;
                small.push(Instance { solution: [].into(), ..shrunk.instance });
            }
        }
    }
    if small.is_empty() {
        return Ok(text);
    }
    // The run has already put the definitions into this folder.
    let output = Output::begin(folder, FILE, inputs, stop)?;
    output.write(FILE, |file| dataset::write(file, &small))?;
    output.publish(FILE, |_| false)?;
    Ok(format!("{text}\nThe shrunk instances are in {}\n", folder.join(FILE).display()))
}

/// Returns `None` if the program passes this instance, or if the run was stopped.
fn shrink(program: &Program, instance: &Instance, id: &str) -> Result<Option<Shrunk>> {
    let Instance { puzzle, state, solution, .. } = instance;
    let Some((ruling, execution)) = program.run_on(&JudgeInput::plain(instance))? else {
        return Ok(None);
    };
    if ruling.verdict.is_answer() {
        return Ok(None);
    }
    // The limit can shrink only if the input states it. Otherwise a lower one would give the same
    // input.
    let limit_in_input = instance.limit.filter(|_| puzzle.contest.limit().is_none());
    let known = match puzzle.model.replay(state, solution) {
        Replay::Solved => Some(solution.to_vec()),
        _ => program.referee.search(instance, limit_in_input)?.solution().map(<[_]>::to_vec),
    };
    let instance_of = |case: &Case| Instance {
        id: id.into(),
        state: case.state.clone(),
        limit: limit_in_input.map_or(instance.limit, |_| Some(case.limit)),
        claim: Claim::Unlabeled(None),
        solution: case.known.clone().unwrap_or_default().into(),
        ..instance.clone()
    };

    let _tracker = ProgressTracker::new(format_args!("shrinking {}", instance.id), 0);
    let started = Instant::now();
    let original_kind = ruling.kind;
    let case = Case { state: state.clone(), limit: limit_in_input.unwrap_or(0), known };
    let mut still_fails = |case: &Case| {
        if started.elapsed() > TIME_PER_INSTANCE || program.referee.stop.load(Relaxed) {
            return Ok(None);
        }
        let tried = program.run_on(&JudgeInput::plain(&instance_of(case)))?;
        Ok(tried.filter(|(ruling, _)| ruling.kind == original_kind))
    };
    let (case, (ruling, execution)) =
        cases::shrink(puzzle.cases, (case, (ruling, execution)), &mut still_fails)?;
    Ok(Some(Shrunk { instance: instance_of(&case), ruling, execution }))
}

/// Shows the instance, the program's input and output, and a right answer.
fn describe(program: &Program, shrunk: &Shrunk) -> Result<String> {
    let Shrunk { instance, ruling, execution } = shrunk;
    let Instance { id, puzzle, state, limit, .. } = instance;
    let mut text = format!("\n{id}: {}\n\n", ruling.reason());
    writeln!(text, "{}", indent(&puzzle.cases.drawing(state), "    "))?;
    writeln!(text, "  state  {}", puzzle.model.state_text(state))?;
    if let Some(limit) = limit {
        writeln!(text, "  limit  {limit}")?;
    }
    let printable =
        |line: &str| String::from_iter(line.chars().filter(|c| !c.is_control()).take(80)) + "\n";
    let printed: String = execution.output.lines().take(32).map(printable).collect();
    let right = match program.referee.search(instance, limit.or(program.referee.default_limit))? {
        Outcome::Stopped(stop) => format!("unknown: {stop}\n"),
        outcome => puzzle.contest.answer(outcome.solution()),
    };
    for (title, lines) in [
        ("input", puzzle.contest.input(state, *limit)),
        ("it printed", printed),
        ("a right answer", right),
    ] {
        write!(
            text,
            "  {title}\n{}",
            indent(if lines.is_empty() { "(nothing)\n" } else { &lines }, "    ")
        )?;
    }
    Ok(text)
}

//! Presents single instances on the page, each with a drawing and a command that repeats its solve.

use std::path::Path;

use anyhow::Result;

use crate::drawing::Drawing;
use crate::input::table;
use crate::records::variant::StoredVariant;
use crate::report::document::Exhibit;
use crate::report::prose::printable;
use crate::report::study::{Family, Solve, Study};
use crate::search::memory::size_text;

/// Takes a dataset row's `puzzle`, `metric`, `puzzle_variant` and `state`, and draws the position.
/// It returns `None` if the state is not valid, and an empty drawing if the puzzle has no pictures.
pub type DrawState<'a> = &'a (dyn Fn(&str, &str, &StoredVariant, &str) -> Option<Drawing> + Sync);

/// Reads the `state` of each id from the dataset. It is empty where the file or the row is missing.
pub fn states(path: &Path, ids: &[&str]) -> Result<Vec<String>> {
    let mut states = vec![String::new(); ids.len()];
    if !path.exists() {
        return Ok(states);
    }
    let mut sheet = table::open(path, &["id", "state"])?;
    let id = sheet.column("id");
    let state = sheet.column("state");
    let mut missing = ids.len();
    while missing > 0 && sheet.advance()? {
        let id = sheet.text(id);
        if let Some(index) = ids.iter().position(|&wanted| wanted == id) {
            states[index] = sheet.text(state).to_owned();
            missing -= 1;
        }
    }
    Ok(states)
}

/// The `solve` command that repeats a solve, or `None` if a word cannot be quoted for a shell.
fn command(
    study: &Study,
    family: &Family,
    set: &str,
    solve: &Solve,
    state: &str,
) -> Option<String> {
    let limit =
        family.instances[solve.instance as usize].level.limit.map(|limit| limit.to_string());
    let memory = study.manifest.as_ref().map(|run| size_text(run.memory_bytes));
    let flags = [
        ("--state", state),
        ("--metric", &family.metric),
        ("--limit", &limit.unwrap_or_default()),
        ("--goal", &family.goal),
        ("--rules", if family.is_program(set) { "" } else { set }),
        ("--memory", &memory.unwrap_or_default()),
    ];
    let program = study.manifest.as_ref().and_then(|run| run.command_line.first());
    let puzzle = family.variant().arguments(&family.puzzle);
    let mut words = vec![program.map_or("prunelab", |name| name), "solve"];
    words.extend(puzzle.iter().map(String::as_str));
    for (flag, value) in flags {
        if !value.is_empty() {
            words.extend([flag, value]);
        }
    }
    words.push("--stats");
    Some(printable(&shlex::try_join(words).ok()?, 10_000))
}

/// An exhibit of one set's solve, without its lines of text.
pub fn exhibit(
    study: &Study,
    (family, set): (&Family, &str),
    solve: &Solve,
    state: &str,
    draw: DrawState,
) -> Exhibit {
    let drawing = draw(&family.puzzle, &family.metric, &family.variant(), state);
    // A drawing, even an empty one, shows that the state is valid. The name of a set from joined
    // runs includes its run, so no command accepts it.
    let has_command = drawing.is_some() && study.runs.is_empty();
    Exhibit {
        id: family.ids[solve.instance as usize].to_string(),
        lines: Vec::new(),
        command: if has_command { command(study, family, set, solve, state) } else { None },
        drawing: drawing.filter(|drawing| !drawing.squares.is_empty()),
    }
}

//! Judging a file of answers, such as a model's.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::referee::{Referee, Ruling, kind};
use crate::dataset::Instance;
use crate::format::json_lines::JsonLines;
use crate::format::sheet::{Sheet, read_text};
use crate::puzzles::Replay;
use crate::run::{Outbox, Task, Worker};
use crate::terminal::{counted, warn};

const COLUMNS: [&str; 2] = ["id", "solution"];
const NO_SOLUTION: [&str; 5] = ["no-solution", "no solution", "none", "unsolvable", "-1"];

pub struct Answers<'a> {
    /// Each with its line. `None` where a line of JSON has no solution.
    by_id: HashMap<String, (Option<String>, u64)>,
    pub fingerprint: String,
    referee: Referee<'a>,
}

impl<'a> Answers<'a> {
    pub fn read(path: &Path, instances: &[Instance], referee: Referee<'a>) -> Result<Self> {
        let (name, text) = read_text(Some(path))?;
        let (fingerprint, mut by_id) = (hex::encode(&Sha256::digest(&text)[..8]), HashMap::new());
        let mut add = |id: &str, solution: Option<&str>, line: u64| {
            ensure!(!id.is_empty(), "the answer has no id");
            match by_id.insert(id.to_owned(), (solution.map(str::to_owned), line)) {
                Some((_, first)) => bail!("the id `{id}` is already on line {first}"),
                None => Ok(()),
            }
        };
        let is_named_json = path.extension().is_some_and(|extension| extension == "jsonl");
        if is_named_json || text.trim_start().starts_with(['{', '[']) {
            let lines = JsonLines::new(&name, &text)?;
            let [id, solution] = COLUMNS.map(|key| {
                let place = lines.titles.iter().position(|title| title.eq_ignore_ascii_case(key));
                place.with_context(|| format!("{name}: no line has the key `{key}`"))
            });
            let (id, solution) = (id?, solution?);
            lines.read(|cells, line| {
                add(
                    cells[id].as_deref().unwrap_or_default().trim(),
                    cells[solution].as_deref(),
                    line,
                )
            })?;
        } else {
            let mut sheet = Sheet::new(name.clone(), Cursor::new(text), &COLUMNS)?;
            let [id, solution] = COLUMNS.map(|name| sheet.column(name));
            while sheet.advance()? {
                add(sheet.text(id), Some(sheet.text(solution)), sheet.line())
                    .map_err(|cause| sheet.fault(cause))?;
            }
        }

        let ids: HashSet<&str> = instances.iter().map(|instance| &*instance.id).collect();
        let strays = || by_id.iter().filter(|(id, _)| !ids.contains(id.as_str()));
        if let Some((id, (_, line))) = strays().min_by_key(|(_, answer)| answer.1) {
            let first = format!("{name}, line {line}: the id `{id}` is not in the dataset");
            ensure!(strays().count() < by_id.len(), "{first}, and neither is any other");
            warn(format!("{first}; left out {} like it", counted(strays().count(), "answer")));
        }
        Ok(Self { by_id, fingerprint, referee })
    }

    fn rule(&self, instance: &Instance) -> Ruling {
        let Instance { id, puzzle, state, .. } = instance;
        let Some((Some(text), _)) = self.by_id.get(&**id) else {
            return Ruling::wrong(kind::MISSING, "the file has no solution for this id");
        };
        let list = serde_json::from_str::<Vec<String>>(text).map(|moves| moves.join(" "));
        let text = list.as_ref().unwrap_or(text).trim();
        // As in a dataset, empty text stands for no solution, unless none is needed.
        if NO_SOLUTION.iter().any(|word| word.eq_ignore_ascii_case(text))
            || text.is_empty() && puzzle.replay(state, &[]) != Replay::Solved
        {
            return self.referee.rule(instance, None);
        }
        match puzzle.parse_moves(text) {
            Ok(moves) => self.referee.rule(instance, Some(moves)),
            Err(cause) => Ruling::wrong(kind::UNREADABLE, &format!("{cause:#}")),
        }
    }
}

impl Worker for Answers<'_> {
    fn work(&self, task: &Task, outbox: &Outbox) -> Result<()> {
        let ruling = self.rule(task.instance);
        if !self.referee.stop.load(Relaxed) {
            super::record(task, &ruling, None, outbox);
        }
        Ok(())
    }
}

//! Judging a file of answers, such as a model's.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow, ensure};
use sha2::{Digest, Sha256};

use super::referee::{Referee, Ruling, kind, record};
use crate::domain::{Instance, Replay};
use crate::input::json::joined;
use crate::input::rows::Wanted;
use crate::input::table;
use crate::input::text::{MAX_INPUT_BYTES, Source};
use crate::progress::warn;
use crate::run::{Outbox, Task, Worker};
use crate::wording::{counted, quoted};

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
        let ids: HashSet<&str> = instances.iter().map(|instance| &*instance.id).collect();
        let mut source = Source::open(Some(path), MAX_INPUT_BYTES)?;
        let fingerprint = hex::encode(&Sha256::digest(source.bytes()?)[..8]);
        let is_data = |cells: &[&str]| ids.contains(cells[0]);
        let mut sheet = table::read(source, &Wanted { columns: &COLUMNS, is_data: &is_data })?;
        let ([id, solution], mut by_id) = (COLUMNS.map(|name| sheet.column(name)), HashMap::new());
        while sheet.advance()? {
            let (id, solution) = (sheet.text(id), sheet.given(solution).map(str::to_owned));
            if id.is_empty() {
                return Err(sheet.fault(anyhow!("the answer has no id")));
            }
            if let Some((_, first)) = by_id.insert(id.to_owned(), (solution, sheet.line())) {
                return Err(
                    sheet.fault(anyhow!("the id {} is already on line {first}", quoted(id)))
                );
            }
        }

        let strays = || by_id.iter().filter(|(id, _)| !ids.contains(id.as_str()));
        if let Some((id, (_, line))) = strays().min_by_key(|(_, answer)| answer.1) {
            let (name, id) = (sheet.name(), quoted(id));
            let first = format!("{name}, line {line}: the id {id} is not in the dataset");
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
        let text = joined(text);
        let text = text.trim();
        // As in a dataset, empty text stands for no solution, unless none is needed.
        if NO_SOLUTION.iter().any(|word| word.eq_ignore_ascii_case(text))
            || text.is_empty() && puzzle.model.replay(state, &[]) != Replay::Solved
        {
            return self.referee.rule(instance, None);
        }
        match puzzle.model.parse_moves(text) {
            Ok(moves) => self.referee.rule(instance, Some(moves)),
            Err(cause) => Ruling::wrong(kind::UNREADABLE, &format!("{cause:#}")),
        }
    }
}

impl Worker for Answers<'_> {
    fn work(&self, task: &Task, outbox: &Outbox) -> Result<()> {
        let ruling = self.rule(task.instance);
        if !self.referee.stop.load(Relaxed) {
            record(task, &ruling, None, outbox);
        }
        Ok(())
    }
}

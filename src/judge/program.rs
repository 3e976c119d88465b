//! Judging a program that speaks a judge format.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::launcher::Launchers;
use super::process::{Ending, Execution, MAX_OUTPUT_BYTES};
use super::referee::{Cost, Referee, Ruling, kind, record};
use crate::domain::contest::Garbled;
use crate::domain::{Instance, Replay};
use crate::records::results::Verdict;
use crate::run::{Outbox, Task, Worker};

const SCRIPT_EXTENSIONS: [&str; 7] = ["jar", "js", "lua", "pl", "py", "rb", "sh"];

pub struct Program<'a> {
    launchers: Launchers,
    pub referee: Referee<'a>,
}

/// A hash of the program's file and scripts, so that a rebuilt one does not inherit old verdicts.
/// Fails if there is no such program.
pub fn fingerprint(words: &[String]) -> Result<String> {
    let hint = match Path::new(&words[0]) {
        path if path.is_file() && !words[0].contains('/') => format!("; try ./{}", words[0]),
        path if path.is_file() => "; it is not executable".to_owned(),
        _ if words[0].contains(' ') => "; there is no shell, so give each word apart".to_owned(),
        _ => String::new(),
    };
    let program = which::which(&words[0])
        .ok()
        .with_context(|| format!("cannot run `{}`: no such program{hint}", words[0]))?;
    let is_script = |path: &&Path| {
        path.extension().is_some_and(|own| SCRIPT_EXTENSIONS.iter().any(|known| own == *known))
    };
    let files = words[1..].iter().map(Path::new).filter(is_script).chain([program.as_path()]);
    let contents = files.filter(|path| path.is_file()).filter_map(|path| std::fs::read(path).ok());
    Ok(hex::encode(&contents.fold(Sha256::new(), Sha256::chain_update).finalize()[..8]))
}

impl<'a> Program<'a> {
    pub fn new(words: Vec<String>, limit: Duration, referee: Referee<'a>) -> Self {
        Self { launchers: Launchers::new(words, limit), referee }
    }

    /// `None` if the run was stopped meanwhile.
    pub fn try_on(&self, instance: &Instance) -> Result<Option<(Ruling, Execution)>> {
        let input = instance.puzzle.contest.input(&instance.state, instance.limit);
        let execution = self.launchers.execute(&input, self.referee.stop)?;
        let ruled = execution.map(|execution| (self.rule(instance, &execution), execution));
        Ok(ruled.filter(|_| !self.referee.stop.load(Relaxed)))
    }

    fn rule(&self, instance: &Instance, execution: &Execution) -> Ruling {
        let Execution { ending, output, error_tail, cpu, wall, .. } = execution;
        let (status, limit) = (ExitStatus::from_raw(execution.status), self.launchers.limit());
        if *ending == Ending::Flooding {
            return Ruling::wrong(
                kind::UNREADABLE,
                &format!("more than {} KiB", MAX_OUTPUT_BYTES >> 10),
            );
        }
        if *ending != Ending::ByItself || *cpu > limit || status.signal() == Some(libc::SIGXCPU) {
            let detail = format!("{cpu:.2?} of CPU time in {wall:.2?}, with a limit of {limit:?}");
            return Ruling::new(Verdict::TimeLimit, kind::TOO_SLOW, &detail);
        }
        if !status.success() {
            let last_words = error_tail.lines().rfind(|line| !line.trim().is_empty());
            let last_words =
                last_words.map(|line| format!("; {}", line.trim())).unwrap_or_default();
            let detail = status.to_string().replacen(':', "", 1) + &last_words;
            return Ruling::new(Verdict::Crashed, kind::CRASHED, &detail);
        }
        let Instance { puzzle, state, .. } = instance;
        let answer = match output.trim() {
            "" if puzzle.model.replay(state, &[]) != Replay::Solved => {
                Err(Garbled::Unreadable("it printed nothing".to_owned()))
            }
            "-1" if puzzle.model.parse_moves("-1").is_err() => Ok(None),
            output => puzzle.contest.read_solution(output).map(Some),
        };
        match answer {
            Ok(moves) => self.referee.rule(instance, moves),
            Err(Garbled::Unreadable(detail)) => Ruling::wrong(kind::UNREADABLE, &detail),
            Err(Garbled::NoSuchMove(detail)) => Ruling::wrong(kind::ILLEGAL, &detail),
        }
    }
}

impl Worker for Program<'_> {
    fn work(&self, task: &Task, outbox: &Outbox) -> Result<()> {
        if let Some((ruling, execution)) = self.try_on(task.instance)? {
            let Execution { cpu, wall, peak_memory_bytes: peak, .. } = execution;
            record(
                task,
                &ruling,
                Cost { cpu, wall, nodes: None, peak_memory_bytes: Some(peak) },
                outbox,
            );
        }
        Ok(())
    }
}

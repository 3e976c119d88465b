//! Judges one program: runs it on an input in the puzzle's contest format, and rules on how it
//! behaved and what it printed.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;

use super::launcher::Launchers;
use super::process::{Execution, Launch, ProcessLimits, Termination};
use super::referee::{Referee, Ruling, RulingKind};
use super::workspace::FileIo;
use super::{command, printed};
use crate::dataset::judge_inputs::JudgeInput;
use crate::records::results::Verdict;

/// The most that a program may print for an input of one case.
const OUTPUT_BYTES: usize = 64 << 10;
/// The extra output allowed for each further case. The longest right answer has under 300 bytes.
const BYTES_PER_CASE: usize = 512;

/// The limits and conventions that apply to all programs of a run.
#[derive(Clone, Copy)]
pub struct ProgramTerms<'a> {
    pub time_limit: Duration,
    pub memory_limit: Option<u64>,
    /// If this is `NAME`, programs read `NAME.in` and write `NAME.out`.
    pub files: Option<&'a str>,
    /// Replaces the contest format's limit of moves, for instances that have none of their own.
    pub limit: Option<u32>,
}

pub struct Program<'a> {
    pub name: &'a str,
    /// The command, and everything else that affects its verdicts. A run is resumed only if this is
    /// unchanged.
    pub identity: Vec<String>,
    pub referee: Referee<'a>,
    words: Vec<String>,
    files: Option<FileIo>,
    terms: ProgramTerms<'a>,
    launchers: Launchers,
}

impl<'a> Program<'a> {
    pub fn new(
        name: &'a str,
        words: &[String],
        terms: ProgramTerms<'a>,
        referee: Referee<'a>,
    ) -> Result<Self> {
        let mut words = words.to_vec();
        let mut identity = words.clone();
        identity.push(format!("#sha256={}", command::fingerprint(&words)?));
        if let Some(limit) = terms.limit {
            identity.push(format!("#limit={limit}"));
        }
        if let Some(bytes) = terms.memory_limit {
            identity.push(format!("#memory-limit={bytes}"));
        }
        let mut files = None;
        if let Some(name) = terms.files {
            identity.push(format!("#files={name}"));
            let linked;
            (words, linked) = command::relocated(&words)?;
            files = Some(FileIo { name: name.to_owned(), linked });
        }
        Ok(Self { name, identity, referee, words, files, terms, launchers: Launchers::default() })
    }

    /// Runs the program on one input, and rules on it. Returns `None` if the run was stopped
    /// meanwhile.
    pub fn run_on(&self, input: &JudgeInput) -> Result<Option<(Ruling, Execution)>> {
        let limits = ProcessLimits {
            cpu: self.terms.time_limit,
            memory_bytes: self.terms.memory_limit,
            output_bytes: OUTPUT_BYTES + BYTES_PER_CASE * (input.cases.len() - 1),
        };
        let words = self.words.clone();
        let files = self.files.clone();
        let launch = Launch { words, input: input.text.clone(), limits, files };
        let Some(execution) = self.launchers.execute(&launch, self.referee.stop)? else {
            return Ok(None);
        };
        let ruling = match rule_on_failure(&execution, limits) {
            Some(ruling) => ruling,
            None => self.rule(input, &execution.output)?,
        };
        // The stop may have cut the referee's own search short.
        if self.referee.stop.load(Relaxed) {
            return Ok(None);
        }
        Ok(Some((ruling, execution)))
    }

    fn rule(&self, input: &JudgeInput, output: &str) -> Result<Ruling> {
        let if_empty = match self.terms.files {
            Some(name) => &format!("{name}.out is missing or empty"),
            None => printed::NOTHING,
        };
        printed::rule_with(&self.referee, &input.cases, output, if_empty)
    }
}

/// Rejects a program that broke a limit or crashed, whatever its answer. Returns `None` if it ended
/// normally.
fn rule_on_failure(execution: &Execution, limits: ProcessLimits) -> Option<Ruling> {
    let &Execution { termination, cpu, wall, peak_memory_bytes: peak, .. } = execution;
    let status = ExitStatus::from_raw(execution.status);
    let limit = limits.cpu;
    if let Some(most) = limits
        .memory_bytes
        .filter(|&most| peak > most || termination == Termination::MemoryExceeded)
    {
        let detail = format!("{}, with a limit of {}", ByteSize(peak.max(most)), ByteSize(most));
        return Some(Ruling::new(Verdict::OverMemory, RulingKind::TooMuchMemory, &detail));
    }
    if termination == Termination::OutputExceeded {
        let detail = format!("more than {} KiB", limits.output_bytes >> 10);
        return Some(Ruling::wrong(RulingKind::Unreadable, &detail));
    }
    if termination != Termination::Exited || cpu > limit || status.signal() == Some(libc::SIGXCPU) {
        let detail = format!("{cpu:.2?} of CPU time in {wall:.2?}, with a limit of {limit:?}");
        return Some(Ruling::new(Verdict::TimeLimit, RulingKind::TooSlow, &detail));
    }
    let last_error = execution.error_tail.lines().rfind(|line| !line.trim().is_empty());
    let last_error = last_error.map(|line| format!("; {}", line.trim())).unwrap_or_default();
    let detail = status.to_string().replacen(':', "", 1) + &last_error;
    (!status.success()).then(|| Ruling::new(Verdict::Crashed, RulingKind::Crashed, &detail))
}

//! Small helper processes that start the judged program, one for each thread.
//!
//! The kernel counts a parent's memory into its child's peak, so the judge, with its dataset and
//! tables, must not be the parent. A launcher also adopts what the program leaves behind, and
//! kills the program when the judge is gone, even by SIGKILL. Both sides speak JSON Lines.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::process::{self, Execution, Launch};
use crate::invocation;

/// A launcher is this program with this one argument, which no help mentions.
const ARGUMENT: &str = "--as-launcher";
const STOP_CHECK_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

type Reply = Result<Execution, String>;

pub fn is_this_process() -> bool {
    invocation::words().get(1).is_some_and(|word| word == ARGUMENT)
}

/// The launcher's side: executes requests until its input is closed.
pub fn serve() -> Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    for request in io::stdin().lines() {
        let reply: Reply = process::execute(&serde_json::from_str(&request?)?, io::stdin().as_fd())
            .map_err(|error| format!("{error:#}"));
        // A judge that has gone away closes the input too.
        let _ = writeln!(io::stdout(), "{}", serde_json::to_string(&reply)?);
    }
    Ok(())
}

struct Launcher {
    child: Child,
    replies: Option<BufReader<ChildStdout>>,
}

impl Launcher {
    fn start() -> Result<Self> {
        let mut command = invocation::restart()?;
        // In a group of its own, Ctrl-C does not end it before it has cleaned up.
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut child = command.spawn()?;
        Ok(Self { replies: child.stdout.take().map(BufReader::new), child })
    }

    fn ask(&mut self, request: &str, stop: &AtomicBool) -> Result<Option<Reply>> {
        let (requests, replies) =
            self.child.stdin.as_mut().zip(self.replies.as_mut()).expect("pipes");
        requests.write_all(request.as_bytes())?;
        let mut watched = [PollFd::new(replies.get_ref(), PollFlags::IN)];
        while retry_on_intr(|| poll(&mut watched, Some(&STOP_CHECK_INTERVAL)))? == 0 {
            if stop.load(Relaxed) {
                return Ok(None);
            }
        }
        let reply = replies.lines().next().context("it was killed")??;
        Ok(Some(serde_json::from_str(&reply)?))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Waiting closes its input, which tells it to end.
        self.replies = None;
        let _ = self.child.wait();
    }
}

/// The judge's side.
#[derive(Default)]
pub struct Launchers {
    idle: Mutex<Vec<Launcher>>,
}

impl Launchers {
    /// `None` if `stop` was set meanwhile.
    pub fn execute(&self, launch: &Launch, stop: &AtomicBool) -> Result<Option<Execution>> {
        let idle = || self.idle.lock().expect("no panic under this lock");
        let request = serde_json::to_string(launch)? + "\n";
        let launcher = idle().pop();
        let mut launcher =
            launcher.map_or_else(Launcher::start, Ok).context("cannot start a helper process")?;
        let reply = launcher.ask(&request, stop);
        // A signal that stops the run may have hit the program too, which is then not to blame.
        if stop.load(Relaxed) {
            return Ok(None);
        }
        let reply = reply.context("lost the process that starts the program")?.transpose();
        idle().push(launcher);
        reply.map_err(Error::msg)
    }
}

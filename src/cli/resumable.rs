//! Running `generate` or `label` with a checkpoint that is kept on disk as the work goes.

use std::sync::mpsc::{self, RecvTimeoutError};

use anyhow::Result;

use super::Status;
use crate::dataset::checkpoint::Checkpoint;
use crate::run::FLUSH_INTERVAL;
use crate::terminal::note;

enum Event {
    Signal,
    Done,
}

/// Ends the program on Ctrl-C or SIGTERM. The caller discards the checkpoint after a success.
pub fn run<T>(checkpoint: &Checkpoint, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (events, received) = mpsc::channel();
    let signals = events.clone();
    ctrlc::set_handler(move || drop(signals.send(Event::Signal)))?;
    let keep = move || {
        loop {
            match received.recv_timeout(FLUSH_INTERVAL) {
                // A failure reaches the work with its next step.
                Err(RecvTimeoutError::Timeout) => drop(checkpoint.flush()),
                Ok(Event::Signal) => stop(checkpoint),
                _ => return,
            }
        }
    };
    let result = std::thread::scope(|scope| {
        scope.spawn(keep);
        let _done = Done(events);
        work()
    });
    if let Err(error) = &result {
        // Only a fault of the disk can be gone the next time.
        let may_pass = error.chain().any(|cause| cause.is::<std::io::Error>());
        let _ = checkpoint.flush();
        if !may_pass || checkpoint.is_empty() {
            checkpoint.discard();
        }
    }
    result
}

/// Tells the keeping thread to end, after a panic too.
struct Done(mpsc::Sender<Event>);

impl Drop for Done {
    fn drop(&mut self) {
        let _ = self.0.send(Event::Done);
    }
}

fn stop(checkpoint: &Checkpoint) -> ! {
    let _ = checkpoint.flush();
    if checkpoint.is_empty() {
        checkpoint.discard();
    } else {
        note("Stopped. The same command continues from here.");
    }
    std::process::exit(Status::Interrupted as i32)
}

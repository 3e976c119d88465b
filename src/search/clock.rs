//! Measures the calling thread's CPU time, and counts how often the thread has waited for a table.
//! A search that waited must be timed again, since its time includes setting up the table.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// The thread's CPU time, with what [`in_turn`] has added to it.
pub fn thread_cpu_time() -> Duration {
    let now = clock_gettime(ClockId::ThreadCPUTime);
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32) + CHARGED.get()
}

/// Runs `work` while no other thread runs any, and counts all of its wall time as this thread's CPU time.
/// A heuristic that computes on other threads or on a graphics card would otherwise seem to take no time,
/// and one that waits for an interpreter's lock too much.
pub fn in_turn<T>(work: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let arrived = Instant::now();
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let cpu = thread_cpu_time();
    let started = Instant::now();
    let result = work();
    let wall = started.elapsed();
    drop(turn);
    CHARGED.set(CHARGED.get() + wall.saturating_sub(thread_cpu_time() - cpu));
    QUEUED.set(QUEUED.get() + (started - arrived));
    result
}

/// How long this thread has waited [for its turn](in_turn).
#[inline]
pub fn time_queued() -> Duration {
    QUEUED.get()
}

thread_local! {
    static CHARGED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static QUEUED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static WAITS: Cell<u64> = const { Cell::new(0) };
}

/// Records that this thread has set up a table, or waited for one.
pub fn note_wait() {
    WAITS.set(WAITS.get() + 1);
}

/// Returns how often this thread has called [`note_wait`].
#[inline]
pub fn waits() -> u64 {
    WAITS.get()
}

//! Handles Ctrl-C, SIGTERM and SIGHUP, so that a command can leave its files in a state from which
//! it can continue.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use libc::{SIGHUP, SIGINT, SIGTERM, c_int};
use rustix::time::{ClockId, clock_gettime};

use super::status::Status;
use crate::dataset::checkpoint::Checkpoint;
use crate::progress::note;

/// Signals within this time count as one, because `timeout` sends its signal both to the process
/// and to the process group.
const DUPLICATE_MILLISECONDS: u64 = 200;

static STOP: AtomicBool = AtomicBool::new(false);
/// When the first signal arrived, in milliseconds of the monotonic clock.
static FIRST_SIGNAL: AtomicU64 = AtomicU64::new(u64::MAX);
/// Each signal that is being handled, with the action that it had before.
static REPLACED: Mutex<Vec<(c_int, libc::sigaction)>> = Mutex::new(Vec::new());

fn replaced() -> MutexGuard<'static, Vec<(c_int, libc::sigaction)>> {
    REPLACED.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn on_signal(_: c_int) {
    let now = clock_gettime(ClockId::Monotonic);
    let now = now.tv_sec as u64 * 1000 + now.tv_nsec as u64 / 1_000_000;
    if now.saturating_sub(FIRST_SIGNAL.fetch_min(now, Relaxed)) > DUPLICATE_MILLISECONDS {
        // SAFETY: unlike `exit`, this may be called in a signal handler.
        unsafe { libc::_exit(Status::Interrupted as i32) };
    }
    STOP.store(true, Relaxed);
}

/// Returns the flag that asks the work to stop. The first call installs the handlers: from then on,
/// one signal only sets the flag, and a second ends the program at once.
pub fn stop_flag() -> &'static AtomicBool {
    let mut replaced = replaced();
    if replaced.is_empty() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            // SAFETY: `sigaction` is plain data, and the handler only reads the clock, uses atomics and
            // calls `_exit`.
            unsafe {
                let mut before: libc::sigaction = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut before);
                let is_under_nohup = signal == SIGHUP && before.sa_sigaction == libc::SIG_IGN;
                if !is_under_nohup {
                    let mut action: libc::sigaction = std::mem::zeroed();
                    action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
                    action.sa_flags = libc::SA_RESTART;
                    libc::sigaction(signal, &action, std::ptr::null_mut());
                    replaced.push((signal, before));
                }
            }
        }
    }
    &STOP
}

/// Puts the earlier handlers back and forgets any signal, so that an interpreter can go on, and run
/// another command.
pub fn restore() {
    for (signal, before) in replaced().drain(..) {
        // SAFETY: this is the action that the signal had before.
        unsafe { libc::sigaction(signal, &before, std::ptr::null_mut()) };
    }
    STOP.store(false, Relaxed);
    FIRST_SIGNAL.store(u64::MAX, Relaxed);
}

/// Ends the program if a signal has arrived. A job calls this once its checkpoint is on disk, so
/// that the user need not wait for a search that may take hours.
pub fn exit_if_stopped(checkpoint: &Checkpoint) {
    if stop_flag().load(Relaxed) {
        if !checkpoint.discard_if_empty() {
            note("Stopped. The same command continues from here.");
        }
        std::process::exit(Status::Interrupted as i32);
    }
}

//! Runs calls into the library on a thread pool, with Python's global interpreter lock released so
//! that other Python threads keep running. Long calls also respond to Ctrl-C.

use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use prunelab::{Arrays, Error};
use pyo3::exceptions::{PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// A thread pool and the process that started it. A forked child, such as a data loader's worker,
/// inherits the pool without its threads, and so must start a new one.
struct ProcessPool {
    process_id: u32,
    pool: Arc<ThreadPool>,
}

static POOL: Mutex<Option<ProcessPool>> = Mutex::new(None);
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Collects the library's warnings, which [`run_interruptible`] passes to Python when a call ends.
pub struct WarningCollector;

impl prunelab::Observer for WarningCollector {
    fn warn(&self, message: &str) {
        let mut warnings = lock(&WARNINGS);
        if !warnings.iter().any(|known| known == message) {
            warnings.push(message.to_owned());
        }
    }
}

/// Converts an error of the library to a `ValueError`.
pub fn bad_input(cause: Error) -> PyErr {
    PyValueError::new_err(format!("{cause:#}"))
}

/// Returns this process's thread pool, and starts it if there is none.
fn pool() -> PyResult<Arc<ThreadPool>> {
    let mut cached = lock(&POOL);
    let process_id = std::process::id();
    if let Some(cached) = cached.as_ref()
        && cached.process_id == process_id
    {
        return Ok(Arc::clone(&cached.pool));
    }
    // Without a handler, rayon aborts the process on a panic. With one, the caller gets no result
    // and raises an exception.
    let pool = ThreadPoolBuilder::new().panic_handler(drop).build();
    let pool = Arc::new(pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?);
    let inherited = cached.replace(ProcessPool { process_id, pool: Arc::clone(&pool) });
    // Dropping the parent's pool could wait forever on locks that its threads held at the fork.
    std::mem::forget(inherited);
    Ok(pool)
}

/// Runs work that involves no search. It ends too soon to need a check for Ctrl-C.
pub fn run_short<T: Send>(
    py: Python,
    rows: usize,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    // The library handles a few rows on the calling thread, because waking another thread would
    // take longer than the work.
    let pool = if rows > Arrays::ROWS_OF_ONE_THREAD { Some(pool()?) } else { None };
    py.detach(|| match pool {
        Some(pool) => pool.install(work),
        None => work(),
    })
    .map_err(bad_input)
}

/// Runs work that may take long on the pool, while this thread checks for signals. On Ctrl-C it
/// asks the work to stop, and raises `KeyboardInterrupt` without waiting for it.
pub fn run_interruptible<T: Send + 'static>(
    py: Python,
    arrays: Arrays<'static>,
    work: impl FnOnce(Arrays) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let (sender, receiver) = mpsc::channel();
    let worker_stop = Arc::clone(&stop);
    pool()?.spawn(move || drop(sender.send(work(arrays.cancel_on(&worker_stop)))));
    // `detach` can only borrow values that are `Sync`, which a bare receiver is not.
    let receiver = Mutex::new(receiver);
    let result = loop {
        match py.detach(|| lock(&receiver).recv_timeout(SIGNAL_CHECK_INTERVAL)) {
            Ok(result) => break result,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("prunelab has panicked"));
            }
            Err(RecvTimeoutError::Timeout) => {
                if let Err(interrupt) = py.check_signals() {
                    stop.store(true, Relaxed);
                    // Building a table cannot be stopped. Abandon this pool, so that later calls
                    // do not queue behind such a build.
                    lock(&POOL).take();
                    return Err(interrupt);
                }
            }
        }
    };
    let warnings = std::mem::take(&mut *lock(&WARNINGS));
    for message in warnings {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)?;
    }
    result.map_err(bad_input)
}

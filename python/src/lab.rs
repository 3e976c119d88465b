//! The native part of `prunelab.Lab`: it registers Python functions as rules, and runs commands with them.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn};
use prunelab::{About, Guarantee, Lab, Rows, Setting};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use crate::arguments::{Object, PuzzleName, fail};
use crate::threads::{WarningCollector, bad_input, lock};

/// Commands share the process's signal handlers and terminal, so only one may run at a time.
static RUNNING: Mutex<()> = Mutex::new(());
/// The first exception that a heuristic has raised in the current command.
static RAISED: Mutex<Option<PyErr>> = Mutex::new(None);

/// A setting that is passed to the function as a keyword argument.
struct Keyword {
    name: &'static str,
    setting: Setting,
    is_whole: bool,
}

struct Heuristic {
    puzzle: PuzzleName,
    name: &'static str,
    about: About,
    function: Py<PyAny>,
    keywords: Vec<Keyword>,
}

impl Keyword {
    fn new(name: &Object, default: &Object) -> PyResult<Self> {
        let name = name.extract::<String>()?.leak();
        let help = "It is passed to the function.";
        let (setting, is_whole) = match (default.extract::<u32>(), default.extract::<f64>()) {
            (Ok(whole), _) => (Setting::whole(name, help, whole), true),
            (_, Ok(number)) => (Setting::number(name, help, number), false),
            _ => {
                return fail(format!(
                    "the setting `{name}` needs a number as its default, not {default:?}"
                ));
            }
        };
        Ok(Self { name, setting, is_whole })
    }
}

/// Gives this thread a Python thread state that lasts. Otherwise each call would make a new one, which is
/// slow and loses the function's thread-local variables.
fn keep_thread_state() {
    thread_local!(static IS_KEPT: Cell<bool> = const { Cell::new(false) });
    if !IS_KEPT.replace(true) {
        // SAFETY: the interpreter is running, and this thread is not attached to it. The first call attaches
        // it, and the second detaches it again without freeing its state.
        unsafe {
            pyo3::ffi::PyGILState_Ensure();
            pyo3::ffi::PyEval_SaveThread();
        }
    }
}

impl Heuristic {
    fn call(&self, py: Python, rows: &Rows, bounds: &mut [f32]) -> PyResult<()> {
        static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let count = bounds.len();
        let states = PyArray1::from_slice(py, rows.cells).reshape([count, rows.width])?;
        let keywords = PyDict::new(py);
        for &Keyword { name, ref setting, is_whole } in &self.keywords {
            match rows.setting(setting) {
                value if is_whole => keywords.set_item(name, value as u64)?,
                value => keywords.set_item(name, value)?,
            }
        }
        let result = self.function.bind(py).call((states,), Some(&keywords))?;
        if result.is_none() {
            return fail(format!("`{}` returned None, not a number for each row", self.name));
        }
        let as_array = AS_ARRAY.import(py, "numpy", "ascontiguousarray")?;
        let values =
            as_array.call1((result, numpy::dtype::<f32>(py)))?.cast_into::<PyArrayDyn<f32>>()?;
        if values.shape() != [count] && values.shape() != [count, 1] {
            let shape = values.getattr("shape")?;
            return fail(format!(
                "`{}` was given {count} rows, but returned the shape {shape}",
                self.name
            ));
        }
        bounds.copy_from_slice(values.try_readonly()?.as_slice()?);
        Ok(())
    }

    fn register(self: Arc<Self>, lab: Lab) -> Lab {
        let PuzzleName { moves, target, .. } = self.puzzle.clone();
        let puzzle = self.puzzle.with_metric();
        lab.row_rule(
            &puzzle,
            moves.as_deref(),
            target.as_deref(),
            self.about,
            move |rows, bounds| {
                keep_thread_state();
                Python::attach(|py| self.call(py, rows, bounds)).map_err(|exception| {
                    let text = exception.to_string();
                    lock(&RAISED).get_or_insert(exception);
                    text.into()
                })
            },
        )
    }
}

/// A list of heuristics, which never changes. Its commands share their tables.
#[pyclass(frozen, module = "prunelab._native")]
pub struct Heuristics {
    list: Vec<Arc<Heuristic>>,
    lab: &'static Lab,
}

#[pymethods]
impl Heuristics {
    #[new]
    fn new() -> Self {
        Self { list: Vec::new(), lab: Box::leak(Box::new(Lab::standard())) }
    }

    /// Returns the list with one more heuristic, in place of any with the same name and puzzle.
    #[pyo3(signature = (function, *, puzzle, metric, moves, target, name, help, admissible, settings, script))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn added(
        &self,
        function: Py<PyAny>,
        puzzle: PathBuf,
        metric: Option<String>,
        moves: Option<Object>,
        target: Option<PathBuf>,
        name: String,
        help: String,
        admissible: bool,
        settings: Bound<PyDict>,
        script: (String, String),
    ) -> PyResult<Self> {
        let keywords = settings.iter().map(|(name, default)| Keyword::new(&name, &default));
        let keywords = keywords.collect::<PyResult<Vec<_>>>()?;
        let (guarantee, reason) = match admissible {
            true => (Guarantee::SameAnswer, "Its author declares that it never overestimates."),
            false => (Guarantee::AnyLength, "It may overestimate, so solutions may be too long."),
        };
        let name = name.leak();
        let settings = Vec::from_iter(keywords.iter().map(|keyword| keyword.setting)).leak();
        let about = About::new(name, help.leak(), reason).guarantee(guarantee).settings(settings);
        let puzzle = PuzzleName::new(&puzzle, metric, moves, target)?;

        let mut list = self.list.clone();
        list.retain(|other| other.name != name || other.puzzle != puzzle);
        list.push(Arc::new(Heuristic { puzzle, name, about, function, keywords }));
        let (command, checksum) = script;
        let lab = Lab::standard().script(&command, &checksum);
        let lab = list.iter().cloned().fold(lab, |lab, heuristic| heuristic.register(lab));
        lab.check().map_err(bad_input)?;
        Ok(Self { list, lab: Box::leak(Box::new(lab)) })
    }

    /// Runs a command. Returns its exit status, the message if that is 2, and the exception that a
    /// heuristic has raised, if any.
    fn run(
        &self,
        py: Python,
        restart: Vec<OsString>,
        arguments: Vec<OsString>,
    ) -> PyResult<(u8, String, Option<PyErr>)> {
        let Ok(_running) = RUNNING.try_lock() else {
            return Err(PyRuntimeError::new_err("another command of prunelab is running"));
        };
        let result = py.detach(|| self.lab.run_within(restart, arguments));
        prunelab::observe(WarningCollector);
        let raised = lock(&RAISED).take();
        Ok(match result {
            Ok(status) => (status, String::new(), raised),
            Err(error) => (2, error.to_string(), raised),
        })
    }
}

//! The extension module `prunelab._native`, which offers [`prunelab::Arrays`] and [`prunelab::Lab`] to
//! Python.
//!
//! It only converts arguments and results: all puzzle logic is in the main crate. The doc comments
//! of the exported items become their Python docstrings.

mod arguments;
mod lab;
mod threads;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyArray3, PyUntypedArray};
use prunelab::{Arrays, Attempt, Error, Lab};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use arguments::{Object, PuzzleName, Texts, fail, holds_integers, integer, per_row, texts};
use threads::{bad_input, run_interruptible, run_short};

static LAB: LazyLock<Lab> = LazyLock::new(Lab::standard);

/// The positional arguments of [`puzzle`], as a tuple for `pickle`.
type PickledArguments = (String, Option<String>, String, Option<String>, Option<String>);
type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

/// Wraps cells that are stored row by row as a two-dimensional NumPy array, without copying them.
fn matrix<T: Element>(py: Python, cells: Vec<T>, columns: usize) -> PyResult<Matrix<T>> {
    let rows = cells.len() / columns;
    cells.into_pyarray(py).reshape([rows, columns])
}

/// Returns the only item if the caller passed a single value, and otherwise a list.
fn one_or_list<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: Vec<T>,
    is_single: bool,
) -> PyResult<Object<'py>> {
    let list = PyList::new(py, items)?;
    if is_single { list.get_item(0) } else { Ok(list.into_any()) }
}

/// Converts a score to the dictionary that the Python class `Score` describes.
fn score_dict(py: Python, score: prunelab::Score) -> PyResult<Bound<PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("extracted", score.extracted)?;
    dict.set_item("legal", score.legal)?;
    dict.set_item("solving", score.solving)?;
    dict.set_item("within_limit", score.within_limit)?;
    dict.set_item("optimal", score.optimal)?;
    dict.set_item("length", score.length)?;
    dict.set_item("reward", score.reward)?;
    Ok(dict)
}

/// A puzzle in one metric. States are arrays of `uint8`, with one row for each position.
#[pyclass(frozen, module = "prunelab")]
struct Puzzle {
    arrays: Arrays<'static>,
    // The arguments that `puzzle` was called with, kept for `pickle` and `repr`.
    chosen: PuzzleName,
    memory: String,
}

impl Puzzle {
    /// Reads positions that are given as text or as an array of states, and returns them as text.
    fn state_texts(&self, given: &Object) -> PyResult<Texts> {
        match given.cast::<PyUntypedArray>() {
            Ok(array) if holds_integers(array) => {
                Ok(Texts { items: self.text(given)?, is_single: false })
            }
            _ => texts(given),
        }
    }

    /// Reads an array of states, and runs work that involves no search on its cells.
    fn run_on_states<T: Send>(
        &self,
        states: &Object,
        work: impl FnOnce(&Arrays<'static>, &[u8]) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let array = arguments::states(states, self.width())?;
        let cells = array.as_slice()?;
        run_short(states.py(), cells.len() / self.width(), || work(&self.arrays, cells))
    }
}

#[pymethods]
impl Puzzle {
    #[getter]
    fn name(&self) -> &str {
        self.arrays.name()
    }

    /// The definition, moves and target, as a dataset's `puzzle_variant` column holds them. It is
    /// empty for a puzzle that its name and metric describe fully.
    #[getter]
    fn variant(&self) -> String {
        self.arrays.variant()
    }

    /// The names of the moves. Other methods identify a move by its index in this list.
    #[getter]
    fn moves(&self) -> Vec<&str> {
        self.arrays.moves()
    }

    /// How many numbers make up one position.
    #[getter]
    fn width(&self) -> usize {
        self.arrays.width()
    }

    /// How many values a number of a position can take, counting from 0.
    #[getter]
    fn values(&self) -> usize {
        self.arrays.values()
    }

    /// The solved position, as an array with one row.
    #[getter]
    fn solved<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, u8>> {
        matrix(py, self.arrays.solved(), self.width())
    }

    /// Converts positions from the text of a dataset's `state` column to an array.
    fn parse<'py>(&self, texts: &Object<'py>) -> PyResult<Matrix<'py, u8>> {
        let py = texts.py();
        let texts = arguments::texts(texts)?.items;
        matrix(py, run_short(py, texts.len(), || self.arrays.parse(&texts))?, self.width())
    }

    /// Converts positions from an array to the text of a dataset's `state` column.
    fn text(&self, states: &Object) -> PyResult<Vec<String>> {
        self.run_on_states(states, Arrays::text)
    }

    /// Plays one move in each position, and returns the new positions. A move is an index into
    /// `Puzzle.moves`. A single number plays the same move in every position.
    fn step<'py>(&self, states: &Object<'py>, moves: &Object<'py>) -> PyResult<Matrix<'py, u8>> {
        let states = arguments::states(states, self.width())?;
        let moves = arguments::moves(moves, states.len() / self.width())?;
        let moves = moves.as_slice()?;
        let after =
            self.run_on_states(states.as_any(), |arrays, states| arrays.step(states, moves))?;
        matrix(states.py(), after, self.width())
    }

    /// Returns a mask of the legal moves, with a row for each position and a column for each move.
    fn legal<'py>(&self, states: &Object<'py>) -> PyResult<Matrix<'py, bool>> {
        matrix(states.py(), self.run_on_states(states, Arrays::legal)?, self.moves().len())
    }

    /// Returns the position after every move, as an array of (position, move, width), and the mask of the
    /// legal moves. An illegal move leaves the position as it is.
    fn children<'py>(
        &self,
        states: &Object<'py>,
    ) -> PyResult<(Bound<'py, PyArray3<u8>>, Matrix<'py, bool>)> {
        let states = arguments::states(states, self.width())?;
        let shape = [states.len() / self.width(), self.moves().len(), self.width()];
        let children = self.run_on_states(states.as_any(), Arrays::children)?;
        Ok((children.into_pyarray(states.py()).reshape(shape)?, self.legal(states.as_any())?))
    }

    /// Returns a position for each depth: the end of a random walk of that many moves from the solved
    /// position. Nothing is proven, so it may have a shorter solution.
    #[pyo3(signature = (depths, seed=1))]
    fn scramble<'py>(&self, depths: &Object<'py>, seed: i128) -> PyResult<Matrix<'py, u8>> {
        let py = depths.py();
        let depths = arguments::depths(depths)?;
        let seed = integer("seed", seed)?;
        let states =
            run_interruptible(py, self.arrays, move |arrays| arrays.scramble(&depths, seed))?;
        matrix(py, states, self.width())
    }

    /// Returns a `uint64` for each position, for sets and dictionaries. It is exact for the 8-puzzle and the
    /// 15-puzzle, and a 64-bit hash for a puzzle whose rows are larger.
    fn keys<'py>(&self, states: &Object<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        Ok(self.run_on_states(states, Arrays::keys)?.into_pyarray(states.py()))
    }

    /// Returns the lower bound that a built-in rule, such as "manhattan", gives each position. For a set
    /// such as "patterns+reflection", it is the highest of them.
    fn bound<'py>(
        &self,
        states: &Object<'py>,
        rules: String,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let py = states.py();
        let states = arguments::states(states, self.width())?.to_vec()?;
        let bounds =
            run_interruptible(py, self.arrays, move |arrays| arrays.bound(&states, &rules))?;
        Ok(Vec::from_iter(bounds.into_iter().map(|bound| bound as i32)).into_pyarray(py))
    }

    /// Returns a shortest solution for each position, as the names of its moves with spaces between them. It
    /// is `None` if there is none within the limit.
    #[pyo3(signature = (states, limit=None))]
    fn solve(&self, states: &Object, limit: Option<i128>) -> PyResult<Vec<Option<String>>> {
        let py = states.py();
        let states = arguments::states(states, self.width())?.to_vec()?;
        let limit = limit.map(|limit| integer("limit", limit)).transpose()?;
        run_interruptible(py, self.arrays, move |arrays| arrays.solve(&states, limit))
    }

    /// Returns for each position whether it is solved.
    fn is_solved<'py>(&self, states: &Object<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        Ok(self.run_on_states(states, Arrays::is_solved)?.into_pyarray(states.py()))
    }

    /// Returns the one-hot encoding of each position: a row of `width * values` zeros and ones.
    fn one_hot<'py>(&self, states: &Object<'py>) -> PyResult<Matrix<'py, u8>> {
        matrix(
            states.py(),
            self.run_on_states(states, Arrays::one_hot)?,
            self.width() * self.values(),
        )
    }

    /// Returns the canonical form of each position. Symmetric positions have the same one.
    fn canonical<'py>(&self, states: &Object<'py>) -> PyResult<Matrix<'py, u8>> {
        let py = states.py();
        let states = arguments::states(states, self.width())?.to_vec()?;
        let canonical =
            run_interruptible(py, self.arrays, move |arrays| arrays.canonical(&states))?;
        matrix(py, canonical, self.width())
    }

    /// Returns the proven length of each position's shortest solution, or -1 if there is none
    /// within the limit.
    #[pyo3(signature = (states, limit=None))]
    fn distance<'py>(
        &self,
        states: &Object<'py>,
        limit: Option<i128>,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let py = states.py();
        let states = arguments::states(states, self.width())?.to_vec()?;
        let limit = limit.map(|limit| integer("limit", limit)).transpose()?;
        let distances =
            run_interruptible(py, self.arrays, move |arrays| arrays.distance(&states, limit))?;
        Ok(distances.into_pyarray(py))
    }

    /// Returns the positions that `prunelab generate` would write. `options` are the flags that
    /// the command takes for this puzzle, as in `uniform=True`.
    #[pyo3(signature = (depth=None, count=1, seed=1, **options))]
    fn generate<'py>(
        &self,
        py: Python<'py>,
        depth: Option<Object>,
        count: i128,
        seed: i128,
        options: Option<Bound<PyDict>>,
    ) -> PyResult<Matrix<'py, u8>> {
        let count = integer("count", count)?;
        let seed = integer("seed", seed)?;
        let depth = depth.map(|depth| depth.to_string());
        let mut flags = Vec::new();
        for (name, value) in options.iter().flatten().filter(|(_, value)| !value.is_none()) {
            let Ok(value) = value.extract() else {
                return fail(format!("`{name}` cannot be {value:?}"));
            };
            flags.push((name.to_string(), value));
        }
        let generate = move |arrays: Arrays| arrays.generate(depth.as_deref(), count, seed, &flags);
        matrix(py, run_interruptible(py, self.arrays, generate)?, self.width())
    }

    /// Returns the prompt that asks a language model to solve a position, as `export --prompts`
    /// writes it. Each argument may be a list.
    #[pyo3(signature = (state_text, limit=None))]
    fn prompt<'py>(
        &self,
        state_text: &Object<'py>,
        limit: Option<Object>,
    ) -> PyResult<Object<'py>> {
        let py = state_text.py();
        let Texts { items: states, is_single } = self.state_texts(state_text)?;
        let limits = per_row("limit", limit.as_ref(), states.len())?;
        let prompts =
            run_interruptible(py, self.arrays, move |arrays| arrays.prompts(&states, &limits))?;
        one_or_list(py, prompts, is_single)
    }

    /// Finds the answer in a model's full response and scores it, like a row of `answers.csv`.
    /// Every argument but `extract` may be a list. A given `depth` is trusted without a search.
    #[pyo3(signature = (state_text, response, limit=None, depth=None, extract="auto"))]
    fn score<'py>(
        &self,
        state_text: &Object<'py>,
        response: &Object,
        limit: Option<Object>,
        depth: Option<Object>,
        extract: &str,
    ) -> PyResult<Object<'py>> {
        let py = state_text.py();
        let Texts { items: states, is_single } = self.state_texts(state_text)?;
        let responses = texts(response)?.items;
        if states.len() != responses.len() {
            return fail(format!(
                "there are {} states, but {} responses",
                states.len(),
                responses.len()
            ));
        }
        let limits = per_row("limit", limit.as_ref(), states.len())?;
        let depths = per_row("depth", depth.as_ref(), states.len())?;
        let arrays = self.arrays.extract(extract).map_err(bad_input)?;
        let scores = run_interruptible(py, arrays, move |arrays| {
            let mut attempts = Vec::with_capacity(states.len());
            for (row, state) in states.iter().enumerate() {
                let mut attempt = Attempt::new(state, &responses[row]);
                attempt.limit = limits[row];
                attempt.depth = depths[row];
                attempts.push(attempt);
            }
            arrays.score_attempts(&attempts)
        })?;
        let dicts = scores.into_iter().map(|score| score_dict(py, score));
        one_or_list(py, dicts.collect::<PyResult<_>>()?, is_single)
    }

    /// Supports `pickle`, so that a puzzle can be sent to worker processes.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Object<'py>, PickledArguments, String)> {
        let PuzzleName { name, metric, moves, target } = self.chosen.clone();
        let arguments = (name, metric, self.memory.clone(), moves, target);
        Ok((py.import("prunelab")?.getattr("puzzle")?, arguments, self.variant()))
    }

    /// Checks that the files of an unpickled puzzle still say what they said when it was pickled.
    fn __setstate__(&self, variant: &str) -> PyResult<()> {
        if variant != self.variant() {
            return fail(format!("the definition or target of {} has changed", self.chosen.name));
        }
        Ok(())
    }

    fn __repr__(&self) -> String {
        let PuzzleName { name, metric, moves, target } = &self.chosen;
        let mut text = format!("prunelab.puzzle({name:?}");
        let options = [("metric", metric), ("moves", moves), ("target", target)];
        for (keyword, value) in options {
            text.extend(value.iter().map(|value| format!(", {keyword}={value:?}")));
        }
        text + ")"
    }
}

/// Returns a puzzle. `name` is a name such as "cube", "mayan", "tiles15", "tiles3x4" or "pyraminx",
/// or the path of a definition. The cube and definitions take the metric "qtm" or "htm". `memory` is
/// the budget for the puzzle's lookup tables. `moves` and `target` are as on the command line, and
/// `moves` may also be a list.
#[pyfunction]
#[pyo3(signature = (name, metric=None, memory="64M", moves=None, target=None))]
fn puzzle(
    name: PathBuf,
    metric: Option<String>,
    memory: &str,
    moves: Option<Object>,
    target: Option<PathBuf>,
) -> PyResult<Puzzle> {
    let chosen = PuzzleName::new(&name, metric, moves, target)?;
    let arrays = LAB.variant_arrays(
        &chosen.with_metric(),
        chosen.moves.as_deref(),
        chosen.target.as_deref(),
    );
    let arrays = arrays.and_then(|arrays| arrays.memory(memory)).map_err(bad_input)?;
    Ok(Puzzle { arrays, chosen, memory: memory.to_owned() })
}

/// Returns the puzzle that the columns of a dataset in `folder` name. It cannot be pickled.
#[pyfunction]
fn puzzle_of_row(name: String, metric: &str, variant: &str, folder: PathBuf) -> PyResult<Puzzle> {
    let arrays = LAB.dataset_arrays([&name, metric, variant], &folder).map_err(bad_input)?;
    let chosen = PuzzleName { name, metric: Some(metric.to_owned()), moves: None, target: None };
    Ok(Puzzle { arrays, chosen, memory: "64M".to_owned() })
}

/// Runs the `prunelab` command, which takes over the process, and returns its exit status.
/// `restart` is a command that starts this program again, which `judge` needs.
#[pyfunction]
fn main(py: Python, restart: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| Lab::standard().main_within(restart, arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    prunelab::observe(threads::WarningCollector);
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Puzzle>()?;
    module.add_class::<lab::Heuristics>()?;
    module.add_function(wrap_pyfunction!(puzzle_of_row, module)?)?;
    module.add_function(wrap_pyfunction!(puzzle, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}

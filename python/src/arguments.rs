//! Converts Python arguments to Rust values. Each function accepts the forms that callers commonly
//! pass, such as lists and NumPy arrays, and raises a `ValueError` that says what is wrong.

use std::path::{Path, PathBuf};

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

pub type Object<'py> = Bound<'py, PyAny>;

/// Raises a `ValueError` with this message.
pub fn fail<T>(cause: impl ToString) -> PyResult<T> {
    Err(PyValueError::new_err(cause.to_string()))
}

/// Whether the array holds signed or unsigned integers.
pub fn holds_integers(array: &Bound<PyUntypedArray>) -> bool {
    matches!(array.dtype().kind(), b'i' | b'u')
}

/// Reads integers of any type and memory layout as a contiguous array of `T`. An array that has
/// this form already is borrowed, and anything else is copied.
fn integer_array<'py, T: Element>(
    name: &str,
    given: &Object<'py>,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    if let Ok(array) = given.cast::<PyArrayDyn<T>>()
        && array.is_c_contiguous()
        && array.is_aligned()
    {
        return Ok(array.try_readonly()?);
    }
    let py = given.py();
    let numpy = py.import("numpy")?;
    let array = numpy.call_method1("asarray", (given,))?.cast_into::<PyUntypedArray>()?;
    if !holds_integers(&array) && !array.is_empty() {
        return fail(format!("{name} must be whole numbers, not {}", array.dtype()));
    }
    // `astype` silently wraps a value that does not fit, so compare its result with the original.
    let converted = array.call_method1("astype", (T::get_dtype(py), "C"))?;
    let differs = numpy.call_method1("not_equal", (&converted, &array))?;
    let wrapped_indices = numpy.call_method1("flatnonzero", (differs,))?;
    if wrapped_indices.len()? > 0 {
        let index: usize = wrapped_indices.get_item(0)?.extract()?;
        let row = index / array.shape().iter().skip(1).product::<usize>();
        let value = array.call_method1("item", (index,))?;
        return fail(format!("row {row}: {value} is out of range"));
    }
    Ok(converted.cast_into::<PyArrayDyn<T>>()?.try_readonly()?)
}

/// Reads positions as an array of the shape `(n, width)`. An empty list holds no positions.
pub fn states<'py>(given: &Object<'py>, width: usize) -> PyResult<PyReadonlyArrayDyn<'py, u8>> {
    let states = integer_array("states", given)?;
    match *states.shape() {
        [0] => Ok(states),
        [_, columns] if columns == width => Ok(states),
        [columns] if columns == width => {
            fail("states must have a row for each position; for just one, give state[None]")
        }
        _ => fail(format!(
            "states must have the shape (n, {width}), not {}",
            states.getattr("shape")?
        )),
    }
}

/// Reads one move for each row. A single number is repeated for all rows.
pub fn moves<'py>(given: &Object<'py>, rows: usize) -> PyResult<PyReadonlyArrayDyn<'py, i64>> {
    let moves = integer_array::<i64>("moves", given)?;
    match moves.ndim() {
        0 => integer_array("moves", &moves.call_method1("repeat", (rows,))?),
        1 => Ok(moves),
        _ => fail(format!("moves must have the shape ({rows},), not {}", moves.getattr("shape")?)),
    }
}

/// Reads a list of depths. A single number is a list of one.
pub fn depths(given: &Object) -> PyResult<Vec<i64>> {
    let depths = integer_array::<i64>("depths", given)?;
    if depths.ndim() > 1 {
        return fail(format!("depths must have the shape (n,), not {}", depths.getattr("shape")?));
    }
    Ok(depths.to_vec()?)
}

/// An argument that may be one string or an iterable of strings.
pub struct Texts {
    pub items: Vec<String>,
    /// Whether the caller passed one string, and so expects one result instead of a list.
    pub is_single: bool,
}

/// Reads one string or an iterable of strings.
pub fn texts(given: &Object) -> PyResult<Texts> {
    // The conversions are lossy because a model's response may be cut off within a character.
    if let Ok(text) = given.cast::<PyString>() {
        return Ok(Texts { items: vec![text.to_string_lossy().into_owned()], is_single: true });
    }
    let Ok(iterator) = given.try_iter() else {
        return fail(format!("expected text, not {}", given.get_type().name()?));
    };
    let mut items = Vec::new();
    for (row, item) in iterator.enumerate() {
        let item = item?;
        let Ok(text) = item.cast::<PyString>() else {
            return fail(format!("row {row}: expected text, not {}", item.get_type().name()?));
        };
        items.push(text.to_string_lossy().into_owned());
    }
    Ok(Texts { items, is_single: false })
}

/// Reads an optional integer for each row, from an iterable or from one value for all rows.
pub fn per_row<T: TryFrom<i128> + Copy>(
    name: &str,
    given: Option<&Object>,
    rows: usize,
) -> PyResult<Vec<Option<T>>> {
    let Some(given) = given else { return Ok(vec![None; rows]) };
    let items = match given.try_iter() {
        Ok(items) if !given.is_instance_of::<PyString>() => items,
        _ => return Ok(vec![optional_integer(name, given)?; rows]),
    };
    let mut values = Vec::new();
    for item in items {
        values.push(optional_integer(name, &item?)?);
    }
    if values.len() != rows {
        return fail(format!("there are {rows} states, but `{name}` has {} values", values.len()));
    }
    Ok(values)
}

/// Reads an integer or `None`. A data frame stores integers with missing values as floats, so a
/// whole float counts as an integer, and NaN as `None`.
fn optional_integer<T: TryFrom<i128>>(name: &str, given: &Object) -> PyResult<Option<T>> {
    if given.is_none() {
        return Ok(None);
    }
    if let Ok(whole) = given.extract::<i128>() {
        return integer(name, whole).map(Some);
    }
    match given.extract::<f64>() {
        Ok(real) if real.is_nan() => Ok(None),
        Ok(real) if real.fract() == 0.0 => integer(name, real as i128).map(Some),
        _ => fail(format!("`{name}` cannot be {given:?}")),
    }
}

/// Narrows an integer to `T`. Integers arrive as `i128` because the error that PyO3 raises for a
/// negative or oversized one does not name the argument.
pub fn integer<T: TryFrom<i128>>(name: &str, given: i128) -> PyResult<T> {
    given.try_into().or_else(|_| fail(format!("`{name}` cannot be {given}")))
}

/// A name or a path as text. The path of a file is made absolute, so that it can be pickled.
fn name_or_path(given: &Path) -> PyResult<String> {
    let is_file = given.extension().is_some() && given.is_file();
    let path = if is_file { std::path::absolute(given)? } else { given.to_owned() };
    path.to_str().map_or_else(|| fail(format!("{path:?} is not UTF-8")), |text| Ok(text.to_owned()))
}

/// The arguments that choose a puzzle.
#[derive(Clone, PartialEq)]
pub struct PuzzleName {
    pub name: String,
    pub metric: Option<String>,
    pub moves: Option<String>,
    pub target: Option<String>,
}

impl PuzzleName {
    pub fn new(
        name: &Path,
        metric: Option<String>,
        moves: Option<Object>,
        target: Option<PathBuf>,
    ) -> PyResult<Self> {
        Ok(Self {
            name: name_or_path(name)?,
            metric,
            moves: moves.as_ref().map(texts).transpose()?.map(|moves| moves.items.join(",")),
            target: target.as_deref().map(name_or_path).transpose()?,
        })
    }

    /// The name and the metric, as the library takes them.
    pub fn with_metric(&self) -> String {
        format!("{} {}", self.name, self.metric.as_deref().unwrap_or_default())
    }
}

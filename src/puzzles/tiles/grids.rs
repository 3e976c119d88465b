//! Finds the boards in a file that are written as grids, with a row on each line, and puts each on one
//! line. It also finds grids of other sizes than the puzzle's, so that an error can name their size.

use super::notation::{cells, number, words};
use super::shape::{MOST_SIDE, Shape};
use crate::input::position::without_comment;

struct Grid {
    rows: usize,
    columns: usize,
    /// The rows, with slashes between them.
    text: String,
}

/// The line up to a comment, which starts with `#` or `//`.
fn uncommented(line: &str) -> &str {
    let line = without_comment(line).split('#').next().unwrap_or_default().trim();
    if line.starts_with("//") { "" } else { line }
}

/// Reads a board's rows and columns from `3`, `3x4` or `3 4`.
fn size(line: &str) -> Option<(usize, usize)> {
    let (rows, columns) =
        line.split_once(['x', 'X', '×']).or(line.split_once(' ')).unwrap_or((line, line));
    Some((rows.trim().parse().ok()?, columns.trim().parse().ok()?))
}

/// The number of cells in a row. A single word has a cell for each character.
fn width(row: &str) -> usize {
    match words(row).take(MOST_SIDE + 1).count() {
        1 => words(row).map(str::len).sum(),
        count => count,
    }
}

/// Takes the first lines as a grid of this size, if at most `faults` of its tiles are missing.
fn grid_of_size(lines: &[&str], rows: usize, columns: usize, faults: usize) -> Option<Grid> {
    let text =
        lines.get(..rows).filter(|rows| rows.iter().all(|row| width(row) == columns))?.join(" / ");
    let places = rows * columns;
    let tiles = cells(&text, places).filter_map(number).filter(|&tile| tile < places);
    let found = tiles.fold(0_u32, |found, tile| found | 1 << tile).count_ones() as usize;
    (found + faults >= places).then_some(Grid { rows, columns, text })
}

/// Finds the grid that starts with the first line. Other lists of numbers are not taken for one, since
/// it must have each tile. A grid of the puzzle's own size may lack one, which is then an error.
fn grid(lines: &[&str], shape: &Shape) -> Option<Grid> {
    let columns = width(lines.first()?);
    if !(shape.columns.min(2)..=MOST_SIDE).contains(&columns) {
        return None;
    }
    // The first rows of a board may form a smaller one, so the most rows are tried first.
    let whole = (2..=MOST_SIDE).rev().find_map(|rows| grid_of_size(lines, rows, columns, 0));
    whole.or_else(|| grid_of_size(lines, shape.rows, shape.columns, 1))
}

/// Rewrites the text so that each grid is on the line of its first row. Its other rows, the size above
/// it and all comments become empty. Returns `None` if there is no grid.
pub fn join(text: &str, shape: &Shape) -> Option<String> {
    let lines = Vec::from_iter(text.lines().map(uncommented));
    let mut joined = String::new();
    let mut has_grid = false;
    let mut rest = &lines[..];
    while let [line, below @ ..] = rest {
        let is_size_of_next = size(line).is_some_and(|size| {
            let empty_lines = below.iter().take_while(|line| line.is_empty()).count();
            grid(&below[empty_lines..], shape).is_some_and(|grid| size == (grid.rows, grid.columns))
        });
        let mut taken = 1;
        if !is_size_of_next {
            let grid = grid(rest, shape);
            has_grid |= grid.is_some();
            taken = grid.as_ref().map_or(1, |grid| grid.rows);
            joined += grid.as_ref().map_or(*line, |grid| &grid.text);
        }
        joined.extend(std::iter::repeat_n('\n', taken));
        rest = &rest[taken..];
    }
    has_grid.then_some(joined)
}

/// Returns the board in a text that holds just one, without comments or a size.
pub fn only_board(text: &str, shape: &Shape) -> String {
    let without_comments = || Vec::from_iter(text.lines().map(uncommented)).join("\n");
    join(text, shape).unwrap_or_else(without_comments)
}

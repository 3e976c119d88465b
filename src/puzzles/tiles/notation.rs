//! Reads and writes one board of sliding tiles. It is written as its numbers row by row, with 0 for
//! the blank. Input may also have commas, marks or brackets between rows, `x` or `_` for the
//! blank, and on a small board nothing between the digits.

use super::shape::{Arrangement, MOST_PLACES, MOST_SIDE, Shape};
use super::target::{NAMED, Numbers, Target};
use crate::Error;

/// Up to this many places, every tile is one digit.
const MOST_BARE_DIGITS: usize = 10;

/// The name of the puzzle with so many rows and columns.
pub fn puzzle_name(rows: usize, columns: usize) -> String {
    match rows {
        3..=5 if rows == columns => format!("tiles{}", rows * rows - 1),
        _ => format!("tiles{rows}x{columns}"),
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|symbol: char| symbol.is_whitespace() || ",/|;[]()".contains(symbol))
        .filter(|word| !word.is_empty())
}

/// The word for each place, on a board with this many places.
pub fn cells(text: &str, places: usize) -> impl Iterator<Item = &str> + Clone {
    let is_bare = places <= MOST_BARE_DIGITS && {
        let mut lengths = words(text).map(str::len);
        let first = lengths.next().unwrap_or(0);
        let rows = lengths.try_fold(1, |rows, length| (length == first).then_some(rows + 1));
        rows.is_some_and(|rows| rows * first == places || rows == 1 && first > 2)
            && words(text).all(|word| word.matches(|_| true).all(|cell| number(cell).is_some()))
    };
    words(text).flat_map(move |word| word.split_inclusive(move |_| is_bare))
}

/// The number that a cell holds, with 0 for the blank.
pub fn number(cell: &str) -> Option<usize> {
    if matches!(cell, "x" | "X" | "_") { Some(0) } else { cell.parse().ok() }
}

/// The text of each row, if slashes, brackets or line breaks divide the board. Otherwise there is
/// just one.
fn rows(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['/', '|', ';', ']', ')', '\n']).filter(|row| words(row).next().is_some())
}

/// The rows and columns of a board that is divided into rows of equally many cells.
pub fn written_size(text: &str) -> Option<(usize, usize)> {
    let width = |row| words(row).try_fold(0, |count, cell| number(cell).map(|_| count + 1));
    let mut widths = rows(text).map(width);
    let columns = widths.next()??;
    let rows = widths.try_fold(1, |rows, width| (width == Some(columns)).then_some(rows + 1))?;
    let sides = 2..=MOST_SIDE;
    (sides.contains(&rows) && sides.contains(&columns)).then_some((rows, columns))
}

/// Reads a board, whether or not it can be solved.
pub fn parse_numbers(text: &str, shape: &Shape) -> Result<Numbers, Error> {
    let name = || puzzle_name(shape.rows, shape.columns);
    if let Some((rows, columns)) = written_size(text)
        && (rows, columns) != (shape.rows, shape.columns)
    {
        let other = puzzle_name(rows, columns);
        return Err(format!(
            "this board has {rows} rows of {columns}, so it is no {}; name the puzzle {other}",
            name()
        )
        .into());
    }
    let places = shape.places();
    let mut numbers = [0; MOST_PLACES];
    let mut count = 0;
    let mut seen = 0_u32;
    for cell in cells(text, places) {
        let Some(number) = number(cell).filter(|&number| number < places) else {
            let cell = String::from_iter(cell.escape_debug().take(20));
            let last = places - 1;
            return Err(
                format!("`{cell}` is no tile: they are 1 to {last}, and 0 is the blank").into()
            );
        };
        if seen >> number & 1 == 1 {
            return Err(format!("{number} occurs twice").into());
        }
        numbers[count] = number as u8;
        count += 1;
        seen |= 1 << number;
    }
    if count != places {
        return Err(
            format!("a board is {places} numbers with spaces between them, not {count}").into()
        );
    }
    // Bare digits have no `written_size`, and their count would take 2 rows of 3 for 3 rows of 2.
    let written_rows = rows(text).count();
    if shape.rows != shape.columns && written_rows > 1 && written_rows != shape.rows {
        let name = name();
        return Err(
            format!("this board has {written_rows} rows, but {name} has {}", shape.rows).into()
        );
    }
    Ok(numbers)
}

/// Reads a board of at least two rows and columns, which all four moves must be able to solve.
pub fn parse_solvable(text: &str, target: &Target) -> Result<Arrangement, Error> {
    let Shape { rows, columns, .. } = target.shape;
    let numbers = parse_numbers(text, &target.shape)?;
    let reaches = |target: &Target| target.shape.has_goal_parity(&target.tiles_of(&numbers));
    if reaches(target) {
        return Ok(target.tiles_of(&numbers));
    }
    let mut cause = format!("this board cannot reach the goal {}", goal_text(target));
    let reached = NAMED
        .iter()
        .filter(|named| reaches(&Target::new(rows, columns, (named.numbers)(rows, columns))));
    let goals =
        Vec::from_iter(reached.map(|named| format!("{} (--target {})", named.phrase, named.name)));
    if !goals.is_empty() {
        cause += &format!(". It would reach the goal {}", goals.join(", or "));
    }
    Err(cause.into())
}

pub fn text(tiles: &Arrangement, target: &Target) -> String {
    let mut text = String::with_capacity(3 * MOST_PLACES);
    for number in &target.numbers_of(tiles)[..target.shape.places()] {
        text.extend((*number >= 10).then_some(char::from(b'0' + number / 10)));
        text.extend([char::from(b'0' + number % 10), ' ']);
    }
    text.pop();
    text
}

/// The goal, for a message. The default one is shortened.
pub fn goal_text(target: &Target) -> String {
    match target.shape.places() {
        places @ 5.. if target.is_default() => format!("0 1 2 … {}", places - 1),
        _ => text(&target.shape.arrangement(|place| place), target),
    }
}

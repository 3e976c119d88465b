//! Reading a CSV file of our own on all threads, for as long as each of its lines is one row.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::stream::header;
use crate::input::cell::unguard;

const PIECE_BYTES: u64 = 1 << 15;

/// A kind of row that borrows its text.
pub trait Format<const CELLS: usize> {
    const COLUMNS: [&str; CELLS];
    type Row<'a>;

    fn parse<'a>(cells: [&'a str; CELLS]) -> Result<Self::Row<'a>>;
}

/// How far the reading got.
#[derive(Debug, Default, PartialEq)]
pub struct Reach {
    pub rows: u64,
    pub is_end: bool,
}

/// Passes from each piece of the file to the next, and so keeps the visits in order.
struct Turn<V> {
    visit: V,
    rows: u64,
}

/// Hands the rows to `visit` in order, up to the first that is quoted, damaged or otherwise not as
/// we write them. The rest is for the general reader, which also says what is wrong.
pub fn read<F: Format<CELLS>, const CELLS: usize>(
    path: &Path,
    visit: impl FnMut(F::Row<'_>) -> Result<()> + Send,
) -> Result<Reach> {
    let Some(file) = open_after(path, &header(&F::COLUMNS)) else { return Ok(Reach::default()) };
    let (start, first_turn) = mpsc::sync_channel(1);
    let _ = start.send(Turn { visit, rows: 0 });
    let source = Mutex::new((file, first_turn));
    // Only the thread whose piece ends the reading has a result.
    let work = |_| {
        let mut text = Vec::new();
        loop {
            let (pass_on, next_turn) = mpsc::sync_channel(1);
            let (is_read, own_turn): (bool, Receiver<_>) = {
                let (file, turn) = &mut *source.lock().expect("no panic under this lock");
                (read_piece(file, &mut text), std::mem::replace(turn, next_turn))
            };
            let (rows, is_plain) = parse::<F, CELLS>(&text);
            let mut turn = own_turn.recv().ok()?;
            for row in rows {
                turn.rows += 1;
                let place = || format!("{}, line {}", path.display(), turn.rows + 1);
                if let Err(fault) = (turn.visit)(row).with_context(place) {
                    return Some(Err(fault));
                }
            }
            if !is_read || !is_plain || text.is_empty() {
                return Some(Ok(Reach { rows: turn.rows, is_end: is_read && is_plain }));
            }
            let _ = pass_on.send(turn);
        }
    };
    let workers = (0..rayon::current_num_threads()).into_par_iter();
    workers.map(work).reduce(|| None, Option::or).expect("a piece that ends the reading")
}

/// A pipe could not be read again by the general reader.
fn open_after(path: &Path, header: &str) -> Option<BufReader<File>> {
    let mut file = BufReader::new(path.is_file().then(|| File::open(path))?.ok()?);
    let mut start = vec![0; header.len()];
    (file.read_exact(&mut start).is_ok() && start == header.as_bytes()).then_some(file)
}

/// Reads on to the end of a line, unless that is far. Returns false if it fails.
fn read_piece(file: &mut BufReader<File>, text: &mut Vec<u8>) -> bool {
    text.clear();
    file.take(PIECE_BYTES).read_to_end(text).is_ok()
        && file.take(PIECE_BYTES).read_until(b'\n', text).is_ok()
}

/// The plain rows at the start of a piece, and whether they are all of it.
fn parse<F: Format<CELLS>, const CELLS: usize>(piece: &[u8]) -> (Vec<F::Row<'_>>, bool) {
    // Without a branch for each byte, this becomes vector code.
    let is_usual = |byte: u8| (byte >= b' ') & (byte != b'"') | (byte == b'\n');
    let is_plain = piece.iter().fold(true, |all, &byte| all & is_usual(byte));
    let Some(text) = str::from_utf8(piece).ok().filter(|_| is_plain) else {
        return (Vec::new(), false);
    };
    let mut lines = text.split_inclusive('\n');
    let mut rows = Vec::new();
    let is_all = lines.all(|line| {
        let row = cells_of(line).and_then(|cells| F::parse(cells).ok());
        row.map(|row| rows.push(row)).is_some()
    });
    (rows, is_all)
}

fn cells_of<const CELLS: usize>(line: &str) -> Option<[&str; CELLS]> {
    let line = line.strip_suffix('\n')?;
    let (mut cells, mut count, mut start) = ([""; CELLS], 0, 0);
    for cell in line.as_bytes().split(|&byte| byte == b',') {
        *cells.get_mut(count)? = unguard(line[start..start + cell.len()].trim());
        (count, start) = (count + 1, start + cell.len() + 1);
    }
    (count == CELLS).then_some(cells)
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    const ROWS: u64 = 40_000;

    struct Numbered;

    impl Format<2> for Numbered {
        const COLUMNS: [&str; 2] = ["number", "text"];
        type Row<'a> = (u64, &'a str);

        fn parse<'a>([number, text]: [&'a str; 2]) -> Result<Self::Row<'a>> {
            Ok((number.parse()?, text))
        }
    }

    /// Reads numbered rows, with `odd` in place of one of them.
    fn read_with(place: u64, odd: &str) -> Result<Reach> {
        let row = |number| if number == place { odd.into() } else { format!("{number}, '=é\n") };
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, "number,text\n".to_owned() + &String::from_iter((0..ROWS).map(row)))?;
        let mut next = 0..;
        let reach = read::<Numbered, 2>(file.path(), |row| {
            ensure!(row == (next.next().unwrap(), "=é"), "out of order");
            Ok(())
        })?;
        assert_eq!(reach.rows, next.start);
        Ok(reach)
    }

    #[test]
    fn plain_rows_come_in_order() {
        assert_eq!(read_with(ROWS, "").unwrap(), Reach { rows: ROWS, is_end: true });
    }

    #[test]
    fn reading_stops_before_any_other_row() {
        for odd in ["1,\"a\"\n", "1,a\r\n", "\n", "1\n", "1,a,b\n", "x,a\n", "1,a"] {
            for place in [0, 20_000, ROWS - 1] {
                let Reach { rows, is_end } = read_with(place, odd).unwrap();
                assert!(!is_end && rows <= place && rows + 5000 > place, "{odd:?} at {place}");
            }
        }
    }

    #[test]
    fn a_fault_of_the_visit_names_its_line() {
        let fault = format!("{:#}", read_with(30_000, "7,a\n").unwrap_err());
        assert!(fault.ends_with(", line 30002: out of order"), "{fault}");
    }
}

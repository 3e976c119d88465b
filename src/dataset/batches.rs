//! Parses and formats a dataset's rows on all threads. For a shallow instance this takes as long as
//! the search, so doing it on one thread would leave the other cores idle.

use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, bail};

use super::variants::RowPuzzles;
use super::writing;
use crate::domain::{Domain, Instance, Registry};
use crate::input::text::Source;
use crate::parallel;
use crate::records::dataset::{self, Claim, DatasetRow, DatasetWriter};
use crate::records::extras::Extras;

const BATCH_ROWS: usize = 256;
/// How many batches are formatted in parallel while the previous ones are being written.
const BATCHES_PER_WAVE: usize = 16;

/// Rows that have been split into cells, but not yet parsed.
#[derive(Default)]
struct RowBatch {
    /// The number of rows in earlier batches.
    rows_before: usize,
    /// The text cells of all rows, joined end to end.
    text: String,
    rows: Vec<UnparsedRow>,
}

struct UnparsedRow {
    puzzle: &'static Domain,
    /// The lengths of the id, state and solution in the batch's text.
    lengths: [usize; 3],
    limit: Option<u32>,
    claim: Claim,
    line: u64,
}

impl RowBatch {
    fn push(&mut self, puzzle: &'static Domain, row: DatasetRow, line: u64) {
        let cells = [row.id, row.state, row.solution];
        self.text.extend(cells);
        self.rows.push(UnparsedRow {
            puzzle,
            lengths: cells.map(str::len),
            limit: row.limit,
            claim: row.claim,
            line,
        });
    }

    /// Returns the rows so far, and starts the next batch.
    fn take(&mut self) -> Self {
        let rows_before = self.rows_before + self.rows.len();
        std::mem::replace(self, Self { rows_before, ..Self::default() })
    }

    fn parse(&self, path: &Path) -> Result<Vec<Instance>> {
        let mut rest = self.text.as_str();
        let mut instances = Vec::with_capacity(self.rows.len());
        for (unparsed, number) in self.rows.iter().zip(self.rows_before + 1..) {
            let &UnparsedRow { puzzle, lengths, limit, claim, line } = unparsed;
            let [id, state, solution] = lengths.map(|length| {
                let (cell, after) = rest.split_at(length);
                rest = after;
                cell
            });
            let row = DatasetRow {
                id,
                state,
                limit,
                claim,
                solution,
                puzzle: "",
                metric: "",
                variant: "",
            };
            let instance = Instance::from_row(puzzle, row, number, line);
            instances.push(instance.with_context(|| format!("{}, line {line}", path.display()))?);
        }
        Ok(instances)
    }
}

/// Returns the instances in the file's order, or the error of the first bad row.
pub fn read(
    registry: &'static Registry,
    path: &Path,
    source: Source,
    keep_extras: bool,
) -> Result<(Vec<Instance>, Extras)> {
    let mut batch = RowBatch::default();
    let mut instances = Vec::new();
    let mut puzzles = RowPuzzles::new(registry, path);
    let mut fault = None;
    let mut parsing: VecDeque<Receiver<Result<Vec<Instance>>>> = VecDeque::new();
    let max_parsing = 4 * (rayon::current_num_threads() - 1);
    let extras = rayon::in_place_scope(|scope| {
        let is_puzzle = |name: &str| registry.find(name, "").is_ok();
        dataset::read(source, keep_extras, &is_puzzle, &mut |row, line| {
            batch.push(puzzles.of([row.puzzle, row.metric, row.variant])?, row, line);
            if batch.rows.len() < BATCH_ROWS {
                return Ok(());
            }
            let full = batch.take();
            let (sender, receiver) = mpsc::sync_channel(1);
            let parse = move || drop(sender.send(full.parse(path)));
            // This thread splits the rows, and parses too whenever the others fall behind.
            if parsing.len() < max_parsing {
                scope.spawn(move |_| parse())
            } else {
                parse()
            }
            parsing.push_back(receiver);
            while let Some(parsed) = parsing.front().and_then(|front| front.try_recv().ok()) {
                parsing.pop_front();
                match parsed {
                    Ok(parsed) => instances.extend(parsed),
                    Err(error) => {
                        // This only stops the reader, which would add the wrong line to `error`.
                        fault = Some(error);
                        bail!("an earlier row is at fault");
                    }
                }
            }
            Ok(())
        })
    });
    // The reader's own error, in `extras`, is about a later row than any of these, so it comes last.
    if let Some(error) = fault {
        return Err(error);
    }
    for receiver in parsing {
        instances.extend(receiver.recv()??);
    }
    instances.extend(batch.parse(path)?);
    Ok((instances, extras?))
}

/// Writes the same bytes as [`writing::write`], for the instance of each item.
pub fn write<T: Sync>(
    mut output: impl Write + Send,
    items: &[T],
    instance: impl Fn(&T) -> &Instance + Sync,
) -> Result<()> {
    let has_variants = writing::has_variants(items.iter().map(&instance));
    let format = |batch: &[T]| {
        let mut text = Vec::with_capacity(128 * batch.len());
        let mut writer = DatasetWriter::new(&mut text, has_variants, std::iter::empty())?;
        for item in batch {
            writing::write_row(&mut writer, instance(item), std::iter::empty())?;
        }
        writer.finish().map(|()| text)
    };
    // Each formatted batch starts with the header, which is written once and then skipped.
    let header = format(&[])?;
    output.write_all(&header)?;
    let mut texts: Vec<Vec<u8>> = Vec::new();
    // An empty wave at the end writes the texts of the last real one.
    for wave in items.chunks(BATCHES_PER_WAVE * BATCH_ROWS).chain([&[][..]]) {
        let (written, next) = parallel::join(
            || texts.iter().try_for_each(|text| output.write_all(&text[header.len()..])),
            || parallel::try_map(&Vec::from_iter(wave.chunks(BATCH_ROWS)), |batch| format(batch)),
        );
        written?;
        texts = next?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_rows(rows: impl Fn(usize) -> &'static str) -> Result<Vec<Instance>> {
        let mut file = tempfile::NamedTempFile::new()?;
        let rows: String = (2..6000).map(|line| format!("mayan,{}\n", rows(line))).collect();
        write!(file, "puzzle,state,limit\n{rows}")?;
        crate::dataset::read(crate::testing::standard(), file.path())
    }

    #[test]
    fn rows_keep_their_order_both_ways() {
        let instances = read_rows(|line| ["a/aa///,1", "aa//a//,2"][line % 2]).unwrap();
        assert_eq!(instances.len(), 5998);
        for (row, line) in instances.iter().zip(2..) {
            let expected = (&*(line - 1).to_string(), line, Some(1 + line % 2));
            assert_eq!((&*row.id, row.line, row.limit), expected);
        }
        let mut serial = Vec::new();
        let mut parallel = Vec::new();
        crate::dataset::write(&mut serial, &instances).unwrap();
        write(&mut parallel, &instances, |instance| instance).unwrap();
        assert!(serial == parallel);
    }

    #[test]
    fn the_first_fault_is_the_one_reported() {
        for first in [2, 257, 258, 3000, 5998] {
            let row = |line: usize| match line.checked_sub(first) {
                None => "a/aa///,1",
                Some(0) => "a/a/a//,1",
                Some(_) => ["a/a/a//,1", "a/aa///,x"][first % 2],
            };
            let fault = format!("{:#}", read_rows(row).err().unwrap());
            assert!(fault.contains(&format!("line {first}: the board already")), "{fault}");
        }
    }
}

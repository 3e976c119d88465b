//! Works on many positions at once, for training and testing models.

mod prompts;

use std::sync::atomic::AtomicBool;

use anyhow::{Context, anyhow, ensure};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::dataset::generate;
use crate::domain::arrays::NumericRows;
use crate::domain::recipe::Recipe;
use crate::domain::{Domain, Registry, State};
#[cfg(feature = "judge")]
use crate::judge::{Extract, ProvenDepths};
use crate::progress::warn;
use crate::search::{
    DEFAULT_MEMORY, Error, MAX_LENGTH, Move, Outcome, Query, Setting, Stop, in_full, memory,
};
use crate::store::{NEVER, check_not_stopped};
use crate::wording::counted;
use crate::{parallel, random};

/// Rows that need no search are handed to the threads in chunks of this many.
const CHUNK: usize = Arrays::ROWS_OF_ONE_THREAD;

const LONGEST_SCRAMBLE: u32 = 100_000;

/// A [`Numeric`](crate::Numeric) puzzle, from [`Lab::arrays`](crate::Lab::arrays).
///
/// Positions are rows of [`width`](Self::width) numbers, end to end, and a move is an index into
/// [`moves`](Self::moves). Calls use rayon's current thread pool. An error names its row, from 0.
///
/// ```
/// let cube = Box::leak(Box::new(prunelab::Lab::standard())).arrays("cube qtm")?;
/// let turned = cube.step(&cube.solved().repeat(2), &[0, 5])?;
/// assert_eq!(cube.is_solved(&cube.step(&turned, &[1, 1])?)?, [true, false]);
/// # Ok::<(), prunelab::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Arrays<'a> {
    registry: &'static Registry,
    puzzle: &'static Domain,
    rows: &'static dyn NumericRows,
    #[cfg(feature = "judge")]
    proven: &'static ProvenDepths,
    memory: u64,
    #[cfg(feature = "judge")]
    extract: Extract,
    stop: &'a AtomicBool,
}

impl Arrays<'_> {
    /// A call with no more rows than this, and no search, stays on the calling thread.
    pub const ROWS_OF_ONE_THREAD: usize = 2048;

    pub(super) fn new(
        registry: &'static Registry,
        puzzle: &'static Domain,
        #[cfg(feature = "judge")] proven: &'static ProvenDepths,
    ) -> anyhow::Result<Self> {
        let rows = puzzle.arrays.with_context(|| format!("{} is not `Numeric`", puzzle.name))?;
        Ok(Self {
            registry,
            puzzle,
            rows,
            #[cfg(feature = "judge")]
            proven,
            memory: DEFAULT_MEMORY,
            #[cfg(feature = "judge")]
            extract: Extract::default(),
            stop: &NEVER,
        })
    }

    /// Sets the budget for tables, written as for `--memory`.
    pub fn memory(self, size: &str) -> Result<Self, Error> {
        Ok(Self { memory: Setting::MEMORY.parse(size)? as u64, ..self })
    }

    /// Ends a call with an error soon after the flag is set, though not while a table is built.
    pub fn cancel_on(self, stop: &AtomicBool) -> Arrays<'_> {
        Arrays { stop, ..self }
    }

    /// The puzzle's name. That of a definition comes from the name of its file.
    pub fn name(&self) -> &'static str {
        self.puzzle.name
    }

    /// The definition, moves and target, as a dataset's `puzzle_variant` column holds them.
    pub fn variant(&self) -> String {
        self.puzzle.variant.stored().to_string()
    }

    /// The numbers in a row.
    pub fn width(&self) -> usize {
        self.rows.shape().0
    }

    /// Each number is below this.
    pub fn values(&self) -> usize {
        self.rows.shape().1.into()
    }

    /// The names of the moves, in move order.
    pub fn moves(&self) -> Vec<&'static str> {
        self.rows.all_moves().map(|played| self.puzzle.model.move_name(played)).collect()
    }

    /// The row of the solved position.
    pub fn solved(&self) -> Vec<u8> {
        let mut row = vec![0; self.width()];
        self.rows.solved_row(&mut row);
        row
    }

    /// Reads positions as a dataset writes them.
    pub fn parse(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<u8>, Error> {
        self.fill(texts.len(), self.width(), CHUNK, |n, row| {
            self.rows.parse_row(texts[n].as_ref(), row)
        })
    }

    /// The positions as a dataset writes them.
    pub fn text(&self, states: &[u8]) -> Result<Vec<String>, Error> {
        self.each(states, CHUNK, |row| self.rows.row_text(row))
    }

    /// Each position after its move.
    pub fn step(&self, states: &[u8], moves: &[i64]) -> Result<Vec<u8>, Error> {
        let count = self.count(states)?;
        let width = self.width();
        if moves.len() != count {
            let moves = counted(moves.len(), "move");
            let states = counted(count, "state");
            return Err(format!("each state needs one move, but {states} came with {moves}").into());
        }
        let all: Vec<Move> = self.rows.all_moves().collect();
        self.fill(count, width, CHUNK, |n, after| {
            let played = usize::try_from(moves[n]).ok().and_then(|place| all.get(place));
            let unknown = || format!("the moves are 0 to {}, not {}", all.len() - 1, moves[n]);
            self.rows.step(&states[n * width..], *played.ok_or_else(unknown)?, after)
        })
    }

    /// For each position and move, whether it can be played.
    pub fn legal(&self, states: &[u8]) -> Result<Vec<bool>, Error> {
        let all: Vec<Move> = self.rows.all_moves().collect();
        self.widen(states, all.len(), |row, marks| {
            let legal = self.rows.legal(row)?;
            marks.iter_mut().zip(&all).for_each(|(mark, &played)| *mark = legal.has(played));
            Ok(())
        })
    }

    /// For each position and move, the position after it. An illegal move leaves the position as it is.
    pub fn children(&self, states: &[u8]) -> Result<Vec<u8>, Error> {
        let columns = self.rows.all_moves().len() * self.width();
        self.widen(states, columns, |row, children| self.rows.children(row, children))
    }

    /// For each depth, the end of a random walk of that many moves from the solved position. It may have a
    /// shorter solution.
    pub fn scramble(&self, depths: &[i64], seed: u64) -> Result<Vec<u8>, Error> {
        self.fill(depths.len(), self.width(), CHUNK, |n, row| {
            let depth = u32::try_from(depths[n]).ok().filter(|&depth| depth <= LONGEST_SCRAMBLE);
            let depth = depth
                .ok_or_else(|| format!("a depth is 0 to {LONGEST_SCRAMBLE}, not {}", depths[n]))?;
            if self.needs_limit() {
                self.check_limit(Some(depth))?;
            }
            self.rows.scramble(depth, &mut random::stream("scramble", seed, depth, n as u64), row)
        })
    }

    /// A number for each position. Different positions get different ones if a row fits into 64 bits, as for
    /// the 15-puzzle. Otherwise it is a hash, which two given positions share with a chance of 2⁻⁶⁴.
    pub fn keys(&self, states: &[u8]) -> Result<Vec<u64>, Error> {
        let bits = self.values().next_power_of_two().ilog2();
        let fits = bits as usize * self.width() <= 64;
        self.each(states, CHUNK, |row| {
            self.rows.is_solved(row)?;
            let packed = || row.iter().rfold(0, |key, &value| key << bits | u64::from(value));
            Ok(if fits { packed() } else { xxh3_64(row) })
        })
    }

    /// The highest lower bound that a rule set, such as `"manhattan"`, gives each position.
    pub fn bound(&self, states: &[u8], set: &str) -> Result<Vec<f32>, Error> {
        let query =
            self.registry.heuristic_query(self.puzzle, set, self.memory).map_err(in_full)?;
        let states: Vec<State> = self
            .each(states, CHUNK, |row| self.decode(row).map(Some))?
            .into_iter()
            .flatten()
            .collect();
        let bound = |states: &&[State]| {
            check_not_stopped(self.stop)?;
            self.puzzle.engine.bounds(states, &query, MAX_LENGTH)
        };
        Ok(parallel::try_map(&Vec::from_iter(states.chunks(CHUNK)), bound)?.concat())
    }

    /// Whether each position is solved.
    pub fn is_solved(&self, states: &[u8]) -> Result<Vec<bool>, Error> {
        self.each(states, CHUNK, |row| self.rows.is_solved(row))
    }

    /// Each number as [`values`](Self::values) numbers, of which the one in its place is 1.
    pub fn one_hot(&self, states: &[u8]) -> Result<Vec<u8>, Error> {
        let values = self.values();
        self.widen(states, self.width() * values, |row, bits| {
            self.rows.is_solved(row)?;
            bits.chunks_mut(values)
                .zip(row)
                .for_each(|(bits, &value)| bits[usize::from(value)] = 1);
            Ok(())
        })
    }

    /// For each position, the one that stands for all its symmetric images.
    pub fn canonical(&self, states: &[u8]) -> Result<Vec<u8>, Error> {
        self.widen(states, self.width(), |row, image| {
            self.encode(&(self.puzzle.canonical)(&self.decode(row)?), image)
        })
    }

    /// The moves in each position's shortest solution, or -1 if none lies within the limit.
    pub fn distance(&self, states: &[u8], limit: Option<u32>) -> Result<Vec<i32>, Error> {
        let length = |moves: Option<Vec<Move>>| moves.map_or(-1, |moves| moves.len() as i32);
        Ok(self.shortest_solutions(states, limit, "-1")?.into_iter().map(length).collect())
    }

    /// A shortest solution of each position, or `None` if none lies within the limit.
    pub fn solve(&self, states: &[u8], limit: Option<u32>) -> Result<Vec<Option<String>>, Error> {
        let text = |moves: Option<Vec<Move>>| Some(self.puzzle.model.moves_text(&moves?));
        Ok(self.shortest_solutions(states, limit, "no solution")?.into_iter().map(text).collect())
    }

    /// `none` is what the caller gives for a position without a solution, for a warning.
    fn shortest_solutions(
        &self,
        states: &[u8],
        limit: Option<u32>,
        none: &str,
    ) -> Result<Vec<Option<Vec<Move>>>, Error> {
        self.check_limit(limit)?;
        // A bad row must not wait behind hours of search.
        self.is_solved(states)?;
        let mut query = Query { memory: self.memory, ..self.puzzle.shortest_query(limit) };
        query.limits.cancel = Some(self.stop);
        self.each(states, 1, |row| {
            match self.puzzle.solve(&self.decode(row)?, &query)?.outcome {
                Outcome::Solved(moves) => Ok(Some(moves)),
                Outcome::NoSolution => Ok(None),
                // No question about this puzzle allows more moves, so this answers all of them.
                Outcome::Stopped(Stop::LengthLimit(moves)) if self.needs_limit() => {
                    warn(format!("no limit was given, so {none} means more than {moves} moves"));
                    Ok(None)
                }
                Outcome::Stopped(stop) => Err(stop.to_string().into()),
            }
        })
    }

    /// The positions that `generate` writes. `flags` are the puzzle's own, with 1 for a switch.
    pub fn generate(
        &self,
        depth: Option<&str>,
        count: u64,
        seed: u64,
        flags: &[(String, u32)],
    ) -> Result<Vec<u8>, Error> {
        let Self { registry, puzzle, memory, stop, .. } = *self;
        let metric = puzzle.metric.unwrap_or_default().to_owned();
        let variant = puzzle.variant.stored();
        let recipe = Recipe { metric, variant, seed, memory, ..Recipe::new(puzzle.name, 0, count) };
        let recipe = recipe.with_options(depth, flags, puzzle.generators.flags())?;
        let instances = generate::in_memory(registry, &recipe, stop)?;
        self.fill(instances.len(), self.width(), CHUNK, |n, row| {
            self.encode(&instances[n].state, row)
        })
    }

    fn needs_limit(&self) -> bool {
        self.puzzle.model.check_limit(None).is_err()
    }

    fn check_limit(&self, limit: Option<u32>) -> anyhow::Result<()> {
        limit.map_or(Ok(()), |_| self.puzzle.model.check_limit(limit))
    }

    fn decode(&self, row: &[u8]) -> Result<State, Error> {
        Ok(self.puzzle.model.parse_state(&self.rows.row_text(row)?)?)
    }

    fn encode(&self, state: &State, row: &mut [u8]) -> Result<(), Error> {
        self.rows.parse_row(&self.puzzle.model.state_text(state), row)
    }

    fn count(&self, states: &[u8]) -> anyhow::Result<usize> {
        let numbers = states.len();
        let width = self.width();
        ensure!(numbers.is_multiple_of(width), "{numbers} numbers are no whole rows of {width}");
        Ok(numbers / width)
    }

    /// One result a position.
    fn each<T: Clone + Default + Send>(
        &self,
        states: &[u8],
        chunk: usize,
        result: impl Fn(&[u8]) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let width = self.width();
        self.fill(self.count(states)?, 1, chunk, |n, cell| {
            result(&states[n * width..][..width]).map(|result| cell[0] = result)
        })
    }

    /// Makes a table with `columns` results for each position.
    fn widen<T: Clone + Default + Send>(
        &self,
        states: &[u8],
        columns: usize,
        write: impl Fn(&[u8], &mut [T]) -> Result<(), Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let width = self.width();
        self.fill(self.count(states)?, columns, CHUNK, |n, row| {
            write(&states[n * width..][..width], row)
        })
    }

    /// A table whose rows `write` fills, given their numbers. Fails with the first row that does.
    fn fill<T: Clone + Default + Send>(
        &self,
        rows: usize,
        columns: usize,
        chunk: usize,
        write: impl Fn(usize, &mut [T]) -> Result<(), Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let mut table = vec![T::default(); rows * columns];
        memory::prefer_huge_pages(&mut table);
        let fill_chunk = |(number, cells): (usize, &mut [T])| {
            check_not_stopped(self.stop)?;
            let mut rows = (number * chunk..).zip(cells.chunks_exact_mut(columns));
            rows.try_for_each(|(n, row)| {
                write(n, row).map_err(|cause| anyhow!("row {n}: {cause:#}"))
            })
        };
        if rows <= chunk {
            fill_chunk((0, &mut table))?;
        } else {
            let chunks = table.par_chunks_mut(chunk * columns).enumerate().with_max_len(1);
            chunks.map(fill_chunk).find_first(Result::is_err).unwrap_or(Ok(()))?;
        }
        check_not_stopped(self.stop)?;
        Ok(table)
    }
}

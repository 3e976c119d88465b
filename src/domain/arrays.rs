//! Encodes positions as rows of small numbers, so that machine learning code can hold many of them
//! in one array.

use rand::RngExt;

use crate::random::Random;
use crate::search::{Error, Move, Moves, Puzzle, space};

const SCRAMBLE_ATTEMPTS: u32 = 10_000;

/// A puzzle whose positions can be encoded as rows of small numbers, such as the input of a neural
/// network. Register it with [`Lab::numeric`](crate::Lab::numeric).
///
/// ```
#[doc = include_str!("../lab/dial.md")]
/// use prunelab::{Lab, Numeric};
///
/// impl Numeric for Dial {
///     const WIDTH: usize = 2;
///     const VALUES: u8 = 10;
///
///     fn decode(&self, digits: &[u8]) -> Result<u8, prunelab::Error> {
///         Ok(10 * digits[0] + digits[1])
///     }
///     fn encode(&self, position: &u8, digits: &mut [u8]) {
///         digits.copy_from_slice(&[position / 10, position % 10]);
///     }
/// }
///
/// let lab = Box::leak(Box::new(Lab::new().puzzle(Dial, ()).numeric(Dial)));
/// assert_eq!(lab.arrays("dial")?.parse(&["13", "7"])?, [1, 3, 0, 7]);
/// # Ok::<(), prunelab::Error>(())
/// ```
pub trait Numeric: Puzzle {
    /// The length of a row.
    const WIDTH: usize;
    /// Every number in a row is less than this.
    const VALUES: u8;

    /// Decodes a row, and fails if it is not a valid position. The row's length and the range of
    /// its numbers have already been checked.
    fn decode(&self, row: &[u8]) -> Result<Self::State, Error>;

    /// Encodes a position as the row that [`decode`](Self::decode) reads.
    fn encode(&self, state: &Self::State, row: &mut [u8]);

    /// Returns the moves that are legal in at least one position. The default returns the legal
    /// moves of the solved position.
    fn possible_moves(&self) -> Moves {
        self.moves(&self.solved())
    }

    /// Writes the row of the position after a legal move, given the position before the move and
    /// its row. Override it if updating that row is faster than encoding a new one.
    #[inline(always)]
    fn encode_after(&self, (state, _row): (&Self::State, &[u8]), played: Move, after: &mut [u8]) {
        self.encode(&self.play(state, played), after);
    }

    /// A position that at most `depth` moves solve, or `None` if the attempt has failed.
    #[doc(hidden)]
    fn scrambled(&self, depth: u32, random: &mut Random) -> Option<Self::State>
    where
        Self: Sized,
    {
        space::generated(self, depth, random).or_else(|| Some(space::walk_end(self, depth, random)))
    }
}

/// A [`Numeric`] puzzle with its types erased. Every method that reads a row validates it.
pub trait NumericRows: Send + Sync {
    /// Returns [`Numeric::WIDTH`] and [`Numeric::VALUES`].
    fn shape(&self) -> (usize, u8);
    fn all_moves(&self) -> Moves;
    fn solved_row(&self, row: &mut [u8]);
    fn parse_row(&self, text: &str, row: &mut [u8]) -> Result<(), Error>;
    fn row_text(&self, row: &[u8]) -> Result<String, Error>;
    fn legal(&self, row: &[u8]) -> Result<Moves, Error>;
    fn is_solved(&self, row: &[u8]) -> Result<bool, Error>;
    fn step(&self, row: &[u8], played: Move, after: &mut [u8]) -> Result<(), Error>;

    /// Writes a row for each of [`all_moves`](Self::all_moves): the position after it, or the position
    /// itself if the move is illegal.
    fn children(&self, row: &[u8], children: &mut [u8]) -> Result<(), Error> {
        let legal = self.legal(row)?;
        for (played, child) in self.all_moves().zip(children.chunks_exact_mut(row.len())) {
            if legal.has(played) {
                self.step(row, played, child)?
            } else {
                child.copy_from_slice(row)
            }
        }
        Ok(())
    }

    /// Writes the end of a random walk of `depth` moves from the solved position, which never steps straight
    /// back. The default suits a puzzle in which every move is always legal and can be taken back.
    fn scramble(&self, depth: u32, random: &mut Random, row: &mut [u8]) -> Result<(), Error> {
        self.solved_row(row);
        let mut before = row.to_vec();
        let mut after = row.to_vec();
        for step in 0..depth {
            let mut untried = Vec::from_iter(self.all_moves());
            while !untried.is_empty() {
                let played =
                    untried.swap_remove(random.random_range(0..untried.len() as u32) as usize);
                self.step(row, played, &mut after)?;
                if step == 0 || after != before {
                    break;
                }
            }
            before.copy_from_slice(row);
            row.copy_from_slice(&after);
        }
        Ok(())
    }
}

#[inline(always)]
fn decode_checked<P: Numeric>(puzzle: &P, row: &[u8]) -> Result<P::State, Error> {
    let row = &row[..P::WIDTH];
    let most = P::VALUES - 1;
    match row.iter().fold(0, |highest, &number| number.max(highest)) {
        highest if highest > most => Err(format!("{highest} is not from 0 to {most}").into()),
        _ => puzzle.decode(row),
    }
}

impl<P: Numeric> NumericRows for P {
    fn shape(&self) -> (usize, u8) {
        (P::WIDTH, P::VALUES)
    }

    fn all_moves(&self) -> Moves {
        self.possible_moves()
    }

    fn solved_row(&self, row: &mut [u8]) {
        self.encode(&self.solved(), row);
    }

    fn parse_row(&self, text: &str, row: &mut [u8]) -> Result<(), Error> {
        self.parse(text.trim()).map(|state| self.encode(&state, row))
    }

    fn row_text(&self, row: &[u8]) -> Result<String, Error> {
        Ok(self.text(&decode_checked(self, row)?))
    }

    fn legal(&self, row: &[u8]) -> Result<Moves, Error> {
        Ok(self.moves(&decode_checked(self, row)?))
    }

    fn is_solved(&self, row: &[u8]) -> Result<bool, Error> {
        Ok(space::is_solved(self, &decode_checked(self, row)?))
    }

    fn step(&self, row: &[u8], played: Move, after: &mut [u8]) -> Result<(), Error> {
        let state = decode_checked(self, row)?;
        if !self.moves(&state).has(played) {
            return Err(
                format!("{} cannot be played", self.move_names()[usize::from(played)]).into()
            );
        }
        self.encode_after((&state, row), played, after);
        Ok(())
    }

    fn children(&self, row: &[u8], children: &mut [u8]) -> Result<(), Error> {
        let state = decode_checked(self, row)?;
        let legal = self.moves(&state);
        for (played, child) in self.possible_moves().zip(children.chunks_exact_mut(P::WIDTH)) {
            match legal.has(played) {
                true => self.encode_after((&state, row), played, child),
                false => child.copy_from_slice(row),
            }
        }
        Ok(())
    }

    fn scramble(&self, depth: u32, random: &mut Random, row: &mut [u8]) -> Result<(), Error> {
        let state = (0..SCRAMBLE_ATTEMPTS).find_map(|_| self.scrambled(depth, random));
        self.encode(&state.ok_or_else(|| format!("found no walk of {depth} moves"))?, row);
        Ok(())
    }
}

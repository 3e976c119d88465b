//! What a pattern database records of a position.

use crate::search::puzzle::Puzzle;

/// Sorts positions into the entries of a [`PatternDatabase`](crate::PatternDatabase), by a part of
/// the puzzle that moves on its own: from positions with one index, the moves must lead to the
/// same indices.
///
/// ```
/// # unsafe { std::env::set_var("PRUNELAB_CACHE", std::env::temp_dir().join("prunelab-docs")) };
/// use prunelab::tiles::{Board, Tiles};
/// use prunelab::{About, Abstraction, Lab, Node, PatternDatabase, Rule};
///
/// /// Where the blank and the tiles 1 to 3 are.
/// struct FourPlaces;
///
/// impl Abstraction<Tiles<8>> for FourPlaces {
///     fn name(&self) -> String {
///         "four-places".into()
///     }
///     fn size(&self) -> usize {
///         9 * 9 * 9 * 9
///     }
///     fn index(&self, board: &Board) -> usize {
///         (0..4).fold(0, |index, tile| 9 * index + board.place_of(tile))
///     }
/// }
///
/// struct Partial(PatternDatabase<Tiles<8>, FourPlaces>);
///
/// impl Rule<Tiles<8>> for Partial {
///     fn about(&self) -> About {
///         About::new("partial", "By the distance of three tiles.", "They must get home too.")
///     }
///     fn bound(&self, node: &Node<Tiles<8>>) -> u32 {
///         self.0.distance(node)
///     }
/// }
///
/// let lab = Lab::standard().rule(Tiles::<8>, Partial(PatternDatabase::new(FourPlaces)));
/// let found = lab.search("tiles8")?.rules("undo+partial")?.solve("8 7 6 5 4 3 2 1 0")?;
/// assert_eq!(found.solution().map(|moves| moves.split(' ').count()), Some(28));
/// # Ok::<(), prunelab::Error>(())
/// ```
pub trait Abstraction<P: Puzzle>: Send + Sync + 'static {
    /// For the table's file and for reports: letters, digits, `-` and `_`.
    fn name(&self) -> String;

    /// The number of entries. Each takes a byte.
    fn size(&self) -> usize;

    /// The position's entry, below [`size`](Self::size).
    fn index(&self, state: &P::State) -> usize;
}

/// An abstraction that knows its own moves, for a table that is too large to be built from whole
/// positions, or that counts only some moves so that it can be added to others.
///
/// An entry may stand for up to eight *variants*, and then holds the least of their distances.
/// For sliding tiles, they could be the regions in which the blank can be.
///
/// ```
/// # unsafe { std::env::set_var("PRUNELAB_CACHE", std::env::temp_dir().join("prunelab-docs")) };
/// use prunelab::tiles::{Board, Tiles};
/// use prunelab::{About, AbstractGraph, Abstraction, Lab, Node, PatternDatabase, Rule};
///
/// /// The row of one tile, which only that tile's moves change.
/// struct Row(usize);
///
/// impl Abstraction<Tiles<8>> for Row {
///     fn name(&self) -> String {
///         format!("row-of-{}", self.0)
///     }
///     fn size(&self) -> usize {
///         3
///     }
///     fn index(&self, board: &Board) -> usize {
///         board.place_of(self.0) / 3
///     }
/// }
///
/// impl AbstractGraph<Tiles<8>> for Row {
///     fn neighbors(&self, row: usize, _: u8, mut visit: impl FnMut(usize, u8)) {
///         (0..3).filter(|&other| row.abs_diff(other) == 1).for_each(|other| visit(other, 0));
///     }
/// }
///
/// struct Rows(Vec<PatternDatabase<Tiles<8>, Row>>);
///
/// impl Rule<Tiles<8>> for Rows {
///     fn about(&self) -> About {
///         About::new("rows", "By the rows that the tiles must cross.", "A move shifts one tile.")
///     }
///     fn bound(&self, node: &Node<Tiles<8>>) -> u32 {
///         self.0.iter().map(|table| table.distance(node)).sum()
///     }
/// }
///
/// let rows = Rows((1..=8).map(|tile| PatternDatabase::from_graph(Row(tile))).collect());
/// let lab = Lab::standard().rule(Tiles::<8>, rows);
/// assert!(lab.search("tiles8")?.rules("rows")?.solve("3 1 2 6 4 5 7 8 0")?.cuts("rows") > 0);
/// # Ok::<(), prunelab::Error>(())
/// ```
pub trait AbstractGraph<P: Puzzle>: Abstraction<P> {
    /// Which variant of its entry the position is, below 8.
    fn variant(&self, _state: &P::State) -> u8 {
        0
    }

    /// Visits each entry and variant that is one counted move from this one.
    fn neighbors(&self, index: usize, variant: u8, visit: impl FnMut(usize, u8));
}

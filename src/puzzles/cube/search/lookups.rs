//! The passes that look up a batch of children in the coset table.
//!
//! Passes come in pairs. A `look_up` pass computes and prefetches an entry for each child. The next
//! pass reads each entry's *band*, the two bits that stand for a lower bound, and drops the
//! children that are cut. No pass branches on what it reads, because such branches are
//! unpredictable. Instead it always writes the child to the output, and advances the output index
//! only if the child passes.
//!
//! The children's inverses are looked up first, one face of a parent at a time, because the turns
//! of a face share their blocks (see `tables::coset_index`). The children that remain are then
//! played and looked up themselves, one axis at a time.

use super::pruner::{CubeNode, Pruner};
use super::verdicts::{BandVerdicts, Bands, CLOSED, Counts};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{RuleContext, Side};
use crate::puzzles::cube::moves::{MOVES, TurnSet, axis};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::tables::{CosetBlock, CosetReader};
use crate::search::Move;
use crate::search::rule_list::RuleList;
use crate::simd::Simd;

/// The most parents in one batch.
pub const BATCH: usize = 64;
/// The capacities of the lists are powers of two, so that a cheap `%` replaces each bounds check.
const FACES: usize = (BATCH * MOVES / 3).next_power_of_two();
pub const CHILDREN: usize = (BATCH * MOVES).next_power_of_two();

/// An entry is prefetched this many loop iterations after it is computed, so that the prefetch does
/// not wait for its address.
const PREFETCH_DELAY: usize = 4;

/// A move of one parent, or a whole face of it, packed with the results of its lookups.
///
/// - Bits 0 to 4 hold the move. A face is given by its first turn.
/// - Bits 5 to 15 hold the parent's index in the batch.
/// - For a face, the next three bytes hold the [`Bands`] of the inverse after each turn.
/// - For a move, the next two bytes hold the [`Bands`] of the child's inverse and of the child. The
///   child's index starts at bit 32.
#[derive(Clone, Copy)]
pub struct PackedMove(u64);

impl PackedMove {
    #[inline(always)]
    pub fn played(self) -> Move {
        self.0 as Move % 32
    }

    #[inline(always)]
    pub fn parent(self) -> usize {
        self.0 as usize / 32 % BATCH
    }

    #[inline(always)]
    pub fn bands(self, side: Side) -> Bands {
        (self.0 >> (16 + 8 * side as u32)) as Bands
    }

    #[inline(always)]
    fn child(self) -> usize {
        (self.0 >> 32) as usize % CHILDREN
    }
}

/// What the lookups of the children's inverses need to know about their parent.
#[repr(C, align(64))]
struct ParentInverse {
    /// The parent's inverse, rotated so that each axis in turn is upright.
    views: [Cubies; 3],
    blocks: [CosetBlock; 4],
    /// The band of the parent's inverse along each axis. It is shifted to be the last of three
    /// [`Bands`], and repeated in one byte for each turn of a face.
    bands: [u32; 3],
    open: TurnSet,
}

/// The lists that the passes hand to each other.
pub struct Lookups {
    parents: [ParentInverse; BATCH],
    /// The faces that remain. `list_faces` always writes eight at a time, hence the padding.
    faces: [PackedMove; FACES + 8],
    /// The entry for each turn of each element of `faces`.
    face_entries: [[usize; 3]; FACES],
    /// The blocks of the inverse after a quarter turn, indexed by parent, face and axis.
    face_blocks: [[[CosetBlock; 4]; 8]; BATCH],
    /// The moves that remain.
    pub moves: [PackedMove; CHILDREN],
    /// The entry for each element of `moves`.
    entries: [usize; CHILDREN],
    /// The position of each child.
    cubes: [Cubies; CHILDREN],
    /// The blocks of each child, one for each axis.
    blocks: [[CosetBlock; 4]; CHILDREN],
}

impl Lookups {
    pub const EMPTY: Self = {
        const BLOCKS: [CosetBlock; 4] = [CosetBlock::FIRST; 4];
        Self {
            parents: [const {
                ParentInverse {
                    views: [Cubies::SOLVED; 3],
                    blocks: BLOCKS,
                    bands: [0; 3],
                    open: TurnSet::NONE,
                }
            }; _],
            faces: [PackedMove(0); _],
            face_entries: [[0; 3]; _],
            face_blocks: [[BLOCKS; 8]; _],
            moves: [PackedMove(0); _],
            entries: [0; _],
            cubes: [Cubies::SOLVED; _],
            blocks: [BLOCKS; _],
        }
    };

    /// Lists the open moves and returns their number. This replaces the passes over faces if no
    /// rule reads the inverse.
    #[inline(always)]
    pub fn list_moves(&mut self, open: &[TurnSet]) -> usize {
        let mut count = 0;
        for (parent, &open) in (0..).zip(open) {
            for played in open {
                self.moves[count % CHILDREN] = PackedMove(32 * parent + u64::from(played));
                count += 1;
            }
        }
        count
    }

    /// Lists the faces that have an open turn, and returns their number.
    #[inline(always)]
    pub fn list_faces<S: Simd>(
        &mut self,
        context: RuleContext<S>,
        table: CosetReader,
        nodes: &[CubeNode],
        open: &[TurnSet],
    ) -> usize {
        let RuleContext { s, symmetries, .. } = context;
        let mut count = 0;
        for (((index, parent), node), &open) in (0..).zip(&mut self.parents).zip(nodes).zip(open) {
            let [a, b, c] = node.readings(Side::Inverse);
            let blocks = *node.blocks(Side::Inverse);
            let as_last_band = |reading| table.band_of(reading) * 0x10_1010;
            let views = symmetries.upright_views(s, node.side(Side::Inverse));
            *parent = ParentInverse {
                views,
                blocks,
                bands: [as_last_band(a), as_last_band(b), as_last_band(c)],
                open,
            };
            self.face_blocks[index as usize % BATCH][HALF_TURNS] = blocks;
            let faces = face_bits(open.0 | open.0 >> 1 | open.0 >> 2);
            let listed = &mut self.faces[count % FACES..][..8];
            let firsts = &FIRST_TURNS[faces];
            for face in 0..8 {
                listed[face] = PackedMove(32 * index + u64::from(firsts[face]));
            }
            count += faces.count_ones() as usize;
        }
        count
    }

    /// Prefetches the entries of the inverses after each face's turns. `AFTER` is 1 or 2, and
    /// selects the first or second axis after the face's own.
    #[inline(always)]
    pub fn look_up_faces<S: Simd, const TURNS: usize, const AFTER: usize>(
        &mut self,
        RuleContext { s, symmetries, .. }: RuleContext<S>,
        table: CosetReader,
        count: usize,
    ) {
        for (index, face) in self.faces[..count].iter().enumerate() {
            self.prefetch_face::<S, TURNS>(s, table, index.saturating_sub(PREFETCH_DELAY));
            let entries = &mut self.face_entries[index % FACES];
            let parent = &self.parents[face.parent()];
            let first = usize::from(face.played()) % 16;
            let MoveInfo { axes, face: number, .. } = &MOVE_INFO[first];
            let axis = axes[AFTER] as usize;
            let undoing = &symmetries.undoing_turns_upright[axis][first..];
            let view = parent.views[axis];
            let block;
            (block, entries[0]) = table.index.locate(s, undoing[0].then(s, view));
            entries[1] = table.index.entry_in(s, block, undoing[1].then_unoriented(s, view));
            if TURNS == 3 {
                let half_turned = undoing[2].then_unoriented(s, view);
                entries[2] = table.index.entry_in(s, parent.blocks[axis], half_turned);
                let blocks = &mut self.face_blocks[face.parent()][usize::from(*number) % 8];
                if AFTER == 1 {
                    *blocks = parent.blocks;
                }
                blocks[axis] = block;
            }
        }
        (count.saturating_sub(PREFETCH_DELAY)..count)
            .for_each(|index| self.prefetch_face::<S, TURNS>(s, table, index));
    }

    #[inline(always)]
    fn prefetch_face<S: Simd, const TURNS: usize>(&self, s: S, table: CosetReader, index: usize) {
        for &entry in &self.face_entries[index % FACES][..TURNS] {
            table.prefetch(s, entry);
        }
    }

    /// Reads the bands of a face's turns, one into each byte.
    #[inline(always)]
    fn read_face<const TURNS: usize>(table: CosetReader, &[a, b, c]: &[usize; 3]) -> u32 {
        table.band(a) | table.band(b) << 8 | if TURNS == 3 { table.band(c) << 16 } else { 0 }
    }

    /// Keeps the faces that have an open turn with a band that may pass, and returns their number.
    #[inline(always)]
    pub fn filter_faces<const TURNS: usize>(
        &mut self,
        table: CosetReader,
        count: usize,
        highest: u32,
    ) -> usize {
        const CLOSED_TURNS: u32 = CLOSED as u32 * 0x1_0101;
        // Adding this to the bands carries into the `CLOSED` bit of each that is above `highest`.
        let to_close = (u32::from(CLOSED) - 1 - highest) * 0x1_0101;
        let mut kept = 0;
        for (index, entries) in self.face_entries[..count].iter().enumerate() {
            let face = self.faces[index];
            let pruned = !self.parents[face.parent()].open.0 >> face.played() & 7;
            let bands = Self::read_face::<TURNS>(table, entries);
            let closed = ((bands + to_close) | (pruned * 0x10_2040)) & CLOSED_TURNS;
            self.faces[kept % FACES] = PackedMove(face.0 | u64::from(bands | closed) << 16);
            kept += usize::from(closed != CLOSED_TURNS);
        }
        kept
    }

    /// Reads the second axis of each face, and lists the moves whose inverses pass the rules.
    /// Returns the sum of the verdicts.
    #[inline(always)]
    pub fn list_passing_moves<const TURNS: usize>(
        &mut self,
        table: CosetReader,
        count: usize,
        verdicts: &BandVerdicts,
    ) -> Counts {
        let mut counts: Counts = 0;
        for (face, entries) in self.faces[..count].iter().zip(&self.face_entries) {
            // A turn does not change the inverse's entry along the turn's own axis, so the parent's
            // band still holds.
            let own_axis_bands = self.parents[face.parent()].bands
                [MOVE_INFO[usize::from(face.played())].axes[0] as usize];
            let bands = (face.0 >> 16) as u32
                | Self::read_face::<TURNS>(table, entries) << 2
                | own_axis_bands;
            for turn in 0..TURNS as u64 {
                let bands = (bands >> (8 * turn)) as Bands;
                self.moves[counts as usize % CHILDREN] =
                    PackedMove(((face.0 & 0xffff) + turn) | u64::from(bands) << 16);
                counts += verdicts.of(bands);
            }
        }
        counts
    }

    /// Plays the listed moves, and gives each its child's index.
    #[inline(always)]
    pub fn play<S: Simd, L: RuleList<Cube>>(
        &mut self,
        pruner: &Pruner<S, L>,
        nodes: &[CubeNode],
        count: usize,
    ) {
        for ((child, played), cube) in (0..).zip(&mut self.moves[..count]).zip(&mut self.cubes) {
            *cube = pruner.turned(nodes[played.parent()].cube(), played.played());
            played.0 |= child << 32;
        }
    }

    /// Prefetches each child's entry along one axis.
    #[inline(always)]
    pub fn look_up_children<S: Simd, const AXIS: usize>(
        &mut self,
        RuleContext { s, symmetries, .. }: RuleContext<S>,
        table: CosetReader,
        count: usize,
    ) {
        let rotation = symmetries.axis_upright[AXIS];
        let mut pending = [0; 2];
        for (played, entry) in self.moves[..count].iter().zip(&mut self.entries) {
            let cube = self.cubes[played.child()];
            let view = if AXIS == 0 { cube } else { rotation.rotate(s, cube) };
            (self.blocks[played.child()][AXIS], *entry) = table.index.locate(s, view);
            table.prefetch(s, pending[0]);
            pending = [pending[1], *entry];
        }
        pending.iter().for_each(|&entry| table.prefetch(s, entry));
    }

    /// Keeps the moves whose band along this axis may pass, and counts them. On the last axis all
    /// three bands are known, so it applies the full verdicts and returns their sum.
    #[inline(always)]
    pub fn filter_children<const AXIS: usize>(
        &mut self,
        table: CosetReader,
        count: usize,
        verdicts: &BandVerdicts,
    ) -> Counts {
        let highest = verdicts.highest;
        let mut counts = 0;
        for (index, &entry) in self.entries[..count].iter().enumerate() {
            let band = table.band(entry);
            let played = PackedMove(self.moves[index].0 | u64::from(band) << (24 + 2 * AXIS));
            self.moves[counts as usize % CHILDREN] = played;
            counts += match AXIS {
                2 => verdicts.of(played.bands(Side::Position)),
                _ => Counts::from(band <= highest),
            };
        }
        counts
    }

    #[inline(always)]
    pub fn cube(&self, played: PackedMove) -> Cubies {
        self.cubes[played.child()]
    }

    /// The blocks and bands that the passes found for one side of a child, in axis order.
    #[inline(always)]
    pub fn found(&self, played: PackedMove, side: Side) -> ([CosetBlock; 4], Bands) {
        let bands = played.bands(side);
        if side == Side::Position {
            return (self.blocks[played.child()], bands);
        }
        let MoveInfo { axes, face } = &MOVE_INFO[usize::from(played.played())];
        // The inverse's bands start at the axis after the move's own. Rotate them into axis order.
        let by_axis = (u32::from(bands) * 0x41) << (2 * axes[1] as u32) >> 6;
        (self.face_blocks[played.parent()][usize::from(*face) % 8], by_axis as Bands % CLOSED)
    }
}

/// The index in `face_blocks` that all half turns share, because they keep their parent's blocks.
const HALF_TURNS: usize = 6;

/// An axis as an enum, so that the compiler knows that it is below 3 and omits bounds checks.
#[derive(Clone, Copy)]
enum CubeAxis {
    UpDown,
    LeftRight,
    FrontBack,
}

#[derive(Clone, Copy)]
struct MoveInfo {
    /// The move's own axis, and the two that follow it cyclically.
    axes: [CubeAxis; 3],
    /// The move's index in `face_blocks`.
    face: u8,
}

/// Indexed by move, and padded so that any five bits are a valid index.
static MOVE_INFO: [MoveInfo; 32] = {
    const AXES: [CubeAxis; 3] = [CubeAxis::UpDown, CubeAxis::LeftRight, CubeAxis::FrontBack];
    let mut table = [MoveInfo { axes: AXES, face: 0 }; 32];
    let mut played = 0;
    while played < MOVES {
        let own_axis = axis(played as Move);
        let face = if played % 3 == 2 { HALF_TURNS } else { played / 3 };
        table[played] = MoveInfo {
            axes: [AXES[own_axis], AXES[(own_axis + 1) % 3], AXES[(own_axis + 2) % 3]],
            face: face as u8,
        };
        played += 1;
    }
    table
};

/// Packs the bits of the faces' first turns into a byte, in no particular order.
#[inline(always)]
const fn face_bits(turns: u32) -> usize {
    let first_turns = turns & 0o111111;
    (first_turns | first_turns >> 8) as usize % 256
}

/// For the [`face_bits`] of each set of faces, the first turn of each face in the set.
static FIRST_TURNS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut case = 0;
    while case < 256 * 6 {
        let faces = case / 6;
        let first_turn = 3 * (case % 6);
        let faces_before = faces & face_bits((1 << first_turn) - 1);
        table[faces][faces_before.count_ones() as usize] = first_turn as u8;
        case += 1;
    }
    table
};

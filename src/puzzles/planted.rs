//! Faults that tests plant in the real rules, to show that the audit finds them.

use std::cell::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// In `spread`.
    SpreadTooHigh,
    /// In `three_axes`, which acts only on deep cubes.
    AxesTooHigh,
    /// In `transposition`.
    KeyWithoutMovesLeft,
    /// In `independent`: a move is not taken back.
    NoUndo,
}

thread_local! {
    static PLANTED: Cell<Option<Fault>> = const { Cell::new(None) };
}

impl Fault {
    pub fn is_planted(self) -> bool {
        PLANTED.get() == Some(self)
    }

    /// Runs `work` on threads of its own, so that no other test meets the fault.
    pub fn during<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2);
        pool.start_handler(move |_| PLANTED.set(Some(self))).build().unwrap().install(work)
    }
}

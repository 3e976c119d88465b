//! Memory for tables that are read at random.

use memmap2::MmapMut;

/// Zeroed memory, in huge pages where the system gives them: a lookup then seldom has to walk the
/// page tables, which a mapped file cannot offer.
pub fn zeroed(bytes: usize) -> MmapMut {
    let memory = MmapMut::map_anon(bytes).expect("memory for a table");
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    memory
}

//! Finds out how much memory this process may use, and allocates it for tables and searches.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Error, Result, anyhow, ensure};
use bytesize::ByteSize;
use memmap2::MmapMut;
use rustix::process::{Resource, getrlimit};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Every built-in puzzle has tables that fit into this.
pub const SMALLEST_BUDGET: u64 = 5 << 20;

/// Reads a size such as `512M` or `2G`, in powers of 1,024. It is an error if this process may not
/// use that much.
pub fn parse_size(text: &str) -> Result<u64> {
    let lowercase = text.trim().to_lowercase();
    let size = lowercase.trim_end_matches('b').trim_end_matches('i');
    let binary =
        if size.ends_with(char::is_alphabetic) { format!("{size}ib") } else { size.to_owned() };
    let ByteSize(bytes) = binary.parse().ok().context("expected a size such as 512M or 2G")?;
    let (most, owner) = limit();
    ensure!(bytes <= most, "{owner} {} of memory", ByteSize(most));
    Ok(bytes)
}

/// Writes a size in the form that [`parse_size`] reads.
pub fn size_text(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{}M", bytes >> 20),
        10.. => format!("{}K", bytes >> 10),
        _ => bytes.to_string(),
    }
}

/// The error for a table that does not fit into memory.
pub fn no_room() -> Error {
    let (most, owner) = limit();
    anyhow!(
        "there is no room for a table: {owner} {} of memory. Lower --memory or --threads; \
         a build needs up to three times the table's size",
        ByteSize(most)
    )
}

/// Checks before a build that so many bytes fit. Under a cgroup's limit the allocation itself would
/// succeed, and the process would be killed when it used the memory.
pub fn check_room(bytes: usize) -> Result<()> {
    if bytes as u64 > limit().0 { Err(no_room()) } else { Ok(()) }
}

pub fn no_room_to_search() -> Error {
    anyhow!(
        "there is not enough free memory for the positions that the searches store. Each thread may \
         store up to --memory, so lower that or --threads"
    )
}

/// The memory of one search that stores positions. Each such search has a budget, but the budgets of all
/// threads together may be more than the machine has.
#[derive(Default)]
pub struct Reservation {
    bytes: u64,
}

/// The sum of all reservations.
static RESERVED: AtomicU64 = AtomicU64::new(0);

impl Reservation {
    /// The machine is asked after each step of this size. A search that stays below it is never refused.
    const STEP: u64 = 32 << 20;

    /// Fails if the process or the machine would have too little memory left.
    #[inline]
    pub fn raise_to(&mut self, bytes: u64) -> Result<()> {
        if bytes < self.bytes + Self::STEP { Ok(()) } else { self.add(bytes - self.bytes) }
    }

    #[cold]
    fn add(&mut self, more: u64) -> Result<()> {
        self.bytes += more;
        let total = RESERVED.fetch_add(more, Relaxed) + more;
        // The other threads may each take a step before they ask again.
        let needed = more + (4 + rayon::current_num_threads() as u64) * Self::STEP;
        let fits = total + total / 4 <= limit().0 && needed <= machine().available_memory();
        if fits { Ok(()) } else { Err(no_room_to_search()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        RESERVED.fetch_sub(self.bytes, Relaxed);
    }
}

/// Makes room for `more` items in a list that never grows beyond `most`. A large list takes all that
/// address space at once, so that it is never copied. It uses memory only as it fills.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, more: usize, most: usize) -> Result<()> {
    if list.len() + more <= list.capacity() {
        return Ok(());
    }
    if (list.len() + more) * size_of::<T>() < 1 << 20 {
        return list.try_reserve(more).map_err(|_| no_room_to_search());
    }
    list.try_reserve_exact(most.saturating_sub(list.len())).map_err(|_| no_room_to_search())?;
    prefer_huge_pages(list.spare_capacity_mut());
    Ok(())
}

fn machine() -> System {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    System::new_with_specifics(ram)
}

/// The most bytes that this process may use, and the start of a message that names the limit.
pub fn limit() -> (u64, &'static str) {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [
        (Some(machine().total_memory()), "this machine has only"),
        (cgroup_limit(&groups, Path::new("/sys/fs/cgroup")), "this job's cgroup allows only"),
        (getrlimit(Resource::As).current, "`ulimit -v` allows only"),
        (getrlimit(Resource::Data).current, "`ulimit -d` allows only"),
    ];
    let limits = limits.into_iter().map(|(bytes, owner)| (bytes.unwrap_or(u64::MAX), owner));
    limits.min_by_key(|limit| limit.0).expect("several limits")
}

/// The lowest memory limit of the process's cgroup and its ancestors. Slurm, for example, limits the
/// job's cgroup and runs the process a few levels below. `groups` is the text of
/// `/proc/self/cgroup`, with lines of `number:controllers:path`.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let lowest = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let file = match controllers {
            "" => "memory.max",
            "memory" => "memory.limit_in_bytes",
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(controllers).join(group).join(file)).ok();
        Path::new(path).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(lowest).min()
}

/// Allocates zeroed memory, in huge pages where the system offers them. A random lookup then seldom
/// has to walk the page tables, which is why tables are read into memory and not mapped from files.
pub fn zeroed(bytes: usize) -> Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes).map_err(|_| no_room())?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Like [`zeroed`], but writes to every page now, so that no search is slowed by page faults.
pub fn touched(bytes: usize) -> Result<MmapMut> {
    check_room(bytes)?;
    let mut memory = zeroed(bytes)?;
    memory.fill(0);
    Ok(memory)
}

/// Asks for huge pages within a buffer that is yet to be filled, which saves most page faults.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn prefer_huge_pages<T>(buffer: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = buffer.as_mut_ptr().cast::<u8>();
        let before = start.align_offset(HUGE_PAGE);
        let bytes = size_of_val(buffer).saturating_sub(before) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // SAFETY: the range lies within the buffer, and the advice does not change its contents.
            unsafe { libc::madvise(start.add(before).cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
}

/// An atomic integer.
///
/// # Safety
///
/// Every pattern of bits must be a value of the type.
pub unsafe trait AtomicInteger {}

// SAFETY: it is an integer.
unsafe impl AtomicInteger for AtomicU8 {}
// SAFETY: it is an integer.
unsafe impl AtomicInteger for AtomicU16 {}
// SAFETY: it is an integer.
unsafe impl AtomicInteger for AtomicU64 {}

pub fn as_atomic<T: AtomicInteger>(memory: &mut MmapMut) -> &[T] {
    let count = memory.len() / size_of::<T>();
    // SAFETY: any bits are a `T`, a mapping starts at a page, and the borrow is exclusive.
    unsafe { std::slice::from_raw_parts(memory.as_mut_ptr().cast(), count) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_above_the_own_group_counts_in_both_versions_of_cgroups() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/job_7/memory.max", "4000\n"),
            ("slurm/job_7/step_0/memory.max", "max\n"),
            ("slurm/job_8/memory.max", "1\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/slurm/job_7/memory.limit_in_bytes", "3000\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let limit = |groups| cgroup_limit(groups, root.path());
        assert_eq!(limit("0::/slurm/job_7/step_0/task_0\n"), Some(4000));
        assert_eq!(limit("5:cpu:/slurm/job_8\n4:memory:/slurm/job_7/step_0\n0::/\n"), Some(3000));
        assert_eq!(limit("0::/user.slice\n"), None);
    }
}

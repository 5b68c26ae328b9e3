//! Giving freed memory back to the system. glibc keeps what a thread has freed for that thread
//! alone, which adds to the resident memory. Elsewhere these do nothing.
#![allow(unsafe_code)]
#![cfg_attr(not(all(target_os = "linux", target_env = "gnu")), allow(unused))]

/// What glibc may keep for each thread unless it is told otherwise.
const MOST_KEPT: usize = 64 << 20;
const LEAST_KEPT: usize = 256 << 10;

/// Call it between two large pieces of work.
pub(crate) fn release() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and may be made from any thread at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Has the freed memory that so many `threads` keep fit in about `spare` bytes. It affects the whole
/// process, so it is for a binary to call.
pub(crate) fn keep_at_most(spare: usize, threads: usize) {
    let at_the_top = (spare / 2 / threads).clamp(LEAST_KEPT, MOST_KEPT);
    // A search has 64 tables. Each leaves a hole when it grows, unless it is mapped by itself.
    let in_a_hole = (spare / 2 / 64).clamp(LEAST_KEPT / 2, MOST_KEPT / 2);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the calls take no pointer, and only set numbers under the allocator's lock.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, at_the_top as i32);
        libc::mallopt(libc::M_MMAP_THRESHOLD, in_a_hole as i32);
    }
}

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

/// Has each thread keep about so many freed `bytes` at most. It affects the whole process, so it is
/// for a binary to call.
pub(crate) fn keep_at_most(bytes: usize) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let bytes @ ..MOST_KEPT = bytes.max(LEAST_KEPT) {
        // SAFETY: the calls take no pointer, and only set numbers under the allocator's lock.
        unsafe {
            libc::mallopt(libc::M_TRIM_THRESHOLD, bytes as i32);
            libc::mallopt(libc::M_MMAP_THRESHOLD, bytes as i32 / 2);
        }
    }
}

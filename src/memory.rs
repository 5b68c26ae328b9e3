//! Giving freed memory back to the system.

/// Call it between two large pieces of work. glibc keeps what one thread has freed for that thread
/// alone, so the second would otherwise add to the first one's resident memory.
#[allow(unsafe_code)]
pub(crate) fn release() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and may be made from any thread at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}

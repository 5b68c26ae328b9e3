//! A library to preload, which stands in for a network file system on Linux: it has no locks. It
//! names each sync and removal on standard error, in order.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;

const ENOLCK: c_int = 37;
const RTLD_NEXT: *mut c_void = -1isize as _;

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn __errno_location() -> *mut c_int;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn flock(_: c_int, _: c_int) -> c_int {
    unsafe { *__errno_location() = ENOLCK };
    -1
}

#[unsafe(no_mangle)]
extern "C" fn fsync(file: c_int) -> c_int {
    let is_folder = std::path::Path::new(&format!("/proc/self/fd/{file}")).is_dir();
    eprintln!("call: sync {}", if is_folder { "folder" } else { "file" });
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unlink(path: *const c_char) -> c_int {
    unsafe {
        eprintln!("call: remove {}", CStr::from_ptr(path).to_string_lossy());
        let real: extern "C" fn(*const c_char) -> c_int =
            transmute(dlsym(RTLD_NEXT, c"unlink".as_ptr()));
        real(path)
    }
}

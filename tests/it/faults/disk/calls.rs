//! The C library's calls that change a disk, replaced in this test program.
//!
//! The standard library, SQLite and tantivy all come through here, so the product needs no seam of
//! its own. Outside a watched folder each call does just what it always does.

use std::ffi::{CStr, OsStr, c_char, c_int, c_long, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use libc::{AT_FDCWD, mode_t, off64_t, syscall};

use super::model::{Kind, Verdict, step};

fn of_descriptor(file: c_int) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/self/fd/{file}")).ok()
}

unsafe fn of_name(name: *const c_char) -> Option<PathBuf> {
    Some(OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()).into())
}

/// `call` is given how many of `length` bytes there is room for.
fn attempt(
    kind: Kind,
    path: impl FnOnce() -> Option<PathBuf>,
    length: usize,
    call: impl FnOnce(usize) -> c_long,
) -> c_long {
    match step(kind, path) {
        Verdict::Passes => call(length),
        Verdict::Short => call(length.div_ceil(2)),
        Verdict::Pretends => 0,
        Verdict::Fails(error) => {
            unsafe { *libc::__errno_location() = error };
            -1
        }
    }
}

macro_rules! replace {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            unsafe { $body as $result }
        }
    )*};
}

replace! {
    write(file: c_int, bytes: *const c_void, length: usize) -> isize =
        attempt(Kind::Write, || of_descriptor(file), length, |length| {
            syscall(libc::SYS_write, file, bytes, length)
        });
    pwrite64(file: c_int, bytes: *const c_void, length: usize, at: off64_t) -> isize =
        attempt(Kind::Write, || of_descriptor(file), length, |length| {
            syscall(libc::SYS_pwrite64, file, bytes, length, at)
        });
    ftruncate64(file: c_int, length: off64_t) -> c_int =
        attempt(Kind::Alter, || of_descriptor(file), 0, |_| {
            syscall(libc::SYS_ftruncate, file, length)
        });
    fsync(file: c_int) -> c_int =
        attempt(Kind::Sync, || of_descriptor(file), 0, |_| syscall(libc::SYS_fsync, file));
    fdatasync(file: c_int) -> c_int =
        attempt(Kind::Sync, || of_descriptor(file), 0, |_| syscall(libc::SYS_fdatasync, file));
    open64(name: *const c_char, flags: c_int, mode: mode_t) -> c_int =
        attempt(Kind::Create, || of_name(name).filter(|_| flags & libc::O_CREAT != 0), 0, |_| {
            syscall(libc::SYS_openat, AT_FDCWD, name, flags, mode)
        });
    mkdir(name: *const c_char, mode: mode_t) -> c_int =
        attempt(Kind::Create, || of_name(name), 0, |_| {
            syscall(libc::SYS_mkdirat, AT_FDCWD, name, mode)
        });
    rename(from: *const c_char, to: *const c_char) -> c_int =
        attempt(Kind::Alter, || of_name(from), 0, |_| {
            syscall(libc::SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0)
        });
    unlink(name: *const c_char) -> c_int =
        attempt(Kind::Alter, || of_name(name), 0, |_| {
            syscall(libc::SYS_unlinkat, AT_FDCWD, name, 0)
        });
    unlinkat(folder: c_int, name: *const c_char, flags: c_int) -> c_int =
        attempt(Kind::Alter, || of_descriptor(folder).or_else(|| of_name(name)), 0, |_| {
            syscall(libc::SYS_unlinkat, folder, name, flags)
        });
}

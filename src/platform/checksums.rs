//! A checksum on every page of a SQLite file.
//!
//! SQLite notices damage to its structure, but serves a flipped byte in a text as if it were true.
//! This wraps its file layer, and reports such a page as corrupt. The write-ahead log has SQLite's
//! own checksums.

use std::ffi::{CStr, c_int, c_void};
use std::path::Path;
use std::sync::OnceLock;
use std::{ptr, slice};

use rusqlite::ffi::{self, sqlite3_file, sqlite3_io_methods, sqlite3_vfs};
use rusqlite::{Connection, OpenFlags};

const NAME: &CStr = c"checksummed";
const PAGE: usize = 4096;
/// The end of each page, which SQLite is told to leave alone.
const RESERVED: usize = size_of::<u32>();
/// Any shorter read is of the file's header.
const MIN_PAGE_SIZE: usize = 512;

type Open = unsafe extern "C" fn(
    *mut sqlite3_vfs,
    ffi::sqlite3_filename,
    *mut sqlite3_file,
    c_int,
    *mut c_int,
) -> c_int;

/// How the platform's own layer opens a file. `None` if there is no such layer.
static PLATFORM_OPEN: OnceLock<Option<Open>> = OnceLock::new();

/// A file's methods. SQLite sees the first field, and hands its address back.
#[repr(C)]
struct Methods {
    checked: sqlite3_io_methods,
    platform: &'static sqlite3_io_methods,
}

/// Opens or makes a database. A database that was made without checksums reads as corrupt.
pub fn open_checksummed(path: &Path) -> rusqlite::Result<Connection> {
    PLATFORM_OPEN.get_or_init(register);
    let db = Connection::open_with_flags_and_vfs(path, OpenFlags::default(), NAME)?;
    let mut reserved = RESERVED as c_int;
    // SAFETY: the handle is open, and this request reads and writes one int.
    let code = unsafe {
        let request = ffi::SQLITE_FCNTL_RESERVE_BYTES;
        ffi::sqlite3_file_control(db.handle(), ptr::null(), request, (&raw mut reserved).cast())
    };
    if code != ffi::SQLITE_OK {
        return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None));
    }
    db.pragma_update(None, "page_size", PAGE as u32)?;
    Ok(db)
}

fn register() -> Option<Open> {
    // SAFETY: the default layer lives as long as the process, and so does the leaked copy.
    unsafe {
        let platform = *ffi::sqlite3_vfs_find(ptr::null()).as_ref()?;
        let wrapper = sqlite3_vfs { zName: NAME.as_ptr(), xOpen: Some(open), ..platform };
        ffi::sqlite3_vfs_register(Box::leak(Box::new(wrapper)), 0);
        platform.xOpen
    }
}

/// The offset is hashed too, so that a page written to the wrong offset is detected.
fn checksum(content: &[u8], offset: i64) -> [u8; RESERVED] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&offset.to_le_bytes());
    hasher.update(content);
    hasher.finalize().to_le_bytes()
}

/// Made once for each of the platform's few kinds of file.
fn checked(platform: &'static sqlite3_io_methods) -> &'static Methods {
    static MADE: parking_lot::Mutex<Vec<&Methods>> = parking_lot::Mutex::new(Vec::new());
    let mut made = MADE.lock();
    if let Some(methods) = made.iter().find(|methods| ptr::eq(methods.platform, platform)) {
        return methods;
    }
    let checked = sqlite3_io_methods {
        xRead: Some(read),
        xWrite: Some(write),
        xDeviceCharacteristics: Some(characteristics),
        ..*platform
    };
    let methods = Box::leak(Box::new(Methods { checked, platform }));
    made.push(methods);
    methods
}

/// # Safety
/// `file` must be one whose methods [`open`] replaced.
unsafe fn platform(file: *mut sqlite3_file) -> &'static sqlite3_io_methods {
    unsafe { (*(*file).pMethods.cast::<Methods>()).platform }
}

// SQLite calls the four below as it would the platform's own, to which each passes its arguments.

unsafe extern "C" fn open(
    vfs: *mut sqlite3_vfs,
    name: ffi::sqlite3_filename,
    file: *mut sqlite3_file,
    flags: c_int,
    granted: *mut c_int,
) -> c_int {
    let Some(Some(open)) = PLATFORM_OPEN.get() else { return ffi::SQLITE_CANTOPEN };
    // SAFETY: the platform's layer sets the file's methods to null or to a static table.
    unsafe {
        let code = open(vfs, name, file, flags, granted);
        if let Some(platform) = (*file).pMethods.as_ref()
            && flags & ffi::SQLITE_OPEN_MAIN_DB != 0
        {
            (*file).pMethods = ptr::from_ref(checked(platform)).cast();
        }
        code
    }
}

unsafe extern "C" fn read(
    file: *mut sqlite3_file,
    buffer: *mut c_void,
    length: c_int,
    offset: i64,
) -> c_int {
    // SAFETY: a read that succeeds has filled `length` bytes of `buffer`.
    let page = unsafe {
        let Some(read) = platform(file).xRead else { return ffi::SQLITE_IOERR_READ };
        match read(file, buffer, length, offset) {
            ffi::SQLITE_OK => slice::from_raw_parts(buffer.cast::<u8>(), length as usize),
            failure => return failure,
        }
    };
    let is_sound = page.len() < MIN_PAGE_SIZE
        || page.split_last_chunk().is_some_and(|(content, sum)| *sum == checksum(content, offset));
    if is_sound { ffi::SQLITE_OK } else { ffi::SQLITE_CORRUPT }
}

unsafe extern "C" fn write(
    file: *mut sqlite3_file,
    buffer: *const c_void,
    length: c_int,
    offset: i64,
) -> c_int {
    // SAFETY: `buffer` has `length` bytes, and so has the copy that is written in its place.
    unsafe {
        let Some(write) = platform(file).xWrite else { return ffi::SQLITE_IOERR_WRITE };
        let given = slice::from_raw_parts(buffer.cast::<u8>(), length as usize);
        let Ok(mut page) = <[u8; PAGE]>::try_from(given) else {
            return write(file, buffer, length, offset);
        };
        let (content, sum) = page.split_at_mut(PAGE - RESERVED);
        sum.copy_from_slice(&checksum(content, offset));
        write(file, page.as_ptr().cast(), length, offset)
    }
}

/// Otherwise SQLite reads the parts of a long text without the rest of their pages.
unsafe extern "C" fn characteristics(file: *mut sqlite3_file) -> c_int {
    // SAFETY: the file is open.
    let flags = unsafe { platform(file).xDeviceCharacteristics.map_or(0, |method| method(file)) };
    flags & !ffi::SQLITE_IOCAP_SUBPAGE_READ
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flipped_byte_changes_what_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) = (folder.path().join("db"), "潮水".repeat(2000));
        let db = open_checksummed(&path).unwrap();
        db.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE texts (text)").unwrap();
        db.execute("INSERT INTO texts VALUES (?)", [&text]).unwrap();
        drop(db);
        let read = || -> rusqlite::Result<String> {
            open_checksummed(&path)?.query_row("SELECT text FROM texts", [], |row| row.get(0))
        };
        assert_eq!(read().unwrap(), text);
        let bytes = std::fs::read(&path).unwrap();
        for at in (0..100).chain((100..bytes.len()).step_by(53)) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            std::fs::write(&path, flipped).unwrap();
            assert!(read().is_err(), "byte {at}");
        }
    }
}

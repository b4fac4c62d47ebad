//! Learning from the operating system which files were written to, so that a call need not check all.

use super::BookFolder;

/// Serves every book of a library.
#[derive(Default)]
pub struct FileWatcher(platform::Watcher);

impl FileWatcher {
    /// The files of `folder` that were written to in place since the last time it was asked about.
    ///
    /// `None` if that is not known, so that every file has to be checked: the first time, after too
    /// many changes, and where the system cannot tell.
    pub fn take_edits(&self, book: &BookFolder, folder: &str) -> Option<Vec<String>> {
        let names = self.0.take_edits(&book.inside(&format!("{folder}/.")).ok()?)?;
        Some(names.into_iter().map(|name| format!("{folder}/{name}")).collect())
    }

    /// For when edits were taken and could not be recorded: every folder is checked again.
    pub fn reset(&self) {
        self.0.reset();
    }
}

/// The events are read when they are asked for, not by a thread, so none is ever still on its way.
#[cfg(any(target_os = "linux", target_os = "android"))]
mod platform {
    use std::collections::BTreeSet;
    use std::mem::MaybeUninit;
    use std::num::NonZeroUsize;
    use std::os::fd::OwnedFd;
    use std::path::Path;

    use lru::LruCache;
    use parking_lot::Mutex;
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;

    const MAX_FOLDERS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
    const MAX_EDITS: usize = 256;
    /// ext4, XFS, Btrfs, F2FS, ZFS, tmpfs and overlayfs. A network or FUSE mount reports no edit
    /// that was made from its other side.
    const LOCAL_FILE_SYSTEMS: [u32; 7] =
        [0xEF53, 0x5846_5342, 0x9123_683E, 0xF2F5_2010, 0x2FC1_2FC1, 0x0102_1994, 0x794C_7630];

    #[derive(Default)]
    pub struct Watcher(Mutex<Option<Watches>>);

    struct Watches {
        inotify: OwnedFd,
        /// By watch descriptor. `None` once some edits of that folder were missed.
        edits: LruCache<i32, Option<BTreeSet<String>>>,
    }

    impl Watcher {
        pub fn take_edits(&self, folder: &Path) -> Option<BTreeSet<String>> {
            let kind = match rustix::fs::statfs(folder) {
                Err(Errno::NOENT) => return Some(BTreeSet::new()),
                found => found.ok()?.f_type as u32,
            };
            if !LOCAL_FILE_SYSTEMS.contains(&kind) {
                return None;
            }
            let mut watches = self.0.lock();
            if watches.is_none() {
                let inotify = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
                *watches = Some(Watches { inotify, edits: LruCache::new(MAX_FOLDERS) });
            }
            watches.as_mut()?.take_edits(folder)
        }

        pub fn reset(&self) {
            self.0.lock().iter_mut().for_each(Watches::reset);
        }
    }

    impl Watches {
        fn take_edits(&mut self, folder: &Path) -> Option<BTreeSet<String>> {
            // A folder that is watched already keeps its descriptor. One that was replaced gets a new one.
            let events = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE;
            let watch = inotify::add_watch(&self.inotify, folder, events).ok()?;
            if !self.read_events() {
                self.reset();
            }
            match self.edits.push(watch, Some(BTreeSet::new()))? {
                (same, edits) if same == watch => edits,
                (evicted, _) => {
                    let _ = inotify::remove_watch(&self.inotify, evicted);
                    None
                }
            }
        }

        /// False if some events were lost.
        fn read_events(&mut self) -> bool {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut reader = inotify::Reader::new(&self.inotify, &mut buffer);
            loop {
                let event = match reader.next() {
                    Ok(event) if !event.events().contains(ReadFlags::QUEUE_OVERFLOW) => event,
                    end => return matches!(end, Err(Errno::WOULDBLOCK)),
                };
                let name = event.file_name().and_then(|name| name.to_str().ok());
                let Some(edits) = self.edits.peek_mut(&event.wd()) else { continue };
                if let (Some(names), Some(name)) = (edits.as_mut(), name) {
                    names.insert(name.to_owned());
                }
                edits.take_if(|names| names.len() > MAX_EDITS);
            }
        }

        fn reset(&mut self) {
            self.edits.iter_mut().for_each(|(_, edits)| *edits = None);
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
mod platform {
    #[derive(Default)]
    pub struct Watcher;

    impl Watcher {
        pub fn take_edits(&self, _: &std::path::Path) -> Option<Vec<String>> {
            None
        }

        pub fn reset(&self) {}
    }
}

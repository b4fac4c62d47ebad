//! What has been synced, and so what a power cut may leave.
//!
//! It promises little. A file keeps what it had at its last sync, and any of the blocks written
//! since. A folder keeps the names that it had at its last sync, or those that it has now. A rename
//! is whole.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use fastrand::Rng;

const BLOCK: usize = 512;

type Inode = u64;
type Names = BTreeMap<PathBuf, Inode>;

struct Node {
    /// Keeps it readable, and its number unused, after it is removed.
    pin: File,
    is_folder: bool,
    synced_bytes: Vec<u8>,
    synced_names: Names,
}

impl Node {
    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.pin.as_raw_fd()).into()
    }
}

pub struct Platter {
    root: Inode,
    nodes: HashMap<Inode, Node>,
}

impl Platter {
    pub fn of(root: &Path) -> Self {
        let mut platter = Self { root: root.metadata().unwrap().ino(), nodes: HashMap::new() };
        walkdir::WalkDir::new(root)
            .into_iter()
            .flatten()
            .for_each(|entry| platter.sync(entry.path()));
        platter
    }

    pub fn sync(&mut self, path: &Path) {
        let Some(inode) = self.pin(path) else { return };
        let names = self.names(inode);
        let node = self.nodes.get_mut(&inode).unwrap();
        (node.synced_names, node.synced_bytes) = (names, fs::read(path).unwrap_or_default());
    }

    pub fn leave(&mut self, copy: &Path, dice: &mut Rng) {
        let (synced, now) = (self.tree(&mut || true), self.tree(&mut || false));
        let places = |tree: &Names, inode| tree.values().filter(|other| *other == inode).count();
        let has_whole_renames = |tree: &Names| {
            now.values().all(|inode| places(&synced, inode) == 0 || places(tree, inode) == 1)
        };
        // A third of the cuts lose all that they can.
        let is_harsh = dice.u8(..3) == 0;
        let mut trees =
            (0..20).map(|tried| self.tree(&mut || (is_harsh && tried == 0) || dice.bool()));
        for (path, inode) in trees.find(has_whole_renames).as_ref().unwrap_or(&now) {
            let (node, path) = (&self.nodes[inode], copy.join(path));
            match node.is_folder {
                true => fs::create_dir(path).unwrap(),
                false if is_harsh => fs::write(path, &node.synced_bytes).unwrap(),
                false => fs::write(path, mixed(node, dice)).unwrap(),
            }
        }
    }

    /// Every path, where `forgets` says of each folder whether it is as it was last synced.
    fn tree(&mut self, forgets: &mut impl FnMut() -> bool) -> Names {
        let (mut tree, mut unread) = (Names::new(), vec![(PathBuf::new(), self.root)]);
        while let Some((folder, inode)) = unread.pop() {
            let names =
                if forgets() { self.nodes[&inode].synced_names.clone() } else { self.names(inode) };
            for (name, inode) in names {
                tree.insert(folder.join(&name), inode);
                unread.extend(self.nodes[&inode].is_folder.then(|| (folder.join(name), inode)));
            }
        }
        tree
    }

    fn names(&mut self, folder: Inode) -> Names {
        let entries = fs::read_dir(self.nodes[&folder].path()).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| Some((entry.file_name().into(), self.pin(&entry.path())?)))
            .collect()
    }

    fn pin(&mut self, path: &Path) -> Option<Inode> {
        let pin = File::options().read(true).custom_flags(libc::O_PATH).open(path).ok()?;
        let file = pin.metadata().ok()?;
        let (is_folder, synced_bytes, synced_names) = (file.is_dir(), Vec::new(), Names::new());
        self.nodes.entry(file.ino()).or_insert(Node { pin, is_folder, synced_bytes, synced_names });
        Some(file.ino())
    }
}

/// A length between the synced and the present one, with some blocks as they were.
fn mixed(node: &Node, dice: &mut Rng) -> Vec<u8> {
    let (old, new) = (&node.synced_bytes, fs::read(node.path()).unwrap());
    let between = dice.usize(old.len().min(new.len())..=old.len().max(new.len()));
    let length = dice.choice([old.len(), between, new.len(), new.len()]).unwrap();
    let mut bytes = old.clone();
    bytes.resize(length, 0);
    let loses_blocks = dice.bool();
    for (block, written) in bytes.chunks_mut(BLOCK).zip(new.chunks(BLOCK)) {
        if !loses_blocks || dice.bool() {
            block.iter_mut().zip(written).for_each(|(byte, new)| *byte = *new);
        }
    }
    bytes
}

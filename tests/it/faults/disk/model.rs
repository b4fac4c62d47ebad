//! A watched folder, whose steps are counted and can be made to fail.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use parking_lot::Mutex;
use tempfile::TempDir;

use super::platter::Platter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Write,
    Create,
    Sync,
    /// Renaming, removing and truncating, which need no room.
    Alter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// One step fails.
    Error,
    /// A write is short, and from then on nothing that needs room succeeds.
    Full,
    /// A write is short, and from then on nothing happens at all.
    Kill,
}

pub enum Verdict {
    Passes,
    Short,
    /// A sync is only noted, which is quicker.
    Pretends,
    Fails(i32),
}

struct State {
    platter: Platter,
    steps: usize,
    fault: Option<(Fault, usize)>,
}

static WATCHED: Mutex<Vec<(PathBuf, Arc<Mutex<State>>)>> = Mutex::new(Vec::new());

pub fn step(kind: Kind, path: impl FnOnce() -> Option<PathBuf>) -> Verdict {
    let watched = WATCHED.lock().clone();
    let Some(path) = (!watched.is_empty()).then(path).flatten() else { return Verdict::Passes };
    let Some((_, state)) = watched.iter().find(|(root, _)| path.starts_with(root)) else {
        return Verdict::Passes;
    };
    let mut state = state.lock();
    let now = state.steps;
    state.steps += 1;
    match (state.fault.filter(|(_, at)| *at <= now), kind) {
        (Some((Fault::Error, at)), _) if at == now => Verdict::Fails(libc::EIO),
        (Some((Fault::Full | Fault::Kill, at)), Kind::Write) if at == now => Verdict::Short,
        (Some((Fault::Full, _)), Kind::Write | Kind::Create) => Verdict::Fails(libc::ENOSPC),
        (Some((Fault::Kill, _)), _) => Verdict::Fails(libc::EIO),
        (_, Kind::Sync) => {
            state.platter.sync(&path);
            Verdict::Pretends
        }
        _ => Verdict::Passes,
    }
}

pub struct Disk(Arc<Mutex<State>>);

impl Disk {
    /// What is in `root` by now counts as synced.
    pub fn watch(root: &Path) -> Self {
        let root = root.canonicalize().unwrap();
        let state = State { platter: Platter::of(&root), steps: 0, fault: None };
        let state = Arc::new(Mutex::new(state));
        WATCHED.lock().push((root, Arc::clone(&state)));
        Self(state)
    }

    /// Runs `work` with a fault at one of its steps, and says how many it took.
    pub fn during<T>(&self, fault: Option<(Fault, usize)>, work: impl FnOnce() -> T) -> (T, usize) {
        let mut state = self.0.lock();
        (state.steps, state.fault) = (0, fault);
        drop(state);
        let outcome = work();
        let mut state = self.0.lock();
        state.fault = None;
        (outcome, state.steps)
    }

    /// One of the things that the folder might hold if the power failed now.
    pub fn after_power_cut(&self, dice: &mut Rng) -> TempDir {
        let copy = TempDir::new().unwrap();
        self.0.lock().platter.leave(copy.path(), dice);
        copy
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        WATCHED.lock().retain(|(_, state)| !Arc::ptr_eq(state, &self.0));
    }
}

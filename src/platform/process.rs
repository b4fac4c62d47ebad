//! Signals, resource limits, child processes and systemd. All of these need Unix.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};

/// Makes a write past `ulimit -f` return an error. By default it would end the process.
pub fn survive_file_size_limit() -> io::Result<()> {
    // The handler stays in place after the runtime is gone.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let _entered = runtime.enter();
    signal(SignalKind::from_raw(Signal::XFSZ.as_raw())).map(drop)
}

/// Raises the limit on open files to `wanted`, or as far as the system allows.
pub fn raise_open_file_limit(wanted: u64) {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = wanted.min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

/// Installs the handlers at once, so that a signal during start-up is not missed.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Does nothing unless systemd started the process.
pub async fn report_to_systemd() {
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    let Some(deadline) = sd_notify::watchdog_enabled() else { return };
    loop {
        // Sent from the blocking pool, so that the watchdog fires when calls can no longer run.
        let _ = tokio::task::spawn_blocking(|| sd_notify::notify(&[NotifyState::Watchdog])).await;
        tokio::time::sleep(deadline / 3).await;
    }
}

/// Asks a process to stop, or with `force` kills it. It is no error if it has already ended.
pub fn terminate(pid: u32, force: bool) -> io::Result<()> {
    let Some(pid) = i32::try_from(pid).ok().and_then(Pid::from_raw) else { return Ok(()) };
    match kill_process(pid, if force { Signal::KILL } else { Signal::TERM }) {
        Ok(()) | Err(Errno::SRCH) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Starts `command` in a new process group, so that Ctrl-C in this terminal does not reach it.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Replaces this process with `command`. It returns only if that fails.
pub fn exec(command: &mut Command) -> io::Error {
    command.exec()
}

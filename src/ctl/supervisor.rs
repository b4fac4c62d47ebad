//! Finding the service, if any, that runs this library's server.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::{Failure, Result};
use crate::library::Code;
use crate::settings::root_in_file;

const SERVICE: &str = "webnoveld";

pub enum Supervisor {
    /// Holds the scope: `--system` or `--user`.
    Systemd(&'static str),
    /// Holds the service's folder.
    Runit(PathBuf),
}

impl Supervisor {
    pub fn of(root: &Path) -> Option<Self> {
        let systemd = ["--system", "--user"].into_iter().find(|scope| {
            let arguments = [scope, "show", "-p", "LoadState,ExecStart,Environment", SERVICE];
            Command::new("systemctl").args(arguments).output().is_ok_and(|output| {
                let unit = String::from_utf8_lossy(&output.stdout);
                unit.contains("LoadState=loaded") && serves(&unit, root)
            })
        });
        let prefixed = env::var_os("PREFIX").map(|prefix| Path::new(&prefix).join("var/service"));
        let folders = env::var_os("SVDIR")
            .map(PathBuf::from)
            .into_iter()
            .chain(prefixed)
            .chain(["/etc/service".into(), "/var/service".into()]);
        let mut services = folders.map(|folder: PathBuf| folder.join(SERVICE));
        let runit = services.find(|service| {
            fs::read_to_string(service.join("run")).is_ok_and(|script| serves(&script, root))
        });
        systemd.map(Self::Systemd).or(runit.map(Self::Runit))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Systemd(_) => "systemd",
            Self::Runit(_) => "runit",
        }
    }

    pub fn start(&self) -> Result<()> {
        self.control("start", &["up"])
    }

    pub fn stop(&self) -> Result<()> {
        self.control("stop", &["-w", "30", "down"])?;
        // After a crash runsv reads the order a second late, and until then ignores `sv up`.
        let Self::Runit(service) = self else { return Ok(()) };
        for _ in 0..50 {
            let status = Command::new("sv").arg("status").arg(service).output()?;
            if !String::from_utf8_lossy(&status.stdout).contains("want up") {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
        Ok(())
    }

    /// The command that prints the end of the service's log.
    pub fn log_command(&self, lines: u32, follow: bool) -> Command {
        match self {
            Self::Systemd(scope) => {
                let mut command = Command::new("journalctl");
                command
                    .args([scope, "--no-pager", "-u", SERVICE, "-n", &lines.to_string()])
                    .args(follow.then_some("-f"));
                command
            }
            Self::Runit(service) => {
                let termux = Path::new(&env::var_os("PREFIX").unwrap_or_default())
                    .join("var/log/sv")
                    .join(SERVICE);
                let logs = [service.join("log/main"), termux, Path::new("/var/log").join(SERVICE)]
                    .map(|folder| folder.join("current"));
                tail(logs.iter().find(|log| log.exists()).unwrap_or(&logs[0]), lines, follow)
            }
        }
    }

    fn control(&self, systemd: &str, runit: &[&str]) -> Result<()> {
        let output = match self {
            Self::Systemd(scope) => {
                Command::new("systemctl").args([scope, systemd, SERVICE]).output()
            }
            Self::Runit(service) => Command::new("sv").args(runit).arg(service).output(),
        };
        let cause = match output {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => {
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned()
            }
            Err(error) => error.to_string(),
        };
        let message = format!("{} could not {systemd} the service: {cause}", self.name());
        let hint = "See webnovelctl logs; a system service needs sudo.";
        Err(Failure::new(Code::Internal, message, hint))
    }
}

pub fn tail(file: &Path, lines: u32, follow: bool) -> Command {
    let mut command = Command::new("tail");
    command.args(["-n", &lines.to_string()]).args(follow.then_some("-F")).arg("--").arg(file);
    command
}

/// Whether a service's definition names the library at `root`. One for another library must not
/// be stopped in its place.
fn serves(definition: &str, root: &Path) -> bool {
    let configured =
        values_after(definition, "--config").into_iter().filter_map(|file| root_in_file(&file));
    let mut named = values_after(definition, "--root")
        .into_iter()
        .chain(values_after(definition, "WEBNOVEL_ROOT"))
        .chain(configured);
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    named.any(|named| real(&named) == real(root))
}

/// The value after each `key`, parsed both as a shell word and as the rest of a systemd argument list.
fn values_after(definition: &str, key: &str) -> Vec<PathBuf> {
    let rests = definition
        .split(key)
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches(['=', ' ']).lines().next());
    let values = rests.flat_map(|rest| {
        [shlex::Shlex::new(rest).next(), rest.split(" ;").next().map(str::to_owned)]
    });
    values.flatten().map(PathBuf::from).collect()
}

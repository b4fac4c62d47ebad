//! The `webnoveld` program: start-up, the two transports, and shutdown.

mod connections;
mod cors;
mod guard;
mod logging;
mod monitoring;
mod pace;
mod routes;
mod size;
mod stdio;
mod transfer;
mod welcome;

use std::error::Error;
use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::library::Library;
use crate::mcp::{Service, Toolbox};
use crate::platform::instance::{Instance, log_file};
use crate::settings::{Flags, Settings};

/// How long calls in progress may take to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(10);
const NETWORK_THREADS: usize = 2;
const CALL_THREADS: usize = crate::admission::ALL_RUNNING + 8;
const OPEN_FILES: u64 = 4096;

/// Memory and continuity gate for serial fiction, as an MCP server.
#[derive(Parser)]
#[command(name = "webnoveld", version)]
struct Arguments {
    /// Serve one local client on standard input and output, and not HTTP
    #[arg(long)]
    stdio: bool,
    /// The address to listen on; 0.0.0.0 for the whole LAN [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS")]
    bind: Option<String>,
    /// The port to listen on [default: 8400]
    #[arg(long)]
    port: Option<String>,
    /// With --stdio: page replies that are longer than this
    #[arg(long, value_name = "BYTES", requires = "stdio")]
    reply_bytes: Option<usize>,
    /// Log to a rotated file in the library, and not to standard error
    #[arg(long)]
    log_to_library: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn main() -> ExitCode {
    // Everything else works without it.
    let _ = crate::platform::instance::survive_file_size_limit();
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("webnoveld: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let settings =
        Settings::load(&arguments.flags, &[("bind", arguments.bind), ("port", arguments.port)])?;
    let library = Library::open(&settings.root, settings.token.as_deref())
        .map_err(|error| format!("cannot open the library {}: {error}", settings.root.display()))?;
    logging::start(settings.log, arguments.log_to_library.then(|| log_file(library.root())));
    welcome::point_out_old_books(&library);
    let mut library = library.embedding(settings.embed.clone());
    library.engine.start_background_indexer()?;
    let toolbox = Arc::new(
        Toolbox::new(Arc::new(library), settings.presentation.clone())
            .searching(settings.search.clone()),
    );
    allow_more_files();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(NETWORK_THREADS)
        .max_blocking_threads(CALL_THREADS)
        .enable_all()
        .build()?;
    let outcome = if arguments.stdio {
        let caller = toolbox.library().local_caller(arguments.flags.tenant(), "stdio")?;
        runtime.block_on(serve_stdio(
            Service::for_local(toolbox, caller, arguments.reply_bytes),
            &settings,
        ))
    } else {
        runtime.block_on(serve_http(toolbox, &settings))
    };
    // A write whose client has gone may still be running. A read of standard input never ends.
    runtime.shutdown_timeout(if arguments.stdio { Duration::from_millis(500) } else { GRACE });
    outcome
}

async fn serve_stdio(service: Service, settings: &Settings) -> Result<(), Box<dyn Error>> {
    let stop = stop_signal()?;
    tokio::select! {
        outcome = stdio::serve(service, settings.max_body) => outcome,
        () = stop => Ok(()),
    }
}

async fn serve_http(toolbox: Arc<Toolbox>, settings: &Settings) -> Result<(), Box<dyn Error>> {
    let address = SocketAddr::new(settings.bind, settings.port);
    let listener = connections::listen(address).map_err(|error| {
        format!("cannot listen on {address}: {error}; choose another with --bind or --port")
    })?;
    let (address, stop) = (listener.local_addr()?, stop_signal()?);
    welcome::greet(toolbox.library(), address, settings, std::io::stdout().is_terminal())?;
    let registration = Instance::register(toolbox.library().root(), address)?;
    if registration.is_none() {
        tracing::warn!("another server has this library too; webnovelctl sees only that one");
    }
    tokio::spawn(monitoring::report_to_systemd());
    tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");

    connections::serve(listener, routes::router(toolbox, settings), stop).await;
    Ok(())
}

/// Many systems allow 1,024 or 256 unless asked, and the connections alone may take 512.
fn allow_more_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(OPEN_FILES, |most| most.min(OPEN_FILES));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

/// The handlers are installed at once, so that a signal during start-up is not missed.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
